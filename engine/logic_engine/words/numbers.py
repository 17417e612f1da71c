"""Reads numbers as English writes them, in digits or in words.

Every part of the engine that meets a number in English asks here, so that they all agree on what is one.
"""

import re
from fractions import Fraction
from functools import lru_cache

# The words of which a number below a hundred is made. The grammar reserves them, and patterns are built from them.
NUMBER_WORDS = tuple(
    """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
    eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety""".split()  # noqa: SIM905
)
# The words that multiply the number before them, as in "2 dozen" and "40k".
MULTIPLIERS = {"dozen": 12, "hundred": 100, "thousand": 10**3, "k": 10**3, "million": 10**6, "billion": 10**9}

# The lengths are bounded because Python refuses to convert thousands of digits.
_DIGITS = re.compile(r"-?(?:[0-9]{1,60}|[0-9]{1,3}(?:,[0-9]{2,3}){0,19},[0-9]{3})(\.[0-9]{1,30})?")
_DIGITS_OF_ORDINAL = re.compile(r"([0-9]{1,3})(?:st|nd|rd|th)")


@lru_cache(maxsize=4096)
def number_in(text: str) -> int | Fraction | None:
    """The number that the whole of `text` spells, or nothing if it spells none.

    "1,200" is 1200, "twenty-one" is 21 and "two hundred and five" is 205. Only a number that is written with a decimal
    point is a `Fraction`, so a caller can tell "2.0" from "2".
    """
    if digits := _DIGITS.fullmatch(text):
        return Fraction(text.replace(",", "")) if digits[1] else int(text.replace(",", ""))
    # The library also takes "o" for zero, and a bare "hundred" for a number.
    if re.split("[- ]", text.lower())[0] not in NUMBER_WORDS:
        return None
    from text_to_num import text2num

    try:
        return int(text2num(text, "en"))
    except ValueError:
        return None


def cardinal(text: str) -> int | None:
    """The whole number that `text` spells, such as 12 for "12" or "twelve". A decimal gives nothing."""
    number = number_in(text)
    return number if isinstance(number, int) else None


@lru_cache(maxsize=4096)
def ordinal(word: str) -> int | None:
    """The place that `word` names, such as 3 for "third" or "3rd", or nothing if it is no ordinal.

    "Last" gives nothing, since its place depends on how many there are.
    """
    if not word.endswith(("st", "nd", "rd", "th")):
        return None
    from text_to_num import alpha2digit

    # The last argument is the size up to which the library would leave a number in words.
    digits = _DIGITS_OF_ORDINAL.fullmatch(alpha2digit(word, "en", 0))
    return int(digits[1]) if digits else None
