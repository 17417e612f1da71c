"""Retakes the pictures in docs/images. It runs only when named: `pytest -m e2e tests/e2e/screenshots.py`."""

import pytest
from playwright.sync_api import expect

from support import ROOT

pytestmark = pytest.mark.e2e

THEORY = """\
sort Person
const ada, ben: Person
pred Sings(Person)          ::: {1} sings
pred Happy(Person)          ::: {1} is happy
pred Kind(Person)           ::: {1} is kind
pred Helps(Person, Person)  ::: {1} helps {2}

fact f1: Sings(ada)       ::: Ada sings.
fact f2: Helps(ada, ben)  ::: Ada helps Ben.
rule r1: forall x. Sings(x) -> Happy(x)
  ::: Everyone who sings is happy.
rule r2: forall x, y.
  Happy(x) and Helps(x, y) -> Kind(x)
  ::: A happy person who helps someone is kind.
"""
QUERIES = """
query q1: Kind(ada)  ::: Ada is kind.
  expect true

query q2: Happy(ben)  ::: Ben is happy.
"""
PLAN = """\
include "choir.logic"

query q3: Kind(ada) and Happy(ada)

plan p1 for q3
  s1: Happy(ada) by f1, r1
  s2: Helps(ada, ben) by f2
  s3: Kind(ada) by r2
  s4: Kind(ada) and Happy(ada)
  matrix
    s1: 0 0 1 0
    s2: 0 0 0 0
    s3: 0 0 0 1
    s4: 0 0 0 0
"""
PLAIN_WINDOW = {
    "breadcrumbs.enabled": False,
    "editor.lightbulb.enabled": "off",
    "editor.occurrencesHighlight": "off",
    "window.commandCenter": False,
    "window.title": "logiclang",
    "workbench.activityBar.location": "hidden",
}


@pytest.mark.parametrize(
    ("picture", "file", "theme", "lens", "drawn", "size"),
    [
        ("editor", "zebra.logic", "Dark Modern", "Show proof", ".steps", (1500, 860)),
        ("plan", "plan.logic", "Light Modern", "Show plan", ".step.bad", (1280, 600)),
        ("cases", "parcels.logic", "Light Modern", None, ".cases", (1280, 680)),
        ("countermodel", "choir.logic", "Light Modern", "Show countermodel", "table", (1280, 760)),
    ],
)
def test_picture(vscode, picture, file, theme, lens, drawn, size):
    files = {"choir.logic": THEORY + QUERIES, "plan.logic": PLAN}
    for name in ("zebra.logic", "parcels.logic", "parcels.csv"):
        files[name] = (ROOT / "examples" / name).read_text(encoding="utf-8")
    settings = PLAIN_WINDOW | {"workbench.colorTheme": theme}
    code = vscode({file: files[file], **files}, settings, viewport={"width": size[0], "height": size[1]})
    code.keys.press("Control+B")
    if picture == "editor":
        code.go_to_end_of("fact c6")
        code.keys.press("Home")
        for _ in range(18):
            code.keys.press("Control+ArrowDown")
    if lens:
        code.lens(lens).first.click()
    else:
        code.go_to_end_of("sort Zone")
        code.command("Logic: Run a Table of Cases")
    expect(code.panel.locator(f"main:not(.stale) {drawn}").first).to_be_visible()
    # Lenses are redrawn some time after the answers come, and none at all is shown meanwhile.
    expect(code.lens("Show").first).to_be_visible()
    expect(code.lens("Solving")).to_have_count(0)
    expect(code.errors).to_have_count(1 if picture == "plan" else 0)
    if picture == "editor":
        code.panel.locator(".steps .number").nth(3).click()
        expect(code.editor.locator(".view-overlays [class*=TextEditorDecorationType]")).to_have_count(1)
    code.page.mouse.move(0, 0)
    code.page.screenshot(path=ROOT / "docs" / "images" / f"{picture}.png", animations="disabled")
