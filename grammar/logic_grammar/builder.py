"""Builds syntax nodes as the parser reduces. One method a rule of `logic.lark`."""

from dataclasses import replace
from fractions import Fraction
from itertools import groupby, pairwise
from typing import Any, NoReturn, TypeVar, cast

from lark import Token, Transformer

from logic_grammar import syntax
from logic_grammar.limits import MAX_DIGITS, MAX_TABLE_CELLS
from logic_grammar.syntax import Broken, Expr, Name, Number, Op
from logic_grammar.text import Span
from logic_grammar.words import ASCII_SPELLING, SEMANTICS_NAMES, name_in

# What a grammar rule matched: tokens, nodes that are already built, and `None` for an optional part that is absent.
Parts = list[Any]
T = TypeVar("T")


class BrokenError(Exception):
    def __init__(self, broken: Broken) -> None:
        self.broken = broken


def span_of(part: Any) -> Span:
    """The span of a token, of a node, or of a tuple of those."""
    if isinstance(part, Token):
        return Span(cast(int, part.start_pos), cast(int, part.end_pos))
    return _extent(part) if isinstance(part, tuple) else cast(Span, part.span)


def _extent(parts: Parts | tuple[Any, ...]) -> Span:
    """The span from the first part to the last one that is present."""
    last = next(part for part in reversed(parts) if part is not None)
    return Span(span_of(parts[0]).start, span_of(last).end)


def _only(kind: type[T], parts: Parts) -> tuple[T, ...]:
    return tuple(part for part in parts if isinstance(part, kind))


def _operands(parts: Parts) -> tuple[Any, ...]:
    """The parts that are neither tokens nor missing."""
    return tuple(part for part in parts if part is not None and not isinstance(part, Token))


def _operator(token: Token) -> Any:
    return ASCII_SPELLING.get(token.value, token.value)


def _after(word: str, parts: Parts) -> Any:
    """The part that follows the token `word`, if there is one."""
    return next((parts[i + 1] for i, part in enumerate(parts) if isinstance(part, Token) and part == word), None)


def _limited(digits: Token) -> Token:
    """Returns the token, or raises `BrokenError` if it has too many digits."""
    if len(digits) > MAX_DIGITS:
        message = f"This number has {len(digits):,} digits; the limit is {MAX_DIGITS:,}."
        raise BrokenError(Broken("limit", message, span=span_of(digits)))
    return digits


def _joined(op: syntax.Operator, operands: list[Expr]) -> Expr:
    """The operands joined by `op`, or the only one as it is."""
    return Op(op, tuple(operands), span=_extent(operands)) if operands[1:] else operands[0]


@syntax.immutable
class _Line(syntax.Node):
    """A line of a table as it is written, with the number of cells that stand left of its `||`."""

    cells: tuple[syntax.Cell, ...]
    conditions: int


def _fail(part: Any, message: str, hint: str = "") -> NoReturn:
    raise BrokenError(Broken("syntax", message, hint, span=span_of(part)))


def _row_under(head: _Line, row: _Line) -> syntax.TableRow:
    """The line as a row of the table, if it has a cell under each heading and a single value for each result."""
    counts = [(line.conditions, len(line.cells) - line.conditions) for line in (row, head)]
    for side, found, wanted in zip(("left", "right"), *counts, strict=True):
        if found != wanted:
            message = f"This row has {found} cell{'s' * (found != 1)} {side} of `||`, but the headings have {wanted}."
            _fail(row, message, "Give it a cell under each heading, with `-` in any that says nothing.")
    for cell in row.cells[row.conditions :]:
        if cell.tests and not cell.only:
            _fail(cell, "Expected one value as a result.", "A result is a term, or `-`. A number has no comma in it.")
    return syntax.TableRow(row.cells, span=row.span)


