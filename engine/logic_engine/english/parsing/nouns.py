"""Noun phrases: names, descriptions, pronouns and quantifiers, with adjectives and relative clauses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from logic_engine.english import concepts, lexicon
from logic_engine.english.concepts import SLOT
from logic_engine.english.parsing import costs
from logic_engine.english.parsing.chart import Chart, Found, Number, rule
from logic_engine.english.parsing.coordination import coordinated
from logic_engine.english.parsing.groups import Group, cased, groups_at, may_be_noun
from logic_engine.english.tree import (
    Among,
    Amount,
    Determiner,
    Joined,
    Named,
    Nominal,
    Phrase,
    Pronoun,
    Quantified,
    Relation,
    Role,
    total_cost,
)
from logic_engine.words.morphology import is_known, is_participle, lemmas, may_be_plural, may_be_singular, singular

_DETERMINERS: dict[str, tuple[Determiner, Number]] = {
    "every": ("every", "singular"),
    "each": ("every", "singular"),
    "all": ("every", "plural"),
    "all the": ("every", "plural"),
    "all of the": ("every", "plural"),
    "some": ("some", "either"),
    "some of the": ("some", "plural"),
    "a": ("a", "singular"),
    "an": ("a", "singular"),
    "any": ("any", "either"),
    "no": ("no", "either"),
    "not every": ("not every", "singular"),
    "not all": ("not every", "plural"),
    "only": ("only", "plural"),
    "which": ("which", "either"),
    "how many": ("how many", "plural"),
    "how many of the": ("how many", "plural"),
}
# These take a plural noun, but may take a singular verb.
_PARTITIVES: dict[str, Determiner] = {
    "each of the": "every",
    "none of the": "no",
    "any of the": "any",
    "at least one of the": "some",
    "which of the": "which",
}
_EXCEPT = ("but", "except", "except for", "excluding", "apart from", "other than", "aside from", "save", "save for")


def number_of(phrase: Phrase) -> Number:
    match phrase:
        case Joined(conjunction):
            return "plural" if conjunction == "and" else "either"
        case Quantified("which" | "counted" | "no" | "any", is_plural=True) | Quantified("which") | Among():
            return "either"
        case Quantified("no", but=Joined()):
            return "either"
        case Named(is_plural=True) | Quantified(is_plural=True) | Pronoun("they"):
            return "plural"
    return "singular"


def _leads_in(word: str) -> bool:
    """Whether a first word, as in "Sadly Ann ..." or "Imagine Ann ...", is sure to be no part of the name."""
    is_adverb = word in ("even", "just") or (word.endswith("ly") and bool(lemmas(word, "adv")))
    return is_adverb or (word != "the" and is_known(word) and not (lemmas(word, "noun") or lemmas(word, "adj")))


def _narrows_a_list(words: Sequence[str]) -> bool:
    """Whether the first word is an adjective before two plurals, as in "Old books and maps tear", and no name."""
    is_list = words[2] in ("and", "or") and may_be_plural(words[1]) and may_be_plural(words[3])
    return is_list and words[1] not in lexicon.MAINLY_VERBS and bool(lemmas(words[0], "adj"))


def _may_be_verb(word: str) -> bool:
    return bool(lemmas(word, "verb")) or not is_known(word)


def general(noun: str) -> Nominal:
    """The noun in a word such as "someone" or "everything"."""
    return Nominal(concepts.quality([noun], "noun"), is_personal=noun == "person")


def _as_one(phrase: Joined[Phrase]) -> Phrase | None:
    """A list of phrases as one phrase, or nothing if a determiner or an adjective may belong to one part or to all."""
    first, *rest = phrase.parts
    names = [part.concept.key for part in phrase.parts if isinstance(part, Named) and part.concept.word_class == "name"]
    # "Pride and Prejudice" is more likely one title than two names.
    is_title = len(names) == len(phrase.parts) == 2 and all(len(name) > 4 and lemmas(name, "noun") for name in names)
    if phrase.conjunction == "but" or (is_title and phrase.conjunction == "and" and not phrase.is_marked):
        return None
    kinds = [p.nominal for p in phrase.parts if isinstance(p, Named) and p.nominal and p.concept.word_class == "kind"]
    bare = [part.nominal for part in rest if isinstance(part, Quantified) and part.determiner == "bare"]
    if isinstance(first, Quantified) and not first.is_pronoun:
        # "Every cat or dog" has one determiner, but "a cat and milk" has not.
        bare += kinds if phrase.conjunction == "or" or first.determiner in ("every", "no", "any") else []
    if not bare:
        if len(kinds) == len(phrase.parts) and kinds[0].before and not kinds[-1].before:
            return None
        # A list of kinds costs as one does.
        is_open = isinstance(first, Quantified) and isinstance(first.nominal, Nominal) and bool(first.nominal.after)
        return replace(phrase, cost=costs.LIST_AFTER_RELATIVE * is_open - costs.KIND * len(kinds[1:]))
    if not isinstance(first, Quantified) or first.but:
        return None
    # "All cats and dogs" are those that are one or the other. In "all old cats and dogs", which are old is unclear.
    nominals = [each for each in (first.nominal, *bare) if isinstance(each, Nominal) and not each.after]
    is_plain = len(nominals) == len(phrase.parts) and (nominals[1].before or not nominals[0].before)
    is_sweeping = first.determiner in ("every", "bare", "no", "only", "any") and phrase.conjunction == "and"
    if is_plain and (is_sweeping or phrase.conjunction == "or"):
        return replace(first, nominal=Joined("or", tuple(nominals)), name=None)
    return None


@rule
def nominals_at(chart: Chart, at: int, number: Number) -> Iterator[Group]:
    """Each noun that may be read from `at` on, with what narrows it before and after."""
    for nominal, is_plural, end in groups_at(chart, at):
        # "At least one people" is a common mistake that can mean only one thing.
        if number == "either" or is_plural == (number == "plural") or chart.words[end - 2 : end] == ("one", "people"):
            is_plural = is_plural and number != "singular"
            if chart.words[end] == "of" and nominal.noun.key in lexicon.QUANTITIES:
                continue
            yield from _narrowed(chart, nominal, is_plural, end)
            if chart.words[end] == "of":
                for owner, last in phrases_at(chart, end + 1, False):
                    yield from _narrowed(chart, replace(nominal, of=owner), is_plural, last)


def _narrowed(chart: Chart, nominal: Nominal, is_plural: bool, at: int) -> Iterator[Group]:
    """The noun as it is, and with each run of up to two restrictions from `at` on, such as "who sings"."""
    chart.step()
    yield Group(nominal, is_plural, at)
    if len(nominal.after) < 2:
        for predicate, end in chart.restrictions(chart, at, "plural" if is_plural else "singular"):
            is_personal = nominal.is_personal or chart.words[at] in ("who", "whom")
            cost = nominal.cost + costs.FURTHER_RESTRICTION * bool(nominal.after)
            narrower = replace(nominal, after=(*nominal.after, predicate), is_personal=is_personal, cost=cost)
            yield from _narrowed(chart, narrower, is_plural, end)


@rule
def phrases_at(chart: Chart, at: int, is_subject: bool) -> Found[Phrase]:
    """Each noun phrase, or list of them, that may be read from `at` on."""
    for phrase, end in coordinated(chart, at, lambda start: simple_phrases_at(chart, start, is_subject)):
        chart.reached = max(chart.reached, end)
        if whole := _as_one(phrase) if isinstance(phrase, Joined) else phrase:
            yield whole, end


@rule
def simple_phrases_at(chart: Chart, at: int, is_subject: bool) -> Found[Phrase]:
    """Each single noun phrase, as opposed to a list of them, that may be read from `at` on."""
    word = chart.words[at]
    if word in lexicon.PRONOUNS:
        yield Pronoun(lexicon.PRONOUNS[word]), at + 1
    if word in ("i", "me"):
        yield Named(concepts.individual(["me"], "name"), is_plural=True), at + 1
    if word in lexicon.POSSESSIVES:
        yield from _owned(chart, Pronoun(lexicon.POSSESSIVES[word]), at + 1)
    if word == "my":
        yield from _owned(chart, Named(concepts.individual(["me"], "name")), at + 1)
    if (value := chart.amount(at)) is not None:
        yield Amount(value), at + 1
    for phrase, end in (*_names(chart, at), *_descriptions(chart, at), *_quantified(chart, at, is_subject)):
        yield phrase, end
        if chart.words[end] == "'s":
            yield from _owned(chart, phrase, end + 1)
        for excepted, last in with_exception(chart, phrase, end):
            yield excepted, chart.skip(last, ",") if is_subject and chart.words[end] == "," else last
    yield from _bare(chart, at, is_subject)
    yield from _among(chart, at)
    for names, end in _listed_names(chart, at + 1) if word == "only" and is_subject else ():
        yield Quantified("no", general("thing"), but=names, cost=costs.ONLY_NAMES), end


def with_exception(chart: Chart, phrase: Phrase, at: int) -> Found[Phrase]:
    """The phrase with the "except ..." that stands here."""
    if isinstance(phrase, Quantified) and phrase.determiner in ("every", "no") and not phrase.but:
        for start in chart.after(chart.skip(at, ","), *_EXCEPT):
            yield from ((replace(phrase, but=but), end) for but, end in phrases_at(chart, start, False))


def _listed_names(chart: Chart, at: int) -> Found[Phrase]:
    for phrase, end in phrases_at(chart, at, False):
        parts = phrase.parts if isinstance(phrase, Joined) and phrase.conjunction == "and" else (phrase,)
        if all(isinstance(part, Named) and part.concept.word_class != "kind" for part in parts):
            yield phrase, end


def _among(chart: Chart, at: int) -> Found[Phrase]:
    """Phrases that count some named things, such as "one of Ann and Bob" and "both of us"."""
    if chart.words[at] == "we":
        yield Among(None, is_pair="all" not in chart.words[at : at + 3]), at + 1
    counts = [(Among(bound, is_loose=end == at + 1), end) for bound, end in chart.counts(at)]
    counts += [(Among(("=", 1)), end) for end in chart.after(at, "only one", "just one")]
    counts += [(Among(("=", 0)), end) for end in chart.after(at, "none", "neither")]
    counts += [(Among(None), end) for end in chart.after(at, "all", "both", "each")]
    for count, middle in counts:
        for end in chart.after(middle, "of us", "of them"):
            is_pair = bool({"both", "neither", "them"} & set(chart.words[at:end]))
            yield replace(count, is_pair=is_pair, pronoun=chart.words[end - 1]), end
        for names, end in _listed_names(chart, middle + 1) if chart.words[middle] == "of" else ():
            if isinstance(names, Joined):
                yield replace(count, parts=names.parts, cost=costs.COUNT_OF_NAMES), end


def _owned(chart: Chart, owner: Phrase, at: int) -> Found[Phrase]:
    """The phrases for what `owner` has, from just after the possessive: "father" or "father's car" after "Ann's"."""
    for end in _plain_words(chart, at):
        if may_be_singular(chart.words[end - 1]) and (lemmas(chart.words[end - 1], "noun") or end == at + 1):
            role = Role(chart.written[at:end], owner, cost=costs.NOUN_IN_COMPOUND * (end - at - 1))
            yield role, end
            if chart.words[end] == "'s":
                yield from _owned(chart, role, end + 1)


def _plain_words(chart: Chart, at: int) -> Iterator[int]:
    """The position after each run of one to three content words from `at` on."""
    for end in range(at + 1, at + 4):
        if not chart.is_content(end - 1):
            return
        yield end


def _names(chart: Chart, at: int) -> Found[Named]:
    """Each name that may be read from `at` on: one in quotes, a declared one, "box 4", or words with capitals."""
    if len(chart.written[at]) > 2 and chart.written[at][0] in '{"':
        yield Named(concepts.individual(chart.written[at].strip('"').split() or ["it"], "name")), at + 1
    start = end = chart.skip(at, "the")
    for words, concept, _ in chart.wordings:
        # A declared name may be any words at all.
        if concept.kind == "const" and chart.words[start : start + len(words)] == words:
            for is_plural in {False, may_be_plural(words[-1])}:
                yield Named(concept, is_plural=is_plural, cost=costs.DECLARED_NAME), start + len(words)
    while chart.is_capitalized(end) and (chart.is_content(end) or chart.written[end] in lexicon.NAME_LIKE):
        end += 1
    if end == start and chart.is_content(start) and lemmas(chart.words[start], "noun") and start == at:
        # As in "box 4" and "team B".
        label = chart.written[start + 1]
        if label.isdecimal() or (len(label) == 1 and label.isupper() and label != "I"):
            yield Named(concepts.individual(chart.written[at : at + 2], "name"), cost=costs.UNUSUAL_NAME), at + 2
    if end > start and chart.words[end] in lexicon.PREPOSITIONS and chart.is_capitalized(chart.skip(end + 1, "the")):
        # "Bank of England" is one name, and "Made by Mila" may be.
        if chart.words[end] == "of" and is_known(chart.words[end - 1]):
            for rest, last in _names(chart, end + 1):
                words = (*chart.words[at:start], *chart.written[start : end + 1], *rest.concept.words)
                yield Named(concepts.individual(words, "name"), cost=costs.UNUSUAL_NAME), last
            return
        if is_participle(chart.words[end - 1]):
            return
    if end > start and not (at == 0 and (_leads_in(chart.words[0]) if end > 1 else _narrows_a_list(chart.words))):
        cost = costs.WORD_AS_NAME * (chart.starts_sentence(at) and start == at and is_known(chart.words[at]))
        if at == 1 and end > start + 1:
            # As in "Is Bob French?"
            yield Named(concepts.individual(chart.written[at : end - 1], "name"), cost=costs.UNUSUAL_NAME), end - 1
        for last in (end, end + 1) if chart.words[end].isdecimal() else (end,):
            words = (*chart.words[at:start], *chart.written[start:last])
            yield Named(concepts.individual(words, "name"), cost=cost), last
            if start > at and may_be_plural(chart.words[last - 1]):
                yield Named(concepts.individual(words, "name"), is_plural=True), last


def _descriptions(chart: Chart, at: int) -> Found[Phrase]:
    if chart.words[at] not in ("the", "that") or (chart.is_capitalized(at + 1) and not chart.is_common(at + 2)):
        return
    for nominal, is_plural, end in groups_at(chart, at + 1):
        words = chart.written[at + 1 : end]
        if {",", "or"} & set(words) or nominal.noun.key == "one":
            continue
        if chart.words[at] == "the" or not is_plural:
            description = concepts.individual(["the", *words], "description")
            yield Named(description, nominal, is_plural, cost=costs.THAT_AS_ARTICLE * (chart.words[at] == "that")), end
        if chart.words[end] == "of" and not is_plural:
            for owner, last in simple_phrases_at(chart, end + 1, False):
                yield Role(words, owner, cost=total_cost(nominal)), last


def _bare(chart: Chart, at: int, is_subject: bool) -> Found[Phrase]:
    """Nouns with no determiner: a plural subject ("geese honk"), or a kind ("likes music")."""
    if chart.words[at] == "one" or not (
        chart.is_common(at) or may_be_plural(chart.words[at]) or chart.is_common(at + 1)
    ):
        return
    if is_subject:
        for nominal, _, end in nominals_at(chart, at, "plural"):
            # In "Ann looks like Bob" and "Ann sits opposite Bob", the first two words are no compound.
            is_verb = end == at + 2 and not lemmas(chart.words[at], "adj") and lemmas(chart.words[at + 1], "verb")
            if is_verb and chart.is_content(end) and (chart.words[end] == "like" or not _may_be_verb(chart.words[end])):
                continue
            # Nor are they in "Ann cooks or Bob cleans".
            if is_verb and not is_known(chart.words[at]) and chart.words[end] in ("and", "or", ","):
                continue
            # With a verb that shows no number, "Giles" is more likely a name than a plural.
            is_name_like, is_word = end == at + 1 and chart.is_capitalized(at), is_known(chart.words[at])
            name = concepts.individual([chart.written[at]], "name") if is_name_like and is_word else None
            cost = costs.NAME_AS_PLURAL * (is_name_like and not is_word)
            yield Quantified("bare", nominal, True, name=name, cost=cost), end
    for nominal, is_plural, end in groups_at(chart, at):
        is_kind = may_be_noun(chart.words[end - 1]) and not chart.is_capitalized(end - 1)
        # In "sees Ann runs", the last two words are no compound.
        is_clause = is_plural and not chart.is_common(at) and bool(lemmas(chart.words[end - 1], "verb"))
        if is_kind and not (is_subject and is_plural) and not is_clause and {",", "or"}.isdisjoint(chart.words[at:end]):
            cost = costs.KIND + costs.PLURAL_AS_SINGULAR * (
                not is_plural and may_be_plural(chart.words[end - 1]) and not is_known(chart.words[end - 1])
            )
            cost += costs.KIND_AS_SUBJECT * (is_subject and not chart.starts_sentence(at))
            words = [cased(chart, i) for i in range(at, end)]
            yield Named(concepts.individual(words, "kind"), nominal, is_plural, cost=cost), end


def _quantified(chart: Chart, at: int, is_subject: bool) -> Found[Phrase]:
    """Phrases with a quantifier: "everyone", "those who sing", "no dog", "each of the guests", "at least 2 cats"."""
    start = chart.skip(at, "not")
    if chart.words[start] in lexicon.QUANTIFIER_WORDS:
        prefix, noun = lexicon.QUANTIFIER_WORDS[chart.words[start]]
        if entry := _DETERMINERS.get(" ".join([*chart.words[at:start], prefix])):
            for nominal, _, end in _narrowed_pronoun(chart, general(noun), start + 1):
                yield Quantified(entry[0], nominal, is_pronoun=True), end
    for start in chart.after(at, "those", "all those", "all"):
        if chart.words[start] in ("who", "that", "which"):
            groups = _narrowed(chart, general("thing"), True, start)
            yield from ((Quantified("every", g.nominal, True), g.end) for g in groups if g.end > start)
    if chart.words[at] in ("who", "what") and at == 0:
        yield Quantified("which", general("person" if chart.words[at] == "who" else "thing")), at + 1
    if chart.words[at] in ("whoever", "whatever"):
        noun = "person" if chart.words[at] == "whoever" else "thing"
        for predicate, end in chart.restrictions(chart, at, "singular"):
            yield Quantified("every", replace(general(noun), after=(predicate,))), end
    for words, (determiner, number) in _DETERMINERS.items():
        for start in chart.after(at, words):
            for nominal, is_plural, end in nominals_at(chart, start, number):
                yield Quantified(determiner, nominal, is_plural), end
    if chart.words[at] == "all" and is_subject:
        # As in "all bread is food".
        yield from (
            (Quantified("every", g.nominal), g.end)
            for g in nominals_at(chart, at + 1, "singular")
            if chart.words[g.end] == "is"
        )
    for words, determiner in _PARTITIVES.items():
        for start in chart.after(at, words):
            for nominal, _, end in nominals_at(chart, start, "plural"):
                yield Quantified(determiner, nominal, determiner in ("no", "any")), end
    for bound, middle in chart.counts(at):
        start = chart.skip(middle, "of the")
        for nominal, is_plural, end in nominals_at(
            chart, start, "singular" if bound[1] == 1 and start == middle else "plural"
        ):
            if bound == (">=", 1):
                yield Quantified("some", nominal, bound=bound), end
            else:
                yield (
                    Quantified("counted", nominal, is_plural, bound, cost=costs.COUNTED_OBJECT * (not is_subject)),
                    end,
                )


def _narrowed_pronoun(chart: Chart, nominal: Nominal, at: int) -> Iterator[Group]:
    yield from _narrowed(chart, nominal, False, at)
    if chart.is_common(at) and lemmas(chart.words[at], "adj"):
        adjective = Relation(concepts.quality([chart.words[at]]), cost=costs.ADJECTIVE_AFTER_PRONOUN)
        yield from _narrowed(chart, replace(nominal, before=(adjective,)), False, at + 1)


def worded(chart: Chart, at: int, words: Sequence[str]) -> Found[tuple[Phrase, ...]]:
    """The arguments of a gloss, if its words stand here."""
    if not words:
        yield (), at
    elif words[0] == SLOT:
        for phrase, middle in phrases_at(chart, at, at == 0):
            yield from (((phrase, *rest), end) for rest, end in worded(chart, middle, words[1:]))
    elif chart.words[at] == words[0] or (chart.words[at] and singular(chart.words[at]) == singular(words[0])):
        yield from worded(chart, at + 1, words[1:])
