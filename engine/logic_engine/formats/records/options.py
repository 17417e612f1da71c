"""A record's options, in the many ways that they are written, and which of them its label names."""

import re
from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Any, NamedTuple

from logic_engine.formats.records import keys as spelt
from logic_engine.formats.records.keys import Keys
from logic_engine.formats.records.questions import is_instruction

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
_BREAK = re.compile(r"\n(\s*\n)?[ \t]*(.*)")
_NUMBERED_NAME = re.compile(r"(?:option|choice|answer|candidate)[ _-]?(?:\d+|[a-z])", re.IGNORECASE)
_ENDS_A_QUESTION = re.compile(r"(?:^|[?:.\n])\s*$")
_LETTER = re.compile(r"(?:option\s+)?\(?([A-Z])[).]?", re.IGNORECASE)


def verdict_named(text: str) -> str | None:
    return _VERDICTS.get(text.strip(" .").lower().replace("_", " ").replace("-", " "))


def read_options(keys: Keys) -> dict[str, str]:
    """Takes the options out of the keys, and gives their texts by letter. Raises `ValueError`."""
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
            value = [line for line in value.splitlines() if line.strip()]
        case {"label": list(letters), "text": list(texts)} if len(letters) == len(texts):
            value = _by_letter(key, list(zip(map(str, letters), texts, strict=True)))
        case [{"label": _, "text": _}, *_] if all(isinstance(each, dict) for each in value):
            value = _by_letter(key, [(str(each.get("label")), each.get("text")) for each in value])
    if isinstance(value, dict) and all(_LETTER.fullmatch(letter) or letter.isdecimal() for letter in value):
        options = _by_letter(key, [(letter.strip("().").upper(), _option(key, text)) for letter, text in value.items()])
    elif isinstance(value, dict) and all(map(_NUMBERED_NAME.fullmatch, value)):
        options = _named(list(value.items()), keys)
    elif isinstance(value, list):
        options = _lettered(key, [_option(key, each) for each in value])
    else:
        raise ValueError(f"`{key}` is not a list of options, nor an object with one for each letter")
    if len(options) < 2 and not (key == "options" and isinstance(pair[1], list)):
        raise ValueError(f"`{key}` cannot be told apart into options")
    return options


def _by_letter(key: str, options: Sequence[spelt.Pair]) -> dict[str, Any]:
    if len(found := dict(options)) < len(options):
        raise ValueError(f"`{key}` gives two options the same letter")
    return found


def _from_columns(keys: Keys) -> dict[str, str]:
    """Reads options as a spreadsheet has them: `A`, `B` and so on, `option_a`, or `option1`."""
    columns = []
    first = 0 if keys.had(_column("A", 0)[-2:]) else 1
    for number, letter in enumerate(ascii_uppercase if keys.had(_column("B", first + 1)) else "", first):
        columns.append(keys.take_one(_column(letter, number)) or ("", ""))
    return _named(columns, keys)


def _named(named: Sequence[spelt.Pair], keys: Keys) -> dict[str, str]:
    """Letters the options that stand under names such as `choice_1`. A label that is such a name becomes its letter."""
    label = keys.look_at(spelt.LABEL)
    for letter, (name, _) in zip(ascii_uppercase, named, strict=False):
        if label and name[1:] and spelt.plain(name) == spelt.plain(str(label[1])):
            keys.take_one(spelt.LABEL)
            keys.add(label[0], letter)
    return _lettered("options", [_option(*each) for each in named])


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
    """Gives the options letters, unless they have their own. A blank one is left out, but uses up its letter."""
    matches = [match for text in texts if (match := _LETTERED.fullmatch(text))]
    if len({match[1] for match in matches}) == sum(map(bool, texts)):
        return {match[1]: match[2] for match in matches}
    if len(texts) > len(ascii_uppercase):
        raise ValueError(f"`{key}` has more options than there are letters")
    return {letter: text for letter, text in zip(ascii_uppercase, texts, strict=False) if text}


def split_options(text: str) -> tuple[str, dict[str, str]]:
    """Cuts a run of options such as `A) red B) blue` out of a text. Gives the rest of the text, and the options."""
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
    end = cue.start() if cue else len(text)
    # A further paragraph, or a line that says how to answer, is no part of the last option.
    breaks = (each for each in _BREAK.finditer(text, marks[-1].end(), end) if each[1] or is_instruction(each[2]))
    ends = [*(mark.start() for mark in marks[1:]), next((each.start() for each in breaks), end)]
    options = {m[1] or m[2]: text[m.end() : end].strip().rstrip(",;") for m, end in zip(marks, ends, strict=True)}
    before = _HEADING.sub("", text[: marks[0].start()].strip()).strip()
    return f"{before}\n\n{text[ends[-1] : end].strip()}".strip(), options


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
_BEYOND_YES_AND_NO = ("unknown", "contradictory", NOT_TRUE)


