import json
import os
import re
import shutil

import pytest

from logic_engine.evaluation.page import render_page
from logic_engine.evaluation.rows import EvaluationRow, write_rows
from logic_engine.evaluation.summary import Share, summarize
from support import run

HOSTILE = '</pre></summary><script>document.title = "x"</script><img src=x>\x1b[2J'


@pytest.fixture
def runs(tmp_path):
    def row(number, outcome, method="default", **keys):
        return EvaluationRow(dataset=HOSTILE, id=f"n{number}", outcome=outcome, run={"method": method}, **keys)

    wrong = {"answer": "B", "label": "A", "ran": True, "checked": True, "failure": "wrong-answer"}
    rows = [
        row(1, "right", answer="A", ran=True, checked=True, depth=0, visited=2, calls=3, prompt_tokens=50),
        row(2, "right", answer="A", backup=True, depth=1, visited=5),
        row(3, "wrong", **wrong, depth=1, warnings=["english-mismatch"]),
        row(HOSTILE, "wrong", **wrong, logic=f"::: {HOSTILE}\n", log=[HOSTILE], file='/a "b/c.logic'),
        row(5, "no answer", failure="untranslated"),
        row(6, "unlabelled", answer="A", ran=True, checked=True),
    ]
    write_rows(tmp_path / "one.jsonl", rows)
    write_rows(tmp_path / "two.jsonl", [row(1, "right", "cot", ran=True)])
    return tmp_path / "one.jsonl", tmp_path / "two.jsonl"


@pytest.mark.parametrize(
    ("right", "total", "interval"), [(81, 263, (0.2553, 0.3662)), (0, 20, (0, 0.1611)), (29, 29, (0.8830, 1))]
)
def test_wilson_s_interval(right, total, interval):
    assert Share(right, total).interval == pytest.approx(interval, abs=1e-4)


def test_the_figures(runs):
    first, second = json.loads(run("logic", "eval", "--compare", *runs, runs[0], "--format", "json").stdout)["runs"]
    wanted = {"problems": 6, "accuracy": 2 / 5, "ran": 4 / 6, "accuracy_when_ran": 1 / 3, "silently_wrong": 1}
    wanted |= {"unchecked": 1, "mean_visited": 3.5, "calls": 3, "failures": {"wrong-answer": 2, "untranslated": 1}}
    assert {key: first[key] for key in wanted} == wanted and second["name"] == "cot, no model"
    assert [tuple(each.values()) for each in first["by_depth"]] == [(0, 1, 1), (1, 1, 2), (None, 0, 2)]
    text = run("logic", "eval", "--compare", runs[0]).stdout
    assert "40.0% (2/5)" in text and "\x1b" not in text


def test_the_page_says_why_an_answer_is_wrong(records, evaluate, tmp_path):
    told = {"context": "Pip is a wren. Every wren is small.", "answer": "B"}
    odd = {**told, "context": "Pip is a wren. Most wrens usually sing."}
    data = records(
        told | {"question": "Pip is small."}, told | {"question": "Pip is red."}, odd | {"question": "Pip sings."}
    )
    evaluate(data, "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert "The solver answers `true`.\n`Small(pip)` follows from" in page
    assert "`Red(pip)` does not follow. Here the premises are true" in page
    assert "Not translated: “Most wrens usually sing.”: " in page


def test_the_lines_that_a_log_cites_are_those_of_the_listing():
    logic = "pred P\nquery q: P\n  expect true\nquery r: Q\n"
    log = ["Line 1, unused: one.", "Line 3, undeclared: two."]
    row = EvaluationRow(
        dataset="d", id="n", outcome="no answer", failure="static-error", logic=logic, log=log, run={"method": "m"}
    )
    page = render_page(summarize([row]), {})
    assert re.findall(r'<mark data-line="(\d)">(.*)', page) == [("1", "pred P"), ("4", "query r: Q")]
    assert "Line 1, unused: one.\nLine 4, undeclared: two." in page


def test_the_page_in_a_browser(runs, tmp_path):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        assert not os.environ.get("CI"), "Chromium is missing."
        pytest.skip("needs Chromium")
    from playwright.sync_api import sync_playwright

    run("logic", "eval", "--compare", *runs, "--html", tmp_path / "page.html")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        page, loaded = browser.new_page(), []
        page.on("request", lambda request: loaded.append(request.url))
        page.goto((tmp_path / "page.html").as_uri())
        assert (page.title(), len(loaded), page.locator("script, img").count()) == ("logic eval", 1, 0)
        part, whole = (bar.bounding_box()["width"] for bar in page.locator(".plot rect.right").all())
        assert part / whole == pytest.approx(0.4, abs=0.01)
        file = page.locator("pre", has_text="::: </pre>")
        assert not file.is_visible()
        page.get_by_text("no model: 1 label").click()
        page.locator("summary", has_text="silently wrong").click()
        assert file.is_visible() and file.text_content() == f"::: {HOSTILE}\n"
        assert page.get_by_text("Open in VS Code").get_attribute("href") == "vscode://file/a%20%22b/c.logic"
        with page.expect_download() as saving:
            page.get_by_text("Save the file").click()
        assert saving.value.path().read_text() == f"::: {HOSTILE}\n"


def test_sets_that_share_a_name_and_ids_lose_no_row_in_one_report(evaluate, records):
    told = {"context": "Pip is a wren.", "answer": "A"}
    runs = [evaluate(records(told | {"question": claim})) for claim in ("Pip is a wren.", "Pip is not a wren.")]
    (summary,) = summarize([*runs[0], *runs[1], *runs[0]])
    assert summary.accuracy == (1, 2)
