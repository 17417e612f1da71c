"""Import: records, a Logic-LM program or a TPTP problem as `.logic` texts."""

from functools import partial
from typing import NamedTuple

from logic_engine.analysis.reports import analyze
from logic_engine.evidence.reports import Request
from logic_engine.formats.drafts import has_unconverted
from logic_engine.formats.file_names import file_name
from logic_engine.formats.importing import import_text
from logic_engine.formats.records.keys import Layout
from logic_engine.formats.records.reading import remarks_on
from logic_engine.operations.session import Session
from logic_engine.runtime.errors import UsageError
from logic_engine.runtime.files import Workspace, identity
from logic_engine.runtime.settings import Settings

_CONFLICT_SECONDS = 2.0


class ImportedFiles(NamedTuple):
    # Each problem's text, under a name that is safe for a file.
    texts: dict[str, str]
    # The names of those that hold text which could not be converted.
    unfinished: list[str]
    remarks: list[str]


def import_problems(
    text: str, origin: str, semantics: str | None, session: Session, layout: Layout | None = None
) -> ImportedFiles:
    """`origin` is the path of `text`. With no `semantics`, Horn programs get `rules` and all else `classical`."""
    if not (problems := import_text(text, origin, semantics, partial(_has_conflict, session), layout)):
        raise UsageError(f"{origin}: there is no record in it.")
    taken: set[str] = set()
    texts = {file_name(problem.id, taken): problem.text for problem in problems}
    remarks = remarks_on([problem.record for problem in problems if problem.record])
    return ImportedFiles(texts, [name for name in texts if has_unconverted(texts[name])], list(remarks))


def _has_conflict(session: Session, text: str) -> bool:
    """Whether the solver soon finds that the premises of a file with one query conflict."""
    path = "problem.logic"
    request = Request(path, Settings(timeout=_CONFLICT_SECONDS), Workspace({identity(path): text}))
    return any(result.answer == "contradictory" for result in analyze(request, session.workers).results)
