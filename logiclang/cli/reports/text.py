"""`--format text`: each diagnostic with its source lines."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from rich.cells import cell_len
from rich.text import Text

from logic_checker.codes import CODES, Severity
from logic_checker.diagnostics import Diagnostic, Place, counted
from logic_engine.evidence.reports import Report
from logiclang.cli.terminal import console, printable

_COLOURS: dict[Severity, str] = {
    "error": "bold red",
    "warning": "bold yellow",
    "info": "bold blue",
    "hint": "bold cyan",
}
_MAX_QUOTED_WIDTH = 160
_TERMINAL = console()


def show(reports: Sequence[Report], failed: bool, unsolved: Collection[str]) -> None:
    """Prints each diagnostic and then a summary. `unsolved` has the paths of the files that got only static checks."""
    for report in reports:
        if report.diagnostics:
            _TERMINAL.print(diagnostics_text(report))
    _TERMINAL.print(_summary(reports, failed, len(unsolved)))


@contextmanager
def showing_file_errors() -> Iterator[None]:
    """For an operation that refuses a file with errors."""
    from logic_engine.operations.converting import FaultyFileError

    try:
        yield
    except FaultyFileError as error:
        console(stderr=True).print(diagnostics_text(error.report))
        raise


def diagnostics_text(report: Report) -> Text:
    lines = [line for diagnostic in report.diagnostics for line in (*_lines(diagnostic, report), Text())]
    return Text("\n").join(lines)


def _lines(diagnostic: Diagnostic, report: Report) -> Iterator[Text]:
    colour = _COLOURS[diagnostic.severity]
    yield Text.assemble(
        (f"{diagnostic.severity}[{diagnostic.code}]", colour), (f": {CODES[diagnostic.code].title}", "bold")
    )
    # Notes quote the premises that they speak of, so their places would only repeat them.
    related = () if diagnostic.notes else diagnostic.related
    gutter = max(len(str(place.start.line)) for place in (diagnostic.place, *(each.place for each in related)))
    yield from _quoted(diagnostic.place, "^", "", colour, gutter, report)
    for place, message in related:
        yield from _quoted(place, "-", message, "blue", gutter, report)
    yield Text(printable(diagnostic.message))
    yield from (Text(printable(note)) for note in diagnostic.notes)
    if diagnostic.hint:
        yield Text.assemble(("Hint: ", "bold"), printable(diagnostic.hint))


def _quoted(place: Place, mark: str, label: str, colour: str, gutter: int, report: Report) -> Iterator[Text]:
    margin = " " * gutter
    yield Text.assemble(
        (f"{margin} ┌─ ", "dim"), printable(f"{report.shown_path(place)}:{place.start.line}:{place.start.column}")
    )
    if place.path not in report.sources:
        return
    line = printable(report.sources[place.path].lines.line(place.start.line)).replace("\t", " ")
    start = place.start.column - 1
    end = place.end.column - 1 if place.end.line == place.start.line else len(line)
    before, marked, after = line[:start], line[start:end], line[end:]
    if len(line) > _MAX_QUOTED_WIDTH:
        before, marked, after = _clipped(before[::-1])[::-1], _clipped(marked), _clipped(after)
    yield Text.assemble((f"{place.start.line:>{gutter}} │ ", "dim"), before, (marked, colour), after)
    underline = f"{mark * max(1, cell_len(marked))} {printable(label)}".rstrip()
    yield Text.assemble((f"{margin} │ ", "dim"), " " * cell_len(before), (underline, colour))


def _clipped(text: str) -> str:
    width = _MAX_QUOTED_WIDTH // 3
    return text if len(text) <= width else f"{text[:width]}…"


def _summary(reports: Sequence[Report], failed: bool, unsolved: int) -> Text:
    results = [result for report in reports for result in report.results]
    expected = [result for result in results if result.expected is not None]
    severities = Counter(diagnostic.severity for report in reports for diagnostic in report.diagnostics)
    parts = [counted(len(results), "answer")] if results else []
    if expected:
        parts.append(f"{sum(bool(result.passed) for result in expected)} of {len(expected)} as expected")
    parts += [counted(severities[severity], severity) for severity in _COLOURS if severities[severity]] or [
        "no problems"
    ]
    summary = f"Checked {counted(len(reports), 'file')}: {', '.join(parts)}."
    if unsolved:
        where = "" if unsolved == len(reports) else f" for {counted(unsolved, 'file')}"
        summary += f" Solving is off{where}, so no question, `expect` or plan was tried{' there' if where else ''}."
    return Text(summary, "bold red" if failed else "bold green")
