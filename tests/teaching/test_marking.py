"""Marking a class against a key, label by label."""

import csv
import json

import pytest

from logiclang import LogicError, mark_files
from support import run

KEY = """\
sort Animal
const dot: Animal
pred G(Animal)
pred H(Animal)
pred F(Animal, Animal)
fact e1: ∀x(G(x) → H(x))
fact e2: ∀x∃yF(x,y)
  alternative ∃y∀xF(x,y)
fact e3: ∃xG(x)
query a: H(dot)
  given G(dot)
  given ∀x(G(x) → H(x))
"""
CLASS = {
    # The key's premises are not assumed, so one answer cannot make another right.
    "ada": "fact e1: ¬∃x[G(x) /\\ ¬H(x)]\nfact e2: (∃y)(∀x)F(x,y)\nfact e3: ⊤\nquery a: H(dot)\n  given G(dot)\n",
    "ben": "\ufefffact e1: ∀x(G(x) ∧ H(x))\r\nfact e2: ∀x∃y(F(x,y)\r\nfact e3: ∃xH(x)\r\nquery a: Hungry(dot)\r\n",
    "cy": "pred G(Thing)\ne1: ∀xG(x)\nfact e2: ⊥\nfact e2: ⊤\nfact e3: ∃zG(z)\n  given\nfact e4: ⊥\n",
}


@pytest.fixture
def folder(tmp_path):
    for name, text in {"key": KEY, **CLASS}.items():
        (tmp_path / f"{name}.logic").write_bytes(text.encode())
    return tmp_path


def test_each_file_and_exercise_gets_a_mark(folder):
    rows = mark_files(folder / "key.logic", [folder, folder / "absent.logic"])
    assert [row.answer for row in rows if row.mark == "unmarked"] == ["pred G(Thing)", "fact e4: ⊥"]
    rows = [row for row in rows if row.mark != "unmarked"]
    assert [row.exercise for row in rows] == ["e1", "e2", "e3", "a given", "a"] * 4
    assert [[row.mark for row in rows[start : start + 5]] for start in (0, 5, 10, 15)] == [
        ["right", "right", "too weak", "too weak", "right"],
        ["too strong", "unreadable", "different", "missing", "unreadable"],
        ["unreadable", "unreadable", "unreadable", "missing", "missing"],
        ["unreadable"] * 5,
    ]
    assert (rows[5].answer, rows[5].reason) == (
        "∀x(G(x) ∧ H(x))",
        "The key is true but the answer is false in this case: Animal has only dot; G(dot) is false.",
    )
    assert rows[9].reason == "`Hungry` is not declared."
    assert rows[11].reason == "`e2` is answered more than once, on lines 3 and 4."


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("query a: H(dot)\r\n  given G(dot\r\n  given ∀x(G(x) → H(x))", ["unreadable", "right"]),
        ("query a: H(dot\n  given G(dot)\n  given ∀x(G(x) ⊃ H(x))", ["right", "unreadable"]),
    ],
)
def test_a_slip_in_one_part_of_an_argument_leaves_the_other_marked(folder, text, marks):
    (folder / "ada.logic").write_bytes(text.encode())
    assert [row.mark for row in mark_files(folder / "key.logic", [folder / "ada.logic"])[3:]] == marks


def test_a_stray_label_is_named_only_beside_the_label_that_it_is_near(folder):
    (folder / "ada.logic").write_text("fact E3: true")
    rows = mark_files(folder / "key.logic", [folder / "ada.logic"])
    assert rows[0].reason == "No statement is labelled `e1`."
    assert rows[2].reason == "No statement is labelled `e3`. You wrote `E3`; did you mean `e3`?"


def test_the_command_in_each_format(folder):
    def marked(*arguments):
        return run("logic", "diff", "key.logic", *arguments, "--by-label", cwd=folder)

    assert marked("key.logic").returncode == 0
    done = marked("ada.logic", "ben.logic")
    assert (done.returncode, done.stdout.splitlines()[0]) == (1, "ada.logic: 3 of 5 right")
    different = json.loads(marked("ben.logic", "--format", "json").stdout)["rows"][2]
    assert [(case["true_side"], [fact["formula"] for fact in case["facts"]]) for case in different["cases"]] == [
        ("key", ["G(dot)", "not H(dot)"]),
        ("answer", ["not G(dot)", "H(dot)"]),
    ]
    (folder / "=cmd.logic").write_text("fact e1: -1 = 2")
    first = next(csv.DictReader(marked("=cmd.logic", "--format", "csv").stdout.splitlines()))
    assert (first["file"], first["mark"], first["answer"]) == ("'=cmd.logic", "too strong", "'-1 = 2")
    assert "--by-label" in run("logic", "diff", "key.logic", "ada.logic", "ben.logic", cwd=folder).stderr


def test_a_search_that_runs_out_spoils_one_row(tmp_path):
    (key := tmp_path / "key.logic").write_text("const x, y, z: Int\nfact a: true\nfact b: x > 0")
    (answer := tmp_path / "a.logic").write_text("fact a: x * x * x + y * y * y + z * z * z != 33\nfact b: x >= 1")
    assert [row.mark for row in mark_files(key, [answer], timeout=0.3)] == ["undecided", "right"]


@pytest.mark.parametrize(("text", "message"), [("fact e1: Nope", "used as a key"), ("pred P\nfact P", "no labelled")])
def test_a_key_that_cannot_be_used(folder, text, message):
    (folder / "key.logic").write_text(text)
    with pytest.raises(LogicError, match=message):
        mark_files(folder / "key.logic", [folder])


