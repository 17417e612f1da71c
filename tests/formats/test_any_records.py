"""Records as others publish them: paths, tables, labels, problems in one text, and grids."""

import json
import re
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

import logiclang
from logic_engine.formats.importing import import_record, import_text
from logic_engine.formats.records.keys import PARTS, layout_of
from logic_engine.formats.records.reading import read_records, remarks_on
from logic_engine.runtime.errors import UsageError
from support import checked, codes, run

TOLD = "Bo keeps bees. Bo is calm."
SENTENCES = ("Bo keeps bees.", "Bo is calm.")
ASKED = [(SENTENCES, "Is Bo calm?", "true"), (SENTENCES, "Is Bo late?", "unknown")]
ITEMS = [{"ask": "Is Bo calm?", "truth": "yes"}, {"ask": "Is Bo late?", "truth": "neutral"}]
HIVES = {"A": "red", "B": "blue"}


def read(values, paths="", labels=(), origin="set.json"):
    text = values if isinstance(values, str) else json.dumps(values)
    return read_records(text, origin, layout_of((tuple(each.split("=")) for each in paths.split()), labels))


def problems(records):
    return [(each.sentences, each.question, each.expected) if not each.fault else each.fault for each in records]


@pytest.mark.parametrize(
    ("value", "paths"),
    [
        ([{"kb": TOLD, **each} for each in ITEMS], "context=kb question=ask answer=truth"),
        ({"kb": TOLD, "qs": ITEMS}, "context=kb question=qs.ask answer=qs.truth"),
        ({"kb": TOLD, "qs": ITEMS}, "context=$.KB question=qs[].ask answer=qs.*.truth"),
        ({"theory": TOLD, "qs": {"Q1": ITEMS[0], "Q2": ITEMS[1]}}, "question=qs.ask answer=qs.truth"),
        ({"all": [{"s": {"kb": TOLD}, "qs": ITEMS}]}, "context=all.s.kb question=all.qs.ask answer=all.qs.truth"),
        ({"samples": [{"kb": TOLD, "questions": ITEMS}]}, "context=kb question=ask answer=truth"),
        ({"samples": [{"context": TOLD, **each} for each in ITEMS]}, "question=samples.ask answer=samples.truth"),
        ({"kb": [{"s": each} for each in SENTENCES], "qs": ITEMS}, "context=kb.s question=qs.ask answer=qs.truth"),
        (
            {"p": SENTENCES[0], "q.r": SENTENCES[1], "qs": ITEMS},
            "context=p context=q.r question=qs.ask answer=qs.truth",
        ),
        ({"context": SENTENCES, "qs": ["Is Bo calm?", "Is Bo late?"], "as": ["A", "C"]}, "question=qs answer=as"),
        ({"context": TOLD, "qs": {"ask": ["Is Bo calm?", "Is Bo late?"], "label": ["A", "C"]}}, "question=qs.ask"),
        (
            [{"turns": [TOLD, each["ask"]], "label": each["truth"]} for each in ITEMS],
            "context=turns.0 question=turns[1]",
        ),
        (
            [{"in": {"context": TOLD, "q": x["ask"]}, "out": {"v": x["truth"]}} for x in ITEMS],
            "question=in.q answer=out.v",
        ),
        ({"context": TOLD, "qs": [{"text": x["ask"], "v": x["truth"]} for x in ITEMS]}, "answer=qs.v"),
    ],
)
def test_paths_say_where_the_parts_are(value, paths):
    records = read(value, paths)
    assert problems(records) == ASKED
    assert [each.unread for each in records] == [(), ()]


def test_a_path_wins_over_the_usual_keys_which_are_then_named():
    record = {"id": 1, "n": "x", "context": "Bo naps.", "kb": TOLD, "question": "Why?", "answer": "no", **ITEMS[0]}
    (only,) = read(record, "id=n context=kb question=ask answer=truth")
    assert (only.id, problems([only]), only.unread) == ("x", ASKED[:1], ("id", "context", "question", "answer"))


