"""Finds the sentences whose reading, though sound alone, would hide a connection with another sentence.

Two symbols are unrelated in a formula, so "works hard" beside "works" would quietly lose an inference.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import combinations
from math import floor

from logic_engine.english.amounts import is_count
from logic_engine.english.concepts import (
    AGE,
    EVERYONE,
    IDENTITY,
    LYING,
    REPORT,
    SOMEONE,
    TRUTHFUL,
    WHO,
    Concept,
    Use,
    gloss,
    root_of,
)
from logic_engine.english.lexicon import PREPOSITIONS
from logic_engine.english.parsing.groups import is_adjective
from logic_engine.english.scales import POSITION, SCALE_NAMES, is_graded
from logic_engine.words.matching import are_made_up, one_slip_apart
from logic_engine.words.morphology import graded, is_doer, is_known, lemmas

_MAX_SUBSET = 3
_SHORTEST_TYPO = 5
_ON_TRUTH = {TRUTHFUL, *LYING}
_ON_LYING = {"lie", "lies", "lying", "liar", "liars", "never"}
_ON_INTEGERS = {"integer", "integers"}
_SHORTEST_STEM = 4


class Clashes:
    """The reasons to decline a sentence that come from the other sentences of its text."""

    def __init__(
        self,
        sentences: Sequence[Sequence[Use]],
        premises: Sequence[Sequence[Use]],
        declared: Collection[Concept],
        words: Collection[str],
        fractional: Collection[Concept],
        is_in_a_row: bool,
    ) -> None:
        """`sentences` has the uses of everything in the file, and `premises` those of each premise.

        `words` are all the words of the premises, read or not. `fractional` are the amounts that are `Real`.
        """
        self._declared = declared
        self._fractional = fractional
        self._is_in_a_row = is_in_a_row
        self._words = frozenset(words)
        self._statements = Counter(use.speaker for uses in premises for use in uses if use.concept == REPORT)
        self._knows_truth = any(
            not _ON_TRUTH.isdisjoint(used := {use.concept for use in uses}) and REPORT not in used for uses in sentences
        )
        self._uses: dict[Concept, dict[Use, None]] = defaultdict(dict)
        for uses in sentences:
            for use in uses:
                self._uses[use.concept][use] = None
        # Where one premise has two concepts, the author has said how they are related.
        self._premises_with: dict[Concept, set[int]] = defaultdict(set)
        for number, uses in enumerate(premises):
            # "All doctors are rich" is about those who are doctors at present.
            is_present = {use.tense for use in uses} == {"any", "present"}
            for use in uses:
                self._premises_with[use.concept].add(number)
                if is_present and use.concept.kind == "pred":
                    self._uses[use.concept][use._replace(tense="present")] = None
        # Each finder yields pairs of a concept and the reason to decline a sentence that has it. The first one is kept.
        self._reasons: dict[Concept, str] = {}
        for find in (self._adjectives, self._hidden, self._misspelt, self._descriptions, self._scales, self._answers):
            for concept, reason in find():
                self._reasons.setdefault(concept, reason)

    def about(self, uses: Sequence[Use]) -> str | None:
        """Why a sentence with these uses must be declined, or nothing if it need not be."""
        for use in uses:
            if reason := self._reasons.get(use.concept) or self._variation(use):
                return reason
        return None

    def about_question(self, uses: Sequence[Use]) -> str | None:
        """A further reason to decline a question, or nothing.

        A relation or an amount that no premise has is more likely a rewording of one than a real question, unless the
        text's words are made up.
        """
        things = [use.concept for use in uses if use.is_impersonal and use.concept not in self._declared]
        asked = (use.concept for use in uses if use.concept.kind == "pred" and use.concept != SOMEONE)
        if things and any(self._premises_with[each] & self._premises_with[SOMEONE] for each in asked):
            return f"A premise says this of people, and `{things[0].text}` may be no person; say whether it is one."
        is_listing = any(use.concept == WHO for use in uses)
        for concept in (use.concept for use in uses if use.concept not in self._declared):
            is_weighty = concept.kind == "func" or concept.arity > 1 or (is_listing and concept.word_class != "name")
            # So is "teacher" beside "teaches".
            stems = {root[:end] for root in concept.roots for end in range(_SHORTEST_STEM, len(root))}
            is_weighty = is_weighty or (concept.kind == "pred" and not stems.isdisjoint(self._said_roots))
            is_said = self._premises_with[concept] or (concept.roots and concept.roots <= self._said_roots)
            if (
                is_weighty
                and not is_said
                and concept.word_class != "place"
                and concept not in (IDENTITY, WHO, SOMEONE)
                and self._words
                and not are_made_up(each.text for each in self._uses if each.kind != "const")
            ):
                return f"No premise speaks of `{concept.text}`; use their words, or add one that relates it to them."
        return None

    @cached_property
    def _said_roots(self) -> frozenset[str]:
        return frozenset(root_of(each) for word in self._words for each in (word, *lemmas(word, "verb")))

    def _may_hide_fractions(self, use: Use) -> bool:
        """Whether the amount would be an `Int` though the text does not show it to be whole."""
        is_whole = is_count(use.concept) or "number" in use.concept.roots or self._words & _ON_INTEGERS
        is_measured = bool(use.unit) or use.concept.key in SCALE_NAMES
        return use.concept not in self._fractional and (is_measured or not (is_whole or use.concept in self._declared))

    def _variation(self, use: Use) -> str | None:
        """Why this use does not agree with the concept's other uses, as in its tense or its unit; or `None`."""
        others = self._uses[use.concept]
        if use.concept == REPORT and not self._knows_truth:
            return "What someone says need not be true; state what is so, or say who always tells the truth."
        if use.concept == REPORT and self._statements[use.speaker] > 1 and not self._words & _ON_LYING:
            return "One who says two things may be right about only one; say who always lies, too."
        if use.scale == POSITION and not self._is_in_a_row and use.concept not in self._declared:
            return "The places may not be in a row, and a circle is not read; if they are, write `in a row`."
        if self._may_hide_fractions(use) and (low := _gap(use, others)) is not None:
            return f"It matters whether this can lie between {low} and {low + 1}; declare it `Real`, or reword it."
        tenses = {"past" if other.tense == "perfect" else other.tense for other in others} - {"any"}
        # The declaration comes first among the uses.
        standing = next(iter(others)).tense if use.concept in self._declared else "present"
        if len(tenses) > 1 and use.tense not in ("any", "present" if standing == "any" else standing):
            return f"`{use.concept.text}` is used in more than one tense, and a formula has no time; keep to one."
        senses = sorted({other.sense for other in others} - {""})
        if use.sense and len(senses) > 1:
            return f"`{senses[0]}` and `{senses[1]}` would be one measure; keep to one of them."
        units = sorted({other.unit for other in others} - {""})
        if use.unit and len(units) > 1:
            aside = " (an age with no unit is in years)" * (use.concept == AGE and "year" in units)
            return (
                f"`{use.concept.text}` is measured both in `{units[0]}` and in `{units[1]}`{aside}; keep to one unit."
            )
        if use.against and units and (theirs := {other.unit for other in self._uses[use.against]} - {"", *units}):
            return f"It compares an amount in `{units[0]}` with one in `{min(theirs)}`; keep to one unit."
        return None

    def _blamed(self, first: Concept, second: Concept, reason: str) -> Iterator[tuple[Concept, str]]:
        """Puts a clash down to the first of two concepts that is new. If the file declares both, there is no clash."""
        if new := [concept for concept in (first, second) if concept not in self._declared]:
            yield new[0], reason

    def _adjectives(self) -> Iterator[tuple[Concept, str]]:
        """The adjectives that say nothing alone: "taller" needs a "than", and a good singer need be no good dancer."""
        for concept, uses in self._uses.items():
            if concept.word_class != "adjective" or concept.arity > 1 or concept in self._declared:
                continue
            word, nouns = concept.text, sorted({use.before for use in uses} - {""})
            if is_graded(graded(word, "er") or ""):
                yield concept, f"`{word}` does not say than what; write `{word} than …`."
            if len(nouns) > 1 and word.islower() and (is_graded(word) or any(map(is_doer, nouns))):
                yield (
                    concept,
                    f"`{word}` may differ before `{nouns[0]}` and before `{nouns[1]}`; join it to each with `-`.",
                )

    def _hidden(self) -> Iterator[tuple[Concept, str]]:
        """The concepts whose words take in all those of another, as "chess player" does "player"."""
        by_roots: dict[frozenset[str], list[Concept]] = defaultdict(list)
        for concept in self._uses:
            by_roots[concept.roots].append(concept)
        for roots, outers in by_roots.items():
            sizes = range(1, min(len(roots), _MAX_SUBSET + 1))
            parts = [roots, *(frozenset(part) for size in sizes for part in combinations(sorted(roots), size))]
            for outer in outers if roots else ():
                for inner in (inner for part in parts for inner in by_roots.get(part, ())):
                    is_related = not self._premises_with[outer].isdisjoint(self._premises_with[inner])
                    if self._hides(outer, inner) and not (is_related and outer.kind == inner.kind == "pred"):
                        yield from self._blamed(outer, inner, _unrelated(outer, inner))

    def _hides(self, outer: Concept, inner: Concept) -> bool:
        """Whether a reader would link `outer` to `inner`, all of whose content words it has."""
        is_wider = outer.roots != inner.roots
        if outer == inner or "place" in (outer.word_class, inner.word_class):
            return False
        if inner.kind == "const":
            # "Box 1" is not "the box", and "Miles" is not "the mile".
            is_apart = outer.word_class == "name" and (not is_wider or len(outer.words[-1]) < 3)
            is_apart = is_apart or (inner.word_class == "name" and not is_wider)
            return (outer.kind == "const" and not is_apart) or outer.word_class == "fact"
        if outer.word_class == "name":
            is_noun = inner.word_class == "noun" or (inner.word_class == "adjective" and not is_adjective(inner.key))
            return not is_wider and is_noun and inner.kind == "pred" and inner.arity == 1
        if any(inner in use.presupposed for use in self._uses[outer]):
            return False
        if outer.word_class == inner.word_class == "adjective" and len(outer.words) == len(inner.words) == 1:
            # "Loving" is not "loved", nor "bad-tempered" "bad".
            return outer.key.startswith("non-")
        if is_wider or outer.kind == "const":
            return True
        # "Flies to" and "flies from" differ.
        prepositions = [PREPOSITIONS.intersection(each.words) for each in (outer, inner)]
        if all(prepositions) and prepositions[0].isdisjoint(prepositions[1]):
            return False
        return _rank(outer) > _rank(inner)

    def _misspelt(self) -> Iterator[tuple[Concept, str]]:
        """The concepts with an unknown word or a full name that is one typo away from another in the text."""
        words = [(concept, root) for concept in self._uses if concept.word_class != "name" for root in concept.roots]
        words += [(concept, concept.key) for concept in self._uses if _is_full_name(concept)]
        known: dict[str, list[tuple[Concept, str]]] = defaultdict(list)
        for concept, root in words:
            for shorter in _shortened(root) if is_known(root) or _is_full_name(concept) else ():
                known[shorter].append((concept, root))
        for concept, root in words:
            if len(root) >= _SHORTEST_TYPO and not is_known(root):
                for other, meant in (pair for shorter in _shortened(root) for pair in known.get(shorter, ())):
                    if _is_slip(root, meant):
                        yield from self._blamed(
                            concept,
                            other,
                            f"`{concept.text}` looks like a slip for `{other.text}`; declare it if it is not.",
                        )

    def _descriptions(self) -> Iterator[tuple[Concept, str]]:
        """The phrases such as "the dog" that may mean a dog which another sentence has brought up."""
        for concept, uses in self._uses.items():
            nouns = {use.presupposed[-1] for use in uses if use.presupposed}
            is_claimed = any(use.is_claimed for noun in nouns for use in self._uses.get(noun, ()))
            if is_claimed and concept.word_class == "description" and concept not in self._declared:
                yield concept, f"`{concept.text}` may be one that another sentence speaks of; give it a name."

    def _answers(self) -> Iterator[tuple[Concept, str]]:
        """Finds a "who" that could be answered with a thing, because the text's "everyone" covers things too."""
        things = [
            each for each in self._uses if each.kind == "const" and not each.text[:1].isupper() and each.key != "me"
        ]
        if things and EVERYONE in self._uses:
            yield WHO, f"The answer could include `{things[0].text}`; say which things are people."

    def _scales(self) -> Iterator[tuple[Concept, str]]:
        """The scales that may be the same as another of the text, as "brighter" and "duller" may."""
        scales = {use.scale: concept for concept, uses in self._uses.items() for use in uses if use.scale}
        for scale, concept in scales.items() if len(scales) > 1 else ():
            if not scale.is_definite:
                other = next(each for key, each in scales.items() if key != scale)
                reason = f"`{concept.text}` and `{other.text}` may be one scale, in either direction; keep to one."
                yield from self._blamed(concept, other, reason)


