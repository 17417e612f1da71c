"""Reads a model of Z3's in the language's own terms, and checks it."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import product
from typing import Any, assert_never

import z3

from logic_checker.formulas import Expr, Symbol, symbols_in
from logic_checker.sorts import REAL, DateSort, FormulaSort, IntegerSort, ListedSort, OpenSort, RealSort, Sort
from logic_engine.evidence.results import Countermodel, Value, shown_value
from logic_engine.kernel.situations import Exact, Situation, UnboundedError
from logic_engine.provers.smt.booleans import BooleanEncoder
from logic_engine.provers.smt.encoding import Encoder, member_code, sort_name
from logic_engine.runtime.budget import Budget
from logic_grammar.limits import MAX_COMPUTED_DIGITS

# A table with at most this many rows is shown whole.
_MAX_WHOLE_TABLE = 400


class UnwritableNumberError(Exception):
    """The argument says what kind of number it is."""


class Model:
    """A situation that Z3 found. Rows are fetched as an evaluation asks, since a table can be huge or infinite.

    `symbols` are those of the premises. Individuals are named after the constants among them, and those in `goals`.
    """

    def __init__(self, model: z3.ModelRef, encoder: Encoder, symbols: Sequence[Symbol], goals: Sequence[Expr]) -> None:
        self._model = model
        self._encoder = encoder
        self._symbols = dict.fromkeys(symbols)
        self._constants = [symbol for symbol in (*symbols, *symbols_in(goals)) if symbol.kind == "const"]
        self._elements: dict[Sort, dict[str, Any]] = {}
        self._names: dict[int, str] = {}
        self._functions: dict[Symbol, Any] = {}
        self._tables: dict[Symbol, dict[tuple[Exact, ...], Exact]] = {}
        # Goals share what is shown of one situation, until an evaluation adds to it.
        self._shown: dict[Symbol, dict[tuple[Value, ...], Value]] = {}
        self._countermodels: dict[tuple[tuple[Symbol, ...], bool], Countermodel] = {}

    def satisfies(self, formulas: Sequence[Expr], budget: Budget) -> bool | None:
        """Whether all the formulas are true. `None` if none is false, but one ranges over too many integers."""
        situation = Situation(self._individuals, self._lookup, budget)
        outcome: bool | None = True
        for formula in formulas:
            try:
                if not situation.value(formula, {}):
                    return False
            except UnboundedError:
                outcome = None
        return outcome

    def value(self, expr: Expr) -> Exact:
        """The value of a closed term or formula. Raises `UnboundedError` or `UnwritableNumberError`."""
        return Situation(self._individuals, self._lookup).value(expr, {})

    def countermodel(self, goal: Expr, is_evaluated: bool) -> Countermodel:
        """The tables of the symbols in the premises and in `goal`."""
        own = tuple(symbol for symbol in symbols_in([goal]) if symbol not in self._symbols and _is_shown(symbol))
        if (own, is_evaluated) not in self._countermodels:
            tables = {symbol: self._shown_table(symbol) for symbol in (*self._symbols, *own) if _is_shown(symbol)}
            individuals = {sort.name: tuple(elements) for sort, elements in self._elements.items()}
            self._countermodels[own, is_evaluated] = Countermodel(individuals, tables, is_evaluated)
        return self._countermodels[own, is_evaluated]

    def _shown_table(self, symbol: Symbol) -> dict[tuple[Value, ...], Value]:
        if symbol not in self._shown:
            with suppress(UnboundedError):
                domains = list(map(Situation(self._individuals, self._lookup).domain, symbol.params))
                if math.prod(map(len, domains)) <= _MAX_WHOLE_TABLE:
                    self._tables[symbol] = {row: self._lookup(symbol, row) for row in product(*domains)}
            self._shown[symbol] = {
                tuple(map(shown_value, symbol.params, row)): shown_value(symbol.result, value)
                for row, value in self._tables.get(symbol, {}).items()
            }
        return self._shown[symbol]

    def _evaluated(self, symbol: Symbol, args: Sequence[Any] = ()) -> Any:
        """Z3's value for a symbol at these arguments.

        It calls the C API, since Z3's Python classes would check and convert each argument and the value, which takes
        most of the time.
        """
        context = self._model.ctx
        if (function := self._functions.get(symbol)) is None:
            params = (z3.Sort * len(args))(*[_z3_sort(sort).ast for sort in symbol.params])
            name, result = z3.to_symbol(self._encoder.declared_name(symbol)), _z3_sort(symbol.result)
            declared = z3.Z3_mk_func_decl(context.ref(), name, len(args), params, result.ast)
            function = self._functions[symbol] = z3.FuncDeclRef(declared, context)
        operands, value = (z3.Ast * len(args))(*[arg.ast for arg in args]), (z3.Ast * 1)()
        term = z3.AstRef(z3.Z3_mk_app(context.ref(), function.ast, len(args), operands), context)
        if not z3.Z3_model_eval(context.ref(), self._model.model, term.ast, True, value):
            raise z3.Z3Exception(f"`{symbol.name}` has no value in the model")
        return z3.AstRef(value[0], context)

    def _individuals(self, sort: Sort) -> list[str]:
        return list(self._elements_of(sort))

    def _elements_of(self, sort: Sort) -> dict[str, Any]:
        """Z3's elements of an open sort, each named after the first constant that denotes it, or else numbered."""
        if sort not in self._elements:
            z3_sort = _z3_sort(sort)
            for constant in self._constants:
                if constant.result == sort:
                    self._names.setdefault(self._evaluated(constant).get_id(), constant.name)
            stand_ins = list(self._encoder.elements(sort))
            universe = [] if stand_ins else list(self._model.get_universe(z3_sort) or ())
            if not universe:
                universe = [self._model.eval(z3.Const(name, z3_sort), True) for name in stand_ins or ["any"]]
            elements = self._elements[sort] = {}
            self._countermodels.clear()
            for element in universe:
                elements[self._names.setdefault(element.get_id(), f"{sort.name}#{len(elements) + 1}")] = element
        return self._elements[sort]

    def _lookup(self, symbol: Symbol, args: tuple[Exact, ...]) -> Exact:
        table = self._tables.setdefault(symbol, {})
        if args not in table:
            table[args] = self._fetched(symbol, args)
            if self._shown.pop(symbol, None) is not None:
                self._countermodels.clear()
        return table[args]

    def _fetched(self, symbol: Symbol, args: tuple[Exact, ...]) -> Exact:
        operands = [self._to_z3(sort, arg) for sort, arg in zip(symbol.params, args, strict=True)]
        return self._from_z3(symbol.result, self._evaluated(symbol, operands))

    def _to_z3(self, sort: Sort, value: Exact) -> Any:
        if sort.is_open:
            return self._elements[sort][str(value)]
        if isinstance(value, Fraction) or sort == REAL:
            return z3.RealVal(str(value))
        return z3.IntVal(member_code(sort, value))

    def _from_z3(self, sort: Sort, value: Any) -> Exact:
        """A value outside its sort stands for the first element, as in the encoding."""
        match sort:
            case FormulaSort():
                return bool(z3.Z3_get_bool_value(value.ctx_ref(), value.ast) == z3.Z3_L_TRUE)
            case OpenSort():
                elements = self._elements_of(sort)
                name = self._names.get(value.get_id(), "")
                return name if name in elements else next(iter(elements))
            case ListedSort():
                names, place = sort.root.members or (), _integer(value)
                return _within(sort, names[place - 1] if 1 <= place <= len(names) else "")
            case IntegerSort() | DateSort():
                return _within(sort, _integer(value))
            case RealSort() if z3.Z3_is_algebraic_number(value.ctx_ref(), value.ast):
                raise UnwritableNumberError("an irrational number")
            case RealSort():
                return Fraction(_digits(value))
            case _:
                assert_never(sort)


