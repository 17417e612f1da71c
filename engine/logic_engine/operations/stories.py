"""Run, for a table whose column `text` tells each case in English: a model reads those into the file's inputs first."""

import json
import os
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cache, partial
from itertools import chain

from logic_checker.checker import check
from logic_checker.diagnostics import counted
from logic_engine.evidence.case_tables import Case, CaseResult, Fault
from logic_engine.evidence.reports import Request
from logic_engine.formats.cases.cells import folded, matches
from logic_engine.formats.cases.columns import Headings
from logic_engine.formats.cases.notation import cell_text
from logic_engine.formats.cases.sheets import NAMELESS, Cases, CopiedRows, Objects, read_sheet
from logic_engine.formats.cases.table import CaseTable, HeaderError
from logic_engine.llm.prompts import Prompts
from logic_engine.operations.cases import ENGLISH_COLUMN, CaseRun, EnglishCasesError
from logic_engine.operations.session import Session
from logic_engine.runtime.errors import LogicError, UsageError
from logic_engine.runtime.files import write_text
from logic_engine.runtime.tables import csv_line
from logic_engine.translation.stories import KnownStories, Story, StoryReader, in_batches

_NO_LISTS = "cases in English cannot have lists beside them. Ignore either `text` or the lists."


class StoryRun(CaseRun):
    """A `CaseRun` for a table that raised `EnglishCasesError`. The session's model first reads its stories.

    The constructor reads them all, and raises `ModelError` if the model cannot be reached. The stories in `known` are
    not read again, and the new ones are added to it. If it has them all, the session needs no model.
    """

    def __init__(
        self,
        request: Request,
        name: str,
        session: Session,
        only: Sequence[str] = (),
        ignored: Sequence[str] = (),
        cases: Cases | None = None,
        *,
        prompts: Prompts,
        known: KnownStories | None = None,
    ) -> None:
        checked = check(request.workspace.named_source(request.path), request.workspace.include)
        self._headings = headings = Headings(checked, [*ignored])
        is_known = cache(lambda heading: folded(heading) == ENGLISH_COLUMN or headings.is_known(heading))
        sheet, notes = read_sheet(name if cases is None else cases, is_known, cache(headings.list_under))
        if isinstance(sheet, Objects) and sheet.list_keys:
            raise LogicError(f"{name}: {_NO_LISTS}")
        self._rows = list(sheet.rows())
        told = [dict(zip(sheet.header.cells, row.cells, strict=False)) for row in self._rows]
        column = matches(ENGLISH_COLUMN, sheet.header.cells)[0]
        # A row's cells are kept by their headings, so one of two such columns would be lost.
        for heading, times in Counter(sheet.header.cells).items():
            is_filled = heading or any(
                cell for row in self._rows for key, cell in zip(sheet.header.cells, row.cells, strict=False) if not key
            )
            if times > 1 and is_filled and not (heading.startswith("#") or matches(heading, ignored)):
                what = f"the heading `{heading}`" if heading else "no heading"
                raise LogicError(f"{name}: line {sheet.header.line}: {times} columns have {what}.")
        self._texts = [cells.pop(column, "") for cells in told]
        # The other columns are checked before any request is paid for.
        try:
            others = CaseTable(checked, [dict.fromkeys(key for key in sheet.header.cells if key != column)], ignored)
        except HeaderError as error:
            raise LogicError(
                "\n".join(f"{name}: {each._replace(line=sheet.header.line, column=None)}" for each in error.faults)
            ) from None
        if others.lists:
            raise LogicError(f"{name}: {_NO_LISTS}")
        self._stories = self._read(StoryReader(checked, prompts), session, {} if known is None else known)
        self._checked = checked
        # For each case's number, the inputs that its text gives another value than its cells do.
        self._overruled: dict[int, list[str]] = defaultdict(list)
        self._cases = [
            self._merged(cells, text, number)
            for number, (cells, text) in enumerate(zip(told, self._texts, strict=True), 1)
        ]
        super().__init__(request, name, session, only, ignored, CopiedRows(self._cases, sheet.delimiter))
        self.notes = [*notes, *self.notes]

    def _read(self, reader: StoryReader, session: Session, known: KnownStories) -> dict[str, Story]:
        """The story of each text. With a model, a text that it failed on before is tried again."""
        stories = known.setdefault(reader.inputs, {})
        texts = list(dict.fromkeys(filter(None, self._texts)))
        if session.chat:
            batches = in_batches([text for text in texts if text not in stories or stories[text].failure])
            at_once = session.client.endpoint.concurrency if session.client else 1
            read = chain.from_iterable(session.map("Reading", partial(reader.read, session.chat), batches, at_once))
            stories.update(zip(chain.from_iterable(batches), read, strict=True))
        elif any(text not in stories for text in texts):
            raise EnglishCasesError(
                "The column `text` tells cases in English, which a language model has to read first."
            )
        return {text: stories[text] for text in texts}

    def _merged(self, cells: Mapping[str, str], text: str, number: int) -> dict[str, object]:
        """The row's own cells, and under the same headings or new ones, what was read in its text."""
        case: dict[str, object] = {
            key: value for key, value in cells.items() if not matches(key, self._headings.ignored)
        }
        name = next(iter(matches("id", cells)), "id")
        case = {name: case.pop(name, "") or str(number), **case}
        story = self._stories.get(text)
        own = {getattr(self._headings.column(key), "term", None): key for key in cells}
        for key, value in story.inputs.items() if story and not story.failure else ():
            heading = (
                key
                if self._headings.list_under(key)
                else own.get(getattr(self._headings.column(key), "term", key), key)
            )
            if not case.get(heading):
                case[heading] = value
            elif value is not None:
                cell, read = CaseTable(self._checked, [{heading: case[heading]}, {heading: value}])
                if cell.values != read.values:
                    self._overruled[number].append(key)
        return case

    def _cases_as_written(self) -> Iterator[Case]:
        for row, text, case in zip(self._rows, self._texts, super()._cases_as_written(), strict=True):
            story = self._stories.get(text, Story({}))
            faults = [each._replace(line=row.line, column=None) for each in case.faults]
            if row.fault:
                faults = [Fault(row.line, None, None, row.fault)]
            elif story.failure:
                faults = [Fault(row.line, None, ENGLISH_COLUMN, f"The model could not read it. {story.failure}")]
            yield case._replace(line=row.line, faults=tuple(faults))

    def results(self, explain: Collection[str] = ()) -> Iterator[CaseResult]:
        cases = enumerate(self._cases_as_written(), 1)
        numbers = [number for number, case in cases if not explain or case.id in explain]
        return self._with_readings(numbers, super().results(explain))

    def _with_readings(self, numbers: Sequence[int], results: Iterator[CaseResult]) -> Iterator[CaseResult]:
        """Adds what was read in each case's text. A value that a cell overrules counts as not placed."""
        for number, result in zip(numbers, results, strict=True):
            if (story := self._stories.get(self._texts[number - 1])) and not result.faults:
                read = _plain(story.inputs)
                lost = [f"{key} {cell_text(read.pop(key))}, where a cell differs" for key in self._overruled[number]]
                result = replace(result, read=read, unplaced=(*story.unplaced, *lost))
            yield result

    def save(self, path: str) -> str:
        """Writes the cases that were read as a table that needs no model, and returns a sentence that says so."""
        cases = []
        for row, text, case in zip(self._rows, self._texts, self._cases, strict=True):
            story = self._stories.get(text, Story({}))
            if not (row.fault or story.failure):
                remarks = {"# text": text} | ({"# not placed": "; ".join(story.unplaced)} if story.unplaced else {})
                cases.append(_plain({key: value for key, value in case.items() if value != ""} | remarks))
        if path.lower().endswith(".csv"):
            sheet = Objects(lambda: enumerate(cases), self._headings.list_under)
            lines = list(map(csv_line, _spreadsheet(sheet)))
        else:
            lines = [json.dumps(case, ensure_ascii=False) for case in cases]
        write_text(path, "".join(f"{line}\n" for line in lines))
        left = f", without the {len(self._cases) - len(cases):,} that could not be read" * (
            len(cases) < len(self._cases)
        )
        return f"Wrote {counted(len(cases), 'case')} to {path}{left}."


