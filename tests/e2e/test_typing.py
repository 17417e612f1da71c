"""Key by key, with pauses: text that is inserted in one piece never meets the list of suggestions."""

import pytest
from playwright.sync_api import expect

from e2e.workbench import write

pytestmark = pytest.mark.e2e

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


def test_what_is_typed_is_what_is_written_and_tab_takes_a_suggestion(vscode):
    code = vscode({"new.logic": ""})
    expect(code.status).to_contain_text("no questions", ignore_case=True)
    code.editor.click()
    code.type_keys(TYPED.replace("  A: Q\n  ", "A: Q\n"))  # Enter indents the lines of a choice.
    code.wait_for_text(TYPED)

    code.type_keys("fa")
    expect(code.suggestions.filter(has_text="fact f1").first).to_be_visible()
    code.keys.press("ArrowDown")
    code.keys.press("Tab")
    code.type_keys("pet(ann) != dogf")
    # The list may still be that of `dog`, which has `dogfish` in second place.
    expect(code.suggestions.and_(code.page.locator(".focused"))).to_contain_text("dogfish")
    code.keys.press("Tab")
    code.wait_for_text(f"{TYPED}fact f1: pet(ann) != dogfish")


def test_the_first_action_is_the_one_that_helps(vscode):
    code = vscode({"new.logic": ""})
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


def test_the_includers_of_a_renamed_file_are_saved_unless_they_have_changes_of_the_user_s(vscode):
    includer = 'include "base.logic"\nquery q: Rain\n'
    files = {"edited.logic": includer, "base.logic": "pred Rain\nfact Rain\n"}
    code = vscode(files, {"files.autoSave": "off", "files.refactoring.autoSave": False})
    expect(code.line("query q")).to_contain_text("⇒ true")
    code.go_to_end_of("query q")
    code.type("  # unsaved")
    write(code.folder, {"closed.logic": includer})
    code.explorer_item("base.logic").click()
    code.keys.press("F2")
    code.type_keys("weather\n")
    code.page.get_by_role("dialog").get_by_role("button", name="OK").click()
    code.wait_until(lambda: (code.folder / "closed.logic").read_text() == includer.replace("base", "weather"))
    code.open("edited.logic")
    expect(code.line("include")).to_contain_text("weather.logic")
    assert code.text == includer
