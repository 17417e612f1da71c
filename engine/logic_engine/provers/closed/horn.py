"""Answers from the least model of Horn premises, where writing out their instances would take a solver too long.

A predicate is *Horn* if premises only conclude it from other Horn predicates, and otherwise only use it as a
condition. Any situation stays one when such a predicate is cut down to what its rules derive. So for a goal that the
predicate can only help, it may as well be closed: its least model proves what follows, and refutes what does not.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from logic_checker.formulas import FALSE, Apply, Expr, Op, Symbol, children, is_name, symbols_in
from logic_checker.premises import Premise
from logic_checker.program import Program, occurrences
from logic_checker.semantics import CLOSED
from logic_engine.evidence.results import Attempt, Prover, foresee
from logic_engine.provers.closed.prover import ClosedProver
from logic_engine.runtime.budget import Budget


def horn_predicates(program: Program) -> set[Symbol]:
    """The largest set of the program's predicates that are Horn, as this module defines it."""
    horn = {symbol for symbol in program.theory.signature.symbols.values() if symbol.kind == "pred"}
    sources: list[tuple[Symbol, set[Symbol]]] = []
    for _, rule in (stated for stated in program.rules if not stated[1].is_fact):
        conditions = [rule.condition]
        if isinstance(rule.head, Apply):
            used = symbols_in([rule.condition, *children(rule.head)])
            sources.append((rule.head.symbol, {symbol for symbol in used if not is_name(Apply(symbol))}))
            horn -= set(symbols_in(children(rule.head)))
        else:
            conditions.append(Op("not", (rule.head,)))
        horn -= {atom.symbol for each in conditions for atom, helps in occurrences(each, True) if not helps}
    while undetermined := {symbol for symbol, used in sources if symbol in horn and not used <= horn}:
        horn -= undetermined
    return horn


class HornProver:
    """`solver` makes a classical prover of any premises. It gets the goals that the least model does not settle."""

    def __init__(
        self, program: Program, solver: Callable[[Sequence[Premise]], Prover], *, with_situations: bool = False
    ) -> None:
        self._program = program
        self._solver = solver
        self._with_situations = with_situations
        self._horn = horn_predicates(program)
        self._least = self._closed_over(program.premises)
        constraints = (rule.formula for _, rule in program.rules if rule.subject is not rule.head)
        self._is_constrained = not self._horn.isdisjoint(symbols_in(constraints)) or self._feeds_others()

    def foresee(self, goals: Iterable[Expr]) -> None:
        foresee(self._least, filter(self._is_only_helped, goals))

    def prove(self, goals: Sequence[Expr], budget: Budget) -> list[Attempt]:
        # A least model can be too large to compute where a solver still finds a small situation, so some time is kept.
        share = budget.share(0.8)
        found = {goal: attempt for goal in goals if (attempt := self._from_the_least_model(goal, share))}
        if others := [goal for goal in goals if goal not in found]:
            found.update(zip(others, self._general.prove(others, budget), strict=True))
        return [found[goal] for goal in goals]

    @cached_property
    def _general(self) -> Prover:
        return self._solver(self._program.classical)

    def _feeds_others(self) -> bool:
        """Whether a rule concludes some other predicate from a Horn one."""
        rules = (rule for _, rule in self._program.rules if rule.subject and rule.subject.symbol not in self._horn)
        return not self._horn.isdisjoint(symbols_in(rule.formula for rule in rules))

    def _closed_over(self, premises: Sequence[Premise]) -> ClosedProver:
        """The prover for which the Horn predicates are closed, and the named individuals are all and differ."""
        theory, place = self._program.theory, premises[0].place
        symbols = theory.signature.symbols.values()
        closed = {symbol: place for symbol in symbols if symbol in self._horn}
        named = {symbol.result: place for symbol in symbols if symbol.kind == "const" and symbol.result.is_open}
        least = replace(theory, semantics=CLOSED, premises=(), closed=closed, named_sorts=named)
        return ClosedProver(Program(least, premises), self._solver, with_situations=self._with_situations, reduces=True)

    def _is_only_helped(self, goal: Expr) -> bool:
        """Whether each Horn predicate occurs only positively in the goal."""
        return all(helps for atom, helps in occurrences(goal, True) if atom.symbol in self._horn)

    def _from_the_least_model(self, goal: Expr, budget: Budget) -> Attempt | None:
        """The attempt that the least model gives, or `None` if the goal needs the general prover."""
        prover, asked, supposed = self._least, goal, None
        match goal:
            case _ if self._is_only_helped(goal):
                pass
            case Op("not", (Apply(_, args) as atom,)) if all(map(is_name, args)) and not self._with_situations:
                # An atom is refuted just if it makes the premises conflict, which takes a constraint that it reaches.
                asked, supposed = FALSE, Premise("`supposed", atom, "", self._program.premises[0].place)
                prover = self._closed_over([*self._program.premises, supposed]) if self._is_constrained else prover
            case _:
                return None
        (attempt,) = prover.prove([asked], budget)
        if attempt.status == "undecided":
            return None
        if attempt.status != "proved":
            return replace(attempt, goal=goal, countermodel=None if supposed else attempt.countermodel)
        # What is absent cannot have helped, but that the names differ or are all there are was only taken for granted.
        cited = [each for each in attempt.premises if each is not supposed and not isinstance(each.closes, Symbol)]
        is_classical = prover.is_exact and not any(premise.is_implied for premise in cited)
        return Attempt(goal, "proved", tuple(cited)) if is_classical else None
