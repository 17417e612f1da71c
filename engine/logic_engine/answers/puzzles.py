"""Finds the solutions of premises that have only a few unknowns, and all else that is needed to draw an answer."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product

from logic_checker.formulas import (
    FALSE,
    Apply,
    Bind,
    Expr,
    Number,
    Op,
    Symbol,
    conjunction,
    conjuncts,
    disjunction,
    free_variables,
    instances,
    member_term,
    negation,
    walk,
)
from logic_checker.premises import Premise
from logic_checker.sorts import INT, Sort
from logic_checker.theory import Answer, Extreme, Question, Solutions, Theory, Which
from logic_checker.values import read_value, value_term
from logic_engine.answers.answering import Answerer
from logic_engine.answers.doubts import not_translated
from logic_engine.evidence.findings import Family, Known, Scene, Tally, Unknown, Value
from logic_engine.evidence.results import Attempt, Result, Ruling
from logic_engine.provers.cores import backbone
from logic_engine.provers.smt.prover import Z3Prover
from logic_engine.runtime.budget import Budget, GaveUpError

_MOST_CELLS = 400
# Of a larger sort, a cell is only told to be settled or not.
_MOST_VALUES = 30

_MOST_IN_A_FAMILY = 30

_MOST_SOLUTIONS = 12
_MOST_COUNTED = 50


def cells_of(symbols: Sequence[Symbol]) -> tuple[Unknown, ...]:
    """The puzzle's *cells*: each symbol at each tuple of arguments, as in a grid.

    The result is empty if they cannot all be listed, or if one stands for an individual that need have no name.
    """
    if any(symbol.result.is_open or not all(sort.is_closed for sort in symbol.params) for symbol in symbols):
        return ()
    if sum(math.prod(sort.size for sort in symbol.params) for symbol in symbols) > _MOST_CELLS:
        return ()
    return tuple(Unknown(symbol, args) for symbol in symbols for args in product(*map(_members, symbol.params)))


def _members(sort: Sort) -> Sequence[Value]:
    return sort.members or ()


def unknowns_of(theory: Theory) -> tuple[Unknown, ...]:
    """The cells of a theory, or an empty tuple where rules settle everything, which is no puzzle."""
    symbols = theory.counted(Solutions(()))
    is_settled = theory.semantics.fires_forwards or all(symbol in theory.closed for symbol in symbols)
    return () if is_settled else cells_of(symbols)


class Puzzle:
    """Searches for the values that the premises allow the `cells`. Its searches raise `GaveUpError`."""

    def __init__(self, premises: Sequence[Premise], cells: Sequence[Unknown], budget: Budget) -> None:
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

        def outside(claim: Expr) -> dict[Unknown, Value]:
            return {cell: value for cell, (value,) in self._outside(claim).items()}

        def has_few_values(cell: Unknown) -> bool:
            return 0 < cell.symbol.result.size <= _MOST_VALUES

        return backbone(outside(FALSE), lambda listed: outside(_statement(listed)), has_few_values)

    def _outside(self, claim: Expr) -> Known:
        """A solution in which `claim` is false. If there is none, it returns `{}` and keeps the proof in `proved`."""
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
    """Solves a puzzle with no question, as `unique`, `several`, `none` or `undecided`. `None` means no puzzle."""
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
    doubt = not_translated(len(theory.untranslated))
    return replace(result, answer="undecided", provisional=result.answer, untranslated=theory.untranslated, doubt=doubt)


def _statement(known: Known) -> Expr:
    return conjunction(_has_one_of(cell, values) for cell, values in known.items())


def _has_one_of(cell: Unknown, values: Iterable[Value]) -> Expr:
    term, sort = _term(cell), cell.symbol.result
    if cell.symbol.kind == "pred":
        return disjunction(term if value else negation(term) for value in values)
    sort = INT if sort.is_integer else sort.root
    return disjunction(Op("=", (term, value_term(sort, read_value(sort, str(value))))) for value in values)


def _term(cell: Unknown) -> Expr:
    return Apply(cell.symbol, tuple(map(member_term, cell.symbol.params, cell.args)))


def families_in(premises: Sequence[Premise]) -> tuple[Family, ...]:
    """The groups of cells that the premises say all differ, each of which is drawn as a column.

    Groups that overlap, as on a map, make no columns and are left out.
    """
    families = {frozenset(family.cells): family for premise in premises for family in _families(premise)}.values()
    uses = Counter(cell for family in families for cell in family.cells)
    return tuple(family for family in families if all(uses[cell] == 1 for cell in family.cells))


def _families(premise: Premise) -> Iterator[Family]:
    parts = conjuncts(premise.formula)
    for part in parts:
        terms = _distinct_terms(part)
        cells = tuple(filter(None, map(_cell, terms)))
        # The cells of a column are told apart by their names, or else by their arguments.
        kinds = {(cell.symbol.result, cell.symbol if cell.args else None) for cell in cells}
        if len(cells) == len(terms) and len(kinds) == 1 and (symbol := cells[0].symbol).result.is_closed:
            is_whole = symbol.params and len(cells) == symbol.params[0].size
            label = premise.label if premise.is_labelled and len(parts) == 1 else ""
            yield Family(symbol.params[0].name if is_whole else _sort_ranged_over(part) or label, cells)


def _sort_ranged_over(formula: Expr) -> str:
    return formula.variables[0].sort.name if isinstance(formula, Bind) else ""


def _distinct_terms(formula: Expr) -> Sequence[Expr]:
    match formula:
        case Op("distinct", terms) if len(terms) <= _MOST_IN_A_FAMILY:
            return terms
        case Bind("distinct", (variable,)) if 0 < variable.sort.size <= _MOST_IN_A_FAMILY:
            return list(instances(formula))
    return ()


def _cell(term: Expr) -> Unknown | None:
    match term:
        case Apply(symbol, ()) if symbol.kind == "const":
            return Unknown(symbol, ())
        case Apply(symbol, (Number(value),)):
            return Unknown(symbol, (value,))
        case Apply(symbol, (Apply(member),)) if member.kind == "member":
            return Unknown(symbol, (member.name,))
    return None


def with_scene(answerer: Answerer, question: Question, result: Result, budget: Budget) -> Result:
    """Returns `result` with a `Scene`, which holds what is needed to draw it. The answer never changes."""
    theory, asks = answerer.theory, question.asks
    premises = theory.premises_for(question)
    cells = cells_of(theory.counted(asks)) if isinstance(asks, Solutions) else unknowns_of(theory)
    scene = Scene(asks, families_in(premises), cells)
    if result.conflict or result.answer == "undecided":
        return replace(result, scene=scene)
    scene = replace(scene, tallies=tuple(_tallies(answerer, question, budget)))
    # With amounts in them, premises are a policy rather than a puzzle.
    is_finite = all(cell.symbol.kind == "pred" or cell.symbol.result.is_closed for cell in cells)
    with suppress(GaveUpError):
        if cells and isinstance(asks, Solutions):
            puzzle = Puzzle(premises, cells, budget)
            scene = replace(scene, solutions=tuple(islice(puzzle.solutions(), _MOST_SOLUTIONS + 1))[:_MOST_SOLUTIONS])
            result = replace(result, rulings=(Ruling("", "true", (puzzle.proved,)),) if puzzle.proved else ())
        elif not is_finite:
            scene = replace(scene, cells=())
        elif cells[1:] and not (isinstance(asks, Extreme) or result.answer == "unknown" or theory.untranslated):
            scene = replace(scene, allowed=Puzzle(premises, cells, budget).allowed())
    return replace(result, scene=scene)


def _tallies(answerer: Answerer, question: Question, budget: Budget) -> Iterator[Tally]:
    """For each `count` in the question, whom it counts in every situation and whom only in some."""
    theory = answerer.theory
    formulas = filter(None, [question.formula, *(option.formula for option in question.options)])
    nodes = (node for formula in formulas for node in walk(formula))
    for count in dict.fromkeys(node.source if isinstance(node, Op) else node for node in nodes):
        if not (isinstance(count, Bind) and count.op == "count") or count.variables[1:] or free_variables(count):
            continue
        (variable,) = count.variables
        names = [] if variable.sort.size > _MOST_COUNTED else theory.signature.individuals(variable.sort)
        if 0 < len(names) <= _MOST_COUNTED and (variable.sort.is_closed or theory.semantics.names_everyone):
            rulings = answerer.answer(replace(question, asks=Which(variable, count.body)), budget).rulings
            if rulings and all(ruling.verdict in ("true", "false", "unknown") for ruling in rulings):
                always = tuple(ruling.subject for ruling in rulings if ruling.verdict == "true")
                yield Tally(count, always, tuple(ruling.subject for ruling in rulings if ruling.verdict == "unknown"))
