"""The worker's side of an analysis: the static check, then each task that needs a solver."""

import time
from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

from logic_checker.checker import Checked, check
from logic_checker.diagnostics import Source
from logic_engine.analysis.reports import outcome_of_loss
from logic_engine.answers.tasks import question_tasks, tasks_of
from logic_engine.english.translation import advice_tasks
from logic_engine.evidence.reports import Outcome, Report, Request, Task
from logic_engine.evidence.results import Result
from logic_engine.mismatch.tasks import mismatch_tasks
from logic_engine.plans.tasks import plan_tasks
from logic_engine.runtime.budget import Budget
from logic_engine.runtime.files import UnreadableError, cache_folder
from logic_engine.runtime.settings import Settings
from logic_engine.runtime.worker import DIED, OVERRAN, Starting, failure_reason
from logic_grammar.tables import keep_tables_in

_SHORT_TURN = 0.4


class _Memory:
    """What a worker keeps between jobs: checking a file again after an edit then costs little."""

    checked: Checked | None = None


def solver_tasks(checked: Checked, settings: Settings) -> Iterator[Task]:
    """All that is done to a file after its static check. The list depends only on the arguments."""
    if settings.solve and not checked.has_static_error:
        answered: dict[str, Result] = {}
        for task in question_tasks(checked, settings):
            yield replace(task, run=partial(_noting_results, task, answered))
        yield from plan_tasks(checked, settings)
        yield from mismatch_tasks(checked, settings, answered)


def _noting_results(task: Task, answered: dict[str, Result], budget: Budget) -> Outcome:
    """Runs the task, and adds its results to `answered` for the later tasks, unless a limit may have shaped them."""
    outcome = task.run(budget)
    for result in outcome.results if outcome.is_repeatable else ():
        answered.setdefault(result.name, result)
    return outcome


def _requested_tasks(checked: Checked, request: Request) -> list[Task]:
    if request.only is not None:
        theory = request.theory or checked.theory
        asked = (question for question in theory.questions if question.label == request.only)
        return [task for question in asked for task in tasks_of(checked, request.settings, theory, question)]
    # The advice and the audit come last, so that no answer waits for them.
    tasks = [*solver_tasks(checked, request.settings), *advice_tasks(checked, request.settings)]
    if request.settings.audit and request.settings.solve and not checked.has_static_error:
        from logic_engine.audit.tasks import audit_tasks

        tasks += audit_tasks(checked, request.settings, with_idleness=request.audits_idleness)
    return tasks


def work(request: Request, done: Collection[int] = ()) -> Iterator[Report | Outcome | Starting[Report | Outcome]]:
    """The static report, then each task's start and outcome. An earlier worker ran the tasks in `done`."""
    try:
        source = request.workspace.source(request.path)
    except UnreadableError as error:
        yield Report.of_failure(request.path, error.code, str(error))
        return
    if request.settings.cache:
        keep_tables_in(cache_folder)
    includes: dict[tuple[str, str], str | None] = {}

    def load(including: str, path: str) -> Source:
        includes[including, path] = None
        included = request.workspace.include(including, path)
        includes[including, path] = included.path
        return included

    checked = _Memory.checked = check(source, load, _Memory.checked)
    if not done:
        # Fresh copies, without the index of lines that would be pickled with them.
        sources = {path: Source(path, file.source.text) for path, file in checked.files.items()}
        yield Report(request.path, checked.diagnostics, sources=sources, includes=includes)
    tasks = {number: task for number, task in enumerate(_requested_tasks(checked, request)) if number not in done}
    # With `easy_first`, questions get a short turn first. One that a limit may have cut short stays in `tasks`, and
    # runs again with its whole time.
    short = [number for number, task in tasks.items() if task.can_be_retried and task.seconds > _SHORT_TURN]
    turns = [(number, _SHORT_TURN) for number in short] if request.easy_first and short[1:] else []
    for number, seconds in turns + [(number, task.seconds) for number, task in tasks.items()]:
        if task := tasks.get(number):
            if_overran, if_died = (_unsilenced(checked, _given_up(task, reason)) for reason in (OVERRAN, DIED))
            if_lost = partial(outcome_of_loss, if_overran, if_died)
            left = max(request.deadline - time.monotonic(), 0)
            yield Starting(min(task.seconds, left), number, if_lost, is_last=len(tasks) == 1)
            outcome = (
                _run(task, Budget.of(seconds, request.deadline)) if left else _given_up(task, "no time was left for it")
            )
            if outcome.is_repeatable or seconds == task.seconds:
                del tasks[number]
                yield _unsilenced(checked, outcome)


def _run(task: Task, budget: Budget) -> Outcome:
    started = time.thread_time()
    try:
        outcome = task.run(budget)
    except Exception as error:
        # Whatever goes wrong in one task, the others still get their answers.
        return _given_up(task, failure_reason(error))
    # Parts of a task may get only a share of its time, so one that took half of it may have met a limit.
    is_close = time.thread_time() - started > task.seconds / 2
    # A question's task tells for itself whether a limit made it undecided.
    is_undecided = not outcome.results and any(diagnostic.code == "undecided" for diagnostic in outcome.diagnostics)
    return replace(outcome, is_repeatable=outcome.is_repeatable and not (is_close or is_undecided))


def _given_up(task: Task, reason: str) -> Outcome:
    return replace(task.give_up(reason), is_repeatable=False)


def _unsilenced(checked: Checked, outcome: Outcome) -> Outcome:
    return replace(outcome, diagnostics=tuple(checked.unsilenced(outcome.diagnostics)))
