"""From what the user names to cases: a file of records, `.logic` files, or a pinned download."""

import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from logic_checker.checker import check
from logic_checker.diagnostics import Source, counted, listed
from logic_engine.evaluation.downloads import PINNED, fetched, pinned_named
from logic_engine.evaluation.problems import LabelledProblem, Problem, file_cases, record_case, with_distinct_ids
from logic_engine.formats.published import published_text
from logic_engine.formats.records.keys import Layout
from logic_engine.formats.records.reading import Record, read_records, remarks_on
from logic_engine.runtime.discovery import find_files
from logic_engine.runtime.errors import UsageError
from logic_engine.runtime.files import UnreadableError, Workspace, identity, read_data

_log = logging.getLogger(__name__)


def dataset_names(sources: Sequence[str]) -> list[str]:
    """Names each source by its stem, unless two share one, as `a/dev.json` and `b/dev.json` do."""
    stems = [Path(source).absolute().stem for source in sources]
    return [stem if stems.count(stem) == 1 else source for stem, source in zip(stems, sources, strict=True)]


def cases_at(
    source: str, name: str, semantics: str | None, layout: Layout | None = None, keep: Path | None = None
) -> list[LabelledProblem]:
    """The problems of one data set. `keep` is the folder for a run's own files, which are none of its problems."""
    if Path(source).is_dir() or source.endswith(".logic"):
        if semantics or (layout and any(layout)):
            _log.warning("%s: --semantics, --map and --labels are for records, and do not apply to its files.", source)
        return _folder_cases(source, name, keep)
    return _record_cases(source, name, semantics, layout)


def _record_cases(source: str, name: str, semantics: str | None, layout: Layout | None) -> list[LabelledProblem]:
    """`source` is a path, or failing that a pinned set, whose semantics is then the default."""
    if os.path.lexists(source):
        text = read_data(source)
    elif pinned := pinned_named(source):
        text, name, semantics = fetched(pinned), pinned.name, semantics or pinned.semantics
    else:
        raise UsageError(
            f"{source}: no such file or folder, and none of {listed((each.name for each in PINNED), 'or')}."
        )
    return cases_of_records(text, source, name, semantics, layout)


def cases_of_records(
    text: str, source: str, name: str, semantics: str | None, layout: Layout | None
) -> list[LabelledProblem]:
    records = read_records(text, source, layout)
    if records and all(texts := [published_text(record, layout) or "" for record in records]):
        if semantics:
            _log.warning("%s: --semantics does not apply to exported records, which state their own.", source)
        return list(with_distinct_ids(_published_cases(name, records, texts)))
    if all(record.fault for record in records):
        cause = f": {records[0].fault}. {records[0].advice}".rstrip() if records else "."
        raise UsageError(f"{source}: there is no problem in it{cause}")
    for remark in remarks_on(records):
        _log.warning("%s: %s", source, remark)
    return list(with_distinct_ids(record_case(name, record, semantics) for record in records))


def _published_cases(name: str, records: Sequence[Record], texts: Sequence[str]) -> Iterator[LabelledProblem]:
    """The cases of records that `logic export` wrote, each read as the file that it came from."""
    for record, text in zip(records, texts, strict=True):
        cases = file_cases(name, record.id, check(Source("problem.logic", text)))
        yield replace(
            next(cases, LabelledProblem(name, "", Problem(), fault="The record has no answer.")), id=record.id
        )


def _folder_cases(source: str, name: str, keep: Path | None) -> list[LabelledProblem]:
    folder = Path(source) if Path(source).is_dir() else Path(source).parent
    files = find_files([source])
    if keep and Path(source).is_dir() and Path(identity(keep)).is_relative_to(identity(source)):
        if identity(keep) == identity(source):
            raise UsageError(f"{source}: the files of --keep would join the problems here. Give it another folder.")
        files = [file for file in files if not Path(identity(file)).is_relative_to(identity(keep))]
    unscored: list[str] = []

    def cases() -> Iterator[LabelledProblem]:
        for file in files:
            shown = Path(file).relative_to(folder).as_posix().removesuffix(".logic")
            try:
                checked = check(Workspace().source(file), Workspace().include)
                unscored.extend(f"{shown}#{each.label}" for each in checked.theory.questions if each.expected is None)
                yield from file_cases(name, shown, checked)
            except UnreadableError as error:
                yield LabelledProblem(name, shown, Problem(), fault=str(error))

    if found := list(with_distinct_ids(cases())):
        if unscored:
            count = counted(len(unscored), "question")
            _log.warning("%s: Left out for want of an `expect`: %s, such as %s.", source, count, unscored[0])
        return found
    raise UsageError(f"{source}: there is no query or choice with an `expect` in it.")