class Builder(Transformer[Token, syntax.Statement]):
    def semantics(self, parts: Parts) -> syntax.Semantics:
        name = parts[1]
        if name.text not in SEMANTICS_NAMES:
            message = f"Expected `classical`, `rules` or `closed`, found `{name.text}`."
            raise BrokenError(Broken("syntax", message, span=name.span))
        return syntax.Semantics(name, span=_extent(parts))

    def include(self, parts: Parts) -> syntax.Include:
        return syntax.Include(Name(parts[1][1:-1], span=span_of(parts[1])), span=_extent(parts))

    def sort(self, parts: Parts) -> syntax.SortDecl:
        name, is_closed = _after("sort", parts), parts[0] == "closed"
        return syntax.SortDecl(name, _after(":", parts), parts[-1], is_closed, span=_extent(parts))

    def const(self, parts: Parts) -> syntax.SymbolDecl:
        return syntax.SymbolDecl("const", parts[1], (), parts[3], span=_extent(parts))

    given_members = const

    def pred(self, parts: Parts) -> syntax.SymbolDecl:
        names, params = (_after("pred", parts),), _after("(", parts) or ()
        return syntax.SymbolDecl("pred", names, params, is_closed=parts[0] == "closed", span=_extent(parts))

    def func(self, parts: Parts) -> syntax.SymbolDecl:
        return syntax.SymbolDecl("func", (parts[1],), parts[3], parts[-1], span=_extent(parts))

    def premise(self, parts: Parts) -> syntax.Premise:
        alternatives = _only(syntax.Alternative, parts)
        formula = parts[-1 - len(alternatives)]
        overrides = _after("overrides", parts) or ()
        is_default = any(token.type == "DEFAULT" for token in _only(Token, parts))
        keyword: Any = "rule" if parts[0] == "default" else parts[0].value
        label = next(iter(_only(Name, parts)), None)
        return syntax.Premise(keyword, label, formula, alternatives, overrides, is_default, span=_extent(parts))

    def table(self, parts: Parts) -> syntax.Table:
        label, lines = parts[1], _only(_Line, parts)
        if len(lines) < 2:
            hint = "Write the headings as `| condition || result |` on an indented line, and a row on each line below."
            _fail(label, f"This table has no {'rows' if lines else 'headings'}.", hint)
        head, *rows = lines
        if (size := len(rows) * len(head.cells)) > MAX_TABLE_CELLS:
            message = f"This table has {size:,} cells; the limit is {MAX_TABLE_CELLS:,}."
            raise BrokenError(Broken("limit", message, "Split it into several tables.", span=label.span))
        return syntax.Table(
            label,
            _after("overrides", parts) or (),
            _after("for", parts) or (),
            tuple(cell.only or _fail(cell, "Expected one term or atom as a heading.") for cell in head.cells),
            head.conditions,
            tuple(_row_under(head, row) for row in rows),
            span=_extent(parts),
        )

    def table_row(self, parts: Parts) -> "_Line":
        for bar, following in pairwise(parts):
            if isinstance(bar, Token) and isinstance(following, Token):
                hint = "Write `-` for a cell that says nothing, and `||` with no space in it before the results."
                _fail((bar, following), "This cell is empty.", hint)
        dividers = [index for index, part in enumerate(parts[:-1]) if part == "||"]
        if len(dividers) != 1:
            where = parts[dividers[1]] if dividers else tuple(parts)
            message = "This row has a second `||`." if dividers else "This row has no `||` with a result after it."
            _fail(where, message, "Conditions stand left of `||`, and results right of it.")
        return _Line(_only(syntax.Cell, parts), dividers[0] // 2, span=_extent(parts))

    def any_value(self, parts: Parts) -> syntax.Cell:
        return syntax.Cell(span=_extent(parts))

    def listed_values(self, parts: Parts) -> syntax.Cell:
        test = Op("in" if parts[1:] else "=", _operands(parts), span=_extent(parts))
        return syntax.Cell((test,), span=test.span)

    def value_range(self, parts: Parts) -> syntax.Cell:
        low, _, high = parts
        return syntax.Cell((Op(">=", (low,), span=low.span), Op("<=", (high,), span=high.span)), span=_extent(parts))

    def bounds(self, parts: Parts) -> syntax.Cell:
        return syntax.Cell(_operands(parts), span=_extent(parts))

    def alternative(self, parts: Parts) -> syntax.Alternative:
        return syntax.Alternative(parts[1], span=_extent(parts))

    def query(self, parts: Parts) -> syntax.Question:
        expects = _only(syntax.Expect, parts)
        if len(expects) > 1:
            raise BrokenError(Broken("syntax", "A second `expect`.", "Keep only one.", span=expects[1].span))
        return syntax.Question(
            parts[0].value,
            parts[1],
            _after(":", parts),
            _only(syntax.Option, parts),
            _only(syntax.Given, parts),
            _only(syntax.Without, parts),
            expects[0] if expects else None,
            _only(syntax.Alternative, parts),
            _only(syntax.SymbolDecl, parts),
            span=_extent(parts),
        )

    choice = query

    def plan(self, parts: Parts) -> syntax.Plan:
        return syntax.Plan(parts[1], parts[3], _only(syntax.Step, parts), parts[-1], span=_extent(parts))

    def given(self, parts: Parts) -> syntax.Given:
        return syntax.Given(parts[1], span=_extent(parts))

    def without(self, parts: Parts) -> syntax.Without:
        return syntax.Without(parts[1], span=_extent(parts))

    def expect(self, parts: Parts) -> syntax.Expect:
        answer = parts[1]
        if isinstance(answer, syntax.Truth):
            answer = Name(str(answer.value).lower(), span=answer.span)
        return syntax.Expect(answer, span=_extent(parts))

    def quantity(self, parts: Parts) -> syntax.Quantity:
        return syntax.Quantity("".join(_operator(_limited(part)) for part in parts), span=_extent(parts))

    def which(self, parts: Parts) -> syntax.Bind:
        return syntax.Bind("which", (parts[1],), parts[3], span=_extent(parts))

    def option(self, parts: Parts) -> syntax.Option:
        return syntax.Option(parts[0], parts[-1], span=_extent(parts))

    def step(self, parts: Parts) -> syntax.Step:
        cites, after, discharges = (_after(word, parts) or () for word in ("by", "after", "discharges"))
        return syntax.Step(parts[0], _after(":", parts), cites, after, discharges, span=_extent(parts))

    def supposition(self, parts: Parts) -> syntax.Step:
        after = _after("after", parts) or ()
        return syntax.Step(parts[1], _after(":", parts), (), after, is_supposition=True, span=_extent(parts))

    def matrix(self, parts: Parts) -> syntax.Matrix:
        # A row starts at each name that a colon follows.
        rows: list[Parts] = []
        for part, following in zip(parts[1:], [*parts[2:], None], strict=False):
            if not rows or (isinstance(part, Name) and isinstance(following, Token)):
                rows.append([])
            rows[-1].append(part)
        return syntax.Matrix(tuple(map(self._row, rows)), span=_extent(parts))

    def _row(self, parts: Parts) -> syntax.Row:
        labelled = len(parts) > 1 and isinstance(parts[0], Name) and isinstance(parts[1], Token)
        cells = parts[2:] if labelled else parts
        if colons := _only(Token, cells):
            raise BrokenError(Broken("syntax", "Expected a step's label before `:`.", span=span_of(colons[0])))
        return syntax.Row(parts[0] if labelled else None, tuple(cells), span=_extent(parts))

    def members(self, parts: Parts) -> syntax.Members:
        return syntax.Members(_operands(parts), span=_extent(parts))

    def range(self, parts: Parts) -> syntax.Range:
        return syntax.Range(parts[0].value, parts[2].value, span=_extent(parts))

    def integer(self, parts: Parts) -> Number:
        value = int(_limited(parts[-1]))
        return Number(-value if len(parts) == 2 else value, span=_extent(parts))

    number = integer

    def decimal(self, parts: Parts) -> syntax.Decimal:
        return syntax.Decimal(Fraction(_limited(parts[0])), len(parts[0].partition(".")[2]), span=_extent(parts))

    def names(self, parts: Parts) -> tuple[Any, ...]:
        return tuple(parts[::2])

    binders = names

    def name(self, parts: Parts) -> Name:
        return Name(name_in(parts[0].value), span=span_of(parts[0]))

    def binder(self, parts: Parts) -> syntax.Binder:
        return syntax.Binder(parts[0], _after(":", parts), span=_extent(parts))

    def formula(self, parts: Parts) -> Op:
        return Op(_operator(parts[1]), tuple(parts[::2]), span=_extent(parts))

    implication = conjunction = comparison = formula

    def product(self, parts: Parts) -> Expr:
        """Groups from the left, and keeps a run of `*` as one node: `a * b / c` is `/(*(a, b), c)`."""
        factors: list[Expr] = [parts[0]]
        for sign, factor in zip(parts[1::2], parts[2::2], strict=True):
            factors = [_joined("/", [_joined("*", factors), factor])] if sign == "/" else [*factors, factor]
        return _joined("*", factors)

    def disjunction(self, parts: Parts) -> Expr:
        """Groups a mix of `or` and `xor` from the left, with one node for each run of the same operator."""
        result: Expr = parts[0]
        for op, run in groupby(zip(parts[1::2], parts[2::2], strict=True), lambda pair: _operator(pair[0])):
            operands = (result, *(operand for _, operand in run))
            result = Op(op, operands, span=_extent(operands))
        return result

    def addition(self, parts: Parts) -> Op:
        pairs = zip(parts[1::2], parts[2::2], strict=True)
        rest = [term if sign == "+" else self.negative([sign, term]) for sign, term in pairs]
        return Op("+", (parts[0], *rest), span=_extent(parts))

    def prefixed(self, parts: Parts) -> Op:
        return Op(_operator(parts[0]), _operands(parts), span=_extent(parts))

    built_in = asking = bound = prefixed

    def negative(self, parts: Parts) -> Op:
        return Op("neg", (parts[1],), span=_extent(parts))

    def membership(self, parts: Parts) -> Op:
        return Op("in", _operands(parts), span=_extent(parts))

    def quantified(self, parts: Parts) -> syntax.Bind:
        binders, body = _operands(parts)
        return syntax.Bind(_operator(parts[0]), binders, body, span=_extent(parts))

    aggregate = quantified

    def enclosed_quantifier(self, parts: Parts) -> syntax.Bind:
        return replace(self.quantified(parts[1:]), span=_extent(parts))

    def application(self, parts: Parts) -> syntax.Apply:
        return syntax.Apply(parts[0], tuple(parts[2::2]), span=_extent(parts))

    def truth(self, parts: Parts) -> syntax.Truth:
        return syntax.Truth(_operator(parts[0]) == "true", span=_extent(parts))

    def group(self, parts: Parts) -> Expr:
        return replace(cast(Expr, parts[1]), span=_extent(parts))
