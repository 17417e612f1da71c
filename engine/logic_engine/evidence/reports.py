"""What is asked of the analysis of one file, and what comes of it."""

from collections.abc import Callable, Mapping
from dataclasses import field, replace
from pathlib import Path

from logic_checker.diagnostics import Diagnostic, Place, Source
from logic_checker.theory import Theory
from logic_engine.evidence.results import Result
from logic_engine.evidence.traces import Trace
from logic_engine.runtime.budget import Budget
from logic_engine.runtime.files import Workspace, identity, relative_path
from logic_engine.runtime.settings import Settings
from logic_grammar.syntax import immutable
from logic_grammar.text import Span

# The hint of an `undecided` warning. It names the setting, since the editor has no flags.
MORE_TIME = "A longer `timeout` may settle it."


@immutable
class Outcome:
    diagnostics: tuple[Diagnostic, ...] = ()
    results: tuple[Result, ...] = ()
    traces: tuple[Trace, ...] = ()
    # False where a limit or a failure may have shaped the outcome, so that another run could give more.
    is_repeatable: bool = True


@immutable
class Task:
    """One piece of work for a solver, with a time limit and an outcome for when it is lost.

    `run` takes a budget of `seconds`. If it overruns or dies, `give_up` turns the reason into its outcome. One that
    `can_be_retried` may be given a short turn, whose outcome is thrown away unless it is repeatable.
    """

    seconds: float
    run: Callable[[Budget], Outcome]
    give_up: Callable[[str], Outcome]
    can_be_retried: bool = False


@immutable
class Request:
    """What to analyse, and how.

    `path` is shown as it is given. Text that is in no file goes in `workspace`, under a path of its own.
    """

    path: str
    settings: Settings = field(default_factory=Settings)
    workspace: Workspace = field(default_factory=Workspace)
    # For someone who watches the answers come: each question has a short turn before any has its whole time.
    easy_first: bool = False
    # The label of the one question to answer, with nothing else solved.
    only: str | None = None
    # With `only`: the theory that has that question, if it is not the file's own but that of one case of a table.
    theory: Theory | None = None
    # By `time.monotonic`, when all the tasks must have ended. Those that are left then are given up.
    deadline: float = float("inf")
    # Whether an audit also looks for dead and redundant premises, which takes most of its time.
    audits_idleness: bool = True


@immutable
class Report:
    path: str
    diagnostics: tuple[Diagnostic, ...] = ()
    results: tuple[Result, ...] = ()
    traces: tuple[Trace, ...] = ()
    # The texts that were read, by identity: the file first, then those that it includes.
    sources: Mapping[str, Source] = field(default_factory=dict)
    # From an including file and a path as written there, to the file that it led to, if any.
    includes: Mapping[tuple[str, str], str | None] = field(default_factory=dict)
    is_repeatable: bool = True

    @staticmethod
    def of_failure(path: str, code: str, message: str) -> "Report":
        diagnostic = Diagnostic(code, message, Source(identity(path), "").place(Span(0, 0)))
        return Report(path, (diagnostic,), is_repeatable=False)

    def shown_path(self, place: Place) -> str:
        """The file of a place, in the way that `path` was given: whole, or from the current folder."""
        if place.path == next(iter(self.sources), place.path):
            return self.path
        return place.path if Path(self.path).is_absolute() else relative_path(place.path)

    def extended(self, *outcomes: Outcome) -> "Report":
        """Returns the report with the outcomes added.

        A later result for the same question, such as one that has its proof, takes the earlier one's place. So does a
        later warning of the same untranslated English, which says what to do about it.
        """
        parts: list[Report | Outcome] = [self, *outcomes]
        found = enumerate(diagnostic for part in parts for diagnostic in part.diagnostics)
        diagnostics = {each.place if each.code == "untranslated" else number: each for number, each in found}.values()
        return replace(
            self,
            diagnostics=tuple(sorted(diagnostics, key=lambda diagnostic: diagnostic.place.span)),
            results=tuple({result.name: result for part in parts for result in part.results}.values()),
            traces=tuple(trace for part in parts for trace in part.traces),
            is_repeatable=all(part.is_repeatable for part in parts),
        )
