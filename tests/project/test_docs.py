"""The manual's examples run, and its links lead somewhere."""

import os
import re
import runpy
import shutil
import subprocess

import pytest

from logic_grammar import limits, syntax
from logic_grammar.document import parse
from logic_grammar.words import KEYWORDS
from support import BIN, ROOT, answers, codes, run, solved

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*/*.md"))]


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


def fences(text):
    """Each fenced block's language, what it does to which file, and its text."""
    return re.findall(r'^```(\w+)(?: ([\w-]+)="(.*?)")?\n(.*?)^```$', text, re.MULTILINE | re.DOTALL)


def run_transcript(transcript, folder):
    """Each `$` command prints what follows it, where `…` stands for anything."""
    if os.name != "posix":
        pytest.skip("the manual shows a POSIX shell")
    environment = {**os.environ, "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", transcript, re.MULTILINE):
        output = subprocess.run(
            command,
            shell=True,
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        ).stdout
        output = re.sub(r"(?m)^\w+: \d+ of \d+\n", "", output)
        pattern = ".*".join(re.escape(piece.strip("\n")) for piece in shown.split("…"))
        assert re.fullmatch(pattern, output.strip("\n"), re.DOTALL), f"$ {command}\n{output}"


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/guides/puzzles.md",
        "docs/guides/policies.md",
        "docs/reference/proofs.md",
        "docs/reference/grading.md",
        "docs/guides/research.md",
        "docs/reference/audit.md",
        "docs/reference/english.md",
        "docs/reference/import.md",
        "docs/reference/plans.md",
        "docs/reference/rule-sets.md",
        "docs/reference/doubts.md",
        "docs/guides/teaching.md",
        "docs/guides/agents.md",
    ],
)
def test_a_reader_who_follows_along_sees_what_is_shown(page, tmp_path):
    blocks = fences(text_of(page))
    assert any(language == "console" for language, *_ in blocks)
    for language, action, name, text in blocks:
        if language == "console":
            run_transcript(text, tmp_path)
        elif action:
            old = "" if action == "title" else (tmp_path / name).read_text(encoding="utf-8")
            new = old.replace(text, "") if action == "remove-from" else f"{old}\n{text}".lstrip()
            (tmp_path / name).write_text(new, encoding="utf-8")


def test_what_the_readme_says_to_try_works(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    commands = re.findall(r"\| `(logic \w+ examples/.*?)` \|", text_of("README.md"))
    assert [run(*command.split(), cwd=tmp_path).returncode for command in commands] == [0, 0, 0, 0]


def test_the_table_of_cases_gives_what_is_shown():
    run_transcript(fences(text_of("docs/reference/cases.md"))[0][3], ROOT / "examples")


@pytest.mark.parametrize("page", [page for page in PAGES if page.name != "diagnostics.md"], ids=lambda page: page.name)
def test_logic_in_the_manual_parses(page):
    texts = [text for language, _, _, text in fences(text_of(page)) if language == "logic"]
    assert not [
        block.text for text in texts for block in parse(text).blocks if isinstance(block.statement, syntax.Broken)
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text_of(page), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", text_of(target))
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert [
        page.name for page in PAGES[1:] if f"(docs/{page.parent.name}/{page.name})" not in text_of("README.md")
    ] == []


def test_the_language_page_has_a_sound_example_and_all_keywords():
    page = text_of("docs/reference/language.md")
    report = solved(fences(page)[0][3])
    assert (codes(report), report.results[0].answer) == ([], "true")
    assert set(re.search(r"The keywords are `(.*?)`", page, re.DOTALL)[1].split()) == KEYWORDS


@pytest.mark.parametrize("page", ["docs/reference/rule-sets.md", "docs/reference/numbers.md"])
def test_whole_examples_give_their_expected_answers(page):
    reports = [solved(text) for language, _, _, text in fences(text_of(page)) if language == "logic"]
    assert reports and all(report.results and not codes(report) for report in reports)


def test_the_semantics_differ_as_the_language_page_says():
    asked = "pred Rain\npred Wet\nrule Rain -> Wet\n"
    asked += "query a: Wet\nquery b: Rain\n  given not Wet\nquery c: Wet\n  given Rain"
    columns = [answers(f"semantics {name}\n{asked}").values() for name in ("classical", "closed", "rules")]
    rows = ["".join(f" `{answer}` |" for answer in row) for row in zip(*columns, strict=True)]
    assert re.search(".*\n.*".join(map(re.escape, rows)), text_of("docs/reference/language.md"))


def test_the_stated_limits_are_the_real_ones():
    values = {name: value for name, value in vars(limits).items() if name.startswith("MAX_")}
    values["MAX_FILE_BYTES"] //= 2**20
    assert [name for name, value in values.items() if f"| {value:,}" not in text_of("docs/reference/limits.md")] == []


def test_the_api_examples_run():
    scope = {}
    for language, _, _, code in fences(text_of("docs/reference/api.md")):
        if language == "python":
            exec(code, scope)
    assert "reward" in scope


def test_the_examples_give_their_expected_answers_with_no_warning():
    done = run("logic-check", ROOT / "examples", "--strict")
    assert done.returncode == 0, done.stdout


def test_the_typescript_of_a_result_is_made_from_the_python_records():
    script = runpy.run_path(str(ROOT / "vscode-extension/make_records.py"))
    assert script["TARGET"].read_text(encoding="utf-8") == script["typescript"](), "run `make docs`"
