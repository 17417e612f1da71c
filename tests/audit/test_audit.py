"""What an audit reports, and what it leaves alone."""

import json

import pytest

import logiclang
from logic_checker.codes import AUDIT_CODES
from logic_engine.audit.checks import Auditor
from logic_engine.evidence.results import plain_answer
from logic_grammar.text import apply_edits
from support import ROOT, check_json, checked, codes, run, solved

FEES = """\
const fee: Real         ::: the fee
const age: Int          ::: the reader's age
closed pred Member      ::: the reader is a member
closed pred Overdue     ::: a book is overdue
rule usual: fee = 4.5
rule members overrides usual: Member and age >= 18 -> fee = 0
rule debtors overrides usual: Overdue -> fee = 6
"""
REFUNDS = """\
pred Item(Thing)
pred Faulty(Thing)
pred Sale(Thing)
pred Refundable(Thing)
rule faulty: forall x. Faulty(x) -> Refundable(x)
"""
SHARES = "const income, people: Int\nconst share: Real\n"


def findings(text, **settings):
    report = solved(text, audit=True, **settings)
    assert not checked(text).has_static_error, report.diagnostics
    return [each for each in report.diagnostics if each.code in (*AUDIT_CODES, "undecided")]


def test_a_conflict_shows_its_smallest_case_in_the_files_english():
    (conflict,) = findings(FEES)
    assert (conflict.code, conflict.place.start.line, conflict.related[0].place.start.line) == ("rule-conflict", 7, 6)
    assert conflict.notes[2:] == (
        "The smallest case:",
        "  age = 18  ::: The reader's age is 18.",
        "  Member    ::: The reader is a member.",
        "  Overdue   ::: A book is overdue.",
        "By `members`: fee = 0  ::: The fee is 0.",
        "By `debtors`: fee = 6  ::: The fee is 6.",
    )
    assert codes(solved(FEES)) == []


@pytest.mark.parametrize(
    "rules",
    [
        "rule a: A -> f = 1\nrule b: B -> f = 2\n",
        "rule A -> f = 1  # one\r\nfact B -> f = 2\r\n",
        "rule `the first`: A -> f = 1\nrule B -> f = 2\n",
        "rule c: f = 0\nrule a overrides c: A -> f = 1\nrule b overrides c: B -> f = 2\n",
    ],
)
def test_either_rule_can_be_made_to_win(rules):
    query = "query q: value f\n  given A and B\n"
    text = f"closed pred A\nclosed pred B\nconst f: Int\n{rules}{query}"
    (conflict,) = (each for each in findings(text) if each.code == "rule-conflict")
    fixed = [solved(apply_edits(text, fix.edits), audit=True) for fix in conflict.fixes]
    assert [plain_answer(report.results[0].answer) for report in fixed] == ["2", "1"]
    assert all(set(codes(report)) <= {"uncovered-case"} for report in fixed)


@pytest.mark.parametrize("closed", ["", "closed "])
@pytest.mark.parametrize(
    "rule",
    [
        "forall x. Item(x) -> (Sale(x) -> not Refundable(x))",
        "forall x. Refundable(x) -> not Sale(x)",
        "forall x. not (Sale(x) and Refundable(x))",
        "not exists x. Sale(x) and Refundable(x)",
        "forall x. not Sale(x) or not Refundable(x)",
        "forall x. Sale(x) and Refundable(x) -> false",
        "forall x. Sale(x) -> not (Item(x) and Refundable(x))",
    ],
)
def test_a_conflict_is_found_whatever_the_form_of_the_rule(rule, closed):
    text = REFUNDS.replace("pred Refundable", f"{closed}pred Refundable")
    (conflict,) = findings(f"{text}fact sale: {rule}")
    assert conflict.code == "rule-conflict"
    assert "`faulty` and `sale`" in conflict.message
    assert {"Faulty(thing1)", "Sale(thing1)"} <= {line.split()[0] for line in conflict.notes}


