"""What is determined is computed, and a finite puzzle is written with Booleans. No answer changes for it."""

from collections import Counter
from itertools import combinations, product
from random import Random

import pytest

from benchmarks import puzzles
from logic_engine.evidence.results import plain_answer
from tests.answers.random_rule_sets import compare
from tests.answers.shortcuts import shortcuts
from tests.support import answers, codes, solved


@pytest.mark.parametrize("start", range(0, 90, 30))
def test_every_way_agrees_with_the_general_engine(start):
    kinds = Counter(kind for seed in range(start, start + 30) for kind in compare(seed))
    assert kinds.keys() >= {"true", "unknown", "contradictory", "value"} and kinds["undecided"] < 3


def test_a_hard_sudoku_has_its_value_and_one_solution():
    assert answers(puzzles.sudoku(puzzles.SUDOKUS[0]) + "query n: solutions") == {"q": "1", "n": "1"}


def test_a_sudoku_with_a_wrong_clue_names_a_minimal_conflict():
    (result,) = solved(puzzles.sudoku(puzzles.SUDOKUS[0]) + "fact wrong: cell(1, 9) = 8").results
    assert result.conflict.is_minimal and [each.label for each in result.premises] == ["rows", "line 8", "wrong"]


@pytest.mark.parametrize("text", [puzzles.queens(24), puzzles.colouring(300)], ids=["queens", "colouring"])
def test_large_puzzles_get_countermodels_that_the_kernel_evaluated(text):
    (result,) = solved(text).results
    assert result.answer == "unknown" and all(each.countermodel.is_evaluated for each in result.attempts)


# What may be said of two rows `a < b` and their values `x` and `y`, in the language and in Python.
PAIRWISE = {
    "f(a) != f(b)": lambda a, b, x, y: x != y,
    "(f(a) = f(b) -> a = 1)": lambda a, b, x, y: x != y or a == 1,
    "f(a) + a != f(b) + b": lambda a, b, x, y: x + a != y + b,
    "abs(f(a) - f(b)) != b - a": lambda a, b, x, y: abs(x - y) != b - a,
    "(b = a + 1 -> abs(f(a) - f(b)) > 1)": lambda a, b, x, y: b != a + 1 or abs(x - y) > 1,
    "(b = a + 2 -> f(a) < f(b))": lambda a, b, x, y: b != a + 2 or x < y,
    "(f(a) + 1 <= f(b) or f(b) + 2 <= f(a))": lambda a, b, x, y: x + 1 <= y or y + 2 <= x,
}


@pytest.mark.parametrize("seed", range(24))
def test_constraints_on_pairs_keep_their_meaning_when_they_are_gathered(seed):
    chance = Random(seed)
    rows, values, said = chance.choice([4, 5]), chance.choice([4, 5]), chance.sample(list(PAIRWISE), 2)
    pairs = list(combinations(range(1, rows + 1), 2))
    solutions = [
        f
        for f in product(range(1, values + 1), repeat=rows)
        if all(PAIRWISE[each](a, b, f[a - 1], f[b - 1]) for each in said for a, b in pairs)
    ]
    rule = f"forall a: Row, b: Row. a < b -> {' and '.join(said)}"
    start = f"sort Row = 1..{rows}\nsort Value = 1..{values}\nfunc f(Row): Value\n"
    example = chance.choice([*solutions[:1], (1,) * rows])
    facts = "".join(f"fact f({row}) = {value}\n" for row, value in enumerate(example, 1))
    with shortcuts(taken=True):
        assert answers(f"{start}rule {rule}\nquery n: solutions") == {"n": str(len(solutions))}
        # As a goal, the rule is denied.
        assert answers(f"{start}{facts}query q: {rule}") == {"q": str(example in solutions).lower()}


@pytest.mark.parametrize(
    "rules",
    [
        "rule forall a: Place, b: Place. a != b -> f(a) != f(b)\nrule forall a: Place. a != 2 -> f(a) != 1",
        "rule distinct(a: Place. f(a))\nrule forall a: Place. a < 19 -> f(a) < f(a + 2)\nrule f(2) < f(1)",
    ],
    ids=["pair by pair", "in order"],
)
def test_the_last_place_that_is_left_among_twenty_is_found(rules):
    assert answers(f"sort Place = 1..20\nfunc f(Place): Place\n{rules}\nquery q: f(2) = 1") == {"q": "true"}


def test_the_ancestors_in_a_large_family_are_those_that_the_facts_give():
    text = puzzles.family(100)
    parents = dict(reversed(line[12:-1].split(", ")) for line in text.splitlines() if line.startswith("fact"))
    line = ["p99"]
    while line[-1] in parents:
        line.append(parents[line[-1]])
    (result,) = solved(text).results
    assert set(result.answer) == set(line[1:]) and {each.verdict for each in result.rulings} == {"true", "unknown"}


@pytest.mark.parametrize(
    ("premise", "query", "answer"),
    [
        ("", "Ancestor(p39, p0)", "unknown"),
        ("rule forall x. not Ancestor(x, x)", "Ancestor(p39, p0)", "false"),
        ("rule forall x. not Ancestor(x, x)", "Parent(p39, p0)", "false"),
        # Neither may come from taking the names to differ, or to be all that there are.
        ("", "p1 != p2", "unknown"),
        ("", "forall x. x = p0 or Ancestor(p0, x)", "unknown"),
    ],
)
def test_the_least_model_presumes_nothing(premise, query, answer):
    text = puzzles.family(40).rpartition("query")[0]
    assert answers(f"{text}{premise}\nquery q: {query}") == {"q": answer}


LEAVE = """
const started, born, first_day: Date
const service, days: Int
rule service: service = years_between(started, first_day)
rule usual: days = 22
rule loyal overrides usual: service >= 5 -> days = 25
rule senior overrides loyal: years_between(born, first_day) >= 60 and month(first_day) != 12 -> days = 28
rule probation: first_day >= add_months(started, 3)
query q: value days
"""


def test_a_policy_with_open_dates_is_unknown_and_not_undecided():
    report = solved(LEAVE)
    assert (report.results[0].answer, codes(report)) == ("unknown", [])


def test_known_dates_are_computed_from_the_premises_that_give_them():
    dates = (
        "  given started = date(2020, 2, 29)\n  given born = date(1990, 1, 1)\n  given first_day = date(2025, 2, 28)"
    )
    (result,) = solved(LEAVE + dates).results
    assert plain_answer(result.answer) == "25"
    assert [each.label for each in result.premises] == ["service", "loyal", "given 1", "given 2", "given 3"]
