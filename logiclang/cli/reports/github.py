"""`--format github`: workflow commands, which GitHub Actions shows as annotations."""

import os
from collections.abc import Container, Sequence
from pathlib import Path

from logic_checker.diagnostics import Diagnostic
from logic_engine.evidence.reports import Report
from logiclang.cli.terminal import printable

_IN_MESSAGE = {"%": "%25", "\n": "%0A"}
_IN_PROPERTY = {**_IN_MESSAGE, ":": "%3A", ",": "%2C"}


def render(reports: Sequence[Report], strict: Container[str]) -> str:
    files = ((in_repository(report.path), report.diagnostics) for report in reports if report.diagnostics)
    return "\n".join(_annotation(path, diagnostic) for path, diagnostics in files for diagnostic in diagnostics)


def in_repository(path: str) -> str:
    """A file's path from the root of its repository, which is the only kind that GitHub can attach a finding to.

    The repository is that of the working folder, or else the file's own. A checkout that was made without Git has
    only `GITHUB_WORKSPACE` to show its root. A file that is in none of these keeps the path given.
    """
    file = Path(os.path.realpath(path))
    roots = [each for each in (Path.cwd(), *Path.cwd().parents, *file.parents) if os.path.lexists(each / ".git")]
    if workspace := os.environ.get("GITHUB_WORKSPACE"):
        roots.append(Path(os.path.realpath(workspace)))
    root = next((each for each in roots if each in file.parents), None)
    return file.relative_to(root).as_posix() if root and os.path.lexists(path) else path


def _escaped(text: str, escapes: dict[str, str]) -> str:
    return printable(text).translate(str.maketrans(escapes))


def _annotation(path: str, diagnostic: Diagnostic) -> str:
    level = diagnostic.severity if diagnostic.severity in ("error", "warning") else "notice"
    start, end = diagnostic.place.start, diagnostic.place.end
    # GitHub takes columns only for an annotation of one line.
    columns = f",col={start.column},endColumn={end.column}" if start.line == end.line else ""
    where = f"file={_escaped(path, _IN_PROPERTY)},line={start.line},endLine={end.line}{columns}"
    return f"::{level} {where},title={diagnostic.code}::{_escaped(diagnostic.full_message, _IN_MESSAGE)}"
