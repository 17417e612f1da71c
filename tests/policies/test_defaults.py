"""Defaults give way to whatever else concludes about their symbol."""

import pytest

from logic_engine.evidence.results import show_answer
from logic_engine.wording.as_json import result_json
from logic_engine.wording.explain import explain
from support import answers, checked, codes, solved

NAMES = """\
sort Day = {mon, tue}
const wage, tips: Real
func hours(Day): Int
pred Gold
pred Elite
closed pred Open
"""


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("default tips = 0\nquery q: value tips", "0"),
        ("default tips = 0\nquery q: value tips\n  given tips = 5", "5"),
        ("default tips = 0\nfact wage = 1 and tips = 2\nquery q: value tips", "2"),
        ("default d: tips = 0\nquery q: value tips\n  without d", "unknown"),
        ("default forall d. hours(d) = 8\nquery q: value sum(d: Day. hours(d))\n  given hours(tue) = 3", "11"),
        ("default tips = 0\nrule Gold -> tips = 9\nquery q: value tips", "unknown"),
        ("default tips = 0\ndefault not Gold\nrule Gold -> tips = 9\nquery q: value tips", "0"),
        ("default tips = 0\ntable t\n  | wage || tips |\n  | > 5 || 1 |\nquery q: value tips\n  given wage = 2", "0"),
        ("default Elite\nrule Elite <-> Gold\nquery q: Elite\n  given not Gold", "false"),
        ("default Open\nrule Gold -> not Open\nquery q: Open\n  given Gold", "false"),
        ("default Open\nrule Gold -> not Open\nquery q: Open\n  given not Gold", "true"),
        ("default tips = 0\ndefault tips = 1\nquery q: value tips", "contradictory"),
        ("default a: tips = 0\ndefault b overrides a: Gold -> tips = 1\nquery q: value tips\n  given Gold", "1"),
        ("default tips = 0\n::: Tips are tripled.\nquery q: value tips", "undecided"),
    ],
)
def test_answers(text, answer):
    assert show_answer(answers(NAMES + text)["q"]) == answer


def test_an_answer_names_just_the_defaults_that_it_rests_on():
    text = "default no_tips: tips = 0\ndefault wage = 9\ndefault not Gold\nquery q: value wage + tips\n"
    blank, filled = solved(f"{NAMES}{text}query r: value wage + tips\n  given tips = 1", proofs=True).results
    assert result_json(blank)["defaults"] == ["no_tips", "default at line 8"]
    assert result_json(filled)["defaults"] == ["default at line 8"]
    assert explain(filled)[-2:] == [
        "The answer uses this default, which holds unless the case says otherwise:",
        "  default at line 8: `wage = 9`",
    ]


def test_a_choice_names_the_default_that_rules_an_option_out():
    (result,) = solved(f"{NAMES}default d: not Gold\nchoice c\n  A: possible(Gold)\n  B: possible(Elite)").results
    assert (show_answer(result.answer), result_json(result)["defaults"]) == ("B", ["d"])


def test_under_rules_a_default_gives_way_to_what_is_derived():
    text = "semantics rules\npred P\npred Q\ndefault P\nrule Q -> not P\nquery q: P\nquery r: P\n  given Q"
    assert answers(text) == {"q": "true", "r": "false"}


def test_an_assumed_default_warns_only_where_it_is_used():
    text = f"{NAMES}assume default a: tips = 0\nquery q: value tips\n"
    assert codes(solved(text)) == ["assumption"]
    assert codes(solved(f"{text}  given tips = 2")) == []


@pytest.mark.parametrize(
    "text", ["default tips > 0", "default Gold <-> Elite", "rule r: tips = 1\ndefault d overrides r: tips = 0"]
)
def test_a_default_that_could_not_give_way_is_an_error(text):
    assert codes(checked(NAMES + text)) == ["override-mismatch"]


def test_the_english_of_a_default_may_say_when_it_gives_way():
    text = "default not Elite ::: Unless the form says so, take the customer for an ordinary one.\n"
    text += "default tips = 0 ::: If no tips are reported, there are none.\nquery q: Elite"
    assert codes(solved(NAMES + text)) == []


def test_the_new_words_are_still_names():
    text = "sort table = {default}\npred P(table)\nassume default: P(default)\nquery table: P(default)"
    assert answers(text) == {"table": "true"}
