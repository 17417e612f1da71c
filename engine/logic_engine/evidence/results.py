"""Answers, and what they rest on."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal, Protocol, overload, runtime_checkable

from logic_checker.diagnostics import Place
from logic_checker.formulas import Apply, Expr, Number, Symbol, negation
from logic_checker.premises import OtherReading, Premise
from logic_checker.sorts import DATE, REAL, Sort
from logic_checker.theory import VALIDITY, Answer, Names, OptionLabel, Validity, ValueText, Verdict
from logic_checker.values import value_text
from logic_engine.evidence.findings import Reason, Scene, Valueless, Working
from logic_engine.evidence.findings import Value as Value
from logic_engine.runtime.budget import Budget
from logic_grammar.syntax import immutable
from logic_grammar.words import written

# A predicate's name and sign, its arguments, the premise that gives it, and the indexes of earlier lines.
DerivedRow = tuple[tuple[str, bool], tuple[Value, ...], Premise, tuple[int, ...]]


@immutable
class Countermodel:
    """A situation in which the premises are true and a goal is false.

    A large table holds only the rows that matter; any value would do for the others.
    `is_evaluated` is false only where a quantifier ranges over too many integers to try, and Z3's word is taken.
    """

    individuals: Mapping[str, tuple[str, ...]]
    tables: Mapping[Symbol, Mapping[tuple[Value, ...], Value]]
    is_evaluated: bool = True


@dataclass(frozen=True, slots=True)
class Derived:
    """A literal that `premise` gives from earlier lines of its derivation, whose indexes are `parents`."""

    formula: Expr
    premise: Premise
    parents: tuple[int, ...]


# The rules of inference of a proof whose kind is `steps`.
StepRule = Literal[
    "clue", "elimination", "only place", "modus ponens", "contraposition", "disjunct",
    "supposition", "contradiction", "discharge", "cases", "loop", "generalization", "conclusion",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class CellState:
    """What a step shows of `symbol` at `args`: the values that are `left`, and the others of its sort."""

    symbol: Symbol
    args: tuple[Value, ...]
    left: tuple[Value, ...]
    ruled_out: tuple[Value, ...]


@dataclass(frozen=True, slots=True)
class ProofStep:
    """`parents` are indexes of earlier steps. `docs/reference/proofs.md` lists the rules.

    In a proof in `steps`, `claim` and `cells` hold under `depth` suppositions, and `formula` is `S1 -> S2 -> claim`.
    """

    formula: Expr
    english: str
    rule: str
    premise: Premise | None = None
    parents: tuple[int, ...] = ()
    substitution: Mapping[str, Expr] = field(default_factory=dict)
    depth: int = 0
    claim: Expr | None = None
    cells: tuple[CellState, ...] = ()


@immutable
class Proof:
    """The kernel has checked it, unless its kind is `z3`. `notes` explain new symbols, or why there are no steps."""

    kind: Literal["forward", "steps", "refutation", "z3"]
    steps: tuple[ProofStep, ...]
    notes: tuple[str, ...] = ()
    # For a forward proof with values in it: how each was reached, with what was asked last. An invoice shows these.
    workings: Mapping[Expr, Working] = field(default_factory=dict)


@immutable
class Attempt:
    """How a search for a proof of `goal` ended.

    `proved` names its premises, and under `rules` has a derivation. `unprovable` has a countermodel, or else
    rests on a finished saturation or evaluation. `undecided` has a reason.
    """

    goal: Expr
    status: Literal["proved", "unprovable", "undecided"]
    premises: tuple[Premise, ...] = ()
    # Whether each of the premises was shown to be needed.
    is_minimal: bool = False
    derivation: Sequence[Derived] = ()
    countermodel: Countermodel | None = None
    reason: str = ""
    # Made on demand, by `proofs.on_demand`.
    proof: Proof | None = None
    # Under `rules`: the opposites of lines of the derivation that can be derived as well.
    opposed: tuple[Derived, ...] = ()


class Prover(Protocol):
    """Decides what follows from the premises that it was made with."""

    def prove(self, goals: Sequence[Expr], budget: Budget) -> list[Attempt]:
        """One attempt for each goal. They share the budget."""


@runtime_checkable
class Foreseeing(Protocol):
    """A prover that settles many goals sooner if it knows of them beforehand."""

    def foresee(self, goals: Iterable[Expr]) -> None:
        """Announces goals that are likely to be asked. An attempt's evidence may then differ, but not its status."""


