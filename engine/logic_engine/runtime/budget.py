"""How long a search may take, and the one exception with which any search gives up."""

import math
import time
from dataclasses import dataclass

OUT_OF_TIME = "the time limit ended the search"
# On a busy machine, a search may take this many times its seconds by the clock, and this many seconds more.
_BACKSTOP_FACTOR, _BACKSTOP_SECONDS = 8, 30


class GaveUpError(Exception):
    """A search ended with no answer. The argument says why, as a clause such as `OUT_OF_TIME`."""


@dataclass(frozen=True, slots=True)
class Budget:
    """Processor time of the current thread, so that an answer does not depend on how busy the machine is.

    The clock is only a backstop. `Budget()` has no limit.
    """

    # By `time.thread_time`.
    _end: float = math.inf
    # These two are by `time.monotonic`, which is far quicker to read. The budget cannot be spent before the first.
    _soonest: float = math.inf
    _backstop: float = math.inf

    @staticmethod
    def of(seconds: float, deadline: float = math.inf) -> "Budget":
        """So many seconds from now. A caller that must reply by the clock gives a `deadline` in `time.monotonic`."""
        backstop = min(deadline, time.monotonic() + _BACKSTOP_FACTOR * seconds + _BACKSTOP_SECONDS)
        return Budget(_backstop=backstop, _soonest=backstop).at_most(seconds)

    def at_most(self, seconds: float) -> "Budget":
        """A part of this budget, which starts now."""
        end, soonest = time.thread_time() + seconds, time.monotonic() + seconds
        return Budget(min(self._end, end), min(self._soonest, soonest), self._backstop)

    def share(self, fraction: float) -> "Budget":
        """That fraction of what is left."""
        return self.at_most(fraction * self.seconds_left)

    @property
    def seconds_left(self) -> float:
        return max(0, min(self._end - time.thread_time(), self._backstop - time.monotonic()))

    @property
    def deadline(self) -> float:
        """The `time.monotonic` at which it is spent, however little processor time has been used."""
        return self._backstop

    @property
    def is_spent(self) -> bool:
        return time.monotonic() >= self._soonest and not self.seconds_left

    def check(self) -> None:
        """Raises `GaveUpError` if the budget is spent."""
        if self.is_spent:
            raise GaveUpError(OUT_OF_TIME)


UNLIMITED = Budget()
