"""The English of a step. It quotes the author's clue."""

from collections.abc import Sequence
from typing import assert_never

from logic_checker.formulas import FALSE, Bind, children, conjunction, conjuncts, negation, show, walk
from logic_engine.evidence.results import StepRule
from logic_engine.kernel.steps import Deduction
from logic_engine.words.readback import clause, has_words

_MAX_RECALLED = 6


def english_of(step: Deduction, rule: StepRule, parents: Sequence[Deduction]) -> str:
    claim = clause(step.claim)
    blocks = [parent for parent in parents if len(parent.suppositions) > len(step.suppositions)]
    # A long supposition that stands in for a clue is referred to, rather than said again at every step.
    applied = [parent for parent in parents if step.used and not step.premise and _is_a_long_supposition(parent)]
    facts = [clause(parent.claim) for parent in parents if parent not in blocks + applied]
    known = _series(facts, "and") if len(facts) <= _MAX_RECALLED else f"these {len(facts)} steps hold"
    supposed = _series([clause(block.suppositions[-1]) for block in blocks], "or")
    clue = "Use what we supposed. " if applied else _quoted(step)
    match rule:
        case "supposition":
            return f"Suppose that {claim}."
        case "discharge" if blocks[0].claim != FALSE:
            return f"Supposing that {supposed}, we found that {clause(blocks[0].claim)}. So {claim}."
        case "discharge":
            return f"Supposing that {supposed} led to a contradiction. {_so(known, claim)}"
        case "cases":
            return f"Either {supposed}, and in each case {claim}."
        case "contradiction":
            if blocks:
                return _failed(supposed, known)
            if not clue:
                return f"It cannot be that {known}: a contradiction."
            return f"{clue}But {known}: a contradiction." if known else f"{clue}That cannot hold: a contradiction."
        case "conclusion" if any(parent.claim == FALSE for parent in parents):
            return f"Anything follows from a contradiction, so {claim}."
        case "conclusion":
            if len(facts) > _MAX_RECALLED:
                return "Together, these steps give what was to be shown."
            return _so(known, claim) if facts else f"It cannot be otherwise: {claim}."
        case "loop":
            atoms = _series([clause(negation(denial)) for denial in conjuncts(step.claim)], "or")
            start = f"We know that {known}, so only" if facts else "Only"
            return f"{clue}{start} a loop of rules could conclude that {atoms}. A loop supports nothing."
        case "generalization":
            names = _series([f"`{show(name)}`" for name in step.values.values()], "and")
            return f"Nothing was assumed of {names}, so {claim}."
        case "only place":
            value = show(children(step.claim)[1])
            return f"{clue}Each value must be used, so one of them is `{value}`. {_so(known, claim)}"
        case "elimination" | "disjunct" if facts and not has_words(step.claim):
            return f"{clue}We know that {known}, which leaves {claim}."
        case "contraposition":
            return f"{clue}But {known}, so {claim}."
        case "clue" if step.premise and step.premise.formula == step.claim:
            return step.premise.english or f"We are told that {claim}."
        case "clue" if step.premise and not step.premise.english and step.claim in step.used:
            return f"We are told that {claim}."
        case "clue" | "modus ponens" | "elimination" | "disjunct":
            return clue + _so(known, claim)
        case _:
            assert_never(rule)


def _is_a_long_supposition(step: Deduction) -> bool:
    return step.suppositions[-1:] == (step.claim,) and any(isinstance(node, Bind) for node in walk(step.claim))


def _failed(supposed: str, known: str) -> str:
    left = f", and {known}" if known else ""
    return f"Supposing that {supposed} led to a contradiction{left}. Nothing else is left: a contradiction."


def _so(known: str, claim: str) -> str:
    return f"We know that {known}, so {claim}." if known else f"So {claim}."


def _quoted(step: Deduction) -> str:
    """The author's words for the premise, or else the part of it that the step uses."""
    if not (premise := step.premise):
        return ""
    if premise.english:
        return f"By {premise.label}: “{premise.english}” "
    return f"By {premise.label}, {clause(conjunction(step.used) if step.used else premise.formula)}. "


def _series(items: Sequence[str], word: str) -> str:
    return f" {word} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
