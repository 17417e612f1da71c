"""`rules` with steps as premises. A step may be `A or B`, which is no rule, so it is taken case by case."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from logic_checker.formulas import TRUE, Bind, Expr, Op, substitute
from logic_checker.normal import outermost
from logic_checker.premises import Premise
from logic_engine.evidence.results import Attempt
from logic_engine.provers.forward.joins import as_literal
from logic_engine.provers.forward.prover import ForwardProver
from logic_engine.runtime.budget import OUT_OF_TIME, Budget, GaveUpError


class CaseProver:
    """Proves goals under `semantics rules` from premises and earlier steps, splitting on each disjunctive step.

    Each of `steps` means what it would as a query: that the literals which make it true are derived.
    """

    def __init__(self, whole: ForwardProver, premises: Sequence[Premise], steps: Sequence[Premise]) -> None:
        self._whole = whole
        self._theory = whole.program.theory
        self._premises = premises
        self._steps = steps

    def prove(self, goals: Sequence[Expr], budget: Budget) -> list[Attempt]:
        return [self._attempt(goal, budget) for goal in goals]

    def _attempt(self, goal: Expr, budget: Budget) -> Attempt:
        """Proves the goal in every case. A case in which it is not derived is split on a disjunction not yet met."""
        if same := next((step for step in self._steps if step.formula == goal), None):
            return Attempt(goal, "proved", (same,))
        used: set[str] = set()
        cases = [list(self._steps)]
        try:
            while cases:
                literals, choices = self._split(cases.pop(), budget)
                prover = ForwardProver(self._theory, [*literals, *self._premises], self._whole)
                (attempt,) = prover.prove([goal], budget)
                if attempt.status == "proved":
                    used |= {premise.label for premise in attempt.premises}
                    continue
                met = prover.prove([choice.formula for choice in choices], budget)
                if any(each.status == "undecided" for each in (attempt, *met)):
                    return Attempt(goal, "undecided", reason=attempt.reason or OUT_OF_TIME)
                unmet = next((each for each, it in zip(choices, met, strict=True) if it.status != "proved"), None)
                if not unmet:
                    return attempt
                used.add(unmet.label)
                rest = [*literals, *(choice for choice in choices if choice is not unmet)]
                cases += [[*rest, replace(unmet, formula=case)] for case in self._parts(unmet.formula, budget)]
        except GaveUpError:
            return Attempt(goal, "undecided", reason=OUT_OF_TIME)
        return Attempt(goal, "proved", tuple(each for each in (*self._premises, *self._steps) if each.label in used))

    def _split(self, known: list[Premise], budget: Budget) -> tuple[list[Premise], list[Premise]]:
        """The literals that are known outright, and the formulas that leave a choice. Adds conjuncts to `known`."""
        literals, choices = [], []
        for step in known:
            match formula := outermost(step.formula):
                case Op("and") | Bind("forall"):
                    known += [replace(step, formula=part) for part in self._parts(formula, budget)]
                case _ if as_literal(formula):
                    literals.append(replace(step, formula=formula))
                case _ if formula != TRUE:
                    choices.append(replace(step, formula=formula))
        return literals, choices

    def _parts(self, formula: Expr, budget: Budget) -> Iterator[Expr]:
        """What a connective or a quantifier joins. A comparison that is not met has no case in which it is."""
        if isinstance(formula, Bind):
            sorts = [variable.sort for variable in formula.variables]
            domains = [self._theory.signature.individuals(sort) for sort in sorts]
            for terms in product(*domains):
                budget.check()
                yield substitute(formula.body, dict(zip(formula.variables, terms, strict=True)))
        elif isinstance(formula, Op) and formula.op in ("and", "or"):
            yield from formula.args
