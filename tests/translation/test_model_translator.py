import re
import threading
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logic_checker.diagnostics import Source
from logic_checker.includes import no_includes
from logic_engine.operations.session import Session
from logic_engine.operations.translating import translate_part
from logic_engine.runtime.files import Workspace
from logic_engine.runtime.worker import CancelledError
from logic_engine.translation.layers import Layer
from logic_engine.translation.proposals import read_proposal
from logic_engine.translation.slots import open_slots
from logic_engine.translation.translate import Options
from logic_engine.translation.versions import salvaged
from logic_grammar.text import Edit, Span
from scripted_endpoint import HANG, ScriptedEndpoint, Status
from support import answers, checked, codes, solved

BIRDS = """\
# Birds
::: Whatever counts as a wren tends to sing.
::: Pip, as it happens, is a wren.
query q ::: Pip sings.
  expect true
"""
NAMES = "const pip: Thing\npred Wren(Thing) ::: {1} is a wren\npred Sings(Thing) ::: {1} sings\n"
RULE, FACT, QUERY = "S1: forall x. Wren(x) -> Sings(x)\n", "S2: Wren(pip)\n", "S3: Sings(pip)\n"
GOOD = NAMES + RULE + FACT + QUERY
SEATS = """\
::: Ada and Bo take seats one and two, as it were.
::: Ada, they say, sits first.
choice c ::: Were Ada free to move, and Bo first, which could be so?
  A ::: Ada, they say, sits first.
  B ::: Ada, they say, sits second.
"""
SEATED = """\
sort Kid = {ada, bo}
sort Seat = 1..2
func seat(Kid): Seat
S1: distinct(k: Kid. seat(k))
S2: seat(ada) = 1
S4: possible(seat(ada) = 1)
S5: possible(seat(ada) = 2)
"""


def declined(result):
    return result.of_kind("declined")


def notes(result):
    return result.of_kind("note")


@pytest.mark.parametrize(
    ("said", "formula"),
    [
        ("S2: Wren(pip)\n  and Sings(pip)", "Wren(pip) and Sings(pip)"),
        ("- S2: Sings(pip)\n<-> Wren(pip)", "Sings(pip) <-> Wren(pip)"),
        ("S2: Wren(pip)  # first\n∧ Sings(pip)\nThat is all.", "Wren(pip) and Sings(pip)"),
        ("S2: size = 9\n    - 2\n    * 3\n    + 1", "size = 9 - 2 * 3 + 1"),
        ("S2: Wren(pip)\n  - since the text says so\n> A remark.", "Wren(pip)"),
    ],
)
def test_a_formula_that_is_wrapped_is_read_whole(translated, said, formula):
    text, _, _ = translated(BIRDS, f"const size: Int\n{NAMES}{RULE}{said}\n{QUERY}", rounds=0)
    assert f": {formula}  ::: Pip, as it happens" in text


@pytest.mark.parametrize(
    ("more", "told"),
    [("fact Sings(pip)", "found 2"), ("  Sings(pip)", "found 2"), ("S9: Sings(pip)", "There is no sentence S9")],
)
def test_a_formula_with_no_sentence_of_its_own_goes_back_to_the_model(translated, more, told):
    _, _, server = translated(BIRDS, f"{NAMES}{RULE}{FACT}{more}\n{QUERY}", GOOD)
    assert told in server.prompts[1]


def test_a_good_reply_takes_one_call(translated):
    text, result, server = translated(BIRDS, GOOD + "pred Unused(Thing)")
    assert text == dedent("""\
        # Birds
        const pip: Thing
        pred Wren(Thing)  ::: {1} is a wren
        pred Sings(Thing)  ::: {1} sings

        rule p1: forall x. Wren(x) -> Sings(x)  ::: Whatever counts as a wren tends to sing.
        fact p2: Wren(pip)  ::: Pip, as it happens, is a wren.
        query q: Sings(pip) ::: Pip sings.
          expect true
        """)
    assert (result.translated, declined(result), result.failure, len(server.requests)) == (3, [], "", 1)
    assert "expect" not in server.prompts[0] and "Birds" not in server.prompts[0]


