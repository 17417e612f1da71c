"""Sentences that the built-in translator reads are compared logically."""

import random

import pytest

from logic_engine.english.builtin import translate_builtin
from logic_engine.evidence.reports import MORE_TIME
from logic_engine.words.readback import read_back
from logic_grammar.text import apply_edits
from support import check_json, checked, run, solved

NAMES = """
const pip, heron: Thing
pred Otter(Thing)
pred Wet(Thing)
pred Cold(Thing)
pred Sees(Thing, Thing)
"""


def mismatches(text):
    report = solved(text)
    assert not [each.message for each in report.diagnostics if each.severity == "error" or each.hint == MORE_TIME]
    return [each for each in report.diagnostics if each.code == "english-mismatch"]


@pytest.mark.parametrize(
    ("formula", "english", "remark", "meant"),
    [
        ("not Wet(pip)", "Pip is wet.", "A `not` is added.", "Wet(pip)"),
        ("Wet(pip)", "Pip is not wet.", "A `not` is missing.", "not Wet(pip)"),
        ("Sees(pip, heron)", "The heron sees Pip.", "swapped", "Sees(heron, pip)"),
        ("forall x. Wet(x) -> Otter(x)", "Every otter is wet.", "reversed", "forall x. Otter(x) -> Wet(x)"),
        ("Wet(pip) or Cold(pip)", "Pip is wet and cold.", "confused", "Wet(pip) and Cold(pip)"),
        ("Wet(pip)", "Pip is wet and cold.", "says less", "Wet(pip) and Cold(pip)"),
        ("forall x. Otter(x) -> Cold(x)", "Wet otters are cold.", "says more", "and"),
        ("exists x. Otter(x) and Wet(x)", "All otters are wet.", "", "forall x. Otter(x) -> Wet(x)"),
    ],
)
def test_what_differs_is_said_and_the_fix_mends_it(formula, english, remark, meant):
    text = f"{NAMES.lstrip()}fact f: {formula}  ::: {english}\n"
    (found,) = mismatches(text)
    assert found.place.span.of(text) == formula
    assert remark in found.hint
    (fix,) = found.fixes
    assert meant in fix.edits[0].text
    assert not fix.safe
    assert not mismatches(apply_edits(text, fix.edits))


def test_the_message_reads_both_back():
    (found,) = mismatches(f"{NAMES}fact not Wet(pip)  ::: Pip is wet.")
    assert found.message.lower() == "the english says that pip is wet; the formula says that pip is not wet."


