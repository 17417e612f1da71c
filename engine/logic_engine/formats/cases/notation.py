"""Numbers and dates as spreadsheets write them. One that can be read in two ways is read only as its column shows.

`1,234` may be a thousand or little more than one, and `03/04/2027` is in March or in April. So a notation first learns
from every cell of its column, and then reads them.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

import regex

from logic_checker.calendar import day_number
from logic_checker.diagnostics import listed
from logic_grammar.limits import MAX_DIGITS

if TYPE_CHECKING:
    from fractions import Fraction
else:
    # It has the interface of `fractions`, and computes ten times as fast.
    from quicktions import Fraction

# Follows a number such as 1.234 that a program or a workbook holds, whose point is therefore a decimal one. It is
# invisible in messages, and is read as a further 0.
EXACT = "\u2063"
# What most cells look like. It has one reading, whatever the column.
_USUAL = re.compile(r"-?[0-9]{1,18}(\.[0-9]{1,2})?")
_FRACTION = re.compile(r"[0-9]+/0*[1-9][0-9]*")
# From 12 digits on, a spreadsheet saves a number in this form whatever its format, and rounds it.
_SCIENTIFIC = re.compile(r"[0-9]([.,][0-9]+)?[eE](-[0-9]{1,2}|\+?(0?[0-9]|10))")
# Dashes, narrow spaces, a curly apostrophe, and the wide forms of East Asian keyboards.
_LOOKALIKES = str.maketrans("\u2212\u2013\u00a0\u202f\u2009\u2019０１２３４５６７８９．，％", "--   '0123456789.,%")
# A sign such as `$`, `US$` or `€`, or the name of a currency that has none. A cent sign is a unit, and not among them.
CURRENCY = r"[A-Z]{0,3}(?!¢)\p{Sc}|USD|EUR|GBP|JPY|CNY|INR|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|BRL|MXN|ZAR|kr\.?|zł|Kč"
_AMOUNT = regex.compile(
    rf"(?:(?P<sign>[-+])?(?P<before>{CURRENCY}) ?)?(?P<sign>[-+])?(?P<digits>[0-9.,](?:.*[0-9])?)"
    rf" ?(?P<after>%|{CURRENCY})?"
)
_IN_BRACKETS = regex.compile(rf"((?:{CURRENCY}) ?)?\(([^-+()]*)\)")
# By the decimal mark. Thousands are set off by the other one, by spaces or by apostrophes, in threes or India's twos.
_FORMS = {
    mark: re.compile(
        rf"(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{other} ']\d{{3}})+|[1-9]\d?([{other}]\d\d)+[{other}]\d{{3}})"
        rf"([{mark}]\d+)?",
        re.ASCII,
    )
    for mark, other in ((".", ","), (",", "."))
}
# A number with a longer exponent would fill the memory if it were written out.
_MAX_EXPONENT = 1_000
_NUMBER_HINTS = (
    (r"^#", "The spreadsheet could not work this cell out, or its column was too narrow."),
    (r"[0-9][eE][+-]?[0-9]", "Write it out in full: a spreadsheet may have rounded it."),
    (r"^=", "Save the formula's value."),
    (r"[0-9].*[^0-9.,\s]$|^[^0-9.,\s+-].*[0-9]", "A number has no unit."),
)


def cell_text(value: object) -> str:
    """A value from a program or a workbook, as a cell that can be read in only one way."""
    if isinstance(value, str):
        return value.strip()
    if value is None or isinstance(value, int):
        return "" if value is None else str(value)
    if isinstance(value, list | tuple | set | frozenset):
        return "{" + ", ".join(map(str, value)) + "}"
    text = str(value)
    # These are what Python, NumPy and pandas print for a missing value.
    if text in ("nan", "NaN", "NaT", "<NA>"):
        return ""
    if isinstance(value, float | Decimal) and abs((number := Decimal(text)).adjusted()) < _MAX_EXPONENT:
        text = f"{number:f}".removesuffix(".0")
        return text + EXACT if text[-4:-3] == "." else text
    return text


class _Amount(NamedTuple):
    """The parts of `-$1,200` or `5 %`. `unit` is a currency, `%` or nothing."""

    is_negative: bool
    digits: str
    unit: str
    is_unit_first: bool


class NumberNotation:
    """How one column writes numbers. `delimiter` stands between the table's cells, and hints at its country."""

    def __init__(self, delimiter: str, is_whole: bool) -> None:
        self._delimiter = delimiter
        self._is_whole = is_whole
        self._decimal_marks: set[str] = set()
        self._thousands_marks: set[str] = set()
        self._units: set[str] = set()

    def learn(self, text: str) -> None:
        if _USUAL.fullmatch(text):
            if "." in text:
                self._decimal_marks.add(".")
        elif amount := _amount(text):
            self._units |= {amount.unit} - {""}
            readings = dict(_readings(amount.digits))
            if len(readings) == 1:
                self._decimal_marks |= set(amount.digits) & set(readings)
                self._thousands_marks |= set(amount.digits) & (set(_FORMS) - set(readings))

    def read(self, text: str) -> int | Fraction:
        """Raises `ValueError` with a hint, which may be empty."""
        if not self._units and _USUAL.fullmatch(text):
            return Fraction(text) if "." in text else int(text)
        if len(text) > MAX_DIGITS:
            raise ValueError(f"A number has at most {MAX_DIGITS:,} digits.")
        if not (amount := _amount(text)) or (size := self._size(amount)) is None:
            raise ValueError(next((hint for pattern, hint in _NUMBER_HINTS if re.search(pattern, text)), ""))
        if len(self._units) > 1:
            raise ValueError(f"Its column mixes {listed(sorted(self._units))}. Convert all its cells to one of them.")
        if amount.unit == "%" and self._is_whole:
            raise ValueError("A percentage is a fraction: 5% is 0.05. If the rules count per cent, leave the `%` out.")
        if "%" in self._units and not amount.unit and size >= 1:
            raise ValueError(f"Its column has percentages. Write `{text}%`, or else a hundred times that.")
        return (-size if amount.is_negative else size) / (100 if amount.unit == "%" else 1)

    def _size(self, amount: _Amount) -> Fraction | None:
        digits = amount.digits
        if _FRACTION.fullmatch(digits) or _SCIENTIFIC.fullmatch(digits):
            return Fraction(digits.replace(",", "."))
        readings = dict(_readings(digits))
        if len(set(readings.values())) < 2:
            return next(iter(readings.values()), None)
        mark, other = (".", ",") if "." in digits else (",", ".")
        if (is_decimal := self._is_decimal(amount, mark, other)) is None:
            ways = f"Write `{digits.replace(mark, '')}`, or else `{digits}0`."
            raise ValueError(f"Its `{mark}` may set off thousands or decimals. {ways}")
        return readings[mark if is_decimal else other]

    def _is_decimal(self, amount: _Amount, mark: str, other: str) -> bool | None:
        """Whether the one mark of `1,234` or `1.234` is a decimal one, if anything tells."""
        is_decimal, is_thousands = mark in self._decimal_marks, mark in self._thousands_marks
        has_other_decimals = other in self._decimal_marks
        if is_decimal != is_thousands and not (is_decimal and has_other_decimals):
            return is_decimal
        if is_decimal:
            return None
        is_money, ends_in_zeros = amount.unit not in ("", "%"), amount.digits.endswith("000")
        # Where decimals have a comma, spreadsheets put semicolons between cells, and the currency after the amount.
        is_continental = self._delimiter == ";"
        if (is_money or self._is_whole) and has_other_decimals:
            return False
        if self._is_whole:
            is_usual = mark == "," and (is_money or not is_continental)
            return False if is_usual or (self._delimiter != "," and not ends_in_zeros) else None
        if is_money and mark == ",":
            is_usual = amount.unit in ("$", "£") if is_continental else amount.is_unit_first or ends_in_zeros
            return False if is_usual else None
        if is_money and (ends_in_zeros or not amount.is_unit_first):
            return False if is_continental else None
        return True if mark == "." and self._delimiter == "," and not has_other_decimals else None


