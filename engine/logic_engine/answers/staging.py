"""Finds what is needed to draw an answer: the puzzle's solutions, and whom each `count` counts."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from logic_checker.formulas import Bind, Op, free_variables, walk
from logic_checker.theory import Extreme, Question, Solutions, Which
from logic_engine.answers.answering import Answerer
from logic_engine.answers.families import families_in
from logic_engine.answers.puzzles import Puzzle, cells_of, unknowns_of
from logic_engine.evidence.results import Result, Ruling
from logic_engine.evidence.scenes import Scene, Tally
from logic_engine.runtime.budget import Budget, GaveUpError

_MOST_SOLUTIONS = 12
_MOST_COUNTED = 50


def with_scene(answerer: Answerer, question: Question, result: Result, budget: Budget) -> Result:
    """Nothing here can change the answer."""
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
