"""Premises that look as if they might matter, and do not.

Each has a new predicate. One that is concluded leads only to other new ones, and one that leads to a predicate of the
problem is never concluded. That the answer stays is checked all the same: a new individual, for one, may change it.
"""

from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

from logic_checker.formulas import Apply, Bind, Expr, Op, Symbol, Var, fresh_name, negation, symbols_in, to_syntax
from logic_checker.sorts import BOOL, THING, Sort
from logic_checker.theory import Solutions, Theory
from logic_engine.formats.drafts import english
from logic_engine.sets.inventing import Inventor, Kind
from logic_engine.sets.problems import Declaration, Problem, Stated
from logic_engine.sets.saying import Voice
from logic_engine.words.templates import natural_template, negated
from logic_grammar import syntax

_MOST = 4
_KINDS: tuple[Kind, ...] = ("noun", "adjective")
# A rule over a larger sort would slow the solver.
_MAX_MEMBERS = 30


class Distractors(NamedTuple):
    declarations: list[Stated[Declaration]]
    premises: list[Stated[syntax.Premise]]


def distractors(problem: Problem, inventor: Inventor, chance: Random) -> Distractors:
    """Invents a few irrelevant premises, with the declarations that they need. They have English if the problem has."""
    theory, voice = problem.theory, Voice(problem)
    if theory.questions[0].asks == Solutions(()):
        # Each new predicate would multiply the solutions.
        return Distractors([], [])
    has_english = any(each.english for statement in problem.statements for each in syntax.holders(statement))
    maker = _Maker(theory, voice, inventor, chance)
    formulas = list(dict.fromkeys(maker.formula() for _ in range(chance.randint(1, _MOST))))
    new = [each for each in symbols_in(formulas) if each.name not in theory.signature.symbols]
    premises = (
        syntax.Premise(
            "rule" if isinstance(formula, Bind) else "fact",
            None,
            to_syntax(formula),
            english=english(voice.sentence(formula)) if has_english else None,
        )
        for formula in formulas
    )
    return Distractors([Stated(_declaration(each)) for each in new], list(map(Stated, premises)))


def _declaration(symbol: Symbol) -> Declaration:
    names, params = (syntax.Name(symbol.name),), tuple(syntax.Name(sort.name) for sort in symbol.params)
    if params:
        return syntax.SymbolDecl("pred", names, params, english=english(symbol.gloss))
    return syntax.SymbolDecl("const", names, result=syntax.Name(symbol.result.name))


class _Maker:
    """Makes random distractors, over new predicates and the problem's own predicates and individuals."""

    def __init__(self, theory: Theory, voice: Voice, inventor: Inventor, chance: Random) -> None:
        self._theory, self._inventor, self._chance = theory, inventor, chance
        symbols = theory.signature.symbols.values()
        sorts = dict.fromkeys(sort for each in symbols for sort in (*each.params, each.result) if _is_small(sort))
        # The problem's own predicates of one argument. A gloss that can be negated in place is a plain subject and
        # verb.
        self._old = [s for s in symbols if s.result == BOOL and len(s.params) == 1 and negated(natural_template(s))]
        self._named = [s for s in symbols if not s.params and s.result in sorts and voice.phrase(s)]
        self._named = [each for each in self._named if not each.result.is_number]
        if not sorts:
            self._named = [Symbol("const", inventor.word("name"), (), THING)]
        peopled = [sort for sort in sorts if any(sort in (s.result, *s.params) for s in (*self._old, *self._named))]
        self._sorts = peopled or list(sorts) or [THING]
        self._concluded: list[Symbol] = []

    def formula(self) -> Expr:
        sort = self._chance.choice(self._sorts)
        return self._chance.choice(list(self._candidates(sort)))()

    def _candidates(self, sort: Sort) -> Iterator[Callable[[], Expr]]:
        """Yields a maker for each kind of distractor that the sort allows.

        The kinds are a new fact about an individual, a rule from a new predicate to an old one, and a rule to a new
        one.
        """
        pick = self._chance.choice
        old = [each for each in self._old if each.params == (sort,)]
        named = [each for each in self._named if each.result == sort]
        sources = [*old, *(each for each in self._concluded if each.params == (sort,))]
        if named:
            yield lambda: Apply(self._conclusion(sort), (Apply(pick(named)),))
        if old:
            yield lambda: self._rule(self._predicate(sort), pick(old))
        if sources or not named:
            yield lambda: self._rule(pick(sources) if sources else self._predicate(sort), self._conclusion(sort))

    def _rule(self, condition: Symbol, conclusion: Symbol) -> Expr:
        variable = Var(fresh_name("x", set(self._theory.signature.symbols)), condition.params[0])
        head: Expr = Apply(conclusion, (variable,))
        # Against a closed predicate, only an exception may speak.
        if not self._theory.closed and self._chance.random() < 0.3:
            head = negation(head)
        return Bind("forall", (variable,), Op("->", (Apply(condition, (variable,)), head)))

    def _conclusion(self, sort: Sort) -> Symbol:
        """Invents a predicate for a distractor to conclude, and notes it so that later rules may build on it."""
        self._concluded.append(self._predicate(sort))
        return self._concluded[-1]

    def _predicate(self, sort: Sort) -> Symbol:
        kind = self._chance.choice(_KINDS)
        word = self._inventor.word(kind)
        return Symbol("pred", word.capitalize(), (sort,), BOOL, f"{{1}} is {'a ' * (kind == 'noun')}{word}")


def _is_small(sort: Sort) -> bool:
    return sort.is_open or 0 < sort.size <= _MAX_MEMBERS
