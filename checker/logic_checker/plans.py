"""The shape of a plan: its matrix, its suppositions, and that its steps do not wait for each other."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from logic_checker.diagnostics import Finding, counted
from logic_checker.semantics import Semantics
from logic_grammar import syntax
from logic_grammar.limits import MAX_PLAN_STEPS


def predecessors(plan: syntax.Plan) -> dict[str, list[str]]:
    """Each step's direct predecessors, from `after` and from as much of the matrix as can be read."""
    labels = [step.label.text for step in plan.steps]
    before: dict[str, list[str]] = {label: [] for label in labels}
    for step in plan.steps:
        before[step.label.text] += [name.text for name in step.after if name.text in before]
    for earlier, row in zip(labels, plan.matrix.rows if plan.matrix else (), strict=False):
        for later, cell in zip(labels, row.cells, strict=False):
            if isinstance(cell, syntax.Number) and cell.value == 1:
                before[later].append(earlier)
    return {label: list(dict.fromkeys(earlier)) for label, earlier in before.items()}


def shape_faults(plan: syntax.Plan) -> list[Finding]:
    """Errors for a plan that has too many steps, a malformed matrix, or steps that wait for each other in a cycle."""
    if len(plan.steps) > MAX_PLAN_STEPS:
        message = f"This plan has {len(plan.steps):,} steps; the limit is {MAX_PLAN_STEPS:,}."
        return [Finding("limit", message, plan.label.span)]
    if plan.matrix and (faults := list(_matrix_faults(plan, plan.matrix))):
        return faults
    try:
        TopologicalSorter(predecessors(plan)).prepare()
    except CycleError as error:
        cycle = error.args[1]
        step = next(step for step in plan.steps if step.label.text == cycle[0])
        message = f"These steps wait for each other: {' -> '.join(cycle)}."
        return [Finding("plan-cycle", message, step.label.span, "Remove one of these dependencies.")]
    return []


def supposition_faults(plan: syntax.Plan, semantics: Semantics) -> Iterator[Finding]:
    claims = {step.label.text for step in plan.steps if not step.is_supposition}
    for step in plan.steps:
        if step.is_supposition and semantics.fires_forwards:
            message = "Under `rules`, nothing follows from what a supposition would lead to."
            hint = "Put it in the query as a `given` line, or use `semantics classical`."
            yield Finding("not-a-rule", message, step.label.span, hint)
        for name in (name for name in step.discharges if name.text in claims):
            message = f"Expected a supposition, but `{name.text}` is an ordinary step."
            yield Finding("sort-mismatch", message, name.span, f"A supposition is written `suppose {name.text}: …`.")


def _matrix_faults(plan: syntax.Plan, matrix: syntax.Matrix) -> Iterator[Finding]:
    def fault(node: syntax.Node, message: str, hint: str = "") -> Finding:
        return Finding("plan-matrix", message, node.span, hint)

    size = len(plan.steps)
    if after := next((step.after[0] for step in plan.steps if step.after), None):
        yield fault(after, "This plan has both `after` and a matrix.", "Keep one of the two.")
    if len(matrix.rows) != size:
        yield fault(matrix, f"Expected {counted(size, 'row')}, one for each step, found {len(matrix.rows)}.")
        return
    for step, row in zip(plan.steps, matrix.rows, strict=True):
        if row.label != step.label:
            found = f"that of `{row.label.text}`" if row.label else "one with no label"
            hint = "Rows are in the order of the steps, and each starts with its step's label and `:`."
            yield fault(row.label or row, f"Expected the row of `{step.label.text}`, found {found}.", hint)
            return
    ragged = [row for row in matrix.rows if len(row.cells) != size]
    if ragged:
        message = f"Expected {counted(size, 'cell')}, one for each step, found {len(ragged[0].cells)}."
        yield fault(ragged[0], message, f"{counted(len(ragged), 'row')} need mending." if len(ragged) > 1 else "")
    for row in matrix.rows:
        for cell in row.cells:
            if not isinstance(cell, syntax.Number) or cell.value not in (0, 1):
                yield fault(
                    cell, f"Expected 0 or 1, found `{cell.text if isinstance(cell, syntax.Name) else cell.value}`."
                )
