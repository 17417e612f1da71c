"""What a run knows of each step and of each part of the answer, and which steps state that answer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from logic_checker.formulas import Apply, Bind, Expr, Op, Var, conjunction, conjuncts, symbols_in, walk
from logic_checker.normal import outermost
from logic_checker.premises import Premise
from logic_checker.theory import TypedStep
from logic_engine.evidence.results import Attempt
from logic_engine.evidence.traces import StepState
from logic_engine.plans.reasoner import Aim, Reasoner, as_premise, is_step
from logic_engine.plans.slips import Slip
from logic_engine.plans.suppositions import conditional


@dataclass(eq=False)
class StepClaim:
    """What a step asserts, or with no step a part of the answer, and what became of it."""

    step: TypedStep | None
    goal: Expr | None
    # Its premises; the steps that it may use, as a bit set; and the indexes of its direct predecessors.
    cited: Sequence[Premise]
    pool: int
    direct: Sequence[int] = ()
    # The suppositions that it is under. They are among `cited` too.
    supposed: Sequence[Premise] = ()
    state: StepState = "unchecked"
    used: Sequence[Premise] = ()
    # For `missing-prerequisite`: the premises and steps with which it would follow.
    needs: Sequence[Premise] = ()
    # For `rule-misuse`, the failed search of the whole theory; for `undecided`, the search that a limit ended.
    attempt: Attempt | None = None
    slip: Slip | None = None
    # For `blocked`: the step at fault.
    culprit: str = ""
    # What later steps are granted in its place, so that its fault is not reported again at each of them.
    stand_ins: list[Premise] = field(default_factory=list)

    @property
    def stands(self) -> bool:
        """Whether it follows from what it may use."""
        return self.state in ("holds", "redundant", "inconsistent")

    @property
    def lent(self) -> list[Premise]:
        """What it cites, which later steps are granted if it fails. Its suppositions are left out."""
        return [premise for premise in self.cited if not is_step(premise)]

    @property
    def blame(self) -> str:
        """The step at fault, for one that rests on this."""
        return self.culprit or (self.step.label if self.step else "")

    def convict(self, slip: Slip | None, attempt: Attempt | None) -> None:
        """Marks the step as a `rule-misuse`. Later steps are granted its citations, and what it probably meant."""
        self.state, self.slip, self.attempt, self.stand_ins = "rule-misuse", slip, attempt, self.lent
        if self.step and slip and slip.meant:
            self.stand_ins.append(replace(as_premise(self.step), formula=conditional(self.supposed, slip.meant)))


# How many steps, from the last one up, are tested for saying the same in other words.
_MAX_REWORDINGS = 4


def stating_steps(reasoner: Reasoner, aim: Aim, steps: Mapping[int, Premise]) -> list[int | None]:
    """For each goal, the index of a step that states all the goals, or else just that one, or else `None`."""
    by_wording = {wording(step.formula): index for index, step in reversed(list(steps.items()))}
    by_symbols: dict[object, list[int]] = {}
    for index, step in steps.items():
        by_symbols.setdefault(frozenset(symbols_in([step.formula])), []).append(index)

    def stating(goal: Expr) -> int | None:
        # All that is true by logic alone says the same, so there only the wording counts.
        if (index := by_wording.get(wording(goal))) is not None or aim.needs_no_premise:
            return index
        alike = by_symbols.get(frozenset(symbols_in([goal])), [])[-_MAX_REWORDINGS:]
        return next((index for index in alike if _says(reasoner, steps[index], goal)), None)

    if aim.goals[1:] and (whole := stating(conjunction(aim.goals))) is not None:
        return [whole] * len(aim.goals)
    return [stating(goal) for goal in aim.goals]


def _says(reasoner: Reasoner, step: Premise, goal: Expr) -> bool:
    return reasoner.follows(goal, [step]) and reasoner.follows(step.formula, [replace(step, formula=goal)])


def wording(formula: Expr) -> frozenset[Sequence[object]]:
    """A key for a formula that ignores the order of its conjuncts and the names of its variables."""
    return frozenset(_spelled(part) for each in conjuncts(formula) for part in conjuncts(outermost(each)))


def _spelled(formula: Expr) -> Sequence[object]:
    numbers: dict[Var, int] = {}

    def word(node: Expr) -> object:
        match node:
            case Var():
                return numbers.setdefault(node, len(numbers)), node.sort
            case Bind():
                return node.op, *map(word, node.variables)
            case Op():
                return node.op, len(node.args)
            case Apply():
                return node.symbol
        return node

    return tuple(map(word, walk(formula)))
