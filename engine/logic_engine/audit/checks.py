"""The checks of an audit. Each raises `GaveUpError` where its search runs out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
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
from logic_checker.sorts import BOOL, Sort
from logic_checker.theory import Question, Theory
from logic_engine.audit.choices import impasse
from logic_engine.audit.constraints import Constraints, Knot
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

# A premise that disagrees with this many others is taken to be the one at fault.
_MANY_RIVALS = 3


class Conflict(NamedTuple):
    """Two premises that disagree about `symbols`, with the instances of their rules for the first that do so in `told`.

    In other cases the second premise disagrees with each of `rivals`.
    """

    symbols: Sequence[Symbol]
    premises: tuple[Premise, Premise]
    instances: tuple[Rule, Rule]
    told: Told | None
    rivals: Sequence[Premise]


class Breach(NamedTuple):
    """In `told`, the constraint cannot be met together with `others`."""

    constraint: Premise
    others: Sequence[Premise]
    told: Told | None


class Unsearched(NamedTuple):
    """Constraints that were tried together only with few individuals of the `bounded` sorts. With none, not at all."""

    constraints: Sequence[Premise]
    bounded: Sequence[Sort]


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
        self._clashes: dict[Symbol, dict[tuple[str, str], tuple[Rule, Rule]]] = {}
        self._allowed: dict[Symbol | None, list[Expr]] = {}
        self.constraints = Constraints(self.rule_set, self._is_rule)
        # `rule Gold -> discount >= 10` asks something of `discount`, even where a condition takes that for an input.
        self.all_constraints = Constraints(self.rule_set, self._is_rule, self._is_written_as_rule)

    # Conflicts

    def rivals(self, symbol: Symbol) -> list[tuple[Rule, Rule]]:
        """The pairs of rules for `symbol` that may disagree.

        A fact is data, which a case must agree with. Only one that `_is_binding` can be at odds with a rule.
        """
        if symbol not in self._rivals:
            about = [each for each in self.rule_set.about[symbol] if self._is_rule(each) or self._is_binding(symbol)]
            self._rivals[symbol] = [pair for pair in self.rule_set.rivals(about) if any(map(self._is_rule, pair))]
        return self._rivals[symbol]

    def clashes(self, symbol: Symbol, budget: Budget) -> Mapping[tuple[str, str], tuple[Rule, Rule]]:
        """For each pair of premises that disagree about `symbol` in some case, by their labels, two rules that do."""
        if symbol not in self._clashes:
            found: dict[tuple[str, str], tuple[Rule, Rule]] = {}
            for one, other in self._suspected(symbol, budget):
                labels = self.rule_set.premise_of(one).label, self.rule_set.premise_of(other).label
                allowed = self._allowing(symbol, budget)
                if labels not in found and self._solver.is_possible([*allowed, clash(one, other)], budget):
                    found[labels] = one, other
            self._clashes[symbol] = found
        return self._clashes[symbol]

    def conflicts(self, symbol: Symbol, is_wanted: Callable[[Premise], bool], budget: Budget) -> Iterator[Conflict]:
        """The `clashes` between premises that are wanted, with one conflict for each cause.

        Two premises that disagree about several symbols are reported for the first. A premise that disagrees with many
        others is reported once.
        """
        rule_set, pairs = self.rule_set, {}
        for labels, rules in self.clashes(symbol, budget).items():
            one, other = ({symbol_of(rule) for rule in rule_set.by_label[label]} for label in labels)
            about = [each for each in rule_set.about if each in one & other and labels in self.clashes(each, budget)]
            if about[0] == symbol and all(is_wanted(rule_set.premise_of(rule)) for rule in rules):
                pairs[labels] = rules, about
        while pairs:
            label, number = Counter(label for pair in pairs for label in dict.fromkeys(pair)).most_common(1)[0]
            group = [pair for pair in pairs if label in pair] if number >= _MANY_RIVALS else [next(iter(pairs))]
            rules, about = pairs[group[0]]
            pairs = {labels: each for labels, each in pairs.items() if labels not in group}
            rivals = [rule_set.by_label[first if second == label else second][0] for first, second in group[1:]]
            # The premise that has the further rivals comes last.
            turned = (rules[1], rules[0]) if rivals and group[0][1] != label else rules
            yield self._conflict(about, *turned, self._premises(rivals), budget)

    def _conflict(
        self, symbols: Sequence[Symbol], one: Rule, other: Rule, rivals: Sequence[Premise], budget: Budget
    ) -> Conflict:
        first, second = instance(one, "first"), instance(other, "second")
        values = [] if symbols[0].kind == "pred" else [value_of(first), value_of(second)]
        focus = [first.body, second.body, *values, *args_of(first)]
        told = self._told(self._allowing(symbols[0], budget), clash(one, other), focus, budget)
        premises = self.rule_set.premise_of(one), self.rule_set.premise_of(other)
        return Conflict(symbols, premises, (first, second), told, rivals)

    def breach(self, constraint: Rule, budget: Budget) -> Breach | None:
        """A case in which the rules work out just what the constraint forbids."""
        if not (search := self._breaching(constraint, budget)):
            return None
        rule_set, symbols, (*allowed, goal) = self.rule_set, self.constraints.worked_out_in(constraint), search
        case = instance(constraint, "first")
        told = self._told(allowed, goal, [case.body, case.head], budget)
        rules = [rule for symbol in symbols for rule in rule_set.about[symbol] if rule is not constraint]
        applying = [rule for rule in rules if told and told.holds(_applies_somewhere(rule))]
        return Breach(rule_set.premise_of(constraint), self._premises(applying or rules), told)

    def _breaching(self, constraint: Rule, budget: Budget) -> list[Expr] | None:
        """What a case must meet, and last of all that it breaks the constraint. `None` if no case does."""
        rule_set, symbols = self.rule_set, self.constraints.worked_out_in(constraint)
        needed = {each for symbol in symbols for each in (symbol, *rule_set.upstream(symbol))}
        suspects = [each for each in rule_set.about if each not in needed and self._suspected(each, budget)]
        # Two constraints that forbid the same case would hide each other.
        allowed = rule_set.leaving_out(self.constraints.demands, self._leaving_out(suspects))
        search = [*allowed, self.constraints.breach(constraint)]
        return search if self._solver.is_possible(search, budget) else None

    def deadlocks(self, budget: Budget) -> Iterator[Breach | Unsearched]:
        """The cases that leave no way to meet the premises, other than those that `conflicts` and `breach` find."""
        # The identities of the demands that a finding is about already.
        blamed = {id(each) for each in self.constraints.on_conclusions if self._breaching(each, budget)}
        yield from self._deadlocks(self.constraints, blamed, (), budget)
        if len(self.all_constraints.demands) > len(self.constraints.demands):
            yield from self._deadlocks(self.all_constraints, blamed, self.constraints.demands, budget)

    def _deadlocks(
        self, constraints: Constraints, blamed: set[int], tried: Sequence[Rule], budget: Budget
    ) -> Iterator[Breach | Unsearched]:
        """The deadlocks among demands that are not `blamed`, and not all `tried` before. Adds to `blamed`."""
        rule_set = self.rule_set
        allowed = rule_set.leaving_out(constraints.demands)

        def is_in_doubt(demand: Rule) -> bool:
            return id(demand) not in blamed and self._solver.is_possible(
                [*allowed, rule_set.claim(demand).breach], budget
            )

        def has_gap(symbol: Symbol) -> bool:
            return self._solver.is_possible([*allowed, *rule_set.unmet(symbol)[1]], budget)

        pending = list(constraints.knots(list(filter(is_in_doubt, constraints.demands)), has_gap))
        while pending:
            knot = pending.pop(0)
            if all(each in tried for each in knot.demands):
                continue
            demands = self._premises(knot.demands)
            found = impasse(knot.premises, knot.chosen, rule_set.theory.signature)
            # A solver that has met a `forall` over numbers stays slow, so this search has its own.
            if found and Solver().is_possible([*allowed, found.formula], budget):
                told = self._told(allowed, found.formula, [found.formula], budget)
                premises = self._at_odds(knot, allowed, told, budget)
                last = next(each for each in reversed(premises) if each in demands)
                if not self._disagree(premises, budget):
                    yield Breach(last, [each for each in premises if each is not last], told)
                blamed.update(map(id, rule_set.by_label[last.label]))
                rest = [each for each in knot.demands if id(each) not in blamed]
                pending += constraints.knots(rest, has_gap) if told else ()
            elif not found or found.bounded:
                yield Unsearched(demands, found.bounded if found else ())

    def _at_odds(self, knot: Knot, allowed: Sequence[Expr], told: Told | None, budget: Budget) -> list[Premise]:
        """The premises of the knot that cannot all be met in the case, in the file's order. Some are demands."""
        fixed = [each for each in allowed if set(knot.chosen).isdisjoint(formulas.symbols_in([each]))]
        core = told and told.core(fixed, knot.premises, budget)
        labels = {each.label for each in self.rule_set.premises_of(core or knot.premises)}
        rules = (rule for rule in self.rule_set.rules if self.rule_set.premise_of(rule).label in labels)
        return self._premises(list(rules))

    def _disagree(self, premises: Sequence[Premise], budget: Budget) -> bool:
        """Whether `conflicts` reports two of these premises."""
        labels = {each.label for each in premises}
        symbols = {symbol_of(rule) for label in labels for rule in self.rule_set.by_label[label]}
        return any(labels.issuperset(pair) for each in filter(None, symbols) for pair in self.clashes(each, budget))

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

    @cached_property
    def covered_alike(self) -> list[list[Symbol]]:
        """The constants and functions that rules give values, in groups whose rules have just the same conditions.

        The result columns of a table are such a group, and a row that it lacks is one fault.
        """
        groups = defaultdict(list)
        for symbol, about in self.rule_set.about.items():
            # Rules that only compare its values with each other give it none.
            if symbol.kind != "pred" and not all(map(is_relative, filter(self._is_rule, about))):
                groups[symbol.params, self._uncovered(symbol)].append(symbol)
        return list(groups.values())

    def gap(self, symbol: Symbol, budget: Budget) -> Gap | None:
        """A case in which no rule gives the constant or function `symbol` a value, if there is one."""
        allowed, goal = self._allowing(symbol, budget), self._uncovered(symbol)
        if not self._solver.is_possible([*allowed, goal], budget):
            return None
        subject, unmet = self.rule_set.unmet(symbol)
        rules = self._premises(list(filter(self._is_rule, self.rule_set.about[symbol])))
        return Gap(subject, rules, self._told(allowed, goal, [*unmet, *subject.args], budget))

    def _uncovered(self, symbol: Symbol) -> Expr:
        """The formula that says that no rule gives the symbol a value at some arguments."""
        subject, unmet = self.rule_set.unmet(symbol)
        # Rules that are all about named individuals are not meant for anyone else.
        columns = zip(subject.args, *map(args_of, filter(self._is_rule, self.rule_set.about[symbol])), strict=True)
        return conjunction([*unmet, *(Op("in", column) for column in columns if _are_names(column[1:]))])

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

        def is_possible(goal: Expr, symbol: Symbol) -> bool:
            return self._solver.is_possible([*rule_set.leaving_out(own, self._allowing(symbol, budget)), goal], budget)

        pairs = ((symbol, pair) for symbol in rule_set.about for pair in self.rivals(symbol) if is_ground(*pair))
        # A copy of a constraint is redundant, whether or not the two are ever broken.
        rests_on_a_demand = any(
            all(map(each.is_about_inputs, own)) and any(map(is_ground, each.demands))
            for each in (self.constraints, self.all_constraints)
        )
        return rests_on_a_demand or any(is_possible(clash(*pair), symbol) for symbol, pair in pairs)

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
        return [*about] if rules and self._is_binding(symbol) else rules

    def _is_binding(self, symbol: Symbol) -> bool:
        """Whether a fact that gives the symbol a value says what the rules must work out, and so describes no case."""
        return symbol.kind == "const" or symbol in self.constraints.results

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
        return not is_bare(rule) or not _is_literal(rule.head) or self._is_written_as_rule(rule)

    def _is_written_as_rule(self, rule: Rule) -> bool:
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
