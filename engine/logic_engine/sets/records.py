"""A question as a published record. `docs/reference/problem-sets.md` lists the keys.

Loaders such as `datasets` guess each column's type from the first rows that they see. So no value is null, no list is
empty, and no text looks like a timestamp.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, assert_never

from logic_checker.formulas import Expr, show, sort_of, symbols_in
from logic_checker.premises import Premise
from logic_checker.sorts import DATE, INT, Sort
from logic_checker.theory import Choice, Claim, Extreme, Option, Solutions, UntranslatedQuery, ValueOf, Which
from logic_engine.evidence.results import Attempt, ProofStep, Result
from logic_engine.formats.published import answer_text
from logic_engine.mismatch.weighing import bearing_on
from logic_engine.sets.problems import Answered
from logic_engine.sets.variants import origin_of
from logic_engine.translation.opinion import VERDICTS, context_in_english, wording
from logic_engine.words.readback import read_back
from logic_grammar.formatter import format_text

Json = dict[str, Any]

_MAX_LISTED = 26


def record_of(asked: Answered) -> Json:
    theory, question, result = asked.checked.theory, asked.question, asked.result
    stated, attempts = theory.stated_for(question), _grounds(result)
    needed = _used(stated, [*result.premises, *(premise for each in attempts for premise in each.premises)])
    steps, kinds = _joined(attempts), [each.proof.kind for each in attempts if each.proof]
    kind, options = _kind_and_options(asked)
    return {
        "id": asked.id,
        "source": asked.source,
        "origin": origin_of(asked.checked.source.text) or asked.id,
        "kind": kind,
        "semantics": theory.semantics.name,
        "context": "\n".join(context_in_english(asked.checked, question)),
        "question": wording(question),
        "options": options,
        "answer": answer_text(result.answer),
        "verified": not asked.doubts,
        "doubts": "\n".join(asked.doubts),
        "formulas": list(_formulas(asked, stated)),
        "needed": ", ".join(needed),
        "proof": ", ".join(dict.fromkeys(kinds)),
        "steps": [*map(_step, steps), _last_step(result, attempts)],
        "difficulty": {
            "depth": _depth(steps),
            "steps": len(steps),
            "suppositions": sum(step.rule == "supposition" for step in steps) + kinds.count("refutation"),
            "distractors": _distractors(asked, stated),
        },
        "logic": format_text(asked.alone().text),
    }


def _kind_and_options(asked: Answered) -> tuple[str, list[str]]:
    theory = asked.checked.theory
    match asks := asked.question.asks:
        case Claim() | UntranslatedQuery():
            can_conflict = theory.semantics.has_local_conflicts or asked.result.answer == "contradictory"
            return "query", [each for each in VERDICTS if can_conflict or each != "contradictory"]
        case Choice(options):
            return "choice", [f"{each.label}) {_said(each)}" for each in options] or ["an option's label"]
        case Which():
            return "which", [ruling.subject for ruling in asked.result.rulings] or ["a set of names"]
        case ValueOf(term):
            return "value", [*_values(sort_of(term)), "unknown"]
        case Extreme(kind, term):
            return kind, [*_values(sort_of(term)), "none"]
        case Solutions():
            return "solutions", _values(INT)
        case _:
            assert_never(asks)


def _values(sort: Sort) -> list[str]:
    if sort.members and sort.size <= _MAX_LISTED:
        return list(map(str, sort.members))
    return ["a date, as YYYY/MM/DD" if sort == DATE else "a number" if sort.is_number else "a name"]


def _said(each: Premise | Option) -> str:
    return each.english or (read_back(each.formula) if each.formula else "")


def _formulas(asked: Answered, stated: Sequence[Premise]) -> Iterator[Json]:
    def entry(role: str, label: str, english: str, formula: Expr | None) -> Json:
        return {"role": role, "label": label, "english": english, "formula": show(formula) if formula else ""}

    question = asked.question
    for each in stated:
        role = "given" if each in question.givens else "assumption" if each.is_assumption else "premise"
        role = "default" if each.is_default else role
        yield entry(role, each.label, _said(each), each.formula)
    yield entry("question", question.label, wording(question), question.formula)
    yield from (entry("option", each.label, _said(each), each.formula) for each in question.options)


def _grounds(result: Result) -> list[Attempt]:
    """The proofs of what holds, or else those that rule out the rest, as where an option only could be true."""
    holding = [attempt for ruling in result.rulings if ruling.verdict == "true" for attempt in ruling.attempts]
    for attempts in (holding, result.attempts):
        if proved := {attempt.goal: attempt for attempt in attempts if attempt.status == "proved"}:
            return list(proved.values())
    return []


def _used(stated: Sequence[Premise], cited: Sequence[Premise]) -> list[str]:
    """The labels of the stated premises that a proof needs: those that it cites, and the exceptions behind them.

    That no rule concludes a closed predicate may be the work of an exception, which the proof does not cite.
    """
    labels, closed = {each.label for each in cited}, {each.closes for each in cited}
    return [
        each.label
        for each in stated
        if each.label in labels or (each.overrides and not closed.isdisjoint(symbols_in([each.formula])))
    ]


def _distractors(asked: Answered, stated: Sequence[Premise]) -> int:
    """Counts the stated premises that the answer does not rest on.

    That something does not follow rests on all that could have made it follow, though no proof cites that.
    """
    theory, result = asked.checked.theory, asked.result
    used = set(_used(stated, [*result.premises, *(premise for each in result.attempts for premise in each.premises)]))
    is_proved = theory.is_monotonic and _grounds(result) and result.answer != "unknown"
    linked = set() if is_proved else bearing_on(theory, asked.question)
    return sum(each.label not in used and each.place not in linked for each in stated)


def _joined(attempts: Sequence[Attempt]) -> list[ProofStep]:
    """The steps of the attempts' proofs as one proof. What was shown under no supposition is not shown again."""
    steps: list[ProofStep] = []
    shown: dict[Expr, int] = {}
    for proof in filter(None, (attempt.proof for attempt in attempts)):
        moved: list[int] = []
        for step in proof.steps:
            is_outright = not step.depth and proof.kind != "refutation"
            moved.append(shown.setdefault(step.formula, len(steps)) if is_outright else len(steps))
            if moved[-1] == len(steps):
                steps.append(replace(step, parents=tuple(moved[parent] for parent in step.parents)))
    return steps


def _depth(steps: Sequence[ProofStep]) -> int:
    """The length of the longest chain of inferences in a proof."""
    depths: list[int] = []
    for step in steps:
        depths.append(max((depths[parent] + 1 for parent in step.parents), default=0))
    return max(depths, default=0)


def _step(step: ProofStep) -> Json:
    claim = step.claim or step.formula
    lead = "Supposing the opposite of what is to be shown: " if step.rule == "negated goal" else ""
    return {
        "english": lead + (step.english or read_back(claim)),
        "formula": show(claim),
        "rule": step.rule,
        "premise": step.premise.label if step.premise else "",
        "from": ", ".join(str(parent + 1) for parent in step.parents),
        "level": step.depth,
    }


def _last_step(result: Result, attempts: Sequence[Attempt]) -> Json:
    notes = dict.fromkeys(note for attempt in attempts if attempt.proof for note in attempt.proof.notes)
    lead = "The premises do not settle it, so the" if result.answer == "unknown" else "The"
    english = " ".join([*notes, f"{lead} answer is {answer_text(result.answer)}."])
    return {"english": english, "formula": "", "rule": "answer", "premise": "", "from": "", "level": 0}
