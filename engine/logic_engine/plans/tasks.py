"""The tasks that run a file's plans."""

from collections.abc import Iterator
from functools import partial

from logic_checker.checker import Checked
from logic_checker.diagnostics import Diagnostic
from logic_checker.theory import TypedPlan
from logic_engine.evidence.reports import MORE_TIME, Outcome, Task
from logic_engine.runtime.budget import Budget
from logic_engine.runtime.settings import Settings


def seconds_for(plan: TypedPlan, timeout: float) -> float:
    """The time for one query to answer the plan's, as much for its steps, and as much again for each hundred."""
    return timeout * (2 + len(plan.steps) // 100)


def plan_tasks(checked: Checked, settings: Settings) -> Iterator[Task]:
    for plan in checked.theory.plans:
        seconds = seconds_for(plan, settings.timeout)
        yield Task(seconds, partial(_run, checked, plan, settings), partial(_give_up, plan))


def _run(checked: Checked, plan: TypedPlan, settings: Settings, budget: Budget) -> Outcome:
    # Most files have no plan, and need not load any of this.
    from logic_engine.plans.diagnosis import diagnostics_of, redundant_edges, trace_of
    from logic_engine.plans.reasoner import Reasoner
    from logic_engine.plans.running import Run

    run = Run(Reasoner(checked.theory, plan.query, settings.timeout, budget, settings.engine), plan)
    return Outcome((*diagnostics_of(checked, run), *redundant_edges(checked, plan)), traces=(trace_of(run),))


def _give_up(plan: TypedPlan, reason: str) -> Outcome:
    from logic_engine.plans.diagnosis import bare_trace

    message = f"The plan `{plan.label}` is undecided: {reason}."
    trace = bare_trace(plan, "undecided", "undecided", message)
    return Outcome((Diagnostic("undecided", message, plan.place, MORE_TIME),), traces=(trace,))
