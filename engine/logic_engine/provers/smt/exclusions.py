"""Gathers constraints of the form "not both" into groups of which at most one is true.

A puzzle often says pair by pair what holds of a whole group: no two queens share a column, no two exams share a room.
The SAT solver does far better with the group. It has one constraint in place of hundreds, and where the values are as
few as the cells it can be told that each value is taken, which it would need a long search to learn.

The Booleans are those of `booleans.py`: `b3` is an atom, and `b3.5` says that cell 3 has the value in place 5.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

_NOT_BOTH = re.compile(r"\(not \(and (b[\d.]+) (b[\d.]+)\)\)|\(or \(not (b[\d.]+)\) \(not (b[\d.]+)\)\)")


def at_most_one(propositions: Iterable[str]) -> str:
    return f"((_ at-most 1) {' '.join(propositions)})"


def gathered(constraints: Iterable[str], cells: Mapping[str, Sequence[str]]) -> list[str]:
    """Constraints that say the same as these, given that just one Boolean of each cell is true.

    `cells` maps the name of a cell, such as `b3`, to the Booleans for its values.
    """
    kept: list[str] = []
    excluded: dict[str, set[str]] = defaultdict(set)
    for constraint in constraints:
        if (pair := _NOT_BOTH.fullmatch(constraint)) and (first := pair[1] or pair[3]) != (
            second := pair[2] or pair[4]
        ):
            excluded[first].add(second)
            excluded[second].add(first)
        else:
            kept.append(constraint)
    # The values of one cell exclude each other too. They may share a group, but need no constraint.
    neighbours = {name: others.union(cells.get(_cell_of(name), ())) - {name} for name, others in excluded.items()}
    groups = list(_cliques(neighbours, excluded))
    pairs = (
        f"(or (not {name}) (not {other}))" for name in excluded for other in sorted(excluded[name]) if name < other
    )
    return [*kept, *map(at_most_one, groups), *_each_value_taken(groups, cells), *pairs]


def _cell_of(name: str) -> str:
    return name.partition(".")[0]


def _cliques(neighbours: Mapping[str, set[str]], unwritten: Mapping[str, set[str]]) -> Iterator[list[str]]:
    """Groups in which each two are neighbours. Each pair that a group covers is taken out of `unwritten`.

    A Boolean's pairs are left alone once a group for one of them would save nothing, so a graph with no large cliques
    costs one try for each Boolean.
    """
    for name, others in unwritten.items():
        while others:
            group = _clique_around(name, min(others), neighbours, unwritten)
            if sum(len(unwritten[each] & group) for each in group) <= 2 * len(group):
                break
            for each in group:
                unwritten[each].difference_update(group)
            yield sorted(group)


def _clique_around(
    first: str, second: str, neighbours: Mapping[str, set[str]], unwritten: Mapping[str, set[str]]
) -> set[str]:
    """A large clique with these two in it. The candidates that exclude most of the others join first."""
    group, candidates = {first, second}, neighbours[first] & neighbours[second]
    for _, name in sorted((-len(neighbours[each] & candidates), each) for each in candidates if each in unwritten):
        if name in candidates:
            group.add(name)
            candidates &= neighbours[name]
    return group


def _each_value_taken(groups: Sequence[Sequence[str]], cells: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """Where n cells have n values each, and no two of them share a value, some cell has each value."""
    takers: dict[tuple[str, ...], dict[str, Sequence[str]]] = defaultdict(dict)
    for group in groups:
        names, _, places = zip(*(name.partition(".") for name in group), strict=True)
        if len(set(places)) == 1 and all(len(cells.get(name, ())) == len(group) for name in names):
            takers[names][places[0]] = group
    for names, by_place in takers.items():
        if len(by_place) == len(names):
            yield from (f"(or {' '.join(group)})" for group in by_place.values())
