"""Each row gets the answers of the same file, checked with its cells as `given` lines."""

import itertools
import random

import pytest

from benchmarks import policy
from logic_engine.answers.cases.runner import CaseRunner
from logic_engine.evidence.case_tables import CaseAnswer
from logic_engine.evidence.results import plain_answer
from logic_engine.formats.cases.table import CaseTable
from support import answers, checked

DECLARATIONS = """
sort Colour = {red, blue}
sort Size = 0..3
const a, b: Thing
const n: Size
const fee: Int
const colour: Colour
pred O
closed pred In(Thing)
closed pred Out(Thing)
"""
CELLS = {
    "n": ["0", "1", "2", "3"],
    "colour": ["red", "blue"],
    "O": ["yes", "no"],
    "In(a)": ["yes", "no"],
    "In(b)": ["yes", "no"],
    "Out(b)": ["yes", "no", "", "", "", ""],
}
CONDITIONS = ["n > 1", "n = 0", "colour = red", "O", "not O", "In(a)", "not In(b)", "(exists y. In(y))"]
QUERIES = [
    "query claim: Out(a)",
    "query value_of: value fee",
    "query listing: which x. Out(x)",
    "query own: value fee\n  given O\n  without special",
    "query all: forall x. In(x) -> Out(x)",
    "query most: maximum n + 1",
]


def random_rules(generator):
    def condition():
        return "(" + generator.choice([" and ", " or "]).join(generator.sample(CONDITIONS, 2)) + ")"

    lines = [
        f"rule forall x. In(x) and {condition()} -> Out(x)",
        f"rule {condition()} -> Out(a)",
        "rule usual: fee = 10" if generator.random() < 0.7 else f"rule usual: {condition()} -> fee = 10",
        f"rule special overrides usual: {condition()} -> fee = n",
        generator.choice(["", "", f"rule {condition()} -> not Out(b)", f"assume {condition()}", "::: Not translated."]),
    ]
    return DECLARATIONS + "\n".join(lines) + "\n"


def run(text, rows):
    file = checked(text)
    table = CaseTable(file, [{f"given {name}": cell for name, cell in row.items() if name != "id"} for row in rows])
    runner = CaseRunner(file.theory, file.theory.questions, table.inputs, "auto", 30)
    labels = [question.label for question in file.theory.questions]
    return [
        {each.name: each for each in runner.steps(case, labels, is_quick=True) if isinstance(each, CaseAnswer)}
        for case in table
    ]


def with_givens(rules, queries, row):
    givens = "".join(f"\n  given {formula}" for formula in policy.givens(row))
    return answers(rules + "".join(f"{query}\n".replace("\n", f"{givens}\n", 1) for query in queries), timeout=30)


@pytest.mark.parametrize("seed", range(9))
def test_random_rule_sets(seed):
    generator = random.Random(seed)
    rules, queries = random_rules(generator), generator.sample(QUERIES, 4)
    rules = "semantics closed\n" * (seed % 3 == 2) + rules
    rows = [{name: generator.choice([*cells, ""]) for name, cells in CELLS.items()} for _ in range(4)]
    for row, found in zip(rows, run(rules + "\n".join(queries), rows), strict=True):
        assert {name: plain_answer(each.answer) for name, each in found.items()} == with_givens(rules, queries, row), (
            rules,
            row,
        )


def test_the_policy_of_the_benchmarks():
    rows = list(policy.claims(3, seed=1, gaps=0.15))
    for row, found in zip(rows, run(policy.policy(), rows), strict=True):
        expected = with_givens(policy.policy(""), policy.QUERIES.splitlines(), row)
        assert {name: plain_answer(each.answer) for name, each in found.items()} == expected, row


@pytest.mark.parametrize("seed", range(6))
def test_cells_that_suffice_settle_it_whatever_they_hold_and_none_is_spare(seed):
    generator = random.Random(seed)
    text = (
        random_rules(generator).rpartition("fee = n")[0] + "fee = n\nquery q: value fee + (if Out(a) then 100 else 0)"
    )
    text = text.replace("rule usual: (", "rule usual: true or (")
    row = {"n": "", "colour": "", "O": "", "In(a)": "yes"}
    needs = run(text, [row])[0]["q"].needs
    cells = [name.removeprefix("given ") for name in needs.cells]

    def filled(names):
        rows = [row | dict(zip(names, cells, strict=True)) for cells in itertools.product(*map(CELLS.get, names))]
        return {found["q"].answer for found in run(text, rows)}

    assert needs.suffice
    assert "unknown" not in filled(cells)
    assert all("unknown" in filled(fewer) for fewer in itertools.combinations(cells, len(cells) - 1))
