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


def sheets_of(text, tmp_path):
    (tmp_path / "sheet.logic").write_text(text, encoding="utf-8")
    run("logic", "solve", "sheet.logic", "--html", "sheet.html", cwd=tmp_path)
    page = (tmp_path / "sheet.html").read_text(encoding="utf-8").partition("</style>")[2]
    return (" ".join(html.unescape(re.sub("<[^>]*>", " ", part)).split()) for part in page.split('<h2 class="sheet">'))


def test_the_problem_sheet_and_the_answer_sheet(tmp_path):
    problem, answers = sheets_of(SHEET, tmp_path)
    assert "Animal animals on the farm dot Dot G(x) x is a goat F(x, y) x follows <b>y</b>" in problem
    assert "e1 Every goat follows Dot. e2 Some goat follows itself." in problem
    # A question with no English is its formula.
    assert re.findall(r"[∀∃→∧]\S*", problem) == ["∀xG(x)"]
    assert not re.search("Line|valid|G\\(dot", problem)
    assert "Every goat follows Dot. ∀x(G(x) → F(x,dot))" in answers
    assert all(each in answers for each in ("Line 7", "∃x(G(x) ∧ F(x,x))", "a1: valid", "a2: invalid"))
    assert not re.search("forall|exists|->", answers.partition("a1: valid")[2])


def test_a_sentence_gets_its_formula_and_an_invalid_argument_one_countermodel(tmp_path):
    invalid = "P  ::: So it pours.\n  given {}\n  expect invalid\n"
    problem, answers = sheets_of(
        "pred P  ::: it pours\npred Q  ::: it is quiet\nquery e: P ∨ Q  ::: It pours or it is quiet.\n"
        f"query a: {invalid.format('P → Q')}query b: {invalid.format('¬P ∧ Q')}query c: Q  ::: Is it quiet?\n",
        tmp_path,
    )
    assert "Symbolisation key" in problem
    listing, a, b, _ = re.split("a: invalid|b: invalid|c: unknown", answers)
    assert "It pours or it is quiet. P ∨ Q" in listing
    assert "unknown" not in listing
    for each in (a, b):
        assert (each.count("follow"), each.count("Countermodel"), "P no" in each) == (1, 1, True)


def test_a_puzzle_sheet_has_its_members_but_no_key_and_no_check_of_uniqueness(tmp_path):
    problem, answers = sheets_of(
        "sort Person = {uma, vic}\npred Won(Person)  ::: {1} won\n"
        "fact c: forall p. Won(p) <-> p != uma  ::: All but Uma won.\nquery u: solutions\n  expect 1\n",
        tmp_path,
    )
    assert problem.endswith("sheet The problem Person uma, vic c All but Uma won.")
    assert all(each in answers for each in ("Symbolisation key", "u: 1"))


def test_the_problem_sheet_leaves_out_no_sentence(tmp_path):
    problem, _ = sheets_of(
        "pred P\nconst n: Int\n::: It was late.\n  # logic: ignore[untranslated]\nfact f: P  ::: It pours.\n"
        "::: Cats hate rain.\ntable t  ::: Rain costs one.\n  | P || n |\n  | true || 1 |\nquery q: value n\n",
        tmp_path,
    )
    assert "It was late. f It pours. Cats hate rain. t Rain costs one. t row 1" in problem


def test_a_page_for_one_query_asks_no_other(tmp_path):
    (tmp_path / "sheet.logic").write_text(SHEET, encoding="utf-8")
    run("logic", "solve", "sheet.logic", "--query", "a2", "--html", "sheet.html", cwd=tmp_path)
    assert set(re.findall(r"Question: (\w+)", (tmp_path / "sheet.html").read_text(encoding="utf-8"))) == {"a2"}
    assert run("logic", "solve", "sheet.logic", "--html", "-", cwd=tmp_path).returncode == 2


def test_the_terminal_answers_an_exercise_in_symbolising_with_its_formula(tmp_path):
    text = "pred P\npred Q\nquery e: P ∨ Q  ::: It pours or it is quiet.\n  alternative P ⊕ Q\nquery c: Q  ::: Is it?"
    (tmp_path / "key.logic").write_text(text, encoding="utf-8")
    assert run("logic", "solve", "key.logic", cwd=tmp_path).stdout.startswith(
        "e: P ∨ Q  ::: It pours or it is quiet.\n  or else: P ⊕ Q\n\nc: unknown  ::: Is it?\n"
    )
