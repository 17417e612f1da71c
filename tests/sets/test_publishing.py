"""`logic export --to jsonl`, and reading its records back."""

import json
import re

import pytest

import logiclang
from support import ROOT, run

SHARED = """
sort Crew = {ada, bo}  ::: The crew share a boat.
pred Rows(Crew)   ::: {1} rows
pred Tired(Crew)  ::: {1} is tired
rule forall c. Rows(c) -> Tired(c)  ::: Whoever rows is tired.
"""
BOAT = """
include "shared.logic"
# The answer is true.
fact rows: Rows(ada)  ::: Ada rows.
fact rests: not Tired(bo)  ::: Bo is not tired.
query tired: Tired(ada)  ::: Ada is tired.
  expect true
query open: Tired(ada)  ::: Ada is tired.
  without rows
query supposed: Rows(ada)  ::: Ada rows.
  without rows
  given not Tired(ada)  ::: Ada is not tired.
query who: which c: Crew. Rows(c)  ::: Who rows?
choice pick  ::: Which could be true?
  A: possible(Rows(bo))  ::: Bo rows.
  B: possible(Rows(ada))  ::: Ada rows.
query ways: solutions
"""
DATES = """
const due: Date
fact due = date(2031, 5, 6) + 1
query when: value due
query first: minimum due
"""


@pytest.fixture(scope="module")
def records(tmp_path_factory):
    folder = tmp_path_factory.mktemp("set")
    (folder / "more").mkdir()
    files = {"shared": SHARED, "boat": BOAT, "more/dates": DATES, "bare": "pred P\nquery q: P -> P\n"}
    for name, text in files.items():
        (folder / f"{name}.logic").write_text(text)
    done = run("logic", "export", folder, "--to", "jsonl")
    assert done.returncode == 0, done.stderr
    return {record["id"]: record for record in map(json.loads, done.stdout.splitlines())}


def test_a_record_has_the_problem_its_answer_and_its_proof(records):
    record = records["boat#tired"]
    assert record["context"].splitlines() == [
        "The crew share a boat.",
        "Each Crew is exactly one of: ada, bo.",
        "Whoever rows is tired.",
        "Ada rows.",
        "Bo is not tired.",
    ]
    assert (record["question"], record["answer"], record["needed"]) == ("Ada is tired.", "true", "shared.logic:5, rows")
    assert [(step["formula"], step["from"]) for step in record["steps"]] == [
        ("Rows(ada)", ""),
        ("Tired(ada)", "1"),
        ("", ""),
    ]
    assert record["difficulty"] == {"depth": 1, "steps": 2, "suppositions": 0, "distractors": 1}
    assert not re.search("expect|include|The answer", record["logic"])


def test_the_context_is_that_of_its_own_question(records):
    context = records["boat#supposed"]["context"]
    assert "Ada is not tired." in context and "Ada rows." not in context


def arrow_type(value):
    """As Arrow infers it from JSON."""
    if isinstance(value, dict):
        return tuple((key, arrow_type(each)) for key, each in value.items())
    if isinstance(value, list):
        return frozenset(map(arrow_type, value))
    return "timestamp" if re.fullmatch(r"\d{4}-\d\d-\d\d([T ].*)?", str(value)) else type(value).__name__


def test_every_record_alone_shows_the_whole_schema(records):
    assert {each["kind"] for each in records.values()} == {"query", "choice", "which", "value", "minimum", "solutions"}
    (schema,) = set(map(arrow_type, records.values()))
    assert not re.search(r"NoneType|timestamp|frozenset\(\)", repr(schema))


def test_the_manual_lists_every_key(records):
    record, page = records["boat#tired"], (ROOT / "docs/reference/problem-sets.md").read_text(encoding="utf-8")
    keys = [*record, *record["formulas"][0], *record["steps"][0], *record["difficulty"]]
    assert [key for key in keys if f"`{key}`" not in page] == []


