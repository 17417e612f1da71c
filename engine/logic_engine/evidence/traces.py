"""What happened when a plan was run."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal

from logic_checker.diagnostics import Place

# `blocked`: the step itself is in order, but it rests on one that is not.
# `inconsistent`: it follows, and so does its negation.
StepState = Literal[
    "holds", "redundant", "missing-prerequisite", "rule-misuse", "blocked",
    "inconsistent", "undecided", "untranslated", "unchecked",
]  # fmt: skip
# `open`: the steps hold, and the query has no answer that they could reach.
PlanState = Literal["holds", "open", "fails", "premature-termination", "inconsistent", "undecided", "unchecked"]


@dataclass(frozen=True, slots=True)
class StepTrace:
    """What came of checking one step. `place` is that of its label, and waves count from 1."""

    label: str
    formula: str
    english: str
    place: Place
    wave: int
    cites: tuple[str, ...]
    after: tuple[str, ...]
    state: StepState
    # Why the state is not `holds`.
    message: str = ""
    used_premises: tuple[str, ...] = ()
    used_steps: tuple[str, ...] = ()
    # Those of `after` that already precede the step by way of others.
    redundant_after: tuple[str, ...] = ()
    is_supposition: bool = False
    discharges: tuple[str, ...] = ()
    # The suppositions that it is under, apart from itself.
    under: tuple[str, ...] = ()

    @property
    def heading(self) -> str:
        return f"{'suppose ' * self.is_supposition}{self.label}: {self.formula or self.english}"


@dataclass(frozen=True)
class Trace:
    """`steps` are in the order of the text. `answer` is the query's, if steps that hold establish it."""

    plan: str
    query: str
    place: Place
    steps: tuple[StepTrace, ...]
    state: PlanState
    message: str
    answer: str | None = None
    # In place of `answer` while an untranslated premise may change it, if nothing else is amiss.
    provisional: str | None = None
    # Whether `message` tells of an assumption, a second reading or anything else that the answer depends on.
    is_doubtful: bool = False

    @property
    def is_sound(self) -> bool:
        return self.state in ("holds", "open") or self.provisional is not None


def place_json(place: Place) -> dict[str, int]:
    start, end = place.start, place.end
    return {"line": start.line, "column": start.column, "end_line": end.line, "end_column": end.column}


def trace_json(trace: Trace) -> dict[str, Any]:
    """`docs/reference/plans.md` gives the keys."""
    steps = [
        {
            "label": step.label,
            "formula": step.formula or None,
            "english": step.english,
            "wave": step.wave,
            "cites": list(step.cites),
            "after": list(step.after),
            "redundant_after": list(step.redundant_after),
            "supposition": step.is_supposition,
            "under": list(step.under),
            "discharges": list(step.discharges),
            "used_premises": list(step.used_premises),
            "used_steps": list(step.used_steps),
            "state": step.state,
            "message": step.message,
            **place_json(step.place),
        }
        for step in trace.steps
    ]
    head = {"name": trace.plan, "query": trace.query, "state": trace.state, "message": trace.message}
    return {
        **head,
        "answer": trace.answer,
        "provisional": trace.provisional,
        **place_json(trace.place),
        "steps": steps,
    }


def in_waves(trace: Trace) -> list[list[StepTrace]]:
    ordered = sorted(trace.steps, key=lambda step: step.wave)
    return [list(steps) for _, steps in groupby(ordered, key=lambda step: step.wave)]


def trace_lines(trace: Trace) -> list[str]:
    lines = [f"plan {trace.plan} for {trace.query}: {trace.state}"]
    for wave in in_waves(trace):
        lines.append(f"  wave {wave[0].wave}")
        for step in wave:
            used = ", ".join(step.used_premises + step.used_steps)
            outcome = f"{step.state}, from {used}" if used else step.state
            outcome += f"; under {', '.join(step.under)}" if step.under else ""
            outcome += f"; discharges {', '.join(step.discharges)}" if step.discharges else ""
            lines.append(f"    {step.heading}  [{outcome}]")
            if step.message:
                lines.append(f"      {step.message}")
    return [*lines, f"  {trace.message}"]
