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


@pytest.mark.parametrize("young", ["pred Young", "closed pred Young"])
@pytest.mark.parametrize(
    "rest",
    [
        "rule age < 16 -> Young\nquery q: age >= 16",
        "rule age < 16 -> Young\nrule Member -> Free",
        "query q: Free",
        "rule Free -> age = 3\nquery q: value age\n  given Young",
    ],
)
@pytest.mark.parametrize("twins", ["Young <-> Free", "Member -> (Young <-> not Free)"])
def test_an_equivalence_that_seems_meant_to_define_its_right_side_gets_a_warning(young, rest, twins):
    (warning,) = (e for e in checked(f"{HEAD}{young}\nrule {twins}\n{rest}").diagnostics if e.severity != "hint")
    assert warning.message.startswith("This `<->` defines `Young`, on its left, and does not conclude `Free`")


@pytest.mark.parametrize(
    "rest",
    [
        "rule Free <-> Young\nrule age < 16 -> Young\nquery q: Free",
        "rule Young <-> Free\nrule age < 16 -> Free\nquery q: Free",
        "rule Young <-> Free\nrule Young -> age < 16\nquery q: Free",
        "rule Young <-> Free\nquery q: Young",
    ],
)
def test_an_equivalence_that_defines_its_left_side_as_meant_gets_none(rest):
    assert codes(checked(f"{HEAD}pred Young\n{rest}")) == []
