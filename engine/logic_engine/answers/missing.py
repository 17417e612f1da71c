"""What would settle an `unknown`: the smallest sets of facts that agree with the premises and give an answer."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Literal

from logic_checker.formulas import Apply, Expr, Op, conjunction, negation, symbols_in
from logic_checker.premises import Premise
from logic_checker.theory import Question, Theory
from logic_engine.answers.relevance import Relevance
from logic_engine.evidence.results import Missing, Offer
from logic_engine.provers.choice import prover_for, prover_of
from logic_engine.runtime.budget import OUT_OF_TIME, UNLIMITED, Budget, GaveUpError
from logic_engine.words.readback import read_back_all

MAX_OFFERS = 6
_MAX_FACTS_AN_OFFER = 4
_MAX_CANDIDATES = 120
# For each of the two answers. A count of trials ends a search at the same point on any machine, as time would not.
_MAX_TRIALS = 300
# The `Relevance.unlikeliness` of a fact that a rule concludes.
_CONCLUDED = 2

# Indexes of candidates.
_Choice = frozenset[int]


def what_is_missing(theory: Theory, question: Question, budget: Budget) -> Missing:
    """Finds *offers* for a query that is `unknown`: small sets of facts that would settle it as `given` lines."""
    assert question.claim
    search = _Search(theory, question, question.claim)
    offers = [*search.offers("true", budget.share(0.5)), *search.offers("false", budget)]
    smallest = sorted(offers, key=lambda offer: (len(offer.given), search.unlikeliness(offer)))[:MAX_OFFERS]
    return Missing(tuple(sorted(smallest, key=search.unlikeliness)), search.is_cut_short)


class _Search:
    def __init__(self, theory: Theory, question: Question, query: Expr) -> None:
        self._theory = theory
        self._place = question.place
        self._query = query
        self._premises = theory.premises_for(question)
        self._fires_forwards = theory.semantics.fires_forwards
        self._relevance = Relevance([each.formula for each in self._premises], query, self._fires_forwards)
        self._with_premises = prover_of(theory, question, minimize=False)
        self._budget = UNLIMITED
        self._trials = 0
        self.is_cut_short = False

    def unlikeliness(self, offer: Offer) -> int:
        return max(map(self._relevance.unlikeliness, offer.given))

    def offers(self, answer: Literal["true", "false"], budget: Budget) -> list[Offer]:
        """The offers that give this answer, smallest first.

        Larger sets are looked for until there is one of facts that no rule concludes.
        """
        self._budget, self._trials = budget, 0
        goal = self._query if answer == "true" else negation(self._query)
        found: list[Offer] = []
        with suppress(GaveUpError):
            facts = self._candidates(goal)
            # Of single facts, only the likeliest few can be offered.
            likeliest = sorted(range(len(facts)), key=lambda index: self._relevance.unlikeliness(facts[index]))
            # Where rules fire and have exceptions, one fact of a group can undo what another gives.
            in_groups = not (self._fires_forwards and self._theory.has_exceptions)
            sets = _SmallestSets(
                likeliest, lambda chosen: self._follows(goal, _at(facts, chosen)), self._check_time, in_groups
            )
            for size in range(1, _MAX_FACTS_AN_OFFER + 1):
                for given in (_at(facts, chosen) for chosen in sets.of_size(size)):
                    if self._is_worth_offering(goal, given):
                        found.append(Offer(answer, given, read_back_all(given)))
                    if size == 1 and len(found) == MAX_OFFERS:
                        break
                if len(found) >= MAX_OFFERS or any(self.unlikeliness(offer) < _CONCLUDED for offer in found):
                    break
        return found

    def _candidates(self, goal: Expr) -> list[Expr]:
        facts: dict[Expr, None] = {}
        for fact in self._relevance.facts_for(goal):
            self._check_time()
            if len(facts) == _MAX_CANDIDATES:
                self.is_cut_short = True
                break
            facts[fact] = None
        return [fact for fact in facts if fact not in (goal, negation(goal)) and self._can_be_stated(fact)]

    def _can_be_stated(self, fact: Expr) -> bool:
        """Whether the fact has no hidden or closed symbol. To state what is closed would change what the rules say."""
        return not any(symbol.is_hidden or symbol in self._theory.closed for symbol in symbols_in([fact]))

    def _follows(self, goal: Expr, given: Sequence[Expr]) -> bool:
        self._trials += 1
        self._check_time()
        if not self._fires_forwards and any(negation(fact) in given for fact in given):
            return True
        return self._statuses([goal], given) == ["proved"]

    def _is_worth_offering(self, goal: Expr, given: Sequence[Expr]) -> bool:
        """Whether the facts agree with the premises, and need them to give the goal."""
        opposites = [negation(each) for each in (goal, *(given if self._theory.semantics.has_local_conflicts else ()))]
        if set(self._statuses(opposites, given)) != {"unprovable"}:
            return False
        if _has_no_bearing(given, goal):
            return True
        (alone,) = prover_for(self._theory, self._as_premises(given), minimize=False).prove([goal], self._turn())
        return alone.status != "proved"

    def _statuses(self, goals: Sequence[Expr], given: Sequence[Expr]) -> list[str]:
        if self._fires_forwards:
            prover = prover_for(self._theory, [*self._premises, *self._as_premises(given)])
        else:
            # One solver then serves every trial.
            prover, goals = self._with_premises, [Op("->", (conjunction(given), goal)) for goal in goals]
        statuses: list[str] = [attempt.status for attempt in prover.prove(goals, self._turn())]
        self.is_cut_short |= "undecided" in statuses
        return statuses

    def _as_premises(self, facts: Sequence[Expr]) -> list[Premise]:
        return [Premise(f"offer {number}", fact, "", self._place) for number, fact in enumerate(facts)]

    def _turn(self) -> Budget:
        """The budget for one trial, which must leave time for the others even if it is hard."""
        return self._budget.share(0.25)

    def _check_time(self) -> None:
        if self._trials > _MAX_TRIALS or self._budget.is_spent:
            self.is_cut_short = True
            raise GaveUpError(OUT_OF_TIME)


def _has_no_bearing(facts: Sequence[Expr], goal: Expr) -> bool:
    """Whether the facts are literals, each of a predicate of its own that the goal lacks.

    They can then be made true in a situation that refutes the goal, so they do not give it by themselves.
    """
    atoms = [fact.args[0] if isinstance(fact, Op) and fact.op == "not" else fact for fact in facts]
    predicates = {atom.symbol for atom in atoms if isinstance(atom, Apply)}
    return len(predicates) == len(facts) and predicates.isdisjoint(symbols_in([goal]))


def _at(facts: Sequence[Expr], chosen: _Choice) -> tuple[Expr, ...]:
    return tuple(facts[index] for index in sorted(chosen))


class _SmallestSets:
    """Enumerates the minimal sets of items that suffice, where any superset of a set that suffices does too.

    A set that does not suffice is grown as far as it can be. Any set that does must then hold one of the items left
    over, which are called a *need*. Only hitting sets of all the needs are tried.
    """

    def __init__(
        self, items: Sequence[int], suffices: Callable[[_Choice], bool], check_time: Callable[[], None], in_groups: bool
    ) -> None:
        self._growth = 2 if in_groups else 1
        # The order in which they are tried alone.
        self._order = items
        self._items = frozenset(items)
        self._suffices = suffices
        self._check_time = check_time
        self._found: list[_Choice] = []
        self._needs: list[_Choice] = []

    def of_size(self, size: int) -> Iterator[_Choice]:
        """Yields the minimal sets of this size. Sizes must be asked for in order, from 1."""
        if size == 1:
            yield from self._single_items()
            return
        while untried := list(islice(self._meeting_needs(frozenset(), size), 1)):
            if len(untried[0]) == size and self._suffices(untried[0]):
                self._found += untried
                yield untried[0]
            else:
                self._needs.append(self._items - self._grown(untried[0], sorted(self._items - untried[0])))

    def _single_items(self) -> Iterator[_Choice]:
        """Yields each item that suffices alone, and removes it from `_items`.

        A trial that fails costs the most, so with `in_groups` twice as many items are tried together after each one.
        """
        done, step = 0, 1
        while group := frozenset(self._order[done : done + step]):
            if not self._suffices(group):
                done, step = done + step, step * self._growth
            elif len(group) > 1:
                step = len(group) // 2
            else:
                done, step = done + 1, 1
                self._items -= group
                yield group

    def _meeting_needs(self, chosen: _Choice, size: int) -> Iterator[_Choice]:
        """Yields supersets of `chosen`, up to `size`, that hit every need and contain no set already found."""
        self._check_time()
        if any(found <= chosen for found in self._found):
            return
        unmet = [need for need in self._needs if need.isdisjoint(chosen)]
        if not unmet:
            yield chosen
        elif len(chosen) < size:
            narrowest = min(unmet, key=len)
            for item in sorted(narrowest.intersection(*unmet) if len(chosen) + 1 == size else narrowest):
                yield from self._meeting_needs(chosen | {item}, size)

    def _grown(self, base: _Choice, others: Sequence[int]) -> _Choice:
        """Returns `base` with as many of `others` as can be added while it still does not suffice."""
        whole = base.union(others)
        if not others or not (any(found <= whole for found in self._found) or self._suffices(whole)):
            return whole
        half = len(others) // 2
        return self._grown(self._grown(base, others[:half]), others[half:]) if half else base
