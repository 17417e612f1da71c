"""Which doubts matter: the premises that a file's answers reach, and whether mending those would change an answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from logic_checker.diagnostics import Place
from logic_checker.formulas import Expr
from logic_checker.premises import Premise
from logic_checker.theory import Choice, Option, Question, Theory, asked_by
from logic_engine.answers.answering import Answerer
from logic_engine.english.dependencies import linked
from logic_engine.evidence.results import show_answer
from logic_engine.mismatch.pairs import Doubt
from logic_engine.runtime.budget import Budget

# This bounds the work, whatever the size of the file.
MAX_QUESTIONS = 8

_Holder = TypeVar("_Holder", Premise, Option)


def can_weigh(theory: Theory) -> bool:
    """Whether the file has questions, and few enough to ask them all again."""
    return 0 < len(theory.questions) <= MAX_QUESTIONS


def changed_answer(theory: Theory, doubts: Sequence[Doubt], budget: Budget) -> str | None:
    """Says how an answer would change if the doubted formulas were mended.

    It returns `None` if every answer is sure to stay, and "" if that cannot be told.
    """
    as_written, mended = (Answerer(each, minimize=False) for each in (theory, _mended(theory, doubts)))
    for old, new in zip(theory.questions, mended.theory.questions, strict=True):
        before, after = as_written.answer(old, budget).answer, mended.answer(new, budget).answer
        if before != after:
            return f"`{old.label}` is `{show_answer(before)}`, and would be `{show_answer(after)}` by the English."
        if before in ("undecided", "contradictory", "ambiguous", "none"):
            return ""
    return None


def _mended(theory: Theory, doubts: Sequence[Doubt]) -> Theory:
    meant = {(each.pair.written, old): each.meant for each in doubts for old in each.pair.formulas if each.meant}

    def mend(holder: _Holder) -> _Holder:
        new = holder.formula and meant.get((holder.english, holder.formula))
        return replace(holder, formula=new) if new else holder

    def mend_question(question: Question) -> Question:
        new = question.formula and meant.get((question.english, question.formula))
        asks = Choice(tuple(map(mend, question.options))) if question.options else question.asks
        return replace(question, asks=asked_by(new) if new else asks, givens=tuple(map(mend, question.givens)))

    questions = map(mend_question, theory.questions)
    return replace(theory, premises=tuple(map(mend, theory.premises)), questions=tuple(questions))


def within_reach(theory: Theory) -> set[Place]:
    """The places of the premises that any question could turn on."""
    givens = [given.formula for question in theory.questions for given in question.givens]
    asked = [formula for question in theory.questions for formula in _asked(question)]
    return {each.place for each in linked([*asked, *givens], theory.premises)}


def bearing_on(theory: Theory, question: Question) -> set[Place]:
    """The places of the premises that one question could turn on."""
    return {each.place for each in linked(_asked(question), theory.premises_for(question))}


def grounds(theory: Theory, budget: Budget) -> Iterator[tuple[Question, set[Place]]]:
    """Yields each question with the places of the premises that its answer rests on.

    A proof rests on its premises. That something has no proof rests on all that could have given one.
    """
    answerer = Answerer(theory)
    for question in theory.questions:
        result = answerer.answer(question, budget)
        is_proved = result.answer in ("true", "false", "contradictory") and result.premises
        yield question, {each.place for each in result.premises} if is_proved else bearing_on(theory, question)


def _asked(question: Question) -> list[Expr]:
    return [formula for formula in (question.formula, *(each.formula for each in question.options)) if formula]
