"""The kinds of sort."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeAlias, cast


@dataclass(frozen=True)
class _AnySort:
    """A closed sort lists its `members`, and if it is a subset has a `parent`."""

    name: str
    members: tuple[str, ...] | tuple[int, ...] | range | None = field(default=None, hash=False, repr=False)
    parent: "Sort | None" = field(default=None, hash=False, repr=False)
    # How a member is read, with `{1}` for its name.
    gloss: str = field(default="", compare=False, repr=False)

    @property
    def is_closed(self) -> bool:
        """Whether its members are listed. Those of a `closed sort` are not until `lists.py` has listed them."""
        return self.members is not None

    @property
    def is_open(self) -> bool:
        return isinstance(self, OpenSort)

    @property
    def is_extensible(self) -> bool:
        """Whether it is declared with `closed sort`, so that a question or a case can add members."""
        return isinstance(self, ExtensibleSort)

    @property
    def is_finite(self) -> bool:
        """Whether its members are listed, or will be by the time that a question is answered."""
        return self.is_closed or self.is_extensible

    @property
    def is_integer(self) -> bool:
        return isinstance(self, IntegerSort)

    @property
    def is_number(self) -> bool:
        return isinstance(self, IntegerSort | RealSort)

    @property
    def root(self) -> "Sort":
        return self.parent.root if self.parent else cast("Sort", self)

    @property
    def size(self) -> int:
        """The number of members of a closed sort. Unlike `len`, this holds for any range."""
        return self.members.stop - self.members.start if isinstance(self.members, range) else len(self.members or ())

    def is_within(self, other: "Sort") -> bool:
        return self == other or bool(self.parent and self.parent.is_within(other))


class OpenSort(_AnySort):
    """At least one individual, and any number of them."""


class ExtensibleSort(OpenSort):
    """A `closed sort`: its constants, and those that a question or a case adds. `lists.py` lists them."""


class ListedSort(_AnySort):
    """Just its named members, all different."""


class IntegerSort(_AnySort):
    """All integers, or those that it lists."""


class RealSort(_AnySort):
    """Exact numbers, never floats."""


class DateSort(_AnySort):
    """The days of the calendar."""


class FormulaSort(_AnySort):
    """Truth values. No file can name it."""


Sort: TypeAlias = OpenSort | ListedSort | IntegerSort | RealSort | DateSort | FormulaSort

THING: Sort = OpenSort("Thing")
INT: Sort = IntegerSort("Int")
REAL: Sort = RealSort("Real")
DATE: Sort = DateSort("Date")
BOOL: Sort = FormulaSort("`formula`")


def widest(sorts: Sequence[Sort]) -> Sort:
    """The sort in which terms of these sorts are compared: `Int` or `Real` for numbers, else the first's root."""
    if sorts[0].is_number:
        return REAL if REAL in sorts else INT
    return sorts[0].root


@lru_cache(maxsize=64)
def places_in(sort: Sort) -> dict[str | int, int]:
    """The place of each member in its sort, counted from 1."""
    members: Sequence[str | int] = sort.members or ()
    return {member: place for place, member in enumerate(members, 1)}
