"""Writes and repairs plans for the commands and the editor. The solving is done in a worker, which can be killed."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from logic_checker.checker import Checked
from logic_checker.codes import CODES
from logic_checker.formulas import fresh_name
from logic_checker.theory import Theory, TypedPlan, TypedStep
from logic_engine.evidence.traces import Trace
from logic_engine.plans.changes import Change
from logic_engine.plans.diagnosis import trace_of
from logic_engine.plans.editing import plan_named
from logic_engine.plans.reasoner import Reasoner
from logic_engine.plans.repair import repaired
from logic_engine.plans.rewriting import find_plan, insertion, rewriting
from logic_engine.plans.running import Run
from logic_engine.plans.tasks import seconds_for
from logic_engine.runtime.budget import Budget
from logic_engine.runtime.errors import LogicError
from logic_engine.runtime.worker import Worker, WorkerLostError
from logic_grammar.limits import MAX_PLAN_STEPS
from logic_grammar.text import Edit

T = TypeVar("T")

_SHAPE_CODES = ("plan-cycle", "plan-matrix")
REPAIRED_CODES = (
    *_SHAPE_CODES, "missing-prerequisite", "rule-misuse", "premature-termination", "redundant-step", "redundant-edge",
)  # fmt: skip
# A repair runs its plan several times.
_RUNS_PER_REPAIR = 3


class NoPlanError(LogicError):
    """The query has no answer that steps could reach."""


@dataclass(frozen=True)
class Revision:
    """`trace` is the run of `plan`, which `edits` put in the file. Its places are not those of the new text."""

    plan: TypedPlan
    edits: tuple[Edit, ...]
    changes: tuple[Change, ...]
    trace: Trace


def require_sound(checked: Checked) -> None:
    """Raises `LogicError` for a static error, which leaves the theory incomplete, unless it is in a plan's shape."""
    for fault in checked.diagnostics:
        if CODES[fault.code].is_static_error and fault.code not in _SHAPE_CODES:
            raise LogicError(f"The file must be mended first. Line {fault.place.start.line}: {fault.message}")


class PlanRunner:
    """Runs and repairs plans, the file's or any others, on the file's theory."""

    def __init__(self, checked: Checked, worker: Worker, timeout: float) -> None:
        require_sound(checked)
        self._theory = replace(checked.theory, plans=())
        self._worker = worker
        self._timeout = timeout

    def run(self, plan: TypedPlan) -> Trace:
        """Runs a plan, which must have no cycle."""
        return self._in_worker(_traced, plan, seconds_for(plan, self._timeout))

    def repair(self, plan: TypedPlan, ignored: Collection[str] = ()) -> tuple[TypedPlan, list[Change], Trace]:
        return self._in_worker(_repaired, plan, _RUNS_PER_REPAIR * seconds_for(plan, self._timeout), ignored)

    def _in_worker(self, work: Callable[..., T], plan: TypedPlan, seconds: float, *args: object) -> T:
        try:
            return self._worker.call(seconds, partial(_job, work), self._theory, plan, self._timeout, seconds, args)
        except WorkerLostError as error:
            raise LogicError(f"The plan `{plan.label}` is undecided: {error}.") from None


def _job(
    work: Callable[..., T], theory: Theory, plan: TypedPlan, timeout: float, seconds: float, args: tuple[object, ...]
) -> T:
    return work(Reasoner(theory, plan.query, timeout, Budget.of(seconds)), plan, *args)


def _traced(reasoner: Reasoner, plan: TypedPlan) -> Trace:
    return trace_of(Run(reasoner, plan))


def _repaired(reasoner: Reasoner, plan: TypedPlan, ignored: Collection[str]) -> tuple[TypedPlan, list[Change], Trace]:
    run, changes = repaired(reasoner, plan, ignored)
    return run.plan, changes, trace_of(run)


def empty_plan(checked: Checked, query: str) -> TypedPlan:
    """A plan for the query with no steps, and a label that the file does not have."""
    question = next((question for question in checked.theory.questions if question.label == query), None)
    if not question:
        raise LogicError(f"There is no query `{query}`.")
    if not question.is_translated:
        raise NoPlanError(f"`{query}` is not translated.")
    return TypedPlan(fresh_name(f"{query}_plan", set(checked.labels)), query, (), question.place)


def write_plan(checked: Checked, query: str, worker: Worker, timeout: float, *, as_matrix: bool = False) -> Revision:
    """A plan from the engine's proof: the repair of one that has no steps. Raises `NoPlanError` if there is none."""
    runner = PlanRunner(checked, worker, timeout)
    plan, _, trace = runner.repair(empty_plan(checked, query))
    if trace.state == "inconsistent" or (trace.is_sound and not plan.steps):
        raise NoPlanError(f"`{query}` gets no plan. {trace.message.removeprefix('The steps hold. ')}")
    if not trace.is_sound:
        raise LogicError(f"No plan for `{query}` was found. {trace.message}")
    labels = {step.label: f"s{number}" for number, step in enumerate(plan.steps, 1)}
    if any(old != new for old, new in labels.items()):
        trace = runner.run(plan := replace(plan, steps=tuple(_relabelled(step, labels) for step in plan.steps)))
    return Revision(plan, (insertion(checked, within_limit(plan), as_matrix),), (), trace)


def _relabelled(step: TypedStep, labels: Mapping[str, str]) -> TypedStep:
    after, discharges = (tuple(labels[each] for each in names) for names in (step.after, step.discharges))
    return replace(step, label=labels[step.label], after=after, discharges=discharges)


def replan(checked: Checked, label: str, worker: Worker, timeout: float) -> Revision:
    """Repairs the file's plan of this label. What could not be mended shows in the trace."""
    old = plan_named(checked, label)
    plan, changes, trace = PlanRunner(checked, worker, timeout).repair(
        old, find_plan(checked, label)[0].ignored_codes()
    )
    return revised(checked, plan, changes, trace)


def revised(checked: Checked, plan: TypedPlan, changes: list[Change], trace: Trace) -> Revision:
    """The revision that puts `plan` in the place of the file's plan of that label."""
    span = find_plan(checked, plan.label)[0].span
    faults = (fault for fault in checked.diagnostics if span.start <= fault.place.span.start <= span.end)
    if malformed := next((fault for fault in faults if fault.code == "plan-matrix"), None):
        changes = [Change("RewriteMatrix", (), malformed.message.rstrip(".")), *changes]
    edits = rewriting(checked, plan_named(checked, plan.label), within_limit(plan)) if changes else ()
    return Revision(plan, edits, tuple(changes), trace)


def within_limit(plan: TypedPlan) -> TypedPlan:
    if len(plan.steps) > MAX_PLAN_STEPS:
        raise LogicError(f"The plan for `{plan.query}` has {len(plan.steps):,} steps; the limit is {MAX_PLAN_STEPS:,}.")
    return plan
