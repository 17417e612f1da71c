"""What is known at one point of an argument, and the moves that led there."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from logic_checker.formulas import FALSE, Expr, conjunction, negation
from logic_checker.premises import Premise
from logic_engine.kernel.ranges import NO, YES, Board, Cells, Options
from logic_engine.kernel.steps import members, parts, staged
from logic_engine.proofs.stepwise.clues import Clue, Clues
from logic_engine.proofs.stepwise.narrowing import Row

_FALSE = frozenset([NO])


class Recursion:
    """The instances of a premise which says that an atom holds only if atoms of earlier stages conclude it."""

    def __init__(self, premise: Premise, cells: Cells) -> None:
        self.premise = premise
        self._cells = cells
        found = [(part, each) for part, _ in parts(premise.formula, members) if (each := staged(part))]
        self._parts = {cells.read(each.atom).cells[0]: part for part, each in found}
        self._conditions = {cells.read(each.atom).cells[0]: cells.read(each.condition) for _, each in found}

    def loop(self, board: Board) -> tuple[Expr, Clue] | None:
        """Finds a minimal unfounded set: atoms that may still be true, but that only each other could support.

        Returns the claim that none of them holds and the clue that shows it, or `None` if there is no such set.
        """
        board = {**self._cells.start, **board}
        if not (atoms := self._unsupported([cell for cell in self._parts if YES in board[cell]], board)):
            return None
        for spare in list(atoms):
            if spare in atoms:
                atoms = self._unsupported([cell for cell in atoms if cell != spare], board) or atoms
        others = tuple({cell: None for atom in atoms for cell in self._conditions[atom].cells if cell not in atoms})

        def narrow(row: Row) -> Row | None:
            return None if self._unconcluded(atoms, dict(zip(others, row, strict=True))) == atoms else row

        claim = conjunction(negation(self._cells.terms[atom]) for atom in atoms)
        return claim, Clue(tuple(self._parts[atom] for atom in atoms), {}, others, narrow)

    def _unsupported(self, atoms: list[int], board: Board) -> list[int]:
        """The most of these atoms of which none can be concluded while they are all false."""
        while (fewer := self._unconcluded(atoms, board)) != atoms:
            atoms = fewer
        return atoms

    def _unconcluded(self, atoms: Collection[int], board: Board) -> list[int]:
        """Those of the atoms whose conditions fail once all of the atoms are taken to be false."""
        self._cells.watch_the_time()
        without = {**board, **dict.fromkeys(atoms, _FALSE)}
        return [atom for atom in atoms if self._conditions[atom].bounds(without) == NO]


_CLOCK = count()


@dataclass(eq=False, kw_only=True)
class Move:
    """One inference of the search. Those that the conclusion needs become the steps of the proof."""

    # The suppositions in force, the outermost first.
    within: tuple["Stated", ...]
    premise: Premise | None = None
    clue: Clue | None = None
    # The last move on each of the clue's cells before this one.
    before: tuple["Narrowed | None", ...] = ()
    # What it rests on besides: where its clue comes from, or the ends of the suppositions that it closes.
    grounds: tuple["Move", ...] = ()
    time: int = field(default_factory=_CLOCK.__next__)

    @property
    def closes_a_block(self) -> bool:
        return any(len(ground.within) > len(self.within) for ground in self.grounds)


@dataclass(eq=False, kw_only=True)
class Narrowed(Move):
    """A move that cuts the options of `cell` down to `left`. `previous` is the last move on that cell."""

    cell: int
    left: Options
    previous: "Narrowed | None"
    # The length of the longest chain of moves that leads here from the last supposition.
    depth: int


@dataclass(eq=False, kw_only=True)
class Stated(Move):
    """A move that asserts a formula."""

    claim: Expr
    rule: Literal["supposition", "contradiction", "discharge", "cases", "loop", "conclusion"]


# A move that a clue could make: its sort key from `_lateness`, its cell, and the options that it leaves.
_Offer = tuple[tuple[int, ...], int, Options]


class Branch:
    """The state of the search under some suppositions. `end` is the contradiction, once there is one."""

    def __init__(self, premises: Sequence[Premise], clues: Clues) -> None:
        self.clues = clues
        self.board: dict[int, Options] = {}
        self.within: tuple[Stated, ...] = ()
        self.end: Stated | None = None
        self._latest: dict[int, Narrowed] = {}
        self._sources: dict[Clue, Premise | Move] = {}
        self._watchers: dict[int, tuple[Clue, ...]] = {}
        self._offers: dict[Clue, _Offer] = {}
        self._recursions = [Recursion(premise, clues.cells) for premise in premises if premise.closes]
        for premise in premises:
            self.learn(premise.formula, premise)

    def fork(self) -> "Branch":
        other = copy(self)
        other.board, other._latest, other._sources = dict(self.board), dict(self._latest), dict(self._sources)
        other._watchers, other._offers = dict(self._watchers), dict(self._offers)
        return other

    def supposing(self, formula: Expr) -> "Branch":
        inner = self.fork()
        supposition = Stated(within=self.within, claim=formula, rule="supposition")
        inner.within = supposition.within = (*self.within, supposition)
        inner.learn(formula, supposition)
        return inner

    def learn(self, formula: Expr, source: Premise | Move) -> None:
        """Adds the clues of a formula, which later moves will credit to `source`."""
        for clue in self._laid_out(formula):
            if clue not in self._sources:
                self._sources[clue] = source
                self._watchers |= {cell: (*self._watchers.get(cell, ()), clue) for cell in clue.cells}
                self._review([clue])

    def _laid_out(self, formula: Expr) -> list[Clue]:
        """The clues of a formula. Puts any of their cells that are new on the board."""
        clues = self.clues.of(formula)
        for cell in (cell for clue in clues for cell in clue.cells):
            self.board.setdefault(cell, self.clues.cells.start[cell])
        return clues

    def unsettled(self) -> list[int]:
        """The cells that have several options: those with the fewest first, and then those that most clues mention."""
        cells = [cell for cell in self._watchers if len(self.board[cell]) > 1]
        return sorted(cells, key=lambda cell: (len(self.board[cell]), -len(self._watchers[cell])))

    def moves(self) -> Iterator[None]:
        """Makes the best move that one clue allows, for as long as there is one."""
        while not self.end and (self._offers or self._break_a_loop()):
            self.clues.cells.watch_the_time()
            clue = min(self._offers, key=lambda clue: self._offers[clue][0])
            _, cell, left = self._offers[clue]
            premise, grounds = self._source(clue)
            self._latest[cell] = Narrowed(
                within=self.within, premise=premise, clue=clue, before=self._before(clue), grounds=grounds,
                cell=cell, left=left, previous=self._latest.get(cell), depth=self._depth(clue) + 1,
            )  # fmt: skip
            self.board[cell] = left
            self._review(self._watchers[cell])
            yield

    def _break_a_loop(self) -> bool:
        """Learns that the atoms of one unfounded set are false, and returns whether that leaves a move to make."""
        for recursion in self._recursions:
            if loop := recursion.loop(self.board):
                claim, clue = loop
                move = Stated(
                    within=self.within, premise=recursion.premise, clue=clue, before=self._before(clue),
                    claim=claim, rule="loop",
                )  # fmt: skip
                self.learn(claim, move)
                return not self.end
        return False

    def run(self) -> "Branch":
        for _ in self.moves():
            pass
        return self

    def _review(self, clues: Iterable[Clue]) -> None:
        """Works out anew the move that each of these clues offers. Sets `end` if one of them cannot hold."""
        for clue in clues:
            row = clue.row(self.board)
            if (left := clue.narrow(row)) is None:
                premise, grounds = self._source(clue)
                self.end = self.end or Stated(
                    within=self.within, premise=premise, clue=clue, before=self._before(clue), grounds=grounds,
                    claim=FALSE, rule="contradiction",
                )  # fmt: skip
            elif left == row:
                self._offers.pop(clue, None)
            else:
                size, place = min((len(now), place) for place, now in enumerate(left) if now != row[place])
                self._offers[clue] = (self._lateness(clue, size), clue.cells[place], left[place])

    def _lateness(self, clue: Clue, size: int) -> tuple[int, ...]:
        """The sort key of a move that leaves `size` options; the least is made first.

        Settling a cell comes first. `distinct` waits, so that one step can strike out several values.
        """
        return size > 1, len(clue.cells) > 1, clue.is_all_different, self._depth(clue), size

    def _depth(self, clue: Clue) -> int:
        return max((move.depth for move in self._before(clue) if move and move.within is self.within), default=0)

    def _before(self, clue: Clue) -> tuple[Narrowed | None, ...]:
        return tuple(map(self._latest.get, clue.cells))

    def _source(self, clue: Clue) -> tuple[Premise | None, tuple[Move, ...]]:
        source = self._sources[clue]
        return (source, ()) if isinstance(source, Premise) else (None, (source,))

    def joining(self, cell: int, ends: tuple[Move, ...], goal: Expr) -> Stated:
        """The move that concludes `goal` from the `ends` of one case for each option of `cell`."""
        cases = self.board[cell]
        none_of_them = Clue((), {}, (cell,), lambda row: None if row[0] <= cases else row)
        return Stated(
            within=self.within, clue=none_of_them, before=self._before(none_of_them), grounds=ends,
            claim=goal, rule="cases",
        )  # fmt: skip

    def showing(self, goal: Expr) -> Stated | None:
        """The move that concludes `goal`, if it cannot be false with what is known of its cells."""
        for clue in self._laid_out(negation(goal)):
            if clue.narrow(clue.row(self.board)) is None:
                return Stated(within=self.within, clue=clue, before=self._before(clue), claim=goal, rule="conclusion")
        if self.end and goal != FALSE:
            return Stated(within=self.within, grounds=(self.end,), claim=goal, rule="conclusion")
        return self.end
