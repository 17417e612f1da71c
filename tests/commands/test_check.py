import json
import os
import re
from xml.etree import ElementTree

import pytest

from support import ROOT, check_json, needs_posix, run

GOOD = "pred Rain\nfact f1: Rain\nquery q: Rain\n  expect true\n"
DOUBTFUL = "pred Rain\nfact Rain or not Rain\n"
HOSTILE = "\x1b[31m\u2028::error::</script><![CDATA[&%0A [bold]{0}[x](1)"
WRONG = f"pred Rain\nfact f1: Rain  ::: {HOSTILE}\n  # logic: ignore[english-mismatch]\nquery q: Rain\n  expect false\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"good": GOOD, "doubtful": DOUBTFUL, "wrong": WRONG}.items():
        (tmp_path / f"{name}.logic").write_text(text, encoding="utf-8")
    return tmp_path


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("good.logic doubtful.logic", 0),
        ("doubtful.logic --strict", 1),
        (".", 1),
        (". --no-solve", 0),
        ("good.logic gone.logic", 1),
        ("gone.logic", 2),
        (". --timeout -1", 2),
        (". --shard 3/2", 2),
    ],
)
def test_exit_status(folder, arguments, status):
    assert run("logic-check", *arguments.split()).returncode == status


def test_json_counts_columns_in_code_points_and_reads_standard_input():
    (entry,) = check_json("-", input="pred `🌧`\r\nfact `🌧` ∧ Snow\r\n")
    (diagnostic,) = entry["diagnostics"]
    assert [diagnostic[key] for key in ("code", "line", "column", "end_line", "end_column")] == [
        "undeclared-name",
        2,
        12,
        2,
        16,
    ]
    assert (entry["path"], entry["results"]) == ("<stdin>", [])


def test_json_results(folder):
    (result,) = check_json("good.logic")[0]["results"]
    assert [result[key] for key in ("name", "answer", "expected", "premises")] == ["q", "true", "true", ["f1"]]


def test_text_shows_the_source_line():
    assert run("logic-check", "-", input="pred Lives(Thing)\nfact\tLives").stdout == (
        "error[arity]: Wrong number of arguments\n"
        "  ┌─ <stdin>:2:6\n"
        "2 │ fact Lives\n"
        "  │      ^^^^^\n"
        "Expected 1 argument for `Lives`, found 0.\n"
        "Hint: It is declared as `pred Lives(Thing)`.\n"
        "\n"
        "Checked 1 file: 1 error.\n"
    )


def test_colour_follows_the_environment(folder):
    forced = {**os.environ, "FORCE_COLOR": "1", "TERM": "xterm"}
    assert "32m" in run("logic-check", "good.logic", env=forced).stdout
    assert "32m" not in run("logic-check", "good.logic", env={**forced, "NO_COLOR": "1"}).stdout


def test_users_text_stays_text_in_every_format(folder):
    text, github, sarif, junit = (
        run("logic-check", "wrong.logic", "--format", name).stdout for name in ("text", "github", "sarif", "junit")
    )
    assert "\x1b" not in text + github + junit
    assert "[bold]{0}" in text
    (annotation,) = github.splitlines()
    assert annotation.startswith("::error file=wrong.logic,line=5,endLine=5,col=10,endColumn=15,title=expectation::")
    assert "&%250A" in annotation
    assert r"{{0}}\[x\](1)" in json.loads(sarif)["runs"][0]["results"][0]["message"]["text"]
    assert "</script><![CDATA[&" in ElementTree.fromstring(junit).find(".//failure").text


@pytest.mark.parametrize(
    "command",
    [f"logic-check --format {name}" for name in ("text", "json", "github", "sarif", "junit")]
    + ["logic solve", "logic solve --format json", "logic plan --dry-run", "logic fmt --check"],
)
@needs_posix
def test_no_output_gives_a_log_a_command(tmp_path, command):
    (folder := tmp_path / "##[error]").mkdir()
    (folder / "logic.toml").write_text("model = 'mine'")
    (folder / "::error::##[group].logic").write_text("fact  Missing\n  ::: ::error::x ##[error]x\nfact `::error::y`")
    (folder / "label.logic").write_text(
        "pred `##[error]`\nfact `::error::z`: `##[error]`  ::: ###[error] ##vso[task.complete]\n"
        "query `::error::q`: `##[error]`\n  expect false"
    )
    done = run(*command.split(), folder.name, cwd=tmp_path)
    log = done.stdout + done.stderr
    assert "error]" in log.replace("\\]", "]") or "error%5D" in log
    assert "##[" not in log and "##vso[" not in log
    assert not re.search(r"^\s*::(?!:|(error|warning|notice) file=)", log, re.MULTILINE)


@pytest.mark.parametrize("has_git", [True, False])
def test_annotations_and_sarif_name_a_file_from_the_root_of_its_repository(tmp_path, monkeypatch, has_git):
    (rules := tmp_path / "repository/rules").mkdir(parents=True)
    (rules / "main.logic").write_text('include "../base.logic"')
    (rules.parent / "base.logic").write_text("fact Missing")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path if has_git else rules.parent))
    if has_git:
        (rules.parent / ".git").mkdir()
    for cwd, path in [(rules, "main.logic"), (rules, rules / "main.logic"), (tmp_path, "repository/rules")]:
        github, sarif = (run("logic-check", path, "--format", name, cwd=cwd).stdout for name in ("github", "sarif"))
        assert github.startswith("::error file=rules/main.logic,")
        assert re.findall(r'"uri": "(.*?)"', sarif) == ["rules/main.logic", "base.logic"]
    piped = run("logic-check", "-", "--format", "github", cwd=rules, input="fact Missing")
    assert piped.stdout.startswith("::error file=<stdin>,")


