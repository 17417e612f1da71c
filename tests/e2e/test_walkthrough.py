"""A newcomer who does as the walkthrough says."""

import pytest
from playwright.sync_api import expect

from support import ROOT

pytestmark = pytest.mark.e2e

PAGES = ROOT / "vscode-extension" / "walkthrough"


def example_in(page):
    """The text of the page's first block of code."""
    return (PAGES / page).read_text(encoding="utf-8").split("```")[1].partition("\n")[2]


def test_each_step_is_ticked_once_it_is_done(vscode):
    code = vscode({"fees.logic": example_in("rules.md")})
    steps = code.page.locator(".getting-started-step")
    expect(code.line("query to_pay")).to_contain_text("⇒")

    def open_walkthrough():
        """The first time, VS Code may put its own walkthrough in the place of the chosen one."""
        code.command("Welcome: Open Walkthrough")
        code.page.locator(".quick-input-list .monaco-list-row", has_text="logiclang").click(timeout=20_000)

    code.repeat(open_walkthrough, steps.get_by_text("Audit a rule set"))
    code.command("Logic: Open an Example")
    code.lens("true ✓ · Show proof").click()
    expect(code.panel.locator(".steps")).to_be_visible()
    code.lens("Show plan").click()
    expect(code.panel.locator(".matrix")).to_be_visible()
    code.go_to_end_of("fact two")
    code.type("\n::: Ben sings.")
    code.code_action("Translate from English")
    expect(code.line("query q2")).to_contain_text("⇒ true")

    code.open("fees.logic")
    expect(code.line("query to_pay")).to_contain_text("⇒")
    code.command("Logic: Audit the Rules")
    expect(code.notification("The audit has 1 finding")).to_be_visible()
    code.go_to_end_of("rule debtors")
    code.code_action("override")
    expect(code.editor.locator(".squiggly-warning")).to_have_count(0)
    code.command("Logic: Run a Table of Cases")
    code.page.locator(".quick-input-list .monaco-list-row", has_text="A new table").click()
    code.answer_prompt(str(code.folder / "fees.csv"), suggestion="fees.csv")
    header, rows = example_in("cases.md").split("\n", 1)
    code.go_to_end_of(header)
    code.type(f"\n{rows}")
    expect(code.panel.locator("main:not(.stale)").get_by_role("row", name="Ben")).to_contain_text("5")

    code.repeat(open_walkthrough, steps.get_by_text("Audit a rule set"))
    expect(steps).to_have_count(6)
    expect(steps.locator(".complete")).to_have_count(6)
