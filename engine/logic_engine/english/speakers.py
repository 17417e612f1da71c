"""Puts in plain words a puzzle about who lies and who tells the truth: its quoted speech, and its scene."""

import re
from collections.abc import Sequence

from logic_engine.english.lexicon import SAYING

_SAYS = rf"(?:(?:{'|'.join(sorted(SAYING))})(?: (?:to )?(?:you|us|me))?|(?:is|was) (?:over)?heard (?:saying|to say))"
_SPEAKER = r"""(?P<speaker>[^",:]+?)"""
_QUOTED = r'"(?P<speech>[^"]+?)[.!,]?"'
# The ways to say whose a quotation is, when the quotation is the rest of the sentence.
_ATTRIBUTIONS = [
    re.compile(rf"{pattern}\.?", re.IGNORECASE)
    for pattern in (
        rf"{_QUOTED},? {_SAYS} {_SPEAKER}",
        rf"{_QUOTED},? {_SPEAKER} {_SAYS}",
        rf"{_QUOTED} ?[-–—]+ ?{_SPEAKER}",
        rf"(?:according to|in (?:an?|the) (?:words|statement|remark) (?:of|by|from)) {_SPEAKER}[,:] {_QUOTED}",
        rf"in {_SPEAKER}'s? (?:own )?words[,:] {_QUOTED}",
        rf"as {_SPEAKER} (?:puts? it|{_SAYS})[,:] {_QUOTED}",
        rf"(?P<speaker>\w+): {_QUOTED}",
    )
]
# A quotation whose later words all have capitals is a title, as in `Ida mentioned "Moby Dick"`.
_SPEECH = re.compile(rf"""\b{_SAYS}[,:]? (["'])(?=[^"]* [a-z])(.+?)[.!,]?\1(?!\w)""")
_ON_TRUTH = re.compile(r"\b(?:truth|liars?|always lies?)\b", re.IGNORECASE)
_SCENE = re.compile(
    r"\b(?:on|in|of) (?:an?|the|this) (?:\w+ )?(?P<place>island|village|town|city|land|country|kingdom|planet)\b"
    r"(?: of [\w-]+ and [\w-]+)?,? ?",
    re.IGNORECASE,
)
_KINDS = re.compile(
    r"(?:there (?:are|live)|(?:an?|the|this) [\w ]+ (?:has|is inhabited))"
    r"(?P<all> only| (?:only )?by(?: only)?)?(?P<two> (?:only )?two (?:kinds|types|sorts) of \w+ ?[:,]?)? "
    r"(?P<first>[\w-]+s)(?:,? who (?P<first_do>.+?))?,? and (?P<second>[\w-]+s)(?:,? who (?P<second_do>.+?))?\.?",
    re.IGNORECASE,
)
_MEETING = re.compile(r"[Yy]ou (?:meet|met|encounter) (?:(?P<some>\w+ \w+)[:,] )?(?P<names>[A-Z].*)")


def with_speech_bracketed(sentence: str) -> str:
    """The sentence with its quoted speech as `Ida says (...)`, however the speaker was named.

    The grammar reads what is in brackets as a clause, and any quotation that is left as a name.
    """
    for attribution in _ATTRIBUTIONS if '"' in sentence else ():
        if found := attribution.fullmatch(sentence):
            return f"{found['speaker']} says ({found['speech']})"
    return _SPEECH.sub(r"says (\2)", sentence)


def in_plain_words(sentences: Sequence[str]) -> list[str]:
    """The sentences of a text, with those that set the scene of such a puzzle reworded for the grammar.

    All that the puzzle speaks of is in its one place, so "on the island" is dropped, and "You meet A and B" is a list.
    A text that does not speak of truth or lies comes back as it was.
    """
    if not any(map(_ON_TRUTH.search, sentences)):
        return list(sentences)
    places = {scene["place"].lower() for each in sentences for scene in _SCENE.finditer(each)}
    return [_plain(" ".join((_SCENE.sub("", each) if len(places) == 1 else each).split())) for each in sentences]


def _plain(sentence: str) -> str:
    """Rewords one sentence of such a puzzle, such as "You meet A and B" or "There are only knights and knaves"."""
    sentence = re.sub(r"\bonly (?=(?:tell|speak|lie)s?\b)", "always ", sentence)
    if _ON_TRUTH.search(sentence):
        sentence = re.sub(r"\b(?:while|whereas)\b", "and", sentence)
    if meeting := _MEETING.fullmatch(sentence):
        number = len(re.split(r", and |, | and ", meeting["names"]))
        return f"There are {meeting['some'] or f'{number} people'}: {meeting['names']}"
    if kinds := _KINDS.fullmatch(sentence):
        said = [f"{kinds[each]} {does}" for each in ("first", "second") if (does := kinds[f"{each}_do"])]
        if kinds["all"] or kinds["two"]:
            said.insert(0, f"all things are either {kinds['first']} or {kinds['second']} but not both")
        return "; ".join(said) or sentence
    return sentence
