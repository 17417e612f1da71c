"""What follows from what, for the plans of one query."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from logic_checker.formulas import FALSE, Expr, conjuncts
from logic_checker.lists import posed
from logic_checker.normal import outermost
from logic_checker.premises import OtherReading, Premise
from logic_checker.theory import Extreme, Question, Theory, TypedPlan, TypedStep
from logic_engine.answers.answering import answer
from logic_engine.answers.doubts import Doubts
from logic_engine.evidence.results import Attempt, Prover, Result, Ruling
from logic_engine.plans.cases import CaseProver
from logic_engine.provers.choice import prover_for, prover_of
from logic_engine.provers.cores import preferred_core
from logic_engine.provers.forward.prover import ForwardProver
from logic_engine.runtime.budget import OUT_OF_TIME, Budget

# No name holds a backquote, so a step that serves as a premise is never taken for a premise with its label.
_STEP = "`"


def as_premise(step: TypedStep) -> Premise:
    assert step.formula, "an untranslated step gives nothing to reason from"
    return Premise(_STEP + step.label, step.formula, step.english, step.place, is_labelled=False)


def is_step(premise: Premise) -> bool:
    return premise.label.startswith(_STEP)


def step_labels(premises: Sequence[Premise]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(premise.label.removeprefix(_STEP) for premise in premises if is_step(premise)))


def _proofs(rulings: Iterable[Ruling]) -> list[Attempt]:
    return [attempt for ruling in rulings for attempt in ruling.attempts if attempt.status == "proved"]


def rests_on_situations(result: Result, question: Question) -> bool:
    """Whether the answer needs more than proofs, as a `possible` option does, or a maximum that must be reached."""
    if isinstance(question.asks, Extreme):
        return True
    attempts = [attempt for ruling in result.rulings if ruling.verdict == "true" for attempt in ruling.attempts]
    if not attempts:
        return bool(question.options) and not all(_proofs([ruling]) for ruling in result.rulings)
    return bool(question.options) and any(attempt.status != "proved" for attempt in attempts)


def _goals(result: Result, question: Question) -> list[Expr]:
    """What was proved of a query, of each answer to a `which` or of the option that holds, cut at `and`.

    Where nothing was proved of that option, as where it is only `possible`, it is what was proved against the others.
    """
    proofs = _proofs(ruling for ruling in result.rulings if not ruling.subject or ruling.verdict == "true")
    goals = []
    for attempt in proofs or _proofs(result.rulings if question.options else ()):
        parts = conjuncts(outermost(attempt.goal))
        goals += parts if len(parts) > 1 else [attempt.goal]
    return list(dict.fromkeys(goals)) if result.answer != "undecided" else []


class Aim(NamedTuple):
    """The query's result, and the `goals` that steps must establish to show it: none if it is unknown."""

    result: Result
    # Whether the premises conflict under `classical`, so that everything follows.
    is_inconsistent: bool
    goals: Sequence[Expr]
    # The goals are true by logic alone, so any steps imply them, and only one that states them shows anything.
    needs_no_premise: bool
    # As the query is reported: with what untranslated premises and other readings make of `result`.
    weighed: Result


