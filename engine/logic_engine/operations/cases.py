"""Run: a file's answers for each row of a table. Rows are read, answered and handed on a few at a time."""

import pickle
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING

from logic_checker.checker import Checked, check
from logic_checker.diagnostics import Diagnostic, Source, counted, listed, nearest
from logic_checker.formulas import sort_of
from logic_checker.sorts import REAL
from logic_checker.theory import Extreme, Question, ValueOf, ValueText
from logic_checker.values import amount_text, with_decimals
from logic_engine.answers.cases.computed import ComputedAnswerer
from logic_engine.evidence.case_tables import Case, CaseAnswer, CaseResult, ExplainedCase
from logic_engine.evidence.reports import Request
from logic_engine.evidence.results import Result, show_answer
from logic_engine.formats.cases.cells import folded
from logic_engine.formats.cases.columns import new_header, taken_for_granted
from logic_engine.formats.cases.sheets import Cases
from logic_engine.formats.cases.sheets import Worksheet as Worksheet
from logic_engine.formats.cases.table import CaseTable, HeaderError
from logic_engine.operations.checking import with_evidence
from logic_engine.operations.converting import require_no_errors
from logic_engine.operations.session import Session
from logic_engine.proofs.itemizing import DecimalPlaces
from logic_engine.runtime.errors import LogicError, UsageError
from logic_engine.runtime.files import UnreadableError, cache_folder, identity, relative_path
from logic_engine.runtime.pool import map_on_threads
from logic_engine.runtime.tables import csv_line
from logic_engine.runtime.worker import Worker
from logic_grammar.tables import keep_tables_in
from logic_grammar.text import Span

if TYPE_CHECKING:
    from logic_engine.answers.cases.runner import CaseRunner, Step

ENGLISH_COLUMN = "text"
_ROWS_A_JOB = 50
# While rows that need a solver are gathered for the workers, at most so many others wait behind them.
_MAX_WAITING = 2_000
_MAX_WARNINGS = 5

# A case with the answers that have been found for it, by label.
_Partial = tuple[Case, dict[str, CaseAnswer]]


class EnglishCasesError(LogicError):
    """The table tells its cases in English. With a model, `StoryRun` answers them."""


