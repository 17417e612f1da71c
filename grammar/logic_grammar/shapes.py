"""Most statements differ from an earlier one only in their names, numbers and English, so Lark need not read each.

A statement's *shape* is its text with a stand-in for each of those: that of `fact Age(ann, 31)` is `fact a(a, 1)`.
A shape is parsed once, and its tree becomes a *mould*, which makes the tree of any statement of that shape.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import fields
from fractions import Fraction
from functools import lru_cache, partial
from itertools import accumulate, count
from typing import Any, cast

import regex

from logic_grammar import syntax
from logic_grammar.limits import MAX_DIGITS
from logic_grammar.syntax import Statement
from logic_grammar.text import Span
from logic_grammar.words import KEYWORDS, PLAIN_NAME, QUESTION_WORDS, SOFT_KEYWORDS, name_in

# The tokens of `logic.lark` whose text can vary. Splitting at these leaves them as the pieces at odd indexes.
_VARYING = regex.compile(rf"({PLAIN_NAME}|[0-9]+(?:\.[0-9]+)?|`[^`\r\n]+`|(?::::|#)[^\r\n]*)")
_WORDS = {*KEYWORDS, *SOFT_KEYWORDS, *QUESTION_WORDS, "min", "max"}
_NAME, _QUOTED_NAME, _DIGITS, _DECIMAL, _ENGLISH, _COMMENT = "a", "`a`", "1", "1.0", ":::", "#"
_LEAVES = (syntax.Name, syntax.Number, syntax.Decimal, syntax.English)

# Makes a part of a tree from the pieces of a text and the offsets at which they start.
_Mould = Callable[[list[str], list[int]], Any]
Parse = Callable[[str], Statement]


def parse_by_shape(text: str, parse: Parse) -> Statement:
    """Returns just what `parse(text)` does, spans included, but from a mould if the shape has been seen before."""
    # A longer statement seldom has a twin, and only it can hold too long a number. English alone is quick anyway.
    if len(text) > MAX_DIGITS or text.startswith(_ENGLISH):
        return parse(text)
    pieces, shape = shape_of(text)
    # A mould costs more than one parse, so it is made only for a shape that comes again.
    if next(_sightings(shape)) and (mould := _mould_of(shape, parse)):
        return cast(Statement, mould(pieces, list(accumulate(map(len, pieces), initial=0))))
    return parse(text)


def shape_of(text: str) -> tuple[list[str], tuple[str, ...]]:
    """The text in pieces, and the same pieces with a stand-in for each name, number, English or comment."""
    pieces = _VARYING.split(text)
    stand_ins = pieces.copy()
    stand_ins[1::2] = map(_stand_in, pieces[1::2])
    return pieces, tuple(stand_ins)


@lru_cache(maxsize=2048)
def _stand_in(token: str) -> str:
    if "0" <= token[0] <= "9":
        return _DECIMAL if "." in token else _DIGITS
    return token if token in _WORDS else {"`": _QUOTED_NAME, ":": _ENGLISH, "#": _COMMENT}.get(token[0], _NAME)


@lru_cache(maxsize=1024)
def _sightings(shape: tuple[str, ...]) -> Iterator[int]:
    """A counter that the cache keeps for each shape: `next` of it is how often the shape was seen before."""
    return count()


@lru_cache(maxsize=1024)
def _mould_of(shape: tuple[str, ...], parse: Parse) -> _Mould | None:
    """The mould for a shape, or `None` if its statements must each be parsed.

    Only premises, questions and symbol declarations have one. A syntax error has none, since its message quotes the
    text, and neither has a shape in which a varying token is more than a leaf of the tree.
    """
    statement = parse("".join(shape))
    if not isinstance(statement, syntax.Premise | syntax.Question | syntax.SymbolDecl):
        return None
    moulder = _Moulder(shape)
    mould = moulder.mould(statement)
    return None if moulder.unplaced else mould


class _Moulder:
    """Turns the tree of a shape into a mould, by tying each leaf to the piece of text that it came from."""

    def __init__(self, shape: tuple[str, ...]) -> None:
        self._starts = list(accumulate(map(len, shape), initial=0))
        # The indexes of the stand-ins that no leaf has taken yet.
        self.unplaced = {at for at in range(1, len(shape), 2) if shape[at] not in _WORDS and shape[at] != _COMMENT}

    def mould(self, part: syntax.Node | tuple[syntax.Node, ...]) -> _Mould:
        if isinstance(part, tuple):
            items = [self.mould(item) for item in part]
            return lambda pieces, starts: tuple([item(pieces, starts) for item in items])
        return self._leaf(part) or self._branch(part)

    def _leaf(self, node: syntax.Node) -> _Mould | None:
        """The mould of a node that stands for one varying token, which leaves `unplaced`. Any other gives `None`."""
        is_bare = isinstance(node, syntax.Apply) and node.span == node.name.span
        if not (is_bare or isinstance(node, _LEAVES)):
            return None
        first, last = (bisect_left(self._starts, offset) for offset in node.span)
        within = self.unplaced.intersection(range(first, last))
        if len(within) != 1:
            return None
        self.unplaced.remove(at := within.pop())
        if make := _FROM_TOKEN.get(type(node)):
            return lambda pieces, starts: make(pieces[at], starts[at])
        span = self._span(node.span)
        if isinstance(node, syntax.Number):
            # The stand-in is `1`, so its value is 1 or -1.
            sign = node.value
            return lambda pieces, starts: syntax.Number(sign * int(pieces[at]), span=span(pieces, starts))
        return lambda pieces, starts: syntax.Decimal(
            Fraction(pieces[at]), len(pieces[at].partition(".")[2]), span=span(pieces, starts)
        )

    def _branch(self, node: syntax.Node) -> _Mould:
        """The mould of an inner node: its children and its span vary, and its other fields are copied."""
        fixed, varying = {}, {"span": self._span(node.span)}
        for field in fields(node):
            value = getattr(node, field.name)
            if value and (isinstance(value, syntax.Node) or type(value) is tuple):
                varying[field.name] = self.mould(value)
            elif field.name != "span" and value != field.default:
                fixed[field.name] = value
        make, parts = partial(type(node), **fixed), list(varying.items())
        return lambda pieces, starts: make(**{name: part(pieces, starts) for name, part in parts})

    def _span(self, span: Span) -> _Mould:
        """The mould of a span, which keeps each end at the same offset from the start of its piece."""
        first, last = (bisect_right(self._starts, offset) - 1 for offset in span)
        start, end = span.start - self._starts[first], span.end - self._starts[last]
        return lambda _, starts: _shared_span(starts[first] + start, starts[last] + end)


# Offsets count from the start of a statement, so the same spans and names come again and again.
_shared_span = lru_cache(maxsize=4096)(Span)


@lru_cache(maxsize=4096)
def _name(token: str, start: int) -> syntax.Name:
    return syntax.Name(name_in(token), span=_shared_span(start, start + len(token)))


@lru_cache(maxsize=4096)
def _bare_name(token: str, start: int) -> syntax.Apply:
    name = _name(token, start)
    return syntax.Apply(name, span=name.span)


def _english(token: str, start: int) -> syntax.English:
    return syntax.English(token.removeprefix(_ENGLISH).strip(), span=_shared_span(start, start + len(token.rstrip())))


_FROM_TOKEN: dict[type, Callable[[str, int], syntax.Node]] = {
    syntax.Name: _name,
    syntax.Apply: _bare_name,
    syntax.English: _english,
}
