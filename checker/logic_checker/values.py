"""Exact numbers and dates as text: in `expect`, in answers and in situations."""

import re
from fractions import Fraction
from itertools import count
from typing import assert_never

from logic_checker.built_ins import BuiltIn
from logic_checker.calendar import calendar_day, date_or_none, day_number
from logic_checker.formulas import Decimal, Expr, Number, Op, Truth, is_name, member_term
from logic_checker.sorts import DateSort, FormulaSort, IntegerSort, ListedSort, OpenSort, RealSort, Sort
from logic_grammar.printer import decimal_text

_DATE = re.compile(r"(-?\d{4,})-(\d\d)-(\d\d)", re.ASCII)
_NUMBER = re.compile(r"-?\d+(\.\d+|/0*[1-9]\d*)?", re.ASCII)


def day_of(term: Expr) -> int | None:
    """The number of the day that a literal such as `date(2027, 3, 20)` names. Any other term gives `None`."""
    match term:
        case Op(BuiltIn.DATE_OF, (Number(year), Number(month), Number(day))):
            return date_or_none(year, month, day)
    return None


def is_literal(term: Expr) -> bool:
    """Whether a term writes its value out, as those that `value_term` gives do, or is a name."""
    match term:
        case Decimal() | Truth() | Op("/", (Number(), Number())):
            return True
    return is_name(term) or day_of(term) is not None


def value_text(sort: Sort, value: int | Fraction | str) -> str:
    """A value as text: `125`, `87.5`, `1/3` where no decimal is exact, `2027-03-20`, or a name."""
    if isinstance(value, str):
        return value
    if isinstance(sort, DateSort):
        year, month, day = calendar_day(int(value))
        return f"{'-' * (year < 0)}{abs(year):04}-{month:02}-{day:02}"
    return decimal_text(Fraction(value)) or str(value)


def amount_text(value: Fraction, places: int) -> str:
    """A number with at least `places` decimal places, as in `12.50`. It is never rounded, so `1/3` stays a fraction."""
    if not (exact := decimal_text(value)):
        return str(value)
    whole, _, part = exact.partition(".")
    return f"{whole}.{part:0<{places}}" if places else exact


def with_decimals(text: str) -> str:
    """A fraction with its first decimals beside it, as in `100/3 (33.33…)`. Any other text stays as it is."""
    if not ("/" in text and _NUMBER.fullmatch(text) and (value := Fraction(text))):
        return text
    places = next(places for places in count(2) if abs(value) * 10**places >= 10)
    return f"{text} ({amount_text(Fraction(int(value * 10**places), 10**places), places)}…)"


def is_value_text(text: str) -> bool:
    """Whether it has the form of a number or a date."""
    return bool(_NUMBER.fullmatch(text) or _DATE.fullmatch(text))


def read_value(sort: Sort, text: str) -> int | Fraction | str:
    """The reverse of `value_text`. Raises `ValueError` if `text` is no value of this kind of sort."""
    match sort:
        case DateSort():
            if not (date := _DATE.fullmatch(text)):
                raise ValueError("not a date")
            return day_number(*map(int, date.groups()))
        case IntegerSort() | RealSort():
            if not _NUMBER.fullmatch(text) or (sort.is_integer and Fraction(text).denominator != 1):
                raise ValueError("not a number")
            return int(Fraction(text)) if sort.is_integer else Fraction(text)
        case ListedSort() if text in (sort.members or ()):
            return text
        case ListedSort() | OpenSort() | FormulaSort():
            raise ValueError("not a member")
        case _:
            assert_never(sort)


def value_term(sort: Sort, value: int | Fraction | str) -> Expr:
    if isinstance(value, str):
        return member_term(sort, value)
    if isinstance(sort, DateSort):
        return Op(BuiltIn.DATE_OF, tuple(map(Number, calendar_day(int(value)))))
    if value.denominator == 1:
        return Number(int(value))
    exact = Fraction(value)
    return Decimal(exact) if decimal_text(exact) else Op("/", (Number(exact.numerator), Number(exact.denominator)))