class CaseRun:
    """Answers the file of `request` for a table. `name` is the table's path, unless `cases` holds the table itself.

    Whatever keeps all rows from an answer raises `LogicError` here. `only` has the labels to answer, if not all,
    and `ignored` the headings of columns to pass over.
    """

    def __init__(
        self,
        request: Request,
        name: str,
        session: Session,
        only: Sequence[str] = (),
        ignored: Sequence[str] = (),
        cases: Cases | None = None,
    ) -> None:
        workspace, settings = request.workspace, request.settings
        if settings.cache:
            keep_tables_in(cache_folder)
        checked = check(workspace.named_source(request.path), workspace.include)
        require_no_errors(request.path, checked, "run")
        self._theory, self._questions = checked.theory, _chosen(request.path, checked, only)
        if cases is None and identity(name) in workspace.buffers:
            cases = workspace.buffers[identity(name)].encode(errors="replace")
        try:
            self._table = CaseTable(checked, name if cases is None else cases, ignored)
        except UnreadableError as error:
            raise LogicError(f"{name}: {error}") from None
        except HeaderError as error:
            if any(folded(fault.name or "") == ENGLISH_COLUMN for fault in error.faults):
                raise EnglishCasesError(
                    f"{name}: the column `text` holds cases in English, which only a language model can read. "
                    "Name one with --model, or pass the column over with `--ignore text`."
                ) from None
            raise LogicError("\n".join(f"{name}: {fault}" for fault in error.faults)) from None
        if not self._table.count:
            raise LogicError(f"{name}: there is no row below the header.")
        self.labels = [question.label for question in self._questions]
        self.id_width = self._table.id_width
        warnings = [each for each in checked.diagnostics if each.severity == "warning"]
        # Sentences about what was passed over, is taken for granted or may be wrong, in every case.
        self.notes = [*self._notes(), *_warning_notes(request.path, checked, warnings)]
        self.has_warnings = bool(warnings)
        self._request, self._name, self._session, self._settings = request, name, session, settings
        self._computed = ComputedAnswerer(self._theory, self._questions, self._table.inputs, settings.engine)
        # Whether workers try the quick pass of `CaseRunner.steps`. It is given up once a worker is lost in it.
        self._is_quick = True

    def _notes(self) -> Iterator[str]:
        table = self._table
        yield from table.notes
        yield from taken_for_granted(self._theory, self._questions, table.inputs)
        for sort in self._theory.signature.extensible_sorts:
            if sort not in table.lists:
                yield f"The table has no `{sort.name.lower()}` column, so no case adds a member to `{sort.name}`."
        if unchecked := [each.label for each in table.expecting.values() if each.label not in self.labels]:
            yield f"The table expects answers to {listed(unchecked)}, which this run does not check."
        for premise in (each for each in self._theory.premises if each.is_assumption):
            yield f"The file assumes `{premise.label}`: {premise.english or premise.text}"

    def results(self, explain: Collection[str] = ()) -> Iterator[CaseResult]:
        """The result of each case, in the order of the table.

        With `explain`, only the cases that have these ids are answered, and each answer also comes with its evidence.
        Raises `UsageError` at once if there is no such case.
        """
        if not explain:
            return self._session.counted("Running", self._results(self._cases_as_written()), self._table.count)
        cases = [case for case in self._cases_as_written() if case.id in explain]
        for wanted in (each for each in explain if all(case.id != each for case in cases)):
            meant = nearest(wanted, [case.id for case in self._cases_as_written()])
            hint = f" Did you mean `{meant.strip('`')}`?" if meant else ""
            raise UsageError(f"{self._name}: there is no case `{wanted}`.{hint}")
        return (
            replace(result, explained=tuple(self._explained(case, each.name).result for each in result.answers))
            for case, result in zip(cases, self._results(cases), strict=True)
        )

    def worded(self, found: CaseAnswer | Result) -> str:
        """An answer for a person to read: an amount has the file's decimal places, and a fraction its decimals."""
        text = show_answer(found.answer)
        if not (isinstance(found.answer, ValueText) and found.name in self._decimal_places):
            return text
        return with_decimals(amount_text(Fraction(text), self._decimal_places[found.name]))

    @cached_property
    def _decimal_places(self) -> dict[str, int]:
        return {
            question.label: DecimalPlaces(self._theory.program(question)).of(question.asks.term)
            for question in self._questions
            if isinstance(question.asks, ValueOf | Extreme) and sort_of(question.asks.term) == REAL
        }

    def explained(self, case_id: str, label: str, near: int = 0) -> ExplainedCase:
        """The answer to one question for one case, with its proofs and reasons, as if the cells were `given` lines.

        If several cases have this `id`, it is the one whose line is nearest to `near`. Raises `LogicError` if there is
        no such case or question, or if the case cannot be read.
        """
        if label not in self.labels:
            raise LogicError(f"There is no query `{label}`.")
        namesakes = (case for case in self._cases_as_written() if case.id == case_id)
        if not (case := min(namesakes, key=lambda case: abs(case.line - near), default=None)):
            raise LogicError(f"{self._name}: there is no case `{case_id}`.")
        if case.faults:
            raise LogicError("\n".join(f"{self._name}: {fault}" for fault in case.faults))
        return self._explained(case, label)

    def _explained(self, case: Case, label: str) -> ExplainedCase:
        theory, question = self._runner.posed(case, label, Source(self._name, "").place(Span(0, 0)))
        result = with_evidence(replace(self._request, only=label, theory=theory), self._session)
        return ExplainedCase(case.line, theory, question, result)

    def _cases_as_written(self) -> Iterator[Case]:
        """The cases, each with the line and the faults that it has in the user's table."""
        return iter(self._table)

    def _results(self, cases: Iterable[Case]) -> Iterator[CaseResult]:
        """Yields the results in order. A row is computed at once if it can be; the others go to workers in batches."""
        waiting: list[_Partial] = []
        unsettled: list[_Partial] = []
        for case in cases:
            found = {} if case.faults else self._computed.answers(case)
            is_settled = bool(case.faults) or len(found) == len(self.labels)
            if is_settled and not waiting:
                yield self._result(case, found)
                continue
            waiting.append((case, found))
            unsettled += [] if is_settled else [(case, found)]
            if len(unsettled) >= _ROWS_A_JOB * self._settings.jobs or len(waiting) >= _MAX_WAITING:
                yield from self._searched(waiting, unsettled)
                waiting, unsettled = [], []
        yield from self._searched(waiting, unsettled)

    def _result(self, case: Case, found: Mapping[str, CaseAnswer]) -> CaseResult:
        answers = () if case.faults else tuple(map(found.__getitem__, self.labels))
        return CaseResult(case.id, case.line, answers, case.faults)

    def _searched(self, waiting: Sequence[_Partial], unsettled: Sequence[_Partial]) -> Iterator[CaseResult]:
        """The results of the `waiting` rows, once the workers have answered the `unsettled` ones among them."""
        batches = [unsettled[start : start + _ROWS_A_JOB] for start in range(0, len(unsettled), _ROWS_A_JOB)]
        if batches:
            list(map_on_threads(partial(self._search_all, self._pickled_runner), batches, self._settings.jobs))
        return (self._result(case, found) for case, found in waiting)

    @cached_property
    def _runner(self) -> "CaseRunner":
        # Most tables need no solver, and need not wait for one to load.
        self._session.workers.warm_up()
        from logic_engine.answers.cases.runner import CaseRunner

        settings = self._settings
        return CaseRunner(self._theory, self._questions, self._table.inputs, settings.engine, settings.timeout)

    @cached_property
    def _pickled_runner(self) -> bytes:
        # A copy has none of the solvers that explaining a case leaves in the runner.
        return pickle.dumps(replace(self._runner))

    def _search_all(self, runner: bytes, batch: Sequence[_Partial]) -> None:
        with self._session.workers.worker() as worker:
            for case, found in batch:
                self._search(runner, case, found, worker)

    def _search(self, runner: bytes, case: Case, found: dict[str, CaseAnswer], worker: Worker) -> None:
        """Adds the missing answers to `found`. A worker that overruns or dies costs only the answer that it was at."""
        waiting, reason = [label for label in self.labels if label not in found], ""
        for step in worker.run(_steps, runner, case, waiting, self._is_quick, if_lost=str):
            if isinstance(step, CaseAnswer):
                found[step.name] = step
            else:
                self._is_quick, reason = False, str(step)
        for label in waiting:
            if label not in found:
                found[label] = CaseAnswer.undecided(label, case.expected.get(label), reason)


