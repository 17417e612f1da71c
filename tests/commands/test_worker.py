import itertools
import os
import signal
import threading
import time
from pathlib import Path

import pytest

from logic_engine.analysis.reports import analyze_gradually
from logic_engine.evidence.reports import Request
from logic_engine.runtime import worker as worker_module
from logic_engine.runtime.files import Workspace, identity
from logic_engine.runtime.settings import Settings
from logic_engine.runtime.worker import DIED, OVERRAN, CancelledError, Starting, Worker, WorkerLostError

pauses = pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs a way to pause a process")


@pytest.fixture
def worker(monkeypatch):
    # So that the process finds the jobs below.
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
    with Worker() as worker:
        yield worker


def tasks(*names, done=()):
    for name in names:
        if name not in done:
            yield Starting(0.01, name, f"{name}: {{}}".format)
            if name == "spins":
                # Python runs no other thread, and no handler of a signal, until this ends.
                sum(itertools.repeat(0))
            elif name == "loops":
                any(False for _ in itertools.count())
            elif name == "dies":
                os._exit(1)
            elif name == "pauses":
                os.kill(os.getpid(), signal.SIGSTOP)
            yield f"{name}: done"


def test_a_lost_task_reports_what_it_announced_and_a_new_process_takes_up_the_next(worker):
    items = worker.run(tasks, "first", "spins", "dies", "last", if_lost=pytest.fail)
    assert list(items) == ["first: done", f"spins: {OVERRAN}", f"dies: {DIED}", "last: done"]


def test_a_loss_outside_any_task_ends_the_job(worker):
    assert list(worker.run(map, os._exit, [1, 1], if_lost=str.upper)) == [DIED.upper()]


@pauses
def test_a_task_that_is_paused_beyond_its_limit_still_ends(worker):
    process = worker.start()
    items = worker.stream(tasks, "pauses")
    next(items)
    os.waitpid(process.pid, os.WUNTRACED)
    threading.Timer(worker_module._GRACE_SECONDS + 0.5, process.send_signal, [signal.SIGCONT]).start()
    assert list(items) == ["pauses: done"]


@pauses
def test_the_clock_ends_a_task_that_stays_paused(worker, monkeypatch):
    monkeypatch.setattr(worker_module, "_BACKSTOP_SECONDS", 0.1)
    assert list(worker.run(tasks, "pauses", if_lost=pytest.fail)) == [f"pauses: {OVERRAN}"]
    assert list(worker.stream(range, 2)) == [0, 1]


@pytest.mark.parametrize("job", [(itertools.count,), (map, time.sleep, [0, 1000])], ids=["yielding", "stuck"])
def test_cancelling(worker, job):
    with pytest.raises(CancelledError):
        for _ in worker.stream(*job):
            worker.cancel()
    assert list(worker.stream(range, 2)) == [0, 1]


def test_an_exception_there_is_a_reason_here(worker):
    with pytest.raises(WorkerLostError, match="ValueError"):
        list(worker.stream(map, int, ["x"]))


def test_easy_questions_do_not_wait_for_a_hard_one():
    text = """
sort Pigeon = 1..16
sort Hole = 1..15
func hole(Pigeon): Hole
pred Rain
fact Rain
query hard: exists p: Pigeon, q: Pigeon. p != q and hole(p) = hole(q)
query easy: Rain
"""
    path = identity("pigeons.logic")
    request = Request(path, Settings(timeout=60), Workspace({path: text}), easy_first=True)
    with Worker() as worker:
        first = next(report for report in analyze_gradually(request, worker) if report.results)
    assert [(result.name, result.answer) for result in first.results] == [("easy", "true")]


def test_where_the_system_has_no_timer_a_thread_ends_a_task_that_overruns(worker, tmp_path, monkeypatch):
    # As on Windows.
    (tmp_path / "sitecustomize.py").write_text(
        "import signal as s; vars(s).pop('setitimer', 0); vars(s).pop('SIGPROF', 0)"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(worker_module, "_OVERRAN_STATUS", 124)
    items = worker.run(tasks, "loops", "last", if_lost=pytest.fail)
    assert list(items) == [f"loops: {OVERRAN}", "last: done"]
