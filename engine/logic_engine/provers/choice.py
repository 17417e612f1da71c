"""Picks the prover for a theory."""

from collections.abc import Sequence
from functools import partial

from logic_checker.premises import Premise
from logic_checker.theory import Question, Theory
from logic_engine.evidence.results import Prover
from logic_engine.provers.forward.prover import ForwardProver


def prover_of(
    theory: Theory, question: Question | None = None, *, minimize: bool = True, engine: str = "auto"
) -> Prover:
    """A prover for all the premises of a question, or of the file."""
    assert not theory.signature.extensible_sorts, "the members of a closed sort must be fixed first, by `lists.posed`"
    solver = partial(prover_for, theory, minimize=minimize, engine=engine)
    if not theory.closed or engine != "auto" or theory.semantics.fires_forwards:
        return solver(theory.premises_for(question))
    # Few files have closed predicates, and the others need not wait for the import.
    from logic_engine.provers.closed.prover import ClosedProver

    return ClosedProver(theory.program(question), solver)


def situation_finder(theory: Theory, question: Question) -> Prover:
    """Like `prover_of`, but each goal that is `unprovable` gets a countermodel."""
    from logic_engine.provers.closed.prover import ClosedProver
    from logic_engine.provers.smt.prover import Z3Prover

    if theory.closed:
        return ClosedProver(theory.program(question), Z3Prover, with_situations=True)
    return Z3Prover(theory.premises_for(question))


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