def test_the_workflows_and_the_recipe_use_no_action_that_runs_on_node_20():
    first_on_node_24 = {"checkout": 5, "setup-python": 6, "setup-node": 5, "setup-micromamba": 3}
    first_on_node_24 |= {"upload-artifact": 6, "download-artifact": 7}
    for file in (ROOT / "docs/reference/ci.md", *ROOT.glob(".github/workflows/*")):
        uses = re.findall(r"uses: \S+/(\S+)@v(\d+)", file.read_text())
        assert uses and all(int(version) >= first_on_node_24[action] for action, version in uses)


def test_each_sarif_rule_has_help(folder):
    (only,) = json.loads(run("logic-check", "good.logic", "--format", "sarif").stdout)["runs"]
    helps = {rule["id"]: rule["help"]["text"] for rule in only["tool"]["driver"]["rules"]}
    assert all(helps.values())
    assert "\n    fact " in helps["arity"]


def test_junit_has_a_case_for_each_question(folder):
    root = ElementTree.fromstring(run("logic-check", ".", "--format", "junit", "--strict").stdout)
    failed = [
        (case.get("classname"), case.get("name")) for case in root.iter("testcase") if case.find("failure") is not None
    ]
    assert failed == [("doubtful.logic", "(diagnostics)"), ("wrong.logic", "q")]
    assert (root.get("tests"), root.get("failures")) == ("5", "2")


def test_shards_split_the_files(folder):
    shards = [[entry["path"] for entry in check_json(".", "--shard", part)] for part in ("1/2", "2/2")]
    assert shards == [["doubtful.logic", "wrong.logic"], ["good.logic"]]


@pytest.fixture
def nested(folder):
    """`doubtful.logic` twice: the inner one is checked strictly, and not solved."""
    (folder / "wrong.logic").unlink()
    (folder / "inner").mkdir()
    (folder / "inner/logic.toml").write_text("strict = true\nsolve = false\n")
    (folder / "inner/doubtful.logic").write_text(DOUBTFUL + "query q: Rain\n")
    (folder / "link.logic").symlink_to("inner/doubtful.logic")
    return folder


@pytest.mark.parametrize("paths", ["inner", "inner/doubtful.logic good.logic", "link.logic good.logic", "."])
def test_a_file_gets_its_nearest_settings_whatever_else_is_given(nested, paths):
    done = run("logic-check", *paths.split(), "--format", "json")
    solved = {entry["path"] for entry in json.loads(done.stdout)["files"] if entry["results"]}
    assert (done.returncode, solved) == (1, set() if paths == "inner" else {"good.logic"})


def test_junit_fails_only_the_files_that_are_strict(nested):
    root = ElementTree.fromstring(run("logic-check", "inner", "doubtful.logic", "--format", "junit").stdout)
    assert [suite.get("failures") for suite in root] == ["1", "0"]


def test_settings_do_not_reach_a_file_outside_their_folder(nested):
    assert run("logic-check", "../doubtful.logic", cwd="inner").returncode == 0
    (nested / "inner/doubtful.logic").write_text(GOOD)
    assert run("logic-check", "inner", "doubtful.logic").returncode == 0


@pytest.mark.parametrize("command", ["solve", "plan", "replan", "translate"])
def test_each_command_reads_nested_settings(nested, command):
    (nested / "inner/logic.toml").write_text("timeout = 0")
    done = run("logic", command, ".")
    assert (done.returncode, "inner/logic.toml: `timeout`" in done.stderr) == (2, True)


def test_flags_beat_variables_which_beat_the_file(folder):
    (folder / "pyproject.toml").write_text("[tool.logic]\nstrict = true\n")
    relaxed = {**os.environ, "LOGIC_STRICT": "false"}
    assert run("logic-check", "doubtful.logic").returncode == 1
    assert run("logic-check", "doubtful.logic", env=relaxed).returncode == 0
    assert run("logic-check", "doubtful.logic", "--strict", env=relaxed).returncode == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [("timout = 3", "Did you mean `timeout`?"), ("jobs = 'many'", "whole number"), ("strict =", "line 1")],
)
def test_bad_settings_name_the_file_and_the_cause(folder, text, words):
    (folder / "logic.toml").write_text(text + "\n")
    done = run("logic-check", ".")
    assert done.returncode == 2
    assert "logic.toml" in done.stderr
    assert words in done.stderr


@needs_posix
def test_fmt_rewrites_in_place_and_keeps_the_mark_the_line_ends_the_mode_and_links(folder):
    target = folder / "messy.logic"
    target.write_bytes(b"\xef\xbb\xbfpred  P\r\nfact P&&P # why\r\n")
    target.chmod(0o640)
    (folder / "link.logic").symlink_to(target)
    assert run("logic", "fmt", "link.logic", "--check").returncode == 1
    assert run("logic", "fmt", "link.logic", "--ascii").returncode == 0
    assert target.read_bytes() == b"\xef\xbb\xbfpred P\r\nfact P and P  # why\r\n"
    assert (target.stat().st_mode & 0o777, (folder / "link.logic").is_symlink()) == (0o640, True)
    assert run("logic", "fmt", "link.logic", "--check").returncode == 0
