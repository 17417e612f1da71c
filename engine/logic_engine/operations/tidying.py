"""Fix and format: rewrite a text without changing what it means."""

from typing import Literal, NamedTuple

from logic_checker.checker import Checked
from logic_checker.diagnostics import Source
from logic_checker.includes import Loader
from logic_engine.editing.autofix import fixed
from logic_engine.editing.layout import blocks_in, changed_lines
from logic_grammar.document import Document
from logic_grammar.formatter import format_text
from logic_grammar.text import Edit, Span


class Tidied(NamedTuple):
    before: str
    text: str
    # The titles of the fixes that were applied.
    titles: tuple[str, ...] = ()

    @property
    def edits(self) -> tuple[Edit, ...]:
        return changed_lines(self.before, self.text)


def fix(source: Source, loader: Loader, previous: Checked | None = None) -> Tidied:
    """Applies the safe fixes. `previous` is an earlier check of the file, which saves time."""
    text, titles = fixed(source, loader, previous)
    return Tidied(source.text, text, tuple(titles))


def reformat(text: str, spelling: Literal["ascii", "unicode"] | None = None) -> Tidied:
    return Tidied(text, format_text(text, spelling))


def reformat_part(document: Document, within: Span) -> list[Edit]:
    """The edits that format only the statements that `within` touches."""
    if not (blocks := list(blocks_in(document, within))):
        return []
    start, old = blocks[0].start, document.text[blocks[0].start : blocks[-1].span.end]
    return [Edit(span.shifted(start), text) for span, text in changed_lines(old, format_text(old).rstrip("\r\n"))]