def _amount(text: str) -> _Amount | None:
    text = text.translate(_LOOKALIKES).replace(EXACT, "0")
    # Accountants put a negative amount in brackets.
    if bracketed := _IN_BRACKETS.fullmatch(text):
        text = f"-{bracketed[1] or ''}{bracketed[2]}"
    parts = _AMOUNT.fullmatch(text) if len(text) <= MAX_DIGITS else None
    if not parts or parts.captures("sign")[1:] or (parts["before"] and parts["after"]):
        return None
    return _Amount(
        parts["sign"] == "-", parts["digits"], parts["before"] or parts["after"] or "", bool(parts["before"])
    )


def _readings(digits: str) -> Iterator[tuple[str, Fraction]]:
    """Each value that the digits can have, with the decimal mark that gives it."""
    for mark, form in _FORMS.items():
        if form.fullmatch(digits):
            # Never give quicktions a text of one character: parsing it overwrites a byte string that Python shares.
            whole, _, decimals = re.sub(rf"[^0-9{mark}]", "", digits).partition(mark)
            yield mark, Fraction(int(whole + decimals), 10 ** len(decimals))


_MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MIDNIGHT = r"(?:[ T](?:0?0:00(?::00(?:\.0+)?)?(?:Z|\+00:00)?|12:00(?::00)? ?AM))?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})[-/.](\d\d?)[-/.](\d\d?){_MIDNIGHT}", re.ASCII)
_YEAR_LAST = re.compile(rf"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{{4}}){_MIDNIGHT}", re.ASCII)
_IN_WORDS = regex.compile(
    r"(?:[a-z]+day,? )?(?:(?P<day>\d\d?)(?:st|nd|rd|th|\.)?[- ](?P<month>[a-z]{3,})\.?"
    r"|(?P<month>[a-z]{3,})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?),?[- ](?P<year>\d{4})",
    regex.ASCII | regex.IGNORECASE,
)
_DATE_HINTS = (
    (r".*\d:\d\d.*", "A date has no time of day."),
    (r"\d\d?[-/. ]+\w+[-/. ]+\d\d", "Write the year with its century."),
    (r"\d{5}", "This may be a spreadsheet's count of days: format the column as dates."),
)


