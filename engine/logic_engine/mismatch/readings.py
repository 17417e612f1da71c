"""Compares a formula with what the built-in translator reads in its sentence."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from logic_checker.formulas import (
    Apply,
    Bind,
    Expr,
    Op,
    Symbol,
    children,
    conjuncts,
    has_modal,
    is_asking,
    negation,
    show,
    sort_of,
    symbols_in,
    walk,
    with_children,
)
from logic_checker.rules import NotARuleError, forward_rules
from logic_checker.sorts import BOOL, INT, THING, Sort
from logic_checker.theory import Signature, Theory
from logic_engine.english.reader import read_sentence
from logic_engine.mismatch.amounts import converts_a_unit
from logic_engine.mismatch.pairs import Doubt, Pair, said_of
from logic_engine.mismatch.sameness import as_fired, equivalent, follows, holds_of_all, shape
from logic_engine.mismatch.vocabulary import Vocabulary
from logic_engine.runtime.budget import Budget
from logic_engine.words.matching import EXISTENTIAL, Wording, content_of
from logic_engine.words.readback import clause, read_back


class ReadingCheck(NamedTuple):
    """The result for a sentence that could be read. With no `doubt`, the formula agrees with it."""

    doubt: Doubt | None = None


class _Aligned(NamedTuple):
    formula: Expr
    # False if it was only guessed which name stands for a word. `not Open` may then be right for "closed".
    is_certain: bool


def agrees_in_shape(pair: Pair) -> bool:
    """Whether the formula has the `shape` of some reading of its sentence.

    This is the quick test, which nearly all correct pairs pass. It looks at no names but the formula's own.
    """
    # Most facts are worded just as their gloss words them, and to parse a sentence takes far longer than to say one.
    atom = pair.formula
    if isinstance(atom, Apply) and atom.symbol.gloss and pair.english == read_back(atom):
        return True
    sorts = dict.fromkeys(sort for symbol in pair.symbols for sort in (*symbol.params, symbol.result) if sort != BOOL)
    return shape(pair.formula) in _shapes(pair.english, tuple(sorts), *((each, each.gloss) for each in pair.symbols))


@lru_cache(maxsize=20_000)
def _shapes(english: str, sorts: tuple[Sort, ...], *glossed: tuple[Symbol, str]) -> list[Hashable]:
    """The shapes of the sentence's readings, cached so that an edit makes the editor read only one sentence again.

    Each gloss is passed beside its symbol to be part of the key, since symbols are equal whatever their glosses.
    """
    own = Signature({sort.name: sort for sort in (THING, INT, *sorts)}, {each.name: each for each, _ in glossed})
    return [shape(reading) for reading in _readings(english, own)]


def _readings(english: str, signature: Signature) -> tuple[Expr, ...]:
    """The formulas that the built-in translator reads in the sentence.

    A sentence may use a predicate's name and not its gloss: "otters swim", beside `{1} belongs to Otter`.
    """
    symbols = signature.symbols
    bare = {name: replace(each, gloss="") for name, each in symbols.items() if _is_glossed_by_name(each)}
    readings = read_sentence(english, signature)
    readings = readings or (read_sentence(english, replace(signature, symbols={**symbols, **bare})) if bare else ())
    # "All birds except penguins fly" may be taken to say nothing of penguins.
    weaker = [conjuncts(each)[0] for each in readings] if Wording(english).has("except") else []
    return (*readings, *(each for each in weaker if isinstance(each, Bind)))


def _is_glossed_by_name(symbol: Symbol) -> bool:
    name, gloss = set(content_of(symbol.name)), set(content_of(symbol.gloss))
    return len(symbol.params) == 1 and bool(name) and name < gloss


def compared(pair: Pair, theory: Theory, vocabulary: Vocabulary, budget: Budget) -> ReadingCheck | None:
    """Compares the formula with its sentence by the solver. It gives `None` if no sure reading is in its terms."""
    if not pair.stands_alone or has_modal(pair.formula) or converts_a_unit(pair):
        return None
    strangers = vocabulary.strangers(pair)
    own = Signature(theory.signature.sorts, {symbol.name: symbol for symbol in pair.symbols})
    readings = [
        aligned
        for reading in _readings(pair.english, theory.signature) or _readings(pair.english, own)
        if _asked_for(reading) == _asked_for(pair.formula)
        and (aligned := _aligned(reading, pair, theory.signature, strangers))
    ]
    same = next((each.formula for each in readings if equivalent(each.formula, pair.formula, budget)), None)
    if same:
        is_fired = theory.semantics.fires_forwards and pair.role == "premise"
        return ReadingCheck(_fired_otherwise(pair, same, theory, budget) if is_fired else None)
    if not readings or not readings[0].is_certain:
        return None
    said = readings[0].formula
    if _may_be_generic(said, pair):
        return None
    message = f"The English says that {clause(said)}; the formula says that {clause(pair.formula)}."
    hint = _difference(said, pair.formula, budget)
    meant = _if_writable(said, pair, theory)
    is_slight = bool(meant) and _differ_in_a_class(said, pair, budget)
    return ReadingCheck(Doubt("class" if is_slight else "reading", pair, message, hint, meant))


def _may_be_generic(said: Expr, pair: Pair) -> bool:
    """Whether the formula's `forall` may be right where the grammar read "a" as `exists`.

    The "a" of "You can cook on a stove" means any.
    """
    is_widened = isinstance(said, Bind) and said.op == "exists" and getattr(pair.formula, "op", "") == "forall"
    is_of_individual = any(each.kind in ("const", "member") for each in pair.symbols)
    return (
        is_widened
        and not is_of_individual
        and pair.wording.has("an?")
        and not pair.wording.has(f"{EXISTENTIAL}|some\\w+")
    )


def _asked_for(formula: Expr) -> Hashable:
    """Two formulas can be compared only if this is the same for both."""
    match formula:
        case Bind("which", (variable,)):
            return variable.sort
        case Op("value" | "minimum" | "maximum" as word, (term,)):
            return word, sort_of(term).is_number or sort_of(term).root
    return formula if is_asking(formula) else None


def _differ_in_a_class(said: Expr, pair: Pair, budget: Budget) -> bool:
    """Whether one side only leaves a class unsaid, as people often do with "students" in "students who work"."""
    nouns = [each for each in symbols_in([said, pair.formula]) if _is_noun(each, pair.wording)]
    one_sided = [each for each in nouns if (each in pair.symbols) != (each in symbols_in([said]))]
    for classes in dict.fromkeys([*((each,) for each in nouns), tuple(one_sided)]):
        hold = [holds_of_all(each) for each in classes]
        if hold and equivalent(said, pair.formula, budget, hold) and not follows(said, hold, budget):
            # `forall x. Student(x) and Works(x)` does not leave the class unsaid, but puts everything in it.
            return not any(follows(each, [pair.formula], budget) for each in hold)
    return False


def _signs(formula: Expr, symbol: Symbol, sign: bool = True) -> list[bool]:
    """For each use of the symbol, false if it is denied there."""
    own = [sign] if isinstance(formula, Apply) and formula.symbol == symbol else []
    inner = sign != (isinstance(formula, Op) and formula.op == "not")
    return own + [each for child in children(formula) for each in _signs(child, symbol, inner)]


def _is_noun(symbol: Symbol, wording: Wording) -> bool:
    places = wording.spells(symbol.name)
    is_counted = any(wording.words[at].endswith("s") or (at and wording.words[at - 1] in ("a", "an")) for at in places)
    is_class = symbol.kind == "pred" and len(symbol.params) == 1
    return is_class and (is_counted or bool(re.match(r"\{1\} is an? ", symbol.gloss)))


def _fired_otherwise(pair: Pair, said: Expr, theory: Theory, budget: Budget) -> Doubt | None:
    """Doubts a rule that is equivalent to its English, but derives other facts under `semantics rules`."""
    with suppress(NotARuleError):
        if shape(said) != shape(pair.formula) and not equivalent(as_fired([said]), as_fired(pair.formulas), budget):
            message = f"The English has the rule `{show(said)}`; the formula reasons in another direction."
            hint = "Under `semantics rules`, a rule fires only in the direction in which it is written."
            return Doubt("reading", pair, message, hint, _if_writable(said, pair, theory))
    return None


def _if_writable(said: Expr, pair: Pair, theory: Theory) -> Expr | None:
    """Returns `said` if it could replace the formula: its symbols are declared, and the semantics allows it."""
    if any(theory.signature.symbols.get(symbol.name) != symbol for symbol in symbols_in([said])):
        return None
    try:
        return said if not theory.semantics.fires_forwards or pair.role != "premise" or forward_rules(said) else None
    except NotARuleError:
        return None


def _aligned(reading: Expr, pair: Pair, signature: Signature, strangers: Sequence[Symbol]) -> _Aligned | None:
    """The reading in the formula's names, where the two call one thing differently.

    It is `None` if the reading has a new symbol that nothing in the formula could stand for.
    """
    read = symbols_in([reading])
    spare = [symbol for symbol in pair.symbols if symbol not in read]
    names: dict[Symbol, Symbol] = {}
    is_certain = True
    for symbol in (each for each in read if each not in pair.symbols):
        is_declared = signature.symbols.get(symbol.name) == symbol
        fitting = [each for each in spare if (each.params, each.result) == (symbol.params, symbol.result)]
        akin = [each for each in fitting if _mean_the_same(symbol, each, is_declared)]
        # A word that the file has no name for may be the opposite of one that it has: "dead" for `not Alive`.
        opposites = [each for each in fitting if _signs(pair.formula, each) != _signs(reading, symbol)]
        unknown = [each for each in fitting if each.params[1:] or each not in strangers or each in opposites]
        guessed = [] if is_declared else unknown
        if akin or guessed:
            names[symbol] = (akin or guessed)[0]
            spare.remove(names[symbol])
            is_certain &= bool(akin)
        elif not (is_declared or fitting):
            return None
    # The formula may spread one phrase of the sentence over several names, or spell out what it takes for granted.
    words = {content_of(each.name) for each in read}
    is_certain &= all(content_of(each.name) in words or not pair.wording.places(said_of(each)) for each in spare)
    # An equality that only the reading has comes from an "is" that people would not take so.
    is_certain &= _has_equality(pair.formula) or not _has_equality(reading)
    return _Aligned(_renamed(reading, names), is_certain)


def _has_equality(formula: Expr) -> bool:
    return any(isinstance(node, Op) and node.op == "=" for node in walk(formula))


def _mean_the_same(read: Symbol, written: Symbol, is_declared: bool) -> bool:
    if Wording(said_of(written)).has("not|non|no|never|without"):
        return False
    if is_declared:
        return bool(Wording(read.name).spells(written.name) and Wording(written.name).spells(read.name))
    # Which argument comes first is only known for the same verb.
    return bool(Wording(read.name).places(said_of(written))) and (
        len(read.params) < 2 or bool(Wording(read.name).spells(written.name))
    )


def _renamed(expr: Expr, names: Mapping[Symbol, Symbol]) -> Expr:
    expr = with_children(expr, [_renamed(child, names) for child in children(expr)])
    return replace(expr, symbol=names.get(expr.symbol, expr.symbol)) if isinstance(expr, Apply) else expr


def _difference(said: Expr, written: Expr, budget: Budget) -> str:
    """A hint at how the `written` formula differs from what the English `said`, or else ""."""
    wanted = shape(written)
    for slip, remark in _slips(said):
        if shape(slip) == wanted:
            return remark
    if follows(written, [said], budget):
        return "The formula says less."
    return "The formula says more." if follows(said, [written], budget) else ""


def _slips(formula: Expr) -> Iterator[tuple[Expr, str]]:
    """What one common mistake would make of the formula, and the name of that mistake."""
    is_negation = isinstance(formula, Op) and formula.op == "not"
    yield negation(formula), f"A `not` is {'missing' if is_negation else 'added'}."
    match formula:
        case Op("->", args):
            yield Op("->", args[::-1]), "The implication is reversed."
        case Op("and" | "or" as op, args):
            yield Op("or" if op == "and" else "and", args), "`and` and `or` are confused."
        case Apply(symbol, (first, second)):
            yield Apply(symbol, (second, first)), f"The arguments of `{symbol.name}` are swapped."
    parts = children(formula) if isinstance(formula, Op | Bind) else ()
    for at, part in enumerate(parts):
        for slip, remark in _slips(part):
            yield with_children(formula, [*parts[:at], slip, *parts[at + 1 :]]), remark
