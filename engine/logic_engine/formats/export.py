"""What is exported: classical premises, and for each query the two goals that decide its answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import NamedTuple

from logic_checker.diagnostics import listed
from logic_checker.formulas import FALSE, TRUE, Apply, Bind, Expr, Op, Var, conjunction, fresh_name, negation
from logic_checker.lists import posed, with_members
from logic_checker.normal import outermost
from logic_checker.premises import Premise
from logic_checker.rules import forward_rules
from logic_checker.theory import Question, Signature, Theory
from logic_engine.runtime.errors import LogicError
from logic_grammar.limits import MAX_EXPANSION

RULES_NOTE = (
    "Under `semantics rules`, `not P` is a predicate of its own here, and variables range over the declared "
    "individuals, so that a classical prover gives the same answers."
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
            "under `semantics rules`, an exception depends on what is not derived, which these languages cannot say."
        )
    rewriter = _AsClassical(theory.signature)
    classical = cache(rewriter.premise) if is_rules else lambda premise: premise
    notes = [RULES_NOTE] if is_rules else []
    if theory.has_exceptions:
        notes.append("A default, or a rule that is overridden, has a guard here: that none of its exceptions applies.")
    if theory.closed:
        notes.append("`closed P` says that `P` holds only where the other premises, as they stand, conclude it.")
    if theory.untranslated and theory.closed:
        raise LogicError("a premise is not translated, and it might conclude a closed predicate. Translate it first.")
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
            raise LogicError(f"with negation pushed inward, the rules have more than {4 * MAX_EXPANSION:,} parts.")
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
