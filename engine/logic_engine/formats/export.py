"""What is exported: classical premises, and for each query the two goals that decide its answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import NamedTuple

from logic_checker.diagnostics import listed
from logic_checker.formulas import (
    FALSE,
    TRUE,
    Apply,
    Bind,
    Expr,
    Op,
    Var,
    conjunction,
    fresh_name,
    negation,
    sort_of,
    symbols_in,
    walk,
)
from logic_checker.lists import posed, with_members
from logic_checker.normal import outermost
from logic_checker.premises import Premise
from logic_checker.rules import forward_rules
from logic_checker.sorts import DATE
from logic_checker.theory import Question, Signature, Theory
from logic_checker.values import value_text
from logic_engine.provers.smt.encoding import Encoder
from logic_engine.runtime.errors import LogicError
from logic_grammar.limits import MAX_EXPANSION

RULES_NOTE = (
    "Under `semantics rules`, `not P` is a predicate of its own here, and variables range over the declared "
    "individuals, so that a classical prover gives the same answers."
)

_LEGEND = (
    "Each query has two checks. `unsat` from the first makes it true, and from the second false;",
    "from both it is contradictory, and `sat` from both makes it unknown.",
    "A member of a closed sort is written as its place in that sort, from 1.",
)


class Query(NamedTuple):
    label: str
    english: str
    # Those of the file that it keeps, and its own.
    premises: Sequence[Premise]
    # That it is true, and that it is false.
    goals: tuple[Expr, Expr]


class Export(NamedTuple):
    premises: Sequence[Premise]
    # What holds of the individuals whatever the premises say.
    background: Sequence[Expr]
    queries: Sequence[Query]
    # What a reader of the exported text has to know.
    notes: Sequence[str]


def exported(theory: Theory, query: str | None = None) -> Export:
    """The whole theory. Where it has a closed sort, that has the members of the question labelled `query`, if any."""
    if lists := [sort.name for sort in theory.signature.extensible_sorts]:
        asked = next((question for question in theory.questions if question.label == query), None)
        export = exported(posed(theory, asked)[0] if asked else with_members(theory))
        notes = [f"Here the members of {listed(lists)} are just those of the file{' and of the query' * bool(asked)}."]
        if not asked and (own := [question.label for question in theory.questions if question.members]):
            notes.append(f"These add members of their own, so each is exported only by `--query`: {listed(own)}.")
        return export._replace(notes=[*export.notes, *notes])
    is_rules = theory.semantics.fires_forwards
    if is_rules and theory.has_exceptions:
        raise LogicError(
            "Under `semantics rules`, an exception depends on what is not derived, which these languages cannot say."
        )
    rewriter = _AsClassical(theory.signature)
    classical = cache(rewriter.premise) if is_rules else lambda premise: premise
    notes = [RULES_NOTE] if is_rules else []
    if theory.has_exceptions:
        notes.append("A default, or a rule that is overridden, has a guard here: that none of its exceptions applies.")
    if theory.closed:
        notes.append("`closed P` says that `P` holds only where the other premises, as they stand, conclude it.")
    if theory.untranslated and not theory.is_monotonic:
        risk = "conclude a closed predicate" if theory.closed else "be an exception"
        raise LogicError(f"A premise is not translated, and it might {risk}. Translate it first.")
    if theory.untranslated:
        notes.append(f"Premises that are not translated are left out: there are {len(theory.untranslated)}.")
    if assumed := [premise.label for premise in theory.premises if premise.is_assumption]:
        notes.append(f"These are only assumed, and are stated here like the other premises: {listed(assumed)}.")
    statements: list[Premise | Question] = [*theory.premises, *theory.questions]
    if ambiguous := [each.label for each in statements if each.alternatives]:
        notes.append(f"These have other readings too, which are left out: {listed(ambiguous)}.")
    queries = []
    for question in theory.questions:
        if question.claim:
            goals = question.claim, negation(question.claim)
            goals = (rewriter.condition(goals[0]), rewriter.condition(goals[1])) if is_rules else goals
            premises = list(map(classical, theory.premises_for(question)))
            queries.append(Query(question.label, question.english, premises, goals))
        else:
            notes.append(f"`{question.label}` is left out: only a query with a plain formula can be exported.")
    background = list(rewriter.unique_names()) if is_rules else []
    return Export(list(map(classical, theory.premises_for())), background, queries, notes)


def comment(mark: str, text: str) -> str:
    """One line of printable ASCII, whatever the text holds."""
    return f"{mark} {' '.join(text.split()).encode('unicode_escape').decode()}".rstrip()


class _AsClassical:
    """Rules become implications with no negation in them, from which just what the rules derive follows."""

    def __init__(self, signature: Signature) -> None:
        self._signature = signature
        taken = set(signature.symbols)
        predicates = [symbol for symbol in signature.symbols.values() if symbol.kind == "pred"]
        self._denials = {each: replace(each, name=fresh_name(f"not_{each.name}", taken)) for each in predicates}
        self._parts = 0

    def unique_names(self) -> Iterator[Expr]:
        symbols = self._signature.symbols.values()
        for sort in dict.fromkeys(symbol.result for symbol in symbols if symbol.kind == "const"):
            if len(constants := self._signature.constants(sort)) > 1:
                yield Op("distinct", tuple(map(Apply, constants)))

    def premise(self, premise: Premise) -> Premise:
        parts = []
        for (variables, body), rules in groupby(forward_rules(premise.formula), key=lambda rule: rule[:2]):
            conclusion = self.condition(conjunction(rule.head for rule in rules))
            rule = conclusion if body == TRUE else Op("->", (self.condition(body), conclusion))
            parts.append(self._over_individuals(Bind("forall", variables, rule)) if variables else rule)
        return replace(premise, formula=conjunction(parts))

    def condition(self, formula: Expr) -> Expr:
        self._parts += 1
        if self._parts > 4 * MAX_EXPANSION:
            raise LogicError(f"With negation pushed inward, the rules have more than {4 * MAX_EXPANSION:,} parts.")
        match formula := outermost(formula):
            case Op("not", (Apply(symbol, args),)):
                return Apply(self._denials[symbol], args)
            case Op("and" | "or" as op, parts):
                return Op(op, tuple([self.condition(part) for part in parts]))
            case Bind(op, variables, body):
                return self._over_individuals(Bind(op, variables, self.condition(body)))
        return formula

    def _over_individuals(self, bind: Bind) -> Expr:
        guards = [self._is_declared(variable) for variable in bind.variables if variable.sort.is_open]
        body = Op("->" if bind.op == "forall" else "and", (conjunction(guards), bind.body))
        return replace(bind, body=body) if guards else bind

    def _is_declared(self, variable: Var) -> Expr:
        constants = self._signature.constants(variable.sort)
        return Op("in", (variable, *map(Apply, constants))) if constants else FALSE


def smtlib_text(export: Export) -> str:
    """Each check stands alone: `push` needs an option in cvc5 that Z3 refuses, while both take `reset`."""
    checks = [
        _check(f"query {query.label}, supposed {side}. {query.english}", query.premises, export.background, goal)
        for query in export.queries
        for side, goal in zip(("false", "true"), query.goals, strict=True)
    ] or [_check("There is no query. Are the premises consistent?", export.premises, export.background, FALSE)]
    notes = "".join(f"{comment(';', note)}\n" for note in (*_LEGEND, *_further_legend(export), *export.notes))
    return f"{notes}\n" + "\n(reset)\n\n".join(map("\n".join, checks)) + "\n"


def _further_legend(export: Export) -> Iterator[str]:
    premises = [*export.premises, *(premise for query in export.queries for premise in query.premises)]
    formulas = {*(premise.formula for premise in premises), *(query.goals[0] for query in export.queries)}
    if any(sort_of(node) == DATE for formula in formulas for node in walk(formula)):
        yield f"A date is written as the number of days since {value_text(DATE, 0)}."
    if any(symbol.is_hidden for symbol in symbols_in(formulas)):
        yield "A closed predicate that depends on itself has stages: each atom rests on atoms of earlier ones."


def _check(title: str, premises: Sequence[Premise], background: Sequence[Expr], goal: Expr) -> Iterator[str]:
    encoder = Encoder()
    yield from (comment(";", title), "(set-logic ALL)")
    yield from encoder.declarations([*background, *(premise.formula for premise in premises), goal])
    yield from (f"(assert {encoder.expression(formula)})" for formula in background)
    for premise in premises:
        yield comment(";", f"{premise.label}: {premise.english}")
        yield f"(assert {encoder.expression(premise.formula)})"
    yield from (f"(assert (not {encoder.expression(goal)}))", "(check-sat)")
