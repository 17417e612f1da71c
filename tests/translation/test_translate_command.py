import signal
import subprocess

import pytest

from scripted_endpoint import HANG, ScriptedEndpoint, Status, cut_off, refusal
from support import BIN, answers, needs_posix, run

FREE = "::: Pip, by and large, hums.  \r\nquery q ::: Pip hums, or so it seems.\r\n"
REPLY = "const pip: Thing\npred Hums(Thing) ::: {1} hums\nS1: Hums(pip)\nS2: Hums(pip)"
PLAIN = "::: Pip is a wren.\n::: Every wren is small.\nquery q ::: Pip is small.\n"


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a.logic").write_bytes(FREE.encode("utf-8-sig"))
    return tmp_path / "a.logic"


def test_diff_then_in_place_from_the_cache(file):
    with ScriptedEndpoint(REPLY) as server:
        shown = run("logic", "translate", file, "--diff", "--translator", "llm", *server.flags)
        assert "+fact p1: Hums(pip)  ::: Pip" in shown.stdout and file.read_bytes() == FREE.encode("utf-8-sig")
        done = run("logic", "translate", file, "--translator", "llm", *server.flags)
    assert (done.returncode, len(server.requests)) == (0, 1)
    assert "1 call (1 from the cache), 100 tokens in, 10 out" in done.stderr
    assert file.read_bytes().startswith(b"\xef\xbb\xbfconst pip: Thing\r\n")


def test_each_failure_is_told_and_leaves_its_file(tmp_path):
    faults = {
        "refused": refusal("No."),
        "401": Status(401),
        "429": Status(429),
        "empty": "",
        "cut off": cut_off(REPLY),
        "holds no formula": "Pip is a \x1b[31mbird that hums.",
    }
    texts = {tmp_path / f"{number}.logic": f"::: Pip {words}.\r\n".encode() for number, words in enumerate(faults)}
    for file, text in texts.items():
        file.write_bytes(text)

    def reply(prompt):
        return next((fault for words, fault in faults.items() if f"Pip {words}." in prompt), "Still prose.")

    with ScriptedEndpoint(reply) as server:
        done = run("logic", "translate", tmp_path, "--translator", "llm", "--rounds", "0", *server.flags)
    assert done.returncode == 1 and "“Pip is a \ufffd[31mbird" in done.stderr
    for (file, text), words in zip(texts.items(), faults, strict=True):
        assert words in done.stderr.partition(f"{file}: ")[2].splitlines()[0] and file.read_bytes() == text


def test_one_file_s_failure_stops_no_other(tmp_path):
    (tmp_path / "a.logic").write_bytes(b"::: caf\xe9\n")
    (tmp_path / "b.logic").write_text(PLAIN + "::: Most wrens usually sing.\n")
    done = run("logic", "translate", tmp_path)
    text = (tmp_path / "b.logic").read_text()
    assert done.returncode == 1 and "a.logic: The file is not UTF-8" in done.stderr
    assert f"b.logic:{text.splitlines().index('::: Most wrens usually sing.') + 1}: not translated" in done.stderr
    assert answers(text) == {"q": "true"}


def test_prose(tmp_path):
    for name in ("puzzle.txt", "pasted.logic"):
        (tmp_path / name).write_text("Pip is a wren. Every wren is small. Is Pip small?\n")
    done = run("logic", "translate", "puzzle.txt", "pasted.logic", cwd=tmp_path)
    assert list(answers((tmp_path / "puzzle.logic").read_text()).values()) == ["true"]
    assert "pasted.logic:1: this does not parse" in done.stderr
    assert "puzzle.logic is there already" in run("logic", "translate", "puzzle.txt", cwd=tmp_path).stderr


def test_standard_input():
    done = run("logic", "translate", "-", input=PLAIN)
    assert (done.returncode, answers(done.stdout)) == (0, {"q": "true"})


