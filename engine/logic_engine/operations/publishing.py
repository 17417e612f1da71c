"""Publish: each question of a problem set as a record."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from logic_checker.checker import check
from logic_checker.codes import CODES
from logic_engine.analysis.reports import analyze
from logic_engine.evidence.reports import Request
from logic_engine.operations.checking import request_for
from logic_engine.operations.session import Session
from logic_engine.runtime.errors import UsageError
from logic_engine.runtime.files import UnreadableError
from logic_engine.sets.problems import Answered, answered
from logic_engine.sets.records import Json, record_of


class Examined(NamedTuple):
    """One file's questions with their answers, or in `refusals` a line on why it has none.

    `met_a_limit` is true where more time might give another result.
    """

    questions: list[Answered]
    refusals: list[str]
    met_a_limit: bool = False


class Published(NamedTuple):
    records: list[Json]
    # A line for each question or file that was left out.
    refusals: list[str]


def publish(
    root: str, requests: Sequence[Request], session: Session, jobs: int, *, query: str | None, unverified: bool
) -> Iterator[Published]:
    """Yields the records of each file of the set at `root`, in order. `unverified` keeps questions in doubt."""

    def published(request: Request) -> Published:
        questions, refusals, _ = examine(root, request, session, query, proofs=True)
        kept = [record_of(each) for each in questions if unverified or not each.doubts]
        return Published(kept, refusals + [refusal(request, q) for q in questions if q.doubts and not unverified])

    return session.map("Solving", published, requests, jobs)


def examine(root: str, request: Request, session: Session, query: str | None, *, proofs: bool) -> Examined:
    """The questions of one file, or those labelled `query`, with their answers."""
    path, workspace = request.path, request.workspace
    try:
        checked = check(workspace.source(path), workspace.include)
    except UnreadableError as error:
        return Examined([], [f"{path}: {error}"])
    if fault := next((each for each in checked.diagnostics if CODES[each.code].is_static_error), None):
        return Examined([], [f"{path}: line {fault.place.start.line}: {fault.message} [{fault.code}]"])
    if not any(query in (None, question.label) for question in checked.theory.questions):
        return Examined([], [])
    report = analyze(request_for(checked, replace(request.settings, solve=True, proofs=proofs)), session.workers)
    source = Path(path).relative_to(root).as_posix() if Path(root).is_dir() else Path(path).name.strip("<>")
    questions = [each for each in answered(source, checked, report) if query in (None, each.question.label)]
    return Examined(questions, [], not report.is_repeatable)


def refusal(request: Request, asked: Answered) -> str:
    return f"{request.path}: `{asked.question.label}` is left out: {asked.doubts[0]}"


def nothing_asked(root: str, query: str | None) -> UsageError:
    return UsageError(f"{root}: there is no query or choice{f' `{query}`' if query else ''} in it.")
