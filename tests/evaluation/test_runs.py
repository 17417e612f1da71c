import hashlib
import json
import subprocess
import threading
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from logic_engine.evaluation import downloads
from logic_engine.evaluation.rows import read_rows
from logic_engine.operations.evaluating import load_cases
from logic_engine.runtime.errors import LogicError, UsageError
from logic_engine.runtime.files import cache_folder
from scripted_endpoint import HANG, Raw, ScriptedEndpoint, Status
from support import BIN, check_json, run

PROBLEMS = [{"context": f"Pip has {n} eggs.", "question": "Pip is a wren.", "answer": "AB"[n % 2]} for n in range(8)]
# Unknown by forward rules, and false by contraposition.
BACKWARDS = {"context": "Every wren is small. Pip is not small.", "question": "Pip is a wren.", "answer": "C"}


def test_a_killed_run_resumes_to_the_same_rows_and_pays_for_nothing_twice(records, tmp_path):
    data, killed, whole = records(*PROBLEMS[:4]), tmp_path / "killed.jsonl", tmp_path / "whole.jsonl"

    def reply(prompt):
        return "Answer: A" if "step by step" in prompt else "I cannot."

    # Each problem takes two calls, so the kill comes in the middle of the third.
    with ScriptedEndpoint(*[reply] * 5, HANG, reply) as server:
        flags = ["eval", data, "--method", "logic-lm", "--backup", "cot", "--rounds", "0", *server.flags]
        with subprocess.Popen([BIN / "logic", *flags, "--out", killed, "--concurrency", "1"]) as process:
            assert server.is_hanging.wait(120)
            process.kill()
        with killed.open("a") as file:
            file.write('{"version": 1, "dataset": "se')
        assert "Resuming" in run("logic", *flags, "--out", killed).stderr
        assert sorted(Counter(server.prompts).values()) == [1] * 7 + [2]
        run("logic", *flags, "--out", whole, "--no-cache")
    assert killed.read_text() == whole.read_text()
    assert [json.loads(line)["answer"] for line in killed.read_text().splitlines()] == ["A"] * 4


def test_records_have_the_digests_that_the_release_stored_in_their_rows():
    stored = Path(__file__).parents[1] / "promises/stored/evaluation"
    cases, rows = load_cases([str(stored / "records.jsonl")]), read_rows(stored / "default.jsonl")
    assert {case.key: case.problem.digest for case in cases} == {row.key: row.digest for row in rows}


def test_accents_quotes_options_and_semantics_go_into_a_digest_as_in_the_release(tmp_path):
    wren = {"context": "Pip is a wren.", "question": "Which is true?", "answer": "A"}
    problems = [
        {"context": 'Zoë\'s café is open. It says "hi".', "question": "Zoë's café is open.", "answer": "A"},
        wren | {"options": ["A) Pip is a wren.", "B) Pip is a cat."]},
        wren | {"options": ["A) Pip is a wren."]},
    ]
    (data := tmp_path / "set.json").write_text(json.dumps(problems))
    digests = [case.problem.digest for case in load_cases([str(data)], "rules")]
    assert digests == ["fb0b744f8d7f1de1", "1075a38f9d647c2e", "14087d5c9d5da4ef"]


def test_a_failed_call_is_one_row_and_is_tried_again(evaluate, records, tmp_path, monkeypatch):
    monkeypatch.setenv("LOGIC_API_KEY", "sk-secret")
    out, data = tmp_path / "out.jsonl", records(*PROBLEMS)
    with ScriptedEndpoint(lambda prompt: Status(401, "sk-secret") if "3 eggs" in prompt else "A") as server:
        rows = evaluate(data, "--method", "direct", *server.flags, out=out, status=1)
        assert [row.id for row in rows if row.failure == "endpoint"] == ["n4"] and "sk-secret" not in out.read_text()
        server.replies = ["B"]
        rows = evaluate(data, "--method", "direct", *server.flags, "--no-cache", out=out)
    assert "".join(row.answer for row in rows) == "AAABAAAA"
    assert (rows[0].run["model"], rows[0].run["settings"]["temperature"]) == ("scripted", 0)
    assert len(rows[0].run["prompts"]["direct"]) == 16


