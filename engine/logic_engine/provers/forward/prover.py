"""`rules`: each premise fires as it is written, and `not P` is a fact like any other."""

from collections.abc import Iterable, Mapping, Sequence

from logic_checker.formulas import Bind, Expr, Op, Truth, Var
from logic_checker.normal import outermost
from logic_checker.premises import Premise
from logic_checker.rules import forward_rules
from logic_checker.theory import Signature
from logic_engine.evidence.derivation import Derivation, Line
from logic_engine.evidence.results import Attempt, Value
from logic_engine.provers.forward.joins import Row, as_literal, clauses, constant_value
from logic_engine.provers.forward.saturation import Fact, Saturation, Support, all_of
from logic_engine.runtime.budget import Budget, GaveUpError


class ForwardProver(Saturation):
    def __init__(self, signature: Signature, premises: Sequence[Premise]) -> None:
        super().__init__(signature)
        self._signature = signature
        self._order = {premise.label: index for index, premise in enumerate(premises)}
        for premise in premises:
            self._add(premise)

    def prove(self, goals: Sequence[Expr], budget: Budget) -> list[Attempt]:
        # What is derived when a limit stops the search still counts, so some time is kept for looking at it.
        self.budget = budget.share(0.9)
        unfinished = ""
        try:
            self._saturate()
        except GaveUpError as error:
            unfinished = str(error)
        self.budget = budget
        return [self._attempt(goal, unfinished) for goal in goals]

    def _attempt(self, goal: Expr, unfinished: str) -> Attempt:
        try:
            support = self._support(goal, {})
        except GaveUpError as error:
            support, unfinished = None, str(error)
        if support is None:
            return Attempt(goal, "undecided" if unfinished else "unprovable", reason=unfinished)
        derivation = self._derivation(support)
        opposites = (((name, not sign), row) for (name, sign), row, _, _ in derivation.lines)
        denials = [(*fact, self.reasons[fact][0], ()) for fact in opposites if fact in self.reasons]
        opposed = tuple(Derivation(derivation.symbols, denials))
        used = {premise.label: premise for _, _, premise, _ in derivation.lines}
        premises = tuple(used[label] for label in sorted(used, key=self._order.__getitem__))
        return Attempt(goal, "proved", premises, derivation=derivation, opposed=opposed)

    def _add(self, premise: Premise) -> None:
        if literal := as_literal(premise.formula):
            self._state((literal[0], tuple(map(constant_value, literal[1]))), premise)
            return
        for clause in (clause for rule in forward_rules(premise.formula) for clause in clauses(premise, rule)):
            self._add_clause(clause)

    def _support(self, formula: Expr, bound: Mapping[str, Value]) -> Support | None:
        """Derived facts that make `formula` hold, or `None` if there are none."""
        self.tick()
        formula = outermost(formula)
        if literal := as_literal(formula):
            fact = literal[0], _row(literal[1], bound)
            return (fact,) if fact in self.reasons else None
        match formula:
            case Op("and" | "or" as op, parts):
                return (all_of if op == "and" else _any)(self._support(part, bound) for part in parts)
            case Bind(quantifier, variables, body):
                names = [variable.name for variable in variables]
                choices = self._choices([self.domain(variable.sort) for variable in variables])
                cases = (self._support(body, {**bound, **dict(zip(names, row, strict=True))}) for row in choices)
                return all_of(cases) if quantifier == "forall" else _any(cases)
            case Op("=", terms):
                return () if len(set(_row(terms, bound))) == 1 else None
            case Op("not", (Op("=", terms),)):
                return () if len(set(_row(terms, bound))) == 2 else None
        return () if formula == Truth(True) else None

    def _derivation(self, support: Support) -> Derivation:
        """Each fact after those that it came from. A chain can be far longer than Python's stack."""
        index_of: dict[Fact, int] = {}
        lines: list[Line] = []
        pending = [(fact, False) for fact in reversed(support)]
        while pending:
            fact, has_parents = pending.pop()
            premise, parents = self.reasons[fact]
            if has_parents:
                index_of[fact] = len(lines)
                lines.append((*fact, premise, tuple([index_of[parent] for parent in parents])))
            elif fact not in index_of:
                pending.append((fact, True))
                pending += [(parent, False) for parent in reversed(parents)]
        names = {name for (predicate, _), row, _, _ in lines for name in (predicate, *row) if isinstance(name, str)}
        return Derivation({name: self._signature.symbols[name] for name in names}, lines)


def _row(terms: Sequence[Expr], bound: Mapping[str, Value]) -> Row:
    return tuple([bound[term.name] if isinstance(term, Var) else constant_value(term) for term in terms])


def _any(supports: Iterable[Support | None]) -> Support | None:
    return next((support for support in supports if support is not None), None)
