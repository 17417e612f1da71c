"""Predicates of amount and of order: "at least 18", "older than Ann", "second from the left"."""

from collections.abc import Iterator
from functools import partial

from logic_engine.english import concepts
from logic_engine.english.lexicon import UNITS
from logic_engine.english.parsing import costs
from logic_engine.english.parsing.chart import Chart, Found, rule
from logic_engine.english.parsing.coordination import coordinated
from logic_engine.english.parsing.costs import ORDER_OR_AMOUNT
from logic_engine.english.parsing.groups import groups_at, is_adjective
from logic_engine.english.parsing.nouns import phrases_at, simple_phrases_at
from logic_engine.english.scales import MEASURING_VERBS, UNSPECIFIED, Direction, direction_of, is_graded, is_place_word
from logic_engine.english.tree import (
    Amount,
    HowMuch,
    Joined,
    Measured,
    Named,
    Not,
    Placed,
    Predicate,
    Role,
    Simple,
    Tensed,
)
from logic_engine.words.morphology import graded, singular
from logic_engine.words.numbers import ordinal
from logic_grammar.syntax import Operator

_ANY_WAY = Direction(UNSPECIFIED, True)
_SIDES = ("left", "right", "north", "south", "east", "west")


@rule
def comparatives_at(chart: Chart, at: int, verb: str) -> Found[Predicate]:
    """The comparisons and places that may follow `verb`, which is empty for "be"."""
    if verb:
        yield from coordinated(chart, at, lambda start: _amounts(chart, start, verb))
    else:
        yield from _amounts_of_subject(chart, at)
    yield from _relative_places(chart, at, verb)
    yield from _ranks(chart, at, verb)


def _amounts_of_subject(chart: Chart, at: int) -> Found[Predicate]:
    """The amounts that may follow "is": "over 18", "2 meters tall", "between 20 and 30"."""
    start = chart.skip(at, "aged")
    for (op, value), end in chart.bounds(start):
        compared = partial(Measured, op=op, other=Amount(value), is_loose=end == start + 1 and value > 0)
        yield compared(None, cost=ORDER_OR_AMOUNT), end
        if (unit := singular(chart.words[end])) in UNITS:
            if unit != "year":
                yield compared(None, unit=unit, cost=ORDER_OR_AMOUNT), end + 1
            for word, last in _dimensions(chart, end + 1):
                scale, _, sense = direction_of(word)
                measure = concepts.attribute([scale.name if scale.has_amounts else word])
                yield compared(measure, unit=unit, sense=sense, cost=ORDER_OR_AMOUNT), last
                for ending, wider in (("or older", ">="), ("or younger", "<=")):
                    for final in chart.after(last, ending) if op == "=" else ():
                        yield Measured(measure, ">=" if wider == ">=" else "<=", Amount(value), unit), final
    low, high = chart.amount(at + 1), chart.amount(at + 3)
    if chart.words[at] == "between" and chart.words[at + 2] == "and" and low is not None and high is not None:
        ends = Measured(None, ">=", Amount(low)), Measured(None, "<=", Amount(high))
        yield Joined("and", ends, True, cost=2 * ORDER_OR_AMOUNT), at + 4
    for op, start in chart.comparisons(at):
        if chart.words[at] not in ("over", "above", "under", "below"):
            for other, end in simple_phrases_at(chart, start, False):
                if isinstance(other, Role | Named):
                    yield Measured(None, op, other, cost=ORDER_OR_AMOUNT), end


def _dimensions(chart: Chart, at: int) -> Found[str]:
    """The adjective after a unit, as in "5 years old"."""
    yield from (("old", end) for end in chart.after(at, "of age"))
    if chart.is_content(at) and is_adjective(chart.words[at]) and direction_of(chart.words[at]).is_upward:
        yield chart.words[at], at + 1


def _measure(verb: str, *counted: str) -> concepts.Concept:
    """The amount that a verb gives: a price for "cost", or a number of cats for "have" with "cats"."""
    if verb in MEASURING_VERBS and not counted:
        return concepts.attribute([direction_of(MEASURING_VERBS[verb]).scale.name])
    return concepts.attribute([verb, *counted], "measure")


