"""A process that runs jobs and can be killed, so that no solver can hang or crash its caller.

A job is a generator function, and its items come back pickled, one at a time. Before a piece of work that has a time
limit, the job yields `Starting`, which says what to report if the process is lost:

    def job(questions, done=()):
        for question in questions:
            if question.label not in done:
                yield Starting(10, question.label, partial(undecided, question))
                yield answer(question)

The limit counts the processor time of the worker, so it buys the same work on a busy machine as on an idle one.
"""

import gc
import math
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Generator, Hashable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from importlib import import_module
from io import BytesIO
from queue import Empty, SimpleQueue
from typing import IO, Any, BinaryIO, Generic, NamedTuple, Self, TypeVar, cast

T = TypeVar("T")

# How long a cancelled job has to reach its next item before the process is killed.
_SECONDS_TO_STOP = 0.25
_STOP = "stop"
# A task is meant to end by itself, so its process is killed only after this much further processor time.
_GRACE_SECONDS = 1.5
# A process that is paused or stuck uses no processor time. It is killed once the clock shows this many times the
# task's limit, and the seconds besides.
_BACKSTOP_FACTOR, _BACKSTOP_SECONDS = 10, 60.0
# The exit status of a process that used up its processor time.
_OVERRAN_STATUS = -signal.SIGPROF if hasattr(signal, "SIGPROF") else 124

OVERRAN = "the time limit ended the search"
DIED = "the solver's process died"

_spares: "list[subprocess.Popen[bytes]]" = []


WAIT_SECONDS = 0.1
_CTRL_C_ENDS_READS = sys.platform != "win32"


class Starting(NamedTuple, Generic[T]):
    """Announces work whose next item must come within `seconds`, and so must each later one until the next `Starting`.

    Work with a `task` for its name is over with its first item. If the process is lost before that, `Worker.run` yields
    what `if_lost` makes of the reason, and a new process takes up the other tasks, unless this one `is_last`.
    """

    seconds: float
    task: Hashable = None
    if_lost: Callable[[str], T] | None = None
    is_last: bool = False


class WorkerLostError(Exception):
    """The process ended in the middle of a job, or the job raised an exception. The argument says why, as a clause."""


class CancelledError(Exception):
    """`Worker.cancel` or `Worker.close` ended the job."""


