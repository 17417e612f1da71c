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
    """The constraints of a rule set. `is_rule` tells its rules from its data.

    What a condition depends on is an input, unless a constraint for which `insists` is true asks something of it.
    """

    def __init__(
        self, rule_set: RuleSet, is_rule: Callable[[Rule], bool], insists: Callable[[Rule], bool] = lambda _: False
    ) -> None:
        self._rule_set = rule_set
        rules = [rule for rule in rule_set.rules if is_rule(rule)]
        self._data = [rule for rule in rule_set.rules if not is_rule(rule)]
        concluded = {symbol for rule in rules if (symbol := symbol_of(rule)) and _is_positive(rule)}
        # The symbols that rules give a value, or make true.
        self._worked_out = concluded - rule_set.inputs
        in_bodies = set(formulas.symbols_in(rule.body for rule in rules))
        # The amounts that rules work out, and that no condition depends on.
        self.results = {each for each in self._worked_out - in_bodies if each.kind != "pred"}
        # `fact age >= 0` says which cases there are, but `fact fee <= 20` is a claim about the rules.
        bounds = [r for r in self._data if not (r.subject or self.results.isdisjoint(formulas.symbols_in([r.head])))]
        self._data = [rule for rule in self._data if rule not in bounds]
        self._rules = [rule for rule in rule_set.rules if is_rule(rule) or rule in bounds]
        # `Refundable -> not Sale` is a constraint too, unless some rule can make `Sale` true, or rules fire forwards.
        stated = [] if rule_set.is_signed else self._rules
        others = (rule for rule in stated if symbol_of(rule) not in self._worked_out or is_relative(rule))
        self._all = [rule for rule in others if not _is_positive(rule)]
        conditions = set(formulas.symbols_in(rule.body for rule in rules if _is_positive(rule)))
        amounts = {each for rule in self._all if _is_conditional(rule) for each in _amounts_in(rule.head)}
        # `fact Gold or Student` says which cases there are, if those are the conditions of other premises.
        asking = ((rule, each) for rule in self._all for each in _positive_in(rule.head))
        wanted = {each for rule, each in asking if rule.body != TRUE or each not in in_bodies}
        heads = [rule.head for rule in self._all if rule.body != TRUE and insists(rule)]
        insisted = {each for head in heads for each in (*_amounts_in(head), *_positive_in(head))}
        valued = {symbol for rule in self._data if (symbol := symbol_of(rule)) and symbol.kind != "pred"}
        # The symbols that no rule works out and no fact gives a value, but that constraints ask something of.
        self._demanded = ((wanted - conditions) | (amounts - in_bodies) | insisted) - valued
        self._demanded -= {*self._worked_out, *rule_set.theory.closed}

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
        """A formula that says that `formula` is true, and not merely by a choice of what the rules leave open.

        So a literal about something that rules work out also needs one of those rules to apply. One that
        rests on a demanded symbol is never forced, and is left to the search among `knots`.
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
        """What may leave a case with no way to meet the premises, though no two rules disagree.

        Those are the constraints on more than inputs, and the rules of a loop that can undo itself, as `P -> Q` and
        `Q -> not P` and `not P -> P` do. Any other rule can be met by working out its symbol after those that it uses.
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
        """These demands in groups, such that the choices of one group have no bearing on another.

        A value is *chosen* unless the inputs fix it. `has_gap` says whether the rules for a symbol leave a case out.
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
        # A graph in which a premise and each chosen symbol in it lead to each other. Hidden symbols are stages.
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
