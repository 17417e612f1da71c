"""Plan and replan: write a file's plans, repair them, or draw them."""

from dataclasses import dataclass, field

from logic_checker.checker import Checked
from logic_checker.diagnostics import Source, counted
from logic_engine.llm.prompts import Prompts
from logic_engine.operations.session import Session
from logic_engine.plans.by_model import DEFAULT_ROUNDS, ModelPlanner
from logic_engine.plans.drawing import as_dot, as_mermaid
from logic_engine.plans.editing import unchecked_trace
from logic_engine.plans.revisions import NoPlanError, PlanRunner, Revision, replan, require_sound, write_plan
from logic_engine.plans.rewriting import plan_text
from logic_engine.runtime.errors import LogicError
from logic_engine.runtime.worker import Worker
from logic_grammar.text import Edit, apply_edits

DRAWINGS = {"mermaid": as_mermaid, "dot": as_dot}


@dataclass
class Planned:
    """What came of the work on one file. `shown` has each plan, repair or drawing as text."""

    source: Source
    revisions: list[Revision] = field(default_factory=list)
    shown: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    has_failed: bool = False

    @property
    def edits(self) -> list[Edit]:
        return [edit for revision in self.revisions for edit in revision.edits]

    @property
    def text(self) -> str:
        return apply_edits(self.source.text, self.edits)

    def fail(self, message: object) -> None:
        self.has_failed = True
        self.remarks.append(str(message))


@dataclass(frozen=True)
class Planner:
    """Writes, repairs and draws one file's plans, by the session's model if it has one and else by the engine.

    `timeout` is for one search.
    """

    checked: Checked
    timeout: float
    session: Session
    prompts: Prompts | None = None
    rounds: int = DEFAULT_ROUNDS

    def __post_init__(self) -> None:
        require_sound(self.checked)

    def write(self, query: str, *, as_matrix: bool = False) -> Revision:
        with self.session.workers.worker() as worker:
            if model := self._model(worker):
                return model.write_plan(query, as_matrix=as_matrix)
            return write_plan(self.checked, query, worker, self.timeout, as_matrix=as_matrix)

    def repair(self, label: str) -> Revision:
        with self.session.workers.worker() as worker:
            model = self._model(worker)
            return model.replan(label) if model else replan(self.checked, label, worker, self.timeout)

    def write_all(self, query: str | None = None, *, as_matrix: bool = False) -> Planned:
        """Writes a plan for each query that has none, or only for `query`. One failure does not stop the rest."""
        done = Planned(self.checked.source)
        if not (queries := [query] if query else self._unplanned()):
            done.remarks.append("There is no query that lacks a plan.")
        done.revisions = self._new_plans(queries, done, as_matrix, is_named=bool(query))
        done.shown = [plan_text(revision.plan, as_matrix) for revision in done.revisions]
        return done

    def repair_all(self, label: str | None = None) -> Planned:
        """Repairs each plan, or only the one with `label`."""
        done = Planned(self.checked.source)
        if not (labels := [label] if label else [plan.label for plan in self.checked.theory.plans]):
            done.remarks.append("There is no plan. `logic plan` writes one.")
        for each in labels:
            try:
                done.revisions.append(revision := self.repair(each))
            except LogicError as error:
                done.fail(error)
                continue
            trace = revision.trace
            done.has_failed |= not trace.is_sound
            left = [step.message for step in trace.steps if step.message and step.state != "blocked"]
            heading = f"{each}: {counted(len(revision.changes), 'edit') if revision.changes else 'no edits'}"
            done.shown.append("\n  ".join([heading, *map(str, revision.changes), *left, trace.message]))
        return done

    def draw(self, drawing: str, query: str | None = None, *, as_matrix: bool = False) -> Planned:
        """Draws the plans, or those for `query`. A query with none is drawn with the one that would be written."""
        checked, done, traces = self.checked, Planned(self.checked.source), []
        with self.session.workers.worker() as worker:
            runner = PlanRunner(checked, worker, self.timeout)
            for plan in (plan for plan in checked.theory.plans if query in (None, plan.query)):
                try:
                    traces.append(
                        unchecked_trace(checked, plan.label) if checked.has_static_error else runner.run(plan)
                    )
                except LogicError as error:
                    done.fail(error)
        unplanned = self._unplanned() if not query else [] if traces or done.has_failed else [query]
        traces += [revision.trace for revision in self._new_plans(unplanned, done, as_matrix, is_named=bool(query))]
        if not traces and not done.remarks:
            done.remarks.append("There is no plan to draw.")
        done.shown += map(DRAWINGS[drawing], traces)
        return done

    def _model(self, worker: Worker) -> ModelPlanner | None:
        if not (chat := self.session.chat):
            return None
        return ModelPlanner(self.checked, chat, worker, self.timeout, self.prompts or Prompts(), self.rounds)

    def _unplanned(self) -> list[str]:
        theory = self.checked.theory
        planned = {plan.query for plan in theory.plans}
        return [each.label for each in theory.questions if each.label not in planned]

    def _new_plans(self, queries: list[str], done: Planned, as_matrix: bool, is_named: bool) -> list[Revision]:
        """Returns a plan for each query that can have one, and records the remarks and failures in `done`.

        `NoPlanError` is a failure only if the user asked for that query, which `is_named` says.
        """
        revisions: list[Revision] = []
        for query in queries:
            try:
                revisions.append(revision := self.write(query, as_matrix=as_matrix))
            except LogicError as error:
                done.remarks.append(str(error))
                done.has_failed |= is_named or not isinstance(error, NoPlanError)
                continue
            if not revision.trace.is_sound:
                done.fail(f"The model's plan `{revision.plan.label}` does not hold. {revision.trace.message}")
            elif revision.trace.is_doubtful:
                done.remarks.append(revision.trace.message)
        return revisions
