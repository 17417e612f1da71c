"""Likely mistakes with numbers, dates and questions of value: what is said, and the fix."""

import pytest

from logic_checker.diagnostics import Source
from logic_checker.includes import no_includes
from logic_engine.editing.autofix import fixed
from logic_engine.editing.declaring import MissingNames
from logic_engine.editing.fixes import fixes_for
from logic_grammar.text import apply_edits
from support import answers, checked, codes

NAMES = "sort S = {a, b}\nconst x: Real\nconst n: Int\nconst d: Date\npred P\n"


def only_fault(text):
    result = checked(text)
    (fault,) = (each for each in result.diagnostics if each.severity != "hint")
    return fault, [apply_edits(text, fix.edits) for fix in fixes_for(result, fault, MissingNames(result, no_includes))]


@pytest.mark.parametrize(
    ("typed", "said", "mended"),
    [
        ("fact x = $12.50", "currency", "fact x = 12.50"),
        ("fact x = € 1,200.50", "currency", "fact x = 1200.50"),
        ("fact x = 12£", "currency", "fact x = 12"),
        ("fact x = 12,5", "has a point", "fact x = 12.5"),
        ("fact x = 1,000,000", "no comma", "fact x = 1000000"),
        ("fact x = n * 7.5%", "5 / 100", "fact x = n * (7.5 / 100)"),
        ("fact x = 5% of n", "5 / 100 * t", "fact x = 5 / 100 * n"),
        ("fact x = min(x, 12,500)", "two numbers", "fact x = min(x, 12500)"),
        ("fact x = max(0,n - 12,500)", "two numbers", "fact x = max(0,n - 12500)"),
        ("fact x = max(1,500 * n, 3)", "two numbers", "fact x = max(1500 * n, 3)"),
        ("fact x = min(n, 12,05)", "two numbers", "fact x = min(n, 12.05)"),
        ("fact x = min(n, 1,200.50)", "two numbers", None),
        ("fact n = n * 15 / 100", "`n` is a whole number", None),
        ("fact P -> n = min(5, 0.15 * n)", "`n` is a whole number", None),
        ("fact forall s: S. ord(s) / 2 = n", "`n` is a whole number", None),
        ("fact x = .5", "before its point", "fact x = 0.5"),
        ("fact n % 2 = 0", "mod(a, b)", None),
        ("fact n mod 2 = 0", "mod(a, b)", None),
        ("fact x = 1e3", "in full", None),
        ("fact x = n^2", "no powers", None),
        ("fact n = 9:30", "minutes", None),
        ("fact x = max(s: S. s)", "a number or a date", None),
        ('fact d = "2027-03-20"', "date(", "fact d = date(2027, 3, 20)"),
        ("fact d < 2027-03-20", "date(2027, 3, 20)", "fact d < date(2027, 3, 20)"),
        ("fact d = date(2027-03-20)", "date(2027, 3, 20)", "fact d = date(2027, 3, 20)"),
        ("fact n = 2027-03-20", "subtraction, which gives 2004", "fact n = date(2027, 3, 20)"),
        ("fact x = 20/3/2027", "division", "fact x = date(2027, 3, 20)"),
        ("fact d = 4/3/2027", "`date(2027, 3, 4)` or `date(2027, 4, 3)`", None),
        ("fact d = date(27, 3, 20)", "the year 27", None),
        ("fact d = date(2027, 2, 29)", "no such day", None),
        ("fact d > 20270320", "A date is written", None),
        ("fact n = -d", "Expected a number", None),
        ("fact n = 3 - d", "only be taken from a date", None),
        ("fact d = d + 1.5", "Expected an integer", None),
        ("fact x = 1 / 0.0", "divides by zero", None),
        ("fact value x", "only start a query", None),
        ("query q: max x", "maximum t", None),
        ("query q: value x > 3", "leave `value` out", None),
        ("query q: x + 1", "put `value` before it", "query q: value x + 1"),
        ("query q: which k: Int. n + 1 = k", "only named individuals", "query q: value n + 1"),
        ("query q: which k: Int. k = k * n", "only named individuals", None),
        ("query q: solutions a", "same in every solution", None),
        ("query q: solutions x", "needs closed sorts", None),
        ("query q: value d\n  expect date(2027, 3, 20)", "`2027-03-20`", None),
    ],
)
def test_a_likely_mistake_is_named(typed, said, mended):
    fault, fixes = only_fault(NAMES + typed)
    assert said in fault.full_message and fixes == ([NAMES + mended] if mended else [])


@pytest.mark.parametrize(
    ("body", "sort"),
    [
        ("t = max(x, 1) and t > 3", "Real"),
        ("t = sum(s: S. x)", "Real"),
        ("t = (if P then 1 else 2.5)", "Real"),
        ("exists u: Real. t = u + 1", "Real"),
        ("exists u, v. u = x and v = u * 2 and t > v", "Real"),
        ("floor(t) = 3", "Real"),
        ("t = floor(x)", "Int"),
        ("mod(t, 2) = 1", "Int"),
        ("t > min(d, d + 1)", "Date"),
        ("d + t = d", "Int"),
    ],
)
def test_a_variable_is_not_taken_for_an_integer_beside_a_real(body, sort):
    (premise,) = checked(f"{NAMES}fact exists t. {body}").theory.premises
    assert premise.formula.variables[0].sort.name == sort


def test_a_file_s_own_date_is_told_from_the_built_in_one():
    assert "of its own" in only_fault("sort Date\nconst d: Date\nfact d = date(2027, 3, 20)")[0].message


@pytest.mark.parametrize(("asked", "is_named"), [("value c", True), ("minimum ord(c)", False)])
def test_an_expected_word_names_a_member_only_if_that_can_be_the_answer(asked, is_named):
    *_, (_, _, query) = checked(f"sort Cover = {{none, full}}\nconst c: Cover\nquery q: {asked}\n  expect none").entries
    assert any(mention.name == "none" for mention in query.mentions) == is_named


def test_a_bare_date_is_fixed_unasked_only_where_nothing_else_fits():
    text = f"{NAMES}fact d < 2027-03-20\nfact n = 2027-03-20\nfact d = 20/3/2027 or x = 20/3/2027\n"
    mended = text.replace("< 2027-03-20", "< date(2027, 3, 20)").replace("d = 20/3/2027", "d = date(2027, 3, 20)")
    assert fixed(Source("a.logic", text), no_includes)[0] == mended


def test_recursion_over_an_open_sort_is_mended_by_closing_it():
    text = (
        "sort Town  # on the map\nconst ely: Town  ::: A city.\nconst hay, `St Ives`: Town\n"
        "closed pred Reach(Town, Town)\nfact Reach(ely, hay) and Reach(hay, `St Ives`)\n"
        "rule forall a, b, c. Reach(a, b) and Reach(b, c) -> Reach(a, c)\nquery q: which t. Reach(ely, t)\n"
    )
    fault, (mended,) = only_fault(text)
    assert fault.code == "unbounded-recursion" and codes(checked(mended)) == []
    assert mended.startswith("sort Town = {ely, hay, `St Ives`}  # on the map\n# A city.\nclosed pred")
    assert answers(mended) == {"q": ("St Ives", "hay")}


@pytest.mark.parametrize(
    "formula",
    ["x = min(n, 12, 500)", "x = max(0,100)", "x = n", "n = floor(x / 2)", "n = 200 * n / 100", "n = x / 2 -> P"],
)
def test_sound_arithmetic_gets_no_warning(formula):
    assert codes(checked(f"{NAMES}fact {formula}")) == []
