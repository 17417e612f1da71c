"""Marks a formula against a key's: which follows from which, with a case wherever one does not."""

from collections.abc import Sequence

from logic_checker.formulas import Expr, Op, negation
from logic_checker.semantics import CLASSICAL
from logic_checker.theory import Signature, Theory
from logic_engine.audit.rule_set import RuleSet
from logic_engine.audit.telling import smallest_case
from logic_engine.evidence.cases import Counterexample, Judgement
from logic_engine.provers.smt.solver import Solver
from logic_engine.runtime.budget import Budget, GaveUpError


def judge(signature: Signature, accepted: Sequence[Expr], answer: Expr, budget: Budget) -> Judgement:
    """An answer is right if it is equivalent to one of `accepted`. Otherwise it is measured against the first of them.

    Only the formulas count: no premise is assumed, and no predicate is closed.
    """
    solver, key = Solver(), accepted[0]
    shown = []
    try:
        for each in accepted:
            # The directions are tried apart, since each is easier for Z3 than both together.
            shown.append([solver.is_possible([a, negation(b)], budget) for a, b in ((each, answer), (answer, each))])
            if not any(shown[-1]):
                return Judgement("right")
    except GaveUpError as error:
        return Judgement("undecided", f"It was not settled whether this means the same as the key: {error}.")
    rule_set = RuleSet.of(Theory(CLASSICAL, signature, (), (), ()))

    def counterexample(true: Expr, false: Expr) -> Counterexample:
        goal = Op("and", (true, negation(false)))
        told = smallest_case([rule_set], [], goal, [goal], budget.share(0.5))
        return Counterexample(true is key, told.case if told else None)

    says_more, says_less = shown[0]
    cases = (
        counterexample(*pair) for pair, differs in (((key, answer), says_more), ((answer, key), says_less)) if differs
    )
    return Judgement(
        "different" if says_more and says_less else "too strong" if says_more else "too weak", "", (*cases,)
    )