@pytest.mark.parametrize(
    "rules",
    [
        "rule a: forall x. Member(x) -> exists y. Refund(y) and Gets(x, y)\n"
        "rule b: not exists x, y. Reseller(x) and Refund(y) and Gets(x, y)",
        "rule a: forall x. Member(x) -> exists y. Refund(y) and Gets(x, y)\n"
        "rule b: forall x. Reseller(x) -> not exists y. Refund(y) and Gets(x, y)",
        "rule a: forall x. not Member(x) or Refund(x)\nrule b: forall x. Reseller(x) -> not Refund(x)",
        "rule a: forall x. Member(x) -> off(x) >= 10\nrule b: forall y. Reseller(y) -> off(y) < 5",
        "rule a: forall x. off(x) = if Member(x) then 20 else 0\nrule b: forall x. Reseller(x) -> off(x) < 5",
    ],
)
def test_rules_that_demand_opposite_things(rules):
    names = "pred Member(Thing)\npred Reseller(Thing)\npred Refund(Thing)\npred Gets(Thing, Thing)\n"
    (conflict,) = findings(f"{names}func off(Thing): Int\n{rules}")
    assert conflict.message == "In some cases `a` and `b` cannot both be met."
    assert {"Member(thing1)", "Reseller(thing1)"} <= {line.split()[0] for line in conflict.notes}


def test_a_conflict_in_translated_english():
    text = logiclang.translate_text("Every member gets a refund. No reseller gets a refund.").text
    assert [each.code for each in findings(text)] == ["rule-conflict"]


@pytest.mark.parametrize(
    ("text", "message", "fact"),
    [
        (
            f"{SHARES}rule r: share = income / people",
            "In `r`, `income / people` has no proper value, since its divisor `people` can be 0.",
            "people = 0",
        ),
        (f"{SHARES}query r: value mod(income, people - 1)", "its divisor `people - 1` can be 0.", "people = 1"),
        (
            "const wage, levy: Int\nfact r: levy = wage * 15 / 100",
            "In `r`, `levy` must be a whole number, but `wage * 15 / 100` can be a fraction.",
            "wage = 1",
        ),
        (
            "sort Band = 1..3\nconst band: Band\nfunc rate(Band): Int\nconst due: Int\nrule r: due = rate(band + 1)",
            "In `r`, `rate(band + 1)` has no proper value, since its argument `band + 1` can be outside `Band`.",
            "band = 3",
        ),
        (
            "sort Band = 0..3\nfunc band(Thing): Band\nfunc age(Thing): Int\n"
            "rule r: forall x. band(x) = div(age(x), 20)",
            "In `r`, `band(x)` must be in `Band`, but `div(age(x), 20)` can be outside it.",
            "age(thing1) = 80",
        ),
    ],
)
def test_a_term_with_no_proper_value(text, message, fact):
    (found,) = findings(text)
    assert (found.code, found.notes[1].split(":::")[0].strip()) == ("undefined-value", fact)
    assert found.message.endswith(message)


def test_two_fractions_do_not_hide_each_other():
    text = "sort Wage = 0..99\nconst wage: Wage\nconst a, b: Int\nrule a = wage / 2\nrule b = wage / 2"
    assert [each.code for each in findings(text)] == ["undefined-value"] * 2


def test_each_premise_that_was_not_audited_is_named():
    text = "pred A\npred B\npred C\n::: Nobody is both.\nfact C\n  alternative not C\nfact A <-> (A <-> B)"
    assert [(each.code, each.place.start.line) for each in findings(text)] == [("unaudited", n) for n in (4, 5, 7)]


def test_only_bands_that_overlap_are_put_to_the_solver():
    bands = [f"rule b{n}: kg > {n * 5} and {n * 5 + 5 + (n == 7)} >= kg -> fee = {n}" for n in range(30)]
    file = checked("\n".join(["const kg, fee: Real", *bands]))
    auditor = Auditor(file, file.theory)
    (fee,) = auditor.rule_set.about
    assert [[auditor.rule_set.premise_of(rule).label for rule in pair] for pair in auditor.rivals(fee)] == [
        ["b7", "b8"]
    ]


