"""What a record asks: where its question stands, open answers, and that no word of it is lost."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logic_engine.evaluation.methods.baselines import question_text
from logic_engine.evaluation.problems import record_case
from logic_engine.formats.importing import import_record
from logic_engine.formats.records.answers import is_same_answer
from logic_engine.formats.records.reading import read_records
from support import checked, codes

TOLD = "Bo keeps bees. Cy is calm."
SENTENCES = ("Bo keeps bees.", "Cy is calm.")
RULE = "Does anything swim? Then Pip is wet."


def read(*values):
    return read_records(json.dumps(values), "set.json")


@pytest.mark.parametrize(
    ("record", "sentences", "question"),
    [
        ({"input": f"{RULE} Pip swims. Is Pip wet?"}, (RULE, "Pip swims."), "Is Pip wet?"),
        ({"input": f"Pip swims. {RULE} Is Pip wet? Answer 'proved' if so."}, ("Pip swims.", RULE), "Is Pip wet?"),
        ({"rules": f"{RULE} Pip swims.", "goal": "Pip is wet."}, (RULE, "Pip swims."), "Pip is wet."),
        ({"input": f"Is Bo calm? {TOLD}"}, SENTENCES, "Is Bo calm?"),
        ({"context": TOLD, "question": "Is Bo calm? Bo naps."}, (*SENTENCES, "Bo naps."), "Is Bo calm?"),
        ({"context": TOLD, "question": "Is Bo calm?", "conclusion": "Bo naps."}, SENTENCES, "Is Bo calm? Bo naps."),
        ({"context": TOLD, "question": "Does the conclusion follow?", "conclusion": "Bo naps."}, SENTENCES, "Bo naps."),
        ({"input": f"{TOLD} Is the argument valid?\nConclusion: Bo naps."}, SENTENCES, "Conclusion: Bo naps."),
        (
            {"context": TOLD, "question": "Is Bo calm? Answer yes or no, given that Bo naps."},
            (*SENTENCES, "Answer yes or no, given that Bo naps."),
            "Is Bo calm?",
        ),
        ({"context": TOLD, "question": "Is Bo calm? Yes or no?"}, SENTENCES, "Is Bo calm?"),
        ({"context": TOLD, "question": "Bo is calm. True or false?"}, SENTENCES, "Bo is calm."),
        ({"context": TOLD, "question": "Is it true? Answer keys are blue."}, SENTENCES, "Answer keys are blue."),
        ({"context": TOLD, "question": "If Bo naps, is this true? Cy hums."}, SENTENCES, None),
        (
            {"context": TOLD, "question": "Is Bo calm? Answer as if, by assumption, all are calm."},
            (*SENTENCES, "Answer as if, by assumption, all are calm."),
            "Is Bo calm?",
        ),
        (
            {"context": "1. Bo hums.\n2. Clue 1 is wrong.", "question": "Bo hums."},
            ("Clue 1: Bo hums.", "Clue 2: Clue 1 is wrong."),
            "Bo hums.",
        ),
    ],
)
def test_premises_are_told_from_the_question(record, sentences, question):
    (only,) = read(record)
    assert (only.sentences, only.question) == (sentences, question or record["question"])


@pytest.mark.parametrize("ending", ["\nOutput only the letter.", "\n\nBo naps."])
def test_what_follows_the_options_is_no_part_of_the_last(ending):
    (only,) = read({"input": f"{TOLD} Which is full?\n(A) red\n(B) blue{ending}"})
    assert only.options == {"A": "red", "B": "blue"} and ending.strip() in import_record(only)


def test_a_question_of_fact_keeps_its_verdicts_beside_open_ones():
    asked = {"Who hums?": "Bo", "Is Bo, who hums, calm?": "yes", "When it rains, is Bo wet?": "no"}
    records = read(*({"context": TOLD, "question": key, "answer": label} for key, label in asked.items()))
    assert [(each.expected, bool(each.options)) for each in records] == [
        ("{bo}", False),
        ("true", True),
        ("false", True),
    ]


def test_a_letter_is_a_name_where_the_premises_use_it_as_one():
    assert read({"input": "A says that B lies. Who lies?", "target": "A"})[0].expected == "{a}"


def test_a_lead_in_that_says_something_stays_a_premise():
    (only,) = read({"premises": ["Consider these statements:", "Bo dreamt this:", "Cy hums."], "claim": "Cy hums."})
    assert import_record(only).startswith("# Consider these statements:\n\n::: Bo dreamt this:\n::: Cy hums.")


def test_a_formula_for_the_claim_alone_does_not_pass_for_a_translation():
    (only,) = read({"context": TOLD, "question": "Bo hums.", "conclusion_fol": "Hums(bo)"})
    assert (only.formulas, only.unread) == ((), ("conclusion_fol",))


@pytest.mark.parametrize(("labels", "expected"), [(["No", "Yes"], "not true"), (["no", "unknown"], "false")])
def test_a_no_to_whether_it_follows_is_false_only_beside_unknowns(labels, expected):
    text = f"{TOLD}\nDoes it logically follow that:\nsome bees hum?\n(Answer Yes or No)"
    first, _ = read(*({"question": text, "answer": label} for label in labels))
    assert (first.sentences, first.question, first.expected) == (SENTENCES, "Some bees hum.", expected)


@pytest.mark.parametrize(
    ("question", "label", "asked"),
    [
        ("How many hives are there?", 12, {"How many hives are there?": "12"}),
        ("What does honey cost? Answer in dollars.", "$1,200.50", {"What does honey cost?": "1200.50"}),
        ("Find the number of hives.", "twelve", {"Find the number of hives.": "12"}),
        ("What is Bo to Cy?", "Mother-in-law", {"What is Bo to Cy?": "mother_in_law"}),
        ("Who hums?", ["Cy", "Bo"], {"Who hums?": "{bo, cy}"}),
        ("Who hums? Reply with names. For example, Al.", "nobody", {"Who hums?": "{}"}),
        ("Does Bo hum? Does Cy hum?", "yes, unknown", {"Does Bo hum?": "true", "Does Cy hum?": "unknown"}),
        ("Do Bo and Cy hum?", "no, yes", {"Does Bo hum?": "false", "Does Cy hum?": "true"}),
        ("Who hums? How many nap?", "Bo and Cy; 0", {"Who hums?": "{bo, cy}", "How many nap?": "0"}),
        (
            "So who is a host and who is an intern?",
            "Cy is a host, and Bo is a host.",
            {"Who is a host?": "{bo, cy}", "Who is an intern?": "{}"},
        ),
    ],
)
def test_an_open_answer_becomes_the_expect_of_each_query(question, label, asked):
    (only,) = read({"input": f"{TOLD} {question}", "target": label})
    text = import_record(only)
    assert dict(re.findall(r"query q\d?  ::: (.*)\n  expect (.*)", text)) == asked
    assert only.sentences == SENTENCES and set(codes(checked(text))) == {"untranslated"}


def test_a_label_shapes_nothing_that_a_method_sees():
    asked = {"input": f"{TOLD} Who hums?"}
    records = [*read(asked), *read(asked | {"target": "Bo"}, asked | {"target": "unknown"})]
    first, *others = (record_case("set", record, None).problem for record in records)
    assert first.is_open and others == [first, first]


@pytest.mark.parametrize(
    ("question", "label"),
    [("Does Bo hum? Does Cy hum?", "yes, no, no"), ("Who hums?", "It must be Bo since he keeps the bees.")],
)
def test_a_label_that_does_not_fit_its_questions_is_a_fault(question, label):
    assert f"its label `{label}` is not" in read({"context": TOLD, "question": question, "answer": label})[0].fault


@pytest.mark.parametrize(
    ("one", "other", "is_same"),
    [
        ("{Stir_fry}", "stirFry", True),
        ("2.50", "5/2", True),
        ("{a, b}; true", "{B, A}; true", True),
        ("{a, b}", "{a}", False),
        ("true; false", "false; true", False),
        ("-1", "1", False),
        ("1.5", "15", False),
    ],
)
def test_spelling_makes_no_difference_to_an_open_answer(one, other, is_same):
    assert is_same_answer(one, other) == is_same


# Each `@` becomes a word that stands nowhere else.
FORMS = st.sampled_from(
    [
        "Bo is @.", "Is anything @?", "Then Cy is @.", "Who is @?", "Is the following true?", "Is @ true or false?",
        "Answer yes or @.", "(Format your answer like: @)", "Therefore, Bo is @.", "These are the @ conditions:",
        "Does it follow that Bo is @?", "Given @, can we conclude that Bo is @?", "Find the @.", "Question: Is Bo @?",
        "Who is @ and who is @?", "\n- Bo is @\n", "\n2. Cy is @.", "Why?", 'Bo asked, "Is Cy @?"', "Bo is @",
    ]
)  # fmt: skip
PROSE = st.lists(FORMS, min_size=1, max_size=5).map(" ".join)
SHAPES = st.one_of(
    st.fixed_dictionaries({"input": PROSE}),
    st.fixed_dictionaries({"input": PROSE.map("{}\nOptions:\n(A) @\n(B) @".format)}),
    st.fixed_dictionaries({"context": PROSE, "question": PROSE}, optional={"rules": st.lists(FORMS, max_size=2)}),
    st.fixed_dictionaries({"context": PROSE, "question": PROSE, "options": st.just(["@", "@"])}),
)
EXTRAS = st.sampled_from(
    [
        {}, {"answer": "yes"}, {"answer": "7"}, {"answer": {"header": ["Lane", "Hull"], "rows": [["1", "red"]]}},
        {"premises-FOL": ["P(a)"], "conclusion-FOL": "Q(a)"}, {"program": "Facts:\nP(a, True)\nQuery:\nQ(a, True)"},
    ]
)  # fmt: skip


@settings(max_examples=200, derandomize=True)
@given(SHAPES, EXTRAS)
def test_no_importer_loses_a_word(shape, extras):
    words = iter(range(100))
    text = re.sub("@", lambda _: f"word{next(words)}x", json.dumps(shape | extras))
    (record,) = read_records(text, "set.json")
    wanted = set(re.findall(r"word\d+x", text))
    assert wanted <= set(re.findall(r"word\d+x", import_record(record)))
    if not record.fault:
        problem = record_case("set", record, None).problem
        assert wanted <= set(re.findall(r"word\d+x", " ".join([*problem.sentences, question_text(problem)])))


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("\u22125", "-5"),
        ("-$5", "-5"),
        ("(-5)", "-5"),
        (".5", "0.5"),
        ("2.50", "2.50"),
        ("-3/4", "-3/4"),
        (1e-07, "0.0000001"),
        ("1.5 million", "1500000"),
        ("1,200 bees", "1200"),
        ("1,5", "1_5"),
        ("> 5", ">_5"),
        ("A-", "a-"),
        ("C++", "c++"),
        ("Mother-in-law", "mother_in_law"),
    ],
)
def test_a_label_keeps_its_sign_its_point_and_its_size(label, expected):
    assert read({"context": TOLD, "question": "What does Bo get?", "answer": label})[0].expected == expected


def test_a_sign_tells_two_names_apart():
    assert is_same_answer("a-", "`A-`") and not is_same_answer("a-", "A") and not is_same_answer("1_53", "15_3")


def test_no_to_whether_a_conclusion_follows_does_not_say_that_it_is_false():
    (record,) = read({"context": TOLD, "question": "Does it follow?", "conclusion": "Bo naps.", "answer": "no"})
    assert (record.question, record.expected) == ("Bo naps.", "not true")
