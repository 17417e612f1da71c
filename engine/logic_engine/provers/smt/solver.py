"""The one way to ask Z3 for a situation. Every prover and every check that needs Z3 goes through here.

Z3 can search without end for a situation with a quantifier over an open sort, even where a small one exists. So its
own search takes turns with searches among a few individuals, where the quantifiers are written out.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from random import Random
from typing import NamedTuple

from logic_checker.formulas import Apply, Bind, Expr, Op, Symbol, sort_of, walk
from logic_checker.sorts import DateSort
from logic_engine.provers.cores import shrunk
from logic_engine.provers.smt import dates
from logic_engine.provers.smt.booleans import NotFiniteError, is_large_and_finite
from logic_engine.provers.smt.model import Model
from logic_engine.provers.smt.session import Session
from logic_engine.runtime.budget import OUT_OF_TIME, Budget, GaveUpError

MAX_MODEL_SIZE = 32
# With more individuals than this, writing out the quantifiers is not worth trying first.
FEW_INDIVIDUALS = 8
_SECONDS_FOR_BOOLEANS_ALONE = 1


def turns() -> Iterator[float]:
    """The seconds of each turn. Each is longer than the last, so that a hard search starves no easy one."""
    seconds = 0.1
    while True:
        yield seconds
        seconds *= 2


def fewest_individuals(formulas: Sequence[Expr]) -> int:
    """The number of individuals to start a search with: the most that one `distinct` says to differ, or 1."""
    apart = (each.args for each in formulas if isinstance(each, Op) and each.op == "distinct")
    return max((len(terms) for terms in apart if sort_of(terms[0]).is_open), default=1)


class _Survey(NamedTuple):
    """What a formula has that calls for more than Z3's own search. Holding `formula` keeps its `id` from reuse."""

    formula: Expr
    has_open_quantifier: bool
    has_dates: bool


def _surveyed(formula: Expr) -> _Survey:
    is_quantified = has_dates = False
    for node in walk(formula):
        if isinstance(node, Apply) and isinstance(node.symbol.result, DateSort):
            has_dates = True
        elif isinstance(node, Bind):
            is_quantified |= any(each.sort.is_open for each in node.variables)
    return _Survey(formula, is_quantified, has_dates)


class Solver:
    """Answers one search after another. Their formulas may overlap, and each is encoded only once.

    A situation has tables for `symbols`. With a `size`, no open sort has more individuals in any search.
    """

    def __init__(self, symbols: Sequence[Symbol] = (), size: int | None = None) -> None:
        self._symbols = symbols
        self._size = size
        self._sessions: dict[int | None, Session] = {}
        # By identity, since hashing a formula takes longer than most checks do.
        self._surveys: dict[int, _Survey] = {}
        # The size with which a situation was last found, if any. It is likely to do again.
        self.likely_size = 0

    def session(self, size: int | None = None) -> Session:
        if size not in self._sessions:
            self._sessions[size] = Session(self._symbols, size or self._size)
        return self._sessions[size]

    def new_session(self) -> Session:
        """A session for formulas that are used only once, and would slow the later searches of a shared one."""
        return Session(self._symbols, self._size)

    @cached_property
    def boolean_session(self) -> Session | None:
        """For a large problem whose symbols all have few values."""
        return Session(self._symbols, in_booleans=True) if is_large_and_finite(self._symbols) else None

    def search(self, formulas: Sequence[Expr], budget: Budget, goal: Expr | None = None) -> Model | list[Expr]:
        """A situation in which `formulas` are true and any `goal` is false, or else a core of them that allows none.

        The situation is on Z3's word, until the caller has it evaluated. Raises `GaveUpError`.
        """
        is_quantified, has_dates = self.has_open_quantifier(formulas, goal), self.has_dates(formulas)
        if not (is_quantified or has_dates):
            return self.session().search(formulas, budget, goal)
        search = Search(self, formulas, goal, max(self.likely_size, fewest_individuals(formulas)))
        found: Model | list[Expr] | None = None
        if is_quantified and search.size <= FEW_INDIVIDUALS:
            found = search.of_one_size(budget.at_most(next(turns())))
        for turn in turns():
            if found is None:
                found = search.unbounded(budget.at_most(turn))
            if found is None and has_dates:
                found = dates.core_without_calendar(self.new_session(), formulas, goal, budget.at_most(turn))
            if found is None:
                found = search.with_dates_guessed(budget.at_most(2 * turn))
            if found is None and is_quantified:
                found = search.among_few(budget.at_most(turn))
            if found is not None:
                break
            budget.check()
            if search.gave_up and not (is_quantified and search.has_more_sizes):
                raise GaveUpError(search.gave_up)
        assert found is not None
        return found

    def is_possible(self, formulas: Sequence[Expr], budget: Budget) -> bool:
        return isinstance(self.search(formulas, budget), Model)

    def core(
        self, kept: Sequence[Expr], candidates: Sequence[Expr], budget: Budget, goal: Expr | None = None
    ) -> list[Expr] | None:
        """Candidates that allow no such situation together with `kept`, each of them needed as far as time allows.

        `None` if all the candidates together allow one.
        """

        def among(some: Sequence[Expr], part: Budget) -> list[Expr] | None:
            if isinstance(found := self.search([*kept, *some], part, goal), Model):
                return None
            identities = set(map(id, found))
            return [each for each in some if id(each) in identities]

        return None if (core := among(candidates, budget)) is None else shrunk(core, among, budget)[0]

    def has_dates(self, formulas: Sequence[Expr]) -> bool:
        """Whether the formulas have a constant or a function whose value is a date."""
        return any(self._survey(each).has_dates for each in formulas)

    def has_open_quantifier(self, formulas: Sequence[Expr], goal: Expr | None = None) -> bool:
        """Whether a search among few individuals differs from Z3's own."""
        if self._size:
            return False
        is_quantified = any(self._survey(each).has_open_quantifier for each in formulas)
        return is_quantified or bool(goal and _surveyed(goal).has_open_quantifier)

    def _survey(self, formula: Expr) -> _Survey:
        if id(formula) not in self._surveys:
            self._surveys[id(formula)] = _surveyed(formula)
        return self._surveys[id(formula)]