class DateNotation:
    """How one column writes dates."""

    def __init__(self) -> None:
        # For each order that some cell can only have: whether the day comes first in it.
        self._orders: set[bool] = set()

    def learn(self, text: str) -> None:
        if parts := _YEAR_LAST.fullmatch(text):
            first, second = int(parts[1]), int(parts[2])
            if min(first, second) <= len(_MONTHS) < max(first, second) <= 31:
                self._orders.add(first > second)

    def read(self, text: str) -> int:
        """The number of the day. Raises `ValueError` with a hint, which may be empty."""
        year, month, day = self._parts(text)
        try:
            return day_number(year, month, day)
        except ValueError:
            raise ValueError(f"The calendar has no day `{text}`.") from None

    def _parts(self, text: str) -> tuple[int, int, int]:
        if parts := _YEAR_FIRST.fullmatch(text):
            return int(parts[1]), int(parts[2]), int(parts[3])
        if parts := _YEAR_LAST.fullmatch(text):
            first, second, year = map(int, parts.groups())
            if first == second or max(first, second) > len(_MONTHS):
                return year, min(first, second), max(first, second)
            if len(self._orders) != 1:
                shown = "has both orders" if self._orders else "has no day past the 12th to show which"
                raise ValueError(f"Here the day and the month may be either way round, and the column {shown}.")
            return (year, second, first) if True in self._orders else (year, first, second)
        if words := _IN_WORDS.fullmatch(text):
            for month, name in enumerate(_MONTHS, 1):
                if name.startswith(words["month"].lower()):
                    return int(words["year"]), month, int(words["day"])
        raise ValueError(next((hint for pattern, hint in _DATE_HINTS if re.fullmatch(pattern, text)), ""))
