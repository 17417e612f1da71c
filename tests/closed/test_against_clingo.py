import os
import shutil

import pytest

from logic_engine.answers.answering import Answerer
from logic_engine.answers.details import with_details
from logic_engine.formats.export import exported, smtlib_text
from logic_engine.provers.smt.prover import Z3Prover
from logic_engine.runtime.budget import Budget
from tests.closed.random_programs import Program, clingo_answers, compared, our_results, theory_of
from tests.proofs.test_export import z3_says

needs_clingo = pytest.mark.skipif(not shutil.which("clingo") and not os.environ.get("CI"), reason="needs clingo")


@needs_clingo
@pytest.mark.parametrize("has_inputs", [False, True])
def test_both_engines_agree_with_clingo(has_inputs):
    seen = set()
    for program, expected, found in compared(range(100), has_inputs):
        assert found == {"auto": expected, "z3": expected}, program.text
        seen.update(expected)
    assert seen == {"true", "false", "contradictory", *["unknown"] * has_inputs}


@needs_clingo
def test_the_smtlib_export_agrees_with_clingo():
    checks = {"true": "unsat sat", "false": "sat unsat", "unknown": "sat sat", "contradictory": "unsat unsat"}
    programs = [Program(seed, has_inputs=seed % 2 == 1) for seed in range(3000, 3020)]
    for program, expected in zip(programs, clingo_answers(programs), strict=True):
        said = z3_says(smtlib_text(exported(theory_of(program))))
        assert " ".join(said) == " ".join(map(checks.get, expected)), program.text


@pytest.mark.parametrize("has_inputs", [False, True])
def test_the_premises_that_an_answer_names_are_enough(has_inputs):
    proved = 0
    for seed in range(1000, 1040):
        theory = theory_of(program := Program(seed, has_inputs))
        in_force = {premise.label: premise for premise in theory.premises_for()}
        for attempt in (attempt for result in our_results(theory, "auto") for attempt in result.attempts):
            if attempt.status == "proved":
                prover = Z3Prover([in_force[premise.label] for premise in attempt.premises], minimize=False)
                assert prover.prove([attempt.goal], Budget.of(60))[0].status == "proved", program.text
                proved += 1
    assert proved > 40


def test_over_known_individuals_what_the_rules_determine_has_a_checked_proof():
    kinds = []
    for program in (Program(seed, has_inputs=False) for seed in range(2000, 2040)):
        answerer = Answerer(theory := theory_of(program))
        for question in theory.questions if program.kind != "open" else ():
            result = answerer.answer(question, Budget.of(60))
            if not result.conflict:
                attempts = with_details(answerer, question, result, Budget.of(60)).attempts
                (proof,) = [each.proof for each in attempts if each.status == "proved"]
                assert proof and proof.kind in ("forward", "steps"), program.text
                kinds.append(proof.kind)
    assert kinds.count("forward") > 50
