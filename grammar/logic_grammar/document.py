"""Cuts a file into statements, so that one broken statement hides no other and an edit re-parses only one."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from logic_grammar.parser import parse_statement, tokenize
from logic_grammar.syntax import Statement
from logic_grammar.text import Lines, Span

# A line that is not blank or a comment, and the indented lines below it. Blank lines and comments in
# column 0 belong to the statement only if an indented line of code or English follows them.
_STATEMENT = re.compile(
    r"""(?:(?<![^\r\n])(?!\A\ufeff)|(?<=\A\ufeff)) [^\S\r\n]*+ [^\s\#] [^\r\n]*+
        (?: (?:[\r\n]++ [^\S\r\n]*+ (?:\#[^\r\n]*+)?+)+? (?<=[^\S\r\n]) [^\s\#] [^\r\n]*+ )*+
        (?: (?:\r\n?|\n) [^\S\r\n]++ \# [^\r\n]*+ )*+""",
    re.VERBOSE,
)
_DECLARES_NOTHING = re.compile(r"(?:fact|rule|assume|default|table|query|choice|plan) |:::[^\r\n]*+\Z")
_IGNORE = re.compile(r"#\s*logic:\s*ignore\[([^\]]*)\]")


class Block(NamedTuple):
    """A statement and where it stands. The statement's spans count from `start`."""

    start: int
    text: str
    statement: Statement

    @property
    def span(self) -> Span:
        return Span(self.start, self.start + len(self.text))

    def ignored_codes(self) -> set[str]:
        """The codes named by `# logic: ignore[...]` comments in this statement."""
        if not _IGNORE.search(self.text):
            return set()
        comments = (token for token in tokenize(self.text) if token.type == "COMMENT")
        return {code.strip() for comment in comments for codes in _IGNORE.findall(comment) for code in codes.split(",")}


@dataclass(frozen=True)
class Document:
    text: str
    blocks: tuple[Block, ...]

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text)

    def count_before(self, offset: int) -> int:
        """How many statements start before `offset`."""
        return bisect_left(self.blocks, offset, key=lambda block: block.start)

    def block_at(self, offset: int) -> Block | None:
        index = self.count_before(offset + 1)
        return self.blocks[index - 1] if index and offset <= self.blocks[index - 1].span.end else None

    def indexes_starting_with(self, word: str) -> Iterator[int]:
        """The indexes of the blocks that start with `word`. Searching the text is far quicker than trying each."""
        for match in re.finditer(re.escape(word), self.text):
            index = self.count_before(match.start())
            if index < len(self.blocks) and self.blocks[index].start == match.start():
                yield index


def parse(text: str, previous: Document | None = None) -> Document:
    """Parse a file. Only the part that differs from `previous` is read again."""
    previous = previous or Document("", ())
    old, shift = previous.blocks, len(text) - len(previous.text)
    if previous.text == text:
        return previous
    # Where a statement ends depends on the next one's first character, so the last to start unchanged is read too.
    first = max(0, previous.count_before(_shared_length(text, previous.text)) - 1)
    last = max(first, previous.count_before(len(previous.text) - _shared_length(text[::-1], previous.text[::-1])))
    known = {block.text: block.statement for block in old[first : last + 1]}
    blocks = list(old[:first])
    for match in _STATEMENT.finditer(text, old[first].start if first else 0):
        index = previous.count_before(match.start() - shift)
        if last <= index < len(old) and old[index].start + shift == match.start():
            blocks += _shifted(old[index:], shift)
            break
        blocks.append(Block(match.start(), source := match[0], known.get(source) or parse_statement(source)))
    return Document(text, tuple(blocks))


def parse_excerpt(text: str, within: Span | None) -> Document:
    """The statements that others can depend on, those that start in a span, and the last one before it."""
    matches = list(_STATEMENT.finditer(text))
    first, last = (bisect_right(matches, offset, key=re.Match.start) for offset in within or (-1, -1))
    wanted = range(first - 1, last)
    kept = [match for index, match in enumerate(matches) if index in wanted or not _DECLARES_NOTHING.match(match[0])]
    return Document(text, tuple([Block(match.start(), match[0], parse_statement(match[0])) for match in kept]))


def _shifted(blocks: Sequence[Block], by: int) -> list[Block]:
    """The blocks, moved by an offset. This runs on every keystroke, and calling `Block` would double its time."""
    make = tuple.__new__
    return [make(Block, (block.start + by, block.text, block.statement)) for block in blocks]


def _shared_length(one: str, other: str) -> int:
    """The length of the longest common prefix. Comparing slices is far quicker than comparing characters."""
    return bisect_left(range(1, len(other) + 1), True, key=lambda length: not one.startswith(other[:length]))
