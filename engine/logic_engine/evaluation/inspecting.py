"""What the solver shows of a problem apart from any method: how deep its proof is, and why its answer is so."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_checker.formulas import negation
from logic_checker.includes import no_includes
from logic_checker.lists import posed
from logic_engine.analysis.reports import analyze
from logic_engine.evaluation.methods.trial import PATH
from logic_engine.evaluation.problems import Problem
from logic_engine.evaluation.rows import EvaluationRow
from logic_engine.evidence.reports import Request
from logic_engine.evidence.results import show_answer
from logic_engine.formats.importing import import_record
from logic_engine.formats.records.answers import BETWEEN_ANSWERS
from logic_engine.provers.forward.prover import forward_derivation
from logic_engine.runtime.budget import Budget
from logic_engine.runtime.files import Workspace, identity
from logic_engine.runtime.pool import WorkerPool, map_on_threads
from logic_engine.runtime.settings import ENGINES, Settings
from logic_engine.translation.translate import translate
from logic_engine.wording.explain import explain

_MAX_LINES = 200


def needs_reason(row: EvaluationRow) -> bool:
    """A problem that ran out of time would only do so again."""
    return bool(row.failure and row.logic and (row.checked or row.outcome == "wrong"))


def reasons(rows: Sequence[EvaluationRow], settings: Settings, workers: WorkerPool) -> Iterator[list[str]]:
    """For each row, the evidence that it holds, or else that of `reason_for`."""
    return map_on_threads(
        lambda row: row.evidence or reason_for(row, settings, workers), rows, settings.jobs, in_order=True
    )


def reason_for(row: EvaluationRow, settings: Settings, workers: WorkerPool) -> list[str]:
    """The solver's answer, and then its proofs or countermodels. There is nothing if the row's file has an error."""
    # A label may name something that the file does not declare, which would be an error.
    text = re.sub(r"(?m)^  expect .*", "", row.logic)
    results = analyze(Request(PATH, _as_in(row, settings), Workspace({identity(PATH): text})), workers).results
    if not results:
        return []
    answer = BETWEEN_ANSWERS.join(show_answer(result.answer) for result in results)
    lines = [line for result in results for line in explain(result)]
    then = f", where the run had `{row.verdict}`" if row.verdict not in (None, answer) else ""
    more = [f"… and {len(lines) - _MAX_LINES:,} more lines."] if lines[_MAX_LINES:] else []
    return [f"The solver answers `{answer}`{then}.", *lines[:_MAX_LINES], *more]


def _as_in(row: EvaluationRow, settings: Settings) -> Settings:
    stated = row.run.get("settings")
    engine = stated.get("engine") if isinstance(stated, Mapping) else None
    return replace(settings, engine=str(engine) if engine in ENGINES else settings.engine, solve=True, proofs=True)


def proof_depth(problem: Problem, text: str, seconds: float) -> int | None:
    """The longest chain of rules in the forward proof of the claim or of its negation. A stated fact has depth 0.

    The problem is read with no model; `text` is that reading, if the caller has it already.
    """
    if problem.is_choice or problem.is_open:
        return None
    if not text:
        text = import_record(problem.record, problem.semantics) if problem.record else problem.text
        if not problem.holds_formulas:
            text = translate(Source("problem.logic", text), no_includes).text
    checked = check(Source("problem.logic", text))
    if checked.has_static_error or (theory := checked.theory).untranslated or not theory.questions:
        return None
    theory, question = posed(theory, theory.questions[0])
    claim, premises = question.claim, theory.premises_for(question)
    if not claim:
        return None
    goals, budget = [claim, negation(claim)], Budget.of(seconds)
    derivations = [forward_derivation(theory, premises, goal, budget) for goal in goals]
    deepest = []
    for derivation in derivations:
        depths: list[int] = []
        for line in derivation:
            depths.append(max((depths[parent] + 1 for parent in line.parents), default=0))
        deepest += depths
    return max(deepest, default=None)
