"""Typed formulas and terms: the one representation that everything after the checker works on.

The nodes mirror those of `logic_grammar.syntax`, with names resolved and no ranges. They have no `__slots__`,
which would make sending them from a worker several times slower.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import field
from fractions import Fraction
from itertools import product
from typing import Literal, assert_never

from logic_checker.built_ins import FUNCTIONS, BuiltIn
from logic_checker.sorts import BOOL, DATE, INT, REAL, THING, Sort, widest
from logic_grammar import syntax
from logic_grammar.printer import print_expr
from logic_grammar.syntax import Binding, Operator, immutable
from logic_grammar.words import QUESTION_WORDS


@immutable
class Symbol:
    """A predicate's result is `BOOL`; a member's is the closed sort that first lists it."""

    kind: Literal["const", "member", "pred", "func"]
    name: str
    params: tuple[Sort, ...] = field(hash=False)
    result: Sort = field(hash=False)
    gloss: str = field(default="", compare=False, repr=False)
    # Declared with `closed`.
    is_closed: bool = field(default=False, hash=False, repr=False)
    # The engine's own, which no file can name and no situation shows.
    is_hidden: bool = field(default=False, hash=False, repr=False)
    # A hidden one that stands for a term with no proper value, which is its name. See `valueless`.
    is_valueless: bool = field(default=False, hash=False, repr=False)


@immutable
class Var:
    name: str
    sort: Sort


@immutable
class Number:
    value: int


@immutable
class Decimal:
    value: Fraction
    # How many digits its author wrote after the point, which an invoice keeps.
    places: int = field(default=0, compare=False, repr=False)


@immutable
class Truth:
    value: bool


@immutable
class Apply:
    symbol: Symbol
    args: tuple["Expr", ...] = ()


@immutable
class Op:
    """Operands as in `syntax.Op`. Those of `ord` are never integers, and the branches of `if` never formulas.

    Those of `solutions` are symbols with their arguments left out.
    """

    op: Operator | BuiltIn
    args: tuple["Expr", ...]
    # The `count`, `sum` or `distinct` that this writes out, as which it is shown. Whatever is made from this has none.
    source: "Bind | None" = field(default=None, compare=False, repr=False)


@immutable
class Bind:
    op: Binding
    variables: tuple[Var, ...]
    body: "Expr"


Expr = Var | Number | Decimal | Truth | Apply | Op | Bind

TRUE, FALSE = Truth(True), Truth(False)
ARITHMETIC = ("+", "*", "/", "neg", "abs")
ORDERINGS = ("<", "<=", ">", ">=")
CONNECTIVES = ("not", "and", "or", "xor", "->", "<->")
# They bind variables that range over a finite sort, and can always be written out.
AGGREGATES = ("count", "sum", "min", "max", "distinct")
MODALS = ("possible", "necessary")


def sort_of(expr: Expr) -> Sort:
    match expr:
        case Var(_, sort):
            return sort
        case Apply(symbol):
            return symbol.result
        case Number():
            return INT
        case Decimal():
            return REAL
        case Truth():
            return BOOL
        case Op():
            return _sort_of_operation(expr)
        case Bind():
            return _sort_of_binding(expr)
        case _:
            assert_never(expr)


def _sort_of_operation(expr: Op) -> Sort:
    match op := expr.op:
        case "not" | "and" | "or" | "xor" | "->" | "<->" | "possible" | "necessary":
            return BOOL
        case "=" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "distinct":
            return BOOL
        case "value" | "minimum" | "maximum" | "solutions":
            return BOOL
        case BuiltIn():
            return op.definition.gives or _sort_of_quantity(expr)
        case "ord":
            return INT
        case "/":
            return REAL
        case "+" | "*" | "neg" | "abs":
            return _sort_of_quantity(expr)
        case "if":
            first, second = map(sort_of, expr.args[1:])
            return first if first == second else widest([first, second])
        case _:
            assert_never(op)


def _sort_of_quantity(expr: Op) -> Sort:
    sorts = [sort_of(arg) for arg in expr.args]
    if DATE in sorts:
        return DATE if expr.op != "+" or _dates_among(expr.args, sorts) else INT
    return REAL if REAL in sorts else INT


def dates_in_sum(total: Op) -> int:
    """How many dates a sum adds, less how many it takes away: 1 makes it a date, and 0 a number."""
    return _dates_among(total.args, [sort_of(arg) for arg in total.args])


def _dates_among(addends: Sequence[Expr], sorts: Sequence[Sort]) -> int:
    dates = (addend for addend, sort in zip(addends, sorts, strict=True) if sort == DATE)
    return sum(-1 if isinstance(date, Op) and date.op == "neg" else 1 for date in dates)


def _sort_of_binding(bind: Bind) -> Sort:
    match op := bind.op:
        case "forall" | "exists" | "distinct" | "which":
            return BOOL
        case "count":
            return INT
        case "sum":
            return REAL if sort_of(bind.body) == REAL else INT
        case "min" | "max":
            return widest([sort_of(bind.body)])
        case _:
            assert_never(op)


def fits(term: Expr, wanted: Sort) -> bool:
    """Whether `term` may stand where `wanted` is. A literal must be a member; any other integer term will do."""
    if isinstance(term, Apply) and term.symbol.result is wanted:
        return True
    match term:
        case Op("if", (_, then, otherwise)):
            return fits(then, wanted) and fits(otherwise, wanted)
        case Number(value) if wanted.is_integer:
            return wanted.members is None or value in wanted.members
        case Apply(symbol) if symbol.kind == "member" and wanted.parent and wanted.root == symbol.result:
            return symbol.name in (wanted.members or ())
    found = sort_of(term)
    return found is wanted or found.is_within(wanted) or (found.is_integer and wanted.is_number)


def member_term(sort: Sort, member: str | int) -> Expr:
    return Number(member) if isinstance(member, int) else Apply(Symbol("member", member, (), sort.root))


def members_of(sort: Sort) -> list[Expr]:
    """The members of a closed sort, as terms."""
    return [member_term(sort, member) for member in sort.members or ()]


def negation(formula: Expr) -> Expr:
    return formula.args[0] if isinstance(formula, Op) and formula.op == "not" else Op("not", (formula,))


def conjunction(parts: Iterable[Expr]) -> Expr:
    return _chain("and", tuple(parts), TRUE)


def disjunction(parts: Iterable[Expr]) -> Expr:
    return _chain("or", tuple(parts), FALSE)


def _chain(op: Operator | BuiltIn, parts: tuple[Expr, ...], if_empty: Expr) -> Expr:
    return Op(op, parts) if len(parts) > 1 else parts[0] if parts else if_empty


def conjuncts(formula: Expr) -> list[Expr]:
    if isinstance(formula, Op) and formula.op == "and":
        return [part for arg in formula.args for part in conjuncts(arg)]
    return [formula]


def implication(condition: Expr, conclusion: Expr) -> Expr:
    return conclusion if condition == TRUE else Op("->", (condition, conclusion))


def for_all(variables: Sequence[Var], body: Expr) -> Expr:
    return Bind("forall", tuple(variables), body) if variables else body


def under_forall(formula: Expr) -> tuple[tuple[Var, ...], Expr]:
    """The variables of every `forall` at the start of a formula, and what is said of them."""
    variables: tuple[Var, ...] = ()
    while isinstance(formula, Bind) and formula.op == "forall":
        variables, formula = variables + formula.variables, formula.body
    return variables, formula


def is_name(term: Expr) -> bool:
    """Whether a term names its value outright: an integer, a member, or a constant of an open sort."""
    if isinstance(term, Apply):
        return term.symbol.kind == "member" or (term.symbol.kind == "const" and term.symbol.result.is_open)
    return isinstance(term, Number)


def children(expr: Expr) -> tuple[Expr, ...]:
    # `Apply | Op` would make a new union on each of very many calls.
    if isinstance(expr, (Apply, Op)):
        return expr.args
    return (expr.body,) if isinstance(expr, Bind) else ()


def with_children(expr: Expr, new: Sequence[Expr]) -> Expr:
    match expr:
        case Apply(symbol, args) if args:
            return Apply(symbol, tuple(new))
        case Op(op):
            return Op(op, tuple(new))
        case Bind(op, variables):
            return Bind(op, variables, new[0])
        case Apply() | Var() | Number() | Decimal() | Truth():
            return expr
        case _:
            assert_never(expr)


def rewrite(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """Applies `change` to every subexpression, innermost first, each with its children already changed."""
    return change(with_children(expr, [rewrite(child, change) for child in children(expr)]))


def walk(expr: Expr) -> Iterator[Expr]:
    """Every subexpression, in the order of the text."""
    pending = [expr]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, (Apply, Op)):
            pending += node.args[::-1]
        elif isinstance(node, Bind):
            pending.append(node.body)


def symbols_in(exprs: Iterable[Expr]) -> list[Symbol]:
    """The symbols that occur in `exprs`, each once, in order of appearance."""
    return list(dict.fromkeys(node.symbol for expr in exprs for node in walk(expr) if isinstance(node, Apply)))


def has_modal(expr: Expr) -> bool:
    return any(isinstance(node, Op) and node.op in MODALS for node in walk(expr))


def is_asking(expr: Expr | None) -> bool:
    """Whether it is the formula of a query that asks for more than a verdict, and so is neither true nor false."""
    return isinstance(expr, Op | Bind) and expr.op in ("which", *QUESTION_WORDS)


def free_variables(expr: Expr) -> set[Var]:
    if isinstance(expr, Var):
        return {expr}
    free: set[Var] = set().union(*[free_variables(child) for child in children(expr)])
    return free.difference(expr.variables) if isinstance(expr, Bind) else free


def substitute(expr: Expr, values: Mapping[Var, Expr]) -> Expr:
    """Replace free variables. No variable of `values`' terms may be one that `expr` binds."""
    if isinstance(expr, Var):
        return values.get(expr, expr)
    if isinstance(expr, Bind):
        values = {variable: value for variable, value in values.items() if variable not in expr.variables}
    return with_children(expr, [substitute(child, values) for child in children(expr)])


