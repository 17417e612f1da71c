"""Check: a file's diagnostics, answers and plan traces. Only the workers load the parser and the solvers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from logic_engine.analysis.cache import analyze_and_keep, cached_report
from logic_engine.analysis.reports import analyze, analyze_gradually
from logic_engine.evidence.reports import Report, Request
from logic_engine.evidence.results import Result
from logic_engine.operations.session import Session
from logic_engine.runtime.errors import LogicError
from logic_engine.runtime.files import Workspace
from logic_engine.runtime.settings import Settings
from logic_engine.runtime.worker import end_spares

if TYPE_CHECKING:
    from logic_checker.checker import Checked
    from logic_checker.theory import Question


def check(request: Request, session: Session) -> Report:
    """Analyses one file afresh, neither reading nor writing the cache of reports."""
    return analyze(request, session.workers)


def check_all(requests: Sequence[Request], session: Session, at_once: int) -> Iterator[Report]:
    """The files' reports, in order. The cache is read at once, and the rest are checked as reports are taken."""
    cached = [cached_report(request) for request in requests]
    waiting = [request for request, report in zip(requests, cached, strict=True) if not report]
    if not waiting:
        end_spares()

    def reports() -> Iterator[Report]:
        fresh = session.map("Checking", partial(analyze_and_keep, workers=session.workers), waiting, at_once)
        yield from (report or next(fresh) for report in cached)
        # Its end reports the last file as done.
        yield from fresh

    return reports()


def check_gradually(request: Request, session: Session) -> Iterator[Report]:
    """Ever fuller reports, for someone who watches: the easy answers come first."""
    with session.workers.worker() as worker:
        yield from analyze_gradually(replace(request, easy_first=True), worker)


def request_for(checked: "Checked", settings: Settings) -> Request:
    """A request that carries the texts that were checked, so that the worker cannot see newer ones on the disk."""
    texts = {path: file.source.text for path, file in checked.files.items()}
    return Request(checked.source.path, settings, Workspace(texts))


def evidence_of(checked: "Checked", settings: Settings, label: str, session: Session) -> tuple["Question", Result]:
    """One question's answer, with its proofs and what is missing."""
    if checked.has_static_error:
        raise LogicError("The file has errors, so it has no answers.")
    question = next((question for question in checked.theory.questions if question.label == label), None)
    if not question:
        raise LogicError(f"There is no query or choice `{label}`.")
    return question, with_evidence(replace(request_for(checked, settings), only=label), session)


def with_evidence(request: Request, session: Session) -> Result:
    """The answer to the `only` question of a request, with its proofs. Raises `LogicError` if it gets none."""
    report = check(replace(request, settings=replace(request.settings, proofs=True)), session)
    if not report.results:
        raise LogicError(f"`{request.only}` has no answer. {report.diagnostics[0].message}")
    return report.results[0]
