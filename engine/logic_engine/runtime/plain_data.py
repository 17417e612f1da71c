"""The engine's records as JSON, for caches. Unlike a pickle, such a text can make nothing but data.

It is a list of rows, of which the last is the whole. A row is a JSON scalar, or else a list with the numbers of earlier
rows: its kind's name, then its parts. Equal parts are written once and come back as one object. A tree would be far
larger and slower, since every variable of a formula holds its whole sort, and every line of a derivation its premise.
"""

import json
from collections.abc import Callable, Iterable
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from importlib import import_module
from itertools import chain
from operator import attrgetter
from typing import Any, NamedTuple

OWN_PACKAGES = ("logic_grammar", "logic_checker", "logic_engine")
_SCALARS = (str, int, bool, float, type(None))
_COLLECTIONS = ("builtins:tuple", "builtins:list", "builtins:set", "builtins:frozenset")
# Python's own values, and the attributes that make each again.
_VALUES = {
    "builtins:range": ("start", "stop", "step"),
    "fractions:Fraction": ("numerator", "denominator"),
    "datetime:date": ("year", "month", "day"),
}


class _Kind(NamedTuple):
    parts: Callable[[Any], Iterable[Any]]
    make: Callable[..., object]


def dumps(whole: object) -> str:
    """Raises `ValueError` if a part is not plain data."""
    rows: list[object] = []
    numbers: dict[object, int] = {}
    # Each value is held too, so that no other one gets its id.
    visited: dict[int, tuple[int, object]] = {}

    def number(value: Any) -> int:
        if known := visited.get(id(value)):
            return known[0]
        key: object
        cls: type = type(value)
        if cls in _SCALARS:
            row, key = value, (cls, value)
        else:
            name = _name(cls)
            row = key = (number(name), *[number(part) for part in _kind(name).parts(value)])
        if (found := numbers.setdefault(key, len(rows))) == len(rows):
            rows.append(row)
        visited[id(value)] = found, value
        return found

    number(whole)
    return json.dumps(rows, separators=(",", ":"), check_circular=False)


def loads(text: str | bytes) -> object:
    """Raises `ValueError` if the text is not from `dumps`."""
    made: list[Any] = []
    made_in = made.__getitem__
    try:
        for row in json.loads(text):
            made.append(_kind(made[row[0]]).make(*map(made_in, row[1:])) if type(row) is list else row)
        return made[-1]
    except (TypeError, LookupError, AttributeError, ArithmeticError, ImportError, RecursionError) as error:
        raise ValueError(f"this is not plain data: {error}") from None


@cache
def _name(cls: type) -> str:
    return f"{cls.__module__}:{cls.__name__}"


@cache
def _kind(name: str) -> _Kind:
    """Any dataclass or named tuple of our own is a kind, so a new record or field needs no code here."""
    if name == "builtins:dict":
        return _Kind(lambda table: chain(*table.items()), lambda *flat: dict(zip(flat[::2], flat[1::2], strict=True)))
    module, _, class_name = name.partition(":")
    if name in _COLLECTIONS or name in _VALUES or module.partition(".")[0] in OWN_PACKAGES:
        cls: Any = getattr(import_module(module), class_name, None)
        if name in _COLLECTIONS:
            return _Kind(iter, lambda *parts: cls(parts))
        if name in _VALUES:
            return _Kind(attrgetter(*_VALUES[name]), cls)
        if isinstance(cls, type) and issubclass(cls, Enum):
            return _Kind(lambda member: [member.name], cls.__getitem__)
        if isinstance(cls, type) and _name(cls) == name and (is_dataclass(cls) or issubclass(cls, tuple)):
            return _record(cls) if is_dataclass(cls) else _Kind(iter, cls)
    raise ValueError(f"`{name}` is not plain data")


def _record(cls: Any) -> _Kind:
    given = [each for each in fields(cls) if each.init]
    names = [each.name for each in given]

    def by_name(*parts: object) -> object:
        return cls(**dict(zip(names, parts, strict=True)))

    make = by_name if any(each.kw_only for each in given) else cls
    return _Kind(lambda record: [getattr(record, name) for name in names], make)
