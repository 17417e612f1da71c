"""Grade a written argument. The fields are as the keys in `docs/reference/grading.md`."""

import os
from dataclasses import dataclass, replace

from logiclang.api.models import Model
from logiclang.api.running import open_session, settings_with, workspace_with
from logiclang.api.traces import Plan, public_plan


@dataclass(frozen=True)
class GradedClaim:
    text: str
    state: str
    formula: str | None
    message: str
    premises: tuple[str, ...]
    steps: tuple[int, ...]
    under: tuple[int, ...]
    supposition: bool
    label: str | None


@dataclass(frozen=True)
class GradedStep:
    """Its `state` is that of the worst of its `claims`."""

    number: int
    line: int
    text: str
    state: str
    formula: str | None
    message: str
    premises: tuple[str, ...]
    steps: tuple[int, ...]
    claims: tuple[GradedClaim, ...]


@dataclass(frozen=True)
class Grade:
    """`first_fault` counts from 1. `text` is the problem's, with the argument added as `plan`."""

    query: str
    verdict: str
    message: str
    first_fault: int | None
    answer: str
    stated: str | None
    reaches_answer: bool
    understood: int
    steps: tuple[GradedStep, ...]
    skipped: tuple[str, ...]
    plan: Plan
    text: str


def grade_text(
    text: str,
    reasoning: str,
    *,
    query: str | None = None,
    model: Model | None = None,
    prompts: str | os.PathLike[str] | None = None,
    path: str | os.PathLike[str] = "<text>",
    timeout: float = 10.0,
) -> Grade:
    """Checks the argument `reasoning` against the problem `text`. Raises `LogicError` if that cannot be done."""
    from logic_engine.llm.prompts import Prompts
    from logic_engine.operations.grading import grade_file
    from logic_engine.translation.options import Options

    options = Options(prompts=Prompts(prompts), settings=settings_with(timeout))
    known_as, workspace = workspace_with(path, text)
    with open_session(model) as session:
        found, _, with_plan = grade_file(known_as, workspace, reasoning, query, options, session)
    steps = (
        replace(GradedStep(**vars(step)), claims=tuple(GradedClaim(**vars(claim)) for claim in step.claims))
        for step in found.steps
    )
    return Grade(
        found.query,
        found.verdict,
        found.message,
        found.first_fault,
        found.answer,
        found.stated,
        found.reaches_answer,
        found.understood,
        tuple(steps),
        found.skipped,
        public_plan(found.trace),
        with_plan,
    )
