"""What content words stand for, before they are matched with the symbols of a file."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from logic_engine.english.lexicon import FUNCTION_WORDS, UNITS
from logic_engine.english.scales import Scale
from logic_engine.words.morphology import article, inflected, key_of, noun_key, plurals, singular, verb_forms

# "any" goes with every other tense, as a noun does.
Tense = Literal["present", "past", "future", "perfect", "progressive", "any"]
WordClass = Literal["noun", "adjective", "verb", "name", "description", "kind", "measure", "place", "fact"]
SLOT = "_"


@dataclass(frozen=True, slots=True)
class Concept:
    """What a content word or phrase stands for. Two wordings of one thing have the same kind, key and arity."""

    kind: Literal["pred", "const", "func"]
    key: str
    arity: int
    # As the text has them, but for a verb, which is in its base form. `SLOT` stands for an argument.
    words: tuple[str, ...] = field(compare=False)
    word_class: WordClass = field(compare=False)

    @property
    def text(self) -> str:
        return " ".join(word for word in self.words if word != SLOT)

    @property
    def roots(self) -> frozenset[str]:
        """The content words, in a form that does not depend on their class."""
        words = [part for word in self.words for part in word.lower().removeprefix("non-").split("-") if part]
        return frozenset(root_of(word) for word in words if word != SLOT and word not in FUNCTION_WORDS)


class Use(NamedTuple):
    """One occurrence of a concept, with what its key leaves out."""

    concept: Concept
    tense: Tense = "any"
    # The unit of an amount, in the singular.
    unit: str = ""
    # Which of its two senses a scale has: "tall" or "long".
    sense: str = ""
    # Another amount that this one is compared with.
    against: Concept | None = None
    # The adjectives that stand before a noun.
    adjectives: frozenset[Concept] = frozenset()
    # Whether the text says that some particular thing is this.
    is_claimed: bool = False
    # What a description takes for granted: "the red book" is red and a book.
    presupposed: tuple[Concept, ...] = ()
    scale: Scale | None = None
    # The noun that an adjective stands before.
    before: str = ""
    # Whether it is a subject such as "the bus", which is probably no person.
    is_impersonal: bool = False
    # Who makes a report.
    speaker: Hashable = None
    # The numbers at which a comparison divides an amount: 4.25 is just above 4, and 3.75 just below.
    # A premise that gives the amount has the number itself.
    cuts: tuple[float, ...] = ()
    # Whether it is compared with a decimal.
    has_decimal: bool = False


def root_of(word: str) -> str:
    """A key that all forms of a word share, whatever its class: "dogs" and "dog", "painted" and "paint"."""
    participles = [lemma for lemma, form in verb_forms(word) if form in ("participle", "ing")]
    return key_of(participles[0]) if participles else noun_key(word)


def _key(words: Sequence[str]) -> str:
    return " ".join(key_of(word.lower()) for word in words if word != SLOT)


def quality(words: Sequence[str], word_class: Literal["noun", "adjective"] = "adjective") -> Concept:
    """The predicate for what follows "is", such as "red" or "member of _". A noun is given in the singular."""
    return Concept("pred", _key(words), 1 + words.count(SLOT), tuple(words), word_class)


def relational(noun: Sequence[str]) -> Concept:
    """The predicate "is a NOUN of _"."""
    return quality([*noun, "of", SLOT], "noun")


def action(words: Sequence[str]) -> Concept:
    """The predicate for a verb in its base form, with its other words, such as "give _ to _"."""
    return Concept("pred", f"to {_key(words)}", 1 + words.count(SLOT), tuple(words), "verb")


def fact(words: Sequence[str], key: str) -> Concept:
    """A statement with no arguments."""
    return Concept("pred", key, 0, tuple(words), "fact")


def weather(words: Sequence[str], is_verb: bool = False) -> Concept:
    """The statement about a bare "it". "It rains" and "it is raining" give the same one."""
    said = [inflected(words[0], "s"), *words[1:]] if is_verb else ["is", *words]
    return fact(["it", *said], " ".join(["it", *(root_of(word.lower()) for word in words)]))


def individual(words: Sequence[str], word_class: Literal["name", "description", "kind"]) -> Concept:
    """The constant for a name ("Ida"), a description ("the ferry") or a kind ("music")."""
    key = " ".join(word.lower() for word in words if word.lower() not in ("the", "a", "an") or len(words) == 1)
    return Concept("const", key, 0, tuple(words), word_class)


def attribute(words: Sequence[str], word_class: Literal["noun", "measure"] = "noun") -> Concept:
    """A function: "the father of _", or with "measure" how many or how much the verb in `words` applies to."""
    return Concept("func", " ".join(map(noun_key, words)), 1, tuple(words), word_class)


AGE = attribute(["age"])
# These have no symbol, but their uses bear on other sentences.
IDENTITY = Concept("pred", "=", 2, ("be", SLOT), "verb")
EVERYONE = fact(["everyone"], "`everyone`")
SOMEONE = fact([], "`someone`")
WHO = fact(["who"], "`who`")
REPORT = fact([], "`says`")
# The central predicate of a puzzle about who lies and who tells the truth.
TRUTHFUL = action(["tell", "the", "truth"])
# Lying is read as the negation of `TRUTHFUL`, in a text that has both.
LYING = (action(["lie"]), quality(["lying"]))
# Whether two tell the truth alike.
SAME_KIND = fact([], "`same kind`")


def _finite(words: Sequence[str], tense: Tense) -> list[str]:
    """A verb's words as they follow a singular subject: "gives", "gave" or "will give"."""
    verb, *rest = words
    if verb == "can":
        return [*words]
    if tense == "future":
        return ["will", *words]
    return [inflected(verb, "past" if tense in ("past", "perfect") else "s"), *rest]


