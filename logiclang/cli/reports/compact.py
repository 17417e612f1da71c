"""`--format compact`: as `json`, but each situation is written once. `docs/reference/output.md` gives the keys."""

from collections.abc import Container, Sequence

from logic_engine.evidence.reports import Report
from logic_engine.operations.reporting import compact_json, files_json
from logiclang.cli.terminal import printable_json


def render(reports: Sequence[Report], strict: Container[str]) -> str:
    return printable_json(files_json(map(compact_json, reports)))
