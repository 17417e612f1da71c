"""Clauses as the search holds them. Each remembers how it was made, so that a refutation can be replayed."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from logic_engine.kernel.refutations import RefutationStep, Rule
from logic_engine.provers.resolution.terms import Bindings, Term, apart, instance, is_greater, size, subterms

# A literal: whether it is positive, and its atom. Each sort's equality has a negative symbol, so `atom[0] < 0` tests
# for an equation, whose sides are `atom[1]` and `atom[2]`.
Lit = tuple[bool, Term]


class Inference(NamedTuple):
    """How a clause was derived: `bindings` is the unifier, and `renaming` renumbers the variables that it leaves."""

    rule: Rule
    # Each parent, with whether it was used in its `apart` form.
    parents: Sequence[tuple["Clause", bool]]
    bindings: Bindings
    renaming: dict[int, int]


class Clause:
    """A disjunction of literals, whose variables are numbered from 0.

    It is *active* once the search has picked it, and *retired* once a later clause has subsumed or simplified it. What
    only an active clause needs is worked out when first asked for.
    """

    def __init__(self, literals: tuple[Lit, ...], origin: RefutationStep | Inference) -> None:
        self.literals = literals
        self.origin = origin
        self.is_retired = False
        self.is_from_goal: bool = (
            origin.rule == "negated goal"
            if isinstance(origin, RefutationStep)
            else origin.parents[0][0].is_from_goal or origin.parents[-1][0].is_from_goal
        )

    @cached_property
    def apart(self) -> tuple[Lit, ...]:
        """The literals with each variable `n` renamed to `~n`, so that they share none with any clause's `literals`."""
        return tuple([(is_positive, apart(atom)) for is_positive, atom in self.literals])

    @cached_property
    def symbols(self) -> frozenset[int]:
        return frozenset(term[0] for _, atom in self.literals for term in subterms(atom))

    @cached_property
    def eligible(self) -> list[int]:
        """The places of the literals that inferences may use: one maximal negative literal, or else all maximal ones.

        The calculus is complete whichever negative literal is picked, or none.
        """
        literals = self.literals
        maximal: list[int] = []
        for index, (_, atom) in enumerate(literals):
            if not any(_outweighs(literals[other][1], atom) for other in maximal):
                maximal = [other for other in maximal if not _outweighs(atom, literals[other][1])] + [index]
        negative = [index for index in maximal if not literals[index][0]]
        return [max(negative, key=lambda index: _specificity(literals[index][1]))] if negative else maximal


def _specificity(atom: Term) -> int:
    """A score that is higher for a larger atom with fewer variables, which is likely to unify with fewer others."""
    variables: list[int] = []
    return 2 * size(atom, variables) - len(set(variables))


def _outweighs(atom: Term, other: Term) -> bool:
    """Whether a literal with the first atom is greater than one with the second, whatever their signs."""
    theirs = other[1:] if other[0] < 0 else (other,)
    return any(all(is_greater(ours, each) for each in theirs) for ours in (atom[1:] if atom[0] < 0 else (atom,)))


def turned(atom: Term) -> tuple[Term, ...]:
    """The atom, and for an equation also the one with its sides swapped."""
    return (atom, (atom[0], atom[2], atom[1])) if atom[0] < 0 else (atom,)


def derived(rule: Rule, literals: Iterable[Lit], parents: Sequence[tuple[Clause, bool]], bindings: Bindings) -> Clause:
    """The clause that an inference gives: `literals` under `bindings`, each once, and without any `t != t`."""
    renaming: dict[int, int] = {}
    kept: dict[Lit, None] = {}
    # In a fixed order, clauses that differ only in their variables' names usually come out the same.
    for is_positive, pattern in sorted(literals, key=lambda literal: (literal[0], literal[1][0])):
        atom = instance(pattern, bindings, renaming)
        if atom[0] >= 0 or ((is_positive or atom[1] != atom[2]) and (is_positive, turned(atom)[1]) not in kept):
            kept[is_positive, atom] = None
    return Clause(tuple(kept), Inference(rule, parents, bindings, renaming))


def is_tautology(literals: Sequence[Lit]) -> bool:
    denied = {atom for is_positive, atom in literals if not is_positive}
    return any(
        atom in denied or (atom[0] < 0 and (atom[1] == atom[2] or turned(atom)[1] in denied))
        for is_positive, atom in literals
        if is_positive
    )


def without(literals: tuple[Lit, ...], index: int) -> tuple[Lit, ...]:
    return literals[:index] + literals[index + 1 :]
