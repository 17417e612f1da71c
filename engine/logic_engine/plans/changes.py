"""The edits that repair a plan. Each is a value that says what it does and why, whoever proposed it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from logic_checker.formulas import conjunction, conjuncts, show
from logic_checker.theory import TypedPlan, TypedStep
from logic_engine.plans.graph import in_order

Kind = Literal[
    "AddEdge", "DelEdge", "Merge", "InsertGuard", "AddStep", "DropStep", "MendStep", "AddCitation", "DropCitation",
    "Discharge", "Reorder", "RewriteMatrix",
]  # fmt: skip


@dataclass(frozen=True)
class Change:
    """One edit of a plan, with its reason. `step` is the one that is added, or the mended one.

    `labels` are the operands: (earlier, later), (kept, merged), (guard, guarded), (step, premise), (step, supposition)
    or (step,). A *guard* is a step for an inference that the guarded step skips.
    """

    kind: Kind
    labels: tuple[str, ...]
    reason: str
    step: TypedStep | None = None

    def __str__(self) -> str:
        operands = f"({', '.join(self.labels)})" if self.labels else ""
        if self.step and self.step.formula:
            cites = f" by {', '.join(self.step.cites)}" if self.step.cites and self.kind != "MendStep" else ""
            operands += f" `{'suppose ' * self.step.is_supposition}{show(self.step.formula)}{cites}`"
        return f"{self.kind}{operands}: {self.reason}"


def changed(plan: TypedPlan, changes: Iterable[Change]) -> TypedPlan:
    """The plan with the changes made. It may have a cycle."""
    steps = {step.label: step for step in plan.steps}
    for change in changes:
        steps = _applied(steps, change)
    return replace(plan, steps=tuple(steps.values()))


def _applied(steps: dict[str, TypedStep], change: Change) -> dict[str, TypedStep]:
    """The steps, by label, after one change. It may alter `steps` itself."""
    match change.kind, change.labels:
        case "AddEdge", (earlier, later):
            steps[later] = replace(steps[later], after=_union(steps[later].after, [earlier]))
        case "DelEdge", (earlier, later):
            steps[later] = replace(steps[later], after=_less(steps[later].after, earlier))
        case "AddCitation", (label, premise):
            steps[label] = replace(steps[label], cites=_union(steps[label].cites, [premise]))
        case "DropCitation", (label, premise):
            steps[label] = replace(steps[label], cites=_less(steps[label].cites, premise))
        case "Discharge", (label, supposition):
            steps[label] = replace(steps[label], discharges=_union(steps[label].discharges, [supposition]))
        case "MendStep", (label,) if change.step:
            steps[label] = replace(steps[label], formula=change.step.formula, english=change.step.english)
        case "AddStep", (label,) if change.step:
            steps[label] = change.step
        case "InsertGuard", (label, guarded) if change.step:
            steps[guarded] = replace(steps[guarded], after=_union(steps[guarded].after, [label]))
            ordered = list(steps.values())
            ordered.insert(list(steps).index(guarded), change.step)
            return {step.label: step for step in ordered}
        case "DropStep", (label,):
            gone = steps.pop(label)
            return _bypassed(steps, label, gone.after, gone.discharges)
        case "Merge", (kept, merged):
            steps[kept] = _merged(steps[kept], steps.pop(merged))
            return _bypassed(steps, merged, [kept])
        case "Reorder", _:
            return {step.label: step for step in in_order(list(steps.values()))}
    return steps


def _merged(kept: TypedStep, other: TypedStep) -> TypedStep:
    parts = dict.fromkeys(part for step in (kept, other) if step.formula for part in conjuncts(step.formula))
    is_same = kept.formula == other.formula
    return replace(
        kept,
        formula=kept.formula if is_same else conjunction(parts),
        english=kept.english if is_same else f"{kept.english} {other.english}".strip(),
        cites=_union(kept.cites, other.cites),
        after=_less(_union(kept.after, other.after), kept.label, other.label),
        discharges=_union(kept.discharges, other.discharges),
    )


def _bypassed(
    steps: dict[str, TypedStep], gone: str, instead: Iterable[str], ended: Sequence[str] = ()
) -> dict[str, TypedStep]:
    """Makes the steps that came after `gone` come after those `instead`, and discharge what it had `ended`.

    It alters `steps`, and returns it.
    """
    for label, step in steps.items():
        if gone in step.after:
            discharges = _union(step.discharges, () if step.is_supposition else ended)
            steps[label] = replace(step, after=_less(_union(step.after, instead), gone, label), discharges=discharges)
        elif gone not in step.discharges:
            continue
        steps[label] = replace(steps[label], discharges=_less(steps[label].discharges, gone))
    return steps


def _union(labels: Iterable[str], more: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*labels, *more)))


def _less(labels: Iterable[str], *gone: str) -> tuple[str, ...]:
    return tuple(label for label in labels if label not in gone)
