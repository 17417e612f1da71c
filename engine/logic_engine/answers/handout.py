"""A file's problem, solution and steps as one page to hand out. All that comes from the file is escaped."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby
from typing import NamedTuple

from logic_checker.formulas import FALSE, Expr, show
from logic_checker.premises import Premise
from logic_checker.theory import Question
from logic_engine.answers.abridging import Abridger
from logic_engine.answers.explain import doubt_lines, missing_lines
from logic_engine.answers.proof_lines import added_english, grounds_of
from logic_engine.evidence.accounts import Account, Box, Drawing, Grid, Point
from logic_engine.evidence.results import Attempt, Proof, ProofStep, Result, show_answer
from logic_engine.runtime.pages import whole_page


class Problem(NamedTuple):
    """`preface` is the comment that opens the file."""

    preface: Sequence[str] = ()
    premises: Sequence[Premise] = ()
    questions: Sequence[Question] = ()


def handout(title: str, problem: Problem, results: Sequence[Result], warnings: Sequence[str]) -> str:
    abridger = Abridger()
    parts = [*_preface(problem.preface), *(f'<p class="doubt">{prose_html(warning)}</p>' for warning in warnings)]
    parts += ["<h2>The problem</h2>", _premises(problem.premises), *map(_question, problem.questions)]
    for result in results:
        parts += _answer(result, abridger.account(result))
    return whole_page(title, "\n".join([*parts, ""]), "logic_engine.answers", "handout.css")


def _preface(lines: Sequence[str]) -> Iterator[str]:
    """Indented lines are a figure, and keep their shape."""
    for (is_blank, is_figure), run in groupby(lines, lambda line: (not line, line.startswith(" "))):
        text = "\n".join(run)
        yield "" if is_blank else f"<pre>{escape(text)}</pre>" if is_figure else f"<p>{prose_html(text)}</p>"


def _premises(premises: Iterable[Premise]) -> str:
    return _statements((each.label + " (assumed)" * each.is_assumption, each.english, each.text) for each in premises)


def _statements(statements: Iterable[tuple[str, str, str]]) -> str:
    items = (f"<dt>{escape(label)}</dt><dd>{_stated(english, formula)}</dd>" for label, english, formula in statements)
    return f"<dl>{''.join(items)}</dl>"


def _stated(english: str, formula: str) -> str:
    code = f'<code class="{"soft" * bool(english)}">{escape(formula)}</code>' if formula else ""
    return f"{escape(english)} {code}"


def _shown(formula: Expr | None) -> str:
    return show(formula) if formula else ""


def _question(question: Question) -> str:
    terms = [("given", "", f"{each.name}: {each.result.name}") for each in question.members]
    terms += [("given", each.english, each.text) for each in question.givens]
    terms += [("without", label, "") for label in sorted(question.without)]
    terms += [(each.label, each.english, _shown(each.formula)) for each in question.options]
    asked = _stated(question.english, _shown(question.formula))
    return f"<h3>Question: {escape(question.label)}</h3><p>{asked}</p>{_statements(terms)}"


def _answer(result: Result, account: Account) -> Iterator[str]:
    yield f'<h2 class="answer">{escape(result.name)}: <b>{escape(show_answer(result.answer))}</b></h2>'
    yield from doubts_html(result)
    yield from evidence_html(result, account)


def doubts_html(result: Result) -> Iterator[str]:
    return (f'<p class="doubt">{prose_html(line)}</p>' for line in doubt_lines(result))


def evidence_html(result: Result, account: Account) -> Iterator[str]:
    yield from _point(account.solution) if account.solution else ()
    if missing := "\n".join(missing_lines(result.missing)):
        yield f'<p class="lines">{prose_html(missing)}</p>'
    for section in account.sections:
        if section.subject:
            yield f"<h3>{escape(section.subject)} {section.outcome} <span>{prose_html(section.caption)}</span></h3>"
        yield from (part for point in section.points for part in _point(point))


def _point(point: Point) -> Iterator[str]:
    if point.text:
        kind = "doubt" if point.warns_of else "lead" if point.drawing or point.attempt or point.remarks else ""
        yield f'<p class="{kind}">{prose_html(point.text)}</p>'
    if point.remarks:
        yield f"<ul>{''.join(f'<li>{prose_html(remark.text)}</li>' for remark in point.remarks)}</ul>"
    if point.drawing:
        yield _drawing(point.drawing)
    if point.attempt:
        yield from _grounds(point.attempt)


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


def _grounds(attempt: Attempt) -> Iterator[str]:
    proof = attempt.proof
    if attempt.goal == FALSE or not (proof and proof.steps):
        yield _premises(attempt.premises)
    if proof:
        yield f"<ol>{''.join(_step(step, proof) for step in proof.steps)}</ol>"
        yield from (f'<p class="soft">{prose_html(note)}</p>' for note in proof.notes)


def _step(step: ProofStep, proof: Proof) -> str:
    claim = step.claim or step.formula
    stated = "contradiction" if claim == FALSE else f"<code>{escape(show(claim))}</code>"
    if step.rule == "supposition":
        line = f"suppose {stated}"
    else:
        line = f'{stated} <span class="soft">{escape(grounds_of(step, proof))}</span>'
    line += f"<p>{prose_html(added_english(step))}</p>"
    return f"<li>{'<div>' * step.depth}{line}{'</div>' * step.depth}</li>\n"


def prose_html(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(text))
