"""Conflicts among any number of constraints. Run this file with two numbers to try that range of seeds."""

import random
import re
import sys
from collections import Counter
from itertools import product

import pytest

from support import checked, solved

SMALL = range(3)
NAMES = "pred A\npred B\npred C\npred X\npred Y\npred Z\nconst n, d, e: Int\n"
FUNCTIONS = "\n".join(f"func {name}(Thing): Small" for name in "nde")
THINGS = "".join(f"pred {name}(Thing)\n" for name in "ABCXYZ") + "func d(Thing): Int\n"


def audited(text):
    assert not checked(text).has_static_error, text
    wanted = ("rule-conflict", "unaudited", "undecided", "audit-bound")
    return [each for each in solved(text, audit=True).diagnostics if each.code in wanted]


def labelled(rules):
    return "".join(f"rule {label}: {rule}\n" for label, rule in zip("abcdefgh", rules.split(";"), strict=False))


@pytest.mark.parametrize(
    ("names", "rules", "case"),
    [
        (NAMES, "A -> X or Y; B -> not X; C -> not Y", ["A", "B", "C"]),
        (NAMES, "A -> d + e >= 10; B -> d <= 4; C -> e <= 4", ["A", "B", "C"]),
        (NAMES, "A -> d >= n; B -> d <= 5", ["A", "B", "n = 6"]),
        (NAMES, "A -> d >= 10; B -> d <= 5; A or B", None),
        (NAMES, "not (A and d < 10); not B or d <= 5", ["A", "B"]),
        (NAMES, "A -> X or Y; B -> not X; C -> not Y; X -> Z; Y -> Z", ["A", "B", "C"]),
        (NAMES, "A -> d >= 10; B -> d < 5; d > 20 -> Z", ["A", "B"]),
        (NAMES, "A -> d >= 10; d > 20 -> Z; B -> not Z", ["B", "d = 21"]),
        (NAMES, "A -> d >= 10; e = n - d; e >= 0", ["A", "n = 0"]),
        (NAMES, "A -> X; B -> Y or Z; not (X and Y); not (X and Z)", ["A", "B"]),
        (NAMES, "A -> d = e + 1; B -> e = d + 1", ["A", "B"]),
        (NAMES, "A and X -> not X; B and not X -> X", ["A", "B"]),
        (NAMES, "X and Y <-> A; B -> X or Z; C -> Y and not Z", ["not A", "B", "C"]),
        (NAMES, "e = 2 * n; A -> d >= e; B -> d < 7", ["A", "B", "n = 4"]),
        (
            THINGS,
            "forall x. A(x) -> X(x) or Y(x); forall y. B(y) -> not X(y); not exists x. C(x) and Y(x)",
            ["A(thing1)", "B(thing1)", "C(thing1)"],
        ),
        (
            THINGS,
            "forall x, y. A(x) and B(y) and x != y -> d(x) > d(y); forall x. C(x) -> d(x) >= 0 and d(x) < 1",
            None,
        ),
    ],
)
def test_a_case_that_leaves_no_way_to_meet_the_premises(names, rules, case):
    found = [each for each in audited(names + labelled(rules)) if each.code != "audit-bound"]
    assert {each.code for each in found} == {"rule-conflict"}
    if case:
        (conflict,) = found
        lines = conflict.notes[conflict.notes.index("The smallest case:") + 1 :]
        assert [line.split(":::")[0].strip() for line in lines[: len(case)]] == case


def test_each_conflict_is_reported_with_just_its_own_premises():
    rules = "A -> X or Y; B -> not X; C -> not Y; A -> Y or Z; A -> d > 3; B -> d < 2"
    assert sorted(each.message for each in audited(NAMES + labelled(rules))) == [
        "In some cases `a`, `b` and `c` cannot all be met.",
        "In some cases `e` and `f` cannot both be met.",
    ]


