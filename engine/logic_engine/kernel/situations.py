"""The value of a formula in a finite situation. This is what checks a countermodel, so it knows no solver."""

import math
import operator
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, assert_never

from logic_checker.arithmetic import quotient_by_zero
from logic_checker.formulas import Apply, Bind, Decimal, Expr, Number, Op, Symbol, Truth, Var, sort_of
from logic_checker.sorts import Sort
from logic_checker.values import day_of
from logic_grammar.limits import MAX_EXPANSION
from logic_grammar.syntax import Binding

# A truth value, a number, the number of a day, or the name of a member or an individual.
Exact = bool | int | Fraction | str

_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class UnboundedError(Exception):
    """A quantifier ranges over more numbers than can be tried."""


class Situation:
    """`individuals` gives the elements of an open sort, and `lookup` the value of a symbol at some arguments."""

    def __init__(
        self,
        individuals: Callable[[Sort], Sequence[Exact]],
        lookup: Callable[[Symbol, tuple[Exact, ...]], Exact],
        deadline: float = math.inf,
    ) -> None:
        self._individuals = individuals
        self._lookup = lookup
        self._deadline = deadline

    def domain(self, sort: Sort) -> Sequence[Exact]:
        if sort.is_open:
            return self._individuals(sort)
        if sort.members is None or sort.size > MAX_EXPANSION:
            raise UnboundedError
        return sort.members

    def value(self, expr: Expr, bound: Mapping[str, Exact]) -> Exact:
        """Raises `UnboundedError`, or `TimeoutError` past the deadline."""
        match expr:
            case Apply(symbol, args):
                if symbol.kind == "member":
                    return symbol.name
                return self._lookup(symbol, tuple([self.value(arg, bound) for arg in args]))
            case Var(name):
                return bound[name]
            case Op():
                return self._operation(expr, bound)
            case Number(value) | Decimal(value) | Truth(value):
                return value
            case Bind():
                return _combined(expr.op, self._cases(expr, bound))
            case _:
                assert_never(expr)

    def _operation(self, expr: Op, bound: Mapping[str, Exact]) -> Exact:
        values: Iterator[Any] = (self.value(arg, bound) for arg in expr.args)
        result: Exact
        match op := expr.op:
            case "not":
                result = not next(values)
            case "and":
                result = all(values)
            case "or":
                result = any(values)
            case "->":
                result = not next(values) or next(values)
            case "=" | "<->":
                result = next(values) == next(values)
            case "!=" | "distinct":
                result = _combined("distinct", values)
            case "xor":
                result = sum(values) % 2 == 1
            case "in":
                result = next(values) in values
            case "<" | "<=" | ">" | ">=":
                result = _ORDERINGS[op](*values)
            case "+":
                result = sum(values)
            case "*":
                result = math.prod(values)
            case "neg":
                result = -next(values)
            case "abs":
                result = abs(next(values))
            case "/" | "div" | "mod":
                result = self._quotient(expr, *values)
            case "min" | "max":
                result = min(values) if op == "min" else max(values)
            case "floor":
                result = math.floor(next(values))
            case "round":
                number = next(values)
                result = math.floor(abs(number) + Fraction(1, 2)) * (-1 if number < 0 else 1)
            case "date":
                result = day_of(expr)
            case "if":
                result = self.value(expr.args[1 if next(values) else 2], bound)
            case "ord":
                result = self.domain(sort_of(expr.args[0]).root).index(next(values)) + 1
            case "possible" | "necessary" | "value" | "minimum" | "maximum" | "solutions":
                raise ValueError(f"`{op}` speaks of all situations, and has no value in one")
            case _:
                assert_never(op)
        return result

    def _quotient(self, expr: Op, dividend: Fraction | int, divisor: Fraction | int) -> Exact:
        if not divisor and (unknown := quotient_by_zero(expr)):
            return self._lookup(unknown, (dividend,))
        if expr.op == "/":
            return Fraction(dividend) / divisor
        remainder = int(dividend) % abs(int(divisor))
        return remainder if expr.op == "mod" else (dividend - remainder) // divisor

    def _cases(self, bind: Bind, bound: Mapping[str, Exact]) -> Iterator[Exact]:
        inner = dict(bound)
        names = [variable.name for variable in bind.variables]
        for values in product(*(self.domain(variable.sort) for variable in bind.variables)):
            if time.monotonic() > self._deadline:
                raise TimeoutError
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
