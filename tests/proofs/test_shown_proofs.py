"""Proofs as users get them: in text, in JSON, and from `logic solve`."""

import json

import pytest

from logic_engine.answers.tasks import tasks_of
from logic_engine.evidence.reports import Outcome
from logic_engine.proofs.on_demand import with_proofs
from logic_engine.provers.forward.prover import forward_derivation
from logic_engine.runtime.budget import Budget
from logic_engine.runtime.settings import Settings
from logic_engine.wording.as_json import result_json
from logic_engine.wording.explain import explain
from support import checked, run, solved

DAVE = """
sort Person
const dave, erin: Person
pred Smart(Person)    ::: {1} is smart
pred Patient(Person)  ::: {1} is patient
pred Likes(Person, Person)  ::: {1} likes {2}
fact idle: Likes(erin, erin)
fact f1: Smart(dave)  ::: Dave is smart.
rule r1: forall x. Smart(x) -> Patient(x)  ::: Smart people are patient.
"""


def result_of(text, **settings):
    (result,) = solved(text, proofs=True, **settings).results
    return result


def proof_of(text, **settings):
    (proof,) = [
        each["proof"] for each in result_json(result_of(text, **settings))["evidence"][0]["attempts"] if "proof" in each
    ]
    return proof


@pytest.mark.parametrize("head", ["", "semantics rules"])
@pytest.mark.parametrize("engine", ["auto", "resolution"])
def test_a_chain_of_rules_reads_forwards(head, engine):
    assert explain(result_of(f"{head}{DAVE}query q: Patient(dave)", engine=engine)) == [
        "`Patient(dave)` follows from f1, r1:",
        "  1. Smart(dave)  by f1  ::: Dave is smart.",
        "  2. Patient(dave)  by r1 from 1, with x := dave",
        "     r1: forall x: Person. Smart(x) -> Patient(x)  ::: Smart people are patient.",
        "     Dave is smart; so, by r1, Dave is patient.",
    ]


def test_the_json_of_a_step():
    proof = proof_of(DAVE + "query q: exists x. Patient(x) and Smart(x)")
    assert proof["kind"] == "forward"
    assert proof["steps"][1] == {
        "formula": "Patient(dave)",
        "english": "Dave is smart; so, by r1, Dave is patient.",
        "rule": "rule",
        "premise": "r1",
        "premise_english": "Smart people are patient.",
        "parents": [0],
        "substitution": {"x": "dave"},
        "premises": ["r1"],
        "claim": "Patient(dave)",
        "depth": 0,
        "cites": ["1"],
        "cells": [],
    }
    assert (proof["steps"][2]["rule"], proof["steps"][2]["parents"]) == ("conclusion", [0, 1])


def test_a_refutation_has_only_steps_that_it_needs_and_explains_its_new_symbols():
    text = DAVE + "rule r2: forall x. Patient(x) -> exists y. Likes(x, y)\nquery q: exists y. Likes(dave, y)"
    proof = proof_of(text, engine="resolution")
    steps = proof["steps"]
    assert (proof["kind"], steps[-1]["formula"]) == ("refutation", "false")
    assert {parent for step in steps for parent in step["parents"]} == set(range(len(steps) - 1))
    assert all(parent < index for index, step in enumerate(steps) for parent in step["parents"])
    assert {step["premise"] for step in steps} == {None, "f1", "r1", "r2"}
    assert proof["notes"] == ["`sk1(x)` names a value of `y` that makes `Likes(x, y)` true, if any does."]


def test_the_english_of_a_refutation():
    text = DAVE + "fact no: forall x. not (Patient(x) and Likes(x, x))\nquery q: forall x. Smart(x) -> not Likes(x, x)"
    said = [step["english"] for step in proof_of(text, engine="resolution")["steps"]]
    assert {"Smart people are patient.", "The person sk1 is smart.", "That is a contradiction."} <= set(said)
    assert not any(" or " in sentence for sentence in said)


