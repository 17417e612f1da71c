"""An amount is explained result first, and an answer that lacks a rule or is refused names the rule."""

import json
import random
import re
from collections import Counter
from fractions import Fraction

import pytest

import logiclang
from cases.random_policies import random_case, random_policy
from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_checker.formulas import Op, sort_of
from logic_checker.theory import ValueOf
from logic_checker.values import is_literal, read_value, value_term
from logic_engine.answers.cases.computed import ComputedAnswerer
from logic_engine.answers.cases.runner import CaseRunner
from logic_engine.evidence.results import Attempt
from logic_engine.formats.cases.table import CaseTable
from logic_engine.proofs.forward import proof_by_conclusions
from logic_engine.runtime.budget import Budget
from logic_engine.wording.as_json import result_json
from logic_engine.wording.explain import explain
from logic_engine.wording.invoices import invoice_points
from support import ROOT, run, solved

FERRY = ROOT / "examples/ferry.logic"
RATES = """\
const year, unused: Int
const income, rate, tax: Real
pred Exempt
table rates
  | year || rate |
  | 2011 || 0.2  |
  | 2012 || 0.25 |
"""


def result_of(text):
    return solved(text, proofs=True).results[0]


def invoice_of(result):
    points = (point for section in result_json(result)["account"]["sections"] for point in section["points"])
    return [(line["depth"], line["text"], line["ground"]) for point in points for line in point["invoice"]]


def test_each_part_stands_below_its_sum_and_nothing_else_appears():
    result = result_of(f"{RATES}rule due: tax = rate * income\nquery q: value tax\n  given year = 2011 and income = 9")
    assert invoice_of(result) == [
        (0, "`tax` is 1.80 = 0.20 * 9", "due"),
        (1, "`rate` is 0.20, since `year` is 2011", "rates row 1"),
        (2, "`year` is 2011", "given"),
        (1, "`income` is 9", "given"),
    ]
    assert "unused" not in "".join(explain(result)) and result_json(result)["answer"] == "1.8"


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("const x: Real\nfact x = 12.50\nquery q: value x", "`x` is 12.50"),
        ("const x, y: Real\nfact x = 100 and y = x / 3\nquery q: value y", "`y` is 100/3 (33.33…) = 100 / 3"),
        ("const x, y: Int\nfact x = -2 and y = 5 - x - 1\nquery q: value y", "`y` is 6 = 5 - (-2) - 1"),
        ("const x: Int\nfact x = 7\nquery q: x > 5", "`x` (7) is greater than 5"),
        (
            "const d: Date\nfact d = date(2027, 3, 30)\nquery q: d < date(2027, 4, 1)",
            "`d` (2027-03-30) is before 2027-04-01",
        ),
        (
            "const a, b, t: Real\nfact a = 12\nfact b = 5.25\nrule t = 2 * (a + b)\nquery q: value t",
            "`t` is 34.50 = 2 * (12.00 + 5.25)",
        ),
        ("const x: Int\nfact x = 7\nquery q: x = 5", "`x` (7) is not 5"),
        (
            "closed sort B\nfunc w(B): Int\nconst t: Int\nrule t = 3 + sum(b: B. w(b))\nquery q: value t",
            "`t` is 3 = 3 + 0",
        ),
        (
            "sort D = {a, b}\nfunc f(D): Int\nconst n: Int\nfact f(a) = 1 and f(b) = 5\n"
            "rule n = count(d: D. f(d) > 2)\nquery q: value n",
            "`n` is 1, counting B",
        ),
        (
            "sort Z = {a, b}\nfunc f(Z): Int\nconst z: Z\nconst n: Int\nfact f(b) = 5 and z = b\n"
            "rule n = 2 * f(z)\nquery q: value n",
            "`n` is 10 = 2 * 5, since `z` is b",
        ),
    ],
)
def test_the_first_line(text, first):
    assert invoice_of(result_of(text))[0][1] == first


def test_the_arithmetic_of_a_long_bill_can_be_redone():
    chance = random.Random(3)
    passengers = [
        {"born": f"{chance.randrange(1990, 2027)}-03-09", "Islander": chance.random() < 0.3} for _ in range(30)
    ]
    case = {"id": "club", "sailing": "2027-08-02", "crossing": "island", "vehicle": "car", "passengers": passengers}
    (report,) = logiclang.run_file(FERRY, [case, case | {"id": "other"}], explain="club")
    text = " ".join(re.sub(r"(?<=\S)  +\S.*", "", report.explained[0].explanation).split())
    sums = re.findall(r"is ([\d.]+) = ([\d.]+(?: \+ [\d.]+)+)", text)
    assert [len(parts.split(" + ")) for _, parts in sums] == [2, 30]
    assert all(Fraction(whole) == sum(map(Fraction, parts.split(" + "))) for whole, parts in sums)
    assert Fraction(sums[0][0]) == Fraction(report.answers["to_pay"])


