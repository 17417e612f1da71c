"""Measures a student's formulas against a key's. Only the formulas count: no premise is assumed, and nothing closed."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from logic_checker.diagnostics import Source
from logic_checker.formulas import Expr, Op, Symbol, conjunction, conjuncts, negation, show
from logic_checker.lists import MAX_TRIED_MEMBERS, longer_lists, short_lists, with_any_members, with_members
from logic_checker.premises import Premise
from logic_checker.semantics import CLASSICAL
from logic_checker.theory import Signature, Theory
from logic_engine.audit.rule_set import RuleSet
from logic_engine.audit.telling import smallest_case
from logic_engine.evidence.cases import Counterexample, Judgement, Mark
from logic_engine.provers.smt.solver import Solver
from logic_engine.runtime.budget import Budget, GaveUpError
from logic_grammar.text import Span

_NOWHERE = Source("", "").place(Span(0, 0))


class _Gap(NamedTuple):
    """A formula that some situation of `theory` makes true, and which says that one side holds without the other."""

    theory: Theory
    goal: Expr


class Marker:
    """Marks one answer in the vocabulary of `key`. `members` are those that the exercise adds to a `closed sort`."""

    def __init__(self, key: Theory, members: Sequence[Symbol], budget: Budget) -> None:
        signature = Signature(key.signature.sorts, {**key.signature.symbols, **{each.name: each for each in members}})
        self._vocabulary = Theory(CLASSICAL, signature, (), (), (), named_sorts=key.named_sorts)
        self._budget, self._solver = budget, Solver()
        # Whether something was taken to follow only because it does for the lists that were tried.
        self._is_partial = False

    def mark(self, wanted: Sequence[Expr], given: Sequence[Expr], *, are_premises: bool) -> Judgement:
        """The mark for `given`. Both sides are the premises of an argument, or else the readings of one sentence."""
        try:
            found = self._premises(wanted, given) if are_premises else self._readings(wanted, given)
        except GaveUpError as error:
            return Judgement("undecided", f"It was not settled whether this means the same as the key: {error}.")
        if found.mark == "right" and self._is_partial:
            reason = f"It agrees with the key, but only lists with up to {MAX_TRIED_MEMBERS} members added were tried."
            return Judgement("undecided", reason)
        return found

    def _readings(self, accepted: Sequence[Expr], readings: Sequence[Expr]) -> Judgement:
        """Each reading must be right, so that nobody gains by offering several."""
        for index, reading in enumerate(readings):
            if (found := self._formula(accepted, reading)).mark != "right":
                return (
                    replace(found, reason=f"This is the mark of the alternative `{show(reading)}`.") if index else found
                )
        return Judgement("right")

    def _premises(self, wanted: Sequence[Expr], given: Sequence[Expr]) -> Judgement:
        """The premises may be reordered, joined by `and` or split at one, but each must be there.

        That they agree as a whole is not enough: `P <-> Q` and `P` come to the same as `P -> Q` and `P`.
        """
        if (whole := self._formula([conjunction(wanted)], conjunction(given))).mark != "right":
            return whole
        parts = list(dict.fromkeys(part for each in given for part in conjuncts(each)))
        implied = {premise: [part for part in parts if not self._gap(premise, part)] for premise in wanted}
        faults = [
            *(
                f"no premise of the key says `{show(p)}`"
                for p in parts
                if all(p not in own for own in implied.values())
            ),
            *(f"none says `{show(each)}`" for each, own in implied.items() if self._gap(conjunction(own), each)),
        ]
        reason = f"Together these premises come to the same as the key's, but {' and '.join(faults)}."
        return Judgement("different", reason) if faults else whole

    def _formula(self, accepted: Sequence[Expr], answer: Expr) -> Judgement:
        """An answer is right if it is equivalent to one of `accepted`. Otherwise it is measured against the first."""
        gaps = []
        for each in accepted:
            # The directions are tried apart, since each is easier for Z3 than both together.
            gaps.append((self._gap(each, answer), self._gap(answer, each)))
            if not any(gaps[-1]):
                return Judgement("right")
        says_more, says_less = gaps[0]
        cases = (self._counterexample(gap, is_key) for gap, is_key in ((says_more, True), (says_less, False)) if gap)
        mark: Mark = "different" if says_more and says_less else "too strong" if says_more else "too weak"
        return Judgement(mark, "", (*cases,))

    def _counterexample(self, gap: _Gap, key_is_true: bool) -> Counterexample:
        told = smallest_case([RuleSet.of(gap.theory)], [], gap.goal, [gap.goal], self._budget.share(0.5))
        # A list with no members has no sort in the gap's theory.
        empty = {name: () for name in self._vocabulary.signature.sorts if name not in gap.theory.signature.sorts}
        case = replace(told.case, individuals={**told.case.individuals, **empty}) if told else None
        return Counterexample(key_is_true, case)

    def _gap(self, true: Expr, false: Expr) -> _Gap | None:
        """Where `true` holds and `false` does not, or `None` if the one implies the other."""
        if true == false:
            return None
        sides = (true, negation(false))
        stated = replace(self._vocabulary, premises=tuple(Premise("", each, "", _NOWHERE) for each in sides))
        if gap := self._first_gap(with_members(stated, added) for added in short_lists(stated.signature)):
            return gap
        # With a list left open, a proof holds for every length, but a situation may not be real.
        with suppress(GaveUpError):
            if not self._first_gap(theory for (theory,) in with_any_members(stated)):
                return None
        gap = self._first_gap(with_members(stated, added) for added in longer_lists(stated.signature))
        self._is_partial |= not gap
        return gap

    def _first_gap(self, theories: Iterable[Theory]) -> _Gap | None:
        """The first of `theories` whose premises can all be true."""
        for theory in theories:
            formulas = tuple(each.formula for each in theory.premises)
            # Each list gives the symbols other sorts, and so needs a solver of its own.
            solver = self._solver if theory.signature is self._vocabulary.signature else Solver()
            if solver.is_possible(formulas, self._budget):
                return _Gap(replace(theory, premises=()), Op("and", formulas))
        return None
