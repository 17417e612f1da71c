"""Asks our provers, E and cvc5 about random theories, and reports any two that give opposite answers.

python tests/proofs/differential.py FIRST_SEED COUNT
"""

import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from logic_engine.runtime.budget import Budget

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from answers.shortcuts import shortcuts
from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_checker.formulas import FALSE, negation
from logic_engine.formats.export import exported, smtlib_text
from logic_engine.formats.export_tptp import tptp_text
from logic_engine.proofs.on_demand import proof_of
from logic_engine.provers.choice import prover_for
from logic_engine.provers.forward.prover import forward_derivation
from logic_engine.provers.resolution.prover import REJECTED
from logic_engine.provers.smt.prover import Z3Prover
from logic_engine.runtime.files import Workspace
from proofs.random_theories import random_theory

_SECONDS = 0.3
_BATCH = 250
_STATUSES = {
    "Theorem": "proved", "ContradictoryAxioms": "proved", "CounterSatisfiable": "unprovable",
    "ResourceOut": "undecided", "GaveUp": "undecided", "unsat": "proved", "sat": "unprovable", "unknown": "undecided",
}  # fmt: skip


def _output(command, text):
    done = subprocess.run(command.split(), input=text, capture_output=True, text=True, check=False)
    return done.stdout + done.stderr


def ask_eprover(theories):
    """It takes a process for each question, so it gets one of each theory's two: every third time the opposite."""
    command = "eprover --silent --tstp-in --literal-selection-strategy=SelectComplex -C 200 --soft-cpu-limit=1"
    answers = [["not asked"] * 2 for _ in theories]
    for index, export in enumerate(map(exported, theories)):
        negate = index % 3 == 0
        output = _output(command, tptp_text(export, export.queries[0], negate=negate))
        status = re.search(r"SZS status (\w+)", output)
        answers[index][negate] = _STATUSES[status[1]] if status else f"fault: {output}"
    return answers


def ask_cvc5(theories):
    """One process takes them all, since it is slower to start than to answer."""
    script = "(reset)\n".join(smtlib_text(exported(theory)) for theory in theories)
    output = _output("cvc5 --lang=smt2 --finite-model-find --rlimit-per=20000", script)
    words = output.split()
    assert len(words) == 2 * len(theories), output
    return [[_STATUSES[pro], _STATUSES[contra]] for pro, contra in zip(words[::2], words[1::2], strict=True)]


def ask_ours(theory, engine):
    formula = theory.questions[0].formula
    prover = prover_for(theory, theory.premises, minimize=False, engine=engine)
    attempts = prover.prove([formula, negation(formula)], Budget.of(_SECONDS))
    return [_status(theory, attempt) for attempt in attempts]


def ask_ahead(theory):
    """As in a large file, where a question is settled while an earlier one is being answered."""
    formula = theory.questions[0].formula
    prover, goals = Z3Prover(theory.premises), [formula, negation(formula)]
    with shortcuts(taken=True):
        prover.foresee(goals)
        prover.prove([FALSE], Budget.of(_SECONDS))
        return [attempt.status for attempt in prover.prove(goals, Budget.of(_SECONDS))]


def _status(theory, attempt):
    """A proof that the kernel does not accept is a fault too."""
    if REJECTED in attempt.reason:
        return f"fault: {attempt.reason}"
    later = Budget.of(60)
    if attempt.derivation or (attempt.proof and forward_derivation(theory, attempt.premises, attempt.goal, later)):
        proof = proof_of(theory, attempt, "auto", later)
        if not proof or proof.kind != "forward":
            return "fault: the kernel rejected a chain of rules"
    return attempt.status


def _theories(seeds):
    result = None
    for seed in seeds:
        result = check(Source("random.logic", random_theory(seed)), Workspace().include, result)
        assert not result.has_static_error, (seed, result.diagnostics)
        yield result.theory


def compare(seeds, outsiders):
    """How often each prover gave each status, and a line for each disagreement or fault."""
    tally, faults = Counter(), []
    theories = list(_theories(seeds))
    theirs = {ask.__name__.removeprefix("ask_"): ask(theories) for ask in outsiders}
    for index, (seed, theory) in enumerate(zip(seeds, theories, strict=True)):
        engines = ["rules"] if theory.semantics.fires_forwards else ["resolution", "z3"]
        statuses = {engine: ask_ours(theory, engine) for engine in engines}
        statuses |= {} if theory.semantics.fires_forwards else {"ahead": ask_ahead(theory)}
        statuses |= {name: answers[index] for name, answers in theirs.items()}
        tally.update((name, status) for name, both in statuses.items() for status in both)
        for said in map(set, zip(*statuses.values(), strict=True)):
            if len(said - {"undecided", "not asked"}) > 1 or any(status.startswith("fault") for status in said):
                faults.append(f"seed {seed}: {statuses}")
    return tally, faults


def main(first, count):
    tally, fault_count = Counter(), 0
    for start in range(first, first + count, _BATCH):
        end = min(start + _BATCH, first + count)
        more, faults = compare(range(start, end), [ask_eprover, ask_cvc5])
        tally, fault_count = tally + more, fault_count + len(faults)
        print(
            *faults,
            f"{end - first} theories, {fault_count} faults: {dict(sorted(tally.items()))}",
            sep="\n",
            flush=True,
        )
    return bool(fault_count)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
