"""Builds formulas in the shapes that a person would write, which are also those of rules where there is one."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from logic_checker.formulas import (
    TRUE,
    Bind,
    Expr,
    Op,
    Var,
    conjunction,
    conjuncts,
    disjunction,
    free_variables,
    negation,
)
from logic_grammar.syntax import Operator


def all_of(parts: Iterable[Expr]) -> Expr:
    """The flat conjunction of the parts, without repeats or `true`."""
    return conjunction(dict.fromkeys(each for part in parts for each in conjuncts(part) if each != TRUE))


def any_of(parts: Iterable[Expr]) -> Expr:
    """The flat disjunction of the parts."""
    groups = (part.args if isinstance(part, Op) and part.op == "or" else (part,) for part in parts)
    return disjunction(each for group in groups for each in group)


def exactly_one(parts: Sequence[Expr]) -> Expr:
    """The formula that just one part is true. A chain of `xor` would say that an odd number are."""
    if len(parts) == 2:
        return Op("xor", tuple(parts))
    return all_of([any_of(parts), *(negation(all_of(pair)) for pair in combinations(parts, 2))])


def so_many(op: Operator, number: int, parts: Sequence[Expr]) -> Expr:
    """The formula that the count of the true parts compares with `number` by `op`, as in "at least two of"."""

    def at_least(least: int) -> Expr:
        return any_of(all_of(some) for some in combinations(parts, least)) if least > 0 else TRUE

    if (op, number) == ("=", 1):
        return exactly_one(parts)
    lower = [at_least(number + (op == ">"))] if op in ("=", ">=", ">") else []
    upper = (
        [denied(at_least(number + (op != "<")))] if op in ("=", "<=", "<") and number < len(parts) + (op == "<") else []
    )
    return all_of([*lower, *upper])


def denied(formula: Expr) -> Expr:
    """The negation of the formula, moved inwards where that gives facts or a rule."""
    match formula:
        case Op("or", parts):
            return all_of(map(denied, parts))
        case Op("=", sides):
            return Op("!=", sides)
        case Bind("exists", variables, body):
            *conditions, last = conjuncts(body)
            return for_all(variables, implies(all_of(conditions), denied(last)))
    return negation(formula)


def implies(condition: Expr, result: Expr) -> Expr:
    """The conditional, as one rule. No two variables share a name, so a quantifier can move out over the condition."""
    if condition == TRUE:
        return result
    match result:
        case Bind("forall", variables, body):
            return for_all(variables, implies(condition, body))
        case Op("->", (further, conclusion)):
            return Op("->", (all_of([condition, further]), conclusion))
    return Op("->", (condition, result))


def for_all(variables: Sequence[Var], body: Expr) -> Expr:
    if isinstance(body, Bind) and body.op == "forall":
        return Bind("forall", (*variables, *body.variables), body.body)
    return Bind("forall", tuple(variables), body) if variables else body


def exists(variables: Sequence[Var], body: Expr) -> Expr:
    for variable in reversed(variables):
        body = Bind("exists", (variable,), body)
    return body


def opened(formula: Expr, later: Expr) -> tuple[list[Var], Expr]:
    """Takes out of `formula` each `exists` whose variable `later` refers to, as "it" does to "a dog".

    It gives those variables and what is left. An `exists` under `not`, `or` or `forall` stays, and the pronoun is then
    left without an antecedent.
    """
    wanted, taken = free_variables(later), []

    def visit(part: Expr) -> Expr:
        match part:
            case Bind("exists", (variable,), body) if variable in wanted:
                taken.append(variable)
                return visit(body)
            case Bind("exists", variables, body):
                return exists(variables, visit(body))
            case Op("and", parts):
                return all_of([visit(each) for each in parts])
        return part

    result = visit(formula) if wanted else formula
    return taken, result
