"""The syntax tree.

Spans count from the start of their statement, so a statement that only moved need not be parsed again.
They take no part in equality and may be left out of a tree that is built in order to be printed.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any, Literal, TypeVar, dataclass_transform

from logic_grammar.text import Span

Operator = Literal[
    "not", "and", "or", "xor", "->", "<->",
    "=", "!=", "<", "<=", ">", ">=", "in", "distinct",
    "+", "*", "/", "neg", "abs", "ord", "if", "possible", "necessary",
    # Only as the whole formula of a query.
    "value", "minimum", "maximum", "solutions",
]  # fmt: skip
Binding = Literal["forall", "exists", "count", "sum", "min", "max", "distinct", "which"]
T = TypeVar("T")


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def immutable(cls: type[T]) -> type[T]:
    """Makes a hashable dataclass that mypy lets nobody change, for the nodes of trees and other inner records.

    One with `frozen=True` is also guarded as the program runs, which makes it slower both to define and to construct.
    Defining classes is much of a command's start-up, so they share one `__repr__` and get no generated docstring.
    """
    shared: Any = cls
    shared.__doc__, shared.__repr__ = cls.__doc__ or cls.__name__, _as_call
    return dataclass(unsafe_hash=True, repr=False)(cls)


def _as_call(record: Any) -> str:
    shown = (f"{each.name}={getattr(record, each.name)!r}" for each in fields(record) if each.repr)
    return f"{type(record).__qualname__}({', '.join(shown)})"


@immutable
class Node:
    span: Span = field(default=Span(0, 0), compare=False, repr=False, kw_only=True)


@immutable
class Name(Node):
    """A name, whose `text` is in Unicode's NFC form and has no backquotes."""

    text: str


@immutable
class Number(Node):
    value: int


@immutable
class Decimal(Node):
    value: Fraction
    # How many digits its author wrote after the point.
    places: int = field(default=0, compare=False, repr=False)


@immutable
class Truth(Node):
    value: bool


@immutable
class Apply(Node):
    """A symbol with its arguments, if it has any, or a variable."""

    name: Name
    args: tuple["Expr", ...] = ()


@immutable
class Op(Node):
    """An operator and its operands.

    A chain of `and`, `or`, `xor`, `+` or `*` is one node; `a - b` is `a + neg(b)`; `t in {a, b}` has the
    operands `t, a, b`; `if` has the condition and the two branches.
    """

    op: Operator
    args: tuple["Expr", ...]


@immutable
class Binder(Node):
    name: Name
    sort: Name | None = None


@immutable
class Bind(Node):
    op: Binding
    binders: tuple[Binder, ...]
    body: "Expr"


Expr = Number | Decimal | Truth | Apply | Op | Bind


@immutable
class English(Node):
    """The text after one or more `:::`, joined. The span runs from the first `:::` to the end of the last."""

    text: str


@immutable
class Glossed(Node):
    """A node that English can follow. Its span leaves that English out."""

    english: English | None = field(default=None, kw_only=True)

    @property
    def english_text(self) -> str:
        return self.english.text if self.english else ""


@immutable
class Semantics(Glossed):
    name: Name


@immutable
class Include(Glossed):
    path: Name


@immutable
class Members(Node):
    items: tuple[Name | Number, ...]


@immutable
class Range(Node):
    low: int
    high: int


@immutable
class SortDecl(Glossed):
    """A sort that `is_closed` lists no members here: they are its constants, and those that a question adds."""

    name: Name
    parent: Name | None = None
    members: Members | Range | None = None
    is_closed: bool = False


@immutable
class SymbolDecl(Glossed):
    """Only `const` has several names, and only `pred` has no result."""

    keyword: Literal["const", "pred", "func"]
    names: tuple[Name, ...]
    params: tuple[Name, ...] = ()
    result: Name | None = None
    is_closed: bool = False


@immutable
class Alternative(Glossed):
    """Another way to read the English of a premise or a query."""

    formula: Expr


@immutable
class Premise(Glossed):
    """Here and below, a formula of `None` is English that has not been translated.

    `default F` is a `rule` that `is_default`, and `assume default F` an `assume` that is.
    """

    keyword: Literal["fact", "rule", "assume"]
    label: Name | None
    formula: Expr | None
    alternatives: tuple[Alternative, ...] = ()
    overrides: tuple[Name, ...] = ()
    is_default: bool = False


