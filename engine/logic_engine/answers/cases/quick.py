"""Answers all the usual questions of a row at once: one situation, and one proof that no other disagrees."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import assert_never

from logic_checker.formulas import Bind, Expr, sort_of, walk
from logic_checker.theory import (
    Answer,
    Choice,
    Claim,
    Extreme,
    Question,
    Solutions,
    Theory,
    UntranslatedQuery,
    ValueOf,
    ValueText,
    Which,
)
from logic_checker.values import value_text
from logic_engine.answers.answering import candidates_of
from logic_engine.answers.cases.premises import CasePremises
from logic_engine.evidence.case_tables import Input
from logic_engine.kernel.situations import Exact
from logic_engine.provers.smt.variations import Variations
from logic_engine.runtime.budget import Budget, GaveUpError

# After so many failures in a row, the premises are taken to be too hard for it.
_MAX_MISSES = 3


class QuickAnswerer:
    """Finds a row's answers without their evidence, for `questions` with the same `given` and `without` lines."""

    def __init__(self, theory: Theory, questions: Sequence[Question], inputs: Sequence[Input]) -> None:
        self._premises = CasePremises(theory, questions[0], inputs)
        asked = ((question, _subjects(theory, question)) for question in questions)
        self._asked = [
            (each, subjects) for each, subjects in asked if subjects and all(map(_can_be_evaluated, subjects.values()))
        ]
        self._terms = list(dict.fromkeys(term for _, subjects in self._asked for term in subjects.values()))
        self._misses = 0

    def answers(self, givens: Mapping[str, Expr], budget: Budget) -> dict[str, Answer]:
        """A row's answers by label. It leaves out those that it cannot find, and all if the premises conflict."""
        if not self._asked or self._misses == _MAX_MISSES:
            return {}
        try:
            fixed = self._variations.fixed(self._premises.condition(givens), self._terms, budget)
        except GaveUpError:
            self._misses += 1
            return {}
        self._misses = 0
        return {} if fixed is None else {each.label: _answer(each, subjects, fixed) for each, subjects in self._asked}

    @cached_property
    def _variations(self) -> Variations:
        return Variations(self._premises.premises)


def _subjects(theory: Theory, question: Question) -> dict[str, Expr]:
    """The terms and formulas whose values make the answer, if any do: by candidate for a `which`, else under ""."""
    match asks := question.asks:
        case Claim(formula):
            return {"": formula}
        case ValueOf(term):
            return {} if sort_of(term).is_open else {"": term}
        case Which():
            return dict(candidates_of(theory, asks))
        case Extreme() | Solutions() | Choice() | UntranslatedQuery():
            return {}
        case _:
            assert_never(asks)


def _can_be_evaluated(term: Expr) -> bool:
    sorts = (variable.sort for node in walk(term) if isinstance(node, Bind) for variable in node.variables)
    return all(sort.is_open or sort.is_closed for sort in sorts)


def _answer(question: Question, subjects: Mapping[str, Expr], fixed: Mapping[Expr, Exact]) -> Answer:
    if isinstance(question.asks, Which):
        return tuple(sorted(name for name, formula in subjects.items() if fixed.get(formula)))
    if (value := fixed.get(subjects[""])) is None:
        return "unknown"
    if question.claim:
        return "true" if value else "false"
    return ValueText(value_text(sort_of(subjects[""]), value))
