"""The Gregorian calendar on numbered days: once as Python for known dates, and once as SMT-LIB for unknown ones.

A date is a number of days from 2000-01-01. Solvers favour numbers near 0, so their examples are near that day too.
"""

import datetime

_DAY_ZERO = datetime.date(2000, 1, 1).toordinal()
# The calendar repeats after 400 years, which carries it past Python's first and last dates.
_CYCLE_YEARS, _CYCLE_DAYS = 400, 146_097


def day_number(year: int, month: int, day: int) -> int:
    """The number of a day. Raises `ValueError` if there is no such day."""
    cycles, year = divmod(year, _CYCLE_YEARS)
    if not (0 < month < 13 and 0 < day < 32):
        raise ValueError("no such day")
    return datetime.date(2000 + year, month, day).toordinal() - _DAY_ZERO + (cycles - 5) * _CYCLE_DAYS


def calendar_day(number: int) -> tuple[int, int, int]:
    """The year, the month and the day of the month."""
    cycles, number = divmod(number, _CYCLE_DAYS)
    date = datetime.date.fromordinal(_DAY_ZERO + number)
    return date.year + cycles * _CYCLE_YEARS, date.month, date.day


def date_or_none(year: int, month: int, day: int) -> int | None:
    return day_number(year, month, day) if 0 < month < 13 and 0 < day <= _month_length(year, month) else None


def add_months(date: int, months: int) -> int:
    """The same day so many months later, or that month's last day if the month is shorter."""
    year, month, day = calendar_day(date)
    year, earlier_months = divmod(12 * year + month - 1 + months, 12)
    return day_number(year, earlier_months + 1, min(day, _month_length(year, earlier_months + 1)))


def years_between(start: int, end: int) -> int:
    """The whole years from `start` to `end`, as an age is counted."""
    years = calendar_day(end)[0] - calendar_day(start)[0]
    return years - (add_months(start, 12 * years) > end)


def _month_length(year: int, month: int) -> int:
    if month == 2:
        return 28 + (year % 4 == 0 and (year % 100 != 0 or year % 400 == 0))
    return 30 if month in (4, 6, 9, 11) else 31


# The SMT-LIB counts years from 1 March, so that a leap day is the last day of its year. Then the length of a month
# follows from its place, and every division is by a constant, which keeps the arithmetic linear.


def smt_parts(date: str, name: str, body: str) -> str:
    """SMT-LIB that binds `NAME.year`, `NAME.month` and `NAME.day` to the parts of `date`, around the term `body`."""
    return (
        f"(let ((?.c (+ (* 4 (- {date} 60)) 3)))"
        f"(let ((?.y (+ (* 4 (div (mod ?.c {_CYCLE_DAYS}) 4)) 3)))"
        "(let ((?.m (+ (* 5 (div (mod ?.y 1461) 4)) 461)))"
        "(let ((?.late (ite (>= ?.m 1989) 1 0)))"
        f"(let (({name}.year (+ 2000 (* 100 (div ?.c {_CYCLE_DAYS})) (div ?.y 1461) ?.late))"
        f"({name}.month (- (div ?.m 153) (* 12 ?.late)))"
        f"({name}.day (+ (div (mod ?.m 153) 5) 1))) {body})))))"
    )


def smt_day_number(year: str, month: str, day: str) -> str:
    return (
        f"(let ((?.y (- {year} (ite (< {month} 3) 2001 2000))) (?.m (ite (< {month} 3) (+ {month} 9) (- {month} 3))))"
        f"(+ (* 365 ?.y) (div ?.y 4) (- (div ?.y 100)) (div ?.y 400) (div (+ (* 153 ?.m) 2) 5) {day} 59))"
    )


def smt_month_length(year: str, month: str) -> str:
    is_leap = f"(and (= (mod {year} 4) 0) (or (distinct (mod {year} 100) 0) (= (mod {year} 400) 0)))"
    is_short = " ".join(f"(= {month} {each})" for each in (4, 6, 9, 11))
    return f"(ite (= {month} 2) (ite {is_leap} 29 28) (ite (or {is_short}) 30 31))"


SMT_ADD_MONTHS = smt_parts(
    "?.0",
    "?.a",
    "(let ((?.months (+ (* 12 ?.a.year) ?.a.month (- 1) ?.1)))"
    "(let ((?.year (div ?.months 12)) (?.month (+ (mod ?.months 12) 1)))"
    f"(let ((?.last {smt_month_length('?.year', '?.month')}))"
    f"{smt_day_number('?.year', '?.month', '(ite (< ?.a.day ?.last) ?.a.day ?.last)')})))",
)
_HAS_HAD_BIRTHDAY = (
    "(or (< ?.a.month ?.b.month) (and (= ?.a.month ?.b.month) "
    f"(or (<= ?.a.day ?.b.day) (= ?.b.day {smt_month_length('?.b.year', '?.b.month')}))))"
)
_AGE = smt_parts("?.0", "?.a", smt_parts("?.1", "?.b", f"(- ?.b.year ?.a.year (ite {_HAS_HAD_BIRTHDAY} 0 1))"))
# The mean length of a year gives the nearest birthday, which is never four days off. So the calendar is needed only
# within four days of it, and Z3 sees at once that an age grows with the date. Lengths here are in 400ths of a day.
SMT_YEARS_BETWEEN = (
    f"(let ((?.near (div (+ (* 400 (- ?.1 ?.0)) {_CYCLE_DAYS // 2}) {_CYCLE_DAYS})))"
    f"(let ((?.off (- (* 400 (- ?.1 ?.0)) (* {_CYCLE_DAYS} ?.near))))"
    f"(ite (ite (= ?.near 0) (< ?.off 0) (or (< ?.off (- 1600)) (and (<= ?.off 1600) (< {_AGE} ?.near))))"
    " (- ?.near 1) ?.near)))"
)
