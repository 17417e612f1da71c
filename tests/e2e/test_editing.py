"""Answers and the panel, in one shared editor."""

import re

import pytest
from playwright.sync_api import expect

from support import ROOT

pytestmark = pytest.mark.e2e

EXAMPLE = (ROOT / "vscode-extension" / "walkthrough" / "example.logic").read_text(encoding="utf-8")
PLAN = """\
const ada: Thing
pred Sings(Thing)
pred Happy(Thing)
pred Kind(Thing)
fact f1: Sings(ada)
rule r1: forall x. Sings(x) -> Happy(x)
rule r2: forall x. Happy(x) -> Kind(x)
query q1: Kind(ada)

plan p1 for q1
  s1: Happy(ada) by f1, r1
  s2: Kind(ada) by r2
  matrix
    s1: 0 0
    s2: 0 0
"""


def test_a_mistake_is_marked_and_fixed_and_the_new_answer_has_a_proof(shared_vscode):
    code = shared_vscode({"ada.logic": EXAMPLE})
    expect(code.line("query q2")).to_contain_text("⇒ unknown")
    expect(code.status).to_contain_text("2 of 2 answered")

    code.go_to_end_of("rule r2")
    code.type("\nfact f2: Snigs(ben)")
    expect(code.errors).to_have_count(1)
    expect(code.status).to_contain_text("1 error, no answers")
    expect(code.line("query q2")).not_to_contain_text("⇒")

    code.code_action("Change to `Sings`")
    expect(code.errors).to_have_count(0)
    expect(code.line("query q2")).to_contain_text("⇒ true")

    code.lens("true · Show proof").click()
    code.panel.get_by_role("button", name="Graph").click()
    expect(code.panel.locator(".card:not(.premise) > .formula")).to_have_text(["Happy(ben)", "Kind(ben)"])
    expect(code.panel.locator("svg .head")).to_have_count(4)
    code.panel.locator(".card", has_text="Happy(ben)").click()
    expect(code.page.locator('[id="status.editor.selection"]')).to_contain_text("Ln 8,")


def test_stepping_by_keyboard_fills_in_the_grid_and_highlights_the_clue(shared_vscode):
    race = "sort Place = 1..3\nconst ana, ben, cy: Place\nfact places: distinct(ana, ben, cy)\n"
    code = shared_vscode({"race.logic": race + "fact c1: ana = 2\nfact c2: ben < ana\nquery q: cy = 3\n"})
    code.lens("true · Show proof").click()
    expect(code.panel.locator("main:not(.stale) figure td")).to_have_text(["ben", "ana", "cy"])
    code.panel.locator(".steps .number").first.click()
    code.keys.press("ArrowDown")
    # The second step is `ben != 3`.
    expect(code.panel.locator(".stepper td")).to_have_text(["ben / cy", "ana", "cy?"])
    highlight = code.editor.locator(".view-overlays [class*=TextEditorDecorationType]")

    def is_on_the_clue():
        # What the editor is drawing anew has no box.
        mark, clue = highlight.bounding_box(), code.line("fact c2").bounding_box()
        return mark and clue and mark["y"] == clue["y"]

    code.wait_until(is_on_the_clue)


def test_in_a_narrow_window_each_step_s_box_comes_into_view_and_the_grid_stays_there(shared_vscode):
    colours = ("aquamarine_door", "terracotta_door", "periwinkle_door")
    columns = [colours, *([f"{kind}_number_{n}" for n in "abc"] for kind in ("lodger", "parakeet"))]
    lines = [f"const {', '.join(each)}: House\nfact distinct({', '.join(each)})" for each in columns]
    clues = "fact parakeet_number_a = 2\nfact parakeet_number_b < parakeet_number_a\n"
    question = "query q: parakeet_number_c = 3\n  given aquamarine_door = 1 <-> lodger_number_b = 2\n"
    code = shared_vscode({"wide.logic": "\n".join(["sort House = 1..3", *lines, clues + question])})
    code.lens("true · Show proof").click()
    with code.narrowed(800):
        expect(code.panel.locator("main:not(.stale) .givens")).to_contain_text("aquamarine_door = 1 <-> lodger")
        expect(code.panel.locator(".givens .whole")).to_have_css("white-space", "nowrap")
        expect(code.panel.locator(".stepper")).to_be_visible()
        for _ in range(2):
            code.panel.get_by_role("button", name="Next step").click()
            expect(code.panel.locator(".stepper mark").first).to_be_in_viewport(ratio=0.99)
        expect(code.panel.locator(".stepper th").first).not_to_be_in_viewport(ratio=0.99)
        expect(code.panel.locator(".legend")).to_contain_text("parakeet_number_c? is all that is left")