def test_an_endpoint_that_keeps_failing_stops_the_run(evaluate, records, capsys):
    with ScriptedEndpoint(Status(401)) as server:
        rows = evaluate(records(*PROBLEMS * 10), "--method", "direct", *server.flags, status=1)
    assert len(rows) < 80 and "in a row" in capsys.readouterr().err


@pytest.mark.parametrize(
    "filtered",
    [
        Raw('{"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT", "index": 0}]}'),
        Raw('{"error": {"code": "content_filter", "message": "The prompt was filtered."}}', 400),
    ],
)
def test_a_filtered_problem_is_done_and_is_not_asked_again_on_resuming(evaluate, records, tmp_path, filtered):
    with ScriptedEndpoint(filtered, "A") as server:
        flags = records(*PROBLEMS[:2]), "--method", "direct", *server.flags, "--concurrency", "1"
        for _ in range(2):
            first, second = evaluate(*flags, out=tmp_path / "out.jsonl")
    assert (first.failure, second.answer, len(server.requests)) == ("bad-reply", "A", 2)


def test_the_token_budget_holds_across_resumes(evaluate, records, tmp_path):
    with ScriptedEndpoint("A") as server:
        flags = records(*PROBLEMS), "--method", "direct", *server.flags, "--concurrency", "1", "--token-budget"
        counts = [len(evaluate(*flags, budget, out=tmp_path / "out.jsonl", status=1)) for budget in (300, 300, 500)]
    assert (counts, len(server.requests)) == ([3, 3, 5], 5)


def test_limit_seed_and_shard(evaluate, records):
    def ids(*flags):
        return [row.id for row in evaluate(records(*[BACKWARDS] * 8), *flags)]

    assert ids("--limit", 3) == ["n1", "n2", "n3"]
    sample = ids("--limit", 4, "--seed", 5)
    assert sample != ["n1", "n2", "n3", "n4"] and set(ids("--limit", 2, "--seed", 5)) < set(sample)
    assert (
        sorted(each for shard in ("1/2", "2/2") for each in ids("--limit", 4, "--seed", 5, "--shard", shard)) == sample
    )


def test_rows_of_another_run_or_anything_else_are_left_alone(evaluate, records, tmp_path):
    data, out = records(BACKWARDS), tmp_path / "out.jsonl"
    evaluate(data, out=out)
    before = out.read_text(), data.read_text()
    with pytest.raises(UsageError, match=r"`settings\.timeout` is 10\.0, not 3\.0"):
        evaluate(data, "--timeout", 3, out=out)
    with pytest.raises(UsageError, match="another semantics"):
        evaluate(data, "--semantics", "rules", out=out)
    with pytest.raises(UsageError, match="not a row"):
        evaluate(data, out=data)
    with pytest.raises(UsageError, match="--html would overwrite"):
        evaluate(data, "--html", data)
    assert (out.read_text(), data.read_text()) == before
    for old, new, words in [('"version": 1', '"version": 2', "version 2"), ('"calls": 0', '"calls": []', "`calls`")]:
        out.write_text(before[0].replace(old, new))
        with pytest.raises(UsageError, match=words):
            read_rows(out)


def test_kept_files_show_the_failure_to_logic_check(evaluate, records, tmp_path):
    rows = evaluate(records({**BACKWARDS, "id": "../up"}, {**BACKWARDS, "id": "../up"}), "--keep", tmp_path / "kept")
    reports = check_json(tmp_path / "kept")
    assert {report["path"] for report in reports} == {row.file for row in rows} and len(reports) == 2
    assert "expectation" in [diagnostic["code"] for diagnostic in reports[0]["diagnostics"]]


