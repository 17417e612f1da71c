"""Spells a formula out with `not`, `and`, `or`, `<->`, `=` and quantifiers, each of one variable with its own name."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations

from logic_checker.formulas import Apply, Bind, Decimal, Expr, Number, Op, Symbol, Truth, Var, fresh_name, member_term
from logic_checker.sorts import DATE, INT, REAL, Sort

_MAX_PARTS = 50_000


class NotPlainError(Exception):
    """The argument says what the formula has that clauses cannot say, as a noun."""


def universe(sort: Sort) -> Sort:
    """The widest sort whose terms can be compared with this one's. A clause's variables range over a whole one."""
    return INT if sort.is_integer else sort.root


def is_value(term: Expr) -> bool:
    """Whether it is a numeral or a member. Two such terms that are written differently are different."""
    return isinstance(term, Number) or (isinstance(term, Apply) and term.symbol.kind == "member")


def plain(formula: Expr) -> Expr:
    return _Speller().spelled(formula, {})


class _Speller:
    def __init__(self) -> None:
        self._names: set[str] = set()
        self._uses: Counter[str] = Counter()
        self._parts = 0

    def _spend(self, parts: int) -> None:
        self._parts += parts
        if self._parts > _MAX_PARTS:
            raise NotPlainError("too many cases to write out")

    def spelled(self, expr: Expr, scope: Mapping[Var, Expr]) -> Expr:
        self._spend(1)
        match expr:
            case Decimal():
                raise NotPlainError("arithmetic")
            case Var(_, sort) | Apply(Symbol(result=sort)) if sort in (REAL, DATE):
                raise NotPlainError("arithmetic")
            case Apply(symbol) if REAL in symbol.params:
                raise NotPlainError("arithmetic")
            case Var():
                return scope[expr]
            case Apply(symbol, args):
                return Apply(symbol, tuple([self.spelled(arg, scope) for arg in args]))
            case Op(_, args):
                return self._operation(expr, [self.spelled(arg, scope) for arg in args])
            case Bind("distinct", variables, body):
                return self._operation(Op("distinct", ()), self._cases(variables, body, scope))
            case Bind("forall" | "exists" as op, (variable, *others), body):
                body = Bind(op, tuple(others), body) if others else body
                if variable.sort != universe(variable.sort):
                    return Op("and" if op == "forall" else "or", tuple(self._cases([variable], body, scope)))
                self._uses[variable.name] += 1
                number = self._uses[variable.name]
                renamed = Var(fresh_name(f"{variable.name}{number if number > 1 else ''}", self._names), variable.sort)
                return Bind(op, (renamed,), self.spelled(body, {**scope, variable: renamed}))
            case Bind():
                raise NotPlainError("counting")
        return expr

    def _cases(self, variables: Sequence[Var], body: Expr, scope: Mapping[Var, Expr]) -> list[Expr]:
        if not variables:
            return [self.spelled(body, scope)]
        first = variables[0]
        self._spend(first.sort.size)
        scopes = ({**scope, first: member_term(first.sort, member)} for member in first.sort.members or ())
        return [case for inner in scopes for case in self._cases(variables[1:], body, inner)]

    def _operation(self, expr: Op, args: Sequence[Expr]) -> Expr:
        match expr.op:
            case "not" | "and" | "or" | "<->":
                return Op(expr.op, tuple(args))
            case "->":
                return Op("or", (Op("not", (args[0],)), args[1]))
            case "xor":
                return _odd(args)
            case "=":
                return _equal(*args)
            case "in":
                return Op("or", tuple([_equal(args[0], other) for other in args[1:]]))
            case "!=" | "distinct":
                self._spend(len(args) ** 2)
                return Op("not", (Op("or", tuple([_equal(*pair) for pair in combinations(args, 2)])),))
        raise NotPlainError("a conditional term" if expr.op == "if" else "arithmetic")


def _equal(left: Expr, right: Expr) -> Expr:
    return Truth(left == right) if left == right or (is_value(left) and is_value(right)) else Op("=", (left, right))


def _odd(parts: Sequence[Expr]) -> Expr:
    """The formula that says that an odd number of the parts are true."""
    half = len(parts) // 2
    return Op("not", (Op("<->", (_odd(parts[:half]), _odd(parts[half:]))),)) if half else parts[0]
