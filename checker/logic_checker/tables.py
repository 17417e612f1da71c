"""Tables. Each row is shorthand for a rule, which this module checks cell by cell and then puts together.

    table postage
      | zone  | weight || price |
      | local | <= 2   || 3.5   |

has one row, the rule `zone = local and weight <= 2 -> price = 3.5`, whose label is `postage row 1`.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeGuard

from logic_checker import formulas as typed
from logic_checker.bare_dates import with_bare_dates
from logic_checker.declarations import UNKNOWN
from logic_checker.describing import described
from logic_checker.diagnostics import Finding
from logic_checker.expressions import ExpressionChecker
from logic_checker.formulas import Expr, conjunction, sort_of
from logic_checker.sorts import BOOL
from logic_checker.suspicions import suspicious_bindings, suspicious_numbers
from logic_grammar import syntax
from logic_grammar.printer import print_expr
from logic_grammar.syntax import Cell, Op, Table, TableRow
from logic_grammar.text import Span


def row_label(table: str, number: int) -> str:
    return f"{table} row {number}"


def table_and_row(label: str) -> tuple[str, int] | None:
    """`("postage", 2)` for `postage row 2`, and nothing for a label of another form."""
    match = re.fullmatch(r"(.+) row ([1-9][0-9]{0,8})", label)
    return (match[1], int(match[2])) if match else None


def labelled_rows(table: Table) -> dict[str, TableRow]:
    """The rows by their labels, but for those whose results are all `-`, which say nothing and so are no rules."""
    return {
        row_label(table.label.text, number): row
        for number, row in enumerate(table.rows, 1)
        if any(cell.tests for cell in row.cells[table.conditions :])
    }


def check_table(table: Table, expressions: ExpressionChecker) -> dict[Span, Expr]:
    """The rule of each row, by the row's span. Faults and the names that are met are added to `expressions`."""
    checker = _TableChecker(table, expressions)
    rules = {row.span: checker.rule(row) for row in table.rows}
    # A heading is checked again with each cell below it.
    expressions.findings[:] = dict.fromkeys(expressions.findings)
    expressions.mentions[:] = dict.fromkeys(expressions.mentions)
    expressions.findings += suspicious_bindings(checker.whole, expressions.mentions)
    return {row.span: rules[row.span] for row in labelled_rows(table).values()}


def _said(heading: syntax.Expr, cell: Cell) -> list[syntax.Expr]:
    """The formulas that a cell states about its heading."""
    if isinstance(truth := cell.only, syntax.Truth):
        return [heading if truth.value else Op("not", (heading,), span=cell.span)]
    return [Op(test.op, (heading, *test.args), span=cell.span) for test in cell.tests]


class _TableChecker:
    def __init__(self, table: Table, expressions: ExpressionChecker) -> None:
        self._table = table
        self._expressions = expressions
        self._findings = expressions.findings
        cells = (pair for row in table.rows for pair in zip(table.headings, row.cells, strict=True))
        # All that the table says, as one formula: any cell may show what sort a variable has.
        said = (*table.headings, *(each for heading, cell in cells for each in _said(heading, cell)))
        self.whole = syntax.Bind("forall", table.binders, Op("and", said))
        self._scope = expressions.bound_by(self.whole, {})
        self._headings = [self._heading(column) for column in range(len(table.headings))]

    def _heading(self, column: int) -> Expr | None:
        """The typed heading of a column, or `None` if it has a fault, which the cells below it must not repeat."""
        heading, before = self._table.headings[column], len(self._findings)
        found = self._expressions.term_or_formula(heading, self._scope)
        if self._findings[before:] or sort_of(found) is UNKNOWN:
            return None
        if column >= self._table.conditions and not (isinstance(found, typed.Apply) and found.symbol.kind != "member"):
            message = "A result's heading names what the rows decide: a constant, a function or a predicate."
            self._findings.append(Finding("sort-mismatch", message, heading.span, "Do any arithmetic in the cells."))
            return None
        return found

    def rule(self, row: TableRow) -> Expr:
        said = [list(self._cell(column, cell)) for column, cell in enumerate(row.cells)]
        conditions = [part for parts in said[: self._table.conditions] for part in parts]
        results = conjunction(part for parts in said[self._table.conditions :] for part in parts)
        body = typed.Op("->", (conjunction(conditions), results)) if conditions else results
        variables = tuple(variable for variable, _ in self._scope.values())
        return typed.Bind("forall", variables, body) if variables else body

    def _cell(self, column: int, cell: Cell) -> Iterator[Expr]:
        """Checks a cell, and yields the typed formulas that it states. Each fault is reported within the cell."""
        heading = self._headings[column]
        if heading and cell.tests and (sort_of(heading) == BOOL) != isinstance(cell.only, syntax.Truth):
            self._findings.append(_wrong_kind(heading, cell))
            return
        for formula in _said(self._table.headings[column], cell):
            before = len(self._findings)
            yield self._expressions.formula(formula, scope=self._scope)
            found = [*self._findings[before:], *suspicious_numbers(formula)]
            own = [each for each in found if cell.span.start <= each.span.start < cell.span.end]
            # What is wrong with a sound heading is that this cell does not suit it, as `< 3` does not suit a name.
            own += [replace(each, span=cell.span, meant="") for each in found if heading and each not in own]
            self._findings[before:] = with_bare_dates(own, formula, "date" in self._expressions.declared.symbols)
        if column < self._table.conditions:
            self._findings += _mistaken_ranges(cell)


def _wrong_kind(heading: Expr, cell: Cell) -> Finding:
    if sort_of(heading) == BOOL:
        message = f"Expected `true`, `false` or `-`, since `{typed.show(heading)}` is a formula."
    else:
        message = f"Expected a value, since the heading is {described(heading)}, and not a formula."
    return Finding("sort-mismatch", message, cell.span)


def _mistaken_ranges(cell: Cell) -> Iterator[Finding]:
    """Warns of `10-20`, which is minus ten, and of `20..10`, which holds of nothing."""
    for term in cell.terms:
        match term:
            case Op("+", (low, Op("neg", (high,)))) if _is_numeral(low) and _is_numeral(high):
                meant = f"{print_expr(low)}..{print_expr(high)}"
                yield Finding(
                    "suspicious-formula", "This is a subtraction.", term.span, f"A range is `{meant}`.", meant
                )
    match cell.tests:
        case (Op(">=", (low,)), Op("<=", (high,))) if _is_numeral(low) and _is_numeral(high) and low.value > high.value:
            yield Finding("suspicious-formula", "This range is empty.", cell.span, "Put the lower bound first.")


def _is_numeral(expr: syntax.Expr) -> TypeGuard[syntax.Number | syntax.Decimal]:
    return isinstance(expr, syntax.Number | syntax.Decimal)
