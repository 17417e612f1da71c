"""What the engine `auto` and proofs cost, beside Z3 alone, in processor time."""

import random
import tempfile
import time
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path

from benchmarks.timing import BIN, Ratio, cost_of
from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_engine.answers.answering import Answerer
from logic_engine.proofs.on_demand import with_proofs
from logic_engine.runtime.budget import Budget
from logic_engine.runtime.files import Workspace

_RULES = 8
_QUERIES = 100
_HOUSES = 5
_PUZZLES = 10


def _theory() -> str:
    """Half of the queries need contraposition, and half a countermodel."""
    lines = [f"pred P{n}(Thing)" for n in range(_RULES + 1)]
    lines += [f"rule forall x. P{n}(x) -> P{n + 1}(x)" for n in range(_RULES)]
    for n in range(_QUERIES):
        lines += [f"const c{n}: Thing", f"query q{n}: P0(c{n})", f"  given {'not ' * (n % 2)}P{_RULES}(c{n})"]
    return "\n".join(lines) + "\n"


def _puzzle(seed: int) -> str:
    """Five houses with five of each of five kinds of thing, and clues that are true of one arrangement."""
    chance = random.Random(seed)
    kinds = [[f"{kind}{n}" for n in range(_HOUSES)] for kind in "abcde"]
    house = {name: place for names in kinds for place, name in enumerate(chance.sample(names, _HOUSES), 1)}
    lines = [f"sort House = 1..{_HOUSES}", f"const {', '.join(house)}: House"]
    lines += [f"fact distinct({', '.join(names)})" for names in kinds]
    clues = []
    for a, b in permutations(house, 2):
        gap = house[b] - house[a]
        # Most say little, so that some puzzles need suppositions.
        true = {f"{a} = {b}": gap == 0, f"{a} + 1 = {b}": gap == 1} if chance.random() < 0.25 else {}
        true |= {f"abs({a} - {b}) = {gap}": 0 < gap < 3, f"{a} < {b}": gap > 0 and chance.random() < 0.5}
        clues += [clue for clue, holds in true.items() if holds]
    lines += [f"fact {clue}" for clue in chance.sample(clues, 70)]
    return "\n".join([*lines, f"query q: {' and '.join(f'{name} = {place}' for name, place in house.items())}\n"])


def _explaining() -> Ratio:
    """A proof may use only the clues that its answer names, and each of those is needed."""
    # Loading Z3 is no part of answering.
    import logic_engine.provers.smt.prover  # noqa: F401

    answering = explaining = 0.0
    for seed in range(_PUZZLES):
        theory = check(Source("puzzle.logic", _puzzle(seed)), Workspace().include).theory
        started = time.process_time()
        result = Answerer(theory).answer(theory.questions[0], Budget.of(600))
        answered = time.process_time()
        proof = with_proofs(theory, theory.questions[0], result, "auto", Budget.of(600)).attempts[0].proof
        if proof and proof.kind != "steps":
            raise RuntimeError(f"puzzle {seed} got no steps")
        # A few draws of clues leave a second solution, and so nothing to prove.
        if proof:
            answering += answered - started
            explaining += time.process_time() - answered
    return Ratio("explaining 5×5 puzzles in steps / answering them", explaining, answering, 20)


def measure() -> Iterator[Ratio]:
    yield _explaining()
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "theory.logic")).write_text(_theory(), encoding="utf-8")

        def seconds(*flags: str) -> float:
            command = BIN / "logic-check", file, "--format", "json", *flags
            return cost_of(*command, env={"LOGIC_CACHE": "false"}).processor_seconds

        alone = seconds("--engine", "z3")
        yield Ratio("answers under auto / under z3", seconds(), alone, 1.15)
        yield Ratio("answers with checked proofs / under z3", seconds("--proofs"), alone, 2)