def test_a_refusal_names_the_rule_that_refused():
    rules = (
        "closed pred Taken\nrule usual: Taken\nrule refuse overrides usual: {} -> not Taken\nquery q: Taken\n  given {}"
    )
    by_amount = result_of("const weight: Int\n" + rules.format("weight > 20", "weight = 25"))
    assert invoice_of(by_amount)[0] == (0, "`not Taken`, since `weight` (25) is greater than 20", "refuse")
    lines = [line.strip() for line in explain(result_of("pred Wet\n" + rules.format("Wet", "Wet")))]
    assert "`Taken` does not hold, by `refuse`:" in lines and "By refuse, `not Taken`." in lines


def test_each_option_of_a_choice_keeps_its_own_invoice():
    done = run("logic", "solve", "-", input="const x: Int\nfact x = 7\nchoice c\n  A: x > 5\n  B: x > 9\n")
    assert "`x` (7) is greater than 5" in done.stdout and "`x` (7) is not greater than 9" in done.stdout


def test_the_page_shows_the_invoice_and_escapes_it(tmp_path):
    text = "const x: Int  ::: the <b>fee\nfact f: x = 7\nquery q: value x"
    run("logic", "solve", "-", "--html", tmp_path / "page.html", input=text)
    assert '<td>the &lt;b&gt;fee is 7</td><td class="soft">f</td>' in (tmp_path / "page.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("rules", "is_for_want_of_a_rule"),
    [
        ("rule tax = income * rate", True),
        ("rule rate > 0.1 -> tax = 5", True),
        # Knowing `Exempt` could settle it, and in the last, `rate` has a value although no rule concludes it.
        ("rule Exempt -> tax = 0\nrule not Exempt -> tax = income * rate", False),
        ("rule tax = income * rate\nfact 2 * rate = 1", False),
    ],
)
def test_an_unknown_for_want_of_a_rule_says_so_and_asks_for_no_cell(rules, is_for_want_of_a_rule):
    text, clause = f"{RATES}{rules}\nquery q: value tax\n", "no rule gives `rate` a value when `year` is 2010"
    lines = explain(result_of(f"{text}  given year = 2010"))
    assert (lines == [f"It is unknown, since {clause}."]) is is_for_want_of_a_rule
    (case,) = logiclang.run_text(text, [{"year": 2010, "income": None, "Exempt": None}])
    assert case.results[0].no_rule == (clause,) * is_for_want_of_a_rule
    assert bool(case.results[0].needs) is not is_for_want_of_a_rule


def test_run_explains_only_the_case_that_is_named():
    command = ("logic", "run", FERRY, "--cases", FERRY.with_suffix(".jsonl"), "--explain")
    (case,) = json.loads(run(*command, "day trip", "--format", "json").stdout)["cases"]
    assert case["explained"][0]["account"]["sections"][0]["points"][0]["invoice"][0]["ground"] == "bill"
    mistyped = run(*command, "day trp")
    assert mistyped.returncode == 2 and "Did you mean `day trip`?" in mistyped.stderr


@pytest.mark.parametrize(("other", "answers"), [("", ["0", "40", "0", "200", "200"]), ("| > 900 || 1 |", None)])
def test_a_table_over_all_integers_is_run_with_its_open_ends(other, answers):
    table = f"table fees for k: Int\n  | k || fee(k) |\n  | 1 || 40 |\n  | > 3 || 200 |\n  {other}\n"
    text = f"const n: Int\nfunc fee(Int): Int\ndefault forall k: Int. fee(k) = 0\n{table}query q: value fee(n)"
    cases = logiclang.run_text(text, [{"n": n} for n in (-50, 1, 3, 4, 70)])
    assert [case.answers["q"] for case in cases] == (answers or ["contradictory"] * 5)


def test_in_random_policies_a_value_that_a_run_computes_has_an_invoice_for_that_value():
    counts = Counter()
    for seed in range(15):
        chance = random.Random(seed)
        text, cells = random_policy(chance, has_doubts=False)
        file = check(Source("policy.logic", text))
        if any(each.severity == "error" for each in file.diagnostics):
            continue
        table, questions = CaseTable(file, [random_case(chance, cells) for _ in range(4)]), file.theory.questions
        computer = ComputedAnswerer(file.theory, questions, table.inputs, "auto")
        runner = CaseRunner(file.theory, questions, table.inputs, "auto", 2)
        for case in table:
            for label, found in computer.answers(case).items():
                theory, question = runner.posed(case, label, questions[0].place)
                if isinstance(question.asks, ValueOf) and not is_literal(question.asks.term):
                    sort = sort_of(question.asks.term)
                    value = read_value(sort, found.answer.text)
                    goal = Attempt(Op("=", (question.asks.term, value_term(sort, value))), "proved")
                    proof = proof_by_conclusions(theory.program(question), goal, Budget.of(5))
                    counts[bool(proof)] += 1
                    if proof:
                        assert [*proof.workings.values()][-1].value == value
                        assert found.answer.text in next(invoice_points(proof.workings)).invoice[0].text
    assert counts[True] > 10 * counts[False] and counts[True] > 20


def test_a_case_that_needs_a_solver_can_be_explained_after_one_that_does_not():
    rules = "const hours, fee: Int\nrule fee = 2 * hours\nquery due: value fee\n"
    reports = logiclang.run_text(rules, [{"id": "a", "hours": 2}, {"id": "b"}], explain=["a", "b"])
    assert [report.explained[0].answer for report in reports] == ["4", "unknown"]
