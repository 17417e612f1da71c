"""The commands agree with each other and with their page of the manual."""

import re

import pytest

from support import ROOT, run

ENGLISH = "Every whale swims. Wanda is a whale. Does Wanda swim?\n"
UNTIDY = "pred   Rain\nfact f: Rain\nquery q: Rain\n::: Ida sings.\n"


def test_the_manual_lists_the_commands_as_the_help_does():
    done = run("logic")
    page = (ROOT / "docs/reference/commands.md").read_text(encoding="utf-8")
    listed = re.findall(r"(?m)^  (\w+)  ", done.stderr)
    assert done.returncode == 2
    assert "solve" in listed
    assert listed == re.findall(r"(?m)^\|[^|]*\| `logic (\w+)", page)


@pytest.mark.parametrize(
    ("common", "released"),
    [
        ("logic check", "logic-check"),
        ("logic fmt --dry-run", "logic fmt --check"),
        ("logic translate --dry-run", "logic translate --diff"),
        ("logic export --format tptp", "logic export --to tptp"),
        ("logic plan --dry-run --planner builtin", "logic plan --dry-run --planner engine"),
    ],
)
def test_a_common_spelling_does_what_the_released_one_does(common, released):
    one, other = (run(*command.split(), "-", input=UNTIDY) for command in (common, released))
    assert one.stdout
    assert (one.returncode, one.stdout) == (other.returncode, other.stdout)


def test_solve_takes_one_question_as_the_others_do():
    text = "const al: Thing\npred Wet(Thing)\nfact Wet(al) ::: Al is not wet.\nquery a: true\nquery dry: not Wet(al)"
    shown, missed = (run("logic", "solve", "-", "--query", label, input=text) for label in ("dry", "damp"))
    assert re.findall(r"(?m)^[a-z]+: \w+", shown.stdout) == ["dry: false"]
    assert "warning[english-mismatch]" in shown.stdout
    assert (missed.returncode, missed.stderr) == (2, "logic: There is no query or choice `damp`.\n")


def test_english_on_standard_input_is_translated():
    assert "query q1: Swims(wanda)" in run("logic", "translate", "-", input=ENGLISH).stdout


def test_the_translation_is_listed_by_line_whatever_the_line_ends():
    assert "\n  8 │ query q1" in run("logic", "solve", "-", input=ENGLISH.replace("\n", "\r")).stdout


def test_logic_with_a_slip_on_standard_input_is_not_taken_for_english():
    assert "error[syntax]" in run("logic", "solve", "-", input="query q: (Rain\n").stdout
