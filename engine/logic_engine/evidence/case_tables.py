"""The cases of a table, and what comes of each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

from logic_checker.formulas import Apply, Expr, Var
from logic_checker.sorts import Sort
from logic_checker.theory import Answer, Question, Theory
from logic_engine.evidence.findings import Valueless
from logic_engine.evidence.results import Result

# What a cell gives: a truth value, a number, the number of a day, or a name.
CellValue = bool | int | Fraction | str


class Fault(NamedTuple):
    """What keeps a cell or a row from being read. `column` counts from 1, and `name` is its heading or its key."""

    line: int
    column: int | None
    name: str | None
    message: str

    def __str__(self) -> str:
        column = f", column {self.column}" if self.column else ""
        return f"line {self.line}{column}{f' (`{self.name}`)' if self.name else ''}: {self.message}"


class Input(NamedTuple):
    """A column whose cells give a value to `term`, which may be an atom.

    A column about each member of a list has a variable for its argument, as in `weight(member)`.
    """

    name: str
    term: Expr

    @property
    def list_sort(self) -> Sort | None:
        """The sort of the list that the column is about, if it is about one."""
        args = self.term.args if isinstance(self.term, Apply) else ()
        return args[0].sort if args and isinstance(args[0], Var) else None


class Case(NamedTuple):
    """One row of a table, or the rows that share an `id`. A case with `faults` is not answered."""

    id: str
    line: int
    # For each input of the table: a `CellValue`, or `None` if its cell is empty. An input about a list has a
    # dictionary, from the name of each member whose cell is filled to its value.
    values: Sequence[Any]
    # The names that the case adds to each closed sort, in order.
    members: Mapping[Sort, Sequence[str]]
    # By the label of the question.
    expected: Mapping[str, Answer]
    faults: tuple[Fault, ...] = ()


@dataclass(frozen=True)
class Needs:
    """What an `unknown` waits for: empty `cells`, by column, and `others` that the table has no column for.

    If they `suffice`, any values of them settle it. Otherwise some may.
    """

    cells: tuple[str, ...] = ()
    others: tuple[str, ...] = ()
    suffice: bool = False
    is_cut_short: bool = False
    # The terms that the answer needs, and that no rule gives a value in this case.
    valueless: tuple[Valueless, ...] = ()


@dataclass(frozen=True)
class CaseAnswer:
    """The answer to the question labelled `name`, for one case."""

    name: str
    answer: Answer
    expected: Answer | None = None
    # Whether `expected` is met, if there is one.
    passed: bool | None = None
    needs: Needs | None = None
    # The labels and the columns that clash, or that an unexpected answer rests on.
    premises: tuple[str, ...] = ()
    cells: tuple[str, ...] = ()
    # In sentences: why it is `undecided`, or the assumption or the reading that it depends on.
    doubt: str = ""

    @staticmethod
    def undecided(name: str, expected: Answer | None, reason: str) -> "CaseAnswer":
        """What stands for an answer that was lost with its worker. `reason` is a clause."""
        passed = None if expected is None else expected == "undecided"
        return CaseAnswer(name, "undecided", expected, passed, doubt=f"`{name}` is undecided: {reason}.")

    def fails(self, strict: bool) -> bool:
        """Whether `logic-check` would fail on this answer."""
        return self.passed is False or (strict and (bool(self.doubt) or self.answer == "contradictory"))


@dataclass(frozen=True)
class CaseResult:
    """A case has an answer to each question, or else the faults that kept it from being read."""

    id: str
    line: int
    answers: tuple[CaseAnswer, ...] = ()
    faults: tuple[Fault, ...] = ()
    # Of a case in English: the inputs that a model read in it, and the details that none of them holds.
    read: Mapping[str, object] | None = None
    unplaced: tuple[str, ...] = ()
    # Where an explanation was asked for: each answer again, with its evidence.
    explained: tuple[Result, ...] = ()


class ExplainedCase(NamedTuple):
    """One answer of the case at `line`, with its evidence. `question` has the case's cells among its `given`s.

    `theory` is the one that answers it: the file's, with the members of the case's lists.
    """

    line: int
    theory: Theory
    question: Question
    result: Result
