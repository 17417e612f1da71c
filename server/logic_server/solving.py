"""Solves the open files in the background."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from logic_engine.evidence.reports import Report
from logic_engine.operations.checking import check_gradually, request_for
from logic_engine.operations.session import Session
from logic_engine.operations.solution import Solution
from logic_engine.runtime.pool import WorkerPool
from logic_server.project import Buffer

T = TypeVar("T")


class Runner:
    """Runs one operation at a time, in the order of asking, on a worker that it keeps."""

    def __init__(self) -> None:
        self.workers = WorkerPool()
        self._thread = ThreadPoolExecutor(max_workers=1)

    async def run(self, operation: Callable[[Session], T]) -> T:
        with Session(self.workers) as session:
            return await asyncio.wrap_future(self._thread.submit(operation, session))


# Solving starts once typing has paused for this long.
_PAUSE_SECONDS = 0.15
_REPORT_EVERY_SECONDS = 0.2


class Background:
    """Solves one file at a time. The one that was edited last goes first, so a hard problem holds up no other."""

    def __init__(self, announce: Callable[[Buffer], None]) -> None:
        self.runner = Runner()
        self._announce = announce
        self._tasks: dict[Buffer, asyncio.Task[None]] = {}

    def start(self, buffers: list[Buffer]) -> None:
        """Queues `buffers` for solving, and cancels and queues again behind them every other that is not finished."""
        for buffer in dict.fromkeys([*buffers, *self._tasks]):
            self.stop(buffer)
            self._tasks[buffer] = asyncio.create_task(self._solve(buffer))

    def stop(self, buffer: Buffer) -> None:
        if task := self._tasks.pop(buffer, None):
            task.cancel()

    async def finished(self, buffer: Buffer) -> None:
        while task := self._tasks.get(buffer):
            await asyncio.wait([task])

    async def _solve(self, buffer: Buffer) -> None:
        try:
            await asyncio.sleep(_PAUSE_SECONDS)
            self._announce(buffer)
            if buffer.solution.state == "solving":
                await self._follow(buffer)
        finally:
            if self._tasks.get(buffer) is asyncio.current_task():
                del self._tasks[buffer]

    async def _follow(self, buffer: Buffer) -> None:
        """Solves a buffer, updating and announcing its `solution` as results come in, and once more at the end."""
        checked = buffer.checked
        request = request_for(checked, buffer.settings)
        reports: list[Report] = []

        def work(session: Session) -> None:
            for report in check_gradually(request, session):
                reports[:] = [report]

        running = asyncio.ensure_future(self.runner.run(work))
        try:
            while not (await asyncio.wait([running], timeout=_REPORT_EVERY_SECONDS))[0]:
                # After giving way to another file this starts again, and what was shown stays until it is passed.
                if reports and _progress(reports[0]) > _progress(buffer.solution.report):
                    buffer.solution = Solution(checked, "solving", reports[0])
                    self._announce(buffer)
        finally:
            running.cancel()
        running.result()
        buffer.solution = Solution(checked, "done", reports[0])
        self._announce(buffer)


def _progress(report: Report | None) -> int:
    return len(report.results) + len(report.traces) if report else 0
