"""What an argument has established so far, kept as the steps of a plan."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from logic_checker.formulas import Expr, conjuncts, show
from logic_checker.premises import Premise
from logic_checker.theory import TypedPlan, TypedStep
from logic_engine.evidence.grades import GradedClaim, GradeState
from logic_engine.grading.moves import Move
from logic_engine.plans.reasoner import as_premise, is_step, step_labels
from logic_engine.plans.suppositions import conditional


@dataclass(frozen=True)
class LedgerLine:
    """A claim or a supposition in the ledger.

    `under` has the labels of the suppositions that it depends on. `premise` is what later steps may use: for a claim,
    its formula with those suppositions as conditions.
    """

    step: TypedStep
    move: Move
    state: GradeState
    under: tuple[str, ...]
    premise: Premise | None


class Ledger:
    """The claims and suppositions so far, by the labels of their steps in the plan."""

    def __init__(self, plan: TypedPlan) -> None:
        self._plan = plan
        self.entries: dict[str, LedgerLine] = {}
        self._stating: dict[Expr | None, list[LedgerLine]] = defaultdict(list)
        self._entries_in_step = Counter[int]()
        # The suppositions that are in force, the innermost last.
        self.open: list[LedgerLine] = []

    @property
    def plan(self) -> TypedPlan:
        return replace(self._plan, steps=tuple(entry.step for entry in self.entries.values()))

    @property
    def supposed(self) -> list[Premise]:
        return [entry.premise for entry in self.open if entry.premise]

    def known(self, *states: GradeState) -> list[Premise]:
        """The claims in these `states`, as premises. With no states, the suppositions in force and the valid claims."""
        entries = (each for each in self.entries.values() if each.state in (states or ("valid",)))
        claims = [each.premise for each in entries if each.premise and not each.step.is_supposition]
        return claims if states else [*self.supposed, *claims]

    def recalled(self, formula: Expr) -> list[Premise]:
        """The entries in force that state the formula's parts, if there is one for each."""
        labels = {entry.step.label for entry in self.open}

        def stated(part: Expr) -> Premise | None:
            usable = (each for each in self._stating.get(part, ())[::-1] if labels.issuperset(each.under))
            return next((each.premise for each in usable if each.state == "valid"), None)

        found = [whole] if (whole := stated(formula)) else list(map(stated, conjuncts(formula)))
        return list(filter(None, found)) if all(found) else []

    def depends_on(self, grounds: Iterable[Premise]) -> tuple[str, ...]:
        """The labels of the suppositions behind these grounds, whether or not they are still in force."""
        return tuple(dict.fromkeys(each for label in step_labels(list(grounds)) for each in self.entries[label].under))

    def suppose(self, move: Move, formula: Expr | None) -> GradedClaim:
        """Adds a supposition and puts it in force. `formula` is `None` for one that was not understood."""
        step = replace(self._step(move, formula, ()), is_supposition=True)
        state: GradeState = "valid" if formula else "not understood"
        entry = LedgerLine(step, move, state, (step.label,), as_premise(step) if formula else None)
        self._add(entry)
        self.open.append(entry)
        return GradedClaim(move.text, state, show(formula) if formula else None, supposition=True, label=step.label)

    def enter(
        self, move: Move, formula: Expr | None, state: GradeState, grounds: Sequence[Premise] = (), message: str = ""
    ) -> GradedClaim:
        """Adds a claim as a step of the plan, and returns its verdict.

        In the plan, a claim that was not understood for sure has only its English, so that no run accuses it.
        """
        behind, in_force = self.depends_on(grounds), {entry.step.label for entry in self.open}
        under = tuple(label for label in behind if label in in_force)
        step = replace(
            self._step(move, formula, grounds), discharges=tuple(each for each in behind if each not in under)
        )
        supposed = [premise for label in under if (premise := self.entries[label].premise)]
        premise = replace(as_premise(step), formula=conditional(supposed, formula)) if formula else None
        written = replace(step, formula=None) if state == "not understood" else step
        self._add(LedgerLine(written, move, state, under, premise))
        return replace(self.noted(move, formula, state, grounds, message), label=step.label)

    def noted(
        self, move: Move, formula: Expr | None, state: GradeState, grounds: Sequence[Premise] = (), message: str = ""
    ) -> GradedClaim:
        """Returns the verdict on a claim, without adding a step to the plan."""
        in_force = {entry.step.label for entry in self.open}
        return GradedClaim(
            move.text,
            state,
            show(formula) if formula else None,
            message,
            tuple(premise.label for premise in grounds if not is_step(premise)),
            self.numbers(step_labels(grounds)),
            self.numbers(label for label in self.depends_on(grounds) if label in in_force),
        )

    def numbers(self, labels: Iterable[str]) -> tuple[int, ...]:
        """The numbers of the argument's steps that these entries came from."""
        return tuple(sorted({self.entries[label].move.step for label in labels}))

    def _add(self, entry: LedgerLine) -> None:
        self.entries[entry.step.label] = entry
        self._stating[entry.step.formula].append(entry)
        self._entries_in_step[entry.move.step] += 1

    def _step(self, move: Move, formula: Expr | None, grounds: Sequence[Premise]) -> TypedStep:
        """Makes the plan's step for a move. Its label has the number of the argument's step: `s3`, then `s3_2`."""
        count = self._entries_in_step[move.step]
        label = f"s{move.step}_{count + 1}" if count else f"s{move.step}"
        cites = tuple(each.label for each in grounds if each.is_labelled and not is_step(each))
        english = f"{move.text[:1].upper()}{move.text[1:].rstrip('.')}."
        return TypedStep(label, formula, cites, step_labels(grounds), english, self._plan.place)