@pytest.mark.parametrize(
    "text",
    [
        NAMES + "rule forall y. not Wet(y) -> not Otter(y)  ::: Every otter is wet.",
        NAMES + "rule not (exists x. Otter(x) and Cold(x))  ::: No otter is cold.",
        NAMES + "fact Wet(pip) or Cold(pip)  ::: Pip is either wet or cold.",
        NAMES + "fact Wet(pip) xor Cold(pip)  ::: Pip is either wet or cold.",
        NAMES + "fact Wet(pip)  ::: Pip is wet and cold.\nfact Cold(pip)  ::: Pip is wet and cold.",
        NAMES + "fact not Wet(pip)  ::: Pip is dry.",
        "const a: Thing\npred P(Thing)\nfact P(a)  ::: Pip is wet.",
        "const pip: Thing\npred is_wet(Thing)\nfact is_wet(pip)  ::: Pip is wet.",
        "const pip: Thing\npred NotWet(Thing)\nfact NotWet(pip)  ::: Pip is not wet.",
        "sort Otter\npred Wet(Otter)\nrule forall o: Otter. Wet(o)  ::: Every otter is wet.",
        "sort Otter\npred Wet(Otter)\npred Cold(Otter)\nrule forall o. Wet(o) -> Cold(o)  ::: Wet otters are cold.",
        "sort Person\nconst bo: Person\npred W(Person)  ::: {1} is wet\nfact W(bo)  ::: Bo is wet.",
        NAMES + "choice c  ::: Which cannot be true?\n  A: not Wet(pip)  ::: Pip is wet.",
        NAMES + "choice c  ::: If Pip is cold, what follows?\n  A: Cold(pip) -> Wet(pip)  ::: Pip is wet.",
        "pred Stove(Thing)\npred Fit(Thing)  ::: you can cook on {1}\n"
        "rule forall x. Stove(x) -> Fit(x)  ::: You can cook on a stove.",
        NAMES + "pred KeepsBees(Thing)\nfact KeepsBees(heron)  ::: The heron keeps bees.\n"
        "fact KeepsBees(pip)  ::: Pip is a beekeeper.",
        NAMES
        + "pred Cub(Thing)\nrule forall x. Otter(x) and not Cub(x) -> Wet(x)  ::: All otters except cubs are wet.",
        NAMES + "query q: which x: Thing. Wet(x)  ::: Who is wet?",
        NAMES + "query q: which x. Wet(x) and Otter(x)  ::: Which otters are wet?",
        NAMES + "fact Wet(heron)  ::: The heron is wet.\nfact not Wet(pip)  ::: Pip is dry.",
        NAMES + "fact Cold(pip)  ::: Pip is cold.\nfact Otter(heron) and not Cold(heron)  ::: Heron is a warm otter.",
        NAMES + "choice c  ::: Which could be true?\n  A: possible(Wet(pip))  ::: Pip is wet.",
    ],
)
def test_other_ways_to_say_the_same_pass(text):
    assert not mismatches(text)


def test_a_warning_is_silenced_in_place():
    text = NAMES + "fact not Wet(pip)  # logic: ignore[english-mismatch]\n  ::: Pip is wet.\n"
    (report,) = check_json("-", input=text + "fact not Cold(pip)  ::: Pip is cold.")
    assert [each["line"] for each in report["diagnostics"] if each["code"] == "english-mismatch"] == [9]


def test_a_class_left_unsaid_is_reported_only_if_an_answer_turns_on_it():
    text = NAMES + "rule forall x. Wet(x) -> Cold(x)  ::: All wet otters are cold.\nfact Wet(pip)\n"
    assert mismatches(text)
    assert not mismatches(text + "fact Otter(pip)\nquery q: Cold(pip)")
    (found,) = mismatches(text + "query q: Cold(pip)")
    assert "`q` is `true`, and would be `unknown` by the English." in found.hint


def test_a_class_in_the_wrong_place_is_not_one_left_unsaid():
    text = NAMES + "rule forall x. Otter(x) and Wet(x)  ::: Every otter is wet.\nfact Otter(pip)\nquery q: Wet(pip)"
    (found,) = mismatches(text)
    assert found.fixes[0].edits[0].text == "forall x. Otter(x) -> Wet(x)"


@pytest.mark.parametrize("head", ["fact", "assume", "query q:"])
@pytest.mark.parametrize("tail", ["", ", as far as one can tell"])
def test_a_reading_that_is_recorded_as_an_alternative_is_no_mismatch(head, tail):
    text = f"{NAMES}{head} not Wet(pip)  ::: Pip is wet{tail}.\n"
    assert mismatches(text)
    assert mismatches(text + "  alternative not Wet(pip) and Cold(pip)")
    assert not mismatches(text + "  alternative Wet(pip)")


@pytest.mark.parametrize(
    "formula", ["not (Wet(pip) and Cold(pip))", "forall x. Wet(x) -> not (exists y. Sees(y, x))", "pip != heron"]
)
def test_english_that_was_made_from_the_formula_passes(formula):
    (premise,) = checked(f"{NAMES}fact {formula}").theory.premises
    assert not mismatches(f"{NAMES}assume {formula}  ::: {read_back(premise.formula)}")


