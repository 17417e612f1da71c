"""A model plans and replans. Each plan that it proposes is run like any other, and the best one is kept."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from logic_checker.checker import Checked
from logic_checker.declarations import declaration_of
from logic_checker.formulas import show
from logic_checker.lists import posed
from logic_checker.theory import TypedPlan
from logic_engine.evidence.traces import StepTrace, Trace, trace_lines
from logic_engine.llm.chat import Chat, DiscardableChat, ModelError
from logic_engine.llm.prompts import Prompts
from logic_engine.plans.changes import Change, changed
from logic_engine.plans.editing import plan_named
from logic_engine.plans.repair import net_changes, normalizing
from logic_engine.plans.replies import Reply, read_changes, read_plan
from logic_engine.plans.revisions import PlanRunner, Revision, empty_plan, revised, within_limit
from logic_engine.plans.rewriting import find_plan, insertion, plan_text
from logic_engine.runtime.worker import Worker
from logic_engine.wording.proof_lines import premise_lines
from logic_grammar import syntax
from logic_grammar.printer import print_statement

DEFAULT_ROUNDS = 3
_FAULTS = ("missing-prerequisite", "rule-misuse", "untranslated")


@dataclass(frozen=True)
class ModelPlanner:
    """Has a model write and edit the plans of one file. `rounds` is how often it may be asked for edits."""

    checked: Checked
    chat: Chat
    worker: Worker
    timeout: float
    prompts: Prompts = field(default_factory=Prompts)
    rounds: int = DEFAULT_ROUNDS

    def write_plan(self, query: str, *, as_matrix: bool = True) -> Revision:
        """The model's plan for a query, after its rounds of edits.

        The plan may still have faults, which its trace shows. Raises `ModelError` if no step could be read.
        """
        runner = PlanRunner(self.checked, self.worker, self.timeout)
        chat = DiscardableChat(self.chat)
        planner = replace(self, chat=chat)
        draft = planner.draft(empty_plan(self.checked, query))
        revision = planner._improved(runner, draft, ())
        _discard_if_faulty(chat, revision.trace)
        if not revision.plan.steps and revision.trace.state == "premature-termination":
            why = f" {draft.complaints[0]}" if draft.complaints else ""
            raise ModelError("reply", f"The model's replies have no step for `{query}` that can be used.{why}")
        return replace(revision, edits=(insertion(self.checked, within_limit(revision.plan), as_matrix),))

    def replan(self, label: str) -> Revision:
        runner = PlanRunner(self.checked, self.worker, self.timeout)
        ignored = find_plan(self.checked, label)[0].ignored_codes()
        chat, start = DiscardableChat(self.chat), Reply(plan_named(self.checked, label), None)
        best = replace(self, chat=chat)._improved(runner, start, ignored)
        _discard_if_faulty(chat, best.trace)
        written = revised(self.checked, best.plan, list(best.changes), best.trace)
        return replace(best, edits=written.edits, changes=written.changes)

    def draft(self, empty: TypedPlan) -> Reply:
        """One request: the model's plan, not yet run. `empty` comes from `empty_plan`."""
        request = self.prompts.message("plan", **self._setting(empty.query))
        return read_plan(self.checked, empty, self.chat.complete([request]))

    def propose(self, plan: TypedPlan, trace: Trace, complaints: Sequence[str] = (), sample: int = 0) -> Reply:
        """One request: the plan with the model's edits, not yet normalized or run."""
        diagnosis = "\n".join([*trace_lines(trace), *complaints])
        values = {"plan": plan_text(plan, as_matrix=False), "diagnosis": diagnosis, **self._setting(plan.query)}
        text = self.chat.complete([self.prompts.message("replan", **values)], sample)
        return read_changes(self.checked, plan, text, {step.label for step in trace.steps if _is_settled(step, trace)})

    def _improved(self, runner: PlanRunner, start: Reply, ignored: Collection[str]) -> Revision:
        """Runs the plan and asks for edits until it has no fault or the rounds are used up. Returns the best plan.

        A round that makes the plan worse is undone, and the model is told so.
        """

        def tried(reply: Reply, earlier: Sequence[Change]) -> Revision:
            changes = normalizing(reply.plan, ignored)
            plan = changed(reply.plan, changes)
            return Revision(plan, (), (*earlier, *reply.changes, *changes), runner.run(plan))

        best, complaints, rounds, repeats = tried(start, ()), start.complaints, 0, 0
        while rounds < self.rounds and any(_cost(best.trace, ignored)):
            reply = self.propose(best.plan, best.trace, complaints, repeats)
            rounds, complaints = rounds + 1, reply.complaints
            candidate = tried(reply, best.changes)
            if _cost(candidate.trace, ignored) > _cost(best.trace, ignored):
                complaints += [f"These edits made it worse, and were undone: {'; '.join(map(str, reply.changes))}"]
            elif reply.changes:
                best = candidate
                continue
            # The next request may be the same again, and must not be answered from the cache.
            repeats += 1
        return replace(best, changes=tuple(net_changes(start.plan, best.plan, best.changes)))

    def _setting(self, query: str) -> dict[str, str]:
        semantics = self.prompts.render("plan_rules" if self.checked.semantics.fires_forwards else "plan_suppose")
        return {"problem": problem_text(self.checked, query), "semantics": semantics}


def _is_settled(step: StepTrace, trace: Trace) -> bool:
    """Whether a step holds, so that the model must keep it. A supposition may change until the whole plan holds."""
    return step.state == "holds" and (trace.is_sound or not step.is_supposition)


def _discard_if_faulty(chat: DiscardableChat, trace: Trace) -> None:
    """Drops the replies from the cache if the plan has a fault, so that trying again asks the model again."""
    if _cost(trace, ())[0]:
        chat.discard()


def _cost(trace: Trace, ignored: Collection[str]) -> tuple[int, int, int]:
    """How bad a run is: whether it has a fault or stops short, its faulty and blocked steps, its redundant steps.

    Lower is better. Steps that wait for a wrong one count, so mending that one is never a step back.
    """
    faults = sum(step.state in _FAULTS for step in trace.steps)
    waiting = sum(step.state == "blocked" for step in trace.steps)
    spare = sum(step.state == "redundant" for step in trace.steps) if "redundant-step" not in ignored else 0
    return int(bool(faults) or trace.state == "premature-termination"), faults + waiting, spare


def problem_text(checked: Checked, query: str) -> str:
    """The vocabulary, the premises that the query is asked with, and the query. Never its `expect`."""
    theory, question = posed(checked.theory, next(each for each in checked.theory.questions if each.label == query))
    statements = (block.statement for _, block in checked.declarations)
    lines = [print_statement(statement) for statement in statements if isinstance(statement, syntax.SortDecl)]
    for symbol in checked.declared.within(query).symbols.values():
        if symbol.kind != "member":
            lines.append(declaration_of(symbol) + (f"  ::: {symbol.gloss}" if symbol.gloss else ""))
    lines += ["", *premise_lines(theory.premises_for(question)), ""]
    english = f"  ::: {question.english}" if question.english else ""
    if question.formula:
        return "\n".join([*lines, f"query {query}: {show(question.formula)}{english}"])
    options = (f"  {option.label}: {show(option.formula)}" for option in question.options if option.formula)
    return "\n".join([*lines, f"choice {query}{english}", *options])
