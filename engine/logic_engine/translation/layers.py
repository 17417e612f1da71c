"""Relates a text to what edits made of it, and takes a translation back."""

from bisect import bisect_right
from collections.abc import Iterable

from logic_checker.diagnostics import Source
from logic_engine.editing.layout import removed_statement
from logic_engine.translation.slots import Declaration, untranslated
from logic_grammar import syntax
from logic_grammar.document import parse
from logic_grammar.parser import tokenize
from logic_grammar.text import LINE_END, Edit, Span, apply_edits, line_end_of


class Layer:
    """One round of edits: the text `before` and `after` it, and the mapping of offsets between the two."""

    def __init__(self, before: Source, edits: Iterable[Edit]) -> None:
        line_end = line_end_of(before.text)
        self.before = before
        self.edits = [Edit(span, LINE_END.sub(line_end, text)) for span, text in sorted(edits, key=lambda e: e.span)]
        self.after = Source(before.path, apply_edits(before.text, self.edits))
        # Where each edit's text stands afterwards.
        self._placed: list[Span] = []
        growth = 0
        for span, text in self.edits:
            self._placed.append(Span(span.start + growth, span.start + growth + len(text)))
            growth += len(text) - (span.end - span.start)

    def back(self, offset: int) -> int:
        """Where an offset was before. One in new text goes to the start of its edit."""
        if not (count := bisect_right(self._placed, offset, key=lambda placed: placed.start)):
            return offset
        span, placed = self.edits[count - 1].span, self._placed[count - 1]
        return span.start if offset < placed.end else span.end + offset - placed.end

    def forward(self, offset: int) -> int:
        """Where an offset is afterwards: past the text of any edit that starts there or covers it."""
        if not (count := bisect_right(self.edits, offset, key=lambda edit: edit.span.start)):
            return offset
        return self._placed[count - 1].end + max(0, offset - self.edits[count - 1].span.end)


def taken_back(text: str, before: str, after: str) -> str:
    """Undoes in `text` the translation that made `after` of `before`, as far as nobody has edited its statements.

    A declaration that it added stays if a statement that stays uses it.
    """
    old_blocks = parse(before).blocks
    known = {block.text for block in old_blocks}
    # An untranslated statement is known again by its English.
    originals = {_english_in(block.text): block.text for block in old_blocks if any(untranslated(block.statement))}
    written = {block.text for block in parse(after).blocks} - known
    document = parse(text)
    used = {name for block in document.blocks if block.text not in written for name in _names_in(block.text)}
    edits = []
    for block in reversed(document.blocks):
        if block.text not in written:
            continue
        statement = block.statement
        if isinstance(statement, Declaration) and not used.isdisjoint(_declared_by(statement)):
            used |= _names_in(block.text)
        elif original := originals.get(_english_in(block.text)):
            edits.append(Edit(block.span, original))
        else:
            edits.append(removed_statement(document, block))
    return apply_edits(text, edits)


def _english_in(statement: str) -> tuple[str, ...]:
    return tuple(token.strip() for token in tokenize(statement) if token.type == "ENGLISH")


def _names_in(statement: str) -> set[str]:
    return {token.strip("`") for token in tokenize(statement) if token.type in ("NAME", "QUOTED_NAME")}


def _declared_by(declaration: Declaration) -> list[str]:
    if isinstance(declaration, syntax.SymbolDecl):
        return [name.text for name in declaration.names]
    members = declaration.members.items if isinstance(declaration.members, syntax.Members) else ()
    return [name.text for name in (declaration.name, *members) if isinstance(name, syntax.Name)]
