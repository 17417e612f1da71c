"""Sentences that list a set, such as "There are three runners: Ann, Bob and Cy"."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from logic_engine.english import concepts
from logic_engine.english.concepts import Concept
from logic_engine.english.lexicon import PREPOSITIONS, RESERVED, DeclinedError
from logic_engine.english.parsing.chart import Chart
from logic_engine.english.parsing.groups import groups_at
from logic_engine.words.morphology import noun_key
from logic_engine.words.numbers import NUMBER_WORDS

# The function words that may surround the count without making it a condition, a denial or a part.
_HARMLESS = PREPOSITIONS | {"a", "an", "the", "there", "is", "are", "was", "were", "has", "have", "had", "exactly"}
# After one of these, a noun means the listed things and not all of its kind.
_POINTING = ("the", "which", "each", *NUMBER_WORDS)
_MAX_ITEM_WORDS = 5
_STRAIGHT = re.compile(r"\b(?:row|line|queue|bench|shelf|street)\b")
_ROUND = re.compile(r"\b(?:circle|circular|ring|round|around|table)\b")
_ENDS = re.compile(r"most\b|\b(?:from the|far) (?:left|right)\b|\b(?:end|middle)\b")


class Listing(NamedTuple):
    """A sentence's list of things, which becomes a closed sort."""

    noun: Concept
    members: tuple[Concept, ...]
    # The other words, of which no formula is made.
    setting: Concept
    # Whether they are only some of their kind, as in "Ann has two dogs" and "there are two red cars".
    is_part: bool
    # Whether they may be, for what is said of them: "two planets have rings".
    is_described: bool

    def is_exceeded_by(self, words: Sequence[str], is_question: bool) -> bool:
        """Whether another sentence may speak of more of their kind than these."""
        noun = self.noun.words[-1].lower()
        for before, word in pairwise(["", *map(str.lower, words)]):
            is_asked_of_kind = is_question and (self.is_part or self.is_described)
            if is_asked_of_kind and noun_key(word) == noun_key(noun) and before in ("each", "any", "all", "some", "no"):
                return True
            is_sweeping = word != noun or (is_question and before == "every")
            is_general = self.is_part or (is_sweeping and bool(self.setting.roots))
            if is_general and noun_key(word) == noun_key(noun) and before not in _POINTING and not before.isdecimal():
                return True
            if self.is_part and is_question and word in ("everyone", "everybody", "everything"):
                return True
        return False


def listing_in(words: Sequence[str]) -> Listing | None:
    """The list in a sentence that counts some things and names them all, or nothing for any other sentence."""
    for lead, items in _halves(words):
        members = _members(items)
        chart = Chart(lead)
        counts = [at for at in range(len(lead)) if chart.number(at) is not None]
        if (
            len(members) < 2
            or len(counts) != 1
            or any(w in RESERVED - _HARMLESS for w in chart.words if w != chart.words[counts[0]])
        ):
            continue
        at = counts[0]
        groups = [group for group in groups_at(chart, at + 1) if group.is_plural]
        if not groups or chart.words[at - 1] in ("over", "under", "about", "around", "of"):
            continue
        if chart.number(at) != len(members) or len(set(members)) < len(members):
            raise DeclinedError(f"It counts {chart.number(at)} but lists {len(set(members))}; list them all.")
        group = min(groups, key=lambda group: (group.nominal.cost, group.end))
        rest = [
            *chart.words[:at],
            *chart.words[at + 1 : group.end - len(group.nominal.noun.words)],
            *lead[group.end :],
        ]
        setting = [word for word in rest if word[0].isalpha()]
        is_object = any(word not in _HARMLESS - {"has", "have", "had"} for word in chart.words[max(at - 1, 0) : at])
        is_part = is_object or bool(group.nominal.before)
        is_described = group.end < len(lead) and PREPOSITIONS.isdisjoint(chart.words[group.end :])
        return Listing(group.nominal.noun, members, concepts.fact(setting, " ".join(words)), is_part, is_described)
    return None


def are_in_a_row(text: str, settings: Sequence[Concept]) -> bool:
    """Whether the text's places are in a row, and not a circle.

    "Left" and "right" show a row, unless a list has a setting such as "face a pond". Then the text must speak of ends.
    """
    has_sides = "left" in text or "right" in text
    has_setting = any(setting.roots - {"sit", "stand"} for setting in settings)
    is_likely = has_sides and not _ROUND.search(text) and (not has_setting or _ENDS.search(text))
    return bool(_STRAIGHT.search(text) or is_likely)


def _halves(words: Sequence[str]) -> Iterator[tuple[Sequence[str], Sequence[str]]]:
    """Each way to cut the sentence into a part that may have the count and a part that may have the members."""
    marks = [at for at, word in enumerate(words) if word in (":", "—", "–", "(", ")")]
    if len(marks) == 1:
        yield words[: marks[0]], words[marks[0] + 1 :]
    elif len(marks) == 2:
        yield [*words[: marks[0]], *words[marks[1] + 1 :]], words[marks[0] + 1 : marks[1]]
    elif "," in words and "and" in words and _are_names(words[(comma := words.index(",")) :]):
        yield words[:comma], words[comma + 1 :]
    elif verbs := [at for at, word in enumerate(words) if word in ("are", "were")]:
        before, after = words[: verbs[0]], words[verbs[0] + 1 :]
        # Only "the three runners" are all that there are.
        yield from (
            pair
            for pair in ((before, after), (after, before))
            if pair[0] and pair[0][0].lower() == "the" and len(pair[0]) < 6 and _are_names(pair[1])
        )


def _are_names(words: Sequence[str]) -> bool:
    return all(word in (",", "and") or word[0].isupper() for word in words)


def _members(words: Sequence[str]) -> tuple[Concept, ...]:
    """The things in a list such as "Ann, Bob and the cook", or nothing if the words are no such list."""
    members = []
    for item in re.split(r" (?:, and|,|and) ", " ".join(words)):
        parts = item.replace('"', "").split()
        has_article = len(parts) > 1 and parts[0].lower() in ("a", "an", "the")
        parts = parts[has_article:]
        is_plain = all(part[0].isalnum() and (part.lower() not in RESERVED or part[0].isupper()) for part in parts)
        if not (0 < len(parts) <= _MAX_ITEM_WORDS and is_plain) or parts[0][0].isdigit():
            return ()
        members.append(concepts.individual(parts, "name"))
    return tuple(members)
