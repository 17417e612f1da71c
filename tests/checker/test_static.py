"""Each case is one mistake after a common vocabulary. «» marks where its one message must point."""

import random
import re

import pytest

from logic_checker.checker import check
from logic_checker.codes import AUDIT_CODES, CODES
from logic_checker.diagnostics import Source
from logic_checker.formulas import show
from logic_checker.manual import diagnostics_page
from logic_grammar.text import apply_edits
from support import ROOT, checked, codes, solved

VOCABULARY = """\
sort Person
sort Day = {mon, tue, sat}
sort Weekend: Day = {sat}
sort Hour = 1..12
const ann: Person
pred Happy(Person)
pred Works(Person, Day)
pred Lazy(Weekend)
pred Open(Hour)
func shift(Person): Day
fact base: Happy(ann)
query goal: Happy(ann)
"""
PLAN = "plan p for goal\n  s1: Happy(ann) by base\n  s2: Happy(ann)"


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        ("fact «Hapy»(ann) and Hapy(ann)", "undeclared-name", "Did you mean `Happy`?"),
        ("fact «Owns»(ann, mon)", "undeclared-name", "`pred Owns(Person, Day)`"),
        ("fact «boss»(ann) = ann", "undeclared-name", "`func boss(Person): Person`"),
        ("rule Happy(«x») -> Works(x, mon)", "undeclared-name", "`forall x. …`"),
        ("rule forall x. «Rich»(x)", "undeclared-name", "Declare it"),
        ("pred Tall(«Persn»)\nfact Tall(ann)\nrule forall x. Tall(x)", "undeclared-name", "`Person`"),
        ("pred Tall(«Person»\nfact Tall(ann)", "syntax", "`)`"),
        ("«prd» Tall(Person)\nfact Tall(ann)", "syntax", "`pred`"),
        ("fact r: «(»\nquery q: true\n  without r", "syntax", "formula"),
        ("query q: true\n  without «bse»", "undeclared-name", "`base`"),
        ("query q: true\n  without «goal»", "sort-mismatch", "is a query"),
        ("query q: true\n  expect «ture»", "syntax", "Did you mean `true`?"),
        ("choice c\n  A: true\n  expect «B»", "undeclared-name", "`A`"),
        ("query q: which d: Day. d = mon\n  expect {«ann»}", "sort-mismatch", "`Day`"),
        ("const «ann»: Day\nfact Happy(ann)", "duplicate-name", "already declared"),
        ("sort Mood = {glad, «mon»}", "duplicate-name", "already declared"),
        ("sort Mood = {glad, «glad»}", "duplicate-name", "twice"),
        ("sort «Int»", "duplicate-name", "built in"),
        ("query «base»: true", "duplicate-name", "already taken"),
        ("choice c\n  A: true\n  «A»: false", "duplicate-name", "already taken"),
        ("fact «Works(ann)»", "arity", "Expected 2 arguments for `Works`, found 1."),
        ("fact «Works(mon, ann)»", "sort-mismatch", "swapped"),
        ("fact Happy(«mon»)", "sort-mismatch", "Expected a term of sort `Person`, found `mon`, of sort `Day`."),
        ("fact Lazy(«mon»)", "sort-mismatch", "`Weekend`"),
        ("fact Lazy(«shift(ann)»)", "sort-mismatch", "`Weekend`"),
        ("fact Open(«-1»)", "sort-mismatch", "(1..12), found the number -1"),
        ("fact «shift(ann)»", "sort-mismatch", "Expected a formula"),
        ("fact «Happy(ann)» = Happy(ann)", "sort-mismatch", "`<->`"),
        ("fact «mon» < tue", "sort-mismatch", "`ord(a) < ord(b)`"),
        ("fact ann = «3»", "sort-mismatch", "found the number 3"),
        ("rule forall «x». x = x", "sort-mismatch", "do not decide"),
        ("fact count(«p: Person». Happy(p)) = 1", "sort-mismatch", "closed sort"),
        ("query q: «possible(Happy(ann))»", "sort-mismatch", "option"),
        ("choice c\n  A: exists p. «possible(Happy(p))»", "sort-mismatch", "closed sort"),
        ("sort Late: Hour = «11..13»", "sort-mismatch", "not within"),
        ("sort Never = «3..1»", "sort-mismatch", "empty"),
        ("sort A: B = {a}\nsort B: «A» = {a}", "sort-mismatch", "subset of itself"),
        ("sort Big = 1..1000000000\nfact «count(n: Big. n > 1) = 1»", "limit", "1,000,000,000 cases"),
        ("semantics rules\nrule «forall p. Happy(p) -> (exists d. Works(p, d))»", "not-a-rule", "conclusion"),
        ("semantics rules\nquery q: «shift(ann) = mon»", "not-a-rule", "functions"),
        ("semantics rules\nrule «forall h. Open(h) -> Open(h + 1)»", "not-a-rule", "arithmetic"),
        ("plan p for goal\n  «s1»: true after s2\n  s2: true after s1", "plan-cycle", "s1 -> s2 -> s1"),
        (PLAN + "\n  matrix\n    s1: 0 «x»\n    s2: 0 0", "plan-matrix", "0 or 1"),
        (PLAN + "\n  matrix\n    «s2»: 0 0\n    s1: 0 1", "plan-matrix", "row of `s1`"),
        (PLAN + " after «s1»\n  matrix\n    s1: 0 1\n    s2: 0 0", "plan-matrix", "both"),
        (PLAN + " by «s1»", "undeclared-name", "`after`"),
        ("const «Ann»: Person", "similar-names", "`ann`"),
        ("pred «Opens»(Hour)", "similar-names", "`Open`"),
        ("rule forall «p»: Person. Works(ann, mon)", "suspicious-formula", "never used"),
        ("rule «forall p. Happy(p) -> Happy(p) or Works(p, mon)»", "suspicious-formula", "says nothing"),
        ("«::: It rains.»", "untranslated", "no formula"),
    ],
)
def test_one_mistake_gives_one_message(text, code, words):
    source = VOCABULARY + text
    (diagnostic,) = [each for each in checked(re.sub("[«»]", "", source)).diagnostics if each.severity != "hint"]
    assert (diagnostic.code, diagnostic.place.span) == (code, (source.index("«"), source.index("»") - 1))
    assert words in diagnostic.full_message


