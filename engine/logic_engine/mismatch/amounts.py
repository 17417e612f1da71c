"""Evidence of a mismatch in a sentence's numbers and comparisons."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from logic_checker.calendar import day_number
from logic_checker.formulas import ORDERINGS, Apply, Decimal, Expr, Number, Op, children, show, sort_of, walk
from logic_checker.sorts import DATE, REAL
from logic_checker.values import day_of, value_term, value_text
from logic_engine.mismatch.pairs import Doubt, Pair, operators_in, places_of, replaced, said_of
from logic_engine.mismatch.quantities import TIME_UNITS, Quantity, quantities_in
from logic_engine.mismatch.sameness import MIRRORED
from logic_engine.words.matching import NEGATIVE, Wording

_COMPARATIVE = re.compile(
    r"\b(?P<word>(?P<more>more|greater|larger|bigger|higher|later)|less|fewer|smaller|lower|earlier)"
    r" (?:numbered )?(?:(?P<what>\w+) )?(?:number )?than\b"
)
# The highest of each of these is often number 1.
_RANKS = r"(?:rank|place|position|standing|seed|priorit|grade|class|tier|division|level|finish|prize|order)\w*"

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_DAY, _MONTH, _YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?", r"(?P<year>\d{4})"
# 3/4/2027 is read in two ways, and so not at all.
_FORMS = (rf"{_YEAR}-(?P<month>\d\d)-{_DAY}", rf"{_DAY} (?:of )?{_MONTH},? {_YEAR}", rf"{_MONTH} {_DAY},? {_YEAR}")


class _Limit(NamedTuple):
    """A comparison with a number, as if the number stood on the right."""

    node: Op
    term: Expr
    op: str
    number: Fraction | int


def amount_doubts(pair: Pair) -> Iterator[Doubt]:
    quantities = quantities_in(pair.english)
    for quantity in quantities:
        yield from _bound(pair, quantity, quantities)
    yield from _numbers(pair, quantities)
    yield from date_doubts(pair)
    yield from _comparison(pair)


def converts_a_unit(pair: Pair) -> bool:
    """Whether the formula has an amount in another unit, as `days > 14` has for "more than 2 weeks"."""
    written, names = _written(pair), _names(pair)
    return any(each.value not in written and each.renderings(names) & written for each in quantities_in(pair.english))


def _written(pair: Pair) -> set[Fraction | int]:
    return set(_numbers_in(pair.formula))


def _numbers_in(expr: Expr) -> Iterator[Fraction | int]:
    """The absolute value of each number in `expr`, apart from those that make up a date."""
    if isinstance(expr, Number | Decimal):
        yield abs(Fraction(expr.value))
    elif day_of(expr) is None:
        yield from (number for child in children(expr) for number in _numbers_in(child))


def _names(pair: Pair) -> Wording:
    """The words for the formula's amounts. If one of these names no unit of time, it may be counted in any."""
    names = [said_of(each) for each in pair.symbols if each.result.is_number]
    is_open = not all(Wording(name).has("|".join(TIME_UNITS)) for name in names)
    return Wording(" ".join([*names, *(TIME_UNITS if is_open else ())]))


def _is_plain(pair: Pair, english: str) -> bool:
    """Whether nothing on either side can turn a comparison round, as a contrapositive does."""
    wording, operators = Wording(english), operators_in(pair.formula)
    # `Eligible` may stand for the opposite of a word, such as "barred".
    is_turned = any(not wording.places(said_of(each)) for each in pair.symbols if each.kind == "pred")
    is_turned |= wording.has(f"{NEGATIVE}|unless|except|otherwise|else|only|without")
    return not is_turned and operators.isdisjoint(("not", "xor", "if")) and ("or" not in operators or wording.has("or"))


def _limits(formula: Expr) -> Iterator[_Limit]:
    for node in walk(formula):
        match node:
            case Op(op, (term, Number(number) | Decimal(number))) if op in ORDERINGS:
                yield _Limit(node, term, op, number)
            case Op(op, (Number(number) | Decimal(number), term)) if op in ORDERINGS:
                yield _Limit(node, term, MIRRORED[op], number)


def _cut(term: Expr, op: str, number: Fraction | int) -> tuple[Fraction | int, bool]:
    """Where a comparison divides the number line: the start of the upper side, and whether that is left out of it.

    A comparison and its negation have the same cut.
    """
    is_past = op in (">", "<=")
    if sort_of(term).is_integer:
        return math.floor(number) + 1 if is_past else math.ceil(number), False
    return number, is_past


def _bound(pair: Pair, quantity: Quantity, quantities: list[Quantity]) -> Iterator[Doubt]:
    """Doubts a comparison that points another way, or has another limit, than a bound such as "at least 18"."""
    if not (bound := quantity.bound):
        return
    names = _names(pair)
    others = {amount for each in quantities if each.value != quantity.value for amount in each.amounts(names)}
    near = [
        (limit, amount)
        for limit in _limits(pair.formula)
        for amount in sorted(quantity.amounts(names), key=lambda amount: abs(amount - quantity.value))
        if limit.number == amount or (abs(limit.number - amount) == 1 and limit.number not in others)
    ]
    is_plain = _is_plain(pair, pair.english.replace(quantity.text, ""))

    def agrees(limit: _Limit, amount: Fraction) -> bool:
        is_cut_alike = _cut(limit.term, limit.op, limit.number) == _cut(limit.term, bound, amount)
        if limit.op[0] == bound[0]:
            return is_cut_alike or quantity.is_loose
        return is_cut_alike and not is_plain

    if near and not any(agrees(*each) for each in near):
        limit, amount = near[0]
        message = f"The English says “{quantity.text}”; the formula says `{show(limit.node)}`."
        hint = "They differ at the limit itself." if limit.op[0] == bound[0] else "Check which way it points."
        said = Op(bound, (limit.term, value_term(REAL, amount)))
        yield Doubt("comparison", pair, message, hint, replaced(pair.formula, limit.node, said) if is_plain else None)


