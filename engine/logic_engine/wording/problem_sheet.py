"""A file's problem as HTML: once in English for those who are to solve it, and once with its formulas for the answers.

All that comes from the file is escaped. A formula is quoted as its author typed it.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from html import escape
from typing import NamedTuple

from logic_checker.checker import Checked
from logic_checker.diagnostics import Place
from logic_checker.formulas import Symbol, members_of, show
from logic_checker.premises import OtherReading, Premise
from logic_checker.sorts import Sort
from logic_checker.theory import Question, Solutions
from logic_engine.evidence.results import Result
from logic_grammar import syntax
from logic_grammar.parser import tokenize
from logic_grammar.words import ASIDES

_OTHER_READING = "or else"


class SheetItem(NamedTuple):
    """A line of a sheet. Its English or its formula may be empty."""

    label: str
    english: str
    formula: str


def entries_html(entries: Iterable[SheetItem]) -> str:
    items = "".join(f"<dt>{escape(each.label)}</dt><dd>{_stated(each)}</dd>" for each in entries)
    return items and f"<dl>{items}</dl>"


def _stated(entry: SheetItem) -> str:
    code = f'<code class="{"soft" * bool(entry.english)}">{escape(entry.formula)}</code>' if entry.formula else ""
    return f"{escape(entry.english)} {code}"


def symbolisation_key(checked: Checked) -> Iterator[str]:
    """The sorts, and what each symbol that has English stands for: `F(x, y)` for "x follows y"."""
    signature = checked.signature
    if glossed := [_meaning(each) for each in signature.symbols.values() if each.gloss and each.kind != "member"]:
        statements = (block.statement for _, block in checked.declarations)
        english = {each.name.text: each.english_text for each in statements if isinstance(each, syntax.SortDecl)}
        sorts = (
            SheetItem(name, "", f"{{{members}}}")
            if (members := _members(sort))
            else SheetItem(name, english.get(name, "").replace("{1}", "…"), "")
            for name, sort in signature.sorts.items()
        )
        yield "<h2>Symbolisation key</h2>"
        yield entries_html([*(each for each in sorts if each.english or each.formula), *glossed])


def members_html(checked: Checked) -> str:
    """Who and what a puzzle is about, for a sheet with no symbolisation key. The clues may not name them all."""
    sorts = checked.signature.sorts.items()
    return entries_html(SheetItem(name, members, "") for name, sort in sorts if (members := _members(sort)))


def _members(sort: Sort) -> str:
    return ", ".join(map(show, members_of(sort))) if sort.is_closed and not sort.is_integer else ""


def _meaning(symbol: Symbol) -> SheetItem:
    count = len(symbol.params)
    names = list("xyz"[:count]) if count <= 3 else [f"x{number}" for number in range(1, count + 1)]
    places = {f"{{{number}}}": name for number, name in enumerate(names, 1)}
    english = re.sub(r"\{\d+\}", lambda place: places.get(place[0], place[0]), symbol.gloss)
    return SheetItem(symbol.name + (f"({', '.join(names)})" if names else ""), english, "")


def symbolised(checked: Checked, results: Iterable[Result]) -> dict[str, list[str]]:
    """The exercises in symbolising among `results`, each with its readings as typed, which are its real answer.

    Such a query is a sentence in English that asks nothing, and is `unknown` since it has no premise and no `expect`.
    """
    theory, unknown = checked.theory, {each.name for each in results if each.answer == "unknown"}
    return {
        question.label: [each.formula for each in _question(checked, question)]
        for question in theory.questions
        if question.label in unknown and question.claim and question.english and not question.english.endswith("?")
        if question.expected is None and not (theory.stated_for(question) or question.members or question.without)
    }


def problem_html(checked: Checked, asked: Container[str], *, with_formulas: bool) -> Iterator[str]:
    """The premises, and the questions labelled in `asked`. Without formulas, only what has no English shows its own."""

    def html(entries: Iterable[SheetItem]) -> str:
        if with_formulas:
            return entries_html(entries)
        shown = (each for each in entries if each.label != _OTHER_READING)
        return entries_html(each._replace(formula="") if each.english else each for each in shown)

    yield html(_premises(checked))
    for question in (each for each in checked.theory.questions if each.label in asked):
        # A count of solutions with no English is the author's own check of a puzzle.
        if with_formulas or question.english or not isinstance(question.asks, Solutions):
            yield f"<h3>Question: {escape(question.label)}</h3>"
            yield html(_question(checked, question))


def _premises(checked: Checked) -> Iterator[SheetItem]:
    """The premises in the order of the file, with English that has no formula and with the English of each table."""
    stated: dict[tuple[str, int] | None, list[Premise]] = defaultdict(list)
    for premise in checked.theory.premises_for():
        path, start = premise.place.path, premise.place.span.start
        within = None if premise.is_implied else checked.files[path].document.block_at(start)
        stated[(path, within.start) if within else None].append(premise)
    for file, block, _ in checked.entries:
        match block.statement:
            case syntax.Premise(formula=None) | syntax.Table() as statement if statement.english_text:
                yield SheetItem(statement.label.text if statement.label else "", statement.english_text, "")
        yield from (item for each in stated[file.source.path, block.start] for item in _premise(checked, each))
    yield from (item for each in stated[None] for item in _premise(checked, each))


def _premise(checked: Checked, premise: Premise) -> Iterator[SheetItem]:
    # A row of a table and an implied premise have no formula in the file.
    formula = premise.text if premise.table or premise.is_implied else _typed(checked, premise.place)
    ranking = premise.text.removeprefix(show(premise.written or premise.formula)) if not premise.table else ""
    yield SheetItem(premise.label + " (assumed)" * premise.is_assumption, premise.english, formula + ranking)
    yield from _readings(checked, premise.alternatives)


def _question(checked: Checked, question: Question) -> Iterator[SheetItem]:
    """What is given comes first, as the premises of an argument do."""
    block = checked.document.block_at(question.place.span.start)
    assert block
    statement = block.statement
    assert isinstance(statement, syntax.Question)

    def typed(formula: syntax.Expr | None) -> str:
        return _on_one_line(formula.span.of(block.text)) if formula else ""

    yield from (SheetItem("given", "", f"{each.name}: {each.result.name}") for each in question.members)
    yield from (SheetItem("given", each.english, _typed(checked, each.place)) for each in question.givens)
    yield from (SheetItem("without", label, "") for label in sorted(question.without))
    if question.english or statement.formula:
        yield SheetItem("", question.english, typed(statement.formula))
    yield from _readings(checked, question.alternatives)
    yield from (SheetItem(each.label.text, each.english_text, typed(each.formula)) for each in statement.options)


def _readings(checked: Checked, alternatives: Iterable[OtherReading]) -> Iterator[SheetItem]:
    return (SheetItem(_OTHER_READING, each.english, _typed(checked, each.place)) for each in alternatives)


def _typed(checked: Checked, place: Place) -> str:
    return _on_one_line(place.span.of(checked.files[place.path].source.text))


def _on_one_line(formula: str) -> str:
    """A formula of several lines may have comments within it, which are for its author alone."""
    for token in reversed(tokenize(formula)):
        if token.type in ASIDES:
            formula = formula[: token.start_pos] + formula[token.end_pos :]
    return " ".join(formula.split())
