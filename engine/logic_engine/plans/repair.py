"""The exact replanner: runs a plan, mends what the run finds, normalizes, and runs it again until nothing is left."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from logic_checker.diagnostics import listed
from logic_checker.formulas import Expr, conjuncts, negation, show
from logic_checker.premises import Premise
from logic_checker.theory import TypedPlan, TypedStep
from logic_engine.evidence.traces import StepState
from logic_engine.plans.changes import Change, changed
from logic_engine.plans.claims import StepClaim
from logic_engine.plans.deriving import StepWriter
from logic_engine.plans.graph import Graph, bits, cycle_edges, in_order, members
from logic_engine.plans.reasoner import Reasoner, is_step
from logic_engine.plans.running import Run
from logic_engine.plans.suppositions import undischarged
from logic_engine.words.readback import english_beside

# A round mends all the faults that no other one hides, so a plan needs only a few more than it has steps.
_SPARE_ROUNDS = 10


def repaired(reasoner: Reasoner, plan: TypedPlan, ignored: Collection[str] = ()) -> tuple[Run, list[Change]]:
    """The run of the repaired plan, and the edits. What the `ignored` codes would report is left as it is."""
    writer = StepWriter(reasoner, plan)
    changes = cycles_broken(plan)
    run = Run(reasoner, changed(plan, changes))
    for _ in range(2 * len(plan.steps) + _SPARE_ROUNDS):
        more = _corrections(run) or _supplies(run, writer) or discharging(run) or _ending(run, writer)
        if not more and "redundant-step" not in ignored:
            more = _prunings(run)
        if not more:
            break
        more += cycles_broken(changed(run.plan, more))
        changes += more
        run = Run(reasoner, changed(run.plan, more))
    if tidying := normalizing(run.plan, ignored):
        run = Run(reasoner, changed(run.plan, tidying))
    return run, net_changes(plan, run.plan, changes + tidying)


def cycles_broken(plan: TypedPlan) -> list[Change]:
    return [Change("DelEdge", edge, "it closes a cycle") for edge in cycle_edges(plan.steps)]


def normalizing(plan: TypedPlan, ignored: Collection[str] = ()) -> list[Change]:
    """The changes that break cycles, drop implied edges, and put the steps in an order in which they can run."""
    changes = cycles_broken(plan)
    steps = changed(plan, changes).steps
    graph = Graph(steps)
    for later in range(len(steps)) if "redundant-edge" not in ignored else ():
        for earlier in members(graph.implied[later]):
            reason = f"it is implied by way of `{steps[graph.detour(earlier, later)].label}`"
            changes.append(Change("DelEdge", (steps[earlier].label, steps[later].label), reason))
    if in_order(steps) != steps:
        changes.append(Change("Reorder", (), "each step now stands below those that it waits for"))
    return changes


def net_changes(old: TypedPlan, new: TypedPlan, changes: Sequence[Change]) -> list[Change]:
    """The changes that show between `old` and `new`: not those that later ones undid, or that undo earlier ones."""
    before, after = ({step.label: step for step in plan.steps} for plan in (old, new))

    def has(steps: dict[str, TypedStep], kind: str, first: str, second: str) -> bool:
        if kind.endswith("Edge"):
            return second in steps and first in steps[second].after
        return first in steps and second in steps[first].cites

    def lasts(change: Change) -> bool:
        match change.kind, change.labels:
            case "AddEdge" | "AddCitation", (first, second):
                return has(after, change.kind, first, second) and not has(before, change.kind, first, second)
            case "DelEdge" | "DropCitation", (first, second):
                is_kept = first in after and (second in after or change.kind == "DropCitation")
                return (
                    is_kept and has(before, change.kind, first, second) and not has(after, change.kind, first, second)
                )
            case "Discharge", (label, supposition):
                return label in after and supposition in after[label].discharges
            case "AddStep" | "InsertGuard" | "MendStep", (label, *_):
                return label in after
            case "DropStep" | "Merge", (*_, label):
                return label in before
        return True

    mended = {change.labels[0]: change.reason for change in changes if change.kind == "MendStep"}
    net = {(change.kind, change.labels): change for change in changes if lasts(change)}
    # A step that was mended and then dropped is known to its author only as it was.
    return [
        replace(change, reason=f"{mended[change.labels[-1]]}. Even so, {change.reason}")
        if change.kind in ("DropStep", "Merge") and change.labels[-1] in mended
        else change
        for change in net.values()
    ]


def _in_state(run: Run, state: StepState) -> list[tuple[StepClaim, TypedStep]]:
    return [(run.steps[at], run.plan.steps[at]) for at in run.graph.order if run.steps[at].state == state]


def _corrections(run: Run) -> list[Change]:
    """The changes that mend or drop wrong steps, and drop citations that the query is asked without.

    These are made before all others: once mended, a wrong step may be just what another one lacks.
    """
    without, reason = run.reasoner.question.without, f"`{run.plan.query}` is asked without it"
    cited = ((step.label, label) for step in run.plan.steps for label in step.cites if label in without)
    changes = [Change("DropCitation", labels, reason) for labels in cited]
    for claim, step in _in_state(run, "rule-misuse"):
        is_refuted = claim.slip and step.formula and claim.slip.meant == negation(step.formula)
        # An untranslated premise may be just what the step needs.
        if run.reasoner.theory.untranslated and not is_refuted:
            continue
        reason = f"{_quoted(step)} does not follow from the premises. {claim.slip.remark if claim.slip else ''}"
        changes.append(mending(claim, step) or Change("DropStep", (step.label,), reason.rstrip(". ")))
    return changes


def _supplies(run: Run, writer: StepWriter) -> list[Change]:
    """The changes that give each step with a missing prerequisite what it lacks."""
    lacking = _in_state(run, "missing-prerequisite")
    return [each for pair in lacking for each in _guards(run, *pair, writer) or prerequisites(run, *pair)]


def mending(claim: StepClaim, step: TypedStep) -> Change | None:
    """The change that replaces a wrong step's formula by what its author probably meant, if that was found."""
    if not (step.formula and claim.slip and claim.slip.meant):
        return None
    reason = f"{_quoted(step)} does not follow. {claim.slip.remark.rstrip('.')}"
    english = step.english
    if english and english == english_beside(step.formula):
        english = english_beside(claim.slip.meant)
    elif english:
        reason += ". Check that its English still fits"
    return Change("MendStep", (step.label,), reason, replace(step, formula=claim.slip.meant, english=english))


