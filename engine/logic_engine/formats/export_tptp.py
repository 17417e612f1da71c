"""Exports TPTP's `fof`, which every first-order prover reads. Sorts become predicates where there are several."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import assert_never

from logic_checker import formulas
from logic_checker.built_ins import BuiltIn
from logic_checker.formulas import Apply, Bind, Decimal, Expr, Number, Op, Symbol, Truth, Var, fresh_name, walk
from logic_checker.sorts import BOOL, DATE, INT, REAL, Sort
from logic_engine.formats.export import Export, Query, comment
from logic_engine.runtime.errors import LogicError
from logic_grammar.syntax import Operator

_CONNECTIVES = {"and": " & ", "or": " | ", "->": " => ", "<->": " <=> ", "=": " = ", "!=": " != "}
# That values differ is said pair by pair.
_MAX_MEMBERS = 500


class _BeyondError(Exception):
    """The argument is what `fof` cannot say."""


def tptp_text(export: Export, query: Query | None, *, negate: bool = False) -> str:
    """A problem has one conjecture: the query, or with `negate` its opposite, or else none."""
    premises = query.premises if query else export.premises
    stated = [(premise.label, "axiom", premise.formula, premise.english) for premise in premises]
    stated += [("unique_names", "axiom", formula, "") for formula in export.background]
    if query:
        english = f"The opposite of: {query.english or query.label}" if negate else query.english
        stated.append((query.label, "conjecture", query.goals[negate], english))
    writer = _Writer([formula for _, _, formula, _ in stated])
    labels: set[str] = set()
    lines = []
    for label, role, formula, english in stated:
        try:
            text = writer.formula(formula, {})
        except _BeyondError as error:
            raise LogicError(f"`{label}` has {error}, which TPTP's `fof` cannot say. Use `--to smtlib`.") from None
        lines += [comment("%", english)] if english else []
        lines.append(f"fof({_word(fresh_name(label, labels))}, {role}, {text}).")
    sorts = [f"fof({fresh_name(f'sorts_{n}', labels)}, axiom, {text})." for n, text in enumerate(writer.axioms(), 1)]
    return "\n".join([*(comment("%", note) for note in export.notes), *sorts, *lines]) + "\n"


def _word(name: str) -> str:
    if re.fullmatch(r"[a-z][A-Za-z0-9_]*", name):
        return name
    return "'" + re.sub(r"['\\]", r"\\\g<0>", name.encode("unicode_escape").decode()) + "'"


def _joined(sign: str, parts: Sequence[str]) -> str:
    return f"({sign.join(parts)})" if parts[1:] else parts[0] if parts else "$true" if sign == " & " else "$false"


class _Writer:
    def __init__(self, stated: Sequence[Expr]) -> None:
        self._symbols = formulas.symbols_in(stated)
        nodes = [node for formula in stated for node in walk(formula)]
        variables = [variable for node in nodes if isinstance(node, Bind) for variable in node.variables]
        self._functions = [each for each in self._symbols if each.kind in ("const", "func") and each.result != INT]
        self._sorts = dict.fromkeys([*(each.result for each in self._functions), *(each.sort for each in variables)])
        roots = [sort.root for sort in self._sorts] + [each.result for each in self._symbols if each.kind == "member"]
        members = (member for sort in roots if sort.size <= _MAX_MEMBERS for member in formulas.members_of(sort))
        self._values = list(dict.fromkeys([*members, *(node for node in nodes if _is_value(node))]))
        results = {symbol.result for symbol in self._symbols} - {BOOL}
        self._has_guards = bool(self._values) or len({*self._sorts, *results}) > 1
        taken = {symbol.name for symbol in (*self._symbols, *formulas.symbols_in(self._values))}
        self._guards = {sort: _word(fresh_name(f"is_{sort.name}", taken)) for sort in self._sorts}
        numbers = [value.value for value in self._values if isinstance(value, Number)]
        self._numbers = {n: _word(fresh_name(f"n{n}".replace("-", "_minus_"), taken)) for n in numbers}

    def axioms(self) -> Iterator[str]:
        """Sorts are not empty, functions stay within theirs, and members are all there is and all differ."""
        if not self._has_guards:
            return
        for sort, guard in self._guards.items():
            cases = _joined(" | ", [f"X = {self.formula(member, {})}" for member in formulas.members_of(sort)])
            yield f"! [X] : ({guard}(X) <=> {cases})" if sort.is_closed else f"? [X] : {guard}(X)"
        for symbol in self._functions:
            names = ", ".join(f"X{number}" for number in range(1, len(symbol.params) + 1))
            guard, name = self._guards[symbol.result], _word(symbol.name)
            yield f"! [{names}] : {guard}({name}({names}))" if names else f"{guard}({name})"
        for sort in dict.fromkeys(map(formulas.sort_of, self._values)):
            if len(alike := [value for value in self._values if formulas.sort_of(value) == sort]) > 1:
                yield self.formula(Op("distinct", tuple(alike)), {})

    def formula(self, expr: Expr, scope: Mapping[Var, str]) -> str:
        """Or a term. What is not a single atom or term comes in parentheses."""
        match expr:
            case Var():
                return scope[expr]
            case Truth(value):
                return "$true" if value else "$false"
            case Decimal():
                raise _BeyondError("a decimal")
            case Number(value):
                return self._numbers[value]
            case Apply(symbol, args):
                _require_sayable(symbol)
                operands = [self.formula(arg, scope) for arg in args]
                return _word(symbol.name) + (f"({', '.join(operands)})" if args else "")
            case Op(op, args):
                return _operation(op, [self.formula(arg, scope) for arg in args])
            case Bind():
                return self._binding(expr, scope)
            case _:
                assert_never(expr)

    def _binding(self, bind: Bind, scope: Mapping[Var, str]) -> str:
        match op := bind.op:
            case "forall" | "exists" | "which":
                return self._quantified(bind, scope)
            case "count" | "sum":
                raise _BeyondError("counting")
            case "min" | "max":
                return self.formula(formulas.unrolled(bind), scope)
            case "distinct":
                for variable in bind.variables:
                    _require_sayable(variable)
                return self.formula(formulas.unrolled(bind), scope)
            case _:
                assert_never(op)

    def _quantified(self, bind: Bind, scope: Mapping[Var, str]) -> str:
        taken = set(scope.values())
        names = {}
        for variable in bind.variables:
            _require_sayable(variable)
            is_usable = re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", variable.name)
            names[variable] = fresh_name(variable.name[0].upper() + variable.name[1:] if is_usable else "X", taken)
        body = self.formula(bind.body, {**scope, **names})
        if self._has_guards:
            guards = _joined(" & ", [f"{self._guards[variable.sort]}({name})" for variable, name in names.items()])
            body = _joined(" => " if bind.op == "forall" else " & ", [guards, body])
        return f"({'!' if bind.op == 'forall' else '?'} [{', '.join(names.values())}] : {body})"


def _is_value(node: Expr) -> bool:
    return isinstance(node, Number) or (isinstance(node, Apply) and node.symbol.kind == "member")


def _require_sayable(subject: Symbol | Var) -> None:
    sort: Sort = subject.sort if isinstance(subject, Var) else subject.result
    if isinstance(subject, Symbol) and subject.is_hidden:
        raise _BeyondError("recursion")
    if numeric := next((each for each in (sort, *getattr(subject, "params", ())) if each in (REAL, DATE)), None):
        raise _BeyondError(f"the sort `{numeric.name}`")
    if isinstance(subject, Var) and sort == INT:
        raise _BeyondError("a variable over all integers")
    if sort.root.size > _MAX_MEMBERS:
        raise _BeyondError(f"a sort of more than {_MAX_MEMBERS} members")


def _operation(op: Operator | BuiltIn, operands: Sequence[str]) -> str:
    match op:
        case "and" | "or" | "->" | "<->" | "=" | "!=":
            return _joined(_CONNECTIVES[op], operands)
        case "not":
            return f"(~ {operands[0]})"
        case "xor":
            half = len(operands) // 2
            return f"({_operation(op, operands[:half])} <~> {_operation(op, operands[half:])})" if half else operands[0]
        case "in":
            return _joined(" | ", [f"({operands[0]} = {other})" for other in operands[1:]])
        case "distinct":
            return _joined(" & ", [f"({left} != {right})" for left, right in combinations(operands, 2)])
        case "if":
            raise _BeyondError("a conditional term")
        case "<" | "<=" | ">" | ">=" | "+" | "*" | "/" | "neg" | "abs" | "ord":
            raise _BeyondError("arithmetic")
        case BuiltIn():
            raise _BeyondError("arithmetic")
        case "possible" | "necessary" | "value" | "minimum" | "maximum" | "solutions":
            raise _BeyondError(f"`{op}`")
        case _:
            assert_never(op)