def test_to_say_that_the_case_cannot_arise_mends_it_and_is_not_redundant():
    text = NAMES + labelled("A -> X or Y; B -> not X; C -> not Y; not (A and B and C)")
    assert [each.code for each in solved(text, audit=True).diagnostics if each.severity != "hint"] == []


def test_facts_about_an_input_only_say_which_cases_there_are():
    assert audited(f"{NAMES}fact A -> n >= 65\nfact B -> n < 18\nrule n > 70 -> Z") == []


def test_constraints_that_were_not_tried_in_every_case_are_named():
    (bound,) = audited(
        THINGS + labelled("forall x. A(x) -> exists y. X(y) and not Y(x); forall x. B(x) -> X(x) or Y(x)")
    )
    assert bound.code == "audit-bound"
    assert "`a` and `b`" in bound.message
    (unread,) = audited("pred A\nfunc f(Int): Int\nrule a: forall i: Int. A -> f(i) >= f(i - 1)")
    assert unread.code == "unaudited"


def generated(seed):
    """Rules as `(condition, conclusion)`, in words that Python shares, but for `=`.

    The inputs are `A`, `B`, `C` and `n`. The rest are concluded about, and `W` is closed.
    """
    chance = random.Random(seed)
    inputs = ["A", "B", "C", "not A", "not B", "n = 0", "n > 0", "n < 2"]
    conclusions = [
        *("X or Y", "Y or Z", "X or Z", "not X or not Y", "not Y or not Z", "not X", "not Y", "not Z", "X", "W"),
        *("not W or not X", "not W or d > 1", "d >= n", "d > e", "e > d", "e >= 1", "d <= 1", "d != n", "e = n"),
    ]
    rules = [
        (" and ".join(chance.sample(inputs, chance.randint(1, 2))), each) for each in chance.sample(conclusions, 4)
    ]
    # These make each of the other symbols a conclusion, and never an input.
    return [*rules, ("A and n = 2", "X or Y or Z"), ("B", "d >= 0 and e >= 0"), ("C and n = 1", "W")]


def has_conflict(rules):
    coded = [[compile(part.replace(" = ", " == "), "", "eval") for part in rule] for rule in rules]
    for inputs in product((0, 1), (0, 1), (0, 1), SMALL):
        case = dict(zip("ABCn", inputs, strict=True))
        applying = [index for index, (condition, _) in enumerate(coded) if eval(condition, case)]
        case["W"] = any(rules[index][1] == "W" for index in applying)
        choices = (case | dict(zip("XYZde", each, strict=True)) for each in product(*[(0, 1)] * 3, SMALL, SMALL))
        if not any(all(eval(coded[index][1], choice) for index in applying) for choice in choices):
            return True
    return False


def compare(seed):
    rules = generated(seed)
    names = NAMES.replace("const n, d, e: Int", "closed pred W\nsort Small = 0..2\nconst n, d, e: Small")
    text = names + labelled(";".join(map(" -> ".join, rules)))
    if seed % 3 == 0:
        # To say the same of each of any number of individuals changes nothing.
        text = re.sub(r"(pred \w)", r"\1(Thing)", names).replace("const n, d, e: Small", FUNCTIONS)
        text += labelled(";".join(re.sub(r"\b([A-Za-z])\b", r"\1(x)", " -> ".join(rule)) for rule in rules))
        text = re.sub(r"(rule \w:)", r"\1 forall x.", text)
    found = audited(text)
    assert {each.code for each in found} == ({"rule-conflict"} if has_conflict(rules) else set()), text
    for conflict in found:
        named = [rule for label, rule in zip("abcdefgh", rules, strict=False) if f"`{label}`" in conflict.message]
        assert has_conflict([*named, *(rule for rule in rules if rule[1] == "W")]), (text, conflict.message)
    return max((each.message.count("`") // 2 for each in found), default=0)


def test_a_conflict_is_found_just_where_trying_every_case_and_choice_finds_one():
    assert {0, 2, 3} <= set(map(compare, range(40)))


if __name__ == "__main__":
    print(Counter(map(compare, range(*map(int, sys.argv[1:])))))
