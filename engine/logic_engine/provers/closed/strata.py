"""Works out the table of each closed predicate, after those that it depends on.

A rule whose condition is not known to be false fires, and its predicate's table then only says what may hold.
"""

from collections import deque
from collections.abc import Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

from logic_checker.formulas import FALSE, TRUE, Apply, Expr, Op, Symbol, Var, conjuncts, is_name
from logic_checker.premises import Premise
from logic_checker.program import Program, Stated
from logic_checker.rules import Rule
from logic_checker.sorts import REAL, Sort
from logic_engine.provers.closed.reducing import Reducer, is_of, is_value
from logic_engine.provers.forward.joins import Clause, clauses, constant_value
from logic_engine.provers.forward.saturation import Continuation, Fact, Saturation, Support
from logic_grammar.limits import MAX_DERIVED_FACTS


class _UnlistableError(Exception):
    """A rule may conclude of individuals or numbers that cannot be listed."""


class KnownValue(NamedTuple):
    """`premise` says `part`, which gives a term its value, once `grounds` are put in."""

    premise: Premise
    part: Expr
    grounds: Sequence[Fact]


class Strata(Saturation):
    """Evaluates a program a stratum at a time. After `evaluate`, `reducer` knows all that was found.

    That is the tables, and the values that facts state. If it `propagates`, it is also those that rules then give.
    """

    def __init__(self, program: Program, *, propagates: bool = False) -> None:
        super().__init__(program.theory.signature)
        self.program = program
        self.reducer = Reducer(program.theory, self)
        # Where each of the reducer's `stated` comes from.
        self.statements: dict[Fact, KnownValue] = {}
        # The premises that may yet give a term its value.
        self._promising = [each for each in program.premises if propagates and self._gives_values(each)]
        self._finished: set[str] = set()
        self._waiting = deque(program.strata)
        # The layers of the first waiting stratum that are not yet begun.
        self._layers: deque[list[Stated]] | None = None
        self._is_uncertain = False
        for premise in program.premises:
            for part in conjuncts(premise.formula):
                if not (isinstance(part, Apply) and part.symbol in program.closed):
                    self._note(premise, part)

    def evaluate(self) -> None:
        """Works out the table of each stratum in turn. Raises `GaveUpError`, and can then be called again to go on."""
        while self._waiting:
            if self._layers is None:
                self._propagate()
            names = {symbol.name for symbol in self._waiting[0]}
            try:
                self._evaluate_stratum(self._waiting[0])
                self._finished |= names
            except _UnlistableError:
                self.reducer.tabled -= names
                self._new.clear()
                self._due.clear()
            if self._is_uncertain or names - self._finished:
                self.reducer.uncertain |= names
                self._note_facts(self._waiting[0])
            self._waiting.popleft()
            self._layers, self._is_uncertain = None, False
        self._propagate()

    def _gives_values(self, premise: Premise) -> bool:
        subjects = (rule.subject for rule in premise.rules if not rule.is_fact)
        return any(subject and subject.symbol not in self.program.closed for subject in subjects)

    def _propagate(self) -> None:
        """Puts what is known into the premises, and notes the values that they then give, until there are no more."""
        known = None
        while self._promising and known != (known := len(self.statements)):
            unsettled = []
            for premise in self._promising:
                reduced, grounds = self.reducer.formula(premise.formula)
                for part in conjuncts(reduced):
                    if not (isinstance(part, Apply) and part.symbol in self.program.closed):
                        self._note(premise, part, grounds)
                unsettled += [premise] * (reduced != TRUE)
            self._promising = unsettled

    def _note(self, premise: Premise, part: Expr, grounds: Sequence[Fact] = ()) -> None:
        """Keeps what `part` says, if it gives an atom or a term with known arguments its value."""
        value: Expr
        match part:
            case Apply():
                term, value = part, TRUE
            case Op("not", (Apply(symbol) as term,)) if symbol not in self.program.supports:
                value = FALSE
            case Op("=", (Apply() as term, value)) if not is_name(term):
                pass
            case _:
                return
        reducer = self.reducer
        reducer.grounds = []
        *args, result = values = [reducer.reduced(each, {}) for each in (*term.args, value)]
        fact = (term.symbol.name, True), tuple(args)
        is_plain = all(map(is_value, values)) and not reducer.grounds and is_of(term.symbol.result, result)
        if is_plain and fact not in reducer.stated and not isinstance(result, Expr):
            reducer.stated[fact], self.statements[fact] = result, KnownValue(premise, part, grounds)

    def _evaluate_stratum(self, stratum: Sequence[Symbol]) -> None:
        names = [symbol.name for symbol in stratum]
        if self._layers is None:
            self.reducer.tabled.update(names)
            self._layers = deque(self.program.layers(stratum))
        self._saturate()
        while self._layers:
            # A later layer must not take an atom that only may hold for one that does.
            self.reducer.uncertain.update(names if self._is_uncertain else ())
            for premise, rule in self._layers.popleft():
                self._add(premise, rule)
            self._saturate()

    def _add(self, premise: Premise, rule: Rule) -> None:
        atom = rule.head
        assert isinstance(atom, Apply)
        if rule.is_fact:
            self._state(((atom.symbol.name, True), tuple(map(constant_value, atom.args))), premise)
            return
        for clause in clauses(premise, rule, self._is_joined):
            counts_freely = any(sort.is_number and not self.reducer.is_finite(sort) for sort in clause.sorts.values())
            if clause.computed and counts_freely and self.program.loops[atom.symbol]:
                raise _UnlistableError
            self._is_uncertain |= any(each.relation[0] in self.reducer.uncertain for each in clause.body.patterns)
            self._add_clause(clause, self._finished)

    def _note_facts(self, stratum: Sequence[Symbol]) -> None:
        for symbol in stratum:
            for premise, rule in self.program.supports[symbol]:
                if rule.is_fact:
                    self._note(premise, rule.head)

    def _is_joined(self, formula: Expr) -> bool:
        if not isinstance(formula, Apply) or formula.symbol.name not in self.reducer.tabled:
            return False
        columns = zip(formula.args, formula.symbol.params, strict=True)
        return all(
            is_name(arg) or (isinstance(arg, Var) and (sort == REAL) == (arg.sort == REAL)) for arg, sort in columns
        )

    def _support(self, formula: Expr, bound: Mapping[str, Any]) -> Support | None:
        self.reducer.grounds = []
        holds = self.reducer.reduced(formula, bound)
        self._is_uncertain |= not is_value(holds)
        return None if holds is False else tuple(self.reducer.grounds)

    def _domains(self, sorts: Sequence[Sort]) -> list[Sequence[Any]]:
        integers = prod(sort.size for sort in sorts if sort.is_integer)
        if integers > MAX_DERIVED_FACTS or not all(map(self.reducer.is_finite, sorts)):
            raise _UnlistableError
        return super()._domains(sorts)

    def _recorder(self, clause: Clause) -> Continuation:
        """Extends the base class's recorder to first work out the head's computed arguments."""
        record = super()._recorder(clause)

        def compute(slots: list[Any], support: Support) -> None:
            self.reducer.grounds = []
            for slot, (term, scope) in clause.computed:
                slots[slot] = self.reducer.reduced(term, {name: slots[at] for name, at in scope.items()})
                if not is_value(slots[slot]):
                    raise _UnlistableError
            record(slots, (*support, *self.reducer.grounds))

        return compute if clause.computed else record
