"""`logic run` as a whole command on one job: what a further row costs beside `zen-engine`, and how the cost grows.

Times are processor times. `zen-engine` gets its rows ready as dictionaries and writes nothing, while `logic run` also
reads its table and writes the answers.
"""

import csv
import json
import random
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import zen

from benchmarks.policy import claims, policy
from benchmarks.timing import BIN, Cost, Ratio, cost_of

Rows = Callable[[int], Iterable[dict[str, object]]]

# The lower end, the upper end and the price of each band.
_BANDS = [(5 * number, 5 * number + 5, f"{3 + 1.25 * number:.2f}") for number in range(40)]
_BAND_FILE = "const weight, price: Real\nquery to_pay: value price\n"
BANDS = _BAND_FILE + "table bands\n  | weight || price |\n"
BANDS += "".join(f"  | > {low} and <= {high} || {price} |\n" for low, high, price in _BANDS)
OVERRIDING_BANDS = _BAND_FILE + "".join(
    f"rule from{low}{f' overrides from{low - 5}' if low else ''}: weight > {low} -> price = {price}\n"
    for low, _, price in _BANDS
)

TARIFF = """\
sort Cabin = {economy, premium, business}
closed sort Bag
const cabin: Cabin
const fare, total: Real
const free: Int
closed pred Member
func weight(Bag): Real
func size(Bag): Int
func rank(Bag): Int
func base(Bag): Int
func heavy(Bag): Int
func large(Bag): Int
func fee(Bag): Int

table allowance
  | cabin    | Member || free |
  | economy  | false  || 0    |
  | economy  | true   || 1    |
  | premium  | -      || 2    |
  | business | -      || 3    |
rule ranking: forall b. rank(b) =
  1 + count(c: Bag. weight(c) > weight(b) or (weight(c) = weight(b) and ord(c) < ord(b)))
table by_rank for b: Bag
  | rank(b) - free || base(b) |
  | <= 0           || 0       |
  | 1              || 40      |
  | 2              || 45      |
  | >= 3           || 150     |
table overweight for b: Bag
  | weight(b)      | cabin            || heavy(b) |
  | <= 23          | -                || 0        |
  | > 23 and <= 32 | business         || 0        |
  | > 23 and <= 32 | economy, premium || 100      |
  | > 32           | -                || 200      |
table oversize for b: Bag
  | size(b)  || large(b) |
  | <= 158   || 0        |
  | 159..165 || 30       |
  | > 165    || 200      |
rule per_bag: forall b. fee(b) = base(b) + max(heavy(b), large(b))
rule total = fare + sum(b: Bag. fee(b))
query to_pay: value total
"""
AGES = """\
const born, today: Date
const fare: Real
fact today = date(2027, 6, 1)
rule fare = (if years_between(born, today) < 16 then 1.5 else 3)
query to_pay: value fare
query age: value years_between(born, today)
"""


def _parcels(count: int) -> Iterator[dict[str, object]]:
    generator = random.Random(0)
    return ({"id": f"P{number}", "weight": generator.randint(1, 20_000) / 100} for number in range(count))


def _bookings(count: int) -> Iterator[dict[str, object]]:
    generator = random.Random(0)
    for number in range(count):
        bags = [{"weight": generator.randint(50, 400) / 10, "size": generator.randint(90, 190)} for _ in range(10)]
        cabin, fare = generator.choice(["economy", "premium", "business"]), generator.randint(9_000, 90_000) / 100
        yield {"id": f"B{number}", "cabin": cabin, "Member": generator.random() < 0.3, "fare": fare, "bags": bags}


def _births(count: int) -> Iterator[dict[str, object]]:
    generator = random.Random(0)
    return ({"born": date(1930, 1, 1) + timedelta(generator.randrange(35_000))} for _ in range(count))


def _cost_of_run(text: str, rows: Iterable[dict[str, object]], repeats: int) -> Cost:
    """Rows with a list are saved as JSON Lines, and all others as CSV."""
    with TemporaryDirectory() as temporary:
        work = Path(temporary)
        (work / "rules.logic").write_text(text)
        first = next(rows := iter(rows))
        with (work / "cases").open("w", newline="") as file:
            if any(isinstance(value, list) for value in first.values()):
                file.writelines(f"{json.dumps(row)}\n" for row in chain([first], rows))
            else:
                csv.writer(file).writerows(chain([first], map(dict.values, chain([first], rows))))
        command = BIN / "logic", "run", work / "rules.logic", "--cases", work / "cases", "--jobs", "1"
        return cost_of(*command, "--format", "csv", repeats=repeats)


def _further_row(text: str, rows: Rows, count: int) -> float:
    few, many = (_cost_of_run(text, rows(each), repeats=2).processor_seconds for each in (count // 10, count))
    return (many - few) / (count - count // 10)


def _row_of_zen() -> float:
    """The same 40 bands as a decision table, which stops at the first row that applies."""
    table = {
        "hitPolicy": "first",
        "inputs": [{"id": "in", "name": "weight", "field": "weight"}],
        "outputs": [{"id": "out", "name": "price", "field": "price"}],
        "rules": [{"_id": str(low), "in": f"({low}..{high}]", "out": price} for low, high, price in _BANDS],
    }
    nodes = [
        {"id": "request", "name": "request", "type": "inputNode"},
        {"id": "bands", "name": "bands", "type": "decisionTableNode", "content": table},
        {"id": "response", "name": "response", "type": "outputNode"},
    ]
    edges = [
        {"id": "in", "sourceId": "request", "targetId": "bands"},
        {"id": "out", "sourceId": "bands", "targetId": "response"},
    ]
    decision = zen.ZenEngine().create_decision(json.dumps({"nodes": nodes, "edges": edges}))
    if decision.evaluate({"weight": 7.5})["result"] != {"price": 4.25}:
        raise RuntimeError("zen-engine does not read the table as it is meant")
    rows, timings = [{"weight": row["weight"]} for row in _parcels(5_000)], []
    for _ in range(3):
        started = time.process_time()
        for row in rows:
            decision.evaluate(row)
        timings.append((time.process_time() - started) / len(rows))
    return min(timings)


def measure() -> Iterator[Ratio]:
    peer = _row_of_zen()
    for name, text, rows, count, at_most in (
        ("40 price bands in a table", BANDS, _parcels, 100_000, 0.5),
        ("40 price bands that override each other", OVERRIDING_BANDS, _parcels, 100_000, 0.5),
        ("a tariff with ten items, a ranking and sums", TARIFF, _bookings, 10_000, 5),
        ("an age from a date of birth", AGES, _births, 100_000, 0.5),
        ("a policy of 40 rules and 17 columns", policy(), lambda count: claims(count, gaps=0), 20_000, 2),
    ):
        yield Ratio(f"A further row of {name} / zen-engine", _further_row(text, rows, count), peer, at_most)
    small, large = _cost_of_run(BANDS, _parcels(100_000), repeats=2), _cost_of_run(BANDS, _parcels(10**6), repeats=1)
    yield Ratio("A million rows / 100,000: time", large.processor_seconds, small.processor_seconds, 11)
    yield Ratio("A million rows / 100,000: memory", large.megabytes, small.megabytes, 1.5, "MB")
