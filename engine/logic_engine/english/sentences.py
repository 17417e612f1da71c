"""Cuts a paragraph into sentences, and tells a sentence from the label that numbers it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sentencex import segment

from logic_engine.english.lexicon import FUNCTION_WORDS

BULLET = re.compile(r"^(?:[-*•]|\(?\d{1,3}[.)])[^\S\n]+", re.MULTILINE)
_NUMBER = r"\d{1,4}(?:\.\d{1,3})*[a-z]?"
# Other words before a number, as in "Room 4:" or "Day 2:", are part of what the sentence says.
_LABEL_WORDS = (
    "article|clause|clue|condition|constraint|fact|hint|item|law|paragraph|premise|question|regulation|rule|section"
    "|statement"
)
_LABEL = re.compile(
    rf"(?i:(?P<word>{_LABEL_WORDS}|[cqr](?=\d)|§) ?#?(?P<named>{_NUMBER}))(?:[.:)]| [-–—])(?: +|$)"
    r"|\(?(?P<bare>\d{1,3}(?:\.\d{1,3})*)[.)](?: +|$)"
    r"|(?P<dotted>\d{1,2}(?:\.\d{1,2})+) (?=[A-Z][a-z ])"
)
_REFERENCE = re.compile(rf"\b({_LABEL_WORDS})s? ?#?{_NUMBER}\b(?:\([a-z]\))?(?:(?:,| and| or| to) {_NUMBER}\b)*", re.I)
_RANKS = re.compile(r"\b(?:prefer|overrid|preced|priorit|prevail|outrank|supersed|wins|beats|trumps)", re.IGNORECASE)
# The library takes each of "B", "Jan" and "fig" for an abbreviation, where a puzzle has a name or a noun.
_MISSED_END = re.compile(r"""(?<![\w.])([A-Za-z]+\.|\S+[.?!]\)) (?=["“(]?[A-Z])""")
_TITLE = re.compile(r"\b(?:Mrs?|Ms|Mx|Dr|Prof|Rev|Capt|Col|Gen|Lt|Sgt|Sen|Gov|St|Mt|Ft|Jr|No|cf|incl|excl|vs?)\.$")
_INITIAL = re.compile(r"\b[A-Z](?:[a-z]+|\.) [A-Z]\.$")
_NAME = re.compile(r"(?:[A-Z]\. )*([A-Z]\w+)")
_ENCLOSED = re.compile(r'"[^"]*"|“[^“”]*”|\([^()]*\)')
# A line with fewer words than this was not wrapped for want of room.
_SHORT = 7


def label_of(sentence: str) -> str:
    """The name that a sentence's own number gives it: `clue4` for "Clue 4: …", `item3_2` for "3.2 …", or nothing."""
    if not (label := _LABEL.match(sentence)):
        return ""
    word = (label["word"] or "item").lower().replace("§", "section")
    return word + (label["named"] or label["bare"] or label["dotted"]).replace(".", "_")


def without_label(sentence: str) -> str:
    """What a sentence says after its "Clue 4:" or "7."."""
    label = _LABEL.match(sentence)
    return (label and sentence[label.end() :]) or sentence


def statements_in(english: str) -> list[str]:
    """The sentences of a statement's English that its formula is to say, without the numbers that only name rules.

    For "Rule 1: Owls hunt. Rule 1 is preferred over rule 7." that is "Owls hunt.", since `overrides` says the rest.
    """
    said = without_label(english)
    first, *others = sentences_in(said) if re.search(r"[.?!]\W? ", said) else [said]
    kept = (each for each in others if not (_RANKS.search(each) and _REFERENCE.search(each)))
    return [_REFERENCE.sub(r"\1", each) for each in (first, *map(without_label, kept))]


def stands_alone(line: str, following: str) -> bool:
    """Whether a line with no full stop is a heading or a whole sentence, and not the start of the next line's."""
    words = line.split()
    is_finished = 0 < len(words) < _SHORT and words[-1].lower() not in FUNCTION_WORDS and line.rstrip()[-1].isalnum()
    is_one = not re.search(r"[.?!]\s", line)
    return is_finished and is_one and line.lstrip()[0].isupper() and following.lstrip()[:1].isupper()


def split_sentences(prose: str) -> list[str]:
    """The sentences of any number of paragraphs and list items, without their bullets."""
    lines = BULLET.sub("\n", prose).split("\n")
    prose = "\n".join(line + "\n" * stands_alone(line, following) for line, following in pairwise([*lines, ""]))
    return [sentence for paragraph in re.split(r"\n\s*\n", prose) for sentence in sentences_in(paragraph)]


def sentences_in(paragraph: str) -> list[str]:
    """The sentences of one paragraph, each with its label and with single spaces."""
    sentences: list[str] = []
    for found in segment("en", " ".join(paragraph.split())):
        for piece in _cut_further(found.strip()):
            last = sentences[-1] if sentences else ""
            # A title such as "Oklahoma!" ends no sentence if the next word has no capital.
            if _LABEL.fullmatch(last) or (last.endswith("!") and piece[0].islower()):
                sentences[-1] += f" {piece}"
            else:
                sentences.append(piece)
    return sentences


def _cut_further(text: str) -> Iterator[str]:
    """Cuts where a plain word and a full stop stand before a capital, unless that is a title or an initial."""
    enclosed = [range(each.start(), each.end()) for each in _ENCLOSED.finditer(text)]
    start = 0
    for end in _MISSED_END.finditer(text):
        before, name = text[max(start, end.start() - 30) : end.end(1)], _NAME.match(text, end.end())
        is_name = name and name[1].lower() not in FUNCTION_WORDS
        is_initial = is_name and (_INITIAL.search(before) or len(before) == len("J."))
        if not (is_initial or _TITLE.search(before) or any(end.end(1) in span for span in enclosed)):
            yield text[start : end.end(1)]
            start = end.end()
    if text:
        yield text[start:]
