"""The amounts that a sentence states, and the numbers by which a formula may render each."""

import math
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from logic_engine.words.matching import Wording
from logic_engine.words.numbers import MULTIPLIERS, NUMBER_WORDS, number_in
from logic_grammar.syntax import Operator

_MORE = "more|greater|higher|larger|bigger|longer|heavier|taller|later|older"
_LESS = "less|fewer|lower|smaller|shorter|lighter|earlier|younger"
# The longer phrases come first, since they end in the shorter ones.
_BEFORE: dict[str, Operator] = {
    rf"(?:no|not) (?:(?:{_LESS}) than|under|below)|(?:{_MORE}) than or equal to|at least|a minimum of": ">=",
    rf"(?:no|not) (?:(?:{_MORE}) than|over|above|exceed\w*)|(?:{_LESS}) than or equal to|at most|a maximum of": "<=",
    rf"(?:{_MORE}) than|over|above|exceed(?:s|ed|ing)?|in excess of|after": ">",
    rf"(?:{_LESS}) than|under|below|before": "<",
    "within|up to": "<=",
    "between|from": ">=",
}
_AFTER: dict[str, Operator] = {f"{_MORE}|over|above|up": ">=", f"{_LESS}|under|below": "<="}
# People do not agree on whether these take in the number itself.
_LOOSE = ("within", "up to", "after", "between", "from")

# The lengths that each may be taken to have, in seconds.
_DAY = 86_400
_TIMES = {
    "second": (1,),
    "minute": (60,),
    "hour": (3600,),
    "day": (_DAY,),
    "week": (7 * _DAY,),
    "month": (28 * _DAY, 30 * _DAY, 31 * _DAY),
    "year": (360 * _DAY, 364 * _DAY, 365 * _DAY, 366 * _DAY),
}
TIME_UNITS = tuple(f"{unit}s" for unit in _TIMES)
# Cents for dollars, grams for kilograms, and amounts that are counted in thousands or millions.
_SCALES = (Fraction(1), Fraction(100), Fraction(10**3), Fraction(1, 10**3), Fraction(1, 10**6))
# Times of day, dates and fractions have too many renderings.
_UNCOUNTED = re.compile(
    r"\b(?:half|quarters?)\b|\d[:/]\d|\d-\d+-\d"
    r"|\d ?(?i:[ap]\.?m\b|o.clock)|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\w*\.? \d"
)
_ODD_UNITS = re.compile(r"f[eo]+t|ft|inch(?:es)?|(?:yard|mile|ounce|oz|lb|stone|cm|centimet(?:er|re)|degree)s?")

_TENS = rf"(?:{'|'.join(NUMBER_WORDS)})\b(?:[- ](?:{'|'.join(NUMBER_WORDS[1:10])})\b)?+"
_LARGE = "(?:thousand|million|billion)"
# An "and" does not join the two numbers of "between two hundred and five hundred".
_HUNDREDS = rf"(?:{_TENS}|a(?=[ ](?:hundred|{_LARGE})))(?:[ ]hundred(?:(?:[ ]and)?[ ]{_TENS}(?![ ]hundred))?)?"
# A bare "one" is mostly a pronoun.
_IN_WORDS = rf"""(?!one\b(?![ ](?:hundred|{_LARGE}))){_HUNDREDS}(?:[ ]{_LARGE}[ ]{_HUNDREDS})*
    (?:[ ]{_LARGE}[ ]and[ ]{_TENS}(?![ ](?:hundred|{_LARGE}))|[ ]{_LARGE})?"""
