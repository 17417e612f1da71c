"""`--format sarif`: SARIF 2.1.0, for code scanning."""

import os
from collections.abc import Container, Sequence
from pathlib import Path
from textwrap import indent
from urllib.parse import quote

from logic_checker.codes import CODES, Code
from logic_checker.diagnostics import Diagnostic, Place
from logic_engine.evidence.reports import Report
from logic_engine.runtime.version import __version__
from logic_engine.wording.as_json import Json
from logiclang.cli.reports.github import in_repository
from logiclang.cli.terminal import printable_json

# In a SARIF message, brackets make links and braces make placeholders.
_AS_TEXT = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def render(reports: Sequence[Report], strict: Container[str]) -> str:
    rules = [
        {
            "id": name,
            "shortDescription": {"text": code.title},
            "fullDescription": _message(code.explanation),
            "help": _help(code),
            "defaultConfiguration": {"level": _level(code.severity)},
        }
        for name, code in CODES.items()
    ]
    run = {
        "tool": {"driver": {"name": "logic-check", "version": __version__, "rules": rules}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(diagnostic, report) for report in reports for diagnostic in report.diagnostics],
    }
    return printable_json(
        {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    )


def _help(code: Code) -> Json:
    """Code scanning shows this beside each alert. It is no message, so it has no placeholders to escape."""
    example = f"\n\nFor example:\n\n{indent(code.example, '    ')}" if code.example else ""
    return dict.fromkeys(("text", "markdown"), code.explanation + example)


def _level(severity: str) -> str:
    return severity if severity in ("error", "warning") else "note"


def _message(text: str) -> Json:
    return {"text": text.translate(_AS_TEXT)}


def _result(diagnostic: Diagnostic, report: Report) -> Json:
    return {
        "ruleId": diagnostic.code,
        "level": _level(diagnostic.severity),
        "message": _message(diagnostic.full_message),
        "locations": [_location(diagnostic.place, report)],
        "relatedLocations": [
            {"id": number, "message": _message(message), **_location(place, report)}
            for number, (place, message) in enumerate(diagnostic.related)
        ],
    }


def _location(place: Place, report: Report) -> Json:
    path = Path(in_repository(report.shown_path(place)))
    uri = path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
    start, end = place.start, place.end
    region = {"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
