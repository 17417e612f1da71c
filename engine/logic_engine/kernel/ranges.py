"""Bounds the value of a formula when its unknowns are only partly known.

Every value is a number: false is 0, true is 1, and a member is its place in its sort. An unknown is a *cell*: a
constant, a row of a table, or a formula that is not looked into, such as one about all individuals of an open sort.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, reduce
from itertools import combinations, pairwise, product
from typing import NamedTuple

from logic_checker.built_ins import BuiltIn
from logic_checker.formulas import (
    Apply,
    Bind,
    Expr,
    Number,
    Op,
    Truth,
    conjunction,
    members_of,
    sort_of,
    substitute,
    walk,
)
from logic_checker.sorts import BOOL, Sort, places_in
from logic_engine.kernel.plain import is_value
from logic_engine.runtime.budget import Budget
from logic_grammar.syntax import Operator

# The least and the greatest value.
Range = tuple[float, float]
# What a cell may still be. Each range is one value, unless the sort has too many for that.
Options = frozenset[Range]
# The options of each cell, by its number.
Board = Mapping[int, Options]
Bounds = Callable[[Board], Range]

# The ranges of a formula that is false, true, or not yet known.
NO, YES, MAYBE = (0, 0), (1, 1), (0, 1)
_MAX_MEMBERS = 200
_MAX_GAP = 12
_MAX_CASES = 10_000


class BoundedFormula(NamedTuple):
    """A formula's bounds on any board, and the cells that they depend on."""

    bounds: Bounds
    cells: tuple[int, ...]

    def allowed(self, cell: int, board: Board) -> Options:
        """Those options of `cell` that do not make the formula false at a glance."""
        return frozenset(each for each in board[cell] if self.bounds({**board, cell: frozenset([each])}) != NO)


