"""The premises that people take for granted and a solver does not.

`presupposed` gives those that new symbols bring with them, such as that the cat is a cat. `assumed` gives those that a
reader would probably grant, such as that two names are two things. Each is offered only where the text gives it a use.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from logic_checker.formulas import (
    Apply,
    Bind,
    Expr,
    Number,
    Op,
    Symbol,
    Var,
    conjuncts,
    negation,
    sort_of,
    symbols_in,
    walk,
)
from logic_checker.semantics import Semantics
from logic_checker.sorts import Sort
from logic_engine.english import concepts
from logic_engine.english.amounts import is_count
from logic_engine.english.concepts import Concept, Use
from logic_engine.english.connectives import all_of, for_all, implies
from logic_engine.english.dependencies import asserted, guards, is_noun
from logic_engine.english.lexicon import OPPOSITES, RECIPROCAL
from logic_engine.english.scales import POSITION, direction_of, is_graded, place_gloss
from logic_engine.english.vocabulary import Vocabulary
from logic_engine.words.morphology import noun_key
from logic_engine.words.readback import english_beside

_DENYING_PREFIXES = ("un", "in", "im", "il", "ir", "dis")
_ONE_EACH = ("father", "mother", "husband", "wife", "spouse", "capital")
_MUTUAL = (RECIPROCAL | {"near"}) - {"share", "team"}
NO_TIES = "No two have the same place."
_NEVER_NEGATIVE = ("age", "price", "height", "weight")


class Presupposition(NamedTuple):
    """A premise that the text does not state, with the English to write beside it."""

    formula: Expr
    english: str
    # False for what the words themselves entail.
    is_assumption: bool = False


def presupposed(
    uses: Sequence[Sequence[Use]], vocabulary: Vocabulary, new: Mapping[Concept, Symbol], is_untied: bool
) -> Iterator[Presupposition]:
    """The premises that the `new` symbols bring with them, given each sentence's `uses`.

    `is_untied` is whether the text itself says that there are no ties.
    """

    def symbol_for(concept: Concept) -> Symbol | None:
        entry = vocabulary.entries.get(concept)
        return entry.symbol if entry else new.get(concept)

    for concept, quality in {(u.concept, q): None for each in uses for u in each for q in u.presupposed}:
        thing, predicate = symbol_for(concept), symbol_for(quality)
        if thing and predicate and (concept in new or quality in new) and thing.result.is_within(predicate.params[0]):
            said = concepts.gloss(quality, "present").replace("{1}", concept.text)
            yield Presupposition(Apply(predicate, (Apply(thing),)), f"{said[0].upper()}{said[1:]}.")
    near_zero = {use.concept for each in uses for use in each if use.cuts and min(use.cuts) < 2}
    for concept, symbol in new.items():
        if concept.word_class == "place" and not is_untied:
            # Two may be of one age, but cannot stand in one spot.
            yield Presupposition(no_ties(symbol), NO_TIES, symbol.gloss != place_gloss(POSITION))
        elif concept in near_zero and symbol.kind == "func" and (concept.key in _NEVER_NEGATIVE or is_count(concept)):
            each = Var("x", symbol.params[0])
            formula = Bind("forall", (each,), Op(">=", (Apply(symbol, (each,)), Number(0))))
            yield Presupposition(formula, english_beside(formula))


def no_ties(order: Symbol) -> Expr:
    """The formula which says that no two things have the same place in `order`."""
    each = Var("x", order.params[0])
    return Bind("distinct", (each,), Apply(order, (each,)))


def assumed(premises: Sequence[Expr], questions: Sequence[Expr], semantics: Semantics) -> Iterator[Expr]:
    """What a reader of these premises and questions would probably grant, though no sentence says it."""
    if semantics.fires_forwards:
        return
    nodes = [node for formula in (*premises, *questions) for node in walk(formula)]
    atoms: dict[Symbol, set[tuple[Expr, ...]]] = defaultdict(set)
    for node in nodes:
        if isinstance(node, Apply) and node.symbol.kind == "pred":
            atoms[node.symbol].add(node.args)
    relations = list(_relations({symbol: args for symbol, args in atoms.items() if len(symbol.params) == 2}))
    if semantics.closes_everything:
        # The rest conclude nothing, so here they could only conflict.
        yield from _unsaid_classes(premises, atoms)
    else:
        yield from _names_differ([*nodes, *(node for formula in relations for node in walk(formula))])
        yield from _some_exist(premises, questions)
        yield from _two_kinds(premises, {symbol.gloss: symbol for symbol in atoms})
        yield from _opposites([symbol for symbol in atoms if len(symbol.params) == 1])
    yield from relations


def _unsaid_classes(premises: Sequence[Expr], atoms: Collection[Symbol]) -> Iterator[Expr]:
    """Assumes that everything is an animal, if "all tame animals" has the only noun and nothing is said to be one."""
    nouns = list(filter(is_noun, atoms))
    is_guard = len(nouns) == 1 and any(nouns[0] in guards(each) for each in premises)
    if is_guard and not any(nouns[0] in asserted(each) for each in premises):
        x = Var("x", nouns[0].params[0])
        yield for_all([x], Apply(nouns[0], (x,)))


def _names_differ(nodes: Sequence[Expr]) -> Iterator[Expr]:
    """Assumes that different names are different things, where a formula has `=` or `!=`.

    A name that the text itself equates with another is left out, as "the thief" is in "the thief is Ann".
    """
    pairs = [node.args for node in nodes if isinstance(node, Op) and node.op in ("=", "!=")]
    names: dict[Sort, dict[Expr, str]] = {sort_of(left): {} for left, _ in pairs if sort_of(left).is_open}
    for node in nodes:
        if isinstance(node, Apply) and node.symbol.kind == "const" and node.symbol.result in names:
            names[node.symbol.result][node] = node.symbol.gloss
    for glosses in names.values():
        aliases = {
            min(pair, key=lambda name: not glosses[name].startswith("the "))
            for pair in pairs
            if glosses.keys() >= set(pair)
        }
        if len(different := tuple(name for name in glosses if name not in aliases)) > 1:
            yield Op("distinct", different)


def _subject(formula: Expr) -> tuple[Var, Expr, Expr] | None:
    """The variable, A and B of a formula for "every A is B", or nothing for any other formula."""
    match formula:
        case Bind("forall", (variable,), Op("->", (Apply(_, (Var(),)) as noun, said))):
            return variable, noun, said
    return None


def _some_exist(premises: Sequence[Expr], questions: Sequence[Expr]) -> Iterator[Expr]:
    """Assumes that there are some snakes, where the text speaks of all snakes and a question is about a whole kind."""
    parts = [part for premise in premises for part in conjuncts(premise)]
    claims = [each for part in parts for each in conjuncts(part.body if isinstance(part, Bind) else part)]
    # The predicates of which a premise already says that something satisfies them, or that nothing does.
    settled = symbols_in(each for each in claims if isinstance(each, Apply))
    settled += symbols_in(p for p in parts if isinstance(p, Bind) and isinstance(negation(p.body), Apply))
    for question in questions:
        question = negation(question) if isinstance(question, Op) and question.op == "not" else question
        if (
            isinstance(question, Bind)
            and question.op != "which"
            and (question.op == "forall" or all(symbol.kind == "pred" for symbol in symbols_in([question])))
        ):
            for variable, noun, _ in filter(None, map(_subject, parts if question.op == "exists" else [question])):
                if symbols_in([noun])[0] not in settled and noun != question.body:
                    yield Bind("exists", (variable,), noun)


def _two_kinds(premises: Sequence[Expr], by_gloss: dict[str, Symbol]) -> Iterator[Expr]:
    """Assumes that a liar is one who lies, and that there is no third kind where one tells the truth and one lies."""
    truthful, liar = by_gloss.get("{1} tells the truth"), by_gloss.get("{1} is a liar")
    # The kinds that tell the truth, under `True`, and those that lie, under `False`.
    kinds: dict[bool, list[Symbol]] = defaultdict(list)
    for _, noun, said in filter(None, (_subject(part) for premise in premises for part in conjuncts(premise))):
        if symbols_in([said]) == [truthful]:
            kinds[isinstance(said, Apply)] += symbols_in([noun])
    if truthful and liar and liar not in kinds[False] and liar.params == truthful.params:
        x = Var("x", liar.params[0])
        yield for_all([x], Op("xor", (Apply(liar, (x,)), Apply(truthful, (x,)))))
    if len(kinds[True]) == len(kinds[False]) == 1:
        both = [*kinds[True], *kinds[False]]
        if not any(
            isinstance(p, Bind) and not _subject(p) and set(symbols_in([p])) == set(both)
            for each in premises
            for p in conjuncts(each)
        ):
            x = Var("x", both[0].params[0])
            yield for_all([x], Op("or", tuple(Apply(kind, (x,)) for kind in both)))


def _opposites(qualities: Sequence[Symbol]) -> Iterator[Expr]:
    """Assumes that opposites such as "open" and "closed", or "happy" and "unhappy", exclude each other."""
    by_word = {words[-1]: each for each in qualities if len(words := each.gloss.replace(" is ", " ").split()) == 2}
    pairs = [
        (word, other) for word in by_word for other in (OPPOSITES.get(word), *(p + word for p in _DENYING_PREFIXES))
    ]
    graded = [word for word in by_word if is_graded(word)]
    poles = [(a, b) for a, b in combinations(graded, 2) if direction_of(a)[:2] == direction_of(b).reversed[:2]]
    for word, other in (*pairs, *poles):
        if other in by_word and by_word[word].params == by_word[other].params:
            x = Var("x", by_word[word].params[0])
            first, second = Apply(by_word[word], (x,)), Apply(by_word[other], (x,))
            # One may be neither tall nor short.
            yield for_all([x], implies(first, negation(second)) if word in graded else Op("xor", (first, second)))


def _relations(relations: dict[Symbol, set[tuple[Expr, ...]]]) -> Iterator[Expr]:
    """Assumes the usual laws of relations. `relations` has the arguments that each one is applied to.

    "Married to" is symmetric, one has one mother, and who lives in a town lives in its country.
    """
    inside = next((symbol for symbol in relations if symbol.gloss == "{1} is in {2}"), None)
    for symbol, uses in relations.items():
        x, y = Var("x", symbol.params[0]), Var("y", symbol.params[1])
        words = symbol.gloss.split()
        if len(uses) > 1 and x.sort == y.sort and not _MUTUAL.isdisjoint(map(noun_key, words)):
            yield for_all([x, y], implies(Apply(symbol, (x, y)), Apply(symbol, (y, x))))
        z = Var("z", x.sort)
        if words[-2:] == ["of", "{2}"] and words[-3] in _ONE_EACH and len(uses) > len({owner for _, owner in uses}):
            yield for_all([x, y, z], implies(all_of([Apply(symbol, (x, y)), Apply(symbol, (z, y))]), Op("=", (x, z))))
        if inside and words[-2:] == ["in", "{2}"] and inside.params == (y.sort, y.sort):
            z = Var("z", y.sort)
            if {place for _, place in uses} & {part for part, _ in relations[inside] if not isinstance(part, Var)}:
                chain = all_of([Apply(symbol, (x, y)), Apply(inside, (y, z))])
                yield for_all([x, y, z], implies(chain, Apply(symbol, (x, z))))
