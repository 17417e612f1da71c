"""Rows are computed without a solver wherever that is sure, and then get the solver's answers."""

from collections import Counter

import pytest

from benchmarks import cases as benchmark
from cases.random_policies import compare
from logic_engine.answers.cases.computed import ComputedAnswerer
from logic_engine.evidence.results import show_answer
from logic_engine.formats.cases.table import CaseTable
from support import checked


def computed(text, *rows):
    """The answers that each row gets without a solver."""
    file = checked(text)
    assert not [each.message for each in file.diagnostics if each.severity == "error"]
    table = CaseTable(file, rows)
    answerer = ComputedAnswerer(file.theory, file.theory.questions, table.inputs, "auto")
    return [{name: show_answer(each.answer) for name, each in answerer.answers(case).items()} for case in table]


@pytest.mark.parametrize(("seeds", "cases", "is_quick"), [(range(1, 9), 40, True), (range(101, 107), 12, False)])
def test_random_policies(seeds, cases, is_quick):
    tally = sum((compare(seed, cases, is_quick=is_quick) for seed in seeds), Counter())
    assert min(tally["computed with blanks"], tally["left to the solver"]) > 0
    assert tally["equal answers"] > tally["cases"] / 4


FEES = """
    const people, rooms, fee: Int
    const rent, share: Real
    closed pred Student
    closed pred Senior
    rule usual: fee = 10
    rule students overrides usual: Student -> fee = 5
    rule seniors overrides usual: Senior -> fee = 12 / rooms
    rule share = rent / people
    rule rent >= 0
    query to_pay: value fee
    query each: value share
"""


@pytest.mark.parametrize(
    ("cells", "answers"),
    [
        ({}, {"to_pay": "10", "each": "100/3"}),
        ({"Senior": True}, {"to_pay": "6", "each": "100/3"}),
        # A blank that does not matter.
        ({"rooms": None}, {"to_pay": "10", "each": "100/3"}),
        # A blank or a zero divisor leaves only its own answer to the solver.
        ({"people": None}, {"to_pay": "10"}),
        ({"people": 0}, {"to_pay": "10"}),
        # Two rules that disagree, a fraction for an integer, and a constraint that is or may be broken.
        ({"Student": True, "Senior": True}, {}),
        ({"Senior": True, "rooms": 5}, {}),
        ({"rent": -1}, {}),
        ({"rent": None}, {}),
    ],
)
def test_what_is_computed_and_what_is_left(cells, answers):
    assert computed(FEES, {"people": 3, "rooms": 2, "rent": 100} | cells) == [answers]


def test_lists_of_any_length_with_tables_and_defaults():
    heavy, light = {"weight": 30, "size": 160}, {"size": 100}
    rows = [{"cabin": "economy", "fare": 99.5, "bags": bags} for bags in ([], [light, heavy], [light] * 11)]
    found = computed(benchmark.TARIFF + "default forall b. weight(b) = 5", *rows)
    assert [each["to_pay"] for each in found] == ["99.5", "284.5", "1534.5"]


def test_an_age():
    found = computed(benchmark.AGES, {"born": "2011-06-01"}, {"born": "2011-06-02"})
    assert found == [{"to_pay": "3", "age": "16"}, {"to_pay": "1.5", "age": "15"}]


def test_a_function_of_all_numbers_is_computed_where_it_is_used():
    text = """
        const wage: Real
        func tax(Real): Real
        rule low: forall x: Real. tax(x) = 0
        rule high overrides low: forall x: Real. x > 100 -> tax(x) = (x - 100) / 4
        query due: value tax(wage) + tax(50)
    """
    assert computed(text, {"wage": 110}) == [{"due": "2.5"}]
    assert computed(text.replace(" overrides low", ""), {"wage": 10}) == [{}]


def test_a_recursive_function():
    text = """
        sort Year = 0..20
        const start: Int
        func saved(Year): Int
        rule forall y: Year. y > 0 -> saved(y) = 2 * saved(y - 1)
        rule saved(0) = start
        query last: value saved(20)
    """
    assert computed(text, {"start": 3}) == [{"last": str(3 * 2**20)}]


def test_work_that_nothing_could_stop_is_left_to_the_solver():
    squares = "".join(f"const x{n + 1}: Int\nrule x{n + 1} = x{n} * x{n}\n" for n in range(60))
    assert computed(f"const x0: Int\n{squares}query q: x60 > 0", {"x0": 1}, {"x0": 2}) == [{"q": "true"}, {}]
    calls = "".join(
        f"func f{n + 1}(Int): Int\nrule forall x. f{n}(x) = f{n + 1}(2 * x) + f{n + 1}(2 * x + 1)\n" for n in range(40)
    )
    assert computed(f"const n: Int\nfunc f0(Int): Int\n{calls}query q: value f0(n)", {"n": 1}) == [{}]
    triples = "sort N = 1..5000\nconst n: Int\nquery q: exists a, b, c: N. a + b + c = n"
    assert computed(triples, {"n": 1}) == [{}]


def test_names_that_are_python_stay_names():
    text = "sort S = {`__import__('os')`, BLANK}\nconst `values[0]`: S\nquery q: value `values[0]`"
    assert computed(text, {"given values[0]": "__import__('os')"}) == [{"q": "__import__('os')"}]


def test_an_answer_names_the_assumptions_that_it_needs_and_no_others():
    file = checked("""
        const wage, tips, rent: Int
        closed pred Member
        assume default no_tips: tips = 0
        assume default no_rent: rent = 0
        assume everyone: Member
        query income: value wage + tips
        query fee: value (if Member then 0 else 5)
    """)
    table = CaseTable(file, [{"wage": 9, "tips": None}, {"wage": 9, "tips": 1}])
    answerer = ComputedAnswerer(file.theory, file.theory.questions, table.inputs, "auto")
    blank, filled = ([each.doubt for each in answerer.answers(case).values()] for case in table)
    assert blank[0] == "`income` is `9` with the assumption `no_tips`."
    assert filled == ["", "`fee` is `0` with the assumption `everyone`, and `5` with none."]


def test_no_doubt_is_lost_in_random_policies():
    tally = sum((compare(seed, 5, is_quick=False, has_doubts=True) for seed in range(201, 211)), Counter())
    assert tally["doubts"] > tally["needless doubts"]