def test_tables_defaults_and_lists():
    table = "const kg, fee: Int\nrule heavy: kg > 9 -> fee = 3\ntable t\n | kg || fee |\n | < 5 || 1 |\n | >= 5 || 2 |"
    (conflict,) = findings(table)
    assert conflict.message.startswith("`heavy` and `t row 2` give `fee` different values")
    # A case may set an input that has a default.
    (conflict,) = findings(f"{table}\ndefault kg = 1")
    assert conflict.code == "rule-conflict"
    bags = "closed sort Bag\nfunc kg(Bag): Int\nconst fee: Real\n"
    (mean,) = findings(f"{bags}rule fee = sum(b: Bag. kg(b)) / count(b: Bag. true)")
    assert mean.code == "undefined-value"
    rules = "default fee = 0\nrule count(b: Bag. true) > 1 -> fee = 9\nrule (exists b. kg(b) > 20) -> fee = 5"
    (conflict,) = findings(bags + rules)
    assert [line.split()[0] for line in conflict.notes if "= 21" in line] in (["kg(bag1)"], ["kg(bag2)"])


def test_no_fix_is_offered_that_would_be_an_error():
    text = "closed pred A\nclosed pred B\nclosed pred P\nrule a: A -> P\nrule b: B and P -> not P\n"
    (conflict,) = findings(text)
    assert [fix.title for fix in conflict.fixes] == ["Make `a` override `b`"]
    (conflict,) = findings("semantics rules\npred A\npred B\npred P\nrule A -> P\nrule B -> not P\n")
    assert conflict.fixes == ()


def test_conflicts_in_one_case_do_not_hide_each_other():
    text = """
        closed pred Gold
        closed pred Student
        const discount, postage: Int
        fact discount >= 0 and postage >= 0
        rule Gold -> discount = 10
        rule Gold -> postage = 0
        rule Student -> discount = 5
        rule Student -> postage = 2
    """
    assert [each.code for each in findings(text)].count("rule-conflict") == 2


def test_a_faulty_row_of_a_table_with_several_results_is_one_finding():
    rows = "| kg || fee | days |\n | <= 5 || 1 | 2 |\n | 5..9 || 2 | 3 |\n | > 10 || 3 | 4 |"
    gap, conflict = findings(f"const kg, fee, days: Int\ntable t\n {rows}")
    assert conflict.notes[-1] == "They also disagree on `days`."
    assert gap.message == "In some cases no rule gives `fee` or `days` a value."


def test_a_rule_that_disagrees_with_many_is_one_finding():
    bands = "".join(f"rule b{n}: band = {n} -> fee = {n}\n" for n in range(1, 5))
    (conflict,) = findings(
        f"sort Band = 1..4\nconst band: Band\nconst fee: Int\npred Staff\nrule Staff -> fee = 0\n{bands}"
    )
    assert (conflict.place.start.line, [each.place.start.line for each in conflict.related]) == (5, [6, 7, 8, 9])
    assert conflict.notes[-1] == "In the same way `line 5` disagrees with `b2`, `b3` and `b4`."


def test_of_two_premises_that_say_the_same_only_the_later_is_redundant():
    (spare,) = findings("pred A\npred B\nrule a: A -> B\nrule b: A -> B")
    assert spare.message.startswith("`b` follows from `a`")


@pytest.mark.parametrize(
    "fact", ["fact fee(ann) <= 20", "assume fee(ann) != 30", "fact fee(ann) = 20", "fact forall x. fee(x) <= 20"]
)
def test_a_fact_about_a_result_is_checked_against_the_rules(fact):
    (conflict,) = findings(
        f"const ann: Thing\nfunc kg(Thing): Int\nfunc fee(Thing): Int\nrule forall x. fee(x) = 2 * kg(x)\n{fact}"
    )
    assert conflict.code == "rule-conflict"


