"""Breaks premises, suppositions and goals into the clues that steps use, one at a time.

A *cell* is an unknown, by the number that `kernel.ranges.Cells` gives it, and a *board* has each cell's options.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from logic_checker.formulas import (
    Apply,
    Bind,
    Expr,
    Var,
    conjunction,
    free_variables,
    members_of,
    sort_of,
    symbols_in,
    walk,
)
from logic_checker.sorts import Sort
from logic_engine.kernel.ranges import YES, Board, BoundedFormula, Cells
from logic_engine.kernel.steps import Values, members, parts
from logic_engine.proofs.stepwise.narrowing import Narrower, Row, is_all_different, narrower
from logic_engine.runtime.budget import Budget

_MAX_INSTANCES = 10_000
_FEW_CELLS = 4
_MANY_IDLE_MEMBERS = 8


@dataclass(frozen=True, eq=False)
class Clue:
    """A constraint that one step can use: some `parts` of a formula, with `values` for its variables.

    `cells` are the unknowns that the parts mention. `narrow` takes those cells' options, in that order, and returns the
    options that the clue leaves, or `None` if it cannot hold.
    """

    parts: tuple[Expr, ...]
    values: Values
    cells: tuple[int, ...]
    narrow: Narrower
    is_all_different: bool = False
    # The clue's bounds, as a quicker test. Set only where there are so many cells that `narrow` is slow.
    wide: BoundedFormula | None = None

    def row(self, board: Board) -> Row:
        """The options that the board has for the clue's cells, as `narrow` takes them."""
        return tuple([board[cell] for cell in self.cells])


def busy_members(problem: Sequence[Expr]) -> dict[Sort, list[Expr]]:
    """The *busy* members of each listed sort, which are those that the problem names.

    A sort is included only if a quantifier ranges over it, and it has some busy members and many others. The search
    first instantiates its quantifiers with the busy members alone.
    """
    named = set(symbols_in(problem))
    sorts = {
        each.sort for formula in problem for node in walk(formula) if isinstance(node, Bind) for each in node.variables
    }
    listed = {sort: members_of(sort) for sort in sorts if sort.is_closed and not sort.is_integer}
    busy = {sort: [each for each in terms if symbols_in([each])[0] in named] for sort, terms in listed.items()}
    return {sort: terms for sort, terms in busy.items() if terms and sort.size - len(terms) >= _MANY_IDLE_MEMBERS}


class Clues:
    """Makes and remembers the clues of each formula in one problem.

    A formula about all individuals of an open sort gives a clue for each one that the problem names. So does a formula
    about a sort in `busy`, which lists the members to speak of.
    """

    def __init__(self, problem: Sequence[Expr], budget: Budget, busy: Mapping[Sort, list[Expr]]) -> None:
        self._busy = busy
        self.cells = Cells(problem, budget)
        self._known: dict[Expr, list[Clue]] = {}
        self._named: dict[Sort, list[Expr]] = defaultdict(list)
        free = set[Var]().union(*map(free_variables, problem))
        for term in dict.fromkeys(node for each in problem for node in walk(each) if isinstance(node, Apply | Var)):
            if sort_of(term).is_open and free_variables(term) <= free:
                self._named[sort_of(term)].append(term)

    def of(self, formula: Expr) -> list[Clue]:
        """The clues of a formula: its conjuncts and instances, less those that are true whatever their cells are.

        Parts that are about the same single cell, with the same values for their variables, make one clue.
        """
        if formula not in self._known:
            groups: dict[object, tuple[list[Expr], Values]] = {}
            # A formula that speaks of all individuals may also be needed whole, as the condition of a rule.
            for part, values in chain(parts(formula, self._members), parts(formula, self._choices)):
                self.cells.watch_the_time()
                reading = self.cells.read(part)
                if reading.bounds(self.cells.start) != YES:
                    key = (*values.items(), reading.cells if len(reading.cells) == 1 else part)
                    groups.setdefault(key, ([], values))[0].append(part)
            self._known[formula] = [self._clue(tuple(dict.fromkeys(each)), values) for each, values in groups.values()]
        return self._known[formula]

    def _members(self, variables: Sequence[Var]) -> Sequence[Sequence[Expr]] | None:
        """For each variable, the members to instantiate it with: all of its sort's, or only the busy ones.

        Returns `None`, which leaves the quantifier whole, if a sort is not listed or there are too many instances.
        """
        if not any(variable.sort in self._busy for variable in variables):
            return members(variables)
        found = [self._busy.get(each.sort) or (members([each]) or [[]])[0] for each in variables]
        return found if 0 < math.prod(map(len, found)) <= _MAX_INSTANCES else None

    def _choices(self, variables: Sequence[Var]) -> Sequence[Sequence[Expr]] | None:
        """Like `_members`, but a variable of an open sort is instantiated with the terms that the problem names."""
        found = [(self._members([variable]) or [self._named[variable.sort]])[0] for variable in variables]
        return found if 0 < math.prod(map(len, found)) <= _MAX_INSTANCES else None

    def _clue(self, its_parts: tuple[Expr, ...], values: Values) -> Clue:
        formula, cells = conjunction(its_parts), self.cells
        reading, are_different = cells.read(formula), is_all_different(formula, cells)
        wide = reading if len(reading.cells) > _FEW_CELLS and not are_different else None
        return Clue(its_parts, values, reading.cells, narrower(formula, cells), are_different, wide)
