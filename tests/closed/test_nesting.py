"""However a rule is nested, it concludes its head, and says nothing about its inputs."""

import pytest

from tests.support import answers, checked, codes

HEAD = "sort P = {ann, bob}\nconst age: Int\npred Member\nclosed pred Free\nfact Member\n"
QUERIES = "query open: age < 16\nquery child: Free\n  given age = 10\nquery adult: Free\n  given age = 40\n"


@pytest.mark.parametrize(
    "rule",
    [
        "Member -> (age < 16 -> Free)",
        "age < 16 <-> Free",
        "Member and age < 16 <-> Free",
        "Member -> (Free <-> age < 16)",
        "Member -> forall _p: P. age < 16 -> Free",
        "(age < 10 -> Free) and (age < 16 -> Member and Free)",
    ],
)
def test_a_rule_concludes_its_head(rule):
    assert answers(f"{HEAD}rule {rule}\n{QUERIES}") == {"open": "unknown", "child": "true", "adult": "false"}


def test_an_inner_variable_does_not_capture_an_outer_one():
    text = "sort P = {ann, bob}\npred Boss(P)\nclosed pred Paid(P)\nfact Boss(ann) and not Boss(bob)\n"
    assert answers(text + "rule forall x. Boss(x) -> forall x. Paid(x)\nquery q: Paid(bob)") == {"q": "true"}


def test_an_atom_on_the_left_is_defined_by_a_closed_one_on_the_right():
    assert answers("pred Discount\nclosed pred Member\nrule Discount <-> Member\nquery q: Discount") == {"q": "false"}


@pytest.mark.parametrize(
    "premise", ["age >= 16 or Free", "Member -> age >= 16 xor Free", "not (age < 16 and not Free)"]
)
def test_a_premise_that_can_only_force_its_inputs_gets_a_warning(premise):
    assert codes(checked(f"{HEAD}rule {premise}\nquery q: Free")) == ["suspicious-formula"]


@pytest.mark.parametrize("premise", ["not Free -> age >= 16", "Free -> age < 99", "age = (if Free then 1 else 2)"])
def test_a_closed_predicate_as_a_condition_gets_none(premise):
    assert codes(checked(f"{HEAD}rule {premise}\nquery q: Free")) == []