class Worker:
    """Runs one job at a time, starting its process when needed. Any thread may call `cancel` and `close`."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._watchdog: _Watchdog | None = None
        self._lock = threading.RLock()
        self._is_busy = self._is_cancelled = self._is_closed = False
        # For work of several jobs, which `cancel` alone may catch between two of them.
        self.refuses_jobs = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> "subprocess.Popen[bytes]":
        """Calling this early lets the process load while the caller does something else."""
        with self._lock:
            if self._is_closed or self.refuses_jobs:
                raise CancelledError
            if self._process is None or self._process.poll() is not None:
                self._discard()
                self._process = _take_process()
                self._watchdog = _Watchdog(self._process)
            return self._process

    def run(
        self, job: Callable[..., Iterator[T | Starting[T]]], *args: object, if_lost: Callable[[str], T]
    ) -> Iterator[T]:
        """Yield the items of `job(*args)`, whatever becomes of the process. Raises only `CancelledError`.

        After a task is lost, the job is started again with the further argument `done`, the set of the tasks that are
        over. A loss outside any task ends the job, and the last item is what `if_lost` makes of the reason.
        """
        done: set[Hashable] = set()
        while True:
            running: Starting[T] | None = None
            try:
                with closing(self.stream(partial(job, done=done) if done else job, *args)) as items:
                    for item in items:
                        if isinstance(item, Starting):
                            running = None if item.task is None else item
                            continue
                        if running:
                            done.add(running.task)
                        running = None
                        yield item
                return
            except WorkerLostError as error:
                reason = str(error)
            if not running:
                yield if_lost(reason)
                return
            if running.if_lost:
                yield running.if_lost(reason)
            if running.is_last:
                return
            done.add(running.task)

    def call(self, seconds: float | None, function: Callable[..., T], *args: object) -> T:
        """`function(*args)`, computed there and allowed `seconds`. Raises `WorkerLostError` or `CancelledError`."""
        *_, product = self.stream(_called, seconds, function, args)
        return cast(T, product)

    def stream(self, job: Callable[..., Iterator[T]], *args: object) -> Generator[T, None, None]:
        """Yield all that `job(*args)` yields there. Raises `WorkerLostError` or `CancelledError`."""
        with self._lock:
            process = self.start()
            _send(process.stdin, pickle.dumps((job, args), pickle.HIGHEST_PROTOCOL))
            self._is_busy, self._is_cancelled = True, False
        assert process.stdout
        replies, patience, is_done = pickle.Unpickler(process.stdout), math.inf, False
        try:
            while (message := self._receive(process, replies, patience))[0] == "item":
                if isinstance(message[1], Starting):
                    patience = message[1].seconds * _BACKSTOP_FACTOR + _BACKSTOP_SECONDS
                if not self._is_cancelled:
                    yield message[1]
            is_done = True
        finally:
            with self._lock:
                self._is_busy = False
                self._kill_after(math.inf)
                if not is_done:
                    self._discard()
        if self._is_cancelled:
            raise CancelledError
        if message[0] == "failed":
            raise WorkerLostError(message[1])

    def cancel(self) -> None:
        """End the running job, if there is one. The process survives if the job is about to yield."""
        with self._lock:
            if self._is_busy and not self._is_cancelled and self._process:
                self._is_cancelled = True
                _send(self._process.stdin, pickle.dumps(_STOP))
                self._kill_after(_SECONDS_TO_STOP)

    def close(self) -> None:
        """End the process and any job. The worker cannot be used again."""
        with self._lock:
            self._is_closed = self._is_cancelled = True
            if not self._is_busy:
                self._discard()
            elif self._process:
                self._process.kill()

    def _receive(
        self, process: "subprocess.Popen[bytes]", replies: pickle.Unpickler, patience: float
    ) -> tuple[str, Any]:
        """The next message, for which the clock allows `patience` seconds."""
        with self._lock:
            if not self._is_cancelled:
                self._kill_after(patience)
        try:
            message: tuple[str, Any] = interruptibly(replies.load)
        except (EOFError, pickle.UnpicklingError):
            if self._is_cancelled:
                raise CancelledError from None
            with suppress(subprocess.TimeoutExpired):
                process.wait(_BACKSTOP_SECONDS)
            has_overrun = process.returncode == _OVERRAN_STATUS or (self._watchdog and self._watchdog.has_killed)
            raise WorkerLostError(OVERRAN if has_overrun else DIED) from None
        with self._lock:
            if not self._is_cancelled:
                # The time that the caller takes over an item is not the worker's.
                self._kill_after(math.inf)
        return message

    def _kill_after(self, seconds: float) -> None:
        if self._watchdog:
            self._watchdog.kill_after(seconds)

    def _discard(self) -> None:
        if self._watchdog:
            self._watchdog.end()
        if self._process:
            _end(self._process)
        self._process = self._watchdog = None


class _Watchdog:
    """Kills a process at a time on the clock. That time moves with every message, so moving it wakes no thread."""

    def __init__(self, process: "subprocess.Popen[bytes]") -> None:
        self.has_killed = self._is_ended = False
        self._kills_at = self._wakes_at = math.inf
        self._changed = threading.Condition()
        threading.Thread(target=self._watch, args=(process,), daemon=True).start()

    def kill_after(self, seconds: float) -> None:
        with self._changed:
            self._kills_at = time.monotonic() + seconds
            if self._kills_at < self._wakes_at:
                self._wakes_at = self._kills_at
                self._changed.notify()

    def end(self) -> None:
        with self._changed:
            self._is_ended = True
            self._changed.notify()

    def _watch(self, process: "subprocess.Popen[bytes]") -> None:
        with self._changed:
            while not self._is_ended:
                if (now := time.monotonic()) >= self._kills_at:
                    self.has_killed = self._is_ended = True
                    process.kill()
                    return
                if now >= self._wakes_at:
                    self._wakes_at = self._kills_at
                self._changed.wait(min(self._wakes_at - now, threading.TIMEOUT_MAX / 2))


def _called(seconds: float | None, function: Callable[..., object], args: tuple[object, ...]) -> Iterator[object]:
    if seconds is not None:
        yield Starting(seconds)
    yield function(*args)


@contextmanager
def spare_process(preload: str) -> Iterator[None]:
    """Start a process now, which imports the module `preload`, for the first worker that needs one."""
    # If no process can be started, the worker that needs one will say so.
    with suppress(OSError):
        _spares.append(_launch(preload))
    try:
        yield
    finally:
        end_spares()


def end_spares() -> None:
    while _spares:
        _end(_spares.pop())


def _take_process() -> "subprocess.Popen[bytes]":
    try:
        return _spares.pop()
    except IndexError:
        return _launch()


def _launch(preload: str = __name__) -> "subprocess.Popen[bytes]":
    # -P keeps a folder of problems from shadowing our modules.
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve({preload!r})"]
    # A session of its own, or on Windows a group, keeps the terminal's Ctrl-C from it.
    group = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
    return subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True, creationflags=group
    )


def _end(process: "subprocess.Popen[bytes]") -> None:
    # Leaving the block closes the pipes and waits for the process.
    with suppress(OSError), process:
        process.kill()


def _send(pipe: IO[bytes] | None, data: bytes) -> None:
    """A closed pipe is no error here: whoever reads from the other process learns of its end."""
    assert pipe
    with suppress(OSError):
        pipe.write(data)
        pipe.flush()


def failure_reason(error: Exception) -> str:
    """The clause that says why a job that raised `error` has no result."""
    if isinstance(error, MemoryError):
        return "memory ran out"
    return f"the engine failed ({type(error).__name__}: {str(error)[:200]})"


def collect_seldom() -> None:
    """Trees and facts are many small objects with no cycles, which the collector would scan again and again."""
    gc.set_threshold(50_000, 4, 100)


def serve(preload: str) -> None:
    """The worker's side: runs the jobs that come on standard input, until that is closed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_seldom()
    requests, replies = take_standard_streams()
    jobs: queue.SimpleQueue[tuple[Callable[..., Iterator[object]], tuple[object, ...], threading.Event]] = (
        queue.SimpleQueue()
    )

    def listen() -> None:
        stopped = threading.Event()
        try:
            while True:
                if (message := pickle.load(requests)) == _STOP:
                    stopped.set()
                else:
                    jobs.put((message[0], message[1], stopped := threading.Event()))
        finally:
            # The caller is gone, perhaps killed: leave at once, even from inside a solver.
            os._exit(0)

    # What is loaded now stays, so the collector need never look at it.
    gc.disable()
    import_module(preload)
    gc.freeze()
    gc.enable()
    threading.Thread(target=listen, daemon=True).start()
    allow = _processor_timer()
    while True:
        job, args, stopped = jobs.get()
        # One pickler packs all the items, so a situation or a premise that many of them share is sent only once.
        pickler, seconds = pickle.Pickler(packed := BytesIO(), pickle.HIGHEST_PROTOCOL), 0.0
        ending: tuple[str, str] = ("done", "")
        try:
            for item in job(*args):
                if stopped.is_set():
                    break
                seconds = item.seconds + _GRACE_SECONDS if isinstance(item, Starting) else seconds
                allow(seconds)
                pickler.dump(("item", item))
                _send(replies, packed.getvalue())
                packed.truncate(packed.seek(0))
        except Exception as error:
            ending = ("failed", failure_reason(error))
        allow(0)
        _send(replies, pickle.dumps(ending))


