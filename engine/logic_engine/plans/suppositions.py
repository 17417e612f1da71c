"""What a step under a supposition says, and the mistakes that only such steps can make."""

from collections.abc import Iterator, Sequence

from logic_checker.diagnostics import listed
from logic_checker.formulas import FALSE, Expr, Op, conjunction, negation, show
from logic_checker.premises import Premise
from logic_checker.theory import TypedPlan, TypedStep
from logic_engine.plans.graph import Graph, members
from logic_engine.plans.reasoner import Reasoner
from logic_engine.plans.slips import Slip


def conditional(supposed: Sequence[Premise], formula: Expr) -> Expr:
    """All that `formula` says under these suppositions."""
    return implication([premise.formula for premise in supposed], formula)


def implication(conditions: Sequence[Expr], formula: Expr) -> Expr:
    if not conditions:
        return formula
    return negation(conjunction(conditions)) if formula == FALSE else Op("->", (conjunction(conditions), formula))


def open_above(graph: Graph, index: int) -> int:
    """The suppositions above a step in the text that no step above it discharges. Of two cases, only the later."""
    still_open = 0
    for at in range(index if graph.suppositions else 0):
        if graph.suppositions >> at & 1:
            still_open = graph.under[at]
        still_open &= ~graph.discharges[at]
    return still_open


def undischarged(graph: Graph) -> int:
    """The suppositions that no step after them discharges."""
    left = graph.suppositions
    for discharges, ancestors in zip(graph.discharges, graph.ancestors, strict=True):
        left &= ~(discharges & ancestors)
    return left


def leaked(
    reasoner: Reasoner, plan: TypedPlan, graph: Graph, step: TypedStep, supposed: Sequence[Premise]
) -> Slip | None:
    """The slip of stating outside a supposition what was shown only under it, if this wrong step does that."""
    index = graph.index[step.label]
    for inner, left in _left_behind(graph, index):
        if step.formula and plan.steps[inner].formula == step.formula:
            suppositions = [plan.steps[at] for at in members(left)]
            names = listed([each.label for each in suppositions])
            remark = f"`{plan.steps[inner].label}` shows it only under the supposition{'s' * bool(suppositions[1:])} "
            meant = implication([each.formula for each in suppositions if each.formula], step.formula)
            if step.discharges and reasoner.from_theory(conditional(supposed, meant)).status == "proved":
                return Slip(f"{remark}{names}: `{show(meant)}` follows.", meant)
            return Slip(f"{remark}{names}, which is discharged.")
    return None


def _left_behind(graph: Graph, index: int) -> Iterator[tuple[int, int]]:
    """The ancestors that are under suppositions which this step is not, the last first, each with those."""
    for earlier in reversed(list(members(graph.ancestors[index] & ~graph.within(graph.under[index])))):
        yield earlier, graph.under[earlier] & ~graph.under[index]
