"""What is found out about a question so that its answer can be explained: the fate of rules, and what to draw."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Literal, NamedTuple

from logic_checker.formulas import Expr, Symbol
from logic_checker.premises import Premise
from logic_checker.theory import Asked
from logic_grammar.syntax import immutable

# `open`: it applies in some situations and not in others, or that was not settled.
RuleState = Literal["applies", "fails", "overridden", "open"]

# A truth value, an integer, or text: the name of a member or an individual, or another number or a date.
Value = bool | int | str


@immutable
class RuleOutcome:
    """What became of one rule for the subject of a `Reason`.

    `because` is the rule's condition for the subject. Where that fails or is open, it is only the part that is.
    `witness` is a case that makes a failed `not exists` or `forall` false. `exceptions` are the labels of the rules
    that override this one here, or if it is `open`, that may.
    """

    premise: Premise
    state: RuleState
    conclusion: Expr
    because: Expr
    witness: Expr | None = None
    exceptions: tuple[str, ...] = ()


@immutable
class Reason:
    """The rules that could conclude about `subject`, an atom or a term with no variables, but for `omitted` more.

    `holds` is `None` for a term, and for an atom that is not settled.
    """

    subject: Expr
    holds: bool | None
    is_closed: bool
    rules: tuple[RuleOutcome, ...]
    omitted: int = 0


@immutable
class Unapplied:
    """A rule, or the rows of one table, that would have decided otherwise but do not apply because of `conditions`."""

    premises: tuple[Premise, ...]
    conditions: tuple[Expr, ...]


@immutable
class Working:
    """How `subject` got its `value`. A subtotal, such as a `sum` within a rule, has no `premise`.

    `arithmetic` is the rule's term, with no variables and with each `if` replaced by the branch that it takes.
    `conditions` are the atoms and comparisons that made the rule apply, each negated if it is false. Both are made of
    literals and of the subjects of other workings.
    """

    subject: Expr
    value: bool | int | Fraction | str
    premise: Premise | None = None
    arithmetic: Expr | None = None
    conditions: tuple[Expr, ...] = ()
    unapplied: tuple[Unapplied, ...] = ()
    # For one part of a `sum`, a `min` or a `max`: the members that it is the part for.
    members: tuple[Expr, ...] = ()
    # For a `count`: the members that it counts, and the subjects that it looked at.
    counted: tuple[tuple[Expr, ...], ...] | None = None
    sources: tuple[Expr, ...] = ()
    # How many decimal places the file writes such an amount with.
    places: int = 0


@immutable
class Valueless:
    """There are rules for `subject`, but none applies where the `conditions` hold, which are literals and equations."""

    subject: Expr
    conditions: tuple[Expr, ...]


class Unknown(NamedTuple):
    """One unknown: a constant, or a function or a predicate at some arguments."""

    symbol: Symbol
    args: tuple[Value, ...]


# The values that each cell may have. Nothing is known of one that is left out.
Known = Mapping[Unknown, tuple[Value, ...]]


class Family(NamedTuple):
    """Cells that a premise says all differ, such as the colours of the houses."""

    name: str
    cells: tuple[Unknown, ...]


class Tally(NamedTuple):
    """Whom a `count` counts in every situation, and whom only in some."""

    term: Expr
    always: tuple[str, ...]
    sometimes: tuple[str, ...]


@immutable
class Scene:
    """What is needed to draw an answer. A *cell* here is an `Unknown`, as in a puzzle's grid."""

    # `None` for a puzzle with no question.
    asks: Asked | None
    families: tuple[Family, ...] = ()
    # All the unknowns, if the premises are a puzzle.
    cells: tuple[Unknown, ...] = ()
    # What the puzzle's solutions allow. It is `None` if a limit ended the search.
    allowed: Known | None = None
    # Some solutions, where those are what was asked for.
    solutions: tuple[Known, ...] = ()
    tallies: tuple[Tally, ...] = ()
