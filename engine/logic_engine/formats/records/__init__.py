"""Benchmark records. `reading.read_records` is the entry, and the other modules each read one part of a record."""
