"""Compares the formulas of an ordering puzzle with their sentences, whichever way the file numbers its places."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import NamedTuple

from logic_checker.checker import Checked
from logic_checker.formulas import (
    MODALS,
    Apply,
    Expr,
    Number,
    Op,
    Symbol,
    children,
    has_modal,
    members_of,
    show,
    symbols_in,
    with_children,
)
from logic_checker.sorts import Sort
from logic_checker.theory import Signature
from logic_engine.english.reader import read_ordering
from logic_engine.mismatch.pairs import Doubt, Pair, replaced
from logic_engine.mismatch.sameness import MIRRORED, equivalent, shape
from logic_engine.runtime.budget import Budget
from logic_engine.words.matching import one_slip_apart, words_of
from logic_engine.words.numbers import ordinal
from logic_grammar import syntax

_MAX_PLACES = 100
# In a gloss, what place 1 is: "counted from the left", "1: oldest", "where 1 is the most expensive".
_FIRST_PLACE = re.compile(r"(?:\bfrom|\b1 ?(?:[:=]|is|being|for)) ?(?:the )?((?:most |least )?[a-z]+)")


@dataclass(frozen=True, eq=False)
class _Row:
    """As many objects as places. For each object's name, the term that is its place."""

    places: Mapping[str, Expr]
    # The English of the declarations that make it.
    gloss: str


class _Read(NamedTuple):
    row: _Row
    # What the sentence orders by, such as age or price.
    scale: str
    # In the file's terms: with the places numbered as the translator does, then from the other end.
    formulas: tuple[Expr, Expr]


class Orderings:
    """Checks the sentences about an order. A pair is `in` it if its sentence can be read as one.

    A file may number its places from either end: way 0 is the translator's, and way 1 the other. A gloss says which, or
    else the file's formulas vote.
    """

    def __init__(self, checked: Checked, pairs: Sequence[Pair]) -> None:
        glosses = {
            statement.name.text: statement.english_text
            for _, block in checked.declarations
            if isinstance(statement := block.statement, syntax.SortDecl)
        }
        rows = dict(_rows(checked.signature, glosses))
        self._read = cache(lambda pair: _read(pair, rows) if rows and pair.stands_alone else None)
        self._votes: Counter[tuple[_Row, str, int]] = Counter()
        for pair in pairs:
            if read := self._read(pair):
                ways = [way for way, formula in enumerate(read.formulas) if shape(formula) == shape(_stated(pair))]
                # "Finished first" is seldom given another number than 1, but "finished above" is often turned.
                weight = len(pairs) if _counts_plainly(pair, read) else 1
                self._votes[read.row, read.scale, ways[0] if ways else 0] += weight * (len(ways) == 1)

    def __contains__(self, pair: Pair) -> bool:
        return self._read(pair) is not None

    def doubt(self, pair: Pair, budget: Budget) -> Doubt | None:
        """A doubt if the formula does not say what its sentence does, with the places numbered the file's way."""
        if not (read := self._read(pair)):
            return None
        row, scale, formulas = read
        glossed = _glossed_ways(row.gloss).get(scale)
        votes = [self._votes[row, scale, way] for way in (0, 1)]
        way = glossed if glossed is not None else votes.index(max(votes))
        ways = [formulas[way]] if glossed is not None or any(votes) else formulas
        all_differ = Op("distinct", tuple(row.places.values()))
        if any(equivalent(said, _stated(pair), budget, [all_differ]) for said in ways):
            return None
        message = f"The English says `{show(ways[0])}`; the formula says `{show(_stated(pair))}`."
        is_turned = any(shape(formula) == shape(_stated(pair)) for formula in formulas)
        standard = "the file's other formulas do" if glossed is None else "its declaration says"
        hint = f"It counts from the other end than {standard}." if is_turned else ""
        return Doubt("ordering", pair, message, hint, replaced(pair.formula, _stated(pair), ways[0]))


def _counts_plainly(pair: Pair, read: _Read) -> bool:
    """Whether it gives a place the number that "first" or "third" has, with no end named to count from."""
    is_bare = any(map(ordinal, pair.wording.words[-1:]))
    return is_bare and shape(read.formulas[0]) == shape(_stated(pair))