class BooleanModel(Model):
    """A model of a problem that was written with Booleans."""

    def __init__(self, model: z3.ModelRef, cells: BooleanEncoder, symbols: Sequence[Symbol]) -> None:
        super().__init__(model, Encoder(), symbols, ())
        self._cells = cells
        # Reading the whole model as text is many times quicker than asking for each Boolean.
        self.true = set(re.findall(r"\(define-fun (b\S+) \(\) Bool\s+true\)", model.sexpr()))

    def _fetched(self, symbol: Symbol, args: tuple[Exact, ...]) -> Exact:
        return self._cells.value_of(symbol, args, self.true)


@lru_cache(maxsize=256)
def _z3_sort(sort: Sort) -> Any:
    match sort:
        case FormulaSort():
            return z3.BoolSort()
        case OpenSort():
            return z3.DeclareSort(sort_name(sort))
        case ListedSort() | IntegerSort() | DateSort():
            return z3.IntSort()
        case RealSort():
            return z3.RealSort()
        case _:
            assert_never(sort)


def _is_shown(symbol: Symbol) -> bool:
    return symbol.kind != "member" and not symbol.is_hidden


def _integer(value: Any) -> int:
    return int(_digits(value))


def _digits(value: Any) -> str:
    context = value.ctx_ref()
    digits: str = z3.Z3_get_numeral_string(context, value.ast) if z3.Z3_is_numeral_ast(context, value.ast) else "0"
    if len(digits) > MAX_COMPUTED_DIGITS:
        raise UnwritableNumberError(f"a number of more than {MAX_COMPUTED_DIGITS:,} digits")
    return digits


def _within(sort: Sort, member: Exact) -> Exact:
    return member if sort.members is None or member in sort.members else sort.members[0]
