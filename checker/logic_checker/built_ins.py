"""The built-in functions. One entry here is all that the checker, the provers, the editor and the read-back need.

None of their names is reserved: a symbol that a file declares with the same name wins.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction
from typing import Any, NamedTuple

from logic_checker import calendar
from logic_checker.sorts import DATE, INT, REAL, Sort


class Domain(NamedTuple):
    """Where a function has a proper value. Elsewhere its value is unknown, but the same for the same arguments."""

    # The indexes of the arguments that decide it.
    deciding: tuple[int, ...]
    smt: str
    # The error, and its hint, where those arguments are literals that give no value.
    message: str
    hint: str = ""


@dataclass(frozen=True)
class Definition:
    # As the manual writes a call, such as `div(a, b)`. With a `…`, the function takes any number of further arguments.
    form: str
    meaning: str
    # `None` stands for numbers or for dates, whichever the arguments are.
    takes: tuple[Sort | None, ...]
    gives: Sort | None
    # Works on exact numbers and numbered days, and returns `None` outside the `domain`.
    compute: Callable[..., Any]
    # Names the arguments `?.0`, `?.1` and so on. Further arguments are folded in from the left.
    smt: str
    # Names the arguments `{0}`, `{1}` and so on, or `{all}`.
    english: str
    domain: Domain | None = None

    @property
    def takes_more(self) -> bool:
        return "…" in self.form

    def sort_of_argument(self, index: int) -> Sort | None:
        return self.takes[min(index, len(self.takes) - 1)]


_DIVISOR = Domain((1,), "(distinct ?.1 0)", "This divides by zero.")


class BuiltIn(StrEnum):
    """The operator of a call. It is equal to the function's name."""

    definition: Definition

    def __new__(cls, definition: Definition) -> "BuiltIn":
        name = definition.form.partition("(")[0]
        function = str.__new__(cls, name)
        function._value_, function.definition = name, definition
        return function

    DIV = Definition(
        "div(a, b)",
        "The quotient of integers, such that the remainder is not negative.",
        (INT, INT),
        INT,
        lambda a, b: (a - a % abs(b)) // b if b else None,
        "(div ?.0 ?.1)",
        "the quotient of {0} by {1}",
        _DIVISOR,
    )
    MOD = Definition(
        "mod(a, b)",
        "The remainder of integers, which is never negative.",
        (INT, INT),
        INT,
        lambda a, b: a % abs(b) if b else None,
        "(mod ?.0 ?.1)",
        "the remainder of {0} by {1}",
        _DIVISOR,
    )
    MIN = Definition(
        "min(a, b, …)",
        "The least of numbers or of dates.",
        (None, None),
        None,
        lambda *values: min(values),
        "(ite (<= ?.0 ?.1) ?.0 ?.1)",
        "the least of {all}",
    )
    MAX = Definition(
        "max(a, b, …)",
        "The greatest of numbers or of dates.",
        (None, None),
        None,
        lambda *values: max(values),
        "(ite (>= ?.0 ?.1) ?.0 ?.1)",
        "the greatest of {all}",
    )
    FLOOR = Definition(
        "floor(t)",
        "The greatest integer that is at most `t`.",
        (REAL,),
        INT,
        math.floor,
        "(to_int ?.0)",
        "{0} rounded down",
    )
    ROUND = Definition(
        "round(t)",
        "The nearest integer; a half goes away from zero.",
        (REAL,),
        INT,
        lambda t: math.floor(abs(t) + Fraction(1, 2)) * (-1 if t < 0 else 1),
        "(ite (< ?.0 0.0) (- (to_int (- 0.5 ?.0))) (to_int (+ 0.5 ?.0)))",
        "{0} rounded",
    )
    DATE_OF = Definition(
        "date(2027, 3, 20)",
        "A day, by year, month and day.",
        (INT, INT, INT),
        DATE,
        calendar.date_or_none,
        calendar.smt_day_number("?.0", "?.1", "?.2"),
        "day {2} of month {1} of {0}",
        Domain(
            (0, 1, 2),
            f"(and (<= 1 ?.1 12) (<= 1 ?.2 {calendar.smt_month_length('?.0', '?.1')}))",
            "There is no such day.",
            "The order is year, month, day.",
        ),
    )
    YEAR = Definition(
        "year(d)",
        "The year of a date.",
        (DATE,),
        INT,
        lambda d: calendar.calendar_day(d)[0],
        calendar.smt_parts("?.0", "?.d", "?.d.year"),
        "the year of {0}",
    )
    MONTH = Definition(
        "month(d)",
        "The month of a date, from 1 to 12.",
        (DATE,),
        INT,
        lambda d: calendar.calendar_day(d)[1],
        calendar.smt_parts("?.0", "?.d", "?.d.month"),
        "the month of {0}",
    )
    DAY = Definition(
        "day(d)",
        "The day of the month, from 1 to 31.",
        (DATE,),
        INT,
        lambda d: calendar.calendar_day(d)[2],
        calendar.smt_parts("?.0", "?.d", "?.d.day"),
        "the day of the month of {0}",
    )
    # Day 0 is a Saturday.
    WEEKDAY = Definition(
        "weekday(d)",
        "The day of the week, from 1 for Monday to 7 for Sunday.",
        (DATE,),
        INT,
        lambda d: (d + 5) % 7 + 1,
        "(+ (mod (+ ?.0 5) 7) 1)",
        "the weekday of {0}",
    )
    ADD_MONTHS = Definition(
        "add_months(d, n)",
        "The same day `n` months later, or that month's last day if the month is shorter.",
        (DATE, INT),
        DATE,
        calendar.add_months,
        calendar.SMT_ADD_MONTHS,
        "{1} months after {0}",
    )
    YEARS_BETWEEN = Definition(
        "years_between(a, b)",
        "The whole years from the date `a` to the date `b`, as an age is counted.",
        (DATE, DATE),
        INT,
        calendar.years_between,
        calendar.SMT_YEARS_BETWEEN,
        "the whole years from {0} to {1}",
    )


FUNCTIONS: dict[str, BuiltIn] = {function.value: function for function in BuiltIn}