def symbol_name(concept: Concept, tense: Tense) -> str:
    """The name for a new symbol, such as `LivesIn` or `old_ferry`."""
    words = _finite(concept.words, tense) if concept.word_class == "verb" else concept.words
    if concept.word_class == "measure" and words[0] == "have":
        words = [*words[1:], "count"]
    parts = re.findall(r"[^\W_]+", " ".join(words).replace("'", "")) or ["it"]
    while len(parts) > 1 and parts[0] in ("the", "a", "an", "it", "is"):
        parts = parts[1:]
    return "".join(p[0].upper() + p[1:] for p in parts) if concept.kind == "pred" else "_".join(parts).lower()


def gloss(concept: Concept, tense: Tense) -> str:
    """The gloss for a new symbol, such as "{1} lives in {2}"."""
    words = list(concept.words)
    copula = {"past": "was", "future": "will be"}.get(tense, "is")
    match concept.kind, concept.word_class:
        case "func", "measure":
            verb, *counted = words
            amount = " ".join(["the number of", *counted]) if counted else "the amount"
            return f"{amount} that {{1}} {_finite([verb], tense)[0]}"
        case "func", _:
            return f"the {concept.text} of {{1}}"
        case "pred", "verb":
            words = [SLOT, *_finite(words, tense)]
        case "pred", "noun":
            words = [SLOT, copula, article(words[0]), *words]
        case "pred", "adjective":
            words = [SLOT, copula, *words]
    numbers = iter(range(1, len(words) + 1))
    return " ".join(f"{{{next(numbers)}}}" if word == SLOT else word for word in words)


def with_unit(amount: str, unit: str) -> str:
    """The gloss of an amount with its unit, as in "the weight of {1} in grams". A formula has only the bare number."""
    is_symbol = len(unit) < 3 or unit == "percent"
    return f"{amount} in {unit if is_symbol else next((each for each in plurals(unit) if each != unit), unit)}"


def without_unit(amount: str) -> tuple[str, str]:
    """Undoes `with_unit`: gives the rest of the gloss and the unit, which is empty if the gloss names none."""
    found = re.fullmatch(r"(.+?),? \(?in (\w+)\)?", amount)
    return (found[1], unit) if found and (unit := singular(found[2].lower())) in UNITS else (amount, "")
