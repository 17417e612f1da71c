"""Gives every form of table as a header and rows of text: CSV, a workbook, JSON, and mappings that a program holds."""

import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import chain
from typing import BinaryIO

from logic_engine.formats.cases.notation import cell_text
from logic_engine.runtime.files import UnreadableError, data_lines, open_data
from logic_engine.runtime.tables import CsvRow, Table


@dataclass(frozen=True)
class Worksheet:
    """One sheet of a workbook, which is given by its path or its bytes."""

    book: str | bytes
    name: str


@dataclass(frozen=True)
class CopiedRows:
    """Mappings whose cells come from a table. Its `delimiter` helps to tell what a number such as `1.500` is."""

    rows: Sequence[Mapping[str, object]]
    delimiter: str


# The path of a file, the bytes of one, a sheet of one, or a mapping from headings to values for each case.
Cases = str | bytes | Worksheet | CopiedRows | Sequence[Mapping[str, object]]
# Stands in the cell that names a member of a list, if the member has no `id`. No text holds this character.
NAMELESS = "\0"

# How `.xlsx` and `.ods` files start, and how `.xls` files do.
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# A title such as "[Draft] Claims" starts no JSON.
_JSON_START = re.compile(r"""\[\s*([{\]]|$)|\{\s*(["'}]|\w+\s*:|$)""")
_BETWEEN_ITEMS = re.compile(r"\s*(,\s*)?")


def read_sheet(
    cases: Cases, is_known: Callable[[str], bool], list_named: Callable[[str], object]
) -> "tuple[Table | Objects, list[str]]":
    """The rows, in whichever form they come, and a sentence for each part that was passed over.

    `is_known` tells the headings that mean something, and `list_named` gives the list that a key stands for, if any.
    Raises `UnreadableError`.
    """
    cases, sheet = (cases.book, cases.name) if isinstance(cases, Worksheet) else (cases, None)
    if not isinstance(cases, str | bytes):
        copied = cases if isinstance(cases, CopiedRows) else CopiedRows(cases, ",")
        # A program's rows count their lines as if a header stood above them.
        return Objects(lambda: enumerate(copied.rows, 2), list_named, copied.delimiter), []
    opened: Callable[[], BinaryIO] = partial(open_data, cases) if isinstance(cases, str) else partial(io.BytesIO, cases)
    with opened() as file:
        if file.read(4) in _WORKBOOK_STARTS:
            from logic_engine.formats.cases.workbooks import read_worksheet

            return read_worksheet(file, is_known, sheet)
    if sheet is not None:
        raise UnreadableError("unreadable", f"This is no workbook, so it has no sheet `{sheet}`.")
    lines = data_lines(opened)
    if _JSON_START.match(next(filter(None, map(str.strip, lines())), "")):
        return Objects(partial(_json_items, lines), list_named), []
    return Table(lines, is_known), []


