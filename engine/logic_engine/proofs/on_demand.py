"""Gives proofs to an answer that is already settled. Nothing here can change the answer."""

from contextlib import suppress
from dataclasses import replace

from logic_checker.formulas import Symbol
from logic_checker.sorts import DATE, INT, REAL
from logic_checker.theory import Question, Theory, ValueOf
from logic_engine.evidence.results import Attempt, Proof, Result
from logic_engine.kernel import InvalidProofError
from logic_engine.kernel.plain import NotPlainError, plain
from logic_engine.proofs.forward import chain_of_rules, proof_by_conclusions
from logic_engine.proofs.stepwise.writing import proof_in_steps
from logic_engine.provers.resolution.prover import ResolutionSearch
from logic_engine.provers.resolution.readable import z3_proof
from logic_engine.runtime.budget import Budget, GaveUpError

# Replaying, checking and wording a proof can take longer than finding it, and all must end before the task is killed.
_SHARE_OF_TIME_LEFT = 0.5
_LEAST_SECONDS = 0.25
_MAX_RULES_FOR_STEPS = 200


def with_proofs(theory: Theory, question: Question | None, result: Result, engine: str, task_budget: Budget) -> Result:
    """The result with a readable proof for each attempt that is proved.

    Most attempts need almost no time, so each may take up to three times an equal part of what is left.
    """
    budget = Budget.of(max(_LEAST_SECONDS, task_budget.seconds_left * _SHARE_OF_TIME_LEFT))
    proved = {attempt.goal: attempt for attempt in result.attempts if attempt.status == "proved"}
    for done, (goal, attempt) in enumerate(proved.items()):
        with suppress(RecursionError, MemoryError):
            until = budget.share(3 / (len(proved) - done + 2))
            has_rules = any(each.is_defeasible or each.is_implied for each in attempt.premises)
            if theory.semantics.fires_forwards and has_rules:
                # Whether an exception applies depends on all the premises.
                proof = chain_of_rules(theory, theory.premises_for(question), attempt.goal, until)
                proved[goal] = replace(attempt, proof=proof)
            elif has_rules or _has_amounts(attempt) or (question and isinstance(question.asks, ValueOf)):
                proved[goal] = _through_rules(theory, question, attempt, engine, until)
            else:
                proved[goal] = replace(attempt, proof=proof_of(theory, attempt, engine, until))
    return result.with_attempts(lambda attempt: proved[attempt.goal] if attempt.status == "proved" else attempt)


def _has_amounts(attempt: Attempt) -> bool:
    """Whether it rests on a table, or on a premise that sets a number or a date, so that an invoice may explain it."""
    subjects = (rule.subject for premise in attempt.premises for rule in premise.rules)
    is_tabled = any(premise.table for premise in attempt.premises)
    return is_tabled or any(subject and subject.symbol.result in (INT, REAL, DATE) for subject in subjects)


def _through_rules(theory: Theory, question: Question | None, attempt: Attempt, engine: str, budget: Budget) -> Attempt:
    """The attempt with a proof that may use closed predicates, exceptions or values.

    No refutation is shown of the formulas that closure stands for.
    """
    if engine == "z3":
        return replace(attempt, proof=proof_of(theory, attempt, engine, budget))
    program = theory.program(question)
    if proof := proof_by_conclusions(program, attempt, budget.share(0.5)):
        cited = {each.label: each for each in (*attempt.premises, *(step.premise for step in proof.steps)) if each}
        is_minimal = attempt.is_minimal and len(cited) == len(attempt.premises)
        return replace(attempt, proof=proof, premises=tuple(cited.values()), is_minimal=is_minimal)
    closed = [premise.closes for premise in attempt.premises if isinstance(premise.closes, Symbol)]
    if not closed:
        return replace(attempt, proof=proof_of(theory, attempt, engine, budget))
    if len(program.premises) <= _MAX_RULES_FOR_STEPS:
        completions = {each.label: each for each in program.completions(closed)}
        premises = tuple(completions.get(each.label, each) for each in attempt.premises)
        proof = _steps(replace(attempt, premises=premises), budget)
    return replace(attempt, proof=proof if proof and proof.kind != "z3" else _unchecked(attempt))


def _unchecked(attempt: Attempt) -> Proof:
    note = "This rests on the evaluation of the rules or on Z3's word: no short steps were found for the kernel."
    return replace(z3_proof(attempt, ""), notes=(note,))


def proof_of(theory: Theory, attempt: Attempt, engine: str, budget: Budget) -> Proof | None:
    """The most readable proof that can be found: a chain of rules, or else steps, a refutation or Z3's word.

    Only the premises that the attempt names are searched.
    """
    if theory.semantics.fires_forwards:
        return chain_of_rules(theory, attempt.premises, attempt.goal, budget)
    if engine == "z3":
        return z3_proof(attempt, "the engine `z3` was chosen")
    chain = chain_of_rules(theory, attempt.premises, attempt.goal, budget.share(0.5))
    if chain or engine == "resolution":
        return chain or attempt.proof or _refutation(attempt, budget)
    return _steps(attempt, budget) or attempt.proof or _refutation(attempt, budget)


def _steps(attempt: Attempt, budget: Budget) -> Proof | None:
    """A proof in steps, or `None`. If time runs out and no refutation is possible, a proof on Z3's word."""
    is_last_resort = bool(_what_clauses_lack(attempt, budget))
    try:
        return proof_in_steps(attempt.premises, attempt.goal, budget.share(1 if is_last_resort else 0.7))
    except GaveUpError:
        return z3_proof(attempt, "the search for steps ran out of time") if is_last_resort else None
    except (InvalidProofError, OverflowError, RecursionError):
        return None


def _what_clauses_lack(attempt: Attempt, budget: Budget) -> str:
    """What the attempt involves that clauses cannot say, such as "arithmetic". Empty if there is nothing."""
    try:
        for formula in (attempt.goal, *(premise.formula for premise in attempt.premises)):
            if not budget.is_spent:
                plain(formula)
    except NotPlainError as error:
        return str(error)
    return ""


def _refutation(attempt: Attempt, budget: Budget) -> Proof:
    if lack := _what_clauses_lack(attempt, budget):
        return z3_proof(attempt, f"it involves {lack}")
    found = ResolutionSearch(attempt.premises, attempt.goal).advance(budget.share(0.5))
    if found and found.proof:
        return found.proof
    return z3_proof(attempt, (found.reason or "resolution found no proof") if found else "resolution ran out of time")