def value_questions(chart: Chart) -> Found[Simple]:
    """Questions such as "How old is Ann?", "How much does it cost?" and "How many cats does Ann have?"."""
    words, last = chart.words, chart.size - 1
    if words[0] == "how" and words[2] in ("is", "was") and (words[1] == "much" or is_graded(words[1])):
        measure = concepts.attribute([direction_of("expensive" if words[1] == "much" else words[1]).scale.name])
        for subject, end in simple_phrases_at(chart, 3, True):
            yield Simple(subject, Tensed("present" if words[2] == "is" else "past", HowMuch(measure))), end
    for start in chart.after(0, "how much", "how many", "what"):
        at = next((at for at in range(start, last) if words[at] in ("does", "do", "did")), last)
        is_unit = singular(words[start]) in UNITS and at == start + 1 and words[last] != "have"
        if chart.is_content(last) or words[last] == "have":
            asked = HowMuch(_measure(words[last], *words[start + is_unit : at]), singular(words[start]) * is_unit)
            for subject, end in simple_phrases_at(chart, at + 1, True):
                if end == last and (words[0] == "how" or (at == start and words[last] in MEASURING_VERBS)):
                    yield Simple(subject, Tensed("past" if words[at] == "did" else "present", asked)), chart.size


def _amounts(chart: Chart, at: int, verb: str) -> Found[Predicate]:
    """The amounts that may follow a verb other than "be": "5 dollars", "3 cats", "more than Ann"."""
    measure = partial(_measure, verb)
    for (op, value), end in chart.bounds(at):
        compared = partial(Measured, op=op, other=Amount(value), is_loose=end == at + 1 and value > 0)
        if (unit := singular(chart.words[end])) in UNITS and verb != "have":
            yield compared(measure(), unit=unit, cost=ORDER_OR_AMOUNT), end + 1
            continue
        yield compared(measure(), cost=ORDER_OR_AMOUNT), end
        for group in groups_at(chart, end) if (op, value) != (">=", 1) else ():
            if group.is_plural or value == 1:
                yield compared(measure(*chart.words[end : group.end])), group.end
    if chart.words[at] in ("more", "less", "fewer") and verb not in MEASURING_VERBS:
        op = ">" if chart.words[at] == "more" else "<"
        for middle in (
            at + 1,
            *(group.end for group in groups_at(chart, at + 1) if group.nominal.cost <= costs.NOUN_IN_COMPOUND),
        ):
            for start in chart.after(middle, "than"):
                for other, end in simple_phrases_at(chart, start, False):
                    if chart.amount(start) is None:
                        yield (
                            Measured(measure(*chart.words[at + 1 : middle]), op, other, cost=costs.AMOUNT_OF_ANOTHER),
                            end,
                        )


def _graded(chart: Chart, at: int, verb: str, is_superlative: bool) -> Found[Direction]:
    """The direction of "older", "less expensive" or, after "costs", "more"; or that of their superlatives."""
    word, following = chart.words[at : at + 2]
    more, less = ("most", "least") if is_superlative else ("more", "less")
    if word in (more, less):
        if verb in MEASURING_VERBS:
            direction, end = direction_of(MEASURING_VERBS[verb]), at + 1
        elif chart.is_content(at + 1) and is_adjective(following):
            direction, end = direction_of(following, verb), at + 2
        else:
            return
        yield direction if word == more else direction.reversed, end
    elif chart.is_content(at) and word != "greater" and (adjective := graded(word, "est" if is_superlative else "er")):
        yield direction_of(adjective, verb), at + 1


def _relative_places(chart: Chart, at: int, verb: str) -> Found[Predicate]:
    """Places relative to others: "older than Ann", "as tall as Ann", "left of Ann", "between Ann and Bob"."""
    for direction, middle in _graded(chart, at, verb, False):
        for start in chart.after(middle, "than"):
            yield from _than(chart, direction, start)
    for direction, middle in _graded(chart, at + 1, verb, False) if chart.words[at] == "no" and not verb else ():
        for start in chart.after(middle, "than"):
            yield from ((Not(predicate), end) for predicate, end in _than(chart, direction, start))
    for start in chart.after(at, "as", "at least as"):
        if chart.is_content(start) and chart.words[start + 1] == "as":
            direction = direction_of(chart.words[start], verb)
            for other, end in phrases_at(chart, start + 2, False):
                yield Placed("level" if start == at + 1 else "at least", direction, (other,)), end
    for steps, middle in _distances(chart, at):
        for word, start in _place_prepositions(chart, middle):
            for other, end in phrases_at(chart, start, False):
                if not isinstance(other, Amount):
                    yield Placed("beyond", direction_of(word, verb), (other,), steps, cost=ORDER_OR_AMOUNT), end
    for start in chart.after(chart.skip(at, "immediately", "directly", "right"), "next to", "adjacent to", "beside"):
        for other, end in phrases_at(chart, start, False):
            yield Placed("next", _ANY_WAY, (other,), cost=ORDER_OR_AMOUNT), end
    for start in chart.after(at, "between", "somewhere between"):
        for pair, end in phrases_at(chart, start, False):
            if isinstance(pair, Joined) and pair.conjunction == "and" and len(pair.parts) == 2:
                yield Placed("between", _ANY_WAY, pair.parts, cost=ORDER_OR_AMOUNT), end


