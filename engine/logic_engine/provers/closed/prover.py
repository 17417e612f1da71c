"""Answers from what the premises determine, such as the tables of closed predicates, and asks Z3 about the rest."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice, product
from math import prod

from logic_checker.formulas import FALSE, TRUE, Apply, Bind, Expr, Symbol, conjunction, conjuncts, walk
from logic_checker.premises import Premise
from logic_checker.program import Program
from logic_engine.evidence.results import Attempt, Countermodel, Prover, Value, foresee, shown_value
from logic_engine.provers.closed.grounds import Grounds
from logic_engine.provers.closed.strata import Strata
from logic_engine.provers.forward.saturation import Fact
from logic_engine.runtime.budget import Budget, GaveUpError

# With no more atoms than this in the tables, Z3 gets the premises as they are, and so can tell which ones it needs.
FEW_ATOMS = 60
# A situation leaves out a table with more rows.
_MAX_ROWS_SHOWN = 400


class ClosedProver:
    """Reduces each goal by the computed tables, and hands what is left to a prover that `solver` makes.

    A goal that the tables show to be false gets a countermodel only `with_situations`. With `reduces`, the values that
    rules give are computed too, and the solver gets only what is left, however small the program is.
    """

    def __init__(
        self,
        program: Program,
        solver: Callable[[Sequence[Premise]], Prover],
        *,
        with_situations: bool = False,
        reduces: bool = False,
    ) -> None:
        self._with_situations = with_situations
        self._program = program
        self._reduces = reduces
        self._solver = solver
        self._strata = Strata(program, propagates=reduces)
        self._reducer = self._strata.reducer
        self._grounds = Grounds(self._strata)
        self._solvers: dict[bool, Prover] = {}
        # By label: what is left of each premise that says more than the tables do, and what that rests on.
        self._left: dict[str, tuple[Premise, list[Fact]]] = {}
        self._unread: deque[Premise] | None = None
        self._foreseen: list[Expr] = []

    def foresee(self, goals: Iterable[Expr]) -> None:
        # Reducing a quantifier could use up the time of another question.
        self._foreseen += (goal for goal in goals if not any(isinstance(node, Bind) for node in walk(goal)))

    def prove(self, goals: Sequence[Expr], budget: Budget) -> list[Attempt]:
        self._strata.budget = budget
        try:
            self._strata.evaluate()
            self._read_premises()
            reduced = [self._reducer.formula(goal) for goal in goals]
            attempts = [self._evaluated(goal, *each) for goal, each in zip(goals, reduced, strict=True)]
            open_goals = [(goal, *each) for goal, each, done in zip(goals, reduced, attempts, strict=True) if not done]
            solved = iter(self._solved(open_goals, budget) if open_goals else ())
            return [attempt or next(solved) for attempt in attempts]
        except GaveUpError as error:
            return [Attempt(goal, "undecided", reason=str(error)) for goal in goals]

    @property
    def is_exact(self) -> bool:
        """Whether the tables settle every closed predicate, so that the solver got no completion."""
        return all(map(self._reducer.is_exact, self._program.closed))

    def _read_premises(self) -> None:
        """Reduces each premise by the tables, and puts what remains of it in `_left`. It can resume after a limit."""
        if self._unread is None:
            undetermined = [symbol for symbol in self._program.closed if not self._reducer.is_exact(symbol)]
            self._unread = deque([*self._program.premises, *self._program.completions(undetermined)])
        while self._unread:
            if not self._is_tabled(premise := self._unread[0]):
                parts = [part for part in conjuncts(premise.formula) if (premise.label, part) not in self._statements]
                formula, grounds = self._reducer.formula(conjunction(parts))
                if formula != TRUE:
                    self._left[premise.label] = replace(premise, formula=formula), grounds
            self._unread.popleft()

    @cached_property
    def _statements(self) -> dict[tuple[str, Expr], Premise]:
        """The parts of premises whose values the reducer puts in, by label and part.

        They cannot conflict, since the reducer keeps one for each term.
        """
        return {(premise.label, part): premise for premise, part, _ in self._strata.statements.values()}

    def _is_tabled(self, premise: Premise) -> bool:
        """Whether it only concludes what is in the tables, and so is true."""
        return all(isinstance(rule.head, Apply) and self._reducer.is_exact(rule.head.symbol) for rule in premise.rules)

    def _evaluated(self, goal: Expr, reduced: Expr, grounds: list[Fact]) -> Attempt | None:
        """The attempt for a goal that the tables settle, or `None` if it needs the solver."""
        if reduced == TRUE:
            return Attempt(goal, "proved", self._grounds.premises(grounds))
        if reduced == FALSE and not (self._left or self._with_situations):
            return Attempt(goal, "unprovable")
        if self._broken and not self._is_small:
            return Attempt(goal, "proved", self._premises([self._broken], []))
        return None

    @cached_property
    def _broken(self) -> Premise | None:
        """A premise that the tables make false, so that the premises conflict."""
        return next((premise for premise, _ in self._left.values() if premise.formula == FALSE), None)

    @cached_property
    def _tabled(self) -> list[Symbol]:
        return [symbol for symbol in self._program.closed if symbol.name in self._reducer.tabled]

    @cached_property
    def _is_small(self) -> bool:
        """Whether the solver can be given the whole program, unreduced."""
        atoms = (
            prod(sort.size or len(self._strata.domain(sort)) or 1 for sort in each.params) for each in self._tabled
        )
        return not self._reduces and (not self._tabled or max(sum(atoms), len(self._strata.reasons)) <= FEW_ATOMS)

    @cached_property
    def _whole(self) -> Prover:
        return self._solver(self._program.classical)

    def _solved(self, goals: Sequence[tuple[Expr, Expr, list[Fact]]], budget: Budget) -> list[Attempt]:
        """The solver's attempts at the goals. Each comes with what is left of it, and the grounds of that reduction."""
        foreseen, self._foreseen = self._foreseen, []
        if self._is_small:
            foresee(self._whole, foreseen)
            return self._whole.prove([goal for goal, _, _ in goals], budget)
        left = [reduced for _, reduced, _ in goals]
        needs_everyone = self._needs_everyone or any(map(_speaks_of_anyone, left))
        if needs_everyone not in self._solvers:
            naming = [premise for premise in self._program.naming if needs_everyone or not premise.closes]
            self._solvers[needs_everyone] = self._solver([*self._for_the_solver, *naming])
        foresee(self._solvers[needs_everyone], (self._reducer.formula(goal)[0] for goal in foreseen))
        attempts = self._solvers[needs_everyone].prove(left, budget)
        return [self._restored(each, goal, grounds) for each, (goal, _, grounds) in zip(attempts, goals, strict=True)]

    @cached_property
    def _for_the_solver(self) -> list[Premise]:
        parts = defaultdict(list, {label: [premise.formula] for label, (premise, _) in self._left.items()})
        for label, part in self._statements:
            parts[label].append(part)
        return [replace(self._as_given[label], formula=conjunction(each)) for label, each in parts.items()]

    @cached_property
    def _as_given(self) -> dict[str, Premise]:
        closing = map(self._program.closing, self._program.closed)
        return {premise.label: premise for premise in (*self._program.premises, *closing, *self._program.naming)}

    @cached_property
    def _needs_everyone(self) -> bool:
        return any(_speaks_of_anyone(premise.formula) for premise in self._for_the_solver)

    def _premises(self, used: Sequence[Premise], grounds: Sequence[Fact]) -> tuple[Premise, ...]:
        """The premises as given that stand behind the reduced ones in `used`, and behind `grounds`."""
        theirs = [ground for premise in used if premise.label in self._left for ground in self._left[premise.label][1]]
        labels = {premise.label for premise in used}
        theirs += (
            fact for fact, each in self._strata.statements.items() if each.grounds and each.premise.label in labels
        )
        return self._grounds.premises([*grounds, *theirs], (self._as_given[premise.label] for premise in used))

    def _restored(self, attempt: Attempt, goal: Expr, grounds: Sequence[Fact]) -> Attempt:
        """An attempt at a reduced goal, restated in terms of the premises and the goal as they were given."""
        if attempt.status == "proved":
            return Attempt(goal, "proved", self._premises(attempt.premises, grounds))
        if model := attempt.countermodel:
            others = {symbol: table for symbol, table in model.tables.items() if symbol not in self._tabled}
            return replace(attempt, goal=goal, countermodel=replace(model, tables={**others, **self._tables(model)}))
        return replace(attempt, goal=goal)

    def _tables(self, model: Countermodel) -> dict[Symbol, dict[tuple[Value, ...], Value]]:
        """The tables of the closed predicates, for a countermodel.

        The solver knew nothing of the atoms that are in no table, and has the say on those that may hold.
        """
        tables: dict[Symbol, dict[tuple[Value, ...], Value]] = {}
        for symbol in self._tabled:
            rows = (row for _, row in self._strata.index((symbol.name, True), ()).get((), ()))
            shown = (tuple(map(shown_value, symbol.params, row)) for row in rows)
            true = (row for row in shown if self._reducer.is_exact(symbol) or model.tables.get(symbol, {}).get(row))
            table = dict.fromkeys(islice(true, _MAX_ROWS_SHOWN + 1), True)
            every = product(*(self._strata.domain(sort)[:_MAX_ROWS_SHOWN] for sort in symbol.params))
            if len(table) <= _MAX_ROWS_SHOWN:
                tables[symbol] = {**dict.fromkeys(islice(every, _MAX_ROWS_SHOWN), False), **table}
        return tables


def _speaks_of_anyone(formula: Expr) -> bool:
    """Whether it has a variable or a function's value of an open sort, which might be an individual with no name."""
    return any(
        any(variable.sort.is_open for variable in node.variables)
        if isinstance(node, Bind)
        else isinstance(node, Apply) and bool(node.args) and node.symbol.result.is_open
        for node in walk(formula)
    )
