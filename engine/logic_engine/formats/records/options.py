"""A record's options, in the many ways that they are written, and which of them its label names."""

import re
from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Any, NamedTuple

from logic_engine.formats.records import keys as spelt
from logic_engine.formats.records.keys import Keys

# False or unknown, for sets that do not tell the two apart. It is no answer of the language.
NOT_TRUE = "not true"
_VERDICTS = {
    "true": "true", "yes": "true", "entailment": "true", "entailed": "true", "proved": "true", "entails": "true",
    "valid": "true",
    "false": "false", "no": "false", "contradiction": "false", "disproved": "false", "contradicts": "false",
    "unknown": "unknown", "uncertain": "unknown", "neutral": "unknown", "undetermined": "unknown",
    "contradictory": "contradictory", "self contradictory": "contradictory", "self contradiction": "contradictory",
    "not true": NOT_TRUE, "not entailment": NOT_TRUE, "non entailment": NOT_TRUE, "not entailed": NOT_TRUE,
    "invalid": NOT_TRUE,
}  # fmt: skip
# What the letters mean in a record that asks for a verdict and lists no options.
STANDARD_OPTIONS = {"A": "True", "B": "False", "C": "Unknown", "D": "Contradictory"}
_LETTERED = re.compile(r"\(?([A-Z])[).:]\s+(.*)", re.DOTALL)
_MARK = re.compile(r"(?<!\S)\(?([A-Z])\)\s*|^[ \t]*([A-Z])[.:]\s+", re.MULTILINE)
_OPTIONS = r"\b(?:Options|OPTIONS|(?:Answer )?[Cc]hoices):"
_HEADING = re.compile(rf"{_OPTIONS}$")
_BULLETED = re.compile(rf"{_OPTIONS}((?:\s*\n[ \t]*[-*•] .*){{2,}}+)\s*\Z")
# Where a prompt leaves room for the reply.
_CUE = re.compile(r"\s(?:A|Answer):\s*\Z")
_ENDS_A_QUESTION = re.compile(r"(?:^|[?:.\n])\s*$")
_LETTER = re.compile(r"(?:option\s+)?\(?([A-Z])[).]?", re.IGNORECASE)


def verdict_named(text: str) -> str | None:
    return _VERDICTS.get(text.strip(" .").lower().replace("_", " ").replace("-", " "))


def read_options(keys: Keys) -> dict[str, str]:
    """By letter; empty if the record lists none. Raises `ValueError`."""
    if "options" in keys.pointed:
        pairs = keys.take(spelt.OPTIONS)
        if pairs[1:]:
            return _lettered("options", [_option(*each) for each in pairs])
        pair = next(iter(pairs), None)
    elif not (pair := keys.take_one(spelt.OPTIONS)):
        return _from_columns(keys) or _from_scores(keys)
    if not pair:
        return {}
    key, value = pair
    match value:
        case str():
            before, options = split_options(value)
            if options and not before:
                return options
            value = value.splitlines()
        case {"label": list(letters), "text": list(texts)} if len(letters) == len(texts):
            value = dict(zip(map(str, letters), texts, strict=True))
        case [{"label": _, "text": _}, *_] if all(isinstance(each, dict) for each in value):
            value = {str(each.get("label")): each.get("text") for each in value}
    if isinstance(value, dict) and all(_LETTER.fullmatch(letter) or letter.isdecimal() for letter in value):
        options = {letter.strip("().").upper(): _option(key, text) for letter, text in value.items()}
    elif isinstance(value, list):
        options = _lettered(key, [text for each in value if (text := _option(key, each))])
    else:
        raise ValueError(f"`{key}` is not a list of options, nor an object with one for each letter")
    if len(options) < 2 and not (key == "options" and isinstance(pair[1], list)):
        raise ValueError(f"`{key}` cannot be told apart into options")
    return options


def _from_columns(keys: Keys) -> dict[str, str]:
    """As a spreadsheet has them: `A`, `B` and so on, `option_a`, or `option1`."""
    options = {}
    first = 0 if keys.had(_column("A", 0)[-2:]) else 1
    for number, letter in enumerate(ascii_uppercase if keys.had(_column("B", first + 1)) else "", first):
        if not (pair := keys.take_one(_column(letter, number))):
            break
        options[letter] = _option(*pair)
    return options


def _column(letter: str, number: int) -> list[str]:
    return [
        letter.lower(),
        *(f"{prefix}{mark}" for mark in (letter.lower(), number) for prefix in ("option", "choice")),
    ]


def _from_scores(keys: Keys) -> dict[str, str]:
    """Puts the one that scores among the keys, as the label."""
    if not (pair := keys.take_one(spelt.SCORES)):
        return {}
    key, scores = pair
    if not (isinstance(scores, dict) and sum(map(bool, scores.values())) == 1):
        raise ValueError(f"`{key}` does not give a score to exactly one option")
    options = _lettered(key, list(scores))
    keys.add("answer", next(letter for letter, score in zip(options, scores.values(), strict=True) if score))
    return options


def _option(key: str, value: Any) -> str:
    if not isinstance(value, str | int | float):
        raise ValueError(f"`{key}` has an option that is not text")
    return str(value).strip()


def _lettered(key: str, texts: list[str]) -> dict[str, str]:
    matches = [match for text in texts if (match := _LETTERED.fullmatch(text))]
    if len({match[1] for match in matches}) == len(texts):
        return {match[1]: match[2] for match in matches}
    if len(texts) > len(ascii_uppercase):
        raise ValueError(f"`{key}` has more options than there are letters")
    return dict(zip(ascii_uppercase, texts, strict=False))


