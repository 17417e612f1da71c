"""Files that are legal, and whose answers could mislead."""

import pytest

from logic_checker.diagnostics import Source
from logic_engine.editing.autofix import fixed
from logic_engine.evidence.results import plain_answer, show_answer
from logic_engine.runtime.files import Workspace
from logic_engine.wording.explain import explain
from support import answers, checked, codes, solved

NUMBERS = "const n: Int\n"
PERMITS = """
semantics rules
const ann, bob: Thing
pred Permit(Thing)
pred Denied(Thing)
pred Allowed(Thing)
fact Permit(ann) and Permit(bob) and Denied(bob)
rule r: forall u. Permit(u) and not Denied(u) -> Allowed(u)
"""


@pytest.mark.parametrize(
    "statement",
    [
        "fact n = 2027-03-20",
        "fact n = 2027 - 03 - 20 + 7",
        "fact n < 20-3-2027",
        "fact n in {1,000}",
        "fact n in {1, 000}",
        "fact n in {12,500}",
        "fact n in {1,200, 1,300}",
        "sort Price = {1,500, 2,750}",
        "query q: which k: Int. n = k",
    ],
)
def test_numbers_that_are_not_what_they_seem(statement):
    assert codes(checked(NUMBERS + statement)) == ["suspicious-formula"]


@pytest.mark.parametrize("formula", ["n = n - 3 - 20", "n = 2027 - 300 - 20", "n in {50,100,150}", "n in {1, 500}"])
def test_plain_numbers_are_left_alone(formula):
    assert codes(checked(f"{NUMBERS}fact {formula}")) == []


@pytest.mark.parametrize("semantics", ["classical", "rules"])
def test_candidates_that_are_unknown_are_told_from_false_ones(semantics):
    text = f"semantics {semantics}\nconst a, b, c: Thing\npred P(Thing)\nfact P(a) and not P(b)\n"
    which, choice = solved(
        text + "query q: which x. P(x)\nchoice c\n  A: P(a)\n  B: P(c)\n  C: necessary(P(c))"
    ).results
    assert [ruling.verdict for ruling in which.rulings] == ["true", "false", "unknown"]
    assert [line for line in explain(which) if line[0] != " "] == ["a holds:", "b does not hold:", "c is unknown:"]
    assert (plain_answer(choice.answer), [ruling.verdict for ruling in choice.rulings]) == (
        "A",
        ["true", "unknown", "false"],
    )


def test_numbers_are_shown_in_numeric_order():
    answer = answers("sort N = 8..11\nquery q: which n: N. n > 8")["q"]
    assert (answer, show_answer(answer)) == (("10", "11", "9"), "{9, 10, 11}")


@pytest.mark.parametrize(
    ("question", "is_warned"),
    [
        ("query q: Allowed(ann)", True),
        ("query q: which u. Allowed(u)", True),
        ("query q: Allowed(ann)\n  expect unknown", False),
        ("query q: Allowed(bob)", False),
        ("query q: Denied(ann)", False),
        ("query q: Permit(ann)", False),
    ],
)
def test_a_negation_that_nothing_derives_is_warned_of_where_it_leaves_a_question_open(question, is_warned):
    assert codes(solved(PERMITS + question)) == ["suspicious-formula"] * is_warned


def test_a_sort_with_no_individuals():
    start = "semantics rules\nsort Dog\npred Barks(Dog)\npred Quiet\n"
    assert codes(solved(start + "query q: forall d. Barks(d)")) == ["suspicious-formula"]
    assert codes(solved(start + "rule (forall d. not Barks(d)) -> Quiet\nquery q: Quiet")) == ["suspicious-formula"]
    assert codes(solved(start + "rule forall d. Barks(d) -> not Quiet\nquery q: Quiet")) == []


def test_an_answer_from_a_contradicted_fact_says_so():
    report = solved("semantics rules\npred P\npred Q\nfact yes: P\nfact no: not P\nrule P -> Q\nquery q: Q")
    assert codes(report) == ["inconsistent"]
    assert explain(report.results[0])[-1] == "This rests on `P`, which is contradicted: no gives its opposite."


@pytest.mark.parametrize("semantics", ["classical", "rules"])
def test_a_sentence_that_sets_the_scene_is_written_as_true(semantics):
    start = f"semantics {semantics}\npred P\nfact P\nquery q: P\n"
    assert codes(solved(start + "fact true  ::: Consider the following.")) == []
    assert codes(solved(start + "fact true")) == ["suspicious-formula"]


def test_a_fix_never_turns_a_name_into_a_variable():
    text = "const bob: Thing\npred Likes(Thing, Thing)\nfact forall bob. Likes(bob, Bob)\n"
    assert fixed(Source("a.logic", text), Workspace().include)[0] == text


@pytest.mark.parametrize(
    ("formula", "ours"),
    [
        ("P ⟶ P", "`->`"),
        ("P iff P", "`<->`"),
        ("P implies P", "`->`"),
    ],
)
def test_other_spellings_get_ours_as_a_hint(formula, ours):
    assert ours in checked(f"pred P\nfact {formula}").diagnostics[-1].hint


def test_a_huge_product_is_a_limit():
    (result,) = solved(f"{NUMBERS}fact n = {' * '.join(['9' * 1000] * 5)}\nquery q: n < 0").results
    assert (result.answer, result.doubt) == ("false", "it involves a number of more than 4,000 digits")


def test_included_files_of_one_name_are_told_apart(tmp_path):
    for folder, name in (("a", "P"), ("b", "Q")):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "x.logic").write_text(f"pred {name}\nfact {name}\n")
    theory = checked('include "a/x.logic"\ninclude "b/x.logic"', tmp_path / "main.logic").theory
    assert [premise.label for premise in theory.premises] == ["a/x.logic:2", "b/x.logic:2"]


def test_a_failed_expect_shows_the_asked_symbol_in_both_countermodels():
    others = "".join(f"pred P{number}\nfact P{number}\n" for number in range(60))
    (error,) = solved(f"{others}pred Asked\nquery q: Asked\n  expect true").diagnostics
    assert {"  not Asked", "  Asked"} <= set(error.notes)


def test_a_countermodel_is_a_smallest_one():
    names = [f"c{number}" for number in range(22)]
    facts = "".join(f"fact P({name})\n" for name in names[1:])
    text = f"const {', '.join(names)}: Thing\npred P(Thing)\n{facts}query q: P(c0)"
    pro, contra = solved(text, proofs=True).results[0].attempts
    assert [len(each.countermodel.individuals["Thing"]) for each in (pro, contra)] == [2, 1]
