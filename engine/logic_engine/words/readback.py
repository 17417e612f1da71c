"""Reads a typed formula back as English. Where English would leave the grouping open, parentheses settle it.

A formula with a symbol that has no natural English is left bare, in backticks.
"""

import re
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from logic_checker.arithmetic import negative
from logic_checker.built_ins import BuiltIn
from logic_checker.formulas import (
    Apply,
    Bind,
    Decimal,
    Expr,
    Number,
    Op,
    Truth,
    Var,
    conjunction,
    conjuncts,
    is_asking,
    show,
    sort_of,
    symbols_in,
    walk,
)
from logic_checker.sorts import DATE, INT, REAL, THING, Sort
from logic_checker.values import day_of, value_text
from logic_engine.words.names import spoken_words
from logic_engine.words.templates import filled, is_glossed, natural_template, negated

# What each comparison says where it holds, and where it does not.
_COMPARISONS = {
    "=": ("is", "is not"),
    "!=": ("is not", "is"),
    "<": ("is less than", "is not less than"),
    "<=": ("is at most", "is greater than"),
    ">": ("is greater than", "is not greater than"),
    ">=": ("is at least", "is less than"),
}
_DATE_COMPARISONS = _COMPARISONS | {
    "<": ("is before", "is on or after"),
    "<=": ("is on or before", "is after"),
    ">": ("is after", "is on or before"),
    ">=": ("is on or after", "is before"),
}
_FUNCTIONS = {
    "/": "{0} divided by {1}",
    "value": "what is {0}",
    "minimum": "what is the least that {0} can be",
    "maximum": "what is the most that {0} can be",
}
_PEOPLE = ("person", "people", "child", "boy", "girl", "man", "woman")


class _Reach(IntEnum):
    """How much of what stands beside it a clause could be taken to cover."""

    SIMPLE = 0
    # Joined by `and` or `or`.
    LIST = 1
    # A condition, a quantifier or "it is not the case that", which run on to the right.
    OPEN = 2


class _Clause(NamedTuple):
    text: str
    reach: _Reach = _Reach.SIMPLE

    def within(self, most: _Reach) -> str:
        """The text, in parentheses if it reaches further than `most`."""
        return self.text if self.reach <= most else f"({self.text})"


def comparing_verb(op: str, left: Expr, holds: bool) -> str:
    """What a comparison or its denial says of its `left` side, such as "is less than", or "is before" of a date."""
    return (_DATE_COMPARISONS if sort_of(left) == DATE else _COMPARISONS)[op][not holds]


def has_words(formula: Expr) -> bool:
    """Whether the formula reads as English. Bare names do not: "Ferret is Cleo" says less than `ferret = cleo`."""
    symbols = symbols_in([formula])
    has_phrase = not symbols or any(symbol.params or is_glossed(symbol) for symbol in symbols)
    return has_phrase and all(map(natural_template, symbols))


def read_back(formula: Expr) -> str:
    """The formula as an English sentence, or else as itself. Use it where the formula is not shown too."""
    return english_beside(formula) or _bare(formula)


def read_back_all(formulas: Sequence[Expr]) -> str:
    """A sentence for each formula, or their conjunction as a formula if they do not all read as English."""
    return " ".join(map(read_back, formulas)) if all(map(has_words, formulas)) else _bare(conjunction(formulas))


def english_beside(formula: Expr) -> str:
    """The formula as a sentence or a question, or else nothing. Use it where the formula is shown too."""
    if not has_words(formula):
        return ""
    text = clause(formula)
    first = re.search(r"\w+", text)
    if first and not any(isinstance(node, Var) and node.name == first[0] for node in walk(formula)):
        text = text[: first.start()] + text[first.start()].upper() + text[first.start() + 1 :]
    return text + ("?" if is_asking(formula) else ".")


def clause(formula: Expr) -> str:
    """As `read_back`, with no capital and no full stop, to stand inside another sentence."""
    return _clause(formula).text if has_words(formula) else _bare(formula)


def _bare(formula: Expr) -> str:
    match formula:
        case Op("not", (Op("=", sides),)):
            formula = Op("!=", sides)
    return f"`{show(formula)}`"


