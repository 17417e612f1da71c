"""Finite puzzles and a Horn family, each as a whole command, against the check of a three-line file."""

import random
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import Ratio, cost_of, cost_of_check

_SMALL = "pred Rain\nfact Rain\nquery q: Rain\n"
# Each has one solution, and needs search: the first is Arto Inkala's, and the second has only 17 clues.
SUDOKUS = (
    "8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..",
    ".......1.4.........2...........5.4.7..8...3....1.9....3..4..2...5.1........8.6...",
)
_Z3_SCRIPT = """
import sys, z3
cells = [z3.Int(f"c{n}") for n in range(81)]
groups = [cells[9 * n : 9 * n + 9] for n in range(9)] + [cells[n::9] for n in range(9)]
groups += [[cells[at + 9 * r + c] for r in range(3) for c in range(3)] for at in (0, 3, 6, 27, 30, 33, 54, 57, 60)]
solver = z3.Solver()
solver.add(*(z3.And(1 <= cell, cell <= 9) for cell in cells), *map(z3.Distinct, groups))
solver.add(*(cell == int(clue) for cell, clue in zip(cells, sys.argv[1]) if clue != "."))
assert solver.check() == z3.sat
solver.add(cells[1] != solver.model()[cells[1]])
assert solver.check() == z3.unsat
"""


def sudoku(clues: str) -> str:
    facts = (f"fact cell({at // 9 + 1}, {at % 9 + 1}) = {clue}\n" for at, clue in enumerate(clues) if clue != ".")
    return (
        "sort Digit = 1..9\nsort Block = 0..2\nsort Offset = 1..3\nfunc cell(Digit, Digit): Digit\n"
        "rule rows: forall r. distinct(c: Digit. cell(r, c))\n"
        "rule columns: forall c. distinct(r: Digit. cell(r, c))\n"
        "rule blocks: forall a: Block, b: Block. distinct(r: Offset, c: Offset. cell(3 * a + r, 3 * b + c))\n"
        f"{''.join(facts)}query q: value cell(1, 2)\n"
    )


def queens(size: int) -> str:
    return (
        f"sort Line = 1..{size}\nfunc column(Line): Line\n"
        "rule forall a: Line, b: Line. a < b -> column(a) != column(b) and abs(column(a) - column(b)) != b - a\n"
        "query q: column(1) = 1\n  expect unknown\n"
    )


def colouring(nodes: int) -> str:
    """A random graph that three colours can colour, with two edges for each node."""
    chance = random.Random(1)
    pairs = ((chance.randint(1, nodes), chance.randint(1, nodes)) for _ in range(3 * nodes))
    return (
        f"sort Node = 1..{nodes}\nsort Colour = {{red, green, blue}}\nfunc colour(Node): Colour\n"
        "closed pred Edge(Node, Node)\nrule forall x, y. Edge(x, y) -> colour(x) != colour(y)\n"
        + "".join(f"fact Edge({a}, {b})\n" for a, b in pairs if a % 3 != b % 3)
        + "query q: colour(1) = red\n  expect unknown\n"
    )


def family(size: int) -> str:
    chance = random.Random(1)
    return (
        f"sort Person\nconst {', '.join(f'p{n}' for n in range(size))}: Person\n"
        "pred Parent(Person, Person)\npred Ancestor(Person, Person)\n"
        "rule forall x, y. Parent(x, y) -> Ancestor(x, y)\n"
        "rule forall x, y, z. Parent(x, y) and Ancestor(y, z) -> Ancestor(x, z)\n"
        + "".join(f"fact Parent(p{chance.randrange(max(0, n - 20), n)}, p{n})\n" for n in range(1, size))
        + f"query q: which x: Person. Ancestor(x, p{size - 1})\n"
    )


def measure() -> Iterator[Ratio]:
    with TemporaryDirectory() as folder:

        def seconds(text: str) -> float:
            (path := Path(folder, "puzzle.logic")).write_text(text, encoding="utf-8")
            return cost_of_check(Path(folder, "cache"), "--strict", path).seconds

        small = min(seconds(_SMALL) for _ in range(2))
        for number, clues in enumerate(SUDOKUS, 1):
            ours = seconds(sudoku(clues))
            yield Ratio(f"Hard sudoku {number} / a three-line file", ours, small, 1.5)
            theirs = cost_of(sys.executable, "-c", _Z3_SCRIPT, clues).seconds
            yield Ratio("The same / a Z3 script with `Int` and `Distinct`", ours, theirs, 0.5)
        yield Ratio("24 queens / a three-line file", seconds(queens(24)), small, 2)
        yield Ratio("Colouring 1,000 nodes / a three-line file", seconds(colouring(1000)), small, 3)
        yield Ratio("`which` ancestors in a family of 250 / a three-line file", seconds(family(250)), small, 3)
