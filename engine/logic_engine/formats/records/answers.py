"""A table as the answer, as a puzzle's solution is published."""

from typing import Any, NamedTuple

from logic_engine.formats.records.keys import members_of, plain


class Grid(NamedTuple):
    """The first cell of a row says which row it is."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    @property
    def is_filled(self) -> bool:
        """Some sets hide their answers behind `___`."""
        return all(cell.strip("_? ") for row in self.rows for cell in row)

    @property
    def question(self) -> str:
        return f"Which {_joined(self.header[1:])} does each {self.header[0]} have?"

    @property
    def claim(self) -> str:
        """That the solution is this one."""
        return "; ".join(map(self._said, self.rows)) + "."

    def _said(self, row: tuple[str, ...]) -> str:
        which, *cells = (f"{heading} {cell}" for heading, cell in zip(self.header, row, strict=True))
        return f"{row[0] if plain(row[0]).startswith(plain(self.header[0])) else which} has {_joined(cells)}"


def grid_in(value: Any) -> Grid | None:
    """From a header and rows, a list of objects, or objects by their row's name. Raises `ValueError`."""
    parts = {plain(key): each for key, each in value.items()} if isinstance(value, dict) else {}
    header = next((parts[name] for name in ("header", "headers", "columns") if name in parts), None)
    if header is not None:
        rows = parts.get("rows", parts.get("data"))
    elif len(members := members_of(value)) > 1:
        columns = list(dict.fromkeys(key for _, member in members for key in member))
        header, rows = columns, [[member.get(key) for key in columns] for _, member in members]
        if isinstance(value, dict):
            header, rows = [_kind(list(value)), *columns], [[name, *row] for name, row in zip(value, rows, strict=True)]
    else:
        return None
    lines = [header, *rows] if isinstance(rows, list) else []
    if not (lines[1:] and all(_is_line(line) and len(line) == len(header) > 1 for line in lines)):
        raise ValueError("its answer is a table, but not one with a text for each of two or more columns in each row")
    head, *body = (tuple(" ".join(str(cell).split()) for cell in line) for line in lines)
    return Grid(head, tuple(body))


def _is_line(line: Any) -> bool:
    return isinstance(line, list) and all(isinstance(cell, str | int | float) for cell in line)


def _kind(names: list[str]) -> str:
    """`House` for `House 1` and `House 2`."""
    kinds = {name.rstrip("0123456789_ ") for name in names}
    return (len(kinds) == 1 and kinds.pop()) or "Row"


def _joined(texts: tuple[str, ...] | list[str]) -> str:
    return " and ".join(filter(None, [", ".join(texts[:-1]), texts[-1]]))
