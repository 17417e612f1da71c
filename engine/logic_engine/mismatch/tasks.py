"""The tasks that give `english-mismatch` and `lost-link`."""

from collections.abc import Iterator, Mapping
from functools import partial

from logic_checker.checker import Checked
from logic_checker.premises import Premise
from logic_checker.theory import Option, Question, TypedStep
from logic_engine.evidence.reports import Outcome, Task
from logic_engine.evidence.results import Result
from logic_engine.runtime.settings import Settings

# So that a long file's warnings come gradually, and a time limit fits any length.
_PAIRS_A_TASK = 200


def mismatch_tasks(checked: Checked, settings: Settings, answered: Mapping[str, Result]) -> Iterator[Task]:
    """Yields the tasks that compare the file's formulas with their English.

    By the time that they run, `answered` may hold results of the questions, by label.
    """
    theory = checked.theory
    holders: list[Premise | Question | Option | TypedStep] = [*theory.premises, *theory.questions]
    for question in theory.questions:
        holders += [*question.givens, *question.options]
    holders += [step for plan in theory.plans for step in plan.steps]
    if not any(each.english and each.formula for each in holders):
        return
    # A file with no English loads nothing that reads it.
    from logic_engine.mismatch.loose_ends import lost_links
    from logic_engine.mismatch.review import Review

    review = Review(checked)
    for start in range(0, len(review.pairs), _PAIRS_A_TASK):
        pairs = review.pairs[start : start + _PAIRS_A_TASK]
        yield Task(settings.timeout, partial(review.look_at, pairs), partial(review.give_up, pairs[0]))
    if review.pairs and theory.questions:
        yield Task(settings.timeout, review.look_at_answers, partial(review.give_up, review.pairs[-1]))
    if theory.questions and not (theory.untranslated or theory.semantics.fires_forwards):
        yield Task(settings.timeout, partial(lost_links, checked, answered), lambda _: Outcome())
