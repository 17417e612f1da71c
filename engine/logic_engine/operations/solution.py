"""What the solver has found so far about one text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath
from typing import Literal

from logic_checker.checker import Checked
from logic_checker.diagnostics import Diagnostic, Place, Source
from logic_engine.evidence.reports import Report
from logic_engine.evidence.results import Result
from logic_engine.evidence.traces import Trace

State = Literal["solving", "done", "blocked", "off"]


@dataclass(frozen=True)
class Solution:
    """A checked text, with what has been solved of it. Answers are kept with their check, so none outlives an edit."""

    checked: Checked
    state: State
    report: Report | None = None
    # The solutions of the open files that include this one, and have a conflict that involves one of its premises.
    includers: tuple["Solution", ...] = ()

    @cached_property
    def results(self) -> dict[str, Result]:
        return {result.name: result for result in self.report.results} if self.report else {}

    @cached_property
    def traces(self) -> dict[str, Trace]:
        return {trace.plan: trace for trace in self.report.traces} if self.report else {}

    @property
    def found(self) -> Sequence[Diagnostic]:
        """What `logic-check` reports."""
        return self.report.diagnostics if self.report else self.checked.diagnostics

    @cached_property
    def diagnostics(self) -> list[Diagnostic]:
        """The diagnostics for the editor, with a conflict marked at each of its premises and not only at one."""
        marks = {place: mark for each in (*self.includers, self) for place, mark in each._marks(self.checked.source)}
        for conflict in self._conflicts:
            marks.pop(conflict.place, None)
        return [*self.found, *self.checked.unsilenced(marks.values())]

    def has_conflict_in(self, included: Source) -> bool:
        return included.path != self.checked.source.path and any(self._marks(included))

    @cached_property
    def _conflicts(self) -> list[Diagnostic]:
        return [each for each in self.found if each.code == "inconsistent"]

    def _marks(self, source: Source) -> Iterator[tuple[Place, Diagnostic]]:
        """The places in `source` that have a part in a conflict: premises, and each `include` that brings one."""
        files, own = self.checked.files, self.checked.source.path
        if not self._conflicts or source.path not in files or files[source.path].source != source:
            return
        where = "" if source.path == own else f"In {PurePath(own).name}: "
        for conflict in self._conflicts:
            for premise, _ in conflict.related:
                for place in (premise, files[premise.path].via):
                    if place and place.path == source.path:
                        yield place, replace(conflict, message=where + conflict.message, place=place, notes=())
