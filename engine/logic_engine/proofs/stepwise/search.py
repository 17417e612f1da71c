"""Looks for a short argument: clue by clue as far as that goes, and then by the shortest supposition."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from logic_checker.formulas import FALSE, Expr, Op, negation
from logic_checker.premises import Premise
from logic_engine.kernel.steps import members, parts
from logic_engine.proofs.stepwise.branch import Branch, Move, Stated
from logic_engine.proofs.stepwise.claims import claim_about
from logic_engine.proofs.stepwise.clues import Clues
from logic_engine.proofs.stepwise.trimming import needs
from logic_engine.runtime.budget import GaveUpError

# Once one supposition has failed, the others may take this many moves more; trimming may yet make them shorter.
_PATIENCE = 4
_MAX_CASES = 5
# A direct argument is preferred to one that looks for a contradiction, even if it has this many steps more.
_INDIRECTNESS = 1


def argument(premises: Sequence[Premise], goal: Expr, clues: Clues) -> Move | None:
    """The last move of an argument for the goal, or `None` if the clues do not give it. Raises `GaveUpError`."""
    branch = Branch(premises, clues)
    return None if _can_be_filled_in(branch.run().supposing(negation(goal))) else _shown(branch, goal)


def _can_be_filled_in(branch: Branch) -> bool:
    """Whether backtracking finds an option for each cell with no contradiction. It changes `branch`."""
    while not branch.run().end:
        if not (unsettled := branch.unsettled()):
            return True
        guess = _guesses(branch, unsettled[0])[0]
        if _can_be_filled_in(branch.supposing(guess)):
            return True
        branch.learn(negation(guess), branch.within[-1])
    return False


def _guesses(branch: Branch, cell: int) -> list[Expr]:
    return [claim_about(cell, frozenset([option]), branch.clues.cells) for option in sorted(branch.board[cell])[::-1]]


def _shown(branch: Branch, goal: Expr) -> Move | None:
    """The move that concludes the goal, or `None`. A goal of several parts is shown a part at a time."""
    if goal == FALSE:
        return _refuted(branch)
    wanted = list(dict.fromkeys(part for part, _ in parts(goal, members)))
    if len(wanted) == 1 or branch.run().end:
        return branch.run().showing(goal) or _shortest(branch, goal)
    ends = []
    for part in wanted:
        if not (end := _by_detours(branch, part) or _shortest(branch, part, with_detours=False)):
            return None
        ends.append(end)
        branch.learn(part, end)
    return Stated(within=branch.within, grounds=tuple(ends), claim=goal, rule="conclusion")


def _shortest(branch: Branch, goal: Expr, with_detours: bool = True) -> Move | None:
    """The last move of the argument for the goal that takes the least effort to follow.

    An argument by contradiction always exists. Plainer ones are looked for in half of the time that it leaves.
    """
    if not (indirect := _by_contradiction(branch.fork(), goal)):
        return None
    efforts, cells = {indirect: _effort(indirect, branch) + _INDIRECTNESS}, branch.clues.cells
    budget, cells.budget = cells.budget, cells.budget.share(0.5)
    with suppress(GaveUpError):
        for way in (_by_condition, _by_cases, *([_by_detours] if with_detours else [])):
            if end := way(branch.fork(), goal):
                efforts[end] = _effort(end, branch) + _INDIRECTNESS * (way is _by_detours)
    cells.budget = budget
    return min(efforts, key=lambda end: (efforts[end], end is indirect))


def _effort(end: Move, branch: Branch) -> float:
    """The number of steps that lead to `end`. One inside a second supposition is harder, and counts for more."""
    return sum(max(1, (1 + len(move.within)) / 2) for move in needs(end, branch.clues.cells) if not _restates(move))


def _restates(move: Move) -> bool:
    """Whether it only turns a supposition into what is left of a cell, or that into the goal. No step shows it."""
    return bool(move.clue and len(move.clue.cells) == 1 and not move.premise and not move.closes_a_block)


def _by_condition(branch: Branch, goal: Expr) -> Move | None:
    """Shows `A -> B` by supposing `A` and showing `B`."""
    if not (isinstance(goal, Op) and goal.op == "->"):
        return None
    end = _shown(branch.supposing(goal.args[0]), goal.args[1])
    return end and Stated(within=branch.within, grounds=(end,), claim=goal, rule="discharge")


def _by_cases(branch: Branch, goal: Expr) -> Move | None:
    """The shortest argument in which each option of one cell leads to the goal, with no further supposition."""
    found = []
    for cell in branch.unsettled():
        count = len(branch.board[cell])
        if count <= _MAX_CASES and len(ends := tuple(_cases(branch, cell, goal))) == count:
            found.append(branch.joining(cell, ends, goal))
    return min(found, key=lambda end: _effort(end, branch), default=None)


def _cases(branch: Branch, cell: int, goal: Expr) -> Iterator[Move]:
    """The move that concludes the goal for each option of `cell`, up to the first option that gives none."""
    for guess in _guesses(branch, cell):
        case = branch.supposing(guess).run()
        if case.end or not (end := case.showing(goal)):
            return
        yield end


def _by_detours(branch: Branch, goal: Expr) -> Move | None:
    """Goes forwards to the goal, ruling out options by detours. It changes `branch`.

    A *detour* supposes one option and reaches a contradiction, with no supposition inside it.
    """
    while not (end := branch.run().showing(goal)):
        if not (detour := _shortest_detour(branch)):
            return None
        _discharge(branch, detour)
    return end


def _by_contradiction(branch: Branch, goal: Expr) -> Move | None:
    end = _refuted(branch.supposing(negation(goal)))
    return end and Stated(within=branch.within, grounds=(end,), claim=goal, rule="discharge")


def _refuted(branch: Branch) -> Move | None:
    """A contradiction in the branch, found by nested suppositions where detours are not enough."""
    while not (end := _by_detours(branch, FALSE)):
        unsettled = branch.unsettled()
        if not unsettled or not (detour := _refuted(branch.supposing(_guesses(branch, unsettled[0])[0]))):
            return None
        _discharge(branch, detour)
    return end


def _discharge(branch: Branch, contradiction: Move) -> None:
    """Adds to the branch that the supposition which led to `contradiction` is false."""
    branch.learn(negation(contradiction.within[-1].claim), contradiction)


def _shortest_detour(branch: Branch) -> Move | None:
    """The contradiction that ends the shortest detour, if there is one.

    Each option of each cell is tried, all in step, so that none is followed much further than the shortest.
    """
    trials = [(cell, branch.supposing(guess)) for cell in branch.unsettled() for guess in _guesses(branch, cell)]
    running = [trial.moves() for _, trial in trials]
    spare = _PATIENCE
    while running and spare:
        running = [moves for moves in running if next(moves, False) is None]
        spare -= any(trial.end for _, trial in trials)
    # One that settles its cell may be a little longer.
    lengths = {
        end: len(needs(end, branch.clues.cells, since=trial.within[-1].time)) + 2 * (len(branch.board[cell]) > 2)
        for cell, trial in trials
        if (end := trial.end)
    }
    return min(lengths, key=lengths.__getitem__, default=None)
