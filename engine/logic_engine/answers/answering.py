"""Answers queries and choices with any prover."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Literal, assert_never

from logic_checker import formulas
from logic_checker.formulas import FALSE, MODALS, Apply, Bind, Expr, Op, Truth, has_modal, negation, show, walk
from logic_checker.lists import posed
from logic_checker.premises import Premise
from logic_checker.theory import (
    Answer,
    Choice,
    Claim,
    Extreme,
    OptionLabel,
    Question,
    Solutions,
    Theory,
    UntranslatedQuery,
    ValueOf,
    Verdict,
    Which,
)
from logic_engine.evidence.results import Attempt, Prover, Result, Ruling, foresee, verdict_of
from logic_engine.kernel.situations import Situation
from logic_engine.provers.choice import prover_of
from logic_engine.runtime.budget import Budget

NOT_TRANSLATED = "it is not translated"
# The answer to a choice or a `which` does not wait long to learn whether the other candidates are false or unknown.
_SHARE_FOR_THE_OTHERS = 0.1


class Answerer:
    """Answers the questions of one theory. Those with no `given` or `without` share a prover, and what it found."""

    def __init__(self, theory: Theory, engine: str = "auto", *, minimize: bool = True) -> None:
        self.theory = theory
        self.engine = engine
        self._new_prover = partial(prover_of, engine=engine, minimize=minimize)

    @cached_property
    def prover(self) -> Prover:
        prover = self._new_prover(self.theory)
        _foresee(prover, (each.claim for each in self.theory.questions if each.claim and _shares_the_prover(each)))
        return prover

    def prover_of(self, question: Question) -> Prover:
        return self.prover if _shares_the_prover(question) else self._new_prover(self.theory, question)

    def answer(self, question: Question, budget: Budget) -> Result:
        if self.theory.signature.extensible_sorts:
            theory, question = posed(self.theory, question)
            return answer(theory, question, self._new_prover(theory, question), budget)
        return answer(self.theory, question, self.prover_of(question), budget)


def _shares_the_prover(question: Question) -> bool:
    return not (question.givens or question.without)


def _foresee(prover: Prover, claims: Iterable[Expr]) -> None:
    foresee(prover, (goal for claim in claims if not has_modal(claim) for goal in (claim, negation(claim))))


def answer(theory: Theory, question: Question, prover: Prover, budget: Budget) -> Result:
    """Answers a question, with no doubts weighed. `prover` must hold `theory.premises_for(question)`."""
    name = question.label
    match asks := question.asks if question.is_translated else UntranslatedQuery():
        case Claim(formula):
            result = _query(theory, name, formula, prover, budget)
        case Which():
            result = _among(theory, name, dict(candidates_of(theory, asks)), _listing, prover, budget)
        case ValueOf() | Extreme() | Solutions():
            # Loading Z3 takes longer than answering most `rules` files.
            from logic_engine.answers.quantities import quantity

            result = quantity(theory, question, asks, budget)
        case Choice(options):
            candidates = {option.label: option.formula for option in options if option.formula}
            result = _among(theory, name, candidates, _selection, prover, budget)
        case UntranslatedQuery():
            result = Result(name, "undecided", doubt=NOT_TRANSLATED)
        case _:
            assert_never(asks)
    stated = theory.stated_for(question) if result.premises[1:] else ()
    order = {premise.label: index for index, premise in enumerate(stated)}
    premises = sorted(result.premises, key=lambda premise: order.get(premise.label, len(order)))
    return replace(result, expected=question.expected, premises=tuple(premises), english=question.english)


def _query(theory: Theory, name: str, formula: Expr, prover: Prover, budget: Budget) -> Result:
    pro, contra = attempts = prover.prove([formula, negation(formula)], budget)
    ruling = Ruling("", verdict_of(pro, contra), tuple(attempts))
    if isinstance(formula, Truth) and _doubt([ruling]):
        # Such a query asks nothing but whether the premises are consistent, so half an answer is none.
        ruling = replace(ruling, verdict="undecided")
    if ruling.verdict == "contradictory" and not theory.semantics.has_local_conflicts:
        (conflict,) = prover.prove([FALSE], budget)
        if conflict.status != "proved":
            conflict = Attempt(FALSE, "proved", _premises([ruling]))
        return _contradictory(name, conflict)
    return Result(name, ruling.verdict, premises=_premises([ruling]), rulings=(ruling,), doubt=_doubt([ruling]))


def _contradictory(name: str, conflict: Attempt) -> Result:
    return Result(name, "contradictory", premises=conflict.premises, conflict=conflict)


def _premises(rulings: Iterable[Ruling]) -> tuple[Premise, ...]:
    used = (premise for ruling in rulings for attempt in ruling.attempts for premise in attempt.premises)
    return tuple({premise.label: premise for premise in used}.values())


def _doubt(rulings: Iterable[Ruling]) -> str:
    return next(
        (attempt.reason for ruling in rulings for attempt in ruling.attempts if attempt.status == "undecided"), ""
    )


def _among(
    theory: Theory,
    name: str,
    candidates: Mapping[str, Expr],
    select: Callable[[list[str], set[Verdict]], Answer],
    prover: Prover,
    budget: Budget,
) -> Result:
    """Answers a choice or a `which`, by ruling on each candidate.

    `select` makes the answer from the names of those that hold and the set of all the verdicts. Conflicting premises
    would make every candidate hold, so they are looked for first.
    """
    doubt = ""
    _foresee(prover, candidates.values())
    if not theory.semantics.has_local_conflicts:
        (consistency,) = prover.prove([FALSE], budget.share(0.5))
        if consistency.status == "proved":
            return _contradictory(name, consistency)
        doubt = consistency.reason
    judge = _Judge(theory, prover, budget)
    rulings = [judge.rule_on(subject, formula) for subject, formula in candidates.items()]
    holding = [ruling for ruling in rulings if ruling.verdict == "true"]
    result = select([ruling.subject for ruling in holding], {ruling.verdict for ruling in rulings})
    doubt = _doubt(rulings) if result == "undecided" else doubt
    until = budget.share(_SHARE_FOR_THE_OTHERS)
    told = tuple(_false_or_unknown(ruling, candidates[ruling.subject], prover, until) for ruling in rulings)
    return Result(name, result, premises=_premises(holding), rulings=told, doubt=doubt)


def _false_or_unknown(ruling: Ruling, formula: Expr, prover: Prover, budget: Budget) -> Ruling:
    """Refines the ruling on a candidate that does not follow: it is `false` only if its negation follows.

    A modal candidate is never unknown, and keeps its ruling.
    """
    if ruling.verdict != "false" or has_modal(formula):
        return ruling
    (pro,), (contra,) = ruling.attempts, prover.prove([negation(formula)], budget)
    return Ruling(ruling.subject, verdict_of(pro, contra), (pro, contra))


def candidates_of(theory: Theory, which: Which) -> Iterable[tuple[str, Expr]]:
    for term in theory.signature.individuals(which.variable.sort):
        name = term.symbol.name if isinstance(term, Apply) else show(term)
        yield name, formulas.substitute(which.formula, {which.variable: term})


def _listing(holding: list[str], verdicts: set[Verdict]) -> Answer:
    return "undecided" if "undecided" in verdicts else tuple(sorted(holding))


def _selection(holding: list[str], verdicts: set[Verdict]) -> Answer:
    if "contradictory" in verdicts:
        return "contradictory"
    if len(holding) > 1:
        return "ambiguous"
    if "undecided" in verdicts:
        return "undecided"
    return OptionLabel(holding[0]) if holding else "none"


class _UnsettledError(Exception):
    def __init__(self, verdict: Literal["undecided", "contradictory"]) -> None:
        self.verdict: Verdict = verdict


class _Judge:
    """Says whether a candidate holds (`true`) or not (`false`), by settling each `possible` and `necessary` in it."""

    def __init__(self, theory: Theory, prover: Prover, budget: Budget) -> None:
        # Under `rules` a contradiction is local, so it only shows when a formula is asked both ways.
        self._asks_both_ways = theory.semantics.has_local_conflicts
        self._prover = prover
        self._budget = budget
        self._known: dict[Expr, list[Attempt]] = {}
        self._used: dict[Expr, Attempt] = {}

    def rule_on(self, subject: str, formula: Expr) -> Ruling:
        self._used = {}
        verdict: Verdict
        try:
            verdict = "true" if self._is_necessary(self._settled(formula)) else "false"
        except _UnsettledError as error:
            verdict = error.verdict
        return Ruling(subject, verdict, tuple(self._used.values()))

    def _settled(self, expr: Expr) -> Expr:
        """Returns `expr` with each `possible(…)` and `necessary(…)` replaced by its truth value, innermost first."""
        if not has_modal(expr):
            return expr
        if isinstance(expr, Bind) and all(variable.sort.is_closed for variable in expr.variables):
            return self._settled(formulas.unrolled(expr))
        if isinstance(expr, Bind) and len(expr.variables) > 1:
            return self._settled(Bind(expr.op, expr.variables[:1], Bind(expr.op, expr.variables[1:], expr.body)))
        inner = [self._settled(child) for child in formulas.children(expr)]
        if isinstance(expr, Op) and expr.op in MODALS:
            return Truth(
                self._is_necessary(inner[0]) if expr.op == "necessary" else not self._is_necessary(negation(inner[0]))
            )
        return formulas.with_children(expr, inner)

    def _is_necessary(self, formula: Expr) -> bool:
        """Whether the premises entail the formula. Records the attempt in `_used`, and may raise `_UnsettledError`."""
        if self._used and _is_constant(formula):
            return bool(Situation(lambda _: (), lambda *_: False).value(formula, {}))
        if formula not in self._known:
            goals = [formula, negation(formula)] if self._asks_both_ways else [formula]
            self._known[formula] = self._prover.prove(goals, self._budget)
        attempt, *opposite = self._known[formula]
        self._used[formula] = attempt
        if attempt.status == "undecided":
            raise _UnsettledError("undecided")
        if attempt.status == "proved" and opposite and opposite[0].status == "proved":
            self._used[opposite[0].goal] = opposite[0]
            raise _UnsettledError("contradictory")
        return attempt.status == "proved"


def _is_constant(formula: Expr) -> bool:
    """Whether the formula is the same in all situations, as what is left around the modal parts usually is."""
    return not any(
        isinstance(node, Bind) or (isinstance(node, Apply) and node.symbol.kind != "member") for node in walk(formula)
    )
