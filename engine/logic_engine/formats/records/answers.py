"""Answers that are no option: a number, a name, a set, one for each of several questions, or a puzzle's table.

A record's label and a model's reply are read by the same function, so that the two can be compared.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from logic_engine.formats.cases.cells import folded
from logic_engine.formats.records.keys import members_of, plain
from logic_engine.formats.records.options import verdict_named
from logic_engine.formats.records.questions import asks_openly
from logic_engine.words.numbers import MULTIPLIERS, cardinal
from logic_grammar.words import written

# Between the answers to several questions, where they are written as one text.
BETWEEN_ANSWERS = "; "
_SERIES = re.compile(r",? and |,\s*")
_AMOUNT = re.compile(
    r"(?P<sign>-?[$€£]?|[$€£]-)(?P<digits>\d+(?:,\d{3})*(?:[./]\d+)?|\.\d+)(?P<exponent>[eE][-+]?\d\d?)?"
    r"(?: ?%| (?P<unit>[^\W\d]+))?|(?P<date>\d{4}-\d\d-\d\d)"
)
# A word of a name, with the signs that tell `A-` from `A` and `> 5` from `5`.
_WORD = re.compile(r"[^\W_]+(?:[-+#]+(?![^\s,]))?|[<>≤≥≠√]")
_ASKS_FOR_A_SET = re.compile(r"(?!.*\b(?:order|sequence|rank|sort))(?:.*[,.] )?(?:so )?(?:who|which|list)\b", re.I)
_VERDICTS_AND_NO_NAMES = ("yes", "no", "true", "false", "unknown", "uncertain", "undetermined", "contradictory")
_NOBODY = ("", "none", "nobody", "no one", "nothing", "neither")
_IS_OF_A_KIND = re.compile(r"(.+?) (?:is|are) (?:an? |the )?([\w -]+?)(?:,? and |[,;.]\s*|$)")
_MAX_WORDS_IN_A_NAME = 5


def answers_in(text: str, questions: Sequence[str]) -> tuple[str, ...] | None:
    """The answer that `text` gives to each question, as after `expect`; or nothing, unless each has one.

    "yes, unknown" answers two questions of fact with `true` and `unknown`. "Ann is a knight, and Bo is a knave."
    answers "Who is a knight?" and "Who is a knave?" with `{ann}` and `{bo}`.
    """
    text = text.strip().removesuffix(".")
    if questions[1:] and (sets := _sets_by_kind(text, questions)):
        return sets
    for separator in (r"\s*[;\n]\s*", _SERIES.pattern) if questions[1:] else (r"(?!)",):
        if len(parts := re.split(separator, text)) == len(questions):
            answers = tuple(
                _answer(part, question, is_open=not questions[1:] or asks_openly(question))
                for part, question in zip(parts, questions, strict=True)
            )
            return answers if all(answers) else None
    return None


def verdicts_listed(text: str) -> int:
    """How many verdicts a list such as "yes, unknown, no" has, or 0 if it has anything else."""
    parts = re.split(rf";\s*|{_SERIES.pattern}", text)
    return len(parts) if all(map(verdict_named, parts)) else 0


def is_same_answer(one: str, other: str) -> bool:
    """Compares two open answers. Spelling makes no difference: `{Stir_fry}` is `stirFry`, and `2.50` is `5/2`."""
    return [*map(_members, one.split(BETWEEN_ANSWERS))] == [*map(_members, other.split(BETWEEN_ANSWERS))]


def written_open_answer(answer: str, names: Iterable[str] = ()) -> str:
    """An answer as it must stand after `expect`, in the spelling of a file that declares `names`."""
    spellings = {_key(name): name for name in names}

    def spelled(name: str) -> str:
        is_value = name in ("true", "false") or _AMOUNT.fullmatch(name)
        return name if is_value else written(spellings.get(_key(name), name.strip("`")))

    if answer.startswith("{"):
        return "{" + ", ".join(spelled(name) for name in answer[1:-1].split(", ") if name) + "}"
    return spelled(answer)


def _members(answer: str) -> set[str | Fraction]:
    return {_value(name) for name in answer.strip("{}").split(",") if name.strip()}


def _value(name: str) -> str | Fraction:
    with suppress(ValueError, ZeroDivisionError):
        if _AMOUNT.fullmatch(name.strip()):
            return Fraction(name)
    return _key(name)


def _key(name: str) -> str:
    """What the spellings of one name have in common."""
    return folded("_".join(_WORD.findall(name.replace("`", ""))))


def _answer(text: str, question: str, *, is_open: bool) -> str:
    text = re.sub(r"^Q?\d[.:)] ", "", text.strip()).replace("\u2212", "-").lstrip(" \"'“").rstrip(" .\"'”")
    verdict = verdict_named(text)
    if text.casefold() in _VERDICTS_AND_NO_NAMES or not is_open:
        return verdict or ""
    if text.startswith("{") or _ASKS_FOR_A_SET.match(question):
        listed = text.strip("{}[] ")
        return _as_set(
            [] if listed.casefold() in _NOBODY else [listed] if _AMOUNT.fullmatch(listed) else [*_SERIES.split(listed)]
        )
    return _name(text)


def _sets_by_kind(text: str, questions: Sequence[str]) -> tuple[str, ...] | None:
    """Reads clauses such as "Ann is a knight", where each kind is the end of one of the questions."""
    clauses = _IS_OF_A_KIND.findall(text)
    if not clauses or _IS_OF_A_KIND.sub("", text).strip():
        return None
    names: list[list[str]] = [[] for _ in questions]
    for subjects, kind in clauses:
        ending = re.compile(rf"\b{re.escape(kind.removesuffix('s'))}(?:e?s)?\?$", re.IGNORECASE)
        if len(places := [at for at, question in enumerate(questions) if ending.search(question)]) != 1:
            return None
        names[places[0]] += _SERIES.split(subjects)
    sets = tuple(map(_as_set, names))
    return sets if all(sets) else None


def _as_set(texts: Sequence[str]) -> str:
    names = sorted(set(map(_name, texts)))
    return "{" + ", ".join(names) + "}" if all(names) else ""


def _name(text: str) -> str:
    """A number or a date as it is, and a few words as a translator would name them: "the red hive" is `red_hive`."""
    if amount := _AMOUNT.fullmatch(text := text.strip("()[] \t")):
        return amount["date"] or _number(amount)
    if text[:1].isalpha() and (number := cardinal(text)) is not None:
        return str(number)
    words = _WORD.findall(re.sub(r"^(?:the|an?) (?=\w)", "", text.casefold()))
    return "_".join(words) if all(len(part.split()) <= _MAX_WORDS_IN_A_NAME for part in text.split(",")) else ""


def _number(amount: re.Match[str]) -> str:
    """The value of a match of `_AMOUNT` in plain digits: "-$1.5 million" is `-1500000`."""
    whole, bar, divisor = amount["digits"].replace(",", "").partition("/")
    number = Decimal(whole + (amount["exponent"] or ""))
    if multiplier := MULTIPLIERS.get((amount["unit"] or "").casefold()):
        number = (number * multiplier).normalize()
    return f"{'-' * ('-' in amount['sign'])}{number:f}{bar}{divisor}"


class Grid(NamedTuple):
    """A puzzle's solution as a table. The first cell of a row says which row it is."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    @property
    def is_filled(self) -> bool:
        """Some sets hide their answers behind `___`."""
        return all(cell.strip("_? ") for row in self.rows for cell in row)

    @property
    def question(self) -> str:
        return f"Which {_joined(self.header[1:])} does each {self.header[0]} have?"

    @property
    def claim(self) -> str:
        """The sentence that says that this table is the solution."""
        return "; ".join(map(self._said, self.rows)) + "."

    def _said(self, row: tuple[str, ...]) -> str:
        which, *cells = (f"{heading} {cell}" for heading, cell in zip(self.header, row, strict=True))
        return f"{row[0] if plain(row[0]).startswith(plain(self.header[0])) else which} has {_joined(cells)}"


