"""A file's problem, solution and steps as one page to hand out. All that comes from the file is escaped."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from html import escape
from itertools import groupby, takewhile

from logic_checker.checker import Checked
from logic_checker.formulas import FALSE, show
from logic_engine.evidence.accounts import Account, Box, Drawing, Grid, InvoiceLine, Point
from logic_engine.evidence.results import Attempt, Proof, ProofStep, Result, show_answer
from logic_engine.runtime.pages import whole_page
from logic_engine.wording.abridging import Abridger
from logic_engine.wording.explain import doubt_lines, missing_lines
from logic_engine.wording.problem_sheet import (
    SheetItem,
    entries_html,
    members_html,
    problem_html,
    symbolisation_key,
    symbolised,
)
from logic_engine.wording.proof_lines import added_english, grounds_of
from logic_engine.wording.telling import point_about
from logic_grammar.formatter import respell
from logic_grammar.text import LINE_END

# Writes a formula that the engine has printed in the notation of the file's author.
_Notation = Callable[[str], str]


def handout(title: str, checked: Checked, results: Sequence[Result], warnings: Sequence[str]) -> str:
    """A problem sheet that gives nothing away, and then an answer sheet with the formulas, warnings and answers."""
    comment = takewhile(lambda line: line.startswith("#"), LINE_END.split(checked.source.text))
    asked = {each.name for each in results}
    problem, with_formulas = (list(problem_html(checked, asked, with_formulas=each)) for each in (False, True))
    parts = [*_preface([line.lstrip("#").removeprefix(" ").rstrip() for line in comment])]
    key, sentences = list(symbolisation_key(checked)), symbolised(checked, results)
    # The answer to an exercise in symbolising is its formula, which the answer sheet lists with the problem.
    solved = [each for each in results if each.name not in sentences]
    is_for_symbolising = not solved or len(solved) < len(results) or any(each.validity for each in solved)
    needs_key = is_for_symbolising or any("<code" in part for part in problem)
    parts += [*key, "<h2>The problem</h2>"] if needs_key else ["<h2>The problem</h2>", members_html(checked)]
    parts += [*problem, '<h2 class="sheet">Answers</h2>']
    parts += [f'<p class="doubt">{prose_html(warning)}</p>' for warning in warnings]
    parts += with_formulas if with_formulas != problem else ()
    parts += () if needs_key else key
    abridger, notation = Abridger(), _in_signs if re.search("[∀∃¬∧∨→↔⊃≡]", "".join(with_formulas)) else str
    for result in solved:
        parts += _answer(result, abridger, notation)
    return whole_page(title, "\n".join([*parts, ""]), "logic_engine.wording", "handout.css")


def _in_signs(formula: str) -> str:
    return respell(f"fact {formula}", "unicode").removeprefix("fact ") if formula else ""


def _preface(lines: Sequence[str]) -> Iterator[str]:
    """Indented lines are a figure, and keep their shape."""
    for (is_blank, is_figure), run in groupby(lines, lambda line: (not line, line.startswith(" "))):
        text = "\n".join(run)
        yield "" if is_blank else f"<pre>{escape(text)}</pre>" if is_figure else f"<p>{prose_html(text)}</p>"


def _answer(result: Result, abridger: Abridger, notation: _Notation) -> Iterator[str]:
    answer = result.validity or show_answer(result.answer)
    yield f'<h2 class="answer">{escape(result.name)}: <b>{escape(answer)}</b></h2>'
    yield from doubts_html(result)
    # The first attempt is at the conclusion itself, and its countermodel is all that an invalid argument needs.
    point = point_about(result.attempts[0]) if result.validity == "invalid" and result.attempts else None
    if point and point.drawing:
        yield from _point(replace(point, drawing=replace(point.drawing, title="Countermodel")), notation)
    else:
        yield from evidence_html(result, abridger.account(result), notation)


def doubts_html(result: Result) -> Iterator[str]:
    return (f'<p class="doubt">{prose_html(line)}</p>' for line in doubt_lines(result))


def evidence_html(result: Result, account: Account, notation: _Notation = str) -> Iterator[str]:
    yield from _point(account.solution, notation) if account.solution else ()
    if missing := "\n".join(missing_lines(result.missing)):
        yield f'<p class="lines">{prose_html(missing)}</p>'
    for section in account.sections:
        if section.subject:
            caption = prose_html(section.caption, notation)
            yield f"<h3>{escape(section.subject)} {section.outcome} <span>{caption}</span></h3>"
        yield from (part for point in section.points for part in _point(point, notation))


def _point(point: Point, notation: _Notation) -> Iterator[str]:
    if point.text:
        kind = "doubt" if point.warns_of else "lead" if point.drawing or point.attempt or point.remarks else ""
        yield f'<p class="{kind}">{prose_html(point.text, notation)}</p>'
    if point.remarks:
        yield f"<ul>{''.join(f'<li>{prose_html(remark.text, notation)}</li>' for remark in point.remarks)}</ul>"
    if point.invoice:
        yield f'<table class="invoice">{"".join(_invoice_row(line, notation) for line in point.invoice)}</table>'
    if point.drawing:
        yield _drawing(point.drawing)
    if point.attempt:
        yield from _grounds(point.attempt, notation)


def _invoice_row(line: InvoiceLine, notation: _Notation) -> str:
    text = f"{'<div>' * line.depth}{prose_html(line.text, notation)}{'</div>' * line.depth}"
    return f'<tr><td>{text}</td><td class="soft">{escape(line.ground)}</td></tr>\n'


def _drawing(drawing: Drawing) -> str:
    legend = drawing.compared_with and f" (<mark>marked</mark> where it differs from {escape(drawing.compared_with)})"
    notes = "".join(f'<p class="soft">{prose_html(note)}</p>' for note in drawing.notes)
    grids = "".join(map(_grid, drawing.grids))
    return f"<figure><figcaption>{escape(drawing.title)}{legend}</figcaption><div>{grids}</div>{notes}</figure>"


def _grid(grid: Grid) -> str:
    head, *rows = (f"<tr>{''.join(map(_box, row))}</tr>" for row in grid.rows)
    caption = grid.title and f"<caption>{escape(grid.title)}</caption>"
    return f'<div class="wide"><table>{caption}<thead>{head}</thead><tbody>{"".join(rows)}</tbody></table></div>'


def _box(box: Box) -> str:
    text = f"<mark>{escape(box.text)}</mark>" if box.differs else escape(box.text)
    return f"<th>{text}</th>" if box.kind == "head" else f'<td class="{box.kind}">{text}</td>'


def _grounds(attempt: Attempt, notation: _Notation) -> Iterator[str]:
    proof = attempt.proof
    if attempt.goal == FALSE or not (proof and proof.steps):
        labelled = ((each.label + " (assumed)" * each.is_assumption, each) for each in attempt.premises)
        yield entries_html(SheetItem(label, each.english, notation(each.text)) for label, each in labelled)
    if proof:
        yield f"<ol>{''.join(_step(step, proof, notation) for step in proof.steps)}</ol>"
        yield from (f'<p class="soft">{prose_html(note)}</p>' for note in proof.notes)


def _step(step: ProofStep, proof: Proof, notation: _Notation) -> str:
    claim = step.claim or step.formula
    stated = "contradiction" if claim == FALSE else f"<code>{escape(notation(show(claim)))}</code>"
    if step.rule == "supposition":
        line = f"suppose {stated}"
    else:
        line = f'{stated} <span class="soft">{escape(grounds_of(step, proof))}</span>'
    line += f"<p>{prose_html(added_english(step))}</p>"
    return f"<li>{'<div>' * step.depth}{line}{'</div>' * step.depth}</li>\n"


def prose_html(text: str, notation: _Notation = str) -> str:
    """Text in which what stands between backquotes is code."""
    pieces = enumerate(re.split("`([^`]+)`", text))
    return "".join(f"<code>{escape(notation(each))}</code>" if index % 2 else escape(each) for index, each in pieces)
