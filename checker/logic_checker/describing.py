"""What a message says of a sort, of a term, and of a name that is used but not declared."""

from collections.abc import Iterable, Sequence

from logic_checker import formulas as typed
from logic_checker.declarations import UNKNOWN, Declared, declaration_of
from logic_checker.diagnostics import Finding, nearest
from logic_checker.formulas import Expr, Symbol, Var, sort_of
from logic_checker.sorts import BOOL, DATE, INT, REAL, THING, ListedSort, Sort
from logic_grammar import syntax


def expected_but_found(wanted: Sort, found: Expr) -> str:
    message, sort = f"Expected {_described_sort(wanted)}, found {described(found)}.", sort_of(found)
    if wanted.name == sort.name and wanted != sort:
        return f"{message} The file declares a `{sort.name}` of its own, which is not the built-in one: rename it."
    return message


def declared_as(symbol: Symbol) -> str:
    if symbol.kind == "member":
        return f"It is a member of `{symbol.result.name}`."
    return f"It is declared as `{declaration_of(symbol)}`."


def _described_sort(sort: Sort) -> str:
    if sort == BOOL:
        return "a formula"
    if sort in (INT, REAL, DATE):
        return "an integer" if sort == INT else "a number" if sort == REAL else "a date"
    bounds = f" ({sort.members.start}..{sort.members.stop - 1})" if isinstance(sort.members, range) else ""
    return f"a term of sort `{sort.name}`{bounds}"


def described(expr: Expr) -> str:
    if isinstance(expr, typed.Number | typed.Decimal):
        return f"the number {typed.show(expr)}"
    if isinstance(expr, Var) or (isinstance(expr, typed.Apply) and not expr.args and sort_of(expr) != BOOL):
        return f"`{typed.show(expr)}`, of sort `{sort_of(expr).name}`"
    return _described_sort(sort_of(expr))


def undeclared_symbol(
    name: syntax.Name, args: Sequence[Expr], wanted: Sort, declared: Declared, variables: Iterable[str]
) -> Finding:
    """The error for one use of `name`, with the declaration that the use implies and a hint at the likeliest fix.

    `wanted` is the sort that its place calls for, and `variables` are those in scope, which it may be a typo for.
    """
    predicates, others = declared.names_by_kind
    alike = predicates if wanted == BOOL else predicates + others if wanted == UNKNOWN else others
    meant = nearest(name.text, [*alike, *variables])
    params = tuple(THING if sort in (UNKNOWN, BOOL) else sort for sort in map(sort_of, args))
    result = THING if wanted == UNKNOWN else wanted
    implied = Symbol("pred" if wanted == BOOL else "func" if args else "const", name.text, params, result)
    declaration = declaration_of(implied)
    hint = f"Did you mean `{meant}`?" if meant else f"Declare it: `{declaration}`."
    if not meant and implied.kind == "const" and looks_like_variable(name.text):
        hint = f"If it is a variable, bind it: `forall {name.text}. …`. Otherwise declare it: `{declaration}`."
    elif not meant and name.text in declared.sorts:
        hint = f"`{name.text}` is a sort. To speak of its individuals, write `forall x: {name.text}. …`."
    elif implied.kind == "const" and isinstance(result, ListedSort):
        # A constant of such a sort is no further individual, which is seldom what was meant.
        new = f"If it is a new member, add it to `{result.name}`."
        hint = f"{hint} {new}" if meant else f"{new} If it stands for one of the members, declare it: `{declaration}`."
    elif name.text in ("ceil", "ceiling") and implied.kind == "func":
        hint = f"To round up, write `-floor(-t)`. {hint}"
    elif not meant and implied.kind == "func" and params == (DATE, DATE):
        hint = f"For the number of days from date `a` to date `b`, write `b - a`. {hint}"
    return Finding("undeclared-name", f"`{name.text}` is not declared.", name.span, hint, meant, declaration)


def looks_like_variable(name: str) -> bool:
    """Whether the name is one letter, perhaps with digits, such as `x` or `y2`."""
    return len(name.rstrip("0123456789")) == 1
