"""Reads the rules that conclude nothing, so that the audit can find their conflicts too.

`not (Sale and Refundable)` only forbids. Beside `Faulty -> Refundable` it silently rules out a faulty item on sale, as
`Sale -> not Refundable` would. A constraint on inputs alone is harmless: it says that a case cannot arise.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from logic_checker import formulas
from logic_checker.formulas import FALSE, TRUE, Apply, Bind, Expr, Op, Symbol, conjunction, disjunction, negation
from logic_checker.normal import outermost
from logic_checker.rules import Rule
from logic_checker.sorts import BOOL, Sort
from logic_engine.audit.rule_set import RuleSet, instance, is_relative, symbol_of, value_of, witness


class Meeting(NamedTuple):
    """Two constraints that demand something of the same symbol. Where `both_apply`, they apply to one individual."""

    first: Rule
    second: Rule
    both_apply: Expr


class Constraints:
    """The constraints of a rule set. `is_rule` tells its rules from its data."""

    def __init__(self, rule_set: RuleSet, is_rule: Callable[[Rule], bool]) -> None:
        self._rule_set = rule_set
        rules = [rule for rule in rule_set.rules if is_rule(rule)]
        concluded = {symbol for rule in rules if (symbol := symbol_of(rule)) and _is_positive(rule)}
        # The symbols that rules give a value, or make true.
        self._worked_out = concluded - rule_set.inputs
        # `Refundable -> not Sale` is one too, unless some rule can make `Sale` true, or rules fire forwards.
        stated = [] if rule_set.is_signed else [rule for rule in rules if not rule.is_converse]
        self._all = [rule for rule in stated if symbol_of(rule) not in self._worked_out and not _is_positive(rule)]
        conditions = set(formulas.symbols_in(rule.body for rule in rules if _is_positive(rule)))
        heads = (each for rule in self._all if rule.body != TRUE for each in formulas.symbols_in([rule.head]))
        amounts = {each for each in heads if each.result != BOOL and not formulas.is_name(Apply(each))}
        amounts -= set(formulas.symbols_in(rule.body for rule in rules))
        wanted = {each for rule in self._all for each in _positive_in(rule.formula)} - rule_set.theory.closed.keys()
        # The symbols that no rule works out, but that constraints ask for and no condition depends on.
        self._demanded = (wanted | amounts) - conditions - self._worked_out

    @property
    def on_conclusions(self) -> list[Rule]:
        """The constraints that mention something which rules work out, and so can be at odds with those rules."""
        return [rule for rule in self._all if self.worked_out_in(rule)]

    def worked_out_in(self, rule: Rule) -> list[Symbol]:
        return [each for each in formulas.symbols_in([rule.formula]) if each in self._worked_out]

    def breach(self, rule: Rule) -> Expr:
        """The formula that says that the other rules leave no way to meet this constraint."""
        case = instance(rule, "first")
        return self._forced(conjunction([case.condition, negation(case.head)]))

    def _forced(self, formula: Expr) -> Expr:
        """A formula that says that `formula` is true, and not merely by a choice of what the rules leave open.

        So a literal about something that rules work out also needs one of those rules to apply.
        """
        formula = outermost(formula)
        if isinstance(formula, Bind) and formula.op in ("forall", "exists"):
            return Bind(formula.op, formula.variables, self._forced(formula.body))
        if isinstance(formula, Op) and formula.op in ("and", "or"):
            return Op(formula.op, tuple(map(self._forced, formula.args)))
        is_denied = isinstance(formula, Op) and formula.op == "not"
        atom = negation(formula) if is_denied else formula
        if isinstance(atom, Apply) and atom.symbol in self._demanded:
            return FALSE
        free = formulas.free_variables(formula)
        cells = (node for node in formulas.walk(formula) if isinstance(node, Apply))
        reasons = []
        for cell in (each for each in cells if each.symbol in self._worked_out - self._rule_set.defined.keys()):
            if formulas.free_variables(cell) <= free:
                about = self._rule_set.about[cell.symbol]
                rules = [each for each in about if cell is not atom or (value_of(each) == FALSE) == is_denied]
                reasons.append(disjunction(each.unguarded().applies_to(cell.args) for each in rules))
        return conjunction([formula, *reasons])

    def meetings(self) -> Iterator[Meeting]:
        """The pairs of constraints that could ask for opposite things, as `discount >= 10` and `discount < 5` do."""
        asking = [(rule, self._demanded.intersection(formulas.symbols_in([rule.formula]))) for rule in self._all]
        triggers = [(rule, symbols, self._trigger(rule)) for rule, symbols in asking if symbols]
        for (first, own, one), (second, others, other) in combinations(triggers, 2):
            if (one or other) and not own.isdisjoint(others):
                yield Meeting(first, second, conjunction([*one, *other]))

    def _trigger(self, rule: Rule) -> list[Expr]:
        """The parts of a constraint that say when it applies, with a witness for each variable.

        The first variable of a sort gets the same witness in every constraint, and so does the second.
        """
        parts = [part for part in _necessary(negation(rule.formula)) if self._is_about_inputs(part)]
        nodes = (node for part in parts for node in formulas.walk(part) if node in formulas.free_variables(part))
        seen: Counter[Sort] = Counter()
        values: dict[formulas.Var, Expr] = {}
        for variable in (each for each in dict.fromkeys(nodes) if isinstance(each, formulas.Var)):
            seen[variable.sort] += 1
            values[variable] = witness(f"shared {seen[variable.sort]}", variable.sort)
        return [formulas.substitute(part, values) for part in parts]

    def _is_about_inputs(self, part: Expr) -> bool:
        """Whether a part of a constraint mentions none of the symbols that constraints demand something of."""
        return part != TRUE and self._demanded.isdisjoint(formulas.symbols_in([part]))


def _is_positive(rule: Rule) -> bool:
    """Whether it makes a predicate true, or gives something a value."""
    return bool(rule.subject) and value_of(rule) != FALSE and not is_relative(rule)


def _necessary(formula: Expr) -> Sequence[Expr]:
    """The conjuncts of a formula, also those under `exists`, whose variables are then free."""
    match formula := outermost(formula):
        case Bind("exists", _, body):
            return _necessary(body)
        case Op("and", parts):
            return [each for part in parts for each in _necessary(part)]
    return [formula]


def _positive_in(formula: Expr) -> Iterator[Symbol]:
    """The predicates whose truth can help to make `formula` true."""
    match formula:
        case Op("<->" | "xor"):
            yield from (each for each in formulas.symbols_in([formula]) if each.result == BOOL)
        case _ if isinstance(top := outermost(formula), Apply):
            yield top.symbol
        case _ if isinstance(top, Bind) or (isinstance(top, Op) and top.op in ("and", "or")):
            yield from (each for child in formulas.children(top) for each in _positive_in(child))