def prerequisites(run: Run, claim: StepClaim, step: TypedStep) -> list[Change]:
    """The edges and citations that a step lacks; none if it needs a premise that has no label."""
    if not all(need.is_labelled or is_step(need) for need in claim.needs):
        return []
    changes = []
    index = run.graph.index[step.label]
    for needed in run.indexes(claim.needs):
        label = run.plan.steps[needed].label
        changes += [Change("DelEdge", edge, f"`{label}` must come first") for edge in _edges_out(run, index, needed)]
        changes.append(Change("AddEdge", (label, step.label), f"`{step.label}` needs what `{label}` establishes"))
    for need in claim.needs:
        if not is_step(need):
            changes.append(Change("AddCitation", (step.label, need.label), f"`{step.label}` needs this premise"))
    return changes


def _edges_out(run: Run, start: int, end: int) -> Iterator[tuple[str, str]]:
    """The edges by which paths from `start` to `end` begin."""
    steps = run.plan.steps
    for index in members(run.graph.ancestors[end] | 1 << end):
        if start in run.graph.before[index]:
            yield steps[start].label, steps[index].label


def _guards(run: Run, claim: StepClaim, step: TypedStep, writer: StepWriter) -> list[Change]:
    """The changes that insert a step for each whole inference that `step` skips.

    The next round adds what it may still lack.
    """
    missing = [need for need in claim.needs if not is_step(need)]
    if len(missing) < 2 or step.discharges or not step.formula or not all(need.is_labelled for need in missing):
        return []
    index = run.graph.index[step.label]
    others = bits(other for other in run.indexes(claim.needs) if not run.graph.precedes(index, other))
    known = run.premises_of(claim.pool & run.true | others)
    steps = writer.steps_to(step.formula, known, [*claim.cited, *missing])
    wanted: set[str] = set()
    for new in reversed(steps):
        is_its_own = new.formula in (step.formula, *conjuncts(step.formula))
        if new.label in wanted or not (is_its_own or set(new.cites).issubset(step.cites)):
            wanted |= {new.label, *new.after}
    reason = f"`{step.label}` skips this inference"
    return [Change("InsertGuard", (new.label, step.label), reason, new) for new in steps if new.label in wanted]


