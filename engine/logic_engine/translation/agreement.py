"""Compares several translations of the same sentences by what they mean, and keeps each meaning."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from logic_checker.formulas import (
    CONNECTIVES,
    MODALS,
    Apply,
    Bind,
    Expr,
    Op,
    Symbol,
    conjunction,
    fresh_name,
    has_modal,
    is_asking,
    sort_of,
    substitute,
    symbols_in,
)
from logic_checker.rules import forward_rules, rules_of
from logic_checker.sorts import widest
from logic_checker.theory import Extreme, Solutions, ValueOf, asked_by
from logic_engine.mismatch.sameness import follows
from logic_engine.runtime.budget import Budget, GaveUpError
from logic_engine.runtime.pool import WorkerPool
from logic_engine.runtime.worker import WorkerLostError
from logic_engine.translation.options import GRACE_SECONDS
from logic_engine.translation.proposals import Proposal, ask_alike
from logic_engine.translation.slots import Slot, SlotReply
from logic_engine.translation.versions import Version
from logic_grammar.printer import print_expr


@dataclass(frozen=True)
class Vote:
    """The proposal that several samples of a translation agree on, with a message for each slot where they differ."""

    proposal: Proposal = field(default_factory=Proposal)
    # For the slots that got a reading, though not all the samples agree on it.
    doubts: Mapping[Slot, str] = field(default_factory=dict)
    # For the slots that got no reading, for lack of a majority.
    undecided: Mapping[Slot, str] = field(default_factory=dict)


def voted(versions: Sequence[Version], asked: int, seconds: float, workers: WorkerPool) -> Vote:
    """Merges the samples' versions, slot by slot, by a majority vote among readings that mean the same.

    The commonest reading wins. A rival that can be written as its `alternative` is kept, and counts towards the
    majority. `asked` counts the samples that failed too: a majority is more than half of those that were asked for.
    """
    readings, doubts, undecided, winners = {}, {}, {}, [versions[0]]
    for slot in dict.fromkeys(slot for version in versions for slot in version.readings):
        camps: list[list[Version]] = []
        for version in (each for each in versions if slot in each.readings):
            if camp := next((camp for camp in camps if _agree(slot, camp[0], version, seconds, workers)), None):
                camp.append(version)
            else:
                camps.append([version])
        camps.sort(key=len, reverse=True)
        tally = "; ".join(f"{len(camp)} of {asked} read it as `{_shown(camp[0], slot)}`" for camp in camps)
        first = camps[0][0].readings[slot]
        kept = [camps[0], *(camp for camp in camps[1:] if _can_stand_beside(slot, first, camp[0].readings[slot]))]
        if 2 * sum(map(len, kept)) <= asked:
            undecided[slot] = f"The samples have no majority: {tally}."
            continue
        others = [*first.alternatives, *(camp[0].readings[slot].formula for camp in kept[1:])]
        readings[slot] = first._replace(alternatives=tuple(dict.fromkeys(filter(None, others))))
        winners += [camp[0] for camp in kept]
        if len(camps[0]) < asked:
            doubts[slot] = f"The samples disagree: {tally}."
    declarations = {key: each for version in winners for key, each in version.proposal.declarations.items()}
    semantics, count = Counter(version.proposal.semantics for version in versions).most_common(1)[0]
    if count < len(versions):
        doubt = f"The samples disagree: {count} of {asked} choose `semantics {semantics or 'classical'}`."
        doubts |= {slot: f"{doubts.get(slot, '')} {doubt}".strip() for slot in readings if slot.kind != "premise"}
    proposal = Proposal(declarations, readings, versions[0].proposal.additions, semantics if 2 * count > asked else "")
    return Vote(proposal, doubts, undecided)


def _can_stand_beside(slot: Slot, first: SlotReply, other: SlotReply) -> bool:
    """Whether `other` can be an `alternative` of `first`, which changes only a premise's or a query's formula."""
    return (
        slot.kind in ("premise", "query")
        and first.is_one_formula
        and other.is_one_formula
        and (first.givens, first.withouts, first.overrides) == (other.givens, other.withouts, other.overrides)
        and ask_alike(first.formula, other.formula)
    )


def _shown(version: Version, slot: Slot) -> str:
    def labels(names: Sequence[str]) -> list[str]:
        return [label for name in names for label in version.writer.labels.get(name, [name])]

    reading = version.readings[slot]
    parts = [print_expr(each.formula) if each.formula else "a table" for each in reading.statements]
    parts += [f"{stronger} overrides {weaker}" for stronger, weaker in reading.rankings]
    parts += [f"given {print_expr(given)}" for given in reading.givens]
    parts += [f"overrides {label}" for label in labels(reading.overrides)]
    return ", ".join([*parts, *(f"without {label}" for label in labels(reading.withouts))]) or "nothing"


def _agree(slot: Slot, one: Version, other: Version, seconds: float, workers: WorkerPool) -> bool:
    """Whether two versions' readings of a slot mean the same. What is not proved in time counts as different."""
    ours, theirs = one.readings[slot], other.readings[slot]
    if _links(ours) != _links(theirs):
        return False
    first, second = one.typed_formulas(slot), other.typed_formulas(slot)
    if first == second:
        return True
    if slot.kind == "premise":
        first, second = [conjunction(first)], [conjunction(second)]
    # The slot's own formula is compared alone, and its givens together. A choice's head has only givens.
    own = int(slot.kind != "question")
    pairs = [*zip(first[:own], second[:own], strict=True), (conjunction(first[own:]), conjunction(second[own:]))]
    is_directed = slot.kind == "premise" and one.checked.semantics.fires_forwards
    if slot.kind == "premise" and _defined(one, first[0]) != _defined(other, second[0]):
        return False
    try:
        return workers.call(seconds + GRACE_SECONDS, _all_equivalent, pairs, is_directed, seconds)
    except WorkerLostError:
        return False


