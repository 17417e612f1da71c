"""Writes a finite problem with Booleans alone, which Z3's SAT solver settles far sooner than it does integers.

Each quantifier is written out, and whatever is then known is computed. Each value that a cell can have gets a Boolean,
of which exactly one is true. So with `q(1)` and `q(2)` in `1..3`, the formula `q(1) + 1 = q(2)` becomes

    (or (and q1=1 q2=2) (and q1=2 q2=3))
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import compress, product, starmap
from typing import Any, NamedTuple, assert_never

from logic_checker.built_ins import FUNCTIONS
from logic_checker.formulas import Apply, Bind, Decimal, Expr, Number, Op, Symbol, Truth, Var, children, sort_of
from logic_checker.sorts import BOOL
from logic_engine.kernel.situations import Exact, computation
from logic_engine.provers.smt.exclusions import at_most_one, gathered

# With fewer Booleans than this, Z3's integers do as well.
MANY_BOOLEANS = 300
# Past these sizes, arithmetic does better than a list of cases.
_MAX_VALUES, _MAX_CASES, _MAX_INSTANCES = 128, 4096, 100_000
_MAX_REPEATED_TEXT = 1_000
_FEW_CASES = 64
_PSEUDO_BOOLEAN = {"=": ("pbeq", 0), "<=": ("pble", 0), "<": ("pble", -1), ">=": ("pbge", 0), ">": ("pbge", 1)}


class NotFiniteError(Exception):
    """A formula has a part that cannot be written with a fair number of Booleans."""


class Proposition(str):
    """The SMT-LIB text of a formula whose truth is not known."""

    # An `and`, an `or` or a `not` keeps its connective and its parts, so that `_conjuncts` can take it apart.
    made_of: tuple[str, Sequence[str]] = ("", ())


class Cases(NamedTuple):
    """A term whose value is not known. Exactly one proposition of each factor is true.

    `values` has the term's value for each way to pick those, in the order of `itertools.product`.
    """

    factors: tuple[tuple[str, ...], ...]
    values: tuple[Any, ...]


class WeightedSum(NamedTuple):
    """A sum with too many cases to list: `constant`, plus the weight of each proposition that is true."""

    constant: int
    weights: list[tuple[int, str]]


_UNKNOWN = (Proposition, Cases, WeightedSum)
# A compiled expression. From the values of its variables, it gives an exact value or else one of `_UNKNOWN`.
_Grounder = Callable[[dict[str, Exact]], Any]


def is_large_and_finite(symbols: Iterable[Symbol]) -> bool:
    """Whether a problem over these symbols is worth writing with Booleans."""
    booleans = 0
    for symbol in symbols:
        if not (symbol.kind == "member" or _has_few_values(symbol)):
            return False
        booleans += (symbol.kind != "member") * math.prod(sort.size or 1 for sort in (*symbol.params, symbol.result))
    return booleans >= MANY_BOOLEANS


def _has_few_values(symbol: Symbol) -> bool:
    return symbol.result == BOOL or 0 < symbol.result.size <= _MAX_VALUES


class BooleanEncoder:
    """Serves a `Session` as an `Encoder` does. Its methods raise `NotFiniteError`."""

    def __init__(self) -> None:
        # For each cell, the Boolean of a predicate, or those of a function's values.
        self._cells: dict[tuple[Symbol, tuple[Exact, ...]], Proposition | Cases] = {}
        self._undeclared: list[str] = []
        # The Booleans for the values of each function's cell, by the cell's name.
        self._booleans: dict[str, Sequence[str]] = {}
        self._written: dict[int, tuple[Expr, list[str] | None]] = {}

    def declarations(self, formulas: Iterable[Expr]) -> list[str]:
        """The commands that declare the cells which these formulas use and earlier ones did not."""
        for formula in formulas:
            self._constraints(formula)
        commands, self._undeclared = self._undeclared, []
        return commands

    def assertion(self, switch: str, formula: Expr) -> str:
        # A switch in front of a whole conjunction would cost Z3 a further Boolean for each part.
        return "".join([f"(assert (or (not {switch}) {each}))" for each in self._constraints(formula)])

    def expression(self, formula: Expr) -> str:
        return f"(and true {' '.join(self._constraints(formula))})"

    def _constraints(self, formula: Expr) -> list[str]:
        """Texts that are all true just where the formula is."""
        if id(formula) not in self._written:
            # If this fails, the formula is not tried again.
            self._written[id(formula)] = formula, None
            conjuncts = _conjuncts(_text(self._grounder(formula, 1)({})))
            self._written[id(formula)] = formula, gathered(conjuncts, self._booleans)
        if (constraints := self._written[id(formula)][1]) is None:
            raise NotFiniteError
        return constraints

    def booleans_of(self, cell: Apply) -> Sequence[str]:
        """The Boolean of an atom, or those for the values of a term. Its arguments are members."""
        found = self._grounder(cell, 1)({})
        return found.factors[0] if isinstance(found, Cases) else [found]

    def value_of(self, symbol: Symbol, args: tuple[Exact, ...], true: set[str]) -> Exact:
        """The value of a cell where just the Booleans in `true` hold. One that no formula uses may have any."""
        cell = self._cells.get((symbol, args))
        if not isinstance(cell, Cases):
            return cell in true if symbol.result == BOOL else (symbol.result.members or [0])[0]
        value: Exact = next(
            (v for name, v in zip(*cell.factors, cell.values, strict=True) if name in true), cell.values[0]
        )
        return value

    def _cell(self, symbol: Symbol, args: tuple[Exact, ...]) -> Proposition | Cases:
        """The Booleans of a symbol at known arguments. On first use, their declarations are added to `_undeclared`."""
        if (cell := self._cells.get((symbol, args))) is None:
            name, members = f"b{len(self._cells)}", tuple(symbol.result.members or ())
            names = tuple([f"{name}.{place}" for place in range(len(members))])
            self._undeclared += [f"(declare-const {each} Bool)" for each in names or [name]]
            if names:
                self._booleans[name] = names
                self._undeclared.append(f"(assert (or {' '.join(names)}))(assert {at_most_one(names)})")
            cell = self._cells[symbol, args] = Cases((names,), members) if names else Proposition(name)
        return cell

    def _grounder(self, expr: Expr, instances: int) -> _Grounder:
        """Compiles an expression, so that its tree is walked once, however many `instances` its quantifiers make."""
        match expr:
            case Var(name):
                return lambda bound: bound[name]
            case Number(value) | Decimal(value) | Truth(value):
                return lambda _: value
            case Apply(symbol) if symbol.kind == "member":
                return lambda _: symbol.name
            case Apply(symbol, args):
                if not _has_few_values(symbol):
                    raise NotFiniteError
                parts = [self._grounder(arg, instances) for arg in args]
                return lambda bound: self._applied(symbol, tuple([part(bound) for part in parts]))
            case Op():
                return _operation(expr, [self._grounder(arg, instances) for arg in children(expr)])
            case Bind(_, variables, body):
                instances *= math.prod(variable.sort.size for variable in variables)
                if not 0 < instances <= _MAX_INSTANCES:
                    raise NotFiniteError
                return _binding(expr, self._grounder(body, instances))
            case _:
                assert_never(expr)

    def _applied(self, symbol: Symbol, args: tuple[Any, ...]) -> Any:
        """A symbol at arguments that may be unknown: it is split into a case for each row that they could be."""
        if not any(type(arg) in _UNKNOWN for arg in args):
            return self._cell(symbol, args)
        choices = [_by_value(arg).items() for arg in args]
        if math.prod(map(len, choices)) > _MAX_CASES:
            raise NotFiniteError
        ways: dict[Exact, list[Any]] = defaultdict(list)
        for choice in product(*choices):
            row, conditions = zip(*choice, strict=True)
            for value, holds in _by_value(self._cell(symbol, row)).items():
                ways[value].append(_all([*conditions, holds]))
        if symbol.result == BOOL:
            return _any(ways[True])
        return Cases((tuple([_text(_any(each)) for each in ways.values()]),), tuple(ways))


def _operation(expr: Op, parts: Sequence[_Grounder]) -> _Grounder:
    match expr.op, parts:
        case "and" | "or", _:
            joined = _all if expr.op == "and" else _any
            return lambda bound: joined(part(bound) for part in parts)
        case "not", [inner]:
            return lambda bound: _not(inner(bound))
        case "->", [first, second]:
            return lambda bound: (holds := first(bound)) is False or _any([_not(holds), second(bound)])
    compute, is_formula = computation(expr), sort_of(expr) == BOOL
    return lambda bound: _computed(expr.op, compute, [part(bound) for part in parts], is_formula)


def _binding(bind: Bind, body: _Grounder) -> _Grounder:
    names = [variable.name for variable in bind.variables]
    domains: list[Sequence[Exact]] = [variable.sort.members or () for variable in bind.variables]

    def cases(bound: Mapping[str, Exact]) -> Iterator[Any]:
        inner = dict(bound)
        for values in product(*domains):
            inner.update(zip(names, values, strict=True))
            yield body(inner)

    match op := bind.op:
        case "forall":
            return lambda bound: _all(cases(bound))
        case "exists" | "which":
            return lambda bound: _any(cases(bound))
        case "count" | "sum" | "distinct" | "min" | "max":
            whole = Op("distinct" if op == "distinct" else FUNCTIONS.get(op, "+"), (bind.body,))
            compute = computation(whole)
            return lambda bound: _computed(whole.op, compute, list(cases(bound)), op == "distinct")
        case _:
            assert_never(op)


def _computed(op: str, compute: Callable[..., Any], operands: Sequence[Any], is_formula: bool) -> Any:
    """The result of any operation, on operands of which any may be unknown."""
    unknown = [operand for operand in operands if type(operand) in _UNKNOWN]
    if not unknown:
        if (result := compute(*operands)) is None:
            raise NotFiniteError
        return result
    if op == "distinct":
        return _all_different(operands)
    if op in ("xor", "<->"):
        return Proposition(f"({'=' if op == '<->' else op} {' '.join(map(_text, operands))})")
    if WeightedSum in map(type, unknown) or (op == "+" and len(unknown) > 2):
        return _linear(op, operands)
    tables = list(map(_as_cases, operands))
    # Each case repeats the text of its factors, so a deep nest of operations must stop somewhere.
    if any(max(map(len, factor)) > _MAX_REPEATED_TEXT for table in tables for factor in table.factors):
        raise NotFiniteError
    if math.prod(len(table.values) for table in tables) > _MAX_CASES:
        tables = [Cases((tuple(map(_text, each.values())),), tuple(each)) for each in map(_by_value, tables)]
    if math.prod(len(table.values) for table in tables) > _MAX_CASES:
        return _linear(op, operands)
    factors = tuple([factor for table in tables for factor in table.factors])
    result = Cases(factors, _tabulated(compute, *[table.values for table in tables]))
    return _where_true(result) if is_formula else result


@lru_cache(maxsize=1024)
def _tabulated(compute: Callable[..., Any], *columns: tuple[Any, ...]) -> tuple[Any, ...]:
    """The value of `compute` for each way to pick one operand from each column.

    The instances of a rule differ in their cells but seldom in their values, so most tables are made only once.
    """
    if None in (values := tuple(starmap(compute, product(*columns)))):
        raise NotFiniteError
    return values


def _where_true(formula: Cases) -> Any:
    """Lists the cases in which it is true, or those in which it is false if they are fewer."""
    wanted, picks = _fewer_cases(formula.values, *map(len, formula.factors))
    if len(formula.factors) == 2 and len(picks) > max(_FEW_CASES, len(formula.values) / 4):
        return _by_support(formula)
    ways = [" ".join([factor[index] for factor, index in zip(formula.factors, pick, strict=True)]) for pick in picks]
    listed = _joined("or", [f"(and {way})" for way in ways]) if ways else False
    return listed if wanted else _not(listed)


def _by_support(relation: Cases) -> Proposition:
    """A relation of two terms that is often true and often false, such as `x < y`, in one clause for each value.

    The clause says that if one term has that value, the other has a value that goes with it.
    """
    (firsts, seconds), truths = relation.factors, relation.values
    width = len(seconds)
    supports = [(each, compress(seconds, truths[at * width : (at + 1) * width])) for at, each in enumerate(firsts)]
    supports += [(each, compress(firsts, truths[at::width])) for at, each in enumerate(seconds)]
    return _joined("and", [f"(or (not {each}) {' '.join(others)})" for each, others in supports])


@lru_cache(maxsize=1024)
def _fewer_cases(truths: tuple[bool, ...], *sizes: int) -> tuple[bool, list[tuple[int, ...]]]:
    """The rarer truth value, and for each case that has it, the index that the case picks in each factor."""
    wanted = 2 * sum(truths) <= len(truths)
    return wanted, [pick for pick, truth in zip(product(*map(range, sizes)), truths, strict=True) if truth == wanted]


def _all_different(terms: Sequence[Any]) -> Any:
    """The constraint that no value is taken twice.

    If there are just as many values as terms, it also says that each is taken, which helps the solver.
    """
    takers: dict[Exact, list[str]] = defaultdict(list)
    for term in terms:
        for value, holds in _by_value(term).items():
            takers[value].append(_text(holds))
    parts = [at_most_one(each) for each in takers.values() if each[1:]]
    parts += [f"(or {' '.join(each)})" for each in takers.values() if len(takers) == len(terms)]
    return len(takers) >= len(terms) and _all(map(Proposition, parts))


def _linear(op: str, operands: Sequence[Any]) -> Any:
    """Adds, scales or compares sums. A comparison is a pseudo-Boolean constraint."""
    tallies = list(map(_as_tally, operands))
    match op, tallies:
        case "+", _:
            return WeightedSum(
                sum(each.constant for each in tallies), [pair for each in tallies for pair in each.weights]
            )
        case "neg", [only]:
            return _scaled(only, -1)
        case ("*", [WeightedSum(factor, []), other]) | ("*", [other, WeightedSum(factor, [])]):
            return _scaled(other, factor)
        case "!=", _:
            return _not(_linear("=", operands))
        case "in", [first, *others]:
            return _any(_linear("=", [first, other]) for other in others)
        case _, [left, right] if op in _PSEUDO_BOOLEAN:
            constant, weights = _linear("+", [left, _scaled(right, -1)])
            relation, bound = _PSEUDO_BOOLEAN[op]
            # Z3 wants every weight positive, and `-w * p` is `w * (not p) - w`.
            bound -= constant + sum(weight for weight, _ in weights if weight < 0)
            if bound < 0 or not weights:
                return {"pbeq": bound == 0, "pble": bound >= 0, "pbge": bound <= 0}[relation]
            if max(bound, *(abs(weight) for weight, _ in weights)) * len(weights) >= 2**31:
                raise NotFiniteError
            literals = " ".join(each if weight > 0 else f"(not {each})" for weight, each in weights)
            return Proposition(f"((_ {relation} {bound} {' '.join(str(abs(each)) for each, _ in weights)}) {literals})")
    raise NotFiniteError


def _scaled(tally: WeightedSum, factor: int) -> WeightedSum:
    return WeightedSum(factor * tally.constant, [(factor * weight, each) for weight, each in tally.weights if factor])


def _as_tally(term: Any) -> WeightedSum:
    if type(term) is WeightedSum:
        return term
    by_value = _by_value(term)
    if not all(isinstance(value, int) for value in by_value):
        raise NotFiniteError
    if type(term) not in _UNKNOWN:
        return WeightedSum(int(term), [])
    return WeightedSum(0, [(int(value), _text(holds)) for value, holds in by_value.items() if value])


def _as_cases(term: Any) -> Cases:
    if type(term) is Proposition:
        return Cases(((term, f"(not {term})"),), (True, False))
    return term if type(term) is Cases else Cases((), (term,))


def _by_value(term: Any) -> dict[Any, Any]:
    """For each value that a term or a formula can have, the proposition that it has that value."""
    if type(term) is WeightedSum:
        raise NotFiniteError
    factors, values = _as_cases(term)
    ways: dict[Exact, list[Any]] = defaultdict(list)
    for pick, value in zip(product(*factors), values, strict=True):
        ways[value].append(Proposition(pick[0]) if len(pick) == 1 else _all(map(Proposition, pick)))
    return {value: each[0] if len(each) == 1 else _any(each) for value, each in ways.items()}


def _not(formula: Any) -> Any:
    return _joined("not", [formula]) if type(formula) is Proposition else not formula


def _all(parts: Iterable[Any]) -> Any:
    return _chain("and", False, parts)


def _any(parts: Iterable[Any]) -> Any:
    return _chain("or", True, parts)


def _chain(connective: str, decisive: bool, parts: Iterable[Any]) -> Any:
    """An `and` or an `or` with its known parts folded in. `decisive` is the truth value that settles it alone."""
    unknown = []
    for part in parts:
        if type(part) is Proposition:
            unknown.append(part)
        elif part == decisive:
            return decisive
    return _joined(connective, unknown) if unknown[1:] else unknown[0] if unknown else not decisive


def _joined(connective: str, parts: Sequence[str]) -> Proposition:
    whole = Proposition(f"({connective} {' '.join(parts)})")
    whole.made_of = connective, parts
    return whole


def _conjuncts(formula: str) -> Iterator[str]:
    """The formula cut into parts that must all hold. So `(not (or p q))` gives `(not p)` and `(not q)`."""
    pending = [(formula, True)]
    while pending:
        part, holds = pending.pop()
        connective, inner = part.made_of if type(part) is Proposition else Proposition.made_of
        if connective in ("not", "and" if holds else "or"):
            pending += [(each, holds != (connective == "not")) for each in reversed(inner)]
        else:
            yield part if holds else f"(not {part})"


def _text(formula: Any) -> str:
    return formula if type(formula) is Proposition else "true" if formula else "false"
