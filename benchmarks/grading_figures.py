"""`python -m benchmarks.grading_figures [COUNT [SEED]]` prints the figures of docs/reference/grading.md.

Each proof is told in the English that `logic solve` gives it, a step to a line. In every second one, one step's claim
is changed to one that does not follow from what the step used, nor from the premises and its suppositions.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import combinations, count, islice
from random import Random
from typing import NamedTuple

from logic_checker.checker import Checked, check
from logic_checker.diagnostics import Source
from logic_checker.formulas import FALSE, Apply, Expr, Number, Op, conjunction, negation
from logic_checker.includes import no_includes
from logic_checker.premises import Premise
from logic_engine.answers.answering import Answerer
from logic_engine.evidence.grades import FAULTS, Grade
from logic_engine.evidence.results import Proof
from logic_engine.grading.grade import grade
from logic_engine.grading.judging import MISCITED
from logic_engine.proofs.on_demand import proof_of
from logic_engine.provers.choice import prover_for
from logic_engine.runtime.budget import Budget
from logic_engine.runtime.pool import WorkerPool
from logic_engine.translation.options import Options
from logic_engine.words.readback import clause, read_back

_NAMES = ("ada", "bram", "cleo", "dov", "esme")
_QUALITIES = ("calm", "brave", "tidy", "witty", "loyal", "modest", "lucky", "polite", "curious", "patient")
_SECONDS = 60


class Told(NamedTuple):
    """`damaged` is the line of the step that was changed."""

    kind: str
    source: Source
    text: str
    damaged: int | None


def _people(rng: Random) -> tuple[list[str], list[str]]:
    qualities = [each.title() for each in rng.sample(_QUALITIES, 8)]
    lines = [f"const {', '.join(_NAMES[:3])}: Thing", "pred Trusts(Thing, Thing)  ::: {1} trusts {2}"]
    return qualities, lines + [f"pred {each}(Thing)  ::: {{1}} is {each.lower()}" for each in qualities]


def _chain(rng: Random) -> str:
    qualities, lines = _people(rng)
    one, other = rng.sample(_NAMES[:3], 2)
    lines = [f"semantics {rng.choice(['classical', 'rules'])}", *lines]
    lines += [
        f"fact f1: {qualities[0]}({one})",
        f"fact f2: Trusts({other}, {one})",
        f"fact f3: {qualities[7]}({other})",
    ]
    known, who = qualities[0], one
    for number, quality in enumerate(qualities[1 : rng.randint(4, 7)], 1):
        head = f"{rng.choice(['', '', 'not '])}{quality}"
        if who == one and rng.random() < 0.3:
            lines.append(f"rule r{number}: forall x, y. {known}(y) and Trusts(x, y) -> {head}(x)")
            who = other
        else:
            lines.append(f"rule r{number}: forall x. {known}(x) -> {head}(x)")
        known = head
    return "\n".join([*lines, f"query q: {known}({who})"])


def _plain_argument(rng: Random) -> str:
    """It takes contraposition, the elimination of a disjunct, cases or a supposition."""
    qualities, lines = _people(rng)
    atoms = [f"{each}({rng.choice(_NAMES[:3])})" for each in qualities[:5]]

    def literal(atom: str) -> str:
        return f"{rng.choice(['', '', 'not '])}{atom}"

    for number in range(1, 7):
        first, second = map(literal, rng.sample(atoms, 2))
        lines.append(f"fact p{number}: {first} {rng.choice(['->', '->', 'or'])} {second}")
    lines += [f"fact p7: {literal(atoms[0])}"] * rng.randint(0, 1)
    return "\n".join([*lines, f"query q: {rng.choice([literal(atoms[4]), f'{atoms[3]} -> {atoms[4]}'])}"])


def _order(rng: Random) -> str:
    names = rng.sample(_NAMES, size := rng.randint(4, 5))
    lines = [f"sort Guest = {{{', '.join(sorted(names))}}}", f"sort Seat = 1..{size}", "func seat(Guest): Seat"]
    lines.append("fact apart: distinct(g: Guest. seat(g))  ::: No two guests share a seat.")
    for number, (left, right) in enumerate(rng.sample(list(combinations(range(size), 2)), size - 1), 1):
        first, second = f"seat({names[left]})", f"seat({names[right]})"
        clues = [
            f"{first} < {second}",
            f"abs({first} - {second}) = {right - left}",
            f"{first} + {right - left} = {second}",
        ]
        lines.append(f"fact c{number}: {rng.choice(clues)}")
    return "\n".join([*lines, f"query q: seat({rng.choice(names)}) = {rng.randint(1, size)}"])


def _knights(rng: Random) -> str:
    names = _NAMES[: rng.randint(3, 4)]
    lines = [f"sort Islander = {{{', '.join(names)}}}", "pred Knight(Islander)  ::: {1} is a knight"]
    for name in names:
        first, second = (f"{rng.choice(['', 'not '])}Knight({each})" for each in rng.sample(names, 2))
        lines.append(f"fact {name}_says: Knight({name}) <-> ({first} {rng.choice(['and', 'or', '->'])} {second})")
    return "\n".join([*lines, f"query q: Knight({rng.choice(names)})"])


_KINDS: dict[str, Callable[[Random], str]] = {
    "chains of rules": _chain, "plain arguments": _plain_argument, "seatings": _order, "knights and knaves": _knights,
}  # fmt: skip


def _proof(checked: Checked) -> Proof | None:
    budget = Budget.of(_SECONDS)
    result = Answerer(checked.theory).answer(checked.theory.questions[0], budget)
    attempt = next((each for each in result.attempts if each.status == "proved"), None)
    proof = proof_of(checked.theory, attempt, "auto", budget) if attempt and not result.conflict else None
    return proof if proof and proof.kind in ("forward", "steps") and 3 <= len(proof.steps) <= 25 else None


def _variants(claim: Expr, checked: Checked) -> Iterator[Expr]:
    """With a `not` more or less, another predicate, another name or another value."""
    yield negation(claim)
    match claim:
        case Op("not", (inner,)):
            yield from map(negation, islice(_variants(inner, checked), 1, None))
        case Apply(symbol, (subject,)):
            symbols = checked.signature.symbols.values()
            yield from (
                Apply(each, (subject,)) for each in symbols if (each.kind, each.params) == ("pred", symbol.params)
            )
            yield from (Apply(symbol, (each,)) for each in checked.signature.individuals(symbol.params[0]))
        case Op("=" | "!=" as op, (term, Number(value))):
            yield Op(op, (term, Number(value - 1 or 2)))


def _damage(rng: Random, checked: Checked, proof: Proof) -> tuple[int, str] | None:
    """The index of a step, and its English with a wrong claim."""
    theory, supposed, choices = checked.theory, list[Expr](), list[tuple[int, str]]()

    def follows(goal: Expr, premises: list[Premise], formulas: list[Expr]) -> bool:
        stated = Premise("`", conjunction(formulas), "", theory.questions[0].place)
        prover = prover_for(theory, [*premises, *([stated] if formulas else [])])
        return prover.prove([goal], Budget.of(_SECONDS))[0].status == "proved"

    for index, step in enumerate(proof.steps):
        claim = step.claim or step.formula
        supposed = [*supposed[: step.depth - 1], claim] if step.rule == "supposition" else supposed[: step.depth]
        if step.rule == "supposition" or claim == FALSE:
            continue
        wrong = rng.choice(list(_variants(claim, checked)))
        # All follows from the premises under a supposition that they refute, so there only the step's grounds count.
        is_refuted = follows(FALSE, list(theory.premises), supposed)
        premises = list(filter(None, [step.premise])) if is_refuted else list(theory.premises)
        grounds = [proof.steps[at].formula for at in range(index)] if is_refuted else []
        start, said, end = step.english.rpartition(clause(claim))
        if not follows(wrong, premises, [*supposed, *grounds]) and (said or step.english == read_back(claim)):
            choices.append((index, f"{start}{clause(wrong)}{end}" if said else read_back(wrong)))
    return rng.choice(choices) if choices else None


def told_proofs(seed: int) -> Iterator[Told]:
    """The kinds take turns, sound and damaged, with numbered lines and without."""
    rng = Random(seed)
    for number in count():
        kind, is_damaged = list(_KINDS)[number // 2 % len(_KINDS)], number % 2
        while True:
            checked = check(Source("told.logic", _KINDS[kind](rng)), no_includes)
            proof = _proof(checked)
            damage = _damage(rng, checked, proof) if proof and is_damaged else None
            if proof and (damage or not is_damaged):
                break
        lines = [damage[1] if damage and at == damage[0] else step.english for at, step in enumerate(proof.steps)]
        lines = [f"{at}. {line}" for at, line in enumerate(lines, 1)] if number // 8 % 2 else lines
        yield Told(kind, checked.source, "\n".join(lines), damage[0] + 1 if damage else None)


def graded(told: Told, workers: WorkerPool) -> Grade:
    return grade(told.source, no_includes, told.text, None, Options(), workers, None).grade


def outcome(told: Told, found: Grade) -> str:
    accused = [step.line for step in found.steps if step.state in FAULTS]
    if not told.damaged:
        return "accused" if accused else "passed"
    if accused:
        return "found" if accused == [told.damaged] else "another step accused"
    remarks = (claim.message for step in found.steps if step.line == told.damaged for claim in step.claims)
    return "only remarked on" if MISCITED in remarks else "missed"


def main(total: int = 200, seed: int = 0) -> None:
    counts: dict[str, Counter[str]] = {kind: Counter() for kind in _KINDS}
    with WorkerPool(1) as workers:
        for told in islice(told_proofs(seed), total):
            result = outcome(told, found := graded(told, workers))
            counts[told.kind].update({result: 1, "steps": len(found.steps), "understood": found.understood})
            if result not in ("passed", "found") or found.understood < len(found.steps):
                doubts = (
                    f"{step.line}: {step.state}, {step.formula}. {step.message}"
                    for step in found.steps
                    if step.state != "valid"
                )
                print(
                    f"{result}, line {told.damaged}",
                    told.source.text,
                    told.text,
                    *doubts,
                    "",
                    sep="\n",
                    file=sys.stderr,
                )
    for kind, tally in (*counts.items(), ("all", sum(counts.values(), Counter[str]()))):
        print(f"{kind:20}", ", ".join(f"{name} {number:,}" for name, number in sorted(tally.items())))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
