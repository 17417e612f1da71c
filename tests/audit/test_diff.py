"""Comparing two versions, and marking a formula against a key."""

import json

import pytest

from logiclang import LogicError, diff_files, diff_texts
from support import run

PETS = "pred Cat(Thing)  ::: {1} is a cat\npred Pet(Thing)  ::: {1} is a pet\npred Likes(Thing, Thing)\n"
FEES = """\
sort Tier = {basic, plus}
const tier: Tier
const age: Int
const fee: Real
closed pred Member
rule usual: fee = 10
rule senior overrides usual: age >= 65 and tier = plus -> fee = 5
rule members overrides senior: Member -> fee = 0
query q: value fee
  given age = 66 and tier = plus
"""


def said(cells):
    return [cell.formula for cell in cells]


def marked(key, answer):
    return diff_texts(f"{PETS}fact {key}", f"{PETS}fact {answer}")


def test_a_formula_is_marked_by_its_meaning():
    assert marked("forall x. Cat(x) -> Pet(x)", "not exists x. Cat(x) and not Pet(x)").same
    (too_strong,) = marked("forall x. Cat(x) -> Pet(x)", "forall x. Cat(x) and Pet(x)").differences
    assert (too_strong.side, too_strong.true_side) == ("new", "old")
    assert [fact.english for fact in too_strong.facts] == ["The thing is not a cat."]


def test_the_case_shows_why_one_side_is_true_and_the_other_false():
    (swapped,) = marked("forall x. exists y. Likes(x, y)", "exists y. forall x. Likes(x, y)").differences
    things = swapped.individuals["Thing"]
    true = {fact.term for fact in swapped.facts if fact.value == "true"}
    assert (len(things), len(true)) == (2, 2)
    assert all(any(f"Likes({x}, {y})" in true for y in things) for x in things)
    assert not any(all(f"Likes({x}, {y})" in true for x in things) for y in things)


def test_a_changed_rule_is_shown_with_what_each_version_gives():
    found = diff_texts(FEES, FEES.replace("65", "67"))
    assert found.answers == {"q": ("5", "10")}
    old, new = found.differences
    assert [(each.side, each.premise) for each in (old, new)] == [("old", "senior"), ("new", "usual")]
    assert said(old.facts) == ["tier = plus", "age = 65"]
    assert {side: said(cells) for side, cells in old.outcomes.items()} == {"old": ["fee = 5"], "new": ["fee = 10"]}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (FEES, FEES.replace("age >= 65", "64 < age").replace("senior", "elder").replace("basic, plus", "plus, basic")),
        (FEES, FEES + "pred Unused\nclosed pred Spare\nquery other: fee >= 0\n"),
        ("closed pred A\nclosed pred P\nrule A -> P", "semantics closed\npred A\npred P\nrule P <-> A"),
        ("const d: Date\nfact d > date(2028, 2, 28)", "const d: Date\nfact d + 1 >= date(2028, 3, 1)"),
    ],
)
def test_the_same_in_other_words(old, new):
    assert diff_texts(old, new).verdict == "same"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        # Rules do not fire backwards.
        ("semantics rules\npred A\npred B\nrule A -> B", "semantics rules\npred A\npred B\nrule not B -> not A"),
        ("semantics rules\npred A\nfact A", "pred A\nfact A"),
        # Only the fact concludes it.
        ("closed pred A\nfact A", "closed pred A\nfact A or A"),
        ("closed pred A\npred B\nrule A -> B", "pred A\npred B\nrule A -> B"),
        ("semantics closed\nconst a: Thing\npred P(Thing)", "semantics closed\nconst a, b: Thing\npred P(Thing)"),
        ("sort S = {a, b}\nconst s: S\nfact ord(s) = 1", "sort S = {b, a}\nconst s: S\nfact ord(s) = 1"),
    ],
)
def test_versions_that_only_look_alike(old, new):
    assert diff_texts(old, new).verdict == diff_texts(new, old).verdict == "different"


def test_under_rules_a_case_says_what_is_not_derived():
    names = "semantics rules\npred A\npred B\n"
    assert "  A\n  B is not derived\n" in diff_texts(names + "rule A -> B", names).text


