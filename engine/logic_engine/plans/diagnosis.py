"""Puts a run into words: its trace, and its diagnostics with their fixes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from logic_checker.checker import Checked
from logic_checker.diagnostics import Diagnostic, Fix, Place, Related, counted, listed
from logic_checker.formulas import Bind, Expr, Op, show
from logic_checker.premises import Premise
from logic_checker.theory import TypedPlan, TypedStep
from logic_engine.evidence.reports import MORE_TIME
from logic_engine.evidence.results import show_answer
from logic_engine.evidence.traces import PlanState, StepState, StepTrace, Trace
from logic_engine.plans.changes import Change, changed
from logic_engine.plans.claims import StepClaim
from logic_engine.plans.graph import Graph, members, without_cycles
from logic_engine.plans.reasoner import is_step, rests_on_situations, step_labels
from logic_engine.plans.repair import cycles_broken, discharging, mending, prerequisites, pruning
from logic_engine.plans.rewriting import find_plan, rewriting
from logic_engine.plans.running import Run
from logic_engine.plans.suppositions import undischarged
from logic_engine.wording.explain import as_notes, attempt_lines, indented
from logic_engine.wording.proof_lines import premise_lines

# Each fix costs a pass over the plan's text. `logic replan` makes them all at once.
_MAX_FIXES = 10
_MAX_NAMED = 8
_REPORTED = {
    "missing-prerequisite": "missing-prerequisite",
    "rule-misuse": "rule-misuse",
    "redundant": "redundant-step",
    "undecided": "undecided",
}


def bare_trace(plan: TypedPlan, state: PlanState, step_state: StepState, message: str) -> Trace:
    """The trace of a plan that was not run, and so may have a cycle. Each step has `step_state`."""
    graph = Graph(without_cycles(plan.steps))
    steps = (
        StepTrace(
            step.label,
            show(step.formula) if step.formula else "",
            step.english,
            step.place,
            graph.waves[index],
            step.cites,
            step.after,
            step_state,
            redundant_after=tuple(plan.steps[earlier].label for earlier in members(graph.implied[index])),
            is_supposition=step.is_supposition,
            discharges=step.discharges,
            under=tuple(plan.steps[at].label for at in members(graph.under[index]) if at != index),
        )
        for index, step in enumerate(plan.steps)
    )
    return Trace(plan.label, plan.query, plan.place, tuple(steps), state, message)


def trace_of(run: Run) -> Trace:
    state, message = _outcome(run)
    bare = bare_trace(run.plan, state, "unchecked", message)
    steps = (
        replace(
            traced,
            state=claim.state,
            message=" ".join(filter(None, _remarks(run, claim, step))),
            used_premises=tuple(premise.label for premise in claim.used if not is_step(premise)),
            used_steps=step_labels(claim.used),
        )
        for traced, claim, step in zip(bare.steps, run.steps, run.plan.steps, strict=True)
    )
    is_doubtful = run.aim.weighed.provisional is not None or any(_doubts(run))
    trace, answer = replace(bare, steps=tuple(steps), is_doubtful=is_doubtful), show_answer(run.aim.result.answer)
    if run.aim.result.doubt or not all(claim.stands for claim in run.targets):
        return trace
    if run.aim.weighed.provisional is None:
        return replace(trace, answer=answer if run.targets else None)
    return replace(trace, provisional=answer if all(claim.stands for claim in run.steps) else None)


def _outcome(run: Run) -> tuple[PlanState, str]:
    """The state of the plan as a whole, and a message that explains it."""
    query, result = run.plan.query, run.aim.result
    if run.aim.is_inconsistent:
        return "inconsistent", "The premises conflict, so every step follows and none shows anything."
    pairs = list(zip(run.plan.steps, run.steps, strict=True))
    if faulty := [step.label for step, claim in pairs if claim.state in ("missing-prerequisite", "rule-misuse")]:
        return "fails", f"It goes wrong at {_some(faulty)}."
    if run.unreached:
        return "premature-termination", " ".join(_early_end(run))
    if unchecked := [step.label for step, claim in pairs if not claim.stands]:
        return "undecided", f"{_some(unchecked)} could not be checked."
    if result.answer == "undecided":
        return "undecided", f"The steps hold, but `{query}` is undecided: {result.doubt}."
    if result.doubt:
        return "undecided", f"The steps hold, but the premises were not shown to be consistent: {result.doubt}."
    if doubtful := next((claim.attempt for claim in run.targets if not claim.stands and claim.attempt), None):
        return "undecided", f"Whether the steps settle `{query}` is undecided: {doubtful.reason}."
    answer, weighed = show_answer(result.answer), run.aim.weighed
    if weighed.provisional is not None:
        why = f"{weighed.doubt}. From the rest it is `{answer}`"
        return "undecided", " ".join([f"The steps hold. `{query}` is undecided: {why}.", *_doubts(run)])
    if not run.targets:
        return "open", " ".join([f"The steps hold. `{query}` is `{answer}`, which no steps can show.", *_doubts(run)])
    with_situations = rests_on_situations(result, run.reasoner.question)
    shown = "With the situations that `logic solve` prints, the steps" if with_situations else "The steps"
    return "holds", " ".join([f"{shown} show that `{query}` is `{answer}`.", *_doubts(run)])


def _doubts(run: Run) -> Iterator[str]:
    if left_open := _left_open(run):
        yield left_open
    used = (premise for claim in run.steps if claim.state != "redundant" for premise in claim.used)
    if assumed := list(dict.fromkeys(premise.label for premise in used if premise.is_assumption)):
        yield f"They assume {_some(assumed)}."
    if reread := list(dict.fromkeys(each.label for each in run.aim.weighed.alternatives)):
        yield f"The answer depends on how {_some(reread)} {'are' if reread[1:] else 'is'} read."


def _some(labels: Sequence[str]) -> str:
    more = f" (and {counted(len(labels) - _MAX_NAMED, 'other')})" if len(labels) > _MAX_NAMED else ""
    return listed(labels[:_MAX_NAMED]) + more


def _named(premises: Sequence[Premise]) -> str:
    steps, others = step_labels(premises), [premise.label for premise in premises if not is_step(premise)]
    kinds = (("step", steps), ("premise", others))
    return ", and ".join(f"the {kind}{'s' * (len(labels) > 1)} {_some(labels)}" for kind, labels in kinds if labels)


def _label_hint(premises: Sequence[Premise]) -> str:
    bare = [each.label for each in premises if not (each.is_labelled or is_step(each))]
    return f"Only a premise with a label can be cited: give one to {_some(bare)}." if bare else ""


def _remarks(run: Run, claim: StepClaim, step: TypedStep) -> tuple[str, str]:
    """What is the matter with a step, and a hint."""
    name = f"`{step.label}`"
    match claim.state:
        case "missing-prerequisite":
            message = f"{name} does not follow from what it may use: it also needs {_named(claim.needs)}."
            return message, _label_hint(claim.needs)
        case "rule-misuse" if not claim.attempt:
            return f"{name} does not follow from what it may use.", _misuse_hint(run, claim, step)
        case "rule-misuse":
            premises = "translated premises" if run.reasoner.theory.untranslated else "premises"
            premises += f" and its supposition{'s' * bool(claim.supposed[1:])}" if claim.supposed else ""
            return f"{name} does not follow, even from all the {premises}.", _misuse_hint(run, claim, step)
        case "redundant":
            return f"The plan does not need {name}.", "Remove it."
        case "blocked":
            return f"{name} waits for `{claim.culprit}`, which is not established.", ""
        case "undecided" if claim.attempt:
            return f"Whether {name} follows is undecided: {claim.attempt.reason}.", MORE_TIME
        case "untranslated":
            return f"{name} has no formula yet.", ""
        case "inconsistent" if not run.aim.is_inconsistent:
            return f"{name} follows, but so does its negation.", ""
    return "", ""


def _misuse_hint(run: Run, claim: StepClaim, step: TypedStep) -> str:
    theory, question = run.reasoner.theory, run.reasoner.question
    hints = [claim.slip.remark] if claim.slip else []
    hints += [f"It follows from another reading of `{label}`." for label in _misread(run, claim, step)]
    if left_out := [label for label in step.cites if label in question.without]:
        hints.append(f"`{question.label}` is asked without {listed(left_out)}.")
    if theory.semantics.fires_forwards and _is_conditional(step.formula):
        hints.append("Under `rules`, `A -> B` in a step says that `not A` or `B` is derived. Cite a rule to use it.")
    if theory.untranslated:
        hints.append(f"{counted(len(theory.untranslated), 'untranslated premise')} could not be used.")
    return " ".join(hints)


def _misread(run: Run, claim: StepClaim, step: TypedStep) -> Iterator[str]:
    """The labels of the premises that the step may use, and from whose `alternative` it would follow."""
    steps = [*claim.supposed, *run.premises_of(claim.pool & run.true)]
    # Any premise may bear on a closed predicate or an exception, cited or not.
    for premise in claim.cited if run.reasoner.theory.is_monotonic else run.reasoner.premises:
        readers = (run.reasoner.rereading(premise.label, other) for other in premise.alternatives)
        if claim.goal and any(each.follows(claim.goal, [*each.cited_by(step), *steps]) for each in readers):
            yield premise.label


def _is_conditional(formula: Expr | None) -> bool:
    return (
        _is_conditional(formula.body) if isinstance(formula, Bind) else isinstance(formula, Op) and formula.op == "->"
    )


def _left_open(run: Run) -> str:
    labels = [run.plan.steps[index].label for index in members(undischarged(run.graph))]
    return f"No step discharges the supposition{'s' * bool(labels[1:])} {_some(labels)}." if labels else ""


def _early_end(run: Run) -> tuple[str, str]:
    """The message and the hint for a plan whose steps stop short of the answer."""
    unreached = run.unreached
    goals = _some([show(claim.goal) for claim in unreached if claim.goal])
    so_far = "" if run.aim.weighed.provisional is None else " from the translated premises"
    message = (
        f"`{run.plan.query}` is `{show_answer(run.aim.result.answer)}`{so_far}, but the steps stop short of {goals}."
    )
    if left_open := _left_open(run):
        return f"{message} {left_open}", "What is shown under a supposition counts only once a step `discharges` it."
    if run.aim.needs_no_premise:
        return message, "That needs no premise: add a step that states it."
    needs = dict.fromkeys(premise for claim in unreached for premise in claim.needs)
    return message, _label_hint(list(needs)) or "Add the steps that lead there."


def diagnostics_of(checked: Checked, run: Run) -> Iterator[Diagnostic]:
    plan = run.plan
    reported = [(claim, step) for claim, step in zip(run.steps, plan.steps, strict=True) if claim.state in _REPORTED]
    for number, (claim, step) in enumerate(reported):
        message, hint = _remarks(run, claim, step)
        related = tuple(Related(need.place, f"`{step.label}` needs this.") for need in claim.needs[:_MAX_NAMED])
        fixes = _fixes(checked, plan, _remedy(run, claim, step)) if number < _MAX_FIXES else ()
        yield Diagnostic(_REPORTED[claim.state], message, step.place, hint, _notes(claim), related, fixes)
    if run.unreached:
        (message, hint), changes = _early_end(run), discharging(run)
        title = (
            f"Let `{changes[0].labels[0]}` discharge {_some([each.labels[1] for each in changes])}" if changes else ""
        )
        place, fixes = plan.steps[-1].place if plan.steps else plan.place, _fixes(checked, plan, (title, changes))
        yield Diagnostic("premature-termination", message, place, hint, fixes=fixes)
    elif any(claim.state == "undecided" for claim in run.targets):
        yield Diagnostic("undecided", f"Whether the steps settle `{plan.query}` is undecided.", plan.place, MORE_TIME)


def _notes(claim: StepClaim) -> tuple[str, ...]:
    if claim.state == "rule-misuse" and claim.attempt:
        return as_notes(attempt_lines(claim.attempt))
    needs = [replace(each, label=(*step_labels([each]), each.label)[0]) for each in claim.needs]
    return as_notes(indented(premise_lines(needs)))


def _remedy(run: Run, claim: StepClaim, step: TypedStep) -> tuple[str, list[Change]]:
    """The title of a fix, and its edits if there is one."""
    if claim.state == "missing-prerequisite" and claim.needs:
        return f"Let `{step.label}` use {_named(claim.needs)}", prerequisites(run, claim, step)
    if claim.slip and claim.slip.meant and (mend := mending(claim, step)):
        return f"Change to `{show(claim.slip.meant)}`", [mend]
    return f"Remove `{step.label}`", [pruning(step, None, run.plan.query)] if claim.state == "redundant" else []


def _fixes(checked: Checked, plan: TypedPlan, remedy: tuple[str, list[Change]]) -> tuple[Fix, ...]:
    title, changes = remedy
    if not changes or cycles_broken(new := changed(plan, changes)):
        return ()
    return (Fix(title, rewriting(checked, plan, new)),)


def redundant_edges(checked: Checked, plan: TypedPlan) -> Iterator[Diagnostic]:
    """A diagnostic for each step with dependencies that others imply. A full matrix has too many for one each."""
    graph = Graph(plan.steps)
    for number, later in enumerate(index for index, implied in enumerate(graph.implied) if implied):
        implied = list(members(graph.implied[later]))
        label, labels = plan.steps[later].label, [plan.steps[index].label for index in implied]
        way = f"by way of `{plan.steps[graph.detour(implied[0], later)].label}`" if len(implied) == 1 else "indirectly"
        changes = [Change("DelEdge", (earlier, label), way) for earlier in labels]
        title = f"Remove the redundant {'dependency' if len(labels) == 1 else 'dependencies'} of `{label}`"
        fixes = _fixes(checked, plan, (title, changes)) if number < _MAX_FIXES else ()
        place = _edge_place(checked, plan, implied[0], later)
        yield Diagnostic("redundant-edge", f"`{label}` already comes after {_some(labels)}, {way}.", place, fixes=fixes)


def _edge_place(checked: Checked, plan: TypedPlan, earlier: int, later: int) -> Place:
    block, statement = find_plan(checked, plan.label)
    if statement.matrix:
        span = statement.matrix.rows[earlier].cells[later].span
    else:
        span = next(name.span for name in statement.steps[later].after if name.text == plan.steps[earlier].label)
    return checked.source.place(span.shifted(block.start))
