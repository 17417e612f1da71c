"""Finds why a closed predicate does not hold, and which exceptions apply. A prover vouches for each statement."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from logic_checker import formulas
from logic_checker.formulas import TRUE, Apply, Bind, Expr, Symbol, Var, conjunction, conjuncts, is_name, negation, walk
from logic_checker.normal import outermost
from logic_checker.premises import Premise
from logic_checker.rules import Rule
from logic_checker.theory import Question, Theory
from logic_engine.evidence.findings import Reason, RuleOutcome
from logic_engine.evidence.results import Prover
from logic_engine.runtime.budget import Budget, GaveUpError

_MAX_REASONS = 8
_MAX_SUBJECTS = 40
_MAX_RULES = 12
_MAX_CASES_TRIED = 2_000
_MAX_NEAR_MISSES = 2


def reasons_for(
    theory: Theory, question: Question, prover: Prover, goals: Sequence[Expr], budget: Budget
) -> tuple[Reason, ...]:
    """Tells what became of the rules for what `goals` speak of, then for what that rests on, and so on.

    `prover` holds the question's premises.
    """
    finder = _Finder(theory, question, prover, budget)
    found: list[Reason] = []
    with suppress(GaveUpError):
        for reason in islice(finder.reasons(goals), _MAX_REASONS):
            found.append(reason)
    return tuple(found)


class _Finder:
    def __init__(self, theory: Theory, question: Question, prover: Prover, budget: Budget) -> None:
        self._theory = theory
        self._prover = prover
        self._budget = budget
        self._known: dict[Expr, bool] = {TRUE: True}
        about = theory.program(question).about.items()
        self._rules = {
            symbol: [(premise, rule.unguarded()) for premise, rule in rules if not rule.is_converse]
            for symbol, rules in about
            if not is_name(Apply(symbol))
        }

    def reasons(self, goals: Sequence[Expr]) -> Iterator[Reason]:
        """Works back from the goals, and yields a reason where a rule has exceptions or a closed atom does not hold."""
        pending = deque(subject for goal in goals for subject in self._subjects(goal))
        seen: set[Apply] = set()
        while pending and len(seen) < _MAX_SUBJECTS:
            if (subject := pending.popleft()) in seen:
                continue
            seen.add(subject)
            reason = self._reason(subject)
            has_exceptions = any(rule.premise.exceptions for rule in reason.rules)
            if has_exceptions or (reason.is_closed and not reason.holds):
                yield reason
            for rule in reason.rules:
                if rule.state == "applies" or has_exceptions or (reason.is_closed and not reason.holds):
                    conclusion = [rule.conclusion] if rule.state == "applies" else []
                    near = self._near_misses(rule.because) if rule.state == "fails" else ()
                    for formula in (rule.witness or rule.because, *conclusion, *near):
                        pending += self._subjects(formula)

    def _subjects(self, formula: Expr) -> Iterator[Apply]:
        for node in walk(formula):
            if isinstance(node, Apply) and not formulas.free_variables(node):
                yield from [node] if node.symbol in self._rules or node.symbol in self._theory.closed else []

    def _reason(self, subject: Apply) -> Reason:
        is_closed = subject.symbol in self._theory.closed
        rules = [
            (premise, rule)
            for premise, rule in self._rules.get(subject.symbol, ())
            if not (rule.subject and any(map(self._differ, rule.subject.args, subject.args)))
            # A premise that only denies a closed predicate is a constraint.
            and not (is_closed and rule.head != rule.subject and not premise.overrides and not premise.exceptions)
        ]
        # With an exception left out, a rule that it overrides would seem to apply.
        exceptions = {each.label for premise, _ in rules for each in premise.exceptions}
        tried = [
            self._outcome(premise, rule, subject)
            for place, (premise, rule) in enumerate(rules)
            if place < _MAX_RULES or premise.label in exceptions or premise.is_default or premise.table
        ]
        outcomes = list(_without_idle_rows(tried))
        holds = self._truth(subject) if subject.symbol.kind == "pred" else None
        return Reason(subject, holds, is_closed, tuple(_with_exceptions(outcomes)), len(rules) - len(outcomes))

    def _differ(self, one: Expr, other: Expr) -> bool:
        sort = formulas.sort_of(one)
        return (
            is_name(one) and is_name(other) and one != other and (not sort.is_open or sort in self._theory.named_sorts)
        )

    def _outcome(self, premise: Premise, rule: Rule, subject: Apply) -> RuleOutcome:
        """Whether the rule applies to `subject`, fails or is open, and why, as if it had no exceptions."""
        own = formulas.children(rule.subject or subject)
        values = {arg: term for arg, term in zip(own, subject.args, strict=True) if isinstance(arg, Var)}
        conclusion, condition = formulas.substitute(rule.head, values), rule.applies_to(subject.args)
        if (truth := self._truth(condition)) is True:
            return RuleOutcome(premise, "applies", conclusion, self._example(condition) or condition)
        if truth is None:
            unsettled = [part for part in conjuncts(condition) if self._truth(part) is None]
            return RuleOutcome(premise, "open", conclusion, conjunction(unsettled) if unsettled else condition)
        part = next((part for part in _parts(condition) if self._truth(part) is False), condition)
        return RuleOutcome(premise, "fails", conclusion, part, self._example(outermost(negation(part))))

    def _example(self, formula: Expr) -> Expr | None:
        """The case that makes an `exists` true, if named individuals do."""
        return next((case for case in self._cases(formula) if self._follows(case)), None)

    def _near_misses(self, failed: Expr) -> Iterator[Expr]:
        """Of the cases of an `exists`, the one false part of those that have just one, if a rule is about it."""

        def misses() -> Iterator[Expr]:
            for case in self._cases(failed):
                false = [part for part in conjuncts(case) if not self._follows(part)]
                if len(false) == 1 and isinstance(false[0], Apply) and self._has_rules(false[0].symbol):
                    yield false[0]

        return islice(misses(), _MAX_NEAR_MISSES)

    def _has_rules(self, symbol: Symbol) -> bool:
        return any(rule.body != TRUE for _, rule in self._rules.get(symbol, ()))

    def _cases(self, formula: Expr) -> Iterator[Expr]:
        if isinstance(formula, Bind) and formula.op == "exists":
            sorts = [variable.sort for variable in formula.variables]
            if all(sort.size <= _MAX_CASES_TRIED for sort in sorts):
                for row in islice(product(*map(self._theory.signature.individuals, sorts)), _MAX_CASES_TRIED):
                    yield formulas.substitute(formula.body, dict(zip(formula.variables, row, strict=True)))

    def _truth(self, formula: Expr) -> bool | None:
        return True if self._follows(formula) else False if self._follows(negation(formula)) else None

    def _follows(self, formula: Expr) -> bool:
        if formula not in self._known:
            (attempt,) = self._prover.prove([formula], self._budget.share(0.5))
            self._budget.check()
            self._known[formula] = attempt.status == "proved"
        return self._known[formula]


def _parts(condition: Expr) -> Iterator[Expr]:
    """What the condition needs: each conjunct, and within an `exists`, some case of each."""
    for part in conjuncts(condition):
        if isinstance(part, Bind) and part.op == "exists":
            for inner in _parts(part.body):
                variables = tuple(each for each in part.variables if each in formulas.free_variables(inner))
                yield Bind("exists", variables, inner) if variables else inner
        yield part


def _without_idle_rows(outcomes: Sequence[RuleOutcome]) -> Iterator[RuleOutcome]:
    """Drops the failing rows of a table, but for the first few where no row of that table applies."""
    settled = {outcome.premise.table for outcome in outcomes if outcome.state == "applies"}
    for place, outcome in enumerate(outcomes):
        table = outcome.premise.table
        if not (table and outcome.state == "fails" and (table in settled or place >= _MAX_RULES)):
            yield outcome


def _with_exceptions(outcomes: Sequence[RuleOutcome]) -> Iterator[RuleOutcome]:
    """Marks a rule that does not fail as `overridden` if an exception applies, or as `open` if one may."""
    for outcome in outcomes:
        labels = {each.label for each in outcome.premise.exceptions}
        sure, possible = (
            tuple(dict.fromkeys(e.premise.label for e in outcomes if e.premise.label in labels and e.state == state))
            for state in ("applies", "open")
        )
        if outcome.state != "fails" and sure:
            yield replace(outcome, state="overridden", exceptions=sure)
        elif outcome.state != "fails" and possible:
            yield replace(outcome, state="open", exceptions=possible)
        else:
            yield outcome
