"""What is determined is computed, and a finite puzzle is written with Booleans. No answer changes for it."""

from collections import Counter

import pytest

from benchmarks import puzzles
from logic_engine.evidence.results import plain_answer
from tests.answers.random_rule_sets import compare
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
