"""Puts what is known into a formula. What comes out says the same, and is a plain value if nothing else is needed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from logic_checker import formulas
from logic_checker.built_ins import FUNCTIONS
from logic_checker.formulas import (
    Apply,
    Bind,
    Decimal,
    Expr,
    Number,
    Op,
    Symbol,
    Truth,
    Var,
    is_name,
    negation,
    sort_of,
    walk,
)
from logic_checker.normal import outermost
from logic_checker.sorts import BOOL, Sort
from logic_checker.theory import Theory
from logic_engine.kernel.situations import Exact, computation
from logic_engine.provers.forward.joins import Row, constant_value
from logic_engine.provers.forward.saturation import Fact, Saturation
from logic_grammar.limits import MAX_EXPANSION


class Uses(NamedTuple):
    """How a quantifier's body uses its first variable."""

    # What the quantifier says of one value, with its other variables still bound.
    body: Expr
    # The atoms that have the variable as an argument, and those of them that every example or counterexample meets.
    atoms: list[Apply]
    guards: list[Apply]
    # The names of the variables that `body` binds.
    inner_names: set[str]


def uses_in(bind: Bind) -> Uses:
    variable, *others = bind.variables
    body = Bind(bind.op, tuple(others), bind.body) if others else bind.body
    nodes = list(walk(body))
    atoms = [node for node in nodes if isinstance(node, Apply) and variable in node.args]
    guards = list(_guards(negation(body) if bind.op == "forall" else body, variable))
    return Uses(body, atoms, guards, {each.name for node in nodes if isinstance(node, Bind) for each in node.variables})


def _guards(formula: Expr, variable: Var) -> Iterator[Apply]:
    match formula := outermost(formula):
        case Apply(_, args) if variable in args:
            yield formula
        case Op("and", parts):
            yield from (guard for part in parts for guard in _guards(part, variable))
        case Bind("exists", variables, body) if all(each.name != variable.name for each in variables):
            yield from _guards(body, variable)


# A value, or else the expression that is left where something is not known.
Reduced = Exact | Expr
Bound = Mapping[str, Any]

# A solver reasons about a longer range of integers faster than they can be tried.
MAX_INTEGERS_TRIED = 10_000
# In the place of a variable's value: it is none of those that a table has in the variable's column.
_ELSEWHERE = object()
# Besides facts, these are grounds: with a sort's name, that its constants differ, and that there are no others.
DIFFER, ARE_ALL = ("", True), ("", False)


def absent(symbol: Symbol, row: Row) -> Fact:
    """The ground that the table has no such row, or where `row` holds `None`, no further ones."""
    return (symbol.name, False), row


def is_value(reduced: object) -> bool:
    return not isinstance(reduced, Expr)