def test_variables_of_one_name_in_both_parents_are_told_apart():
    text = (
        DAVE
        + "fact all: forall x. Likes(x, erin)\nfact no: forall x. not Likes(dave, x) or not Smart(dave)\nquery q: false"
    )
    conflict = result_json(result_of(text, engine="resolution"))["conflict"]["proof"]
    (values,) = [step["substitution"] for step in conflict["steps"] if len(step["substitution"]) == 2]
    assert (set(values), set(values.values())) == ({"x", "x'"}, {"dave", "erin"})


def test_where_only_z3_can_decide_it_says_so_and_gives_the_premises_that_are_needed():
    text = "const m, n: Int\nfact low: n > m\nfact idle: n < 100\nquery q: n * 2 > m * 2"
    proof = proof_of(text)
    assert (proof["kind"], [step["premise"] for step in proof["steps"]]) == ("z3", ["low", None])
    assert "involves arithmetic. Each of these premises is needed." in explain(result_of(text))[-1]


def test_the_answer_comes_before_the_search_for_its_proof_and_outlives_it():
    result = checked(DAVE + "query q: Patient(dave)")
    ask, prove = tasks_of(result, Settings(proofs=True), result.theory, result.theory.questions[0])
    (answer,) = ask.run(Budget.of(60)).results
    assert (answer.answer, answer.rulings[0].attempts[0].proof) == ("true", None)
    assert prove.give_up("it was killed") == Outcome()


def test_the_engine_z3_searches_for_no_proof():
    assert proof_of(DAVE + "query q: Patient(dave)", engine="z3")["kind"] == "z3"


def test_a_proof_search_that_runs_out_leaves_the_answer_as_it_is():
    pigeons, holes = range(8), range(7)
    text = "".join(f"pred In{p}{h}\n" for p in pigeons for h in holes)
    housed = [f"({' or '.join(f'In{p}{h}' for h in holes)})" for p in pigeons]
    shared = [f"In{p}{h} and In{q}{h}" for h in holes for p in pigeons for q in range(p)]
    (plain,) = solved(text := f"{text}query q: {' and '.join(housed)} -> {' or '.join(shared)}", timeout=60).results
    theory = checked(text).theory
    proved = with_proofs(theory, theory.questions[0], plain, "auto", Budget.of(0))
    assert plain.rulings[0].attempts[0].proof is None
    assert (plain.answer, proved.answer) == ("true", "true")
    assert "resolution ran out of time" in proved.rulings[0].attempts[0].proof.notes[0]


@pytest.mark.parametrize("condition", ["forall x. Smart(x)", "dave != erin", "not (exists x. not Smart(x))"])
def test_a_classical_chain_presumes_nothing_about_names(condition):
    theory = checked(
        f"{DAVE}fact Smart(erin)\nfact ({condition}) -> Likes(dave, erin)\nquery q: Likes(dave, erin)"
    ).theory
    assert not forward_derivation(theory, theory.premises, theory.questions[0].formula, Budget.of(60))


def test_solve_shows_clauses_and_proofs(tmp_path):
    (file := tmp_path / "dave.logic").write_text(DAVE + "query q: forall x. Smart(x) -> Patient(x)")
    shown = run("logic", "solve", file, "--clauses", "--engine", "resolution").stdout
    assert "r1: 1 clause\n  forall x: Person. not Smart(x) or Patient(x)\n" in shown
    assert "q, supposed false: 2 clauses\n  Smart(sk1)\n  not Patient(sk1)\n" in shown
    assert "false  by resolution from" in shown
    (entry,) = json.loads(run("logic", "solve", file, "--clauses", "--engine=resolution", "--format=json").stdout)[
        "files"
    ]
    assert entry["clauses"][1] == {"title": "f1", "clauses": ["Smart(dave)"], "notes": []}
    assert entry["results"][0]["evidence"][0]["attempts"][0]["proof"]["kind"] == "refutation"
