import pytest

from logic_checker.theory import ValueText
from logic_engine.evidence.results import plain_answer
from logic_engine.wording.explain import explain
from support import answers, codes, solved

WEATHER = """
pred Rain
pred Wet
pred Cold
fact rain: Rain
rule wet: Rain -> Wet
rule idle: Cold -> Wet
"""


def test_the_four_verdicts_with_given_and_without():
    text = (
        WEATHER
        + "query t: Wet\nquery f: not Wet\nquery u: Cold\nquery c: Cold\n  given not Wet\nquery w: Wet\n  without rain"
    )
    assert answers(text) == {"t": "true", "f": "false", "u": "unknown", "c": "contradictory", "w": "unknown"}


def test_a_proof_names_only_the_premises_that_it_needs():
    assert [premise.label for premise in solved(WEATHER + "query q: Wet").results[0].premises] == ["rain", "wet"]


def test_unknown_has_a_countermodel_each_way():
    (result,) = solved(WEATHER + "query q: Cold").results
    values = [
        {symbol.name: table[()] for symbol, table in each.countermodel.tables.items()}
        for each in result.rulings[0].attempts
    ]
    assert values == [{"Rain": True, "Wet": True, "Cold": False}, {"Rain": True, "Wet": True, "Cold": True}]


@pytest.mark.parametrize("questions", ["", "query a: Cold\nquery b: Wet", "query a: Wet\n  without dry"])
def test_a_minimal_conflict_is_reported_once_whatever_is_asked(questions):
    (warning,) = solved(f"{WEATHER}fact dry: not Wet\n{questions}").diagnostics
    assert warning.code == "inconsistent"
    assert warning.message.startswith("`rain`, `wet` and `dry` cannot all be true")
    assert [each.place.start.line for each in warning.related] == [4, 5, 7]


def test_a_wrong_expectation_shows_the_evidence():
    (error,) = solved(WEATHER + "query q: Wet\n  expect Unknown").diagnostics
    assert (error.code, error.message) == ("expectation", "Expected `unknown`, but the answer to `q` is `true`.")
    assert "wet: Rain -> Wet" in error.full_message


def test_a_static_error_gives_no_answers():
    assert solved(WEATHER + "fact Sunny\nquery q: Wet").results == ()


def test_an_untranslated_question_confirms_no_expectation():
    report = solved(WEATHER + "query q ::: Is it wet?\n  expect true")
    assert (report.results[0].answer, codes(report)) == ("undecided", ["untranslated", "expectation"])


def test_premises_with_only_infinite_models_give_undecided_or_a_warning():
    report = solved(
        """
        pred Less(Thing, Thing)
        pred Other
        rule forall x. exists y. Less(x, y)
        rule forall x. not Less(x, x)
        rule forall x, y, z. Less(x, y) and Less(y, z) -> Less(x, z)
        query open: Other
        query proved: forall x, y. Less(x, y) -> not Less(y, x)
        """,
        timeout=1,
        engine="z3",
    )
    assert [result.answer for result in report.results] == ["undecided", "true"]
    assert codes(report) == ["undecided", "undecided"]
    assert "not shown to be consistent" in report.diagnostics[1].message


def test_a_function_stays_in_its_sort_at_any_argument():
    text = """
        sort Slot = 1..3
        sort Side = {left, right}
        func side(Slot): Side
        func owner(Thing): Side
        const n: Slot
        query beyond: side(n + 5) in {left, right}
        query open: forall t. owner(t) != left -> owner(t) = right
        query free: side(n + 5) = left
        """
    assert answers(text) == {"beyond": "true", "open": "true", "free": "unknown"}


def test_huge_ranges_and_all_integers():
    text = """
        sort Big = 1..1000000000
        pred Even(Int)
        rule forall n: Int. Even(n) <-> n = 2
        query bounded: forall n: Big. n > 0
        query beyond: exists n: Big. n > 1000000000
        query even: Even(3)
        """
    assert answers(text) == {"bounded": "true", "beyond": "false", "even": "false"}


def test_long_flat_chains():
    names = [f"P{number}" for number in range(5_000)]
    declarations = "".join(f"pred {name}\n" for name in names)
    text = f"{declarations}fact {' and '.join(names)}\nquery last: P4999\nquery parity: {' xor '.join(names[:61])}"
    assert answers(text) == answers("semantics rules\n" + text) == {"last": "true", "parity": "true"}


def test_formulas_at_the_nesting_limit():
    text = f"pred P\npred Q\nfact P\nquery q: {'P and (Q or (' * 99}P{'))' * 99}\nquery r: {'not ' * 199}P"
    assert answers(text, proofs=True) == answers("semantics rules\n" + text) == {"q": "true", "r": "false"}


