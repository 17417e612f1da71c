"""Lays cells out as a person would: a row for each house or seat, and a table for each function."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TypeVar

from logic_checker.sorts import Sort
from logic_engine.evidence.accounts import Board, Box, Fill, Grid
from logic_engine.evidence.findings import Family, Known, Unknown, Value
from logic_engine.evidence.results import Proof

# A relation with more columns is listed row by row.
_MOST_COLUMNS = 16
# A table with more properties has a row for each, if that makes it narrower.
_FEW_COLUMNS = 5
_MOST_ROWS = 300
_MOST_LISTED = 5
_BLANK = Box("", "open")

_Item = TypeVar("_Item")
_Key = TypeVar("_Key")
_Slot = Box | Callable[[Known], Box]
_Form = tuple[str, Sequence[Sequence[_Slot]]]


class Layout:
    """Where each cell is shown, whatever is known of it."""

    def __init__(self, cells: Iterable[Unknown], families: Sequence[Family] = ()) -> None:
        rest = dict.fromkeys(cells)
        placed = _placed([family for family in families if not rest.keys().isdisjoint(family.cells)])
        for cell in (cell for family in placed for cell in family.cells):
            rest.pop(cell, None)
        self._forms = [
            *_places(placed),
            *_constants([cell for cell in rest if not cell.args]),
            *_properties([cell for cell in rest if len(cell.args) == 1]),
            *_relations([cell for cell in rest if cell.args[1:]]),
        ]

    def grids(self, known: Known, beside: Known | None = None) -> tuple[Grid, ...]:
        """Boxes are marked where they would be otherwise with `beside`."""

        def box(slot: _Slot) -> Box:
            if isinstance(slot, Box):
                return slot
            own = slot(known)
            return own._replace(differs=True) if beside is not None and slot(beside) != own else own

        return tuple(Grid(title, tuple(tuple(map(box, row)) for row in rows)) for title, rows in self._forms)


def board_of(proof: Proof, cells: Sequence[Unknown], families: Sequence[Family]) -> Board | None:
    """What was found under a supposition is rubbed out when it ends."""
    named = dict.fromkeys(Unknown(state.symbol, state.args) for step in proof.steps for state in step.cells)
    if not 1 < len(named) <= _MOST_ROWS:
        return None
    layout = Layout([*cells, *named], families)
    blank = before = layout.grids({})
    by_depth: list[dict[Unknown, tuple[Value, ...]]] = [{}]
    fills = []
    for step in proof.steps:
        del by_depth[step.depth + (step.rule != "supposition") :]
        while len(by_depth) <= step.depth:
            by_depth.append(dict(by_depth[-1]))
        known = by_depth[-1]
        for state in step.cells:
            cell = Unknown(state.symbol, state.args)
            known[cell] = tuple(value for value in known.get(cell, state.left) if value in state.left)
        after = layout.grids(known)
        fills.append(tuple(_changes(before, after)))
        before = after
    return Board(blank, tuple(fills))


def _changes(before: Sequence[Grid], after: Sequence[Grid]) -> Iterator[Fill]:
    for number, grid in enumerate(after):
        for row, boxes in enumerate(grid.rows):
            old = before[number].rows[row]
            yield from (Fill(number, row, column, box) for column, box in enumerate(boxes) if box != old[column])


def _placed(families: Sequence[Family]) -> list[Family]:
    """Those best shown by their values: `seat(Guest)` seat by seat, but `pet(House)` house by house."""
    by_value = Counter(family.cells[0].symbol.result for family in families)
    by_argument = Counter(sort for family in families for sort in {*family.cells[0].symbol.params})

    def is_placed(family: Family) -> bool:
        symbol = family.cells[0].symbol
        rivals = [sort for sort in symbol.params if sort.is_integer or by_argument[sort] > by_value[symbol.result]]
        return not rivals and symbol.result.size <= 2 * len(family.cells)

    return list(filter(is_placed, families))


def _places(families: Sequence[Family]) -> Iterator[_Form]:
    for sort, columns in _grouped(families, lambda family: family.cells[0].symbol.result).items():
        head = [Box(sort.name), *(Box(family.name) for family in columns)]
        rows: list[list[_Slot]] = [
            [Box(str(place)), *(partial(_holder, family, place) for family in columns)] for place in sort.members or ()
        ]
        yield "", [head, *rows]


def _constants(cells: Sequence[Unknown]) -> Iterator[_Form]:
    if cells:
        rows: list[list[_Slot]] = [[_name(cell), partial(_value, cell)] for cell in cells]
        yield "", [[Box("Name"), Box("Value")], *rows]


def _properties(cells: Sequence[Unknown]) -> Iterator[_Form]:
    for sort, own in _grouped(cells, lambda cell: cell.symbol.params[0]).items():
        columns = {cell.symbol: _name(cell) for cell in own}
        rows: list[Sequence[_Slot]] = [[Box(sort.name), *columns.values()]]
        for value in _in_order(sort, (cell.args[0] for cell in own)):
            rows.append([Box(str(value)), *(partial(_value, Unknown(symbol, (value,))) for symbol in columns)])
        is_wide = len(columns) > max(_FEW_COLUMNS, len(rows) - 1)
        yield _cut("", list(zip(*rows, strict=True)) if is_wide else rows)


def _relations(cells: Sequence[Unknown]) -> Iterator[_Form]:
    for symbol, own in _grouped(cells, lambda cell: cell.symbol).items():
        axes = [_in_order(sort, (cell.args[place] for cell in own)) for place, sort in enumerate(symbol.params)]
        rows: list[Sequence[_Slot]]
        if len(axes) == 2 and len(axes[1]) <= _MOST_COLUMNS:
            rows = [[_name(own[0]), *(Box(str(second)) for second in axes[1])]]
            for first in axes[0]:
                rows.append(
                    [Box(str(first)), *(partial(_value, Unknown(symbol, (first, second))) for second in axes[1])]
                )
            yield _cut(f"{symbol.name}(row, column)", rows)
        else:
            ranks = [{value: rank for rank, value in enumerate(axis)} for axis in axes]
            rows = [[Box(", ".join(sort.name for sort in symbol.params)), _name(own[0])]]
            for cell in sorted(own, key=lambda cell: [rank[arg] for rank, arg in zip(ranks, cell.args, strict=True)]):
                rows.append([Box(", ".join(map(str, cell.args))), partial(_value, cell)])
            yield _cut("", rows)


def _cut(title: str, rows: Sequence[Sequence[_Slot]]) -> _Form:
    if len(rows) - 1 <= _MOST_ROWS:
        return title, rows
    return f"{title} (the first {_MOST_ROWS} of {len(rows) - 1:,} rows)".lstrip(), rows[: _MOST_ROWS + 1]


def _name(cell: Unknown) -> Box:
    return Box(cell.symbol.name, symbol=cell.symbol.name)


def _value(cell: Unknown, known: Known) -> Box:
    left, sort = known.get(cell, ()), cell.symbol.result
    if len(left) == 1 and isinstance(left[0], bool):
        return Box("yes", "true") if left[0] else Box("no", "false")
    if len(left) == 1:
        return Box(str(left[0]), "value")
    if not left or len(left) >= sort.size:
        return _BLANK
    ordered = _in_order(sort, left)
    if len(left) > 3 and sort.is_integer and int(ordered[-1]) - int(ordered[0]) < len(left):
        return Box(f"{ordered[0]} to {ordered[-1]}", "open")
    return Box(" / ".join(map(str, ordered)), "open") if len(left) <= _MOST_LISTED else _BLANK


def _holder(family: Family, place: Value, known: Known) -> Box:
    """Who of the family is at `place`. Candidates are listed once they say more than the rest of the column."""
    names = {cell: str(cell.args[0]) if cell.args else cell.symbol.name for cell in family.cells}
    if settled := [name for cell, name in names.items() if known.get(cell) == (place,)]:
        # There are two only on the way to a contradiction.
        return Box(" and ".join(settled), "value")
    unsettled = [cell for cell in names if len(known.get(cell, ())) != 1]
    candidates = [names[cell] for cell in unsettled if place in known.get(cell, (place,))]
    if not candidates:
        return Box("–", "value")
    if len(candidates) > _MOST_LISTED or (len(candidates) == len(unsettled) and len(candidates) > 2):
        return _BLANK
    candidates += ["–"] * (len(names) < family.cells[0].symbol.result.size)
    return Box(" / ".join(candidates) if candidates[1:] else f"{candidates[0]}?", "open")


def _in_order(sort: Sort, values: Iterable[Value]) -> list[Value]:
    """Members keep their declared order. The solver's order of the others means nothing."""
    distinct = set(values)
    if sort.is_integer:
        return sorted(distinct, key=int)
    if sort.members:
        return [member for member in sort.members if member in distinct]
    return sorted(distinct, key=lambda value: re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(value)))


def _grouped(items: Iterable[_Item], key: Callable[[_Item], _Key]) -> Mapping[_Key, list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
