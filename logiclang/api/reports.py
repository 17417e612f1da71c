"""What a check finds, as the API's own plain data."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from logic_engine.evidence.public import Answered
from logiclang.api.evidence import Proof, Situation, proof_of_answer, proofs_in, situations_in
from logiclang.api.traces import Plan, public_plan

if TYPE_CHECKING:
    from logic_checker import diagnostics
    from logic_engine.evidence import reports
    from logic_engine.evidence import results as evidence


@dataclass(frozen=True)
class Diagnostic:
    """Lines and columns count from 1, columns in code points. The end is just past the last character."""

    code: str
    severity: Literal["error", "warning", "info", "hint"]
    message: str
    line: int
    column: int
    end_line: int
    end_column: int


@dataclass(frozen=True)
class Result(Answered):
    """One question's answer. The fields that it inherits are the keys of the same names in the JSON report."""

    # The evidence as `logic solve` shows it. Its wording may change.
    explanation: str
    values: tuple[str, ...] = ()
    # The verdict on each option of a choice, or each candidate of a `which`.
    verdicts: dict[str, str] = field(default_factory=dict, hash=False)
    # Where one proof gives the answer. `proofs` has it too, and those about each option.
    proof: Proof | None = field(default=None, repr=False)
    proofs: tuple[Proof, ...] = field(default=(), repr=False)
    situations: tuple[Situation, ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Report:
    """`results` is empty when the file has a static error."""

    path: str
    diagnostics: tuple[Diagnostic, ...]
    results: tuple[Result, ...]
    plans: tuple[Plan, ...] = ()

    @property
    def ok(self) -> bool:
        """Whether there is no error, so that `logic-check` would pass."""
        return all(diagnostic.severity != "error" for diagnostic in self.diagnostics)

    @property
    def answers(self) -> dict[str, str | tuple[str, ...]]:
        return {result.name: result.answer for result in self.results}

    def _repr_html_(self) -> str | None:
        """For notebooks, which show the `repr` of a report that no check made."""
        from logic_engine.operations.presenting import notebook_view

        return notebook_view(self.path, found) if (found := vars(self).get("_found")) else None


def public_report(path: str, found: "reports.Report") -> Report:
    situations: dict[int, Situation] = {}
    report = Report(
        path,
        tuple(map(public_diagnostic, found.diagnostics)),
        tuple(public_result(result, situations) for result in found.results),
        tuple(map(public_plan, found.traces)),
    )
    # It is no field, so that `asdict` and `==` see only what is public.
    vars(report)["_found"] = found
    return report


def public_diagnostic(found: "diagnostics.Diagnostic") -> Diagnostic:
    return Diagnostic(found.code, found.severity, found.full_message, *found.place.start, *found.place.end)


def public_result(found: "evidence.Result", situations: dict[int, Situation]) -> Result:
    from logic_engine.wording.explain import explain
    from logic_engine.wording.records import answered

    proofs = proofs_in(found)
    return Result(
        **vars(answered(found)),
        explanation="\n".join(explain(found)),
        values=tuple(example.value for example in found.examples if example.value),
        verdicts={ruling.subject: ruling.verdict for ruling in found.rulings if ruling.subject},
        proof=proof_of_answer(found, proofs),
        proofs=proofs,
        situations=situations_in(found, situations),
    )
