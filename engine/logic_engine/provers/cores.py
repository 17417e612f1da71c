"""What is found by asking a solver again and again: a minimal unsat core, and the values that unknowns can have.

Each function takes an *oracle* that asks the solver, so it serves every prover.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from logic_engine.runtime.budget import Budget, GaveUpError

T = TypeVar("T")
V = TypeVar("V")


def shrunk(
    core: Sequence[T], oracle: Callable[[list[T], Budget], Sequence[T] | None], budget: Budget
) -> tuple[list[T], bool]:
    """Cuts a core down by leaving out each item in turn. Also says whether each that is left was shown to be needed.

    The oracle returns a core among the items that it is given, or `None` if they are not enough. It may give up.
    """
    kept, is_minimal = list(core), True
    for candidate in core:
        rest = [item for item in kept if item is not candidate]
        if budget.is_spent:
            return kept, False
        try:
            if len(rest) < len(kept) and (smaller := oracle(rest, budget.share(0.5))) is not None:
                kept = list(smaller)
        except GaveUpError:
            is_minimal = False
    return kept, is_minimal


def preferred_core(base: Sequence[T], candidates: Sequence[T], suffice: Callable[[Sequence[T]], bool]) -> list[T]:
    """The candidates that suffice together with `base`, with none to spare, and earlier ones for choice.

    Unlike `shrunk`, this needs no cores from the oracle, whose own choice would not be the preferred one. Halving
    makes it a few questions for each candidate that is kept, however many there are (Junker's QuickXplain).
    """
    if not candidates or suffice(base):
        return []
    if len(candidates) == 1:
        return list(candidates)
    first, second = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
    later = preferred_core([*base, *first], second, suffice)
    return [*preferred_core([*base, *later], first, suffice), *later]


def backbone(
    solution: Mapping[T, V],
    oracle: Callable[[Mapping[T, tuple[V, ...]]], Mapping[T, V] | None],
    lists_all: Callable[[T], bool] = lambda _: False,
) -> dict[T, tuple[V, ...]]:
    """The unknowns of `solution` that have one value in every solution, each with that value.

    An unknown for which `lists_all` is true is kept in any case, with every value that it can have. The oracle
    returns a solution in which some unknown has none of the values listed for it, or nothing if there is none.
    """
    listed: dict[T, tuple[V, ...]] = {unknown: (value,) for unknown, value in solution.items()}
    while listed and (other := oracle(listed)):
        grown = {unknown: tuple(dict.fromkeys((*values, other[unknown]))) for unknown, values in listed.items()}
        listed = {unknown: values for unknown, values in grown.items() if not values[1:] or lists_all(unknown)}
    return listed
