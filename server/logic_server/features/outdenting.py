"""Editors keep the indentation on Enter, which would make the next statement a part of the last one."""

import re
from collections.abc import Iterator

from logic_grammar.text import Edit, Lines, Span
from logic_grammar.words import KEYWORDS, STATEMENT_KEYWORDS

# The words that are not reserved count once what follows them could not follow a name.
_NOT_RESERVED = (
    r"closed\s+(?:pred|sort)",
    r"(?:assume|default)\s+\w+\s*:",
    r"(?:assume\s+default|table|default)\s+(?!(?:and|or|xor|in|by|after|then|else|discharges|alternative)\b)\w+",
)
_STARTS = (*(word for word in STATEMENT_KEYWORDS if word in KEYWORDS), *_NOT_RESERVED)
_INDENTED_STATEMENT = re.compile(rf"\s+(?=(?:{'|'.join(_STARTS)})\s)")


def outdents(lines: Lines, offset: int, *, has_ended_line: bool) -> Iterator[Edit]:
    """After a space or an Enter: moves the statement that is being typed to column 0, and a new line with it."""
    here = lines.position(offset).line
    typed = max(1, here - has_ended_line)
    if indentation := _INDENTED_STATEMENT.match(lines.line(typed)):
        yield Edit(Span(*indentation.span()).shifted(lines.starts[typed - 1]), "")
        if typed != here and lines.line(here).isspace():
            yield Edit(Span(0, len(lines.line(here))).shifted(lines.starts[here - 1]), "")
