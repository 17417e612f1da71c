"""Lists of anything, joined by "and", "or" and their kin."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from logic_engine.english.parsing.chart import Chart, Found, T
from logic_engine.english.tree import Conjunction, Joined

_OPENERS: dict[str, tuple[str, Conjunction]] = {
    "both": ("and", "and"),
    "either": ("or", "either"),
    "neither": ("nor", "nor"),
}


def coordinated(chart: Chart, at: int, item: Callable[[int], Iterable[tuple[T, int]]]) -> Found[T | Joined[Any]]:
    """One item, or several joined by one conjunction. Only "both", "either" and "neither" make a group within."""

    def member(start: int) -> "Found[T | Joined[Any]]":
        yield from item(start)
        if chart.words[start] in _OPENERS:
            word, conjunction = _OPENERS[chart.words[start]]
            for first, middle in member(start + 1):
                for parts, _, end in _series(chart, (first,), middle, member, (word,)):
                    yield from _qualified(chart, Joined(conjunction, parts, True), end)

    for first, middle in member(at):
        yield first, middle
        for parts, word, end in _series(chart, (first,), middle, member, ("and", "or", "but")):
            # In "either A or B or C", all three are alternatives.
            if not (word == "or" and chart.words[at] == "either" and isinstance(first, Joined)):
                conjunction: Conjunction = "or" if word == "or" else "and" if word == "and" else "but"
                yield from _qualified(chart, Joined(conjunction, parts), end)


def _series(
    chart: Chart,
    parts: tuple[T, ...],
    at: int,
    member: Callable[[int], Iterable[tuple[T, int]]],
    allowed: tuple[str, ...],
    is_closed: bool = False,
) -> Iterator[tuple[tuple[T, ...], str, int]]:
    """Each way to go on with a list that has these `parts`: all its parts, its conjunction, and where it ends.

    `is_closed` is set once the conjunction has been seen, after which a comma alone adds no part.
    """
    start = at + (chart.words[at] == ",")
    if (word := chart.words[start]) in allowed:
        for part, end in member(start + 1):
            chart.step()
            yield (*parts, part), word, end
            yield from _series(chart, (*parts, part), end, member, (word,), True)
    elif start > at and not is_closed:
        for part, end in member(start):
            chart.step()
            yield from _series(chart, (*parts, part), end, member, allowed)


def _qualified(chart: Chart, joined: Joined[T], at: int) -> Found[Joined[T]]:
    """The list as it is, and with any "or both" or "but not both" that follows it."""
    yield joined, at
    if joined.conjunction in ("or", "either") and chart.words[at] in (",", "(", "or", "but"):
        start = chart.skip(at, ",", "(")
        endings: dict[str, Conjunction] = {"or both": "or", "but not both": "xor"}
        for ending, conjunction in endings.items():
            for end in chart.after(start, ending):
                if chart.words[at] != "(" or chart.words[end] == ")":
                    yield Joined(conjunction, joined.parts, True), end + (chart.words[at] == "(")