def discharging(run: Run) -> list[Change]:
    """If the steps stop short, changes that let one of them discharge its open suppositions.

    It is the first step that draws a conclusion from a supposition and leaves it open.
    """
    graph = run.graph
    left = undischarged(graph) if run.unreached else 0
    for index in (index for index in graph.order if (graph.inside(left) & ~graph.suppositions) >> index & 1):
        claim, ending = run.steps[index], graph.under[index] & left
        if not (claim.stands and claim.goal):
            continue
        # The innermost supposition alone, or all of them, as the end of a proof by cases does.
        for ended in dict.fromkeys([1 << ending.bit_length() - 1, ending]):
            kept = run.suppositions(graph.under[index] & ~ended)
            attempt = run.reasoner.attempt(claim.goal, [*claim.lent, *kept, *run.premises_of(claim.pool & run.true)])
            concludes = claim.goal in run.aim.goals or bits(run.indexes(attempt.premises)) & graph.inside(ended)
            if attempt.status == "proved" and concludes:
                label, names = run.plan.steps[index].label, [run.plan.steps[at].label for at in members(ended)]
                return [Change("Discharge", (label, name), f"`{label}` holds without supposing it") for name in names]
    return []


def _ending(run: Run, writer: StepWriter) -> list[Change]:
    """The changes that add steps to reach the goals that the plan stops short of."""
    goals, known = [claim.goal for claim in run.unreached if claim.goal], run.premises_of(run.true & run.outright)
    if len(goals) == 1 and (step := _closing_step(run, goals[0], known, writer)):
        return [Change("AddStep", (step.label,), f"no step discharged {listed(step.discharges)}", step)]
    return [
        Change("AddStep", (step.label,), f"the steps did not yet reach `{show(goal)}`", step)
        for goal, steps in writer.endings(goals, known, states_each=run.aim.needs_no_premise)
        for step in steps
    ]


def _closing_step(run: Run, goal: Expr, known: Sequence[Premise], writer: StepWriter) -> TypedStep | None:
    """A step that gives the goal from what was shown under suppositions that are still open, and discharges them."""
    graph, left = run.graph, undischarged(run.graph)
    inner = run.premises_of(run.true & graph.inside(left) & graph.within(left))
    if not (inner and run.reasoner.follows(goal, [*known, *inner])):
        return None
    support = run.reasoner.least(goal, (), [*inner[::-1], *known])
    ended = bits(at for index in run.indexes(support) for at in members(graph.under[index]))
    discharges = tuple(run.plan.steps[at].label for at in members(ended))
    return replace(writer.step(goal, support), discharges=discharges) if ended else None


def _prunings(run: Run) -> list[Change]:
    """The changes that remove the redundant steps, and with them those that only they used."""
    if not any(claim.state == "redundant" for claim in run.steps):
        return []
    needed = {index for claim in run.targets for index in run.indexes(claim.used)}
    for index in reversed(run.graph.order):
        if index in needed:
            needed.update(run.indexes(run.steps[index].used), members(run.graph.closing(index)))
    kept = {(run.plan.steps[index].formula, run.graph.under[index]): run.plan.steps[index] for index in needed}
    return [
        pruning(step, kept.get((step.formula, run.graph.under[index])), run.plan.query)
        for index, step in reversed(list(enumerate(run.plan.steps)))
        if index not in needed
    ]


def pruning(step: TypedStep, twin: TypedStep | None, query: str) -> Change:
    """The change that removes a step: a merge if `twin` states the same from all that it uses, or else a drop."""
    if (
        twin
        and not twin.is_supposition
        and set(step.cites) <= set(twin.cites)
        and set(step.after) <= {twin.label, *twin.after}
    ):
        return Change("Merge", (twin.label, step.label), f"both state {_quoted(step)}")
    return Change("DropStep", (step.label,), f"`{query}` is settled without {_quoted(step)}")


def _quoted(step: TypedStep) -> str:
    return f"`{show(step.formula)}`" if step.formula else f"`{step.label}`"
