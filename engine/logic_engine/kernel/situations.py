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

_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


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
            case BuiltIn():
                result = self._computed(expr, op.definition.compute, tuple(values))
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
            case "/":
                result = self._computed(expr, lambda a, b: Fraction(a) / b if b else None, tuple(values))
            case "if":
                result = self.value(expr.args[1 if next(values) else 2], bound)
            case "ord":
                result = self.domain(sort_of(expr.args[0]).root).index(next(values)) + 1
            case "possible" | "necessary" | "value" | "minimum" | "maximum" | "solutions":
                raise ValueError(f"`{op}` speaks of all situations, and has no value in one")
            case _:
                assert_never(op)
        return result

    def _computed(self, term: Op, compute: Callable[..., Exact | None], args: tuple[Exact, ...]) -> Exact:
        """Where the term has no proper value, the situation chooses one."""
        if (result := compute(*args)) is not None:
            return result
        unknown = stand_in(term)
        assert unknown
        return self._lookup(unknown, args)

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
