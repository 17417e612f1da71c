"""Parses one sentence, mends a misspelt function word, or says why there is no reading."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from logic_engine.english.lexicon import (
    FUNCTION_WORDS,
    NAME_LIKE,
    NOT_INTERSECTIVE,
    PREPOSITIONS,
    QUANTIFIER_WORDS,
    REFUSALS,
    REPORTING,
    RESERVED,
    SAYING,
    DeclinedError,
)
from logic_engine.english.parsing.chart import Chart, Wording
from logic_engine.english.parsing.clauses import chart_of, readings
from logic_engine.english.parsing.costs import likeliest, rivals_of
from logic_engine.english.parsing.verbs import AUXILIARIES, says_when
from logic_engine.english.tree import Clause, Nominal, Relation, Tensed, nodes
from logic_engine.words.matching import one_slip_apart
from logic_engine.words.morphology import graded, is_known, verb_forms
from logic_engine.words.numbers import NUMBER_WORDS

# Words that the grammar reads in one place only, and that are not reserved elsewhere.
_MENDABLE = FUNCTION_WORDS.difference(NUMBER_WORDS) | {"equivalent", "concluded", "knowing", "immediately"}
# A word that is one typo from a function word this long is no name or new word.
_UNMISTAKABLE = 6
_MAX_SLIPS = 3
_THE_TEXT = {"following", "puzzle", "problem", "story", "text", "sentences", "statements"}
_UNREAD = ("most", "once", "so")
_READ_IN_PLACES = ("except", "excluding", "other", "we", "us", "same", "how", "many", "most", "else", "may")


class Parsed(NamedTuple):
    # The likeliest readings. More than one need not mean that they differ in meaning.
    clauses: tuple[Clause, ...]
    notes: tuple[str, ...] = ()
    # The readings that are nearly as likely, and take some word to be of another class.
    rivals: tuple[Clause, ...] = ()


@lru_cache(maxsize=4096)
def parse(words: tuple[str, ...], may_ask: bool, wordings: tuple[Wording, ...], familiar: frozenset[str]) -> Parsed:
    """The likeliest readings of a sentence, or a `DeclinedError` that says why it has none.

    `familiar` has those of the words that the file declares, which are never taken for typos ("slips").
    """
    chart = chart_of(words, wordings)
    found = readings(chart, may_ask)
    clauses = likeliest(found)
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
    if "when" in chart.words and {node.tense for node in nodes(clauses[0]) if isinstance(node, Tensed)} == {"past"}:
        raise DeclinedError("In the past, `when` may tell of one occasion and be no condition; write `and` or `if`.")
    return Parsed(clauses, rivals=rivals_of(clauses, found))


@lru_cache(maxsize=4096)
def _near(word: str) -> tuple[str, ...]:
    """The function words that an unknown word is one typo away from."""
    if len(word) < 2 or not word.isalpha() or word in RESERVED or is_known(word):
        return ()
    return tuple(sorted(meant for meant in _MENDABLE.union(REFUSALS) if one_slip_apart(word, meant)))


def _meant_by(word: str) -> tuple[str, ...]:
    """The function words that `word` may be a typo for. "Ann" and "Avery" are no typos for "any" and "every"."""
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
    # A capital may be a name's: "Everone" is a typo, but "Antone" need not be.
    return any(word.islower() or each in QUANTIFIER_WORDS for each in long)


def _mended(
    words: tuple[str, ...], slips: Sequence[tuple[int, Sequence[str]]], may_ask: bool, wordings: Sequence[Wording]
) -> Iterator[Parsed]:
    """The parses that the sentence has once one typo is corrected. `slips` has each one's position and corrections."""
    for at, candidates in slips:
        for meant in candidates:
            if meant in REFUSALS and meant not in _MENDABLE:
                if sorted(meant) == sorted(words[at].lower()):
                    raise DeclinedError(f"`{words[at]}` looks like a slip for `{meant}`, which {REFUSALS[meant]}.")
            elif clauses := likeliest(readings(chart_of((*words[:at], meant, *words[at + 1 :]), wordings), may_ask)):
                yield Parsed(clauses, (f"`{words[at]}` was read as `{meant}`.",))


def _why_not(chart: Chart, may_ask: bool) -> str:
    """Why a sentence has no reading, and what to write instead."""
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
    if reason := next(filter(None, (_blame(chart, at) for at in range(chart.size))), None):
        return reason
    if words[0] in ("what", "when") and may_ask:
        return f"`{words[0]}` {REFUSALS['how']}."
    shown = " ".join(chart.written[chart.reached : min(chart.reached + 5, chart.size)])
    where = f"The grammar cannot read it from `{shown}` on." if shown else "No reading makes a sentence of it."
    if "and" in words and "or" in words:
        return f"{where} Where `and` and `or` are mixed, group them with `both` or `either`."
    if {"and", "or"} & set(words) and {"if", "unless", "when"} & set(words[1:]):
        return f"{where} To show how far a condition reaches, put it first."
    if any(graded(word, "est") for word in words):
        return f"{where} A superlative is read only after a verb, as in `is the oldest`."
    if shown:
        return (
            f"{where} Reword that part, put quotes round it if it is a name, or declare a predicate with it as gloss."
        )
    return f"{where} Check that each verb agrees with its subject, and put quotes round a title."


def _blame(chart: Chart, at: int) -> str | None:
    """If the word at `at` is one that keeps a sentence from being read, says so, and what to write instead."""
    word, following = chart.words[at : at + 2]
    is_idiom = word in _UNREAD and (chart.words[at - 1] in ("at", "the") or following in ("knowing", "long"))
    # Some refused words are read in one construction, as in "everyone except Ann" and "Will sings".
    is_read = word in _READ_IN_PLACES and at < chart.reached
    if word in REFUSALS and not (is_idiom or is_read or (chart.written[at] in NAME_LIKE and at > 0)):
        return f"`{word}` {REFUSALS[word]}."
    may_report = any(lemma in REPORTING for lemma, _ in verb_forms(word)) and word not in (*SAYING, "knowing")
    if may_report and at > 0 and (following == "that" or readings(chart_of(chart.written[at + 1 : chart.size]), False)):
        return f"`{word}` reports a thought, which need not be true; state what is so."
    if word in NOT_INTERSECTIVE and chart.is_content(at + 1):
        return f"`{word}` changes what the noun after it means, and does not just narrow it; join them with `-`."
    if says_when(chart, at) and at > 0 and chart.words[at - 1] not in PREPOSITIONS:
        return f"`{word} {chart.written[at + 1]}` says when, and is read only after a preposition such as `on`."
    if word in ("about", "around") and chart.amount(at + 1) is not None:
        return f"`{word}` {REFUSALS['roughly']}."
    if word == "can" and following == "be" and "concluded" not in chart.words:
        return f"`can be` {REFUSALS['could']}."
    return None
