"""The inferences: resolution and factoring, and the superposition calculus's three for equality.

Each uses a most general unifier, and cancels or rewrites with one literal at a time.
"""

from collections.abc import Iterator
from typing import NamedTuple

from logic_engine.provers.resolution.clauses import Clause, Lit, derived, turned, without
from logic_engine.provers.resolution.terms import Bindings, Term, apart, instance, is_greater, replaced, subterms, unify


class Equation(NamedTuple):
    """A positive equation of a clause, read from `old` to `new`. Its variables are set apart."""

    clause: Clause
    place: int
    old: Term
    new: Term


def resolvent(first: Clause, place: int, second: Clause, other_place: int) -> Clause | None:
    """Resolves on the literals at the two places, which have opposite signs. `None` if they do not unify."""
    bindings: Bindings = {}
    if not unify(first.apart[place][1], second.literals[other_place][1], bindings):
        return None
    literals = without(first.apart, place) + without(second.literals, other_place)
    return derived("resolution", literals, ((first, True), (second, False)), bindings)


def paramodulant(equation: Equation, target: Clause, term: Term) -> Clause | None:
    """Rewrites `term`, which stands in `target` and has the equation's sort, by the equation.

    Returns `None` if it does not unify with the equation's `old` side, or would stay the same or grow.
    """
    bindings: Bindings = {}
    if not unify(equation.old, term, bindings):
        return None
    old, new = instance(term, bindings), instance(equation.new, bindings)
    if old == new or is_greater(new, old):
        return None
    literals = [*without(equation.clause.apart, equation.place), *rewritten(target, term, equation.new)]
    return derived("paramodulation", literals, ((equation.clause, True), (target, False)), bindings)


def rewritten(clause: Clause, old: Term, new: Term) -> list[Lit]:
    return [(is_positive, replaced(atom, old, new)) for is_positive, atom in clause.literals]


def self_inferences(clause: Clause) -> Iterator[Clause]:
    """The inferences from one clause alone: factoring, equality factoring, and equality resolution on `s != t`."""
    literals, parents = clause.literals, ((clause, False),)
    for place in clause.eligible:
        is_positive, atom = literals[place]
        rest = without(literals, place)
        bindings: Bindings
        if not is_positive:
            if atom[0] < 0 and unify(atom[1], atom[2], bindings := {}):
                yield derived("reflexivity", rest, parents, bindings)
            continue
        for other in (other for sign, other in rest if sign and other[0] == atom[0]):
            if atom[0] >= 0:
                if unify(atom, other, bindings := {}):
                    yield derived("factoring", rest, parents, bindings)
                continue
            for equality, side, opposite in _readings(atom):
                for _, other_side, other_opposite in turned(other):
                    if unify(side, other_side, bindings := {}):
                        condition = False, (equality, opposite, other_opposite)
                        yield derived("equality factoring", (*rest, condition), parents, bindings)


def _readings(equation: Term) -> list[Term]:
    """The orientations of an equation in which its left side can be the greater."""
    return [each for each in turned(equation) if not is_greater(each[2], each[1])]


def equations(clause: Clause) -> Iterator[Equation]:
    for place in clause.eligible:
        is_positive, atom = clause.literals[place]
        if is_positive and atom[0] < 0:
            yield from (Equation(clause, place, old, new) for _, old, new in _readings(apart(atom)))


def rewritable_terms(clause: Clause) -> list[Term]:
    """The subterms of the eligible literals that paramodulation may rewrite. Variables are not among them."""
    terms: dict[Term, None] = {}
    for place in clause.eligible:
        atom = clause.literals[place][1]
        for side in [reading[1] for reading in _readings(atom)] if atom[0] < 0 else atom[1:]:
            terms.update(dict.fromkeys(subterms(side)))
    return list(terms)
