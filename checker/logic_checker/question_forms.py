"""Queries that ask for a value: `value t`, `minimum t`, `maximum t` and `solutions`."""

import math
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

from logic_checker.diagnostics import Diagnostic, Finding
from logic_checker.expansion import too_many_cases
from logic_checker.formulas import Symbol
from logic_checker.sorts import BOOL, Sort
from logic_checker.theory import Solutions, Theory
from logic_grammar import syntax
from logic_grammar.printer import print_expr
from logic_grammar.text import Span
from logic_grammar.words import QUESTION_WORDS


def question_form(expr: syntax.Expr, declared: Container[str]) -> syntax.Expr:
    """Rewrites a query that starts with a word such as `value` as that operator. Any other comes back as it is.

    `value (a + b) * 2` and `value -x` parse as terms that start with a name, which they are if that name is declared.
    """
    head = expr
    while isinstance(head, syntax.Op) and head.op in ("+", "*", "/"):
        head = head.args[0]
    if not isinstance(head, syntax.Apply) or head.name.text in declared:
        return expr
    for word in QUESTION_WORDS:
        if word == head.name.text:
            operands = head.args if head is expr else _after_the_word(expr)
            return syntax.Op(word, operands, span=expr.span)
    return expr


def _after_the_word(expr: syntax.Expr) -> tuple[syntax.Expr, ...]:
    """The operands of the question word that `expr` starts with: `(a + b) * 2` for `value(a + b) * 2`."""
    if not isinstance(expr, syntax.Op):
        return syntax.children(expr)
    args = (*_after_the_word(expr.args[0]), *expr.args[1:])
    if len(args) == 1 or (len(args) != len(expr.args) and expr.op != "+"):
        return args if expr.op == "+" else ()
    return (replace(expr, args=args, span=Span(args[0].span.start, expr.span.end)),)


def value_query(expr: syntax.Expr, declared: Container[str]) -> str:
    """The text `value t` to suggest for a query that is the term `t` or `which x. x = t`.

    It is "" for any other `which`, or if the file declares `value`.
    """
    match expr:
        case syntax.Bind("which", (binder,), syntax.Op("=", sides)):
            asked = syntax.Apply(binder.name)
            others = [side for side in sides if asked not in syntax.walk(side)]
            return value_query(others[0], declared) if others and asked in sides else ""
        case syntax.Bind("which"):
            return ""
    return "" if "value" in declared else f"value {print_expr(expr)}"


def offering_value(findings: Iterable[Finding], query: syntax.Expr, declared: Container[str]) -> Iterator[Finding]:
    """The findings, where the error that a whole query is a term and no formula gets the fix `value t`."""
    for finding in findings:
        is_term = finding.span == query.span and finding.wanted == BOOL
        meant = value_query(query, declared) if is_term else ""
        yield replace(finding, hint="To ask what it is, put `value` before it.", meant=meant) if meant else finding


def _uncountable(symbols: Iterable[Symbol]) -> tuple[Symbol, Sort] | None:
    """The first symbol that has infinitely many interpretations, and the sort that is to blame."""
    pairs = ((symbol, sort) for symbol in symbols for sort in (*symbol.params, symbol.result))
    return next(((symbol, sort) for symbol, sort in pairs if not sort.is_finite and sort != BOOL), None)


def counting_faults(theory: Theory) -> Iterator[Diagnostic]:
    """Errors for each `solutions` query whose symbols have a sort that is not finite, or too many argument tuples."""
    for question in theory.questions:
        symbols = theory.counted(question.asks) if isinstance(question.asks, Solutions) else []
        cells = sum(math.prod(sort.size for sort in symbol.params) for symbol in symbols)
        for finding in too_many_cases(cells, question.place.span):
            yield Diagnostic(finding.code, finding.message, question.place, finding.hint)
        if found := _uncountable(symbols):
            symbol, sort = found
            message = f"`solutions` needs closed sorts, but `{symbol.name}` has `{sort.name}`."
            hint = "List the sort's members, as in `sort Seat = 1..4`, or say what to count: `solutions f, P`."
            yield Diagnostic("sort-mismatch", message, question.place, hint)