def foresee(prover: Prover, goals: Iterable[Expr]) -> None:
    if isinstance(prover, Foreseeing):
        prover.foresee(goals)


@immutable
class Ruling:
    """The verdict on one subject: a query's formula (no name), an option, or a candidate for `which`."""

    subject: str
    verdict: Verdict
    attempts: tuple[Attempt, ...]


@immutable
class Example:
    """A situation that the premises allow, in which the term that was asked about has `value`."""

    value: str
    situation: Countermodel


@immutable
class Rereading:
    """The answer when the premise or query `label`, written as `formula` at `place`, is read as `alternative`."""

    label: str
    formula: Expr
    place: Place
    alternative: OtherReading
    answer: Answer


@immutable
class Offer:
    """Facts that agree with the premises, and with which an `unknown` would be `answer`."""

    answer: Literal["true", "false"]
    given: tuple[Expr, ...]
    english: str


@immutable
class Missing:
    """What would settle an `unknown`, with the likeliest offer first.

    `is_cut_short` means that a limit ended the search, so that there may be others. A `value` has no offers, but
    `inputs`: terms and atoms whose values would fix it, whatever they are.
    """

    offers: tuple[Offer, ...]
    is_cut_short: bool = False
    inputs: tuple[Expr, ...] = ()
    # The terms that the answer needs, and that no rule gives a value.
    valueless: tuple[Valueless, ...] = ()


@immutable
class Result:
    """The answer to the question labelled `name`, with its evidence and its doubts."""

    name: str
    answer: Answer
    expected: Answer | None = None
    # The premises that the answer rests on.
    premises: tuple[Premise, ...] = ()
    rulings: tuple[Ruling, ...] = ()
    # The proof of `false`, when `classical` premises conflict.
    conflict: Attempt | None = None
    # Why the answer is `undecided`, or else why the premises were not shown to be consistent.
    doubt: str = ""
    # The question's English.
    english: str = ""
    # The premises with no formula, which are then in `doubt`. If one could change the answer, this is `undecided`,
    # and `provisional` is the answer from the rest.
    untranslated: tuple[Place, ...] = ()
    provisional: Answer | None = None
    # Both are set only where the answer would be another with no assumptions.
    assumptions: tuple[Premise, ...] = ()
    without_assumptions: Answer | None = None
    # The alternatives under which the answer is another.
    alternatives: tuple[Rereading, ...] = ()
    # For an `unknown`. Found on demand, as proofs are.
    missing: Missing | None = None
    # For a question of value: a situation that has the answer, or else several with values that the term can have.
    examples: tuple[Example, ...] = ()
    has_every_value: bool = False
    # Found on demand, as proofs are.
    scene: Scene | None = None
    # Why closed predicates do not hold, and which exceptions apply. Found on demand.
    reasons: tuple[Reason, ...] = ()
    # Where the answer is unsettled because terms have no proper value, a clause about each of those.
    undefined: tuple[str, ...] = ()

    @property
    def passed(self) -> bool | None:
        """Whether the `expect` is met, if there is one."""
        answers = (self.answer, self.provisional)
        validities = (validity for verdict, validity in VALIDITY.items() if verdict in answers)
        return None if self.expected is None else self.expected in (*answers, *validities)

    @property
    def validity(self) -> Validity | None:
        """What the answer makes of an argument, which is a query with `expect valid` or `expect invalid`."""
        if self.expected not in VALIDITY.values():
            return None
        return next((validity for verdict, validity in VALIDITY.items() if verdict == self.answer), None)

    @property
    def defaults(self) -> list[Premise]:
        """The defaults that the answer rests on, among them those that rule out an option or a candidate."""
        used = (*self.premises, *(premise for attempt in self.attempts for premise in attempt.premises))
        return list({premise.label: premise for premise in used if premise.is_default}.values())

    @property
    def attempts(self) -> list[Attempt]:
        return [*filter(None, [self.conflict]), *(attempt for ruling in self.rulings for attempt in ruling.attempts)]

    def with_attempts(self, changed: Callable[[Attempt], Attempt]) -> "Result":
        rulings = tuple(replace(ruling, attempts=tuple(map(changed, ruling.attempts))) for ruling in self.rulings)
        return replace(self, conflict=self.conflict and changed(self.conflict), rulings=rulings)

    @property
    def is_doubtful(self) -> bool:
        return bool(self.doubt or self.assumptions or self.alternatives)