class Search:
    """One search of a `Solver`, for a caller that does other work between its turns. Each turn may find nothing."""

    def __init__(self, solver: Solver, formulas: Sequence[Expr], goal: Expr | None, size: int) -> None:
        self._solver = solver
        self._formulas = formulas
        self._goal = goal
        # The number of individuals to try next.
        self.size = size
        # Why Z3's own search ended, if more time would not help it.
        self.gave_up = ""
        self.in_booleans = bool(solver.boolean_session)

    @cached_property
    def _chance(self) -> Random:
        return Random(0)

    @property
    def has_more_sizes(self) -> bool:
        return self.size <= MAX_MODEL_SIZE

    def unbounded(self, budget: Budget) -> Model | list[Expr] | None:
        """Z3's own search, which alone can show that there is no situation.

        A finite problem is tried with Booleans. Only if they do not settle it soon does arithmetic get turns as well.
        """
        if (booleans := self._solver.boolean_session) and self.in_booleans:
            is_long_turn = budget.seconds_left > _SECONDS_FOR_BOOLEANS_ALONE
            try:
                return booleans.search(self._formulas, budget.share(0.7) if is_long_turn else budget, self._goal)
            except NotFiniteError:
                self.in_booleans = False
            except GaveUpError:
                if not is_long_turn:
                    return None
        try:
            return None if self.gave_up else self._solver.session().search(self._formulas, budget, self._goal)
        except GaveUpError as error:
            self.gave_up = "" if str(error) == OUT_OF_TIME else str(error)
            return None

    def with_dates_guessed(self, budget: Budget) -> Model | None:
        if not self._solver.has_dates([*self._formulas, *filter(None, [self._goal])]):
            return None
        return dates.with_dates_guessed(self._solver.new_session, self._formulas, self._goal, self._chance, budget)

    def among_few(self, budget: Budget) -> Model | None:
        """Tries ever more individuals."""
        while self.has_more_sizes and not budget.is_spent:
            if model := self.of_one_size(budget):
                return model
        return None

    def of_the_likely_size(self, budget: Budget) -> Model | None:
        """Tries as many individuals as an earlier search needed, where Z3's own search would be slow again."""
        while self.size <= self._solver.likely_size and not budget.is_spent:
            if model := self.of_one_size(budget):
                return model
        return None

    def of_one_size(self, budget: Budget) -> Model | None:
        """Looks for a situation with at most `size` individuals of each open sort.

        Raises `size` unless time ran out.
        """
        found: Model | list[Expr] = []
        try:
            found = self._solver.session(self.size).search(self._formulas, budget, self._goal)
        except GaveUpError as error:
            if str(error) == OUT_OF_TIME:
                return None
        if isinstance(found, Model):
            self._solver.likely_size = self.size
        # A size covers all the smaller ones too, so sizes can be skipped.
        self.size += 1 + self.size // 4
        return found if isinstance(found, Model) else None
