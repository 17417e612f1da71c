"""The search router: picks the next clause, and finds the clauses that it can be resolved with.

It is a given-clause loop. Every clause is picked in the end, and not only those that descend from the goal, so a
contradiction that lies among the premises alone is found too.
"""

import heapq
from collections import defaultdict, deque
from collections.abc import Generator, Iterable, Iterator, Mapping
from itertools import count

from logic_engine.provers.resolution import resolver
from logic_engine.provers.resolution.clauses import Clause, Lit, is_tautology
from logic_engine.provers.resolution.resolver import Equation
from logic_engine.provers.resolution.simplifier import Simplifier
from logic_engine.provers.resolution.terms import Term, size

# One pick in this many takes the oldest clause instead of the shortest, which makes the search fair.
_OLDEST_EVERY = 6
_OFF_GOAL_PENALTY = 1.5
_MAX_CLAUSES = 200_000
_MAX_ATOM_SIZE = 1_000


class Router:
    """The state of one search. `equality_of` gives, for each function symbol, the equality of its sort."""

    def __init__(self, equality_of: Mapping[int, int]) -> None:
        # Why a search that ends with no refutation shows nothing.
        self.gap = ""
        self._equality_of = equality_of
        self._simplifier = Simplifier()
        self._seen: set[tuple[Lit, ...]] = set()
        self._numbers = count()
        self._shortest: list[tuple[float, int, Clause]] = []
        self._oldest: deque[Clause] = deque()
        self._waiting: set[Clause] = set()
        # The active clauses' eligible literals, by sign and predicate.
        self._literals: dict[tuple[bool, int], list[tuple[Clause, int]]] = defaultdict(list)
        # Their equations and terms, by the symbol at the top. A variable has its sort's equality for a symbol.
        self._equations: dict[int, list[Equation]] = defaultdict(list)
        self._terms: dict[int, list[tuple[Clause, Term]]] = defaultdict(list)

    def search(self, clauses: Iterable[Clause]) -> Generator[None, None, Clause | None]:
        """Returns the empty clause, or `None` when no clause is left. It yields often, so that it can be paused."""
        new: Iterable[Clause | None] = clauses
        for turn in count(1):
            for clause in new:
                if clause and not clause.literals:
                    return clause
                if clause and clause.literals not in self._seen:
                    self._keep(clause)
                yield
            if len(self._seen) > _MAX_CLAUSES:
                self.gap = f"the search reached its limit of {_MAX_CLAUSES:,} clauses"
                break
            if not self._waiting:
                break
            given: Clause | None = self._pick(turn)
            while given and given.literals and (simpler := self._simplifier.simplified(given)) is not given:
                given = simpler
                yield
            if given and not given.literals:
                return given
            new = self._consequences(given) if given else [None]
        return None

    def _keep(self, clause: Clause) -> None:
        """Marks a clause as seen, and queues it to be picked unless it is a tautology or too large."""
        self._seen.add(clause.literals)
        if is_tautology(clause.literals):
            return
        sizes = [size(atom, []) for _, atom in clause.literals]
        if max(sizes, default=0) > _MAX_ATOM_SIZE:
            self.gap = f"the search made terms of more than {_MAX_ATOM_SIZE:,} symbols"
            return
        length = (sum(sizes) + len(sizes)) * (1 if clause.is_from_goal else _OFF_GOAL_PENALTY)
        heapq.heappush(self._shortest, (length, next(self._numbers), clause))
        self._oldest.append(clause)
        self._waiting.add(clause)

    def _pick(self, turn: int) -> Clause:
        while True:
            clause = heapq.heappop(self._shortest)[-1] if turn % _OLDEST_EVERY else self._oldest.popleft()
            if clause in self._waiting:
                self._waiting.remove(clause)
                return clause

    def _consequences(self, given: Clause) -> Iterator[Clause | None]:
        """Makes `given` active, and yields what follows from it and the other active clauses.

        A `None` is an inference that came to nothing, and lets the search pause.
        """
        for remainder in self._simplifier.retire_with(given):
            # It takes the place of a retired clause, so it is kept even if it was seen and dropped before.
            self._seen.discard(remainder.literals)
            yield remainder
        self._simplifier.add(given)
        yield from resolver.self_inferences(given)
        for place in given.eligible:
            is_positive, atom = given.literals[place]
            if atom[0] >= 0:
                for other, other_place in self._literals[not is_positive, atom[0]]:
                    yield None if other.is_retired else resolver.resolvent(given, place, other, other_place)
                self._literals[is_positive, atom[0]].append((given, place))
        for term in resolver.rewritable_terms(given):
            for key in (term[0], self._equality_of[term[0]]):
                for equation in self._equations[key]:
                    yield None if equation.clause.is_retired else resolver.paramodulant(equation, given, term)
                self._terms[key].append((given, term))
        for equation in resolver.equations(given):
            key = given.literals[equation.place][1][0] if type(equation.old) is int else equation.old[0]
            for other, term in self._terms[key]:
                yield None if other.is_retired else resolver.paramodulant(equation, other, term)
            self._equations[key].append(equation)
        yield None
