"""Compares the words of sentences with the words that names are made of."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations

from logic_engine.words.morphology import is_known
from logic_engine.words.names import spaced

# Starts the English of a statement that no sentence of the problem stands for. Importers write it.
NOT_IN_PROBLEM = "(not in the problem)"

FUNCTION_WORDS = frozenset(
    """a an the this that these those there here it its itself he him his she her they them their i we you who whom
    whose which what when where while is are was were be been being am has have had do does did will would shall should
    can could may might must and or nor but if then else so than as also both either neither not no never none all
    every each any some someone somebody something anyone anybody anything everyone everybody everything nobody nothing
    of in on at to for from by with into about s t thing things people person only just very""".split()  # noqa: SIM905
)
EXISTENTIAL = "some|there (?:is|are|was|were|exists?) (?:a|an|some)|at least one|many|several|a few"
NEGATIVE = "not|no|never|neither|nor|none|nobody|nothing"

_WORD = re.compile(r"[^\W\d_]+|\d+")
_CONTRACTION = re.compile(r"\b(ca|wo|sha)n['’]t\b|n['’]t\b|(?<=\bcan)not\b", re.IGNORECASE)
_NUMBER_SIGN = re.compile(r"\b[Nn]o\. ?(?=\d)|(?<=\w )No (?=\d)")
_TAG = re.compile(rf"^\[\w+\]|^{re.escape(NOT_IN_PROBLEM)}|\{{\d+\}}")
_CUT_SHORT = {"ca": "can", "wo": "will", "sha": "shall"}
# The dictionary lacks many real words, but hardly all of so many in one text.
_FEWEST_MADE_UP = 4
_ENDING = re.compile(r"(?<=.{3})(?:ing|ed|[es])+$")


def with_not_spelt_out(text: str) -> str:
    """The text with "is not" for "isn't", "will not" for "won't", "can not" for "cannot", and so on."""
    return _CONTRACTION.sub(lambda found: f"{_CUT_SHORT[found[1].casefold()] if found[1] else ''} not", text)


@lru_cache(maxsize=4096)
def words_of(text: str) -> tuple[str, ...]:
    """The words of a sentence or a name, in lower case and without accents or punctuation.

    `hasF1Visa` and `has_f1_visa` are cut like "has F1 visa", so that a name can be compared with a sentence.
    """
    bare = "".join(each for each in unicodedata.normalize("NFKD", text) if not unicodedata.combining(each))
    bare = _NUMBER_SIGN.sub("number ", with_not_spelt_out(_TAG.sub(" ", bare)))
    return tuple(word.casefold() for word in _WORD.findall(spaced(bare)))


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """A key that the regular forms of a word share. It need not be a word: `chase` and `chased` give `cha`.

    It is for finding a name in a sentence, where a loose match does no harm. The grammar, which must keep "tire" and
    "tired" apart, uses `morphology.noun_key`.
    """
    short = _ENDING.sub("", word[:40])
    return re.sub(r"(?<=..)([a-z])\1$", r"\1", short[:-1] + "i" if short.endswith("y") else short)


def content_of(text: str) -> tuple[str, ...]:
    """The stems of the words that carry a text's subject matter, in order."""
    return tuple(stem(word) for word in words_of(text) if word not in FUNCTION_WORDS)


def are_akin(first: str, second: str) -> bool:
    """Whether two stems are probably of one word: `select` and `selection`, or `aligator` and `alligator`."""
    short, long = sorted((first, second), key=len)
    if len(short) < 4 or short.isdigit():
        return short == long
    is_slip = len(short) > 4 and short[:2] == long[:2] and one_slip_apart(short, long)
    return long.startswith(short) or short[:6] == long[:6] or is_slip


def are_made_up(names: Iterable[str]) -> bool:
    """Whether the names of a text's predicates and amounts are all nonsense, as in "Every florop is marvish".

    No reader knows a link between such words, unless two of them look like forms of one.
    """
    words = [word for name in names for word in words_of(name) if word not in FUNCTION_WORDS]
    if len(words) < _FEWEST_MADE_UP or any(map(is_known, words)):
        return False
    return not any(are_akin(*pair) for pair in combinations(map(stem, words), 2))


def one_slip_apart(first: str, second: str) -> bool:
    """Whether the words differ by one typo: a letter added, dropped or changed, or two neighbours swapped."""
    from rapidfuzz.distance import OSA  # Only a text with a doubtful word pays for loading it.

    return OSA.distance(first, second, score_cutoff=1) == 1


class Wording:
    """A sentence, in which to look for names."""

    def __init__(self, text: str) -> None:
        self.words = words_of(text)
        self.text = " ".join(self.words)
        self._content = [(at, stem(word)) for at, word in enumerate(self.words) if word not in FUNCTION_WORDS]

    def has(self, pattern: str) -> bool:
        """Whether the sentence matches `pattern`, a regular expression over words in lower case and one space apart."""
        return bool(re.search(rf"\b(?:{pattern})\b", self.text))

    def starts(self, pattern: str) -> bool:
        return bool(re.match(rf"(?:{pattern})\b", self.text))

    def places(self, name: str) -> list[int]:
        """The indexes of the sentence's words that are akin to a word of `name`, which may also be a gloss."""
        keys, run = set(content_of(name)), "".join(words_of(name))

        def is_compound(word: str) -> bool:
            """Whether the word has all those of the name run together, as "beekeeper" has those of `KeepsBees`."""
            return len(keys) > 1 and all(len(key) > 2 and key in word for key in keys)

        return [
            at
            for at, word in self._content
            if word in keys
            or (len(self.words[at]) > 3 and (word in run or is_compound(self.words[at])))
            or any(are_akin(word, key) for key in keys)
        ]

    def mentions(self, name: str) -> int:
        """How often the sentence has all the words of `name`, in any form."""
        return min((len(self.places(word)) for word in words_of(name) if word not in FUNCTION_WORDS), default=0)

    def spells(self, name: str) -> list[int]:
        """The indexes of the words of `name`, if the sentence has them all."""
        keys = set(content_of(name))
        found = [(at, word) for at, word in self._content if word in keys]
        return [at for at, _ in found] if len({word for _, word in found}) == len(keys) else []
