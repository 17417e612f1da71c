"""The one pool of workers, and the threads that keep it busy."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from queue import SimpleQueue
from typing import Self, TypeVar

from logic_engine.runtime.worker import WAIT_SECONDS, CancelledError, Starting, Worker, next_from

Item = TypeVar("Item")
Product = TypeVar("Product")


class WorkerPool:
    """Lends at most `size` workers at once, or with `None` any number, to any threads."""

    def __init__(self, size: int | None = 1) -> None:
        self._room = threading.Semaphore(size) if size else None
        self._workers: list[Worker] = []
        # The last one back goes out first, so a process starts only when all the running ones are busy.
        self._idle: list[Worker] = []
        self._closed = threading.Event()
        self._lock, self._lent, self._is_cancelled = threading.Lock(), set[Worker](), False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def share(self) -> Self:
        """The same workers, for one piece of work that can be cancelled alone."""
        share = copy(self)
        share._lock, share._lent, share._is_cancelled = threading.Lock(), set(), False
        return share

    @contextmanager
    def worker(self) -> Iterator[Worker]:
        while self._room and not self._room.acquire(timeout=WAIT_SECONDS):
            self.raise_if_cancelled()
        try:
            worker = self._idle.pop()
        except IndexError:
            self._workers.append(worker := Worker())
        try:
            with self._lock:
                self.raise_if_cancelled()
                self._lent.add(worker)
            yield worker
        finally:
            with self._lock:
                self._lent.discard(worker)
                worker.refuses_jobs = False
            self._idle.append(worker)
            if self._room:
                self._room.release()

    def warm_up(self) -> None:
        """Lets a process load while the caller does something else."""
        with self.worker() as worker:
            worker.start()

    def call(self, seconds: float | None, function: Callable[..., Product], *args: object) -> Product:
        """`function(*args)` on a worker. Raises `WorkerLostError` if that fails or takes longer than `seconds`."""
        with self.worker() as worker:
            return worker.call(seconds, function, *args)

    def run(
        self, job: Callable[..., Iterator[Item | Starting[Item]]], *args: object, if_lost: Callable[[str], Item]
    ) -> list[Item]:
        """All the items of `job(*args)`, from a worker. See `Worker.run`."""
        with self.worker() as worker:
            return list(worker.run(job, *args, if_lost=if_lost))

    def cancel(self) -> None:
        """End this share's jobs, now and to come, with `CancelledError`."""
        with self._lock:
            self._is_cancelled = True
            for worker in self._lent:
                worker.refuses_jobs = True
                worker.cancel()

    def is_cancelled(self) -> bool:
        return self._is_cancelled or self._closed.is_set()

    def raise_if_cancelled(self) -> None:
        if self.is_cancelled():
            raise CancelledError

    def end_idle(self) -> None:
        """The pool starts others when it needs them."""
        with suppress(IndexError):
            while worker := self._idle.pop():
                self._workers.remove(worker)
                worker.close()

    def close(self) -> None:
        """End every process, and the jobs of every share."""
        self._closed.set()
        for worker in self._workers:
            worker.close()


def map_on_threads(
    job: Callable[[Item], Product], items: Sequence[Item], threads: int, *, in_order: bool = True
) -> Iterator[Product]:
    """Leaving early starts no more jobs. Those that are running end when their pool and client are closed."""
    from concurrent.futures import Future, ThreadPoolExecutor

    executor, finished = ThreadPoolExecutor(threads), SimpleQueue[Future[Product]]()
    try:
        futures = [executor.submit(job, item) for item in items]
        for future in [] if in_order else futures:
            future.add_done_callback(finished.put)
        for future in futures:
            if in_order:
                future.add_done_callback(finished.put)
            yield next_from(finished).result()
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
