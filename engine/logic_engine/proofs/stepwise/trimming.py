"""Finds the moves that a conclusion needs, and of each move only the options that it is needed to rule out."""

import heapq
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

from logic_engine.kernel.ranges import NO, Cells, Options, Range
from logic_engine.proofs.stepwise.branch import Move, Narrowed
from logic_engine.proofs.stepwise.clues import Clue
from logic_engine.proofs.stepwise.narrowing import Row


@dataclass
class Need:
    """What a proof needs of one move: the options that it must rule out, and the moves that it cites for that."""

    ruled_out: set[Range] = field(default_factory=set)
    parents: list[Move] = field(default_factory=list)


def trimmed(end: Move, cells: Cells) -> dict[Move, Need]:
    """The moves to show for `end`, found in two passes of `needs`.

    The second knows which moves are needed anyway, and so cites `x = 4` rather than an earlier `x != 1`.
    """
    return needs(end, cells, shown=needs(end, cells))


def needs(end: Move, cells: Cells, since: int = 0, shown: Mapping[Move, Need] | None = None) -> dict[Move, Need]:
    """The moves that `end` rests on, and itself, in the order in which they were made.

    Moves made before the time `since` are left out. Those in `shown` are cited in preference to others.
    """
    found = {end: Need()}
    pending = [(-end.time, end)]
    while pending:
        cells.watch_the_time()
        _, move = heapq.heappop(pending)
        need = found[move]
        cited = [(_citable(last, out, shown or found), out) for last, out in _support(move, need.ruled_out, cells)]
        need.parents = [*move.grounds, *(parent for parent, _ in cited)]
        # A supposition heads its block even if nothing cites it.
        for parent in (*need.parents, *move.within[-1:]):
            if parent not in found and parent.time >= since:
                found[parent] = Need()
                heapq.heappush(pending, (-parent.time, parent))
        for parent, out in cited:
            found.get(parent, Need()).ruled_out |= out
    return dict(sorted(found.items(), key=lambda item: item[0].time))


def _support(move: Move, wanted: set[Range], cells: Cells) -> list[tuple[Narrowed, Options]]:
    """For each cell that the move needs to know of, the last move on it, and the options that have to be out."""
    if not (clue := move.clue):
        return []
    starts = [cells.start[cell] for cell in clue.cells]
    row = [last.left if last else start for last, start in zip(move.before, starts, strict=True)]
    suffices = _test_of(clue, move.cell if isinstance(move, Narrowed) else None, wanted, tuple(row))

    def put_back(place: int, options: Options) -> bool:
        """Gives a cell of `row` these options again if the move works all the same, and returns whether it did."""
        if is_spare := suffices((*row[:place], row[place] | options, *row[place + 1 :])):
            row[place] |= options
        return is_spare

    # What was learnt last took the longest to learn, so it is the first to be done without.
    known = sorted(((place, last) for place, last in enumerate(move.before) if last), key=lambda pair: -pair[1].time)
    known = [(place, last) for place, last in known if not put_back(place, starts[place])]
    for place, last in known:
        for earlier in _history(last):
            for option in (earlier.previous.left if earlier.previous else starts[place]) - earlier.left:
                put_back(place, frozenset([option]))
    return [(last, starts[place] - row[place]) for place, last in known]


def _test_of(clue: Clue, cell: int | None, wanted: set[Range], known: Row) -> Callable[[Row], bool]:
    """A test of whether a row lets the clue rule out what is `wanted` of `cell`, or with no cell makes it fail."""

    def by_narrowing(row: Row) -> bool:
        left = clue.narrow(row)
        return left is None or (cell is not None and wanted.isdisjoint(left[clue.cells.index(cell)]))

    if not (wide := clue.wide):
        return by_narrowing

    def at_a_glance(row: Row) -> bool:
        board = dict(zip(clue.cells, row, strict=True))
        if cell is None:
            return wide.bounds(board) == NO
        return not wide.allowed(cell, {**board, cell: board[cell] & wanted})

    return at_a_glance if at_a_glance(known) else by_narrowing


def _history(move: Narrowed | None) -> Iterator[Narrowed]:
    while move:
        yield move
        move = move.previous


def _citable(last: Narrowed, out: Options, found: Mapping[Move, Need]) -> Narrowed:
    """A move on the cell that rules these out: one that is needed for that anyway, or else the first."""
    able = [move for move in _history(last) if move.left.isdisjoint(out)]
    return next((move for move in able if move in found and out <= found[move].ruled_out), able[-1])
