"""Import and export: records, Logic-LM programs and TPTP as `.logic` text, and a file in other provers' languages."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from logic_checker.checker import Checked, check
from logic_checker.codes import CODES
from logic_checker.diagnostics import counted, listed
from logic_engine.analysis.reports import analyze
from logic_engine.evidence.reports import Report, Request
from logic_engine.formats.drafts import has_unconverted
from logic_engine.formats.export import Export, exported, smtlib_text
from logic_engine.formats.export_tptp import tptp_text
from logic_engine.formats.file_names import file_name
from logic_engine.formats.importing import import_text
from logic_engine.formats.records.keys import Layout
from logic_engine.formats.records.reading import remarks_on
from logic_engine.operations.session import Session
from logic_engine.runtime.errors import LogicError, UsageError
from logic_engine.runtime.files import Workspace, identity
from logic_engine.runtime.settings import Settings

LANGUAGES = ("tptp", "smtlib")

_CONFLICT_SECONDS = 2.0


class Exported(NamedTuple):
    text: str
    notes: Sequence[str]


class FaultyFileError(LogicError):
    """A file has static errors, so an operation refuses it. `report` has those errors."""

    def __init__(self, report: Report, done: str) -> None:
        super().__init__(f"{report.path}: a file with errors is not {done}.")
        self.report = report


def require_no_errors(path: str, file: Checked | Report, done: str) -> None:
    """Raises `FaultyFileError` if the file has static errors. `done` words what is refused, such as `exported`."""
    if errors := tuple(each for each in file.diagnostics if CODES[each.code].is_static_error):
        sources = file.sources if isinstance(file, Report) else {name: each.source for name, each in file.files.items()}
        raise FaultyFileError(Report(path, errors, sources=sources), done)


def export(
    path: str, workspace: Workspace, language: str, query: str | None = None, *, negate: bool = False
) -> Exported:
    """Returns a file in TPTP or SMT-LIB.

    With no `query`, SMT-LIB gets all the queries and TPTP the first. `negate` makes its opposite the conjecture.
    """
    checked = check(workspace.named_source(path), workspace.include)
    require_no_errors(path, checked, "exported")
    try:
        chosen = _narrowed(exported(checked.theory, query), query, language)
        first = next(iter(chosen.queries), None)
        text = tptp_text(chosen, first, negate=negate) if language == "tptp" else smtlib_text(chosen)
    except LogicError as error:
        raise type(error)(f"{path}: {error}") from None
    return Exported(text, chosen.notes)


def _narrowed(export: Export, name: str | None, language: str) -> Export:
    labels = [query.label for query in export.queries]
    if name and name not in labels:
        others = f"; there are {listed(labels)}" if labels else ""
        raise UsageError(f"No query `{name}` can be exported{others}.")
    if name:
        return export._replace(queries=[export.queries[labels.index(name)]])
    if language == "tptp" and labels[1:]:
        note = f"A TPTP problem has one conjecture, here `{labels[0]}`. `--query` picks {listed(labels[1:], 'or')}."
        return export._replace(notes=[*export.notes, note])
    return export


class ImportedFiles(NamedTuple):
    # Each problem's text, under a name that is safe for a file.
    texts: dict[str, str]
    # The names of those that hold text which could not be converted.
    unfinished: list[str]
    remarks: list[str]


def import_problems(
    text: str, origin: str, semantics: str | None, session: Session, layout: Layout | None = None
) -> ImportedFiles:
    """Converts the problems in `text`, whose path is `origin`, to `.logic` texts.

    With no `semantics`, Horn programs get `rules` and all else `classical`.
    """
    if not (problems := import_text(text, origin, semantics, partial(_has_conflict, session), layout)):
        raise UsageError(f"{origin}: there is no record in it.")
    taken: set[str] = set()
    texts = {file_name(problem.id, taken): problem.text for problem in problems}
    remarks = list(remarks_on([problem.record for problem in problems if problem.record]))
    if semantics and (fixed := [problem.id for problem in problems if problem.has_own_semantics]):
        remarks.append(
            f"--semantics was not applied to {counted(len(fixed), 'problem')}, such as {fixed[0]}, which has its own."
        )
    return ImportedFiles(texts, [name for name in texts if has_unconverted(texts[name])], remarks)


def _has_conflict(session: Session, text: str) -> bool:
    """Whether the solver soon finds that the premises of a file with one query conflict."""
    path = "problem.logic"
    request = Request(path, Settings(timeout=_CONFLICT_SECONDS), Workspace({identity(path): text}))
    return any(result.answer == "contradictory" for result in analyze(request, session.workers).results)