def require_new_table(path: str) -> None:
    if not path.lower().endswith((".csv", ".jsonl")):
        raise UsageError(f"{path}: cases are saved in a .csv or a .jsonl file.")
    if os.path.lexists(path):
        raise UsageError(f"{path} is there already. Save the cases under another name, or remove it.")


def _spreadsheet(sheet: Objects) -> Iterator[list[str]]:
    """The header and the rows, with the remarks last. A member of a list has its case's id, and its place as a name."""
    headings = sheet.header.cells
    order = sorted(range(len(headings)), key=lambda index: (headings[index].startswith("#"), "." in headings[index]))
    id_column = headings.index(matches("id", headings)[0])
    yield [headings[index] for index in order]
    for rows in sheet.groups():
        places: Counter[int] = Counter()
        for row in rows:
            places.update(index for index, cell in enumerate(row.cells) if cell == NAMELESS)
            cells = [str(places[index]) if cell == NAMELESS else cell for index, cell in enumerate(row.cells)]
            cells[id_column] = rows[0].cells[id_column]
            yield [cells[index] for index in order]


def _plain(values: Mapping[str, object]) -> dict[str, object]:
    """The values as JSON can hold them. A decimal that no float has exactly becomes text, which a table reads alike."""

    def plain(value: object) -> object:
        if isinstance(value, Decimal):
            return float(value) if Decimal(repr(float(value))) == value else cell_text(value)
        if isinstance(value, list):
            return list(map(plain, value))
        return _plain(value) if isinstance(value, Mapping) else value

    return {key: plain(value) for key, value in values.items()}
