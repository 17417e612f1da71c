"""Proofs in steps as users get them."""

import re

import pytest

from logic_engine.wording.as_json import result_json
from logic_engine.wording.explain import explain
from support import ROOT, answers, solved

RACE = """
sort Place = 1..3
const ana, ben, cy: Place
fact places: distinct(ana, ben, cy)  ::: There were no ties.
fact c1: ana < ben                   ::: Ana beat Ben.
fact c2: abs(ana - ben) = 1
fact c3: cy != 1                     ::: Cy did not win.
"""
LETTERS = "pred A\npred B\npred C\npred D\n"
ANIMALS = """
const rex: Thing
pred Dog(Thing)    ::: {1} is a dog
pred Barks(Thing)  ::: {1} barks
pred Quiet(Thing)  ::: {1} is quiet
rule dogs: forall x. Dog(x) -> Barks(x)  ::: Dogs bark.
"""


def proofs_in(result):
    data = result_json(result)
    attempts = [data["conflict"] or {}, *(attempt for ruling in data["evidence"] for attempt in ruling["attempts"])]
    return [attempt["proof"] for attempt in attempts if attempt.get("status") == "proved"]


def steps_of(text):
    (result,) = solved(text, proofs=True, timeout=60).results
    (proof,) = proofs_in(result)
    assert proof["kind"] == "steps"
    return proof["steps"]


def test_a_supposition_is_an_indented_block():
    (result,) = solved(RACE + "query q: cy != 2\n  without c1, c3", proofs=True).results
    assert explain(result) == [
        "`cy != 2` follows from places, c2:",
        "  1. ┌ suppose cy = 2",
        "  2. │ ana != 2  by places from 1",
        "     │   By places: “There were no ties.” We know that `cy = 2`, which leaves `ana != 2`.",
        "  3. │ ben = 2  by c2 from 2",
        "     │   By c2, `abs(ana - ben) = 1`. We know that `ana != 2`, so `ben = 2`.",
        "  4. │ contradiction  by places from 1, 3",
        "     │   By places: “There were no ties.” But `cy = 2` and `ben = 2`: a contradiction.",
        "  5. cy != 2  from 1-4",
        "       Supposing that `cy = 2` led to a contradiction. So `cy != 2`.",
    ]


def test_the_json_of_a_step_says_which_cell_it_fills_in():
    names = "sort Guest = {al, bo}\nsort Seat = 1..3\nfunc seat(Guest): Seat\n"
    steps = steps_of(names + "fact c: seat(al) > seat(bo) + 1\nquery q: seat(al) = 3")
    assert steps == [
        {
            "formula": "seat(al) = 3",
            "english": "By c, the seat of Al is greater than the seat of Bo plus 1. So the seat of Al is 3.",
            "rule": "clue",
            "premise": "c",
            "premise_english": None,
            "parents": [],
            "substitution": {},
            "premises": ["c"],
            "claim": "seat(al) = 3",
            "depth": 0,
            "cites": [],
            "cells": [{"name": "seat", "args": ["al"], "left": [3], "ruled_out": [1, 2]}],
        }
    ]


@pytest.mark.parametrize(
    "text",
    [
        RACE + "query q: ana = 1 and ben = 2 and cy = 3",
        ANIMALS + "rule r: forall x. Barks(x) -> not Quiet(x)\nquery q: not (exists x. Dog(x) and Quiet(x))",
        ANIMALS + "const tom: Thing\nfact a: distinct(rex, tom) xor Dog(rex)\nfact b: tom = rex\nquery q: Barks(rex)",
        "sort Degrees = -5..5\nconst t, u: Degrees\nfact a: t + u = -9\nfact b: t != u\nquery q: t * u = 20",
    ],
)
def test_each_formula_is_true_when_asked_again_with_only_what_it_cites(text):
    steps, theory = steps_of(text), text.split("query")[0]
    labels = set(re.findall(r"(?:fact|rule) (\w+):", theory))
    for number, step in enumerate(steps):
        theory += f"query s{number}: {step['formula']}\n  without {', '.join(labels - set(step['premises']))}\n"
        theory += "".join(f"  given {steps[parent]['formula']}\n" for parent in step["parents"])
    assert list(answers(theory).values()) == ["true"] * len(steps)


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("fact A -> B\nfact not B\nquery q: A", ["clue", "contraposition"]),
        ("fact A or B\nfact not A\nfact B -> C or A\nquery q: C", ["clue", "disjunct", "modus ponens"]),
        ("fact A -> B\nfact B -> C\nquery q: A -> C", ["supposition", "modus ponens", "modus ponens", "discharge"]),
        ("fact A or B\nfact not A\nfact not B\nquery q: C", ["clue", "clue", "contradiction"]),
    ],
)
def test_a_plain_problem_gets_a_plain_argument(text, rules):
    assert [step["rule"] for step in steps_of(LETTERS + text)] == rules


