"""Asks the model whether the text takes for granted what an `unknown` lacks. It is not told what that would settle."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_checker.formulas import Expr, to_syntax
from logic_checker.includes import Loader
from logic_engine.answers.answering import answer
from logic_engine.answers.missing import what_is_missing
from logic_engine.english.translation import Translation
from logic_engine.evidence.results import Offer
from logic_engine.llm.chat import Chat
from logic_engine.llm.replies import tagged
from logic_engine.provers.choice import prover_for
from logic_engine.runtime.budget import Budget
from logic_engine.runtime.pool import WorkerPool
from logic_engine.runtime.worker import WorkerLostError
from logic_engine.translation.draft import Draft
from logic_engine.translation.opinion import in_english
from logic_engine.translation.options import GRACE_SECONDS, Options
from logic_engine.translation.slots import free_labels
from logic_engine.translation.writing import assuming_edits
from logic_engine.words.readback import read_back
from logic_grammar import syntax

_MAX_QUERIES = 10
_YES = re.compile(r"(?i:yes)\b")


def assume_what_is_granted(draft: Draft, chat: Chat, workers: WorkerPool, options: Options) -> None:
    """Adds to the draft an `assume` for each missing fact that the model says the text takes for granted.

    Raises `ModelError`.
    """
    checked, seconds = draft.checked, options.settings.timeout
    if checked.has_static_error or checked.theory.untranslated:
        return
    offers: list[Sequence[Offer]] = []
    with suppress(WorkerLostError):
        offers = workers.call(seconds + GRACE_SECONDS, _offers, draft.source, draft.loader, seconds)
    # In the order of the alphabet, so that nothing shows which belong together or which way they point.
    facts = sorted({fact for each in offers for offer in each for fact in offer.given}, key=read_back)
    if not facts:
        return
    items = {f"G{number}": fact for number, fact in enumerate(facts, 1)}
    text = "\n".join(in_english(checked, [each for each in checked.theory.premises if not each.is_assumption]))
    listed = "\n".join(f"{name}: {read_back(fact)}" for name, fact in items.items())
    said = tagged(chat.complete([options.prompts.message("granted", text=text, items=listed)]))
    granted = {fact for name, fact in items.items() if _YES.match(said.get(name, [""])[-1])}
    taken = dict.fromkeys(to_syntax(fact) for each in offers for fact in _taken(each, granted))
    labelled = zip(free_labels(checked.labels, "a"), taken, strict=False)
    assumed = {f"granted {label}": syntax.Premise("assume", syntax.Name(label), fact) for label, fact in labelled}
    draft.apply(Translation(tuple(assuming_edits(checked.document, list(assumed.values())))))
    if draft.proposal:
        draft.proposal = replace(draft.proposal, additions={**draft.proposal.additions, **assumed})


def _taken(offers: Sequence[Offer], granted: set[Expr]) -> Sequence[Expr]:
    """The facts of the likeliest offer that is granted whole, or none if another such gives the opposite answer."""
    whole = [offer for offer in offers if granted.issuperset(offer.given)]
    return whole[0].given if len({offer.answer for offer in whole}) == 1 else ()


def _offers(source: Source, loader: Loader, seconds: float) -> list[Sequence[Offer]]:
    """For each query that is `unknown`, its offers: the sets of facts that would settle it. Runs in a worker."""
    theory, budget = check(source, loader).theory, Budget.of(seconds)
    offers: list[Sequence[Offer]] = []
    for query in theory.questions:
        if query.claim and len(offers) < _MAX_QUERIES and not budget.is_spent:
            prover = prover_for(theory, theory.premises_for(query), minimize=False)
            if answer(theory, query, prover, budget).answer == "unknown":
                offers.append(what_is_missing(theory, query, budget).offers)
    return offers
