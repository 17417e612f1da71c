"""An answer's evidence as it is told to a person. The terminal, the page and the panel only lay it out."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from logic_checker.theory import Verdict
from logic_engine.evidence.results import Attempt, Countermodel


class Box(NamedTuple):
    """One cell of a drawn grid. An `open` box lists what it may hold, or is blank. A `head` names `symbol`."""

    text: str
    kind: Literal["head", "value", "true", "false", "open"] = "head"
    symbol: str = ""
    differs: bool = False


class Grid(NamedTuple):
    """A table of boxes, whose first row and first column are heads."""

    title: str
    rows: tuple[tuple[Box, ...], ...]


@dataclass(frozen=True)
class Drawing:
    """Grids that show a situation, or what a puzzle allows. Drawings of the same situation have the same title."""

    title: str
    grids: tuple[Grid, ...]
    notes: tuple[str, ...] = ()
    # What its marked boxes differ from.
    compared_with: str = ""
    # For where there is no room for grids.
    situation: Countermodel | None = None


class Fill(NamedTuple):
    grid: int
    row: int
    column: int
    box: Box


class Board(NamedTuple):
    """Blank grids, and for each step of a proof the boxes that it changes."""

    grids: tuple[Grid, ...]
    fills: tuple[tuple[Fill, ...], ...]


class RuleRemark(NamedTuple):
    """What became of the rule with the label `premise`. One that `applies` gave the answer, and is emphasised."""

    premise: str | None
    text: str
    applies: bool = False


class InvoiceLine(NamedTuple):
    """A part of the nearest line above that has less `depth`.

    `ground` is what stands beside it, such as `fares row 2` or `given`, and `premise` is the label to link that to.
    """

    depth: int
    text: str
    premise: str | None
    ground: str


@dataclass(frozen=True)
class Point:
    """A sentence, with formulas in backquotes, and the drawing, proof, remarks or invoice that it introduces."""

    text: str
    drawing: Drawing | None = None
    attempt: Attempt | None = None
    # The label of a premise that speaks against the answer.
    warns_of: str = ""
    remarks: tuple[RuleRemark, ...] = ()
    invoice: tuple[InvoiceLine, ...] = ()


@dataclass(frozen=True)
class Section:
    """The points about an option or a candidate, with its `subject` and `verdict`, or else about the question."""

    points: tuple[Point, ...]
    subject: str = ""
    verdict: Verdict | None = None
    # Its English in quotation marks, or else an option's formula in backquotes.
    caption: str = ""

    @property
    def outcome(self) -> str:
        return {"true": "holds", "false": "does not hold"}.get(self.verdict or "", f"is {self.verdict}")


@dataclass(frozen=True)
class Account:
    solution: Point | None
    sections: tuple[Section, ...]
