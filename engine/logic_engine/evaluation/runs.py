"""Puts cases to a method, several at once, and makes a row of each whatever becomes of it."""

from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random
from typing import Any, NamedTuple

from logic_engine.evaluation.contexts import SharedContext, sharing_a_context
from logic_engine.evaluation.inspecting import proof_depth, reason_for
from logic_engine.evaluation.methods.baselines import question_text
from logic_engine.evaluation.methods.table import METHODS
from logic_engine.evaluation.methods.trial import NO_ANSWER, Response, Setup, Trial
from logic_engine.evaluation.problems import LabelledProblem, is_meant, with_expectation
from logic_engine.evaluation.rows import EvaluationRow
from logic_engine.formats.records.answers import is_same_answer
from logic_engine.llm.chat import Chat, Message, ModelError, Usage
from logic_engine.llm.client import Client, Meter
from logic_engine.runtime.errors import LogicError
from logic_engine.runtime.pool import WorkerPool, map_on_threads
from logic_engine.runtime.version import __version__
from logic_engine.runtime.worker import CancelledError, WorkerLostError, failure_reason
from logic_engine.translation.translate import Options

# Failures that say nothing of the method. A resumed run tries these problems again.
TRANSIENT = ("endpoint", "crash")
_MAX_ENDPOINT_FAILURES_IN_A_ROW = 25
_DEPTH_GRACE_SECONDS = 30.0


class _StoppedError(Exception):
    """The run is to make no more calls. The problem gets no row, and the cache keeps its calls so far."""


class NamedChat(NamedTuple):
    name: str
    chat: Chat


@dataclass
class Run:
    setup: Setup
    options: Options
    workers: WorkerPool
    client: Client | None = None
    seed: int | None = None
    # The tokens that may still be spent.
    budget: int | None = None
    # Why the run ended early, if it did.
    stopped: str = ""
    # In place of `client`, a model that is not reached through an endpoint.
    function: NamedChat | None = None
    # By a case's key. A shared context's calls count in the row of its first case, whichever case set them off.
    _contexts: dict[tuple[str, str], SharedContext] = field(default_factory=dict)
    _context_meters: dict[tuple[str, str], Meter | None] = field(default_factory=dict)

    @cached_property
    def description(self) -> dict[str, Any]:
        """All that decides the answers. It is in every row, so that shards can simply be joined."""
        setup, settings = self.setup, self.options.settings
        chosen = {name: getattr(setup, name) for name in METHODS[setup.method].settings}
        # Rows of the first release lack this key, and their runs can be resumed.
        if chosen.get("assumptions"):
            del chosen["assumptions"]
        chosen |= {"timeout": settings.timeout, "engine": settings.engine, "seed": self.seed}
        endpoint = self.client.endpoint if self.client else None
        if endpoint:
            chosen |= {"temperature": endpoint.temperature, "max_tokens": endpoint.max_tokens}
        return {
            "method": setup.method,
            "model": endpoint.model if endpoint else self.function and self.function.name,
            "base_url": endpoint.base_url if endpoint else None,
            "settings": chosen,
            "prompts": self.options.prompts.hashes() if endpoint or self.function else {},
            "logiclang": __version__,
        }

    def rows(self, cases: Sequence[LabelledProblem], done: Container[tuple[str, str]] = ()) -> Iterator[EvaluationRow]:
        """The rows of the cases whose keys are not in `done`, as they finish."""
        self._share_contexts(cases)
        # Those that would only wait for their context's translation go last.
        pending = sorted(
            (case for case in cases if case.key not in done),
            key=lambda case: case.key in self._contexts and case.key not in self._context_meters,
        )
        # A function may not bear more calls at once than its caller allowed.
        jobs = self.options.settings.jobs + (not self.function)
        threads = self.client.endpoint.concurrency if self.client else jobs
        failures = 0
        for row in filter(None, map_on_threads(self._row, pending, threads, in_order=False)):
            failures = failures + 1 if row.failure == "endpoint" else 0
            if failures == _MAX_ENDPOINT_FAILURES_IN_A_ROW:
                self.stopped = f"the endpoint failed {failures} problems in a row."
            yield row

    def _share_contexts(self, cases: Sequence[LabelledProblem]) -> None:
        translates = "translator" in METHODS[self.setup.method].settings and self.setup.translator != "builtin"
        for group in sharing_a_context(cases) if translates and (self.client or self.function) else ():
            chat, meter = self._chat()
            context = SharedContext([case.problem for case in group], chat)
            self._contexts |= {case.key: context for case in group}
            self._context_meters[group[0].key] = meter

    def _chat(self) -> tuple[Chat | None, Meter | None]:
        """The model, and what counts the calls that are made through it."""
        meter = _Budgeted(self, self.client) if self.client else None
        return self.function.chat if self.function else meter, meter

    def require_budget(self) -> None:
        if self.client and self.budget is not None:
            if self.client.usage.tokens >= self.budget:
                self.stopped = "the token budget is spent."
            elif self.client.usage.calls and not self.client.usage.tokens:
                self.stopped = "the endpoint does not count tokens, so the budget cannot be kept."
        if self.stopped:
            raise _StoppedError

    def _row(self, case: LabelledProblem) -> EvaluationRow | None:
        if self.stopped:
            return None
        (chat, meter), chance = self._chat(), Random(ascii((self.seed or 0, case.id)))
        trial = Trial(case.problem, self.setup, self.options, self.workers, chat, chance, self._contexts.get(case.key))
        try:
            response = _attempted(case, trial)
            usages = [each.usage for each in (meter, self._context_meters.get(case.key)) if each]
            row = _graded(case, trial, response, usages, self.description)
            if row.disputes_label:
                row = replace(row, evidence=reason_for(row, self.options.settings, self.workers))
            return row if case.fault else replace(row, depth=self._depth(trial))
        except (_StoppedError, CancelledError):
            return None

    def _depth(self, trial: Trial) -> int | None:
        seconds = self.options.settings.timeout
        with suppress(WorkerLostError):
            known = "" if trial.chat else trial.text
            return self.workers.call(seconds + _DEPTH_GRACE_SECONDS, proof_depth, trial.problem, known, seconds)
        return None