def _clause(formula: Expr, holds: bool = True) -> _Clause:
    """The formula as a clause, or its negation if `holds` is false."""
    match formula:
        case Op("not", (inner,)) if holds:
            return _clause(inner, holds=False)
        case Truth(value):
            return _Clause("truth holds" if value == holds else "a contradiction holds")
        case Apply(symbol, args):
            if template := natural_template(symbol) if holds else negated(natural_template(symbol)):
                reach = _Reach.OPEN if re.search(r"\b(and|or|if|but)\b", symbol.gloss) else _Reach.SIMPLE
                return _Clause(filled(template, [operand(arg) for arg in args]), reach)
        case Op(op, (left, right)) if op in _COMPARISONS:
            return _Clause(f"{_side(left)} {comparing_verb(op, left, holds)} {_side(right)}")
        case Op("in", (subject, one, other)):
            either, otherwise = ("either", "or") if holds else ("neither", "nor")
            return _Clause(f"{_side(subject)} is {either} {operand(one)} {otherwise} {operand(other)}")
        case Op("in", (subject, *members)):
            listed = series([operand(member) for member in members], "or")
            return _Clause(f"{_side(subject)} is {'' if holds else 'not '}{listed}")
        case Op("distinct", terms):
            listed = series([operand(each) for each in terms], "and")
            return _Clause(f"{listed} are {'' if holds else 'not '}{'all ' * (len(terms) > 2)}different")
        case Op("possible" | "necessary" as mode, (inner,)):
            that = _clause(inner).within(_Reach.SIMPLE)
            verb = {"possible": ("could", "cannot"), "necessary": ("must", "need not")}[mode][not holds]
            return _Clause(f"it {verb} be that {that}", _Reach.OPEN)
        case Bind("forall" | "exists", (variable,), body) if short := _short_form(formula.op, variable, body, holds):
            return short
        case Op() if holds:
            return _compound(formula)
        case Bind() if holds:
            return _quantified(formula)
    return _Clause(f"it is not the case that {_clause(formula).within(_Reach.SIMPLE)}", _Reach.OPEN)


def _compound(formula: Op) -> _Clause:
    if formula.op not in ("and", "or", "xor", "->", "<->"):
        return _Clause(_term(formula))
    parts = [_clause(arg) for arg in formula.args]
    if formula.op == "->":
        return _Clause(f"if {parts[0].within(_Reach.LIST)}, then {parts[1].within(_Reach.LIST)}", _Reach.OPEN)
    texts = [part.within(_Reach.SIMPLE) for part in parts]
    if formula.op == "<->":
        return _Clause(" if and only if ".join(texts), _Reach.OPEN)
    if formula.op != "xor":
        return _Clause(series(texts, formula.op), _Reach.LIST)
    if len(texts) == 2:
        return _Clause(f"either {texts[0]} or {texts[1]}, but not both", _Reach.OPEN)
    return _Clause(f"an odd number of these hold: {'; '.join(texts)}", _Reach.OPEN)


def _quantified(bind: Bind) -> _Clause:
    if bind.op in ("count", "sum", "min", "max"):
        return _Clause(_term(bind))
    if bind.op == "distinct":
        return _Clause(f"{_side(bind.body)} is different for {_each('each', bind.variables)}", _Reach.OPEN)
    body = _clause(bind.body).text
    if bind.op == "which":
        return _Clause(f"for {_each('which', bind.variables)} is it true that {body}", _Reach.OPEN)
    return _Clause(f"for {_each('every' if bind.op == 'forall' else 'some', bind.variables)}, {body}", _Reach.OPEN)


def _short_form(quantifier: str, variable: Var, body: Expr, holds: bool) -> _Clause | None:
    """A quantified formula without its variable, as in "every person who is smart is patient".

    It gives nothing unless the variable is the subject of each clause.
    """
    restriction = ""
    if quantifier == "forall" and isinstance(body, Op) and body.op == "->":
        if not (condition := _said_of(variable, body.args[0])):
            return None
        restriction = f" {'who' if noun(variable.sort) in _PEOPLE else 'that'} {condition}"
        body = body.args[1]
    determiner = "every" if quantifier == "forall" else "some" if holds else "no"
    # "Everything is not red" can be read in two ways, and "nothing is red" in one.
    if quantifier == "forall" and holds and isinstance(body, Op) and body.op == "not":
        determiner, body = "no", body.args[0]
    if not (said := _said_of(variable, body)) or (determiner != "some" and re.search(r"\b(not|cannot)\b", said)):
        return None
    subject = f"{determiner}thing" if variable.sort == THING else f"{determiner} {noun(variable.sort)}"
    text = f"{'not ' if quantifier == 'forall' and not holds else ''}{subject}{restriction} {said}"
    return _Clause(text, _Reach.OPEN if " and " in said else _Reach.SIMPLE)


