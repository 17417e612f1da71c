"""Writes the moves that are needed as steps, has the kernel check them, and puts them into words."""

from collections.abc import Sequence
from typing import NamedTuple

from logic_checker.formulas import (
    FALSE,
    Apply,
    Bind,
    Expr,
    Op,
    Var,
    conjunction,
    free_variables,
    fresh_name,
    show,
    sort_of,
    substitute,
    walk,
)
from logic_checker.premises import Premise
from logic_engine.evidence.results import CellState, Proof, ProofStep, StepRule
from logic_engine.kernel.ranges import Cells, Options
from logic_engine.kernel.steps import Deduction, Values, check_steps, universal
from logic_engine.proofs.stepwise.branch import Move, Narrowed, Stated
from logic_engine.proofs.stepwise.claims import cell_states, claim_about
from logic_engine.proofs.stepwise.clues import Clues, busy_members
from logic_engine.proofs.stepwise.search import argument
from logic_engine.proofs.stepwise.trimming import Need, trimmed
from logic_engine.proofs.stepwise.wording import english_of
from logic_engine.runtime.budget import Budget


class Line(NamedTuple):
    deduction: Deduction
    rule: StepRule
    cells: tuple[CellState, ...] = ()


def proof_in_steps(premises: Sequence[Premise], goal: Expr, budget: Budget) -> Proof | None:
    """A checked proof of the goal in steps, or `None` if no argument is found.

    Raises `GaveUpError`, or `InvalidProofError` if the kernel rejects what was found.
    """
    if not (lines := lines_to(premises, goal, budget)):
        return None
    deductions = [line.deduction for line in lines]
    check_steps(deductions, premises, goal, budget)
    steps = (
        ProofStep(
            _statement(step),
            english_of(step, rule, [deductions[parent] for parent in step.parents]),
            rule,
            step.premise,
            step.parents,
            {variable.name: term for variable, term in step.values.items() if rule != "generalization"},
            len(step.suppositions),
            step.claim,
            cells,
        )
        for step, rule, cells in lines
    )
    names = deductions[-1].values.values() if lines[-1].rule == "generalization" else ()
    notes = (f"`{show(name)}` stands for any `{sort_of(name).name}`." for name in names)
    return Proof("steps", tuple(steps), tuple(notes))


def _statement(step: Deduction) -> Expr:
    """All that the step says, as a formula that can stand alone."""
    formula = step.claim
    for supposition in reversed(step.suppositions):
        formula = Op("->", (supposition, formula))
    free = tuple(sorted(free_variables(formula), key=lambda variable: variable.name))
    return Bind("forall", free, formula) if free else formula


def lines_to(premises: Sequence[Premise], goal: Expr, budget: Budget) -> list[Line]:
    """The lines of an argument for the goal, not yet checked, or none if no argument is found.

    A goal about everyone is shown of an arbitrary individual.
    """
    variables, body = universal(goal)
    if not (variables and all(variable.sort.is_open for variable in variables)):
        return _lines_to(premises, goal, budget)
    nodes = [node for formula in (goal, *(premise.formula for premise in premises)) for node in walk(formula)]
    taken = {node.symbol.name for node in nodes if isinstance(node, Apply)}
    taken |= {variable.name for node in nodes if isinstance(node, Bind) for variable in node.variables}
    values: Values = {
        variable: Var(fresh_name(next((name for name in "xyzuvw" if name not in taken), "x"), taken), variable.sort)
        for variable in variables
    }
    if not (lines := _lines_to(premises, substitute(body, values), budget)):
        return _lines_to(premises, goal, budget)
    return [*lines, Line(Deduction(goal, (), None, (len(lines) - 1,), (), values), "generalization")]


def _lines_to(premises: Sequence[Premise], goal: Expr, budget: Budget) -> list[Line]:
    problem = [goal, *(premise.formula for premise in premises)]
    # Members that the problem never names seldom matter, so the search first leaves them out.
    for busy in (*filter(None, [busy_members(problem)]), {}):
        if end := argument(premises, goal, clues := Clues(problem, budget, busy)):
            break
    else:
        return []
    writer = _Writer(clues.cells)
    for move, need in trimmed(end, clues.cells).items():
        writer.write(move, need)
    *lines, last = writer.lines[: writer.numbers[end] + 1]
    return [*lines, last._replace(deduction=last.deduction._replace(claim=goal))]


class _Writer:
    def __init__(self, cells: Cells) -> None:
        self.lines: list[Line] = []
        self.numbers: dict[Move, int] = {}
        self._cells = cells
        self._left: dict[Move, Options] = {}

    def write(self, move: Move, need: Need) -> None:
        """Adds a line for the move, unless it only repeats its one parent, whose line it then shares."""
        states: tuple[CellState, ...] = ()
        if isinstance(move, Narrowed):
            self._left[move] = left = self._left_by(move, need)
            claim, states = claim_about(move.cell, left, self._cells), cell_states(move.cell, left, self._cells)
        else:
            assert isinstance(move, Stated)
            claim = move.claim
        step = Deduction(
            claim,
            tuple(supposition.claim for supposition in move.within),
            move.premise,
            tuple(sorted({self.numbers[parent] for parent in need.parents})),
            move.clue.parts if move.clue else (),
            move.clue.values if move.clue else {},
        )
        if len(step.parents) == 1 and self._repeats(step, earlier := self.lines[step.parents[0]]):
            self.numbers[move] = step.parents[0]
            self.lines[step.parents[0]] = earlier._replace(cells=earlier.cells or states)
        else:
            self.numbers[move] = len(self.lines)
            self.lines.append(Line(step, self._rule(move, need, step), states))

    def _left_by(self, move: Narrowed, need: Need) -> Options:
        """The options that the move's step leaves: all that its grounds show, which may be more than is needed."""
        assert move.clue
        known = {parent.cell: self._left[parent] for parent in need.parents if isinstance(parent, Narrowed)}
        row = move.clue.narrow(move.clue.row(self._cells.start | known))
        return (row[move.clue.cells.index(move.cell)] if row else self._cells.start[move.cell]) - need.ruled_out

    @staticmethod
    def _repeats(step: Deduction, earlier: Line) -> bool:
        is_same = _plainly(step.claim) == _plainly(earlier.deduction.claim)
        return is_same and step.suppositions == earlier.deduction.suppositions

    def _rule(self, move: Move, need: Need, step: Deduction) -> StepRule:
        if move.closes_a_block and step.claim != FALSE:
            return "cases" if isinstance(move, Stated) and move.rule == "cases" else "discharge"
        if isinstance(move, Stated):
            return move.rule
        assert isinstance(move, Narrowed) and move.clue
        others = [parent for parent in need.parents if isinstance(parent, Narrowed) and parent.cell != move.cell]
        if move.clue.is_all_different:
            is_last_place = len(others) == len(move.clue.cells) - 1 and len(self._left[move]) == 1
            return "only place" if is_last_place and any(len(self._left[o]) > 1 for o in others) else "elimination"
        match conjunction(move.clue.parts):
            case Op("->", (condition, _)) if others:
                return "contraposition" if move.cell in self._cells.read(condition).cells else "modus ponens"
            case Op("or" | "xor") if others:
                return "disjunct"
        return "clue"


def _plainly(claim: Expr, holds: bool = True) -> object:
    """A key for a claim that is the same for `a != b` and `not (b = a)`."""
    match claim:
        case Op("not", (inner,)):
            return _plainly(inner, not holds)
        case Op("=" | "!=" as op, sides):
            return frozenset(sides), holds == (op == "=")
    return claim, holds
