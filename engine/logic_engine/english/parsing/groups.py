"""A noun with the adjectives and nouns before it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from logic_engine.english import concepts, lexicon
from logic_engine.english.concepts import SLOT
from logic_engine.english.parsing import costs
from logic_engine.english.parsing.chart import Chart, rule
from logic_engine.english.tree import (
    Joined,
    Nominal,
    Not,
    Predicate,
    Relation,
)
from logic_engine.words.morphology import (
    graded,
    is_known,
    is_participle,
    is_proper_adjective,
    lemmas,
    may_be_plural,
    may_be_singular,
    singular,
    verb_forms,
)
from logic_engine.words.numbers import ordinal

_MAX_GROUP = 6


class Group(NamedTuple):
    """A noun with the words before it."""

    nominal: Nominal
    is_plural: bool
    end: int


def is_adjective(word: str) -> bool:
    if not is_known(word):
        return not may_be_plural(word)
    return bool(lemmas(word, "adj")) or is_participle(word)


def may_be_noun(word: str) -> bool:
    return bool(lemmas(word, "noun")) or not is_known(word)


def _is_superlative(word: str) -> bool:
    return word in ("last", "leftmost", "rightmost") or (is_known(word) and graded(word, "est") is not None)


def cased(chart: Chart, at: int) -> str:
    """The word, without a capital that it has only for starting the sentence."""
    is_proper = not is_known(chart.words[at]) and is_proper_adjective(singular(chart.words[at]))
    return chart.words[at] if chart.starts_sentence(at) and not is_proper else chart.written[at]


@rule
def groups_at(chart: Chart, at: int) -> Iterator[Group]:
    """Each noun that may be read from `at` on, with the adjectives and then the nouns of a compound before it."""
    for wording in chart.wordings:
        if wording.concept.word_class == "noun" and SLOT not in wording.words:
            end = at + len(wording.words)
            if (*chart.words[at : end - 1], singular(chart.words[min(end - 1, chart.size)])) == wording.words:
                yield Group(
                    Nominal(wording.concept, cost=costs.GLOSSED_NOUN), chart.words[end - 1] != wording.words[-1], end
                )
    yield from _compounds(chart, at)
    is_denied = chart.words[at] == "not" and chart.words[at - 1] in ("all", "every", "each", "some", ",")
    start = chart.skip(at + is_denied, "very")
    word = chart.words[start]
    if not chart.is_content(start) or ordinal(word) or _is_superlative(word):
        return
    is_plain = is_adjective(word) and (chart.is_common(start) or is_proper_adjective(word))
    is_focus = word in ("even", "just") and singular(chart.words[start + 1]) not in ("number", "integer")
    is_doubtful = is_focus or word in lexicon.NOT_INTERSECTIVE
    if is_doubtful and chart.words[at - 1] not in ("all", "every", "each", "not", ","):
        return
    quality = concepts.quality([*chart.words[at + is_denied : start], cased(chart, start)])
    plain = Relation(quality, cost=costs.UNKNOWN_ADJECTIVE * (not is_known(word)))
    adjective: Predicate = Not(plain) if is_denied else plain
    for group in (each for at in chart.after(start + 1, "or", ", or") if is_plain for each in groups_at(chart, at)):
        # "Damaged or defective items" share their noun.
        if len(group.nominal.before) == 1 and not is_doubtful:
            either = Joined("or", (adjective, *group.nominal.before), True)
            yield group._replace(nominal=replace(group.nominal, before=(either,)))
    for group in groups_at(chart, chart.skip(start + 1, ",")):
        # Only an adjective goes before "things" and "people", whatever the dictionary says.
        is_forced = group.nominal.noun.key in ("thing", "person") and (is_adjective(word) or may_be_singular(word))
        if ((is_plain and not is_doubtful) or is_forced) and len(group.nominal.before) < _MAX_GROUP:
            before: tuple[Predicate, ...] = (adjective, *group.nominal.before)
            if chart.words[start + 1] == "," and before[1:] and isinstance(rest := before[1], Joined):
                before = (replace(rest, parts=(adjective, *rest.parts)),)
            yield group._replace(nominal=replace(group.nominal, before=before))


def _compounds(chart: Chart, at: int) -> Iterator[Group]:
    """Each noun that may be read from `at` on, with only nouns before it, as in "chess player"."""
    for head in range(at, at + _MAX_GROUP):
        word = chart.words[head]
        if not (chart.is_content(head) or (word == "one" and head == at)) or _is_superlative(word):
            return
        is_noun = may_be_noun(word)
        parts = [cased(chart, i) for i in range(at, head)]
        cost = sum(costs.NOUN_IN_COMPOUND if may_be_noun(part.lower()) else costs.VERB_IN_COMPOUND for part in parts)
        cost += costs.ADJECTIVE_AS_NOUN * (not is_noun)
        # In "every clerk save Omar", the name ends no compound.
        is_name = not chart.is_common(head) and not is_known(word) and len(word) > 1
        if parts and (singular(word) in ("thing", "person") or (is_name and chart.written[head - 1].islower())):
            return
        if may_be_singular(word) and (is_noun or is_adjective(word)):
            yield Group(_nominal([*parts, cased(chart, head)], cost), False, head + 1)
        if head == at and not is_noun:
            # The dictionary lacks some nouns that it has as verbs.
            for lemma, form in verb_forms(word):
                if form == "s" or (form == "base" and not is_adjective(word)):
                    yield Group(_nominal([lemma], costs.VERB_AS_NOUN), form == "s", head + 1)
        if may_be_plural(word):
            noun = singular(word) if cased(chart, head).islower() else singular(word).capitalize()
            if noun in lexicon.MAINLY_VERBS:
                cost += costs.MAINLY_VERB_AS_NOUN
            elif parts and lemmas(word, "verb"):
                cost += costs.VERB_ENDS_COMPOUND
            yield Group(_nominal([*parts, noun], cost), True, head + 1)
        is_proper = not chart.is_common(head) and not is_proper_adjective(word)
        is_plain = bool(lemmas(word, "noun")) or (word in lemmas(word, "verb") and not chart.starts_sentence(head))
        starts_compound = is_proper or (is_plain and not is_adjective(word))
        if not (starts_compound or (parts and is_noun)) or not may_be_singular(word):
            return


def _nominal(words: Sequence[str], cost: int) -> Nominal:
    return Nominal(concepts.quality(words, "noun"), is_personal=words[-1] in lexicon.PERSON_NOUNS, cost=cost)
