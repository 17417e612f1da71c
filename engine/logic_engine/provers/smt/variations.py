"""Many quick questions about one set of premises. It keeps its solver, and makes no evidence."""

from collections.abc import Mapping, Sequence

from logic_checker.formulas import Expr, Op, conjunction, negation, sort_of, symbols_in
from logic_checker.premises import Premise
from logic_checker.sorts import BOOL
from logic_checker.values import value_term
from logic_engine.kernel.situations import Exact, UnboundedError
from logic_engine.provers.cores import backbone
from logic_engine.provers.smt.model import Model, UnwritableNumberError
from logic_engine.provers.smt.solver import Solver
from logic_engine.runtime.budget import Budget, GaveUpError

# A solver grows larger and slower with each goal that it has had, so it is replaced after so many uses.
_USES_OF_A_SOLVER = 200


class Variations:
    """Each method raises `GaveUpError` if time runs out, or if it takes more than Z3 alone can do."""

    def __init__(self, premises: Sequence[Premise]) -> None:
        self._formulas = [premise.formula for premise in premises]
        self._uses = 0

    def fixed(self, condition: Expr, terms: Sequence[Expr], budget: Budget) -> Mapping[Expr, Exact] | None:
        """The terms and formulas that have one value wherever `condition` holds, or `None` if it holds nowhere.

        Each value is that of a situation which the kernel has evaluated, and so is each that differs from it.
        """
        solver = self._ready_solver()

        def values_against(goal: Expr) -> dict[Expr, Exact] | None:
            if not isinstance(model := solver.search(self._formulas, budget, goal), Model):
                return None
            try:
                if model.satisfies([*self._formulas, negation(goal)], budget) is not False:
                    return {term: model.value(term) for term in terms}
            except (UnboundedError, UnwritableNumberError) as error:
                raise GaveUpError("Z3's model could not be evaluated") from error
            raise GaveUpError("Z3's model did not pass the check")

        def other_than(listed: Mapping[Expr, tuple[Exact, ...]]) -> dict[Expr, Exact] | None:
            same = conjunction(_has_value(term, value) for term, (value,) in listed.items())
            return values_against(Op("->", (condition, same)))

        if (first := values_against(negation(condition))) is None:
            return None
        return {term: value for term, (value,) in backbone(first, other_than).items()}

    def needed(self, goal: Expr, always: Sequence[int], optional: Sequence[int], budget: Budget) -> list[int] | None:
        """A minimal set of the premises at the indexes `optional` that gives `goal`, preferring earlier ones.

        The premises at `always` are used freely. Returns `None` if all of them together do not give the goal.
        """
        kept, candidates = ([self._formulas[index] for index in indexes] for indexes in (always, optional[::-1]))
        core = self._ready_solver().core(kept, candidates, budget, goal)
        return None if core is None else [index for index in optional if self._formulas[index] in core]

    def _ready_solver(self) -> Solver:
        if self._uses % _USES_OF_A_SOLVER == 0:
            self._solver = Solver(symbols_in(self._formulas))
        self._uses += 1
        return self._solver


def _has_value(term: Expr, value: Exact) -> Expr:
    if (sort := sort_of(term)) == BOOL:
        return term if value else negation(term)
    return Op("=", (term, value_term(sort, value)))
