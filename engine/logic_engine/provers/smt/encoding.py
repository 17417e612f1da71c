"""Writes formulas as SMT-LIB, for Z3 and for export.

A member of a closed sort is the integer that gives its place in that sort, so subsets and `ord` need nothing more.
A date is the integer that counts its days.

A `closed sort` that is not listed stands for a list of any length. An aggregate over it is an unknown function of its
body, which is enough to prove that sums of equal terms are equal, and `ord` is an unknown positive number.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import product
from typing import assert_never

from logic_checker.arithmetic import stand_in
from logic_checker.built_ins import FUNCTIONS, BuiltIn
from logic_checker.formulas import (
    AGGREGATES,
    CONNECTIVES,
    Apply,
    Bind,
    Decimal,
    Expr,
    Number,
    Op,
    Symbol,
    Truth,
    Var,
    sort_of,
    walk,
)
from logic_checker.sorts import (
    INT,
    REAL,
    DateSort,
    FormulaSort,
    IntegerSort,
    ListedSort,
    OpenSort,
    RealSort,
    Sort,
    places_in,
)
from logic_checker.values import day_of

# A quantifier over a closed sort is written out while the text stays below this size; solvers do better so.
_EXPANSION_BUDGET = 4_000_000
# A function's values are bounded one by one up to this many rows.
_MAX_BOUNDED_ROWS = 20_000
# Behind a switch, Z3 compares each two terms of a `distinct`. From this many on they are numbered instead.
_MANY_DISTINCT = 32


@lru_cache(maxsize=4096)
def identifier(prefix: str, name: str) -> str:
    """A name made safe for SMT-LIB. The prefix keeps users' names apart from each other and from a solver's own."""
    return prefix + re.sub(r"[^A-Za-z0-9_]", lambda match: f"%{ord(match[0]):x}%", name)


def sort_name(sort: Sort) -> str:
    match sort:
        case FormulaSort():
            return "Bool"
        case OpenSort():
            return identifier("S.", sort.name)
        case ListedSort() | IntegerSort() | DateSort():
            return "Int"
        case RealSort():
            return "Real"
        case _:
            assert_never(sort)


def _number(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"


def _call(operator: str, operands: Sequence[str]) -> str:
    return f"({operator} {' '.join(operands)})" if operands else operator


def _chain(operator: str, operands: Sequence[str]) -> str:
    return _call(operator, operands) if len(operands) > 1 else operands[0]


def _decimal(value: Fraction) -> str:
    text = f"(/ {abs(value.numerator)}.0 {value.denominator}.0)"
    return text if value >= 0 else f"(- {text})"


def _operation(expr: Op, operands: Sequence[str]) -> str:
    match op := expr.op:
        case BuiltIn():
            return _built_in(expr, op, operands)
        case "not" | "and" | "or" | "xor" | "=" | "<" | "<=" | ">" | ">=" | "distinct" | "+" | "*":
            return _call(op, operands)
        case "->" | "<->" | "!=" | "neg" | "if":
            return _call({"->": "=>", "<->": "=", "!=": "distinct", "neg": "-", "if": "ite"}[op], operands)
        case "in":
            return f"(let ((?.in {operands[0]})) {_chain('or', [f'(= ?.in {each})' for each in operands[1:]])})"
        case "ord":
            place = _place_in_list(expr)
            return f"(+ 1 (abs ({identifier('f.', place.name)} {operands[0]})))" if place else operands[0]
        case "/":
            return _where_proper(expr, "(distinct ?.1 0.0)", "(/ ?.0 ?.1)", operands)
        case "abs":
            return (
                _call(op, operands) if sort_of(expr) != REAL else _with_names(operands, "(ite (< ?.0 0.0) (- ?.0) ?.0)")
            )
        case "possible" | "necessary" | "value" | "minimum" | "maximum" | "solutions":
            raise ValueError(f"`{op}` speaks of all situations, which a solver cannot")
        case _:
            assert_never(op)


def _built_in(call: Op, function: BuiltIn, operands: Sequence[str]) -> str:
    definition = function.definition
    if (day := day_of(call)) is not None:
        return _number(day)
    if definition.takes_more:
        return _folded(function, operands)
    return _where_proper(call, definition.domain.smt if definition.domain else "true", definition.smt, operands)


def _folded(function: BuiltIn, operands: Sequence[str]) -> str:
    return reduce(lambda first, second: _with_names([first, second], function.definition.smt), operands)


def _where_proper(term: Op, is_proper: str, value: str, operands: Sequence[str]) -> str:
    """The text of a partial operation: `value` where `is_proper` holds, and elsewhere an uninterpreted stand-in."""
    if unknown := stand_in(term):
        otherwise = _call(identifier("f.", unknown.name), [f"?.{index}" for index in range(len(operands))])
        value = f"(ite {is_proper} {value} {otherwise})"
    return _with_names(operands, value)


def _with_names(operands: Sequence[str], body: str) -> str:
    """A `let` that names the operands `?.0`, `?.1` and so on for `body`, so that each is written once."""
    return f"(let ({' '.join(f'(?.{index} {operand})' for index, operand in enumerate(operands))}) {body})"


def _place_in_list(term: Op) -> Symbol | None:
    """The unknown function behind an `ord` over a `closed sort` that is not listed."""
    if term.op == "ord" and (sort := sort_of(term.args[0])).is_extensible:
        return Symbol("func", f"`place in {sort.name}", (sort,), INT, is_hidden=True)
    return None


def _is_over_any_list(bind: Bind) -> bool:
    return bind.op in AGGREGATES and any(variable.sort.is_extensible for variable in bind.variables)


def _aggregator(bind: Bind) -> str:
    """The name of the unknown function that takes the body of an aggregate over a list to its value."""
    sorts = [*(variable.sort.name for variable in bind.variables), sort_name(sort_of(bind.body))]
    return identifier(f"{bind.op}.", " ".join(sorts))


def member_code(sort: Sort, member: str | int) -> int:
    return member if isinstance(member, int) else places_in(sort.root)[member]


class Encoder:
    """Writes declarations and formulas as SMT-LIB text, and remembers what it has declared.

    With a `size`, each open sort has at most that many individuals, and its quantifiers are written out.
    """

    def __init__(self, size: int | None = None) -> None:
        self.size = size
        self._declared: set[Sort | Symbol | str] = set()

    def is_finite(self, sort: Sort) -> bool:
        return sort.is_closed or (self.size is not None and sort.is_open)

    def elements(self, sort: Sort) -> Iterator[str]:
        if sort.is_closed:
            return (_number(member_code(sort, member)) for member in sort.members or ())
        return (identifier(f"e{number}.", sort.name) for number in range(self.size or 0))

    def _cases(self, sorts: Iterable[Sort]) -> float:
        """How many ways there are to pick one element of each sort."""
        return math.prod(
            min(sort.size or self.size or 0, 2**63) if self.is_finite(sort) else math.inf for sort in sorts
        )

    def _within(self, sort: Sort, term: str) -> str:
        """The condition that `term` is one of the elements of a finite sort."""
        if isinstance(sort.members, range):
            return f"(<= {_number(sort.members.start)} {term} {_number(sort.members.stop - 1)})"
        if sort.is_closed and not sort.is_integer and not sort.parent:
            return f"(<= 1 {term} {sort.size})"
        return _chain("or", [f"(= {term} {element})" for element in self.elements(sort)])

    def declarations(self, formulas: Iterable[Expr]) -> list[str]:
        """The commands that declare whatever these formulas use and earlier ones did not."""
        commands: list[str] = []
        for formula in formulas:
            for node in walk(formula):
                if isinstance(node, Bind):
                    commands += self._declare_sorts(variable.sort for variable in node.variables)
                    commands += self._declare_aggregator(node)
                hidden = isinstance(node, Op) and (stand_in(node) or _place_in_list(node))
                symbol = node.symbol if isinstance(node, Apply) else hidden
                if symbol and symbol.kind != "member" and symbol not in self._declared:
                    self._declared.add(symbol)
                    commands += self._declare_sorts((*symbol.params, symbol.result))
                    commands += self._declare_symbol(symbol)
        return commands

    def _declare_sorts(self, sorts: Iterable[Sort]) -> Iterator[str]:
        for sort in sorts:
            if sort.is_open and sort not in self._declared:
                self._declared.add(sort)
                yield f"(declare-sort {sort_name(sort)} 0)"
                yield from (f"(declare-const {element} {sort_name(sort)})" for element in self.elements(sort))

    def _declare_aggregator(self, bind: Bind) -> Iterator[str]:
        if _is_over_any_list(bind) and not self.size and (name := _aggregator(bind)) not in self._declared:
            self._declared.add(name)
            sorts = [*(variable.sort for variable in bind.variables), sort_of(bind.body)]
            yield from self._declare_sorts(sorts)
            yield f"(declare-fun {name} ((Array {' '.join(map(sort_name, sorts))})) {sort_name(sort_of(bind))})"

    def declared_name(self, symbol: Symbol) -> str:
        """The name under which a model holds this symbol's table."""
        return identifier("raw." if self._is_clamped(symbol) else f"{symbol.kind[0]}.", symbol.name)

    def _is_clamped(self, symbol: Symbol) -> bool:
        """Whether a wrapper must keep a function's values within their finite sort.

        That is so if its rows are too many to bound one by one, or if an integer argument may be out of its range.
        """
        is_small = self._cases(symbol.params) <= _MAX_BOUNDED_ROWS
        return self.is_finite(symbol.result) and (not is_small or any(sort.is_integer for sort in symbol.params))

    def _declare_symbol(self, symbol: Symbol) -> Iterator[str]:
        name, result = self.declared_name(symbol), symbol.result
        yield f"(declare-fun {name} ({' '.join(map(sort_name, symbol.params))}) {sort_name(result)})"
        if self.is_finite(result) and self._cases(symbol.params) <= _MAX_BOUNDED_ROWS:
            for row in product(*map(self.elements, symbol.params)):
                yield f"(assert {self._within(result, _call(name, row))})"
        if self._is_clamped(symbol):
            # Sending a stray value to the first element keeps the function within its sort, with no quantifier.
            raw = _call(name, [f"?{index}" for index in range(len(symbol.params))])
            params = " ".join(f"(?{index} {sort_name(sort)})" for index, sort in enumerate(symbol.params))
            clamped = f"(ite {self._within(result, raw)} {raw} {next(self.elements(result))})"
            yield f"(define-fun {identifier('f.', symbol.name)} ({params}) {sort_name(result)} {clamped})"

    def assertion(self, switch: str, formula: Expr) -> str:
        """The commands that make `formula` true where the Boolean constant `switch` is."""
        terms = formula.args if isinstance(formula, Op) and formula.op == "distinct" else ()
        if len(terms) < _MANY_DISTINCT or not (sort := sort_of(terms[0])).is_open:
            return f"(assert (=> {switch} {self.expression(formula)}))"
        numbered = [f"(= ({switch}.number {self.expression(term)}) {number})" for number, term in enumerate(terms)]
        declaration = f"(declare-fun {switch}.number ({sort_name(sort)}) Int)"
        return f"{declaration}(assert (=> {switch} {_chain('and', numbered)}))"

    def expression(self, expr: Expr, copies: float = 1) -> str:
        """The text of a formula or a term. `copies` is how often enclosing counts and sums will repeat that text."""
        match expr:
            case Apply(symbol, args):
                if symbol.kind == "member":
                    return str(member_code(symbol.result, symbol.name))
                name = identifier(f"{symbol.kind[0]}.", symbol.name)
                return _call(
                    name, [self._as(s == REAL, arg, copies) for s, arg in zip(symbol.params, args, strict=True)]
                )
            case Var(name):
                return identifier("?", name)
            case Op(op, args):
                is_real = op == "/" or (op not in CONNECTIVES and REAL in map(sort_of, args))
                if isinstance(op, BuiltIn) and op.definition.gives:
                    reals = zip((sort == REAL for sort in op.definition.takes), args, strict=True)
                    return _operation(expr, [self._as(*each, copies) for each in reals])
                return _operation(expr, [self._as(is_real, arg, copies) for arg in args])
            case Decimal(value):
                return _decimal(value)
            case Number(value):
                return _number(value)
            case Truth(value):
                return "true" if value else "false"
            case Bind():
                return self._binding(expr, copies)
            case _:
                assert_never(expr)

    def _as(self, is_real: bool, term: Expr, copies: float) -> str:
        """The text of a term, converted if a real is wanted, since SMT-LIB does not take an integer for a real."""
        text = self.expression(term, copies)
        return f"(to_real {text})" if is_real and sort_of(term).is_integer else text

    def _binding(self, bind: Bind, copies: float) -> str:
        if _is_over_any_list(bind) and not self.size:
            return self._over_any_list(bind, copies)
        match op := bind.op:
            case "forall" | "exists" | "which":
                body = self.expression(bind.body, copies)
                for variable in reversed(bind.variables):
                    body = self._quantified("forall" if op == "forall" else "exists", variable, body, copies)
                return body
            case "count" | "sum" | "distinct" | "min" | "max":
                body = self.expression(bind.body, copies * self._cases(variable.sort for variable in bind.variables))
                cases = self._written_out(bind.variables, f"(ite {body} 1 0)" if op == "count" else body)
                if op == "distinct":
                    return _call("distinct", cases) if len(cases) > 1 else "true"
                return _folded(FUNCTIONS[op], cases) if op in ("min", "max") else _chain("+", cases)
            case _:
                assert_never(op)

    def _over_any_list(self, bind: Bind, copies: float) -> str:
        variables = "".join(f"({identifier('?', each.name)} {sort_name(each.sort)})" for each in bind.variables)
        value = f"({_aggregator(bind)} (lambda ({variables}) {self.expression(bind.body, copies)}))"
        if bind.op != "count":
            return value
        return f"(ite {self._binding(Bind('exists', bind.variables, bind.body), copies)} (+ 1 (abs {value})) 0)"

    def _quantified(self, quantifier: str, variable: Var, body: str, copies: float) -> str:
        name, sort = identifier("?", variable.name), variable.sort
        if copies * self._cases([sort]) * (len(body) + 16) <= _EXPANSION_BUDGET:
            return _chain("and" if quantifier == "forall" else "or", self._written_out([variable], body))
        if self.is_finite(sort):
            body = f"({'=>' if quantifier == 'forall' else 'and'} {self._within(sort, name)} {body})"
        return f"({quantifier} (({name} {sort_name(sort)})) {body})"

    def _written_out(self, variables: Sequence[Var], body: str) -> list[str]:
        choices = ([f"({identifier('?', v.name)} {element})" for element in self.elements(v.sort)] for v in variables)
        return [f"(let ({' '.join(choice)}) {body})" for choice in product(*choices)]
