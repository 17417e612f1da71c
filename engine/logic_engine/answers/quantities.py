"""Answers `value`, `minimum`, `maximum` and `solutions`.

A value is an answer only with a situation that has it, and a proof that none has another.
"""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from logic_checker.formulas import FALSE, Apply, Op, Symbol, negation
from logic_checker.premises import Premise
from logic_checker.theory import Extreme, Question, Solutions, Theory, ValueOf, ValueText
from logic_engine.answers.extremes import Climb
from logic_engine.answers.term_values import TermValues
from logic_engine.evidence.results import Example, Result
from logic_engine.provers.choice import situation_finder
from logic_engine.provers.smt.prover import Z3Prover
from logic_engine.provers.smt.values import count_situations
from logic_engine.runtime.budget import Budget, GaveUpError

_FEW_VALUES = 5


def quantity(theory: Theory, question: Question, asks: ValueOf | Extreme | Solutions, budget: Budget) -> Result:
    name = question.label
    if isinstance(asks, Solutions):
        return _solutions(name, theory.counted(asks), theory.premises_for(question), budget)
    values = TermValues(name, asks.term, situation_finder(theory, question), budget)
    try:
        if not (first := values.example()):
            return values.contradictory()
        if isinstance(asks, Extreme):
            return Climb(values, asks, first, theory.premises_for(question)).result()
        return _individual(theory, values, first) if values.sort.is_open else _value(values, first)
    except GaveUpError as error:
        return Result(name, "undecided", doubt=str(error))


def _solutions(name: str, symbols: Sequence[Symbol], premises: Sequence[Premise], budget: Budget) -> Result:
    (first,) = Z3Prover(premises).prove([FALSE], budget.share(0.5))
    if first.status == "proved":
        return Result(name, ValueText("0"), premises=first.premises, conflict=first)
    number, reason = count_situations([each.formula for each in premises], symbols, budget.share(0.9))
    examples = (Example("", first.countermodel),) if first.countermodel else ()
    if reason:
        doubt = f"{reason}, and there are at least {number:,}" if number else reason
        return Result(name, "undecided", doubt=doubt, examples=examples)
    return Result(name, ValueText(str(number)), premises=tuple(premises), examples=examples)


def _value(values: TermValues, first: Example) -> Result:
    """Answers `value`: with the term's only value, or as `unknown` with a few of those that it can have."""

    def place(example: Example) -> int | Fraction:
        value = values.value_in(example)
        return [*(values.sort.members or ())].index(value) if isinstance(value, str) else value

    examples = [first]
    try:
        while len(examples) <= _FEW_VALUES:
            claim = Op("in" if examples[1:] else "=", (values.term, *map(values.literal, examples)))
            if other := values.example(negation(claim)):
                examples = sorted([*examples, other], key=place)
            elif examples[1:]:
                return replace(values.proved("unknown", claim, examples), has_every_value=True)
            else:
                return values.proved(ValueText(first.value), claim, examples)
    except GaveUpError as error:
        # Two values settle it, whatever others there are.
        if not examples[1:]:
            return Result(values.name, "undecided", doubt=str(error), examples=(first,))
    return Result(values.name, "unknown", examples=(examples[0], examples[-1]))


def _individual(theory: Theory, values: TermValues, first: Example) -> Result:
    """Answers `value` for a term of an open sort, which has one only where a constant is sure to denote it.

    A constant is not given as its own value, as in "`winner` is `winner`", unless the constants are all different.
    """
    names = map(Apply, theory.signature.constants(values.sort))
    examples: list[Example] = []
    for name in (name for name in names if name != values.term or values.sort in theory.named_sorts):
        claim, text = Op("=", (values.term, name)), name.symbol.name
        if not values.example(negation(claim)):
            return values.proved(ValueText(text), claim, [replace(first, value=text)])
        if len(examples) < 2 and (example := values.example(claim)):
            examples.append(replace(example, value=text))
    return Result(values.name, "unknown", examples=tuple(examples) or (first,))
