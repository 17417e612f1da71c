"""The limit on formulas that the engine has to write out."""

from collections.abc import Callable, Iterator

from logic_checker import formulas as typed
from logic_checker.diagnostics import Finding
from logic_checker.formulas import Expr
from logic_checker.sorts import Sort
from logic_grammar.limits import MAX_EXPANSION
from logic_grammar.text import Span


def too_many_cases(size: int, span: Span) -> Iterator[Finding]:
    if size > MAX_EXPANSION:
        message = f"Written out for each member, this has {_rounded(size)} cases; the limit is {MAX_EXPANSION:,}."
        yield Finding("limit", message, span, "Use smaller sorts or fewer nested variables.")


def expansion(expr: Expr, cases: int = 1, size: Callable[[Sort], int] = lambda sort: sort.size) -> int:
    """The most cases that the engine has to write out for any part of `expr`, where `size` counts a sort's members.

    `cases` is the product for the bindings around `expr`. A plain quantifier can stay as it is, and adds none.
    """
    if isinstance(expr, typed.Bind) and (expr.op not in ("forall", "exists") or typed.has_modal(expr.body)):
        for variable in expr.variables:
            cases *= max(size(variable.sort), 1)
    return max([cases, *[expansion(child, cases, size) for child in typed.children(expr)]])


def _rounded(number: int) -> str:
    return f"{number:,}" if number < 10**18 else "more than a billion billion"