_PER = "(?:an?|per|each|every)[ ]"
_QUANTITY = re.compile(
    rf"""(?:\b(?P<before>{"|".join(_BEFORE).replace(" ", "[ ]")})[ ](?:(?:the[ ])?age[ ](?:of[ ])?)?)?
    (?P<said>
        (?P<currency>[$€£][ ]?)?
        (?<![\w.,])(?P<number>\d{{1,24}}(?:,\d{{3}}){{0,8}}(?:\.\d{{1,9}})?|{_IN_WORDS})
        (?:[ ]?(?P<times>{"|".join(MULTIPLIERS)}))?(?!\w|[.,]\d)
        (?:[ ]?(?P<percent>%|per[ ]?cent\b)|[ -](?:(?!{_PER})[a-z]+[ ])??(?P<time>{"|".join(_TIMES)})s?\b)?
    )
    (?=(?:[ ](?P<unit>[a-z]+))?)
    (?=(?:(?:[ ][a-z]+)??[ ]{_PER}(?P<per>{"|".join(_TIMES)})\b)?)
    (?:(?P<plus>\+(?![ ]?\d))
    |(?:[ ][a-z]+){{0,2}}?[ ](?:or|and)[ ](?P<after>{"|".join(_AFTER)})\b(?![ ](?:than|\W?\d)))?""",
    re.VERBOSE | re.IGNORECASE,
)


class Quantity(NamedTuple):
    """In "at least 2 weeks", `text` is all of that, `said` is "2 weeks", and `bound` is `>=`."""

    text: str
    said: str
    value: Fraction
    unit: str
    # For a rate, such as "$5 a day", the unit of time.
    per: str
    bound: Operator | None
    is_loose: bool

    def amounts(self, names: Wording) -> set[Fraction]:
        """What it comes to in each unit that a formula may count in, given what its amounts are called."""
        if self.unit in _TIMES:
            units = [unit for unit in _TIMES if names.has(f"{unit}s")] or list(_TIMES)
            others = [length for unit in units if unit != self.unit for length in _TIMES[unit]]
            scales = {Fraction(own, other) for own in _TIMES[self.unit] for other in others}
            scales |= {Fraction(1)} if self.unit in units else set()
        else:
            scales = {Fraction(1)} if names.spells(self.unit) else set(_SCALES)
        if self.per:
            lengths = [length for lengths in _TIMES.values() for length in lengths]
            scales |= {Fraction(other, own) for own in _TIMES[self.per] for other in lengths if other >= 2 * own}
        return {self.value * scale for scale in scales}

    def renderings(self, names: Wording) -> set[Fraction | int]:
        """The `amounts`, and the other numbers that may stand for it in a calculation.

        It may be rounded or lose its decimal point, and 15% may appear as the 85 that it leaves.
        """
        found: set[Fraction | int] = {*self.amounts(names)}
        if self.value.denominator > 1:
            shifted = (self.value * 10**places for places in range(1, 10))
            found |= {math.floor(self.value), math.ceil(self.value), *self.value.as_integer_ratio()}
            found |= {int(each) for each in shifted if each.denominator == 1}
        if self.unit == "percent":
            shares = (self.value, 100 - self.value, 100 + self.value)
            found |= {int(share) for share in shares} | {n for s in shares for n in (s / 100).as_integer_ratio()}
            found |= {*shares, *(share / 100 for share in shares)}
        return found


def quantities_in(english: str) -> list[Quantity]:
    """The quantities that the English states, or none at all if one has a form or a unit that is not converted here."""
    found = [] if _UNCOUNTED.search(english) else list(_quantities(" ".join(english.split())))
    return [] if any(_ODD_UNITS.fullmatch(each.unit) for each in found) else found


def _quantities(english: str) -> Iterator[Quantity]:
    for match in _QUANTITY.finditer(english):
        part = {name: text.casefold() for name, text in match.groupdict("").items()}
        if (number := number_in(re.sub("^a ", "one ", part["number"]))) is None:
            continue
        unit = "percent" if part["percent"] else part["time"] or ("" if part["currency"] else part["unit"])
        bound = _bound(_BEFORE, part["before"]) or _bound(_AFTER, part["after"]) or (">=" if part["plus"] else None)
        value = Fraction(number) * MULTIPLIERS.get(part["times"], 1)
        yield Quantity(match[0], match["said"], value, unit, part["per"], bound, part["before"] in _LOOSE)


def _bound(phrases: dict[str, Operator], words: str) -> Operator | None:
    return next((op for pattern, op in phrases.items() if re.fullmatch(pattern, words)), None)
