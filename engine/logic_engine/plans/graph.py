"""The order among a plan's steps. A set of steps is an integer, with a bit for each step's place in the text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

from logic_checker.theory import TypedStep


def bits(indexes: Iterable[int]) -> int:
    return sum(1 << index for index in set(indexes))


def members(steps: int) -> Iterator[int]:
    while steps:
        lowest = steps & -steps
        yield lowest.bit_length() - 1
        steps ^= lowest


def _ordered(before: Sequence[Sequence[int]]) -> list[int]:
    """The order of the text, except that a step moves up to get above one that waits for it."""
    is_placed: dict[int, bool] = {}
    order = []
    pending = list(reversed(range(len(before))))
    while pending:
        if (index := pending[-1]) not in is_placed:
            is_placed[index] = False
            pending += sorted((earlier for earlier in before[index] if earlier not in is_placed), reverse=True)
        elif not is_placed[pending.pop()]:
            is_placed[index] = True
            order.append(index)
    return order


class Graph:
    """The dependencies among steps that have no cycle. Each list but `order` is indexed by a step's place.

    `before` has a step's direct predecessors, and `waves` its depth, from 1. `order` is one in which they can run.
    """

    def __init__(self, steps: Sequence[TypedStep]) -> None:
        self.index = {step.label: index for index, step in enumerate(steps)}
        self.before = [[self.index[label] for label in step.after] for step in steps]
        self.waves = [0] * len(steps)
        self.ancestors = [0] * len(steps)
        # The direct predecessors that also precede the step by way of others.
        self.implied = [0] * len(steps)
        self.order = _ordered(self.before)
        self.suppositions = bits(index for index, step in enumerate(steps) if step.is_supposition)
        self.discharges = [bits(self.index[label] for label in step.discharges) for step in steps]
        # The suppositions that each step is under: itself and its ancestors, less those that any of them discharges.
        self.under = [0] * len(steps)
        discharged = [0] * len(steps)
        for index in self.order:
            indirect = 0
            for earlier in self.before[index]:
                indirect |= self.ancestors[earlier]
                discharged[index] |= discharged[earlier]
            direct = bits(self.before[index])
            self.ancestors[index], self.implied[index] = direct | indirect, direct & indirect
            self.waves[index] = 1 + max((self.waves[earlier] for earlier in self.before[index]), default=0)
            discharged[index] |= self.discharges[index] & self.ancestors[index]
            self.under[index] = (self.ancestors[index] | 1 << index) & self.suppositions & ~discharged[index]
        self._inside = {
            supposition: bits(index for index, under in enumerate(self.under) if under >> supposition & 1)
            for supposition in members(self.suppositions)
        }

    def inside(self, suppositions: int) -> int:
        """The steps that are under any of these."""
        return reduce(or_, (self._inside[index] for index in members(suppositions)), 0)

    def within(self, suppositions: int) -> int:
        """The steps that are under none but these."""
        return ((1 << len(self.under)) - 1) & ~self.inside(self.suppositions & ~suppositions)

    def in_scope(self, index: int) -> int:
        """The steps that this one could use: those under no supposition but its own and those that it discharges."""
        return self.within(self.under[index] | self.discharges[index])

    def closing(self, index: int) -> int:
        """The last steps under the suppositions that this one discharges."""
        inside = self.inside(self.discharges[index]) & self.ancestors[index] & self.in_scope(index)
        return inside & ~reduce(or_, (self.ancestors[each] for each in members(inside)), 0)

    def precedes(self, earlier: int, later: int) -> bool:
        return bool(self.ancestors[later] >> earlier & 1)

    def detour(self, earlier: int, later: int) -> int:
        """A direct predecessor of `later` that `earlier` precedes, for an edge that is implied."""
        return next(index for index in self.before[later] if self.precedes(earlier, index))


def cycle_edges(steps: Sequence[TypedStep]) -> list[tuple[str, str]]:
    """Edges without which there is no cycle. Each goes against the order of the text, and each closes a cycle."""
    place = {step.label: index for index, step in enumerate(steps)}
    before = {step.label: [label for label in step.after if place[label] < place[step.label]] for step in steps}
    cut = []
    for step in steps:
        for earlier in (label for label in step.after if place[label] >= place[step.label]):
            reached, pending = {earlier}, [earlier]
            while pending:
                pending += (new := set(before[pending.pop()]) - reached)
                reached |= new
            if step.label in reached:
                cut.append((earlier, step.label))
            else:
                before[step.label].append(earlier)
    return cut


def without_cycles(steps: Sequence[TypedStep]) -> list[TypedStep]:
    cut = set(cycle_edges(steps))
    return [replace(step, after=tuple(each for each in step.after if (each, step.label) not in cut)) for step in steps]


def in_order(steps: Sequence[TypedStep]) -> tuple[TypedStep, ...]:
    return tuple(steps[index] for index in Graph(steps).order)
