"""What only Z3 itself can do for questions of value: guess an extreme, and count situations quickly."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, Literal, NamedTuple

import z3

from logic_checker.formulas import Apply, Bind, Expr, Op, Symbol, members_of, sort_of, symbols_in, walk
from logic_checker.sorts import BOOL
from logic_engine.provers.smt.booleans import BooleanEncoder, NotFiniteError, is_large_and_finite
from logic_engine.provers.smt.checks import has_optimum, is_satisfiable
from logic_engine.provers.smt.encoding import Encoder, sort_name
from logic_engine.provers.smt.model import BooleanModel
from logic_engine.runtime.budget import Budget, GaveUpError
from logic_grammar.limits import MAX_COMPUTED_DIGITS


class Bound(NamedTuple):
    """No situation goes past `value`, and `is_reached` if one has it. With no value, situations go past any."""

    value: Fraction | None
    is_reached: bool = False


def guess_bound(
    formulas: Sequence[Expr], term: Expr, kind: Literal["minimum", "maximum"], size: int, budget: Budget
) -> Bound | None:
    """Z3's guess at the extreme of `term`, among situations with at most `size` individuals of each open sort.

    It is for the caller to check. There is one only for linear arithmetic with no quantifier left in it, where Z3's
    optimizer is complete.
    """
    if not all(map(_is_linear, [*formulas, term])):
        return None
    encoder = Encoder(size)
    asserted = "".join(f"(assert {encoder.expression(formula)})" for formula in formulas)
    target = _naming("target", term, encoder)
    if "(forall " in asserted + target or "(exists " in asserted + target:
        return None
    optimizer = z3.Optimize()
    optimizer.from_string("".join(encoder.declarations([*formulas, term])) + asserted + target)
    variable = z3.Real("target") if sort_name(sort_of(term)) == "Real" else z3.Int("target")
    objective = optimizer.minimize(variable) if kind == "minimum" else optimizer.maximize(variable)
    try:
        if not has_optimum(optimizer, budget):
            return None
    except GaveUpError:
        return None
    parts = objective.lower_values() if kind == "minimum" else objective.upper_values()
    if not all(z3.is_int_value(part) or z3.is_rational_value(part) for part in parts):
        return None
    infinite, value, infinitesimal = (Fraction(part.as_string()) for part in parts)
    return Bound(None) if infinite else Bound(value, is_reached=not infinitesimal)


def _is_linear(expr: Expr) -> bool:
    def varies(term: Expr) -> bool:
        return any(isinstance(node, Apply | Bind) or sort_of(node) == BOOL for node in walk(term))

    operations = [node for node in walk(expr) if isinstance(node, Op)]
    multiplies = any(sum(map(varies, node.args)) > 1 for node in operations if node.op == "*")
    return not (multiplies or any(varies(node.args[1]) for node in operations if node.op in ("/", "div", "mod")))


class Count(NamedTuple):
    """With a `reason` the search ended early, and there are at least so many."""

    number: int
    reason: str = ""


def count_situations(formulas: Sequence[Expr], symbols: Sequence[Symbol], budget: Budget) -> Count:
    """Counts the situations that make `formulas` true and differ in `symbols`, whose sorts are closed."""
    used = set(symbols_in(formulas))
    # A symbol that no formula has multiplies the count, with no search.
    unused = [_choices(symbol) for symbol in symbols if symbol not in used]
    is_too_long = sum(rows * math.log10(values) for values, rows in unused) > MAX_COMPUTED_DIGITS
    free = 1 if is_too_long else math.prod(values**rows for values, rows in unused)
    cells = [cell for symbol in symbols if symbol in used for cell in _cells(symbol)]
    solver, exclude = _in_booleans(formulas, cells) or _in_integers(formulas, cells)
    found = 0
    try:
        while is_satisfiable(solver, budget):
            found += 1
            if is_too_long:
                return Count(0, f"the count has more than {MAX_COMPUTED_DIGITS:,} digits")
            exclude(solver.model())
            budget.check()
    except GaveUpError as error:
        return Count(found * free, str(error))
    return Count(found * free)


# A solver that holds some formulas, and a function that rules out the values which the cells have in a model.
_Counter = tuple[z3.Solver, Callable[[z3.ModelRef], object]]


def _in_integers(formulas: Sequence[Expr], cells: Sequence[Expr]) -> _Counter:
    encoder, solver = Encoder(), z3.SimpleSolver()
    commands = [*encoder.declarations(formulas), *(f"(assert {encoder.expression(each)})" for each in formulas)]
    commands += [_naming(f"cell{index}", cell, encoder) for index, cell in enumerate(cells)]
    solver.from_string("".join(commands))
    variables = [(z3.Bool if sort_of(cell) == BOOL else z3.Int)(f"cell{index}") for index, cell in enumerate(cells)]
    return solver, lambda model: solver.add(_differing(variables, model))


def _in_booleans(formulas: Sequence[Expr], cells: Sequence[Apply]) -> _Counter | None:
    if not is_large_and_finite(symbols_in(formulas)):
        return None
    encoder, solver = BooleanEncoder(), z3.SolverFor("QF_FD")
    try:
        booleans = [name for cell in cells for name in encoder.booleans_of(cell)]
        commands = [*encoder.declarations(formulas), *(f"(assert {encoder.expression(each)})" for each in formulas)]
    except NotFiniteError:
        return None
    solver.from_string("".join(commands))

    def exclude(model: z3.ModelRef) -> None:
        true = BooleanModel(model, encoder, ()).true
        # That a function keeps its value says all; the names of its Booleans have a dot.
        same = (name if name in true else f"(not {name})" for name in booleans if name in true or "." not in name)
        solver.from_string(f"(assert (not (and true {' '.join(same)})))")

    return solver, exclude


def _naming(name: str, term: Expr, encoder: Encoder) -> str:
    return f"(declare-const {name} {sort_name(sort_of(term))})(assert (= {name} {encoder.expression(term)}))"


def _differing(variables: Sequence[Any], model: z3.ModelRef) -> Any:
    return z3.Or([variable != model.eval(variable, model_completion=True) for variable in variables])


def _cells(symbol: Symbol) -> Iterator[Apply]:
    return (Apply(symbol, args) for args in product(*map(members_of, symbol.params)))


def _choices(symbol: Symbol) -> tuple[int, int]:
    """How many values each row of its table can have, and how many rows there are."""
    return 2 if symbol.result == BOOL else symbol.result.size, math.prod(sort.size for sort in symbol.params)
