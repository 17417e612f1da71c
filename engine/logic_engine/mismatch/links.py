"""Weak evidence of a broken link between formulas. It counts only where a query is `unknown`, the usual result."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from logic_checker.formulas import (
    FALSE,
    Apply,
    Bind,
    Expr,
    Op,
    Symbol,
    conjuncts,
    negation,
    show,
    symbols_in,
)
from logic_checker.premises import Premise
from logic_checker.theory import Question, Theory, Verdict
from logic_engine.english.dependencies import asserted, guards, unmentioned
from logic_engine.evidence.results import verdict_of
from logic_engine.mismatch.pairs import Doubt, Pair, places_of
from logic_engine.mismatch.sameness import any_arguments, holds_of_all
from logic_engine.mismatch.vocabulary import Vocabulary
from logic_engine.mismatch.weighing import MAX_QUESTIONS
from logic_engine.provers.choice import prover_for
from logic_engine.runtime.budget import Budget
from logic_engine.words.matching import content_of, words_of

# This bounds the work, whatever the size of the file.
_MAX_SUSPICIONS = 12
_PREPOSITIONS = {"in", "on", "at", "to", "for", "from", "by", "with", "into", "about"}


class _Suspicion(NamedTuple):
    doubt: Doubt
    # A premise that the English seems to take for granted.
    supposed: Expr


def on_unknown_answers(
    theory: Theory, pairs: Sequence[Pair], unread: Sequence[Pair], vocabulary: Vocabulary, budget: Budget
) -> Iterator[Doubt]:
    """Yields the weak doubts that may explain why a query is `unknown`.

    `unread` are those of `pairs` whose sentences could not be read.
    """
    # An author who writes `expect unknown` has thought about it.
    queries = [each for each in _queries(theory) if each.english and each.expected != "unknown"]
    found = _suspicions(theory, unread, vocabulary) if queries else ()
    suspicions = list({each.supposed: each for each in found}.values())[:_MAX_SUSPICIONS]
    for query in queries:
        premises, goal = theory.premises_for(query), query.formula or FALSE
        claim = next(
            each for each in pairs if each.role == "claim" and each.written == query.english and each.formula == goal
        )
        lost = vocabulary.missing_predicates(claim) if claim in unread else []
        doubts = [_lost_predicate(claim, each) for each in lost if not _describes(each, claim, premises)]
        doubts += _unlinked_names(claim, premises, unread)
        if not (doubts or suspicions) or _verdict(theory, premises, goal, budget) != "unknown":
            continue
        yield from (doubt._replace(hint=f"That may be why `{query.label}` is `unknown`.") for doubt in doubts)
        for suspicion in list(suspicions):
            supposed = Premise("`supposed`", suspicion.supposed, "", query.place)
            if (verdict := _verdict(theory, (*premises, supposed), goal, budget)) in ("true", "false"):
                hint = f"`{query.label}` is `unknown`, and would be `{verdict}` given `{show(suspicion.supposed)}`."
                yield suspicion.doubt._replace(hint=hint)
                suspicions.remove(suspicion)


def _suspicions(theory: Theory, unread: Sequence[Pair], vocabulary: Vocabulary) -> Iterator[_Suspicion]:
    """Yields each premise that the English may take for granted, with the doubt to raise if it settles a query."""
    concluded = {symbol for premise in theory.premises for symbol in asserted(premise.formula)}
    for pair in (each for each in unread if each.role == "premise"):
        for guard in (each for each in guards(pair.formula) if each not in concluded):
            message = f"This rule needs `{guard.name}`, but nothing is ever said to be one."
            yield _Suspicion(Doubt("guard", pair, message), holds_of_all(guard))
        # A class that is named before all else is the subject, which is often left unsaid.
        start = min(places_of(pair.wording, pair.formula), default=len(pair.wording.words))
        for symbol in vocabulary.missing_predicates(pair):
            if symbol.params and symbol not in concluded and max(pair.wording.spells(symbol.name)) > start:
                yield _Suspicion(_lost_predicate(pair, symbol), holds_of_all(symbol))
    yield from _classes_as_individuals(theory, unread)


def _lost_predicate(pair: Pair, symbol: Symbol) -> Doubt:
    return Doubt("lost predicate", pair, f"The English speaks of `{symbol.name}`, and the formula does not.")


def _describes(kind: Symbol, claim: Pair, premises: Sequence[Premise]) -> bool:
    """Whether `kind` only describes a name in the claim, as in "the opera Nocturne" where a premise says it is one."""
    facts = {part for premise in premises for part in conjuncts(premise.formula)}
    return any(Apply(kind, (Apply(each),)) in facts for each in claim.symbols)


def _unlinked_names(claim: Pair, premises: Sequence[Premise], unread: Sequence[Pair]) -> Iterator[Doubt]:
    """Doubts each symbol of the claim that no premise's formula has, though some premise's English does."""
    stated = {premise.place for premise in premises}
    for symbol in unmentioned(claim.formula, premises):
        # "Plays in" does not speak of `PlaysFor`.
        words = set(words_of(symbol.name)) & _PREPOSITIONS
        users = (each for each in unread if each.places[0] in stated and each.wording.spells(symbol.name))
        if other := next((each for each in users if words.issubset(each.wording.words)), None):
            message = f"No premise has `{symbol.name}`, but one speaks of it: “{other.written}”"
            yield Doubt("unlinked name", claim, message)


def _queries(theory: Theory) -> list[Question]:
    return [q for q in theory.questions if q.claim][:MAX_QUESTIONS]


def _verdict(theory: Theory, premises: Sequence[Premise], goal: Expr, budget: Budget) -> Verdict:
    return verdict_of(*prover_for(theory, premises, minimize=False).prove([goal, negation(goal)], budget))


def _classes_as_individuals(theory: Theory, unread: Sequence[Pair]) -> Iterator[_Suspicion]:
    """Suspects a name that is both a predicate and an individual, unless some premise uses the two together."""
    users = {symbol: pair for pair in reversed(unread) for symbol in pair.symbols}
    symbols = theory.signature.symbols.values()
    individuals = {content_of(each.name): each for each in symbols if each.kind == "const" and content_of(each.name)}
    for kind in (each for each in symbols if each.kind == "pred"):
        one = individuals.get(content_of(kind.name))
        if not (one and kind.params == (one.result,) and (pair := users.get(kind) or users.get(one))):
            continue
        if any({kind, one} <= set(symbols_in([premise.formula])) for premise in theory.premises):
            continue
        message = f"`{kind.name}` is a predicate and `{one.name}` an individual, and nothing links them."
        doubt = Doubt("class as individual", pair, message)
        yield _Suspicion(doubt, Apply(kind, (Apply(one),)))
        if not theory.semantics.names_everyone:
            (x,) = any_arguments(kind)
            only = Bind("forall", (x,), Op("<->", (Apply(kind, (x,)), Op("=", (x, Apply(one))))))
            yield _Suspicion(doubt, only)
