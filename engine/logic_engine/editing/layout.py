"""Where text goes in a file, and what goes with it when it is removed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, takewhile

from logic_checker.checker import Checked
from logic_checker.diagnostics import Diagnostic
from logic_grammar import syntax
from logic_grammar.document import Block, Document
from logic_grammar.text import LINE_END, Edit, Lines, Span

_INDENT = re.compile(r"[\r\n]([^\S\r\n]+)\S")


def touches(one: Span, other: Span) -> bool:
    return one.start <= other.end and other.start <= one.end


def blocks_in(document: Document, span: Span) -> Iterator[Block]:
    """The statements that `span` touches. A selection of whole lines leaves out the one that starts at its end."""
    reached = takewhile(lambda block: block.start < max(span.end, span.start + 1), document.blocks)
    return (block for block in reached if span.start <= block.start + len(block.text))


def block_of(checked: Checked, diagnostic: Diagnostic) -> Block | None:
    return checked.document.block_at(diagnostic.place.span.start)


def line_end(text: str, offset: int) -> int:
    return found.start() if (found := LINE_END.search(text, offset)) else len(text)


def lines_after(end: int, lines: Iterable[str]) -> Edit:
    """New lines below the one that ends at `end`."""
    return Edit(Span(end, end), "".join(f"\n{line}" for line in lines))


def lines_above(document: Document, block: Block, new: Iterable[str]) -> Edit:
    """A paragraph above a statement and the comment on it, but below a comment that heads the file."""
    lines = document.lines
    line = lines.position(block.start).line
    while line > 1 and lines.line(line - 1).startswith("#"):
        line -= 1
    start = lines.starts[line - 1] if line > 1 else block.start
    return Edit(Span(start, start), "".join(f"{each}\n" for each in new) + "\n")


def appended_line(block: Block, line: str) -> Edit:
    """Add a last line to a statement, indented like its others."""
    indent = _INDENT.search(block.text)
    return Edit(Span(block.span.end, block.span.end), f"\n{indent[1] if indent else '  '}{line}")


def removed_statement(document: Document, block: Block) -> Edit:
    ending = LINE_END.match(document.text, block.span.end)
    return Edit(Span(block.start, ending.end() if ending else block.span.end), "")


def removed_item(block: Block, items: Sequence[syntax.Node], index: int) -> Edit:
    """Remove one of several items that commas separate, with its comma."""
    span = items[index].span
    span = Span(items[index - 1].span.end, span.end) if index else Span(span.start, items[1].span.start)
    return Edit(span.shifted(block.start), "")


def replaced_parts(block: Block, parts: Iterable[Edit]) -> tuple[Edit, ...]:
    """Turns edits within a statement, each inside one line, into edits of whole lines of the file.

    A part that is removed takes its spaces along, or its line if nothing else is left there.
    """
    lines, edits = Lines(block.text), []
    for number, group in groupby(sorted(parts), lambda part: lines.position(part.span.start).line):
        old, start = lines.line(number), lines.starts[number - 1]
        new = old
        for span, text in reversed(list(group)):
            before, after = new[: span.start - start], new[span.end - start :]
            new = before + text + after if text else before + after.lstrip()
        end = start + len(old)
        if not new.strip():
            start = lines.starts[number - 2] + len(lines.line(number - 1))
        edits.append(Edit(Span(start, end).shifted(block.start), new.rstrip()))
    return tuple(edits)


def changed_lines(old: str, new: str) -> tuple[Edit, ...]:
    """The edit from `old` to `new` that spares the lines which they start and end with."""
    if old == new:
        return ()
    before, after = (re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text) for text in (old, new))
    head = [line for line, _ in takewhile(lambda pair: pair[0] == pair[1], zip(before, after, strict=False))]
    rest = zip(reversed(before[len(head) :]), reversed(after[len(head) :]), strict=False)
    start = sum(map(len, head))
    kept = sum(len(line) for line, _ in takewhile(lambda pair: pair[0] == pair[1], rest))
    return (Edit(Span(start, len(old) - kept), new[start : len(new) - kept]),)