def test_ids_follow_their_paths():
    story = {"name": "s", "context": TOLD, "qs": [{"k": 7, "ask": "P."}, {"k": 8, "ask": "Q."}]}
    assert [each.id for each in read(story, "id=name question=qs.ask")] == ["s-1", "s-2"]
    assert [each.id for each in read(story | {"id": "z"}, "id=qs.k question=qs.ask")] == ["7", "8"]


@pytest.mark.parametrize(
    ("keys", "paths"),
    [
        ({"ends": [{"t": "red"}, {"t": "blue"}]}, "options=ends.t"),
        ({"end0": "red", "end1": "blue"}, "options=end0 options=end1"),
    ],
)
def test_options_are_gathered(keys, paths):
    (only,) = read({"context": TOLD, "question": "Which?", "answer": "blue", **keys}, paths)
    assert (only.options, only.expected) == (HIVES, "B")


def test_a_record_that_lacks_a_path_is_not_passed_off_as_whole():
    records = read([{"kb": TOLD, **ITEMS[0]}, {"context": TOLD, **ITEMS[1]}], "context=kb question=ask answer=truth")
    assert problems(records) == [ASKED[0], "it has nothing at `kb`"]


@pytest.mark.parametrize(
    ("paths", "words"),
    [
        ("question=qs.aks", "no record has `qs.aks`. The keys found are `kb`, `qs.ask`, `qs.truth`"),
        ("claim=kb", "KEY is `id`, `context`"),
        ("answer=kb answer=qs", "twice"),
    ],
)
def test_a_wrong_path_is_wrong_usage(paths, words):
    with pytest.raises(UsageError, match=words):
        read({"kb": TOLD, "qs": ITEMS}, paths)


def test_an_unknown_shape_gets_flags_that_work(tmp_path):
    items = [{"question": each["ask"], "label": each["truth"]} for each in ITEMS]
    (file := tmp_path / "set.json").write_text(json.dumps([{"no": 1, "my kb": {"story": TOLD}, "qs": items}]))
    imported, refused = run("logic", "import", file, "--out", tmp_path / "kept"), run("logic", "eval", file)
    assert (imported.returncode, refused.returncode) == (0, 2)
    advice = refused.stderr[refused.stderr.index("The keys found are `no`, `my kb.story`, `qs.question`") :]
    assert advice in imported.stderr
    flags = shlex.split(advice.partition("Try: ")[2])
    run("logic", "import", file, "--out", tmp_path / "out", *flags)
    assert "Is Bo late?\n  expect unknown" in (tmp_path / "out/record2.logic").read_text()
    assert json.loads(run("logic", "eval", file, "--format", "json", *flags).stdout)["runs"][0]["right"] == 2


def test_a_file_with_no_answers_is_told_its_keys():
    *_, advice = remarks_on(read([{"context": TOLD, "question": "P.", "truth": "yes"}]))
    assert advice.startswith("No record has an answer. The keys found are `context`, `question`, `truth`.")


@pytest.mark.parametrize(
    "record",
    [
        {"context": TOLD, "question": "Bo hums.", "answer": "6"},
        {"context": TOLD, "question": "Bo hums.", "answer": "maybe", "metadata": {"variables": ["P", "Q"]}},
        {"context": TOLD, "question": "Bo hums.", "metadata": {"label": "hard"}},
    ],
)
def test_no_flag_is_suggested_that_would_not_work(record):
    assert not re.search(r"Try:|--labels \S+=|--map [a-z]+=[a-z]", " ".join(remarks_on(read(record))))


def test_the_flags_for_positions_do_for_the_whole_file():
    records = [{"context": TOLD, "question": "Which?", "options": [*"wxyz"][:n], "label": n - 1} for n in (2, 4)]
    for flag in re.findall(r"--labels ([^`]+)", read(records)[0].fault):
        assert all(each.label for each in read(records, labels=[pair.split("=") for pair in flag.split(",")]))


