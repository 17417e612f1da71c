"""The sizes past which a file gets a `limit` error. `docs/reference/limits.md` states them for users."""

import sys

MAX_FILE_BYTES = 16 * 2**20
MAX_NESTING = 200
MAX_DIGITS = 1_000
# Python refuses to print numbers that are much longer.
MAX_COMPUTED_DIGITS = 4_000
MAX_EXPANSION = 250_000
MAX_INCLUDE_DEPTH = 100
MAX_PLAN_STEPS = 2_000
MAX_TABLE_CELLS = 20_000
MAX_OVERRIDING_PAIRS = 20_000
MAX_LIST_MEMBERS = 1_000
MAX_DERIVED_FACTS = 3_000_000

# Passes over a formula recurse a few frames a level, more than Python allows by default at MAX_NESTING.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 25 * MAX_NESTING))
