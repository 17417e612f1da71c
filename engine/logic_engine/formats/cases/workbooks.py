"""Finds the sheet of cases in a workbook, and reads its cells as a person sees them."""

import csv
import datetime
import io
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import partial
from typing import Any, BinaryIO
from xml.etree import ElementTree

import regex
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from logic_checker.diagnostics import listed
from logic_engine.formats.cases.notation import CURRENCY, cell_text
from logic_engine.runtime.files import UnreadableError
from logic_engine.runtime.tables import Table


def read_worksheet(file: BinaryIO, is_known: Callable[[str], bool], name: str | None) -> tuple[Table, list[str]]:
    """The sheet with this `name`, or else the visible one with the most headings that `is_known` accepts.

    It comes with a sentence about any other sheets that have such a heading. Raises `UnreadableError`, also if no
    `name` is given and another visible sheet looks like a table of cases too.
    """
    try:
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        if name is not None and name not in book.sheet_names:
            raise UnreadableError("unreadable", f"There is no sheet `{name}`. It has {listed(book.sheet_names)}.")
        markup = _Markup(file)
        tables: dict[str, Table] = {}
        for each in book.sheet_names if name is None else [name]:
            rows = _rows(book.get_sheet_by_name(each, load_merged_cells=not markup.is_ods), markup)
            if any(value != "" for row in rows for value in row):
                tables[each] = Table(partial(iter, _as_lines(rows)), is_known)
    except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError, KeyError) as error:
        raise UnreadableError("unreadable", f"The file cannot be read as a workbook: {error}.") from None
    known = {each: sum(map(is_known, table.header.cells)) for each, table in tables.items()}
    hidden = {each.name for each in book.sheets_metadata if each.visible != SheetVisibleEnum.Visible} - {name}
    if not (visible := [each for each in tables if each not in hidden]):
        empty = "Every sheet that is not hidden" if name is None else f"The sheet `{name}`"
        raise UnreadableError("unreadable", f"{empty} is empty.")
    chosen = max(visible, key=known.__getitem__)
    alike = [each for each in visible if known[each] > 1 or 0 < known[each] == known[chosen]]
    if alike[1:]:
        raise UnreadableError(
            "unreadable",
            f"The sheets {listed(alike)} each look like a table of cases. Name one with `--sheet`, or hide the others.",
        )
    others = [each for each in tables if each != chosen and known[each]]
    return tables[chosen], [f"Only the sheet `{chosen}` was run, and not {listed(others, 'or')}."] if others else []


def _rows(sheet: CalamineSheet, markup: "_Markup") -> list[list[Any]]:
    """The values of a sheet, from its first row and column on. A merged cell holds for each cell that it covers."""
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)

    def put(row: int, column: int, value: object) -> None:
        rows.extend([] for _ in range(row + 1 - len(rows)))
        rows[row] += [""] * (column + 1 - len(rows[row]))
        rows[row][column] = value

    height, width = len(rows), max(map(len, rows), default=0)
    for row, column, formula, currency in markup.cells(sheet.name):
        if formula or (row < height and column < width and isinstance(rows[row][column], int | float)):
            put(row, column, formula or currency + _shown(rows[row][column]))
    for (top, left), (bottom, right) in () if markup.is_ods else sheet.merged_cell_ranges:
        if top < height and left < width:
            # What stands alone in its row is a title, and no value for each column.
            is_title = sum(value != "" for value in rows[top]) == 1
            for row in range(top, min(bottom + 1, height)):
                for column in range(left, left + 1 if is_title else min(right + 1, width)):
                    put(row, column, rows[top][left])
    return rows


def _shown(value: object) -> str:
    if isinstance(value, CellError):
        return value.value
    # A spreadsheet shows 15 digits, and so hides what binary fractions add to 0.1 + 0.2.
    exact = Decimal(f"{value:.15g}") if isinstance(value, float) else value
    return " ".join(cell_text(exact.isoformat() if isinstance(exact, datetime.date) else exact).split())


