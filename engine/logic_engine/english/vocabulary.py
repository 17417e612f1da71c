"""The words that a file already has: which declared symbol or sort each concept stands for."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from logic_checker.formulas import Symbol
from logic_checker.sorts import DATE, INT, REAL, THING, Sort
from logic_checker.theory import Signature
from logic_engine.english import concepts
from logic_engine.english.concepts import SLOT, Concept, Tense, Use
from logic_engine.english.lexicon import RESERVED, DeclinedError
from logic_engine.english.parsing.chart import Wording
from logic_engine.english.parsing.sentence import parse
from logic_engine.english.tokens import tokens_of
from logic_engine.english.tree import Is, IsA, Named, Nominal, Phrase, Pronoun, Relation, Role, Simple, Tensed
from logic_engine.words.morphology import noun_key, singular, verb_forms
from logic_engine.words.names import name_words
from logic_engine.words.templates import negated, template_of

_ROLE_GLOSS = re.compile(r"(?:the )?([\w -]+) of \{1\}|\{1\}['’]s ([\w -]+)", re.IGNORECASE)
_MEASURE_GLOSS = re.compile(r"the (?:amount|number of ([\w -]+?)) that \{1\} (?:will )?(\w+)")
_SLOT_NUMBER = re.compile(r"\{([0-9]{1,3})\}")


class VocabularyEntry(NamedTuple):
    symbol: Symbol
    # For each argument in the order of the English, its index among the symbol's.
    order: tuple[int, ...]


class _Glossed(NamedTuple):
    """What a gloss was read as: its concept, and the `order` of its arguments as in `VocabularyEntry`.

    `wordings` is empty if the grammar read the gloss as one noun, adjective or verb. Otherwise it has the phrases that
    a sentence must repeat word for word.
    """

    concept: Concept
    order: tuple[int, ...]
    tense: Tense = "any"
    wordings: tuple[Wording, ...] = ()


class Vocabulary:
    """The symbols and sorts of a file, by the concepts that their glosses and names stand for."""

    def __init__(self, signature: Signature) -> None:
        self.functions = [symbol for symbol in signature.symbols.values() if symbol.kind == "func"]
        self.entries: dict[Concept, VocabularyEntry] = {}
        self.sorts: dict[str, Sort] = {"integer": INT}
        # Closed sorts of names, whose members can be put in order.
        self.listed: list[Sort] = []
        # What the declarations say, as if the text had said it.
        self.uses: list[Use] = []
        # Whether some gloss is a phrase to be matched word for word, and not one noun, adjective or verb.
        self.has_phrases = False
        # Every word of the declared concepts, in lower case.
        self._words: set[str] = set()
        # The word-for-word phrases, as ordered sets, by the key of their last content word.
        self._wordings: dict[str, dict[Wording, None]] = {}
        for sort in signature.sorts.values():
            if sort not in (THING, INT, REAL, DATE):
                self.add_sort(sort)
        # A gloss counts for more than a name.
        for symbol in sorted(signature.symbols.values(), key=lambda symbol: not symbol.gloss):
            self._add_gloss(symbol)
        # By its gloss, `Cooks` is known to be for "cooks" and not for "is a cook".
        verbs = {entry.symbol for concept, entry in self.entries.items() if concept.word_class == "verb"}
        for symbol in signature.symbols.values():
            for concept in () if symbol.gloss and symbol in verbs else _named_by(symbol):
                self.add(concept, symbol)

    def add_sort(self, sort: Sort, noun: Concept | None = None) -> None:
        """Registers a sort under `noun`, or else under the singular of its name."""
        *words, last = name_words(sort.name)
        self.sorts.setdefault((noun or concepts.quality([*words, singular(last.lower())])).key, sort)
        if sort.is_closed and not sort.is_integer and not sort.parent:
            self.listed.append(sort)

    def add(self, concept: Concept, symbol: Symbol, order: Sequence[int] = ()) -> None:
        """Makes `concept` stand for `symbol`, unless it stands for one already. `order` is as in `VocabularyEntry`."""
        self.entries.setdefault(concept, VocabularyEntry(symbol, tuple(order or range(concept.arity))))
        self._words.update(word.lower() for word in concept.words)
        if concept.kind == "const" and " " in concept.key:
            self._add_wording(Wording(tuple(concept.key.split()), concept))

    def _add_wording(self, wording: Wording) -> None:
        """Indexes a word-for-word phrase by its last content word, where `wordings_in` looks for it."""
        if content := [word for word in wording.words if word not in RESERVED and word != SLOT] or wording.words:
            self._wordings.setdefault(noun_key(content[-1]), {})[wording] = None

    def units_taken(self, uses: Sequence[Use]) -> Iterator[str]:
        """Yields a note to the user for each declared amount that gets its unit from `uses` and not from its gloss.

        An example is "`weight` is taken to be in grams, since its gloss names no unit".
        """
        for concept, unit in {use.concept: use.unit for use in uses if use.unit}.items():
            if concept in self.entries and not any(each.unit for each in self.uses if each.concept == concept):
                amount = concepts.with_unit(f"`{self.entries[concept].symbol.name}` is taken to be", unit)
                yield f"{amount}, since its gloss names no unit."

    def familiar(self, words: Sequence[str]) -> frozenset[str]:
        """Returns those of `words` that occur in the file's declarations, so that the parser takes none for a typo."""
        return frozenset(self._words.intersection(word.lower() for word in words))

    def wordings_in(self, words: Sequence[str]) -> tuple[Wording, ...]:
        """The glosses, taken word for word, that a sentence with these words may contain."""
        if not self._wordings:
            return ()
        roots = dict.fromkeys(root for word in words for root in _roots(word.lower()))
        found = (wording for root in roots for wording in self._wordings.get(root, ()))
        lowered = {word.lower() for word in words}
        return tuple(each for each in found if each.concept.kind != "const" or lowered.issuperset(each.words))

    def _add_gloss(self, symbol: Symbol) -> None:
        """Registers a symbol under the concept that its gloss stands for, or its name if the gloss cannot be read.

        It also adds the gloss's tense and unit to `uses`, and indexes any phrase that must be matched word for word.
        """
        template, unit = template_of(symbol), ""
        if symbol.result.is_number:
            template, unit = concepts.without_unit(template)
        glossed = _read_gloss(symbol.kind, template, len(symbol.params))
        concept = glossed.concept if glossed else next(_named_by(symbol), None)
        if concept:
            self.add(concept, symbol, glossed.order if glossed else ())
            tense = glossed.tense if glossed and symbol.gloss else "any"
            self.uses.append(Use(concept, tense, unit or ("year" if concept == concepts.AGE else "")))
        for wording in glossed.wordings if glossed else ():
            self.has_phrases = True
            self._add_wording(wording)


