"""Present a solved file: the solution of a puzzle that asks nothing, a page to hand out, and a view for notebooks."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING

from logic_engine.evidence.findings import Scene
from logic_engine.evidence.reports import Report, Request
from logic_engine.evidence.results import Result
from logic_engine.operations.session import Session
from logic_engine.runtime.budget import Budget
from logic_engine.runtime.errors import LogicError
from logic_engine.runtime.files import Workspace
from logic_engine.runtime.settings import Settings
from logic_engine.runtime.worker import Starting

if TYPE_CHECKING:
    from logic_checker.checker import Checked


def puzzle_solution(request: Request, report: Report, session: Session) -> Result | None:
    """Solves the file of `report` as a puzzle. Returns `None` if it has a question, or is no small puzzle."""
    if report.results or not report.sources:
        return None
    found = session.workers.run(_solutions, request.settings, report, if_lost=_undecided)
    return found[-1] if found else None


def _undecided(reason: str) -> Result:
    return Result("solution", "undecided", doubt=reason, scene=Scene(None))


def _solutions(settings: Settings, report: Report) -> Iterator[Result | Starting[Result]]:
    """Runs in the worker. The solution comes a second time with its proof, unless the search for that is lost."""
    from logic_checker.lists import with_members
    from logic_engine.answers.puzzles import solution_of
    from logic_engine.proofs.on_demand import with_proofs

    checked = _checked(report)
    yield Starting(settings.timeout)
    theory = None if checked.has_static_error else with_members(checked.theory)
    if theory and (found := solution_of(theory, Budget.of(settings.timeout))):
        yield found
        yield Starting(settings.timeout, "proof", is_last=True)
        yield with_proofs(theory, None, found, settings.engine, Budget.of(settings.timeout))


def page_of(report: Report, results: Sequence[Result]) -> str:
    from logic_engine.wording.handout import handout

    checked = _checked(report) if report.sources else None
    if not checked or checked.has_static_error:
        raise LogicError(f"{report.path} has errors, so no page was written.")
    warnings = [
        f"Line {each.place.start.line}: {each.message}"
        for each in report.diagnostics
        if each.severity in ("error", "warning")
    ]
    title = "Problem" if report.path == "-" else PurePath(report.path).stem
    return handout(title, checked, results, warnings)


def sentences_in_symbols(report: Report) -> dict[str, list[str]]:
    """The formulas of each exercise in symbolising, by its label. They say more than its answer, `unknown`."""
    from logic_engine.wording.problem_sheet import symbolised

    # Most files have no such exercise, and are spared a second check.
    likely = [each for each in report.results if each.answer == "unknown" and each.english and each.expected is None]
    return symbolised(_checked(report), likely) if likely else {}


def notebook_view(title: str, report: Report) -> str:
    from logic_engine.wording.notebook import fragment

    return fragment(title, report)


def _checked(report: Report) -> "Checked":
    """Checks the file again, from the very texts that the report is on."""
    from logic_checker.checker import check

    workspace = Workspace({path: source.text for path, source in report.sources.items()})
    return check(next(iter(report.sources.values())), workspace.include)
