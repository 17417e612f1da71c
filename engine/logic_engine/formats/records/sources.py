"""The values of a file of records: JSON, JSON Lines, or the rows of a table."""

import ast
import json
import re
import warnings
from collections import defaultdict
from contextlib import suppress
from typing import Any, NamedTuple

from logic_engine.formats.records.keys import ALL_SPELLINGS, Layout, plain
from logic_engine.runtime.errors import UsageError
from logic_engine.runtime.files import UnreadableError, lines_of
from logic_engine.runtime.tables import Table

# Around the values: code fences, comments, and the byte-order marks of files that were joined.
_GAP = re.compile(r"(?:[\s\ufeff]+|(?:```|#|//)[^\r\n]*)++")
_QUOTED = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""")
# NumPy prints a list with no commas, which Python would read as one long text.
_BARE_LIST = re.compile(rf"\[(?:\s*+(?:{_QUOTED.pattern}))++\s*+\]")


class BrokenRow(NamedTuple):
    fault: str
    cells: list[str]


def looks_like_records(text: str, origin: str = "", layout: Layout | None = None) -> bool:
    return _is_json(text) or _is_table(text, origin, layout or Layout())


def values_in(text: str, origin: str, layout: Layout) -> list[Any]:
    """Parses a file into one value for each record or row. `origin` names the file in errors."""
    if _is_json(text) or not _is_table(text, origin, layout):
        return _json_values(text, origin)
    try:
        table = _table(text, layout)
        # What is as wide as the header is no title.
        width = sum(map(bool, table.header.cells))
        above = [row for row in table.rows_above() if sum(map(bool, row.cells)) >= width > 1]
        return [BrokenRow(f"line {line} stands above the header", list(cells)) for line, cells, _ in above] + [
            BrokenRow(f"line {line} cannot be read. {fault.removesuffix('.')}", list(cells))
            if fault
            else _row(list(zip(table.header.cells, cells, strict=True)))
            for line, cells, fault in table.rows()
        ]
    except UnreadableError as error:
        raise UsageError(f"{origin}: {error}") from None


def _is_json(text: str) -> bool:
    start = _next_value(text, 0)
    return start == len(text) or text[start] in "[{"


def _json_values(text: str, origin: str) -> list[Any]:
    decoder, values, offset = json.JSONDecoder(object_pairs_hook=_object), [], 0
    try:
        while (start := _next_value(text, offset)) < len(text):
            value, offset = decoder.raw_decode(text, start)
            values += value if isinstance(value, list) else [value]
    except json.JSONDecodeError as error:
        raise UsageError(f"{origin}:{error.lineno}:{error.colno}: this is not valid JSON: {error.msg}.") from None
    except _RepeatedKeyError as error:
        line = text.count("\n", 0, start) + 1
        raise UsageError(f"{origin}: from line {line} on, an object has the key `{error}` twice.") from None
    except (RecursionError, ValueError):
        raise UsageError(f"{origin}: this JSON is nested too deeply, or has a number that is too long.") from None
    return values


class _RepeatedKeyError(Exception):
    """JSON readers keep only the last value of a key, which would lose premises unseen."""


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    for key, value in pairs if len(found) < len(pairs) else ():
        if found[key] != value:
            raise _RepeatedKeyError(key)
    return found


def _next_value(text: str, offset: int) -> int:
    return gap.end() if (gap := _GAP.match(text, offset)) else offset


def _is_table(text: str, origin: str, layout: Layout) -> bool:
    """Tells a table by its file's name, or by a first line with two headings that are known keys."""
    cells = re.split(r"[,;\t|]", text.lstrip()[:10_000].partition("\n")[0])
    return origin.lower().endswith((".csv", ".tsv")) or sum(_is_heading(cell, layout) for cell in cells) > 1


def _is_heading(cell: str, layout: Layout) -> bool:
    pointed = (plain(name) for each in layout.pointers for name in (each.rest, each.rest.partition(".")[0]))
    return plain(cell) in ALL_SPELLINGS or plain(cell) in pointed


def _table(text: str, layout: Layout) -> Table:
    return Table(lambda: lines_of(text), lambda cell: _is_heading(cell, layout))


def _row(cells: list[tuple[str, str]]) -> dict[str, Any]:
    """Columns that share a heading make a list. A first one with no heading only numbers the rows."""
    columns = defaultdict(list)
    for number, (heading, cell) in enumerate(cells, 1):
        if heading or not cell.isdecimal():
            columns[heading or f"column {number}"].append(_cell_value(cell))
    return {heading: found[0] if len(found) == 1 else [*filter(None, found)] for heading, found in columns.items()}


def _cell_value(cell: str) -> Any:
    """A list or an object in a cell is written as JSON, or as Python prints it."""
    if cell[:1] + cell[-1:] not in ("[]", "{}"):
        return cell
    with suppress(ValueError, RecursionError):
        return json.loads(cell)
    literal = f"[{', '.join(_QUOTED.findall(cell))}]" if _BARE_LIST.fullmatch(cell) else cell
    with (
        suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        return json.loads(json.dumps(ast.literal_eval(literal)))
    return cell
