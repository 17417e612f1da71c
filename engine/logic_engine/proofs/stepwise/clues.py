"""Breaks premises, suppositions and goals into the clues that steps use, one at a time."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from logic_checker.formulas import Apply, Expr, Var, conjunction, free_variables, sort_of, walk
from logic_checker.sorts import Sort
from logic_engine.kernel.ranges import YES, Board, Cells, Reading
from logic_engine.kernel.steps import Values, members, parts
from logic_engine.proofs.stepwise.narrowing import Narrower, Row, is_all_different, narrower
from logic_engine.runtime.budget import Budget

_MAX_INSTANCES = 10_000
_FEW_CELLS = 4


@dataclass(frozen=True, eq=False)
class Clue:
    """The `parts` of a formula that are about the same `cells`, with `values` for its variables."""

    parts: tuple[Expr, ...]
    values: Values
    cells: tuple[int, ...]
    narrow: Narrower
    is_all_different: bool = False
    # Set where there are so many cells that `narrow` is slow.
    wide: Reading | None = None

    def row(self, board: Board) -> Row:
        return tuple([board[cell] for cell in self.cells])


class Clues:
    """A formula about all individuals of an open sort gives a clue for each one that the problem names."""

    def __init__(self, problem: Sequence[Expr], budget: Budget) -> None:
        self.cells = Cells(problem, budget)
        self._known: dict[Expr, list[Clue]] = {}
        self._named: dict[Sort, list[Expr]] = defaultdict(list)
        free = set[Var]().union(*map(free_variables, problem))
        for term in dict.fromkeys(node for each in problem for node in walk(each) if isinstance(node, Apply | Var)):
            if sort_of(term).is_open and free_variables(term) <= free:
                self._named[sort_of(term)].append(term)

    def of(self, formula: Expr) -> list[Clue]:
        if formula not in self._known:
            groups: dict[object, tuple[list[Expr], Values]] = {}
            # A formula that speaks of all individuals may also be needed whole, as the condition of a rule.
            for part, values in chain(parts(formula, members), parts(formula, self._choices)):
                self.cells.watch_the_time()
                reading = self.cells.read(part)
                if reading.bounds(self.cells.start) != YES:
                    key = (*values.items(), reading.cells if len(reading.cells) == 1 else part)
                    groups.setdefault(key, ([], values))[0].append(part)
            self._known[formula] = [self._clue(tuple(dict.fromkeys(each)), values) for each, values in groups.values()]
        return self._known[formula]

    def _choices(self, variables: Sequence[Var]) -> list[list[Expr]] | None:
        found = [(members([variable]) or [self._named[variable.sort]])[0] for variable in variables]
        return found if 0 < math.prod(map(len, found)) <= _MAX_INSTANCES else None

    def _clue(self, its_parts: tuple[Expr, ...], values: Values) -> Clue:
        formula, cells = conjunction(its_parts), self.cells
        reading, are_different = cells.read(formula), is_all_different(formula, cells)
        wide = reading if len(reading.cells) > _FEW_CELLS and not are_different else None
        return Clue(its_parts, values, reading.cells, narrower(formula, cells), are_different, wide)
