"""`classical` by resolution. A refutation counts only once the kernel has checked it."""

from collections.abc import Sequence
from dataclasses import replace

from logic_checker.formulas import FALSE, Expr, negation
from logic_checker.premises import Premise
from logic_engine.evidence.results import Attempt
from logic_engine.kernel import InvalidProofError
from logic_engine.kernel.refutations import Refutation, check_refutation
from logic_engine.provers.cores import shrunk
from logic_engine.provers.resolution.clauses import Clause
from logic_engine.provers.resolution.decomposer import Decomposer
from logic_engine.provers.resolution.readable import refutation_proof
from logic_engine.provers.resolution.replay import Codec
from logic_engine.provers.resolution.router import Router
from logic_engine.runtime.budget import OUT_OF_TIME, Budget, GaveUpError

REJECTED = "the kernel rejected the proof that was found"
_TURN_SECONDS = 0.02


class ResolutionSearch:
    """The search for a contradiction between the premises and one goal's negation. It can be paused."""

    def __init__(self, premises: Sequence[Premise], goal: Expr) -> None:
        self.goal = goal
        # How it ended, once it has.
        self.attempt: Attempt | None = None
        self.refutation: Refutation | None = None
        self._premises = premises
        self._decomposer = Decomposer(premises, goal)
        self._codec = Codec(self._decomposer.defined)
        self._router = Router(self._codec.equality_of)
        self._running = self._router.search(map(self._codec.clause, self._decomposer.steps()))

    def advance(self, budget: Budget) -> Attempt | None:
        """Searches on until the budget is spent. Returns how the search ended, or `None` if it is only paused."""
        try:
            while not self.attempt and not budget.is_spent:
                next(self._running)
        except StopIteration as end:
            self.attempt = self._proved(end.value) if end.value else self._exhausted()
        except RecursionError:
            self.attempt = Attempt(self.goal, "undecided", reason="the search made terms that are nested too deeply")
        return self.attempt

    def _proved(self, empty: Clause) -> Attempt:
        refutation = Refutation(self._decomposer.introductions, self._codec.steps(empty))
        try:
            check_refutation(refutation, self._premises, self.goal)
        except InvalidProofError as error:
            return Attempt(self.goal, "undecided", reason=f"{REJECTED} ({error})")
        self.refutation = refutation
        cited = {step.premise.label for step in refutation.steps if step.premise}
        premises = tuple(premise for premise in self._premises if premise.label in cited)
        return Attempt(self.goal, "proved", premises, proof=refutation_proof(refutation))

    def _exhausted(self) -> Attempt:
        """The attempt for a search that ran out of clauses: `unprovable` only if nothing was left out on the way."""
        if gap := self._decomposer.gap:
            return Attempt(self.goal, "undecided", reason=f"resolution alone cannot settle it, since {gap}")
        return Attempt(self.goal, "undecided" if self._router.gap else "unprovable", reason=self._router.gap)


class ResolutionProver:
    """With `minimize`, a conflict's premises are cut down to a set in which each is needed, as time allows."""

    def __init__(self, premises: Sequence[Premise], *, minimize: bool = True) -> None:
        self._premises = premises
        self._minimize = minimize

    def prove(self, goals: Sequence[Expr], budget: Budget) -> list[Attempt]:
        """An attempt for each goal. Their searches take short turns, so that an endless one holds up no other."""
        ended: dict[Expr, Attempt] = {}
        running = {goal: ResolutionSearch(self._premises, goal) for goal in goals}
        while running and not budget.is_spent:
            search = running.pop(goal := next(iter(running)))
            if not (attempt := search.advance(budget.at_most(_TURN_SECONDS))):
                running[goal] = search
                continue
            ended[goal] = replace(attempt, goal=goal)
            if attempt.status == "proved" and negation(goal) in running:
                # The opposite now follows just if the premises conflict, which is the smaller question.
                running[negation(goal)] = ResolutionSearch(self._premises, FALSE)
        attempts = [ended.get(goal) or Attempt(goal, "undecided", reason=OUT_OF_TIME) for goal in goals]
        return [
            _minimized(each, budget) if self._minimize and each.status == "proved" and each.goal == FALSE else each
            for each in attempts
        ]


def _minimized(attempt: Attempt, budget: Budget) -> Attempt:
    def among(premises: list[Premise], part: Budget) -> Sequence[Premise] | None:
        nonlocal attempt
        found = ResolutionSearch(premises, attempt.goal).advance(part)
        if not found or found.status == "undecided":
            raise GaveUpError(found.reason if found else OUT_OF_TIME)
        if found.status == "unprovable":
            return None
        attempt = found
        return found.premises

    _, is_minimal = shrunk(attempt.premises, among, budget)
    return replace(attempt, is_minimal=is_minimal)
