"""The methods by name, and the two that only translate and let the solver answer: the default one and Logic-LM."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from logic_engine.evaluation.methods.aristotle import aristotle
from logic_engine.evaluation.methods.baselines import chain_of_thought, direct, graded_chain_of_thought
from logic_engine.evaluation.methods.matrixcot import matrixcot
from logic_engine.evaluation.methods.trial import NO_ANSWER, Response, Trial


def default(trial: Trial) -> Response:
    trial.import_problem(in_english=False)
    # A record's program is run as it was written, with what it left out still left out.
    if not trial.problem.holds_formulas:
        trial.translate()
    return trial.solve()


def logic_lm(trial: Trial) -> Response:
    """With no model it runs the records' programs, which are what its first stage once wrote."""
    trial.import_problem(in_english=trial.chat is not None)
    if trial.chat:
        trial.translate(heeds_warnings=False)
    solved = trial.solve()
    problem, backup = trial.problem, trial.setup.backup
    has_answer = solved.verdict not in NO_ANSWER if problem.is_open else problem.answer_for(solved.verdict)
    if backup == "none" or has_answer or problem.grid or (problem.is_open and backup == "random"):
        return solved
    verdict = trial.chance.choice(problem.options).verdict if backup == "random" else chain_of_thought(trial).verdict
    trial.log.append(f"The {backup} backup answers `{verdict or 'nothing'}`.")
    return replace(solved, verdict=verdict, is_checked=False, is_backup=True, failure=solved.failure or "not-an-option")


class Method(NamedTuple):
    run: Callable[[Trial], Response]
    # The fields of `Setup` that it heeds.
    settings: tuple[str, ...] = ()
    # Unless the user names another.
    translator: str = "llm"


_TRANSLATING = ("translator", "rounds", "samples", "assumptions")
METHODS = {
    "default": Method(default, _TRANSLATING, translator="auto"),
    "direct": Method(direct),
    "cot": Method(graded_chain_of_thought),
    "logic-lm": Method(logic_lm, (*_TRANSLATING, "backup")),
    "aristotle": Method(aristotle, (*_TRANSLATING, "unchecked", "round_limit")),
    "matrixcot": Method(matrixcot, (*_TRANSLATING, "unchecked", "matrix", "structure", "replan")),
}
