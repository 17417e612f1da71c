"""Assumptions, second readings and untranslated premises: a doubt is reported just where it changes an answer."""

import pytest

import logiclang
from logic_engine.evidence.results import plain_answer
from logic_grammar.formatter import format_text
from support import answers, check_json, checked, codes, run, solved

PETS = """
const rex, tib: Thing
pred Dog(Thing)  ::: {1} is a dog
pred Barks(Thing)  ::: {1} barks
pred Purrs(Thing)  ::: {1} purrs
rule r: forall x. Dog(x) -> Barks(x)
fact f: Purrs(tib)
"""
BOTH_SEMANTICS = pytest.mark.parametrize("start", [PETS, "semantics rules" + PETS], ids=["classical", "rules"])


def by_name(report):
    return {result.name: result for result in report.results}


@BOTH_SEMANTICS
def test_only_an_answer_that_needs_an_assumption_is_warned_of(start):
    report = solved(f"""{start}
assume a1: Dog(rex)
assume a2: Purrs(tib)
query needs: Barks(rex)
query stated_too: Purrs(tib)
query left_out: Barks(rex)
  without a1
""")
    needs, stated_too, left_out = report.results
    assert (needs.answer, needs.without_assumptions) == ("true", "unknown")
    assert [premise.label for premise in needs.assumptions] == ["a1"]
    assert not stated_too.is_doubtful
    assert (left_out.answer, left_out.is_doubtful) == ("unknown", False)
    (warning,) = report.diagnostics
    assert warning.message == "`needs` is `true` with the assumption `a1`, and `unknown` with none."


def test_a_list_names_only_the_assumptions_that_changed_it():
    text = f"{PETS}assume a1: Dog(rex)\nassume a2: Dog(tib)\nfact Barks(tib)\nquery q: which x. Barks(x)"
    (result,) = solved(text).results
    assert (result.answer, result.without_assumptions) == (("rex", "tib"), ("tib",))
    assert [premise.label for premise in result.assumptions] == ["a1"]


def test_an_assumption_that_rules_out_an_option_counts():
    text = f"{PETS}assume a: Dog(rex)\nchoice c\n  A: possible(not Barks(rex))\n  B: possible(not Barks(tib))"
    (result,) = solved(text).results
    assert (plain_answer(result.answer), result.without_assumptions) == ("B", "ambiguous")


def test_an_assumption_that_conflicts_is_named():
    (result,) = solved(f"{PETS}assume a: not Purrs(tib)\nquery q: Purrs(tib)").results
    assert (result.answer, result.without_assumptions) == ("contradictory", "true")


@BOTH_SEMANTICS
def test_only_an_answer_that_differs_by_reading_is_warned_of(start):
    report = solved(f"""{start}
fact g: Dog(rex) and Dog(tib)
  alternative Dog(rex)  ::: Only Rex is said to be a dog.
query same: Barks(rex)
query differs: Barks(tib)
query itself: Barks(rex)
  alternative Purrs(rex)
""")
    same, differs, itself = report.results
    assert not same.alternatives
    assert [(each.label, each.answer) for each in differs.alternatives] == [("g", "unknown")]
    assert [(each.label, each.answer) for each in itself.alternatives] == [("itself", "unknown")]
    assert codes(report) == ["ambiguous-english"] * 2
    assert report.diagnostics[0].notes == (
        "  `true` if it means: Rex is a dog and Tib is a dog.",
        "  `unknown` if it means: Only Rex is said to be a dog.",
    )


def test_what_one_more_premise_could_change_is_undecided():
    results = by_name(
        solved(f"""{PETS}
::: Whatever looks like a wolf is, more often than not, a dog.
query open: Barks(rex)
  expect unknown
query listed: which x. Purrs(x)
query proved: Purrs(tib)
choice must
  A: Purrs(tib)
  B: Purrs(rex)
choice could
  A: possible(Purrs(rex))
  B: possible(not Purrs(tib))
""")
    )
    found = {name: (plain_answer(result.answer), plain_answer(result.provisional)) for name, result in results.items()}
    assert found == {
        "open": ("undecided", "unknown"),
        "listed": ("undecided", ("tib",)),
        "proved": ("true", None),
        "must": ("A", None),
        "could": ("undecided", "A"),
    }
    assert results["open"].passed
    assert {result.doubt for result in results.values()} == {"1 premise is not translated"}


def test_a_silenced_sentence_does_not_matter():
    report = solved(f"{PETS}::: What a day that was.\n  # logic: ignore[untranslated]\nquery q: Barks(rex)")
    assert (report.results[0].answer, report.results[0].doubt, codes(report)) == ("unknown", "", [])


def test_the_new_words_are_still_names():
    text = """
    const assume: Thing
    pred alternative(Thing)
    fact assume: alternative(assume)
    assume alternative: alternative(assume) or
      alternative(assume)
      alternative alternative(assume)
    query q: alternative(assume)
    """
    assert answers(text) == {"q": "true"}
    assert [len(premise.alternatives) for premise in checked(text).theory.premises] == [0, 1]


def test_the_new_forms_are_formatted():
    text = "assume   a:P&Q alternative P|Q  ::: or so\nquery q:P   alternative   Q expect true\n"
    tidy = "assume a: P & Q\n  alternative P | Q  ::: or so\nquery q: P\n  alternative Q\n  expect true\n"
    assert format_text(text) == tidy


def test_doubts_reach_the_json_the_api_and_the_exports(tmp_path):
    path = tmp_path / "pets.logic"
    path.write_text(f"{PETS}assume a: Dog(rex)\n  alternative Dog(tib)\nquery q: Barks(rex)\nquery u: Barks(tib)\n")
    q, u = check_json(path, "--proofs")[0]["results"]
    assert (q["assumptions"], q["without_assumptions"], q["missing"]) == (["a"], "unknown", None)
    assert q["alternatives"] == [{"label": "a", "formula": "Dog(tib)", "english": "Tib is a dog.", "answer": "unknown"}]
    assert u["missing"] == [{"answer": "true", "given": ["Dog(tib)"], "english": "Tib is a dog."}]
    q, u = logiclang.check_file(path, proofs=True).results
    assert (q.assumptions, q.alternatives[0].answer) == (("a",), "unknown")
    assert u.missing == (logiclang.Offer("true", ("Dog(tib)",), "Tib is a dog."),)
    exported = run("logic", "export", path, "--to", "smtlib").stdout
    assert "only assumed" in exported
    assert "other readings" in exported
