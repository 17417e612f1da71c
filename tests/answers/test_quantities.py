"""`value`, `minimum`, `maximum` and `solutions`, over exact numbers and dates."""

import os
import shutil
import subprocess
from collections import Counter

import pytest

import logiclang
from answers.random_quantities import compare, random_problem
from logic_checker.formulas import show
from logic_engine.evidence.results import plain_answer
from logic_engine.formats.export import exported, smtlib_text
from logic_engine.wording.explain import explain
from logic_grammar.formatter import format_text
from support import answers, check_json, checked, codes, run, solved

NAMES = """\
sort Day = {mon, tue, wed}
const x, y: Real
const n, m: Int
const d: Date
const day: Day
const ann, bo, winner: Thing
func cost(Int): Real
pred Open(Day)
"""
# It keeps Z3's optimizer out.
QUANTIFIED = "(forall k: Int. cost(k) >= 0)"


def result_of(query, given="true", **settings):
    report = solved(f"{NAMES}query q: {query}\n  given {given}", **settings)
    assert report.results, report.diagnostics
    return report.results[0]


@pytest.mark.parametrize(
    ("query", "given", "answer"),
    [
        ("value 0.1 + 0.2", "true", "0.3"),
        ("value x", "3 * x = -1", "-1/3"),
        ("value -x", "x = 2.50", "-2.5"),
        ("value (x + 1) / 2", "x = 2", "1.5"),
        ("value round(x)", "x = -2.5", "-3"),
        ("value div(-7, -2) * 10 + mod(-7, -2)", "true", "41"),
        ("value 1 / x", "x = 0", "unknown"),
        ("value 1 / x - 1 / y", "x = 0 and y = 0", "0"),
        ("value d + 2", "d = date(2100, 2, 27)", "2100-03-01"),
        ("value date(2029, 1, 1) - d", "d = date(2028, 1, 1)", "366"),
        ("value day", "day != mon and day != wed", "tue"),
        ("value winner", "winner = bo", "bo"),
        ("value winner", "winner = ann or winner = bo", "unknown"),
        ("value x", "x * x = 2 and x > 0", "undecided"),
        ("value n", "n > 4 and n < 5", "contradictory"),
        ("minimum n", "2 * n > 8.5", "5"),
        ("minimum x", "x > 4", "none"),
        ("maximum x", "x < 4 or x = 4", "4"),
        ("maximum n", "n > 4", "none"),
        ("maximum d", "d < date(2027, 3, 1)", "2027-02-28"),
        ("maximum n", "n * n <= 1000000000000", "1000000"),
        ("maximum n * m", "n + m = 100 and n >= 0 and m >= 0", "2500"),
        ("maximum n", f"n <= 123456789 and {QUANTIFIED}", "123456789"),
        ("minimum x", f"7 * x > 2 and (x >= 12.5 or 7 * x = 3) and {QUANTIFIED}", "3/7"),
        ("maximum x", f"x < 4 and {QUANTIFIED}", "undecided"),
        ("maximum n", QUANTIFIED, "undecided"),
        ("maximum n * m", "true", "undecided"),
        ("solutions day, Open", "Open(day)", "12"),
        ("solutions Open", "x > 1", "8"),
        ("solutions day", "false", "0"),
    ],
)
def test_answers(query, given, answer):
    assert plain_answer(result_of(query, given).answer) == answer


@pytest.mark.parametrize(
    ("query", "given", "lines"),
    [
        ("value n", "n in {3, -1}", ["It can be `-1` or `3`, and nothing else."]),
        ("value day", "true", ["It can be `mon`, `tue` or `wed`, and nothing else."]),
        ("minimum n", "n > m and m >= 4", ["`n >= 5` follows from", "in which it is 5:", "n = 5", "m = 4"]),
        ("maximum x", "x < 4", ["never reaches", "`x < 4` follows from"]),
        ("maximum n", QUANTIFIED, ["no bound was found"]),
        ("solutions day", "day = mon and day = tue", ["conflict, so there is no solution"]),
    ],
)
def test_evidence(query, given, lines):
    text = "\n".join(explain(result_of(query, given)))
    assert [line for line in lines if line not in text] == [] and "asked value" not in text


def test_a_count_that_runs_out_says_how_far_it_got():
    text = "sort N = 1..40\npred P(N)\nfact exists n. P(n)\nquery q: solutions"
    (result,) = solved(text, timeout=1).results
    assert result.answer == "undecided" and "there are at least" in result.doubt