@immutable
class Cell(Node):
    """What a cell of a table says of its column's heading, as operators with that first operand left out.

    `a, b` is `in(a, b)`, `> 2 and <= 9` is `>(2)` and `<=(9)`, `3..5` is `>=(3)` and `<=(5)`, and `-` has no tests.
    A lone term, `true` or `false` is `=(…)`.
    """

    tests: tuple[Op, ...] = ()

    @property
    def terms(self) -> list[Expr]:
        return [term for test in self.tests for term in test.args]

    @property
    def only(self) -> Expr | None:
        """The one term or truth value that the cell holds, if it holds nothing else."""
        return self.tests[0].args[0] if [test.op for test in self.tests] == ["="] else None


@immutable
class TableRow(Glossed):
    cells: tuple[Cell, ...]


@immutable
class Table(Glossed):
    """The first `conditions` of the columns stand left of `||`. Each row has a cell for each heading."""

    label: Name
    overrides: tuple[Name, ...]
    binders: tuple[Binder, ...]
    headings: tuple[Expr, ...]
    conditions: int
    rows: tuple[TableRow, ...]


@immutable
class Given(Glossed):
    formula: Expr


@immutable
class Without(Node):
    labels: tuple[Name, ...]


@immutable
class Quantity(Node):
    """A number, a fraction or a date, as it is written."""

    text: str


@immutable
class Expect(Node):
    answer: Name | Members | Quantity


@immutable
class Option(Glossed):
    label: Name
    formula: Expr | None


@immutable
class Question(Glossed):
    """A query, which has a formula (a `which` is a `Bind`), or a choice, which has options.

    Each `given a, b: Bag` is among `members`, as the declaration of constants that only this question has.
    """

    keyword: Literal["query", "choice"]
    label: Name
    formula: Expr | None = None
    options: tuple[Option, ...] = ()
    givens: tuple[Given, ...] = ()
    withouts: tuple[Without, ...] = ()
    expect: Expect | None = None
    alternatives: tuple[Alternative, ...] = ()
    members: tuple[SymbolDecl, ...] = ()


@immutable
class Step(Glossed):
    label: Name
    formula: Expr | None
    cites: tuple[Name, ...] = ()
    after: tuple[Name, ...] = ()
    discharges: tuple[Name, ...] = ()
    is_supposition: bool = False


@immutable
class Row(Node):
    """A row of a plan's matrix. That of a table is a `TableRow`."""

    label: Name | None
    cells: tuple[Name | Number, ...]


@immutable
class Matrix(Node):
    rows: tuple[Row, ...]


@immutable
class Plan(Glossed):
    label: Name
    query: Name
    steps: tuple[Step, ...] = ()
    matrix: Matrix | None = None


@immutable
class Broken(Node):
    """A statement that does not parse; the span is that of the fault.

    `names` are those that it seems to declare, so that their uses are not reported as well.
    """

    code: Literal["syntax", "limit"]
    message: str
    hint: str = ""
    keyword: str = ""
    names: tuple[Name, ...] = ()


Statement = Semantics | Include | SortDecl | SymbolDecl | Premise | Table | Question | Plan | Broken
# The parts of a statement that have a formula and English of their own.
Holder = Premise | Question | Alternative | Given | Option | Step


def children(expr: Expr) -> tuple[Expr, ...]:
    if isinstance(expr, (Apply, Op)):
        return expr.args
    return (expr.body,) if isinstance(expr, Bind) else ()


def walk(expr: Expr) -> Iterator[Expr]:
    """Every subexpression, in the order of the text."""
    pending = [expr]
    while pending:
        yield (node := pending.pop())
        pending += children(node)[::-1]


def is_which(expr: Expr | None) -> bool:
    return isinstance(expr, Bind) and expr.op == "which"


def holders(statement: Statement) -> tuple[Holder, ...]:
    match statement:
        case Premise():
            return (statement, *statement.alternatives)
        case Question():
            return (statement, *statement.alternatives, *statement.givens, *statement.options)
        case Plan():
            return statement.steps
    return ()


def formulas(statement: Statement) -> list[Expr]:
    """The outermost expressions in a statement: its formulas, or the headings of a table and the terms in its cells."""
    if isinstance(statement, Table):
        return [*statement.headings, *(term for row in statement.rows for cell in row.cells for term in cell.terms)]
    return [holder.formula for holder in holders(statement) if holder.formula]