class Label(NamedTuple):
    """A label as a record has it, with the options that it may name."""

    text: str
    options: Mapping[str, str]
    # Whether its key says that it is a position, and so no option's text.
    is_index: bool = False
    asks_if_it_follows: bool = False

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
    """For each of a file's labels, the option that it names. A number is told in view of the file's other labels."""
    first = _first_position(labels)
    verdicts = {verdict_named(each.options.get(each.text, each.text)) for each in labels}
    widest = max((each.options for each in labels if each.options is not STANDARD_OPTIONS), key=len, default={})
    shows_texts = any(each.may_be_text and not each.may_be_position for each in labels)

    def meaning(label: Label) -> Meaning:
        # The whole file decides a record's options, or those would give its answer away.
        if label.asks_if_it_follows and verdicts.isdisjoint(_BEYOND_YES_AND_NO) and _is_yes_or_no(label.options):
            return _two_way(_meaning(label, first, widest, shows_texts=shows_texts))
        if NOT_TRUE in verdicts and label.options is STANDARD_OPTIONS:
            return _meaning(label._replace(options=_TWO_OPTIONS), None, widest, shows_texts=True)
        return _meaning(label, first, widest, shows_texts=shows_texts)

    return list(map(meaning, labels))


def _is_yes_or_no(options: Mapping[str, str]) -> bool:
    return options is STANDARD_OPTIONS or set(map(verdict_named, options.values())) == {"true", "false"}


def _two_way(meaning: Meaning) -> Meaning:
    """To "Does it follow?", a no does not say that the claim is false."""
    options = _TWO_OPTIONS if meaning.options is STANDARD_OPTIONS else meaning.options
    renamed = {letter: "Not true" if verdict_named(text) == "false" else text for letter, text in options.items()}
    return meaning._replace(options=renamed)


def _first_position(labels: Sequence[Label]) -> int | None:
    """0 or 1, if the file's labels show from which they count. One that is an option's very text shows nothing."""
    telling = [(each.position, len(each.options)) for each in labels if not each.may_be_text]
    firsts = {0 for position, _ in telling if position == 0} | {1 for position, last in telling if position == last}
    return firsts.pop() if len(firsts) == 1 else None


def _meaning(label: Label, first: int | None, widest: Mapping[str, str], *, shows_texts: bool) -> Meaning:
    text, options, position = label.text, label.options, label.position
    if not text:
        return Meaning(options)
    if position is not None and first is not None and not (shows_texts and label.may_be_text):
        letter, how = _by_position(options, first).get(position), "the latter"
    else:
        letter, how = (
            None if label.is_index and position is not None else letter_named(text, options),
            "the former",
        )
    if not letter:
        return Meaning(options, fault=_fault(label, widest, is_counted=first is not None))
    is_sure = not (label.may_be_text and label.may_be_position) or shows_texts != (first is not None)
    doubt = f"its label `{text}` may be an option's text or a position, and was taken for {how}. `--labels` can say"
    return Meaning(options, letter, doubt="" if is_sure else doubt)


def _fault(label: Label, widest: Mapping[str, str], *, is_counted: bool) -> str:
    """`widest` are the options of the record that has most, so that the flags do for the whole file."""
    if label.may_be_position and not is_counted:
        flags = " or ".join(f"`--labels {_counting(widest, first)}`" for first in (0, 1))
        return f"its label `{label.text}` may count the options from 0 or from 1. Say which, with {flags}"
    return f"its label `{label.text}` is none of its options. `--labels` can say what each label means"


def _by_position(options: Mapping[str, str], first: int) -> dict[int, str]:
    """The letters by position. Where a blank option was left out, those after it keep their places."""
    if [*options] == sorted(options) and [*options][:1] == ["A"] and set(options) <= set(ascii_uppercase):
        return {first + ascii_uppercase.index(letter): letter for letter in options}
    return dict(enumerate(options, first))


def _counting(options: Mapping[str, str], first: int) -> str:
    return ",".join(f"{position}={letter}" for position, letter in _by_position(options, first).items())