def test_an_argument_by_cases():
    steps = steps_of(LETTERS + "fact A or B\nrule A -> C\nrule B -> C\nquery q: C")
    assert [step["claim"] for step in steps if step["rule"] in ("supposition", "cases")] == ["A", "not A", "C"]


def test_the_english_quotes_the_clue_and_uses_glosses():
    steps = steps_of(ANIMALS + "fact not Barks(rex)\nquery q: Dog(rex)")
    assert [step["english"] for step in steps] == [
        "We are told that Rex does not bark.",
        "By dogs: “Dogs bark.” But Rex does not bark, so Rex is not a dog.",
    ]


def test_a_function_is_put_into_words_only_by_its_gloss():
    text = "sort G = {al}\nsort Seat = 1..2\nfunc sat_at(G): Seat%s\nfact c: sat_at(al) > 1\nquery q: sat_at(al) = 2"
    assert steps_of(text % "")[0]["english"].endswith("So `sat_at(al) = 2`.")
    assert steps_of(text % "  ::: the seat of {1}")[0]["english"].endswith("So the seat of Al is 2.")


def test_what_holds_of_all_is_shown_of_any_one():
    text = ANIMALS + "rule r: forall x. Barks(x) -> not Quiet(x)\nquery q: forall x. Dog(x) -> not Quiet(x)"
    steps = steps_of(text)
    assert (steps[1]["claim"], steps[1]["formula"]) == ("Barks(y)", "forall y. Dog(y) -> Barks(y)")
    assert steps[-1]["english"] == "Nothing was assumed of `y`, so nothing that is a dog is quiet."


def test_a_closed_predicate_is_ruled_out_by_its_definition():
    text = """
sort Town = {a, b, c}
closed pred Road(Town, Town)
closed pred Reaches(Town, Town)
pred Ferry
fact Road(a, b)
rule Ferry -> Road(b, c)
rule not Ferry -> Road(a, c)
rule forall x, y. Road(x, y) -> Reaches(x, y)
rule forall x, y, z. Reaches(x, y) and Road(y, z) -> Reaches(x, z)
query q: Reaches(a, c) and not Reaches(c, b)
"""
    steps = steps_of(text)
    assert ("not Reaches(c, b)", ["closed Reaches"]) in [(step["formula"], step["premises"]) for step in steps]
    assert not any("stage" in step["formula"] + step["english"] for step in steps)


def test_integers_are_narrowed_to_ranges():
    steps = steps_of("const age: Int\npred Adult\nrule r: Adult <-> age >= 18\nfact Adult\nquery q: age > 2")
    assert [step["claim"] for step in steps] == ["Adult", "age >= 18", "age > 2"]


@pytest.mark.parametrize("name", ["zebra", "seating", "knights-and-knaves", "whodunit", "sums", "map-colouring"])
def test_no_finite_example_rests_on_z3(name):
    results = solved((ROOT / "examples" / f"{name}.logic").read_text(encoding="utf-8"), proofs=True, timeout=60).results
    assert {proof["kind"] for result in results for proof in proofs_in(result)} == {"steps"}


def test_idle_members_leave_a_proof_as_it_is():
    def steps(idle):
        people = [*(f"p{n}" for n in range(10)), *(f"idle{n}" for n in range(idle))]
        text = f"sort Person = {{{', '.join(people)}}}\npred Knight(Person)\npred Accuses(Person, Person)\n"
        text += "rule says: forall x, y. Accuses(x, y) -> (Knight(x) <-> not Knight(y))\n"
        text += "fact both: Knight(p0) <-> not Knight(p0) and not Knight(p1)\n"
        text += "".join(f"fact c{n}: Accuses(p{n}, p{n + 1})\n" for n in range(1, 9))
        (result,) = solved(text + "query q: Knight(p9)", proofs=True).results
        return result.attempts[0].proof.kind, len(result.attempts[0].proof.steps)

    assert steps(70) == steps(0) and steps(0)[0] == "steps"
