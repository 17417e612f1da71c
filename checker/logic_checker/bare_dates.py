"""Dates that are written as arithmetic, such as `2027-03-20` and `20/3/2027`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from logic_checker.calendar import day_number
from logic_checker.diagnostics import Finding
from logic_checker.sorts import DATE
from logic_grammar import syntax
from logic_grammar.syntax import Apply, Expr, Number, Op
from logic_grammar.text import Span


def with_bare_dates(findings: Sequence[Finding], expr: Expr, has_own_date: bool) -> list[Finding]:
    """The `findings` of `expr`, with a warning added for each date that is written as arithmetic.

    Where such a date has already caused an error, that error gets the hint and the fix, and no warning is added.
    `has_own_date` says that the file declares a symbol `date`, which hides the built-in function.
    """
    found = list(findings)
    for date in _suspicions(expr, has_own_date):
        caused = (at for at, each in enumerate(found) if each.span == date.span and each.code != "undeclared-name")
        if (at := next(caused, None)) is None:
            found.append(date)
        else:
            # The fix is certain where a date is due, and in `date(2027-03-20)`, which has too few arguments.
            is_certain = date.is_certain and (found[at].wanted == DATE or found[at].code == "arity")
            found[at] = replace(found[at], hint=date.hint, meant=date.meant, is_certain=is_certain)
    return [replace(each, is_certain=False) if each.code == "suspicious-formula" else each for each in found]


def _suspicions(expr: Expr, has_own_date: bool) -> Iterator[Finding]:
    """A warning for each date in `expr` that is written as arithmetic, or whose year is below 100."""
    # The whole of `date(2027-03-20)` is what to replace.
    calls: dict[Span, Span] = {}
    for node in syntax.walk(expr):
        match node:
            case Apply(syntax.Name("date"), (only,)) if not has_own_date:
                calls[only.span] = node.span
            case Apply(syntax.Name("date"), (Number(year) as first, _, _)) if year < 100 and not has_own_date:
                message = f"This is the year {year}."
                yield Finding("suspicious-formula", message, first.span, "Write the year in full, and first.")
        for parts, result in _runs(node):
            if days := _days([part.value for part in parts]):
                span = Span(parts[0].span.start, parts[-1].span.end)
                spelled = [f"date({year}, {month}, {day})" for year, month, day in days]
                hint = f"Write {' or '.join(f'`{each}`' for each in spelled)}, which is of the sort `Date`."
                meant = "" if spelled[1:] or has_own_date else spelled[0]
                message = f"This looks like a date, but it is a {result}."
                yield Finding("suspicious-formula", message, calls.get(span, span), hint, meant, is_certain=bool(meant))


def _runs(node: Expr) -> Iterator[tuple[Sequence[Number], str]]:
    """Each run of three numbers with `-` or `/` between them, and a phrase that says what it computes."""
    match node:
        case Op("/", (Op("/", (Number() as a, Number() as b)), Number() as c)) if b.value and c.value:
            yield (a, b, c), f"division, which gives {Fraction(a.value, b.value * c.value)}"
        case Op("+", addends):
            for three in zip(addends, addends[1:], addends[2:], strict=False):
                match three:
                    case Number() as a, Op("neg", (Number() as b,)), Op("neg", (Number() as c,)):
                        yield (a, b, c), f"subtraction, which gives {a.value - b.value - c.value}"
                    case Op("neg", (Number() as a,)), Op("neg", (Number() as b,)), Op("neg", (Number() as c,)):
                        if all(right.span.start - left.span.end == 1 for left, right in pairwise((a, b, c))):
                            yield (a, b, c), "subtraction"


def _days(numbers: Sequence[int]) -> list[tuple[int, int, int]]:
    """Each day that three numbers could stand for, as year, month and day."""
    a, b, c = numbers
    orders = [(a, b, c)] if _is_day(a, b, c) else [(a, c, b), (c, b, a), (c, a, b)]
    return [order for order in dict.fromkeys(orders) if _is_day(*order)]


def _is_day(year: int, month: int, day: int) -> bool:
    try:
        day_number(year, month, day)
    except ValueError:
        return False
    return 1000 <= year < 3000
