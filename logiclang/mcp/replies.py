"""What each tool returns: its data, its answers as text, and details that put what matters most first."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from logic_checker.codes import CODES
from logic_checker.diagnostics import counted
from logic_engine.evidence.case_tables import CaseResult
from logic_engine.evidence.reports import Report
from logic_engine.evidence.results import Result, show_answer
from logic_engine.evidence.traces import trace_lines
from logic_engine.operations.case_reports import case_json, case_remarks, explanation_lines
from logic_engine.operations.cases import CaseRun
from logic_engine.operations.comparing import Comparison, comparison_text
from logic_engine.operations.planning import Planned
from logic_engine.operations.reading_back import ReadBack
from logic_engine.operations.reporting import report_json
from logic_engine.operations.solving import Solved
from logic_engine.wording.explain import NOTE_MODEL_LINES, explain, indented
from logiclang.cli.reports.text import diagnostics_text
from logiclang.mcp.bounds import SEVERITIES, ToolReply

_MAX_DIAGNOSTICS = 20
# The answers share these lines, but each gets the least.
_REASON_LINES = 100
_LEAST_REASON_LINES = 12
_IN_DOUBT = " (in doubt)"
_MEND_FIRST = "Mend the errors first. `guide` has the language."


def solved(done: Solved) -> ToolReply:
    report, results = done.report, done.results
    has_error = any(each.severity == "error" for each in report.diagnostics)
    no_answers = f"There are no answers. {_MEND_FIRST}" if has_error else "There is no query or choice to answer."
    answers = "\n".join(map(_answer, results)) or no_answers
    reasons = (_reason(each, len(results)) for each in results)
    return ToolReply(
        _paragraphs([_tally(report), answers]), _paragraphs([_diagnostics(report), *reasons]), done.as_json()
    )


def checked(report: Report) -> ToolReply:
    return ToolReply(
        f"{_tally(report)} Nothing was solved.", _diagnostics(report), report_json(report) | {"solved": False}
    )


def audited(report: Report) -> ToolReply:
    """The findings are among the diagnostics, so the questions' results are left to `solve`."""
    has_run = not any(CODES[each.code].is_static_error for each in report.diagnostics)
    lead = _tally(report) if has_run else f"{_tally(report)} Nothing was audited. {_MEND_FIRST}"
    return ToolReply(
        lead, _diagnostics(report), report_json(replace(report, results=(), traces=())) | {"audited": has_run}
    )


def ran(labels: Sequence[str], notes: Sequence[str], cases: Sequence[CaseResult], next_start: int | None) -> ToolReply:
    """`next_start` is the number of the first case that there was no room or time for, if there is one."""
    remarks = (f"{case.id}: {remark}" for case in cases for remark in (*case.faults, *case_remarks(case)))
    data = {
        "queries": list(labels),
        "notes": list(notes),
        "cases": list(map(case_json, cases)),
        "next_start": next_start,
    }
    lacks = [f"The table goes on. For its other cases, call again with `start` {next_start}."] if next_start else []
    return ToolReply("\n".join(map(_case_line, cases)), "\n".join([*notes, *remarks]), data, lacks)


def explained(run: CaseRun, cases: Sequence[CaseResult]) -> ToolReply:
    """The explanations are given as text only, since their JSON is many times as long."""
    reply = ran(run.labels, run.notes, [replace(case, explained=()) for case in cases], None)
    text = "\n".join(line for case in cases for line in explanation_lines(case, run.worded))
    return reply._replace(details=_paragraphs([text, reply.details]), data=reply.data | {"text": text})


def compared(comparison: Comparison) -> ToolReply:
    return ToolReply(f"Verdict: {comparison.verdict}.", comparison_text(comparison), comparison.as_json())


def refused(report: Report, cause: str) -> str:
    """The message of a tool that does no work on a file with errors."""
    return _paragraphs([f"{cause} {_MEND_FIRST}", _diagnostics(report)])


def planned(report: Report, done: Planned | None) -> ToolReply:
    """The report is of the text as it came. With no `done`, errors kept it from being repaired."""
    repairs = [*done.remarks, *done.shown] if done else [f"No plan was run. {_MEND_FIRST}"]
    text = done.text if done and done.edits else None
    runs = ("\n".join(trace_lines(trace)) for trace in report.traces)
    parts = [*runs, *repairs, _diagnostics(report), text and f"The new text:\n{text}"]
    repair = {"repairs": repairs, "holds": bool(done and done.revisions and not done.has_failed), "text": text}
    states = (f"The plan `{trace.plan}`: {trace.state}." for trace in report.traces)
    lead = "\n".join([f"As given: {_tally(report)}", *states])
    # The steps are the evidence here.
    return ToolReply(lead, _paragraphs(parts), report_json(replace(report, results=())) | repair)


def read_back(report: Report, readings: Sequence[ReadBack]) -> ToolReply:
    shown = "\n".join(line for each in readings for line in _reading_lines(each)) or "There is no formula to read."
    data = report_json(report) | {"formulas": [each._asdict() for each in readings]}
    return ToolReply("", _paragraphs([_diagnostics(report), shown]), data)


def _paragraphs(parts: Iterable[str | None]) -> str:
    return "\n\n".join(part.strip("\n") for part in parts if part)


def _tally(report: Report) -> str:
    counts = Counter(each.severity for each in report.diagnostics)
    return f"{counted(counts['error'], 'error')}, {counted(counts['warning'], 'warning')}."


def _diagnostics(report: Report) -> str:
    ordered = sorted(report.diagnostics, key=lambda each: SEVERITIES.index(each.severity))
    shown = diagnostics_text(replace(report, diagnostics=tuple(ordered[:_MAX_DIAGNOSTICS]))).plain
    more = len(ordered) - _MAX_DIAGNOSTICS
    return f"{shown}\nTruncated: {counted(more, 'more diagnostic')}." if more > 0 else shown


def _answer(result: Result) -> str:
    doubt, english = _IN_DOUBT * result.is_doubtful, result.english and f"  ::: {result.english}"
    return f"{result.name}: {show_answer(result.answer)}{doubt}{english}"


def _case_line(case: CaseResult) -> str:
    answers = "; ".join(
        f"{each.name}: {show_answer(each.answer)}{_IN_DOUBT * bool(each.doubt)}" for each in case.answers
    )
    return f"{case.id}  {'not read' if case.faults else answers}"


def _reason(result: Result, answers: int) -> str:
    lines, most = explain(result, NOTE_MODEL_LINES), max(_REASON_LINES // answers, _LEAST_REASON_LINES)
    advice = " Call again with this `query` to see more." if answers > 1 else ""
    cut = [f"Truncated: {counted(len(lines) - most, 'more line')}.{advice}"] if lines[most:] else []
    return "\n".join([f"Why {result.name} is {show_answer(result.answer)}:", *indented([*lines[:most], *cut])])


def _reading_lines(each: ReadBack) -> Iterator[str]:
    yield f"{each.label}: {each.formula}"
    if each.english:
        yield f"  written for: {each.english}"
    yield f"  says: {each.reading}" if each.reading else "  It has no natural English. Glosses may give it one."
