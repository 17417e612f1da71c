import datetime
import random

import pytest
import z3
from dateutil.relativedelta import relativedelta

from logic_checker.built_ins import BuiltIn
from tests.support import answers, checked, codes, solved

ZERO = datetime.date(2000, 1, 1)


def number(date):
    return (date - ZERO).days


def awkward_date(chance):
    """Most are near the end of a month, and many in a February."""
    year, month = (
        chance.choice([1900, 2000, 2100, chance.randint(1700, 2400)]),
        chance.choice([2, chance.randint(1, 12)]),
    )
    return datetime.date(year, month, 28) + datetime.timedelta(chance.choice([0, 1, 2, 3, chance.randint(-27, 4)]))


def age(born, today):
    return max(
        n
        for n in range(today.year - born.year - 1, today.year - born.year + 1)
        if born + relativedelta(years=n) <= today
    )


def calls(seed):
    """Each function, some arguments, and what `datetime` or `dateutil` makes of them."""
    chance = random.Random(seed)
    date, months = awkward_date(chance), chance.randint(-50, 50)
    near_a_birthday = date + relativedelta(years=chance.randint(-120, 120), days=chance.randint(-5, 5))
    yield BuiltIn.DATE_OF, (date.year, date.month, date.day), number(date)
    yield BuiltIn.YEAR, (number(date),), date.year
    yield BuiltIn.MONTH, (number(date),), date.month
    yield BuiltIn.DAY, (number(date),), date.day
    yield BuiltIn.WEEKDAY, (number(date),), date.isoweekday()
    yield BuiltIn.ADD_MONTHS, (number(date), months), number(date + relativedelta(months=months))
    for other in (near_a_birthday, awkward_date(chance)):
        yield BuiltIn.YEARS_BETWEEN, (number(date), number(other)), age(date, other)


def in_z3(function, args):
    named = " ".join(f"(?.{index} {arg if arg >= 0 else f'(- {-arg})'})" for index, arg in enumerate(args))
    (equation,) = z3.parse_smt2_string(f"(declare-const x Int)(assert (= x (let ({named}) {function.definition.smt})))")
    return z3.simplify(equation.arg(1)).as_long()


def test_both_forms_of_the_calendar_agree_with_datetime_and_dateutil():
    for function, args, right in (call for seed in range(400) for call in calls(seed)):
        assert (function.definition.compute(*args), in_z3(function, args)) == (right, right), (function, args)


BORN = "const born, today: Date\nconst n: Int\nfact born = date(2008, 2, 29)\n"


@pytest.mark.parametrize(
    ("query", "answer"),
    [
        ("value add_months(born, -14)", "2006-12-29"),
        ("value date(year(born) + 1, 12, 31)", "2009-12-31"),
        ("value date(year(born) + 1, month(born), day(born))", "unknown"),
        ("value years_between(born, date(2026, 2, 27))", "17"),
        ("minimum today\n  given years_between(born, today) >= 18", "2026-02-28"),
        ("today >= born -> years_between(born, today) >= 0", "true"),
        ("value n\n  given weekday(born + n) = 1 and n >= 0 and n < 7", "3"),
    ],
)
def test_answers(query, answer):
    assert answers(f"{BORN}query q: {query}") == {"q": answer}


def test_a_declared_name_wins_over_the_calendar():
    assert answers("func day(Int): Int\nconst year: Int\nfact day(year) = 40\nquery q: value day(year)") == {"q": "40"}


def test_the_calendar_takes_only_dates():
    assert codes(checked("query q: year(2027) = 2027")) == ["sort-mismatch"]


def test_the_audit_finds_a_day_that_the_calendar_lacks():
    text = "const paid, due: Date\nrule yearly: due = date(year(paid) + 1, month(paid), day(paid))\nquery q: value due"
    assert "undefined-value" in codes(solved(text, audit=True))