def _as_lines(rows: Sequence[Sequence[object]]) -> list[str]:
    """One line of CSV for each row of a sheet, so that messages give the sheet's own row numbers."""
    text, width = io.StringIO(), max(map(len, rows))
    writer = csv.writer(text, delimiter="\t", quoting=csv.QUOTE_ALL)
    writer.writerows([*map(_shown, row), *[""] * (width - len(row))] for row in rows)
    return text.getvalue().splitlines(keepends=True)


class _Markup:
    """What the XML of a workbook says of its cells, and Calamine does not."""

    def __init__(self, file: BinaryIO) -> None:
        self._archive = archive = zipfile.ZipFile(file) if zipfile.is_zipfile(file) else None
        parts = archive.namelist() if archive else []
        self.is_ods = "content.xml" in parts
        if archive and self.is_ods and re.search(rb'number-rows-spanned="(?!1")', archive.read("content.xml")):
            raise UnreadableError(
                "unreadable",
                "Cells merged over several rows cannot be read from an .ods file. Save it as .xlsx.",
            )
        self._paths: dict[str, str] = {}
        if not (archive and "xl/workbook.xml" in parts):
            return
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        paths = {link.get("Id"): "xl/" + link.get("Target", "").lstrip("/").removeprefix("xl/") for link in links}
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        for sheet in book.iterfind(".//{*}sheet"):
            self._paths |= {sheet.get("name", ""): paths[id_] for key, id_ in sheet.items() if key.endswith("}id")}
        # A program that cannot compute formulas may save 0 for each, and ask the spreadsheet to compute them.
        is_uncomputed = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iterfind("{*}calcPr"))
        self._no_values = ("", "0") if is_uncomputed else ("",)
        self._currencies = _currencies(archive.read("xl/styles.xml")) if "xl/styles.xml" in parts else {}

    def cells(self, sheet: str) -> Iterator[tuple[int, int, str, str]]:
        """The row and column of each cell that its value misrepresents, with either its formula or its currency.

        A formula with no saved value would pass for an empty cell, and dollars would be added to euros.
        """
        if not (self._archive and sheet in self._paths):
            return
        text = self._archive.read(self._paths[sheet])
        # Most sheets have neither, and need not be parsed a second time.
        if not (self._currencies or re.search(rb"[<:]f[ >/]", text)):
            return
        row = 0
        for cells in ElementTree.fromstring(text).iterfind(".//{*}row"):
            # A row or a cell with no stated place follows the one before it.
            row, column = int(cells.get("r", row + 1)), 0
            for cell in cells.iterfind("{*}c"):
                letters = cell.get("r", "").rstrip("0123456789")
                column = sum((ord(each) - ord("A") + 1) * 26**n for n, each in enumerate(letters[::-1])) or column + 1
                formula = cell.findtext("{*}f")
                if formula is not None and cell.get("t") != "str" and cell.findtext("{*}v", "") in self._no_values:
                    yield row - 1, column - 1, f"={formula}", ""
                elif currency := self._currencies.get(cell.get("s", "0")):
                    yield row - 1, column - 1, "", currency


def _currencies(styles: bytes) -> Mapping[str, str]:
    """The currency that each style shows, by the style's number, if the workbook has several currencies."""
    root = ElementTree.fromstring(styles)
    # In `[$€-407]` and `[$-409]`, the `$` only opens the brackets.
    codes = {
        each.get("numFmtId"): each.get("formatCode", "").replace("[$", "[") for each in root.iterfind(".//{*}numFmt")
    }
    shown = (regex.search(CURRENCY, codes.get(each.get("numFmtId"), "")) for each in root.iterfind("{*}cellXfs/{*}xf"))
    found = {str(number): currency[0] for number, currency in enumerate(shown) if currency}
    return found if len(set(found.values())) > 1 else {}
