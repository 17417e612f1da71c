"""What one cell says. It is only ever a value, and is never parsed as a formula."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import assert_never, get_args

from logic_checker.diagnostics import listed, nearest
from logic_checker.formulas import Expr, sort_of
from logic_checker.sorts import (
    BOOL,
    DATE,
    INT,
    DateSort,
    FormulaSort,
    IntegerSort,
    ListedSort,
    OpenSort,
    RealSort,
    Sort,
)
from logic_checker.theory import (
    Answer,
    Choice,
    Claim,
    Extreme,
    NoSingleOption,
    OptionLabel,
    Question,
    Signature,
    Solutions,
    UntranslatedQuery,
    ValueOf,
    ValueText,
    Verdict,
    Which,
)
from logic_checker.values import value_text
from logic_engine.evidence.case_tables import CellValue
from logic_engine.formats.cases.notation import DateNotation, NumberNotation

# A spreadsheet saves TRUE and FALSE in its own language.
_TRUTHS = dict.fromkeys("yes y true 1 1.0 wahr vrai verdadero verdadeiro vero waar".split(), True)  # noqa: SIM905
_TRUTHS |= dict.fromkeys("no n false 0 0.0 falsch faux falso onwaar".split(), False)  # noqa: SIM905
# What stands between the words of a name. A dash at its end, or between two digits, is part of it: `A-`, `1-2`.
_GAP = re.compile(r"(?<=[^\W\d_])[\s_-]+(?=[^\W_])|(?<=\d)[\s_-]+(?=[^\W\d_])")
_PLACEHOLDERS = ("na", "n/a", "#n/a", "null", "none", "nan", "unknown", "?", "-", "--", "\u2013", "\u2014")
_ANY_ANSWER: tuple[Verdict, ...] = ("contradictory", "undecided")
_MAX_SHOWN = 40


class CellError(Exception):
    """A cell or a heading cannot be read. The text gives the cause, and leaves the place to the caller."""


@lru_cache(maxsize=4096)
def folded(name: str) -> str:
    """A name without its letter case and the gaps between its words, so `Change of mind` is `change_of_mind`."""
    words = unicodedata.normalize("NFKC", name).casefold().replace("`", "").strip()
    return re.sub(r"(?<=\d)[\s_-]+(?=\d)", "_", _GAP.sub("", words))


def matches(text: str, names: Iterable[str]) -> list[str]:
    """The name that is written just so, or else those that are but for letter case and gaps."""
    alike = [name for name in names if folded(name) == folded(text)]
    return [text] if text in alike else alike


def shortened(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _MAX_SHOWN else f"{line[:_MAX_SHOWN]}…"


class Cells:
    """Reads the cells of one column, which give a value to a term or expect the answer to a question.

    `delimiter` is that of the table. Each way to read a cell raises `CellError`.
    """

    def __init__(self, signature: Signature, subject: Expr | Question, delimiter: str) -> None:
        self._signature = signature
        self._sort = _sort_of_answer(subject) if isinstance(subject, Question) else sort_of(subject)
        self._numbers, self._dates = NumberNotation(delimiter, self._sort.is_integer), DateNotation()
        self.notation = self._numbers if self._sort.is_number else self._dates if self._sort == DATE else None

    def learn(self, texts: Iterable[str]) -> None:
        """Shows the column its cells, before any is read."""
        if self.notation:
            for text in texts:
                self.notation.learn(text)

    def value(self, text: str) -> CellValue:
        try:
            return self._value(self._sort, text)
        except CellError as error:
            is_placeholder = text.casefold() in _PLACEHOLDERS
            raise CellError(f"{error} Leave the cell empty if it is not known." if is_placeholder else error) from None

    def expected(self, question: Question, text: str) -> Answer:
        match asks := question.asks:
            case Claim() | UntranslatedQuery():
                return _word(text, get_args(Verdict)) or ("true" if self._value(BOOL, text) else "false")
            case Which(variable):
                items = filter(None, map(str.strip, re.split("[,;]", text.removeprefix("{").removesuffix("}"))))
                words = () if text.startswith("{") else _ANY_ANSWER
                return _word(text, words) or tuple(sorted({self._text(variable.sort, item) for item in items}))
            case ValueOf(term):
                return self._value_or_word(sort_of(term), text, ("unknown", *_ANY_ANSWER))
            case Extreme(_, term):
                return self._value_or_word(sort_of(term), text, ("none", *_ANY_ANSWER))
            case Solutions():
                return self._value_or_word(INT, text, ("undecided",))
            case Choice(options):
                labels = [option.label for option in options]
                word = None if matches(text, labels) else _word(text, (*get_args(NoSingleOption), *_ANY_ANSWER))
                return word or OptionLabel(_name(text, labels, f"an option of `{question.label}`"))
            case _:
                assert_never(asks)

    def _value_or_word(self, sort: Sort, text: str, words: Sequence[Verdict | NoSingleOption]) -> Answer:
        try:
            return ValueText(self._text(sort, text))
        except CellError:
            if word := _word(text, words):
                return word
            raise

    def _text(self, sort: Sort, text: str) -> str:
        # `csv_line` puts the apostrophe before a negative fraction.
        return value_text(sort, self._value(sort, text.removeprefix("'")))

    def _value(self, sort: Sort, text: str) -> CellValue:
        match sort:
            case FormulaSort():
                if (truth := _TRUTHS.get(text.casefold())) is None:
                    raise _unexpected("`yes` or `no`", text)
                return truth
            case IntegerSort() | RealSort():
                return self._number(sort, text)
            case DateSort():
                try:
                    return self._dates.read(text)
                except ValueError as error:
                    raise _unexpected("a date such as `2027-03-20`", text, str(error)) from None
            case ListedSort():
                return _name(text, list(map(str, sort.members or ())), f"a member of `{sort.name}`")
            case OpenSort() if sort.is_extensible:
                # The members of a list are known only once the whole case has been read.
                return text
            case OpenSort():
                names = [constant.name for constant in self._signature.constants(sort)]
                return _name(text, names, f"a declared constant of `{sort.name}`")
            case _:
                assert_never(sort)

    def _number(self, sort: Sort, text: str) -> int | Fraction:
        try:
            number = self._numbers.read(text)
        except ValueError as error:
            raise _unexpected("a plain number", text, str(error)) from None
        if not sort.is_integer:
            return int(number) if number.denominator == 1 else number
        if number.denominator != 1:
            raise _unexpected("a whole number", text)
        if sort.members is not None and int(number) not in sort.members:
            limits = f", from {sort.members[0]} to {sort.members[-1]}" if isinstance(sort.members, range) else ""
            raise _unexpected(f"a member of `{sort.name}`{limits}", text)
        return int(number)


def _word(text: str, words: Sequence[Verdict | NoSingleOption]) -> Answer | None:
    return next((word for word in words if word == text.casefold()), None)


def _sort_of_answer(question: Question) -> Sort:
    if isinstance(question.asks, ValueOf | Extreme):
        return sort_of(question.asks.term)
    return INT if isinstance(question.asks, Solutions) else BOOL


def _name(text: str, names: Sequence[str], kind: str) -> str:
    found = matches(text, names)
    if len(found) == 1:
        return found[0]
    meant = found or list(filter(None, [nearest(text, names).strip("`")])) or (names if len(names) < 9 else ())
    raise _unexpected(kind, text, f"Did you mean {listed(meant, 'or')}?" if meant else "")


def _unexpected(wanted: str, text: str, hint: str = "") -> CellError:
    return CellError(f"Expected {wanted}, found `{shortened(text)}`. {hint}".strip())
