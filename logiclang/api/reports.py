"""What a check finds, as the API's own plain data."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from logiclang.api.evidence import Proof, Reason, Situation, proof_of_answer, proofs_in, reasons_in, situations_in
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
class Offer:
    """With these formulas as further facts, an `unknown` would be `answer`."""

    answer: str
    given: tuple[str, ...]
    english: str


@dataclass(frozen=True)
class Alternative:
    """If the premise or query `label` were `formula`, the answer would be `answer`."""

    label: str
    formula: str
    english: str
    answer: str | tuple[str, ...]


@dataclass(frozen=True)
class Result:
    """`answer` is a verdict in lower case, an option's label, a value as text, or for `which` the sorted names."""

    name: str
    answer: str | tuple[str, ...]
    expected: str | tuple[str, ...] | None
    premises: tuple[str, ...]
    # The evidence as `logic solve` shows it. Its wording may change.
    explanation: str
    # The rest are as the keys of the same names in the JSON report.
    doubt: str | None = None
    provisional: str | tuple[str, ...] | None = None
    assumptions: tuple[str, ...] = ()
    without_assumptions: str | tuple[str, ...] | None = None
    alternatives: tuple[Alternative, ...] = ()
    missing: tuple[Offer, ...] | None = None
    values: tuple[str, ...] = ()
    every_value: bool = False
    missing_cut_short: bool = False
    missing_inputs: tuple[str, ...] = ()
    # The verdict on each option of a choice, or each candidate of a `which`.
    verdicts: dict[str, str] = field(default_factory=dict, hash=False)
    # Where one proof gives the answer. `proofs` has it too, and those about each option.
    proof: Proof | None = field(default=None, repr=False)
    proofs: tuple[Proof, ...] = field(default=(), repr=False)
    reasons: tuple[Reason, ...] = field(default=(), repr=False)
    situations: tuple[Situation, ...] = field(default=(), repr=False)
    # The labels of the defaults that the answer rests on.
    defaults: tuple[str, ...] = ()
    # Where the answer is unsettled because terms have no proper value, a clause about each of those.
    undefined: tuple[str, ...] = ()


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
    from logic_checker.formulas import show
    from logic_engine.answers.explain import explain, in_words
    from logic_engine.evidence.results import plain_answer

    alternatives = (
        Alternative(each.label, show(each.alternative.formula), in_words(each.alternative), plain_answer(each.answer))
        for each in found.alternatives
    )
    offers = found.missing.offers if found.missing else ()
    proofs = proofs_in(found)
    return Result(
        found.name,
        plain_answer(found.answer),
        plain_answer(found.expected),
        tuple(premise.label for premise in found.premises),
        "\n".join(explain(found)),
        found.doubt or None,
        plain_answer(found.provisional),
        tuple(premise.label for premise in found.assumptions),
        plain_answer(found.without_assumptions),
        tuple(alternatives),
        tuple(Offer(o.answer, tuple(map(show, o.given)), o.english) for o in offers) if found.missing else None,
        tuple(example.value for example in found.examples if example.value),
        found.has_every_value,
        bool(found.missing and found.missing.is_cut_short),
        tuple(map(show, found.missing.inputs)) if found.missing else (),
        {ruling.subject: ruling.verdict for ruling in found.rulings if ruling.subject},
        proof_of_answer(found, proofs),
        proofs,
        reasons_in(found),
        situations_in(found, situations),
        tuple(premise.label for premise in found.defaults),
        found.undefined,
    )
