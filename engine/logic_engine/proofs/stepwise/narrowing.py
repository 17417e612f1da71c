"""What one clue rules out, given what is known of its cells."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial, reduce
from operator import and_, or_

from logic_checker.formulas import Bind, Expr, Op, sort_of, unrolled
from logic_checker.sorts import BOOL
from logic_engine.kernel.ranges import MAYBE, NO, YES, Board, BoundedFormula, Cells, Options, are_few

# The options of a clue's cells, in their order.
Row = tuple[Options, ...]
# From a row to the options that a clue leaves of it, or to `None` if the clue cannot hold.
Narrower = Callable[[Row], Row | None]

# A clue this small is tried on every way to fill in its cells. More would be too much to follow in one step.
_MAX_TRIED_CELLS = 6
_MAX_TRIED_WAYS = 10_000
# If n cells share n values, no other cell can have those. This is the largest n that is looked for.
_MAX_SHARING = 3


def narrower(formula: Expr, cells: Cells) -> Narrower:
    """The function that narrows the cells of `cells.read(formula)` by the formula.

    It remembers its answers, which a search asks for again and again.
    """
    reading = cells.read(formula)
    start = tuple(cells.start[cell] for cell in reading.cells)
    if is_all_different(formula, cells):
        return cache(_all_different)
    # Trying each way to make statements true would hide an argument by cases inside one step.
    has_values = any(sort_of(cells.terms[cell]) != BOOL for cell in reading.cells)
    if has_values and len(start) <= _MAX_TRIED_CELLS and math.prod(map(len, start)) <= _MAX_TRIED_WAYS:
        return cache(_by_ways(list(_ways(reading, dict(zip(reading.cells, start, strict=True)), cells)), start))
    return cache(partial(_at_a_glance, reading))


def is_all_different(formula: Expr, cells: Cells) -> bool:
    """Whether it says just that its cells differ."""
    if isinstance(formula, Bind) and formula.op == "distinct" and are_few([v.sort for v in formula.variables]):
        terms = unrolled(formula)
    else:
        terms = formula
    its_cells = tuple(cells.terms[cell] for cell in cells.read(formula).cells)
    return terms == Op("distinct", its_cells)


def _ways(reading: BoundedFormula, board: Board, cells: Cells) -> Iterator[Row]:
    """Rows that together hold each way to make the formula true, and no way to make it false."""
    cells.watch_the_time()
    truth = reading.bounds(board)
    unsettled = [cell for cell in reading.cells if len(board[cell]) > 1]
    if truth == MAYBE and unsettled:
        for option in board[unsettled[0]]:
            yield from _ways(reading, {**board, unsettled[0]: frozenset([option])}, cells)
    elif truth != NO:
        yield tuple(board.values())


def _by_ways(ways: Sequence[Row], start: Row) -> Narrower:
    """A narrower that keeps each option which some still possible row of `ways` has."""
    # For each cell and each of its options, the ways that have it, as bits.
    having = [
        {option: sum(1 << number for number, way in enumerate(ways) if option in way[place]) for option in options}
        for place, options in enumerate(start)
    ]

    def narrow(row: Row) -> Row | None:
        pairs = list(zip(row, having, strict=True))
        if not (left := reduce(and_, (reduce(or_, map(bits.__getitem__, options)) for options, bits in pairs))):
            return None
        return tuple(frozenset(option for option in options if bits[option] & left) for options, bits in pairs)

    return narrow


def _at_a_glance(reading: BoundedFormula, row: Row) -> Row | None:
    """Narrows by bounds alone: drops each option that makes the formula false whatever the other cells are."""
    board = dict(zip(reading.cells, row, strict=True))
    if (truth := reading.bounds(board)) != MAYBE:
        return None if truth == NO else row
    left = tuple(reading.allowed(cell, board) if len(board[cell]) > 1 else board[cell] for cell in reading.cells)
    if all(left):
        return left
    # A statement that can be neither true nor false takes two steps: that it is false, and the contradiction.
    place = left.index(frozenset())
    is_statement = row[place] == {NO, YES} and len(row) > 1
    return (*row[:place], frozenset([NO]), *row[place + 1 :]) if is_statement else None


def _all_different(row: Row) -> Row | None:
    """The rules of sudoku. A value that others have taken is out; one with a single place left goes there."""
    room = frozenset().union(*row)
    wide = {option for option in room if option[0] != option[1]}
    if len(room) < len(row) and not wide:
        return None
    left = row
    for taken in {options for options in row if len(options) <= _MAX_SHARING and wide.isdisjoint(options)}:
        if (takers := sum(options <= taken for options in row)) > len(taken):
            return None
        if takers == len(taken):
            left = tuple(now if options <= taken else now - taken for options, now in zip(row, left, strict=True))
    if len(room) == len(row) and not wide:
        places = Counter(option for options in row for option in options)
        due = [frozenset(option for option in options if places[option] == 1) for options in row]
        if any(len(options) > 1 for options in due):
            return None
        left = tuple(now & options if options else now for options, now in zip(due, left, strict=True))
    return left if all(left) else None