@lru_cache(maxsize=64)
def _glossed_ways(gloss: str) -> dict[str, int]:
    """The scale that a gloss speaks of, with 0 if it is numbered as the translator does it and 1 if not."""
    ways = {}
    for end in _FIRST_PLACE.findall(gloss.lower()):
        for sentence in (f"Ann is the {end}.", f"Ann is the first from the {end}."):
            match read_ordering(sentence, ["Ann", "Bob"]):
                case Op("=", (Apply(scale), Number(place))):
                    ways[scale.name] = place - 1
    return ways


def _stated(pair: Pair) -> Expr:
    """The pair's formula without any `possible` or `necessary` around it."""
    formula = pair.formula
    return formula.args[0] if isinstance(formula, Op) and formula.op in MODALS else formula


def _rows(signature: Signature, glosses: Mapping[str, str]) -> Iterator[tuple[Symbol, _Row]]:
    """Each constant or function that gives places, with its row. `glosses` are those of the sorts."""
    constants: dict[Sort, list[Symbol]] = defaultdict(list)
    for symbol in signature.symbols.values():
        if symbol.kind == "const":
            constants[symbol.result].append(symbol)
        elif len(symbol.params) == 1 and _has_places(symbol.result, symbol.params[0].size):
            objects = [each for each in members_of(symbol.params[0]) if isinstance(each, Apply)]
            gloss = f"{glosses.get(symbol.result.name, '')}. {symbol.gloss}"
            yield symbol, _Row({each.symbol.name: Apply(symbol, (each,)) for each in objects}, gloss)
    for sort, symbols in constants.items():
        if _has_places(sort, len(symbols)):
            row = _Row({symbol.name: Apply(symbol) for symbol in symbols}, glosses.get(sort.name, ""))
            yield from ((symbol, row) for symbol in symbols)


def _has_places(sort: Sort, count: int) -> bool:
    return 1 < count <= _MAX_PLACES and sort.members == range(1, count + 1)


def _read(pair: Pair, rows: Mapping[Symbol, _Row]) -> _Read | None:
    used = {rows.get(symbol) for symbol in pair.symbols if symbol.kind != "member"}
    if len(used) != 1 or not (row := used.pop()) or not row.places or getattr(_stated(pair), "op", "") == "distinct":
        return None
    if has_modal(_stated(pair)):
        return None
    text, names = _respelled(pair), list(row.places)
    # The file may call "the red book" just `red`.
    shortened = re.sub(r"\b([Tt]he \w+) \w+(?= (?:is|are|was|were)\b|\.?$)", partial(_shortened, names), text)
    if not (reading := read_ordering(shortened, names)):
        return None
    scale = next((symbol.name for symbol in symbols_in([reading]) if symbol.kind == "func"), "")
    said = _in_terms_of(row, reading)
    return _Read(row, scale, (said, _mirrored(said, row))) if said else None


def _respelled(pair: Pair) -> str:
    """The English, with a long word that is one letter off a word of the formula's names spelled as that is."""
    named = [word for symbol in pair.symbols for word in words_of(symbol.name) if word not in pair.wording.words]

    def respelled(word: re.Match[str]) -> str:
        return next((each for each in named if one_slip_apart(each, word[0].lower())), word[0])

    return re.sub(r"\w{7,}", respelled, pair.english)


def _shortened(names: Sequence[str], phrase: re.Match[str]) -> str:
    """Drops the noun of "the red book" if the file's name for it is just `red`."""
    known = {words_of(name) for name in names}
    return phrase[1] if words_of(phrase[1])[1:] in known and words_of(phrase[0])[1:] not in known else phrase[0]


def _in_terms_of(row: _Row, reading: Expr) -> Expr | None:
    """The reading with the file's own terms for the places, or `None` if it quantifies over the objects."""
    match reading:
        case Apply(_, (Apply(member),)):
            return row.places.get(member.name)
        case Op(op, args):
            parts = tuple(part for arg in args if (part := _in_terms_of(row, arg)))
            return Op(op, parts) if len(parts) == len(args) else None
    return reading if isinstance(reading, Number) else None


def _mirrored(expr: Expr, row: _Row) -> Expr:
    """The formula with its places counted from the other end."""
    beyond = len(row.places) + 1
    match expr:
        case Op(op, (Apply() as place, Number(value))) if op in MIRRORED:
            return Op(MIRRORED[op], (place, Number(beyond - value)))
        case Op(op, (Apply(), Apply()) as places) if op in MIRRORED:
            return Op(MIRRORED[op], places)
        case Apply():
            return Op("+", (Number(beyond), Op("neg", (expr,))))
    return with_children(expr, [_mirrored(child, row) for child in children(expr)])
