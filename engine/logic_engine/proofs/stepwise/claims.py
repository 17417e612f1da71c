"""Writes what is known of a cell as a formula, and as plain data."""

import math

from logic_checker.formulas import Apply, Expr, Number, Op, conjunction, disjunction, members_of, negation, sort_of
from logic_checker.sorts import BOOL
from logic_engine.evidence.results import CellState, Value
from logic_engine.kernel.ranges import YES, Cells, Options, Range, code

_MAX_LISTED = 9


def claim_about(cell: int, left: Options, cells: Cells) -> Expr:
    """The formula that says that the cell has one of the options `left`, which are some of its first ones."""
    term, out = cells.terms[cell], cells.start[cell] - left
    if sort_of(term) == BOOL:
        return term if YES in left else negation(term)
    if _are_values(left) and len(left) == 1:
        return Op("=", (term, *_terms(term, left)))
    if _are_values(out) and len(out) == 1:
        return Op("!=", (term, *_terms(term, out)))
    if _are_values(left) and (len(left) <= _MAX_LISTED or not sort_of(term).is_integer):
        return Op("in", (term, *_terms(term, left)))
    return disjunction(_between(term, *run) for run in _runs(left))


def _are_values(options: Options) -> bool:
    return all(low == high for low, high in options)


def _terms(cell: Expr, options: Options) -> list[Expr]:
    if sort_of(cell).is_integer:
        return [Number(int(low)) for low, _ in sorted(options)]
    return [member for member in members_of(sort_of(cell)) if (code(member),) * 2 in options]


def _runs(options: Options) -> list[Range]:
    runs: list[Range] = []
    for low, high in sorted(options):
        runs.append((runs.pop()[0] if runs and runs[-1][1] + 1 == low else low, high))
    return runs


def _between(term: Expr, low: float, high: float) -> Expr:
    if low == high:
        return Op("=", (term, Number(int(low))))
    above = [Op(">=", (term, Number(int(low))))] if low > -math.inf else []
    below = [Op("<=", (term, Number(int(high))))] if high < math.inf else []
    return conjunction([*above, *below])


def cell_states(cell: int, left: Options, cells: Cells) -> tuple[CellState, ...]:
    """The values that a cell has left and has lost, as one `CellState`.

    Nothing for a cell that no table has, or whose values are too many to list.
    """
    term = cells.terms[cell]
    if not (isinstance(term, Apply) and _are_values(left)):
        return ()
    args = tuple(value for arg in term.args if (value := _plain(arg)) is not None)
    if len(args) < len(term.args):
        return ()

    def values(options: Options) -> tuple[Value, ...]:
        if term.symbol.result == BOOL:
            return tuple(option == YES for option in options)
        return tuple(value for each in _terms(term, options) if (value := _plain(each)) is not None)

    out = cells.start[cell] - left
    return (CellState(term.symbol, args, values(left), values(out) if _are_values(out) else ()),)


def _plain(term: Expr) -> Value | None:
    """A number, or the name of a member or an individual."""
    if isinstance(term, Number):
        return term.value
    return term.symbol.name if isinstance(term, Apply) and not term.args else None