@pytest.mark.parametrize(
    "text",
    [
        f"context,question,answer\n{TOLD},Is Bo calm?,TRUE\n{TOLD},Is Bo late?,Unknown\n",
        f'My set\r\n\r\nPremise;Hypothesis;Label\r\n"{TOLD}";Is Bo calm?;yes\r\n;;\r\n{TOLD};Is Bo late?;neutral',
        f"\tpremises\tclaim\tgold\n0\t{[*SENTENCES]}\tIs Bo calm?\tA\n"
        "1\t['Bo keeps bees.' 'Bo is calm.']\tIs Bo late?\tC",
        "premise,premise,question,label\n" + "".join(f"{','.join([*told, *rest])}\n" for told, *rest in ASKED),
    ],
)
def test_a_table_has_a_record_in_each_row(text):
    records = read(text, origin="set.csv")
    assert (problems(records), records[0].unread) == (ASKED, ())


def test_a_table_is_told_by_its_header_even_with_formulas_in_it():
    (only,) = import_text("premises-FOL,conclusion-FOL,label\n∀x Calm(x),Calm(bo),True\n", "<stdin>")
    assert "query q: Calm(bo)\n  expect true" in only.text
    assert problems(read(f"kb,ask,label\n{TOLD},Is Bo calm?,yes", "context=kb question=ask")) == ASKED[:1]


def test_a_row_whose_cells_have_slipped_names_its_line():
    records = read(f"context,question,answer\n{TOLD},Is Bo calm?,yes\nBo hums, Bo naps,Is Bo calm?,no", origin="s.csv")
    assert problems(records)[0] == ASKED[0] and "line 3" in records[1].fault
    assert codes(checked(import_record(records[1]))) == ["syntax"]


@pytest.mark.parametrize(
    ("keys", "labels", "expected"),
    [
        ({}, {"0": "false", "1": "entailment"}, "true"),
        ({"options": ["red", "blue", "green"]}, {"1": "A", "2": "B"}, "A"),
        ({"options": ["red", "blue", "green"]}, {"0": "A", "1": "B"}, "B"),
        ({}, {"1": ""}, None),
    ],
)
def test_a_number_means_what_the_user_says_and_nothing_until_then(keys, labels, expected):
    record = {"context": TOLD, "question": "Bo hums.", "label": 1, **keys}
    assert "--labels" in read(record)[0].fault
    (only,) = read(record, labels=labels.items())
    assert (only.fault, only.expected) == ("", expected)


def test_not_entailed_is_false_or_unknown():
    claims = {"Bo is calm.": 1, "Bo is not calm.": 0, "Bo is late.": 0, "Bo keeps bees.": 0}
    records = [{"kb": TOLD, "hypothesis": claim, "label": label} for claim, label in claims.items()]
    layout = {"map": {"context": "kb"}, "labels": {0: "not_entailment", 1: "entailment"}}
    rows = logiclang.evaluate(records, **layout).rows
    assert [(row.verdict, row.outcome) for row in rows] == [
        ("true", "right"), ("false", "right"), ("unknown", "right"), ("true", "wrong"),
    ]  # fmt: skip
    assert len({row.question.partition("\n")[2] for row in rows}) == 1
    assert ["expect true" in row.logic for row in rows] == [True, False, False, False]
    texts = logiclang.import_records(records, **layout).texts
    assert "allows both" in texts["record2.logic"] and "  expect" not in texts["record2.logic"]


@pytest.mark.parametrize(
    ("text", "question", "options"),
    [
        (f"Question: {TOLD} Is Bo calm?", "Is Bo calm?", None),
        (f"{TOLD} Is this true or false? Bo hums.", "Bo hums.", None),
        (f"{TOLD} Therefore, the hive is full.", "The hive is full.", None),
        (f"{TOLD}\nWhich hive is full? A) red B) blue", "Which hive is full?", HIVES),
        (f"{TOLD} The full hive is\nOptions:\n(A) red\n(B) blue", "The full hive is", HIVES),
        (f"{TOLD}\nOptions:\n(A) red\n(B) blue", "Which of the following is true?", HIVES),
    ],
)
def test_a_problem_that_is_all_one_text(text, question, options):
    (found,) = read({"notice": "Keep this out of training.", "examples": [{"input": text}]})
    (pointed,) = read({"prompt": text}, "context=prompt question=prompt")
    for only in (found, pointed):
        assert (only.sentences, only.question, only.options if only.is_choice else None) == (
            SENTENCES,
            question,
            options,
        )


