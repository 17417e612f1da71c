"""Writes the steps that lead to a goal, each about one inference long."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from logic_checker import formulas
from logic_checker.formulas import Apply, Bind, Expr, Op, Symbol, Var, conjunction, negation, sort_of, symbols_in
from logic_checker.normal import outermost
from logic_checker.premises import Premise
from logic_checker.theory import TypedPlan, TypedStep
from logic_engine.evidence.results import Derived
from logic_engine.plans.reasoner import Reasoner, as_premise, is_step, step_labels
from logic_engine.proofs.stepwise.writing import Line, lines_to
from logic_engine.provers.forward.joins import as_literal
from logic_engine.provers.forward.prover import forward_derivation
from logic_engine.runtime.budget import GaveUpError
from logic_engine.words.readback import english_beside

_MAX_LEMMAS = 200
# A step with no more premises than this is not split further.
_SMALL_STEP = 2


def english_of(formula: Expr) -> str:
    return "That is a contradiction." if formula == formulas.FALSE else english_beside(formula)


class StepWriter:
    """Writes new steps for a plan, with labels that the plan does not have and that it has not given before."""

    def __init__(self, reasoner: Reasoner, plan: TypedPlan) -> None:
        self._reasoner = reasoner
        self._place = plan.place
        self._taken = {step.label for step in plan.steps}
        self._number = len(plan.steps)

    def endings(
        self, goals: Sequence[Expr], known: Sequence[Premise], *, states_each: bool
    ) -> Iterator[tuple[Expr, list[TypedStep]]]:
        """Steps to the goals. Unless `states_each`, one that the steps to the others imply gets none."""
        reasoner, known = self._reasoner, list(known)
        if argued := self._argument(goals, known):
            yield conjunction(goals), argued
            return
        stated = len(known)
        for goal in goals:
            if states_each or len(known) == stated or not reasoner.follows(goal, known):
                steps = next(filter(None, (self.steps_to(goal, known, usable) for usable in reasoner.usable())), [])
                known += map(as_premise, steps)
                yield goal, steps

    def _argument(self, goals: Sequence[Expr], known: Sequence[Premise]) -> list[TypedStep]:
        """The proof in steps that `logic solve` shows, unless chains of rules give the goals, as it prefers those."""
        reasoner, whole = self._reasoner, conjunction(goals)
        for usable in reasoner.usable() if goals and not reasoner.theory.semantics.fires_forwards else ():
            if all(self._derivation(goal, known, usable) for goal in goals):
                break
            if (attempt := reasoner.attempt(whole, [*known, *usable])).status == "proved":
                with suppress(GaveUpError, OverflowError, RecursionError):
                    return self._written(lines_to(attempt.premises, whole, reasoner.turn()))
                break
        return []

    def _written(self, lines: Sequence[Line]) -> list[TypedStep]:
        """The lines of a proof as steps. Empty if they speak of an arbitrary individual, whom a step cannot name."""
        if any(line.rule == "generalization" for line in lines):
            return []
        steps: list[TypedStep] = []
        # What each line is known by: a line that only repeats a step of the plan, or a premise, gets no step.
        sources: list[Premise] = []
        opened: dict[tuple[Expr, ...], Premise] = {}
        for number, (line, rule, _) in enumerate(lines, 1):
            if line.premise and line.premise.formula == line.claim and number < len(lines) and not line.suppositions:
                sources.append(line.premise)
                continue
            around = line.suppositions[:-1] if rule == "supposition" else line.suppositions
            support = [*(sources[parent] for parent in line.parents), *filter(None, [line.premise, opened.get(around)])]
            inner = (lines[parent].deduction.suppositions for parent in line.parents)
            ended = [opened[each] for each in inner if len(each) > len(line.suppositions)]
            step = self.step(line.claim, support)
            steps.append(replace(step, discharges=step_labels(ended), is_supposition=rule == "supposition"))
            sources.append(as_premise(step))
            if rule == "supposition":
                opened[line.suppositions] = sources[-1]
        return steps

    def steps_to(self, goal: Expr, known: Sequence[Premise], premises: Sequence[Premise]) -> list[TypedStep]:
        """Steps that, with the `known` ones, give `goal`; none if it is not shown to follow with `premises`."""
        reasoner = self._reasoner
        steps = self._along(self._derivation(goal, known, premises))
        if steps and reasoner.follows(goal, [*known, *map(as_premise, steps)]):
            return steps
        known = [*known, *map(as_premise, steps)]
        attempt = reasoner.attempt(goal, [*known, *premises])
        if attempt.status != "proved":
            return []
        needed = reasoner.least(goal, known, [premise for premise in attempt.premises if not is_step(premise)])
        return steps + self._by_lemmas(goal, known, needed)

    def step(self, formula: Expr, support: Sequence[Premise]) -> TypedStep:
        """A step with a new label, which cites the premises in `support` and comes after the steps in it."""
        while (label := f"s{self._number + 1}") in self._taken:
            self._number += 1
        self._taken.add(label)
        used = {premise.label for premise in support}
        cites = tuple(label for label in self._reasoner.citable if label in used)
        return TypedStep(label, formula, cites, step_labels(support), english_of(formula), self._place)

    def _derivation(self, goal: Expr, known: Sequence[Premise], premises: Sequence[Premise]) -> Sequence[Derived]:
        theory, budget = self._reasoner.theory, self._reasoner.turn()
        if not theory.semantics.fires_forwards:
            return forward_derivation(theory, [*known, *premises], goal, budget)
        parts = (replace(step, formula=outermost(part)) for step in known for part in formulas.conjuncts(step.formula))
        literals = [part for part in parts if as_literal(part.formula)]
        return forward_derivation(theory, [*literals, *premises], goal, budget)

    def _along(self, derivation: Sequence[Derived]) -> list[TypedStep]:
        """A step for each rule that fires. A fact gets none: the step that uses it cites it."""
        steps: list[TypedStep] = []
        sources: list[Premise] = []
        for line in derivation:
            if line.parents:
                steps.append(self.step(line.formula, [line.premise, *(sources[parent] for parent in line.parents)]))
            sources.append(as_premise(steps[-1]) if line.parents else line.premise)
        return steps

    def _by_lemmas(self, goal: Expr, known: Sequence[Premise], needed: Sequence[Premise]) -> list[TypedStep]:
        """Steps for a proof that is no chain of rules, by way of simple lemmas that fewer of its premises give."""
        reasoner = self._reasoner
        lemmas: list[tuple[Expr, Sequence[Premise]]] = []
        if len(needed) > _SMALL_STEP:
            stated = {goal, *(premise.formula for premise in (*known, *needed))}
            guesses = [guess for guess in islice(_guesses(goal, needed), _MAX_LEMMAS) if guess not in stated]
            for attempt in reasoner.attempts(guesses, [*known, *needed]):
                own = [premise for premise in attempt.premises if not is_step(premise)]
                if attempt.status == "proved" and own:
                    lemmas.append((attempt.goal, own))
            lemmas.sort(key=lambda lemma: len(lemma[1]))
            lemmas = [lemma for lemma in lemmas if len(lemma[1]) < len(needed)]
        lemmas.append((goal, needed))
        # Lemmas stand as steps labelled by their rank, until it is known which of them are used.
        drafts = [
            as_premise(TypedStep(f"`{rank}", each[0], (), (), "", self._place)) for rank, each in enumerate(lemmas)
        ]
        steps: list[TypedStep] = []
        written: dict[Premise, Premise] = {}

        def write(rank: int) -> Premise:
            if drafts[rank] not in written:
                formula, own = lemmas[rank]
                support = reasoner.least(formula, (), [*known, *drafts[:rank], *own])
                support = [write(drafts.index(each)) if each in drafts else each for each in support]
                steps.append(self.step(formula, support))
                written[drafts[rank]] = as_premise(steps[-1])
            return written[drafts[rank]]

        write(len(lemmas) - 1)
        return steps


def _guesses(goal: Expr, premises: Sequence[Premise]) -> Iterator[Expr]:
    """Candidate lemmas: literals and values in the premises' words.

    For a goal `forall x. A -> B`, each is also tried in the place of `B`.
    """
    symbols = symbols_in([goal, *(premise.formula for premise in premises)])
    individuals: list[Expr] = [Apply(symbol) for symbol in symbols if symbol.kind in ("const", "member")]
    variables, within = _supposition(goal)
    if variables or within(goal) != goal:
        for statement in _statements(symbols, [*variables, *individuals]):
            if not variables or formulas.free_variables(statement):
                yield within(statement)
    yield from _statements(symbols, individuals)


def _supposition(goal: Expr) -> tuple[tuple[Var, ...], Callable[[Expr], Expr]]:
    """The variables that a goal is stated for, and a function that states another conclusion in the same way."""
    match goal:
        case Bind("forall", variables, body):
            inner, within = _supposition(body)
            return variables + inner, lambda conclusion: Bind("forall", variables, within(conclusion))
        case Op("->", (condition, _)):
            return (), lambda conclusion: Op("->", (condition, conclusion))
    return (), lambda conclusion: conclusion


def _statements(symbols: Sequence[Symbol], terms: Sequence[Expr]) -> Iterator[Expr]:
    for symbol in sorted(symbols, key=lambda symbol: len(symbol.params)):
        choices = [[term for term in terms if sort_of(term).is_within(sort)] for sort in symbol.params]
        for applied in (Apply(symbol, args) for args in product(*choices)):
            if symbol.kind == "pred":
                yield from (applied, negation(applied))
            elif symbol.kind != "member" and symbol.result.size <= _MAX_LEMMAS:
                yield from (Op("=", (applied, value)) for value in formulas.members_of(symbol.result))
