"""Textbook first-order formulas: a dialect of programs, and what FOLIO's records have."""

import re
from collections.abc import Iterable
from dataclasses import replace

from logic_engine.formats.drafts import VARIABLES_BY_HABIT
from logic_engine.formats.programs.program import Line, NotConvertedError, Program
from logic_engine.formats.programs.writing import declare_names, gloss
from logic_engine.formats.records.options import verdict_named
from logic_grammar import syntax
from logic_grammar.parser import parse_formula

# Names there may start with a digit, hold `-`, `.` or an apostrophe, stand in quotes, or be keywords of ours.
_NAME = re.compile(r"""(?<=[∀∃])\s*[a-z]\d*(?![a-z\d])|\w+(?:[-.'’]\w+)*|["“][^"“”]+["”]""")
# A name of several words, as an argument.
_SPACED = re.compile(r"(?<=[(,])\s*(`[^`]+`(?: `[^`]+`)+)\s*(?=[,)])")
_SIGNATURE = re.compile(r"([\w.'’-]+) ?\(([\w ,]*)\)")


def read_formula(text: str) -> syntax.Expr:
    if mark := re.search("`|#|:::", text):
        raise NotConvertedError(f"`{mark[0]}` has no meaning in a formula")
    quoted = _NAME.sub(
        lambda match: "`{}`".format(match[0].strip(' "“”') or "_"), text.removesuffix(".").removeprefix("If ")
    )
    formula = parse_formula(_SPACED.sub(lambda match: match[1].replace("` `", "_"), quoted))
    if isinstance(formula, syntax.Broken):
        raise NotConvertedError(formula.message[0].lower() + formula.message[1:].rstrip("."))
    if isinstance(formula, syntax.Apply) and not formula.args and verdict_named(formula.name.text):
        raise NotConvertedError("it is an answer, not a formula")
    return _closed(formula)


def _closed(formula: syntax.Expr) -> syntax.Expr:
    """Binds the free variables as the dialect has it.

    The quantifiers that open a formula reach to its end if their variables are used there, as in `∀x ∃y R(x, y) ∧
    S(y)`. An `x` that no quantifier binds means anything.
    """
    if not _free_names(formula):
        return formula
    formula = _widened(formula)
    unbound = tuple(syntax.Binder(name) for name in _free_names(formula) if name.text in VARIABLES_BY_HABIT)
    return syntax.Bind("forall", unbound, formula) if unbound else formula


def _widened(formula: syntax.Expr) -> syntax.Expr:
    """Extends the row of quantifiers that opens the formula to its end, up to the last one whose variable is free."""
    leading, rest = _without_leading(formula)
    if not leading:
        return formula
    body = _widened(rest) if isinstance(leading.body, syntax.Bind) else rest
    free = _free_names(formula)
    return replace(leading, body=body) if body is not rest or any(b.name in free for b in leading.binders) else formula


def _without_leading(formula: syntax.Expr) -> tuple[syntax.Bind | None, syntax.Expr]:
    """The quantifier that opens the formula, if one does, and the formula with its body in that quantifier's place."""
    if isinstance(formula, syntax.Op) and formula.op != "not":
        leading, first = _without_leading(formula.args[0])
        return leading, replace(formula, args=(first, *formula.args[1:]))
    return (formula, formula.body) if isinstance(formula, syntax.Bind) else (None, formula)


def _free_names(expr: syntax.Expr) -> dict[syntax.Name, None]:
    if isinstance(expr, syntax.Apply) and not expr.args:
        return {expr.name: None}
    bound = [binder.name for binder in expr.binders] if isinstance(expr, syntax.Bind) else []
    return {name: None for child in syntax.children(expr) for name in _free_names(child) if name not in bound}


def read_first_order(lines: Iterable[Line]) -> Program:
    program = Program()
    glosses: dict[tuple[str, int], str] = {}
    for line in lines:
        signature = _SIGNATURE.fullmatch(line.code)
        parameters = [each.strip() for each in signature[2].split(",")] if signature else []
        has_only_variables = all(each in VARIABLES_BY_HABIT for each in parameters)
        if signature and (line.section == "declarations" or (not line.section and has_only_variables)):
            glosses.setdefault((signature[1], len(parameters)), gloss(line.english, parameters))
        elif line.section == "declarations" and not re.search("[∀∃¬∧∨→↔⊕]", line.code):
            program.scenery.append(f"{line.code}: {line.english}" if line.english else line.code)
        else:
            program.add(line, read_formula)
    declare_names(program, glosses)
    return program
