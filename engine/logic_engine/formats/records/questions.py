"""Tells a record's premises from its question, and both from the phrasing with which benchmarks frame a problem.

No word is dropped here. What is neither a premise nor the question proper stays in `Asking.wording`.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from logic_engine.english.sentences import split_sentences

# After "… the following conditions:", the first condition is a sentence of its own.
_LEAD_IN = re.compile(r"(\bfollow(?:ing|s)\b[^:.]{0,80}:)\s+(?=[A-Z][^,.]*\s[^,.]*\s)")
_INDENTED_BULLET = re.compile(r"^[ \t]+(?=[-*•] )", re.MULTILINE)
_NUMBERED = re.compile(r"^\(?(\d{1,3})[.)][ \t]+", re.MULTILINE)
_CITES_A_NUMBER = re.compile(r"\b(statement|clue|rule|premise|sentence|condition|fact)s? \(?\d", re.IGNORECASE)
_HEADING = re.compile(r"^(?:Q|Question|Context|Premises|Passage):\s*")
# After a question, these make a rule of it: "Does anything swim? Then Pip is wet."
_CONSEQUENCE = re.compile(r"(?:Then|If (?:so|not|yes|no)|In (?:that|this) case|Otherwise)\b(?!.*\?$)")
_HOW_TO_ANSWER = re.compile(
    r"""\(?(?:please\ )?(?!.*\b(?:assum|suppos|given\ that))(?:
        (?:answer|reply|respond)(?:\W*$|:|\ ["'“‘]|\ (?:with|in|only|yes|true|using|as|by|either|the|a|just)\b)
        | explain(?:\W*$|\ (?:why|how|your|briefly)\b) | why\W*$ | yes\W+or\ no | true\W+or\ false\W*$
        | (?:provide|give|format|write|put|return|output|state|show|do\ not)\ .*\b(?:answer|word|letter|reasoning)s?\b
        | your\ (?:final\ )?(?:answer|reply|response)\b | (?:let's\ )?think\ step)""",
    re.IGNORECASE | re.VERBOSE,
)
_CONCLUDES = re.compile(r"(?:Therefore|Hence|Thus|So|It follows that|Conclusion:|Hypothesis:|Claim:),? ")
_WHETHER_IT_FOLLOWS = re.compile(
    r"""(?P<lead>[^,]*,\ )?(?:
        (?:does|would|must)\ it\ (?:\w+ly\ |then\ )?follow(?:\ \w+ly)?
        | can\ (?:we|one|you|it\ be)\ (?:\w+ly\ )?(?:conclude|infer|deduce)(?:d|red)?
        | does\ (?:this|that)\ (?:\w+ly\ )?(?:imply|entail|mean)
    )\ that:?\ (?P<claim>.+)\?""",
    re.IGNORECASE | re.VERBOSE,
)
_POINTS_AHEAD = re.compile(r"\b(?:following|below|these|this\b.*\b(?:true|false|correct|so))\b", re.IGNORECASE)
# After a comma, "who" and "which" may open a relative clause: "Is Ann, who sings, in?"
_ASKS_OPENLY = re.compile(
    r"(?:^|[:.] |, (?!(?:who|which)\b[^,?]*,))(?:so |then )?(?:(?:in|on|at|to|for|of|by|from|with) )?"
    r"(?:who|whom|whose|which|what(?! is the truth value)|how|(?:where|when) (?:is|are|was|were|do|does|did|will))\b"
    r"[^.?]*(?:\.\d[^.?]*)*\?",
    re.IGNORECASE,
)
_ASKS_WHETHER = re.compile(r"(?:is|are|was|were|do|does|did|can|could|will|would|must|has|have)\b[^.?]*\?$", re.I)
_REQUEST = re.compile(
    r"(?:^|, )(?:please )?(?:tell me|find|determine|calculate|compute|work out|count|list|name) "
    r"(?:the|how|all|which|who|what)\b",
    re.IGNORECASE,
)
_WHO_IS_WHAT = re.compile(r"(?:so,? )?who (?:is|are) [\w -]+(?:,? and who (?:is|are) [\w -]+)+\?", re.IGNORECASE)
_OF_A_SERIES = re.compile(r"(Do|Are|Is|Does|Can|Will|Must) ((?:[A-Z][\w-]*, )*[A-Z][\w-]*,? and [A-Z][\w-]*) (.*\?)")
_WHICH_IS_TRUE = "Which of the following is true?"

_FIXED_ORDER = re.compile(
    r"the following \w+ (?:each )?describes? a set of \w+ objects arranged in a fixed order\.?", re.IGNORECASE
)
_CONSISTENT = re.compile(
    r"(?:the|these) (?:clues|premises|statements) are (?:logically )?consistent\b[\w ]*\.?", re.IGNORECASE
)
_RESTRICTS = re.compile(
    r"\b(?:all|any|at (?:least|most|a time)|cannot|different|each|either|every|exactly|false|if|more|neither|never|no"
    r"|not|once|one|only|same|unless|untrue|wrong)\b",
    re.IGNORECASE,
)
# Words that speak of a text, and not of what the text is about.
_ABOUT_THE_TEXT = frozenset(
    """a above and apply are as assume based below claim clues conclusion conditions consider constraints context facts
    following follows from given here hold holds hypothesis in information is it know known must on passage place
    premises question restrictions rules sentence statement statements text that the these this to true using
    we""".split()  # noqa: SIM905
)
_VERDICT_WORDS = frozenset({"true", "false", "unknown", "uncertain", "correct", "yes", "no", "or"})
# The words of "Does the conclusion follow?" and "Is the argument valid?", beyond those about the text.
_OF_FOLLOWING = frozenset({"follow", "valid", "entail", "entailed", "imply", "implied"})
_AROUND_FOLLOWING = frozenset({"do", "does", "argument", "logically", "necessarily", "by", "premise"})


class Asking(NamedTuple):
    """A text that asks something, taken apart."""

    # The premises that stand in it.
    told: tuple[str, ...]
    # The question, or the claim that is to be judged.
    question: str
    # All that is no premise, as it was written, if that is more than `question`.
    wording: str = ""
    # Whether it asks if the claim follows, so that "no" covers both false and unknown.
    asks_if_it_follows: bool = False


def sentences_of(prose: str) -> list[str]:
    """Cuts prose into premises. A question stays with the "Then …" that depends on it.

    The items of a numbered list lose their numbers, unless the prose refers to them: then "2." becomes "Clue 2:".
    """
    prose = _INDENTED_BULLET.sub("", prose)
    if cited := _CITES_A_NUMBER.search(prose):
        prose = _NUMBERED.sub(rf"\n{cited[1].capitalize()} \1: ", prose)
    sentences: list[str] = []
    for sentence in split_sentences(_LEAD_IN.sub("\\1\n\n", prose)):
        if sentences and sentences[-1].endswith("?") and _CONSEQUENCE.match(sentence):
            sentences[-1] += f" {sentence}"
        else:
            sentences.append(sentence)
    return sentences


def asking_in(text: str, *, holds_premises: bool, is_choice: bool) -> Asking:
    """Takes apart a record's question or, with `holds_premises`, a problem that is all one text.

    The question is the last one in the text, with any that stand right before it.
    """
    if is_choice and not holds_premises:
        return Asking((), text)
    said = [bare for sentence in sentences_of(text) if (bare := _HEADING.sub("", sentence))]
    if not (places := _questions_in(said)):
        return _with_no_question(text, said, is_choice) if holds_premises else Asking((), text)
    before, asked, after = said[: places.start], said[places.start : places.stop], said[places.stop :]
    rest = [
        sentence
        for previous, sentence in pairwise(["", *after])
        if not (is_instruction(sentence) or (is_instruction(previous) and sentence.startswith("For example")))
    ]
    told = before if holds_premises or asked[1:] else []
    own = before[len(told) :]
    is_single = not is_choice and not asked[1:] and bool(rest or own)
    is_about_following = is_single and _only_asks_if_it_follows(asked[0])
    if is_about_following or (is_single and _only_asks_for_a_verdict(asked[0])):
        question = [*own, *rest]
    elif asked[-1].endswith("?") and _POINTS_AHEAD.search(asked[-1]):
        question = [*own, *asked, *rest]
    else:
        question, told = [*own, *asked], [*told, *rest]
        after = [sentence for sentence in after if sentence not in rest]
    claim, wording = " ".join(question), " ".join([*own, *asked, *after])
    follows = None if is_choice else _WHETHER_IT_FOLLOWS.fullmatch(claim)
    if follows and _words(follows["lead"] or "") <= _ABOUT_THE_TEXT:
        claim = f"{_capitalized(follows['claim'])}."
    if claim == wording:
        return Asking(tuple(told), claim if told else _HEADING.sub("", text), "", bool(follows))
    return Asking(tuple(told), claim, wording, is_about_following or bool(follows))


def _questions_in(said: Sequence[str]) -> range:
    """The places of the last run of questions, or else that of a request such as "Find the number of …"."""
    is_question = [sentence.endswith("?") for sentence in said]
    # The "Yes or no?" after a question only says how to answer.
    places = [
        at
        for at, sentence in enumerate(said)
        if is_question[at] and not (at and is_question[at - 1] and is_instruction(sentence))
    ]
    places = places or [at for at, sentence in enumerate(said) if _REQUEST.search(sentence)][-1:]
    if not places:
        return range(0)
    start = places[-1]
    while start - 1 in places:
        start -= 1
    return range(start, places[-1] + 1)


def _with_no_question(text: str, said: Sequence[str], is_choice: bool) -> Asking:
    if not said[1:]:
        return Asking((), text)
    *others, last = said
    if is_choice:
        # The options finish a last sentence that has no end, or else are whole statements.
        return Asking(tuple(said), _WHICH_IS_TRUE) if last.endswith(".") else Asking(tuple(others), last)
    if opening := _CONCLUDES.match(last):
        return Asking(tuple(others), _capitalized(last[opening.end() :]), last)
    return Asking((), text)


def _only_asks_for_a_verdict(question: str) -> bool:
    """Whether it is like "Is the following statement true or false?", which any query asks."""
    return (words := _words(question)) <= _ABOUT_THE_TEXT | _VERDICT_WORDS and bool(words & {"true", "correct", "yes"})


def _only_asks_if_it_follows(question: str) -> bool:
    """Whether it is like "Does the conclusion follow from the premises?", and states no claim itself."""
    return (
        bool((words := _words(question)) & _OF_FOLLOWING)
        and words - _OF_FOLLOWING <= _ABOUT_THE_TEXT | _AROUND_FOLLOWING
    )


def is_instruction(sentence: str) -> bool:
    """Whether it only says how to answer, as "Reply with one word." does."""
    return bool(_HOW_TO_ANSWER.match(sentence))


def asks_openly(question: str) -> bool:
    """Whether it asks who, what or how many, and not whether something is so."""
    return not _ASKS_WHETHER.match(question) and bool(_ASKS_OPENLY.search(question) or _REQUEST.search(question))


def parts_of(question: str, count: int = 0) -> tuple[str, ...]:
    """The questions that one text asks, each as a sentence. "Who is in and who is out?" asks two.

    "Do Ann and Bo sing?" may be one question or two, so it is cut only if `count` says that it has that many answers.
    """
    if _WHO_IS_WHAT.fullmatch(question):
        return tuple(f"Who {part}?" for part in re.split(r"(?i)(?:^(?:so,? )?|,? and )who ", question[:-1])[1:])
    if (series := _OF_A_SERIES.fullmatch(question)) and len(names := re.split(r",? and |, ", series[2])) == count:
        verb = {"Do": "Does", "Are": "Is"}.get(series[1], series[1])
        return tuple(f"{verb} {name} {series[3]}" for name in names)
    sentences = split_sentences(question)
    return tuple(sentences) if sentences[1:] and all(each.endswith("?") for each in sentences) else (question,)


def is_scenery(sentence: str) -> bool:
    """Whether it is a benchmark's preamble, or leads in to a list of conditions and restricts nothing itself."""
    return says_nothing(sentence) or (sentence.endswith(":") and not restricts(sentence))


def says_nothing(sentence: str) -> bool:
    """Whether it speaks only of the text, as "Consider these statements:" does, so that no translator needs it."""
    is_preamble = bool(_FIXED_ORDER.fullmatch(sentence) or _CONSISTENT.fullmatch(sentence))
    return is_preamble or (sentence.endswith(":") and _words(sentence) <= _ABOUT_THE_TEXT)


def stated_by(scenery: str) -> list[str]:
    """What a piece of scenery says of the problem, in plain words."""
    return ["No two have the same place."] if _FIXED_ORDER.fullmatch(scenery) else []


def restricts(sentence: str) -> bool:
    """Whether it has one of the words with which a puzzle's story states a constraint."""
    return bool(_RESTRICTS.search(sentence))


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]