def test_markdown_around_the_lines_is_passed_over(translated):
    dressed = f"Sure!\n```logic\n{NAMES}```\n- **S1:** `∀x (Wren(x) → Sings(x))`\n2. S2 (premise): fact Wren(pip).\n"
    assert translated(BIRDS, dressed + "S3: Sings(pip) ::: Pip sings.")[0] == translated(BIRDS, GOOD)[0]


def test_the_file_s_vocabulary_is_sent_and_kept(translated, tmp_path):
    (tmp_path / "names.logic").write_text("pred Wren(Thing)  ::: {1} is a small wren\nfact p1: exists x. Wren(x)\n")
    text, _, server = translated('include "names.logic"\r\n' + BIRDS.replace("\n", "\r\n"), GOOD)
    assert "pred Wren(Thing)  ::: {1} is a small wren" in server.prompts[0]
    assert "pred Wren" not in text and "rule p2:" in text and text.count("\n") == text.count("\r\n")


def test_errors_go_back_and_the_revision_is_merged(translated):
    text, _, server = translated(BIRDS, NAMES + RULE + "S2: Wren(pip, pip)\nS3: Sings(pip", FACT + QUERY)
    assert "- S2: " in server.prompts[1] and "- S3: `Sings(pip` is not a formula" in server.prompts[1]
    assert (answers(text), len(server.requests)) == ({"q": "true"}, 2)


def test_the_best_version_is_kept_and_none_loses_a_sentence(translated):
    worse = QUERY + "S1: forall x. Wren(y)"
    text, result, server = translated(BIRDS, NAMES + RULE + FACT, worse, "S1: Nope(pip)\nS2: skip", "S1: No(pip)", GOOD)
    assert len(server.requests) == 4
    assert "rule p1: forall x. Wren(x) -> Sings(x)" in text and "fact p2: Wren(pip)" in text
    assert [remark.old_line for remark in declined(result)] == [4]


def test_a_conflict_goes_back_but_an_expectation_never_does(translated):
    clash = NAMES + RULE + "S2: Wren(pip) and not Sings(pip)\n" + QUERY
    text, result, server = translated(BIRDS.replace("true", "false"), clash, FACT)
    assert "- S1, S2: As translated, this cannot all be true." in server.prompts[1]
    assert (answers(text), len(server.requests), notes(result)) == ({"q": "true"}, 2, [])
    _, result, server = translated(BIRDS, clash, FACT, heeds_warnings=False)
    assert len(server.requests) == 1


def test_a_warning_that_stays_becomes_a_note(translated):
    _, result, server = translated(BIRDS, NAMES + "S1: exists x. Wren(x) -> Sings(x)\n" + FACT + QUERY)
    assert len(server.requests) == 2
    assert any("suspicious-formula" in note.message and note.old_line == 2 for note in notes(result))


def test_a_mismatch_with_the_english_goes_back(translated):
    text, _, server = translated("::: Pip is not a wren.\n", NAMES + "S1: Wren(pip)", "S1: not Wren(pip)")
    assert "fact p1: not Wren(pip)" in text and server.prompts[1].count("- S1: ") == 1


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("S2: skip: it is vague", "passed over it: it is vague"),
        ("S2: true", "is a verdict"),
        ("S2: Wren(pip)\nS2: Sings(pip)", "Expected one formula, found 2"),
        ("const x: Thing\nS2: Wren(x)", "`x`"),
        ("pred Odd(Nothing)\nS2: Odd(pip)", "`Odd`"),
    ],
)
def test_what_cannot_stand_stays_english(translated, line, reason):
    text, result, _ = translated(BIRDS, NAMES + RULE + QUERY + line)
    assert "\n::: Pip, as it happens" in text and not checked(text).has_static_error
    assert reason in declined(result)[0].message and result.translated == 2


def test_a_code_in_the_english_may_name_a_constant(translated):
    _, result, _ = translated("::: The B-52 flies.\n", "const b52: Thing\npred Flies(Thing)\nS1: Flies(b52)", rounds=0)
    assert result.translated == 1


def test_a_choice_with_what_its_question_supposes(translated):
    text, _, _ = translated(SEATS, SEATED + "S3: given seat(bo) = 1\nS3: without S2")
    assert "\n  given seat(bo) = 1\n  without p2\n  A: possible" in text
    assert answers(text) == {"c": "B"}


