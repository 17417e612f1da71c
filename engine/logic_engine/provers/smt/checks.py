"""Runs one of Z3's checks within a budget.

Z3's own time limit is by the clock, so on a busy machine it breaks off a search that has hardly begun. It also wakes a
thread twice for each check, which takes about as long as a small check does. So one thread here watches the processor
time of whichever check is running.
"""

import math
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import z3

from logic_engine.runtime.budget import Budget, GaveUpError

_SECONDS_BETWEEN_LOOKS = 0.01
# Z3 counts its time limit in 32 bits of milliseconds.
_LONGEST_CHECK_SECONDS = 1e6
_MAX_MEGABYTES = 2048

z3.set_param("memory_max_size", _MAX_MEGABYTES)
# No formula has strings, and setting up their theory takes a fifth of the time of a small problem.
z3.set_param("smt.string_solver", "none")
# Z3 would install a handler for each check. Ctrl-C goes to the caller, which ends the worker.
z3.set_param("ctrl_c", False)


class _Alarm:
    """Interrupts a solver whose budget is spent. Its thread sleeps while no check runs."""

    def __init__(self) -> None:
        self.has_rung = False
        self._solver: z3.Solver | None = None
        # By `time.process_time` and by `time.monotonic`.
        self._end = self._deadline = math.inf
        self._changed = threading.Condition(threading.Lock())
        self._thread = threading.Thread()

    @contextmanager
    def watching(self, solver: z3.Solver, budget: Budget) -> Iterator[None]:
        # A thread does not survive a fork.
        if not self._thread.is_alive():
            self._changed = threading.Condition(threading.Lock())
            self._thread = threading.Thread(target=self._watch, daemon=True)
            self._thread.start()
        with self._changed:
            self._solver, self.has_rung = solver, False
            self._end, self._deadline = time.process_time() + budget.seconds_left, budget.deadline
            self._changed.notify()
        try:
            yield
        finally:
            with self._changed:
                self._solver = None

    def _watch(self) -> None:
        while True:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            with self._changed:
                if self._solver is None:
                    self._changed.wait()
                elif time.process_time() >= self._end or time.monotonic() >= self._deadline:
                    self.has_rung = True
                    # The call would report an error of the other thread's as its own.
                    with suppress(z3.Z3Exception):
                        self._solver.interrupt()


_ALARM = _Alarm()


def is_satisfiable(solver: z3.Solver, budget: Budget, assumptions: Sequence[z3.Ast] = ()) -> bool:
    """Whether the solver's assertions can hold together with `assumptions`. Raises `GaveUpError`."""
    # `Solver.check` converts each assumption anew, which takes longer than most checks do.
    array = (z3.Ast * len(assumptions))(*assumptions)
    while True:
        with _ALARM.watching(solver, budget):
            outcome = z3.Z3_solver_check_assumptions(solver.ctx.ref(), solver.solver, len(assumptions), array)
        if outcome != z3.Z3_L_UNDEF:
            return bool(outcome == z3.Z3_L_TRUE)
        # The alarm counts the time of other threads too, so the budget may have some left.
        budget.check()
        if not _ALARM.has_rung:
            raise _gave_up(solver)


def has_optimum(optimizer: z3.Optimize, budget: Budget) -> bool:
    """Whether the optimizer's assertions can hold, once it has met its objectives. Raises `GaveUpError`.

    An optimizer cannot be interrupted alone, so it gets Z3's own time limit, and goes on if that ended it too soon.
    """
    while True:
        seconds, started = min(budget.seconds_left, _LONGEST_CHECK_SECONDS), time.monotonic()
        optimizer.set(timeout=math.ceil(1000 * seconds) + 1)
        if (outcome := optimizer.check()) != z3.unknown:
            return bool(outcome == z3.sat)
        budget.check()
        # The reason that Z3 gives does not always tell that it was stopped.
        if time.monotonic() - started < seconds:
            raise _gave_up(optimizer)


def _gave_up(solver: z3.Solver | z3.Optimize) -> GaveUpError:
    return GaveUpError(f"Z3 gave up ({solver.reason_unknown().replace('(', '').replace(')', '')})")
