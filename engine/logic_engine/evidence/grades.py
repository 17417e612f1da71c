"""What came of grading a written argument. `docs/reference/grading.md` gives the JSON."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Any, Literal

from logic_checker.diagnostics import counted
from logic_engine.evidence.traces import Trace, trace_json

GradeState = Literal["refuted", "unsupported", "not understood", "undecided", "valid"]
# `incomplete`: no fault was found, but a step was not checked, or the steps do not reach the answer.
Soundness = Literal["sound", "faulty", "incomplete"]
FAULTS: tuple[GradeState, ...] = ("refuted", "unsupported")
_GRAVEST_FIRST: tuple[GradeState, ...] = (*FAULTS, "not understood", "undecided", "valid")


@dataclass(frozen=True)
class GradedClaim:
    """One thing that a step says. `steps` and `under` count from 1; `label` is that of its step in the plan."""

    text: str
    state: GradeState
    formula: str | None = None
    message: str = ""
    premises: tuple[str, ...] = ()
    steps: tuple[int, ...] = ()
    # The steps whose suppositions it depends on.
    under: tuple[int, ...] = ()
    supposition: bool = False
    label: str | None = None


@dataclass(frozen=True)
class GradedStep:
    """A step of the argument. It has the `state`, `formula` and `message` of the worst of its claims."""

    number: int
    line: int
    text: str
    state: GradeState
    formula: str | None
    message: str
    premises: tuple[str, ...]
    steps: tuple[int, ...]
    claims: tuple[GradedClaim, ...]


def graded_step(number: int, line: int, text: str, claims: Iterable[GradedClaim]) -> GradedStep:
    claims = tuple(claims) or (GradedClaim(text, "not understood", message="It makes no claim that can be checked."),)
    state = min((claim.state for claim in claims), key=_GRAVEST_FIRST.index)
    alike = [claim for claim in claims if claim.state == state]
    chief = alike[0] if state != "valid" else next((each for each in alike[::-1] if each.formula), alike[-1])
    premises = tuple(dict.fromkeys(label for claim in claims for label in claim.premises))
    steps = tuple(sorted({earlier for claim in claims for earlier in claim.steps} - {number}))
    return GradedStep(number, line, text, state, chief.formula, chief.message, premises, steps, claims)


@dataclass(frozen=True)
class Grade:
    """`answer` is the solver's, and `stated` the one that the argument gives. `trace` is the run of its plan."""

    query: str
    answer: str
    stated: str | None
    reaches_answer: bool
    steps: tuple[GradedStep, ...]
    # Headings and remarks that make no claim, and so are no steps.
    skipped: tuple[str, ...]
    trace: Trace
    # Why `answer` cannot be relied on, if it cannot.
    doubt: str = ""

    @property
    def first_fault(self) -> int | None:
        return next((step.number for step in self.steps if step.state in FAULTS), None)

    @property
    def understood(self) -> int:
        return sum(all(claim.state != "not understood" for claim in step.claims) for step in self.steps)

    @property
    def verdict(self) -> Soundness:
        if self.first_fault:
            return "faulty"
        return "sound" if self.reaches_answer and all(step.state == "valid" for step in self.steps) else "incomplete"

    @property
    def message(self) -> str:
        return f"{self._outcome} The answer is in doubt: {self.doubt}." if self.doubt else self._outcome

    @property
    def _outcome(self) -> str:
        if self.first_fault:
            is_right = self.stated == self.answer
            ending = f"Its answer, `{self.answer}`, is right." if is_right else f"`{self.query}` is `{self.answer}`."
            return f"The first fault is in step {self.first_fault}. {ending}"
        if self.verdict == "sound":
            return f"Each step is valid, and `{self.query}` is `{self.answer}`."
        unchecked = sum(step.state != "valid" for step in self.steps)
        doubts = [f"{unchecked:,} of {counted(len(self.steps), 'step')} could not be checked"] * bool(unchecked)
        doubts += [f"it was not seen to conclude that `{self.query}` is `{self.answer}`"] * (not self.reaches_answer)
        return f"No fault was found, but {', and '.join(doubts)}."


def grade_json(grade: Grade) -> dict[str, Any]:
    keys = ("query", "verdict", "message", "first_fault", "answer", "stated", "reaches_answer", "understood", "skipped")
    return {key: getattr(grade, key) for key in keys} | {
        "steps": [asdict(step) for step in grade.steps],
        "plan": trace_json(grade.trace),
    }


def grade_lines(grade: Grade) -> Iterator[str]:
    yield f"argument for {grade.query}: {grade.verdict}"
    width = len(str(len(grade.steps)))
    for step in grade.steps:
        yield f"  {step.number:>{width}}. " + step.text.replace("\n", f"\n  {'':{width}}  ")
        for claim in step.claims:
            yield f"  {'':{width}}    {_claim_line(claim, step)}"
    for remark in grade.skipped:
        yield f"  Passed over, as no claim: {remark}"
    yield f"  {grade.message}"


def _claim_line(claim: GradedClaim, step: GradedStep) -> str:
    said = claim.formula or ("" if len(step.claims) == 1 else f"“{claim.text}”")
    grounds = [*claim.premises, *("this step" if each == step.number else f"step {each}" for each in claim.steps)]
    outcome: str = "supposed" if claim.supposition and claim.state == "valid" else claim.state
    outcome += f", from {', '.join(grounds)}" if grounds and claim.state == "valid" else ""
    outcome += f"; supposing step {', '.join(map(str, claim.under))}" if claim.under else ""
    return "  ".join(filter(None, [said, f"[{outcome}]", claim.message]))