def test_tables_past_the_limits_are_not_counted():
    text = "sort N = 1..{}\nsort V = 1..1000000000\nfunc f(N, N): V\nquery q: solutions"
    assert "limit" in codes(checked(text.format(1000)))
    assert "more than 4,000 digits" in solved(text.format(500)).results[0].doubt


def test_released_names_win():
    text = """
        sort Real = {gold, tin}
        const value, minimum: Int
        func max(Int, Int): Int
        func date(Real): Real
        fact value = 3 and minimum = 2
        query a: value - 1 = minimum
        query b: max(1, 2) = 2
        query c: date(gold) in {gold, tin}
        query e: maximum value
    """
    assert answers(text) == {"a": "true", "b": "unknown", "c": "true", "e": "3"}


@pytest.mark.parametrize(
    "claim", ["x = 1.5 -> x != 2.5", "x = 1 -> x != 2", "exists r: Real. r != x", "exists e: Date. e != d"]
)
def test_resolution_does_not_take_numbers_for_names(claim):
    assert result_of(claim, engine="resolution").answer in ("true", "undecided")


def test_resolution_proves_from_a_rule_with_an_exception():
    text = "pred A\npred B\nrule r: B\nrule e overrides r: A -> not B\nquery q: A xor B"
    (result,) = solved(text, engine="resolution", proofs=True).results
    assert (result.answer, result.attempts[0].proof.kind) == ("true", "refutation")


def test_clauses_hold_the_guards_of_exceptions_and_refuse_decimals():
    text = "const x: Real\npred A\npred B\nrule r: B\nrule e overrides r: A -> not B\nfact f: x = 1.5"
    shown = run("logic", "solve", "-", "--clauses", input=text).stdout
    assert "`f` has arithmetic" in shown and any(each in shown for each in ("A or B", "not A -> B"))


def test_values_reach_the_json_the_cache_and_the_api(tmp_path):
    path = tmp_path / "a.logic"
    path.write_text("const x: Real\nfact x in {0.5, 1 / 3}\nquery q: value x\n")
    (first,), (again,) = check_json(path), check_json(path)
    (result,) = first["results"]
    assert first == again and [each["value"] for each in result["values"]] == ["1/3", "0.5"]
    (result,) = logiclang.check_file(path).results
    assert (result.values, result.every_value) == (("1/3", "0.5"), True)


def test_answers_agree_with_brute_force():
    kinds = Counter(kind for seed in range(200) for _, kind in compare(seed))
    assert kinds["a value"] > 400 and kinds["unknown"] and kinds["contradictory"] and kinds["undecided"] < 3


@pytest.mark.parametrize("engine", ["auto", "resolution"])
def test_claims_and_their_proofs_agree_with_brute_force(engine):
    for text, right, _ in map(random_problem, range(100, 112)):
        only = "\n".join(line for line in text.splitlines() if "query" not in line or "claim" in line)
        answer = answers(only, engine=engine, proofs=True)["claim"]
        assert answer == right["claim"] or (engine, answer) == ("resolution", "undecided"), only


def test_printing_and_formatting_keep_the_meaning():
    def formulas(text):
        theory = checked(text).theory
        return [each.formula for each in (*theory.premises, *theory.questions)]

    for text, *_ in map(random_problem, range(60)):
        typed, head = formulas(text), text[: text.index("fact")]
        printed = head + "".join(f"query q{at}: {show(each)}\n" for at, each in enumerate(typed))
        assert list(map(show, formulas(printed))) == list(map(show, typed))
        assert formulas(format_text(text)) == typed


@pytest.mark.skipif(not shutil.which("cvc5") and not os.environ.get("CI"), reason="needs cvc5")
def test_cvc5_gives_the_same_answers_from_the_export():
    verdicts = {"unsat sat": "true", "sat unsat": "false", "sat sat": "unknown", "unsat unsat": "contradictory"}
    for text, right, _ in map(random_problem, range(20)):
        script = smtlib_text(exported(checked(text).theory))
        done = subprocess.run(["cvc5", "--lang=smt2"], input=script, capture_output=True, text=True, timeout=60)
        assert verdicts.get(" ".join(done.stdout.split())) == right["claim"], done.stdout + text
