"""`classical` on Z3, with a search of small finite models for where Z3 finds no end."""

import time
from collections import deque
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from logic_checker.formulas import FALSE, Expr, negation, symbols_in
from logic_checker.premises import Premise
from logic_engine.evidence.results import Attempt
from logic_engine.provers.cores import shrunk
from logic_engine.provers.smt.foresight import Foresight
from logic_engine.provers.smt.model import Model, UnwritableNumberError
from logic_engine.provers.smt.session import Session
from logic_engine.provers.smt.solver import MAX_MODEL_SIZE, Search, Solver, fewest_individuals, turns
from logic_engine.runtime.budget import OUT_OF_TIME, Budget, GaveUpError

if TYPE_CHECKING:
    from logic_engine.provers.resolution.prover import ResolutionSearch

# The most by which resolution can delay an answer of Z3's. Once Z3 has given up, it has all the time that is left.
_RESOLUTION_SECONDS = 0.25
# A saturation settles a goal, but a countermodel says more, so the search for one goes on for a while.
_LAST_TURN_FOR_A_COUNTERMODEL = 0.8
# Of the time that is left once the goals that were asked are settled.
_SHARE_FOR_LOOKING_AHEAD = 0.5
# Beside this many premises that are switched off, a few are sooner checked in a solver of their own.
_MANY_IDLE_PREMISES = 100
_MOST_PREMISES_ASIDE = 16


@dataclass
class _Goal:
    """The state of the work on one goal, which goes on in each turn from where it stopped."""

    formula: Expr
    search: Search
    attempt: Attempt | None = None
    # The premises' formulas that a proof used.
    core: Sequence[Expr] = ()
    # The situation that refutes the goal, if the kernel could evaluate all of it.
    model: Model | None = None
    # A situation of Z3's that the kernel has not finished evaluating.
    unchecked: Model | None = None
    resolution: "ResolutionSearch | None" = None
    # Resolution's `unprovable`, from running out of clauses. It is the answer if no countermodel is found.
    saturated: Attempt | None = None