def instances(bind: Bind, domain: Callable[[Sort], Sequence[Expr]] = members_of) -> Iterator[Expr]:
    """The body of a binding over closed sorts, once for each choice of members."""
    for members in product(*(domain(variable.sort) for variable in bind.variables)):
        yield substitute(bind.body, dict(zip(bind.variables, members, strict=True)))


def unrolled(bind: Bind, domain: Callable[[Sort], Sequence[Expr]] = members_of) -> Expr:
    """A binding over closed sorts, written out without its variables."""
    parts = tuple(instances(bind, domain))
    match op := bind.op:
        case "forall":
            return conjunction(parts)
        case "exists" | "which":
            return disjunction(parts)
        case "distinct":
            return Op("distinct", parts) if len(parts) > 1 else TRUE
        case "count":
            return _chain("+", tuple(Op("if", (part, Number(1), Number(0))) for part in parts), Number(0))
        case "sum":
            return _chain("+", parts, Number(0))
        case "min" | "max":
            return _chain(FUNCTIONS[op], parts, valueless(bind))
        case _:
            assert_never(op)


def valueless(term: Expr) -> Expr:
    """An unknown that no premise can name, in place of a term such as a `min` or `max` over an empty sort."""
    free = tuple(sorted(free_variables(term), key=lambda variable: variable.name))
    params = tuple(variable.sort for variable in free)
    kind: Literal["func", "const"] = "func" if free else "const"
    return Apply(Symbol(kind, show(term), params, sort_of(term), is_hidden=True, is_valueless=True), free)