def shown_value(sort: Sort, value: Value | Fraction) -> Value:
    return value_text(sort, value) if isinstance(value, Fraction) or sort in (REAL, DATE) else value


@overload
def plain_answer(answer: Answer) -> str | Names: ...
@overload
def plain_answer(answer: None) -> None: ...
def plain_answer(answer: Answer | None) -> str | Names | None:
    """As JSON and the API give it. `answer_kind` tells a name from the verdict that is spelled the same."""
    return answer.text if isinstance(answer, OptionLabel | ValueText) else answer


def answer_kind(answer: Answer) -> Literal["verdict", "option", "value", "names"]:
    if isinstance(answer, str):
        return "verdict"
    return "names" if isinstance(answer, tuple) else "option" if isinstance(answer, OptionLabel) else "value"


def show_answer(answer: Answer) -> str:
    """As it is written after `expect`. A name that its question could also have as a verdict gets backquotes."""
    if isinstance(answer, str):
        return answer
    if not isinstance(answer, tuple):
        words = ("unknown",) if isinstance(answer, ValueText) else ("none", "ambiguous")
        return f"`{answer.text}`" if answer.text in (*words, "undecided", "contradictory") else answer.text
    if all(name.removeprefix("-").isdecimal() for name in answer):
        return "{" + ", ".join(sorted(answer, key=int)) + "}"
    return "{" + ", ".join(map(written, answer)) + "}"


def verdict_of(pro: Attempt, contra: Attempt) -> Verdict:
    """The verdict from the attempts on a formula and on its negation. A proof stands even if the other ran out."""
    if pro.status == "proved":
        return "contradictory" if contra.status == "proved" else "true"
    if contra.status == "proved":
        return "false"
    return "unknown" if pro.status == contra.status == "unprovable" else "undecided"


@immutable
class Derivation(Sequence[Derived]):
    """A derivation kept as compact rows, each of which becomes a `Derived` only when it is read."""

    symbols: Mapping[str, Symbol]
    lines: Sequence[DerivedRow]

    def __len__(self) -> int:
        return len(self.lines)

    @overload
    def __getitem__(self, index: int) -> Derived: ...
    @overload
    def __getitem__(self, index: slice) -> list[Derived]: ...
    def __getitem__(self, index: int | slice) -> Derived | list[Derived]:
        return (
            list(map(self._derived, self.lines[index]))
            if isinstance(index, slice)
            else self._derived(self.lines[index])
        )

    def _derived(self, line: DerivedRow) -> Derived:
        (name, is_positive), row, premise, parents = line
        args = tuple([Apply(self.symbols[value]) if isinstance(value, str) else Number(value) for value in row])
        atom = Apply(self.symbols[name], args)
        return Derived(atom if is_positive else negation(atom), premise, tuple(dict.fromkeys(parents)))
