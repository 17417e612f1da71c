"""The places where a term can lack a proper value, such as `income / people` when `people` is 0.

The logic is total, so such a term does not fail. It is silently unknown, or it silently rules the case out. This module
only says when that happens, as formulas. The audit and the explanation of an answer ask a solver whether it can.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from logic_checker import formulas
from logic_checker.arithmetic import stand_in
from logic_checker.built_ins import BuiltIn
from logic_checker.formulas import Apply, Bind, Expr, Number, Op, Symbol, Var, conjunction, negation, show, sort_of
from logic_checker.sorts import DATE, REAL, Sort


@dataclass(frozen=True)
class Lapse:
    """`term` has no proper value wherever `failure` holds, and that matters wherever all of `guards` hold too.

    `culprit` is the part that has the wrong value: the divisor, the argument, or what `term` is said to equal.
    `variables` are those of the quantifiers around the term.
    """

    kind: Literal["divisor", "day", "empty", "argument", "fraction", "range"]
    term: Expr
    culprit: Expr
    failure: Expr
    # The sort that the culprit should be in.
    sort: Sort
    guards: tuple[Expr, ...] = ()
    variables: tuple[Var, ...] = ()

    @property
    def condition(self) -> Expr:
        return conjunction([*self.guards, self.failure])

    def said(self, verb: str) -> str:
        """What goes wrong, as a clause. `verb` is "is" or "can be"."""
        term, culprit, sort = show(self.term), show(self.culprit), self.sort.name
        return {
            "divisor": f"`{term}` has no proper value, since its divisor `{culprit}` {verb} 0",
            "day": f"`{term}` has no proper value, since it {verb} a day that the calendar lacks",
            "empty": f"`{term.strip('`')}` has no proper value, since its list {verb} empty",
            "argument": f"`{term}` has no proper value, since its argument `{culprit}` {verb} outside `{sort}`",
            "fraction": f"`{term}` must be a whole number, but `{culprit}` {verb} a fraction",
            "range": f"`{term}` must be in `{sort}`, but `{culprit}` {verb} outside it",
        }[self.kind]


def lapses_in(expr: Expr) -> Iterator[Lapse]:
    """Each divisor that may be 0, date that may not exist, argument that may leave its range, and `max` of nothing.

    What stands around the term guards it: in `people > 0 -> share = income / people`, the guard is `people > 0`.
    """
    if isinstance(expr, Op) and expr.op == BuiltIn.DATE_OF and stand_in(expr):
        parts = zip((BuiltIn.YEAR, BuiltIn.MONTH, BuiltIn.DAY), expr.args, strict=True)
        is_as_written = conjunction(Op("=", (Op(part, (expr,)), arg)) for part, arg in parts)
        yield Lapse("day", expr, expr.args[2], negation(is_as_written), DATE)
    elif isinstance(expr, Op) and stand_in(expr):
        divisor = expr.args[1]
        yield Lapse("divisor", expr, divisor, Op("=", (divisor, Number(0))), sort_of(divisor))
    elif formulas.is_valueless(expr):
        yield Lapse("empty", expr, Number(0), formulas.TRUE, sort_of(expr))
    elif isinstance(expr, Apply) and not expr.symbol.is_closed:
        for arg, sort in zip(expr.args, expr.symbol.params, strict=False):
            if sort.is_integer and (outside := _outside(arg, sort)):
                yield Lapse("argument", expr, arg, outside, sort)
    for index, child in enumerate(formulas.children(expr)):
        for lapse in lapses_in(child):
            if isinstance(expr, Bind):
                yield _under(expr, lapse)
            else:
                guards = (each for each in _guards(expr, index) if not formulas.has_modal(each))
                yield replace(lapse, guards=(*guards, *lapse.guards))


def misfit(head: Expr) -> Lapse | None:
    """The lapse of a conclusion `f(…) = t` in which `t` may be a value that `f` cannot take, or else `None`.

    A fraction is such a value for an `Int`, and so is a number outside a range.
    """
    match head:
        case Op("=", (Apply(Symbol("const" | "func")) as subject, value)):
            sort = sort_of(subject)
            if sort.is_integer and sort_of(value) == REAL:
                fraction = Op("!=", (Op(BuiltIn.FLOOR, (value,)), value))
                return Lapse("fraction", subject, value, fraction, sort)
            if outside := _outside(value, sort):
                return Lapse("range", subject, value, outside, sort)
    return None


def _outside(term: Expr, sort: Sort) -> Expr | None:
    """The formula that says that `term` is no member of `sort`, unless it is sure to be one."""
    if not sort.is_closed or sort_of(term).is_within(sort):
        return None
    if formulas.fits(term, sort) and (isinstance(term, Number) or not sort.is_integer):
        return None
    if isinstance(sort.members, range):
        return Op("or", (Op("<", (term, Number(sort.members.start))), Op(">=", (term, Number(sort.members.stop)))))
    return negation(Op("in", (term, *formulas.members_of(sort))))


def _guards(expr: Expr, index: int) -> list[Expr]:
    """What must hold for the operand at `index` to bear on the value of `expr`."""
    match expr:
        case Op("and", parts):
            return [*parts[:index], *parts[index + 1 :]]
        case Op("or", parts):
            return list(map(negation, (*parts[:index], *parts[index + 1 :])))
        case Op("->" | "if", (condition, *_)) if index:
            return [condition if index == 1 else negation(condition)]
    return []


def _under(bind: Bind, lapse: Lapse) -> Lapse:
    """The lapse, seen from outside a quantifier. A variable that an inner one hides is not in it."""
    inner = {variable.name for variable in lapse.variables}
    return replace(lapse, variables=(*(each for each in bind.variables if each.name not in inner), *lapse.variables))