def _numbers(pair: Pair, quantities: list[Quantity]) -> Iterator[Doubt]:
    """Doubts a formula that lacks some of the English's numbers and has as many others.

    A bound may be off by one, since `> 17` says `>= 18`.
    """
    written, names, limits = _written(pair), _names(pair), {limit.number for limit in _limits(pair.formula)}
    named = {int(digits) for each in pair.symbols for digits in re.findall(r"\d{1,24}", said_of(each))}
    slack: tuple[int, ...] = (0,) if operators_in(pair.formula).isdisjoint(ORDERINGS) else (-1, 0, 1)
    # With two houses between them, two houses are three apart.
    slack += (1,) if pair.wording.has(r"between|separat\w+") else ()
    renderings = {each: {n + by for n in each.renderings(names) for by in slack} for each in quantities}
    # Small numbers also do a formula's own counting, and 100 is in any calculation with per cent.
    own: set[Fraction | int] = {0, 1, 2}
    own -= limits if any(each.bound for each in quantities) else set()
    own |= {100} if any(each.unit == "percent" for each in quantities) else set()
    present = (written - own) | named
    lost = [each for each in quantities if written.isdisjoint(each.amounts(names)) and not renderings[each] & present]
    added = sorted(written.difference(own, *renderings.values()))
    if lost and len(lost) == len(added):
        said = " and ".join(f"“{each.said}”" for each in lost)
        numbers = " and ".join(value_text(REAL, number) for number in added)
        yield Doubt("number", pair, f"The English has {said} where the formula has {numbers}.")


def _comparison(pair: Pair) -> Iterator[Doubt]:
    """Doubts a comparison of two amounts, as in "Ann earns more than Bob", that the formula has the other way round.

    A word such as "lower", or an amount of a closed sort, counts only if the sentence names what is compared, as in
    "has a lower stall than". Ranks may be counted from either end, so they are left out.
    """
    wording = pair.wording
    comparisons = [node for node in walk(pair.formula) if isinstance(node, Op) and node.op in ORDERINGS]
    phrases = list(_COMPARATIVE.finditer(wording.text))
    if not (len(comparisons) == len(phrases) == 1 and _is_plain(pair, pair.english)):
        return
    (node,), (phrase,) = comparisons, phrases
    if phrase["what"] and not _names(pair).spells(phrase["what"]):
        return
    is_of_place = phrase["word"] in ("higher", "lower", "later", "earlier")
    if (is_of_place or any(sort_of(side).is_closed for side in node.args)) and not _counts_upwards(node, wording):
        return
    than = wording.text[: phrase.end()].count(" ")
    left, right = (places_of(wording, side) for side in node.args)
    first, second = left - right, right - left
    if first and second and (max(first) < than < min(second) or max(second) < than < min(first)):
        is_first_greater = bool(phrase["more"]) == (max(first) < than)
        if is_first_greater != (node.op[0] == ">"):
            message = f"The English says “{phrase[0]}”; `{show(node)}` has it the other way round."
            yield Doubt("comparison", pair, message, "", replaced(pair.formula, node, Op(MIRRORED[node.op], node.args)))


def _counts_upwards(comparison: Op, wording: Wording) -> bool:
    """Whether both sides are one function that the sentence names, with no sign that it is counted from the top."""
    match comparison.args:
        case (Apply(amount), Apply(other)) if amount == other and wording.spells(amount.name):
            described = Wording(f"{said_of(amount)} {amount.result.name}")
            return not described.has(f"{_RANKS}|1|first|from|top")
    return False


def date_doubts(pair: Pair) -> Iterator[Doubt]:
    """Doubts a formula that has another date in the place of one in the English.

    A bound may be off by a day, since "after the 19th" says "from the 20th".
    """
    written = {day: node for node in walk(pair.formula) if (day := day_of(node)) is not None}
    said = dict(_dates_in(pair.english)) if written else {}
    slack = 0 if operators_in(pair.formula).isdisjoint(ORDERINGS) else 1
    lost = [day for day in said if all(abs(day - other) > slack for other in written)]
    added = [node for day, node in written.items() if all(abs(day - other) > slack for other in said)]
    if len(lost) == len(added) == 1:
        message = f"The English has “{said[lost[0]]}” where the formula has `{show(added[0])}`."
        yield Doubt("number", pair, message, "", replaced(pair.formula, added[0], value_term(DATE, lost[0])))


def _dates_in(english: str) -> Iterator[tuple[int, str]]:
    for form in _FORMS:
        for found in re.finditer(rf"\b{form}\b", english, re.IGNORECASE):
            month = found["month"].lower()
            with suppress(ValueError):
                number = int(month) if month.isdigit() else _MONTHS.index(month) + 1
                yield day_number(int(found["year"]), number, int(found["day"])), found[0]
