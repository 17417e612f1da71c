"""The rows of a `table` statement: which of its tokens are bars, and how its columns are lined up.

Elsewhere `|` and `||` mean `or`, and a line may break anywhere. In a table they divide cells, and a row is one line.
"""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from logic_grammar.words import ASIDES

# The printer imports this module, also in commands that load no parser.
if TYPE_CHECKING:
    from lark import Token

# Markdown's line under the headings. `| - |` is not one: it is a cell that allows anything.
_RULER = re.compile(r"(?=.*--|\S+$)(?:\|+\s*:?-+:?\s*)+\|*")

# A longer cell sticks out of its column, so that it does not push every other row off the screen.
_MAX_ALIGNED_CELL = 48


def with_bars(text: str, tokens: Sequence["Token"]) -> list["Token"]:
    """The tokens of a table, with types that let the grammar see its lines.

    The bar that starts a row becomes a `ROW`, and any other a `BAR`. A line such as `|---|---|` becomes one `RULER`.
    The first token of a row that lacks its opening bar becomes `UNBARRED`, which the grammar never accepts.
    """
    found: list[Token] = []
    is_in_rows = False
    for _, group in groupby(tokens, lambda token: _line_start(text, token)):
        line = list(group)
        code = [token for token in line if token.type not in ASIDES]
        bars = [token for token in code if token in ("|", "||")]
        if code and _RULER.fullmatch(written := text[code[0].start_pos : code[-1].end_pos]):
            ruler = code[0].update("RULER", written)
            ruler.end_pos = code[-1].end_pos
            line[: len(code)] = [ruler]
        elif is_in_rows and code and code[0] not in bars:
            code[0].type = "UNBARRED"
        for bar in bars:
            bar.type = "ROW" if bar is bars[0] else "BAR"
        is_in_rows = is_in_rows or bool(bars)
        found += line
    return found


def _line_start(text: str, token: "Token") -> int:
    newline = text.rfind("\n", 0, token.start_pos)
    return max(newline, text.rfind("\r", newline + 1, token.start_pos))


def lined_up(rows: Sequence[Sequence[str]], conditions: int) -> list[str]:
    """Each row of cells as a line, with the columns aligned and `||` after the first `conditions` of them.

    A row with no cells is drawn as a ruler. `[["a", "bb"], [], ["ccc", "d"]]` with one condition gives:

        | a   || bb |
        |-----||----|
        | ccc || d  |
    """
    columns = (map(_width, column) for column in zip(*filter(None, rows), strict=True))
    widths = [max((each for each in column if each <= _MAX_ALIGNED_CELL), default=1) for column in columns]
    bars = ["||" if index == conditions else "|" for index in range(len(widths))]

    def line(cells: Sequence[str]) -> str:
        if cells:
            padded = [f" {cell}{' ' * (width - _width(cell))} " for cell, width in zip(cells, widths, strict=True)]
        else:
            padded = ["-" * (width + 2) for width in widths]
        return "".join(bar + cell for bar, cell in zip(bars, padded, strict=True)) + "|"

    return [line(cells) for cells in rows]


def _width(cell: str) -> int:
    """How many columns the text takes on a screen, where `東` takes two and a combining accent none."""
    if cell.isascii():
        return len(cell)
    from rich.cells import cell_len  # Only a table with such letters pays for loading it.

    return cell_len(cell)
