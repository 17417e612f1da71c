"""The records that users get of an answer. Each is defined only here, for the API, the JSON report and the editor.

Formulas are text, and each field is the JSON key of the same name, which `docs/reference/output.md` explains.
`wording/records.py` fills them in. The API loads this module as it starts, so it imports nothing of the engine.
"""

from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, TypeAlias

# A verdict in lower case, an option's label, a value as text, or for `which` the sorted names.
PlainAnswer: TypeAlias = str | tuple[str, ...]
# A truth value, an integer, or text: the name of a member or an individual, or another number or a date.
Value: TypeAlias = bool | int | str


@dataclass(frozen=True)
class Offer:
    """With these formulas as further facts, an `unknown` would be `answer`."""

    answer: str
    given: tuple[str, ...]
    english: str


@dataclass(frozen=True)
class Alternative:
    """If the premise or query `label` were `formula`, the answer would be `answer`."""

    label: str
    formula: str
    english: str
    answer: PlainAnswer


@dataclass(frozen=True)
class Cell:
    """What a step shows of `name` at `args`: the values that are `left`, and the others of its sort."""

    name: str
    args: tuple[Value, ...]
    left: tuple[Value, ...]
    ruled_out: tuple[Value, ...]


@dataclass(frozen=True)
class Step:
    """`claim` holds under `depth` suppositions, and `formula` with none. `parents` are indexes of earlier steps."""

    formula: str
    english: str
    rule: str
    premise: str | None
    parents: tuple[int, ...]
    substitution: dict[str, str] = field(hash=False)
    claim: str
    depth: int
    cells: tuple[Cell, ...]
    premise_english: str | None = None
    premises: tuple[str, ...] = ()
    cites: tuple[str, ...] = ()


@dataclass(frozen=True)
class RuleOutcome:
    """`because` is the rule's condition or, where that fails or is open, the part that does or is."""

    premise: str
    state: str
    conclusion: str
    because: str
    witness: str | None
    exceptions: tuple[str, ...]
    text: str


@dataclass(frozen=True)
class Reason:
    """What became of the rules about `subject`, but for `omitted` more."""

    subject: str
    holds: bool | None
    closed: bool
    text: str
    rules: tuple[RuleOutcome, ...]
    omitted: int


@dataclass(frozen=True)
class Answered:
    """What the API's `Result` and a result in the JSON report both say. Each adds the evidence in its own shape."""

    name: str
    answer: PlainAnswer
    expected: PlainAnswer | None
    premises: tuple[str, ...]
    _: KW_ONLY
    answer_kind: Literal["verdict", "option", "value", "names"] = "verdict"
    doubt: str | None = None
    provisional: PlainAnswer | None = None
    defaults: tuple[str, ...] = ()
    assumptions: tuple[str, ...] = ()
    without_assumptions: PlainAnswer | None = None
    alternatives: tuple[Alternative, ...] = ()
    undefined: tuple[str, ...] = ()
    missing: tuple[Offer, ...] | None = None
    missing_cut_short: bool = False
    missing_inputs: tuple[str, ...] = ()
    no_rule: tuple[str, ...] = ()
    every_value: bool = False
    reasons: tuple[Reason, ...] = field(default=(), repr=False)
