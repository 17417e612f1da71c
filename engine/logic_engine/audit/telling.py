"""Tells the smallest situation as a case: only the facts that make the goal true, in the file's own words."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from logic_checker.formulas import (
    Apply,
    Expr,
    Op,
    conjunction,
    disjunction,
    is_valueless,
    negation,
    show,
    sort_of,
    symbols_in,
    walk,
)
from logic_checker.rules import unsigned
from logic_checker.sorts import BOOL
from logic_checker.values import value_term, value_text
from logic_engine.audit.rule_set import RuleSet
from logic_engine.audit.smallest import Smallest, ground_cells, is_quantity
from logic_engine.evidence.cases import CellValue, ExampleCase
from logic_engine.kernel.situations import Situation, UnboundedError
from logic_engine.provers.smt.model import Model, UnwritableNumberError
from logic_engine.runtime.budget import Budget, GaveUpError
from logic_engine.words.readback import english_beside

_MAX_OUTCOMES = 8


def smallest_case(
    rule_sets: Sequence[RuleSet], premises: Sequence[Expr], goal: Expr, focus: Sequence[Expr], budget: Budget
) -> "Told | None":
    """The smallest case that meets `goal`, or `None` if a limit ends the search. The arguments are those of `Smallest`.

    The facts of the case also fix the value of each term in `focus`.
    """
    if rule_sets[0].theory.signature.extensible_sorts:
        # Over a list of any length, a situation may not be a real case.
        return None
    with suppress(GaveUpError, UnwritableNumberError, UnboundedError):
        smallest = Smallest(rule_sets, premises, goal, focus, budget.share(0.7))
        return Told(smallest, premises, goal, focus, budget)
    return None


class Told:
    """A situation, cut down to the `facts` that a reader needs in order to see that the goal is true in it.

    A *fact* here is a literal or an equation that gives a cell its value. `case` has the facts as plain data, with the
    outcomes that follow from them.
    """

    def __init__(
        self, smallest: Smallest, premises: Sequence[Expr], goal: Expr, focus: Sequence[Expr], budget: Budget
    ) -> None:
        self._smallest, self._solver, self._budget = smallest, smallest.solver, budget
        self._is_signed = smallest.rule_set.is_signed
        self._is_cut_short = smallest.is_cut_short
        facts = {cell: self._fact(cell) for cell in smallest.cells}
        closed = {cell: fact for cell, fact in facts.items() if cell.symbol in smallest.closed_inputs}
        # These go without saying: who is who, and that a closed predicate is false where nothing states it.
        frame = [*smallest.frame, *(fact for cell, fact in facts.items() if cell.symbol.is_hidden)]
        absent = [fact for cell, fact in closed.items() if fact != cell]
        given = self._given([*premises, *frame], [cell for cell, fact in closed.items() if fact == cell])

        fixed = [self._fact(term) for term in focus if sort_of(term) != BOOL]
        known = [*premises, *frame, *given, negation(conjunction([goal, *fixed]))]
        others = [cell for cell in facts if cell.symbol in smallest.relevant and not cell.symbol.is_hidden]
        every_input = [facts[cell] for cell in others if cell.symbol not in smallest.derived and cell not in closed]
        derived = [facts[cell] for cell in others if cell.symbol in smallest.derived]
        # `known` denies the goal, so an unsat core of the facts is enough to make the goal true.
        inputs, extra = self._enough([*known, *absent], every_input, derived)
        inputs += self._leaving_free([*premises, *frame, *given, *absent, *inputs], every_input, extra)
        told = {*given, *inputs, *extra, *self._worth_denying([*known, *inputs, *extra], absent, focus)}
        # An open predicate is not false by default. With its true atoms, a reader can see that the premises hold too.
        true = (cell for cell, fact in facts.items() if fact == cell)
        true_open = [cell for cell in true if cell.symbol in smallest.open_predicates and cell not in smallest.stated]
        told.update(cell for cell in true_open if cell.symbol not in smallest.derived)
        # What the search chose for a term with no value is no part of the case, so nothing may follow from it.
        self._unsaid = [*(each for each in frame if not any(map(is_valueless, walk(each)))), *absent]
        self._inputs = [*self._unsaid, *given, *inputs]

        in_focus = (self.named(cell) for cell in ground_cells(focus))
        looked_at = [cell for cell in in_focus if cell.symbol in smallest.derived or cell in smallest.stated]
        untold = [cell for cell in dict.fromkeys([*true_open, *looked_at]) if self._fact(cell) not in told]
        outcomes = self.outcomes([*premises, *extra], untold[-_MAX_OUTCOMES:])
        told.update(cell for cell in true_open if len(untold) <= _MAX_OUTCOMES and self._cell(cell) not in outcomes)

        place = {name: index for index, name in enumerate(smallest.rule_set.theory.signature.symbols)}
        self.facts = [fact for fact in facts.values() if fact in told]
        self.facts.sort(key=lambda fact: place.get(_cell_of(unsigned(fact)).symbol.name, len(place)))
        self.case = replace(self.case_with(self.facts), outcomes=outcomes)

    def case_with(self, facts: Sequence[Expr]) -> ExampleCase:
        """The case, with only these of its facts and no outcomes."""
        individuals = {sort.name: tuple(map(show, names)) for sort, names in self._smallest.individuals.items()}
        added, cells = self._smallest.rule_set.theory.added_members, tuple(dict.fromkeys(map(self._cell, facts)))
        return ExampleCase({**individuals, **added}, cells, (), not self._is_cut_short, tuple(added))

    def follows(self, claim: Expr, premises: Sequence[Expr], facts: Sequence[Expr], budget: Budget) -> bool:
        """Whether `premises` give `claim` in the case with these facts. Raises `GaveUpError`."""
        return not isinstance(self._solver.search([*premises, *self._unsaid, *facts, negation(claim)], budget), Model)

    def core(self, kept: Sequence[Expr], premises: Sequence[Expr], budget: Budget) -> list[Expr] | None:
        """Those `premises` that cannot all hold in the case, if `kept` does. Raises `GaveUpError`."""
        return self._solver.core([*kept, *self._inputs], premises, budget)

    def value(self, term: Expr, model: Model | None = None) -> Expr:
        """The name or the number that `term` comes to, in `model` or else in the smallest situation."""
        model, sort = model or self._smallest.model, sort_of(term)
        value = model.value(term)
        if sort.is_open:
            return next(each for each in self._smallest.individuals[sort] if model.value(each) == value)
        # The declared member has its gloss.
        declared = self._smallest.rule_set.theory.signature.symbols.get(value) if isinstance(value, str) else None
        return Apply(declared) if declared else value_term(sort, value)

    def holds(self, formula: Expr) -> bool:
        """Whether the formula is true in the situation. It counts as false where it cannot be evaluated."""
        with suppress(UnboundedError):
            return bool(self._smallest.model.value(formula))
        return False

    def named(self, cell: Apply) -> Apply:
        """The cell with each argument replaced by its value."""
        return Apply(cell.symbol, tuple(map(self.value, cell.args)))

    def outcomes(self, premises: Sequence[Expr], cells: Sequence[Apply]) -> tuple[CellValue, ...]:
        """The values that any `premises` fix for these cells, given the inputs of the case."""
        known, found = [*premises, *self._inputs], []
        with suppress(GaveUpError, UnwritableNumberError):
            if cells and isinstance(model := self._solver.search(known, self._budget), Model):
                for fact in (self._fact(self.named(cell), model) for cell in cells):
                    if not isinstance(self._solver.search([*known, negation(fact)], self._budget), Model):
                        found.append(self._cell(fact))
        return tuple(found)

    def _given(self, known: Sequence[Expr], true: Sequence[Apply]) -> list[Expr]:
        """Of the true atoms of closed inputs, those that neither the file nor the others give."""
        given = [atom for atom in true if atom not in self._smallest.stated]
        for atom in [each for each in given if each.symbol in self._smallest.rule_set.edges]:
            others = [each for each in given if each is not atom]
            with suppress(GaveUpError):
                is_needed = isinstance(self._solver.search([*known, *others, negation(atom)], self._budget), Model)
                given = given if is_needed else others
        return [*given]

    def _enough(self, known: list[Expr], inputs: list[Expr], derived: list[Expr]) -> tuple[list[Expr], list[Expr]]:
        """An unsat core: the `inputs`, and the `derived` facts, that together contradict `known`.

        Derived facts are used only where the inputs are not enough. If no core is found, all of both are returned.
        """
        with suppress(GaveUpError):
            if (extra := self._solver.core([*known, *inputs], derived, self._budget)) is not None:
                return self._solver.core([*known, *extra], inputs, self._budget) or [], extra
        self._is_cut_short = True
        return inputs, derived

    def _leaving_free(self, known: list[Expr], inputs: list[Expr], extra: list[Expr]) -> list[Expr]:
        """The further inputs that show why other rules do not apply to the derived facts in `extra`.

        Without them, a reader would have to work back to what keeps those rules from saying otherwise.
        """
        about = self._smallest.rule_set.about
        conditions = [
            rule.applies_to(cell.args) for cell in map(_cell_of, extra) for rule in about.get(cell.symbol, ())
        ]
        with suppress(GaveUpError):
            if unmet := [each for each in conditions if not self.holds(each)]:
                return self._solver.core([*known, disjunction(unmet)], inputs, self._budget) or []
        return []

    def _worth_denying(self, known: list[Expr], absent: list[Expr], focus: Sequence[Expr]) -> list[Expr]:
        """The false closed atoms in `absent` that are worth stating: those about `focus` that the goal needs."""
        symbols = set(symbols_in(focus))
        near = [fact for fact in absent if _cell_of(fact).symbol in symbols]
        far = [fact for fact in absent if _cell_of(fact).symbol not in symbols]
        with suppress(GaveUpError):
            if near:
                return self._solver.core([*known, *far], near, self._budget) or []
        return []

    def _fact(self, term: Expr, model: Model | None = None) -> Expr:
        """The literal or the equation that gives `term` its value in the situation."""
        if sort_of(term) == BOOL:
            return term if (model or self._smallest.model).value(term) else negation(term)
        return Op("=", (term, self.value(term, model)))

    def _cell(self, fact: Expr) -> CellValue:
        """A fact as plain data. Under `semantics rules`, an atom that is not derived is "unknown", not false."""
        cell = self.named(_cell_of(fact))
        if isinstance(fact, Op) and fact.op == "=":
            equation = Op("=", (cell, fact.args[1]))
            return CellValue(show(cell), value_as_text(fact.args[1]), show(equation), english_beside(equation))
        said = unsigned(cell) if isinstance(fact, Apply) or self._is_signed else negation(cell)
        if self._is_signed and not isinstance(fact, Apply):
            return CellValue(show(said), "unknown", show(said), "")
        return CellValue(show(_cell_of(said)), str(isinstance(said, Apply)).lower(), show(said), english_beside(said))


def value_as_text(value: Expr) -> str:
    """A number, a date or a name, as it is written after `expect`."""
    sort = sort_of(value)
    return (
        value_text(sort, Situation(lambda _: (), lambda *_: 0).value(value, {})) if is_quantity(sort) else show(value)
    )


def _cell_of(fact: Expr) -> Apply:
    return next(node for node in walk(fact) if isinstance(node, Apply))
