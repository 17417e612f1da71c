"""A result as JSON, for scripts and for the editor. `docs/reference/output.md` explains the keys.

Each key is a field of a record, here or in `evidence/public.py`. `make docs` writes the same records as TypeScript.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NewType

from logic_checker.formulas import show
from logic_checker.theory import Answer, Verdict
from logic_engine.evidence import public
from logic_engine.evidence.accounts import Board, Grid, InvoiceLine, Point, RuleRemark
from logic_engine.evidence.findings import Scene
from logic_engine.evidence.results import Attempt, Countermodel, Result, plain_answer
from logic_engine.wording.grids import board_of
from logic_engine.wording.records import answered, steps_of
from logic_engine.wording.telling import account_of

Json = dict[str, Any]
# A situation's tables, or its index in a list of them. It is JSON already, since many attempts can share a large one.
SituationJson = NewType("SituationJson", object)


@dataclass(frozen=True)
class ReportedProof:
    kind: Literal["forward", "steps", "refutation", "z3"]
    steps: tuple[public.Step, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class ReportedDerived:
    formula: str
    premise: str
    parents: tuple[int, ...] | None = None


@dataclass(frozen=True)
class ReportedAttempt:
    """Here and in a derived line, a field that has its default is left out."""

    goal: str
    status: Literal["proved", "unprovable", "undecided"]
    premises: tuple[str, ...] | None = None
    minimal: bool | None = None
    derivation: tuple[ReportedDerived, ...] = ()
    opposed: tuple[ReportedDerived, ...] = ()
    proof: ReportedProof | None = None
    countermodel: SituationJson | None = None
    reason: str = ""


@dataclass(frozen=True)
class ReportedRuling:
    subject: str | None
    verdict: Verdict
    attempts: tuple[ReportedAttempt, ...]


@dataclass(frozen=True)
class ReportedExample:
    value: str | None
    situation: SituationJson


@dataclass(frozen=True)
class ReportedDrawing:
    title: str
    grids: tuple[Grid, ...]
    notes: tuple[str, ...]
    compared_with: str | None


@dataclass(frozen=True)
class ReportedPoint:
    """It names its `attempt` by number: the conflict first, then those of `evidence`."""

    text: str
    drawing: ReportedDrawing | None
    attempt: int | None
    board: Board | None
    warns_of: str | None
    remarks: tuple[RuleRemark, ...]
    invoice: tuple[InvoiceLine, ...]


@dataclass(frozen=True)
class ReportedSection:
    subject: str | None
    verdict: Verdict | None
    caption: str
    points: tuple[ReportedPoint, ...]


@dataclass(frozen=True)
class ReportedAccount:
    solution: ReportedPoint | None
    sections: tuple[ReportedSection, ...]


@dataclass(frozen=True)
class ReportedResult(public.Answered):
    values: tuple[ReportedExample, ...]
    conflict: ReportedAttempt | None
    evidence: tuple[ReportedRuling, ...]
    account: ReportedAccount | None


# The JSON of these records leaves out a field that has its default.
SPARSE = (ReportedDerived, ReportedAttempt)


def answer_json(answer: Answer | None) -> str | list[str] | None:
    plain = plain_answer(answer)
    return list(plain) if isinstance(plain, tuple) else plain


def result_json(
    result: Result, situation: Callable[[Countermodel], object] | None = None, *, with_account: bool = False
) -> Json:
    """`situation` gives what stands for each situation, if that is not its tables.

    The `account` is there if proofs were made, or else only `with_account`.
    """

    def shown(model: Countermodel) -> SituationJson:
        return SituationJson((situation or countermodel_json)(model))

    def ruled(attempts: tuple[Attempt, ...]) -> tuple[ReportedAttempt, ...]:
        return tuple(_attempt(attempt, shown) for attempt in attempts)

    record = ReportedResult(
        **vars(answered(result)),
        values=tuple(ReportedExample(each.value or None, shown(each.situation)) for each in result.examples),
        conflict=_attempt(result.conflict, shown) if result.conflict else None,
        evidence=tuple(ReportedRuling(e.subject or None, e.verdict, ruled(e.attempts)) for e in result.rulings),
        account=_account(result) if result.scene or with_account else None,
    )
    return _serializer()(record)


@cache
def _serializer() -> Callable[[object], Json]:
    # Only JSON needs cattrs, and plain text should not wait for the import.
    from cattrs import Converter
    from cattrs.cols import is_namedtuple, namedtuple_dict_unstructure_factory
    from cattrs.gen import make_dict_unstructure_fn

    converter = Converter(unstruct_collection_overrides={tuple: list})
    converter.register_unstructure_hook_factory(is_namedtuple, namedtuple_dict_unstructure_factory)
    converter.register_unstructure_hook_func(lambda kind: kind is tuple, list)
    converter.register_unstructure_hook_func(lambda kind: kind is SituationJson, lambda data: data)
    for sparse in SPARSE:
        converter.register_unstructure_hook(
            sparse, make_dict_unstructure_fn(sparse, converter, _cattrs_omit_if_default=True)
        )
    return converter.unstructure


def _account(result: Result) -> ReportedAccount:
    account, scene = account_of(result), result.scene or Scene(None)
    numbers = {id(attempt): number for number, attempt in enumerate(result.attempts)}

    def point(own: Point) -> ReportedPoint:
        proof, drawn = own.attempt and own.attempt.proof, own.drawing
        return ReportedPoint(
            text=own.text,
            drawing=ReportedDrawing(drawn.title, drawn.grids, drawn.notes, drawn.compared_with or None)
            if drawn
            else None,
            attempt=numbers.get(id(own.attempt)),
            board=board_of(proof, scene.cells, scene.families) if proof else None,
            warns_of=own.warns_of or None,
            remarks=own.remarks,
            invoice=own.invoice,
        )

    sections = (
        ReportedSection(each.subject or None, each.verdict, each.caption, tuple(map(point, each.points)))
        for each in account.sections
    )
    return ReportedAccount(point(account.solution) if account.solution else None, tuple(sections))


def _attempt(attempt: Attempt, shown: Callable[[Countermodel], SituationJson]) -> ReportedAttempt:
    is_proved, proof = attempt.status == "proved", attempt.proof
    return ReportedAttempt(
        goal=show(attempt.goal),
        status=attempt.status,
        premises=tuple(premise.label for premise in attempt.premises) if is_proved else None,
        minimal=attempt.is_minimal if is_proved else None,
        derivation=tuple(ReportedDerived(show(e.formula), e.premise.label, e.parents) for e in attempt.derivation),
        opposed=tuple(ReportedDerived(show(line.formula), line.premise.label) for line in attempt.opposed),
        proof=ReportedProof(proof.kind, steps_of(proof), proof.notes) if proof else None,
        countermodel=shown(attempt.countermodel) if attempt.countermodel else None,
        reason=attempt.reason,
    )


def countermodel_json(model: Countermodel) -> Json:
    return {
        "individuals": {sort: list(names) for sort, names in model.individuals.items()},
        "tables": [
            {
                "name": symbol.name,
                "kind": symbol.kind,
                "params": [sort.name for sort in symbol.params],
                "rows": [{"args": list(row), "value": value} for row, value in table.items()],
            }
            for symbol, table in model.tables.items()
        ],
        "evaluated": model.is_evaluated,
    }
