"""A report as JSON. The keys are stable; `docs/reference/output.md` gives them."""

from collections.abc import Callable, Iterable

from logic_checker.diagnostics import Diagnostic
from logic_engine.evidence.reports import Report
from logic_engine.evidence.results import Countermodel
from logic_engine.evidence.traces import place_json, trace_json
from logic_engine.wording.as_json import Json, countermodel_json, result_json


def files_json(entries: Iterable[Json]) -> Json:
    return {"version": 1, "files": list(entries)}


def report_json(report: Report) -> Json:
    """The report with each situation written where it is used. Attempts that share one share its object too."""
    situations = _Situations()
    return _report_json(report, lambda model: situations.listed[situations.number(model)])


def compact_json(report: Report) -> Json:
    """The report with each situation listed once, under `situations`, and its index wherever it is used."""
    situations = _Situations()
    return _report_json(report, situations.number) | {"situations": situations.listed}


class _Situations:
    def __init__(self) -> None:
        self.listed: list[Json] = []
        self._numbers: dict[int, int] = {}

    def number(self, model: Countermodel) -> int:
        if id(model) not in self._numbers:
            self._numbers[id(model)] = len(self.listed)
            self.listed.append(countermodel_json(model))
        return self._numbers[id(model)]


def _report_json(report: Report, situation: Callable[[Countermodel], object]) -> Json:
    return {
        "path": report.path,
        "diagnostics": [_diagnostic(diagnostic, report) for diagnostic in report.diagnostics],
        "results": [result_json(result, situation) for result in report.results],
        "plans": [trace_json(trace) for trace in report.traces],
    }


def _diagnostic(diagnostic: Diagnostic, report: Report) -> Json:
    related = [
        {"path": report.shown_path(place), "message": message, **place_json(place)}
        for place, message in diagnostic.related
    ]
    return {
        "code": diagnostic.code,
        "severity": diagnostic.severity,
        "message": diagnostic.full_message,
        **place_json(diagnostic.place),
        "related": related,
    }
