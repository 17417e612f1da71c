"""Warns of an answer that may come only of reading the English word for word."""

from collections.abc import Mapping

from logic_checker.checker import Checked
from logic_checker.diagnostics import Diagnostic
from logic_checker.theory import Question, Theory
from logic_engine.answers.answering import Answerer
from logic_engine.english.builtin import is_word_for_word
from logic_engine.english.loose_ends import LooseEnds
from logic_engine.evidence.results import Result
from logic_engine.evidence.tasks import Outcome
from logic_engine.mismatch.weighing import MAX_QUESTIONS
from logic_engine.runtime.budget import Budget

_HINT = (
    "If a reader would link it to the other words, add a premise that does; if not, confirm the answer with `expect`."
)


def lost_links(checked: Checked, answered: Mapping[str, Result], budget: Budget) -> Outcome:
    """`answered` has the results that are already known, by label. Any other question is answered here."""
    theory = checked.theory
    # An author who writes `expect` has thought about it.
    asked = [each for each in theory.questions if each.english and each.expected is None][:MAX_QUESTIONS]
    suspects = [(question, end) for question in asked if (end := _loose_end(theory, question))]
    answerer, warnings = Answerer(theory, minimize=False), []
    for question, end in suspects:
        result = answered.get(question.label) or answerer.answer(question, budget)
        is_open = result.answer == "unknown" or any(ruling.verdict == "unknown" for ruling in result.rulings)
        if is_open or any(premise.closes for attempt in result.attempts for premise in attempt.premises):
            message = f"The answer to `{question.label}` takes no account of what words mean. {end}"
            warnings.append(Diagnostic("lost-link", message, question.place, _HINT))
    return Outcome(tuple(warnings) if warnings and is_word_for_word(checked) else ())


def _loose_end(theory: Theory, question: Question) -> str | None:
    premises = [each for each in theory.stated_for(question) if not each.is_implied]
    if not (question.formula and premises):
        return None
    ends = LooseEnds(premises, question.formula)
    return next(ends.in_closed_world() if theory.semantics.closes_everything else ends.in_open_world(), None)