def test_a_rule_can_conflict_with_itself():
    text = """
        sort Person
        sort Club = {chess, choir}
        closed pred In(Person, Club)
        func dues(Person): Int
        rule none: forall p. dues(p) = 0
        rule dues overrides none: forall p, c. In(p, c) -> dues(p) = ord(c)
    """
    (conflict,) = findings(text)
    assert "can apply twice" in conflict.message
    assert [line.split()[:2] for line in conflict.notes[2:4]] == [["In(person1,", "chess)"], ["In(person1,", "choir)"]]


@pytest.mark.parametrize(
    ("sort", "low", "high", "shown"),
    [
        ("Int", "x < 16", "x > 16", "x = 16"),
        ("Real", "x <= 2", "x >= 3", "x = 2.5"),
        ("Real", "x <= 9.99", "x >= 10", "x = 9.991"),
        ("Int", "x >= 0 and x < 5", "x >= 5", "x = -1"),
        ("Date", "x < date(2028, 2, 29)", "x >= date(2028, 3, 1)", "x = date(2028, 2, 29)"),
    ],
)
def test_a_gap_is_shown_with_the_plainest_value_in_it(sort, low, high, shown):
    (gap,) = findings(f"const x: {sort}\nconst f: Int\nrule a: {low} -> f = 1\nrule b: {high} -> f = 2\n")
    assert gap.code == "uncovered-case"
    assert gap.notes[1] == f"  {shown}"


def test_a_gap_in_a_table_is_marked_on_its_label():
    text = "const x, f: Int\ntable fees\n  | x || f |\n  | < 5 || 1 |\n  | > 5 || 2 |\n"
    (gap,) = findings(text)
    assert gap.place.span.of(text) == "fees"


def test_a_dead_rule_says_what_kills_it():
    text = """
        const age, fare: Int
        closed pred Senior
        fact alive: age < 120
        rule senior: age >= 65 -> Senior
        rule usual: fare = 3
        rule odd overrides usual: Senior and age < 60 -> fare = 2
        rule old overrides usual: age >= 90 -> fare = 1
        rule free overrides old: Senior -> fare = 0
        rule ancient overrides free: age > 150 -> fare = 9
    """
    odd, old, ancient = findings(text)
    assert [line.split(":")[0].strip() for line in odd.notes[1:]] == ["senior", "closed Senior"]
    assert "`free` or `ancient` overrides it" in old.message
    assert (old.notes[1], old.notes[-1]) == ("  age = 90", "  free: Senior -> fare = 0")
    assert ancient.notes[1:] == ("  alive: age < 120",)


def test_a_spare_clue_is_named_with_those_that_give_it():
    text = """
        sort Place = 1..3
        const oak, ash, elm: Place
        fact apart: distinct(oak, ash, elm)
        fact first: oak < ash
        fact second: elm = ash + 1
        fact spare: oak < elm
    """
    messages = [each.message for each in findings(text)]
    assert "`spare` follows from `first` and `second`, so it adds nothing." in messages
    assert not any(message.startswith("`second`") for message in messages)


