"""Semantic tokens: what each word of a file is."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from logic_checker.checker import Checked, own_entries
from logic_checker.expressions import Mention
from logic_grammar import syntax
from logic_grammar.builder import span_of
from logic_grammar.parser import statement_tokens, tokenize
from logic_grammar.text import Span
from logic_grammar.words import KEYWORDS, NAMES, QUESTION_WORDS, SOFT_KEYWORDS
from logic_server.features.names import mentions_in

# The protocol's standard names, which themes know.
TYPES = (
    "type", "function", "method", "variable", "enumMember", "parameter", "label",
    "keyword", "operator", "number", "string", "comment",
)  # fmt: skip
_OF_NAMESPACE = {"sort": "type", "variable": "parameter", "label": "label", "local": "label"}
_OF_SYMBOL = {"pred": "method", "func": "function", "const": "variable", "member": "enumMember"}
_OF_TOKEN = {"ENGLISH": "string", "PATH": "string", "COMMENT": "comment", "DIGITS": "number", "DECIMAL": "number"}
_PLAIN = (*NAMES, "STRAY", "LPAR", "RPAR", "LSQB", "RSQB", "LBRACE", "RBRACE", "COMMA", "COLON", "DOT")


class Colour(NamedTuple):
    span: Span
    type: str
    is_declaration: bool = False


def name_colours(checked: Checked, within: Span | None = None) -> Iterator[Colour]:
    """The colours that only the parser and the checker know: those of soft keywords and of names.

    A symbol that is not declared gets none.
    """
    for entry in own_entries(checked, within):
        block = entry[1]
        if any(word in block.text for word in SOFT_KEYWORDS):
            for span in _soft_keywords(block.text):
                yield Colour(span.shifted(block.start), "keyword", is_declaration=span.start == 0)
        introduced = _introduced(block.statement)
        for mention in dict.fromkeys(mentions_in(checked, entry)):
            if kind := _type_of(checked, mention):
                is_declaration = mention.span == mention.binder or mention.span in introduced
                yield Colour(mention.span.shifted(block.start), kind, is_declaration)


@lru_cache(maxsize=2048)
def _soft_keywords(statement: str) -> tuple[Span, ...]:
    return tuple(span_of(token) for token in statement_tokens(statement) if token.type.lower() in SOFT_KEYWORDS)


def _type_of(checked: Checked, mention: Mention) -> str | None:
    if mention.namespace == "built-in":
        return "keyword" if mention.name in QUESTION_WORDS else "function"
    if mention.namespace != "symbol":
        return _OF_NAMESPACE[mention.namespace]
    return _OF_SYMBOL[symbol.kind] if (symbol := checked.declared.symbols.get(mention.name)) else None


def _introduced(statement: syntax.Statement) -> set[Span]:
    """The spans of the names and the label that a statement declares."""
    match statement:
        case syntax.SortDecl(name, None, syntax.Members(items)):
            return {name.span, *(item.span for item in items)}
        case syntax.SymbolDecl(names=names):
            return {name.span for name in names}
        case syntax.SortDecl(name) | syntax.Plan(name) | syntax.Table(name) | syntax.Question(label=name):
            return {name.span}
        case syntax.Premise(label=syntax.Name() as label):
            return {label.span}
    return set()


def word_colours(checked: Checked, within: Span | None = None) -> Iterator[Colour]:
    """Keywords, signs, English and comments, for an editor that has no grammar of the language."""
    lines = checked.source.lines
    first, last = (lines.position(offset).line for offset in within or (0, len(lines.text)))
    for number in range(first, last + 1):
        yield from (Colour(span.shifted(lines.starts[number - 1]), kind) for span, kind in _words(lines.line(number)))


@lru_cache(maxsize=16_384)
def _words(line: str) -> tuple[tuple[Span, str], ...]:
    return tuple(
        (span_of(token), _OF_TOKEN.get(token.type, "keyword" if token in KEYWORDS else "operator"))
        for token in tokenize(line)
        if token.type not in _PLAIN
    )