@pytest.mark.parametrize("question", ["", "S3: given seat(cy) = 1", "S3: without p9"])
def test_options_are_not_written_without_their_question(translated, question):
    text, result, _ = translated(SEATS, SEATED + question)
    assert text.endswith(SEATS[SEATS.index("choice") :]) and result.translated == 2


def test_which_queries_and_steps(translated):
    text = (
        NAMES
        + "fact f: Wren(pip)\nquery q ::: Who, pray, is one?\nquery r: Wren(pip)\n"
        + "plan p for r\n  s by f ::: So he is.\n"
    )
    text, _, _ = translated(text, "S1: which x: Thing. Wren(x)\nS2: Wren(pip)")
    assert answers(text)["q"] == ("pip",) and "  s: Wren(pip) by f ::: So he is." in text


def test_only_the_selection_is_translated(translated):
    start = BIRDS.index("::: Pip,")
    text, result, _ = translated(BIRDS, NAMES + "S1: Wren(pip)", within=Span(start, BIRDS.index("query")))
    assert "fact p1: Wren(pip)  ::: Pip, as" in text and (result.translated, declined(result)) == (1, [])


PLAIN = "::: Every wren sings.\n::: Pip is a wren.\nquery q ::: Pip sings.\n"


def test_auto_gives_the_model_everything_and_none_of_the_grammar_s_names(translated):
    text, result, server = translated(PLAIN, GOOD, translator="auto")
    vocabulary, _, asked = server.prompts[0].partition("Translate these")
    assert "pred" not in vocabulary and "S3 (query): Pip sings." in asked
    assert (answers(text), result.translated, result.failure, len(server.requests)) == ({"q": "true"}, 3, "", 1)


@pytest.mark.parametrize(("reply", "taken"), [(Status(401), 3), ("Birds are nice.", 3), (NAMES + RULE + QUERY, 1)])
def test_the_grammar_stands_in_for_a_model_that_fails_and_that_is_said(translated, reply, taken):
    text, result, _ = translated(PLAIN, reply, translator="auto")
    assert (answers(text), result.translated, declined(result)) == ({"q": "true"}, 3, [])
    assert result.failure.endswith(f"The built-in grammar translated {taken} of the sentences instead.")


def test_the_grammar_does_not_take_what_the_model_passed_over(translated):
    text, result, _ = translated(PLAIN, NAMES + RULE + QUERY + "S2: skip unclear", translator="auto")
    assert "\n::: Pip is a wren." in text and (result.translated, result.failure) == (2, "")


def test_the_fallback_keeps_to_the_selection_and_gives_both_reasons(translated):
    text = "::: Pip sings.\n::: Pip is a wren.\n::: Most wrens hum.\n::: Pip nests.\n"
    within = Span(text.index("::: Pip is"), text.index("::: Pip nests"))
    done, result, _ = translated(text, Status(401), translator="auto", within=within)
    assert "Wren(pip)" in done and result.translated == 1
    (remark,) = declined(result)
    assert remark.old_line == 3 and done.splitlines()[remark.line - 1].startswith("::: Most wrens hum.")
    assert "most" in remark.message.lower() and "The model gave no" in remark.message


def test_a_complaint_that_the_model_declined_is_not_repeated(translated):
    text = "::: Pip is not a wren.\n::: Pip, all told, sings.\n"
    replies = NAMES + "S1: Wren(pip)\nS2: Sings(", "S2: Sings(pip, pip)", "S2: Sings(pip)"
    _, result, server = translated(text, *replies)
    assert ["- S1: " in prompt for prompt in server.prompts] == [False, True, False]
    assert "grammar, which often misreads" in server.prompts[1] and "english-mismatch" in notes(result)[0].message


@pytest.mark.parametrize("supposed", ["given seat(bo) = 1", "nothing given\nS3: without S2"])
def test_feedback_on_a_choice_names_no_answer(translated, supposed):
    server = translated(SEATS, f"{SEATED}S3: {supposed}", "No change.")[2]
    assert len(server.requests) == 2
    assert not re.search(r"(?i)several|no option|everything follows|ambiguous|`[AB]`", server.prompts[1])


