"""Verb phrases: "be" with its complements, other verbs with their objects, auxiliaries and negation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

from logic_engine.english import concepts, lexicon
from logic_engine.english.concepts import SAME_KIND, SLOT, TRUTHFUL, Tense
from logic_engine.english.parsing import costs
from logic_engine.english.parsing.chart import Chart, Found, Number, rule
from logic_engine.english.parsing.comparisons import comparatives_at
from logic_engine.english.parsing.coordination import coordinated
from logic_engine.english.parsing.groups import is_adjective, may_be_noun
from logic_engine.english.parsing.nouns import nominals_at, number_of, phrases_at, simple_phrases_at, worded
from logic_engine.english.tree import (
    Always,
    Amount,
    Gapped,
    Is,
    IsA,
    Joined,
    Named,
    Nominal,
    Not,
    Phrase,
    Predicate,
    Pronoun,
    Quantified,
    Relation,
    Role,
    Simple,
    Tensed,
    nodes,
)
from logic_engine.words.morphology import Form, article, graded, is_known, lemmas, may_be_singular, singular, verb_forms
from logic_engine.words.numbers import ordinal

# What the verb agrees with; "gerund" is for "Ann being tall".
Agreement = Number | Literal["gerund"]
GAP = Pronoun("gap")

# For each auxiliary: its base form, its tense, and the subjects that it agrees with.
AUXILIARIES: dict[str, tuple[str, Tense, Agreement]] = {
    "is": ("be", "present", "singular"),
    "are": ("be", "present", "plural"),
    "am": ("be", "present", "plural"),
    "was": ("be", "past", "either"),
    "were": ("be", "past", "either"),
    "being": ("be", "present", "gerund"),
    "does": ("do", "present", "singular"),
    "do": ("do", "present", "plural"),
    "did": ("do", "past", "either"),
    "has": ("have", "perfect", "singular"),
    "have": ("have", "perfect", "plural"),
    "will": ("will", "future", "either"),
    "can": ("can", "present", "either"),
}
_FINITE: dict[Form, tuple[Tense, Agreement]] = {
    "s": ("present", "singular"),
    "base": ("present", "plural"),
    "past": ("past", "either"),
    "ing": ("present", "gerund"),
}
_MAX_OBJECTS = 3
# Before a number, these are no prepositions.
_BEFORE_AMOUNTS = ("over", "under", "about", "around")


def agree(verb: Agreement, subject: Agreement) -> bool:
    return verb == subject or ("either" in (verb, subject) and "gerund" not in (verb, subject))


@rule
def predicates_at(chart: Chart, at: int, subject: Agreement, gap: bool = False) -> Found[Predicate]:
    """Each predicate that may be read from `at` on and agrees with `subject`. With `gap`, it lacks its last object."""
    for predicate, end in coordinated(chart, at, lambda start: _finite(chart, start, subject, gap)):
        chart.reached = max(chart.reached, end)
        # In "Ida can sing and dances", the ending of the last verb shows that "can" does not reach it.
        is_apart = subject == "singular" and chart.words[at] == "can" and chart.words[at + 1] != "not"
        yield replace(predicate, is_marked=True) if is_apart and isinstance(predicate, Joined) else predicate, end


@rule
def _finite(chart: Chart, at: int, subject: Agreement, gap: bool) -> Found[Predicate]:
    """One predicate that opens with a finite verb or an auxiliary, after any adverb such as "never"."""
    word = chart.words[at]
    if word in ("also", "always", "never") or (word == "not" and subject == "gerund"):
        yield from ((_modified(word, body), end) for body, end in _finite(chart, at + 1, subject, gap))
    if word in ("all", "both", "each") and subject == "plural":
        yield from _finite(chart, at + 1, subject, gap)
    if word in AUXILIARIES and agree(AUXILIARIES[word][2], subject):
        yield from after_auxiliary(chart, at + 1, word, gap)
    for form, (tense, agreement) in _FINITE.items():
        if agree(agreement, subject):
            yield from ((Tensed(tense, body), end) for body, end in _verbs(chart, at, form, gap))


@rule
def after_auxiliary(chart: Chart, at: int, auxiliary: str, gap: bool) -> Found[Predicate]:
    """The predicates that may follow a word such as "is", "does" or "can"."""
    verb, tense, _ = AUXILIARIES[auxiliary]
    word = chart.words[at]
    if verb == "can" and word == "not" and chart.words[at + 1] == "be":
        # What cannot be so never is.
        yield from ((Tensed(tense, _modified("never", body)), end) for body, end in _complements(chart, at + 2, gap))
    if word in ("also", "always", "never") or (word == "not" and verb != "be"):
        for body, end in after_auxiliary(chart, at + 1, auxiliary, gap):
            yield _modified(word, body), end
        return
    found: Sequence[tuple[Predicate, int]]
    if verb == "be":
        is_floated = word in ("all", "each") or (word == "both" and auxiliary in ("are", "were"))
        found = [*_complements(chart, at, gap), *(_complements(chart, at + 1, gap) if is_floated else ())]
    elif verb == "can":
        found = [
            (replace(body, concept=concepts.action(["can", *body.concept.words])), end)
            for body, end in _verbs(chart, at, "base", gap)
            if isinstance(body, Relation) and body.concept.word_class == "verb" and not _has_choice(body)
        ]
    elif word == ("been" if verb == "have" else "be") and verb != "do":
        found = _complements(chart, at + 1, gap)
    else:
        form: Form = "participle" if verb == "have" else "base"
        found = list(coordinated(chart, at, lambda start: _verbs(chart, start, form, gap)))
    yield from ((Tensed(tense, body), end) for body, end in found)


@rule
def _complements(chart: Chart, at: int, gap: bool) -> Found[Predicate]:
    yield from coordinated(chart, at, lambda start: _complement(chart, start, gap))


@rule
def _complement(chart: Chart, at: int, gap: bool) -> Found[Predicate]:
    """One thing that may follow "is": an adjective, a noun, a participle, a place or a comparison."""
    word = chart.words[at]
    if word in ("not", "also"):
        yield from ((_modified(word, body), end) for body, end in _complement(chart, at + 1, gap))
        if chart.words[at + 1] in ("both", "either", "always"):
            for body, end in _complements(chart, at + 1, gap):
                if isinstance(body, Joined) and body.is_marked:
                    yield _modified(word, body), end
        return
    yield from _participles(chart, at, gap)
    yield from _adjectives(chart, at, gap)
    if word in lexicon.PREPOSITIONS:
        for (words, objects), end in _objects(chart, at, gap, 1):
            if objects and not any(isinstance(each, Amount) and word in _BEFORE_AMOUNTS for each in objects):
                yield Relation(concepts.quality(words), objects), end
    if not gap:
        yield from comparatives_at(chart, at, "")
        yield from _nouns(chart, at)
        yield from _likeness(chart, chart.skip(at, "of"))
        for wording in chart.wordings:
            if wording.concept.word_class in ("adjective", "noun"):
                start = chart.skip(at, "a", "an") if wording.concept.word_class == "noun" else at
                for objects, end in worded(chart, start, wording.words):
                    yield Relation(wording.concept, objects, cost=costs.GLOSSED_PHRASE), end


def _likeness(chart: Chart, at: int) -> Found[Predicate]:
    same = Relation(SAME_KIND, cost=costs.IDIOM)
    yield from ((same, chart.skip(end, "kind", "type")) for end in chart.after(at, "the same"))
    if chart.words[at] in ("different", "opposite") and chart.words[at + 1] in ("kinds", "types"):
        yield Not(same), at + 2


def _adjectives(chart: Chart, at: int, gap: bool) -> Found[Predicate]:
    start = chart.skip(at, "very")
    word = chart.words[start]
    is_name = chart.written[start] in lexicon.NAME_LIKE and not chart.is_content(start + 1)
    if word in lexicon.ADJECTIVES_TOO and not gap:
        yield Relation(concepts.quality(chart.words[at : start + 1])), start + 1
    if not (chart.is_content(start) or is_name) or ordinal(word) or word in ("last", "next") or graded(word, "est"):
        return
    is_inflected = not may_be_singular(word) or (is_known(word) and any(form == "s" for _, form in verb_forms(word)))
    if is_inflected and not is_adjective(word):
        return
    adjective = chart.written[at : start + 1]
    stretch = 0 if is_adjective(word) else costs.NOUN_AS_ADJECTIVE if may_be_noun(word) else costs.VERB_AS_ADJECTIVE
    cost = stretch if chart.is_common(start) else _name_cost(chart, at)
    if not gap:
        yield Relation(concepts.quality(adjective), cost=cost), start + 1
    if chart.is_common(start) and chart.words[start + 1] in lexicon.PREPOSITIONS:
        is_passive = chart.words[start + 1] == "by" and any(form == "participle" for _, form in verb_forms(word))
        for (words, objects), end in _objects(chart, start + 1, gap, 2) if not is_passive else ():
            if words:
                yield Relation(concepts.quality([*adjective, *words]), objects), end


def _participles(chart: Chart, at: int, gap: bool) -> Found[Predicate]:
    if not chart.is_common(at):
        return
    for lemma, form in verb_forms(chart.words[at]):
        if form == "participle":
            if chart.words[at + 1] == "by":
                for doer, end in [(GAP, at + 2)] if gap else phrases_at(chart, at + 2, False):
                    yield Relation(concepts.action([lemma, SLOT]), (doer,), is_passive=True), end
            if not gap:
                yield from comparatives_at(chart, at + 1, lemma)
    for body, end in _verbs(chart, at, "ing", gap):
        # Alone, "is charming" is an adjective.
        if end > at + 1 or gap:
            yield Tensed("progressive", body), end


def _nouns(chart: Chart, at: int) -> Found[Predicate]:
    start = chart.skip(at, "a", "an")
    for nominal, _, end in nominals_at(chart, start, "singular" if start > at else "plural"):
        # The dictionary has plurals such as "the dead", but alone such a word is the adjective.
        if start > at or not (is_adjective(chart.words[at]) and not nominal.before):
            yield IsA(nominal), end
    for phrase, end in simple_phrases_at(chart, at, False):
        match phrase:
            case Quantified("some", Nominal() as narrowed, is_pronoun=True) if end > at + 1:
                yield IsA(narrowed), end
            case Named(concept) if concept.word_class != "kind" and (end > at + 1 or not chart.is_content(at)):
                yield Is(phrase, cost=_name_cost(chart, at)), end
            case Role():
                yield Is(phrase, cost=_name_cost(chart, at)), end


def _name_cost(chart: Chart, at: int) -> int:
    return costs.NAME_AS_NEXT_COMPLEMENT * (chart.words[at - 1] in ("and", "or", "nor", ","))


@rule
def _verbs(chart: Chart, at: int, form: Form, gap: bool) -> Found[Predicate]:
    """A main verb in the given form, with its objects or a comparison."""
    word = chart.words[at]
    for wording in chart.wordings if not gap else ():
        if wording.concept.word_class == "verb" and (wording.words[0], form) in verb_forms(word):
            for objects, end in worded(chart, at + 1, wording.words[1:]):
                yield Relation(wording.concept, objects, cost=costs.GLOSSED_PHRASE), end
    is_light = word in ("has", "have", "had", "do", "does", "did")
    if not is_light and (not chart.is_content(at) or chart.is_capitalized(at)):
        return
    forms = verb_forms(word)
    for lemma in (lemma for lemma, each in forms if each == form):
        if lemma in ("tell", "speak") and not gap:
            yield from ((Relation(TRUTHFUL, cost=costs.IDIOM), end) for end in chart.after(at + 1, "the truth"))
        is_unlikely = (form == "past" and (lemma, "base") in forms) or (
            form == "base" and any(each == "past" and other != lemma for other, each in forms)
        )
        for predicate, end in (
            *(() if gap else comparatives_at(chart, at + 1, lemma)),
            *_actions(chart, at, lemma, gap),
        ):
            is_adjective_too = end == at + 1 and form != "s" and is_adjective(word)
            if end > at + 1 or gap or not is_light:
                cost = costs.RARER_TENSE * is_unlikely + costs.ADJECTIVE_AS_VERB * is_adjective_too
                yield replace(predicate, cost=predicate.cost + cost), end
    if not forms and lemmas(word, "noun") and form == ("base" if may_be_singular(word) else "s"):
        # Any noun can be made a verb, as in "mentors Ann".
        for action, end in _actions(chart, at, singular(word) if form == "s" else word, gap):
            if action.concept.words[1:2] == (SLOT,):
                yield replace(action, cost=action.cost + costs.NOUN_AS_VERB), end


def _actions(chart: Chart, at: int, lemma: str, gap: bool) -> Found[Relation]:
    """The verb `lemma`, which stands at `at`, with each way to read the particles and objects after it."""
    for words, start in _verb_tails(chart, at + 1, lemma):
        for (more, objects), end in _objects(chart, start, gap, _MAX_OBJECTS, takes_direct=True):
            # In "thinks Ann runs", the last words are a clause and no compound noun.
            if lemma in lexicon.REPORTING and any(map(_has_compound, objects)):
                continue
            # "Wants to work" has a verb after "to", and "goes to work" a place.
            is_verb = more[:1] == ("to",) and lemma in lexicon.BEFORE_INFINITIVE and _is_infinitive(chart, start + 1)
            cost = costs.INFINITIVE_AS_PLACE * is_verb + costs.NOUN_AS_ADVERB * _ends_in_noun(words)
            cost += costs.WORD_JOINED_TO_VERB * (len(words) - 1 - (words[-1] == "home"))
            kept = tuple(_as_kinds(objects)) if lemma in lexicon.INTENSIONAL else objects
            yield Relation(concepts.action([*words, *more]), kept, cost=cost), end


def _verb_tails(chart: Chart, at: int, lemma: str) -> Found[list[str]]:
    """The verb with the words that make one predicate with it: "give up", "work hard", "want to swim"."""
    yield [lemma], at
    word = chart.words[at]
    if word in lexicon.PARTICLES or _is_adverb(chart, at):
        yield [lemma, word], at + 1
    if word == "to" and _is_infinitive(chart, at + 1):
        yield [lemma, "to", chart.words[at + 1]], at + 2


def _is_adverb(chart: Chart, at: int) -> bool:
    word = chart.words[at]
    is_adverb = bool(lemmas(word, "adv")) if is_known(word) else word.endswith("ly")
    return chart.is_common(at) and is_adverb and not ordinal(word) and word != "last"


def _is_infinitive(chart: Chart, at: int) -> bool:
    return chart.is_common(at) and chart.words[at] in lemmas(chart.words[at], "verb")


@rule
def _objects(
    chart: Chart, at: int, gap: bool, most: int, takes_direct: bool = False
) -> Found[tuple[tuple[str, ...], tuple[Phrase, ...]]]:
    """Up to `most` objects and prepositional phrases, as the concept's words and the objects.

    "A book to Ann" gives the words `_ to _` and two objects. With `takes_direct`, the first needs no preposition.
    """
    if not gap:
        yield ((), ()), at
    word = chart.words[at]
    if word == "to" and not gap and not takes_direct and _is_infinitive(chart, at + 1):
        yield (("to", chart.words[at + 1]), ()), at + 2
    starts = [(0, at)] * takes_direct + [(1, at + 1)] * (word in lexicon.PREPOSITIONS)
    for count, start in starts if most else ():
        words = (*chart.words[at : at + count], SLOT)
        if gap:
            yield (words, (GAP,)), start
        for phrase, middle in phrases_at(chart, start, False):
            if not count and (isinstance(phrase, Amount) or says_when(chart, start)):
                continue
            for (more, objects), end in _objects(chart, middle, gap, most - 1):
                yield ((*words, *more), (phrase, *objects)), end
            if not count and not gap and chart.words[middle] in ("a", "an", "the", "some", "every"):
                # "Gives Ann a book" is "gives a book to Ann".
                for thing, end in simple_phrases_at(chart, middle, False):
                    if isinstance(phrase, Named | Pronoun) and not says_when(chart, middle):
                        yield ((SLOT, "to", SLOT), (replace(thing, cost=thing.cost + costs.DOUBLE_OBJECT), phrase)), end


def says_when(chart: Chart, at: int) -> bool:
    """Whether a phrase such as "every morning" starts here. After a verb, it is no object."""
    return chart.words[at] in ("every", "each") and chart.words[at + 1] in lexicon.TIMES


@rule
def restrictions_at(chart: Chart, at: int, number: Number) -> Found[Predicate]:
    """What may follow a noun to narrow it: "who sings", "that Ann likes", "with a hat", "in Oslo"."""
    word = chart.words[at]
    if word in ("who", "that", "which", "whoever", "whatever"):
        yield from predicates_at(chart, at + 1, number)
        for first, middle in predicates_at(chart, at + 1, number):
            if chart.words[middle] in ("and", "or") and chart.words[middle + 1] == word:
                for second, end in predicates_at(chart, middle + 2, number):
                    yield Joined("and" if chart.words[middle] == "and" else "or", (first, second), True), end
    if word in ("who", "whom", "that", "which"):
        for subject, middle in phrases_at(chart, at + 1, True):
            for predicate, end in predicates_at(chart, middle, number_of(subject), True):
                yield Gapped(Simple(subject, predicate)), end
    elif word == "with":
        for thing, end in phrases_at(chart, at + 1, False):
            yield Relation(concepts.action(["have", SLOT]), (thing,)), end
    elif word not in ("of", "to", "a", "an", "the", "also", "not"):
        for predicate, end in _complement(chart, at, False) if _may_reduce(chart, at) else ():
            if end > at + 1 and not isinstance(predicate, IsA | Is) and chart.number(at) is None:
                body = predicate.body if isinstance(predicate, Tensed) else predicate
                yield replace(body, cost=body.cost + costs.REDUCED_RELATIVE * (word not in lexicon.PREPOSITIONS)), end


def _may_reduce(chart: Chart, at: int) -> bool:
    """Whether "who is" may have been left out here, as in "everyone older than Ann"."""
    word = chart.words[at]
    return word in lexicon.PREPOSITIONS or (chart.is_common(at) and is_known(word) and is_adjective(word))


def _modified(adverb: str, body: Predicate) -> Predicate:
    if adverb == "also":
        return body
    return Always(body) if adverb == "always" else Always(Not(body)) if adverb == "never" else Not(body)


def _ends_in_noun(verb: Sequence[str]) -> bool:
    return len(verb) == 2 and verb[1] not in lexicon.PARTICLES and bool(lemmas(verb[1], "noun"))


def _has_compound(phrase: Phrase) -> bool:
    return any(isinstance(node, Nominal) and len(node.noun.words) > 1 for node in nodes(phrase))


def _has_choice(predicate: Predicate) -> bool:
    """Whether the predicate has an "or", as "can have tea or coffee" does, which offers both."""
    return any(isinstance(node, Joined) and node.conjunction != "and" for node in nodes(predicate))


def _as_kinds(objects: Sequence[Phrase]) -> Iterator[Phrase]:
    """The objects of a verb such as "need", with "a licence" as a kind, since there may be no such licence."""
    for phrase in objects:
        match phrase:
            case Quantified("a", nominal) if not isinstance(nominal, Joined) and not (nominal.after or nominal.of):
                adjectives = [
                    word for each in nominal.before if isinstance(each, Relation) for word in each.concept.words
                ]
                words = [*adjectives, *nominal.noun.words]
                yield Named(concepts.individual([article(words[0]), *words], "kind"), nominal)
            case _:
                yield phrase
