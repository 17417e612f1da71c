"""How deep a problem's proof is, by a measure that is the same whichever method is being judged."""

from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_checker.formulas import negation
from logic_checker.includes import no_includes
from logic_checker.lists import posed
from logic_engine.evaluation.problems import Problem
from logic_engine.formats.importing import import_record
from logic_engine.provers.forward.prover import forward_derivation
from logic_engine.runtime.budget import Budget
from logic_engine.translation.translate import translate


def proof_depth(problem: Problem, text: str, seconds: float) -> int | None:
    """The longest chain of rules in the forward proof of the claim or of its negation. A stated fact has depth 0.

    The problem is read with no model; `text` is that reading, if the caller has it already.
    """
    if problem.is_choice or problem.is_open:
        return None
    if not text:
        text = import_record(problem.record, problem.semantics) if problem.record else problem.text
        if not problem.holds_formulas:
            text = translate(Source("problem.logic", text), no_includes).text
    checked = check(Source("problem.logic", text))
    if checked.has_static_error or (theory := checked.theory).untranslated or not theory.questions:
        return None
    theory, question = posed(theory, theory.questions[0])
    claim, premises = question.claim, theory.premises_for(question)
    if not claim:
        return None
    goals, budget = [claim, negation(claim)], Budget.of(seconds)
    derivations = [forward_derivation(theory, premises, goal, budget) for goal in goals]
    deepest = []
    for derivation in derivations:
        depths: list[int] = []
        for line in derivation:
            depths.append(max((depths[parent] + 1 for parent in line.parents), default=0))
        deepest += depths
    return max(deepest, default=None)
