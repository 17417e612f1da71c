"""`logic run` and its API, with real workers."""

import datetime
import json

import pytest

import logiclang
from support import ROOT, run

PARCELS = ROOT / "examples/parcels.logic"
PIGEONS = """
sort Pigeon = 1..15
sort Hole = 1..14
func hole(Pigeon): Hole
pred Crowded
rule Crowded -> (forall p, q: Pigeon. p != q -> hole(p) != hole(q))
query first: hole(1) = 1
"""


def run_parcels(table, *flags):
    return run("logic", "run", PARCELS, "--cases", "-", *flags, input=table)


def test_json_says_what_an_unknown_needs_and_what_clashes():
    done = run("logic", "run", PARCELS, "--cases", PARCELS.with_suffix(".csv"), "--format", "json")
    cases = {case["id"]: case["results"] for case in json.loads(done.stdout)["cases"]}
    assert done.returncode == 0
    assert [each["answer"] for each in cases["books"]] == ["true", "13.5", "2027-03-31"]
    assert [each["needs"] for each in cases["not weighed"]] == [["weight"], ["weight"], []]
    assert (cases["rush"][0]["premises"], cases["rush"][0]["cells"]) == (["no_express_abroad"], ["zone", "Express"])


def test_a_bad_row_is_reported_and_the_others_are_answered():
    done = run_parcels(
        "id;weight;zone\n=a;3;local\nb;heavy;local\n-7;1;abroad\n", "--format", "csv", "--query", "price"
    )
    assert (done.returncode, done.stdout) == (1, "id,price\n'=a,6.75\n-7,18\n")
    assert "line 3, column 2 (`weight`): Expected a plain number, found `heavy`." in done.stderr


def test_an_unmet_expectation_fails_and_says_what_the_answer_rests_on():
    done = run_parcels("weight,zone,price\n3,local,6.75\n3,abroad,6.75\n", "--query", "price")
    assert done.returncode == 1
    assert "Expected `6.75`, but `price` is `18`. That rests on `foreign` and the cell `zone`." in done.stdout
    assert done.stdout.endswith("Ran 2 cases: 1 of 2 expectations met.\n")


def test_strict_fails_on_a_contradiction():
    assert [run_parcels("zone,Express\nabroad,yes\n", *flags).returncode for flags in ([], ["--strict"])] == [0, 1]


def test_a_column_that_names_nothing_stops_the_run():
    done = run_parcels("weight,Expres\n1,yes\n")
    assert (done.returncode, done.stdout) == (1, "")
    assert "line 1, column 2 (`Expres`): It names no term, atom or query. Did you mean `Express`?" in done.stderr


def test_a_column_can_be_ignored():
    (case,) = logiclang.run_file(PARCELS, [{"Sender": "Ann", "zone": "abroad"}], query="price", ignore=["sender"])
    assert case.answers == {"price": "18"}


def test_rows_keep_their_order_across_workers():
    rows = [{"id": f"p{n}", "weight": n + 3, "zone": "local"} for n in range(110)]
    found = logiclang.run_file(PARCELS, rows, query=["price"], jobs=2)
    assert [(case.id, float(case.answers["price"])) for case in found] == [
        (f"p{n}", 2.25 * (n + 3)) for n in range(110)
    ]


def test_the_api_takes_python_values():
    row = {"weight": 2.125, "zone": "local", "posted": datetime.date(2027, 3, 1), "Express": True, "taken": True}
    full, empty, bad = logiclang.run_file(PARCELS, [row, {"zone": "local", "weight": float("nan")}, {"weight": "x"}])
    assert (full.ok, full.answers) == (True, {"taken": "true", "price": "4.78125", "arrival": "2027-03-02"})
    assert [result.needs for result in empty.results] == [("weight",), ("weight",), ("posted",)]
    assert (bad.ok, bad.errors[0].name) == (False, "weight")
    with pytest.raises(logiclang.LogicError, match="Line 1"):
        logiclang.run_text("query q: P", [row])


@pytest.mark.parametrize("semantics", ["classical", "rules"])
def test_with_no_rule_for_the_other_case_the_cells_that_may_help_are_named(semantics):
    text = f"semantics {semantics}\npred A\npred B\npred C\npred D\npred Ok\n"
    text += "rule A and B -> Ok\nrule C and D -> Ok\nquery q: Ok"
    (case,) = logiclang.run_text(text, [{"A": True, "B": None, "C": False, "D": None}], timeout=60)
    assert (case.answers, case.results[0].needs, case.results[0].needs_suffice) == ({"q": "unknown"}, ("B",), False)


def test_an_input_with_no_column_is_named():
    (case,) = logiclang.run_file(PARCELS, [{"zone": "abroad"}], query=["arrival"])
    assert (case.results[0].needs, case.results[0].needs_columns) == ((), ("posted",))


def test_an_answer_that_rests_on_an_assumption_says_so():
    (case,) = logiclang.run_text("pred A\npred B\nassume link: A -> B\nquery q: B", [{"A": True}])
    assert "with the assumption `link`" in case.results[0].doubt


def test_an_exhausted_search_is_undecided_for_that_row_alone():
    hard, easy = logiclang.run_text(PIGEONS, [{"Crowded": True}, {"Crowded": False}], timeout=0.5)
    assert (hard.answers, easy.answers) == ({"first": "undecided"}, {"first": "unknown"})
    assert "time limit" in hard.results[0].doubt


def test_a_term_with_no_proper_value_is_named():
    text = "const rent, share: Real\nconst people, third: Int\nrule share = rent / people\nrule third = rent / 3\n"
    rows = [{"rent": 9, "people": 0}, {"rent": 10, "people": 2}, {"rent": None, "people": 2}]
    nobody, uneven, blank = (case.results[0] for case in logiclang.run_text(text + "query q: value share", rows))
    assert nobody.answer == "unknown" and "its divisor `people` is 0" in nobody.doubt
    assert uneven.answer == "contradictory" and "`third` must be a whole number" in uneven.doubt
    assert (blank.needs, blank.doubt) == (("rent",), None)
