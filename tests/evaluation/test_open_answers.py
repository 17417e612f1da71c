"""Answers that are no option, the labels to look at, and contexts that several records share."""

import json
import re

import pytest

import logiclang
from scripted_endpoint import ScriptedEndpoint
from support import answers, run

TOLD = "Pip is a wren. Bo is not a wren."
FACTS = "sort Bird = {Pip, Bo}\npred Wren(Bird)\nS1: Wren(Pip)\nS2: not Wren(Bo)\n"
# A question, its label, its translation, a right reply and a wrong one.
KINDS = {
    "number": ("How many wrens are there?", 1, "S3: value count(x: Bird. Wren(x))", "one", "2"),
    "name": ("What is the wren called?", "pip", "S3: which x: Bird. Wren(x)", "**Pip**.", "Bo"),
    "set": ("Who is a wren?", ["Pip"], "S3: which x: Bird. Wren(x)", "{Pip}", "Pip and Bo"),
    "list": ("Is Pip a wren? Is Bo a wren?", "yes, no", "S3: Wren(Pip)\nS4: Wren(Bo)", "Yes; No", "no; yes"),
}


def scored(kind, method, answer, **choices):
    question, label, formulas, *_ = KINDS[kind]

    def model(messages):
        prompt = messages[-1]["content"]
        if "Plan how" in prompt:
            return "s1 by p1: what Pip is\nmatrix\ns1: 0"
        return f"s1: Wren(Pip)\nAnswer: {answer}" if '"Answer:"' in prompt else FACTS + formulas

    record = {"input": f"{TOLD} {question}", "target": label}
    choices |= {} if method in ("direct", "cot") else {"rounds": 0, "assumptions": False}
    return logiclang.evaluate([record], method=method, model=model, jobs=1, **choices).rows[0]


@pytest.mark.parametrize("method", ["default", "direct", "cot", "logic-lm", "aristotle", "matrixcot"])
@pytest.mark.parametrize("kind", KINDS)
def test_every_method_is_scored_on_every_kind_of_answer(kind, method):
    row = scored(kind, method, KINDS[kind][3])
    assert row.outcome == "right" and not any("conclusion" in line for line in row.log)
    if method == "default":
        assert logiclang.check_text(row.logic).ok


@pytest.mark.parametrize("kind", KINDS)
def test_a_wrong_open_answer_is_wrong_and_a_missing_one_is_none(kind):
    assert [scored(kind, "cot", reply).outcome for reply in (KINDS[kind][4], "")] == ["wrong", "no answer"]


def test_a_label_that_the_solver_disputes_is_listed_with_its_evidence(tmp_path):
    asked = {"context": "Pip is a wren. Every wren is small.", "answer": "no"}
    claims = {
        "proved": "Pip is small.",
        "open": "Everything small is a wren.",
        "unread": "Pip is usually small.",
        "right": "Pip is not small.",
    }
    (file := tmp_path / "set.json").write_text(json.dumps([asked | {"id": k, "claim": v} for k, v in claims.items()]))
    text = run("logic", "eval", file, "--out", rows := tmp_path / "rows.jsonl").stdout
    assert "2 labels to look at" in text and "proved: the label is `B) False`, and the answer is `true`." in text
    (report,) = json.loads(run("logic", "eval", "--compare", rows, "--format", "json").stdout)["runs"]
    evidence = {each["id"]: "\n".join(each["evidence"]) for each in report["labels_to_look_at"]}
    assert [*evidence] == ["proved", "open"] and "Every wren is small." in evidence["proved"]
    assert "does not follow" in evidence["open"]


def translating(prompt):
    """Translates "Bo hums." as `Hums(bo)`, and declares the names that the prompt does not have yet."""
    asked = re.findall(r"(?m)^(S\d+) \(\w+\): (\w+) hums\.", prompt)
    names = [f"const {name.lower()}: Thing" for name in dict.fromkeys(name for _, name in asked)]
    names = [line for line in ["pred Hums(Thing)", *names] if line not in prompt]
    return "\n".join([*names, *(f"{slot}: Hums({name.lower()})" for slot, name in asked)])


def test_a_context_that_records_share_is_translated_once():
    prompts = []

    def model(messages):
        prompts.append(messages[-1]["content"])
        return translating(prompts[-1])

    names = ["Bo", *(f"Cy{letter}" for letter in "abcdefghijklmnopqrstu")]
    records = [{"context": "Bo hums.", "claim": f"{name} hums.", "label": "unknown"} for name in names]
    rows = logiclang.evaluate(records, model=model, rounds=0, assumptions=False, jobs=1).rows
    assert [row.verdict for row in rows] == ["true", *["unknown"] * 21]
    assert [prompt.count("(premise)") for prompt in prompts] == [1, 0, 0]
    # Each file has its own question and names, and no other's.
    for name, row in zip(names[1:], rows[1:], strict=True):
        assert set(re.findall(r"\bcy\w", row.logic)) == {name.lower()} and answers(row.logic) == {"q": "unknown"}


def test_a_shared_context_s_calls_count_once_and_in_the_same_row_on_resuming(evaluate, records, tmp_path):
    data = records(*({"context": "Bo hums.", "question": "Bo hums.", "answer": label} for label in "ABC"))
    out = tmp_path / "out.jsonl"
    with ScriptedEndpoint(
        "const bo: Thing\npred Hums(Thing)\nS1: Hums(bo)\nS2: Hums(bo)\nS3: Hums(bo)\nS4: Hums(bo)"
    ) as server:
        whole = evaluate(data, *server.flags, out=out)
        out.write_text(whole[1].line)
        assert evaluate(data, *server.flags, out=out) == whole
    assert [row.calls for row in whole] == [1, 0, 0] and len(server.requests) == 1
