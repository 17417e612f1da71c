"""Evidence that is made only when someone will read it. Nothing here can change an answer."""

from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING

from logic_checker.formulas import Apply, Expr, Op, disjunction
from logic_checker.theory import Question, ValueOf
from logic_engine.answers.answering import Answerer
from logic_engine.evidence.results import Attempt, Result
from logic_engine.proofs.on_demand import with_proofs
from logic_engine.runtime.budget import Budget

if TYPE_CHECKING:
    from logic_engine.provers.smt.prover import Z3Prover

# A situation with this few individuals is easier to read as it is than with two names for one of them.
_FEW_INDIVIDUALS = 4


def with_details(answerer: Answerer, question: Question, result: Result, budget: Budget) -> Result:
    """Returns `result` with what became of the rules, proofs, small countermodels, and what an `unknown` lacks."""
    theory = answerer.theory
    if not (theory.is_monotonic or theory.semantics.fires_forwards) and _wants_reasons(result):
        from logic_engine.answers.reasons import reasons_for

        goals, until = _asked_about(question, result), budget.share(0.3)
        result = replace(result, reasons=reasons_for(theory, question, answerer.prover_of(question), goals, until))
    result = with_proofs(theory, question, result, answerer.engine, budget)
    # Constants that all differ leave little to make smaller.
    if not theory.named_sorts and any(_is_crowded(each) or _names_to_part(each) for each in result.attempts):
        from logic_engine.provers.smt.prover import Z3Prover

        prover, until = Z3Prover(theory.premises_for(question)), budget.share(0.1)
        result = result.with_attempts(lambda attempt: _easier_to_read(attempt, prover, until))
    if result.answer == "unknown" and question.claim:
        from logic_engine.answers.missing import what_is_missing

        result = replace(result, missing=what_is_missing(theory, question, budget.share(0.4)))
    elif result.answer == "unknown" and isinstance(question.asks, ValueOf):
        from logic_engine.answers.inputs import missing_inputs

        result = replace(result, missing=missing_inputs(theory, question, question.asks.term, budget.share(0.6)))
    if result.missing:
        from logic_engine.answers.inputs import valueless_terms

        valueless = valueless_terms(theory, question, budget.share(0.5))
        result = replace(result, missing=replace(result.missing, valueless=valueless))
    return result


def _wants_reasons(result: Result) -> bool:
    """Whether to tell what became of the rules: where something is unknown, or rests on closure or exceptions."""
    if result.conflict or result.answer == "undecided":
        return False
    used = (premise for attempt in result.attempts for premise in attempt.premises)
    is_open = "unknown" in (result.answer, *(ruling.verdict for ruling in result.rulings))
    return is_open or any(premise.is_defeasible for premise in used)


def _asked_about(question: Question, result: Result) -> list[Expr]:
    if isinstance(question.asks, ValueOf):
        return [question.asks.term]
    return [ruling.attempts[0].goal for ruling in result.rulings if ruling.attempts]


def _easier_to_read(attempt: Attempt, prover: "Z3Prover", budget: Budget) -> Attempt:
    """Returns the attempt with a smaller countermodel, or one whose names all differ, if one is found."""
    if _is_crowded(attempt):
        return prover.with_smallest_countermodel(attempt, budget)
    if pairs := _names_to_part(attempt):
        (parted,) = prover.prove([disjunction([attempt.goal, *(Op("=", pair) for pair in pairs)])], budget)
        if parted.countermodel and not _is_crowded(parted):
            return replace(attempt, countermodel=parted.countermodel)
    return attempt


def _names_to_part(attempt: Attempt) -> list[tuple[Apply, Apply]]:
    """The pairs of constants to keep apart, if the countermodel gives one individual two names.

    A reader does not expect that. The pairs are all those of one sort, unless there are too many constants.
    """
    tables = attempt.countermodel.tables if attempt.countermodel else {}
    names = [symbol for symbol in tables if symbol.kind == "const" and symbol.result.is_open]
    if len(names) > _FEW_INDIVIDUALS or all(tables[name][()] == name.name for name in names):
        return []
    return [(Apply(one), Apply(other)) for one, other in combinations(names, 2) if one.result == other.result]


def _is_crowded(attempt: Attempt) -> bool:
    sorts = attempt.countermodel.individuals.values() if attempt.countermodel else ()
    return any(len(names) > _FEW_INDIVIDUALS or (names[1:] and any("#" in name for name in names)) for names in sorts)
