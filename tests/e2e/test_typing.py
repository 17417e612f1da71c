"""Key by key, with pauses: text that is inserted in one piece never meets the list of suggestions."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.e2e

PLAIN = "::: Every poet is curious.\n::: Ada is a poet.\nquery q ::: Ada is curious.\n"
TYPED = """\
pred P
pred Q
pred R
sort Plan
sort Pet = {cat, dog, dogfish}
const ann: Plan
func pet(Plan): Pet  ::: the pet of {1}
fact f: pet(ann) != cat
fact g: pet(ann) = dog
assume a: P
rule r: P -> Q
query q: Q or R
  expect true
choice c
  A: Q
  expect A
func fee(Pet): Real
closed pred Free(Pet)
rule usual: forall x. fee(x) = 12.5
rule free overrides usual: forall x. Free(x) -> fee(x) = 1/3
query v: value fee(cat)
  expect 12.5
query w: minimum fee(dog) / 2
  given Free(dog)
query last: Q
"""


def first_action(code, title):
    """Ctrl+. and Enter, as one does without reading the menu."""
    rows = code.page.locator(".action-widget .monaco-list-row")

    def ask():
        code.keys.press("Escape")
        code.keys.press("Control+.")

    code.repeat(ask, rows.filter(has_text=title).first)
    code.keys.press("Enter")


def test_what_is_typed_is_what_is_written_and_tab_takes_a_suggestion(shared_vscode):
    code = shared_vscode({"typed.logic": ""})
    expect(code.status).to_contain_text("no questions", ignore_case=True)
    code.editor.click()
    code.type_keys(TYPED.replace("  A: Q\n  ", "A: Q\n"))  # Enter indents the lines of a choice.
    code.wait_for_text(TYPED)

    code.type_keys("fa")
    expect(code.suggestions.filter(has_text="fact f1").first).to_be_visible()
    code.keys.press("ArrowDown")
    code.keys.press("Tab")
    code.type_keys("pet(ann) != dogf")

    def retype():
        """On a slow machine the reply that closes the list, as `dog` is a whole word, can come after the `f`."""
        code.keys.press("Backspace")
        code.page.wait_for_timeout(700)
        code.type_keys("f")

    code.repeat(retype, code.suggestions.and_(code.page.locator(".focused")).filter(has_text="dogfish"))
    code.keys.press("Tab")
    code.wait_for_text(f"{TYPED}fact f1: pet(ann) != dogfish")


def test_the_first_action_is_the_one_that_helps(shared_vscode):
    code = shared_vscode({"helped.logic": ""})
    expect(code.status).to_contain_text("no questions", ignore_case=True)
    code.editor.click()
    code.type("Ada sings. Everyone who sings is happy.\n")
    first_action(code, "Translate from English")
    code.wait_until(lambda: "Sings(ada)" in code.text, lambda: code.text)

    code.keys.press("Control+End")
    code.type_keys("::: Ben sings.")
    first_action(code, "Translate from English")
    code.wait_until(lambda: "Sings(ben)" in code.text, lambda: code.text)

    code.keys.press("Control+End")
    code.type_keys("\nconst cal: Thing\nquery q: Happy(cap)")
    first_action(code, "Change to `cal`")
    expect(code.line("query q")).to_contain_text("⇒ unknown")
    first_action(code, "Assume")
    expect(code.line("query q")).to_contain_text("⇒ true")
    first_action(code, "Accept as a fact")
    code.wait_until(lambda: "fact a1: Sings(cal)  ::: Cal sings.\n" in code.text, lambda: code.text)


def test_english_is_translated_with_no_model_in_one_undoable_edit(shared_vscode):
    code = shared_vscode({"poets.logic": PLAIN})
    code.go_to_end_of("Ada is a poet")
    code.code_action("Translate the whole file")
    expect(code.line("query q")).to_contain_text("⇒ true")
    code.keys.press("Control+Z")
    expect(code.line("(")).to_have_count(0)
    expect(code.status).to_contain_text("3 warnings")

    code.code_action("Translate from English")
    expect(code.line("Ada is a poet")).to_contain_text("Poet(ada)")
    expect(code.line("Every poet")).not_to_contain_text("forall")

    code.keys.press("Control+End")
    names = ("Ben", "Cy", "Dora", "Eve", "Finn", "Gus", "Hal", "Ida", "Jo", "Kim", "Lou", "Max", "Ned")
    code.type(" ".join(f"{name} is a poet." for name in names))
    scrolled = code.editor.locator(".lines-content")
    expect(scrolled).not_to_have_css("left", "0px")
    code.command("Logic: Translate from English")
    expect(code.line("Ben is a poet")).to_contain_text("Poet(ben)")
    expect(scrolled).to_have_css("left", "0px")

    code.keys.press("Control+End")
    code.type("\n::: Most [poets](command:logic.showLog) rhyme.")
    code.code_action("Translate from English")
    code.press_button("left 1 as English", "Show Details")
    details = code.page.locator(".monaco-dialog-box .dialog-message-container")
    expect(details).to_contain_text("command:logic.showLog")
    expect(details.locator("a")).to_have_count(0)
    code.keys.press("Escape")


def test_the_first_fix_for_a_name_that_is_not_declared_leads_to_the_right_answer(shared_vscode):
    pets = "sort Pet = {cat, dog}\nconst ann: Thing\nfunc pet(Thing): Pet\nquery dog_owner: pet(ann) = dog\n"
    code = shared_vscode({"fixes.logic": f"{pets}fact pet(ann) = fish\n"})
    code.go_to_end_of("= fish")
    first_action(code, "Add `fish` to `Pet`")
    expect(code.line("query dog_owner")).to_contain_text("⇒ false")

    code.keys.press("Control+End")
    code.type("const net: Real\nfact net = 9.99\nfact net * 1.2 = gross")
    first_action(code, "gross: Real")
    code.type("\nquery total: value gross")
    expect(code.line("query total")).to_contain_text("⇒ 11.988")


def test_a_table_is_typed_mended_at_its_cell_aligned_and_marked_by_a_proof(shared_vscode):
    names = "sort Zone = {local, abroad}\nconst zone: Zone\nconst weight, price: Real\n"
    code = shared_vscode({"table.logic": names})
    expect(code.status).to_contain_text("no questions")
    code.editor.click()
    code.keys.press("Control+End")
    rows = "| zone | weight || price |\n| local | <= 2 || 3.5 |\n| abrod | - || 9 |\n"
    code.type_keys(f"table postage\n{rows}default weight = 1\nquery q: value price\n  given zone = abroad")
    code.wait_until(lambda: code.text.endswith("\nquery q: value price\n  given zone = abroad"), lambda: code.text)
    expect(code.status).to_contain_text("1 error")
    code.line("abrod").get_by_text("abrod").click()

    def is_at_the_cell():
        mark, cell = code.errors.first.bounding_box(), code.line("abrod").get_by_text("abrod").bounding_box()
        return mark and cell and cell["x"] - 1 <= mark["x"] and mark["width"] <= cell["width"] + 1

    code.wait_until(is_at_the_cell)
    first_action(code, "Change to `abroad`")
    expect(code.line("query q")).to_contain_text("⇒ 9")

    code.command("Format Document")
    table = "  | zone   | weight || price |\n  | local  | <= 2   || 3.5   |\n  | abroad | -      || 9     |\n"
    code.wait_until(lambda: f"table postage\n{table}default weight" in code.text, lambda: code.text)
    assert code.colour_of("table postage", "table") == code.colour_of("default weight", "default")
    assert code.colour_of("table postage", "table") == code.colour_of("query q", "query")

    code.lens("9 · Show").click()
    code.jump_from_panel(code.panel.locator("main:not(.stale)").get_by_role("button", name="postage row 2").first, 7)

    code.keys.press("Control+End")
    code.type_keys("\nclosed sort Bag\nquery n: value count(b: Bag. true)\n  given x, y: Bag", pause=0.2)
    expect(code.line("query n")).to_contain_text("⇒ 2")
    assert code.colour_of("closed sort", "closed") == code.colour_of("query q", "query")


def test_the_includers_of_a_renamed_file_are_saved_unless_they_have_changes_of_the_user_s(vscode):
    includer = 'include "base.logic"\nquery q: Rain\n'
    files = {"edited.logic": includer, "closed.logic": includer, "base.logic": "pred Rain\nfact Rain\n"}
    code = vscode(files, {"files.autoSave": "off", "files.refactoring.autoSave": False})
    expect(code.line("query q")).to_contain_text("⇒ true")
    code.go_to_end_of("query q")
    code.type("  # unsaved")
    code.explorer_item("base.logic").click()
    code.keys.press("F2")
    code.page.locator(".explorer-folders-view input").fill("weather.logic")
    code.keys.press("Enter")
    code.page.get_by_role("dialog").get_by_role("button", name="OK").click()
    code.wait_until(lambda: (code.folder / "closed.logic").read_text() == includer.replace("base", "weather"))
    code.open("edited.logic")
    expect(code.line("include")).to_contain_text("weather.logic")
    assert code.text == includer
