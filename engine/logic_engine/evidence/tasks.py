"""The unit of work that needs a solver, and so has a time limit."""

from collections.abc import Callable
from dataclasses import dataclass

from logic_checker.diagnostics import Diagnostic
from logic_engine.evidence.results import Result
from logic_engine.evidence.traces import Trace
from logic_engine.runtime.budget import Budget

# The hint of an `undecided` warning. It names the setting, since the editor has no flags.
MORE_TIME = "A longer `timeout` may settle it."


@dataclass(frozen=True)
class Outcome:
    diagnostics: tuple[Diagnostic, ...] = ()
    results: tuple[Result, ...] = ()
    traces: tuple[Trace, ...] = ()
    # False where a limit or a failure may have shaped the outcome, so that another run could give more.
    is_repeatable: bool = True


@dataclass(frozen=True)
class Task:
    """`run` takes a budget of `seconds`. If it overruns or dies, `give_up` turns the reason into its outcome.

    One that `can_be_retried` may be given a short turn, whose outcome is thrown away unless it is repeatable.
    """

    seconds: float
    run: Callable[[Budget], Outcome]
    give_up: Callable[[str], Outcome]
    can_be_retried: bool = False
