"""What the benchmarks share. Each reports a ratio of two measurements from one run, so the machine cancels out."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from shutil import rmtree
from typing import NamedTuple, TypeVar

BIN = Path(sys.executable).parent
_ENOUGH_SECONDS = 2.0
T = TypeVar("T")


class Ratio(NamedTuple):
    name: str
    measured: float
    baseline: float
    # The target for `measured / baseline`.
    at_most: float
    unit: str = "s"


class Cost(NamedTuple):
    seconds: float
    # The peak of the largest process.
    megabytes: float
    # Of all the processes. It is the better guide where other work shares the cores.
    processor_seconds: float


def _repeated(measure: Callable[[], T], repeats: int) -> Iterator[T]:
    """Up to `repeats` measurements. A long one varies little, so no other starts once they have taken a while."""
    started = time.perf_counter()
    for _ in range(repeats):
        yield measure()
        if time.perf_counter() - started > _ENOUGH_SECONDS:
            return


def best_time(work: Callable[[], object], repeats: int = 3) -> float:
    """The least processor time of several runs in this process, which is the one that other work disturbed least."""

    def seconds() -> float:
        started = time.process_time()
        work()
        return time.process_time() - started

    return min(_repeated(seconds, repeats))


def cost_of(
    *command: str | Path, repeats: int = 3, env: Mapping[str, str] | None = None, ok: tuple[int, ...] = (0,)
) -> Cost:
    """The least cost of several runs of a command, whose exit status must be among `ok`."""

    def cost() -> Cost:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env={**os.environ, **(env or {})}
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in ok:
            raise subprocess.CalledProcessError(process.returncode, command)
        return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)

    return min(_repeated(cost, repeats))


def cost_of_check(cache: Path, *arguments: str | Path, repeats: int = 3) -> Cost:
    """Of `logic-check` with the parser's tables in `cache`, as after any earlier run, but with no report there."""

    def cost() -> Cost:
        rmtree(cache / "reports", ignore_errors=True)
        return cost_of(BIN / "logic-check", *arguments, repeats=1, env={"LOGIC_CACHE_DIR": str(cache)})

    return min(_repeated(cost, repeats))