def test_a_symbol_that_one_side_lacks_hides_no_other_difference():
    helper = "closed pred Old\nrule old: age >= 65 -> Old\n"
    found = diff_texts(FEES, FEES.replace("age >= 65 and", "Old and").replace("fee = 0", "fee = 1") + helper)
    assert found.symbols == {"Old": "Only NEW has `Old`."}
    assert [each.premise for each in found.differences] == ["members", "members"]
    renamed = diff_texts(FEES, FEES.replace("fee", "fees"))
    assert renamed.symbols["fees"] == "Only NEW has `fees`. Is it the `fee` of OLD?"


WAGE = "const wage, levy: Real\n"
LEVY = WAGE + "rule levy = max(0, wage - 500) / 10\n"
DAYS = "sort Day = {fri, sat, sun}\nconst day: Day\nclosed pred Shut\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (LEVY, WAGE + "const taxable: Real\nrule taxable = max(0, wage - 500)\nrule levy = taxable / 10"),
        (LEVY, WAGE + "const free: Int\nfact free = 500\nrule levy = max(0, wage - free) / 10"),
        (LEVY, WAGE + "pred High\nrule High <-> wage > 500\nrule levy = if High then wage / 10 - 50 else 0"),
        (
            LEVY,
            WAGE + "const t: Real\nrule a: t = 0\nrule b overrides a: wage > 500 -> t = wage - 500\nrule levy = t / 10",
        ),
        (
            DAYS + "rule day != fri -> Shut",
            DAYS + "closed pred Off(Day)\nfact Off(sat)\nfact Off(sun)\nrule Off(day) -> Shut",
        ),
        (
            "semantics rules\npred A\npred B\nrule A -> B",
            "semantics rules\npred A\npred B\npred M\nrule A -> M\nrule M -> B",
        ),
        (LEVY + "query q: value levy", LEVY.replace("levy", "tax") + "query q: value tax"),
    ],
)
def test_a_part_with_a_name_of_its_own_is_no_difference(old, new):
    assert diff_texts(old, new).verdict == diff_texts(new, old).verdict == "same"


@pytest.mark.parametrize(
    "part",
    [
        "const t: Real\nrule t = max(0, wage - 400)",
        # These rule out some wages, or leave the part open for some.
        "const t: Int\nrule t = max(0, wage - 500)",
        "const t: Real\nrule t = max(0, wage - 500)\nfact t < 900",
        "const t: Real\nrule t = max(0, wage - 500)\nrule wage > 900 -> t = 0",
        "const t: Real\nrule wage > 500 -> t = wage - 500",
    ],
)
def test_a_named_part_that_changes_something(part):
    assert diff_texts(LEVY, f"{WAGE}{part}\nrule levy = t / 10").verdict == "different"


def test_a_result_that_was_renamed_is_not_passed_unread():
    assert diff_texts(LEVY, LEVY.replace("levy", "tax").replace("10", "5")).verdict == "undecided"


