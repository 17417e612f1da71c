"""The report as one HTML page. It has no script and loads nothing, and all that comes from rows is escaped."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import groupby
from urllib.parse import quote

from logic_checker.diagnostics import counted
from logic_engine.evaluation.rows import EvaluationRow
from logic_engine.evaluation.summary import Share, Summary
from logic_engine.runtime.pages import whole_page
from logic_grammar.text import LINE_END

_PARTS = {"right": "right", "warned": "wrong, with a warning", "silent": "silently wrong", "none": "no answer"}
_COLUMN, _HEIGHT = 46, 100
_CITED = re.compile(r"Line (\d{1,9})(?=, )")

# The solver's evidence, by the `line` of a row.
Reasons = Mapping[str, Sequence[str]]


def render_page(summaries: Sequence[Summary], reasons: Reasons) -> str:
    sections = (
        _section(name, list(group), reasons) for name, group in groupby(summaries, key=lambda each: each.dataset)
    )
    runs = {summary.name: summary.rows[0].run for summary in summaries}
    body = f"""\
<p>An answer is silently wrong if it differs from the label and came with no warning. Whiskers are 95% intervals.</p>
{"".join(sections)}
<h2>Runs</h2>
{"".join(_fold(escape(name), _pre(json.dumps(run, indent=2))) for name, run in runs.items())}
"""
    return whole_page("logic eval", body, "logic_engine.evaluation", "page.css")


def _section(dataset: str, summaries: Sequence[Summary], reasons: Reasons) -> str:
    legend = "".join(f'<i class="{part}"></i>{words}' for part, words in _PARTS.items())
    ticks = "".join(f'<text x="{tick}%" y="12">{tick}%</text>' for tick in range(0, 101, 25))
    parts = [
        f"<h2>{escape(dataset)}</h2>",
        f'<div class="plot">{"".join(map(_outcomes, summaries))}<span></span><svg>{ticks}</svg></div><p>{legend}</p>',
    ]
    if len({frozenset(row.id for row in summary.rows) for summary in summaries}) > 1:
        parts.append("<p>These runs do not cover the same problems.</p>")
    parts.append(_table(summaries))
    if figures := [_depths(summary) for summary in summaries if summary.by_depth]:
        parts.append(f'<h3>Accuracy by proof depth</h3><div class="depths">{"".join(figures)}</div>')
    disputed = [_listed(each, each.disputing, "label", reasons) for each in summaries if each.disputing]
    if disputed:
        parts += ["<h3>Labels to look at</h3><p>The solver gives another answer, with no warning.</p>", *disputed]
    # The silently wrong ones come first.
    failed = (
        (
            each,
            sorted((r for r in each.rows if r.failure and not r.disputes_label), key=lambda r: not r.is_silently_wrong),
        )
        for each in summaries
    )
    if failures := [_listed(summary, rows, "failure", reasons) for summary, rows in failed if rows]:
        parts += ["<h3>Failures</h3>", *failures]
    return "\n".join(parts)


def _part_of(row: EvaluationRow) -> str:
    if row.outcome == "wrong":
        return "silent" if row.is_silently_wrong else "warned"
    return "right" if row.outcome == "right" else "none"


def _outcomes(summary: Summary) -> str:
    """A stacked bar, with the interval of the accuracy."""
    parts = [_part_of(row) for row in summary.rows if row.outcome != "unlabelled"]
    shapes, start = [], 0.0
    for part, words in _PARTS.items():
        width = (share := Share(parts.count(part), len(parts))).value or 0.0
        title = f"<title>{words}: {share}</title>"
        shapes.append(f'<rect class="{part}" x="{start:.2%}" width="{width:.2%}" height="100%">{title}</rect>')
        start += width
    if interval := summary.accuracy.interval:
        shapes.append(f'<line x1="{interval[0]:.2%}" x2="{interval[1]:.2%}" y1="50%" y2="50%"/>')
        shapes += [f'<line x1="{end:.2%}" x2="{end:.2%}" y1="25%" y2="75%"/>' for end in interval]
    accuracy = "–" if summary.accuracy.value is None else f"{summary.accuracy.value:.1%}"
    bar = f'<svg role="img" aria-label="{accuracy} right">{"".join(shapes)}</svg>'
    return f"<span>{escape(summary.name)}</span>{bar}<b>{accuracy}</b>"


def _table(summaries: Sequence[Summary]) -> str:
    columns = [summary.figures() for summary in summaries]
    lines = [(name, [column[name] for column in columns]) for name in columns[0]]
    kinds = dict.fromkeys(kind for summary in summaries for kind in summary.failures)
    lines += [(f"failed: {kind}", [str(summary.failures.get(kind, 0)) for summary in summaries]) for kind in kinds]
    head = "".join(f"<th>{escape(summary.name)}</th>" for summary in summaries)
    body = "".join(f"<tr><th>{escape(name)}</th>{_cells(cells)}</tr>" for name, cells in lines if set(cells) != {"–"})
    return f'<div class="wide"><table><thead><tr><th></th>{head}</tr></thead><tbody>{body}</tbody></table></div>'


def _cells(cells: Iterable[str]) -> str:
    return "".join(f"<td>{escape(cell)}</td>" for cell in cells)


def _depths(summary: Summary) -> str:
    shapes = []
    for index, (depth, share) in enumerate(summary.by_depth.items()):
        left, middle, value = index * _COLUMN + 5, (index + 0.5) * _COLUMN, share.value or 0.0
        low, high = (_HEIGHT * (1 - end) for end in share.interval or (0, 0))
        shapes.append(
            f'<rect class="none" x="{left}" width="{_COLUMN - 10}" height="{_HEIGHT}" opacity=".4"/>'
            f'<rect class="right" x="{left}" y="{_HEIGHT * (1 - value):.1f}" width="{_COLUMN - 10}" '
            f'height="{_HEIGHT * value:.1f}"><title>{share}</title></rect>'
            f'<line x1="{middle}" x2="{middle}" y1="{low:.1f}" y2="{high:.1f}"/>'
            f'<text x="{middle}" y="{_HEIGHT + 14}">{"no proof" if depth is None else depth}</text>'
            f'<text x="{middle}" y="{_HEIGHT + 28}">{share.part}/{share.whole}</text>'
        )
    plot = f'<svg role="img" width="{len(shapes) * _COLUMN}" height="{_HEIGHT + 32}">{"".join(shapes)}</svg>'
    return f"<figure><figcaption>{escape(summary.name)}</figcaption>{plot}</figure>"


def _listed(summary: Summary, rows: Sequence[EvaluationRow], noun: str, reasons: Reasons) -> str:
    folds = (_fold(_headline(row), "".join(_evidence(row, reasons.get(row.line, ())))) for row in rows)
    return _fold(f"{escape(summary.name)}: {counted(len(rows), noun)}", "".join(folds))


def _headline(row: EvaluationRow) -> str:
    answer = row.answer or (row.verdict if row.ran else None)
    facts = [row.failure or "", f"answered {answer}" if answer else "", f"label {row.label}" if row.label else ""]
    facts += ["silently wrong"] * row.is_silently_wrong + ["unchecked"] * bool(answer and not row.checked)
    told = escape(" · ".join(filter(None, facts)))
    return f'<i class="{_part_of(row)}"></i>{escape(row.id)} <span class="soft">{told}</span>'


def _evidence(row: EvaluationRow, reason: Sequence[str]) -> Iterator[str]:
    if row.file:
        yield f'<a href="vscode://file/{_url(row.file.lstrip("/"))}">Open in VS Code</a>'
    if row.logic:
        name, data = re.sub(r"[^\w.-]", "_", row.id), f"data:text/plain;charset=utf-8,{_url(row.logic)}"
        yield f'<a download="{name}.logic" href="{data}">Save the file</a>'
    log, cited = _renumbered(row)
    texts = {"Problem": f"{row.context}\n\n{row.question}".strip(), "Log": "\n".join(log), "Why": "\n".join(reason)}
    yield from (f"<h4>{heading}</h4>{_pre(text)}" for heading, text in texts.items() if text)
    if row.logic:
        yield f"<h4>File</h4>{_listing(row.logic, cited)}"


def _renumbered(row: EvaluationRow) -> tuple[list[str], set[int]]:
    """The log as it fits the file, which got its `expect` lines afterwards; and the lines that the log cites."""
    lines = enumerate(LINE_END.split(row.logic), 1)
    earlier = dict(enumerate((number for number, line in lines if not line.startswith("  expect ")), 1))
    log, cited = [], set()
    for entry in row.log:
        if match := _CITED.match(entry):
            cited.add(number := earlier.get(int(match[1]), int(match[1])))
            entry = f"Line {number}{entry[match.end() :]}"
        log.append(entry)
    return log, cited


def _listing(text: str, cited: set[int]) -> str:
    """The style sheet draws the numbers, so that they are not copied with the text."""
    lines = enumerate(LINE_END.split(text.rstrip("\r\n")), 1)
    tags = (("mark" if number in cited else "span", number, escape(line)) for number, line in lines)
    body = "".join(f'<{tag} data-line="{number}">{line}\n</{tag}>' for tag, number, line in tags)
    return f'<pre class="listing">{body}</pre>'


def _url(text: str) -> str:
    return quote(text, safe="/:(),", errors="replace")


def _fold(heading: str, body: str) -> str:
    return f"<details><summary>{heading}</summary>{body}</details>\n"


def _pre(text: str) -> str:
    return f"<pre>{escape(text)}</pre>"
