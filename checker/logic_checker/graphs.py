"""Searches in small directed graphs."""

import math
from collections import deque
from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


def reachable(edges: Mapping[T, Iterable[T]], start: T) -> dict[T, T]:
    """The nodes that one or more edges lead to from `start`, each mapped to the node before it on a shortest path."""
    before: dict[T, T] = {}
    pending = deque([start])
    while pending:
        for target in edges.get(node := pending.popleft(), ()):
            if target not in before:
                before[target] = node
                pending.append(target)
    return before


def path(edges: Mapping[T, Iterable[T]], start: T, end: T) -> list[T]:
    """A shortest path of one or more edges from `start` to `end`, with both its ends. Empty if there is none."""
    before = reachable(edges, start)
    if end not in before:
        return []
    way = [before[end], end]
    while way[0] != start:
        way.insert(0, before[way[0]])
    return way


def components(edges: Mapping[T, Iterable[T]]) -> list[list[T]]:
    """The strongly connected components, each after every component that it leads to.

    This is Tarjan's algorithm, with a stack of its own, since a chain can be far longer than Python's.
    """
    found: list[list[T]] = []
    waiting: list[T] = []
    # The earliest place in `waiting` that each node is known to lead to. A node in a finished group leads to none.
    lowest: dict[T, float] = {}
    for start in edges:
        way = [] if start in lowest else [(start, 0, iter(edges[start]))]
        while way:
            node, place, targets = way[-1]
            if node not in lowest:
                lowest[node] = place
                waiting.append(node)
            for target in targets:
                if target not in lowest:
                    way.append((target, len(waiting), iter(edges.get(target, ()))))
                    break
                lowest[node] = min(lowest[node], lowest[target])
            else:
                way.pop()
                if lowest[node] == place:
                    found.append(waiting[place:])
                    lowest.update(dict.fromkeys(waiting[place:], math.inf))
                    del waiting[place:]
                elif way:
                    lowest[way[-1][0]] = min(lowest[way[-1][0]], lowest[node])
    return found