def _links(reading: SlotReply) -> object:
    """What a reading says beyond its formulas: of other sentences, and whether it gives way to them."""
    parts = (reading, *reading.more)
    overrides, cites = {name for each in parts for name in each.overrides}, {n for each in parts for n in each.cites}
    return set(reading.withouts), set(reading.rankings), overrides, cites, {each.is_default for each in parts}


def _defined(version: Version, premise: Expr) -> set[tuple[bool, Symbol]]:
    """The premise's conclusions about symbols that are closed, or that an exception concludes.

    Each is (whether the head is the bare atom, its symbol). For these symbols, equivalent formulas can act differently.
    """
    theory = version.checked.theory
    subjects = {subject.symbol for rule in theory.premises if rule.overrides for _, subject in _heads(rule.formula)}
    return {(is_atom, each.symbol) for is_atom, each in _heads(premise) if each.symbol in {*theory.closed, *subjects}}


def _heads(premise: Expr) -> list[tuple[bool, Apply]]:
    return [
        (rule.head == rule.subject, rule.subject) for rule in rules_of(premise) if rule.subject and not rule.is_converse
    ]


def _all_equivalent(pairs: Sequence[tuple[Expr, Expr]], is_directed: bool, seconds: float) -> bool:
    budget = Budget.of(seconds)
    return all(
        one == other
        or (equivalent(one, other, budget) and (not is_directed or _conclusions(one) == _conclusions(other)))
        for one, other in pairs
    )


def _conclusions(premise: Expr) -> set[tuple[bool, Symbol]]:
    """What the premise concludes when fired forwards, as (whether the head is negated, its symbol).

    A rule and its contrapositive are equivalent, but fired forwards they do different things.
    """
    return {(isinstance(rule.head, Op), symbols_in([rule.head])[0]) for rule in forward_rules(premise)}


def equivalent(one: Expr, other: Expr, budget: Budget) -> bool:
    """Whether they were proved to mean the same, with no premise. Around `possible` and `which`, shapes must match."""
    if one == other:
        return True
    if not any(has_modal(each) or is_asking(each) for each in (one, other)):
        return _is_valid(Op("<->", (one, other)), budget)
    match asked_by(one), asked_by(other):
        case Solutions(ours), Solutions(theirs):
            return set(ours) == set(theirs)
        case ValueOf(term), ValueOf(another):
            return _are_equal(term, another, budget)
        case Extreme(kind, term), Extreme(other_kind, another):
            return kind == other_kind and _are_equal(term, another, budget)
    if isinstance(one, Op) and isinstance(other, Op):
        if (one.op, len(one.args)) != (other.op, len(other.args)) or one.op not in (*CONNECTIVES, *MODALS):
            return False
        return all(equivalent(*pair, budget) for pair in zip(one.args, other.args, strict=True))
    if not (isinstance(one, Bind) and isinstance(other, Bind)):
        return False
    if (one.op, [each.sort for each in one.variables]) != (other.op, [each.sort for each in other.variables]):
        return False
    taken = {symbol.name for symbol in symbols_in([one, other])}
    anyone = [Apply(Symbol("const", fresh_name("anyone", taken), (), each.sort)) for each in one.variables]
    first, second = (substitute(each.body, dict(zip(each.variables, anyone, strict=True))) for each in (one, other))
    return equivalent(first, second, budget)


def _are_equal(term: Expr, other: Expr, budget: Budget) -> bool:
    first, second = sorts = sort_of(term), sort_of(other)
    return widest(sorts) == widest([second, first]) and _is_valid(Op("=", (term, other)), budget)


def _is_valid(formula: Expr, budget: Budget) -> bool:
    try:
        return follows(formula, (), budget)
    except GaveUpError:
        return False
