"""The structure of a file: its symbols and what can be folded."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Literal, NamedTuple

from logic_grammar import syntax
from logic_grammar.document import Block, Document
from logic_grammar.text import Span

Kind = Literal[
    "sort", "const", "member", "pred", "func", "variable", "fact", "rule", "assume", "alternative", "query", "choice",
    "default", "table", "option", "plan", "step", "keyword", "template", "file", "folder",
]  # fmt: skip

_DECLARING: tuple[Kind, ...] = (
    "sort", "const", "pred", "func", "fact", "rule", "assume", "default", "table", "query", "choice", "plan",
)  # fmt: skip
_MAX_DETAIL = 80


class Item(NamedTuple):
    name: str
    kind: Kind
    detail: str
    span: Span
    name_span: Span
    children: tuple["Item", ...] = ()


class Fold(NamedTuple):
    """Lines count from 1."""

    first: int
    last: int
    is_comment: bool = False


def kind_of(statement: syntax.Statement) -> Kind:
    match statement:
        case syntax.SortDecl():
            return "sort"
        case syntax.Plan():
            return "plan"
        case syntax.Table():
            return "table"
        case syntax.Premise(keyword="rule", is_default=True):
            return "default"
        case syntax.SymbolDecl() | syntax.Premise() | syntax.Question() | syntax.Broken():
            return next((kind for kind in _DECLARING if kind == statement.keyword), "keyword")
    return "keyword"


def outline(document: Document) -> list[Item]:
    return [item for block in document.blocks for item in _items(block)]


def _items(block: Block) -> Iterator[Item]:
    def item(name: syntax.Name, kind: Kind, node: syntax.Node, span: Span, *children: Item) -> Item:
        detail = " ".join(f"{_qualifier(node)} {_detail(node, block.text)}".split())[:_MAX_DETAIL]
        shown = name.text.strip() or f"`{name.text}`"
        return Item(shown, kind, detail, span.shifted(block.start), name.span.shifted(block.start), children)

    def part(node: syntax.Option | syntax.Alternative) -> Item:
        if isinstance(node, syntax.Option):
            return item(node.label, "option", node, node.span)
        keyword = syntax.Name("alternative", span=Span(0, len("alternative")).shifted(node.span.start))
        return item(keyword, "alternative", node, node.span)

    statement, whole = block.statement, Span(0, len(block.text))
    kind = kind_of(statement)
    match statement:
        case syntax.SortDecl(name, parent, members):
            listed = members.items if isinstance(members, syntax.Members) and not parent else ()
            names = (each for each in listed if isinstance(each, syntax.Name))
            yield item(name, kind, statement, whole, *(item(each, "member", each, each.span) for each in names))
        case syntax.SymbolDecl():
            yield from (item(name, kind, statement, whole) for name in statement.names)
        case syntax.Premise(_, syntax.Name() as label):
            yield item(label, kind, statement, whole, *map(part, statement.alternatives))
        case syntax.Table(label):
            rows = ((syntax.Name(f"row {number}", span=row.span), row) for number, row in enumerate(statement.rows, 1))
            yield item(label, kind, statement, whole, *(item(name, "rule", row, row.span) for name, row in rows))
        case syntax.Question(_, label, _, options):
            added = (item(name, "const", each, each.span) for each in statement.members for name in each.names)
            yield item(label, kind, statement, whole, *map(part, statement.alternatives), *added, *map(part, options))
        case syntax.Plan(label, _, steps):
            yield item(label, kind, statement, whole, *(item(each.label, "step", each, each.span) for each in steps))
        case syntax.Broken() if kind != "keyword":
            yield from (item(name, kind, statement, whole) for name in statement.names[:1])


def _qualifier(node: syntax.Node) -> str:
    """What the outline shows before an item's detail: `overrides …:`, `suppose`, `closed` or nothing."""
    if isinstance(node, syntax.Premise | syntax.Table) and node.overrides:
        return f"overrides {', '.join(label.text for label in node.overrides)}:"
    if isinstance(node, syntax.Step) and node.is_supposition:
        return "suppose"
    return "closed" if isinstance(node, syntax.SymbolDecl | syntax.SortDecl) and node.is_closed else ""


def _detail(node: syntax.Node, text: str) -> str:
    if isinstance(node, syntax.Glossed) and node.english:
        return node.english.text
    match node:
        case syntax.Premise() | syntax.Question() | syntax.Alternative() | syntax.Option() | syntax.Step() if (
            node.formula
        ):
            return node.formula.span.of(text)
        case syntax.TableRow():
            return node.span.of(text)
        case syntax.Table():
            return ", ".join(heading.span.of(text) for heading in node.headings[node.conditions :])
        case syntax.SymbolDecl(names=[*_, name]) | syntax.SortDecl(name) | syntax.Plan(name):
            return text[name.span.end : node.query.span.end if isinstance(node, syntax.Plan) else node.span.end]
    return ""


def folds(document: Document) -> list[Fold]:
    """Statements of several lines, matrices, and runs of comments or of one-line statements of one kind."""

    def line(offset: int) -> int:
        return document.lines.position(offset).line

    found = []
    kinds: dict[int, str] = {
        number: "#" for number, start in enumerate(document.lines.starts, 1) if document.text.startswith("#", start)
    }
    for block in document.blocks:
        fold = Fold(line(block.start), line(block.span.end))
        found.append(fold)
        if fold.first == fold.last:
            kinds[fold.first] = kind_of(block.statement)
        if isinstance(block.statement, syntax.Plan) and block.statement.matrix:
            start, end = block.statement.matrix.span.shifted(block.start)
            found.append(Fold(line(start), line(end)))
    for kind, run in groupby(range(1, len(document.lines.starts) + 1), kinds.get):
        if kind:
            numbers = list(run)
            found.append(Fold(numbers[0], numbers[-1], kind == "#"))
    return sorted(fold for fold in found if fold.last > fold.first)


def _has_letters(name: str, query: str) -> bool:
    letters = iter(name.casefold())
    return all(letter in letters for letter in query.casefold())


def matching(items: list[Item], query: str) -> Iterator[Item]:
    """The items and members whose names have the query's letters in that order."""
    for item in items:
        if _has_letters(item.name, query):
            yield item
        yield from matching([child for child in item.children if child.kind == "member"], query)


def may_match(text: str, query: str) -> bool:
    """False only if no name in `text` can match the query. This spares parsing most files of a large folder."""
    if not text.isascii() or "`" in text:
        return True
    return any(_has_letters(word, query) for word in set(re.findall(r"\w+", text)))
