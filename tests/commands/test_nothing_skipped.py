"""A command that passes something over says so."""

import json

import pytest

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