PUZZLE = "Two boats race:\n - Bo rows one\n - Cy rows one\n\n1. Bo is in lane 1."
GRID = {"header": ["Lane", "Rower", "Hull"], "rows": [["1", "Bo", "sea green"], ["2", "Cy", "red"]]}
LANES = [{"Rower": "Bo", "Hull": "sea green"}, {"Rower": "Cy", "Hull": "red"}]


@pytest.mark.parametrize(
    "keys",
    [
        {"puzzle": PUZZLE, "solution": GRID},
        {"puzzle": PUZZLE, "question": "Fill in the table.", "answer": {"Lane 1": LANES[0], "Lane 2": LANES[1]}},
        {"input": PUZZLE, "target": [{"Lane": 1, **LANES[0]}, {"Lane": 2, **LANES[1]}]},
        {"question": f"{PUZZLE} Who rows where?", "answer": GRID},
    ],
)
def test_a_grid_becomes_the_claim_that_it_is_the_solution(keys):
    (only,) = read(keys)
    assert only.sentences == ("Two boats race:", "Bo rows one", "Cy rows one", "Bo is in lane 1.")
    claim = "Lane 1 has Rower Bo and Hull sea green; Lane 2 has Rower Cy and Hull red."
    assert f"query q  ::: {claim}\n  expect true\n" in import_record(only)


def test_a_hidden_grid_is_no_label_and_a_ragged_one_is_a_fault():
    hidden, ragged = read([{"puzzle": PUZZLE, "solution": GRID | {"rows": [row]}} for row in (["___"] * 3, ["1"])])
    assert (hidden.question, hidden.expected) == ("Which Rower and Hull does each Lane have?", None)
    assert "table" in ragged.fault


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        ("| 1 | Cy | red |\nNo:\n|Lane|Rower|Hull|\n|-|-|-|\n| 1 | **Bo** | Sea-green |\nLane 2 | Cy | red", "right"),
        ("| 1 | Bo | red |\n| 2 | Cy | sea green |", "wrong"),
        ("| 1 | Bo | sea green |\n| 2 | Cy | ? |", "no answer"),
        ("Answer: true", "no answer"),
    ],
)
def test_a_model_fills_in_a_grid_that_it_is_not_shown(reply, outcome):
    def model(messages):
        assert "| 2 | ? | ? |" in messages[-1]["content"] and "green" not in messages[-1]["content"]
        return reply

    done = logiclang.evaluate([{"puzzle": PUZZLE, "solution": GRID}], method="cot", model=model)
    assert (done.is_complete, done.rows[0].outcome) == (True, outcome)


KEYS = st.sampled_from(["a", "b", "0", "a.b", "id", "question", "answer", "data", "header", "rows", "target_scores"])
LEAVES = st.sampled_from([None, True, 0, 1, "", "A", "Bo hums. Who?", "Options:\n- p\n- q"])
VALUES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4))
PATHS = st.lists(KEYS, min_size=1, max_size=3).map(".".join)


@given(st.dictionaries(KEYS, VALUES), st.dictionaries(st.sampled_from(PARTS), PATHS, max_size=2))
def test_any_paths_give_files_or_a_message(value, paths):
    try:
        records = read_records(json.dumps(value), "set.json", layout_of(paths.items()))
    except UsageError as error:
        assert "no record has" in str(error)
    else:
        assert records and all(import_record(record).strip() for record in records)


@pytest.mark.parametrize(("key", "paths"), [("ask", "context=kb question=ask"), ("question", "context=kb")])
def test_a_claim_that_repeats_the_only_premise_keeps_that_premise(key, paths):
    (record,) = read({"kb": "Bo keeps bees.", key: "Bo keeps bees."}, paths)
    assert (record.sentences, record.question) == (("Bo keeps bees.",), "Bo keeps bees.")
