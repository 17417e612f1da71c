"""Parses one sentence, mends a misspelt function word, or says why there is no reading."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from logic_engine.english.lexicon import (
    FUNCTION_WORDS,
    NOT_INTERSECTIVE,
    QUANTIFIER_WORDS,
    REFUSALS,
    REPORTING,
    RESERVED,
    SAYING,
    DeclinedError,
)
from logic_engine.english.parsing.chart import Chart, Wording
from logic_engine.english.parsing.clauses import chart_of, readings
from logic_engine.english.parsing.costs import likeliest
from logic_engine.english.parsing.verbs import AUXILIARIES
from logic_engine.english.tree import Clause, Nominal, Relation, nodes
from logic_engine.words.matching import one_slip_apart
from logic_engine.words.morphology import graded, is_known, verb_forms
from logic_engine.words.numbers import NUMBER_WORDS

# Words that the grammar reads in one place only, and that are not reserved elsewhere.
_MENDABLE = FUNCTION_WORDS.difference(NUMBER_WORDS) | {"equivalent", "concluded", "knowing", "immediately"}
# A word that is one slip from a function word this long is no name or new word.
_UNMISTAKABLE = 6
_MAX_SLIPS = 3
_THE_TEXT = {"following", "puzzle", "problem", "story", "text", "sentences", "statements"}
_UNREAD = ("most", "once", "so")


class Parsed(NamedTuple):
    # The likeliest readings. More than one need not mean that they differ in meaning.
    clauses: tuple[Clause, ...]
    notes: tuple[str, ...] = ()


@lru_cache(maxsize=4096)
def parse(words: tuple[str, ...], may_ask: bool, wordings: tuple[Wording, ...], familiar: frozenset[str]) -> Parsed:
    """`familiar` has those of the words that the file declares, which are no slips."""
    chart = chart_of(words, wordings)
    clauses = likeliest(readings(chart, may_ask))
    slips = [
        (at, meant)
        for at, word in enumerate(words)
        if word.lower() not in familiar and (meant := _meant_by(word)) and (at == 0 or word.islower())
    ]
    suspects = [(at, meant) for at, meant in slips if not clauses or _is_suspect(words[at], meant, clauses)]
    mended = list(_mended(words, suspects[:_MAX_SLIPS], may_ask, wordings))
    if len({each.clauses for each in mended}) > 1:
        raise DeclinedError(f"`{words[suspects[0][0]]}` looks misspelt, and could be meant for more than one word.")
    if mended:
        return mended[0]
    for at, meant in suspects:
        if clear := [word for word in meant if len(word) >= _UNMISTAKABLE]:
            raise DeclinedError(f"`{words[at]}` looks like a slip for `{clear[0]}`.")
    if not clauses:
        raise DeclinedError(_why_not(chart, may_ask))
    return Parsed(clauses)


@lru_cache(maxsize=4096)
def _near(word: str) -> tuple[str, ...]:
    if len(word) < 2 or not word.isalpha() or word in RESERVED or is_known(word):
        return ()
    return tuple(sorted(meant for meant in _MENDABLE.union(REFUSALS) if one_slip_apart(word, meant)))


def _meant_by(word: str) -> tuple[str, ...]:
    """With a capital, "Ann" and "Avery" are names, and no slips for "any" and "every"."""
    near = _near(word.lower())
    return near if word.islower() else tuple(each for each in near if len(each) > 3 and set(word.lower()) <= set(each))


def _is_suspect(word: str, meant: Sequence[str], clauses: Sequence[Clause]) -> bool:
    """Whether to doubt a word although the sentence has a reading with it, as "Soem dogs bark" has."""
    nominals = [node for clause in clauses for node in nodes(clause) if isinstance(node, Nominal)]
    modifiers = [each.concept.text for nominal in nominals for each in nominal.before if isinstance(each, Relation)]
    modifiers += [first for nominal in nominals for first in nominal.noun.words[:-1]]
    if word.lower() in map(str.lower, modifiers):
        return True
    long = [each for each in meant if len(each) >= _UNMISTAKABLE]
    # A capital may be a name's: "Everone" is a slip, but "Antone" need not be.
    return any(word.islower() or each in QUANTIFIER_WORDS for each in long)


def _mended(
    words: tuple[str, ...], slips: Sequence[tuple[int, Sequence[str]]], may_ask: bool, wordings: Sequence[Wording]
) -> Iterator[Parsed]:
    for at, candidates in slips:
        for meant in candidates:
            if meant in REFUSALS and meant not in _MENDABLE:
                if sorted(meant) == sorted(words[at].lower()):
                    raise DeclinedError(f"`{words[at]}` looks like a slip for `{meant}`, which {REFUSALS[meant]}.")
            elif clauses := likeliest(readings(chart_of((*words[:at], meant, *words[at + 1 :]), wordings), may_ask)):
                yield Parsed(clauses, (f"`{words[at]}` was read as `{meant}`.",))


def _why_not(chart: Chart, may_ask: bool) -> str:
    words = chart.words[: chart.size]
    if not words:
        return "There is no sentence here."
    is_titled = all(word[0].isupper() or word in RESERVED for word in chart.written[: chart.size])
    if is_titled and len(words) < 7 and AUXILIARIES.keys().isdisjoint(words):
        return "This looks like a heading; if it states nothing, make it a comment by starting it with `#`."
    if words[0] in ("the", "this", "these") and _THE_TEXT.intersection(words[1:2]):
        return f"`{words[1]}` speaks of the text itself; state the facts alone, or make it a comment with `#`."
    if not may_ask and readings(chart_of(chart.written[: chart.size]), True):
        return "This is a question; make it a `query`."
    for at, word in enumerate(words):
        is_idiom = word in _UNREAD and (
            words[at - 1] in ("at", "the") or words[at + 1 : at + 2] in (("knowing",), ("long",))
        )
        if word in REFUSALS and not is_idiom:
            return f"`{word}` {REFUSALS[word]}."
        is_report = any(lemma in REPORTING for lemma, _ in verb_forms(word)) and word not in (*SAYING, "knowing")
        if is_report and 0 < at < len(words) - 2:
            return f"`{word}` reports a thought, which need not be true; state what is so."
        if word in NOT_INTERSECTIVE and words[at + 1 : at + 2] not in ((), ("to",)) and chart.is_content(at + 1):
            return f"`{word}` changes what the noun after it means, and does not just narrow it; join them with `-`."
        if word == "can" and "be" in words[at + 1 : at + 3] and "concluded" not in words:
            return f"`can be` {REFUSALS['could']}."
    if words[0] in ("what", "when") and may_ask:
        return f"`{words[0]}` {REFUSALS['how']}."
    if "and" in words and "or" in words:
        return "No reading covers every word. If `and` and `or` are mixed, group them with `both` or `either`."
    if {"and", "or"} & set(words) and {"if", "unless", "when"} & set(words[1:]):
        return "No reading covers every word. To show how far a condition reaches, put it first."
    if any(graded(word, "est") for word in words):
        return "No reading covers every word. A superlative is read only after a verb, as in `is the oldest`."
    if chart.reached < chart.size:
        shown = " ".join(chart.written[chart.reached : min(chart.reached + 5, chart.size)])
        return f"The grammar cannot read it from `{shown}` on; use short sentences, and quotes round a long name."
    return (
        "No reading makes a sentence of it; check that each verb agrees with its subject, and put quotes round a title."
    )