def is_valueless(term: Expr) -> bool:
    return isinstance(term, Apply) and term.symbol.is_valueless


def to_syntax(expr: Expr) -> syntax.Expr:
    """The tree of text that means `expr`. Variables of the built-in sort `Thing` go bare where a use decides it."""
    match expr:
        case Var(name):
            return syntax.Apply(syntax.Name(name))
        case Number(value):
            return syntax.Number(value) if value >= 0 else syntax.Op("neg", (syntax.Number(-value),))
        case Decimal(value):
            return syntax.Decimal(value) if value >= 0 else syntax.Op("neg", (syntax.Decimal(-value),))
        case Truth(value):
            return syntax.Truth(value)
        case Apply(symbol, args):
            return syntax.Apply(syntax.Name(symbol.name), tuple([to_syntax(arg) for arg in args]))
        case Op(op, args, source):
            if source:
                return to_syntax(source)
            operands = tuple([to_syntax(arg) for arg in args])
            return syntax.Apply(syntax.Name(op.value), operands) if isinstance(op, BuiltIn) else syntax.Op(op, operands)
        case Bind():
            return _binding_syntax(_unshadowed(expr))
        case _:
            assert_never(expr)


def _binding_syntax(expr: Bind) -> syntax.Bind:
    passed = {arg for node in walk(expr.body) if isinstance(node, Apply) for arg in node.args if isinstance(arg, Var)}
    passed &= free_variables(expr.body)
    binders = tuple(
        syntax.Binder(syntax.Name(v.name), None if v.sort == THING and v in passed else syntax.Name(v.sort.name))
        for v in expr.variables
    )
    return syntax.Bind(expr.op, binders, to_syntax(expr.body))


def _unshadowed(bind: Bind) -> Bind:
    """Rename variables that, in text, would hide a symbol that was substituted into the body."""
    symbols = {symbol.name for symbol in symbols_in([bind.body])}
    if symbols.isdisjoint(variable.name for variable in bind.variables):
        return bind
    taken = symbols | {v.name for node in walk(bind) if isinstance(node, Bind) for v in node.variables}
    taken |= {variable.name for variable in free_variables(bind)}
    renamed = {v: Var(fresh_name(v.name, taken), v.sort) if v.name in symbols else v for v in bind.variables}
    return Bind(bind.op, tuple(renamed.values()), substitute(bind.body, renamed))


def fresh_name(wanted: str, taken: set[str]) -> str:
    """`wanted`, numbered if need be so that it is not in `taken`, to which it is added."""
    name, number = wanted, 1
    while name in taken:
        number += 1
        name = f"{wanted}{number}"
    taken.add(name)
    return name


def show(expr: Expr) -> str:
    return print_expr(to_syntax(expr))
