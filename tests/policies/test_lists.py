"""A `closed sort` has the members that the file and the question give it, and `min` and `max` range over sorts."""

from random import Random

import pytest

from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_checker.formulas import Op, walk
from logic_engine.evidence.results import show_answer
from logic_engine.mismatch.sameness import follows
from logic_engine.runtime.budget import Budget
from logic_grammar import limits
from proofs.test_export import z3_says
from support import ROOT, answers, checked, codes, run, solved

BAGS = """\
closed sort Bag
func weight(Bag): Int
func fee(Bag): Int
closed pred Heavy(Bag)
rule heavy: forall b. weight(b) > 5 -> Heavy(b)
default forall b. fee(b) = ord(b)
table fees for b
  | Heavy(b) || fee(b) |
  | true     || 100    |
"""
TWO = "  given a, b: Bag\n  given weight(a) = 9 and weight(b) = 1\n"


def given_bags(count):
    return f"\n  given {', '.join(f'b{number}' for number in range(count))}: Bag"


@pytest.mark.parametrize("semantics", ["classical", "closed"])
@pytest.mark.parametrize("seed", range(6))
def test_questions_about_a_list_have_the_answers_that_python_gives(seed, semantics):
    chance = Random(seed)
    weights = {f"b{number}": chance.randrange(10) for number in range(seed % 5)}
    # Some are the file's own, and those come first.
    names = list(weights)
    own, added = names[: seed // 3], names[seed // 3 :]
    fees = [100 if weight > 5 else place for place, weight in enumerate(weights.values(), 1)]
    expected = {
        "value sum(b: Bag. fee(b))": sum(fees),
        "value count(b: Bag. Heavy(b))": fees.count(100),
        "value max(b: Bag. weight(b))": max(weights.values(), default="unknown"),
        "value min(b. fee(b) / 1)": min(fees, default="unknown"),
        "distinct(b: Bag. weight(b))": len(set(weights.values())) == len(weights),
        "forall b. Heavy(b)": all(fee == 100 for fee in fees),
        "exists b. weight(b) = max(c: Bag. weight(c))": bool(weights),
        "which b. Heavy(b)": f"{{{', '.join(name for name in names if weights[name] > 5)}}}",
    }
    givens = f"  given {', '.join(added)}: Bag\n" if added else ""
    givens += "".join(f"  given weight({name}) = {weight}\n" for name, weight in weights.items())
    text = f"semantics {semantics}\n{BAGS}" + "".join(f"const {name}: Bag\n" for name in own)
    text += "".join(f"query q{number}: {asked}\n{givens}" for number, asked in enumerate(expected))
    report = solved(text, proofs=True)
    found = {result.name: show_answer(result.answer) for result in report.results}
    assert list(found.values()) == [str(answer).lower() for answer in expected.values()]
    assert codes(report) == []


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("sort S = 1..3\nquery q: value max(s: S. s * (3 - s))", "2"),
        ("sort S = 1..3\nquery q: value min(s: S. date(2027, 1, 1) + s)", "2027-01-02"),
        ("sort S = {a, b}\nfunc f(S): S\nfunc max(S): Int\nquery q: minimum max(s: S. ord(f(s)))", "1"),
        (
            "semantics closed\nconst a: Thing\nfunc n(Thing): Int\nfact n(a) = 4\nquery q: value min(x. n(x))",
            "4",
        ),
        ("closed sort S\npred P(S)\nquery q: solutions P", "1"),
        ("closed sort S\npred P(S)\nquery q: solutions P\n  given a, b: S", "4"),
        ("closed sort S\nfunc n(S): Int\nquery q: min(s. n(s)) = max(s. n(s))", "unknown"),
        ("closed sort S\nfunc best(Int): S\nquery q: best(1) = best(2)", "contradictory"),
        ("closed sort S\nfunc best(Int): S\nquery q: value best(1)\n  given a: S", "a"),
        ("closed sort S\nchoice q\n  given a, b: S\n  A: possible(a = b)\n  B: count(s: S. s != a) = 1", "B"),
        ("semantics rules\nclosed sort S\npred P(S)\nrule forall s. P(s)\nquery q: which s. P(s)\n  given a: S", "{a}"),
        ("semantics rules\nclosed sort S\npred P(S)\nrule forall s. P(s)\nquery q: exists s. P(s)", "false"),
    ],
)
def test_answers(text, answer):
    assert show_answer(answers(text, proofs=True)["q"]) == answer


def test_a_file_that_needs_a_member_conflicts_only_for_a_question_without_one():
    text = f"{BAGS}fact exists b. Heavy(b)\nquery q: value fee(a)\n{TWO}"
    assert codes(solved(text)) == []
    assert codes(solved(f"{text}query empty: true")) == ["inconsistent"]
    assert codes(solved(f"{BAGS}fact count(b. Heavy(b)) < 0")) == ["inconsistent"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (f"query q: Heavy(a)\n{TWO}query r: Heavy(a)", "undeclared-name"),
        ("query q: Heavy(a)\n  given a, a: Bag", "duplicate-name"),
        ("query q: true\n  given fee: Bag", "duplicate-name"),
        ("query q: true\n  given a: Thing", "sort-mismatch"),
        ("closed sort Day = {mon}", "syntax"),
        (f"query q: true{given_bags(limits.MAX_LIST_MEMBERS + 1)}", "limit"),
        (
            f"query q: count(a: Bag, b. a = b) = 1{given_bags(501)}",
            "limit",
        ),
    ],
    ids=range(7),
)
def test_faults(text, code):
    assert codes(checked(BAGS + text)) == [code]


