"""One Z3 solver that is asked again and again, each time about some of its formulas."""

from collections.abc import Sequence
from functools import cache

import z3

from logic_checker.formulas import Bind, Expr, Op, Symbol, children, sort_of, walk
from logic_checker.sorts import BOOL
from logic_engine.provers.smt.booleans import BooleanEncoder
from logic_engine.provers.smt.checks import is_satisfiable
from logic_engine.provers.smt.encoding import Encoder
from logic_engine.provers.smt.model import BooleanModel, Model
from logic_engine.runtime.budget import Budget

# How many instantiations deep Z3 follows rules. Its own limit guards against endless terms, and cuts long chains short.
_USUAL_DEPTH, _ANY_DEPTH = 20.0, 1e9
# The index of each switch, by the address of its term.
_INDEX_OF: dict[int, int] = {}


def _makes_new_terms(formula: Expr) -> bool:
    """Whether its instances can call for further ones without end: by a function, a sum or an inner quantifier."""
    if isinstance(formula, Op) and formula.op == "not":
        return _makes_new_terms(formula.args[0])
    while isinstance(formula, Bind) and isinstance(formula.body, Bind) and formula.body.op == formula.op:
        formula = formula.body
    inner = walk(formula.body if isinstance(formula, Bind) else formula)
    return any(isinstance(node, Bind) or (children(node) and sort_of(node) != BOOL) for node in inner)


@cache
def _switch(index: int) -> z3.BoolRef:
    """The Boolean that switches on a session's formula of this index. All sessions share these slow-to-make terms."""
    switch = z3.Bool(f"on{index}")
    _INDEX_OF[switch.ast.value] = index
    return switch


class Session:
    """Each formula is taken in once, behind a switch, so that a search can leave it out and a core can name it.

    A situation has tables for `symbols`. With a `size`, no open sort has more individuals. `in_booleans` is for a
    finite problem, and a search then raises `NotFiniteError` for a formula that is not finite.
    """

    def __init__(self, symbols: Sequence[Symbol] = (), size: int | None = None, *, in_booleans: bool = False) -> None:
        self._symbols = symbols
        self._encoder = BooleanEncoder() if in_booleans else Encoder(size)
        self._solver = z3.SolverFor("QF_FD") if in_booleans else z3.SimpleSolver()
        if size:
            # With no quantifier left to instantiate, tracking which atoms matter only costs time.
            self._solver.set(relevancy=0)
        self._switches: dict[Expr, int] = {}
        # Hashing a formula takes longer than most checks do. Keeping the formula keeps its identity from reuse.
        self._by_identity: dict[int, tuple[Expr, int]] = {}
        # A goal is seldom asked twice, so it gets no switch, and is dropped when the next search comes.
        self._goal: Expr | None = None
        self._has_finite_terms = not (size or in_booleans)
        self._depth: float | None = None

    @property
    def formula_count(self) -> int:
        return len(self._switches)

    def search(self, formulas: Sequence[Expr], budget: Budget, goal: Expr | None = None) -> Model | list[Expr]:
        """A situation in which `formulas` are true and any `goal` is false, or else a core of them that allows none.

        Raises `GaveUpError`.
        """
        if (core := self.core(formulas, budget, goal)) is not None:
            return core
        if isinstance(self._encoder, BooleanEncoder):
            return BooleanModel(self._solver.model(), self._encoder, self._symbols)
        return Model(self._solver.model(), self._encoder, self._symbols, [goal] if goal else [])

    def core(self, formulas: Sequence[Expr], budget: Budget, goal: Expr | None = None) -> list[Expr] | None:
        """Like `search`, but `None` stands for the situation, which then need not be built."""
        budget.check()
        self._take_in([formula for formula in formulas if id(formula) not in self._by_identity], budget)
        self._deny(goal)
        switches = [self._by_identity[id(formula)][1] for formula in formulas]
        is_finite = self._has_finite_terms and not (goal and _makes_new_terms(goal))
        # To set a parameter takes as long as a small check.
        if isinstance(self._encoder, Encoder) and self._depth != (depth := _ANY_DEPTH if is_finite else _USUAL_DEPTH):
            self._solver.set("qi.lazy_threshold", depth)
            self._depth = depth
        if is_satisfiable(self._solver, budget, [_switch(index).ast for index in switches]):
            return None
        # Z3's Python classes would ask for the sort of each switch, and wrap it.
        used = self._solver.unsat_core()
        context = used.ctx.ref()
        core = {_INDEX_OF[z3.Z3_ast_vector_get(context, used.vector, at).value] for at in range(len(used))}
        return [formula for formula, index in zip(formulas, switches, strict=True) if index in core]

    def _take_in(self, formulas: Sequence[Expr], budget: Budget) -> None:
        """Asserts each new formula behind a switch of its own. Any goal is retracted first."""
        if not formulas:
            return
        self._deny(None)
        commands: list[str] = []
        try:
            for formula in formulas:
                budget.check()
                if (index := self._switches.get(formula)) is None:
                    commands += self._encoder.declarations([formula])
                    index = self._switches[formula] = len(self._switches)
                    commands += [f"(declare-const on{index} Bool)", self._encoder.assertion(f"on{index}", formula)]
                    self._has_finite_terms = self._has_finite_terms and not _makes_new_terms(formula)
                self._by_identity[id(formula)] = formula, index
        finally:
            self._solver.from_string("".join(commands))

    def _deny(self, goal: Expr | None) -> None:
        """Asserts the negation of `goal` in a scope of its own, in place of the last goal's. `None` only retracts."""
        if goal is self._goal:
            return
        if self._goal:
            self._solver.pop()
            self._goal = None
        if goal:
            if declarations := self._encoder.declarations([goal]):
                self._solver.from_string("".join(declarations))
            self._solver.push()
            self._solver.from_string(f"(assert (not {self._encoder.expression(goal)}))")
        self._goal = goal
