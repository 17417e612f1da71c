"""What happened when a plan was run. The fields are as the keys in `docs/reference/plans.md`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from logic_engine.evidence.traces import StepTrace, Trace


@dataclass(frozen=True)
class PlanStep:
    """`message` says why the `state` is not `holds`."""

    label: str
    formula: str | None
    english: str
    state: str
    message: str
    wave: int
    cites: tuple[str, ...]
    after: tuple[str, ...]
    used_premises: tuple[str, ...]
    used_steps: tuple[str, ...]
    redundant_after: tuple[str, ...]
    supposition: bool
    under: tuple[str, ...]
    discharges: tuple[str, ...]


@dataclass(frozen=True)
class Plan:
    """`answer` is the query's, if steps that hold establish it."""

    name: str
    query: str
    state: str
    message: str
    answer: str | None
    provisional: str | None
    steps: tuple[PlanStep, ...]


def public_plan(trace: "Trace") -> Plan:
    steps = tuple(map(_step, trace.steps))
    return Plan(trace.plan, trace.query, trace.state, trace.message, trace.answer, trace.provisional, steps)


def _step(step: "StepTrace") -> PlanStep:
    return PlanStep(
        step.label,
        step.formula or None,
        step.english,
        step.state,
        step.message,
        step.wave,
        step.cites,
        step.after,
        step.used_premises,
        step.used_steps,
        step.redundant_after,
        step.is_supposition,
        step.under,
        step.discharges,
    )
