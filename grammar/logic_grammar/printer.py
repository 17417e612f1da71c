"""Writes syntax trees as text that parses back to the same tree."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction

from logic_grammar import syntax
from logic_grammar.rows import lined_up
from logic_grammar.syntax import Apply, Bind, Expr, Name, Number, Op, Truth
from logic_grammar.words import QUESTION_WORDS, written

# Precedences: a higher one binds more tightly. What is open-ended, such as `forall`, reaches as far right as it can.
_OPEN_ENDED, _NOT, _COMPARISON, _SUM, _PRODUCT, _SIGNED, _ATOM = 0, 5, 6, 7, 8, 9, 10
_INFIX = {
    "<->": 1, "->": 2, "or": 3, "xor": 3, "and": 4, "*": _PRODUCT,
    **dict.fromkeys(("=", "!=", "<", "<=", ">", ">="), _COMPARISON),
}  # fmt: skip


def print_expr(expr: Expr) -> str:
    """A formula or a term as text, in ASCII and on one line."""
    return _printed(expr)[0]


def decimal_text(value: Fraction) -> str:
    """A number as an exact decimal, such as `0.25`, or "" if no decimal is exact, as for 1/3."""
    places = next((n for n in range(value.denominator.bit_length()) if 10**n % value.denominator == 0), None)
    if places is None:
        return ""
    whole, part = divmod(abs(value.numerator) * 10**places // value.denominator, 10**places)
    return f"{'-' * (value < 0)}{whole}" + (f".{part:0{places}}" if places else "")


def _operand(expr: Expr, at_least: int) -> str:
    """The text of `expr`, in parentheses if its precedence is below `at_least`."""
    text, tightness = _printed(expr)
    return text if tightness >= at_least else f"({text})"


def _listed(exprs: Iterable[Expr]) -> str:
    return ", ".join([print_expr(expr) for expr in exprs])


def _printed(expr: Expr) -> tuple[str, int]:
    """The text, and how tightly it binds."""
    match expr:
        case Number(value):
            return str(value), _ATOM if value >= 0 else _SIGNED
        case syntax.Decimal(value):
            return decimal_text(value) + (".0" if value.denominator == 1 else ""), _ATOM if value >= 0 else _SIGNED
        case Truth(value):
            return "true" if value else "false", _ATOM
        case Apply(name, args):
            return written(name.text) + (f"({_listed(args)})" if args else ""), _ATOM
        case Bind(op, binders, body):
            variables = _binders(binders)
            if op in ("count", "sum", "min", "max", "distinct"):
                return f"{op}({variables}. {print_expr(body)})", _ATOM
            return f"{op} {variables}. {print_expr(body)}", _OPEN_ENDED
        case Op("not", (body,)):
            # `not (a = b)` needs no parentheses, but reads wrongly without them.
            return f"not {_operand(body, _NOT if isinstance(body, Op) and body.op == 'not' else _SUM)}", _NOT
        case Op("neg", (term,)):
            return f"-{_operand(term, _ATOM)}", _SIGNED
        case Op("if", (condition, then, otherwise)):
            return f"if {_operand(condition, 1)} then {_operand(then, 1)} else {print_expr(otherwise)}", _OPEN_ENDED
        case Op("in", (term, *members)):
            return f"{_operand(term, _SUM)} in {{{_listed(members)}}}", _COMPARISON
        case Op("+", (first, *rest)):
            return " ".join([_operand(first, _PRODUCT), *map(_addend, rest)]), _SUM
        case Op("/", (dividend, divisor)):
            return f"{_operand(dividend, _PRODUCT)} / {_operand(divisor, _SIGNED)}", _PRODUCT
        case Op(op, args) if op in QUESTION_WORDS:
            # Only here would a name `alternative` be taken for the keyword.
            asked = re.sub(r"^alternative\b", "`alternative`", _listed(args))
            return f"{op} {asked}".rstrip(), _OPEN_ENDED
        case Op(op, args) if op in _INFIX:
            return f" {op} ".join([_operand(arg, _INFIX[op] + 1) for arg in args]), _INFIX[op]
    return f"{expr.op}({_listed(expr.args)})", _ATOM


def _addend(term: Expr) -> str:
    if isinstance(term, Op) and term.op == "neg":
        return f"- {_operand(term.args[0], _PRODUCT)}"
    return f"+ {_operand(term, _PRODUCT)}"


def _names(names: Iterable[Name | Number]) -> str:
    return ", ".join(written(name.text) if isinstance(name, Name) else str(name.value) for name in names)


def _binders(binders: Iterable[syntax.Binder]) -> str:
    return ", ".join(
        _names([binder.name]) + (f": {_names([binder.sort])}" if binder.sort else "") for binder in binders
    )


def _cell(cell: syntax.Cell) -> str:
    match cell.tests:
        case ():
            return "-"
        case (Op("=" | "in", terms),):
            return _listed(terms)
        case (Op(">=", (low,)), Op("<=", (high,))):
            return f"{_operand(low, _SUM)}..{_operand(high, _SUM)}"
    return " and ".join(f"{test.op} {_operand(test.args[0], _SUM)}" for test in cell.tests)


def print_statement(statement: syntax.Statement) -> str:
    """A statement as text, with no final line end. English is put on one line, so that it cannot start a statement."""
    return "\n".join(_lines(statement))


def _glossed(code: str, node: syntax.Glossed) -> str:
    return f"{code}  ::: {' '.join(node.english.text.split())}".strip() if node.english else code


def _labelled(label: Name, formula: Expr | None) -> str:
    return written(label.text) + (f": {print_expr(formula)}" if formula else "")


def _lines(statement: syntax.Statement) -> Iterator[str]:
    if isinstance(statement, syntax.Broken):
        raise ValueError("a broken statement has no printed form")
    yield _glossed(_head(statement), statement)
    for other in statement.alternatives if isinstance(statement, syntax.Premise | syntax.Question) else ():
        yield "  " + _glossed(f"alternative {print_expr(other.formula)}", other)
    if isinstance(statement, syntax.Table):
        cells = [[_cell(cell) for cell in row.cells] for row in statement.rows]
        head, *lines = lined_up([[print_expr(heading) for heading in statement.headings], *cells], statement.conditions)
        yield f"  {head}"
        yield from ("  " + _glossed(line, row) for line, row in zip(lines, statement.rows, strict=True))
    elif isinstance(statement, syntax.Question):
        yield from ("  " + _glossed("given" + _head(each).removeprefix("const"), each) for each in statement.members)
        yield from ("  " + _glossed(f"given {print_expr(given.formula)}", given) for given in statement.givens)
        yield from (f"  without {_names(without.labels)}" for without in statement.withouts)
        yield from ("  " + _glossed(_labelled(option.label, option.formula), option) for option in statement.options)
        if statement.expect:
            yield f"  expect {_answer(statement.expect.answer)}"
    elif isinstance(statement, syntax.Plan):
        yield from ("  " + print_step(step) for step in statement.steps)
        if statement.matrix:
            yield "  matrix"
            for row in statement.matrix.rows:
                label = [f"{written(row.label.text)}:"] if row.label else []
                yield "    " + " ".join(label + [_names([cell]) for cell in row.cells])


def print_step(step: syntax.Step) -> str:
    return _glossed("suppose " * step.is_supposition + _labelled(step.label, step.formula) + print_links(step), step)


def print_links(step: syntax.Step) -> str:
    """The `by`, `after` and `discharges` clauses of a step, each with a space before it."""
    links = {"by": step.cites, "after": step.after, "discharges": step.discharges}
    return "".join(f" {word} {_names(names)}" for word, names in links.items() if names)


def _answer(answer: Name | syntax.Members | syntax.Quantity) -> str:
    if isinstance(answer, syntax.Members):
        return f"{{{_names(answer.items)}}}"
    return (
        answer.text if isinstance(answer, syntax.Quantity) or answer.text in ("true", "false") else written(answer.text)
    )


def _ranked(label: Name, overrides: tuple[Name, ...]) -> str:
    return written(label.text) + (f" overrides {_names(overrides)}" if overrides else "")


def _head(statement: syntax.Statement) -> str:
    match statement:
        case syntax.Semantics(name):
            return f"semantics {name.text}"
        case syntax.Include(path):
            return f'include "{path.text}"'
        case syntax.SortDecl(name, parent, members, is_closed):
            head = f"{'closed ' * is_closed}sort {written(name.text)}" + (f": {written(parent.text)}" if parent else "")
            if isinstance(members, syntax.Range):
                return f"{head} = {members.low}..{members.high}"
            return f"{head} = {_answer(members)}" if members else head
        case syntax.SymbolDecl(keyword, names, params, result, is_closed):
            head = f"{'closed ' * is_closed}{keyword} {_names(names)}" + (f"({_names(params)})" if params else "")
            return f"{head}: {written(result.text)}" if result else head
        case syntax.Premise(keyword, label, formula, _, overrides, is_default) if formula:
            words = ("assume default" if keyword == "assume" else "default") if is_default else keyword
            return f"{words} {f'{_ranked(label, overrides)}: ' if label else ''}{print_expr(formula)}"
        case syntax.Table(label, overrides, binders):
            return f"table {_ranked(label, overrides)}" + (f" for {_binders(binders)}" if binders else "")
        case syntax.Question(keyword, label, formula):
            return f"{keyword} {_labelled(label, formula)}"
        case syntax.Plan(label, query):
            return f"plan {written(label.text)} for {written(query.text)}"
    return ""