BAGS = "closed sort Bag\nfunc kg(Bag): Int\n"
ASKED = """\
sort Tier = {basic, plus}
sort Seat = 1..3
const tier: Tier
const a, b: Seat
const wage: Int  ::: the wage
pred Allow
pred Open(Tier)
closed pred Rich
rule rich: wage > 900 -> Rich
rule allow: Rich -> Allow
"""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("value wage / 10", "value wage / 5", "Given `wage = 1`, `q` was `0.1` and is now `0.2`."),
        ("Allow", "not Allow", "`not Allow`, `q` was `false` and is now `true`."),
        ("Rich", "wage >= 900", "Given `wage = 900`, `q` was `false` and is now `true`."),
        ("maximum wage", "minimum wage", "`q` asks for a maximum in OLD, and a minimum in NEW."),
        ("minimum a", "minimum b", "`q` was `"),
        ("which t. Open(t)", "which t. Open(t) and t = plus", "`q` for `basic` was `true` and is now `false`."),
        ("solutions a", "solutions b", "`q` counts `a` in OLD, and `b` in NEW."),
        ("Allow", "value wage", "`q` asks for a verdict in OLD, and a value in NEW."),
        ("value a", "value tier", "`q` asks for `Seat` in OLD, and `Tier` in NEW."),
        ("a < b\n  alternative a <= b", "a < b\n  alternative a > b", "`q` in its other reading was"),
    ],
)
def test_a_question_is_compared_over_all_cases(old, new, message):
    found = diff_texts(f"{ASKED}query q: {old}", f"{ASKED}query q: {new}")
    assert found.verdict == "different"
    assert message in found.text.split("\n\n")[1]


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("query q: Rich", "query q: 900 < wage", "same"),
        ("query q: a < b\n  given Rich", "query q: b > a\n  given Rich", "same"),
        ("query q: a < b\n  given wage > 3", "query q: a < b\n  given wage >= 4", "same"),
        ("query q: a < b\n  given wage > 3", "query q: a < b\n  given wage > 4", "different"),
        ("query q: Allow", "query q: Allow\n  without allow", "different"),
        ("choice c\n  A: a < b\n  B: a = b", "choice c\n  A: a < b\n  B: a > b", "different"),
        ("choice c\n  A: a < b\n  B: a = b", "choice c\n  A: a < b", "different"),
        ("choice c\n  A: possible(a < b)", "choice c\n  A: possible(b > a)", "same"),
        ("choice c\n  A: possible(a < b)", "choice c\n  A: possible(a > b)", "different"),
        ("choice c\n  A: possible(a < 9)", "choice c\n  A: a < 9", "undecided"),
        ("query q ::: Is it so?", "query q ::: Is it not so?", "undecided"),
        ("default wage = 1", "default wage = 2", "different"),
        ("default wage = 1", "fact wage = 1", "different"),
        ("default wage = 2", "default wage = 1 + 1", "same"),
        (f"{BAGS}rule a = 1 <-> exists x. kg(x) > 9", f"{BAGS}rule a = 1 <-> count(x: Bag. kg(x) > 9) > 0", "same"),
        (
            f"{BAGS}rule a = 1 <-> exists x. kg(x) > 9",
            f"{BAGS}rule a = 1 <-> count(x: Bag. kg(x) > 9) = 1",
            "different",
        ),
        (f"{BAGS}query q: kg(x) > 1\n  given x: Bag", f"{BAGS}query q: kg(x) > 2\n  given x: Bag", "different"),
        ("fact f: a < b", "assume f: a < b", "different"),
        ("assume f: a < b", "assume g: b > a", "same"),
        ("fact f: a < b\n  alternative a <= b", "fact f: a < b\n  alternative a != b", "different"),
        ("fact f: a < b\n  alternative a <= b", "fact f: a < b", "different"),
        ("fact f: a < b\n  alternative a <= b", "fact f: a < b\n  alternative b >= a", "same"),
        ("const n: Int\nquery q: n > 0", "const n: Real\nquery q: n > 0", "different"),
        (
            "sort S = {x, y}\nconst s: S\nquery q: value ord(s)",
            "sort S = {y, x}\nconst s: S\nquery q: value ord(s)",
            "different",
        ),
        (
            "const x: Thing\npred P(Thing)\nquery q: which t. P(t)",
            "const x, y: Thing\npred P(Thing)\nquery q: which t. P(t)",
            "different",
        ),
    ],
)
def test_all_that_an_answer_depends_on_is_compared(old, new, verdict):
    assert diff_texts(ASKED + old, ASKED + new).verdict == diff_texts(ASKED + new, ASKED + old).verdict == verdict


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (LEVY + "query q: value levy", "/ 10", "/ 5", "Given `wage = 501`, `q` was `0.1` and is now `0.2`."),
        (
            WAGE + "const rate: Int\nfact rate = 2\nquery q: value wage * rate",
            "= 2",
            "= 3",
            "Given `wage = 1`, `q` was `2` and is now `3`.",
        ),
        (ASKED + "query q: Allow", "900", "950", "Given `wage = 901`, `q` was `true` and is now `unknown`."),
        (
            "semantics rules\npred A\npred B\nrule A -> B\nquery q: B",
            "-> B",
            "-> not B",
            "Given `A`, `q` was `true` and is now `false`.",
        ),
    ],
)
def test_a_changed_rule_is_shown_by_what_it_does_to_an_answer(text, old, new, message):
    assert diff_texts(text, text.replace(old, new)).questions["q"].message == message


