"""Cases that show something about a rule set, and what tells two versions apart."""

from dataclasses import dataclass
from typing import Literal

from logic_checker.diagnostics import Place
from logic_checker.theory import Answer
from logic_grammar.words import written

Side = Literal["old", "new"]
Mark = Literal["right", "too strong", "too weak", "different", "missing", "unreadable", "undecided", "unmarked"]


@dataclass(frozen=True)
class CellValue:
    """A term or an atom with no variables, and its value. `formula` and `english` both say that it has that value.

    An atom is `true` or `false`, or under `semantics rules` may be `unknown`. `english` may be empty.
    """

    term: str
    value: str
    formula: str
    english: str


@dataclass(frozen=True)
class ExampleCase:
    """A case that shows a finding. `facts` are enough, with closed predicates false elsewhere; `outcomes` follow."""

    individuals: dict[str, tuple[str, ...]]
    facts: tuple[CellValue, ...]
    outcomes: tuple[CellValue, ...] = ()
    # False where a limit ended the search for a smaller one.
    is_smallest: bool = True
    # The sorts in `individuals` that are lists. How many members the case adds to them is one of its facts.
    lists: tuple[str, ...] = ()

    @property
    def members(self) -> list[str]:
        """What it adds to each list, as a `given` would have it: `bag1, bag2: Bag`."""
        return [
            f"{', '.join(self.individuals[sort])}: {written(sort)}" for sort in self.lists if self.individuals[sort]
        ]

    @property
    def empty_lists(self) -> list[str]:
        """The lists to which it adds nothing."""
        return [sort for sort in self.lists if not self.individuals[sort]]


@dataclass(frozen=True)
class Difference:
    """A premise of `side` that does not follow from the other version, which is true in `case` while it is false.

    There is no case where a limit ended the search for it. `instead` is what its own version makes of those facts.
    """

    side: Side
    label: str
    formula: str
    english: str
    place: Place
    case: ExampleCase | None
    instead: tuple[CellValue, ...] = ()
    # Where the premises agree as they are written, the reading in which they do not: "without the assumptions".
    context: str = ""

    @property
    def true_side(self) -> Side:
        return "new" if self.side == "old" else "old"


@dataclass(frozen=True)
class Mismatch:
    """A name that the versions declare differently, as `old` and `new` say; one that lacks it says nothing."""

    name: str
    old: str
    new: str
    message: str
    # Whether that alone makes them mean different things.
    is_decisive: bool = False


@dataclass(frozen=True)
class ChangedAnswer:
    """A question whose answer differs between two versions. `None` means that a version does not ask it."""

    name: str
    old: Answer | None
    new: Answer | None


@dataclass(frozen=True)
class ChangedQuestion:
    """A question that both versions ask, and that has the answers `old` and `new` in `case`, as `message` says.

    There is no case where the versions ask different kinds of thing, or where a limit ended the search for it.
    """

    name: str
    message: str
    case: ExampleCase | None = None
    old: str = ""
    new: str = ""


@dataclass(frozen=True)
class Doubt:
    """What could not be compared, as a sentence."""

    message: str


@dataclass(frozen=True)
class ComparisonNote:
    message: str


Finding = ChangedQuestion | Difference | Mismatch | Doubt | ComparisonNote


@dataclass(frozen=True)
class Counterexample:
    """A case in which just one of a key and an answer is true. There is none where a limit ended the search for it."""

    key_is_true: bool
    case: ExampleCase | None


@dataclass(frozen=True)
class Judgement:
    """The mark for an answer. One that is wrong has counterexamples, and one that was not compared has a reason."""

    mark: Mark
    reason: str = ""
    counterexamples: tuple[Counterexample, ...] = ()
