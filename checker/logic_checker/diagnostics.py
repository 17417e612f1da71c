"""What the checker and the engine have to say about a file, and where."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from logic_checker.codes import CODES, Severity
from logic_checker.sorts import Sort
from logic_grammar.text import Edit, Lines, Position, Span
from logic_grammar.words import written


class Place(NamedTuple):
    path: str
    span: Span
    start: Position
    end: Position


@dataclass(frozen=True)
class Source:
    """A file's text. `path` identifies it: two sources are one file exactly when their paths are equal."""

    path: str
    text: str = field(repr=False)

    @cached_property
    def lines(self) -> Lines:
        return Lines(self.text)

    def place(self, span: Span) -> Place:
        return Place(self.path, span, self.lines.position(span.start), self.lines.position(span.end))


class Related(NamedTuple):
    place: Place
    message: str


class Fix(NamedTuple):
    """Edits to the file of the diagnostic. A safe fix needs no one to look at it first.

    One that `is_unlikely` is offered, but is never the one that an editor applies without showing the list.
    """

    title: str
    edits: tuple[Edit, ...]
    safe: bool = False
    is_unlikely: bool = False


@dataclass(frozen=True)
class Diagnostic:
    """`message` says what is wrong, `hint` what to do, and `notes` hold evidence, a line each."""

    code: str
    message: str
    place: Place
    hint: str = ""
    notes: tuple[str, ...] = ()
    related: tuple[Related, ...] = ()
    fixes: tuple[Fix, ...] = ()
    # For `undeclared-name`: the declaration that the use implies, if it implies one.
    declaration: str = ""

    @property
    def severity(self) -> Severity:
        return CODES[self.code].severity

    def fails(self, strict: bool) -> bool:
        return self.severity == "error" or (strict and self.severity == "warning")

    @property
    def full_message(self) -> str:
        """The message, the hint and the notes together, for outputs that have one field of text."""
        return "\n".join([f"{self.message} {self.hint}".strip(), *self.notes])


@dataclass(frozen=True)
class Finding:
    """A diagnostic whose spans count from the start of its statement, so that it can be kept across edits."""

    code: str
    message: str
    span: Span
    hint: str = ""
    # What was probably meant in place of the text at `span`.
    meant: str = ""
    declaration: str = ""
    # For a duplicate name, where it is first used.
    first: Span | None = None
    # Whether nothing but `meant` can have been meant.
    is_certain: bool = False
    # For an expression of the wrong sort, the sort that its place calls for.
    wanted: Sort | None = None

    def placed(self, source: Source, offset: int) -> Diagnostic:
        """The diagnostic for this finding, whose statement starts at `offset` in `source`."""
        span = self.span.shifted(offset)
        fixes = (Fix(f"Change to `{self.meant}`", (Edit(span, self.meant),), self.is_certain),) if self.meant else ()
        related = (Related(source.place(self.first.shifted(offset)), "It is first used here."),) if self.first else ()
        return Diagnostic(self.code, self.message, source.place(span), self.hint, (), related, fixes, self.declaration)


def nearest(name: str, candidates: Iterable[str]) -> str:
    """The candidate that `name` is most likely a typo for, as a file would write it, or "" if none is close."""
    from rapidfuzz import fuzz, process  # Only a file with a mistake pays for loading it.

    # One wrong letter in three is a smaller likeness than is asked of longer names.
    cutoff = 66 if len(name) == 3 else 70
    best = process.extractOne(name, list(candidates), scorer=fuzz.ratio, processor=str.lower, score_cutoff=cutoff)
    return written(best[0]) if best else ""


def unknown_name(what: str, name: str, span: Span, candidates: Iterable[str], otherwise: str = "") -> Finding:
    meant = nearest(name, candidates)
    hint = f"Did you mean `{meant}`?" if meant else otherwise
    return Finding("undeclared-name", f"There is no {what} `{name}`.", span, hint, meant)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(words: Iterable[str], conjunction: str = "and") -> str:
    """Joins words for a message, as in "`a`, `b` and `c`"."""
    *others, last = [f"`{word}`" for word in words]
    return f"{', '.join(others)} {conjunction} {last}" if others else last