def split_options(text: str) -> tuple[str, dict[str, str]]:
    """What stands before a run such as `A) red B) blue`, and those options."""
    if bulleted := _BULLETED.search(text):
        lines = [line.strip()[1:].strip() for line in bulleted[1].strip().splitlines()]
        return text[: bulleted.start()].strip(), _lettered("options", lines)
    marks: list[re.Match[str]] = []
    for mark in _MARK.finditer(text):
        if (mark[1] or mark[2]) == ascii_uppercase[len(marks) : len(marks) + 1]:
            marks.append(mark)
    # Within a sentence, as in "Both (A) and (B) hold", the letters are names.
    if len(marks) < 2 or not _ENDS_A_QUESTION.search(text, 0, marks[0].start()):
        return text, {}
    cue = _CUE.search(text, marks[-1].end())
    ends = [*(mark.start() for mark in marks[1:]), cue.start() if cue else len(text)]
    options = {m[1] or m[2]: text[m.end() : end].strip().rstrip(",;") for m, end in zip(marks, ends, strict=True)}
    return _HEADING.sub("", text[: marks[0].start()].strip()).strip(), options


def letter_named(label: str, options: Mapping[str, str]) -> str | None:
    """The option that a label names by its letter, its text, both, or its verdict."""
    # A capital is a letter, even where another option's text is that capital.
    if label in options:
        return label
    bare, whole = _LETTER.fullmatch(label), _LETTERED.fullmatch(label)
    verdict = verdict_named(label)
    found = (
        [letter for letter, text in options.items() if text == label]
        or [letter for letter in options if bare and bare[1].upper() == letter]
        or [letter for letter, text in options.items() if whole and whole[1] == letter and _is_same(whole[2], text)]
        or [letter for letter, text in options.items() if _is_same(label, text)]
        or [letter for letter, text in options.items() if verdict and verdict == verdict_named(text)]
    )
    return found[0] if found else None


def _is_same(one: str, other: str) -> bool:
    return one.casefold().rstrip(". ").split() == other.casefold().rstrip(". ").split()


# For a file that tells only what follows from what does not.
_TWO_OPTIONS = {"A": "True", "B": "Not true"}


class Label(NamedTuple):
    """As a record has it. `is_index` where its key says that it is no option's text."""

    text: str
    options: Mapping[str, str]
    is_index: bool = False

    @property
    def position(self) -> int | None:
        """The label, if it may be a position among the record's own options."""
        number = re.fullmatch(r"(\d\d?)(?:\.0)?", self.text)
        is_own = self.options is not STANDARD_OPTIONS and self.text not in self.options
        return int(number[1]) if number and is_own else None

    @property
    def may_be_text(self) -> bool:
        return not self.is_index and self.text in self.options.values()

    @property
    def may_be_position(self) -> bool:
        return self.position is not None and self.position <= len(self.options)


class Meaning(NamedTuple):
    options: Mapping[str, str]
    letter: str | None = None
    fault: str = ""
    # How the label was read, where it could be read otherwise.
    doubt: str = ""


def meanings(labels: Sequence[Label]) -> list[Meaning]:
    first = _first_position(labels)
    # All records get the same options, or those would give the answer away.
    is_two_way = any(each.options is STANDARD_OPTIONS and verdict_named(each.text) == NOT_TRUE for each in labels)
    shows_texts = any(each.may_be_text and not each.may_be_position for each in labels)
    return [
        _meaning(each._replace(options=_TWO_OPTIONS), None, shows_texts=True)
        if is_two_way and each.options is STANDARD_OPTIONS
        else _meaning(each, first, shows_texts=shows_texts)
        for each in labels
    ]


def _first_position(labels: Sequence[Label]) -> int | None:
    """0 or 1, if the file's labels show from which they count. One that is an option's very text shows nothing."""
    telling = [(each.position, len(each.options)) for each in labels if not each.may_be_text]
    firsts = {0 for position, _ in telling if position == 0} | {1 for position, last in telling if position == last}
    return firsts.pop() if len(firsts) == 1 else None


def _meaning(label: Label, first: int | None, *, shows_texts: bool) -> Meaning:
    text, options, position = label.text, label.options, label.position
    if not text:
        return Meaning(options)
    if position is not None and first is not None and not (shows_texts and label.may_be_text):
        letter, how = dict(enumerate(options, first)).get(position), "the latter"
    else:
        letter, how = (
            None if label.is_index and position is not None else letter_named(text, options),
            "the former",
        )
    if not letter:
        return Meaning(options, fault=_fault(label, is_counted=first is not None))
    is_sure = not (label.may_be_text and label.may_be_position) or shows_texts != (first is not None)
    doubt = f"its label `{text}` may be an option's text or a position, and was taken for {how}. `--labels` can say"
    return Meaning(options, letter, doubt="" if is_sure else doubt)


def _fault(label: Label, *, is_counted: bool) -> str:
    if label.may_be_position and not is_counted:
        flags = " or ".join(f"`--labels {_counting(label.options, first)}`" for first in (0, 1))
        return f"its label `{label.text}` may count the options from 0 or from 1. Say which, with {flags}"
    meant = "true" if label.options in (STANDARD_OPTIONS, _TWO_OPTIONS) else next(iter(label.options))
    is_short = len(label.text) < 30
    advice = f". Say what each label means, as in `--labels {label.text}={meant}`" if is_short else ""
    return f"its label `{label.text}` is none of its options{advice}"


def _counting(options: Mapping[str, str], first: int) -> str:
    return ",".join(f"{position}={letter}" for position, letter in enumerate(options, first))