def _processor_timer() -> Callable[[float], object]:
    """A function that lets this process use so many more seconds of processor time, or with 0 any number."""
    if hasattr(signal, "setitimer"):
        # The system itself then ends the process, even where a library never lets Python run.
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        return partial(signal.setitimer, signal.ITIMER_PROF)
    limit = math.inf

    def watch() -> None:
        while time.process_time() < limit:
            time.sleep(WAIT_SECONDS)
        os._exit(_OVERRAN_STATUS)

    def allow(seconds: float) -> None:
        nonlocal limit
        limit = time.process_time() + seconds if seconds else math.inf

    threading.Thread(target=watch, daemon=True).start()
    return allow


def take_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Input and output, which nothing else can then reach.

    Whatever a library prints must not get among the replies. And on Windows, loading a library that looks at standard
    input hangs for as long as another thread is reading from it.
    """
    reading, writing = sys.stdin.fileno(), sys.stdout.fileno()
    streams = os.fdopen(os.dup(reading), "rb"), os.fdopen(os.dup(writing), "wb")
    os.dup2(nothing := os.open(os.devnull, os.O_RDONLY), reading)
    os.close(nothing)
    os.dup2(sys.stderr.fileno(), writing)
    return streams


def next_from(queue: SimpleQueue[T]) -> T:
    while True:
        with suppress(Empty):
            return queue.get(timeout=WAIT_SECONDS)


def interruptibly(read: Callable[[], T]) -> T:
    """After Ctrl-C, `read` may go on in another thread, until the caller ends what it reads from."""
    if _CTRL_C_ENDS_READS or threading.current_thread() is not threading.main_thread():
        return read()
    outcome = SimpleQueue[tuple[T] | Exception]()

    def attempt() -> None:
        try:
            outcome.put((read(),))
        except Exception as error:
            outcome.put(error)

    threading.Thread(target=attempt, daemon=True).start()
    if isinstance(result := next_from(outcome), Exception):
        raise result
    return result[0]
