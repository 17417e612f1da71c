"""MatrixCoT: the model plans with a precedence matrix, executes the plan, reviews it, and executes its edits."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from logic_checker.checker import Checked, check
from logic_checker.diagnostics import Source
from logic_checker.formulas import TRUE, show
from logic_checker.theory import TypedPlan, TypedStep
from logic_engine.evaluation.methods.baselines import question_text, verdict_in
from logic_engine.evaluation.methods.trial import Response, Trial, is_askable
from logic_engine.evaluation.problems import question_blocks
from logic_engine.llm.replies import plain_lines, tagged
from logic_engine.plans.changes import Change, changed
from logic_engine.plans.graph import Graph
from logic_engine.plans.repair import normalizing
from logic_engine.plans.replies import read_changes, read_plan
from logic_engine.plans.revisions import PlanRunner, empty_plan
from logic_engine.plans.rewriting import labelling, plan_text
from logic_grammar import syntax
from logic_grammar.printer import print_statement
from logic_grammar.text import Edit, apply_edits

# A step before it is executed: `s2 by p1, p3: what it is to find out`.
_AIM = re.compile(r"\b(s\d+)((?:\s+(?:by|after)\s[\w\s,]*)?):+\s*(?=[^#]*[^\W\d])([^#]*)")
_WRONG = ("missing-prerequisite", "rule-misuse", "untranslated")
_MAX_STEPS = 60
_OPEN_ANSWER = "only the answer; for several questions, one for each in their order, with semicolons between"


@dataclass(frozen=True)
class _Execution:
    # Each step has the formula that it came to, if it came to one.
    plan: TypedPlan
    # What each step came to, as text.
    results: Mapping[str, str]
    verdict: str | None
    # The engine's findings, which only a checked run passes on to the model.
    findings: tuple[str, ...] = ()


def matrixcot(trial: Trial) -> Response:
    if trial.problem.grid:
        return Response(failure="unsupported")
    if not trial.setup.structure:
        verdict = _Planner(trial, _in_english(trial)).work().verdict
        return Response(verdict, failure="" if verdict else "no-answer-in-reply")
    trial.import_problem(in_english=True)
    trial.translate()
    solved = trial.solve()
    if not is_askable(checked := check(trial.source)):
        return solved
    trial.text = apply_edits(trial.text, [edit for _, edit in labelling(checked, checked.theory.premises).values()])
    last = _Planner(trial, _with_query(trial.source, is_open=trial.problem.is_open)).work()
    if last.plan.steps and not (trial.problem.is_choice or trial.problem.is_open):
        trial.text += f"\n{plan_text(last.plan, trial.setup.matrix)}\n"
    return trial.concluded(last.verdict, solved)


def _with_query(source: Source, *, is_open: bool) -> Checked:
    """A plan is for a claim. One that asks nothing stands in for any other question, so that the steps are checked."""
    block = question_blocks(source.text)[0]
    if isinstance(choice := block.statement, syntax.Question) and (is_open or choice.keyword == "choice"):
        query = replace(choice, keyword="query", formula=syntax.Truth(True), options=(), alternatives=())
        source = Source(source.path, apply_edits(source.text, [Edit(block.span, print_statement(query))]))
    return check(source)


def _in_english(trial: Trial) -> Checked:
    """A file that only gives the sentences labels, for the plan to cite."""
    facts = (f"fact p{number}: true\n" for number in range(1, len(trial.problem.sentences) + 1))
    return check(Source(trial.source.path, "".join([*facts, "query q: true\n"])))


class _Planner:
    """Until a step is executed its formula is `true`, and its English says what it is for."""

    def __init__(self, trial: Trial, checked: Checked) -> None:
        self._trial = trial
        self._setup = trial.setup
        self._checked = checked
        if trial.setup.structure:
            # A choice's own text has the options' formulas, which its stand-in lacks.
            statements = (block.statement for block in check(trial.source).document.blocks)
            context = "\n".join(map(print_statement, statements))
        else:
            context = "\n".join(f"p{number}: {each}" for number, each in enumerate(trial.problem.sentences, 1))
        self._problem = f"{context}\n\n{question_text(trial.problem)}"

    def work(self) -> _Execution:
        self._trial.visited = 0
        execution = self._executed(self._planned(), "")
        edited = self._replanned(execution) if self._setup.replan else None
        return self._executed(*edited) if edited else execution

    def _planned(self) -> TypedPlan:
        order = self._trial.options.prompts.render("matrix_rows" if self._setup.matrix else "matrix_none")
        text, aims = _with_placeholders(self._trial.ask("matrix_plan", problem=self._problem, order=order))
        empty = empty_plan(self._checked, self._checked.theory.questions[0].label)
        reply = read_plan(self._checked, empty, text, self._setup.matrix)
        self._trial.log += [f"Plan: {complaint}" for complaint in reply.complaints[:5]]
        return self._normalized(reply.plan, aims)

    def _normalized(self, plan: TypedPlan, aims: Mapping[str, str]) -> TypedPlan:
        if plan.steps[_MAX_STEPS:]:
            self._trial.log.append(f"Plan: only the first {_MAX_STEPS} of {len(plan.steps):,} steps are kept.")
        plan = changed(plan, [Change("DropStep", (step.label,), "") for step in plan.steps[_MAX_STEPS:]])
        steps = [replace(step, formula=TRUE, english=aims.get(step.label, step.english)) for step in plan.steps]
        if not self._setup.matrix:
            steps = [replace(s, after=()) for s in steps[:1]] + [
                replace(b, after=(a.label,)) for a, b in pairwise(steps)
            ]
        plan = replace(plan, steps=tuple(steps))
        return changed(plan, normalizing(plan))

    def _shown(self, plan: TypedPlan) -> str:
        def line(step: TypedStep) -> str:
            cites = f" by {', '.join(step.cites)}" if step.cites else ""
            after = f" after {', '.join(step.after)}" if step.after and self._setup.matrix else ""
            return f"{step.label}{cites}{after}: {step.english}"

        return "\n".join(line(plan.steps[index]) for index in Graph(plan.steps).order) or "(no steps)"

    def _executed(self, plan: TypedPlan, notes: str) -> _Execution:
        trial = self._trial
        form = "one formula in the names above" if self._setup.structure else "one short sentence"
        answer = _OPEN_ANSWER if trial.problem.is_open else "the letter of the right option"
        reply = trial.ask(
            "matrix_execute", problem=self._problem, plan=self._shown(plan), notes=notes, form=form, answer=answer
        )
        said = tagged(reply)
        results = {step.label: said.get(step.label.upper(), ["nothing"])[0][:1_000] for step in plan.steps}
        execution = _Execution(plan, results, verdict_in(reply, trial.problem))
        trial.visited = (trial.visited or 0) + len(plan.steps)
        trial.log += ["Executed:", *(f"  {line}" for line in self._trace(execution).splitlines())]
        return self._verified(execution) if self._setup.structure and plan.steps else execution

    def _verified(self, execution: _Execution) -> _Execution:
        """Check each step, and unless the run is unchecked, let the engine's replanner mend the wrong ones."""
        trial, plan = self._trial, execution.plan

        def typed(step: TypedStep) -> TypedStep:
            result = re.split(r"\s+(?:by|after)\s|:::", execution.results[step.label])[0].strip().removesuffix(".")
            mends = read_changes(self._checked, plan, f"MendStep {step.label}: {result}").changes
            formula = mends[0].step.formula if mends and mends[0].step else None
            # A bare `true` follows from anything, and establishes nothing.
            return replace(step, formula=None if formula == TRUE else formula)

        plan = replace(plan, steps=tuple(map(typed, plan.steps)))
        with trial.workers.worker() as worker:
            runner = PlanRunner(self._checked, worker, trial.options.settings.timeout)
            wrong = []
            for step in runner.run(plan).steps:
                if not trial.judge(step.state not in _WRONG, finding := f"{step.state}: {step.message}"):
                    wrong.append(finding)
            if not wrong:
                return replace(execution, plan=plan)
            plan = changed(plan, [Change("DropStep", (step.label,), "") for step in plan.steps if not step.formula])
            plan, _, _ = runner.repair(plan, ignored=("redundant-step",))
        results = {step.label: show(step.formula) if step.formula else "nothing" for step in plan.steps}
        return _Execution(plan, results, execution.verdict, tuple(wrong))

    def _trace(self, execution: _Execution) -> str:
        results = (f"{label} came to: {result}" for label, result in execution.results.items())
        letters = (each.letter for each in self._trial.problem.options if each.verdict == execution.verdict)
        letter = next(letters, execution.verdict or "none")
        mended = [f"The checker has mended this: {finding}" for finding in execution.findings]
        return "\n".join([self._shown(execution.plan), *results, *mended, f"Provisional answer: {letter}"])

    def _replanned(self, execution: _Execution) -> tuple[TypedPlan, str] | None:
        """The edited plan, and what its second execution should know of the first; or nothing, if the first stands.

        It stands if the review changed nothing, unless it gave no answer or the checker has mended its steps.
        """
        trace = self._trace(execution)
        edges = self._trial.options.prompts.render("matrix_edges") if self._setup.matrix else ""
        text, aims = _with_placeholders(
            self._trial.ask("matrix_replan", problem=self._problem, trace=trace, edges=edges)
        )
        reviewed = self._normalized(execution.plan, {})
        reply = read_changes(self._checked, reviewed, text)
        added = {change.labels[0] for change in reply.changes if change.step}
        edits = [f"Edit: {change.kind}({', '.join(change.labels)}): {change.reason}" for change in reply.changes]
        self._trial.log += edits or ["No edit."]
        plan = self._normalized(reply.plan, {label: aim for label, aim in aims.items() if label in added})
        if plan == reviewed and execution.verdict and not execution.findings:
            return None
        return plan, "\n".join(["An earlier execution, before the plan was edited:", trace, *edits])


def _with_placeholders(reply: str) -> tuple[str, dict[str, str]]:
    """The reply as the engine reads plans, with a formula in each step; and what each step is for."""
    aims: dict[str, str] = {}

    def replaced(step: re.Match[str]) -> str:
        aims.setdefault(step[1], " ".join(step[3].split())[:300])
        return f"{step[1]}: true{step[2]} "

    return "\n".join(_AIM.sub(replaced, line, count=1) for line in plain_lines(reply)), aims
