"""Audit a rule set, compare two versions, and mark a class against a key."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from logiclang.api.checking import reports_on
from logiclang.api.reports import Report
from logiclang.api.running import naming_first_error, open_session, settings_with, workspace_with

if TYPE_CHECKING:
    from logic_engine.evidence import cases

_Answer = str | tuple[str, ...] | None
_File = tuple[str | os.PathLike[str], str | None]


@dataclass(frozen=True)
class Fact:
    """A term or an atom, and its value as text. `formula` and `english` both say that it has that value."""

    term: str
    value: str
    formula: str
    english: str


@dataclass(frozen=True)
class Difference:
    """A premise of the version on `side` that is false in a case in which the version on `true_side` is true.

    `facts` is `None` where a limit ended the search for the case. `outcomes` has what each side makes of the facts.
    """

    side: Literal["old", "new"]
    true_side: Literal["old", "new"]
    premise: str
    formula: str
    english: str
    individuals: dict[str, tuple[str, ...]]
    facts: tuple[Fact, ...] | None
    outcomes: dict[str, tuple[Fact, ...]]
    # Where the premises agree as they are written, the reading in which they do not: "without the assumptions".
    context: str = ""


@dataclass(frozen=True)
class ChangedQuestion:
    """Given `facts`, the question's answer was `old` and is `new`, as `message` says.

    Those three are `None` where the versions ask different kinds of thing, or a limit ended the search for the case.
    """

    message: str
    facts: tuple[Fact, ...] | None
    old: str | None
    new: str | None


@dataclass(frozen=True)
class Comparison:
    """`answers` has the old and the new one of each question whose answer changed, or that only one version asks."""

    verdict: Literal["same", "different", "undecided"]
    differences: tuple[Difference, ...]
    answers: dict[str, tuple[_Answer, _Answer]]
    # For each name that they declare differently, a sentence.
    symbols: dict[str, str]
    doubts: tuple[str, ...]
    # As `logic diff` shows it. Its wording may change.
    text: str
    # By label, the questions that are not in `answers`, but whose answers differ in some case.
    questions: dict[str, ChangedQuestion] = field(default_factory=dict)

    @property
    def same(self) -> bool:
        return self.verdict == "same"


@dataclass(frozen=True)
class Marked:
    """One exercise of one file. `answer` is the formula as it was written, and `reason` says why it is not right."""

    file: str
    exercise: str
    mark: Literal["right", "too strong", "too weak", "different", "missing", "unreadable", "undecided", "unmarked"]
    answer: str
    reason: str


def audit_file(path: str | os.PathLike[str], *, timeout: float = 10.0) -> Report:
    """`check_file`, with the findings of an audit among the diagnostics."""
    return reports_on([(path, None)], replace(settings_with(timeout), audit=True))[0]


def audit_text(text: str, *, path: str | os.PathLike[str] = "<text>", timeout: float = 10.0) -> Report:
    """Like `audit_file`, as if the file at `path` held `text`."""
    return reports_on([(path, text)], replace(settings_with(timeout), audit=True))[0]


def diff_files(old: str | os.PathLike[str], new: str | os.PathLike[str], *, timeout: float = 10.0) -> Comparison:
    """Whether two files mean the same. Raises `LogicError` if one cannot be read, or has an error."""
    return _diff((old, None), (new, None), timeout)


def diff_texts(old: str, new: str, *, path: str | os.PathLike[str] = "<text>", timeout: float = 10.0) -> Comparison:
    """Like `diff_files`, for two texts. Includes are found from the folder of `path`."""
    return _diff((path, old), (path, new), timeout)


def mark_files(
    key: str | os.PathLike[str], answers: Iterable[str | os.PathLike[str]], *, timeout: float = 10.0
) -> tuple[Marked, ...]:
    """Marks each labelled formula of the files and folders in `answers` against the key, as `diff --by-label` does.

    A file or a part of the key that plays no part is named in a `UserWarning`. Raises `LogicError` if the key cannot
    be read, or has an error.
    """
    from logic_engine.evidence.reports import Request
    from logic_engine.operations.marking import mark
    from logic_engine.operations.marking_reports import reasons

    path, workspace = workspace_with(key, None)
    given = [os.fspath(each) for each in ([answers] if isinstance(answers, str | os.PathLike) else answers)]
    with naming_first_error(), open_session() as session:
        marking = mark(Request(path, settings_with(timeout), workspace), given, session)
    for remark in marking.remarks:
        warnings.warn(remark, stacklevel=2)
    rows = marking.rows
    return tuple(Marked(r.path, r.exercise, r.judgement.mark, r.answer, " ".join(reasons(r.judgement))) for r in rows)


def _diff(old: _File, new: _File, timeout: float) -> Comparison:
    from logic_engine.evidence.reports import Request
    from logic_engine.operations.comparing import compare, comparison_text

    settings = settings_with(timeout)
    one, other = (Request(path, settings, files) for path, files in (workspace_with(*old), workspace_with(*new)))
    with naming_first_error(), open_session() as session:
        found = compare(one, other, session)
    from logic_engine.evidence.results import plain_answer

    return Comparison(
        found.verdict,
        tuple(map(_public_difference, found.differences)),
        {each.name: (plain_answer(each.old), plain_answer(each.new)) for each in found.answers},
        {each.name: each.message for each in found.mismatches},
        found.doubts,
        comparison_text(found),
        {
            each.name: ChangedQuestion(
                each.message, _facts(each.case.facts) if each.case else None, each.old or None, each.new or None
            )
            for each in found.questions
        },
    )


def _public_difference(found: "cases.Difference") -> Difference:
    case = found.case
    outcomes: dict[str, tuple[Fact, ...]] = {
        found.true_side: _facts(case.outcomes if case else ()),
        found.side: _facts(found.instead),
    }
    individuals, facts = (case.individuals, _facts(case.facts)) if case else ({}, None)
    return Difference(
        found.side,
        found.true_side,
        found.label,
        found.formula,
        found.english,
        individuals,
        facts,
        outcomes,
        found.context,
    )


def _facts(cells: Iterable["cases.CellValue"]) -> tuple[Fact, ...]:
    return tuple(Fact(each.term, each.value, each.formula, each.english) for each in cells)
