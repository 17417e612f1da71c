"""No output flag destroys a file that the user made."""

import json
import os

import pytest

from logic_engine.runtime.errors import LogicError
from logic_engine.runtime.files import write_text
from support import needs_posix, run

RAIN = "pred Rain\nfact Rain\nquery q: Rain\n  expect true\n"
RECORD = {"id": "ida", "context": "Ida is a baker.", "question": "Ida is a baker.", "answer": "True"}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "rain.logic").write_text(RAIN)
    (tmp_path / "records.jsonl").write_text(json.dumps(RECORD))
    return tmp_path


@pytest.mark.parametrize("command", ["solve rain.logic", "eval records.jsonl"])
@pytest.mark.parametrize(("name", "text"), [("data.csv", "id,weight\n"), ("index.html", "<!doctype html>\nMine")])
def test_a_page_replaces_no_other_file(folder, command, name, text):
    (folder / name).write_text(text)
    done = run("logic", *command.split(), "--html", name, cwd=folder)
    assert (done.returncode, (folder / name).read_text()) == (2, text)
    assert f"will not overwrite {name}" in done.stderr


def test_a_page_replaces_an_earlier_page(folder):
    assert [run("logic", "solve", "rain.logic", "--html", "a.html", cwd=folder).returncode for _ in range(2)] == [0, 0]


def test_importing_again_keeps_what_was_edited_unless_forced(folder):
    def status(*flags):
        return run("logic", "import", "records.jsonl", "--out", ".", *flags, cwd=folder).returncode

    assert (status(), status()) == (0, 0)
    (folder / "ida.logic").write_text(RAIN)
    assert (status(), (folder / "ida.logic").read_text()) == (2, RAIN)
    assert status("--force") == 0
    assert "baker" in (folder / "ida.logic").read_text()


def test_kept_files_go_beside_those_that_differ(folder):
    (folder / "ida.logic").write_text(RAIN)
    run("logic", "eval", "records.jsonl", "--keep", ".", cwd=folder)
    assert (folder / "ida.logic").read_text() == RAIN
    assert "baker" in (folder / "ida.2.logic").read_text()


@needs_posix
def test_only_a_regular_file_is_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with pytest.raises(LogicError, match="not a regular file"):
        write_text(pipe, "text")
    assert pipe.is_fifo()
