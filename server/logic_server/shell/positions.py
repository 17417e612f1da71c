"""Offsets and paths, as the protocol's positions and URIs.

pygls has its own conversions, but they end a line at U+2028 or a form feed, which the protocol does not.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from lsprotocol import types
from pygls.uris import to_fs_path

from logic_checker.diagnostics import Source
from logic_engine.runtime.files import identity
from logic_grammar.text import LINE_END, Edit, Span, line_end_of

# Python's codec for each encoding, and the bytes in one of its units.
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@dataclass(frozen=True)
class Positions:
    """Converts between offsets in one text and the protocol's positions, whose columns count `encoding` units."""

    source: Source
    encoding: str

    def length(self, start: int, end: int) -> int:
        """The length of the text between two offsets, in the encoding's units."""
        text = self.source.text
        if text.isascii():
            return end - start
        codec, unit = _CODECS[self.encoding]
        return len(text[start:end].encode(codec, "replace")) // unit

    def position(self, offset: int) -> types.Position:
        line, column = self.source.lines.position(offset)
        return types.Position(line - 1, self.length(offset - column + 1, offset))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.start), self.position(span.end))

    def offset(self, position: types.Position) -> int:
        """A position past the end of its line or of the text means that end."""
        lines = self.source.lines
        if position.line >= len(lines.starts):
            return len(lines.text)
        codec, unit = _CODECS[self.encoding]
        before = lines.line(position.line + 1).encode(codec, "replace")[: position.character * unit]
        return lines.starts[position.line] + len(before.decode(codec, "ignore"))

    def span(self, where: types.Range) -> Span:
        return Span(*sorted((self.offset(where.start), self.offset(where.end))))

    def edits(self, edits: Iterable[Edit]) -> list[types.TextEdit]:
        line_end = line_end_of(self.source.text)
        ordered = sorted(edits, key=lambda edit: edit.span)
        return [types.TextEdit(self.range(span), LINE_END.sub(line_end, text)) for span, text in ordered]

    def changed(self, changes: Sequence[types.TextDocumentContentChangeEvent]) -> Source:
        """The source after the editor's changes, each of which refers to the text that the one before left."""
        source = self.source
        for change in changes:
            span = Span(0, len(source.text))
            if isinstance(change, types.TextDocumentContentChangePartial):
                span = Positions(source, self.encoding).span(change.range)
            source = Source(source.path, source.text[: span.start] + change.text + source.text[span.end :])
        return source


def key_of(uri: str) -> str:
    """The key of a document in `Server.buffers`, which is the same for every spelling, such as `C:` and `c%3A`."""
    return to_fs_path(uri) or uri


def path_of(uri: str, folders: Sequence[Path]) -> str:
    """The path for a URI. A buffer that is no file gets one in the first folder, from where it can include files."""
    return identity(to_fs_path(uri) or (folders[0] if folders else Path()) / quote(uri, safe="")[-200:])


def uri_of(path: str, folders: Sequence[Path]) -> str:
    """The URI for a path, by way of the folder as the editor names it, which may be a link, so no file opens twice."""
    for folder in folders:
        if Path(path).is_relative_to(real := identity(folder)):
            return (folder / Path(path).relative_to(real)).as_uri()
    return Path(path).as_uri()