class Cells:
    """Numbers the cells of the formulas that it reads. Raises `GaveUpError` once the budget is spent.

    The numerals of `formulas` only say where to divide a sort that is too large to list.
    """

    def __init__(self, formulas: Iterable[Expr], budget: Budget) -> None:
        self.terms: list[Expr] = []
        # Each cell's options before anything is known. `terms` has the term that each cell stands for.
        self.start: dict[int, Options] = {}
        self._numbers: dict[Expr, int] = {}
        self._readings: dict[Expr, BoundedFormula] = {}
        self._numerals = {node.value for formula in formulas for node in walk(formula) if isinstance(node, Number)}
        self.budget = budget

    def watch_the_time(self) -> None:
        self.budget.check()

    def read(self, formula: Expr) -> BoundedFormula:
        """The formula's *reading*: its bounds as a function of the board. Each cell that is new gets a number."""
        if formula not in self._readings:
            used: list[int] = []
            self._readings[formula] = BoundedFormula(self._bounds(formula, used), tuple(dict.fromkeys(used)))
        return self._readings[formula]

    def _bounds(self, expr: Expr, used: list[int]) -> Bounds:
        """Compiles an expression to a function from a board to its range. Adds the cells that it uses to `used`."""
        self.watch_the_time()
        match expr:
            case Truth() | Number() | Apply() if isinstance(expr, Truth) or is_value(expr):
                fixed = (code(expr),) * 2
                return lambda _: fixed
            case Op(_, args) if sort_of(expr) == BOOL and any(
                isinstance(a, Apply) and a.symbol.is_hidden for a in args
            ):
                # No step can speak of the engine's own symbols, so nothing is ever known of them.
                return lambda _: MAYBE
            case Op("=", (left, right)) if left == right:
                return lambda _: YES
            case Op("=", (left, right)) if not _are_counted([left, right]) and Op("=", (right, left)) in self._numbers:
                expr = Op("=", (right, left))
            case Apply(symbol, args) if not all(map(is_value, args)) and are_few(symbol.params):
                return self._lookup(expr, used)
            case Bind(op, variables, body) if op in _SPELLED and are_few([v.sort for v in variables]):
                rows = product(*(members_of(variable.sort) for variable in variables))
                cases = tuple(substitute(body, dict(zip(variables, row, strict=True))) for row in rows)
                return self._bounds(Op(_SPELLED[expr.op], cases), used)
            case Op("!=", args):
                return self._bounds(Op("not", (Op("=", args),)), used)
            case Op("distinct", args) if _are_counted(args):
                return self._distinct(args, used)
            case Op("distinct", args):
                return self._bounds(conjunction(Op("!=", pair) for pair in combinations(args, 2)), used)
            case Op("in", (term, *others)):
                return self._bounds(Op("or", tuple(Op("=", (term, other)) for other in others)), used)
            case Op("if", args):
                operands = [self._bounds(arg, used) for arg in args]
                return lambda board: _either(*[operand(board) for operand in operands])
            case Op(op, (inner,)) if op in _UNARY and _are_counted([inner]):
                unary, operand = _UNARY[op], self._bounds(inner, used)
                return lambda board: unary(operand(board))
            case Op(op, args) if op in _BINARY and args and _are_counted(args):
                binary, operands = _BINARY[op], [self._bounds(arg, used) for arg in args]
                return lambda board: reduce(binary, [operand(board) for operand in operands])
        cell = self._cell(expr, used)
        return lambda board: _span(board[cell])

    def _cell(self, term: Expr, used: list[int]) -> int:
        if (cell := self._numbers.setdefault(term, len(self.terms))) == len(self.terms):
            self.terms.append(term)
            self.start[cell] = frozenset(self._options(sort_of(term)))
        used.append(cell)
        return cell

    def _options(self, sort: Sort) -> Iterator[Range]:
        """The first options of a cell of this sort. A large sort is cut into ranges at the problem's numerals."""
        if sort == BOOL:
            yield from (NO, YES)
        elif sort.is_closed and not (isinstance(sort.members, range) and sort.size > _MAX_MEMBERS):
            yield from ((code(member),) * 2 for member in members_of(sort))
        else:
            low, high = (sort.members[0], sort.members[-1]) if isinstance(sort.members, range) else _EVERYTHING
            cuts = sorted(numeral for numeral in self._numerals if low <= numeral <= high)
            yield from ((cut, cut) for cut in cuts)
            for before, after in pairwise([low - 1, *cuts, high + 1]):
                if after - before <= _MAX_GAP:
                    yield from ((value, value) for value in range(int(before) + 1, int(after)))
                else:
                    yield before + 1, after - 1

    def _lookup(self, term: Apply, used: list[int]) -> Bounds:
        """The bounds of a symbol at arguments that may not be known yet: the hull of the rows that they can reach."""
        args = [self._bounds(arg, used) for arg in term.args]
        widest = [arg(self.start) for arg in args]
        reached = (
            [member for member in members_of(sort) if low <= code(member) <= high]
            for sort, (low, high) in zip(term.symbol.params, widest, strict=True)
        )
        rows = {tuple(map(code, row)): self._cell(Apply(term.symbol, row), used) for row in product(*reached)}
        anything = _span(frozenset(self._options(term.symbol.result)))

        def bounds(board: Board) -> Range:
            ranges = [arg(board) for arg in args]
            found = [
                _span(board[cell])
                for row, cell in rows.items()
                if all(low <= value <= high for value, (low, high) in zip(row, ranges, strict=True))
            ]
            # A computed argument can leave its sort, and the table says nothing about that.
            return _hull(found) if len(found) == math.prod(high - low + 1 for low, high in ranges) else anything

        return bounds

    def _distinct(self, terms: Sequence[Expr], used: list[int]) -> Bounds:
        operands = [self._bounds(term, used) for term in terms]
        cells = [self._numbers.get(term, -1) for term in terms]

        def bounds(board: Board) -> Range:
            ranges = [operand(board) for operand in operands]
            known = [low for low, high in ranges if low == high]
            # Too few values to go round make it false as well.
            room = {o for cell, span in zip(cells, ranges, strict=True) for o in board.get(cell, [span])}
            if len(set(known)) < len(known) or sum(high - low + 1 for low, high in room) < len(terms):
                return NO
            return YES if len(known) == len(terms) else MAYBE

        return bounds


