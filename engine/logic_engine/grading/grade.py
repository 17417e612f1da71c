"""The one entry to grading: reads the argument, has a model read what is left, judges it, and runs its plan."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from logic_checker.checker import Checked, check
from logic_checker.diagnostics import Source, counted, listed
from logic_checker.formulas import fresh_name
from logic_checker.includes import Loader
from logic_checker.theory import Question, TypedPlan
from logic_engine.evidence.grades import FAULTS, Grade, GradedClaim, graded_step
from logic_engine.evidence.results import show_answer
from logic_engine.grading.by_model import with_model_readings
from logic_engine.grading.moves import Argument
from logic_engine.llm.chat import Chat
from logic_engine.plans.changes import changed
from logic_engine.plans.diagnosis import trace_of
from logic_engine.plans.reasoner import Reasoner
from logic_engine.plans.repair import normalizing
from logic_engine.plans.revisions import require_sound
from logic_engine.plans.running import Run
from logic_engine.runtime.budget import Budget
from logic_engine.runtime.errors import LogicError, UsageError
from logic_engine.runtime.pool import WorkerPool
from logic_engine.runtime.worker import WorkerLostError
from logic_engine.translation.options import GRACE_SECONDS, Options
from logic_engine.wording.explain import doubt_in_brief

MAX_CHARACTERS = 100_000
_MAX_MOVES = 1_000
_READING_SECONDS_A_CHARACTER = 0.005


class Graded(NamedTuple):
    grade: Grade
    plan: TypedPlan


def grade(
    source: Source,
    loader: Loader,
    text: str,
    query: str | None,
    options: Options,
    workers: WorkerPool,
    chat: Chat | None,
) -> Graded:
    """Grades the argument in `text` as an answer to `query`, or to the file's only question.

    Raises `LogicError` if there is nothing to grade, or nothing to grade it against.
    """
    if not text.strip():
        raise UsageError("The reasoning is empty.")
    if len(text) > MAX_CHARACTERS:
        raise UsageError(f"The reasoning has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
    require_sound(checked := check(source, loader))
    label, timeout = question_for(checked, query).label, options.settings.timeout
    try:
        seconds = GRACE_SECONDS + _READING_SECONDS_A_CHARACTER * len(text)
        argument = workers.call(seconds, read_reasoning, source, loader, label, text)
        if len(argument.moves) > _MAX_MOVES:
            raise UsageError(
                f"The reasoning makes {counted(len(argument.moves), 'claim')}; the limit is {_MAX_MOVES:,}."
            )
        if chat:
            argument = with_model_readings(argument, checked, loader, label, chat, workers, options)
        seconds = timeout * (4 + len(argument.moves) // 10)
        return workers.call(seconds + GRACE_SECONDS, judged_argument, source, loader, label, argument, timeout, seconds)
    except WorkerLostError as error:
        raise LogicError(f"The argument could not be graded: {error}.") from None


def question_for(checked: Checked, query: str | None) -> Question:
    questions = {question.label: question for question in checked.theory.questions}
    if not questions:
        raise LogicError("There is no query for the argument to answer.")
    if query is None and len(questions) > 1:
        raise UsageError(f"Say with --query which question the argument answers: {listed(list(questions)[:12])}.")
    if not (question := questions.get(query or next(iter(questions)))):
        raise UsageError(f"There is no query `{query}`.")
    if not question.is_translated:
        raise LogicError(f"`{question.label}` is not translated. Run `logic translate` first.")
    return question


def read_reasoning(source: Source, loader: Loader, query: str, text: str) -> Argument:
    """The first stage, for a worker: reads the argument's steps in the file's vocabulary."""
    # The grammar's inflection tables take a while to load.
    from logic_engine.grading.reading import read_argument

    checked = check(source, loader).posed(query)
    return read_argument(checked, question_for(checked, query), text)


def judged_argument(
    source: Source, loader: Loader, query: str, argument: Argument, timeout: float, seconds: float
) -> Graded:
    """The second stage, for a worker: checks each move, in `timeout` for a search and `seconds` in all."""
    from logic_engine.grading.judging import Judge

    checked = check(source, loader).posed(query)
    # An argument in words needs no labels, so a premise that has none is cited by its line.
    premises = tuple(each if each.is_implied else replace(each, is_labelled=True) for each in checked.theory.premises)
    reasoner = Reasoner(replace(checked.theory, premises=premises), query, timeout, Budget.of(seconds))
    if reasoner.aim(()).is_inconsistent:
        raise LogicError("The premises conflict, so every step would follow. `logic-check` says which they are.")
    empty = TypedPlan(fresh_name(f"{query}_argument", set(checked.labels)), query, (), reasoner.question.place)
    judge = Judge(reasoner, empty)
    claims = list(judge.judged(argument.moves))
    # An author may number an order from either end, but keeps to one.
    if any(move.said and move.said.mirrored for move in argument.moves) and any(_failings(claims)):
        other = Judge(reasoner, empty, mirrors=True)
        if _failings(others := list(other.judged(argument.moves))) < _failings(claims):
            judge, claims = other, others
    pairs = list(zip(argument.moves, claims, strict=True))
    steps = tuple(
        graded_step(number, step.line, step.text, (claim for move, claim in pairs if move.step == number))
        for number, step in enumerate(argument.steps, 1)
    )
    plan = changed(judge.ledger.plan, normalizing(judge.ledger.plan))
    trace, answer = trace_of(Run(reasoner, plan)), show_answer(reasoner.aim(()).weighed.answer)
    answers = [
        move.answer for move, claim in pairs if move.kind in ("answer", "option") and claim.state != "not understood"
    ]
    stated = answers[-1] if answers else None
    reaches = stated == answer if stated else trace.answer is not None
    doubt = doubt_in_brief(reasoner.aim(()).weighed)
    return Graded(Grade(query, answer, stated, reaches, steps, argument.skipped, trace, doubt), plan)


def _failings(claims: Sequence[GradedClaim]) -> tuple[int, int]:
    """How many claims are at fault, and how many are not valid. The smaller pair is the better result."""
    return sum(claim.state in FAULTS for claim in claims), sum(claim.state != "valid" for claim in claims)
