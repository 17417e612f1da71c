"""Made-up words. They mean nothing, so they bring in no knowledge, no gender and no synonym of another word."""

from collections.abc import Iterable, Sequence
from random import Random
from typing import Literal

from logic_checker.endings import with_s
from logic_engine.words.morphology import is_known

Kind = Literal["name", "noun", "adjective", "verb"]

_STARTS = (
    "bal", "brel", "brun", "chal", "dav", "dorl", "drem", "fal", "fend", "flor", "gal", "glim", "gorv", "hald", "jal",
    "jerv", "kel", "kirv", "krel", "lorv", "lum", "marv", "mird", "nev", "norl", "pel", "plov", "quil", "ralv", "rov",
    "selv", "skor", "snev", "tal", "thelm", "torv", "trel", "vald", "verl", "vorn", "weld", "yarv", "zel", "zorv",
)  # fmt: skip
# Each inflects regularly, and looks like its class.
_ENDINGS: dict[Kind, list[str]] = {
    "name": ["a", "an", "en", "ia", "ik", "in", "o", "on", "eth", "ira", "ael", "ito"],
    "noun": ["et", "ock", "ump", "ek", "op", "ard", "ap", "ub"],
    "adjective": ["ish", "ic", "ive", "esque", "ful"],
    "verb": ["ate", "ify", "ize"],
}


class Inventor:
    """Invents words that are neither in the dictionary nor `taken`.

    Its words start and end differently while they can, so that no two look related or misspelt.
    """

    def __init__(self, chance: Random, taken: Iterable[str]) -> None:
        self._chance = chance
        self._taken = {word.lower() for word in taken}
        self._decks: dict[str, list[str]] = {}

    def word(self, kind: Kind) -> str:
        """Returns a new word of this class, in lower case, and marks it as taken."""
        tries = 0
        while True:
            # Only a problem with hundreds of words needs longer ones.
            middle = "".join(f"a{self._chance.choice(_STARTS)}" for _ in range(tries // 20))
            word = self._dealt("start", _STARTS) + middle + self._dealt(kind, _ENDINGS[kind])
            if not is_known(word) and self._taken.isdisjoint((word, with_s(word))):
                self._taken.update((word, with_s(word)))
                return word
            tries += 1

    def _dealt(self, deck: str, pieces: Sequence[str]) -> str:
        """Takes the next piece from a shuffled deck of `pieces`, which is made anew when it runs out."""
        self._decks[deck] = self._decks.get(deck) or self._chance.sample(pieces, len(pieces))
        return self._decks[deck].pop()
