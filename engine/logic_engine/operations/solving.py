"""Solve: every answer of a file with its proofs, and on request the clauses."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from logic_checker.checker import check
from logic_checker.lists import with_members
from logic_engine.analysis.reports import analyze
from logic_engine.evidence.reports import Report, Request
from logic_engine.evidence.results import Result
from logic_engine.operations.presenting import puzzle_solution
from logic_engine.operations.reporting import report_json
from logic_engine.operations.session import Session
from logic_engine.provers.resolution.readable import Group, clause_groups
from logic_engine.runtime.errors import LogicError
from logic_engine.runtime.worker import Starting
from logic_engine.wording.as_json import Json, result_json


class Solved(NamedTuple):
    report: Report
    clauses: list[Group] | None
    # The solution, if the file is a puzzle with no question.
    solution: Result | None

    @property
    def results(self) -> Sequence[Result]:
        return [self.solution] if self.solution else self.report.results

    def as_json(self) -> Json:
        clauses = {} if self.clauses is None else {"clauses": [group._asdict() for group in self.clauses]}
        return report_json(self.report) | clauses | {"solution": self.solution and result_json(self.solution)}


def solve(request: Request, session: Session, *, with_clauses: bool = False, query: str | None = None) -> Solved:
    """Answers a file's questions, or only `query`, with their proofs.

    With `query` the whole file is still analysed, since a warning anywhere may bear on that answer.
    """
    report = analyze(replace(request, settings=replace(request.settings, solve=True, proofs=True)), session.workers)
    solution = puzzle_solution(request, report, session)
    if query:
        results = tuple(each for each in report.results if each.name == query)
        report, solution = replace(report, results=results), None
    if not (with_clauses and report.sources):
        return Solved(report, None, solution)

    def refuse(reason: str) -> Group:
        raise LogicError(f"{request.path}: the clauses cannot be shown: {reason}.")

    return Solved(report, session.workers.run(_clause_groups, request, if_lost=refuse), solution)


def _clause_groups(request: Request) -> Iterator[Group | Starting[Group]]:
    """Runs in the worker."""
    checked = check(request.workspace.source(request.path), request.workspace.include)
    yield Starting(request.settings.timeout)
    if checked.theory.semantics.fires_forwards:
        yield Group("semantics rules", [], ["Rules fire as they are written, and are not turned into clauses."])
    elif not checked.has_static_error:
        for sort in checked.signature.extensible_sorts:
            yield Group(f"closed sort {sort.name}", [], ["In the clauses below it has only the file's own constants."])
        yield from clause_groups(with_members(checked.theory))
        for question in (each for each in checked.theory.questions if each.members):
            yield Group(question.label, [], ["It adds members to a closed sort, which these clauses do not have."])
