"""Finds the values that a term has in the situations that the premises allow."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from logic_checker.formulas import FALSE, TRUE, Apply, Bind, Expr, Op, Symbol, conjunction, negation, sort_of
from logic_checker.sorts import INT, IntegerSort, Sort
from logic_checker.theory import Answer
from logic_checker.values import read_value, value_term
from logic_engine.evidence.results import Attempt, Countermodel, Example, Prover, Result, Ruling
from logic_engine.runtime.budget import Budget, GaveUpError


class TermValues:
    """Searches for situations and reads a term's value in them. A search that a limit ends raises `GaveUpError`."""

    def __init__(self, name: str, term: Expr, prover: Prover, budget: Budget) -> None:
        self.name = name
        self.term = term
        self.budget = budget
        sort = sort_of(term)
        self.sort = INT if sort.is_integer else sort.root
        # A situation has a table for each symbol, so the term gets one, from which its value is read.
        self._symbol = Symbol("const", "the asked value", (), _narrowest_sort(term) or self.sort)
        self._prover = prover
        # The proof that no situation meets a condition, by that condition.
        self._ruled_out: dict[Expr, Attempt] = {}

    def example(self, condition: Expr = TRUE) -> Example | None:
        """A situation in which `condition` is true, unless it is proved that there is none.

        An individual of an open sort has no value to show.
        """
        named = Op("=", (self.term if self.sort.is_open else Apply(self._symbol), self.term))
        attempt = self._attempt(negation(conjunction([named, condition])))
        if attempt.status == "proved":
            self._ruled_out[condition] = attempt
        if not (situation := attempt.countermodel):
            return None
        tables = dict(situation.tables)
        value = "" if self.sort.is_open else str(tables.pop(self._symbol)[()])
        return Example(value, Countermodel(situation.individuals, tables, situation.is_evaluated))

    def value_in(self, example: Example) -> int | Fraction | str:
        return read_value(self.sort, example.value)

    def literal(self, example: Example) -> Expr:
        return value_term(self.sort, self.value_in(example))

    def proved(self, answer: Answer, claim: Expr, examples: Sequence[Example]) -> Result:
        """The result for `answer`, with the proof of `claim`, to which `example` must have found no counterexample."""
        # That the term has a name says nothing, so the premises which left no counterexample are those of the claim.
        known = self._ruled_out.get(negation(claim))
        attempt = replace(known, goal=claim) if known and not known.proof else self._attempt(claim)
        ruling = Ruling("", "true", (attempt,))
        return Result(self.name, answer, premises=attempt.premises, rulings=(ruling,), examples=tuple(examples))

    def contradictory(self) -> Result:
        conflict = self._attempt(FALSE)
        return Result(self.name, "contradictory", premises=conflict.premises, conflict=conflict)

    def _attempt(self, goal: Expr) -> Attempt:
        (attempt,) = self._prover.prove([goal], self.budget)
        if attempt.status == "undecided":
            raise GaveUpError(attempt.reason)
        return attempt


def _narrowest_sort(term: Expr) -> Sort | None:
    """A closed sort that is sure to hold the term's value, so that asking for it keeps a finite problem finite."""
    if isinstance(term, Bind) and term.op == "count":
        return IntegerSort("count", range(math.prod(variable.sort.size for variable in term.variables) + 1))
    return term.symbol.result if isinstance(term, Apply) and term.symbol.result.is_closed else None
