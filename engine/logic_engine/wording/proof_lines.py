"""Proofs as plain lines of text."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import assert_never

from logic_checker.formulas import FALSE, show
from logic_checker.premises import Premise
from logic_engine.evidence.results import Derived, Proof, ProofStep

_BARE = re.compile(r"[\w ]+ that `[^`]*`\.")
_GROUNDS = {"negated goal": "by supposition", "sort": "by its sort", "conclusion": "concluded"}


def premise_lines(premises: Sequence[Premise]) -> Iterator[str]:
    for premise in premises:
        yield f"{premise.label}: {premise.english if premise.is_implied else premise.text + _english(premise)}"


def _english(premise: Premise) -> str:
    return f"  ::: {premise.english}" if premise.english else ""


def proof_lines(proof: Proof) -> Iterator[str]:
    match proof.kind:
        case "steps":
            return chain(_step_lines(proof.steps), proof.notes)
        case "forward" | "refutation" | "z3":
            return _flat_lines(proof)
        case _:
            assert_never(proof.kind)


def _step_lines(steps: Sequence[ProofStep]) -> Iterator[str]:
    """What rests on a supposition is indented below it, behind a bar."""
    width = len(str(len(steps)))
    for number, step in enumerate(steps, 1):
        bars, claim = "│ " * step.depth, show(step.claim or step.formula)
        if step.rule == "supposition":
            yield f"{number:>{width}}. {bars[2:]}┌ suppose {claim}"
        else:
            stated = "contradiction" if step.claim == FALSE else claim
            yield f"{number:>{width}}. {bars}{stated}  {_grounds(step, steps)}"
        if english := added_english(step):
            yield f"{'':{width}}  {bars}  {english}"


def added_english(step: ProofStep) -> str:
    """Nothing where it only says the formula again, as "Suppose that `x = 1`" does."""
    return "" if _BARE.fullmatch(step.english) else step.english


def grounds_of(step: ProofStep, proof: Proof) -> str:
    return _grounds(step, proof.steps) if proof.kind == "steps" else _justification(step)


def citations(step: ProofStep, steps: Sequence[ProofStep]) -> list[str]:
    """The numbers of its parents. A supposition is cited as the whole of its block."""

    def cited(index: int) -> str:
        if steps[index].depth <= step.depth:
            return str(index + 1)
        heads = (n for n in range(index, -1, -1) if steps[n].rule == "supposition" and steps[n].depth == step.depth + 1)
        return f"{next(heads) + 1}-{index + 1}"

    return list(map(cited, step.parents))


def _grounds(step: ProofStep, steps: Sequence[ProofStep]) -> str:
    ground = f"by {step.premise.label}" if step.premise else "by cases" if step.rule == "cases" else ""
    parents = f"from {', '.join(citations(step, steps))}" if step.parents else ""
    return " ".join(filter(None, [ground, parents])) + _values(step)


def _values(step: ProofStep) -> str:
    values = ", ".join(f"{variable} := {show(term)}" for variable, term in step.substitution.items())
    return values and f", with {values}"


def _flat_lines(proof: Proof) -> Iterator[str]:
    width = len(str(len(proof.steps)))
    quoted: set[str] = set()
    for number, step in enumerate(proof.steps, 1):
        line = f"{number:>{width}}. {show(step.formula)}  {_justification(step)}"
        below = [] if step.english in ("", step.premise and step.premise.english) else [step.english]
        if (premise := step.premise) and not premise.is_implied:
            # A premise is quoted whole where it is first used, unless the step is that very formula.
            if premise.formula != step.formula and premise.label not in quoted:
                below[:0] = premise_lines([premise])
            else:
                line += _english(premise)
            quoted.add(premise.label)
        yield from (line, *(f"{'':{width}}  {each}" for each in below))
    yield from proof.notes


def _justification(step: ProofStep) -> str:
    cited = None if step.rule == "definition" else step.premise
    parents = f" from {', '.join(str(parent + 1) for parent in step.parents)}" if step.parents else ""
    ground = f"by {cited.label}" if cited else _GROUNDS.get(step.rule, f"by {step.rule}")
    return f"{ground}{parents}{_values(step)}"


def derivation_lines(derivation: Sequence[Derived]) -> Iterator[str]:
    for number, line in enumerate(derivation, 1):
        parents = f" from {', '.join(str(parent + 1) for parent in line.parents)}" if line.parents else ""
        yield f"{number}. {show(line.formula)}  by {line.premise.label}{parents}{_english(line.premise)}"