def _gap(use: Use, others: Collection[Use]) -> int | None:
    """The integer n such that it matters whether the amount can lie between n and n + 1, or `None`.

    It is 4 for a text that has both "over 4 kg" and "at least 5 kg".
    """
    if not use.cuts:
        return None
    cuts = {cut for other in others for cut in other.cuts}
    # An age is given in whole years. What is more than another's 4, though, need not be 5.
    is_compared = any(other.scale for other in others)
    edges = {cut + side for cut in cuts if is_compared and cut % 1 == 0 for side in (-0.25, 0.25)}
    edges |= cuts if use.concept.key != "age" else set()
    return next((floor(cut) for cut in use.cuts if cut % 1 and 2 * floor(cut) + 1 - cut in edges), None)


def _rank(concept: Concept) -> tuple[int, int, str]:
    """A key by which, of two concepts with the same content words, the greater is the one to decline."""
    return concept.arity, len(concept.words), concept.kind + concept.key


def _unrelated(outer: Concept, inner: Concept) -> str:
    """Says that two concepts share a word and would not be linked, and what to write instead."""
    is_alike = outer.roots == inner.roots
    first, second = (_in_use(each) if is_alike else f"`{each.text}`" for each in (outer, inner))
    advice = "Use one wording, or declare both."
    if is_alike and inner.kind == "pred" and outer.word_class == "kind" and outer.words[0] not in ("a", "an"):
        advice = "Say which are meant, with `a`, `some` or `every`."
    elif is_alike and inner.kind == "pred" and outer.word_class == "name":
        advice = "If it is no name, put `all` or `the` before it; if it is one, declare both."
    return f"{first[0].upper()}{first[1:]} and {second} would be unrelated symbols, though they share a word. {advice}"


def _in_use(concept: Concept) -> str:
    """The concept's words with their class, which tells it from another that has the same words."""
    if concept.kind == "const":
        return f"the {'name' if concept.word_class == 'name' else 'thing'} `{concept.text}`"
    return "`" + re.sub(r"\{\d+\}", "…", gloss(concept, "present")) + "`"


def _is_full_name(concept: Concept) -> bool:
    is_spelt_out = all(word.isalpha() and len(word) > 2 for word in concept.words)
    return concept.word_class == "name" and len(concept.words) > 1 and is_spelt_out and concept.text[:1].isupper()


def _is_slip(word: str, meant: str) -> bool:
    """Whether `word` is probably a typo for `meant`. Short words such as "woolen" and "wooden" may both be meant."""
    is_changed = len(word) == len(meant) < 7 and sorted(word) != sorted(meant)
    return (
        word != meant and not is_changed and (one_slip_apart(word, meant) or one_slip_apart(word, meant.rstrip("es")))
    )


def _shortened(word: str) -> set[str]:
    """The word with any one letter dropped. Two words that are one typo apart share one of these."""
    bare = word.rstrip("es")
    return {word, bare, *(each[:at] + each[at + 1 :] for each in (word, bare) for at in range(len(each)))}
