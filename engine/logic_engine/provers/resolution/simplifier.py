"""Drops and shortens clauses without losing a refutation.

The ways are subsumption, subsumption resolution (cutting a literal), condensation, and demodulation (rewriting by a
unit equation).
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations

from logic_engine.provers.resolution.clauses import Clause, Lit, derived, is_tautology, turned, without
from logic_engine.provers.resolution.resolver import Equation, equations, rewritten
from logic_engine.provers.resolution.terms import Bindings, Term, instance, is_greater, match, subterms

# Subsumption is NP-complete, and to miss one is harmless.
_MAX_MATCHES = 2_000
_MAX_CONDENSED_LITERALS = 24


class Simplifier:
    """Holds the active clauses, indexed by what they can simplify and by what can simplify them."""

    def __init__(self) -> None:
        # The clauses that may subsume others, each under one key: a ground atom if it has one, or else a predicate.
        self._general: dict[Term, list[Clause]] = defaultdict(list)
        # The unit equations, by the top symbol of the side that they replace.
        self._rewrites: dict[int, list[Equation]] = defaultdict(list)
        self._by_symbol: dict[int, list[Clause]] = defaultdict(list)

    def add(self, clause: Clause) -> None:
        """Indexes a clause that has become active, so that it can simplify later clauses and be simplified by them."""
        atoms = [atom for _, atom in clause.literals]
        # An atom is ground just if renaming its variables leaves it the same.
        ground = [atom for (_, atom), (_, other) in zip(clause.literals, clause.apart, strict=True) if atom == other]
        keys = ground or [atom[0] for atom in atoms]
        # A clause that it subsumes has all of these keys, so any one will do. The least used is the quickest.
        self._general[min(keys, key=lambda key: len(self._general[key]))].append(clause)
        for equation in _rewrites_of(clause):
            self._rewrites[equation.old[0]].append(equation)
        for symbol in clause.symbols:
            self._by_symbol[symbol].append(clause)

    def simplified(self, clause: Clause) -> Clause | None:
        """The clause made one step simpler, or itself if there is no such step, or `None` if it is redundant."""
        if is_tautology(clause.literals):
            return None
        if self._rewrites and (simpler := _rewritten_once(clause, self._rewrites)):
            return simpler
        keys = dict.fromkeys(key for _, atom in clause.literals for key in (*turned(atom), atom[0]))
        for key in keys:
            for general in self._general.get(key, ()):
                if not general.is_retired and (simpler := reduced(clause, general)) is not clause:
                    return simpler
        return _condensed(clause)

    def retire_with(self, given: Clause) -> Iterator[Clause]:
        """Retires the active clauses that `given` simplifies, and yields what is left of them."""
        for clause in min((self._by_symbol[symbol] for symbol in given.symbols), key=len):
            if not clause.is_retired and (simpler := reduced(clause, given)) is not clause:
                clause.is_retired = True
                yield from filter(None, [simpler])
        for equation in _rewrites_of(given):
            for clause in self._by_symbol[equation.old[0]]:
                if not clause.is_retired and (simpler := _rewritten_once(clause, {equation.old[0]: [equation]})):
                    clause.is_retired = True
                    yield simpler


def reduced(clause: Clause, general: Clause) -> Clause | None:
    """What `general` leaves of `clause`: `None` if it subsumes it, and `clause` itself if it does not simplify it.

    If it would subsume it but for one literal's sign, the result is `clause` without that literal.
    """
    if len(general.literals) > len(clause.literals) or not general.symbols <= clause.symbols:
        return clause
    options = []
    for is_positive, pattern in general.apart:
        fits = [
            (place, sign != is_positive, pattern, target)
            for place, (sign, atom) in enumerate(clause.literals)
            if atom[0] == pattern[0]
            for target in turned(atom)
            if match(pattern, target, {})
        ]
        if not fits:
            return clause
        options.append(fits)
    if not (found := _embedding(sorted(options, key=len))):
        return clause
    bindings, cut = found
    if cut is None:
        return None
    return derived("resolution", without(clause.literals, cut), ((general, True), (clause, False)), bindings)


def _embedding(options: Sequence[Sequence[tuple[int, bool, Term, Term]]]) -> tuple[Bindings, int | None] | None:
    """Searches for one substitution that maps each literal of a general clause onto a literal of another clause.

    `options` has a list of candidates for each general literal: the other literal's place, whether their signs are
    opposite, and the two atoms. The chosen places must all differ (or a clause would subsume its own factors), and at
    most one may have the opposite sign.

    Returns the substitution with that one place, or with `None` if all signs agree. Returns `None` alone if no
    substitution is found within `_MAX_MATCHES` tries.
    """
    pending: list[tuple[Bindings, tuple[int, ...], int | None]] = [({}, (), None)]
    for _ in range(_MAX_MATCHES):
        if not pending:
            break
        bindings, used, cut = pending.pop()
        if len(used) == len(options):
            return bindings, cut
        for place, is_opposite, pattern, target in options[len(used)]:
            if (
                place not in used
                and (cut is None or not is_opposite)
                and match(pattern, target, more := dict(bindings))
            ):
                pending.append((more, (*used, place), place if is_opposite else cut))
    return None


def _condensed(clause: Clause) -> Clause:
    """A factor that is a part of the clause, as `P(a)` is of `P(x) or P(a)`, or else the clause itself."""
    literals = clause.literals
    if len(literals) > _MAX_CONDENSED_LITERALS or clause.apart == literals:
        return clause
    for one, other in permutations(range(len(literals)), 2):
        bindings: Bindings = {}
        fits = literals[one][0] == literals[other][0] and match(clause.apart[one][1], literals[other][1], bindings)
        if fits and _is_within(without(clause.apart, one), without(literals, one), bindings):
            return derived("factoring", clause.apart, ((clause, True),), bindings)
    return clause


def _is_within(patterns: Sequence[Lit], literals: Sequence[Lit], bindings: Bindings) -> bool:
    """Whether each of `patterns`, under `bindings`, is among `literals`.

    The patterns are from the `apart` form of the clause that `literals` are from. So this first adds to `bindings` that
    each unbound variable `~n` stands for the clause's own `n`.
    """
    for _, atom in patterns:
        for term in subterms(atom):
            bindings.update({arg: ~arg for arg in term[1:] if type(arg) is int and arg not in bindings})
    return all((is_positive, instance(atom, bindings)) in literals for is_positive, atom in patterns)


def _rewrites_of(clause: Clause) -> list[Equation]:
    """The rewrite rules that a clause gives. Only a unit equation has any, and none replaces a bare variable."""
    return [each for each in equations(clause) if type(each.old) is not int] if len(clause.literals) == 1 else []


def _rewritten_once(clause: Clause, rewrites: dict[int, list[Equation]]) -> Clause | None:
    """One step of demodulation: the clause with a subterm replaced by a smaller, equal one, or `None` if none can be.

    `rewrites` has the unit equations by the top symbol of the side that they replace.
    """
    for is_positive, atom in clause.literals:
        for place, side in enumerate(atom[1:], 1):
            for term in subterms(side):
                for equation in rewrites.get(term[0], ()):
                    bindings: Bindings = {}
                    if equation.clause.is_retired or not match(equation.old, term, bindings):
                        continue
                    new = instance(equation.new, bindings)
                    # An equation may be replaced only with the help of a smaller one. So to rewrite a whole side of it,
                    # its other side, `atom[3 - place]`, must be greater than the new term.
                    is_whole_side = is_positive and atom[0] < 0 and term is side
                    if is_greater(term, new) and (not is_whole_side or is_greater(atom[3 - place], new)):
                        parents = (equation.clause, True), (clause, False)
                        return derived("paramodulation", rewritten(clause, term, new), parents, bindings)
    return None
