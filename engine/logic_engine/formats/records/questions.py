"""Tells a record's premises from its question, and both from the phrasing with which benchmarks frame a problem."""

import re

from logic_engine.english.sentences import split_sentences

# After "… the following conditions:", the first condition is a sentence of its own.
_LEAD_IN = re.compile(r"(\bfollow(?:ing|s)\b[^:.]{0,80}:)\s+(?=[A-Z][^,.]*\s[^,.]*\s)")
_INDENTED_BULLET = re.compile(r"^[ \t]+(?=[-*•] )", re.MULTILINE)
_HOW_TO_ANSWER = re.compile(
    r"\(?(?:please )?(?:(?:answer|reply|respond|explain)\b|yes\W+or no|true\W+or false\W*$)", re.I
)
_HEADING = re.compile(r"^(?:Q|Question|Context|Premises|Passage):\s*")
_CONCLUDES = re.compile(r"(?:Therefore|Hence|Thus|So|It follows that|Conclusion:|Hypothesis:|Claim:),? ")
_WHICH_IS_TRUE = "Which of the following is true?"


def sentences_of(prose: str) -> list[str]:
    return split_sentences(_LEAD_IN.sub("\\1\n\n", _INDENTED_BULLET.sub("", prose)))


def claim_in(question: str) -> str:
    """The claim comes after an instruction such as "Is this true or false?", or before "Answer yes or no."."""
    before, mark, after = (part.strip() for part in question.partition("?"))
    return before + mark if _HOW_TO_ANSWER.match(after) else after or question


def told_and_asked(text: str, *, is_choice: bool) -> tuple[tuple[str, ...], str]:
    """The premises and the question of a problem that is all one text."""
    said = [rest for sentence in sentences_of(text) if (rest := _HEADING.sub("", sentence))]
    start = next((index for index, sentence in enumerate(said) if sentence.endswith("?")), None)
    if start is not None:
        return tuple(said[:start]), " ".join(said[start:]) if start else _HEADING.sub("", text)
    if not said[1:]:
        return (), text
    if is_choice:
        # The options finish a last sentence that has no end, or else are whole statements.
        return (tuple(said), _WHICH_IS_TRUE) if said[-1].endswith(".") else (tuple(said[:-1]), said[-1])
    if opening := _CONCLUDES.match(said[-1]):
        claim = said[-1][opening.end() :]
        return tuple(said[:-1]), claim[:1].upper() + claim[1:]
    return (), text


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


def is_scenery(sentence: str) -> bool:
    """Whether it is a benchmark's preamble, or only leads in to a list of conditions."""
    is_preamble = bool(_FIXED_ORDER.fullmatch(sentence) or _CONSISTENT.fullmatch(sentence))
    return is_preamble or (sentence.endswith(":") and not restricts(sentence))


def stated_by(scenery: str) -> list[str]:
    """What a piece of scenery says of the problem, in plain words."""
    return ["No two have the same place."] if _FIXED_ORDER.fullmatch(scenery) else []


def restricts(sentence: str) -> bool:
    """Whether it has one of the words with which a puzzle's story states a constraint."""
    return bool(_RESTRICTS.search(sentence))
