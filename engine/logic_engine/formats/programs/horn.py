"""The dialect of Horn rules: `Wet($x, True) && Cold($x, True) >>> Happy($x, False)`."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from logic_checker.formulas import CONNECTIVES
from logic_engine.formats.drafts import VARIABLES_BY_HABIT
from logic_engine.formats.programs.notation import parse_notation
from logic_engine.formats.programs.program import Line, NotConvertedError, Program
from logic_engine.formats.programs.writing import declare_names, gloss
from logic_grammar.printer import print_expr
from logic_grammar.syntax import Apply, Bind, Binder, Expr, Name, Number, Op, Truth, walk

# In place of a query's truth value, these ask for it.
_ASKS = ("bool", "?", "X", "Unknown", "unknown")


def read_horn(lines: Iterable[Line]) -> Program:
    program = Program()
    glosses: dict[tuple[str, int], str] = {}
    for line in lines:
        if declared := _declaration(line):
            predicate, parameters = declared
            glosses.setdefault((predicate, len(parameters)), gloss(line.english, parameters))
        else:
            program.add(line, partial(_statement, is_query=line.section == "question"))
    declare_names(program, glosses)
    return program


def _declaration(line: Line) -> tuple[str, list[str]] | None:
    """The predicate and its parameters, if the line is such as `Likes($x, $y, bool)`."""
    with suppress(NotConvertedError):
        if line.section != "question" and isinstance(call := parse_notation(line.code), Apply) and call.args:
            names = [arg.name.text for arg in call.args if isinstance(arg, Apply)]
            is_listed = line.section == "declarations" and len(names) == len(call.args)
            is_open = any(each.startswith("$") for each in names)
            if names[-1:] == ["bool"] and (is_listed or is_open):
                return call.name.text, names[:-1]
            if is_open and (is_listed or line.english.endswith("?")):
                return call.name.text, names
    return None


def _statement(code: str, is_query: bool) -> Expr:
    formula = _formula(parse_notation(code.removesuffix(".")), is_query)
    terms = (arg for node in walk(formula) if isinstance(node, Apply) for arg in node.args)
    variables = dict.fromkeys(term.name for term in terms if isinstance(term, Apply) and term.name.text[0] == "$")
    if variables and is_query:
        raise NotConvertedError("a query with a variable does not say whether it asks about all or some")
    return Bind("forall", tuple(map(Binder, variables)), formula) if variables else formula


def _formula(expr: Expr, is_query: bool) -> Expr:
    match expr:
        case Op(op, args) if op in CONNECTIVES:
            return Op(op, tuple(_formula(arg, is_query) for arg in args))
        case Op("=", (literal, Truth(value))):
            return _signed(_formula(literal, is_query), value)
        case Apply(name, (*args, Truth(value))):
            return _signed(_formula(Apply(name, tuple(args)), is_query), value) if args else _signed(Apply(name), value)
        case Apply(name, (*args, Apply(Name(last), ()))) if (
            args and last in _ASKS and (is_query or last in ("bool", "?"))
        ):
            if not is_query:
                raise NotConvertedError(f"`{last}` is not a truth value")
            return Apply(name, tuple(map(_term, args)))
        case Apply(Name("Not" | "NOT"), (inner,)):
            return Op("not", (_formula(inner, is_query),))
        case Apply(name, args) if args and name.text[0] not in "`$":
            return Apply(name, tuple(map(_term, args)))
    raise NotConvertedError("a part of it is not a predicate with its arguments")


def _signed(literal: Expr, value: bool) -> Expr:
    return literal if value else Op("not", (literal,))


def _term(expr: Expr) -> Expr:
    if isinstance(expr, Number):
        return Apply(Name(print_expr(expr)))
    if isinstance(expr, Apply) and not expr.args and expr.name.text[0] != "`":
        return Apply(Name(f"${expr.name.text}")) if expr.name.text in VARIABLES_BY_HABIT else expr
    raise NotConvertedError("an argument is not a name or a variable")