def test_a_gloss_lets_a_short_name_be_checked():
    assert mismatches("const bo: Thing\npred W(Thing)  ::: {1} is wet\nfact not W(bo)  ::: Bo is wet.")


def test_a_sentence_may_use_the_name_and_not_the_gloss():
    head = "pred Otter(Thing)  ::: {1} belongs to Otter\npred Wet(Thing)\n"
    (found,) = mismatches(head + "rule forall x. Wet(x) -> Otter(x)  ::: Otters are wet.")
    assert found.message.startswith("The English says")


def test_under_rules_the_contrapositive_is_another_rule():
    (found,) = mismatches(f"semantics rules{NAMES}rule forall x. not Wet(x) -> not Otter(x)  ::: Every otter is wet.")
    assert found.fixes[0].edits[0].text == "forall x. Otter(x) -> Wet(x)"
    halves = "".join(
        f"rule forall x. {p}(x) -> Wet(x)  ::: If something is cold or an otter then it is wet.\n"
        for p in ("Cold", "Otter")
    )
    assert not mismatches(f"semantics rules{NAMES}{halves}")


def test_queries_givens_options_and_steps_are_compared_too():
    found = mismatches(
        NAMES + "fact f: Wet(pip)\nquery q: Wet(pip)  ::: Pip is not wet.\n  given Cold(pip)  ::: Pip is not cold.\n"
        "choice c\n  A: Wet(pip)  ::: Pip is an otter.\nplan p for q\n  s: Wet(pip) by f  ::: The heron is wet."
    )
    assert [each.place.start.line for each in found] == [7, 8, 10, 12]


def ordering(*lines):
    return "sort Place = 1..4\nconst oak, ash, elm, red_pine: Place\n" + "".join(f"fact {line}\n" for line in lines)


NEWEST_FIRST = ("oak = 1  ::: The oak is the newest.", "ash > elm  ::: The ash is older than the elm.")
OLDEST_FIRST = ("oak = 4  ::: The oak is the newest.", "ash < elm  ::: The ash is older than the elm.")
SECOND = "::: The red pine is the second-oldest."


def test_a_scale_may_run_either_way():
    assert not mismatches(ordering(*NEWEST_FIRST, f"red_pine = 3  {SECOND}"))
    assert not mismatches(ordering(*OLDEST_FIRST, f"red_pine = 4 - 2  {SECOND}"))


@pytest.mark.parametrize(
    ("others", "written", "meant"), [(NEWEST_FIRST, 2, 3), (OLDEST_FIRST, 3, 2), (OLDEST_FIRST, 1, 2)]
)
def test_a_place_is_judged_by_the_way_that_the_other_formulas_count(others, written, meant):
    (found,) = mismatches(ordering(*others, f"red_pine = {written}  {SECOND}"))
    assert found.fixes[0].edits[0].text == f"red_pine = {meant}"
    assert ("other end" in found.hint) == (written + meant == 5)


@pytest.mark.parametrize(
    ("gloss", "blamed"),
    [
        ("", "ash > elm"),
        ("counted from the left", "ash > elm"),
        ("from the right", "oak < ash"),
        ("1: rightmost", "oak < ash"),
    ],
)
def test_of_two_clues_that_count_from_opposite_ends_one_is_wrong(gloss, blamed):
    text = ordering(
        "ash > elm  ::: The ash is to the left of the elm.", "oak < ash  ::: The oak is to the left of the ash."
    )
    text = text.replace("1..4", f"1..4  ::: a place {gloss}")
    assert [each.place.span.of(text) for each in mismatches(text)] == [blamed]


def test_a_functions_gloss_outweighs_the_formulas():
    head = "sort Tree = {oak, ash}\nsort Place = 1..2\nfunc at(Tree): Place  ::: where {1} is, counted from the left\n"
    (found,) = mismatches(head + "fact at(oak) > at(ash)  ::: The oak is to the left of the ash.")
    assert "than its declaration says" in found.hint