class Z3Prover:
    """Proves goals from fixed premises with Z3, or finds countermodels to them.

    With `minimize`, a proof's premises are cut down to a set in which each is needed, as time allows. `with_resolution`
    gives resolution a short turn at the goals that Z3 does not settle at once.
    """

    def __init__(self, premises: Sequence[Premise], *, minimize: bool = True, with_resolution: bool = False) -> None:
        self._with_resolution = with_resolution
        self._resolution_seconds = 0.0
        self._premises = premises
        self._formulas = [premise.formula for premise in premises]
        self._minimize = minimize
        self._least_size = fewest_individuals(self._formulas)
        self._solver = Solver(symbols_in(self._formulas))
        self._foresight = Foresight(self._formulas)
        self._aside: Session | None = None
        # Models of the premises, which often refute a later goal with no search.
        self._models: deque[Model] = deque(maxlen=4)

    def foresee(self, goals: Iterable[Expr]) -> None:
        self._foresight.expect(goals)

    def prove(self, goals: Sequence[Expr], budget: Budget) -> list[Attempt]:
        known = list(self._models)
        attempts = [self._finished(goal, budget) for goal in self._pursued(goals, budget)]
        if self._models and self._models[0] not in known:
            self._foresight.look_ahead(self._models[0], self._evaluated_against, budget.share(_SHARE_FOR_LOOKING_AHEAD))
        return attempts

    def with_smallest_countermodel(self, attempt: Attempt, budget: Budget) -> Attempt:
        """The same attempt, with as few individuals in the largest open sort as there can be, if time allows."""
        individuals = attempt.countermodel.individuals.values() if attempt.countermodel else ()
        goal = self._begun(attempt.goal)
        with suppress(GaveUpError):
            for size in range(self._least_size, min(max(map(len, individuals), default=0), MAX_MODEL_SIZE)):
                if isinstance(found := self._solver.session(size).search(self._formulas, budget, goal.formula), Model):
                    self._check(goal, found, budget)
                    break
        return goal.attempt if goal.attempt and goal.attempt.countermodel else attempt

    def _begun(self, formula: Expr) -> _Goal:
        return _Goal(formula, Search(self._solver, self._formulas, formula, self._least_size))

    def _pursued(self, formulas: Sequence[Expr], budget: Budget) -> list[_Goal]:
        """The goals take turns, until each has its attempt or the time is up."""
        goals = list(map(self._begun, formulas))
        self._resolution_seconds = _RESOLUTION_SECONDS
        with suppress(GaveUpError):
            for goal in goals:
                self._recall(goal, budget)
            for turn in turns():
                if budget.is_spent or not (pending := [goal for goal in goals if not goal.attempt]):
                    break
                for goal in pending:
                    self._advance(goal, turn, budget)
        return goals

    def _evaluated_against(self, formula: Expr, budget: Budget) -> Model | None:
        """A countermodel to `formula` that the kernel has evaluated in full, if one is found."""
        return self._pursued([formula], budget)[0].model

    def _recall(self, goal: _Goal, budget: Budget) -> None:
        """Settles the goal if what was found for earlier goals is enough."""
        formula = goal.formula
        if (core := self._foresight.proved.get(formula)) is not None:
            goal.attempt, goal.core = Attempt(formula, "proved"), core
            return
        for model in filter(None, [self._foresight.refuted.get(formula), *self._models]):
            with suppress(UnwritableNumberError):
                if model.satisfies([negation(formula)], budget):
                    goal.attempt = Attempt(formula, "unprovable", countermodel=model.countermodel(formula, True))
                    goal.model = model
                    return

    def _advance(self, goal: _Goal, turn: float, budget: Budget) -> None:
        """One turn each for Z3, the evaluation of its situation, the search among few individuals, and resolution."""
        search = goal.search
        small = goal.unchecked or search.of_the_likely_size(budget.at_most(turn))
        found = small or search.unbounded(budget.at_most(turn))
        if found is None and not search.gave_up:
            found = search.with_dates_guessed(budget.at_most(2 * turn))
        if isinstance(found, list):
            goal.attempt, goal.core = Attempt(goal.formula, "proved"), found
            return
        is_quantified = self._solver.has_open_quantifier(self._formulas, goal.formula)
        if found:
            # Z3 keeps all individuals apart, so a smaller model may be found before its own is evaluated.
            goal.unchecked = found
            with suppress(GaveUpError):
                self._check(goal, found, budget.at_most(turn) if is_quantified else budget)
                goal.unchecked, search.gave_up = None, "Z3's model did not pass the check"
        if not goal.attempt and is_quantified:
            if small := search.among_few(budget.at_most(turn)):
                self._check(goal, small, budget)
            # Where Z3 has a model there is no proof to find, and a large one only takes some turns to evaluate.
            is_evaluating = goal.unchecked and turn < _LAST_TURN_FOR_A_COUNTERMODEL
            may_resolve = self._with_resolution and not (goal.attempt or is_evaluating)
            if (may_resolve and self._try_resolution(goal, turn, budget)) or search.has_more_sizes:
                return
        if not goal.attempt and search.gave_up:
            goal.attempt = goal.saturated or Attempt(goal.formula, "undecided", reason=search.gave_up)

    def _try_resolution(self, goal: _Goal, turn: float, budget: Budget) -> bool:
        """Gives resolution a turn, and says whether it has more to try."""
        # Few questions get this far, and the others need not wait for the import.
        from logic_engine.provers.resolution.prover import ResolutionSearch

        seconds = turn if goal.search.gave_up else min(turn, self._resolution_seconds)
        goal.resolution = goal.resolution or ResolutionSearch(self._premises, goal.formula)
        started = time.thread_time()
        attempt = goal.resolution.advance(budget.at_most(seconds))
        self._resolution_seconds -= time.thread_time() - started
        if attempt and attempt.status == "proved":
            goal.attempt, goal.core = attempt, [premise.formula for premise in attempt.premises]
        elif attempt and attempt.status == "unprovable":
            goal.saturated = attempt
            goal.attempt = attempt if turn >= _LAST_TURN_FOR_A_COUNTERMODEL else None
        return not attempt

    def _check(self, goal: _Goal, model: Model, budget: Budget) -> None:
        """Settles the goal, unless the kernel finds that `model` is no countermodel."""
        formula = goal.formula
        try:
            if (holds := model.satisfies([*self._formulas, negation(formula)], budget)) is not False:
                goal.attempt = Attempt(formula, "unprovable", countermodel=model.countermodel(formula, bool(holds)))
            if holds:
                goal.model = model
                self._models.appendleft(model)
        except UnwritableNumberError as error:
            goal.attempt = Attempt(formula, "undecided", reason=f"it involves {error}")

    def _finished(self, goal: _Goal, budget: Budget) -> Attempt:
        """The goal's final attempt. A proof gets the premises of its unsat core, minimized where that is worth it."""
        if not goal.attempt:
            return goal.saturated or Attempt(goal.formula, "undecided", reason=OUT_OF_TIME)
        if goal.attempt.status != "proved":
            return goal.attempt
        # Of premises that say the same, the first is the one to name.
        core = list(dict.fromkeys(goal.core))
        # In a large puzzle each premise that is tried costs a whole search, which only a conflict is worth.
        is_worth_it = self._minimize and (goal.formula == FALSE or not goal.search.in_booleans)
        smaller, is_minimal = self._minimized(goal, core, budget) if is_worth_it else (core, False)
        proof = goal.attempt.proof if len(smaller) == len(core) else None
        premises = tuple(self._premise_of[id(formula)] for formula in smaller)
        return replace(goal.attempt, premises=premises, is_minimal=is_minimal, proof=proof)

    @cached_property
    def _premise_of(self) -> dict[int, Premise]:
        return {id(premise.formula): premise for premise in reversed(self._premises)}

    def _minimized(self, goal: _Goal, core: Sequence[Expr], budget: Budget) -> tuple[list[Expr], bool]:
        """A smaller unsat core, and whether it was shown to be minimal.

        A conflict is promised to be minimal and gets most of the time left; an answer's premises get little.
        """
        session = (goal.search.in_booleans and self._solver.boolean_session) or self._solver.session()
        if not goal.search.in_booleans and len(self._formulas) - len(core) >= _MANY_IDLE_PREMISES:
            # Making a solver takes longer than these checks do, so one serves for several proofs.
            if not self._aside or self._aside.formula_count > _MOST_PREMISES_ASIDE:
                self._aside = Session()
            session = self._aside
        return shrunk(
            core, partial(session.core, goal=goal.formula), budget.share(0.8 if goal.formula == FALSE else 0.05)
        )