class _Budgeted(Meter):
    def __init__(self, run: Run, client: Client) -> None:
        super().__init__(client)
        self._run = run

    def complete(self, messages: Sequence[Message], sample: int = 0) -> str:
        self._run.require_budget()
        return super().complete(messages, sample)

    def forget(self, messages: Sequence[Message], sample: int = 0) -> None:
        """A poor reply is a part of what is measured, so a resumed run gets no second try at it."""


def _attempted(case: LabelledProblem, trial: Trial) -> Response:
    failure, message = "bad-problem", case.fault
    try:
        if not case.fault:
            return METHODS[trial.setup.method].run(trial)
    except (_StoppedError, CancelledError):
        raise
    except ModelError as error:
        failure, message = "endpoint" if error.kind == "endpoint" else "bad-reply", str(error)
    except (LogicError, WorkerLostError) as error:
        failure, message = "crash", str(error)
    except Exception as error:
        # One problem's failure is one row.
        failure, message = "crash", failure_reason(error)
    trial.log.append(message)
    return Response(failure=failure)


def _graded(
    case: LabelledProblem, trial: Trial, response: Response, usages: Sequence[Usage], run: dict[str, Any]
) -> EvaluationRow:
    """The only place where an answer meets its label."""
    problem, verdict = case.problem, response.verdict
    answer = problem.answer_for(verdict)
    is_right = is_meant(verdict, case.expected)
    # Only the solver's answer to a `.logic` file is sure to be spelt as its label is.
    if problem.is_open and verdict and case.expected and (problem.record or not response.is_checked):
        is_right = is_same_answer(verdict, case.expected)
    has_answer = is_right or verdict not in NO_ANSWER
    outcome = "unlabelled" if case.expected is None else "right" if is_right else "wrong" if has_answer else "no answer"
    # A problem that could not be read counts against the accuracy, since its label is lost with it.
    outcome = "no answer" if case.fault else outcome
    failure = response.failure
    if outcome == "wrong" and not failure:
        failure = "wrong-answer" if answer else "not-an-option"
    return EvaluationRow(
        dataset=case.dataset,
        id=case.id,
        answer=answer,
        label=case.label,
        verdict=verdict,
        outcome=outcome,
        ran=has_answer and not response.is_backup,
        checked=response.is_checked,
        backup=response.is_backup,
        warnings=list(response.warnings),
        failure=None if is_right else failure or None,
        visited=trial.visited,
        model_steps=trial.model_steps,
        wrong_steps=trial.wrong_steps,
        argument=trial.argument,
        first_fault=trial.first_fault,
        calls=sum(each.calls for each in usages),
        prompt_tokens=sum(each.prompt_tokens for each in usages),
        completion_tokens=sum(each.completion_tokens for each in usages),
        context=problem.context,
        question="" if case.fault else question_text(problem),
        logic=with_expectation(trial.text, case),
        log=trial.log,
        digest=problem.digest,
        run=run,
    )
