"""Finds the terms for want of whose value an answer is `unknown`, because no rule for them applies.

If a table has rates for 2011 and 2012 and the year is 2010, then the tax is unknown whatever the income is. Whoever
asked should hear of the missing rate, and should not be asked for the income.
"""

from contextlib import suppress

from logic_checker import formulas
from logic_checker.formulas import TRUE, Apply, Bind, Expr, Op, Var, negation, sort_of
from logic_checker.program import Program
from logic_checker.sorts import BOOL
from logic_engine.evidence.findings import Valueless
from logic_engine.kernel.conclusions import UnsettledError
from logic_engine.kernel.situations import UnboundedError
from logic_engine.proofs.forward import knowledge_of
from logic_engine.runtime.budget import Budget, GaveUpError
from logic_grammar.limits import MAX_EXPANSION


def valueless_behind(program: Program, asked: Expr, budget: Budget) -> tuple[Valueless, ...]:
    """The terms with no value that leave `asked` unsettled however the open inputs turn out. Most have none."""
    with suppress(GaveUpError, RecursionError):
        return tuple(dict.fromkeys(_Search(program, budget).blocking(asked)))
    return ()


class _Search:
    def __init__(self, program: Program, budget: Budget) -> None:
        self._program = program
        self._knowledge = knowledge_of(program, budget)
        self._found: dict[Apply, list[Valueless]] = {}

    def blocking(self, expr: Expr) -> list[Valueless]:
        """The terms with no value that keep `expr` unsettled. Empty if it is settled, or an input could settle it."""
        if self._is_settled(expr):
            return []
        match expr:
            case Apply(symbol, args) if all(map(self._is_settled, args)):
                term = Apply(symbol, tuple(map(self._knowledge.literal, args)))
                if term not in self._found:
                    self._found[term] = []
                    self._found[term] = self._of_rules(term)
                return self._found[term]
            case Bind(_, variables):
                if any(variable.sort.is_open or variable.sort.size > MAX_EXPANSION for variable in variables):
                    return []
                return self.blocking(formulas.unrolled(expr))
            case Op("if", (condition, then, otherwise)):
                truth = self._knowledge.truth(condition, {})
                return self.blocking(condition if truth is None else then if truth else otherwise)
            case Op("and" | "or" | "->", parts):
                return self._of_all([part for part in parts if not self._is_settled(part)])
        return [each for child in formulas.children(expr) for each in self.blocking(child)]

    def _of_all(self, unsettled: list[Expr]) -> list[Valueless]:
        """What blocks these formulas, provided that each is blocked, since any one of them could decide the matter."""
        found = list(map(self.blocking, unsettled))
        return [each for own in found for each in own] if all(found) else []

    def _of_rules(self, term: Apply) -> list[Valueless]:
        """What blocks a term: itself if none of its rules applies, or else what blocks the rules that may."""
        rules = self._program.about.get(term.symbol, ())
        start = len(self._knowledge.used)
        conditions = [(rule, rule.applies_to(term.args)) for _, rule in rules]
        truths = [self._knowledge.truth(condition, {}) for _, condition in conditions]
        tried_with = list(dict.fromkeys(self._knowledge.used[start:]))
        if True in truths:
            rule, _ = conditions[truths.index(True)]
            pairs = zip(formulas.children(rule.subject or term), term.args, strict=True)
            head = formulas.substitute(rule.head, {own: arg for own, arg in pairs if isinstance(own, Var)})
            return [] if formulas.free_variables(head) else self.blocking(formulas.children(head)[-1])
        if None in truths:
            return self._of_all([each for (_, each), truth in zip(conditions, truths, strict=True) if truth is None])
        # What only facts speak of is an input, and an atom needs no rule in order to be false.
        if sort_of(term) == BOOL or not any(rule.body != TRUE or premise.table for premise, rule in rules):
            return []
        return [Valueless(term, tuple(map(self._stated, tried_with)))]

    def _is_settled(self, expr: Expr) -> bool:
        try:
            self._knowledge.value(expr, {})
        except (UnsettledError, UnboundedError):
            return False
        return True

    def _stated(self, term: Expr) -> Expr:
        if sort_of(term) == BOOL:
            return term if self._knowledge.truth(term, {}) else negation(term)
        return Op("=", (term, self._knowledge.literal(term)))
