"""Rules that fire forwards, said with closed predicates: `P` is that `P` is derived, and its denial that `not P` is."""

from dataclasses import replace

from logic_checker import formulas
from logic_checker.conclusions import Shape, for_all, implication
from logic_checker.diagnostics import Source
from logic_checker.formulas import Apply, Bind, Expr, Op, Symbol, conjunction, negation
from logic_checker.normal import outermost
from logic_checker.premises import Premise
from logic_checker.rules import as_rules
from logic_checker.theory import Theory
from logic_grammar.text import Span

# No name in a file has a backtick.
_DENIED = "`not "


def denial(predicate: Symbol) -> Symbol:
    return replace(predicate, name=_DENIED + predicate.name)


def plain(symbol: Symbol) -> Symbol:
    """The file's own, whether this is that or its denial."""
    return replace(symbol, name=symbol.name.removeprefix(_DENIED))


def spoken(literal: Expr) -> Expr:
    """As the file would say it."""
    if isinstance(literal, Apply) and literal.symbol.name.startswith(_DENIED):
        return negation(Apply(plain(literal.symbol), literal.args))
    return literal


def retold(closing: Premise) -> Premise:
    """A premise that says what is closed, as it reads where predicates are derived."""
    name = closing.label.removeprefix("closed ").replace("`", "")
    return replace(closing, label=f"only {name}", english=f"`{name}` is derived only where a premise concludes it.")


def signed(theory: Theory) -> Theory:
    # No statement closes these, so they have no place.
    place, symbols = Source("", "").place(Span(0, 0)), theory.signature.symbols.values()
    closed = {each: place for symbol in symbols if symbol.kind == "pred" for each in (symbol, denial(symbol))}
    named = {symbol.result: place for symbol in symbols if symbol.kind == "const"}
    premises = tuple(map(_signed_premise, theory.premises))
    questions = tuple(replace(each, givens=tuple(map(_signed_premise, each.givens))) for each in theory.questions)
    return replace(theory, premises=premises, questions=questions, closed=closed, named_sorts=named)


def _signed_premise(premise: Premise) -> Premise:
    rules = as_rules(premise.formula)
    cases = [Shape(rule.variables, derived(rule.body), [derived(head)]) for rule in rules for head in rule.head]
    formula = conjunction(for_all(case.variables, implication(case.condition, case.heads[0])) for case in cases)
    return replace(premise, formula=formula, cases=tuple(cases), written=premise.formula)


def derived(formula: Expr) -> Expr:
    match formula := outermost(formula):
        case Op("not", (Apply(symbol, args),)):
            return Apply(denial(symbol), args)
        case Op("and" | "or") | Bind():
            return formulas.with_children(formula, [derived(child) for child in formulas.children(formula)])
    return formula
