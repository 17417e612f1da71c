"""Whether two formulas say the same: by their shapes if that is enough, and otherwise by the solver."""

from collections.abc import Hashable, Mapping, Sequence

from logic_checker.diagnostics import Source
from logic_checker.formulas import (
    AGGREGATES,
    Apply,
    Bind,
    Expr,
    Op,
    Symbol,
    Var,
    conjunction,
    conjuncts,
    free_variables,
    rewrite,
    show,
    sort_of,
    substitute,
)
from logic_checker.premises import Premise
from logic_checker.rules import signed_rules
from logic_checker.semantics import CLASSICAL
from logic_checker.sorts import REAL
from logic_checker.theory import Extreme, Signature, Theory, ValueOf, asked_by
from logic_engine.provers.choice import prover_for
from logic_engine.runtime.budget import Budget, GaveUpError
from logic_grammar.syntax import Operator
from logic_grammar.text import Span

_NO_PREMISES = Theory(CLASSICAL, Signature({}, {}), (), (), ())
_NOWHERE = Source("", "").place(Span(0, 0))
_ANY_ORDER = ("or", "xor", "<->", "=", "!=", "distinct", "+", "*")
# The operator that says the same with its sides exchanged.
MIRRORED: dict[str, Operator] = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


def shape(expr: Expr, bound: Mapping[Var, int] | None = None) -> Hashable:
    """A key that is equal for formulas that differ only in the names of variables and in the order of operands."""
    bound = bound or {}
    match expr:
        case Var():
            return bound.get(expr), expr.sort
        case Bind(op, variables, body):
            depth = max(bound.values(), default=0) + 1
            inner = {**bound, **{variable: depth + at for at, variable in enumerate(variables)}}
            return op, tuple(variable.sort for variable in variables), shape(body, inner)
        case Op("->", (condition, conclusion)) if lifted := _lifted(condition, conclusion):
            return shape(lifted, bound)
        case Op("and"):
            return "and", frozenset(shape(part, bound) for part in conjuncts(expr))
        case Op(op, args) if op in (">", ">="):
            return MIRRORED[op], tuple(shape(arg, bound) for arg in reversed(args))
        case Op(op, args) if op in _ANY_ORDER:
            return op, tuple(sorted((shape(arg, bound) for arg in args), key=hash))
        case Op(head, args) | Apply(head, args):
            return head, tuple(shape(arg, bound) for arg in args)
    return expr


def _lifted(condition: Expr, conclusion: Expr) -> Expr | None:
    """`(exists x. A) and B -> C` as `forall x. A and B -> C`, which is how rules are usually written."""
    parts = conjuncts(condition)
    for at, part in enumerate(parts):
        if isinstance(part, Bind) and part.op == "exists":
            rule = Op("->", (conjunction([*parts[:at], part.body, *parts[at + 1 :]]), conclusion))
            is_clear = free_variables(Op("->", (condition, conclusion))).isdisjoint(part.variables)
            return Bind("forall", part.variables, rule) if is_clear else None
    return None


def _stated(formula: Expr) -> Expr:
    """Turns a `which` or a question of value into a claim about a constant that stands for its answer."""
    if isinstance(asks := asked_by(formula), ValueOf | Extreme):
        sort = REAL if sort_of(asks.term).is_number else sort_of(asks.term).root
        return Op("=", (Apply(Symbol("const", "`answer`", (), sort)), asks.term))
    if not (isinstance(formula, Bind) and formula.op == "which"):
        return formula
    (asked,) = formula.variables
    return substitute(formula.body, {asked: Apply(Symbol("const", "`answer`", (), asked.sort))})


def _for_any_list(node: Expr) -> Expr:
    """Replaces an aggregate or an `ord` over a `closed sort` by an uninterpreted function.

    The members of such a sort are not known here.
    """
    match node:
        case Bind(op, variables) if op in AGGREGATES and any(each.sort.is_extensible for each in variables):
            name, args = show(node), tuple[Expr, ...](sorted(free_variables(node), key=lambda each: each.name))
        case Op("ord", args) if sort_of(args[0]).is_extensible:
            name = f"ord in {sort_of(args[0]).name}"
        case _:
            return node
    return Apply(Symbol("func", f"`{name}", tuple(map(sort_of, args)), sort_of(node), is_hidden=True), args)


def follows(conclusion: Expr, premises: Sequence[Expr], budget: Budget) -> bool:
    """Whether the conclusion follows classically. It raises `GaveUpError` if the prover cannot tell."""
    stated = [
        Premise(f"p{at}", rewrite(_stated(formula), _for_any_list), "", _NOWHERE) for at, formula in enumerate(premises)
    ]
    (attempt,) = prover_for(_NO_PREMISES, stated, minimize=False).prove(
        [rewrite(_stated(conclusion), _for_any_list)], budget
    )
    if attempt.status == "undecided":
        raise GaveUpError(attempt.reason)
    return attempt.status == "proved"


def equivalent(first: Expr, second: Expr, budget: Budget, given: Sequence[Expr] = ()) -> bool:
    return shape(first) == shape(second) or follows(Op("<->", (_stated(first), _stated(second))), given, budget)


def any_arguments(symbol: Symbol) -> tuple[Var, ...]:
    return tuple(Var("xyz"[at] if at < 3 else f"x{at}", sort) for at, sort in enumerate(symbol.params))


def holds_of_all(predicate: Symbol) -> Expr:
    return Bind("forall", any_arguments(predicate), Apply(predicate, any_arguments(predicate)))


def as_fired(premises: Sequence[Expr]) -> Expr:
    """What the premises do under `rules`, where `not P` is a fact of its own. May raise `NotARuleError`."""
    return conjunction(
        rule.formula for premise in premises for part in conjuncts(premise) for rule in signed_rules(part)
    )
