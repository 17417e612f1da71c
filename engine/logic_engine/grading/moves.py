"""The moves of an argument: each thing that one of its steps says or supposes."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from logic_checker.formulas import Expr

# `open` says that its formula cannot be shown, and `unknown` that its negation cannot either.
# `option` says of the option in `answer` that it holds, and `no option` that it does not.
Kind = Literal["claim", "supposition", "contradiction", "open", "unknown", "answer", "option", "no option"]


class Said(NamedTuple):
    """What some words may mean, the likeliest first."""

    readings: tuple[Expr, ...]
    # The same, if the author numbers the places of an order from its other end.
    mirrored: tuple[Expr, ...] = ()
    # The labels of the premises whose English the words are.
    restates: tuple[str, ...] = ()


@dataclass(frozen=True)
class Move:
    """With no `said`, a move that needs one was not understood."""

    kind: Kind
    text: str
    said: Said | None = None
    answer: str = ""
    # The labels of the premises that its sentence names or quotes.
    cites: tuple[str, ...] = ()
    # It may not be asserted, or may mean something else. Such a move can be valid, but is never at fault.
    is_guess: bool = False
    # It is drawn from what was just said, by "then" or "so".
    is_derived: bool = False
    # The texts of the moves that its sentence gives as reasons for it, with "so", "since" or "because".
    reasons: tuple[str, ...] = ()
    # It stands in a clause with "since" or "because", as a reason for another move.
    is_reason: bool = False
    # It opens with "So" or "Therefore", and so claims to follow from something that was said before.
    follows_on: bool = False
    # It starts another case, or sums the cases up.
    leaves_case: bool = False
    # It is said to follow from a contradiction, as anything does.
    is_vacuous: bool = False
    # Its sentence speaks of what would be.
    is_hypothetical: bool = False
    step: int = 0
    paragraph: int = 0

    @property
    def is_unread(self) -> bool:
        return not self.said and self.kind in ("claim", "supposition", "open", "unknown")


class WrittenStep(NamedTuple):
    line: int
    text: str


class Argument(NamedTuple):
    """A move's `step` counts from 1."""

    steps: tuple[WrittenStep, ...]
    moves: tuple[Move, ...]
    skipped: tuple[str, ...]