def _roots(word: str) -> list[str]:
    """The keys under which `_wordings` may have this word: its own, and that of each verb that it is a form of."""
    return [noun_key(word), *(noun_key(lemma) for lemma, _ in verb_forms(word))]


def _named_by(symbol: Symbol) -> Iterator[Concept]:
    """The concepts that a symbol's name suggests, whatever its gloss says."""
    words = [word.lower() for word in name_words(symbol.name)]
    arity = len(symbol.params)
    if symbol.kind in ("const", "member"):
        yield concepts.individual(words, "name")
    elif symbol.kind == "func":
        if arity == 1:
            yield concepts.attribute(words[:-1] if words[1:] and words[-1] == "of" else words)
    elif arity == 0:
        yield concepts.fact(words, " ".join(words))
        yield concepts.weather(words[-1:] if words[0] in ("is", "it") else words)
    elif arity == 1 or (arity == 2 and not symbol.gloss):
        words = words[1:] if words[1:] and words[0] == "is" else words
        rest = ["of", SLOT] * (arity - 1)
        yield concepts.quality([*words, *rest])
        yield concepts.quality([*words[:-1], singular(words[-1]), *rest], "noun")
        for lemma, form in verb_forms(words[0]) if not symbol.gloss else ():
            if form in ("base", "s"):
                yield concepts.action([lemma, *words[1:], *[SLOT] * (arity - 1)])