def _than(chart: Chart, direction: Direction, at: int) -> Found[Predicate]:
    """What follows "than": another thing, which gives a place, or a number, which gives an amount."""
    for other, end in phrases_at(chart, at, False):
        if not isinstance(other, Amount):
            yield Placed("beyond", direction, (other,), cost=ORDER_OR_AMOUNT), chart.skip(end, "is", "are", "does")
            continue
        op: Operator = ">" if direction.is_upward else "<"
        is_plain = direction.scale.name in ("size", "level") and not direction.scale.verb
        measure = None if is_plain else concepts.attribute([*direction.scale.verb.split(), direction.scale.name])
        unit = singular(chart.words[end]) if singular(chart.words[end]) in UNITS else ""
        last = chart.skip(end + 1, "old") if unit else end
        yield Measured(measure, op, other, unit, direction.sense, cost=ORDER_OR_AMOUNT), last


def _distances(chart: Chart, at: int) -> Found[int]:
    """How many places apart two things are said to be, or 0 if any distance will do."""
    yield 0, chart.skip(at, "somewhere")
    yield from ((1, end) for end in chart.after(at, "immediately", "directly", "just", "right"))
    start = chart.skip(at, "exactly")
    if (steps := chart.number(start)) and singular(chart.words[start + 1]) in ("place", "position", "seat", "spot"):
        yield steps, start + 2


def _place_prepositions(chart: Chart, at: int) -> Found[str]:
    start = chart.skip(at, "to the", "on the")
    if chart.words[start] in _SIDES and chart.words[start + 1] == "of":
        yield chart.words[start], start + 2
    if chart.words[at] in ("above", "below", "beneath", "before", "after", "behind"):
        yield chart.words[at], at + 1
    yield from (("ahead", end) for end in chart.after(at, "ahead of", "in front of"))


def _ranks(chart: Chart, at: int, verb: str) -> Found[Predicate]:
    """Places that are counted from an end, such as "the oldest" and "second from the left"."""
    for end in chart.after(at, "in the middle", "in the center", "in the centre", "the middle one"):
        yield Placed("middle", _ANY_WAY, cost=ORDER_OR_AMOUNT), end
    for start in chart.after(at, "on the far", "at the far", "at the", "on the"):
        word = chart.words[start]
        ends = chart.after(start + 1, "end") if word in _SIDES and start == at + 2 else (start + 1,)
        if word in (*_SIDES, "top", "bottom", "front", "back"):
            yield from ((Placed("rank", direction_of(word, verb), (), 1, cost=ORDER_OR_AMOUNT), end) for end in ends)
    start = chart.skip(at, "the", "in", "in the")
    for direction, steps, end in _counted_from(chart, start, verb):
        yield Placed("rank", direction, (), steps, cost=ORDER_OR_AMOUNT), end
        for last in chart.after(end, "place", "position", "one", "in line"):
            yield Placed("rank", direction, (), steps, cost=ORDER_OR_AMOUNT), last
        for group in groups_at(chart, end) if chart.words[at] == "the" else ():
            if not group.nominal.before and group.nominal.noun.key not in ("one", "place", "position"):
                yield Placed("rank", direction, (), steps, group.nominal.noun, cost=ORDER_OR_AMOUNT), group.end


def _counted_from(chart: Chart, at: int, verb: str) -> Iterator[tuple[Direction, int, int]]:
    """The end that is counted from, the count, and the position after the words."""
    count = ordinal(chart.words[at])
    start, steps = (at + 1, count) if count else (at, 1)
    for direction, end in _graded(chart, start, verb, True):
        yield direction, steps, end
    side = chart.words[start].replace("-", "").removesuffix("ernmost").removesuffix("most")
    if side != chart.words[start] and is_place_word(side):
        yield direction_of(side, verb), steps, start + 1
    for end in chart.after(start, "last", *(("to last", "from last", "to the last") if count else ())):
        yield direction_of("last", verb), steps, end
    yield from ((direction_of("last", verb), 2, end) for end in chart.after(at, "next to last", "next-to-last"))
    if count:
        yield direction_of("first", verb), count, start
        for middle in chart.after(start, "from the", "from"):
            if is_place_word(chart.words[middle]):
                yield direction_of(chart.words[middle], verb), count, middle + 1
