"""Checks and solves one file. The server, the commands and the API all call this, so they cannot disagree.

This is the caller's side, which loads no parser and no solver. `job.py` is the worker's.
"""

from collections.abc import Collection, Iterator
from contextlib import nullcontext
from dataclasses import replace

from logic_engine.evidence.reports import Outcome, Report, Request
from logic_engine.runtime.pool import WorkerPool
from logic_engine.runtime.worker import OVERRAN, Starting, Worker


def analyze(request: Request, workers: Worker | WorkerPool) -> Report:
    """The whole report on a file."""
    with workers.worker() if isinstance(workers, WorkerPool) else nullcontext(workers) as worker:
        events = list(_events(request, worker))
    *_, report = (event for event in events if isinstance(event, Report))
    return (
        report if events[-1] is report else report.extended(*(event for event in events if isinstance(event, Outcome)))
    )


def analyze_gradually(request: Request, worker: Worker) -> Iterator[Report]:
    """Ever fuller reports: after the static check, then after each task. `worker.cancel` raises `CancelledError`."""
    report = Report(request.path)
    for event in _events(request, worker):
        yield (report := event if isinstance(event, Report) else report.extended(event))


def outcome_of_loss(if_overran: Outcome, if_died: Outcome, reason: str) -> Outcome:
    """Picks the outcome for a lost task. The worker makes both beforehand, since only it has the checked file."""
    return if_overran if reason == OVERRAN else if_died


def _events(request: Request, worker: Worker) -> Iterator[Report | Outcome]:
    """The static report and the tasks' outcomes; if the file cannot be finished, a last report that says so."""

    def unfinished(reason: str) -> Report | Outcome:
        return Report.of_failure(request.path, "limit", f"The file was not checked to its end: {reason}.")

    texts = dict(request.workspace.buffers)
    pinned = replace(request, workspace=replace(request.workspace, buffers=texts))
    for event in worker.run(_job, pinned, if_lost=unfinished):
        if isinstance(event, Report):
            # A process that takes over must see the same texts, even if a file has been saved meanwhile.
            texts.update((path, source.text) for path, source in event.sources.items())
        yield event


def _job(request: Request, done: Collection[int] = ()) -> Iterator[Report | Outcome | Starting[Report | Outcome]]:
    from logic_engine.analysis.job import work

    return work(request, done)