def test_records_are_read_back_with_the_same_answers(records):
    imported = logiclang.import_records(records.values())
    assert not imported.remarks
    results = [report.results[0] for report in logiclang.check_texts(imported.texts.values(), jobs=1)]
    assert [result.expected for result in results] == [result.answer for result in results]
    assert [result.answer for result in results] == [
        *("true", "true", "unknown", "false", ("ada",), "B", "1"),
        *("2031-05-07", "2031-05-07"),
    ]


def test_an_answer_that_was_tampered_with_fails_the_check(records):
    (text,) = logiclang.import_records([records["boat#tired"] | {"answer": "false"}]).texts.values()
    assert "expectation" in [each.code for each in logiclang.check_text(text).diagnostics]


DOUBTFUL = """
const kit: Thing
pred Shy(Thing)  ::: {1} is shy
fact Shy(kit)  ::: Kit is shy.
query sound: Shy(kit)
query wrong: Shy(kit)
  expect false
query mistranslated: not Shy(kit)  ::: Kit is shy.
query undecided ::: Most things are shy.
"""


def test_only_the_questions_in_doubt_are_refused():
    done = run("logic", "export", "-", "--to", "jsonl", input=DOUBTFUL)
    assert (done.returncode, [json.loads(line)["id"] for line in done.stdout.splitlines()]) == (1, ["stdin#sound"])
    assert re.findall(r"`(\w+)` is left out", done.stderr) == ["wrong", "mistranslated", "undecided"]


def test_on_request_they_are_written_and_marked(tmp_path):
    (tmp_path / "kit.logic").write_text(DOUBTFUL)
    (tmp_path / "typo.logic").write_text("query q: Missing\n")
    done = logiclang.export_records(tmp_path, unverified=True)
    assert [(each["answer"], each["verified"], bool(each["doubts"])) for each in done.records] == [
        ("true", True, False),
        ("true", False, True),
        ("false", False, True),
        ("undecided", False, True),
    ]
    assert len(set(map(arrow_type, done.records))) == 1
    assert len(done.refusals) == 1 and "typo.logic: line 1" in done.refusals[0]


def test_a_warning_on_a_premise_counts_against_every_question(tmp_path):
    (tmp_path / "kit.logic").write_text(DOUBTFUL.replace("Kit is shy.", "Kit is not shy.", 1))
    done = logiclang.export_records(tmp_path, query="sound")
    assert not done.records and "english-mismatch" in done.refusals[0]
    with pytest.raises(logiclang.LogicError, match="no query or choice `other`"):
        logiclang.export_records(tmp_path, query="other")


@pytest.mark.parametrize("key", ["context", "question"])
def test_a_reworded_record_is_not_replaced_by_the_file_that_it_came_from(tmp_path, key):
    (file := tmp_path / "a.logic").write_text(SHARED + "query q: Tired(ada)  ::: Ada is tired.\n")
    (record,) = map(json.loads, run("logic", "export", file, "--format", "jsonl").stdout.splitlines())
    reworded = record | {key: record[key].replace("tired", "weary")}
    with pytest.raises(logiclang.LogicError, match=r"no longer has “.* tired\.”.*--map context=context"):
        logiclang.evaluate([reworded], jobs=1)


def test_a_model_that_answers_from_a_file_s_english_is_told_its_semantics(tmp_path):
    (file := tmp_path / "a.logic").write_text(f"semantics rules\n{SHARED}query q: Tired(ada)\n  expect unknown\n")
    (row,) = logiclang.evaluate(file, method="direct", model=lambda _: "C", jobs=1).rows
    assert "The crew share a boat." in row.context and "only from its condition to its conclusion" in row.context


def test_a_semantics_that_an_exported_record_overrules_is_reported():
    record = {"id": "a", "question": "P", "semantics": "classical", "logic": "pred P\nquery q: P\n"}
    assert "--semantics was not applied" in logiclang.import_records([record], semantics="closed").remarks[0]
