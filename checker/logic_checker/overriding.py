"""Exceptions: `overrides` is shorthand for a guard on the rule that is overridden."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from logic_checker.diagnostics import Diagnostic, Related
from logic_checker.formulas import Symbol, negation
from logic_checker.graphs import path, reachable
from logic_checker.premises import Premise
from logic_checker.rules import Rule, affirmed


def overriders(premises: Sequence[Premise]) -> dict[str, set[str]]:
    """For each label, the labels of the rules that override it, directly or by way of others."""
    edges = {premise.label: premise.overrides for premise in premises if premise.overrides}
    found: dict[str, set[str]] = defaultdict(set)
    for label in edges:
        for overridden in reachable(edges, label):
            found[overridden].add(label)
    return dict(found)


def guarded(premises: Sequence[Premise], overriding: Mapping[str, set[str]]) -> Sequence[Premise]:
    """The premises, with each overridden rule limited to where none of its exceptions among them applies.

    If `Member -> fee = 0` overrides `fee = 5`, then the latter becomes `not Member -> fee = 5`.
    """
    if not overriding:
        return premises
    stronger = set().union(*overriding.values())
    exceptions = [(premise, premise.rules) for premise in premises if premise.label in stronger]

    def with_guards(premise: Premise) -> Premise:
        own = [(each, rules) for each, rules in exceptions if each.label in overriding[premise.label]]
        rivals = [rule for _, rules in own for rule in rules]
        rules = [_guarded(rule, rivals) for rule in premise.rules]
        return replace(premise.with_rules(rules), exceptions=tuple(each for each, _ in own)) if own else premise

    return [with_guards(premise) if premise.label in overriding else premise for premise in premises]


def _guarded(rule: Rule, exceptions: Sequence[Rule]) -> Rule:
    if not (subject := rule.subject):
        return rule
    symbol = affirmed(subject.symbol)
    rivals = (each for each in exceptions if (about := each.subject) and affirmed(about.symbol) == symbol)
    return rule._replace(guards=tuple(negation(each.applies_to(subject.args)) for each in rivals))


def override_faults(premises: Sequence[Premise]) -> Iterator[Diagnostic]:
    """Rules that override each other in a circle, and those that have no subject in common."""
    by_label = {premise.label: premise for premise in premises}
    edges = {premise.label: premise.overrides for premise in premises if premise.overrides}
    in_a_cycle: set[str] = set()
    for label in edges:
        rule = by_label[label]
        if label not in in_a_cycle and (cycle := path(edges, label, label)):
            in_a_cycle.update(cycle)
            message = f"`{label}` overrides {', which overrides '.join(f'`{each}`' for each in cycle[1:])}."
            related = tuple(Related(by_label[each].place, f"`{each}` is in the cycle") for each in cycle[1:-1])
            yield Diagnostic("override-cycle", message, rule.place, "Decide which rule wins.", related=related)
        # A rule with an error of its own is missing here.
        for other in (by_label[each] for each in rule.overrides if each in by_label):
            if message := _mismatch(rule, other):
                hint = "Both must conclude `P(…)`, `not P(…)` or `f(…) = t` about one symbol, and neither with `<->`."
                related = (Related(other.place, f"`{other.label}` is here"),)
                yield Diagnostic("override-mismatch", message, rule.place, hint, related=related)


def _mismatch(rule: Premise, other: Premise) -> str:
    own, others = _subjects(rule), _subjects(other)
    if not (own and others):
        return f"`{other.label if own else rule.label}` concludes nothing that could have an exception."
    if set(own).isdisjoint(others):
        return f"`{rule.label}` concludes about `{own[0].name}`, but `{other.label}` about `{others[0].name}`."
    return ""


def _subjects(premise: Premise) -> list[Symbol]:
    """The symbols that it concludes about. A definition by `<->` leaves no room for an exception, and gives none."""
    rules = premise.rules
    return [] if any(rule.is_converse for rule in rules) else [rule.subject.symbol for rule in rules if rule.subject]