def test_a_sentence_that_only_sets_the_scene_leaves_no_doubt(translated):
    text, result, server = translated("::: Here follows a tale.\n", "S1: background")
    assert (text, result.findings, len(server.requests)) == ("fact p1: true  ::: Here follows a tale.\n", (), 1)


def test_samples_are_compared_by_meaning(translated):
    same = "S1: forall y. not Sings(y) -> not Wren(y)\n" + FACT + QUERY
    converse = "S1: forall x. Sings(x) -> Wren(x)\n" + FACT + QUERY
    plain = {"rounds": 0, "heeds_warnings": False}
    _, result, server = translated(BIRDS, GOOD, same, samples=2, **plain)
    assert (result.translated, notes(result)) == (3, []) and "pred Wren(Thing)" in server.prompts[1]

    text, result, _ = translated(BIRDS, NAMES + converse, GOOD, same, samples=3, **plain)
    assert "Wren(x) -> Sings(x)" in text
    assert "2 of 3 read it as `forall x. Wren(x) -> Sings(x)`; 1 of 3" in notes(result)[0].message

    assert "  alternative forall x. Sings(x) -> Wren(x)\n" in text

    text, result, _ = translated(BIRDS, GOOD, converse, samples=2, **plain)
    assert "tends to sing.\n  alternative forall x. Sings(x) -> Wren(x)\n" in text
    assert "ambiguous-english" in codes(solved(text))

    text, _, _ = translated("semantics rules\n" + BIRDS, GOOD, same, samples=2, **plain)
    assert "  alternative forall y. not Sings(y) -> not Wren(y)" in text

    _, result, _ = translated(BIRDS, GOOD, NAMES + FACT + QUERY, samples=2, **plain)
    assert "no majority" in declined(result)[0].message


@pytest.mark.parametrize(("other", "count"), [("possible(2 = seat(ada))", 4), ("seat(ada) = 2", 2)])
def test_samples_of_options_are_compared_inside_possible(translated, other, count):
    first = SEATED + "S3: nothing given"
    replies = first, first.replace("possible(seat(ada) = 2)", other)
    assert translated(SEATS, *replies, samples=2, rounds=0, heeds_warnings=False)[1].translated == count


def test_cancelling():
    with ScriptedEndpoint(HANG) as server, Session(1, server.endpoint()) as session:
        threading.Thread(target=lambda: server.is_hanging.wait() and session.cancel(), daemon=True).start()
        with pytest.raises(CancelledError):
            translate_part(Source("t.logic", BIRDS), Workspace(), None, Options("llm"), session)


PIECES = [*GOOD.splitlines(), *SEATED.splitlines(), *"()`#,", "S1:", "S3:", "given", "without", "skip", ":::", "not"]
PIECES += [
    "\n",
    "\n",
    "\n",
    "\r",
    "\u2028",
    "expect A",
    "assume",
    "alternative",
    "A1:",
    "background",
    "sort Kid: Kid = {pip}",
    "const ada: Kid",
    "S6: nothing given\n",
    *("S1, S2:", "S4-S5:", "S2a:", "S2b:", "S4: S1 overrides S2", "overrides", "default", "table", "| 1 || 2 |"),
]


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from(PIECES) | st.sampled_from(PIECES).map("\n{}\n".format) | st.text(max_size=3), max_size=40)
)
def test_no_reply_brings_an_error_or_touches_the_user_s_text(pieces):
    before = checked(BIRDS + SEATS)
    slots = open_slots(before, before.document.blocks)
    version = salvaged(read_proposal(" ".join(pieces), slots), slots, before, no_includes)
    assert not version.checked.has_static_error
    assert all(slot.english in version.layer.after.text for slot in slots)
    assert version.readings.keys() | version.left.keys() == set(slots)


@given(st.data())
def test_an_offset_outside_the_edits_goes_forward_and_back(data):
    text = data.draw(st.text("ab\n", min_size=1, max_size=12))
    cuts = data.draw(st.sets(st.integers(0, len(text)), max_size=4))
    layer = Layer(Source("t", text), [Edit(Span(at, at), "XY") for at in cuts])
    offset = data.draw(st.integers(0, len(text) - 1))
    assert layer.after.text[layer.forward(offset)] == text[offset] and layer.back(layer.forward(offset)) == offset
