"""The words of a symbol's name, and what they say in English where the symbol has no gloss.

`LivesIn` is "lives in", and `Team` is "is a team". A name whose words allow no one natural reading says nothing.
"""

import re
from collections.abc import Sequence
from typing import Literal

from logic_checker.endings import with_s
from logic_engine.words.morphology import article, is_participle, is_plain_quality, lemmas, plurals, verb_forms

AUXILIARIES = ("is", "are", "was", "were", "does", "did", "will", "would", "can", "could")
MODALS = ("must", "may", "might", "should")
PREPOSITIONS = (
    "of", "to", "than", "in", "on", "at", "by", "for", "from", "with", "as", "near", "above", "below", "before",
    "after", "under", "over", "behind", "beside", "inside",
)  # fmt: skip
# The dictionary has these as adjectives too, but as such they stand only before a noun.
_NOUNS_AFTER_IS = ("animal", "chemical", "relative", "vegetable")
_WORD_BREAK = re.compile(r"_|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def spaced(name: str) -> str:
    """The name with spaces between its words: `LivesInUSA` and `Lives_In_USA` are both "Lives In USA"."""
    return _WORD_BREAK.sub(" ", name)


def spoken_words(name: str) -> list[str]:
    """The words of a name as a sentence would write them: `LivesInUSA` gives lives, in, USA."""
    return [word if word.isupper() else word.lower() for word in spaced(name).split()] or [name]


def name_words(name: str) -> list[str]:
    """The words of a name as they are looked for in a sentence, with no punctuation: `room1` gives room, 1."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=\d)", " ", spaced(name))) or [name]


def verb_phrase(words: Sequence[str], arity: int) -> str:
    """What follows the first argument, and comes before any second: "is a team", "chases", "is taller than"."""
    first, *rest = words
    if arity not in (1, 2):
        return ""
    if first == "is" and rest:
        is_spelt_out = rest[-1] in PREPOSITIONS if arity == 2 else rest[0].lower() in ("a", "an", "the")
        return _after_is(rest, arity) or (" ".join([first, rest[0].lower(), *rest[1:]]) if is_spelt_out else "")
    if first in AUXILIARIES + MODALS:
        return " ".join(words) if rest else ""
    if lemmas(first, "verb") and any(form == "s" for _, form in verb_forms(first)):
        return " ".join(words)
    return "" if _is_mostly_a_verb(first) else _after_is(words, arity)


def is_noun_phrase(words: Sequence[str]) -> bool:
    """Whether "the … of" can stand around the words, as it can around "seat number" but not "was at"."""
    *modifiers, noun = words
    return noun in lemmas(noun, "noun") and all(_is_modifier(word) for word in modifiers)


def _after_is(words: Sequence[str], arity: int) -> str:
    """The words with the "is" or "is a" that they need, or nothing if their class is unclear."""
    if arity == 2 and words[-1] not in PREPOSITIONS:
        return ""
    end = next((at for at, word in enumerate(words) if word in PREPOSITIONS), len(words))
    if end == 0:
        return f"is {' '.join(words)}" if len(words) + arity > 2 else ""
    *modifiers, head = words[:end]
    word_class = _class_after_is(head) if all(_is_modifier(word) for word in modifiers) else None
    if word_class == "participle" and len(words) == 1 and not lemmas(head, "noun") and not head.endswith("ing"):
        return ""  # "Is misted", but not "is arrived".
    if word_class == "noun" or (word_class == "adjective" and _takes_an_article(modifiers, head)):
        return f"is {article(words[0])} {' '.join(words)}"
    return f"is {' '.join(words)}" if word_class else ""


def _class_after_is(word: str) -> Literal["noun", "adjective", "participle"] | None:
    is_noun = word in lemmas(word, "noun") and bool(set(plurals(word)) - {word})
    if lemmas(word, "adj") and word not in _NOUNS_AFTER_IS:
        # "Pilot" and "present" could be anything.
        return None if is_noun and word in lemmas(word, "verb") and not is_plain_quality(word) else "adjective"
    if is_participle(word):
        # "Is building" or "is a building"?
        return None if is_noun and word.endswith("ing") else "participle"
    return "noun" if is_noun else None


def _takes_an_article(modifiers: Sequence[str], head: str) -> bool:
    """Whether words that end in an adjective are a noun all the same, as "senior resident" is."""
    return bool(modifiers) and is_noun_phrase([head]) and not is_plain_quality(head) and not is_participle(head)


def _is_modifier(word: str) -> bool:
    return word not in AUXILIARIES + PREPOSITIONS and (word in lemmas(word, "noun") or bool(lemmas(word, "adj")))


def _is_mostly_a_verb(word: str) -> bool:
    """Whether a word that is a noun too is probably meant as a verb, as "work" is and "team" is not."""
    if word not in lemmas(word, "verb") or (lemmas(word, "adj") and is_plain_quality(word)):
        return False
    if plurals(word) and with_s(word) not in plurals(word):
        return False
    doers = (word.removesuffix("e") + "er", word + word[-1] + "er")
    return word.endswith("y") or any(lemmas(doer, "noun") for doer in doers)
