"""Clauses, the ways to join them, and questions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from logic_engine.english import concepts
from logic_engine.english.lexicon import SAYING
from logic_engine.english.parsing import costs
from logic_engine.english.parsing.chart import Chart, Found, Wording, rule
from logic_engine.english.parsing.comparisons import value_questions
from logic_engine.english.parsing.coordination import coordinated
from logic_engine.english.parsing.nouns import general, number_of, phrases_at, simple_phrases_at, with_exception, worded
from logic_engine.english.parsing.verbs import AUXILIARIES, after_auxiliary, agree, predicates_at, restrictions_at
from logic_engine.english.tree import (
    Among,
    Amount,
    AndConversely,
    Atom,
    Clause,
    Conditional,
    Conjunction,
    ForEach,
    Gapped,
    Joined,
    Named,
    Not,
    Phrase,
    Pronoun,
    Quantified,
    Simple,
    Speech,
    ThereIs,
    nodes,
)

_IF = (
    "if", "when", "whenever", "as long as", "so long as", "provided", "provided that", "assuming", "assuming that",
    "given that", "once knowing that", "in case",
)  # fmt: skip
_LINKS: dict[Literal["then", "if", "only if", "unless", "iff"], tuple[str, ...]] = {
    "if": _IF,
    "only if": ("only if", "only when"),
    "unless": ("unless",),
    "iff": ("if and only if", "iff", "exactly when", "just in case", "when and only when"),
}
_IMPLIES = ("implies", "imply", "entails", "entail", "means", "mean")
_EQUIVALENT = ("is equivalent to", "are equivalent to")
_AFFIRMING = (
    "suppose",
    "suppose that",
    "assume",
    "assume that",
    "it is true that", "it is the case that", "it follows that", "it can be concluded that", "we can conclude that",
    "it holds that", "we know that", "it is known that",
)  # fmt: skip
_ASKING = (
    "is it true that", "is it the case that", "does it follow that", "does it logically follow that",
    "does it necessarily follow that",
)  # fmt: skip
_DENYING = ("it is false that", "it is not true that", "it is not the case that")


def chart_of(written: Sequence[str], wordings: Sequence[Wording] = ()) -> Chart:
    return Chart(written, wordings, restrictions_at)


def readings(chart: Chart, may_ask: bool) -> list[Clause]:
    """Every reading of all the words."""
    found = [*_texts(chart, 0), *(_questions(chart, 0) if may_ask else ())]
    return [clause for clause, end in found if end == chart.size]


@rule
def _texts(chart: Chart, at: int) -> Found[Clause]:
    """One sentence, or several that semicolons join."""
    for first, middle in _reversible(chart, at):
        yield first, middle
        for start in chart.after(middle, ";", ".", "; and"):
            yield from ((Joined("and", (first, rest), True), end) for rest, end in _texts(chart, start))


@rule
def _reversible(chart: Chart, at: int) -> Found[Clause]:
    """A sentence with any "and vice versa" after it."""
    for clause, middle in _sentences(chart, at):
        yield clause, middle
        for end in chart.after(chart.skip(middle, ","), "and vice versa", "and conversely"):
            if isinstance(clause, Conditional) and clause.link in ("then", "if") and not clause.otherwise:
                yield replace(clause, link="iff"), end
            elif isinstance(clause, Simple):
                yield AndConversely(clause), end


def _sentences(chart: Chart, at: int) -> Found[Clause]:
    """Each parse of one sentence: clauses with any condition, and any opening such as "it is false that"."""
    for start in chart.after(at, *_AFFIRMING):
        yield from _sentences(chart, start)
    for start in chart.after(at, *_DENYING):
        yield from ((Not(body), end) for body, end in _sentences(chart, start) if not _is_unit(body))
    for start in chart.after(at, "for"):
        for phrase, middle in _ranges(chart, start):
            for body, end in _reversible(chart, chart.skip(middle, ",", ":")):
                yield ForEach(phrase, body), end
    yield from _fronted(chart, at)
    for first, middle in _compounds(chart, at):
        yield first, middle
        for link, phrases in _LINKS.items():
            for start in chart.after(chart.skip(middle, ","), *phrases):
                # In "A and B if C", the condition may be on both or on B alone.
                if not (
                    link != "iff" and isinstance(first, Joined) and not first.is_marked and not _is_framed(chart, at)
                ):
                    yield from ((Conditional(first, link, second), end) for second, end in _trailing(chart, start))
    yield from _implications(chart, at)


def _trailing(chart: Chart, at: int) -> Found[Clause]:
    """The condition in "A if B". It may not end in ", and C", since C might stand outside the condition."""
    for clause, end in _compounds(chart, at):
        if not (isinstance(clause, Joined) and chart.words[at:end].count(",") == 1 and len(clause.parts) == 2):
            yield clause, end


def _is_framed(chart: Chart, at: int) -> bool:
    """Whether "that" stands before `at`, which shows where a clause starts."""
    return chart.words[at - 1] == "that"


def _is_unit(clause: Clause) -> bool:
    return not isinstance(clause, Joined | Conditional | ForEach)


def _ranges(chart: Chart, at: int) -> Found[Quantified]:
    """The phrase after "for" in "for every pilot x, ..."."""
    for phrase, end in simple_phrases_at(chart, at, True):
        if isinstance(phrase, Quantified) and phrase.determiner in ("every", "any", "some"):
            yield phrase, end


def _fronted(chart: Chart, at: int) -> Found[Clause]:
    """A sentence that opens with its condition: "if A then B", with any "otherwise C"."""
    for link, phrases in _LINKS.items():
        for start in chart.after(at, *phrases) if link != "only if" else ():
            for condition, middle in _compounds(chart, start):
                first = Not(condition) if link == "unless" else condition
                main = chart.skip(middle, ",", "then", ", then")
                cost = costs.CONDITION_WITHOUT_COMMA * (main == middle)
                for second, end in _sentences(chart, main):
                    clause = Conditional(first, "iff" if link == "iff" else "then", second, cost=cost)
                    yield clause, end
                    for last in chart.after(chart.skip(end, ",", ";", "."), "otherwise", "else"):
                        for other, final in _compounds(chart, chart.skip(last, ",")) if link == "if" else ():
                            yield replace(clause, otherwise=other), final


def _implications(chart: Chart, at: int) -> Found[Clause]:
    """Sentences such as "A implies B" and "A is equivalent to B"."""
    sides = [*_compounds(chart, chart.skip(at, "the fact that", "that")), *_gerunds(chart, at, is_first=True)]
    for first, middle in sides:
        for start in chart.after(middle, *_IMPLIES, *_EQUIVALENT):
            link: Literal["then", "iff"] = "then" if start == middle + 1 else "iff"
            seconds = [*_compounds(chart, chart.skip(start, "that", "the fact that")), *_gerunds(chart, start, False)]
            yield from ((Conditional(first, link, second, cost=costs.IMPLICATION), end) for second, end in seconds)


def _gerunds(chart: Chart, at: int, is_first: bool) -> Iterator[tuple[Clause, int]]:
    """Clauses such as "Ann being tall". One with no subject is about anything, or about the subject before it."""
    if "being" not in chart.words and "having" not in chart.words:
        return
    subject = Quantified("some", general("thing")) if is_first else Pronoun("subject")
    yield from ((Simple(subject, predicate), end) for predicate, end in predicates_at(chart, at, "gerund"))
    yield from coordinated(chart, at, partial(_gerund, chart))


@rule
def _gerund(chart: Chart, at: int) -> Found[Clause]:
    for subject, middle in phrases_at(chart, at, True):
        yield from ((Simple(subject, predicate), end) for predicate, end in predicates_at(chart, middle, "gerund"))


@rule
def _compounds(chart: Chart, at: int) -> Found[Clause]:
    """Clauses joined by one conjunction, or two such runs with a comma and the other conjunction between."""
    for first, middle in _runs(chart, at):
        yield first, middle
        if chart.words[middle] == "," and (word := chart.words[middle + 1]) in ("and", "or"):
            conjunction: Conjunction = "and" if word == "and" else "or"
            for second, end in _runs(chart, middle + 2):
                runs = [each for each in (first, second) if isinstance(each, Joined)]
                is_clear = "," not in chart.words[at:middle] + chart.words[middle + 1 : end]
                if is_clear and any(each.conjunction != conjunction for each in runs) and chart.words[at] != "either":
                    yield Joined(conjunction, (first, second)), end


@rule
def _runs(chart: Chart, at: int) -> Found[Clause]:
    yield from coordinated(chart, at, partial(_clauses, chart))


@rule
def _clauses(chart: Chart, at: int) -> Found[Clause]:
    """Single clauses: a subject with its predicate, "there is ...", a negation, a bracket, a letter or a gloss."""
    for subject, middle in phrases_at(chart, at, True):
        yield from _said_of(chart, subject, middle)
    for start in chart.after(at, "there is", "there are", "there exists", "there exist"):
        yield from _existence(chart, start)
    for start in chart.after(at, *_DENYING, "not"):
        for body, end in _clauses(chart, start):
            if start > at + 1 or isinstance(body, Atom) or chart.words[start] == "(":
                yield Not(body), end
    if chart.words[at] == "(":
        yield from ((body, end + 1) for body, end in _reversible(chart, at + 1) if chart.words[end] == ")")
    if len(chart.written[at]) == 1 and chart.is_capitalized(at) and chart.words[at] != "i":
        yield Atom(concepts.fact([chart.written[at]], chart.words[at]), cost=costs.LETTER_AS_STATEMENT), at + 1
    for wording in chart.wordings:
        if wording.concept.word_class == "fact":
            for arguments, end in worded(chart, at, wording.words):
                atom = Atom(wording.concept, arguments, cost=costs.GLOSSED_PHRASE)
                yield Not(atom) if wording.is_negated else atom, end


def _said_of(chart: Chart, subject: Phrase, at: int) -> Found[Clause]:
    """The clauses that have this subject, with the rest of them from `at` on."""
    number = number_of(subject)
    if isinstance(subject, Joined) and {"both", "each", "all"} & set(chart.words[at : at + 2]):
        subject = replace(subject, is_marked=True)
    for predicate, end in predicates_at(chart, at, number):
        if isinstance(subject, Amount) and end == at + 1:
            # "3 dogs" is no clause.
            continue
        yield Simple(subject, predicate), chart.skip(end, "too", "as well", ", too")
        yield from ((Simple(excepted, predicate), last) for excepted, last in with_exception(chart, subject, end))
    if isinstance(subject, Named) and chart.words[at] == ",":
        yield from _with_aside(chart, subject, at + 1)
    if chart.words[at] in ("are", "were", "do", "did") and isinstance(subject, Joined | Among):
        for start in chart.after(at + 1, "not both", "not all"):
            for predicate, end in after_auxiliary(chart, start, chart.words[at], False):
                yield Not(Simple(subject, predicate)), end
    if isinstance(subject, Named) and chart.words[at] in SAYING:
        start = chart.skip(chart.skip(at + 1, "you", "us", "me"), "that", ":", ",")
        # In "Ida answers phone calls", the last two words are no clause.
        is_speech = start > at + 1 or chart.words[at] in ("says", "said") or not chart.is_common(start)
        for body, end in _reversible(chart, start) if is_speech else ():
            if not any(isinstance(node, Speech) for node in nodes(body)):
                yield Speech(subject, body, cost=costs.WORD_OF_SPEECH * (end - at)), end


def _with_aside(chart: Chart, subject: Named, at: int) -> Found[Clause]:
    """A clause such as "Ann, who is a nurse, works". It must be the whole sentence, since the aside is asserted."""
    number = number_of(subject)
    if chart.words[at] in ("who", "which") and (subject, at - 1) in phrases_at(chart, 0, True):
        for aside, middle in predicates_at(chart, at + 1, number):
            for predicate, end in predicates_at(chart, middle + 1, number) if chart.words[middle] == "," else ():
                if end == chart.size:
                    yield Simple(subject, Joined("and", (aside, predicate), True)), end


def _existence(chart: Chart, at: int) -> Found[Clause]:
    start = chart.skip(at, "not")
    for phrase, end in simple_phrases_at(chart, start, True):
        if isinstance(phrase, Quantified) and phrase.determiner in ("a", "some", "any", "no", "bare", "counted"):
            clause = ThereIs(phrase if phrase.determiner in ("no", "counted") else replace(phrase, determiner="some"))
            yield Not(clause) if start > at else clause, end


def _questions(chart: Chart, at: int) -> Found[Clause]:
    """Each parse of a question: "Is Ann tall?", "How old is Ann?", or "Whom does Ann like?"."""
    for start in chart.after(at, *_ASKING):
        yield from _reversible(chart, chart.skip(start, ":"))
    for start in chart.after(at, "is there", "are there", "does there exist"):
        yield from _existence(chart, start)
    yield from _inverted(chart, at, False)
    yield from value_questions(chart)
    for start in chart.after(at, *_IF):
        for condition, middle in _compounds(chart, start):
            for question, end in _inverted(chart, chart.skip(middle, ",", "then", ", then"), False):
                yield Conditional(condition, "then", question), end
    asked = [(Quantified("which", general("person")), at + 1)] if chart.words[at] == "whom" else []
    for phrase, middle in (*asked, *simple_phrases_at(chart, at, True)):
        if isinstance(phrase, Quantified) and phrase.determiner == "which":
            yield from ((Simple(phrase, Gapped(body)), end) for body, end in _inverted(chart, middle, True))


def _inverted(chart: Chart, at: int, gap: bool) -> Found[Clause]:
    """A question that opens with its auxiliary, as "Is Ann tall?" does. With `gap`, its last object is left out."""
    # "Isn't Ann tall?" does not ask whether she is not.
    if (word := chart.words[at]) not in AUXILIARIES or word == "being" or chart.words[at + 1] == "not":
        return
    for subject, middle in phrases_at(chart, at + 1, True):
        if agree(AUXILIARIES[word][2], number_of(subject)):
            if isinstance(subject, Quantified) and subject.determiner == "any":
                subject = replace(subject, determiner="some")
            yield from ((Simple(subject, body), end) for body, end in after_auxiliary(chart, middle, word, gap))