def _warning_notes(path: str, checked: Checked, warnings: Sequence[Diagnostic]) -> Iterator[str]:
    """A premise that is not what its author meant makes every answer wrong, so a run shows the file's warnings."""
    for warning in warnings[:_MAX_WARNINGS]:
        place = warning.place
        file = path if place.path == checked.source.path else relative_path(place.path)
        yield f"{file}:{place.start.line}: {warning.message} [{warning.code}]"
    if more := len(warnings[_MAX_WARNINGS:]):
        yield f"`logic-check` shows {counted(more, 'more warning')}."


def new_table(checked: Checked) -> str:
    """The header of a CSV table for this file's cases, with a column for each of its inputs."""
    if checked.has_static_error:
        raise LogicError("The file has errors, so its inputs are not known.")
    return csv_line(new_header(checked.theory)) + "\n"


def _chosen(path: str, checked: Checked, only: Sequence[str]) -> list[Question]:
    questions = {question.label: question for question in checked.theory.questions}
    if not questions:
        raise UsageError(f"{path}: there is no query to answer.")
    for label in (label for label in only if label not in questions):
        hint = f"Did you mean `{meant}`?" if (meant := nearest(label, questions)) else f"It has {listed(questions)}."
        raise UsageError(f"{path}: there is no query `{label}`. {hint}")
    return [questions[label] for label in dict.fromkeys(only or questions)]


def _steps(
    runner: bytes, case: Case, labels: Sequence[str], is_quick: bool, done: Collection[Hashable] = ()
) -> Iterator["Step"]:
    """Runs `CaseRunner.steps` in the worker, on the pickled `runner`."""
    return _kept(runner).steps(case, labels, is_quick=is_quick, done=done)


@lru_cache(maxsize=1)
def _kept(runner: bytes) -> "CaseRunner":
    """Unpickles the runner once, so that a worker that gets the same bytes again keeps its solvers."""
    kept: CaseRunner = pickle.loads(runner)
    return kept
