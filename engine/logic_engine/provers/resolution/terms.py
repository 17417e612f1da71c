"""The search's own terms, made for speed: a variable is an integer, and all else a tuple `(symbol, *arguments)`.

Symbols are integers too, and their order is the precedence of the term order.
"""

from collections.abc import Iterator
from typing import Any

# A precise type would need a cast at each use of a tuple's head.
Term = Any
Bindings = dict[int, Term]


def unify(left: Term, right: Term, bindings: Bindings) -> bool:
    """Extends `bindings` to a most general unifier. They may refer to each other; after a failure they are spoilt."""
    while type(left) is int and left in bindings:
        left = bindings[left]
    while type(right) is int and right in bindings:
        right = bindings[right]
    if type(left) is not int:
        if type(right) is not int:
            if left[0] != right[0]:
                return False
            for index in range(1, len(left)):  # noqa: SIM110 (this is the hottest loop, and `all` is slower)
                if not unify(left[index], right[index], bindings):
                    return False
            return True
        left, right = right, left
    if left != right:
        if _occurs(left, right, bindings):
            return False
        bindings[left] = right
    return True


def _occurs(variable: int, term: Term, bindings: Bindings) -> bool:
    if type(term) is int:
        return term == variable or (term in bindings and _occurs(variable, bindings[term], bindings))
    return len(term) > 1 and any(_occurs(variable, arg, bindings) for arg in term[1:])


def match(pattern: Term, target: Term, bindings: Bindings) -> bool:
    """Like `unify`, but binds only the pattern's variables, which must not be the target's."""
    if type(pattern) is int:
        return bool(bindings.setdefault(pattern, target) == target)
    if type(target) is int or pattern[0] != target[0]:
        return False
    for index in range(1, len(pattern)):  # noqa: SIM110
        if not match(pattern[index], target[index], bindings):
            return False
    return True


def instance(term: Term, bindings: Bindings, renaming: dict[int, int] | None = None) -> Term:
    """The term with `bindings` applied. With `renaming`, which grows as needed, other variables are numbered from 0."""
    if type(term) is int:
        if term in bindings:
            return instance(bindings[term], bindings, renaming)
        return term if renaming is None else renaming.setdefault(term, len(renaming))
    return (term[0], *[instance(arg, bindings, renaming) for arg in term[1:]]) if len(term) > 1 else term


def apart(term: Term) -> Term:
    """The term with each variable `n` turned into `~n`, so that it shares none with one that is numbered from 0."""
    return ~term if type(term) is int else (term[0], *[apart(arg) for arg in term[1:]])


def replaced(term: Term, old: Term, new: Term) -> Term:
    if term == old:
        return new
    return term if type(term) is int else (term[0], *[replaced(arg, old, new) for arg in term[1:]])


def subterms(term: Term) -> Iterator[Term]:
    """The term and its subterms, but for variables, inner ones first."""
    if type(term) is not int:
        for arg in term[1:]:
            yield from subterms(arg)
        yield term


def size(term: Term, variables: list[int]) -> int:
    """The number of symbols and variables. Each occurrence of a variable is added to `variables`."""
    if type(term) is int:
        variables.append(term)
        return 1
    total = 1
    for arg in term[1:]:
        total += size(arg, variables)
    return total


def is_greater(left: Term, right: Term) -> bool:
    """The Knuth-Bendix order, with every weight 1. What it says of two terms holds for all their instances."""
    if type(left) is int or left == right:
        return False
    ours: list[int] = []
    theirs: list[int] = []
    lead = size(left, ours) - size(right, theirs)
    if lead < 0 or any(theirs.count(variable) > ours.count(variable) for variable in set(theirs)):
        return False
    if lead > 0 or left[0] != right[0]:
        return bool(lead > 0 or left[0] > right[0])
    return next(is_greater(one, other) for one, other in zip(left[1:], right[1:], strict=True) if one != other)
