"""Asks whether the doubts that a file records change an answer: assumptions, alternatives and untranslated English."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import assert_never

from logic_checker.diagnostics import counted
from logic_checker.premises import OtherReading, Premise
from logic_checker.theory import (
    Choice,
    Claim,
    Extreme,
    Question,
    Solutions,
    Theory,
    UntranslatedQuery,
    ValueOf,
    Which,
    asked_by,
)
from logic_engine.answers.answering import Answerer
from logic_engine.answers.lapses import lapses_behind
from logic_engine.evidence.results import Rereading, Result
from logic_engine.runtime.budget import Budget


class Doubts:
    """Answers a question again without the assumptions and under each other reading, to see which of them matter."""

    def __init__(self, theory: Theory, engine: str = "auto") -> None:
        self._theory = theory
        self._engine = engine
        self._as_written = self._answerer(theory.premises)
        self._has_assumptions = any(premise.is_assumption for premise in theory.premises)
        self._ambiguous = [premise for premise in theory.premises if premise.alternatives]

    def need_solving(self, question: Question) -> bool:
        return bool(self._has_assumptions or self._ambiguous or question.alternatives)

    def answered(
        self, question: Question, solve: Callable[[Question, Budget], Result], budget: Budget
    ) -> tuple[Result, Result]:
        """Answers a question with `solve`, and leaves time to weigh the doubts.

        Returns the result as `solve` gave it, and the result with its doubts and with any terms that had no value.
        """
        solved = solve(question, budget.share(0.5) if self.need_solving(question) else budget)
        result = self.weighed(question, solved, budget)
        return solved, replace(result, undefined=lapses_behind(self._theory, question, solved, budget.share(0.5)))

    def weighed(self, question: Question, result: Result, budget: Budget) -> Result:
        """`result`, with the doubts that matter to it."""
        if result.answer != "undecided" and self.need_solving(question):
            result = self._with_assumptions(question, result, budget)
            rereadings = self._rereadings(question, budget)
            result = replace(result, alternatives=tuple(each for each in rereadings if each.answer != result.answer))
        return self._with_untranslated(question, result)

    def _answerer(self, premises: Sequence[Premise]) -> Answerer:
        return Answerer(replace(self._theory, premises=tuple(premises)), self._engine, minimize=False)

    @cached_property
    def _assuming_nothing(self) -> Answerer:
        return self._answerer([premise for premise in self._theory.premises if not premise.is_assumption])

    @cached_property
    def _readers(self) -> list[tuple[Premise, OtherReading, Answerer]]:
        premises = self._theory.premises
        return [
            (premise, other, self._answerer([each.read_as(other) if each is premise else each for each in premises]))
            for premise in self._ambiguous
            for other in premise.alternatives
        ]

    def _with_assumptions(self, question: Question, result: Result, budget: Budget) -> Result:
        """If the answer differs with no assumptions, returns `result` with that answer and those that it uses."""
        assumed = tuple(premise for premise in self._theory.stated_for(question) if premise.is_assumption)
        # What cannot be proved with the assumptions cannot be proved without, so only a proof can need them.
        needs_a_proof = self._theory.is_monotonic and isinstance(question.asks, Claim | Which | Choice)
        if not (_assumptions_in(result) if needs_a_proof else assumed):
            return result
        until = budget.share(0.5)
        if any(premise.overrides for premise in assumed):
            # An exception to an assumed exception still overrides the general rule.
            without = question.without | {premise.label for premise in assumed}
            other = self._as_written.answer(replace(question, without=without), until)
        else:
            other = self._assuming_nothing.answer(question, until)
        if other.answer == result.answer:
            return result
        changed = tuple(ruling for ruling in result.rulings if (ruling.subject, ruling.verdict) not in _verdicts(other))
        assumptions = _assumptions_in(replace(result, rulings=changed)) or _assumptions_in(result) or assumed
        return replace(result, assumptions=assumptions, without_assumptions=other.answer)

    def _rereadings(self, question: Question, budget: Budget) -> Iterator[Rereading]:
        readers = [reader for reader in self._readers if reader[0].label not in question.without]
        count = len(readers) + len(question.alternatives)
        for done, (premise, other, answerer) in enumerate(readers):
            answer = answerer.answer(question, budget.share(1 / (count - done))).answer
            yield Rereading(premise.label, premise.formula, premise.place, other, answer)
        for done, other in enumerate(question.alternatives, len(readers)):
            asked = replace(question, asks=asked_by(other.formula))
            answer = self._as_written.answer(asked, budget.share(1 / (count - done))).answer
            yield Rereading(question.label, question.formula or other.formula, question.place, other, answer)

    def _with_untranslated(self, question: Question, result: Result) -> Result:
        """Notes untranslated premises in `result`, and makes it `undecided` if they could change its answer."""
        places = self._theory.untranslated
        if not places or result.answer == "undecided":
            return result
        # The missing sentence might conclude more of a closed predicate, or be one more exception.
        may_be_undone = any(premise.is_defeasible for attempt in result.attempts for premise in attempt.premises)
        if result.answer == "contradictory" and not may_be_undone:
            return result
        doubt = not_translated(len(places))
        result = replace(result, untranslated=places, doubt=" and ".join(filter(None, [doubt, result.doubt])))
        if _survives_more_premises(question, result) and not may_be_undone:
            return result
        return replace(result, answer="undecided", provisional=result.answer)


def not_translated(count: int) -> str:
    return f"{counted(count, 'premise')} {'is' if count == 1 else 'are'} not translated"


def _verdicts(result: Result) -> set[tuple[str, str]]:
    return {(ruling.subject, ruling.verdict) for ruling in result.rulings}


def _assumptions_in(result: Result) -> tuple[Premise, ...]:
    used = (premise for attempt in result.attempts for premise in attempt.premises if premise.is_assumption)
    return tuple({premise.label: premise for premise in used}.values())


def _survives_more_premises(question: Question, result: Result) -> bool:
    """Whether the answer rests on proofs alone. That something is unprovable, or possible, may not last."""
    match question.asks:
        case Claim() | ValueOf():
            return result.answer != "unknown"
        case Choice():
            deciding = [ruling for ruling in result.rulings if ruling.verdict == "true"] or result.rulings
            return all(attempt.status == "proved" for ruling in deciding for attempt in ruling.attempts)
        case Which() | Extreme() | Solutions() | UntranslatedQuery():
            return False
        case _:
            assert_never(question.asks)
