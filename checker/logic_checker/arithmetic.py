"""Which numbers and dates each operation takes, and where it has no proper value."""

from collections.abc import Iterator, Sequence
from typing import Literal, assert_never

from logic_checker.built_ins import BuiltIn
from logic_checker.formulas import Decimal, Expr, Number, Op, Symbol, dates_in_sum, fits, sort_of
from logic_checker.sorts import DATE, INT, REAL, Sort

Arithmetic = Literal["+", "*", "/", "neg", "abs", "<", "<=", ">", ">="] | BuiltIn


def operand_sorts(op: Arithmetic, operands: Sequence[Expr]) -> list[Sort]:
    """What each operand has to be, given what they are. An integer fits wherever a `Real` does."""
    are_dates = [sort_of(operand) == DATE for operand in operands]
    alike = DATE if any(are_dates) else REAL
    match op:
        case BuiltIn():
            return [op.definition.sort_of_argument(index) or alike for index in range(len(operands))]
        case "*" | "/" | "neg" | "abs":
            return [REAL] * len(operands)
        case "<" | "<=" | ">" | ">=":
            return [alike] * len(operands)
        case "+":
            return [DATE if is_date else INT if any(are_dates) else REAL for is_date in are_dates]
        case _:
            assert_never(op)


def faults(term: Op) -> Iterator[tuple[str, str]]:
    """What is wrong with a term beyond the sorts of its operands, as a message and a hint."""
    if term.op == "+" and dates_in_sum(term) not in (0, 1):
        is_added = dates_in_sum(term) > 0
        message = "Dates cannot be added to each other." if is_added else "A date can only be taken from a date."
        yield message, "A date less a date is a number of days; add days to a date."
    elif _has_proper_value(term) is False:
        domain = (term.op if isinstance(term.op, BuiltIn) else BuiltIn.DIV).definition.domain
        assert domain
        yield domain.message, domain.hint


def stand_in(term: Op) -> Symbol | None:
    """The hidden unknown function that gives a term its value where it has no proper one, as in a division by zero.

    Returns `None` for a term that always has a proper value.
    """
    if _has_proper_value(term):
        return None
    params = tuple(operand_sorts(term.op, term.args)) if isinstance(term.op, BuiltIn) else (REAL, REAL)
    return Symbol("func", f"improper {term.op}", params, sort_of(term), is_hidden=True)


def _has_proper_value(term: Op) -> bool | None:
    """Whether the operands are in the operation's domain, or `None` if that depends on some that are not literals."""
    function = BuiltIn.DIV if term.op == "/" else term.op
    if not (isinstance(function, BuiltIn) and (domain := function.definition.domain)):
        return True
    literals = {index: arg.value for index, arg in enumerate(term.args) if isinstance(arg, Number | Decimal)}
    if not literals.keys() >= set(domain.deciding):
        return None
    return function.definition.compute(*(literals.get(index, 1) for index in range(len(term.args)))) is not None


def is_quantity(term: Expr) -> bool:
    return fits(term, REAL) or sort_of(term) == DATE


def negative(term: Expr) -> Expr:
    if isinstance(term, Number):
        return Number(-term.value)
    return Decimal(-term.value, term.places) if isinstance(term, Decimal) else Op("neg", (term,))
