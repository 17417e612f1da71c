"""A report as a piece of someone else's page, such as a notebook. All that comes from the file is escaped."""

from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files
from itertools import islice
from textwrap import shorten

from logic_checker.diagnostics import Diagnostic, counted
from logic_engine.evidence.reports import Report
from logic_engine.evidence.results import Result, show_answer
from logic_engine.evidence.traces import Trace
from logic_engine.wording.abridging import Abridger
from logic_engine.wording.handout import doubts_html, evidence_html, prose_html

# A notebook keeps its output in its file, and draws all of it at once.
_MAX_ITEMS = 50
_MAX_EVIDENCE_CHARACTERS = 50_000
_MAX_QUOTED = 200
_MAX_UNFOLDED = 2


def fragment(title: str, report: Report) -> str:
    """Its styles reach nothing outside it, and its other classes keep MathJax from reading `$5 or $6` as a formula."""
    sheets = (files("logic_engine.wording") / name for name in ("handout.css", "notebook.css"))
    style = "".join(sheet.read_text(encoding="utf-8") for sheet in sheets)
    errors = sum(each.severity == "error" for each in report.diagnostics)
    tally = f"{counted(len(report.results), 'answer')}, {counted(errors, 'error') if errors else 'no errors'}"
    # Errors come first, so that none is among those left out.
    diagnostics = sorted(report.diagnostics, key=lambda each: each.severity != "error")
    is_open = len(report.results) + len(report.traces) <= _MAX_UNFOLDED
    parts = [
        f'<p><b>{escape(title)}</b> <span class="soft">{tally}</span></p>',
        *_some((_diagnostic(each, report) for each in diagnostics), len(diagnostics), "diagnostics"),
        *_some((_result(each, is_open) for each in report.results), len(report.results), "results"),
        *_some((_plan(each, is_open) for each in report.traces), len(report.traces), "plans"),
    ]
    opening = f'<div class="logiclang tex2jax_ignore mathjax_ignore"><style>div.logiclang {{{style}}}</style>'
    return "\n".join([opening, *parts, "</div>"])


def _some(items: Iterable[str], total: int, field: str) -> Iterator[str]:
    yield from islice(items, _MAX_ITEMS)
    if total > _MAX_ITEMS:
        yield f'<p class="soft">… and {total - _MAX_ITEMS:,} more, in <code>{field}</code>.</p>'


def _diagnostic(diagnostic: Diagnostic, report: Report) -> str:
    kind = {"error": "doubt fault", "warning": "doubt"}.get(diagnostic.severity, "soft")
    number, source = diagnostic.place.start.line, report.sources.get(diagnostic.place.path)
    line = escape(source.lines.line(number).strip()[:_MAX_QUOTED]) if source else ""
    where = f'Line {number}, {diagnostic.severity} <span class="soft">[{diagnostic.code}]</span>'
    return f'<div class="{kind}">{where}: {prose_html(diagnostic.message)}<br><code class="soft">{line}</code></div>'


def _result(result: Result, is_open: bool) -> str:
    """Each may be unfolded alone, so none refers to another's evidence. Doubts stay in sight."""
    evidence = "".join(evidence_html(result, Abridger().account(result)))
    if len(evidence) > _MAX_EVIDENCE_CHARACTERS:
        evidence = '<p class="soft">The evidence is too long to show here. It is in <code>explanation</code>.</p>'
    heading = f"{escape(result.name)}: <b>{escape(show_answer(result.answer))}</b>"
    if result.expected is not None and not result.passed:
        heading += f" <mark>expected {escape(show_answer(result.expected))}</mark>"
    return _folded(heading, escape(shorten(result.english, _MAX_QUOTED)), evidence, is_open) + "".join(
        doubts_html(result)
    )


def _plan(trace: Trace, is_open: bool) -> str:
    rows = (
        f"<tr><td><code>{escape(step.heading)}</code></td><td>{escape(', '.join(step.used_premises + step.used_steps))}"
        f"</td><td>{step.state if step.state == 'holds' else f'<mark>{step.state}</mark>'}</td></tr>"
        for step in trace.steps
    )
    table = f"<table><thead><tr><th>Step</th><th>From</th><th>State</th></tr></thead>{''.join(rows)}</table>"
    heading = f"plan {escape(trace.plan)}: <b>{trace.state}</b>"
    return _folded(heading, prose_html(trace.message), f'<div class="wide">{table}</div>', is_open)


def _folded(heading: str, caption: str, body: str, is_open: bool) -> str:
    summary = f'<summary>{heading} <span class="soft">{caption}</span></summary>'
    return f"<details{' open' * is_open}>{summary}<div>{body}</div></details>"
