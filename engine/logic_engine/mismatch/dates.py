"""Evidence of a mismatch in a sentence's dates."""

import re
from collections.abc import Iterator
from contextlib import suppress

from logic_checker.calendar import day_number
from logic_checker.formulas import ORDERINGS, show, walk
from logic_checker.sorts import DATE
from logic_checker.values import day_of, value_term
from logic_engine.mismatch.pairs import Doubt, Pair, operators_in, replaced

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAY, _MONTH, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?", r"(?P<year>\d{4})"
# 3/4/2027 is read in two ways, and so not at all.
_FORMS = (rf"{_YEAR}-(?P<month>\d\d)-{_DAY}", rf"{_DAY} (?:of )?{_MONTH},? {_YEAR}", rf"{_MONTH} {_DAY},? {_YEAR}")


def date_doubts(pair: Pair) -> Iterator[Doubt]:
    """A bound may be off by a day, since "after the 19th" says "from the 20th"."""
    written = {day: node for node in walk(pair.formula) if (day := day_of(node)) is not None}
    said = dict(_dates_in(pair.english)) if written else {}
    slack = 0 if operators_in(pair.formula).isdisjoint(ORDERINGS) else 1
    lost = [day for day in said if all(abs(day - other) > slack for other in written)]
    added = [node for day, node in written.items() if all(abs(day - other) > slack for other in said)]
    if len(lost) == len(added) == 1:
        message = f"The English has “{said[lost[0]]}” where the formula has `{show(added[0])}`."
        yield Doubt("number", pair, message, "", replaced(pair.formula, added[0], value_term(DATE, lost[0])))


def _dates_in(english: str) -> Iterator[tuple[int, str]]:
    for form in _FORMS:
        for found in re.finditer(rf"\b{form}\b", english, re.IGNORECASE):
            month = found["month"].lower()
            with suppress(ValueError):
                number = int(month) if month.isdigit() else _MONTHS.index(month) + 1
                yield day_number(int(found["year"]), number, int(found["day"])), found[0]
