"""What the audit, the diff and the check of consistency say of a `closed sort` holds for lists of every length."""

import random

import pytest

from logiclang import diff_texts
from support import ROOT, solved

BAGS = "closed sort Bag\nfunc kg(Bag): Int\nfunc cost(Bag): Int\nconst fee: Int\nquery q: value fee\n"
COUNT = "count(b: Bag. true)"


def audited(text):
    return [each for each in solved(text, audit=True).diagnostics if each.code != "unused-declaration"]


def test_a_difference_that_needs_a_long_list_is_shown_with_its_members():
    found = diff_texts(f"{BAGS}rule fee = 10 * {COUNT}", f"{BAGS}rule fee = 10 * min(4, {COUNT})")
    assert found.verdict == "different"
    assert "Given `bag1, bag2, bag3, bag4, bag5: Bag`, `q` was `50` and is now `40`." in found.text


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("fee = sum(b: Bag. kg(b) + 1)", "fee = sum(x: Bag. 1 + kg(x))", "same"),
        ("fee = max(b: Bag. 2 * kg(b)) + 1", "fee = 1 + max(b: Bag. kg(b) + kg(b))", "same"),
        ("fee = count(b: Bag. kg(b) > 9)", "fee = count(b: Bag. kg(b) >= 10)", "same"),
        (
            "fee = sum(b: Bag. 2 * kg(b))",
            "forall b. part(b) = kg(b) * 2\nfunc part(Bag): Int\nrule fee = sum(b: Bag. part(b))",
            "same",
        ),
        (
            "forall b. cost(b) = count(c: Bag. kg(c) > kg(b))",
            "forall x. cost(x) = count(y: Bag. kg(x) < kg(y))",
            "same",
        ),
        ("forall b. ord(b) != 1 -> cost(b) = 5", "forall b. ord(b) > 1 -> cost(b) = 5", "same"),
        ("forall b. cost(b) = min(ord(b), 7)", "forall b. cost(b) = ord(b)", "different"),
        (f"fee = {COUNT}", f"fee = min(50, {COUNT})", "undecided"),
        ("fee = sum(b: Bag. 2 * kg(b))", "fee = 2 * sum(b: Bag. kg(b))", "undecided"),
    ],
)
def test_versions_are_the_same_only_if_that_is_proved_for_every_length(old, new, verdict):
    assert diff_texts(f"{BAGS}rule {old}", f"{BAGS}rule {new}").verdict == verdict


@pytest.mark.parametrize("semantics", ["classical", "closed"])
def test_a_list_is_not_taken_to_be_its_declared_members(semantics):
    text = f"semantics {semantics}\n{BAGS}const own: Bag\npred Heavy(Bag)\nquery w: which b. kg(b) > 9 or {{}}\n"
    assert diff_texts(text.format("false"), text.format("ord(b) > 6")).verdict == "different"
    rule = f"{text.format('false')}rule forall b. {{}} -> Heavy(b)"
    assert diff_texts(rule.format("b = own"), rule.format("b = own or ord(b) > 6")).verdict == "different"


def test_one_list_may_be_empty_while_another_is_long():
    rule = f"closed sort Pet\n{BAGS}rule fee = if (exists p: Pet. true) then 0 else {{}}"
    assert diff_texts(rule.format(COUNT), rule.format(f"min(4, {COUNT})")).verdict == "different"


def test_a_whole_policy_with_dates_is_proved_the_same_after_a_harmless_edit():
    ferry = (ROOT / "examples" / "ferry.logic").read_text(encoding="utf-8")
    edited = ferry.replace("sum(p: Passenger. fare(p)) + vehicle_fare", "vehicle_fare + sum(x: Passenger. fare(x))")
    assert edited != ferry and diff_texts(ferry, edited).verdict == "same"


def test_the_audit_finds_a_conflict_of_five_bags_and_calls_neither_rule_dead():
    (conflict,) = audited(
        f"{BAGS}default fee = 0\nrule {COUNT} >= 5 -> fee = 50\nrule (exists b. kg(b) > 20) -> fee = 5"
    )
    assert conflict.code == "rule-conflict"
    assert "  bag1, bag2, bag3, bag4, bag5: Bag" in conflict.notes


