"""Cuts a sentence into words, with contractions written out."""

import re
import unicodedata

from logic_engine.english.lexicon import DeclinedError
from logic_engine.english.speakers import with_speech_bracketed
from logic_engine.words.matching import with_not_spelt_out
from logic_engine.words.numbers import ordinal

MAX_WORDS = 120

_PLAIN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "‐": "-", "‑": "-", "−": "-"})
_INVISIBLE = re.compile(r"[\u00ad\u200b\u2060\ufeff]")
_CURRENCIES = {"$": "dollars", "€": "euros", "£": "pounds"}
# Each pattern is replaced in turn, so that the grammar meets one spelling of each thing: "it is" for "it's",
# "nobody" for "no one", and "5 dollars" for "$5".
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"(?<=\w)\((e?s)\)", r"\1"),
        (r"\b(it|he|she|there|who|that|what)'s\b", r"\1 is"),
        (r"'re\b", " are"),
        (r"'ll\b", " will"),
        (r"\bI'm\b", "I am"),
        (r"\b(?:he(?:/| or )she|s/he)\b", "he"),
        (r"\bno[ -]one\b", "nobody"),
        (r"\band/or\b", "or"),
        (r"\bvice-versa\b", "vice versa"),
        (r"^(?:apart from|aside from|except for) ([^,]+), (.+?)\.?$", r"\2 except \1"),
        (r"\bnot so (\w+) as\b", r"not as \1 as"),
        (r"\bnot only (.+?),? but also\b", r"both \1 and"),
        *((rf"[{sign}] ?(\d+(?:,\d{{3}})*(?:\.\d+)?)", rf"\1 {unit}") for sign, unit in _CURRENCIES.items()),
        (r"(?<=\d) ?%", " percent"),
        (r"\b(mr|mrs|ms|dr|prof|st)\.", r"\1"),
    )
]
# A gloss's slot, a quoted name, a number, a word with its hyphens, a possessive ending, or any other mark.
_TOKEN = re.compile(r"""\{\d+\}|"[^"]+"|-?\d+(?:,\d{3}\b)*(?:\.\d+)?(?![\w-])|\w+(?:-\w+|'(?!s\b)\w+)*|'s\b|\S""")
# "Second-oldest" and "third-most" are two words.
_AFTER_ORDINAL = re.compile(r"st$|^(?:most|least|from)\b")


def tokens_of(sentence: str) -> tuple[str, ...]:
    """The words and marks of a sentence, without its closing punctuation: "Ida isn't 5" gives Ida, is, not, 5.

    The grammar needs capitals, commas and decimals, all of which `words.matching.words_of` drops.
    """
    text = " ".join(unicodedata.normalize("NFC", sentence).translate(_PLAIN).split())
    text = with_speech_bracketed(_INVISIBLE.sub("", text))
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = with_not_spelt_out(text)
    words: list[str] = []
    for token in _TOKEN.findall(text.rstrip(".?! ")):
        if token == "'" and words and words[-1].endswith("s"):
            token = "'s"
        first, _, rest = token.lower().partition("-")
        words += token.split("-") if ordinal(first) and _AFTER_ORDINAL.search(rest) else [token]
    if len(words) > MAX_WORDS:
        raise DeclinedError(f"It has more than {MAX_WORDS} words; split it.")
    return tuple(words)
