"""The checks of an audit. Each raises `GaveUpError` where its search runs out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

from logic_checker import formulas
from logic_checker.checker import Checked
from logic_checker.definedness import Lapse, lapses_in, misfit
from logic_checker.formulas import TRUE, Apply, Bind, Expr, Op, Symbol, conjunction, disjunction, negation
from logic_checker.premises import Premise
from logic_checker.rules import Rule
from logic_checker.sorts import BOOL
from logic_checker.theory import Question, Theory
from logic_engine.audit.constraints import Constraints, Meeting
from logic_engine.audit.retyping import formulas_in, with_everyone_listed
from logic_engine.audit.rule_set import (
    RuleSet,
    args_of,
    clash,
    instance,
    is_bare,
    is_relative,
    symbol_of,
    value_of,
    witness,
)
from logic_engine.audit.telling import Told, smallest_case
from logic_engine.provers.smt.solver import Solver
from logic_engine.runtime.budget import Budget, GaveUpError
from logic_grammar import syntax


class Conflict(NamedTuple):
    """Two premises that disagree about `symbol`, with the instances of their rules that do so in `told`."""

    symbol: Symbol
    premises: tuple[Premise, Premise]
    instances: tuple[Rule, Rule]
    told: Told | None


class Breach(NamedTuple):
    """In `told`, the constraint cannot be met together with `others`."""

    constraint: Premise
    others: Sequence[Premise]
    told: Told | None


class Undefined(NamedTuple):
    """In `told` a term has no proper value. `culprit` is `lapse.culprit`, with a witness for each variable."""

    lapse: Lapse
    culprit: Expr
    told: Told | None


class Gap(NamedTuple):
    """In `told`, none of `rules` gives `subject` a value."""

    subject: Apply
    rules: Sequence[Premise]
    told: Told | None


class Unmet(NamedTuple):
    """Why a rule is dead: `grounds` rule out its condition."""

    grounds: Sequence[Premise]


class Overridden(NamedTuple):
    """Why a rule is dead: one of `exceptions` applies wherever it would. In `told`, those in `applying` do."""

    exceptions: Sequence[Premise]
    applying: Sequence[Premise]
    told: Told | None


class Auditor:
    """The checks of one file. `theory` is the file's, after `lists.py` has given members to each `closed sort`."""

    def __init__(self, checked: Checked, theory: Theory) -> None:
        self.statements = _statements(checked)
        names = theory.signature.symbols
        self.rule_set = RuleSet.of(with_everyone_listed(theory, names) if theory.semantics.names_everyone else theory)
        self._is_local = theory.semantics.has_local_conflicts
        # Whether a limit has ended the search for a case, so that another run could show a better one.
        self.has_met_a_limit = False
        self._solver = Solver()
        self._rivals: dict[Symbol, list[tuple[Rule, Rule]]] = {}
        self._suspects: dict[Symbol, list[tuple[Rule, Rule]]] = {}
        self._allowed: dict[Symbol | None, list[Expr]] = {}
        self.constraints = Constraints(self.rule_set, self._is_rule)

    # Conflicts

    def rivals(self, symbol: Symbol) -> list[tuple[Rule, Rule]]:
        """The pairs of rules for `symbol` that may disagree.

        A fact is data, which a case must agree with. Only one that sets a constant can be at odds with a rule.
        """
        if symbol not in self._rivals:
            about = [each for each in self.rule_set.about[symbol] if self._is_rule(each) or symbol.kind == "const"]
            self._rivals[symbol] = [pair for pair in self.rule_set.rivals(about) if any(map(self._is_rule, pair))]
        return self._rivals[symbol]

    def conflicts(self, symbol: Symbol, budget: Budget) -> Iterator[Conflict]:
        """A conflict for each pair of premises whose rules for `symbol` disagree in some case."""
        found: set[tuple[str, str]] = set()
        for one, other in self._suspected(symbol, budget):
            premises = self.rule_set.premise_of(one), self.rule_set.premise_of(other)
            labels, allowed = (premises[0].label, premises[1].label), self._allowing(symbol, budget)
            if labels not in found and self._solver.is_possible([*allowed, goal := clash(one, other)], budget):
                found.add(labels)
                first, second = instance(one, "first"), instance(other, "second")
                values = [] if symbol.kind == "pred" else [value_of(first), value_of(second)]
                told = self._told(allowed, goal, [first.body, second.body, *values, *args_of(first)], budget)
                yield Conflict(symbol, premises, (first, second), told)

    def breach(self, constraint: Rule, budget: Budget) -> Breach | None:
        """A case in which the rules work out just what the constraint forbids."""
        rule_set, symbols = self.rule_set, self.constraints.worked_out_in(constraint)
        needed = {each for symbol in symbols for each in (symbol, *rule_set.upstream(symbol))}
        suspects = [each for each in rule_set.about if each not in needed and self._suspected(each, budget)]
        # Two constraints that forbid the same case would hide each other.
        allowed = rule_set.leaving_out(self.constraints.on_conclusions, self._leaving_out(suspects))
        premise, goal = rule_set.premise_of(constraint), self.constraints.breach(constraint)
        if not self._solver.is_possible([*allowed, goal], budget):
            return None
        case = instance(constraint, "first")
        told = self._told(allowed, goal, [case.body, case.head], budget)
        rules = [rule for symbol in symbols for rule in rule_set.about[symbol] if rule is not constraint]
        applying = [rule for rule in rules if told and told.holds(_applies_somewhere(rule))]
        return Breach(premise, self._premises(applying or rules), told)

    def deadlock(self, meeting: Meeting, budget: Budget) -> Breach | None:
        """A case in which either of two constraints can be met, and not both."""
        rule_set, (first, second, goal) = self.rule_set, meeting
        allowed = rule_set.leaving_out([first, second], self._allowing(None, budget))
        one, other = rule_set.formula_of(first), rule_set.formula_of(second)
        if self._solver.is_possible([*allowed, goal, one, other], budget):
            return None
        if not all(self._solver.is_possible([*allowed, goal, each], budget) for each in (one, other)):
            return None
        told = self._told(allowed, goal, [goal], budget)
        return Breach(rule_set.premise_of(second), [rule_set.premise_of(first)], told)

    # Values that are missing or improper

    def lapses(self, label: str) -> list[tuple[Rule, Lapse]]:
        """The places in a premise where a term may have no proper value."""
        found = []
        for rule in self.rule_set.by_label.get(label, ()):
            lapses = [] if rule.is_converse else self.lapses_in(Op("->", (rule.body, rule.head)))
            if lapse := self._misfit(rule):
                lapses.append(replace(lapse, guards=(rule.body,)))
            found += [(rule, each) for each in lapses]
        return found

    def lapses_in(self, formula: Expr) -> list[Lapse]:
        """The places in a formula where a term may have no proper value.

        A closed predicate is simply false outside its range, so it has none.
        """
        closed, lapses = self.rule_set.theory.closed, lapses_in(formula)
        return [each for each in lapses if not (isinstance(each.term, Apply) and each.term.symbol in closed)]

    def undefined(self, rule: Rule, lapse: Lapse, budget: Budget) -> Undefined | None:
        """A case in which this lapse of the rule happens, if there is one."""
        rule_set, symbol = self.rule_set, symbol_of(rule)
        before = rule_set.before(symbol)
        # A rule whose value does not fit shuts out the very cases that would show it, and those of others like it.
        misfits = [each for each in self._misfits if symbol_of(each) not in before]
        allowed = rule_set.leaving_out([rule, *misfits], self._allowing(symbol, budget))
        whole = replace(lapse, guards=(*rule.guards, *lapse.guards), variables=(*rule.variables, *lapse.variables))
        return self._undefined(whole, allowed, budget)

    def undefined_in(self, question: Question, budget: Budget) -> Undefined | None:
        """A case in which a term of the question has no proper value."""
        for lapse in (each for formula in formulas_in(question) for each in self.lapses_in(formula)):
            if found := self._undefined(lapse, self.rule_set.asked(question.label).formulas, budget):
                return found
        return None

    def _undefined(self, lapse: Lapse, allowed: Sequence[Expr], budget: Budget) -> Undefined | None:
        values = {variable: witness(f"first {variable.name}", variable.sort) for variable in lapse.variables}
        goal, term, culprit = (formulas.substitute(e, values) for e in (lapse.condition, lapse.term, lapse.culprit))
        if not self._solver.is_possible([*allowed, goal], budget):
            return None
        args = term.args if isinstance(term, Apply) and lapse.kind != "argument" else ()
        return Undefined(lapse, culprit, self._told(allowed, goal, [culprit, *args], budget))

    @cached_property
    def _misfits(self) -> list[Rule]:
        return list(filter(self._misfit, self.rule_set.rules))

    def _misfit(self, rule: Rule) -> Lapse | None:
        """The lapse in which the value that a rule gives does not fit its subject's sort, if it can have one.

        A clue such as `fact a = b + 1` means to rule out the values that lie outside a range, and has none.
        """
        lapse = misfit(rule.head)
        return (
            lapse if lapse and (lapse.kind == "fraction" or (self._is_rule(rule) and not is_relative(rule))) else None
        )

    def gap(self, symbol: Symbol, budget: Budget) -> Gap | None:
        """A case in which no rule gives the constant or function `symbol` a value, if there is one."""
        about = self.rule_set.about[symbol]
        rules = [each for each in about if self._is_rule(each)]
        # Rules that only compare its values with each other give it none.
        if symbol.kind == "pred" or all(map(is_relative, rules)):
            return None
        subject, unmet = self.rule_set.unmet(symbol)
        # Rules that are all about named individuals are not meant for anyone else.
        columns = zip(subject.args, *map(args_of, rules), strict=True)
        among = [Op("in", column) for column in columns if _are_names(column[1:])]
        allowed, goal = self._allowing(symbol, budget), conjunction([*unmet, *among])
        if not self._solver.is_possible([*allowed, goal], budget):
            return None
        return Gap(subject, self._premises(rules), self._told(allowed, goal, [*unmet, *subject.args], budget))

    # Premises that do nothing

    def death(self, premise: Premise, budget: Budget) -> Unmet | Overridden | None:
        """Why the premise never applies, if it never does."""
        rule_set = self.rule_set
        own = rule_set.by_label.get(premise.label, ())
        cases = [instance(each, "first") for each in own if not (each.is_converse or self.is_circular(each))]
        if all(case.body == TRUE and not case.guards for case in cases):
            return None
        symbols = [] if self._is_local else list(filter(None, map(symbol_of, cases)))
        at_stake = [each for symbol in dict.fromkeys(symbols) for each in self._at_stake(symbol)]
        allowed = rule_set.leaving_out([*own, *at_stake], self._allowing(symbol_of(cases[0]), budget))
        applies = disjunction(case.condition for case in cases)
        if self._can_happen(allowed, applies, budget) or not self._solver.is_possible(allowed, budget):
            return None
        written = disjunction(dict.fromkeys(case.body for case in cases))
        if (grounds := self._solver.core([written], allowed, budget)) is not None:
            return Unmet([each for each in rule_set.premises_of(grounds) if each.label != premise.label])
        told = self._told(allowed, written, [written, *args_of(cases[0])], budget)

        def is_applying(exception: Premise) -> bool:
            pairs = product(rule_set.by_label[exception.label], cases)
            alike = ((one, case) for one, case in pairs if one.subject and symbol_of(one) == symbol_of(case))
            return any(told and told.holds(one.applies_to(args_of(case))) for one, case in alike)

        exceptions = rule_set.premise_of(own[0]).exceptions
        return Overridden(exceptions, list(filter(is_applying, exceptions)), told)

    def implying(self, premise: Premise, budget: Budget) -> list[Premise] | None:
        """The others that `premise` follows from, if the rule set would mean the same without it."""
        whole = self.rule_set
        own = whole.by_label.get(premise.label, ())
        # `fact true` is how a translated document keeps a sentence that states no rule.
        if not own or premise.formula == TRUE or any(map(self._is_only_source, own)):
            return None
        breach = disjunction(whole.claim(each).breach for each in own)
        if not whole.is_signed and self._can_happen(self._switched.without(premise), breach, budget):
            return None
        rest = whole.without(premise)
        if self._solver.is_possible([*rest.formulas, breach], budget):
            return None
        if not self._solver.is_possible(whole.formulas, budget):
            return None
        # Taking it away also lifts its guards, and leaves a closed predicate with one ground fewer.
        pairs = [(whole, rest)]
        if any(each in whole.inputs for each in formulas.symbols_in([premise.formula])):
            pairs.append((whole.as_it_stands(), rest.as_it_stands()))
        for one, other in (each for pair in pairs for each in (pair, pair[::-1])):
            claims = other.claims_beyond(one.formulas)
            if any(self._solver.is_possible([*one.formulas, claim.breach], budget) for claim in claims):
                return None
        grounds = rest.premises_of(self._solver.core([breach], rest.formulas, budget) or ())
        grounds = [each for each in grounds if each.label != premise.label]
        return None if self._rest_on_a_conflict(grounds, own, budget) else grounds

    @cached_property
    def _switched(self) -> "_Switched":
        return _Switched(self.rule_set)

    def _is_only_source(self, fact: Rule) -> bool:
        """Whether `fact` is a row of a closed table that nothing else could give, and so is not redundant.

        This spares a search for each row, and a file may have thousands.
        """
        return (table := self._tables.get(symbol_of(fact))) is not None and table[fact.head] == 1

    @cached_property
    def _tables(self) -> dict[Symbol | None, Counter[Expr]]:
        """For each closed input that has only positive facts, how often each of its rows is stated."""
        rows = {symbol: about for symbol, about in self.rule_set.about.items() if symbol in self.rule_set.inputs}
        return {
            symbol: Counter(each.head for each in about)
            for symbol, about in rows.items()
            if all(each.is_fact and value_of(each) == TRUE for each in about)
        }

    def _rest_on_a_conflict(self, grounds: Sequence[Premise], own: Sequence[Rule], budget: Budget) -> bool:
        """Whether `grounds` conflict in some case, so that they may imply the rules in `own` only for that reason.

        Rules that conflict shut out the cases in which they do. A premise that says so openly is not redundant.
        """
        rule_set, labels = self.rule_set, {premise.label for premise in grounds}
        if self._is_local:
            return False

        def is_ground(*rules: Rule) -> bool:
            return all(rule_set.premise_of(rule).label in labels for rule in rules)

        def is_possible(goal: Expr, symbol: Symbol | None, *left_out: Rule) -> bool:
            allowed = rule_set.leaving_out([*own, *left_out], self._allowing(symbol, budget))
            return self._solver.is_possible([*allowed, goal], budget)

        pairs = ((symbol, pair) for symbol in rule_set.about for pair in self.rivals(symbol) if is_ground(*pair))
        constraints = (each for each in self.constraints.on_conclusions if is_ground(each))
        # A copy of a constraint is redundant, whether or not the two are ever broken.
        is_about_inputs = not any(map(self.constraints.worked_out_in, own))
        return any(is_possible(clash(*pair), symbol) for symbol, pair in pairs) or (
            is_about_inputs and any(is_possible(self.constraints.breach(each), None, each) for each in constraints)
        )

    # What the checks share

    def _can_happen(self, allowed: Sequence[Expr], goal: Expr, budget: Budget) -> bool:
        """Whether some case meets `goal`. The file's own facts often make one, and Z3 finds that one far sooner."""
        # The parts of a goal are mostly guards that other rules have too, and each is encoded only once.
        wanted = [*allowed, *formulas.conjuncts(goal)]
        with suppress(GaveUpError):
            if self._only_stated and self._solver.is_possible([*wanted, *self._only_stated], budget.share(0.4)):
                return True
        return self._solver.is_possible(wanted, budget)

    @cached_property
    def _only_stated(self) -> list[Expr]:
        """The formulas that say that a case adds nothing to the tables of facts which the file has."""
        tables = [symbol for symbol in self.rule_set.about if symbol in self.rule_set.inputs and symbol.params]
        return [each.formula for each in self.rule_set.as_it_stands().program.completions(tables)] if tables else []

    def _premises(self, rules: Sequence[Rule]) -> list[Premise]:
        return list({each.label: each for each in map(self.rule_set.premise_of, rules)}.values())

    def _told(self, allowed: Sequence[Expr], goal: Expr, focus: Sequence[Expr], budget: Budget) -> Told | None:
        """The smallest case that meets `goal`. Sets `has_met_a_limit` if none is found, or a smaller may exist."""
        told = smallest_case([self.rule_set], allowed, goal, focus, budget.share(0.5))
        self.has_met_a_limit |= not (told and told.case.is_smallest)
        return told

    def _allowing(self, symbol: Symbol | None, budget: Budget) -> list[Expr]:
        """What a case must meet when the rules about `symbol` are on trial.

        Conflicts about two symbols in one case would hide each other, so the rules about a symbol that may have one are
        left out too, unless `symbol` is worked out from it.
        """
        if symbol not in self._allowed:
            before = self.rule_set.before(symbol)
            suspects = [each for each in self.rule_set.about if each not in before and self._suspected(each, budget)]
            self._allowed[symbol] = self._leaving_out([*suspects, *([symbol] if symbol else [])])
        return self._allowed[symbol]

    def _suspected(self, symbol: Symbol, budget: Budget) -> list[tuple[Rule, Rule]]:
        """The rivals that the constraints, and the rules that `symbol` is worked out from, do not keep apart."""
        if symbol not in self._suspects:
            rivals = self.rivals(symbol)
            before = self.rule_set.before(symbol) if rivals else set()
            allowed = self._leaving_out([each for each in self.rule_set.about if each not in before]) if rivals else []

            def is_cleared(pair: tuple[Rule, Rule]) -> bool:
                with suppress(GaveUpError):
                    return not self._solver.is_possible([*allowed, clash(*pair)], budget.share(0.2))
                return False

            self._suspects[symbol] = [pair for pair in rivals if not is_cleared(pair)]
        return self._suspects[symbol]

    def _leaving_out(self, symbols: Sequence[Symbol]) -> list[Expr]:
        """The rule set's formulas, without the rules that can conflict about these symbols.

        Where conflicts are local they rule out no case, so every rule stays, and the inputs must agree.
        """
        rule_set = self.rule_set
        if self._is_local:
            return [*rule_set.formulas, *rule_set.agreeing_inputs]
        return rule_set.leaving_out(each for symbol in symbols for each in self._at_stake(symbol))

    def _at_stake(self, symbol: Symbol) -> list[Rule]:
        """The rules about a symbol that can conflict. Those that make a closed predicate true only define it."""
        about = self.rule_set.about.get(symbol, ())
        rules = [each for each in about if self._is_rule(each)]
        if symbol in self.rule_set.theory.closed:
            return [each for each in rules if value_of(each) != TRUE]
        return [*about] if rules and symbol.kind == "const" else rules

    def is_circular(self, rule: Rule) -> bool:
        """Whether it is of a `<->` that ties an open symbol to itself, as a clue does, and so defines nothing."""
        return id(rule) in self._circular

    @cached_property
    def _circular(self) -> set[int]:
        rule_set = self.rule_set
        definitions = (rules for rules in rule_set.by_label.values() if any(rule.is_converse for rule in rules))
        about = ((rule, symbol_of(rule)) for rules in definitions for rule in rules)
        return {id(rule) for rule, s in about if s and s not in rule_set.theory.closed and s in rule_set.upstream(s)}

    def _is_rule(self, rule: Rule) -> bool:
        """Whether the audit treats it as a rule, and not as a datum such as `fact age = 40` or `fact not Member`."""
        if self.is_circular(rule):
            return False
        if not is_bare(rule) or not _is_literal(rule.head):
            return True
        _, statement = self.statements.get(self.rule_set.premise_of(rule).label, (0, None))
        return not statement or statement.keyword == "rule" or bool(statement.overrides)


