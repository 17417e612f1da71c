"""CSV as spreadsheets save it, and CSV that is safe to open in one."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, takewhile
from typing import NamedTuple

from logic_checker.diagnostics import counted
from logic_engine.runtime.files import UnreadableError

# A table of one column shows none, and then the first is taken, so that a decimal comma splits nothing.
_DELIMITERS = ";,\t|"
_MAX_ROWS_ABOVE_HEADER = 30
_MAX_LINES_SEARCHED = 10_000
# Where a spreadsheet may start a cell, whichever delimiter it takes, and find a formula there.
_FORMULA_START = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[\s\"]*[=+\-@\uff1d\uff0b\uff0d\uff20])")
# What most cells are. It needs neither quotes nor an apostrophe.
_HARMLESS = re.compile(r"\w[\w./ -]*")
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?", re.ASCII)


class CsvRow(NamedTuple):
    """`line` is where it starts. With a `fault`, which gives the cause, its cells cannot be matched to columns."""

    line: int
    cells: Sequence[str]
    fault: str = ""


class Table:
    """`lines` reads the text from its start, once for each pass, so that no table is held whole.

    The header is found among titles and empty rows, and the delimiter with it, by the names that `is_known` accepts.
    This and each pass raise `UnreadableError`.
    """

    def __init__(self, lines: Callable[[], Iterable[str]], is_known: Callable[[str], bool]) -> None:
        self._lines = lines
        tops = [
            (row, delimiter)
            for delimiter in _DELIMITERS
            for row in islice(_records(islice(lines(), _MAX_LINES_SEARCHED), delimiter), _MAX_ROWS_ABOVE_HEADER + 1)
            if row.fault or "".join(row.cells).strip(_DELIMITERS)
        ]
        if not tops:
            is_long = any(islice(lines(), _MAX_LINES_SEARCHED, _MAX_LINES_SEARCHED + 1))
            empty = f"The table's first {_MAX_LINES_SEARCHED:,} lines are empty." if is_long else "The table is empty."
            raise UnreadableError("unreadable", empty)
        self.header, self.delimiter = _header_among(tops, is_known)
        if self.header.fault:
            raise UnreadableError("unreadable", f"Line {self.header.line} cannot be read. {self.header.fault}")

    def rows_above(self) -> list[CsvRow]:
        """Those above the header that are not empty, such as titles."""
        return list(takewhile(lambda row: row.line < self.header.line, _records(self._lines(), self.delimiter)))

    def rows(self) -> Iterator[CsvRow]:
        """Those below the header that are not empty, each with as many cells as the header, or else with a fault."""
        width = len(self.header.cells)
        for row in self._body():
            # A lost or a stray delimiter moves the cells after it, so only padding that is the table's habit passes.
            is_padded = len(row.cells) == self._usual_width and not any(row.cells[width:])
            if len(row.cells) == width or row.fault:
                yield row
            elif is_padded and not any(self.header.cells[len(row.cells) :]):
                yield row._replace(cells=[*row.cells, *[""] * width][:width])
            else:
                hint = f" Quote a cell that holds a `{self.delimiter}`." if len(row.cells) > width else ""
                yield row._replace(fault=f"It has {counted(len(row.cells), 'cell')}, and the header {width}.{hint}")

    @cached_property
    def _usual_width(self) -> int:
        return Counter(len(row.cells) for row in self._body()).most_common(1)[0][0]

    def _body(self) -> Iterator[CsvRow]:
        return (row for row in _records(self._lines(), self.delimiter) if row.line > self.header.line)


def _records(lines: Iterable[str], delimiter: str) -> Iterator[CsvRow]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            cells = [cell.strip() for cell in next(reader)]
        except StopIteration:
            return
        except csv.Error as error:
            lost = f", so all to line {reader.line_num} is passed over" if reader.line_num > line else ""
            yield CsvRow(line, [], f"A quote is not closed where its cell ends, or a cell is huge ({error}){lost}.")
        else:
            if any(cells):
                yield CsvRow(line, cells)


def _header_among(tops: Sequence[tuple[CsvRow, str]], is_known: Callable[[str], bool]) -> tuple[CsvRow, str]:
    """The first row with several known names is the header. Failing that, the fullest with one, or with none.

    Each row comes with the delimiter at which it was cut. A name is slow to look up, so no row below that one is tried.
    """
    best, best_likeness = tops[0], (-1, 0, 0)
    for row, delimiter in sorted(tops, key=lambda top: top[0].line):
        if best_likeness[0] == 2 and row.line > best[0].line:
            break
        filled = [cell for cell in row.cells if cell]
        known = sum(map(is_known, filled))
        likeness = (2, -row.line, known) if known > 1 else (known, len(filled), -row.line)
        if likeness > best_likeness:
            best, best_likeness = (row, delimiter), likeness
    return best


def csv_line(cells: Iterable[str]) -> str:
    """Text that a spreadsheet would run as a formula gets the apostrophe that keeps it text."""
    cells = list(cells)
    if all(map(_HARMLESS.fullmatch, cells)):
        return ",".join(cells)
    line = io.StringIO()
    csv.writer(line).writerow(
        cell if _NEGATIVE_NUMBER.fullmatch(cell) else _FORMULA_START.sub("'", cell) for cell in cells
    )
    return line.getvalue().removesuffix("\r\n")
