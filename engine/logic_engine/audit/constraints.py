"""Reads the rules that conclude nothing, so that the audit can find their conflicts too.

`not (Sale and Refundable)` only forbids. Beside `Faulty -> Refundable` it silently rules out a faulty item on sale, as
`Sale -> not Refundable` would. A constraint on inputs alone is harmless: it says that a case cannot arise.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from logic_checker import formulas
from logic_checker.formulas import FALSE, TRUE, Apply, Bind, Expr, Op, Symbol, conjunction, disjunction, negation
from logic_checker.graphs import components
from logic_checker.normal import outermost
from logic_checker.program import occurrences
from logic_checker.rules import Rule
from logic_checker.sorts import BOOL
from logic_engine.audit.rule_set import RuleSet, instance, is_relative, symbol_of, value_of


class Knot(NamedTuple):
    """Demands that share symbols whose values are `chosen`. `premises` has all that the file says of those symbols."""

    demands: Sequence[Rule]
    chosen: Sequence[Symbol]
    premises: Sequence[Expr]


class Constraints:
    """Sorts a rule set's premises into rules, constraints and data, and its symbols into three kinds.

    In `Faulty -> Refundable` and `Gold -> discount >= 10`, `Refundable` is *worked out*, since a rule concludes it.
    `discount` is *demanded*: a constraint restricts it, and any value that meets the constraint will do. `Faulty` and
    `Gold` are *inputs*, which a case sets as it likes.

    `is_rule` tells rules and constraints from data such as `fact age = 40`. A symbol that a condition uses is taken for
    an input, unless a constraint for which `insists` is true restricts it.
    """

    def __init__(
        self, rule_set: RuleSet, is_rule: Callable[[Rule], bool], insists: Callable[[Rule], bool] = lambda _: False
    ) -> None:
        self._rule_set = rule_set
        rules = [rule for rule in rule_set.rules if is_rule(rule)]
        concluded = {symbol for rule in rules if (symbol := symbol_of(rule)) and _is_positive(rule)}
        self._worked_out = concluded - rule_set.inputs
        self._in_conditions = set(formulas.symbols_in(rule.body for rule in rules))
        # The amounts that rules work out, and that no condition depends on.
        self.results = {each for each in self._worked_out - self._in_conditions if each.kind != "pred"}
        self._rules: list[Rule] = []
        self._data: list[Rule] = []
        for rule in rule_set.rules:
            (self._rules if is_rule(rule) or self._bounds_a_result(rule) else self._data).append(rule)
        self._all = [] if rule_set.is_signed else list(filter(self._is_constraint, self._rules))
        self._demanded = self._demanded_symbols(insists)

    def _bounds_a_result(self, fact: Rule) -> bool:
        """`fact age >= 0` says which cases there are, but `fact fee <= 20` is a claim about the rules for `fee`."""
        return not fact.subject and not self.results.isdisjoint(formulas.symbols_in([fact.head]))

    def _is_constraint(self, rule: Rule) -> bool:
        """Whether it concludes nothing. `Refundable -> not Sale` does not, unless some rule can make `Sale` true."""
        return not _is_positive(rule) and (symbol_of(rule) not in self._worked_out or is_relative(rule))

    def _demanded_symbols(self, insists: Callable[[Rule], bool]) -> set[Symbol]:
        """The symbols that constraints restrict, and that no rule works out and no fact gives a value."""
        constraints, in_conditions = self._all, self._in_conditions
        deciding = set(formulas.symbols_in(rule.body for rule in self._rules if _is_positive(rule)))
        # `fact Gold or Student` says which cases there are, if those are the conditions of other premises.
        asking = ((rule, each) for rule in constraints for each in _positive_in(rule.head))
        predicates = {each for rule, each in asking if rule.body != TRUE or each not in in_conditions} - deciding
        conditional = filter(_is_conditional, constraints)
        amounts = {each for rule in conditional for each in _amounts_in(rule.head)} - in_conditions
        heads = [rule.head for rule in constraints if rule.body != TRUE and insists(rule)]
        insisted = {each for head in heads for each in (*_amounts_in(head), *_positive_in(head))}
        valued = {symbol for rule in self._data if (symbol := symbol_of(rule)) and symbol.kind != "pred"}
        return (predicates | amounts | insisted) - {*valued, *self._worked_out, *self._rule_set.theory.closed}

    @cached_property
    def on_conclusions(self) -> list[Rule]:
        """The constraints that mention something which rules work out, and so can be at odds with those rules."""
        return [rule for rule in self._all if self.worked_out_in(rule) and not rule.is_converse]

    def worked_out_in(self, rule: Rule) -> list[Symbol]:
        return [each for each in formulas.symbols_in([rule.formula]) if each in self._worked_out]

    def breach(self, rule: Rule) -> Expr:
        """The formula that says that the other rules leave no way to meet this constraint."""
        case = instance(rule, "first")
        return self._forced(conjunction([case.condition, negation(case.head)]))

    def _forced(self, formula: Expr) -> Expr:
        """A stronger formula, which says that the rules make `formula` true, and do not merely allow it.

        A literal about a symbol that is worked out also needs one of that symbol's rules to apply. A literal that rests
        on a demanded symbol becomes `false`, and is left to the search among `knots`.
        """
        formula = outermost(formula)
        if isinstance(formula, Bind) and formula.op in ("forall", "exists"):
            return Bind(formula.op, formula.variables, self._forced(formula.body))
        if isinstance(formula, Op) and formula.op in ("and", "or"):
            return Op(formula.op, tuple(map(self._forced, formula.args)))
        is_denied = isinstance(formula, Op) and formula.op == "not"
        atom = negation(formula) if is_denied else formula
        symbols = formulas.symbols_in([atom])
        if any(not self._demanded.isdisjoint({each, *self._rule_set.upstream(each)}) for each in symbols):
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

    def is_about_inputs(self, rule: Rule) -> bool:
        """Whether it mentions nothing that the premises work out or demand, and so only says which cases can arise."""
        return not any(
            each in self._worked_out or each in self._demanded for each in formulas.symbols_in([rule.formula])
        )

    @cached_property
    def demands(self) -> list[Rule]:
        """The premises that may be impossible to meet in some case, though no two rules disagree.

        Those are the constraints that restrict more than inputs, and the rules of a loop that can undo itself, as
        `P -> Q`, `Q -> not P` and `not P -> P` do. Any other rule can be met by working out its symbol after those that
        it uses.
        """
        rule_set = self._rule_set
        looping: set[Symbol | None] = set()
        for loop in map(set, () if rule_set.is_signed else components(rule_set.edges)):
            rules = [rule for symbol in loop for rule in rule_set.about.get(symbol, ())]
            parts = (part for rule in rules for part in (rule.condition, value_of(rule)))
            if any(
                a.symbol in loop and not (helps and a.symbol.kind == "pred")
                for p in parts
                for a, helps in occurrences(p, True)
            ):
                looping |= (loop & self._worked_out) - rule_set.defined.keys()
        constraints = {id(rule) for rule in self._all if not self.is_about_inputs(rule)}
        return [rule for rule in self._rules if id(rule) in constraints or symbol_of(rule) in looping]

    def knots(self, demands: Sequence[Rule], has_gap: Callable[[Symbol], bool]) -> Iterator[Knot]:
        """Groups some of `demands` by the symbols that they share, so that each group can be tried alone.

        Only the *chosen* symbols count: those whose values a case's inputs do not fix. They are the demanded symbols,
        those whose rules loop or leave a case out, as `has_gap` tells, and all that is worked out from these.
        """
        rule_set = self._rule_set
        stated = [*demands, *(rule for rule in self._data if not self.is_about_inputs(rule))]
        named = formulas.symbols_in(rule.formula for rule in stated)
        needed = {each: rule_set.edges.get(each, ()) for one in named for each in (one, *rule_set.upstream(one))}
        chosen = set(self._demanded)
        for loop in components(needed):
            own = [each for each in loop if each in self._worked_out]
            is_open = any(s not in rule_set.defined and (s in rule_set.upstream(s) or has_gap(s)) for s in own)
            if is_open or any(not chosen.isdisjoint(needed[each]) for each in own):
                chosen.update(own)
        left_out = {id(rule) for rule in self.demands}
        rules = [rule for each in needed if each in chosen for rule in rule_set.about.get(each, ())]
        premises = list(map(rule_set.formula_of, [*stated, *(rule for rule in rules if id(rule) not in left_out)]))
        premises += [each.formula for symbol, each in rule_set.completions.items() if symbol in chosen & needed.keys()]
        by_identity = {id(each): each for each in premises}
        # A graph in which a premise and each chosen symbol in it lead to each other. A loop's stages count too.
        links: dict[int | Symbol, list[int | Symbol]] = {key: [] for key in by_identity}
        for key, premise in by_identity.items():
            for symbol in (each for each in formulas.symbols_in([premise]) if each in chosen or each.is_hidden):
                links[key].append(symbol)
                links.setdefault(symbol, []).append(key)
        for group in map(set, components(links)):
            if own_demands := [rule for rule in demands if id(rule_set.formula_of(rule)) in group]:
                symbols = [each for each in links if isinstance(each, Symbol) and each in group]
                yield Knot(own_demands, symbols, [each for key, each in by_identity.items() if key in group])


def _is_conditional(rule: Rule) -> bool:
    """Whether it has a condition, or a predicate that it only denies, as in `not (Gold and discount < 10)`."""
    has_predicate = any(each.kind == "pred" for each in formulas.symbols_in([rule.head]))
    return rule.body != TRUE or (has_predicate and not any(_positive_in(rule.head)))


def _amounts_in(head: Expr) -> Iterator[Symbol]:
    """The constants and functions whose values a conclusion restricts: `discount`, in `discount <= price / 2`."""
    if isinstance(head, Bind) or (isinstance(head, Op) and head.op in formulas.CONNECTIVES):
        yield from (each for part in formulas.children(head) for each in _amounts_in(part))
    elif isinstance(head, Op):
        alone = [each.symbol for each in head.args if isinstance(each, Apply) and not formulas.is_name(each)]
        symbols = alone[:1] if alone and head.op != "distinct" else formulas.symbols_in([head])
        yield from (each for each in symbols if each.result != BOOL and not formulas.is_name(Apply(each)))


def _is_positive(rule: Rule) -> bool:
    """Whether it makes a predicate true, or gives something a value."""
    return bool(rule.subject) and value_of(rule) != FALSE and not is_relative(rule)


def _positive_in(formula: Expr) -> Iterator[Symbol]:
    """The predicates whose truth can help to make `formula` true."""
    match formula:
        case Op("<->" | "xor"):
            yield from (each for each in formulas.symbols_in([formula]) if each.result == BOOL)
        case _ if isinstance(top := outermost(formula), Apply):
            yield top.symbol
        case _ if isinstance(top, Bind) or (isinstance(top, Op) and top.op in ("and", "or")):
            yield from (each for child in formulas.children(top) for each in _positive_in(child))
