"""Run a file over a table of cases."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from logiclang.api.models import Model
from logiclang.api.reports import Result, public_result
from logiclang.api.running import naming_first_error, open_session, settings_with, workspace_with

if TYPE_CHECKING:
    from logic_engine.evidence import case_tables

Cases = str | os.PathLike[str] | Iterable[Mapping[str, object]]


@dataclass(frozen=True)
class CaseAnswer:
    """The fields are as the keys of the same names in the JSON of `logic run`."""

    name: str
    answer: str | tuple[str, ...]
    expected: str | tuple[str, ...] | None
    passed: bool | None
    needs: tuple[str, ...]
    needs_columns: tuple[str, ...]
    needs_suffice: bool
    needs_cut_short: bool
    premises: tuple[str, ...]
    cells: tuple[str, ...]
    doubt: str | None
    no_rule: tuple[str, ...] = ()


@dataclass(frozen=True)
class CellError:
    """`column` counts from 1 and `name` is its heading. An error of a whole row has neither."""

    line: int
    column: int | None
    name: str | None
    message: str


@dataclass(frozen=True)
class CaseReport:
    """A row with `errors` has no `results`. `notes` say what was taken for the inputs that have no column."""

    id: str
    line: int
    results: tuple[CaseAnswer, ...]
    errors: tuple[CellError, ...]
    notes: tuple[str, ...] = ()
    # Of a case in English: the inputs that the model read in it, and the details that none of them holds.
    read: Mapping[str, object] | None = field(default=None, hash=False)
    unplaced: tuple[str, ...] = ()
    # For a case that `explain` names: each answer with its evidence and its `explanation`.
    explained: tuple[Result, ...] = field(default=(), repr=False)

    @property
    def ok(self) -> bool:
        """Whether the row was read, and has the answers that it expects."""
        return not self.errors and all(result.passed is not False for result in self.results)

    @property
    def answers(self) -> dict[str, str | tuple[str, ...]]:
        return {result.name: result.answer for result in self.results}


def run_file(
    path: str | os.PathLike[str],
    cases: Cases,
    *,
    query: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    explain: str | Sequence[str] = (),
    sheet: str | None = None,
    timeout: float = 10.0,
    jobs: int | None = None,
    model: Model | None = None,
) -> list[CaseReport]:
    """`cases` is the path of a table, or rows that map headings to values, where `None` is an empty cell.

    The `model` reads the cases that a column `text` tells in English. With `explain`, only the cases with those ids
    are answered, and each has `explained`. `sheet` names the sheet to run, if the path is that of a workbook.
    """
    return _run(os.fspath(path), None, cases, query, ignore, explain, sheet, timeout, jobs, model)


def run_text(
    text: str,
    cases: Cases,
    *,
    path: str | os.PathLike[str] = "<text>",
    query: str | Sequence[str] = (),
    ignore: str | Sequence[str] = (),
    explain: str | Sequence[str] = (),
    sheet: str | None = None,
    timeout: float = 10.0,
    jobs: int | None = None,
    model: Model | None = None,
) -> list[CaseReport]:
    """Like `run_file`, as if the file at `path` held `text`."""
    return _run(os.fspath(path), text, cases, query, ignore, explain, sheet, timeout, jobs, model)


def _run(
    path: str,
    text: str | None,
    cases: Cases,
    queries: Sequence[str],
    ignore: Sequence[str],
    explain: Sequence[str],
    sheet: str | None,
    timeout: float,
    jobs: int | None,
    model: Model | None,
) -> list[CaseReport]:
    from logic_engine.evidence.reports import Request
    from logic_engine.operations.cases import CaseRun, EnglishCasesError, Worksheet

    table, rows = (os.fspath(cases), None) if isinstance(cases, str | os.PathLike) else ("<cases>", list(cases))
    content = Worksheet(table, sheet) if sheet is not None and rows is None else rows
    request = Request(path, settings_with(timeout, jobs=jobs), workspace_with(path, text)[1])
    with open_session(model) as session:
        try:
            with naming_first_error():
                run = CaseRun(request, table, session, _names(queries), _names(ignore), content)
        except EnglishCasesError:
            if model is None:
                raise
            from logic_engine.llm.prompts import Prompts
            from logic_engine.operations.stories import StoryRun

            run = StoryRun(request, table, session, _names(queries), _names(ignore), content, prompts=Prompts())
        notes = tuple(run.notes)
        return [_public_case(case, notes) for case in run.results(_names(explain))]


def _names(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _public_case(case: "case_tables.CaseResult", notes: tuple[str, ...]) -> CaseReport:
    from logic_engine.operations.case_reports import case_json

    def frozen(value: Any) -> Any:
        return tuple(value) if isinstance(value, list) else value

    results = case_json(replace(case, explained=()))["results"]
    explained = tuple(public_result(result, {}) for result in case.explained)
    answers = (CaseAnswer(**{key: frozen(value) for key, value in each.items()}) for each in results)
    errors = tuple(CellError(*fault) for fault in case.faults)
    return CaseReport(case.id, case.line, tuple(answers), errors, notes, case.read, case.unplaced, explained)
