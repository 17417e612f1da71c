"""Checks a forward proof: each line is a conclusion of its rule, whose condition the lines that it cites meet."""

from collections.abc import Collection, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from logic_checker.formulas import Apply, Bind, Expr, Number, Op, Truth, Var, members_of, negation, substitute, walk
from logic_checker.premises import Premise
from logic_checker.sorts import Sort
from logic_checker.theory import Signature
from logic_engine.kernel import require
from logic_engine.kernel.plain import is_value
from logic_engine.runtime.budget import UNLIMITED, Budget


class Link(NamedTuple):
    formula: Expr
    premise: Premise
    parents: tuple[int, ...]
    substitution: Mapping[Var, Expr]


class World(NamedTuple):
    """With `names_everyone`, as under `rules`, the declared individuals are all that there are, and all differ."""

    signature: Signature
    names_everyone: bool
    budget: Budget = UNLIMITED

    def individuals(self, sort: Sort) -> list[Expr]:
        return members_of(sort) or [Apply(symbol) for symbol in self.signature.constants(sort)]

    def meets(self, formula: Expr, facts: Collection[Expr], value: bool = True) -> bool:
        """Whether the literals in `facts` give `formula` this value. Raises `GaveUpError` once the budget is spent."""
        self.budget.check()
        match formula:
            case Truth(constant):
                return constant == value
            case Op("not", (inner,)):
                return self.meets(inner, facts, not value)
            case Op("and" | "or" as op, parts):
                return (all if (op == "and") == value else any)(self.meets(part, facts, value) for part in parts)
            case Op("->", (condition, outcome)):
                return self.meets(Op("or", (negation(condition), outcome)), facts, value)
            case Op("<->" | "xor" as op, parts):
                parities = {op == "<->"}
                for part in parts:
                    found = [each for each in (True, False) if parities and self.meets(part, facts, each)]
                    parities = {parity != each for parity in parities for each in found}
                return value in parities
            case Op("in", (term, *members)):
                return self.meets(Op("or", tuple(Op("=", (term, member)) for member in members)), facts, value)
            case Op("=" | "!=" as op, (left, right)):
                if (op == "=") == value:
                    return left == right
                return left != right and (self.names_everyone or (is_value(left) and is_value(right)))
            case Bind("forall" | "exists"):
                return self._meets_quantified(formula, facts, value)
        return (formula if value else negation(formula)) in facts

    def _meets_quantified(self, bind: Bind, facts: Collection[Expr], value: bool) -> bool:
        variables, needs_all = bind.variables, (bind.op == "forall") == value
        if needs_all and not self.names_everyone and not all(variable.sort.is_closed for variable in variables):
            return False
        choices = (self.individuals(v.sort) if needs_all else self.examples(v, [bind.body, *facts]) for v in variables)
        cases = (substitute(bind.body, dict(zip(variables, row, strict=True))) for row in product(*choices))
        return (all if needs_all else any)(self.meets(case, facts, value) for case in cases)

    def examples(self, variable: Var, formulas: Sequence[Expr]) -> list[Expr]:
        """The individuals that these formulas name, and a few of the others, which they cannot tell apart."""
        sort = variable.sort
        named = dict.fromkeys(node for formula in formulas for node in walk(formula) if is_individual(node, sort))
        variables = {node for formula in formulas for node in walk(formula) if isinstance(node, Var)}
        enough = len(named) + len(variables) + 1
        others = map(Number, sort.members[:enough]) if isinstance(sort.members, range) else self.individuals(sort)
        return list({**named, **dict.fromkeys(others)})[:enough]


def is_individual(term: Expr, sort: Sort) -> bool:
    if isinstance(term, Number):
        return sort.is_integer and term.value in (sort.members or ())
    if not isinstance(term, Apply) or term.args or term.symbol.result != sort.root:
        return False
    return term.symbol.name in sort.members if sort.members else sort.is_open


def check_chain(links: Sequence[Link], premises: Sequence[Premise], goal: Expr, world: World) -> None:
    """Raises `InvalidProofError` unless this shows that `goal` follows from `premises`."""
    given = set(premises)
    for index, (formula, premise, parents, values) in enumerate(links):
        require(premise in given, f"line {index + 1} cites no premise")
        require(all(0 <= parent < index for parent in parents), f"line {index + 1} cites no earlier line")
        facts = {links[parent].formula for parent in parents}
        is_valid = any(
            formula in _stated(outcome) and world.meets(condition, facts)
            for condition, outcome in _directions(premise.formula, values)
        )
        require(is_valid, f"line {index + 1} does not follow by {premise.label}")
    require(world.meets(goal, {link.formula for link in links}), "the lines do not give the goal")


def _directions(rule: Expr, values: Mapping[Var, Expr]) -> list[tuple[Expr, Expr]]:
    """The condition and the outcome of the rule's instance, for each way in which it can be read."""
    while isinstance(rule, Bind) and rule.op == "forall":
        if not all(v in values and is_individual(values[v], v.sort) for v in rule.variables):
            return []
        rule = rule.body
    match rule := substitute(rule, values):
        case Op("->", (condition, outcome)):
            return [(condition, outcome)]
        case Op("<->", (left, right)):
            return [(left, right), (right, left)]
    return [(Truth(True), rule)]


def _stated(formula: Expr, value: bool = True) -> list[Expr]:
    """The literals that `formula` states outright, if it has this value."""
    match formula:
        case Apply():
            return [formula if value else negation(formula)]
        case Op("not", (inner,)):
            return _stated(inner, not value)
        case Op("and" | "or" as op, parts) if (op == "and") == value:
            return [literal for part in parts for literal in _stated(part, value)]
        case Op("->", (condition, outcome)) if not value:
            return _stated(condition) + _stated(outcome, False)
    return []