class Objects:
    """Cases as JSON objects or mappings. `items` gives each with its line, and starts anew for each pass.

    The header has every key that some object has. A list becomes the rows that a spreadsheet would have for it, so
    `{"bags": [{"weight": 23}, {"weight": 9}]}` is one row for the case and two under `bags.id` and `bags.weight`.
    """

    def __init__(
        self,
        items: Callable[[], Iterable[tuple[int, object]]],
        list_named: Callable[[str], object],
        delimiter: str = ",",
    ) -> None:
        self._items, self._list_named, self.delimiter = items, list_named, delimiter
        # For each heading, the first line that has it.
        self.lines: dict[str, int] = {}
        # For each list, the key that first named it, since `bags` and `Bag` are the same.
        self.list_keys: dict[object, str] = {}
        for line, item in items():
            for heading in chain.from_iterable(self._flattened(item)[0]):
                self.lines.setdefault(heading, line)
        if not any(heading.casefold() == "id" for heading in self.lines):
            self.lines = {"id": min(self.lines.values(), default=1), **self.lines}
        self.header = CsvRow(min(self.lines.values()), list(self.lines))

    def rows(self) -> Iterator[CsvRow]:
        """One for each object, as if it were a row of a spreadsheet."""
        return (rows[0] for rows in self.groups())

    def groups(self) -> Iterator[list[CsvRow]]:
        """The rows of each case."""
        headings = list(self.lines)
        for line, item in self._items():
            parts, fault = self._flattened(item)
            rows = [[cell_text(part[each]) if each in part else "" for each in headings] for part in parts]
            yield [CsvRow(line, cells, fault) for cells in rows]

    def _flattened(self, item: object) -> tuple[list[dict[str, object]], str]:
        """The values by heading, first of the case and then of each member of its lists, and any fault."""
        if not isinstance(item, Mapping):
            return [{}], str(item) if isinstance(item, ValueError) else 'A case is an object, such as `{"id": 1}`.'
        parts: list[dict[str, object]] = [{}]
        for key, value in zip(map(str, item), item.values(), strict=True):
            named = self._list_named(key)
            if not named or isinstance(value, str | Mapping) or not isinstance(value, Iterable):
                if not named or cell_text(value):
                    parts[0][key] = value
                continue
            key = self.list_keys.setdefault(named, key)
            parts[0][f"{key}.id"] = None
            for member in value:
                fields = member if isinstance(member, Mapping) else {"id": member}
                if not isinstance(member, Mapping | str):
                    return parts[:1], f"Each member of `{key}` is an object or a name, and one is `{member}`."
                part = {f"{key}.{'id' if str(name).casefold() == 'id' else name}": fields[name] for name in fields}
                parts.append(part | {f"{key}.id": cell_text(part.get(f"{key}.id")) or NAMELESS})
        return parts, ""


def _json_items(lines: Callable[[], Iterable[str]]) -> Iterator[tuple[int, object]]:
    """Each value with its line. In JSON Lines, one that cannot be read is a `ValueError` that says why."""
    decoder = json.JSONDecoder(parse_float=Decimal, object_pairs_hook=_without_repeats)
    filled = ((number, line) for number, line in enumerate(lines(), 1) if line.strip())
    first = next(filled)
    if first[1].lstrip().startswith("[") or not first[1].rstrip().endswith("}"):
        yield from _items_of_whole_text("".join(lines()), decoder)
        return
    for number, line in chain([first], filled):
        try:
            yield number, decoder.decode(line)
        except (ValueError, RecursionError) as error:
            yield number, ValueError(_json_fault(error))


def _items_of_whole_text(text: str, decoder: json.JSONDecoder) -> Iterator[tuple[int, object]]:
    """Those of an array, or objects that follow each other and take several lines each."""
    is_array, end = text.lstrip().startswith("["), len(text.rstrip())
    if is_array and text[end - 1] != "]":
        raise UnreadableError("unreadable", "The file starts a JSON array with `[`, and does not end with its `]`.")
    offset, counted_to, line = text.index("[") + 1 if is_array else 0, 0, 1
    while (gap := _BETWEEN_ITEMS.match(text, offset)) and gap.end() < end - is_array:
        line, counted_to = line + text.count("\n", counted_to, gap.end()), gap.end()
        try:
            item, offset = decoder.raw_decode(text, gap.end())
        except (ValueError, RecursionError) as error:
            raise UnreadableError(
                "unreadable", f"Line {getattr(error, 'lineno', line)}: {_json_fault(error)}"
            ) from None
        yield line, item


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if len(found := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise _RepeatedKeyError(f"An object has the key `{key}` twice.")
    return found


class _RepeatedKeyError(ValueError):
    """Python would keep the last value and drop the others."""


def _json_fault(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"This is not valid JSON at character {error.colno}: {error.msg.removesuffix(' at')}."
    return str(error) if isinstance(error, _RepeatedKeyError) else "This JSON is too deep, or has too long a number."