def marks_of(tmp_path, key, *answers):
    """The rows of each answer, as lists of `(mark, reason)`."""
    paths = [tmp_path / f"{number}.logic" for number in range(len(answers) + 1)]
    for path, text in zip(paths, (key, *answers), strict=True):
        path.write_text(text, encoding="utf-8")
    rows = mark_files(paths[0], paths[1:])
    return [[(row.mark, row.reason) for row in rows if row.file == str(path)] for path in paths[1:]]


def assert_last_rows(tmp_path, key, cases):
    """Each answer's last row has the mark and the words that `cases` give it, and its other rows are right."""
    for (answer, (mark, words)), (*others, last) in zip(cases.items(), marks_of(tmp_path, key, *cases), strict=True):
        assert (last[0], words in last[1]) == (mark, True), (answer, last)
        assert all(each == ("right", "") for each in others), (answer, others)


def test_nothing_that_a_student_wrote_passes_in_silence(tmp_path):
    key = "sort S\nconst a, b: S\npred P(S)  ::: {1} is pale\npred Q\nfact Q\nquery e: P(a) -> Q\n  expect valid"
    right = "query e: Q or not P(a)\n"
    cases = {
        f"semantics classical\nconst b: S\npred P(S) ::: {{1}} is Pale.\nfact (Q)\n{right}  expect valid": (
            "right",
            "",
        ),
        f'include "0.logic"\n{right}  alternative not Q -> not P(a)': ("right", ""),
        f"{right}  given Q": ("different", "The answer has `given`, which the key does not."),
        f"{right}  given Q and": ("unreadable", "the statement ends there"),
        f"{right}  without f": ("different", "`without f`"),
        f"{right}  alternative Q": ("too strong", "the alternative `Q`"),
        f"{right}  alternative Z": ("unreadable", "`Z` is not declared"),
        "default e: P(a) -> Q": ("different", "`default`"),
        "rule e overrides f: P(a) -> Q": ("different", "`overrides f`"),
        "e: P(a) -> Q": ("unreadable", "`query e: …`"),
        f"{right}  expect invalid": ("unmarked", "The key has `expect valid`"),
        f"{right}given Q": ("unmarked", "Indent `given`"),
        f"{right}fact not Q": ("unmarked", "no exercise"),
        f"{right}query f: Q": ("unmarked", "no exercise"),
        f"{right}::: All is quiet.": ("unmarked", "no exercise"),
        f"{right}sort S = {{a, b}}": ("unmarked", "do not have `sort S = {a, b}`"),
        f"{right}const a, c: S": ("unmarked", "do not have `const c: S`"),
        f"{right}pred P(S)  ::: {{1}} is dark": ("unmarked", "{1} is pale"),
        f"{right}semantics closed": ("unmarked", "no exercise"),
        f'{right}include "more.logic"': ("unmarked", "not read"),
    }
    with pytest.warns(UserWarning, match="play no part: `line 5`"):
        assert_last_rows(tmp_path, key, cases)


def test_each_premise_of_an_argument_must_be_there(tmp_path):
    key = "pred P\npred Q\npred R\nquery a: Q\n  given P -> Q\n  given P and R"
    givens = [["R", "P", "not P or Q"], ["(P -> Q) and P and R"], ["P <-> Q", "P and R"], ["P -> Q", "P", "R", "Q"]]
    answers = ["query a: Q" + "".join(f"\n  given {each}" for each in lines) for lines in givens]
    rows = marks_of(tmp_path, key, *answers, "query a: Z\n  given Z")
    assert [each[0][0] for each in rows] == ["right", "right", "different", "different", "unreadable"]
    assert "no premise of the key says `P <-> Q` and none says `P -> Q`" in rows[2][0][1]


@pytest.mark.parametrize(
    ("key", "cases"),
    [
        (
            "fact e: sum(b: Bag. kg(b)) > 3",
            {
                "fact e: sum(b: Bag. kg(b)) > 3": ("right", ""),
                "fact e: sum(b: Bag. kg(b)) >= 3": ("too weak", "kg(bag1) is 3"),
                "fact e: sum(c: Bag. kg(c)) >= 4": ("right", ""),
                "fact e: sum(b: Bag. kg(b)) > 3 or count(b: Bag. true) > 4": ("too weak", ""),
                "fact e: sum(b: Bag. kg(b)) > 3 or count(b: Bag. true) > 99": ("undecided", "members added were tried"),
            },
        ),
        (
            "fact e: forall b: Bag. kg(b) > 0",
            {
                "fact e: not exists c: Bag. kg(c) <= 0": ("right", ""),
                "fact e: (forall b: Bag. kg(b) > 0) and exists b: Bag. true": ("too strong", "Bag has no members"),
            },
        ),
        (
            "query e: kg(a) > 1\n  given a: Bag",
            {
                "query e: kg(a) >= 2\n  given a: Bag": ("right", ""),
                "query e: kg(a) > 1\n  given a, b: Bag": ("different", "`given b: Bag`"),
            },
        ),
    ],
)
def test_formulas_about_lists(tmp_path, key, cases):
    assert_last_rows(tmp_path, f"closed sort Bag\nfunc kg(Bag): Int\n{key}", cases)


def test_a_file_that_is_passed_over_is_named(folder):
    (folder / "dee.logic.txt").write_text("fact e1: ⊤")
    done = run("logic", "diff", "key.logic", ".", "--by-label", "--format", "csv", cwd=folder)
    assert "were not read: `dee.logic.txt`" in done.stderr
    for name in CLASS:
        (folder / f"{name}.logic").unlink()
    with pytest.raises(LogicError, match=r"no \.logic file but the key.*dee\.logic\.txt"):
        mark_files(folder / "key.logic", [folder])
