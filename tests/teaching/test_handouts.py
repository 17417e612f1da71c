"""The problem sheet of a handout gives nothing away, and both sheets keep the author's notation."""

import html
import re

from support import run

SHEET = """\
# Put each sentence into symbols.
sort Animal  ::: animals on the farm
const dot: Animal  ::: Dot
pred G(Animal)  ::: {1} is a goat
pred F(Animal, Animal)  ::: {1} follows <b>{2}</b>
fact e1: ∀x(G(x) → F(x,dot))  ::: Every goat follows Dot.
fact e2: ∃x(G(x) → F(x,x))  ::: Some goat follows itself.
  alternative ∃x(G(x) ∧ F(x,x))
query a1: ∃xF(x,x) ∧ G(dot)  ::: So some animal follows itself, and Dot is a goat.
  given G(dot)  ::: Dot is a goat.
  expect valid
query a2: ∀xG(x)
  expect invalid
"""


def test_the_problem_sheet_and_the_answer_sheet(tmp_path):
    (tmp_path / "sheet.logic").write_text(SHEET, encoding="utf-8")
    run("logic", "solve", "sheet.logic", "--html", "sheet.html", cwd=tmp_path)
    page = (tmp_path / "sheet.html").read_text(encoding="utf-8").partition("</style>")[2]
    problem, answers = (
        " ".join(html.unescape(re.sub("<[^>]*>", " ", part)).split()) for part in page.split('<h2 class="sheet">')
    )
    assert "Animal animals on the farm dot Dot G(x) x is a goat F(x, y) x follows <b>y</b>" in problem
    assert "e1 Every goat follows Dot. e2 Some goat follows itself." in problem
    # A question with no English is its formula.
    assert re.findall(r"[∀∃→∧]\S*", problem) == ["∀xG(x)"]
    assert not re.search("Line|valid|G\\(dot", problem)
    assert "Every goat follows Dot. ∀x(G(x) → F(x,dot))" in answers
    assert all(each in answers for each in ("Line 7", "∃x(G(x) ∧ F(x,x))", "a1: valid", "a2: invalid"))
    assert not re.search("forall|exists|->", answers.partition("a1: valid")[2])
