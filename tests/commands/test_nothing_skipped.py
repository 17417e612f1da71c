"""A command that passes something over says so."""

import json

import pytest

from logic_engine.evidence.reports import Request
from logic_engine.operations.reading_back import read_back
from logic_engine.operations.session import Session
from logic_engine.runtime.files import Workspace, identity
from logic_engine.runtime.pool import WorkerPool
from support import run

WRONG = "pred Rain\nfact Rain\nquery q: Rain\n  expect false\n"


@pytest.mark.parametrize("form", ["text", "junit"])
def test_a_check_says_that_its_settings_turned_solving_off(tmp_path, form):
    (tmp_path / "a.logic").write_text(WRONG)
    (tmp_path / "logic.toml").write_text("solve = false\n")
    assert "Solving is off, so no question" in run("logic-check", tmp_path, "--format", form).stdout


def test_a_folder_s_files_are_found_in_any_letter_case(tmp_path):
    (tmp_path / "a.logic").write_text("pred Rain\n")
    (tmp_path / "B.LOGIC").write_text(WRONG)
    assert run("logic-check", tmp_path).returncode == 1


@pytest.mark.parametrize("flags", [[], ["--check"]])
def test_formatting_names_a_statement_that_it_left_alone(tmp_path, flags):
    (tmp_path / "a.logic").write_text("pred Rain\nfact   Rain and and\n")
    done = run("logic", "fmt", "a.logic", *flags, cwd=tmp_path)
    assert done.returncode == 1
    assert "a.logic:2: 1 statement could not be parsed" in done.stderr


def test_formatting_leaves_alone_a_file_that_is_no_logic(tmp_path):
    (table := tmp_path / "t.csv").write_text(text := "a, b\n\n\n1, 2\n\n")
    assert (run("logic", "fmt", table).returncode, table.read_text()) == (1, text)


def test_a_run_shows_the_warnings_of_its_file_and_what_it_passed_over(tmp_path):
    (tmp_path / "a.logic").write_text("const wage, levy: Int\nrule levy = min(wage, 12,500)\nquery q: value levy\n")
    (tmp_path / "t.csv").write_text("Wages\nann,100\nid,wage\nbo,100\n")
    command = "logic", "run", "a.logic", "--cases", "t.csv", "--ignore", "wge", "--format", "json"
    done = run(*command, cwd=tmp_path)
    notes = " ".join(json.loads(done.stdout)["notes"])
    assert "a.logic:2: The comma makes two numbers" in notes
    assert "Line 2 is above the header" in notes and "no column `wge`" in notes
    assert (done.returncode, run(*command, "--strict", cwd=tmp_path).returncode) == (0, 1)


def test_a_warning_in_an_included_file_fails_a_strict_check(tmp_path):
    (tmp_path / "rules.logic").write_text("const pay, tax: Int\nfact tax = min(pay, 12,500)")
    (tmp_path / "a.logic").write_text('include "rules.logic"\nquery q: tax <= 12')
    done = run("logic-check", "a.logic", "--strict", cwd=tmp_path)
    assert (done.returncode, "In rules.logic, line 2" in done.stdout) == (1, True)
    (tmp_path / "rules.logic").write_text(
        "const pay, tax: Int\nfact tax = min(pay, 12,500)  # logic: ignore[suspicious-formula]"
    )
    assert run("logic-check", "a.logic", "--strict", cwd=tmp_path).returncode == 0


def test_junit_does_not_pass_a_question_that_was_not_settled(tmp_path):
    (tmp_path / "a.logic").write_text("pred P\npred Q\nassume a: P\n::: Pigs fly.\nquery p: P\nquery q: Q")
    report = run("logic-check", "a.logic", "--format", "junit", cwd=tmp_path).stdout
    assert 'skipped="1"' in report
    assert '<skipped message="It is undecided: 1 premise is not translated."' in report.partition('name="q"')[2]
    assert "it takes `a` for granted" in report.partition('name="p"')[2]


def test_a_setting_that_turns_solving_off_is_named_beside_a_format_that_cannot_say_so(tmp_path):
    (tmp_path / "logic.toml").write_text("solve = false")
    (tmp_path / "a.logic").write_text("query q: false\n  expect true")
    assert "Solving is off for 1 file" in run("logic-check", "a.logic", "--format", "github", cwd=tmp_path).stderr


def test_a_new_plan_comes_with_the_doubts_of_its_answer(tmp_path):
    (tmp_path / "a.logic").write_text("pred P\npred Q\nassume a: P\nrule r: P -> Q\n  alternative Q -> P\nquery q: Q")
    remarks = run("logic", "plan", "a.logic", "--dry-run", cwd=tmp_path).stderr
    assert "They assume `a`. The answer depends on how `r` is read." in remarks


def test_steps_that_prove_a_bound_are_not_said_to_show_the_maximum_alone(tmp_path):
    (tmp_path / "a.logic").write_text("const n: Int\nfact f: n < 9\nquery q: maximum n\nplan p for q\n  s: n <= 8 by f")
    assert "With the situations" in run("logic", "replan", "a.logic", cwd=tmp_path).stdout


def test_a_read_back_tells_what_is_overridden_or_left_out():
    text = "pred P  ::: it pours\nfact f: P\nrule r overrides f: not P\nquery q: P\n  without f"
    with WorkerPool(1) as workers, Session(workers) as session:
        _, readings = read_back(Request("a.logic", workspace=Workspace({identity("a.logic"): text})), session)
    assert [each.reading for each in readings[1:]] == [
        "It does not pour. This overrides `f`.",
        "It pours. This is asked without `f`.",
    ]
