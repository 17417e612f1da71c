"""The editor's actions on a plan that need no solver. They work on a plan with a cycle too."""

from dataclasses import replace
from itertools import count

from logic_checker.checker import Checked
from logic_checker.formulas import TRUE
from logic_checker.theory import TypedPlan, TypedStep
from logic_engine.evidence.traces import Trace
from logic_engine.plans.changes import Change, changed
from logic_engine.plans.diagnosis import bare_trace
from logic_engine.plans.rewriting import find_plan, rewriting
from logic_engine.runtime.errors import LogicError
from logic_grammar.text import Edit

# With one of these, it is not clear which step precedes which.
_UNCLEAR = ("plan-matrix", "duplicate-name", "limit")


def plan_named(checked: Checked, label: str) -> TypedPlan:
    find_plan(checked, label)
    return next(plan for plan in checked.theory.plans if plan.label == label)


def has_matrix(checked: Checked, label: str) -> bool:
    return find_plan(checked, label)[1].matrix is not None


def unchecked_trace(checked: Checked, label: str) -> Trace:
    """The plan's shape alone, for a file that gets no answers."""
    block, statement = find_plan(checked, label)
    plan = plan_named(checked, label)
    # A label that is used twice stands for its first step.
    firsts = {step.label: (step, node) for step, node in zip(plan.steps[::-1], statement.steps[::-1], strict=True)}
    pairs = sorted(firsts.values(), key=lambda pair: pair[1].span)
    plan = replace(plan, steps=tuple(step for step, _ in pairs))
    trace = bare_trace(plan, "unchecked", "unchecked", "The plan is not run while the file has an error.")
    steps = (
        replace(step, formula=step.formula or (node.formula.span.of(block.text) if node.formula else ""))
        for step, (_, node) in zip(trace.steps, pairs, strict=True)
    )
    return replace(trace, steps=tuple(steps))


def convert(checked: Checked, label: str) -> tuple[Edit, ...]:
    """The edits that rewrite a plan's dependencies from `after` to a matrix, or back."""
    plan = _editable(checked, label)
    return rewriting(checked, plan, plan, as_matrix=not has_matrix(checked, label))


def add_step(checked: Checked, label: str, after: str | None = None) -> tuple[Edit, ...]:
    """A step `true`, to be overwritten, that comes directly after the step `after` or else the last one."""
    plan = _editable(checked, label)
    labels = [step.label for step in plan.steps]
    index = _index(plan, after) + 1 if after else len(labels)
    new_label = next(name for number in count(len(labels) + 1) if (name := f"s{number}") not in labels)
    step = TypedStep(new_label, TRUE, (), tuple(labels[index - 1 : index]), "", plan.place)
    return rewriting(checked, plan, replace(plan, steps=(*plan.steps[:index], step, *plan.steps[index:])))


def toggle_edge(checked: Checked, label: str, earlier: str, later: str) -> tuple[Edit, ...]:
    plan = _editable(checked, label)
    is_there = plan.steps[_index(plan, earlier)].label in plan.steps[_index(plan, later)].after
    return rewriting(checked, plan, changed(plan, [Change("DelEdge" if is_there else "AddEdge", (earlier, later), "")]))


def _index(plan: TypedPlan, label: str) -> int:
    labels = [step.label for step in plan.steps]
    if label not in labels:
        raise LogicError(f"The plan `{plan.label}` has no step `{label}`.")
    return labels.index(label)


def _editable(checked: Checked, label: str) -> TypedPlan:
    """The plan with this label. Raises `LogicError` if rewriting its dependencies would lose some of its text."""
    block, statement = find_plan(checked, label)
    after = {name.span.shifted(block.start) for step in statement.steps for name in step.after}
    for fault in checked.diagnostics:
        is_inside = block.start <= fault.place.span.start <= block.span.end
        if is_inside and (fault.code in _UNCLEAR or fault.place.span in after):
            raise LogicError(f"The plan `{label}` must be mended first. Line {fault.place.start.line}: {fault.message}")
    return plan_named(checked, label)