@pytest.mark.parametrize(
    "text",
    [
        # Constraints keep the rules apart.
        FEES + "fact not (Member and Overdue)",
        FEES + "closed pred Odd\nrule Member and Overdue -> Odd\nfact not Odd",
        # Data is not a rule, and two names may be for one individual.
        "const a, b: Thing\nfunc age(Thing): Int\nfact age(a) = 1\nfact age(b) = 2",
        "const a: Thing\npred P(Thing)\npred Q(Thing)\nfact P(a)\nrule forall x. Q(x) -> not P(x)",
        # The rules are about one named individual only.
        "const a: Thing\npred P\nfunc f(Thing): Int\nrule P -> f(a) = 1\nrule not P -> f(a) = 2",
        # A table that cases fill, and that a rule only extends.
        "sort G = {a, b, c}\nclosed pred In(G, G)\nrule forall x, y, z. In(x, y) and In(y, z) -> In(x, z)",
        # Without the fact, nothing would conclude `P`.
        "closed pred P\npred Q\nfact P\nfact P or Q  # logic: ignore[redundant-premise]\nfact not Q",
        "semantics rules\npred Warm\npred Dry\nrule Warm <-> Dry",
        # The rules can never work out what the constraint forbids.
        "const age: Int\npred Child\npred Old\nrule age < 18 -> Child\nrule age > 64 -> Old\nrule not (Child and Old)",
        "pred Child\npred Adult\npred Old\nfact Child or Adult\nfact not (Child and Old)",
        "pred A\nconst fee: Int\nrule a: fee = 5\nrule b overrides a: A -> fee = 9\n"
        "rule A -> fee < 10  # logic: ignore[redundant-premise]",
        # It is said that the case cannot arise, and to say so is not redundant.
        f"{REFUNDS}rule forall x. not (Sale(x) and Refundable(x))\nfact forall x. Sale(x) -> not Faulty(x)",
        "pred A\npred B\nconst f: Int\nrule A -> f = 1\nrule B -> f = 2\nfact A or B\nfact not (A and B)",
        f"{SHARES}rule share = if people > 0 then income / people else 0",
        f"{SHARES}fact people >= 1\nrule share = income / people",
        f"{SHARES}rule a: share = income / people\nrule b overrides a: people = 0 -> share = 0",
        f"{SHARES}closed pred Poor\nrule income / people < 5 and people > 0 -> Poor",
        "const wage, levy: Int\nrule levy = round(wage * 15 / 100)",
        "sort Place = 1..3\nconst a, b: Place\nfact a = b + 1",
        "const born, age, fee: Int\nrule age = 2027 - born\nfact age >= 0\nrule age >= 0 -> fee = 1",
        FEES.replace("fee = 0", "fee = 0  # logic: ignore[rule-conflict]"),
    ],
)
def test_no_false_alarm(text):
    assert findings(text) == []


@pytest.mark.parametrize("name", ["car-hire", "access-control", "rehearsals"])
def test_the_example_rule_sets_are_sound(name):
    assert findings((ROOT / f"examples/{name}.logic").read_text(encoding="utf-8")) == []


def test_a_search_that_runs_out_says_so():
    cubes = "x * x * x + y * y * y + z * z * z = 33"
    found = findings(f"const x, y, z, f: Int\nrule a: f = 1\nrule b: {cubes} -> f = 2\n", timeout=0.2)
    assert {each.code for each in found} == {"undecided"}
    assert any(each.message.startswith("The audit could not tell whether the rules for `f` conflict") for each in found)


def test_the_flag_the_setting_and_includes(tmp_path):
    (tmp_path / "fees.logic").write_text(FEES)
    (main := tmp_path / "main.logic").write_text('# Tests\ninclude "fees.logic"\n')
    assert run("logic-check", main, "--strict").returncode == 0
    (conflict,) = check_json(main, "--audit")[0]["diagnostics"]
    assert (conflict["code"], conflict["line"]) == ("rule-conflict", 2)
    assert [(each["path"], each["line"]) for each in conflict["related"]] == [
        (str(tmp_path / "fees.logic"), line) for line in (7, 6)
    ]
    (tmp_path / "logic.toml").write_text("audit = true\nstrict = true\n")
    done = run("logic-check", main, "--format", "sarif")
    assert (done.returncode, json.loads(done.stdout)["runs"][0]["results"][0]["ruleId"]) == (1, "rule-conflict")
    assert run("logic-check", main, "--audit", "--no-solve").returncode == 2


def test_the_api():
    assert [each.code for each in logiclang.audit_text(FEES).diagnostics] == ["rule-conflict"]
