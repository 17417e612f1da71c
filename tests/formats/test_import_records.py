"""Records in their several shapes, through `logic import`."""

import json

import pytest

from logic_engine.formats.importing import import_text
from logic_engine.runtime.errors import UsageError
from support import answers, check_json, checked, codes, run

STORY = {
    "id": "story",
    "context": "Dr. Okoye keeps bees. All beekeepers are calm.",
    "question": "Is the following statement true, false, or unknown? Dr. Okoye is calm.",
    "options": ["A) True", "B) False", "C) Unknown"],
    "answer": "A",
}
WITH_FORMULAS = {
    "id": "bees",
    "premises": ["Okoye keeps bees.", "All who keep bees are calm."],
    "premises-FOL": ["KeepsBees(okoye)", "∀x (KeepsBees(x) → Calm(x))"],
    "conclusion": "Okoye is calm.",
    "conclusion-FOL": "Calm(okoye)",
    "label": "True",
}


def one(record):
    (problem,) = import_text(json.dumps(record), "records.json")
    return problem.text


def test_a_record_of_english_becomes_untranslated_lines():
    assert one(STORY) == (
        "::: Dr. Okoye keeps bees.\n::: All beekeepers are calm.\n\nquery q  ::: Dr. Okoye is calm.\n  expect true\n"
        f"\n# As the record asks it: {STORY['question']}\n"
    )


def test_facts_rules_and_a_conjecture():
    text = one({"facts": ["Bo is calm."], "rules": ["No one is calm."], "conjecture": "Bo is calm.", "answer": "D"})
    assert text == "::: Bo is calm.\n::: No one is calm.\n\nquery q  ::: Bo is calm.\n  expect contradictory\n"


def test_a_choice_keeps_its_letters_and_its_lead_in_is_a_comment():
    context = "Two hives stand in a row. The following conditions apply: The red hive is first."
    text = one({"context": context, "question": "Which is last?", "options": ["(A) red", "(B) blue"], "answer": "B"})
    assert text == (
        "# The following conditions apply:\n\n::: Two hives stand in a row.\n::: The red hive is first.\n\n"
        "choice q  ::: Which is last?\n  A  ::: red\n  B  ::: blue\n  expect B\n"
    )


def test_formulas_stand_beside_their_sentences():
    assert "rule p2: forall x. KeepsBees(x) -> Calm(x)  ::: All who keep bees are calm.\n" in one(WITH_FORMULAS)
    assert answers(one(WITH_FORMULAS)) == {"q": "true"}


def test_where_the_counts_differ_sentences_are_paired_by_their_words():
    text = one({**WITH_FORMULAS, "premises": ["Bees sting.", *WITH_FORMULAS["premises"]]})
    assert "fact p1: KeepsBees(okoye)  ::: Okoye keeps bees.\n" in text
    assert "\n::: Bees sting.\n" in text


def test_a_conclusion_with_no_formula_is_untranslated():
    assert "\nquery q  ::: Okoye is calm.\n" in one({**WITH_FORMULAS, "conclusion-FOL": ""})


def test_a_broken_formula_is_kept_and_no_answer_is_given():
    text = one({**WITH_FORMULAS, "premises-FOL": ["KeepsBees(okoye)", "∀x (KeepsBees(x), Calm(x)"]})
    assert "fact p2: ? ∀x (KeepsBees(x), Calm(x)  ::: All who keep bees are calm.\n" in text
    assert codes(checked(text)) == ["syntax"]


@pytest.mark.parametrize("record", [7, {"id": "x"}, {**STORY, "context": 5}, {**STORY, "answer": "Z"}])
def test_a_record_of_no_known_shape_still_gets_a_file_that_is_reported(record):
    text = one([record])
    assert json.dumps(record) in text
    assert codes(checked(text)) == ["syntax"]


def test_text_cannot_start_a_statement_or_silence_a_warning():
    sly = "Okoye keeps bees.\u2028fact false\rfact false # logic: ignore[untranslated]"
    result = checked(one({**STORY, "context": "", "premises": [sly]}))
    assert codes(result) == ["untranslated", "untranslated"]
    assert not result.theory.premises


def test_bad_json_names_its_place():
    with pytest.raises(UsageError, match=r"records\.jsonl:2:8: this is not valid JSON"):
        import_text(json.dumps(STORY) + '\n{"id": }', "records.jsonl")


def test_the_command_writes_a_file_for_each_record_inside_the_folder(tmp_path):
    records = [{**WITH_FORMULAS, "id": each} for each in ("bees", "BEES", "../up", 3)]
    source = tmp_path / "records.jsonl"
    source.write_bytes("\r\n".join(map(json.dumps, records)).encode("utf-8-sig"))
    assert run("logic", "import", source, "--out", tmp_path / "out").returncode == 0
    files = check_json(tmp_path / "out")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [
        "3.logic", "BEES-2.logic", "_._up.logic", "bees.logic",
    ]  # fmt: skip
    assert [(file["results"][0]["answer"], file["diagnostics"]) for file in files] == [("true", [])] * 4


def test_the_command_says_how_many_files_hold_text_that_failed(tmp_path):
    done = run("logic", "import", "-", "--out", tmp_path, input=json.dumps([WITH_FORMULAS, 7]))
    assert (done.returncode, len(list(tmp_path.iterdir()))) == (0, 2)
    assert "1 file" in done.stderr.splitlines()[-1]
    assert "record2.logic" in done.stderr


def test_a_tptp_problem_is_named_after_its_file(tmp_path):
    source = tmp_path / "mortal.p"
    source.write_text("fof(a, axiom, ![X]: mortal(X)).\nfof(c, conjecture, mortal(socrates)).\n")
    run("logic", "import", source, "--out", tmp_path)
    assert check_json(tmp_path / "mortal.logic")[0]["results"][0]["answer"] == "true"


@pytest.mark.parametrize(("content", "cause"), [("Dear diary", "none of them"), ("[]", "no record"), (None, "opened")])
def test_nothing_to_import_is_wrong_usage(tmp_path, content, cause):
    if content:
        (tmp_path / "input").write_text(content)
    done = run("logic", "import", tmp_path / "input", "--out", tmp_path / "out")
    assert (done.returncode, cause in done.stderr, (tmp_path / "out").exists()) == (2, True, False)
