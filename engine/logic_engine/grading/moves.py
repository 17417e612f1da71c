"""The moves of an argument: each thing that one of its steps says or supposes."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from logic_checker.formulas import Expr

# `open` says that its formula cannot be shown, and `unknown` that its negation cannot either.
# `option` says of the option in `answer` that it holds, and `no option` that it does not.
Kind = Literal["claim", "supposition", "contradiction", "open", "unknown", "answer", "option", "no option"]


class Said(NamedTuple):
    """The formulas that a piece of English may stand for. `readings` has them, the likeliest first."""

    readings: tuple[Expr, ...]
    # The readings if the author numbers the places of an order from its other end. Empty if that is not in question.
    mirrored: tuple[Expr, ...] = ()
    # The labels of the premises that the English repeats word for word.
    restates: tuple[str, ...] = ()


@dataclass(frozen=True)
class Move:
    """One thing that an argument claims, supposes or gives as its answer.

    "Ann is a cat, so she purrs" makes two moves, and the first is in the `reasons` of the second.
    """

    kind: Kind
    text: str
    # What `text` means. It is `None` if `text` was not understood, and for an answer, an option or a contradiction.
    said: Said | None = None
    # The answer that it gives, or the label of the option that it speaks of.
    answer: str = ""
    # The labels of the premises that its sentence names or quotes.
    cites: tuple[str, ...] = ()
    # It may not be asserted, or may mean something else. Such a move can be valid, but is never at fault.
    is_guess: bool = False
    # It is offered as a conclusion, by "so", "then", "because" or the like, and not just stated.
    is_derived: bool = False
    # The texts of the moves that its sentence gives as reasons for it, with "so", "since" or "because".
    reasons: tuple[str, ...] = ()
    # It stands in a clause with "since" or "because", as a reason for another move.
    is_reason: bool = False
    # A stronger case of `is_derived`: it opens with "So" or "Therefore", but not "Then", which may only say what comes
    # next. If it has no `reasons`, something that was said before must play a part in proving it.
    follows_on: bool = False
    # It starts another case, or sums the cases up.
    leaves_case: bool = False
    # It is said to follow from a contradiction, as anything does.
    is_vacuous: bool = False
    # Its sentence speaks of what would be.
    is_hypothetical: bool = False
    # The number of its step in `Argument.steps`, counted from 1, and the number of its paragraph.
    step: int = 0
    paragraph: int = 0

    @property
    def is_unread(self) -> bool:
        """Whether it is of a kind that needs a formula, and has none."""
        return not self.said and self.kind in ("claim", "supposition", "open", "unknown")


class WrittenStep(NamedTuple):
    """One step as its author wrote it, with the line on which it starts."""

    line: int
    text: str


class Argument(NamedTuple):
    """A written argument, read but not yet judged: its steps, and the moves of them all in order.

    `skipped` has the sentences that belong to no step, since they assert nothing.
    """

    steps: tuple[WrittenStep, ...]
    moves: tuple[Move, ...]
    skipped: tuple[str, ...]