def grid_in(value: Any) -> Grid | None:
    """Reads a header with rows, a list of objects, or objects by their row's name. Raises `ValueError` if ragged."""
    parts = {plain(key): each for key, each in value.items()} if isinstance(value, dict) else {}
    header = next((parts[name] for name in ("header", "headers", "columns") if name in parts), None)
    if header is not None:
        rows = parts.get("rows", parts.get("data"))
    elif len(members := members_of(value)) > 1:
        columns = list(dict.fromkeys(key for _, member in members for key in member))
        header, rows = columns, [[member.get(key) for key in columns] for _, member in members]
        if isinstance(value, dict):
            header, rows = [_kind(list(value)), *columns], [[name, *row] for name, row in zip(value, rows, strict=True)]
    else:
        return None
    lines = [header, *rows] if isinstance(rows, list) else []
    if not (lines[1:] and all(_is_line(line) and len(line) == len(header) > 1 for line in lines)):
        raise ValueError("its answer is a table, but not one with a text for each of two or more columns in each row")
    head, *body = (tuple(" ".join(str(cell).split()) for cell in line) for line in lines)
    return Grid(head, tuple(body))


def _is_line(line: Any) -> bool:
    return isinstance(line, list) and all(isinstance(cell, str | int | float) for cell in line)


def _kind(names: list[str]) -> str:
    """`House` for `House 1` and `House 2`."""
    kinds = {name.rstrip("0123456789_ ") for name in names}
    return (len(kinds) == 1 and kinds.pop()) or "Row"


def _joined(texts: tuple[str, ...] | list[str]) -> str:
    return " and ".join(filter(None, [", ".join(texts[:-1]), texts[-1]]))