@lru_cache(maxsize=4096)
def _read_gloss(kind: str, template: str, arity: int) -> _Glossed | None:
    """The concept that a gloss stands for, with the order of its arguments; or nothing if it cannot be read."""
    if kind in ("const", "member"):
        return _Glossed(concepts.individual(template.split(), "name"), ())
    if kind == "func":
        return _function_gloss(template) if arity == 1 else None
    with suppress(DeclinedError):
        words = tokens_of(template)
        slots = [int(slot[1]) - 1 for word in words if (slot := _SLOT_NUMBER.fullmatch(word))]
        if words and sorted(slots) == list(range(arity)) and not re.search(r" holds( of |$)", template):
            return _as_one_relation(words, arity) or _word_for_word(template, words, tuple(slots))
    return None


def _function_gloss(template: str) -> _Glossed | None:
    """Reads a function's gloss, such as "the age of {1}" or "the number of cats that {1} has"."""
    if measure := _MEASURE_GLOSS.fullmatch(template):
        verb = next((lemma for lemma, _ in verb_forms(measure[2])), measure[2])
        return _Glossed(concepts.attribute([verb, *(measure[1] or "").split()], "measure"), (0,))
    role = _ROLE_GLOSS.fullmatch(template)
    return _Glossed(concepts.attribute((role[1] or role[2]).split()), (0,)) if role else None


def _as_one_relation(words: tuple[str, ...], arity: int) -> _Glossed | None:
    """Reads a gloss that is one noun, adjective or verb, so that its plural and its passive are found too."""
    try:
        clauses = parse(words, False, (), frozenset(word.lower() for word in words)).clauses
    except DeclinedError:
        return None
    for clause in clauses:
        if not (isinstance(clause, Simple) and isinstance(clause.predicate, Tensed)):
            continue
        phrases: list[Phrase]
        match clause.predicate.body:
            case Relation(concept, objects, is_passive):
                phrases = [*objects, clause.subject] if is_passive else [clause.subject, *objects]
            case IsA(Nominal(concept, (), (), None)):
                phrases = [clause.subject]
            case IsA(Nominal(Concept(words=noun), (), (), Named() as owner)) | Is(Role(noun, owner)):
                concept, phrases = concepts.relational(noun), [clause.subject, owner]
            case _:
                continue
        if phrases == [Pronoun("it")] and arity == 0:
            return _Glossed(concepts.weather(concept.words), ())
        slots = [_SLOT_NUMBER.fullmatch(each.concept.key) if isinstance(each, Named) else None for each in phrases]
        if all(slots):
            return _Glossed(concept, tuple(int(slot[1]) - 1 for slot in slots if slot), clause.predicate.tense)
    return None


def _word_for_word(template: str, written: Sequence[str], order: tuple[int, ...]) -> _Glossed:
    """Takes any other gloss as a phrase, which a sentence must repeat word for word."""
    words = _with_slots(written)
    key = f"`{template}`"
    if words[0] == SLOT and len(words) > 2 and words[1] == "is":
        is_noun = words[2] in ("a", "an") and len(words) > 3
        rest = words[3:] if is_noun else words[2:]
        concept = Concept("pred", key, len(order), rest, "noun" if is_noun else "adjective")
        return _Glossed(concept, order, wordings=(Wording(rest, concept),))
    if words[0] == SLOT and words[1:] and (verbs := [lemma for lemma, form in verb_forms(words[1]) if form == "s"]):
        concept = Concept("pred", key, len(order), (verbs[0], *words[2:]), "verb")
        return _Glossed(concept, order, wordings=(Wording(concept.words, concept),))
    concept = Concept("pred", key, len(order), words, "fact")
    denials = [Wording(denial, concept, True) for denial in _denials(template, words)]
    return _Glossed(concept, order, wordings=(Wording(words, concept), *denials))


def _denials(template: str, words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """The negated forms of a gloss, such as "the alarm does not ring" for "the alarm rings"."""
    if denial := negated(template):
        yield _with_slots(tokens_of(denial))
    elif words[0] == "the" and RESERVED.isdisjoint(words[1:]):
        # As in "the alarm rings".
        for at, word in enumerate(words[2:], 2):
            yield from (
                (*words[:at], "does", "not", verb, *words[at + 1 :]) for verb, form in verb_forms(word) if form == "s"
            )


def _with_slots(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(SLOT if _SLOT_NUMBER.fullmatch(word) else word.lower() for word in words)
