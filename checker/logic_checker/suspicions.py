"""Formulas that are legal but seldom say what their author means."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from logic_checker.diagnostics import Finding
from logic_checker.expressions import Mention
from logic_checker.formulas import (
    CONNECTIVES,
    Apply,
    Bind,
    Decimal,
    Expr,
    Number,
    Op,
    Symbol,
    Truth,
    children,
    is_name,
    show,
    sort_of,
    symbols_in,
)
from logic_checker.normal import outermost
from logic_checker.rules import rules_of
from logic_checker.semantics import Semantics
from logic_checker.sorts import REAL
from logic_checker.values import value_text
from logic_grammar import syntax
from logic_grammar.text import Span

# A truth table has 2 ** atoms rows, kept as the bits of one integer.
_MAX_ATOMS = 12


def suspicious_bindings(expr: syntax.Expr, mentions: Sequence[Mention]) -> Iterator[Finding]:
    """Warns of variables that are bound but never used, and of `exists` over `->`."""
    used = {mention.binder for mention in mentions if mention.binder != mention.span}
    for node in syntax.walk(expr):
        # `count(b: Bag. true)` is how many bags there are.
        if not isinstance(node, syntax.Bind) or (node.op == "count" and node.body == syntax.Truth(True)):
            continue
        for binder in node.binders:
            name = binder.name
            if name.span not in used and not name.text.startswith("_"):
                hint = "Use it or remove it. With no dot, a quantifier binds tightly: `∀x P -> Q` is `(∀x P) -> Q`."
                yield Finding("suspicious-formula", f"`{name.text}` is bound but never used.", name.span, hint)
        if node.op == "exists" and isinstance(node.body, syntax.Op) and node.body.op == "->":
            message = "`exists` over `->` is true as soon as anything fails the condition."
            hint = "For “some A is B” write `exists x. A(x) and B(x)`; for “every A is B”, `forall x. A(x) -> B(x)`."
            yield Finding("suspicious-formula", message, node.span, hint)


def suspicious_numbers(expr: syntax.Expr) -> Iterator[Finding]:
    """Numbers that a comma has cut in two, wherever a list of any length hides the mistake."""
    for node in syntax.walk(expr):
        if isinstance(node, syntax.Op) and node.op in ("in", "distinct"):
            yield from thousands_commas(node.args[node.op == "in" :])
        elif isinstance(node, syntax.Apply) and node.name.text in ("min", "max"):
            yield from thousands_commas(node.args, lists_numbers=False)


def thousands_commas(items: Sequence[syntax.Node], *, lists_numbers: bool = True) -> Iterator[Finding]:
    """Finds the comma of `{1,000}`, `{1,200, 1,300}` and `max(0, wage - 12,500)`, but not those of `{50,100,150}`.

    Without `lists_numbers`, the items are seldom two numbers in a row, so the decimal comma of `min(x, 12,5)` counts.
    """
    is_spaced = any(right.span.start - left.span.end > 1 for left, right in pairwise(items))
    for before, after in pairwise(items):
        left, right = _leaves(before)[-1], _leaves(after)[0]
        if not (isinstance(left, syntax.Number) and isinstance(right, syntax.Number | syntax.Decimal)):
            continue
        is_tight, whole = right.span.start - left.span.end == 1, int(right.value)
        is_padded = isinstance(right, syntax.Number) and _width(right) == 3 and whole < 100
        is_group = _width(right) == 3 if isinstance(right, syntax.Number) else 100 <= whole < 1000
        is_unusual = is_spaced or not lists_numbers or (len(items) == 2 and _width(left) < 3)
        if is_padded or (is_tight and is_group and is_unusual and left.value):
            meant = f"{left.value}{whole:03}" if isinstance(right, syntax.Number) else ""
        elif is_tight and is_spaced and not lists_numbers:
            meant = f"{left.value}.{whole:0{_width(right)}}" if isinstance(right, syntax.Number) else ""
        else:
            continue
        message = f"The comma makes two numbers of this: {left.value} and {value_text(REAL, right.value)}."
        hint = "Write a number with no comma in it, and put a space between two numbers."
        yield Finding("suspicious-formula", message, Span(left.span.start, right.span.end), hint, meant)
        return


def _leaves(item: syntax.Node) -> list[syntax.Node]:
    """The numbers and names in an item, in the order of the text."""
    if isinstance(item, syntax.Op | syntax.Apply) and item.args:
        return [leaf for arg in item.args for leaf in _leaves(arg)]
    return [item]


def fractions_for_integers(premise: Expr, span: Span) -> Iterator[Finding]:
    """Warns where an integer is equated with what may be a fraction, as in `levy = wage * 15 / 100`.

    For an `Int` levy, that premise rules out every wage that leaves a remainder.
    """
    match premise:
        case Bind("forall", _, conclusion) | Op("->", (_, conclusion)):
            yield from fractions_for_integers(conclusion, span)
        case Op("and", conclusions):
            yield from (finding for each in conclusions for finding in fractions_for_integers(each, span))
        case Op("=", (Apply() as subject, term)) | Op("=", (term, Apply() as subject)):
            if sort_of(subject).is_integer and _may_be_fraction(term):
                name = subject.symbol.name
                message = f"`{name}` is a whole number, so this contradicts any case in which `{show(term)}` is not."
                hint = f"Declare `{name}` as `Real`, or make the value whole with `floor(…)` or `round(…)`."
                yield Finding("suspicious-formula", message, span, hint)


def _may_be_fraction(term: Expr) -> bool:
    match term:
        case Decimal(value):
            return value.denominator != 1
        case Op("/", (dividend, Number(divisor))) if divisor and not _may_be_fraction(dividend):
            factors = dividend.args if isinstance(dividend, Op) and dividend.op == "*" else (dividend,)
            return bool(math.prod(each.value for each in factors if isinstance(each, Number)) % divisor)
        case Op(op, args) if op != "/" and sort_of(term) == REAL:
            return any(map(_may_be_fraction, args))
    return sort_of(term) == REAL


def _width(number: syntax.Node) -> int:
    return number.span.end - number.span.start


def is_tautology(formula: Expr) -> bool:
    """Whether its connectives alone, under any leading quantifiers, make `formula` true."""
    while isinstance(formula, Bind) and formula.op in ("forall", "exists"):
        formula = formula.body
    occurrences = list(_atoms(formula))
    atoms = set(occurrences)
    if len(atoms) > _MAX_ATOMS or (len(atoms) == len(occurrences) and not any(map(_is_constant, atoms))):
        return False
    every_row = (1 << (1 << len(atoms))) - 1
    # The division gives alternating runs of 2 ** index ones and zeros: 0101, 0011 and so on.
    columns = {atom: every_row // ((1 << (1 << index)) + 1) for index, atom in enumerate(atoms)}
    return _column(formula, columns, every_row) == every_row


def _is_constant(atom: Expr) -> bool:
    return isinstance(atom, Truth) or (isinstance(atom, Op) and atom.op in ("=", "!=") and atom.args[0] == atom.args[1])


def _atoms(formula: Expr) -> Iterator[Expr]:
    if isinstance(formula, Op) and formula.op in CONNECTIVES:
        for arg in formula.args:
            yield from _atoms(arg)
    else:
        yield formula


def _column(formula: Expr, columns: Mapping[Expr, int], every_row: int) -> int:
    """The truth table of `formula` as an integer with one bit for each row.

    `columns` has that of each atom, and `every_row` has all the bits set.
    """
    if not isinstance(formula, Op) or formula.op not in CONNECTIVES:
        if not _is_constant(formula):
            return columns[formula]
        return every_row if formula == Truth(True) or (isinstance(formula, Op) and formula.op == "=") else 0
    result, *rest = [_column(arg, columns, every_row) for arg in formula.args]
    if formula.op in ("not", "->", "<->"):
        result ^= every_row
    for column in rest:
        result = (
            result & column
            if formula.op == "and"
            else result | column
            if formula.op in ("or", "->")
            else result ^ column
        )
    return result


def unconcluded_demands(premise: Expr, span: Span, semantics: Semantics) -> Iterator[Finding]:
    """Warns where a premise needs a closed predicate to hold, but does not conclude it.

    `age >= 16 or Free` reads like a rule for `Free`. It is not one, so it is met by making the age 16 or more.
    """
    for rule in rules_of(premise):
        needed = [] if rule.subject or rule.is_converse else list(filter(semantics.closes, _demanded(rule.head)))
        if needed and not all(semantics.closes(each) or is_name(Apply(each)) for each in symbols_in([rule.formula])):
            name = needed[0].name
            message = (
                f"This premise does not conclude `{name}`, which is closed. "
                f"Where no rule gives `{name}`, the premise can only be met by forcing its other parts."
            )
            hint = f"To conclude it, write `CONDITION -> {name}`. For a constraint, write `not {name} -> …`."
            yield Finding("suspicious-formula", message, span, hint)
            return


def closed_twins(premise: Expr, semantics: Semantics) -> Iterator[tuple[Symbol, Symbol]]:
    """The predicates `P` and `Q` of each `P(…) <-> Q(…)` in a premise, where `Q` is closed. Either may be negated.

    Such a premise defines `P`, but its two sides look alike, so its author may have meant to define `Q`.
    """
    match premise:
        case Bind("forall", _, part) | Op("->", (_, part)):
            yield from closed_twins(part, semantics)
        case Op("and", parts):
            yield from (pair for part in parts for pair in closed_twins(part, semantics))
        case Op("<->", (Apply(left) | Op("not", (Apply(left),)), Apply(right) | Op("not", (Apply(right),)))):
            if left != right and semantics.closes(right):
                yield left, right


def _demanded(formula: Expr) -> Iterator[Symbol]:
    """The predicates that occur positively in a formula, and so can help it to be true by holding."""
    pending, seen = [formula], set()
    while pending:
        match part := outermost(pending.pop()):
            case Apply(symbol):
                yield symbol
            case Op("and" | "or") | Bind("forall" | "exists") if part not in seen:
                seen.add(part)
                pending += reversed(children(part))