def test_nothing_is_sent_unless_the_user_names_a_model(file, monkeypatch):
    with ScriptedEndpoint(REPLY) as server:
        (file.parent / "logic.toml").write_text(f'model = "m"\nbase_url = "{server.url}"\n')
        monkeypatch.setenv("LOGIC_BASE_URL", server.url)
        assert "`model` is ignored" in run("logic", "translate", file).stderr
        done = run("logic", "translate", file, "--review")
        assert done.returncode == 2 and "no model is named" in done.stderr
        run("logic", "translate", file, "--translator", "builtin", *server.flags)
    assert not server.requests


def test_review(tmp_path):
    file = tmp_path / "a.logic"
    text = "const pip: Thing\npred Hums(Thing) ::: {1} hums\n"
    text += "fact Hums(pip) ::: Pip is mute.\nquery q: Hums(pip) ::: Pip hums.\n"
    file.write_text(text)
    verdicts = "S1: differs: mute is not humming\nS2: same", "Q1: true", "S1: Same.\nS2: same", "Q1: True."
    with ScriptedEndpoint(*verdicts, "S1: same\nS2: same", "Q1: unknown", "Hm.") as server:
        disputed, agreed, differing, vague = (
            run("logic", "translate", file, "--review", "--no-cache", *server.flags) for _ in "1234"
        )
    assert "sentence: Pip is mute.\n  formula: Pip hums." in server.prompts[0]
    assert "a.logic:3: the model disputes this: The formula reads “Pip hums.” mute is not" in disputed.stderr
    assert "a.logic:4: second opinion: The solver answers `q` with `true`" in differing.stderr
    assert "a.logic:4: not reviewed" in vague.stderr
    assert [done.returncode for done in (disputed, agreed, differing, vague)] == [1, 0, 1, 1]
    assert file.read_text() == text


@needs_posix
def test_ctrl_c_during_a_request(file):
    with ScriptedEndpoint(HANG) as server:
        command = [BIN / "logic", "translate", file, "--translator", "llm", *server.flags]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            assert server.is_hanging.wait(120)
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=60)[1]
    assert process.returncode == 130 and said.endswith("logic: interrupted.\n")
    assert file.read_bytes() == FREE.encode("utf-8-sig")


@pytest.mark.parametrize(("flags", "is_assumed"), [((), True), (("--no-assumptions",), False)])
@pytest.mark.parametrize("command", [("translate", "--diff"), ("solve",)])
def test_the_grammar_s_assumptions_can_be_turned_off(tmp_path, command, flags, is_assumed):
    (tmp_path / "a.txt").write_text("Everyone but Dan is invited. Is Ann invited?")
    done = run("logic", *command, "a.txt", *flags, cwd=tmp_path)
    assert "Invited(ann)" in done.stdout and ("assume a1" in done.stdout) == is_assumed


def test_a_sentence_with_no_mark_fails_the_command_though_others_are_translated(tmp_path):
    (file := tmp_path / "a.logic").write_text("::: Every wren is small.\nPip is a wren.\n")
    done = run("logic", "translate", file)
    line = file.read_text().splitlines().index("Pip is a wren.") + 1
    assert done.returncode == 1 and f"a.logic:{line}: this does not parse" in done.stderr


def test_of_two_texts_with_one_stem_neither_replaces_the_other_s_translation(tmp_path):
    for name, text in {"a.txt": "Pip is a wren.", "a.md": "Bo is a wren.", "b.txt": ""}.items():
        (tmp_path / name).write_text(text)
    done = run("logic", "translate", "a.txt", "a.md", "b.txt", cwd=tmp_path)
    assert (done.returncode, done.stderr.count("Wrote")) == (1, 1) and "b.txt: The file is empty" in done.stderr


def test_the_premise_above_an_argument_s_line_is_no_title():
    done = run("logic", "translate", "-", input="All men are mortal\nPlato is a man\n---\nIs Plato mortal?\n")
    assert answers(done.stdout) == {"q1": "true"}


def test_no_names_are_invented_for_an_include_that_is_missing(tmp_path):
    (file := tmp_path / "a.logic").write_text(text := 'include "birds.logic"\n::: Every wren is small.\n')
    done = run("logic", "translate", file)
    assert (done.returncode, file.read_text()) == (1, text) and "a.logic:1: There is no file" in done.stderr