def test_sorts_that_differ():
    found = diff_texts(FEES, FEES.replace("plus}", "plus, gold}").replace("fee = 0", "fee = 1"))
    assert "`{basic, plus}` in OLD and `{basic, plus, gold}` in NEW" in found.symbols["Tier"]
    assert [each.premise for each in found.differences] == ["members", "members"]
    found = diff_texts(FEES, FEES.replace("age: Int", "age: Real"))
    assert found.symbols == {"age": "`age` is declared as `const age: Int` in OLD and as `const age: Real` in NEW."}
    assert (found.verdict, found.differences) == ("different", ())
    assert "`usual` and `senior` of OLD" in found.doubts[0]


def test_what_was_not_compared_is_never_the_same():
    assert diff_texts(FEES, "::: Students pay half.\n" + FEES).verdict != "same"
    numbers = "const x, y, z: Int\n"
    found = diff_texts(numbers, numbers + "fact x * x * x + y * y * y + z * z * z != 33", timeout=0.2)
    assert found.verdict == "undecided"
    assert "undecided whether `line 2` of NEW follows from OLD" in found.doubts[0]


def test_a_file_with_an_error_is_not_compared(tmp_path):
    with pytest.raises(LogicError, match=r"this is NEW\. Line 1: "):
        diff_texts(FEES, "fact Missing")
    with pytest.raises(LogicError, match=r"nowhere\.logic"):
        diff_files(tmp_path / "nowhere.logic", tmp_path / "nowhere.logic")


def test_the_command(tmp_path):
    for name, text in (("old", FEES), ("new", FEES.replace("fee = 0", "fee = 1"))):
        (tmp_path / name).mkdir()
        (tmp_path / name / "fees.logic").write_text(text)
        (tmp_path / name / "main.logic").write_text('include "fees.logic"\n')
    done = run("logic", "diff", "-", "old/main.logic", input=FEES.replace("\n", "\r\n"), cwd=tmp_path)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "They mean the same.")
    done = run("logic", "diff", "old/main.logic", "new/main.logic", cwd=tmp_path)
    assert done.returncode == 1
    assert "Here NEW is true and OLD is false." in done.stdout
    data = json.loads(run("logic", "diff", "old/main.logic", "new/main.logic", "--format", "json", cwd=tmp_path).stdout)
    first = data["differences"][0]
    assert (data["verdict"], first["true_side"], first["path"], first["line"]) == (
        "different",
        "new",
        "old/fees.logic",
        8,
    )
    assert [(fact["term"], fact["value"]) for fact in first["case"]["facts"]] == [("Member", "true")]


LEVY = "const wage, levy: Real\nrule levy = wage / 10\n"
BONUS = "const bonus: Real\nrule bonus = wage / 12\n"


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("query due: value levy", "query to_pay: value levy", "same"),
        ("query due: value levy", "query to_pay: value 2 * levy", "undecided"),
        ("query a: value levy\n  given wage = 1", "query b: value levy\n  given wage = 2", "same"),
        (f"{BONUS}query extra: value bonus", "", "undecided"),
        ("", f"{BONUS}query extra: value bonus", "undecided"),
        ("fact a: wage > 1\n  alternative wage > 2", "fact b: wage > 1\n  alternative wage > 2", "same"),
        ("fact a: wage > 1\n  alternative wage > 2", "fact b: wage > 1\n  alternative wage > 3", "different"),
    ],
)
def test_what_is_renamed_or_dropped_is_the_same_only_if_it_was_compared(old, new, verdict):
    assert diff_texts(LEVY + old, LEVY + new).verdict == verdict


def test_a_case_has_ordinary_values_where_any_would_do():
    text = (
        "sort Extra = {none_taken, bike, car}\nconst extra: Extra\nconst born, age, fare: Int\nrule age = 5 - born\n"
        "rule age != 5 -> fare = ord(extra) + 1\nrule age = 5 -> fare = 0\nquery q: value fare"
    )
    (changed,) = diff_texts(text, text.replace("+ 1", "+ 2")).questions.values()
    assert said(changed.facts) == ["extra = none_taken", "born = 1"]
