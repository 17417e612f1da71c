"""Closed predicates, exceptions, numbers and questions of value in a model's replies."""

import pytest

from logic_engine.evaluation.problems import file_cases, with_expectation
from support import answers, checked, codes, solved

FEES = """\
::: A booking, as a rule, has a fee of 75.
::: However, a flexible booking has a fee of 12.50 instead.
::: Trip is, they say, a flexible booking, and there is no other.
query trip ::: What, then, is the fee of Trip?
query hop ::: What, then, is the fee of Hop?
"""
NAMES = "const trip, hop: Thing\nclosed pred Flexible(Thing)\nfunc fee(Thing): Real\n"
REST = "S1: forall b. fee(b) = 75\nS3: Flexible(trip)\nS4: value fee(trip)\nS5: value (fee(hop))\n"
EXCEPTION = "forall b. Flexible(b) -> fee(b) = 12.50"
GOOD = f"{NAMES}{REST}S2: {EXCEPTION}\nS2: overrides S1"


@pytest.mark.parametrize(
    "lines",
    ["S2: {}\nS2: overrides S1", "S2: {}\n  overrides S1", "S2 overrides S1: {}", "S2: rule p2 overrides p1: {}"],
)
def test_a_reply_may_close_a_predicate_make_an_exception_and_ask_for_values(translated, lines):
    text, result, server = translated(FEES, NAMES + REST + lines.format(EXCEPTION))
    assert "closed pred Flexible" in text and "rule p2 overrides p1: " in text
    assert (answers(text), result.findings, len(server.prompts)) == ({"trip": "12.5", "hop": "75"}, (), 1)


def test_samples_agree_on_the_same_value_and_not_on_a_missing_exception(translated):
    same = GOOD.replace("value fee(trip)", "value 0 + fee(trip)")
    text, result, _ = translated(FEES, GOOD, same, GOOD.removesuffix("S2: overrides S1"), samples=3, rounds=0)
    (finding,) = result.findings
    assert "2 of 3 read it as `forall b. Flexible(b) -> fee(b) = 12.5, overrides p1`" in finding.message
    assert "alternative" not in text


def test_a_contrapositive_does_not_agree_with_the_rule_of_a_closed_predicate(translated):
    names = "pred Paid\nclosed pred In\nS1: "
    rule, other = f"{names}Paid -> In", f"{names}not In -> not Paid"
    _, result, _ = translated("::: Payment, and that alone, gets one in.\n", rule, rule, other, samples=3, rounds=0)
    assert "The samples disagree" in result.findings[0].message


WORLD = "::: All that cannot be shown is to count as false.\n::: Pip, they say, sings.\nquery q ::: Tod sings.\n"
CLOSING = "semantics closed\nconst pip, tod: Thing\npred Sings(Thing)\nS1: background\nS2: Sings(pip)\nS3: Sings(tod)"


def test_a_reply_may_choose_closed_semantics_for_a_file_with_no_formula(translated):
    text = translated(WORLD, CLOSING)[0]
    assert text.startswith("semantics closed\n") and answers(text) == {"q": "false"}


@pytest.mark.parametrize("head", ["semantics classical\n", "pred Day\nfact Day\n"])
def test_a_reply_cannot_change_what_the_file_already_means(translated, head):
    text, _, server = translated(head + WORLD, CLOSING, "S1: skip it cannot be said")
    assert "semantics closed" not in text and "cannot be changed" in server.prompts[1]
    assert answers(text) == {"q": "undecided"}


@pytest.mark.parametrize(("assumed", "is_kept"), [("Flexible(hop)", True), ("fee(hop) = 12.5", False)])
def test_an_assumption_is_vetted_with_what_is_closed(translated, assumed, is_kept):
    reply = GOOD.replace("value (fee(hop))", "value fee(hop) + fee(trip)")
    text, _, _ = translated(FEES, f"{reply}\nassume A1: {assumed}", rounds=0)
    assert ("assume a1" in text) == is_kept


def test_the_model_is_told_of_closed_semantics(translated):
    text, _, server = translated(f"semantics closed\n{WORLD}", CLOSING)
    assert "This file has `semantics closed`" in server.prompts[0] and text.count("semantics") == 1


def test_the_second_opinion_compares_values(translated):
    text = translated(FEES, GOOD)[0] + "query day: value date(2027, 2, 27) + 2\nquery most: maximum fee(hop) * 100\n"
    agreed = "\n".join(f"S{number}: same" for number in range(1, 6))
    _, result, server = translated(text, agreed, "Q1: $12.50\nQ2: unknown\nQ3: 2027-03-01\nQ4: 7,500.", review=True)
    assert result.agreed_answers == 3 and "with `75`; from the English alone" in result.findings[0].message
    assert "takes the place of “A booking" in server.prompts[1] and "is false wherever" in server.prompts[1]


def test_a_value_query_is_a_case_to_evaluate():
    (case,) = file_cases("set", "a", checked("const x: Real\nfact 3 * x = 1\nquery q: value x\n  expect 2/6"))
    assert (case.label, case.problem.options, case.problem.question) == ("1/3", (), "`value x`")
    assert "\n  expect 1/3" in with_expectation(case.problem.text, case)


@pytest.mark.parametrize(
    ("statement", "is_doubted"),
    [
        ("fact fare = 12.5  ::: The fare is $12.50.", False),
        ("fact fare = 12.05  ::: The fare is $12.50.", True),
        ("fact tax = fare * 0.075  ::: The tax is 7.5% of the fare.", False),
        ("fact tax = fare * 0.75  ::: The tax is 7.5% of the fare.", True),
        ("fact fare >= 9.99  ::: The fare is at least $9.99.", False),
        ("fact fare > 9.99  ::: The fare is at least $9.99.", True),
        ("fact fare > 17  ::: The fare is at least $18.", True),
        ("fact due = date(2027, 3, 4)  ::: It is due on 4 March 2027.", False),
        ("fact due = date(2027, 4, 3)  ::: It is due on March 4th, 2027.", True),
        ("fact due >= date(2027, 3, 5)  ::: It is due after 2027-03-04.", False),
        ("query q: value fare  ::: What is the fare?", False),
        ("query q: maximum age(ann)  ::: How old can Ann be?", False),
        ("query q: value age(ann)  ::: Ann is tall.", None),
    ],
)
def test_english_is_compared_with_decimals_and_dates(statement, is_doubted):
    names = "const fare, tax: Real\nconst due: Date\nconst ann: Thing\nfunc age(Thing): Int\npred Tall(Thing)\n"
    found = codes(solved(names + statement))
    assert set(found) <= {"english-mismatch"} and is_doubted in (bool(found), None)
