"""Exceptions: `overrides` and `default` are shorthand for a guard on the rule that is overridden."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from logic_checker.diagnostics import Diagnostic, Finding, Related
from logic_checker.formulas import Apply, Expr, Symbol, negation
from logic_checker.graphs import path, reachable
from logic_checker.premises import Premise
from logic_checker.rules import Rule, affirmed, rules_of
from logic_grammar.limits import MAX_OVERRIDING_PAIRS
from logic_grammar.text import Span

_BOTH_MUST = "Both must conclude `P(…)`, `not P(…)` or `f(…) = t` about one symbol, and neither with `<->`."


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

    If `Member -> fee = 0` overrides `fee = 5`, then the latter becomes `not Member -> fee = 5`. The exceptions to a
    default are all the premises that conclude about its symbol and are no defaults, as well as any that name it.
    `overriding` is what `overriders` returns.
    """
    has_defaults = any(premise.is_default for premise in premises)
    if not (overriding or has_defaults):
        return premises
    stronger = set().union(*overriding.values())
    rivals = [(premise, premise.rules) for premise in premises if has_defaults or premise.label in stronger]
    about: dict[Symbol, set[str]] = defaultdict(set)
    for premise, rules in rivals:
        for symbol in () if premise.is_default else _symbols(rules):
            about[symbol].add(premise.label)

    # A long chain of exceptions repeats each guard many times, so each is made once for its subject and exception.
    made: dict[Apply, dict[int, Expr | None]] = {}

    def with_guards(premise: Premise) -> Premise:
        labels = overriding.get(premise.label, set())
        if premise.is_default:
            labels = labels.union(*(about[symbol] for symbol in _symbols(premise.rules)))
        own = [(each, rules) for each, rules in rivals if each.label in labels]
        exceptions = [rule for _, rules in own for rule in rules]
        rules = [_guarded(rule, exceptions, made) for rule in premise.rules]
        return replace(premise.with_rules(rules), exceptions=tuple(each for each, _ in own)) if own else premise

    return [with_guards(each) if each.is_default or each.label in overriding else each for each in premises]


def _symbols(rules: Sequence[Rule]) -> list[Symbol]:
    """The symbol that each rule concludes about, which is `P` for `not P` too. A constraint gives none."""
    return [affirmed(subject.symbol) for rule in rules if (subject := rule.subject)]


def _guarded(rule: Rule, exceptions: Sequence[Rule], made: dict[Apply, dict[int, Expr | None]]) -> Rule:
    """The rule with one guard for each exception about the same symbol, which says that the exception does not apply.

    `made` is a cache that this fills: the guard by the rule's subject and then the `id` of the exception, or `None` for
    an exception about another symbol. A constraint has no subject, and comes back as it is.
    """
    if not (subject := rule.subject):
        return rule
    known = made.setdefault(subject, {})
    for each in (each for each in exceptions if id(each) not in known):
        is_rival = each.subject and affirmed(each.subject.symbol) == affirmed(subject.symbol)
        known[id(each)] = negation(each.applies_to(subject.args)) if is_rival else None
    return rule._replace(guards=tuple(filter(None, (known[id(each)] for each in exceptions))))


def override_faults(premises: Sequence[Premise]) -> Iterator[Diagnostic]:
    """Errors for statements that override each other in a cycle, cannot override what they name, or exceed the limit.

    A table counts as one statement.
    """
    statements: dict[str, list[Premise]] = defaultdict(list)
    for premise in premises:
        statements[premise.table or premise.label].append(premise)
    names = {premise.label: premise.table or premise.label for premise in premises}
    # A rule with an error of its own is missing here.
    edges = {
        label: list(dict.fromkeys(names[each] for each in first.overrides if each in names))
        for label, (first, *_) in statements.items()
        if first.overrides
    }
    in_a_cycle: set[str] = set()
    for label, overridden in edges.items():
        own = statements[label]
        if label not in in_a_cycle and (cycle := path(edges, label, label)):
            in_a_cycle.update(cycle)
            message = f"`{label}` overrides {', which overrides '.join(f'`{each}`' for each in cycle[1:])}."
            related = tuple(Related(statements[each][0].place, f"`{each}` is in the cycle.") for each in cycle[1:-1])
            yield Diagnostic("override-cycle", message, own[0].place, "Decide which rule wins.", related=related)
        if (pairs := len(own) * len(own[0].overrides)) > MAX_OVERRIDING_PAIRS:
            message = (
                f"`{label}` makes {pairs:,} pairs of a rule and its exception; the limit is {MAX_OVERRIDING_PAIRS:,}."
            )
            yield Diagnostic("limit", message, own[0].place, "Put the exceptions' condition in a column instead.")
        for other in overridden:
            if fault := _mismatch(label, own, other, statements[other]):
                related = (Related(statements[other][0].place, f"`{other}` is here."),)
                yield Diagnostic("override-mismatch", fault[0], own[0].place, fault[1], related=related)


def _mismatch(label: str, own: Sequence[Premise], other: str, others: Sequence[Premise]) -> tuple[str, str] | None:
    """Why the statement `label` cannot override the statement `other`, as a message and a hint."""
    if own[0].is_default and not others[0].is_default:
        return f"`{label}` is a default, so it gives way to `{other}`.", "Make it a `rule`, or make both defaults."
    ours, theirs = ([symbol for each in premises for symbol in _subjects(each.rules)] for premises in (own, others))
    if not (ours and theirs):
        return f"`{other if ours else label}` concludes nothing that could have an exception.", _BOTH_MUST
    if set(ours).isdisjoint(theirs):
        return f"`{label}` concludes about `{ours[0].name}`, but `{other}` about `{theirs[0].name}`.", _BOTH_MUST
    return None


def default_faults(readings: Mapping[Span, Expr]) -> Iterator[Finding]:
    """An error for each formula of a `default` that has a part which no other premise could override.

    Such a part is a `<->`, or a constraint such as `P or Q`, which concludes about no one symbol. `readings` has the
    default's own formula and those of its `alternative` lines, by their spans.
    """
    for span, formula in readings.items():
        # Each rule that can be overridden gives one subject.
        if len(_subjects(rules := rules_of(formula))) < len(rules):
            message = (
                "A default must conclude `P(…)`, `not P(…)` or `f(…) = t`, so that another premise can override it."
            )
            yield Finding("override-mismatch", message, span, "What must always hold is a `rule`.")


def _subjects(rules: Sequence[Rule]) -> list[Symbol]:
    """The symbols that a premise's rules conclude about. A `<->` leaves no room for an exception, and gives none."""
    return [] if any(rule.is_converse for rule in rules) else _symbols(rules)
