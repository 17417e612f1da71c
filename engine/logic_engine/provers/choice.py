"""Picks the prover for a theory."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from logic_checker.built_ins import BuiltIn
from logic_checker.formulas import Bind, Expr, Op, symbols_in, under_forall, walk
from logic_checker.premises import Premise
from logic_checker.program import Program
from logic_checker.sorts import DATE
from logic_checker.theory import Question, Theory
from logic_checker.values import day_of
from logic_engine.evidence.results import Prover
from logic_engine.provers.forward.prover import ForwardProver

# A solver writes out a rule with fewer instances than this soon enough, and gives countermodels too.
MANY_INSTANCES = 50_000


def prover_of(
    theory: Theory, question: Question | None = None, *, minimize: bool = True, engine: str = "auto"
) -> Prover:
    """A prover for all the premises of a question, or of the file."""
    assert not theory.signature.extensible_sorts, "the members of a closed sort must be fixed first, by `lists.posed`"
    solver = partial(prover_for, theory, minimize=minimize, engine=engine)
    if engine != "auto" or theory.semantics.fires_forwards:
        return solver(theory.premises_for(question))
    return _evaluating_first(theory.program(question), solver, with_situations=False)


def situation_finder(theory: Theory, question: Question) -> Prover:
    """Like `prover_of`, but each goal that is `unprovable` gets a countermodel."""
    return _evaluating_first(theory.program(question), partial(prover_for, theory, engine="z3"), with_situations=True)


def _evaluating_first(
    program: Program, solver: Callable[[Sequence[Premise]], Prover], *, with_situations: bool
) -> Prover:
    """What the rules determine is computed wherever a solver would be slow to find it, and `solver` gets the rest.

    Few files need these provers, and the others need not wait for their import.
    """
    formulas = [premise.formula for premise in program.premises]
    computes = any(map(_is_hard_to_search, [*formulas, *program.theory.asked()]))
    if program.closed or computes:
        from logic_engine.provers.closed.prover import ClosedProver

        return ClosedProver(program, solver, with_situations=with_situations, reduces=computes)
    if large := [
        each for each in formulas if isinstance(each, Bind) and _instances(program.theory, each) > MANY_INSTANCES
    ]:
        from logic_engine.provers.closed.horn import HornProver, horn_predicates

        if horn_predicates(program).intersection(symbols_in(large)):
            return HornProver(program, solver, with_situations=with_situations)
    return solver(program.classical)


def _is_hard_to_search(formula: Expr) -> bool:
    """Whether it has the calendar, or a division of integers: quick to compute, but slow for a solver."""
    return any(
        DATE in node.op.definition.takes or (node.op.definition.domain and day_of(node) is None)
        for node in walk(formula)
        if isinstance(node, Op) and isinstance(node.op, BuiltIn)
    )


def _instances(theory: Theory, formula: Expr) -> int:
    """The number of instances of a universal formula, over the members and constants of its sorts."""
    sorts = (variable.sort for variable in under_forall(formula)[0])
    return math.prod(sort.size or len(theory.signature.constants(sort)) for sort in sorts)


def prover_for(theory: Theory, premises: Sequence[Premise], *, minimize: bool = True, engine: str = "auto") -> Prover:
    """A prover for `premises`, in the theory's semantics. Without `minimize`, a proof may name more than it needs."""
    if theory.semantics.fires_forwards:
        return ForwardProver(theory, premises)
    if engine == "resolution":
        from logic_engine.provers.resolution.prover import ResolutionProver

        return ResolutionProver(premises, minimize=minimize)
    # Loading Z3 takes longer than answering most `rules` files.
    from logic_engine.provers.smt.prover import Z3Prover

    return Z3Prover(premises, minimize=minimize, with_resolution=engine == "auto")
