"""Weak evidence of a broken link between formulas. It counts only where a query is `unknown`, the usual result."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from logic_checker.checker import Checked
from logic_checker.diagnostics import Diagnostic
from logic_checker.formulas import (
    FALSE,
    Apply,
    Bind,
    Expr,
    Op,
    Symbol,
    Var,
    conjuncts,
    negation,
    show,
    symbols_in,
    walk,
)
from logic_checker.premises import Premise
from logic_checker.theory import Question, Theory, Verdict
from logic_engine.answers.answering import Answerer
from logic_engine.english.builtin import is_word_for_word
from logic_engine.english.loose_ends import LooseEnds, asserted, is_individual
from logic_engine.evidence.reports import Outcome
from logic_engine.evidence.results import Result, verdict_of
from logic_engine.mismatch.pairs import Doubt, Pair, places_of
from logic_engine.mismatch.sameness import any_arguments, holds_of_all
from logic_engine.mismatch.vocabulary import Vocabulary
from logic_engine.mismatch.weighing import MAX_QUESTIONS
from logic_engine.provers.choice import prover_for
from logic_engine.runtime.budget import Budget
from logic_engine.words.matching import are_made_up, content_of, words_of

# This bounds the work, whatever the size of the file.
_MAX_SUSPICIONS = 12
_PREPOSITIONS = {"in", "on", "at", "to", "for", "from", "by", "with", "into", "about"}

_HINT = (
    "If a reader would link it to the other words, add a premise that does; if not, confirm the answer with `expect`."
)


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
        yield from _guards(pair, concluded)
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
    others = [other.formula for premise in premises for other in premise.alternatives]
    used = set(symbols_in([*(premise.formula for premise in premises), *others]))
    stated = {premise.place for premise in premises}
    for symbol in (each for each in claim.symbols if each.kind != "member" and each not in used):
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


def _guards(pair: Pair, concluded: set[Symbol]) -> Iterator[_Suspicion]:
    """Suspects a class that restricts a rule beside other conditions, and that nothing concludes.

    `Student` does so in "students who work are tired".
    """
    for rule in walk(pair.formula):
        if not (isinstance(rule, Op) and rule.op == "->"):
            continue
        guard, *others = conjuncts(rule.args[0])
        has_company = others or getattr(rule.args[1], "op", "") in ("->", "or", "xor")
        match guard:
            case Apply(symbol, (Var(_, sort),)) if has_company and sort.is_open and symbol not in concluded:
                message = f"This rule needs `{symbol.name}`, but nothing is ever said to be one."
                yield _Suspicion(Doubt("guard", pair, message), holds_of_all(symbol))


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


def lost_links(checked: Checked, answered: Mapping[str, Result], budget: Budget) -> Outcome:
    """Warns of each answer that may come only of the grammar's reading the text word for word.

    `answered` has the results that are already known, by label. Any other question is answered here.
    """
    theory = checked.theory
    # An author who writes `expect` has thought about it.
    asked = [each for each in theory.questions if each.english and each.expected is None][:MAX_QUESTIONS]
    suspects = [(question, end) for question in asked if (end := _loose_end(theory, question))]
    if suspects and are_made_up(each.name for each in theory.signature.symbols.values() if not is_individual(each)):
        return Outcome()
    answerer, warnings = Answerer(theory, minimize=False), []
    for question, end in suspects:
        result = answered.get(question.label) or answerer.answer(question, budget)
        is_open = result.answer == "unknown" or any(ruling.verdict == "unknown" for ruling in result.rulings)
        if is_open or any(premise.closes for attempt in result.attempts for premise in attempt.premises):
            message = f"The answer to `{question.label}` takes no account of what words mean. {end}"
            warnings.append(Diagnostic("lost-link", message, question.place, _HINT))
    return Outcome(tuple(warnings) if warnings and is_word_for_word(checked) else ())


def _loose_end(theory: Theory, question: Question) -> str | None:
    premises = [each for each in theory.stated_for(question) if not each.is_implied]
    if not (question.formula and premises):
        return None
    ends = LooseEnds(premises, question.formula)
    return next(ends.in_closed_world() if theory.semantics.closes_everything else ends.in_open_world(), None)
