"""An author can expect an argument to be valid or invalid."""

import pytest

from logic_grammar.formatter import respell
from support import codes, run, solved

NAMES = "pred P\npred Q\n"


@pytest.mark.parametrize(
    ("given", "is_valid"), [("P ∧ (P → Q)", True), ("P ∧ ¬P", True), ("Q → P", False), ("¬Q ∧ P", False)]
)
def test_an_argument_is_valid_if_its_claim_follows(given, is_valid):
    for word, passes in (("valid", is_valid), ("Invalid", not is_valid)):
        report = solved(f"{NAMES}query q: Q\n  given {given}\n  expect {word}")
        assert report.results[0].passed == passes
        assert ("expectation" in codes(report)) != passes


@pytest.mark.parametrize("argument", ["fact P\nfact ¬P\nquery q: Q", "query q: Q\n  given P\n  given ¬P"])
def test_premises_may_conflict_on_purpose(argument):
    done = run("logic-check", "-", "--strict", input=f"{NAMES}{argument}\n  expect valid\n")
    assert done.returncode == 0
    assert "valid for that reason alone." in " ".join(done.stdout.split())


def test_the_terminal_says_whether_an_argument_is_valid():
    text = f"{NAMES}query a: P\n  given P\n  expect valid\nquery b: P\n  expect invalid\nquery c: P\n"
    headings = [line for line in run("logic", "solve", "-", input=text).stdout.splitlines() if line[:1].isalpha()]
    assert headings == ["a: true (valid)", "b: unknown (invalid)", "c: unknown"]


def test_the_horseshoe_and_the_triple_bar_are_connectives():
    assert solved(f"{NAMES}pred v\nquery q: (P⊃v) ≡ (~P ∨ v)").results[0].answer == "true"
    assert respell("fact P ⊃ Q ≡ Q", "ascii") == "fact P -> Q <-> Q"


def test_a_conflict_still_warns_where_another_question_rests_on_it():
    text = f"{NAMES}fact P\nfact ¬P\nquery q: Q\n  expect valid\nquery r: ¬Q"
    assert codes(solved(text)) == ["inconsistent"]


def test_a_member_named_valid_is_a_value():
    text = "sort State = {valid, void}\nconst s: State\nfact s = void and s = valid\nquery q: value s\n  expect valid"
    assert solved(text).results[0].passed is False
