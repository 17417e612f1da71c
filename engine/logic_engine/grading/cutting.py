"""Cuts a written argument into passages: its numbered items, or else its sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from logic_engine.english.sentences import split_sentences
from logic_grammar.text import LINE_END

_MARKUP = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"^\s*(?:```+ ?[\w+-]*\s*|[-=*_|:\s]{3,})$|```+|</?(?:think|thinking|reasoning|br)>|\ufeff", ""),
        (r"^\s*\|([^|]+)\|([^|]+)\|\s*$", r"- \1: \2"),
        (r"^\s*(?:>\s*)+|[│┌]", " "),
        (r"\\(?:text|textbf|mathrm|mathbf)\{([^{}]*)\}", r"\1"),
        (r"^\W*(?:\\boxed\{([^{}]*)\}|<answer>(.*)</answer>)\W*$", r"Answer: \1\2"),
        (r"\\boxed\{([^{}]*)\}", r"\1"),
        (r"\\(?:to|[rR]ightarrow|implies)\b", "→"),
        (r"\*\*|(?<!\w)__|__(?!\w)|\\[][()]|\$(?!\d)|[✓✔✅]", ""),
        (r"(?<![\w*])([*_])(?=\S)([^*_]+)(?<=\S)\1(?![\w*])", r"\2"),
    )
]
_HEADING = re.compile(r"#+\s+")
_NUMBERED = re.compile(r"step\s+(\d{1,4})\s*(?:[:.)–—-]|$)\s*|\(?(\d{1,4})[.)](?:\s+|$)", re.IGNORECASE)
_BULLET = re.compile(r"[-*•+–]\s+")
_ITEM_WITHIN = re.compile(r"(?<=[.!?:])\s+(?=Step \d+[:.]|\d{1,2}[.)] [A-Z])")
# A full stop inside one of these ends no sentence.
_QUOTED = re.compile(r'`[^`]*`|“[^”]*”|"[^"]*"|\([^()]*\)')
# Stands in for the spaces within a quotation, so that the sentence splitter does not cut there.
_GLUE = "\ue000"


@dataclass
class Paragraph:
    """One passage of the argument: a numbered item, or else one unwrapped line.

    `line` is where it starts, and `paragraph` counts the blank lines above it. `number` is the one that its author gave
    it. `lines` has the sentences of each of its lines.
    """

    line: int
    paragraph: int
    number: int | None = None
    is_heading: bool = False
    lines: list[list[str]] = field(default_factory=list)


@dataclass(frozen=True)
class _Line:
    at: int
    paragraph: int
    text: str
    number: int | None
    indent: int
    is_bullet: bool
    is_heading: bool


def passages(text: str) -> list[Paragraph]:
    """Cuts the text into passages.

    A numbered item takes in all up to the next number, or if it is the last, what is indented below it.
    """
    lines, found = _unwrapped(text), list[Paragraph]()
    index = 0
    while index < len(lines):
        first = lines[index]
        end = _end_of_item(lines, index) if first.number is not None else index + 1
        sentences = [_sentences(line.text) for line in lines[index:end]]
        found.append(Paragraph(first.at, first.paragraph, first.number, first.is_heading, sentences))
        index = end
    return found


def _end_of_item(lines: list[_Line], start: int) -> int:
    """The index of the first line after the numbered item at `start`."""
    item = lines[start]
    assert item.number is not None
    rest = range(start + 1, len(lines))
    following = next((at for at in rest if lines[at].number is not None and lines[at].indent <= item.indent), None)
    if following is not None and lines[following].number == item.number + 1:
        return following

    def is_outside(line: _Line) -> bool:
        is_titled = item.is_heading or (
            not re.search(r"[.!?”\")]$", item.text) and (item.indent < 0 or ":" in item.text)
        )
        is_below = is_titled and line.number is None and line.paragraph == lines[start + 1].paragraph
        return not (
            line.indent > max(item.indent, 0) or (line.is_bullet and line.paragraph == item.paragraph) or is_below
        )

    return next((at for at in rest if is_outside(lines[at])), len(lines))


def _unwrapped(text: str) -> list[_Line]:
    """The lines of the text, with each one that only continues a sentence joined to the one before."""
    lines: list[_Line] = []
    for line in _lines(text):
        is_marked = line.number is not None or line.is_bullet or line.is_heading
        is_open = bool(lines) and lines[-1].paragraph == line.paragraph and re.search(r"[\w,]$", lines[-1].text)
        is_long = bool(lines) and len(lines[-1].text) > 60
        if is_open and not is_marked and (line.text[:1].islower() or is_long) and not re.search("[=<>]", line.text):
            lines[-1] = replace(lines[-1], text=f"{lines[-1].text} {line.text}")
        else:
            lines.append(line)
    return lines


def _lines(text: str) -> Iterator[_Line]:
    """The lines that are not blank, without markup, bullets or numbers. Items that share a line are split."""
    paragraph = 0
    for at, whole in enumerate(LINE_END.split(text), 1):
        for pattern, replacement in _MARKUP:
            whole = pattern.sub(replacement, whole)
        paragraph += not whole.strip()
        indent = len(whole) - len(whole.lstrip())
        for line in filter(None, _ITEM_WITHIN.split(" ".join(whole.split()))):
            heading = _HEADING.match(line)
            bullet = _BULLET.match(line := line[heading.end() if heading else 0 :])
            item = _NUMBERED.match(line := line[bullet.end() if bullet else 0 :])
            number = int(item[1] or item[2]) if item else None
            # "Step 2" stands above any list of plain numbers within it.
            depth = -1 if item and item[1] else indent
            yield _Line(at, paragraph, line[item.end() if item else 0 :], number, depth, bool(bullet), bool(heading))


def _sentences(line: str) -> list[str]:
    glued = _QUOTED.sub(lambda quoted: quoted[0].replace(" ", _GLUE), line)
    return [sentence.replace(_GLUE, " ") for sentence in split_sentences(glued)]