def test_a_folder_of_logic_files(evaluate, tmp_path):
    (folder := tmp_path / "suite").mkdir()
    (folder / "names.logic").write_text("const pip: Thing\npred Wren(Thing) ::: {1} is a wren\nfact Wren(pip)\n")
    (folder / "broken.logic").write_text("query q: (\n  expect true\n")
    (folder / "a.logic").write_text(
        'include "names.logic"\nquery one: Wren(pip)  # SECRET\n  expect false\nquery bare: Wren(pip)\n'
        "query who: which x: Thing. Wren(x)\n  expect {pip}\n"
        "choice c\n  no: not Wren(pip)\n  yes: Wren(pip)\n  expect yes\n"
    )
    assert [(row.id, row.answer, row.outcome) for row in evaluate(folder)] == [
        ("a#one", "true", "wrong"),
        ("a#who", "{pip}", "right"),
        ("a#c", "yes", "right"),
        ("broken", None, "no answer"),
    ]
    with ScriptedEndpoint("B") as server:
        assert [row.answer for row in evaluate(folder, "--method", "cot", *server.flags)] == [
            "false",
            "b",
            "yes",
            None,
        ]
        assert "Pip is a wren." in server.prompts[0]
        evaluate(folder, "--method", "matrixcot", *server.flags)
    assert "fact p2: Wren(pip)" in server.prompts[-1] and "expect" not in str(server.prompts)
    assert "SECRET" not in str(server.prompts)


@pytest.fixture
def mirror(tmp_path, records, monkeypatch):
    """A pinned set called Birds, served on loopback. Gives its file there."""
    (tmp_path / "site/o/r/c/data/Birds").mkdir(parents=True)
    file = records(BACKWARDS, name="site/o/r/c/data/Birds/dev.json")
    pinned = downloads.Pinned("Birds", "o/r/c", hashlib.sha256(file.read_bytes()).hexdigest(), "rules")
    monkeypatch.setattr(downloads, "PINNED", (pinned,))
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("LOGIC_DATA_URL", f"http://127.0.0.1:{server.server_port}")
        yield file
        server.shutdown()


def test_a_named_set_is_cached_and_brings_its_semantics(evaluate, records, mirror):
    assert [(row.dataset, row.answer) for row in evaluate("birds")] == [("Birds", "C")]
    (cached,) = cache_folder("data").iterdir()
    cached.write_text("damaged")
    assert evaluate("Birds", "--semantics", "classical")[0].answer == "B"
    mirror.unlink()
    assert evaluate("Birds")[0].answer == "C"
    # A file's name decides nothing.
    assert evaluate(records(BACKWARDS, name="Birds.json"))[0].answer == "B"


def test_a_download_that_differs_or_fails_is_not_used(evaluate, mirror):
    mirror.write_text("[]")
    with pytest.raises(LogicError, match="not the pinned"):
        evaluate("Birds")
    mirror.unlink()
    with pytest.raises(LogicError, match="cannot be downloaded"):
        evaluate("Birds")
    with pytest.raises(UsageError, match="no such file or folder"):
        evaluate("Bees")
    assert not cache_folder("data").exists()


@pytest.mark.parametrize(("method", "verdict"), [("default", "undecided"), ("logic-lm", "unknown")])
def test_only_a_paper_s_method_takes_the_provisional_answer(evaluate, records, method, verdict):
    data = records({"context": "Most wrens hum. Pip is a wren.", "question": "Pip hums.", "answer": "C"})
    reply = "const pip: Thing\npred Wren(Thing)\npred Hums(Thing)\nS1: skip most\nS2: Wren(pip)\nS3: Hums(pip)"
    with ScriptedEndpoint(reply) as server:
        (row,) = evaluate(data, "--method", method, "--no-assumptions", *server.flags)
    assert (row.verdict, row.warnings[-1], row.run["settings"]["assumptions"]) == (verdict, "untranslated", False)


def test_the_files_that_a_run_keeps_do_not_join_its_problems(evaluate, tmp_path):
    (folder := tmp_path / "set").mkdir()
    (folder / "a.logic").write_text("pred P\nfact P\nquery q: P\n  expect true\n")
    for _ in range(2):
        assert [row.id for row in evaluate(folder, "--keep", folder / "kept")] == ["a#q"]
    with pytest.raises(UsageError, match="would join the problems"):
        evaluate(folder, "--keep", folder)