def test_a_plan_names_the_members_of_its_query_and_is_checked_again_when_they_change():
    text = f"{BAGS}query q: fee(a) = 100\n{TWO}"
    text += "plan p for q\n  s1: Heavy(a) by heavy\n  s2: fee(a) = 100 by fees after s1\n"
    report = solved(text)
    assert (codes(report), report.traces[0].is_sound) == ([], True)
    edited = Source("test.logic", text.replace("given a, b", "given c, b"))
    assert check(edited, previous=checked(text)).diagnostics == check(edited).diagnostics


def test_an_argument_about_a_list_is_graded_and_kept_as_a_plan(tmp_path):
    (tmp_path / "bags.logic").write_text(f"{BAGS}query q: fee(b) = 2\n{TWO}")
    (tmp_path / "why.txt").write_text("not Heavy(b). So fee(b) = 2. The answer is true.")
    done = run("logic", "grade", "bags.logic", "--reasoning", "why.txt", "--write", cwd=tmp_path)
    report = solved((tmp_path / "bags.logic").read_text())
    assert (done.returncode, codes(report), report.traces[0].is_sound) == (0, [], True)


def test_the_example_prices_its_bookings():
    done = run("logic", "run", "ferry.logic", "--cases", "ferry.jsonl", cwd=ROOT / "examples")
    assert (done.returncode, "2 of 2 expectations met" in done.stdout) == (0, True)


@pytest.mark.parametrize("seed", range(4))
def test_a_default_gives_way_for_just_the_members_that_many_exceptions_name(seed):
    chance = Random(seed)
    cells = [(f"b{bag}", day) for bag in range(12) for day in range(1, 6)]
    lines = ["closed sort Bag", "sort Day = 1..5", "func fee(Bag, Day): Int", "closed pred Sale", "closed pred Storm"]
    lines += [f"const {', '.join(f'b{bag}' for bag in range(12))}: Bag", "default forall b, d. fee(b, d) = 10 * d"]
    lines += ["fact Sale", "rule forall b. fee(b, 5) = 1"]
    fees = {(bag, day): 1 if day == 5 else 10 * day for bag, day in cells}
    for bag, day in chance.sample([cell for cell in cells if cell[1] != 5], 40):
        condition, fee = chance.choice(["", "Sale -> ", "Storm -> "]), chance.randrange(100)
        lines.append(f"rule {condition}fee({bag}, {day}) = {fee}")
        fees[bag, day] = fees[bag, day] if "Storm" in condition else fee
    lines.append("query q: value sum(b: Bag, d: Day. fee(b, d))")
    assert answers("\n".join(lines), proofs=True) == {"q": str(sum(fees.values()))}


def test_a_default_is_written_once_for_each_member_that_has_no_exception():
    text = "sort Seat = 1..200\nfunc price(Seat): Int\ndefault forall s. price(s) = 10\n"
    text += "".join(f"fact price({seat}) = 5\n" for seat in range(1, 101))
    default, *_ = checked(text).theory.premises_for(None)
    assert [node.op for node in walk(default.formula) if isinstance(node, Op)] == ["and", *["="] * 100]


def test_an_export_has_the_members_of_the_query_that_is_named():
    text = f"{BAGS}query none: exists b. Heavy(b)\nquery two: max(b. fee(b)) = 100\n{TWO}"
    whole, one = (
        run("logic", "export", "-", "--to", "smtlib", *flags, input=text) for flags in ([], ["--query", "two"])
    )
    assert (z3_says(whole.stdout), z3_says(one.stdout)) == (["sat", "unsat"], ["unsat", "sat"])
    assert "only by `--query`: `two`" in whole.stderr


def test_a_recursive_rule_may_use_the_greatest_of_an_empty_list():
    text = """
        closed sort Bag
        sort Size = 0..3
        func w(Bag): Int
        closed pred Reach(Size)
        rule Reach(2)
        rule forall s, t: Size. Reach(s) and t = s + 1 and max(b: Bag. w(b)) >= 3 -> Reach(t)
        query q: Reach(0)
    """
    assert answers(text) == {"q": "false"}


def test_formulas_that_count_a_list_can_be_compared():
    text = "closed sort Bag\nfunc fee(Bag): Int\nfact sum(b: Bag. fee(b)) > 3\nfact forall b: Bag. ord(b) > 1\n"
    total, late = (premise.formula for premise in checked(text).theory.premises)
    assert follows(Op("and", (late, total)), [total, late], Budget.of(10))
    assert not follows(total, [late], Budget.of(10))
