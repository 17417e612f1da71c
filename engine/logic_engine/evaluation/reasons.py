"""Why the solver answered a failed problem as it did, found by solving its file again with proofs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from logic_engine.analysis.reports import analyze
from logic_engine.answers.explain import explain
from logic_engine.evaluation.methods.trial import PATH
from logic_engine.evaluation.rows import Row
from logic_engine.evidence.reports import Request
from logic_engine.evidence.results import show_answer
from logic_engine.formats.records.answers import BETWEEN_ANSWERS
from logic_engine.runtime.files import Workspace, identity
from logic_engine.runtime.pool import WorkerPool, map_on_threads
from logic_engine.runtime.settings import ENGINES, Settings

_MAX_LINES = 200


def needs_reason(row: Row) -> bool:
    """A problem that ran out of time would only do so again."""
    return bool(row.failure and row.logic and (row.checked or row.outcome == "wrong"))


def reasons(rows: Sequence[Row], settings: Settings, workers: WorkerPool) -> Iterator[list[str]]:
    """For each row, the evidence that it holds, or else that of `reason_for`."""
    return map_on_threads(
        lambda row: row.evidence or reason_for(row, settings, workers), rows, settings.jobs, in_order=True
    )


def reason_for(row: Row, settings: Settings, workers: WorkerPool) -> list[str]:
    """The solver's answer, and then its proofs or countermodels. There is nothing if the row's file has an error."""
    # A label may name something that the file does not declare, which would be an error.
    text = re.sub(r"(?m)^  expect .*", "", row.logic)
    results = analyze(Request(PATH, _as_in(row, settings), Workspace({identity(PATH): text})), workers).results
    if not results:
        return []
    answer = BETWEEN_ANSWERS.join(show_answer(result.answer) for result in results)
    lines = [line for result in results for line in explain(result)]
    then = f", where the run had `{row.verdict}`" if row.verdict not in (None, answer) else ""
    more = [f"… and {len(lines) - _MAX_LINES:,} more lines."] if lines[_MAX_LINES:] else []
    return [f"The solver answers `{answer}`{then}.", *lines[:_MAX_LINES], *more]


def _as_in(row: Row, settings: Settings) -> Settings:
    stated = row.run.get("settings")
    engine = stated.get("engine") if isinstance(stated, Mapping) else None
    return replace(settings, engine=str(engine) if engine in ENGINES else settings.engine, solve=True, proofs=True)