class _Switched:
    """A rule set in which each premise holds only where a switch of its own is on.

    A premise's guards and its part in a closed predicate go with its switch. So one set of formulas, encoded once,
    stands for the rule set without any one premise.
    """

    def __init__(self, rule_set: RuleSet) -> None:
        self._on = {each.label: witness(f"has {each.label}", BOOL) for each in rule_set.stated}
        stated = [replace(each, formula=Op("->", (self._on[each.label], each.formula))) for each in rule_set.stated]
        self._formulas = RuleSet(rule_set.theory, stated, rule_set.inputs).formulas

    def without(self, premise: Premise) -> list[Expr]:
        return [*self._formulas, *(negation(on) if label == premise.label else on for label, on in self._on.items())]


def _applies_somewhere(rule: Rule) -> Expr:
    return Bind("exists", rule.variables, rule.condition) if rule.variables else rule.condition


def _is_literal(head: Expr) -> bool:
    """Whether it is an atom or a comparison, or the negation of one."""
    inner = negation(head) if isinstance(head, Op) and head.op == "not" else head
    return not (isinstance(inner, Bind) or (isinstance(inner, Op) and inner.op in formulas.CONNECTIVES))


def _statements(checked: Checked) -> dict[str, tuple[int, syntax.Premise]]:
    """The statement of each premise, by label, with the offset that its spans count from."""
    places = {premise.label: premise.place for premise in checked.theory.premises}
    blocks = {label: checked.files[place.path].document.block_at(place.span.start) for label, place in places.items()}
    return {
        label: (block.start, block.statement)
        for label, block in blocks.items()
        if block and isinstance(block.statement, syntax.Premise)
    }


def _are_names(terms: Sequence[Expr]) -> bool:
    return all(formulas.sort_of(term).is_open and not formulas.free_variables(term) for term in terms)
