"""Reads the answer after `expect`, and checks that its question can have it."""

from collections.abc import Iterator, Sequence
from typing import assert_never, get_args

from logic_checker.declarations import Declared
from logic_checker.diagnostics import Finding, listed, nearest, unknown_name
from logic_checker.formulas import Expr, sort_of
from logic_checker.sorts import DATE, INT, Sort
from logic_checker.theory import (
    Answer,
    Choice,
    Claim,
    Extreme,
    NoSingleOption,
    OptionLabel,
    Solutions,
    UntranslatedQuery,
    Validity,
    ValueOf,
    ValueText,
    Verdict,
    Which,
    asked_by,
)
from logic_checker.values import read_value, value_text
from logic_grammar import syntax
from logic_grammar.syntax import Members, Name, Quantity

Written = Name | Members | Quantity
_Words = Sequence[Verdict | NoSingleOption | Validity]
_Read = tuple[Answer, list[Finding]]

_ANY_ANSWER: _Words = ("contradictory", "undecided")
_OF_A_CLAIM: _Words = (*get_args(Verdict), *get_args(Validity))


def expected_answer(question: syntax.Question, formula: Expr | None, answer: Written, declared: Declared) -> _Read:
    """The answer that `expect` states, and the errors if the question cannot have that answer.

    `formula` is the query's, or `None` if it is untranslated or has an error.
    """
    match asks := Choice(()) if question.keyword == "choice" else asked_by(formula):
        case Claim():
            return _word(answer, _OF_A_CLAIM)
        case Which(variable) if isinstance(answer, Members):
            return _names(answer), list(_strangers(answer, variable.sort, declared))
        case Which():
            return _word(answer, _ANY_ANSWER, also=["{…}"])
        case ValueOf(term):
            return _value(answer, sort_of(term), ("unknown", *_ANY_ANSWER), declared)
        case Extreme(_, term):
            return _value(answer, sort_of(term), ("none", *_ANY_ANSWER), declared)
        case Solutions():
            return _value(answer, INT, ("undecided",), declared)
        case Choice():
            labels = [option.label.text for option in question.options]
            if isinstance(answer, Name) and answer.text in labels:
                return OptionLabel(answer.text), []
            found, faults = _word(answer, (*get_args(NoSingleOption), *_ANY_ANSWER), labels, code="undeclared-name")
            return found, faults if labels or not isinstance(answer, Name) else []
        case UntranslatedQuery() if isinstance(answer, Name):
            found, faults = _word(answer, _OF_A_CLAIM)
            # A question in English may ask for a name, which only its translation will declare.
            may_be_name = answer.text in declared.symbols or (question.english and "?" in question.english.text)
            return found, [] if question.formula or may_be_name else faults
        case UntranslatedQuery():
            return _names(answer) if isinstance(answer, Members) else ValueText(answer.text), []
        case _:
            assert_never(asks)


def _names(answer: Members) -> Answer:
    return tuple(sorted({item.text if isinstance(item, Name) else str(item.value) for item in answer.items}))


def _word(answer: Written, words: _Words, also: Sequence[str] = (), code: str = "syntax") -> _Read:
    """Reads an answer that must be one of `words`. The error for any other also offers the forms in `also`."""
    expected = f"Expected {listed([*also, *words], 'or')}"
    if isinstance(answer, Members):
        hint = "Only `which` answers with a set."
        return _names(answer), [Finding("sort-mismatch", f"{expected}, found a set.", answer.span, hint)]
    for word in words:
        if word == answer.text.lower():
            return word, []
    meant = nearest(answer.text, [*also, *words]).strip("`")
    hint = f"Did you mean `{meant}`?" if meant else ""
    if isinstance(answer, Quantity):
        hint = "Only `value`, `minimum`, `maximum` and `solutions` answer with a number or a date."
    return OptionLabel(answer.text), [Finding(code, f"{expected}, found `{answer.text}`.", answer.span, hint, meant)]


def _value(answer: Written, sort: Sort, words: _Words, declared: Declared) -> _Read:
    """Reads an answer that must be a value of `sort`, or else one of `words`."""
    text = "" if isinstance(answer, Members) else answer.text
    if sort.is_open and any(constant.name == text for constant in declared.signature.constants(sort)):
        return ValueText(text), []
    try:
        return ValueText(value_text(sort, read_value(sort, text))), []
    except ValueError:
        found, faults = _word(answer, words)
    kind = "a date such as `2027-03-20`" if sort == DATE else f"a value of `{sort.name}`"
    message = f"Expected {kind}, or else {listed(words, 'or')}."
    return found, [Finding("sort-mismatch", message, answer.span)] if faults else []


def _strangers(answer: Members, sort: Sort, declared: Declared) -> Iterator[Finding]:
    """Errors for the items of an expected set that are no individuals of `sort`."""
    names = [symbol.name for symbol in declared.signature.constants(sort)]
    for item in answer.items:
        value = item.text if isinstance(item, Name) else item.value
        if isinstance(value, str) and value not in declared.symbols:
            if value not in declared.broken:
                yield unknown_name("individual", value, item.span, declared.symbols)
        elif value not in (sort.members or names):
            yield Finding("sort-mismatch", f"Expected an individual of `{sort.name}`, found `{value}`.", item.span)