def _said_of(subject: Var, formula: Expr) -> str:
    """The parts of a conjunction as verb phrases, or nothing unless `subject` starts each and appears nowhere else."""
    phrases = []
    for literal in conjuncts(formula):
        atom = literal.args[0] if isinstance(literal, Op) and literal.op == "not" else literal
        if not isinstance(atom, Apply) or sum(node == subject for node in walk(atom)) != 1 or subject not in atom.args:
            return ""
        slot = f"{{{atom.args.index(subject) + 1}}}"
        template = natural_template(atom.symbol)
        # A gloss that can be negated in place is a plain subject and verb.
        if not (denial := negated(template)) or not template.startswith(f"{slot} ") or template.count(slot) > 1:
            return ""
        phrase = (template if atom is literal else denial).removeprefix(f"{slot} ")
        phrases.append(filled(phrase, [operand(arg) for arg in atom.args]))
    return series(phrases, "and")


def _each(determiner: str, variables: Sequence[Var]) -> str:
    return series([f"{determiner} {noun(variable.sort)} {variable.name}" for variable in variables], "and")


def noun(sort: Sort) -> str:
    """What one member of the sort is called."""
    return "integer" if sort == INT else "number" if sort == REAL else " ".join(spoken_words(sort.name))


def series(items: Sequence[str], word: str) -> str:
    """The items with commas between them, and `word` before the last."""
    if len(items) <= 2:
        return f" {word} ".join(items)
    return f"{', '.join(items[:-1])}, {word} {items[-1]}"


def operand(term: Expr) -> str:
    """A term in English, in parentheses unless it is simple."""
    is_simple = isinstance(term, Var | Number | Decimal | Apply) or day_of(term) is not None
    return _term(term) if is_simple else f"({_term(term)})"


def _side(term: Expr) -> str:
    """One side of a comparison. Only a term that ends in a clause could swallow the verb."""
    is_open = isinstance(term, Bind) or (isinstance(term, Op) and (term.op == "if" or term.source))
    return operand(term) if is_open else _term(term)


def _term(term: Expr) -> str:
    match term:
        case Op(source=Bind() as source):
            return _term(source)
        case Var(name):
            return name
        case Number(value):
            return str(value)
        case Decimal():
            return show(term)
        case Op() if (day := day_of(term)) is not None:
            return value_text(DATE, day)
        case Op(op, args) if isinstance(op, BuiltIn) or op in _FUNCTIONS:
            template = op.definition.english if isinstance(op, BuiltIn) else _FUNCTIONS[op]
            return template.format(*map(operand, args), all=series([*map(operand, args)], "and"))
        case Apply(symbol, args):
            return filled(natural_template(symbol), [operand(arg) for arg in args])
        case Op("solutions", names):
            listed = series([" ".join(spoken_words(symbol.name)) for symbol in symbols_in(names)], "and")
            return f"how many solutions are there{listed and f' for {listed}'}"
        case Op("+", (first, *rest)):
            return " ".join([operand(first), *map(_addend, rest)])
        case Op("*", factors):
            return " times ".join(map(operand, factors))
        case Op("neg" | "abs" | "ord" as op, (inner,)):
            return {"neg": "minus ", "abs": "the absolute value of ", "ord": "the position of "}[op] + operand(inner)
        case Op("if", (condition, then, otherwise)):
            return f"{operand(then)} if {_clause(condition).within(_Reach.LIST)}, otherwise {operand(otherwise)}"
        case Bind("count", variables, body):
            return f"the number of ways to pick {_each('one', variables)} so that {_clause(body).text}"
        case Bind("sum", variables, body):
            return f"the sum of {operand(body)} over {_each('every', variables)}"
        case Bind("min" | "max" as op, variables, body):
            return f"the {'least' if op == 'min' else 'greatest'} of {operand(body)} over {_each('every', variables)}"
    return _clause(term).text


def _addend(term: Expr) -> str:
    if isinstance(term, Number | Decimal) and term.value < 0:
        return f"minus {show(negative(term))}"
    return f"minus {operand(term.args[0])}" if isinstance(term, Op) and term.op == "neg" else f"plus {operand(term)}"