class Reducer:
    """A partial evaluator of formulas. Each call adds what its result rests on to `grounds`.

    `facts` has all the rows of the `tabled` predicates, and `stated` the values that premises give other terms. For a
    tabled predicate that is also `uncertain`, the rows are just the atoms that may hold.
    """

    def __init__(self, theory: Theory, facts: Saturation) -> None:
        self.tabled: set[str] = set()
        self.uncertain: set[str] = set()
        self.stated: dict[Fact, Exact] = {}
        self.grounds: list[Fact] = []
        self._theory = theory
        self._facts = facts
        self._uses: dict[Bind, Uses] = {}
        self._different = {each.name for sort in theory.named_sorts for each in theory.signature.constants(sort)}
        self._cases = 1

    def formula(self, formula: Expr) -> tuple[Expr, list[Fact]]:
        """What is left of a closed formula, and the grounds that this rests on. Starts `grounds` afresh."""
        self.grounds = []
        return self.term(BOOL, self.reduced(formula, {})), self.grounds

    def term(self, sort: Sort, value: Reduced) -> Expr:
        if isinstance(value, Expr):
            return value
        if isinstance(value, bool):
            return Truth(value)
        return self._theory.signature.term(sort, value)

    def is_exact(self, symbol: Symbol) -> bool:
        """Whether it holds of just the rows of its table."""
        return symbol.name in self.tabled and symbol.name not in self.uncertain

    def is_finite(self, sort: Sort) -> bool:
        """Whether its individuals are all known, and few enough to try."""
        if sort.is_open:
            return self._theory.semantics.names_everyone and bool(self._facts.domain(sort))
        return sort.is_closed and not (sort.is_integer and sort.size > MAX_INTEGERS_TRIED)

    def reduced(self, expr: Expr, bound: Bound) -> Reduced:
        """The value of `expr` with its variables as in `bound`, or else what is left of it. Adds to `grounds`."""
        match expr:
            case Apply():
                return self._applied(expr, bound)
            case Var(name):
                value: Exact = bound.get(name, _ELSEWHERE)
                return expr if value is _ELSEWHERE else value
            case Number(value) | Decimal(value) | Truth(value):
                return value
            case Op("and" | "or" as op, parts):
                return self._chain(op == "or", (self.reduced(part, bound) for part in parts))
            case Op("->", (condition, outcome)):
                return self.reduced(Op("or", (negation(condition), outcome)), bound)
            case Op("not", (inner,)):
                result = self.reduced(inner, bound)
                return negation(result) if isinstance(result, Expr) else not result
            case Op():
                return self._operation(expr, [self.reduced(arg, bound) for arg in expr.args])
        assert isinstance(expr, Bind)
        if expr.op in ("forall", "exists", "which"):
            return self._quantified(expr, bound)
        return self._aggregated(expr, bound)

    def _chain(self, decisive: bool, parts: Iterable[Reduced]) -> Reduced:
        """An `or` if true is `decisive`, else an `and`. A part that decides it is all that it rests on."""
        rest: list[Expr] = []
        start = before = len(self.grounds)
        for part in parts:
            if part is decisive:
                del self.grounds[start:before]
                return decisive
            if isinstance(part, Expr):
                rest.append(part)
            before = len(self.grounds)
        return (formulas.disjunction if decisive else formulas.conjunction)(rest) if rest else not decisive

    def _applied(self, expr: Apply, bound: Bound) -> Reduced:
        """Looks a symbol up. A tabled atom with unknown arguments becomes a disjunction over the rows that fit."""
        symbol = expr.symbol
        if symbol.kind == "member" or (symbol.kind == "const" and symbol.name in self._different):
            return symbol.name
        args = tuple([self.reduced(arg, bound) for arg in expr.args])
        is_ground, fact = all(map(is_value, args)), ((symbol.name, True), args)
        is_tabled = symbol.name in self.tabled
        if is_ground and is_tabled and fact not in self._facts.reasons:
            self.grounds.append(absent(symbol, args))
            return False
        if is_ground and self.is_exact(symbol):
            self.grounds.append(fact)
            return True
        if is_ground and fact in self.stated:
            self.grounds.append(fact)
            return self.stated[fact]
        if is_ground or not is_tabled:
            return Apply(symbol, tuple(map(self.term, symbol.params, args)))
        known = [arg if is_value(arg) else None for arg in args]
        self.grounds.append(absent(symbol, tuple(known)))
        if any(isinstance(arg, Var) and bound.get(arg.name) is _ELSEWHERE for arg in expr.args):
            return False
        rows = self._matching(symbol, known)
        self.grounds += rows if self.is_exact(symbol) else ()
        return formulas.disjunction(self._is_row(symbol, args, row) for _, row in rows) if rows else False

    def _is_row(self, symbol: Symbol, args: Sequence[Reduced], row: Row) -> Expr:
        columns = zip(symbol.params, args, row, strict=True)
        same = [Op("=", (arg, self.term(sort, value))) for sort, arg, value in columns if isinstance(arg, Expr)]
        holds = [] if self.is_exact(symbol) else [Apply(symbol, tuple(map(self.term, symbol.params, row)))]
        return formulas.conjunction([*same, *holds])

    def _matching(self, symbol: Symbol, known: Sequence[object]) -> Sequence[Fact]:
        columns = tuple([column for column, value in enumerate(known) if value is not None])
        return self._facts.index((symbol.name, True), columns).get(tuple([known[each] for each in columns]), ())

    def _operation(self, expr: Op, args: Sequence[Any]) -> Reduced:
        if expr.op == "if" and is_value(args[0]):
            chosen: Reduced = args[1 if args[0] else 2]
            return chosen
        sorts = [sort_of(arg) for arg in expr.args]
        if all(map(is_value, args)):
            if sorts[0].is_open and len(set(args)) > 1:
                self.grounds.append((DIFFER, (sorts[0].name,)))
            value: Exact | None = computation(expr)(*args)
            if value is not None:
                return value
        return Op(expr.op, tuple(map(self._operand, expr.args, args)))

    def _operand(self, written: Expr, value: Any) -> Expr:
        # A date that is taken away must still be seen to be, or the difference would have the sort of a date.
        if isinstance(written, Op) and written.op == "neg" and is_value(value):
            return Op("neg", (self.term(sort_of(written), -value),))
        return self.term(sort_of(written), value)

    def _aggregated(self, bind: Bind, bound: Bound) -> Reduced:
        names = [variable.name for variable in bind.variables]
        rows = product(*(self._facts.domain(variable.sort) for variable in bind.variables))
        cases: list[Any] = []
        for row in rows:
            self._facts.tick()
            cases.append(self.reduced(bind.body, {**bound, **dict(zip(names, row, strict=True))}))
        if bind.op == "distinct":
            return self._operation(Op("distinct", (bind.body,) * len(cases)), cases) if cases[1:] else True
        if bind.op in ("min", "max"):
            return self._operation(Op(FUNCTIONS[bind.op], (bind.body,) * len(cases)), cases) if cases[1:] else cases[0]
        known: Exact = sum(filter(is_value, cases))
        rest = [case for case in cases if not is_value(case)]
        if bind.op == "count":
            rest = [Op("if", (case, Number(1), Number(0))) for case in rest]
        return Op("+", (self.term(sort_of(bind), known), *rest)) if rest else known

    def _quantified(self, bind: Bind, bound: Bound) -> Reduced:
        return self._chain(bind.op != "forall", self._quantified_cases(bind, bound))

    def _quantified_cases(self, bind: Bind, bound: Bound) -> Iterator[Reduced]:
        """The reduced instances of a quantifier's body.

        There is one for each value that a table has for the first variable, and as few as may be for all the others.
        """
        variable, is_existential = bind.variables[0], bind.op != "forall"
        uses = self._uses.get(bind) or self._uses.setdefault(bind, uses_in(bind))
        guards = [atom for atom in uses.guards if atom.symbol.name in self.tabled]
        atoms = guards or [atom for atom in uses.atoms if atom.symbol.name in self.tabled]
        in_tables = [(atom, *self._column(atom, variable, uses, bound)) for atom in atoms]
        if guards:
            in_tables = [min(in_tables, key=lambda each: len(each[2]))]
        listed = dict.fromkeys(row[atom.args.index(variable)] for atom, _, rows in in_tables for _, row in rows)
        values = [value for value in listed if is_of(variable.sort, value)]
        yield from self._each(variable, values, uses.body, bound)
        if guards:
            self.grounds.append(absent(in_tables[0][0].symbol, tuple(in_tables[0][1])))
            return
        rest = self.reduced(uses.body, {**bound, variable.name: _ELSEWHERE})
        if rest is not (not is_existential):
            yield from self._elsewhere(bind, rest, values, bound)

    def _elsewhere(self, bind: Bind, rest: Reduced, values: Sequence[Any], bound: Bound) -> Iterator[Reduced]:
        """The instances for all that is not among `values`. `rest` is what the body says of any such individual."""
        variable, taken = bind.variables[0], set(values)
        sort, domain = variable.sort, self._facts.domain(variable.sort)
        if sort.is_open and taken:
            self.grounds.append((DIFFER, (sort.name,)))
        if is_value(rest) and (not taken or any(value not in taken for value in domain)):
            yield rest
        elif self.is_finite(sort) and self._cases * (len(domain) - len(taken)) <= MAX_EXPANSION:
            others = [value for value in domain if value not in taken]
            yield from self._each(variable, others, self._uses[bind].body, bound)
            if sort.is_open:
                self.grounds.append((ARE_ALL, (sort.name,)))
        else:
            body = self.term(BOOL, rest)
            if values:
                is_other = negation(Op("in", (variable, *(self.term(sort, value) for value in values))))
                body = Op("->" if bind.op == "forall" else "and", (is_other, body))
            yield Bind(bind.op, (variable,), body)

    def _each(self, variable: Var, values: Sequence[Any], body: Expr, bound: Bound) -> Iterator[Reduced]:
        outer = self._cases
        for value in values:
            self._facts.tick()
            self._cases = outer * len(values)
            try:
                case = self.reduced(body, {**bound, variable.name: value})
            finally:
                self._cases = outer
            yield case

    def _column(self, atom: Apply, variable: Var, uses: Uses, bound: Bound) -> tuple[list[object], Sequence[Fact]]:
        """The arguments of `atom` that are known outside the quantifier, and the rows that have them."""

        def known(arg: Expr) -> object:
            if isinstance(arg, Var):
                value = None if arg.name == variable.name or arg.name in uses.inner_names else bound.get(arg.name)
                return None if value is _ELSEWHERE else value
            return constant_value(arg) if is_name(arg) else None

        args = [known(arg) for arg in atom.args]
        return args, self._matching(atom.symbol, args)


def is_of(sort: Sort, value: Any) -> bool:
    """Whether a value belongs to the sort. A column can hold one that is outside a variable's subset or range."""
    if sort.is_integer:
        return value.denominator == 1 and (sort.members is None or int(value) in sort.members)
    return not sort.parent or value in (sort.members or ())
