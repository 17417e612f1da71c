"""What Windows and macOS do differently, acted out on whichever system runs the tests."""

import _thread
import ntpath
import os
import subprocess
import sys
import threading
import time
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pygls.uris
import pytest

from logic_engine.formats.file_names import file_name
from logic_engine.runtime import discovery, files
from logic_engine.runtime.errors import LogicError, UsageError
from logic_engine.runtime.worker import DIED, Worker, WorkerLostError
from logic_grammar.limits import MAX_NESTING
from logic_server.shell.positions import key_of
from support import BIN, check_json, needs_posix


@pytest.fixture
def windows_paths(monkeypatch):
    monkeypatch.setattr(files, "os", SimpleNamespace(path=ntpath, curdir=ntpath.curdir))


def test_paths_on_two_drives(windows_paths):
    assert files.relative_path(r"c:\rules\base.logic", r"C:\Work") == r"..\rules\base.logic"
    assert files.relative_path(r"D:\rules\base.logic", r"C:\work") == r"D:\rules\base.logic"
    assert files.common_folder([r"C:\work\a.logic", r"C:\work\more\b.logic"]) == r"C:\work"
    assert files.common_folder([r"C:\work\a.logic", r"D:\work\b.logic"]) == "."


@pytest.mark.parametrize(
    ("including", "path", "is_refused"),
    [
        (r"C:\work\a.logic", "../base.logic", False),
        (r"C:\work\a.logic", "D:/base.logic", False),
        (r"C:\work\a.logic", "//host/share/base.logic", True),
        (r"\\host\share\a.logic", "more/base.logic", False),
        (r"\\host\share\a.logic", "//HOST/Share/base.logic", False),
        (r"\\host\share\a.logic", "//other/share/base.logic", True),
    ],
)
def test_a_file_cannot_name_another_machine(including, path, is_refused):
    origin = PureWindowsPath(including)
    assert files.leads_to_another_share(origin.parent / path, origin) == is_refused


def test_every_spelling_of_a_drive_is_one_file(monkeypatch):
    monkeypatch.setattr(pygls.uris, "IS_WIN", True)
    spellings = ["file:///C:/my%20work/a.logic", "file:///c%3A/my%20work/a.logic", "file:///c:/my%20work/a.logic"]
    assert {key_of(uri) for uri in spellings} == {r"c:\my work\a.logic"}


def test_names_that_a_file_system_takes_for_one_are_kept_apart():
    taken = set()
    names = [file_name(name, taken) for name in ("Case", "case", "\uac00", "\u1100\u1161")]
    assert names == ["Case.logic", "case-2.logic", "\uac00.logic", "\u1100\u1161-2.logic"]


def test_wildcards_that_the_shell_leaves_as_they_are(tmp_path, monkeypatch):
    monkeypatch.setattr(discovery, "_SHELL_EXPANDS_WILDCARDS", False)
    monkeypatch.chdir(tmp_path)
    for name in ("a[1].logic", "a1.logic", "b.txt"):
        Path(name).touch()
    assert discovery.find_files(["*.logic"]) == ["a1.logic", "a[1].logic"]
    assert discovery.find_files(["a[1]*"]) == ["a[1].logic"]
    with pytest.raises(UsageError, match=r"c\*: no such file"):
        discovery.find_files(["c*"])


@pytest.fixture
def held_open(tmp_path, monkeypatch):
    """A file that cannot be replaced for so many tries, as on Windows while another program has it open."""
    replace, file = Path.replace, tmp_path / "a.logic"
    file.write_text("old")

    def hold(tries):
        refusals = [PermissionError(13, "Access is denied")] * tries

        def refusing(draft, target):
            if refusals:
                raise refusals.pop()
            return replace(draft, target)

        monkeypatch.setattr(Path, "replace", refusing)
        return file

    return hold


def test_a_file_that_is_open_for_a_moment_is_written(held_open):
    files.write_text(file := held_open(2), "new")
    assert file.read_text() == "new"


def test_a_file_that_stays_open_is_left_whole(held_open):
    with pytest.raises(LogicError, match="cannot be written: Access is denied"):
        files.write_text(file := held_open(100), "new")
    assert (file.read_text(), list(file.parent.iterdir())) == ("old", [file])


def test_ctrl_c_that_interrupts_no_read_still_ends_the_wait_for_a_worker(monkeypatch):
    monkeypatch.setattr("logic_engine.runtime.worker._CTRL_C_ENDS_READS", False)
    with Worker() as worker:
        replies = worker.stream(map, time.sleep, [0, 1000])
        next(replies)
        with pytest.raises(KeyboardInterrupt):
            # As on Windows, this only notes the signal, for when the main thread next runs Python.
            threading.Timer(0.2, _thread.interrupt_main).start()
            next(replies)
        assert worker.call(None, abs, -1) == 1
        with pytest.raises(WorkerLostError, match=DIED):
            worker.call(None, os._exit, 1)


def test_a_library_in_a_worker_reaches_neither_jobs_nor_replies():
    with Worker() as worker:
        assert worker.call(10, os.read, 0, 1) == b""
        assert worker.call(10, os.write, 1, b"\n") == 1
        assert worker.call(10, abs, -1) == 1


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_output_is_utf_8_whatever_the_code_page(encoding):
    text = "pred Rain ::: it rains ☂\nfact Rain\nquery q: Rain\n"
    environment = os.environ | {"PYTHONIOENCODING": encoding, "PYTHONWARNDEFAULTENCODING": "1"}
    done = subprocess.run([BIN / "logic", "solve", "-"], input=text.encode(), capture_output=True, env=environment)
    assert (done.returncode, done.stderr) == (0, b"")
    assert "rains ☂" in done.stdout.decode() and b"\r" not in done.stdout


@needs_posix
def test_the_deepest_formulas_fit_the_small_stack_of_windows():
    import resource

    depth = MAX_NESTING - 5
    text = f"pred P\npred Q\nfact {'not ' * (depth - 1)}P\nquery q: {'Q -> ' * depth}P\n"
    limit = (1_000_000, resource.getrlimit(resource.RLIMIT_STACK)[1])
    (entry,) = check_json(
        "-", "--proofs", input=text, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_STACK, limit)
    )
    assert [result["answer"] for result in entry["results"]] == ["true"]


def test_the_api_runs_in_spawned_processes(tmp_path):
    (tmp_path / "script.py").write_text(
        r"""
import multiprocessing

import logiclang

if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        print(pool.apply(logiclang.check_text, ["pred P\nfact P\nquery q: P"]).answers["q"])
"""
    )
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("true\n", "")
