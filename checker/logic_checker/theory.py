"""A checked file: what the engine answers from."""

from collections.abc import Iterator, Mapping
from dataclasses import field
from fractions import Fraction
from functools import cached_property
from typing import Literal, assert_never

from logic_checker.diagnostics import Place
from logic_checker.formulas import Apply, Bind, Expr, Op, Symbol, Var, members_of
from logic_checker.overriding import overriders
from logic_checker.premises import OtherReading, Premise
from logic_checker.program import Program
from logic_checker.semantics import Semantics
from logic_checker.sorts import Sort
from logic_checker.values import value_term
from logic_grammar.syntax import immutable

Verdict = Literal["true", "false", "unknown", "contradictory", "undecided"]
NoSingleOption = Literal["none", "ambiguous"]
# Of a puzzle that asks no question. If it has no solution, the answer is `none`.
Uniqueness = Literal["unique", "several"]
# These are only ever expected. An argument is valid if its claim follows, as all does from premises that conflict.
Validity = Literal["valid", "invalid"]
VALIDITY: dict[Verdict, Validity] = {
    "true": "valid",
    "contradictory": "valid",
    "false": "invalid",
    "unknown": "invalid",
}


@immutable
class OptionLabel:
    """The answer to a choice: the one option that holds."""

    text: str


@immutable
class ValueText:
    """The answer to a question of value: a number, a date or a name, as `values.value_text` writes it."""

    text: str


# The answer to a `which`, sorted as text.
Names = tuple[str, ...]
# Only a verdict is a bare string, so a member or an option that is named `unknown` is never taken for one.
Answer = Verdict | NoSingleOption | Uniqueness | Validity | OptionLabel | Names | ValueText


@immutable
class Signature:
    sorts: Mapping[str, Sort]
    symbols: Mapping[str, Symbol]

    @cached_property
    def extensible_sorts(self) -> list[Sort]:
        """The sorts declared with `closed sort`. While there are any, the theory must go through `lists.py` first."""
        return [sort for sort in self.sorts.values() if sort.is_extensible]

    def constants(self, sort: Sort) -> list[Symbol]:
        return [symbol for symbol in self.symbols.values() if symbol.kind == "const" and symbol.result == sort]

    def individuals(self, sort: Sort) -> list[Expr]:
        """The named individuals of a sort, as terms: its listed members, or else its constants."""
        return members_of(sort) or [Apply(symbol) for symbol in self.constants(sort)]

    def term(self, sort: Sort, value: int | Fraction | str) -> Expr:
        """The term that denotes a number, a day, a member or a named individual."""
        return Apply(self.symbols[value]) if isinstance(value, str) else value_term(sort, value)


@immutable
class Option:
    """Here and below, `place` is that of the label, and a formula of `None` is untranslated."""

    label: str
    formula: Expr | None
    english: str
    place: Place


@immutable
class Claim:
    """Is it true, false or unknown?"""

    formula: Expr


@immutable
class Which:
    """Of which named individuals is it true?"""

    variable: Var
    formula: Expr


@immutable
class ValueOf:
    """What is it, if it is the same in every situation?"""

    term: Expr


@immutable
class Extreme:
    """What is the least or the greatest that it can be?"""

    kind: Literal["minimum", "maximum"]
    term: Expr


@immutable
class Solutions:
    """How many situations differ in these symbols? With none listed, in any."""

    symbols: tuple[Symbol, ...]


@immutable
class Choice:
    """Which one holds? There are no options while they are still within its English."""

    options: tuple[Option, ...]


@immutable
class UntranslatedQuery:
    pass


Asked = Claim | Which | ValueOf | Extreme | Solutions | Choice | UntranslatedQuery


def asked_by(formula: Expr | None) -> Asked:
    """What a query asks, from its formula as it is written."""
    match formula:
        case Bind("which", (variable,), body):
            return Which(variable, body)
        case Op("value", (term,)):
            return ValueOf(term)
        case Op("minimum" | "maximum" as kind, (term,)):
            return Extreme("minimum" if kind == "minimum" else "maximum", term)
        case Op("solutions", names):
            return Solutions(tuple(dict.fromkeys(name.symbol for name in names if isinstance(name, Apply))))
    return Claim(formula) if formula else UntranslatedQuery()