@pytest.mark.parametrize(
    ("rules", "codes"),
    [
        (f"rule {COUNT} <= 6 -> fee = 1", ["uncovered-case"]),
        (f"rule {COUNT} <= 60 -> fee = 1", ["audit-bound"]),
        (f"rule {COUNT} <= 60 -> fee = 1\nrule {COUNT} > 60 -> fee = 2", ["audit-bound"]),
        (f"rule {COUNT} <= 6 -> fee = 1\nrule {COUNT} > 6 -> fee = 2", []),
        (f"rule fee = 1\nrule {COUNT} < 0 -> fee = 2", ["dead-rule"]),
        ("rule fee = sum(b: Bag. cost(b))\nrule forall b. cost(b) = if ord(b) = 1 then 0 else kg(b)", []),
    ],
)
def test_the_audit_settles_every_length_or_says_where_it_could_not(rules, codes):
    assert [each.code for each in audited(BAGS + rules)] == codes


@pytest.mark.parametrize(
    ("facts", "codes"),
    [
        (f"fact {COUNT} >= 5", []),
        (f"fact {COUNT} >= 50", ["undecided"]),
        ("fact exists b. kg(b) > 9\nfact forall b. kg(b) < 5", ["inconsistent"]),
    ],
)
def test_premises_are_inconsistent_only_if_no_list_meets_them(facts, codes):
    found = solved(f"closed sort Bag\nfunc kg(Bag): Int\n{facts}").diagnostics
    assert [each.code for each in found if each.code != "unused-declaration"] == codes


@pytest.mark.parametrize("seed", range(8))
def test_no_verdict_on_rules_about_a_count_is_wrong(seed):
    chance = random.Random(seed)
    low, other = chance.randint(0, 15), chance.randint(0, 15)
    high = low + 1 if seed % 2 else other
    rule = f"{BAGS}rule fee = if {COUNT} {{}} then 1 else 0"
    verdict = diff_texts(rule.format(f"> {low}"), rule.format(f">= {high}")).verdict
    assert verdict == ("same" if high == low + 1 else "different" if min(low + 1, high) <= 12 else "undecided")


HEAVIEST = "max(b: Bag. kg(b))"


def test_the_greatest_of_an_empty_list_is_given_no_value():
    moved = diff_texts(f"{BAGS}rule fee = {HEAVIEST} + 1", f"{BAGS}rule fee = max(b: Bag. kg(b) + 1)")
    assert moved.verdict == "undecided"
    rule = f"{BAGS}closed pred Vip\nrule fee = if Vip then {{}} else 1"
    guarded = diff_texts(rule.format(HEAVIEST), rule.format(f"(if {COUNT} > 0 then {HEAVIEST} else 7)"))
    assert "Given `Vip` and no `Bag`, `q` was `unknown` and is now `7`." in guarded.text
    rule = f"{BAGS}rule fee = if {COUNT} > 0 then {HEAVIEST} else {{}}"
    assert diff_texts(rule.format(0), rule.format(5)).verdict == "different"


def test_the_audit_names_the_greatest_of_an_empty_list():
    (lapse,) = audited(f"{BAGS}rule fee = {HEAVIEST}")
    assert lapse.code == "undefined-value" and f"`{HEAVIEST}` has no proper value" in lapse.message
    assert "  No Bag is added." in lapse.notes
    assert not audited(f"{BAGS}rule fee = if {COUNT} > 0 then {HEAVIEST} else 0")
    assert not audited(f"{BAGS}  given own: Bag\nfact {COUNT} > 0\nrule fee = {HEAVIEST}")


def test_a_formula_over_an_empty_list_is_quoted_as_it_is_written():
    found = diff_texts(f"{BAGS}rule fee = 5 + {COUNT}", f"{BAGS}rule fee = 6 + {COUNT}")
    assert f"  fee = 5 + {COUNT}\n" in found.text


def test_a_sort_that_gains_a_member_is_a_difference_where_its_order_counts():
    text = (
        "sort Room = {{basic, suite{}}}\nconst room: Room\nconst rate: Int\nrule rate = ord(room)\nquery q: value rate"
    )
    found = diff_texts(text.format(""), text.format(", loft"))
    assert found.verdict == "different" and "failed" not in found.text


@pytest.mark.parametrize(("new", "verdict"), [(f"min(2, {COUNT})", "different"), (f"0 + {COUNT}", "same")])
def test_a_case_can_add_to_the_members_that_a_question_has_of_its_own(new, verdict):
    question = f"{BAGS}query n: value {{}}\n  given own: Bag"
    assert diff_texts(question.format(COUNT), question.format(new)).verdict == verdict