def test_the_panel_shows_countermodels_and_follows_the_text(shared_vscode):
    hostile = "<img src=x onerror=alert(1)></script>"
    code = shared_vscode(
        {
            "main.logic": f'include "base.logic"\nquery q: Kind(ben)  ::: {hostile} 😀\n',
            "base.logic": "const ada, ben: Thing\npred Kind(Thing)\nfact f1: Kind(ada)\n",
        }
    )
    code.lens("Show countermodel").click()
    expect(code.panel.locator(".subject")).to_contain_text(hostile)
    expect(code.panel.locator("img")).to_have_count(0)
    expect(code.panel.locator("table").first.get_by_role("row", name="ben")).to_contain_text("no")

    code.go_to_end_of("include")
    code.type("\nfact ada = ben")
    expect(code.panel.locator(".answer")).to_have_text("true")
    code.type(" and")
    expect(code.panel.locator("main")).to_contain_text("error")
    expect(code.panel.locator(".answer")).to_have_count(0)
    code.type(" true")

    code.panel.locator("main:not(.stale) .steps button", has_text="f1").first.press("Enter")
    expect(code.page.locator(".tab.active").first).to_contain_text("base.logic")


def test_what_is_missing_is_assumed_by_a_click_and_taken_back_by_undo(shared_vscode):
    code = shared_vscode({"missing.logic": EXAMPLE})
    code.lens("Show countermodel").click()
    code.panel.get_by_role("button", name="Assume: Ben sings.").dblclick()
    expect(code.line("assume a1")).to_contain_text("Sings(ben)")
    expect(code.line("query q2")).to_contain_text("⇒ true ⚠")
    expect(code.panel.locator("section")).to_contain_text("With no assumptions, the answer is unknown")
    code.keys.press("Control+Z")
    expect(code.panel.locator(".answer")).to_have_text("unknown")
    code.wait_for_text(EXAMPLE)
    expect(code.notifications().filter(has_text="nothing was applied")).to_have_count(0)


def test_a_table_beside_the_file_is_run_explained_on_a_click_and_followed_through_edits(shared_vscode):
    examples = {name: (ROOT / "examples" / name).read_text("utf-8") for name in ("parcels.logic", "parcels.csv")}
    code = shared_vscode(examples)
    page = code.panel.locator("main:not(.stale)")
    laptop = page.get_by_role("row", name="laptop")
    code.go_to_end_of("rule foreign")
    code.command("Logic: Run a Table of Cases")
    expect(laptop).to_contain_text("18 ✓")
    expect(page).to_contain_text("fill in the empty cell weight")

    laptop.get_by_role("button", name="18").click()
    expect(page.locator(".givens")).to_contain_text("zone = abroad")
    code.jump_from_panel(page.get_by_role("button", name="foreign", exact=True).first, 16)
    code.type("zone = abroad -> postage = 19")
    expect(page.locator("h1 .badge")).to_have_text(["19", "expected 18"])
    page.get_by_role("button", name="← parcels.csv").click()
    expect(laptop).to_contain_text("19 ✗")

    (code.folder / "parcels.csv").write_text(examples["parcels.csv"].replace("yes,18", "yes,19"))
    expect(laptop).to_contain_text("19 ✓")


def test_the_panel_keeps_its_question_through_saving_renaming_and_reloading(shared_vscode):
    code = shared_vscode({"notes.txt": "Nothing yet.\n"})
    heading = code.panel.locator("main:not(.stale) h1")
    code.command("Logic: Open an Example")
    code.lens("true ✓ · Show proof").click()
    expect(heading).to_have_text("q1true")

    code.go_to_end_of("fact f1")
    code.keys.press("Control+S")
    code.answer_prompt(str(code.folder / "saved.logic"), suggestion="sort Person")
    expect(code.page.locator(".tab", has_text="saved.logic")).to_be_visible()
    code.jump_from_panel(code.panel.locator("main:not(.stale) .steps button", has_text="r2"), 9)
    expect(code.page.locator(".tab.active").first).to_contain_text("saved.logic")

    code.explorer_item("saved.logic").click()
    code.keys.press("F2")
    code.page.locator(".explorer-folders-view input").fill("moved.logic")
    code.keys.press("Enter")
    expect(code.page.locator(".tab", has_text="moved.logic")).to_be_visible()
    new_name = code.page.locator(".rename-box input")

    def rename():
        code.go_to_end_of("plan p1 for q1")
        code.keys.press("F2")

    expect(heading).to_have_text("q1true")
    code.repeat(rename, new_name)
    new_name.fill("kind")
    code.keys.press("Enter")
    expect(heading).to_have_text("kindtrue")

    code.wait_until(lambda: "query kind" in (code.folder / "moved.logic").read_text(encoding="utf-8"))
    with code.page.expect_navigation():
        code.command("Developer: Reload Window")
    expect(heading).to_have_text("kindtrue")


