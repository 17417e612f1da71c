"""A result's proofs and situations, each in one flat list, where the JSON report nests them in attempts."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from logic_engine.evidence.public import Step, Value

if TYPE_CHECKING:
    from logic_engine.evidence import results


@dataclass(frozen=True)
class Proof:
    """The kernel has checked it, unless its `kind` is `z3`. `subject` is the option or candidate that it is about."""

    goal: str
    subject: str | None
    premises: tuple[str, ...]
    kind: str
    steps: tuple[Step, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Situation:
    """The premises are true in it, and either the formula `refutes` is false or the term asked about has `value`."""

    refutes: str | None
    value: str | None
    subject: str | None
    # By sort.
    individuals: dict[str, tuple[str, ...]] = field(hash=False)
    # For each symbol, its arguments and value in each row. A large table holds only the rows that matter.
    tables: dict[str, tuple[tuple[tuple[Value, ...], Value], ...]] = field(hash=False)
    evaluated: bool

    def value_of(self, name: str, *args: Value) -> Value | None:
        """`None` where the table has no such row. Raises `KeyError` if there is no table."""
        return dict(self.tables[name]).get(args)


def proofs_in(result: "results.Result") -> tuple[Proof, ...]:
    from logic_checker.formulas import show
    from logic_engine.wording.records import steps_of

    return tuple(
        Proof(
            show(attempt.goal),
            subject,
            tuple(premise.label for premise in attempt.premises),
            proof.kind,
            steps_of(proof),
            proof.notes,
        )
        for subject, attempt in _attempts(result)
        if (proof := attempt.proof)
    )


def proof_of_answer(result: "results.Result", proofs: tuple[Proof, ...]) -> Proof | None:
    """What rules out the other options is no proof of the answer, nor is a proof of only a part of it."""
    holding = [None, *(ruling.subject for ruling in result.rulings if ruling.verdict == "true")]
    found = [proof for proof in proofs if proof.subject in holding]
    return found[0] if len(found) == 1 and result.answer not in ("unknown", "undecided", "ambiguous") else None


def situations_in(result: "results.Result", made: dict[int, Situation]) -> tuple[Situation, ...]:
    """`made` has those of a report's earlier results, by the id of their source, so that their tables are shared."""
    from logic_checker.formulas import show

    def situation(model: "results.Countermodel", **about: Any) -> Situation:
        if id(model) not in made:
            tables = {symbol.name: tuple(table.items()) for symbol, table in model.tables.items()}
            made[id(model)] = Situation(None, None, None, dict(model.individuals), tables, model.is_evaluated)
        return replace(made[id(model)], **about)

    examples = (situation(each.situation, value=each.value or None) for each in result.examples)
    countermodels = (
        situation(attempt.countermodel, refutes=show(attempt.goal), subject=subject)
        for subject, attempt in _attempts(result)
        if attempt.countermodel
    )
    return (*examples, *countermodels)


def _attempts(result: "results.Result") -> list[tuple[str | None, "results.Attempt"]]:
    ruled = [(ruling.subject or None, attempt) for ruling in result.rulings for attempt in ruling.attempts]
    return [(None, result.conflict), *ruled] if result.conflict else ruled
