"""What a translator reports: its edits and remarks, and on each untranslated line, whether the grammar reads it.

The rest of the engine can import this without loading the grammar.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

from logic_checker.checker import Checked
from logic_checker.diagnostics import Diagnostic, Place
from logic_engine.evidence.reports import Outcome, Task
from logic_engine.runtime.budget import Budget
from logic_engine.runtime.settings import Settings
from logic_grammar.text import Edit

_READABLE = "The built-in grammar reads it: run `logic translate`, or “Translate from English” in the editor."
_A_MODEL = "Or let a model read it: name one with `logic translate --model`, or with “Choose a Model” in the editor."


class Remark(NamedTuple):
    """A message about the English at `place`, which is a place in the text before the edits."""

    place: Place
    message: str


@dataclass(frozen=True)
class Translation:
    """The edits that fill in a file's English, and what became of each sentence."""

    edits: tuple[Edit, ...] = ()
    # How many sentences got a formula.
    translated: int = 0
    # The sentences that stay untranslated, each with the reason.
    declined: tuple[Remark, ...] = ()
    # Remarks on sentences that were translated.
    notes: tuple[Remark, ...] = ()


def advice_tasks(checked: Checked, settings: Settings) -> Iterator[Task]:
    """The task that adds the grammar's verdict to each `untranslated` warning, if the file has any.

    If time runs out, the checker's own warnings stand.
    """
    if waiting := [diagnostic for diagnostic in checked.diagnostics if diagnostic.code == "untranslated"]:
        yield Task(settings.timeout, partial(_advise, checked, waiting), lambda _: Outcome())


def _advise(checked: Checked, waiting: list[Diagnostic], _budget: Budget) -> Outcome:
    # Only a file with untranslated English pays for loading the grammar.
    from logic_engine.english.builtin import reasons_declined

    reasons = reasons_declined(checked)
    return Outcome(
        tuple(
            replace(diagnostic, hint=f"{reason} {_A_MODEL}" if reason else _READABLE)
            for diagnostic in waiting
            if (reason := reasons.get(diagnostic.place.span)) is not None
        )
    )