def test_a_click_on_a_cell_toggles_the_edge_and_the_steps_change_colour(shared_vscode):
    code = shared_vscode({"plan.logic": PLAN})
    code.lens("Show plan").click()
    states, second = code.panel.locator(".step .state"), code.panel.locator(".step").nth(1)
    expect(states).to_have_text(["holds", "missing-prerequisite"])
    expect(second).to_have_class(re.compile("bad"))
    expect(code.panel.locator(".wave")).to_have_count(1)
    red = second.evaluate("card => getComputedStyle(card).backgroundColor")

    code.panel.get_by_label("s1 precedes s2").click()
    mended = PLAN.replace("s1: 0 0", "s1: 0 1")
    code.wait_for_text(mended)
    expect(states).to_have_text(["holds", "holds"])
    expect(second).not_to_have_css("background-color", red)
    expect(code.panel.locator(".wave")).to_have_count(2)
    expect(code.errors).to_have_count(0)

    # From the keyboard, into a cycle and out again: the focus survives each redrawing.
    for key in ("ArrowDown", "ArrowLeft", "Space"):
        code.keys.press(key)
    code.wait_for_text(mended.replace("s2: 0 0", "s2: 1 0"))
    expect(code.panel.locator(".subject")).to_contain_text("cycle")
    expect(states).to_have_text(["in a cycle", "in a cycle"])
    expect(code.panel.locator("button.cyclic, .line.cyclic")).to_have_count(4)
    code.keys.press("Space")
    code.wait_for_text(mended)
    expect(states).to_have_text(["holds", "holds"])

    code.keys.press("Control+Z")
    expect(states).to_have_text(["in a cycle", "in a cycle"])
    code.keys.press("Control+Shift+Z")
    expect(states).to_have_text(["holds", "holds"])


def test_the_quick_fix_replans_and_the_panel_follows(shared_vscode):
    code = shared_vscode({"faulty.logic": PLAN})
    code.lens("Show plan").click()
    expect(code.panel.locator(".answer")).to_have_text("fails")
    code.go_to_end_of("s2: Kind")
    code.code_action("Replan `p1`")
    expect(code.panel.locator(".answer")).to_have_text("holds")
    expect(code.panel.get_by_label("s1 precedes s2")).to_have_text("1")
    code.notification("Replanning made 1 edit").get_by_role("button", name="Show Details").click()
    expect(code.page.locator(".monaco-dialog-box")).to_contain_text("1. AddEdge(s1, s2)")
    code.keys.press("Escape")


def test_enter_leaves_a_statement_after_an_alternative_or_an_empty_line(shared_vscode):
    text = "pred P\nfact P\n  alternative not P"
    code = shared_vscode({"indent.logic": text})
    code.go_to_end_of("alternative")
    code.type_keys("\nchoice c\nA: P\n\nquery q: P", pause=0.2)
    code.wait_until(lambda: code.text.endswith("q: P"), lambda: code.text)
    assert [line for line in code.text.splitlines() if line.strip()][3:] == ["choice c", "  A: P", "query q: P"]


def test_a_workspace_s_settings_take_effect(shared_vscode):
    code = shared_vscode({"settings.logic": EXAMPLE, ".vscode/settings.json": "{}"})
    expect(code.status).to_contain_text("2 of 2 answered")
    (code.folder / ".vscode" / "settings.json").write_text('{"logic.solve": false}')
    expect(code.status).to_contain_text("solving is off")
    (code.folder / ".vscode" / "settings.json").write_text("{}")
    expect(code.status).to_contain_text("2 of 2 answered")
