"""Offsets, positions and edits. Offsets count code points; only CR, LF and CRLF end a line."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from itertools import accumulate
from operator import add
from typing import NamedTuple

LINE_END = re.compile(r"\r\n?|\n")


class Span(NamedTuple):
    start: int
    end: int

    def shifted(self, by: int) -> "Span":
        return Span(self.start + by, self.end + by)

    def of(self, text: str) -> str:
        return text[self.start : self.end]


class Position(NamedTuple):
    """A line and a column, which both count from 1."""

    line: int
    column: int


class Edit(NamedTuple):
    span: Span
    text: str


class Lines:
    """Converts between offsets and positions in one text."""

    def __init__(self, text: str) -> None:
        self.text = text
        # With line ends of the same lengths, all ending in LF. This runs on every keystroke, and `split` is quick.
        lines = (text.replace("\r\n", " \n").replace("\r", "\n") if "\r" in text else text).split("\n")
        self.starts: list[int] = list(map(add, accumulate(map(len, lines), initial=0), range(len(lines))))

    def position(self, offset: int) -> Position:
        line = bisect_right(self.starts, offset)
        return Position(line, offset - self.starts[line - 1] + 1)

    def line(self, number: int) -> str:
        """The text of a line, without its line end."""
        end = self.starts[number] if number < len(self.starts) else len(self.text)
        return self.text[self.starts[number - 1] : end].rstrip("\r\n")


def line_end_of(text: str) -> str:
    """The line end that new lines in `text` should have."""
    first = LINE_END.search(text)
    return first[0] if first else "\n"


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits that do not overlap. Inserted lines get the text's own line ends."""
    line_end = line_end_of(text)
    pieces, done = [], 0
    for span, replacement in sorted(edits, key=lambda edit: edit.span):
        if span.start < done:
            raise ValueError(f"edits overlap at offset {span.start}")
        pieces += [text[done : span.start], LINE_END.sub(line_end, replacement)]
        done = span.end
    return "".join([*pieces, text[done:]])
