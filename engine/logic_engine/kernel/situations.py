"""The value of a formula in a finite situation. This is what checks a countermodel, so it knows no solver."""

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, assert_never

from logic_checker.arithmetic import stand_in
from logic_checker.built_ins import BuiltIn
from logic_checker.formulas import Apply, Bind, Decimal, Expr, Number, Op, Symbol, Truth, Var, sort_of
from logic_checker.sorts import Sort
from logic_engine.runtime.budget import UNLIMITED, Budget
from logic_grammar.limits import MAX_EXPANSION
from logic_grammar.syntax import Binding

# A truth value, a number, the number of a day, or the name of a member or an individual.
Exact = bool | int | Fraction | str

# Each operation on the values of its operands. `None` is no proper value.
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "not": operator.not_,
    "and": lambda *values: all(values),
    "or": lambda *values: any(values),
    "xor": lambda *values: sum(values) % 2 == 1,
    "->": lambda condition, outcome: not condition or outcome,
    "<->": operator.eq,
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda value, *members: value in members,
    "distinct": lambda *values: len(set(values)) == len(values),
    "+": lambda *values: sum(values),
    "*": lambda *values: math.prod(values),
    "/": lambda dividend, divisor: Fraction(dividend) / divisor if divisor else None,
    "neg": operator.neg,
    "abs": abs,
    "if": lambda condition, then, otherwise: then if condition else otherwise,
    **{function: function.definition.compute for function in BuiltIn},
}


def computation(term: Op) -> Callable[..., Any]:
    """The function from the values of a term's operands to its own value, or to `None` if it has no proper one."""
    if term.op == "ord":
        members: Sequence[Exact] = sort_of(term.args[0]).root.members or ()
        return lambda member: members.index(member) + 1
    if term.op not in _OPERATIONS:
        raise ValueError(f"`{term.op}` speaks of all situations, and has no value in one")
    return _OPERATIONS[term.op]


class UnboundedError(Exception):
    """A quantifier ranges over more numbers than can be tried."""


class Situation:
    """`individuals` gives the elements of an open sort, and `lookup` the value of a symbol at some arguments."""

    def __init__(
        self,
        individuals: Callable[[Sort], Sequence[Exact]],
        lookup: Callable[[Symbol, tuple[Exact, ...]], Exact],
        budget: Budget = UNLIMITED,
    ) -> None:
        self._individuals = individuals
        self._lookup = lookup
        self._budget = budget

    def domain(self, sort: Sort) -> Sequence[Exact]:
        if sort.is_open:
            return self._individuals(sort)
        if sort.members is None or sort.size > MAX_EXPANSION:
            raise UnboundedError
        return sort.members

    def value(self, expr: Expr, bound: Mapping[str, Exact]) -> Exact:
        """Raises `UnboundedError`, or `GaveUpError` once the budget is spent."""
        match expr:
            case Apply():
                if expr.symbol.kind == "member":
                    return expr.symbol.name
                return self._lookup(expr.symbol, tuple([self.value(arg, bound) for arg in expr.args]))
            case Var():
                return bound[expr.name]
            case Op():
                return self._operation(expr, bound)
            case Number() | Decimal() | Truth():
                return expr.value
            case Bind():
                return _combined(expr.op, self._cases(expr, bound))
            case _:
                assert_never(expr)

    def _operation(self, expr: Op, bound: Mapping[str, Exact]) -> Exact:
        """An operand that cannot matter is not evaluated, since it may range over too many numbers."""
        args = expr.args
        match expr.op:
            case "and" | "or":
                decisive = expr.op == "or"
                for arg in args:
                    if self.value(arg, bound) == decisive:
                        return decisive
                return not decisive
            case "->":
                return not self.value(args[0], bound) or self.value(args[1], bound)
            case "if":
                return self.value(args[1 if self.value(args[0], bound) else 2], bound)
        values = tuple([self.value(arg, bound) for arg in args])
        result: Exact | None = computation(expr)(*values)
        if result is None:
            # Where a term has no proper value, the situation chooses one.
            unknown = stand_in(expr)
            assert unknown
            return self._lookup(unknown, values)
        return result

    def _cases(self, bind: Bind, bound: Mapping[str, Exact]) -> Iterator[Exact]:
        inner = dict(bound)
        names = [variable.name for variable in bind.variables]
        for values in product(*(self.domain(variable.sort) for variable in bind.variables)):
            self._budget.check()
            inner.update(zip(names, values, strict=True))
            yield self.value(bind.body, inner)


def _combined(op: Binding, values: Iterator[Any]) -> Exact:
    match op:
        case "forall":
            return all(values)
        case "exists" | "which":
            return any(values)
        case "count" | "sum":
            total: int | Fraction = sum(values)
            return total
        case "min" | "max":
            extreme: int | Fraction = min(values) if op == "min" else max(values)
            return extreme
        case "distinct":
            listed = list(values)
            return len(set(listed)) == len(listed)
        case _:
            assert_never(op)
