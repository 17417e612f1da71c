"""What would settle an `unknown` value: inputs that fix it, whatever values they turn out to have."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice, takewhile

from logic_checker import formulas
from logic_checker.diagnostics import Place
from logic_checker.formulas import Apply, Expr, Op, is_name, walk
from logic_checker.premises import Premise
from logic_checker.sorts import BOOL
from logic_checker.theory import Question, Theory, ValueOf
from logic_engine.answers.answering import Answerer
from logic_engine.answers.relevance import Relevance
from logic_engine.evidence.findings import Valueless
from logic_engine.evidence.results import Missing
from logic_engine.proofs.valueless import valueless_behind
from logic_engine.provers.choice import prover_for
from logic_engine.runtime.budget import Budget

_MAX_FACTS = 2_000
_MAX_VALUELESS = 5


def missing_inputs(theory: Theory, question: Question, term: Expr, budget: Budget) -> Missing:
    """Finds inputs whose values would fix `term`, preferring those that no rule concludes.

    It proves that two situations that agree on the inputs agree on `term`.
    """
    premises = theory.premises_for(question)
    candidates = terms_behind(theory, premises, term, budget.share(0.3))
    twins, is_cut_short = Twins(theory), False
    for terms in (unconcluded(premises, candidates), [each for each in candidates if each != term]):
        agreeing = twins.agreeing(premises, terms, question.place)
        (attempt,) = prover_for(theory, agreeing).prove([twins.agree_on(term)], budget.share(0.7))
        if attempt.status == "proved":
            agreed = dict(zip(agreeing, terms, strict=False))
            return Missing((), inputs=tuple(agreed[each] for each in attempt.premises if each in agreed))
        is_cut_short |= attempt.status == "undecided"
    return Missing((), is_cut_short)


def valueless_terms(theory: Theory, question: Question, budget: Budget) -> tuple[Valueless, ...]:
    """The terms that an `unknown` needs and that no rule gives a value. A prover confirms that each is left open."""
    asked = question.asks.term if isinstance(question.asks, ValueOf) else question.claim
    if theory.semantics.fires_forwards or not asked:
        return ()

    def is_open(term: Expr) -> bool:
        return (
            term == asked or Answerer(theory).answer(replace(question, asks=ValueOf(term)), budget).answer == "unknown"
        )

    found = valueless_behind(theory.program(question), asked, budget.share(0.5))
    return tuple(each for each in found[:_MAX_VALUELESS] if is_open(each.subject))


class Twins:
    """Writes formulas about two situations with the same individuals. The second has a renamed copy of each symbol."""

    def __init__(self, theory: Theory) -> None:
        # Two constants that may denote one individual can do so in just one of the situations.
        named = Counter(
            each.result for each in theory.signature.symbols.values() if is_name(Apply(each)) and each.result.is_open
        )
        self._unsettled = {sort for sort, count in named.items() if count > 1 and sort not in theory.named_sorts}

    def agreeing(self, premises: Sequence[Premise], terms: Sequence[Expr], place: Place) -> list[Premise]:
        """Premises that say that the two situations agree on each term, and last that `premises` hold in both.

        That last is a single premise, so that all the work of shrinking the unsat core is spent on the terms.
        """
        agreed = (Premise(f"input {n}", self.agree_on(each), "", place) for n, each in enumerate(terms))
        return [*agreed, Premise("both", self.in_both(formulas.conjunction(p.formula for p in premises)), "", place)]

    def agree_on(self, term: Expr) -> Expr:
        return Op("<->" if formulas.sort_of(term) == BOOL else "=", (term, self._twin(term)))

    def in_both(self, formula: Expr) -> Expr:
        return Op("and", (formula, self._twin(formula)))

    def _twin(self, expr: Expr) -> Expr:
        expr = formulas.with_children(expr, [self._twin(child) for child in formulas.children(expr)])
        if isinstance(expr, Apply) and (not is_name(expr) or expr.symbol.result in self._unsettled):
            return Apply(replace(expr.symbol, name=f"`{expr.symbol.name}"), expr.args)
        return expr


def terms_behind(theory: Theory, premises: Sequence[Premise], term: Expr, budget: Budget) -> list[Expr]:
    """The terms and atoms, none of them closed, that `term` may depend on."""
    goal = Op("or", (term, formulas.negation(term))) if formulas.sort_of(term) == BOOL else Op("=", (term, term))
    facts = Relevance([premise.formula for premise in premises], goal, forwards_only=False).facts_for(goal)
    in_time = takewhile(lambda _: not budget.is_spent, islice(facts, _MAX_FACTS))
    applied = dict.fromkeys(node for fact in in_time for node in walk(fact) if isinstance(node, Apply))
    return [
        each
        for each in applied
        if not (is_name(each) or each.symbol.is_hidden or each.symbol in theory.closed or formulas.free_variables(each))
    ]


def unconcluded(premises: Sequence[Premise], terms: Iterable[Expr]) -> list[Expr]:
    """The terms that no premise concludes. A rule with variables is taken to conclude about all of its symbol."""
    subjects = (rule.subject for premise in premises if not premise.is_implied for rule in premise.rules)
    said = {each.symbol if formulas.free_variables(each) else each for each in filter(None, subjects)}
    return [term for term in terms if not (isinstance(term, Apply) and {term, term.symbol} & said)]
