"""Guesses what the author of a wrong step meant. A guess is offered only after it was proved."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice
from typing import NamedTuple

from logic_checker import formulas
from logic_checker.formulas import FALSE, ORDERINGS, Apply, Bind, Expr, Op, negation, show
from logic_checker.premises import Premise
from logic_checker.rules import is_forward_rule
from logic_checker.theory import TypedStep
from logic_engine.plans.reasoner import Reasoner, is_step, step_labels

_MAX_GUESSES = 40
Rewrite = Callable[[Expr], Iterator[Expr]]


class Slip(NamedTuple):
    """The likely mistake in a wrong step, such as swapped arguments or a lost `not`.

    `remark` is a sentence for the author, and `meant` the formula that they probably meant, if there is one.
    """

    remark: str
    meant: Expr | None = None


def find_slip(
    reasoner: Reasoner, step: TypedStep, usable: Sequence[Premise], *, by_its_citations: bool = False
) -> Slip | None:
    """The likeliest mistake in a step that does not follow, or `None` if no guess can be proved.

    Guesses are tried first against what the step may use, since that is what its author had in mind, and then against
    the whole theory. With `by_its_citations`, only a formula whose proof needs all that the step cites is offered.
    """
    assert step.formula
    turned = [
        *_slips(step.formula, _swapped, "Its arguments are swapped: `{}` follows."),
        *_slips(step.formula, _converse, "It is the converse of `{}`, which follows."),
    ]
    opposite = Slip(f"Its opposite follows: `{show(negation(step.formula))}`.", negation(step.formula))
    signs = _slips(step.formula, _sign_changed, "A `not` is wrong: `{}` follows.")
    signs = [*(slip for slip in signs if slip.meant != opposite.meant), opposite]
    renamed = _slips(step.formula, _renaming(usable), "A name is wrong: what it cites gives `{}`.")

    def first_that_follows(slips: Sequence[Slip], using: Sequence[str] = ()) -> Slip | None:
        attempts = reasoner.attempts([slip.meant for slip in slips if slip.meant], usable)
        for slip, attempt in zip(slips, attempts, strict=True):
            if attempt.status == "proved" and {premise.label for premise in attempt.premises}.issuperset(using):
                return slip
        return None

    if by_its_citations:
        return first_that_follows([*turned, *signs], step.cites)
    return (
        first_that_follows(turned)
        or _backwards(reasoner, step.formula, usable)
        or first_that_follows(signs)
        or (first_that_follows(renamed, step.cites) if step.cites else None)
        or next((s for s in (*turned, opposite) if s.meant and reasoner.from_theory(s.meant).status == "proved"), None)
    )


def _slips(formula: Expr, rewrite: Rewrite, remark: str) -> list[Slip]:
    variants = dict.fromkeys(islice(_anywhere(formula, rewrite), _MAX_GUESSES))
    return [Slip(remark.format(show(variant)), variant) for variant in variants if variant != formula]


def _anywhere(expr: Expr, rewrite: Rewrite) -> Iterator[Expr]:
    """`expr` with one of its parts rewritten."""
    yield from rewrite(expr)
    parts = formulas.children(expr)
    for index, part in enumerate(parts):
        for variant in _anywhere(part, rewrite):
            whole = formulas.with_children(expr, [*parts[:index], variant, *parts[index + 1 :]])
            yield negation(variant) if isinstance(expr, Op) and expr.op == "not" else whole


def _application(symbol: formulas.Symbol, args: Sequence[Expr]) -> Iterator[Expr]:
    if len(args) == len(symbol.params) and all(map(formulas.fits, args, symbol.params)):
        yield Apply(symbol, tuple(args))


def _swapped(expr: Expr) -> Iterator[Expr]:
    if isinstance(expr, Op) and expr.op in ORDERINGS:
        yield Op(expr.op, expr.args[::-1])
    elif isinstance(expr, Apply):
        for first, second in combinations(range(len(expr.args)), 2):
            args = list(expr.args)
            args[first], args[second] = args[second], args[first]
            yield from _application(expr.symbol, args)


def _converse(expr: Expr) -> Iterator[Expr]:
    if isinstance(expr, Op) and expr.op == "->":
        yield Op("->", expr.args[::-1])


def _sign_changed(expr: Expr) -> Iterator[Expr]:
    if isinstance(expr, Apply) and expr.symbol.kind == "pred":
        yield negation(expr)


def _renaming(usable: Sequence[Premise]) -> Rewrite:
    """Puts a predicate or an individual that `usable` speaks of in the place of another."""
    symbols = formulas.symbols_in(premise.formula for premise in usable)
    individuals = [Apply(symbol) for symbol in symbols if symbol.kind in ("const", "member")]

    def renamed(expr: Expr) -> Iterator[Expr]:
        if isinstance(expr, Apply) and expr.symbol.kind == "pred":
            for index in range(len(expr.args)):
                for other in individuals:
                    yield from _application(expr.symbol, [*expr.args[:index], other, *expr.args[index + 1 :]])
            for predicate in (symbol for symbol in symbols if symbol.kind == "pred"):
                yield from _application(predicate, expr.args)

    return renamed


def _backwards(reasoner: Reasoner, goal: Expr, usable: Sequence[Premise]) -> Slip | None:
    """The slip of using a rule the wrong way round, if the step would follow with one of its rules turned."""
    is_classical = not reasoner.theory.semantics.fires_forwards
    turns = ((rule, turn) for rule in usable if is_classical or not is_step(rule) for turn in _turned(rule.formula))
    for rule, (how, formula) in islice(turns, _MAX_GUESSES):
        if is_classical or is_forward_rule(formula):
            turned = [replace(rule, formula=formula), *(premise for premise in usable if premise is not rule)]
            attempt, conflict = reasoner.attempts([goal, FALSE], turned)
            if attempt.status == "proved" and conflict.status == "unprovable":
                (label,) = step_labels([rule]) or [rule.label]
                return Slip(f"It needs the {how} of `{label}`, `{show(formula)}`, which is not given.")
    return None


def _turned(rule: Expr) -> Iterator[tuple[str, Expr]]:
    if isinstance(rule, Bind) and rule.op == "forall":
        yield from ((how, replace(rule, body=body)) for how, body in _turned(rule.body))
    elif isinstance(rule, Op) and rule.op == "->":
        body, head = rule.args
        yield "converse", Op("->", (head, body))
        # Under `classical` these two say nothing new, and so are never the ones that are named.
        yield "inverse", Op("->", (negation(body), negation(head)))
        yield "contrapositive", Op("->", (negation(head), negation(body)))
