"""Finds the solutions of premises that have only a few unknowns."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

from logic_checker.diagnostics import counted
from logic_checker.formulas import FALSE, Apply, Expr, Op, Symbol, conjunction, disjunction, member_term, negation
from logic_checker.premises import Premise
from logic_checker.sorts import INT, Sort
from logic_checker.theory import Answer, Solutions, Theory
from logic_checker.values import read_value, value_term
from logic_engine.answers.families import families_in
from logic_engine.evidence.results import Attempt, Result, Ruling
from logic_engine.evidence.scenes import Cell, Known, Scene, Value
from logic_engine.provers.cores import backbone
from logic_engine.provers.smt.prover import Z3Prover
from logic_engine.runtime.budget import Budget, GaveUpError

_MOST_CELLS = 400
# Of a larger sort, a cell is only told to be settled or not.
_MOST_VALUES = 30


def cells_of(symbols: Sequence[Symbol]) -> tuple[Cell, ...]:
    """None if they cannot all be listed, or if one stands for an individual that need have no name."""
    if any(symbol.result.is_open or not all(sort.is_closed for sort in symbol.params) for symbol in symbols):
        return ()
    if sum(math.prod(sort.size for sort in symbol.params) for symbol in symbols) > _MOST_CELLS:
        return ()
    return tuple(Cell(symbol, args) for symbol in symbols for args in product(*map(_members, symbol.params)))


def _members(sort: Sort) -> Sequence[Value]:
    return sort.members or ()


def unknowns_of(theory: Theory) -> tuple[Cell, ...]:
    """None where rules settle everything, which is no puzzle."""
    symbols = theory.counted(Solutions(()))
    is_settled = theory.semantics.fires_forwards or all(symbol in theory.closed for symbol in symbols)
    return () if is_settled else cells_of(symbols)


class Puzzle:
    """Its searches raise `GaveUpError`."""

    def __init__(self, premises: Sequence[Premise], cells: Sequence[Cell], budget: Budget) -> None:
        self._prover = Z3Prover(premises, minimize=False)
        self._cells = cells
        self._budget = budget
        # That there are no more solutions, once a search has ended so.
        self.proved: Attempt | None = None

    def solutions(self) -> Iterator[Known]:
        found: list[Expr] = []
        while solution := self._outside(disjunction(found)):
            yield solution
            found.append(_statement(solution))

    def allowed(self) -> Known:
        """The cells that are settled, and those of a small sort that are not, each with all its possible values."""

        def outside(claim: Expr) -> dict[Cell, Value]:
            return {cell: value for cell, (value,) in self._outside(claim).items()}

        def has_few_values(cell: Cell) -> bool:
            return 0 < cell.symbol.result.size <= _MOST_VALUES

        return backbone(outside(FALSE), lambda listed: outside(_statement(listed)), has_few_values)

    def _outside(self, claim: Expr) -> Known:
        """A solution in which `claim` is false, or nothing."""
        if claim == FALSE:
            # A situation has tables only for the symbols that it was asked about.
            terms = {cell.symbol: _term(cell) for cell in self._cells}
            named = (term if symbol.kind == "pred" else Op("=", (term, term)) for symbol, term in terms.items())
            claim = conjunction([FALSE, *named])
        (attempt,) = self._prover.prove([claim], self._budget)
        if attempt.status == "proved":
            self.proved = attempt
            return {}
        if not attempt.countermodel:
            raise GaveUpError(attempt.reason)
        tables = attempt.countermodel.tables
        return {cell: (tables[cell.symbol][cell.args],) for cell in self._cells if cell.symbol in tables}


def solution_of(theory: Theory, budget: Budget) -> Result | None:
    """For a puzzle with no question. The answer is `unique`, `several`, `none` or `undecided`."""
    premises = theory.premises_for()
    if not (premises and (cells := unknowns_of(theory))):
        return None
    puzzle = Puzzle(premises, cells, budget.share(0.9))
    found: list[Known] = []
    answer: Answer = "undecided"
    doubt = ""
    try:
        for solution in islice(puzzle.solutions(), 2):
            found.append(solution)
        answer = "several" if found[1:] else "unique" if found else "none"
    except GaveUpError as error:
        doubt = str(error)
    proved = puzzle.proved
    result = Result(
        "solution",
        answer,
        premises=proved.premises if proved else (),
        rulings=(Ruling("", "true", (proved,)),) if proved and found else (),
        conflict=Attempt(FALSE, "proved", proved.premises) if proved and not found else None,
        doubt=doubt,
        assumptions=tuple(premise for premise in premises if premise.is_assumption),
        scene=Scene(None, families_in(premises), cells, solutions=tuple(found)),
    )
    return _with_untranslated(theory, result)


def _with_untranslated(theory: Theory, result: Result) -> Result:
    if result.doubt or not theory.untranslated:
        return result
    doubt = (
        f"{counted(len(theory.untranslated), 'premise')} {'are' if theory.untranslated[1:] else 'is'} not translated"
    )
    return replace(result, answer="undecided", provisional=result.answer, untranslated=theory.untranslated, doubt=doubt)


def _statement(known: Known) -> Expr:
    return conjunction(_has_one_of(cell, values) for cell, values in known.items())


def _has_one_of(cell: Cell, values: Iterable[Value]) -> Expr:
    term, sort = _term(cell), cell.symbol.result
    if cell.symbol.kind == "pred":
        return disjunction(term if value else negation(term) for value in values)
    sort = INT if sort.is_integer else sort.root
    return disjunction(Op("=", (term, value_term(sort, read_value(sort, str(value))))) for value in values)


def _term(cell: Cell) -> Expr:
    return Apply(cell.symbol, tuple(map(member_term, cell.symbol.params, cell.args)))
