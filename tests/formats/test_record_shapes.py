"""The spellings and layouts of records, and what is said of those that cannot be read whole."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from logic_engine.formats.file_names import file_name
from logic_engine.formats.importing import import_record
from logic_engine.formats.records import keys as spelt
from logic_engine.formats.records.reading import read_records, remarks_on
from logic_engine.formats.records.sources import looks_like_records
from logic_engine.runtime.errors import UsageError
from support import checked, codes, run

TOLD = "Bo keeps bees. Beekeepers are calm."
SENTENCES = ("Bo keeps bees.", "Beekeepers are calm.")
CLAIM = {"context": TOLD, "question": "Bo is calm."}
WHICH = {"context": TOLD, "question": "Which hive is full?"}
HIVES = {"A": "red", "B": "blue", "C": "green"}


def read(*values):
    return read_records("\n".join(map(json.dumps, values)), "set.jsonl")


@pytest.mark.parametrize(
    "record",
    [
        {"Context": TOLD, "QUESTION": "Bo is calm.", "Answer": "Yes"},
        {"passage": TOLD, "claim": "Bo is calm.", "gold_label": "entailment"},
        {"premise": TOLD, "hypothesis": "Bo is calm.", "label": True},
        {"Facts ": TOLD, "query": "Bo is calm.", "correctAnswer": "(a)"},
        {"text": TOLD, "question": "Is it true?", "statement": "Bo is calm.", "target": "proved", "note": None},
        {"context": SENTENCES[0], "clues": [SENTENCES[1]], "text": "Bo is calm.", "answer": "True"},
        {"theory": TOLD, "triples": {"t1": {"text": SENTENCES[0]}}, "question": "Bo is calm.", "answer": True},
    ],
)
def test_the_usual_spellings_give_one_problem(record):
    (only,) = read(record)
    assert (only.sentences, only.question, only.expected, only.unread) == (SENTENCES, "Bo is calm.", "true", ())


@pytest.mark.parametrize(
    "keys",
    [
        {"choices": ["red", "blue", "green"], "answer": "B"},
        {"Options": {"a": "red", "b": "blue", "c": "green"}, "answer": "Blue."},
        {"choices": {"label": [*HIVES], "text": [*HIVES.values()]}, "answerKey": "B"},
        {"choices": [{"label": letter, "text": text} for letter, text in HIVES.items()], "answer": "B) blue"},
        {"options": "A. red\r\nB. blue\r\nC. green", "answer": "Option B"},
        {"options": "(A) red, (B) blue, (C) green", "answer": "b"},
        {"question": "Which hive is full? A) red B) blue C) green", "answer": "B."},
        {"option_a": "red", "option_b": "blue", "option_c": "green", "answer": "B"},
        {**HIVES, "answer": "B"},
        {"option1": "red", "option2": "blue", "option3": "green", "answer": ["blue"]},
        {"choice_0": "red", "choice_1": "blue", "choice_2": "green", "answer": "B"},
        {"choices": {"choice_1": "red", "choice_2": "blue", "choice_3": "green"}, "answer": "choice_2"},
        {"option1": "red", "option2": "blue", "option3": "green", "answer": "Option 2"},
        {"target_scores": {"red": 0, "blue": 1, "green": 0}},
        {"question": "Which hive is full?\nOptions:\n(A) red\n(B) blue\n(C) green\nAnswer:", "target": "(B)"},
        {"question": "Which hive is full?\nOptions:\n- red \n- blue\n- green", "target": "blue"},
    ],
)
def test_the_usual_layouts_of_options(keys):
    (only,) = read(WHICH | keys)
    assert (only.question, only.options, only.expected, only.unread) == (WHICH["question"], HIVES, "B", ())


@pytest.mark.parametrize(
    ("options", "labels", "letters"),
    [
        (["red", "blue", "green"], [1, 0], ["B", "A"]),
        (["red", "blue", "green"], [1, "3"], ["A", "C"]),
        (["red", "blue", "green"], [1, 2], [None, None]),
        ([2, 3, 4], [2, 3], ["A", "B"]),
        ([2, 3, 4], [2, 0], ["C", "A"]),
    ],
)
def test_a_number_is_a_position_only_where_the_file_shows_how_it_counts(options, labels, letters):
    records = read(*(WHICH | {"answers": options, "label": label} for label in labels))
    assert [record.label for record in records] == letters
    assert all(record.label or "from 0 or from 1" in record.fault for record in records)


@pytest.mark.parametrize(
    ("key", "labels", "letters", "is_doubted"),
    [
        ("answer", [2, 3], ["A", "B"], True),
        ("answer", [2, 0], ["C", "A"], False),
        ("answer", [2, 4], ["A", "C"], False),
        ("answer_index", [2, 3], ["B", "C"], False),
        ("answer_index", [2, 2], [None, None], False),
    ],
)
def test_a_number_that_is_also_an_options_text_is_not_guessed_silently(key, labels, letters, is_doubted):
    records = read(*(WHICH | {"options": [2, 3, 4], key: label} for label in labels))
    assert [record.label for record in records] == letters
    assert ("doubt" in "".join(remarks_on(records))) == ("doubt" in import_record(records[0])) == is_doubted


@pytest.mark.parametrize(
    ("record", "words"),
    [
        ({"kb": TOLD, "question": "Bo is calm."}, "premises may stand under `kb`"),
        (CLAIM | {"extra_rules": ["No one is calm."]}, "premises may stand under `extra_rules`"),
        (WHICH | {"endings": ["red", "blue"], "answer": "A"}, "options may stand under `endings`"),
        (WHICH | {"endings": ["red", "blue"], "answer": 1}, "options may stand under `endings`"),
        (WHICH | {"mc_options": "red or blue"}, "options may stand under `mc_options`"),
        (WHICH | {"options": "red or blue"}, "cannot be told apart"),
        (WHICH | {"answers": ["red"]}, "cannot be told apart"),
        (WHICH | {"answer": "A"}, "has no `options`"),
        (CLAIM | {"label": 1}, "none of its options"),
    ],
)
def test_a_problem_that_lost_premises_or_options_is_not_passed_off_as_whole(record, words):
    (only,) = read(record)
    text = import_record(only)
    assert words in only.fault and json.dumps(record) in text and codes(checked(text)) == ["syntax"]


@pytest.mark.parametrize(
    "keys", [{"options": ["red", "", "green"], "answer": "C"}, {"A": "red", "B": "blue", "D": "green", "answer": "D"}]
)
def test_a_blank_option_moves_no_other(keys):
    (only,) = read(WHICH | keys)
    assert (only.options[only.label], only.unread) == ("green", ())


def test_a_key_that_stands_twice_is_refused():
    with pytest.raises(UsageError, match="from line 2 on, an object has the key `rules` twice"):
        read_records('{}\n{"rules": "Bo hums.", "rules": "Cy hums.", "question": "Bo hums."}', "set.jsonl")


def test_other_keys_do_no_harm():
    extras = {"rule": "MT", "used_facts": [SENTENCES[0]], "why": "He keeps bees.", "tags": ["a", "b"]}
    (only,) = read(CLAIM | extras | {"answer": "A"})
    assert (only.expected, only.unread) == ("true", tuple(extras))
    assert not read({"question": "It rains or it does not.", "level": "easy"})[0].fault


@pytest.mark.parametrize("context", [None, "", " ", []])
def test_a_record_with_no_premises_says_so(context):
    records = read(CLAIM, CLAIM | {"context": context})
    assert list(remarks_on(records)) == ["There are no premises in 1 record, such as record2."]
    assert import_record(records[1]).startswith("# The record has no premises.")


@pytest.mark.parametrize("layout", ["```json\n{0}\n{0}\n```\n", "// mine\r\n[{0}, {0}]", "{0}\n\ufeff{0}\n# end"])
def test_fences_and_comments_around_the_records(layout):
    text = layout.format(json.dumps(CLAIM))
    assert looks_like_records(text) and read_records(text, "set.json") == read(CLAIM, CLAIM)


def test_an_instruction_after_the_question_is_not_the_claim():
    assert read(CLAIM | {"question": "Is Bo calm? Answer yes or no."})[0].question == "Is Bo calm?"


def test_letters_within_a_claim_are_no_options():
    (only,) = read(CLAIM | {"question": "Both (A) and (B) are full."})
    assert (only.question, only.is_choice) == ("Both (A) and (B) are full.", False)


@pytest.mark.parametrize(
    ("value", "ids"),
    [
        ({"id": "s", "context": TOLD, "questions": [{"id": "s1", "text": "P."}, {"text": "Q."}]}, ["s1", "s-2"]),
        (
            {"id": 7, "theory": TOLD, "questions": {"Q1": {"question": "P."}, "Q2": {"question": "Q."}}},
            ["7-Q1", "7-Q2"],
        ),
        (
            {"samples": [{"id": 1, "context": TOLD, "qa_pairs": [{"question": "P."}, {"question": "Q."}]}]},
            ["1-1", "1-2"],
        ),
        ({"text": TOLD, "data": [{"text": "P."}, {"text": "Q."}]}, ["record1", "record2"]),
        ({"x": {"context": TOLD, "claim": "P."}, "y": {"context": TOLD, "claim": "Q."}}, ["x", "y"]),
    ],
)
def test_nested_records_give_a_problem_for_each_question(value, ids):
    found = [(each.id, each.sentences, each.question, each.unread) for each in read(value)]
    assert found == [(ids[0], SENTENCES, "P.", ()), (ids[1], SENTENCES, "Q.", ())]


def test_both_commands_name_each_key_that_was_not_read(tmp_path):
    (file := tmp_path / "set.json").write_text(
        json.dumps([CLAIM | {"id": "AUX", "truth": "yes"}, WHICH | {"gold": "A"}])
    )
    for command in (["import", file, "--out", tmp_path], ["eval", file]):
        said = run("logic", *command).stderr
        assert "not read: `truth` (1 record)" in said and "record2: it asks for a choice" in said
    assert (tmp_path / "AUX_.logic").read_text().endswith("# Not read from the record: `truth`.\n")


def test_no_file_gets_a_name_that_windows_reserves():
    taken = set()
    names = [file_name(each, taken).removesuffix(".logic") for each in ("nul", "Com1.x", "con ", "nul_", "auxin")]
    assert names == ["nul_", "Com1_.x", "con_ ", "nul_-2", "auxin"]


KEYS = st.sampled_from(
    [*spelt.OPTIONS[:2], "id", "context", "rules", "question", "text", "label", "data", "program", "A", "B", "x"]
)
LEAVES = st.sampled_from([None, True, 0, 1, 2.5, "", " ", "A", "²", "A) p B) q", "Bo hums.", "Who?"])
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5))


@given(st.dictionaries(KEYS, VALUES), st.booleans())
def test_any_object_gives_files_and_no_traceback(value, is_asked):
    records = read(CLAIM | value if is_asked else value)
    assert records and all(import_record(record).strip() for record in records)


@pytest.mark.parametrize(
    "options",
    [
        {"A": "red", "a": "blue", "B": "green"},
        [{"label": letter, "text": text} for letter, text in zip("AAB", HIVES.values(), strict=True)],
        {"label": ["A", "A", "B"], "text": [*HIVES.values()]},
    ],
)
def test_no_option_is_lost_to_another_of_the_same_letter(options):
    assert "two options the same letter" in read(WHICH | {"options": options})[0].fault


def test_what_is_passed_over_inside_a_key_is_reported():
    listed = {"facts": [{"text": "Bo hums.", "holds": False}], "question": "Bo hums."}
    programs = CLAIM | {"raw_logic_programs": ["Facts:\nCalm(Bo, True)", "Facts:\nCalm(Bo, False)"]}
    assert [record.unread for record in read(listed, programs)] == [("facts.holds",), ("raw_logic_programs.1",)]


def test_a_record_above_the_header_is_not_taken_for_a_title():
    text = "Bees,2027\nBo hums.,Bo hums.,true\ncontext,question,answer\nCy sings.,Cy sings.,true\n"
    assert [record.fault for record in read_records(text, "set.csv")] == ["line 2 stands above the header", ""]