@immutable
class Question:
    label: str
    asks: Asked
    givens: tuple[Premise, ...]
    without: frozenset[str]
    english: str
    place: Place
    expected: Answer | None = None
    # The place of the answer after `expect`.
    expected_place: Place | None = None
    alternatives: tuple[OtherReading, ...] = ()
    # The constants that it adds to closed sorts, with `given a, b: Bag`. The signature does not have them.
    members: tuple[Symbol, ...] = ()

    @property
    def formula(self) -> Expr | None:
        """What is written after its label."""
        match self.asks:
            case Claim(formula):
                return formula
            case Which(variable, formula):
                return Bind("which", (variable,), formula)
            case ValueOf(term):
                return Op("value", (term,))
            case Extreme(kind, term):
                return Op(kind, (term,))
            case Solutions(symbols):
                return Op("solutions", tuple(map(Apply, symbols)))
            case Choice() | UntranslatedQuery():
                return None
            case _:
                assert_never(self.asks)

    @property
    def claim(self) -> Expr | None:
        """Its formula, if it asks only whether that is true."""
        return self.asks.formula if isinstance(self.asks, Claim) else None

    @property
    def options(self) -> tuple[Option, ...]:
        return self.asks.options if isinstance(self.asks, Choice) else ()

    @property
    def is_translated(self) -> bool:
        return all(option.formula for option in self.options) if self.options else bool(self.formula)


@immutable
class TypedStep:
    """`after` lists the direct predecessors, whether the plan has `after` or a matrix.

    A supposition is granted to the steps that come after it, up to one that `discharges` it.
    """

    label: str
    formula: Expr | None
    cites: tuple[str, ...]
    after: tuple[str, ...]
    english: str
    place: Place
    discharges: tuple[str, ...] = ()
    is_supposition: bool = False


@immutable
class TypedPlan:
    label: str
    query: str
    steps: tuple[TypedStep, ...]
    place: Place


@immutable
class Theory:
    """`premises` holds those of included files too.

    `untranslated` has the places of those that have no formula, unless a comment says that they do not matter.
    """

    semantics: Semantics
    signature: Signature
    premises: tuple[Premise, ...]
    questions: tuple[Question, ...]
    plans: tuple[TypedPlan, ...]
    untranslated: tuple[Place, ...] = ()
    # The closed predicates, each with the place of its declaration.
    closed: Mapping[Symbol, Place] = field(default_factory=dict)
    # The open sorts whose constants all differ, as closed predicates need, each with the place that makes them so.
    named_sorts: Mapping[Sort, Place] = field(default_factory=dict)
    # The members that `lists.py` has added to each `closed sort`, by the sort's name.
    added_members: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def stated_for(self, question: Question) -> tuple[Premise, ...]:
        """The premises of a question as they are written: the file's, less its `without`, and then its givens."""
        return (*(premise for premise in self.premises if premise.label not in question.without), *question.givens)

    def program(self, question: Question | None = None) -> Program:
        """The program of a question's premises, or with no question that of the file's."""
        is_its_own = question and (question.givens or question.without)
        return Program(self, self.stated_for(question)) if question and is_its_own else self._whole_program

    def premises_for(self, question: Question | None = None) -> tuple[Premise, ...]:
        """What a prover is given for a question, or for the file. Rules that fire forwards go as they are written."""
        if self.semantics.fires_forwards:
            return self.stated_for(question) if question else self.premises
        return self.program(question).classical

    @property
    def is_monotonic(self) -> bool:
        """Whether a further premise can only add to what follows."""
        return not (self.closed or self.has_exceptions)

    @cached_property
    def has_exceptions(self) -> bool:
        """Whether some premise can be overridden."""
        return any(premise.overrides or premise.is_default for premise in self.premises)

    @cached_property
    def overriders(self) -> dict[str, set[str]]:
        return overriders(self.premises)

    def counted(self, solutions: Solutions) -> list[Symbol]:
        """The symbols whose interpretations a `solutions` query counts: those that it names, or all, but no members."""
        return [each for each in solutions.symbols or self.signature.symbols.values() if each.kind != "member"]

    @cached_property
    def _whole_program(self) -> Program:
        return Program(self, self.premises)

    def asked(self) -> Iterator[Expr]:
        """The formulas of its questions and plans."""
        for question in self.questions:
            yield from filter(None, (question.formula, *(option.formula for option in question.options)))
            yield from (alternative.formula for alternative in question.alternatives)
        yield from (step.formula for plan in self.plans for step in plan.steps if step.formula)