class Reasoner:
    """Puts questions to the provers, for the plans of one query.

    A search gets `timeout`, and at most half of the time that is left, so that a hard one starves no easy one.
    """

    def __init__(self, theory: Theory, query: str, timeout: float, budget: Budget, engine: str = "auto") -> None:
        self._as_written = theory, next(question for question in theory.questions if question.label == query)
        theory, self.question = posed(*self._as_written)
        self.theory = theory
        self.premises = theory.premises_for(self.question)
        self.citable = {premise.label: premise for premise in self.premises if premise.is_labelled}
        # What is closed needs no citing.
        self._implied = [premise for premise in self.premises if premise.is_implied]
        self._timeout = timeout
        self._budget = budget
        self._engine = engine
        self._aim: Aim | None = None

    def posed(self, plan: TypedPlan) -> TypedPlan:
        """The plan over the members that the query's closed sorts have."""
        theory, question = self._as_written
        return posed(replace(theory, plans=(plan,)), question)[0].plans[0] if theory is not self.theory else plan

    def rereading(self, label: str, alternative: OtherReading) -> "Reasoner":
        """A reasoner for the theory with another reading of one premise, and the guards and closure that it gives."""
        premises = tuple(each.read_as(alternative) if each.label == label else each for each in self.theory.premises)
        return self.about(replace(self.theory, premises=premises))

    def about(self, theory: Theory) -> "Reasoner":
        """A reasoner for the same query in another theory. It shares this one's budget."""
        return Reasoner(theory, self.question.label, self._timeout, self._budget, self._engine)

    def turn(self) -> Budget:
        """The budget for one search."""
        return self._budget.share(0.5).at_most(self._timeout)

    @cached_property
    def _whole(self) -> Prover:
        return prover_of(self.theory, self.question, minimize=False, engine=self._engine)

    def aim(self, lemmas: Sequence[Premise]) -> Aim:
        """Answers the query, once, and returns what a plan must establish.

        `lemmas` follow from the premises. They change no answer, but spare the solver a proof that is in hand.
        """
        if not self._aim:
            is_classical = not self.theory.semantics.fires_forwards
            # As a premise, a lemma could conclude a closed predicate.
            if is_classical and not self.theory.closed:
                theory = replace(self.theory, premises=(*lemmas, *self.theory.premises))
                prover = prover_for(theory, theory.premises_for(self.question), minimize=False, engine=self._engine)
            else:
                theory, prover = self.theory, self._whole
            result = answer(theory, self.question, prover, self.turn())
            is_inconsistent = result.conflict is not None
            if is_classical and result.answer == "undecided":
                is_inconsistent = self.from_theory(FALSE).status == "proved"
            goals = _goals(result, self.question)
            needs_no_premise = bool(goals) and all(self.follows(goal, ()) for goal in goals)
            weighed = Doubts(self.theory, self._engine).weighed(self.question, result, self.turn())
            self._aim = Aim(result, is_inconsistent, goals, needs_no_premise, weighed)
        return self._aim

    def usable(self) -> list[list[Premise]]:
        """What a new step may rest on, in the order to try: first with no assumption, then with them."""
        premises = [*self.citable.values(), *self.question.givens]
        stated = [premise for premise in premises if not premise.is_assumption]
        return [stated, premises] if len(stated) < len(premises) else [premises]

    def cited_by(self, step: TypedStep) -> list[Premise]:
        """The premises that a step may use: its citations, less any in the query's `without`, and the `given` lines."""
        return [*(self.citable[label] for label in step.cites if label in self.citable), *self.question.givens]

    def from_theory(self, goal: Expr) -> Attempt:
        """An attempt at the goal from all the query's premises, and no steps."""
        return self._whole.prove([goal], self.turn())[0]

    def attempt(self, goal: Expr, premises: Sequence[Premise]) -> Attempt:
        return self.attempts([goal], premises)[0]

    def attempts(self, goals: Sequence[Expr], premises: Sequence[Premise]) -> list[Attempt]:
        if self._budget.is_spent:
            return [Attempt(goal, "undecided", reason=OUT_OF_TIME) for goal in goals]
        return self._prover(premises).prove(goals, self.turn())

    def _prover(self, premises: Sequence[Premise]) -> Prover:
        if not self.theory.semantics.fires_forwards:
            return prover_for(
                self.theory, [*(each for each in premises if not each.is_implied), *self._implied], engine=self._engine
            )
        steps = [premise for premise in premises if is_step(premise)]
        assert isinstance(self._whole, ForwardProver)
        return CaseProver(self._whole, [premise for premise in premises if not is_step(premise)], steps)

    def follows(self, goal: Expr, premises: Sequence[Premise]) -> bool:
        """Whether the goal was proved from these premises. An undecided search counts as no."""
        return self.attempt(goal, premises).status == "proved"

    def least(self, goal: Expr, base: Sequence[Premise], candidates: Sequence[Premise]) -> list[Premise]:
        """A minimal set of `candidates` that gives `goal` with `base`, preferring earlier ones.

        All the candidates together must give it.
        """
        return preferred_core(base, candidates, lambda premises: self.follows(goal, premises))