def test_names_that_solvers_use_are_ordinary_names():
    text = """
        sort Bool
        const `a|b`, ite, on0: Bool
        pred `and`(Bool)
        fact `and`(`a|b`) and ite = `a|b`
        query q: which x. `and`(x)
        """
    assert answers(text) == {"q": ("a|b", "ite")}


def test_ord_is_the_place_in_the_whole_sort():
    text = """
        sort Day = {mon, tue, wed}
        sort Late: Day = {wed}
        sort Odd = {7, 3}
        sort Teen = 13..19
        query q: (forall d: Late. ord(d) = 3) and sum(n: Odd. ord(n) * n) = 13 and sum(n: Teen. ord(n)) = 28
        """
    assert answers(text) == {"q": "true"}


RACE = """
sort Place = 1..3
const fox, hare, mole: Place
fact distinct(fox, hare, mole) and fox < hare
"""


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("A: fox = 1\n  B: fox < 3", "B"),
        ("A: possible(hare = 1)\n  B: not possible(fox = 3)", "B"),
        ("A: count(p: Place. possible(mole = p)) = 3\n  B: necessary(mole = 1)", "A"),
        ("A: possible(fox = 1) and hare = 3\n  B: possible(fox = 1) and hare > 1", "B"),
        ("given fox = 2\n  A: mole = 1\n  B: mole = 3", "A"),
        ("A: fox = 1\n  B: mole = 1", "none"),
        ("A: possible(fox = 1)\n  B: possible(mole = 1)", "ambiguous"),
        ("given hare = 1\n  A: fox = 1", "contradictory"),
        ("A: fox < 3\n  B ::: The mole won.", "undecided"),
    ],
)
def test_choices(options, expected):
    report = solved(f"{RACE}choice c\n  {options}")
    assert plain_answer(report.results[0].answer) == expected
    assert ("no-single-option" in codes(report)) == (expected in ("none", "ambiguous"))


def test_rules_fire_forwards_and_keep_contradictions_local():
    text = """
        semantics rules
        const a, b: Thing
        pred P(Thing)
        pred Q(Thing)
        pred R(Thing)
        fact P(a) and not Q(a) and not Q(b)
        rule forall x. P(x) -> Q(x)
        rule forall x. not P(x) -> R(x)
        query clash: Q(a)
        query backwards: P(b)
        query by_failure: R(b)
        query apart: a = b
        choice c
          A: possible(Q(b))
          B: possible(P(b))
        """
    assert answers(text) == {
        "clash": "contradictory",
        "backwards": "unknown",
        "by_failure": "unknown",
        "apart": "false",
        "c": "B",
    }


def test_a_derivation_longer_than_the_stack():
    constants = [f"c{number}" for number in range(6_000)]
    links = " and ".join(f"Next({a}, {b})" for a, b in zip(constants, constants[1:], strict=False))  # noqa: RUF007
    (result,) = solved(
        f"semantics rules\nconst {', '.join(constants)}: Thing\npred Next(Thing, Thing)\npred On(Thing)\n"
        f"fact links: {links}\nfact On(c0)\nrule step: forall x, y. On(x) and Next(x, y) -> On(y)\nquery q: On(c5999)"
    ).results
    assert len(result.rulings[0].attempts[0].derivation) == 11_999
    assert "On(c5999)" in explain(result)[-1]


def test_rules_that_run_out_of_time_say_undecided_but_keep_what_they_derived():
    text = """
        semantics rules
        sort Big = 1..1000000000
        pred P(Big)
        pred Q
        rule forall n. P(n)
        query early: P(1)
        query never: Q
        """
    assert answers(text, timeout=0.5) == {"early": "true", "never": "undecided"}


@pytest.mark.parametrize("name", ["unknown", "none", "undecided", "contradictory"])
def test_a_member_is_not_taken_for_the_verdict_that_it_is_named_like(name):
    text = f"sort State = {{paid, {name}}}\nconst s: State\nquery q: value s\n  expect {name}\n"
    (settled,), (unsettled,) = (solved(text + fact, proofs=True).results for fact in ("fact f: s != paid", ""))
    assert (settled.answer, settled.passed, settled.is_doubtful) == (ValueText(name), True, False)
    assert f"`s = {name}` follows from f" in "\n".join(explain(settled))
    assert (unsettled.answer, unsettled.passed) == ("unknown", False)


def test_the_verdict_can_still_be_expected_beside_such_a_member():
    text = "sort State = {paid, unknown}\nconst s: State\nquery q: value s\n  expect "
    assert solved(text + "Unknown").results[0].passed
    assert "write `expect Unknown`" in solved(text + "unknown").diagnostics[0].hint
