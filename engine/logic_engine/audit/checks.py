"""The four checks of an audit. Each raises `UndecidedError` where its search runs out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import product
from typing import NamedTuple

from logic_checker import formulas
from logic_checker.checker import Checked
from logic_checker.formulas import TRUE, Apply, Expr, Op, Symbol, conjunction, disjunction, is_name
from logic_checker.premises import Premise
from logic_engine.audit.retyping import with_everyone_listed
from logic_engine.audit.rule_set import Conclusion, RuleSet, clash, is_definition
from logic_engine.audit.telling import Told, smallest_case
from logic_engine.evidence.results import part_of_the_way
from logic_engine.provers.smt.finder import Finder, UndecidedError, fewest
from logic_grammar import syntax


class Conflict(NamedTuple):
    """`first` and `second` are the instances that `told` is about."""

    first: Conclusion
    second: Conclusion
    told: Told | None


class Gap(NamedTuple):
    subject: Apply
    rules: Sequence[Premise]
    told: Told | None


class Unmet(NamedTuple):
    """`grounds` rule out the condition."""

    grounds: Sequence[Premise]


class Overridden(NamedTuple):
    """Wherever its condition is met, so is that of one of `exceptions`. In `told`, it is those of `applying`."""

    exceptions: Sequence[Premise]
    applying: Sequence[Premise]
    told: Told | None


class Auditor:
    def __init__(self, checked: Checked) -> None:
        self.statements = _statements(checked)
        theory = checked.theory
        names = theory.signature.symbols
        self.rule_set = RuleSet.of(with_everyone_listed(theory, names) if theory.semantics.names_everyone else theory)
        self._is_local = theory.semantics.has_local_conflicts
        # Whether one has ended the search for a case, so that another run could show a better one.
        self.has_met_a_limit = False
        self._finder = Finder()
        self._suspects: dict[Symbol, list[tuple[Conclusion, Conclusion]]] = {}
        self._allowed: dict[Symbol | None, list[Expr]] = {}

    def rivals(self, symbol: Symbol) -> list[tuple[Conclusion, Conclusion]]:
        """A fact is data, which a case must agree with. Only one that sets a constant can be at odds with a rule."""
        about = self.rule_set.about[symbol]
        rules = {each for each in about if self._is_rule(each)}
        pairs = self.rule_set.rivals([each for each in about if each in rules or symbol.kind == "const"])
        return [pair for pair in pairs if not rules.isdisjoint(pair)]

    def conflicts(self, symbol: Symbol, deadline: float) -> Iterator[Conflict]:
        found: set[tuple[str, str]] = set()
        for one, other in self._suspected(symbol, deadline):
            labels = one.premise.label, other.premise.label
            if labels not in found and self._do_clash(symbol, one, other, deadline):
                found.add(labels)
                first, second = one.at("first"), other.at("second")
                values = [] if symbol.kind == "pred" else [first.value, second.value]
                focus = [first.written, second.written, *values, *first.args]
                told = self._told(self._allowing(symbol, deadline), clash(one, other), focus, deadline)
                yield Conflict(first, second, told)

    def gap(self, symbol: Symbol, deadline: float) -> Gap | None:
        about = self.rule_set.about[symbol]
        rules = [each for each in about if self._is_rule(each)]
        # Rules that only compare its values with each other give it none.
        if symbol.kind == "pred" or all(symbol in formulas.symbols_in([each.value]) for each in rules):
            return None
        subject, unmet = self.rule_set.unmet(symbol)
        # Rules that are all about named individuals are not meant for anyone else.
        columns = zip(subject.args, *(each.args for each in rules), strict=True)
        among = [Op("in", column) for column in columns if _are_names(column[1:])]
        allowed, goal = self._allowing(symbol, deadline), conjunction([*unmet, *among])
        if not self._finder.is_possible([*allowed, goal], deadline):
            return None
        premises = list({each.premise.label: each.premise for each in rules}.values())
        return Gap(subject, premises, self._told(allowed, goal, [*unmet, *subject.args], deadline))

    def death(self, premise: Premise, deadline: float) -> Unmet | Overridden | None:
        own = self.rule_set.by_label.get(premise.label, ())
        cases = [each.at("first") for each in own if not (each.is_converse or self._is_circular(each))]
        if all(case.condition == TRUE for case in cases):
            return None
        at_stake = [
            each for case in cases if case.symbol and not self._is_local for each in self._at_stake(case.symbol)
        ]
        allowed = _without(self._allowing(cases[0].symbol, deadline), [*own, *at_stake])
        applies = disjunction(dict.fromkeys(case.condition for case in cases))
        if self._finder.is_possible([*allowed, applies], deadline) or not self._finder.is_possible(allowed, deadline):
            return None
        written = disjunction(dict.fromkeys(case.written for case in cases))
        if (grounds := fewest(self._finder, [written], allowed, deadline)) is not None:
            return Unmet([each for each in self.rule_set.premises_of(grounds) if each.label != premise.label])
        told = self._told(allowed, written, [written, *cases[0].args], deadline)

        def is_applying(exception: Premise) -> bool:
            pairs = product(self.rule_set.by_label[exception.label], cases)
            return any(
                told and told.holds(one.applies_to(case.args)) for one, case in pairs if one.symbol == case.symbol
            )

        exceptions = own[0].premise.exceptions
        return Overridden(exceptions, list(filter(is_applying, exceptions)), told)

    def implying(self, premise: Premise, deadline: float) -> list[Premise] | None:
        """The others that `premise` follows from, if the rule set would mean the same without it."""
        whole = self.rule_set
        own = whole.by_label.get(premise.label, ())
        if any(map(self._is_only_source, own)):
            return None
        rest = whole.without(premise)
        breach = disjunction(each.claim.breach for each in own)
        if self._finder.is_possible([*rest.formulas, breach], deadline) or not self._is_consistent(deadline):
            return None
        # Taking it away also lifts its guards, and leaves a closed predicate with one ground fewer.
        pairs = [(whole, rest)]
        if any(each in whole.inputs for each in formulas.symbols_in([premise.formula])):
            pairs.append((whole.as_it_stands(), rest.as_it_stands()))
        for one, other in (each for pair in pairs for each in (pair, pair[::-1])):
            claims = other.claims_beyond(one.formulas)
            if any(self._finder.is_possible([*one.formulas, claim.breach], deadline) for claim in claims):
                return None
        # Rules that conflict shut out the cases in which they do, and it may follow only for that reason.
        grounds = rest.premises_of(fewest(self._finder, [breach], rest.formulas, deadline) or ())
        grounds = [each for each in grounds if each.label != premise.label]
        return None if self._rest_on_a_conflict(grounds, deadline) else grounds

    def _is_only_source(self, fact: Conclusion) -> bool:
        """Whether it is a row of a closed table that nothing else could give. A file may have thousands."""
        return fact.symbol in self._tables and self._tables[fact.symbol][fact.head] == 1

    @cached_property
    def _tables(self) -> dict[Symbol | None, Counter[Expr]]:
        rows = {symbol: about for symbol, about in self.rule_set.about.items() if symbol in self.rule_set.inputs}
        return {
            symbol: Counter(each.head for each in about)
            for symbol, about in rows.items()
            if all(each.is_bare and each.head == each.subject and all(map(is_name, each.args)) for each in about)
        }

    def _rest_on_a_conflict(self, grounds: Sequence[Premise], deadline: float) -> bool:
        labels = {premise.label for premise in grounds}
        return not self._is_local and any(
            {one.premise.label, other.premise.label} <= labels and self._do_clash(symbol, one, other, deadline)
            for symbol in self.rule_set.about
            for one, other in self._suspected(symbol, deadline)
        )

    def _do_clash(self, symbol: Symbol, one: Conclusion, other: Conclusion, deadline: float) -> bool:
        return self._finder.is_possible([*self._allowing(symbol, deadline), clash(one, other)], deadline)

    def _is_consistent(self, deadline: float) -> bool:
        return self._finder.is_possible(self.rule_set.formulas, deadline)

    def _told(self, allowed: Sequence[Expr], goal: Expr, focus: Sequence[Expr], deadline: float) -> Told | None:
        told = smallest_case([self.rule_set], allowed, goal, focus, part_of_the_way(deadline, 0.5))
        self.has_met_a_limit |= not (told and told.case.is_smallest)
        return told

    def _allowing(self, symbol: Symbol | None, deadline: float) -> list[Expr]:
        """What a case must meet when the rules about `symbol` are on trial.

        Conflicts about two symbols in one case would hide each other, so the rules about a symbol that may have one are
        left out too, unless `symbol` is worked out from it.
        """
        if symbol not in self._allowed:
            before = self.rule_set.before(symbol)
            suspects = [each for each in self.rule_set.about if each not in before and self._suspected(each, deadline)]
            self._allowed[symbol] = self._leaving_out([*suspects, *([symbol] if symbol else [])])
        return self._allowed[symbol]

    def _suspected(self, symbol: Symbol, deadline: float) -> list[tuple[Conclusion, Conclusion]]:
        """The rivals that the constraints, and the rules that `symbol` is worked out from, do not keep apart."""
        if symbol not in self._suspects:
            before, rivals, cleared = self.rule_set.before(symbol), self.rivals(symbol), set()
            allowed = self._leaving_out([each for each in self.rule_set.about if each not in before]) if rivals else []
            for pair in rivals:
                with suppress(UndecidedError):
                    if not self._finder.is_possible([*allowed, clash(*pair)], part_of_the_way(deadline, 0.2)):
                        cleared.add(pair)
            self._suspects[symbol] = [pair for pair in rivals if pair not in cleared]
        return self._suspects[symbol]

    def _leaving_out(self, symbols: Sequence[Symbol]) -> list[Expr]:
        rule_set = self.rule_set
        if self._is_local:
            return [*rule_set.formulas, *rule_set.agreeing_inputs]
        return _without(rule_set.formulas, [each for symbol in symbols for each in self._at_stake(symbol)])

    def _at_stake(self, symbol: Symbol) -> list[Conclusion]:
        """The rules about a symbol that can conflict. Those that make a closed predicate true only define it."""
        about = self.rule_set.about.get(symbol, ())
        if symbol in self.rule_set.theory.closed:
            return [each for each in about if each.value != TRUE and self._is_rule(each)]
        has_rules = any(map(self._is_rule, about))
        return [each for each in about if self._is_rule(each) or (has_rules and symbol.kind == "const")]

    def _is_circular(self, conclusion: Conclusion) -> bool:
        """Whether it is a `<->` that ties an open symbol to itself, as a clue does, and so defines nothing."""
        symbol, rule_set = conclusion.symbol, self.rule_set
        if not symbol or symbol in rule_set.theory.closed or not is_definition(conclusion.premise.formula):
            return False
        return symbol in rule_set.upstream(symbol)

    def _is_rule(self, conclusion: Conclusion) -> bool:
        if self._is_circular(conclusion):
            return False
        _, statement = self.statements[conclusion.premise.label]
        return not conclusion.is_bare or statement.keyword == "rule" or bool(statement.overrides)


def _statements(checked: Checked) -> dict[str, tuple[int, syntax.Premise]]:
    """Each premise's, by label, with the offset that its spans count from."""
    places = {premise.label: premise.place for premise in checked.theory.premises}
    blocks = {label: checked.files[place.path].document.block_at(place.span.start) for label, place in places.items()}
    return {
        label: (block.start, block.statement)
        for label, block in blocks.items()
        if block and isinstance(block.statement, syntax.Premise)
    }


def _without(allowed: Sequence[Expr], left_out: Sequence[Conclusion]) -> list[Expr]:
    identities = {id(each.formula) for each in left_out}
    return [formula for formula in allowed if id(formula) not in identities]


def _are_names(terms: Sequence[Expr]) -> bool:
    return all(formulas.sort_of(term).is_open and not formulas.free_variables(term) for term in terms)
