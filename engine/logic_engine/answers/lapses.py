"""Tells whether an answer is unsettled because a term has no proper value, and if so which term.

With `share = income / people` and no people, `value share` is `unknown`, though no input is missing. With an `Int` levy
of 15% and a wage of 7, every answer is `contradictory`, though no two rules disagree.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from logic_checker.definedness import Lapse, lapses_in, misfit
from logic_checker.formulas import FALSE, Apply, Bind, Expr, Op, for_all, negation, sort_of
from logic_checker.premises import Premise
from logic_checker.sorts import BOOL
from logic_checker.theory import Question, Solutions, Theory
from logic_checker.values import value_term
from logic_engine.answers.answering import Answerer
from logic_engine.evidence.results import Result
from logic_engine.provers.choice import prover_for
from logic_engine.runtime.budget import Budget


def lapses_behind(theory: Theory, question: Question, result: Result, budget: Budget) -> tuple[str, ...]:
    """An English clause for each term that leaves `result` unsettled by having no proper value (a *lapse*).

    Most answers have none, and cost no search.
    """
    if theory.semantics.fires_forwards or not question.is_translated or isinstance(question.asks, Solutions):
        return ()
    if result.conflict:
        return tuple(each.said("is") for each in _misfits(theory, result.conflict.premises, budget))
    if result.answer in ("unknown", "none", "undecided") or any(each.verdict == "unknown" for each in result.rulings):
        return tuple(dict.fromkeys(_unsettling(theory, question, result, budget)))
    return ()


def _misfits(theory: Theory, conflict: Sequence[Premise], budget: Budget) -> Iterator[Lapse]:
    """Those rules of a conflict whose value, by the rest of the conflict, is one that their subject cannot take."""
    for premise in conflict:
        for rule in premise.rules:
            if lapse := misfit(rule.head):
                others = [each for each in conflict if each is not premise]
                claim = _somewhere(replace(lapse, guards=(rule.condition,), variables=rule.variables))
                if prover_for(theory, others).prove([claim], budget)[0].status == "proved":
                    yield lapse


def _unsettling(theory: Theory, question: Question, result: Result, budget: Budget) -> Iterator[str]:
    """Gives each such term some value, and asks again. If that settles the answer, the terms that it used are why."""
    asked = filter(None, (question.formula, *(option.formula for option in question.options)))
    exprs = (*(premise.formula for premise in theory.stated_for(question)), *asked)
    pinned = {pin: lapse for expr in exprs for lapse in lapses_in(expr) if (pin := _pin(theory, lapse))}
    pins = {f"value {number}'": pin for number, pin in enumerate(pinned)}
    if not pins:
        return
    givens = (Premise(label, pin, "", question.place, is_labelled=False) for label, pin in pins.items())
    other = Answerer(theory).answer(replace(question, givens=(*question.givens, *givens)), budget)
    if other.answer not in (result.answer, "undecided", "contradictory"):
        for lapse in (pinned[pins[each.label]] for each in other.premises if each.label in pins):
            somewhere = _somewhere(replace(lapse, guards=()))
            (attempt,) = prover_for(theory, theory.premises_for(question)).prove([somewhere], budget)
            yield lapse.said("is" if attempt.status == "proved" else "can be")


def _pin(theory: Theory, lapse: Lapse) -> Expr | None:
    """A formula that gives the term an arbitrary value wherever it has no proper one."""
    term, sort = lapse.term, sort_of(lapse.term)
    # A file's lists are empty until a case fills them, so a `max` of nothing is no fault in its answers.
    if lapse.kind == "empty" or sort.is_open or (isinstance(term, Apply) and term.symbol in theory.closed):
        return None
    value = FALSE if sort == BOOL else value_term(sort, sort.members[0] if sort.members else 0)
    has_value = negation(term) if sort == BOOL else Op("=", (term, value))
    # As a disjunction it concludes nothing, and so overrides no default.
    return for_all(lapse.variables, Op("or", (negation(lapse.failure), has_value)))


def _somewhere(lapse: Lapse) -> Expr:
    return Bind("exists", lapse.variables, lapse.condition) if lapse.variables else lapse.condition