def code(value: Expr) -> int:
    """The number that stands for a value: itself, 0 or 1 for a truth value, or a member's place, from 1."""
    if isinstance(value, Apply):
        return places_in(value.symbol.result)[value.symbol.name]
    assert isinstance(value, Number | Truth)
    return int(value.value)


def are_few(sorts: Sequence[Sort]) -> bool:
    """Whether each way to pick a member of each can be written out."""
    return all(sort.is_closed for sort in sorts) and math.prod(sort.size for sort in sorts) <= _MAX_CASES


def _are_counted(operands: Iterable[Expr]) -> bool:
    """Whether their values are whole numbers here. Those of an open sort, of `Real` and of `Date` are not."""
    return all(sort.is_closed or sort.is_integer or sort == BOOL for sort in map(sort_of, operands))


def _hull(ranges: Iterable[Range]) -> Range:
    lows, highs = zip(*ranges, strict=True)
    return min(lows), max(highs)


_span: Callable[[Options], Range] = lru_cache(maxsize=4096)(_hull)


def _not(a: Range) -> Range:
    return 1 - a[1], 1 - a[0]


def _equal(a: Range, b: Range) -> Range:
    return NO if a[1] < b[0] or b[1] < a[0] else YES if a[0] == a[1] == b[0] == b[1] else MAYBE


def _less(a: Range, b: Range) -> Range:
    return YES if a[1] < b[0] else NO if a[0] >= b[1] else MAYBE


def _either(condition: Range, then: Range, otherwise: Range) -> Range:
    return then if condition == YES else otherwise if condition == NO else _hull([then, otherwise])


def _times(a: Range, b: Range) -> Range:
    corners = [x * y if x and y else 0 for x in a for y in b]
    return min(corners), max(corners)


def _can_divide(a: Range, b: Range) -> bool:
    return a[0] == a[1] and b[0] == b[1] != 0


_EVERYTHING = (-math.inf, math.inf)
# A `count` is a sum, since true is 1.
_SPELLED: dict[str, Operator | BuiltIn] = {
    "forall": "and", "exists": "or", "count": "+", "sum": "+", "distinct": "distinct",
    "min": BuiltIn.MIN, "max": BuiltIn.MAX,
}  # fmt: skip
_UNARY: dict[str, Callable[[Range], Range]] = {
    "not": _not,
    "neg": lambda a: (-a[1], -a[0]),
    "abs": lambda a: (max(a[0], -a[1], 0), max(-a[0], a[1])),
    "ord": lambda a: a,
}
# More operands are taken from the left. NO < MAYBE < YES as pairs, so `min` is `and` and `max` is `or`.
_BINARY: dict[str, Callable[[Range, Range], Range]] = {
    "and": min,
    "or": max,
    "xor": lambda a, b: _not(_equal(a, b)),
    "->": lambda a, b: max(_not(a), b),
    "<->": _equal,
    "=": _equal,
    "<": _less,
    ">": lambda a, b: _less(b, a),
    "<=": lambda a, b: _not(_less(b, a)),
    ">=": lambda a, b: _not(_less(a, b)),
    "+": lambda a, b: (a[0] + b[0], a[1] + b[1]),
    "*": _times,
    "min": lambda a, b: (min(a[0], b[0]), min(a[1], b[1])),
    "max": lambda a, b: (max(a[0], b[0]), max(a[1], b[1])),
    "div": lambda a, b: ((a[0] - a[0] % abs(b[0])) // b[0],) * 2 if _can_divide(a, b) else _EVERYTHING,
    "mod": lambda a, b: (a[0] % abs(b[0]),) * 2 if _can_divide(a, b) else _EVERYTHING,
}
