"""Settles many goals with few situations. Finding and evaluating one takes time in proportion to all the premises."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress

import z3

from logic_checker.arithmetic import stand_in
from logic_checker.formulas import Bind, Expr, Op, disjunction, negation, walk
from logic_engine.provers.smt.model import Model, UnwritableNumberError
from logic_engine.provers.smt.session import Session
from logic_engine.runtime.budget import Budget, GaveUpError

# Fewer goals than this are as quickly settled one by one.
MANY_GOALS = 32
# Goals that cannot be refuted along with the others get another round, unless a round refutes less than this share.
_WORTH_A_ROUND = 0.2
# Where Z3 finds no end, the situation is left to the search among few individuals.
_SECONDS_A_CHECK = 0.5


def _is_simple(goal: Expr) -> bool:
    """Whether it adds little to a search. A hard goal must cost no time but that of its own question."""
    return not any(
        isinstance(node, Bind) or (isinstance(node, Op) and (node.op == "*" or stand_in(node))) for node in walk(goal)
    )


class Foresight:
    """What is found out about goals before they are asked. One that it does not settle gets a search of its own."""

    def __init__(self, premises: Sequence[Expr]) -> None:
        self._premises = premises
        self._open: list[Expr] = []
        # The kernel has evaluated the premises in each of these, and the goal.
        self.refuted: dict[Expr, Model] = {}
        # The premises that Z3 used.
        self.proved: dict[Expr, list[Expr]] = {}

    def expect(self, goals: Iterable[Expr]) -> None:
        """Notes goals that will be asked later. Only simple ones that are not yet settled are kept."""
        new = (goal for goal in goals if goal not in self.refuted and goal not in self.proved and _is_simple(goal))
        self._open = list(dict.fromkeys([*self._open, *new]))

    def look_ahead(self, model: Model, refute: Callable[[Expr, Budget], Model | None], budget: Budget) -> None:
        """Settles expected goals in bulk, and records them in `refuted` and `proved`.

        The premises were evaluated in `model`, and are in any that `refute` finds against a goal. What time does not
        allow is left for the next call, provided that this one has settled many goals.
        """
        waiting = len(self._open)
        try:
            if waiting >= MANY_GOALS:
                self._sift(model, budget)
            while len(self._open) >= MANY_GOALS:
                together = self._refutable_together(budget)
                is_worth_it = len(together) > _WORTH_A_ROUND * len(self._open)
                if is_worth_it and (found := refute(disjunction(together), budget)):
                    self._sift(found, budget)
                budget.check()
                if not (is_worth_it and together[0] in self.refuted):
                    self._open = []
        except GaveUpError:
            if waiting - len(self._open) < MANY_GOALS:
                self._open = []
        except (z3.Z3Exception, MemoryError, RecursionError):
            # The answer that is waiting to be given must not be lost for the sake of later ones.
            self._open = []

    def _sift(self, model: Model, budget: Budget) -> None:
        """Moves each open goal that is false in `model` to `refuted`."""
        try:
            for goal in self._open:
                budget.check()
                with suppress(UnwritableNumberError):
                    if model.satisfies([negation(goal)], budget):
                        self.refuted[goal] = model
        finally:
            self._open = [goal for goal in self._open if goal not in self.refuted]

    def _refutable_together(self, budget: Budget) -> list[Expr]:
        """Open goals that may all be false in one situation.

        It assumes the negation of each, and drops one for each unsat core. A goal that is the only one in a core is
        moved to `proved`.
        """
        session, denials = Session(), {id(denial): (denial, goal) for goal in self._open for denial in [negation(goal)]}
        with suppress(GaveUpError):
            while denials:
                formulas = [*self._premises, *(denial for denial, _ in denials.values())]
                if isinstance(core := session.search(formulas, budget.at_most(_SECONDS_A_CHECK)), Model):
                    break
                *used, last = core
                _, goal = denials.pop(id(last))
                if not any(id(formula) in denials for formula in used):
                    self.proved[goal] = used
        self._open = [goal for goal in self._open if goal not in self.proved]
        budget.check()
        return [goal for _, goal in denials.values()]
