"""A table of cases for the panel: the data of `logic/cases`. `docs/reference/server.md` gives the keys."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from logic_checker.checker import Checked
from logic_engine.evidence.case_tables import CaseResult
from logic_engine.operations.case_reports import CaseTally, case_json, case_remarks
from logic_engine.operations.cases import ENGLISH_COLUMN, CaseRun, EnglishCasesError
from logic_engine.operations.checking import request_for
from logic_engine.operations.session import Session
from logic_engine.runtime.errors import LogicError
from logic_engine.runtime.settings import Settings
from logic_engine.wording.as_json import Json

if TYPE_CHECKING:
    from logic_engine.translation.stories import KnownStories

# Of the cases that need attention, and of the others. All cases are run and counted, however many are listed.
_MAX_LISTED = 250

NO_CASES: Json = {"queries": [], "cases": [], "omitted": 0, "notes": [], "summary": "", "needs_model": False}


@dataclass(frozen=True)
class CaseFile:
    """A table that the editor wants run against a checked file. `text` is its content, if that is not yet saved."""

    checked: Checked
    settings: Settings
    path: str
    text: str | None
    # What a model has read in cases that are told in English. A run adds to it.
    stories: "KnownStories"

    def run(self, session: Session) -> CaseRun:
        """Sets up the run of the table, in which the session's model reads any cases that are told in English.

        Raises `EnglishCasesError` if the session has no model, and the table has English that none has read.
        """
        if self.checked.has_static_error:
            raise LogicError("The file has errors, so it has no answers.")
        request = request_for(self.checked, self.settings)
        content = None if self.text is None else self.text.encode(errors="replace")
        try:
            return CaseRun(request, self.path, session, cases=content)
        except EnglishCasesError:
            from logic_engine.llm.prompts import Prompts
            from logic_engine.operations.stories import StoryRun

            return StoryRun(request, self.path, session, cases=content, prompts=Prompts(), known=self.stories)

    def results(self, session: Session) -> Json:
        """The results as `logic run --format json` has them, with the sentences that its text output adds."""
        try:
            run = self.run(session)
        except EnglishCasesError as error:
            return NO_CASES | {"message": str(error), "needs_model": True}
        tally, omitted, is_unread = CaseTally(self.settings.strict), 0, False
        listed: list[Json] = []
        room = {True: _MAX_LISTED, False: _MAX_LISTED}
        for case in tally.counting(run.results()):
            is_unread |= any(fault.name == ENGLISH_COLUMN for fault in case.faults)
            if room[is_troubled := _needs_attention(case)]:
                room[is_troubled] -= 1
                listed.append(case_json(case) | {"remarks": [*map(str, case.faults), *case_remarks(case)]})
            else:
                omitted += 1
        data = {"queries": run.labels, "cases": listed, "omitted": omitted, "notes": run.notes}
        return data | {"summary": str(tally), "needs_model": is_unread}


def _needs_attention(case: CaseResult) -> bool:
    return bool(case.faults or case.unplaced) or any(each.fails(strict=True) or each.needs for each in case.answers)
