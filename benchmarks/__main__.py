"""`python -m benchmarks [NAME ...]` runs the `measure()` of each module here, or of the named ones."""

import pkgutil
import sys
import time
from importlib import import_module
from pathlib import Path

for found in pkgutil.iter_modules([str(Path(__file__).parent)]):
    if found.name != "__main__" and found.name in (sys.argv[1:] or [found.name]):
        started, measure = time.monotonic(), getattr(import_module(f"benchmarks.{found.name}"), "measure", None)
        for ratio in measure() if measure else ():
            value = ratio.measured / ratio.baseline
            outcome = "holds" if value <= ratio.at_most else "FALLS SHORT"
            parts = f"{ratio.measured:.3g} / {ratio.baseline:.3g} {ratio.unit}"
            print(f"{ratio.name:70} {value:7.3f}  at most {ratio.at_most:<6.3g} {outcome:12} {parts}", flush=True)
        if measure:
            print(f"({found.name} took {time.monotonic() - started:.0f} s)\n")