def test_first_is_place_1_however_many_comparisons_are_turned():
    text = ordering(
        "oak = 1  ::: Oak finished first.",
        "ash > elm  ::: Ash finished above Elm.",
        "oak > ash  ::: Oak finished above Ash.",
    )
    assert [each.place.span.of(text) for each in mismatches(text)] == ["ash > elm", "oak > ash"]


def test_a_wrong_clue_that_changes_no_choice_is_only_a_hint():
    clues = ordering("distinct(oak, ash, elm, red_pine)", *NEWEST_FIRST, f"red_pine = 2  {SECOND}") + "choice c\n"
    newest = "  A: oak = 1  ::: The oak is the newest.\n  B: ash = 1  ::: The ash is the newest."
    (hint,) = solved(clues + newest).diagnostics
    assert (hint.code, hint.severity, hint.fixes[0].edits[0].text) == ("harmless-mismatch", "hint", "red_pine = 3")
    second = "  A: elm = 3  ::: The elm is the second-oldest.\n  B: elm = 2  ::: The elm is the second-newest."
    (found,) = mismatches(clues + second)
    assert "`c` is `A`, and would be `B` by the English." in found.hint
    assert mismatches(clues + newest + "\nquery q: oak = 1")


def test_an_objects_name_may_be_shortened_or_its_sentence_misspelt():
    text = "sort Place = 1..3\nconst red, blue, magazine: Place\nfact red = 1  ::: The red book is the leftmost.\n"
    assert mismatches(text + "fact blue = 1  ::: The blue book is the second from the left.")
    assert mismatches(text + "fact magazine = 2  ::: The magazne is the rightmost.")


def test_words_that_rhyme_are_not_taken_for_one():
    assert mismatches(
        "const bo: Thing\npred Blicket(Thing)\npred Flicket(Thing)\nfact Flicket(bo)  ::: Bo is a blicket."
    )


def test_places_may_be_a_function():
    head = "sort Tree = {oak, ash, elm}\nsort Place = 1..3\nfunc at(Tree): Place\n"
    text = head + "fact at(oak) = 1  ::: The oak is the leftmost.\nfact {}  ::: The ash is to the left of the elm."
    assert not mismatches(text.replace("{}", "at(elm) > at(ash)"))
    (found,) = mismatches(text.replace("{}", "at(elm) = at(ash) + 1"))
    assert found.fixes[0].edits[0].text == "at(ash) < at(elm)"


def test_what_the_translator_writes_passes():
    chance = random.Random(1)
    forms = (
        "{n} is {a}.", "{n} is not {a}.", "All {c}s are {a}.", "No {c} is {a}.", "Some {c}s are not {a}.",
        "{n} is either {a} or {b}.", "If someone is {a} and not {b} then they see {n}.", "{n} sees the {c}.",
        "{n} is a {c} if and only if {n} is {b}.", "{n} is neither {a} nor {b}.", "Every {a} {c} likes {n}.",
    )  # fmt: skip
    for _ in range(10):
        lines = []
        for form in chance.sample(forms, 6):
            a, b = chance.sample(["wet", "cold", "sleek", "shy"], 2)
            lines.append(
                "::: " + form.format(n=chance.choice(["Pip", "Bo"]), c=chance.choice(["otter", "swan"]), a=a, b=b)
            )
        source = checked("\n".join(lines) + "\nquery q  ::: Pip is shy.\n")
        translation = translate_builtin(source)
        assert translation.translated >= 6
        assert not mismatches(apply_edits(source.source.text, translation.edits))


def test_a_file_with_no_english_loads_no_reader(tmp_path):
    script = (
        "import sys; from support import solved; solved('pred Rain\\nfact Rain');"
        "print([name for name in sys.modules if name.endswith(('mismatch.review', 'english.reader'))])"
    )
    assert run("python", "-c", script, cwd=__file__.rpartition("mismatch")[0]).stdout == "[]\n"