@pytest.mark.parametrize(
    ("formula", "inferred"),
    [
        ("forall d. Works(ann, d) and Lazy(d)", "forall d: Weekend."),
        ("forall p, q. p = q and Happy(q)", "forall p: Person, q: Person."),
        ("forall h. Open(h) and h > 3", "forall h: Hour."),
        ("exists n. n > 3", "exists n: Int."),
        ("exists d. d in {sat}", "exists d: Day."),
    ],
)
def test_uses_decide_sorts(formula, inferred):
    assert show(checked(f"{VOCABULARY}fact {formula}").theory.premises[-1].formula).startswith(inferred)


def test_the_suggested_name_mends_the_file():
    result = checked(VOCABULARY + "fact Works(an, mon)")
    assert codes(checked(apply_edits(result.source.text, result.diagnostics[0].fixes[0].edits))) == []


def test_unused_declarations_are_hinted_except_in_a_bare_vocabulary():
    assert [each.message for each in checked("pred P\npred Q\nfact P").diagnostics] == ["`Q` is never used."]
    assert checked("pred P\npred Q").diagnostics == ()


def test_a_comment_silences_warnings_in_its_own_statement_and_never_errors():
    text = """
        pred P
        fact P or not P  # logic: ignore[suspicious-formula]
        fact P -> P
        fact Q  # logic: ignore[undeclared-name]
        """
    assert [(each.code, each.place.start.line) for each in checked(text).diagnostics] == [
        ("suspicious-formula", 3),
        ("undeclared-name", 4),
    ]


def test_checking_after_an_edit_equals_checking_afresh():
    lines = [
        *VOCABULARY.splitlines(), "semantics rules", "sort Person = {ann}", "pred Happy(Day)", "pred Happy(",
        "const bo: Person", "pred Happy(Person) ::: {1} smiles", "fact Happy(bo)", "fact Hapy(ann)",
        "rule forall p, d. Works(p, d) -> Happy(p) or Lazy(d)", "fact f: Happy(ann)", "fact f: not Happy(bo)",
        "rule r overrides f: Lazy(mon)", "query q: which p. Happy(p)\n  without f", "query f: Happy(", "pred Spare",
        "sort Person = {ann} ::: dear {1}", 'include "b.logic"', 'include "c.logic"', "# include",
    ]  # fmt: skip
    generator, present, previous, included = random.Random(1), [], None, {}

    def load(_, path):
        return Source(path, included.get(path, ""))

    for _ in range(400):
        for line in generator.sample(lines, generator.choice([1, 1, 3])):
            present.remove(line) if line in present else present.insert(generator.randint(0, len(present)), line)
        if generator.random() < 0.2:
            included[generator.choice(["b.logic", "c.logic"])] = "\n".join(generator.sample(lines, 3))
        source = Source("a.logic", "\n".join(present))
        previous, afresh = check(source, load, previous), check(source, load)
        assert previous.diagnostics == afresh.diagnostics
        assert previous.theory == afresh.theory
        assert (previous.entries, previous.labels) == (afresh.entries, afresh.labels)
        assert previous.ledger.uses.keys() == {name for _, _, result in afresh.entries for name in result.uses}


@pytest.mark.parametrize("name", [name for name, code in CODES.items() if code.example])
def test_the_manuals_example_gives_its_code(name):
    assert name in [
        each.code for each in solved(CODES[name].example, audit=name in (*AUDIT_CODES, "audit-bound")).diagnostics
    ]


def test_the_manual_is_not_stale():
    assert (ROOT / "docs/reference/diagnostics.md").read_text(encoding="utf-8") == diagnostics_page(), "run `make docs`"
