"""The data of `logic/status`. `docs/reference/server.md` gives the keys."""

from collections.abc import Callable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from logic_checker.checker import own_entries
from logic_checker.diagnostics import Diagnostic, Place
from logic_checker.ledger import Entry
from logic_checker.plans import predecessors
from logic_engine.evidence.traces import trace_json
from logic_engine.operations.solution import Solution
from logic_engine.wording.as_json import Json, answer_json
from logic_engine.wording.explain import doubt_in_brief
from logic_grammar import syntax

_MAX_FAILURES = 20

# From a place to its `uri` and `range`.
Locate = Callable[[Place], Json]


def status_json(solution: Solution, locate: Locate, strict: bool = False) -> Json:
    severities = [diagnostic.severity for diagnostic in solution.diagnostics]
    entries = [entry for entry in own_entries(solution.checked) if entry[2].label]
    unmet = {each.place.span: each.full_message for each in solution.diagnostics if each.code == "expectation"}
    questions, plans = [], []
    for entry in entries:
        file, block, checked = entry
        if isinstance(plan := block.statement, syntax.Plan):
            trace = solution.traces.get(plan.label.text)
            plans.append(_plan_json(entry, plan, locate) | {"trace": trace_json(trace) if trace else None})
        elif isinstance(question := block.statement, syntax.Question):
            result = solution.results.get(question.label.text)
            questions.append(
                {
                    "name": question.label.text,
                    "kind": question.keyword,
                    "english": question.english_text,
                    "range": locate(file.place(block, question.label.span))["range"],
                    "expected": answer_json(checked.expected),
                    "answer": answer_json(result.answer) if result else None,
                    "provisional": answer_json(result.provisional) if result else None,
                    "passed": result.passed if result else None,
                    "doubt": (result and doubt_in_brief(result)) or None,
                    "message": question.expect and unmet.get(question.expect.answer.span.shifted(block.start)),
                }
            )
    counts = {"errors": severities.count("error"), "warnings": severities.count("warning")}
    failures = [
        {"message": each.full_message, "range": locate(each.place)["range"]} for each in _failures(solution, strict)
    ]
    return {"state": solution.state, **counts, "failures": failures, "questions": questions, "plans": plans}


def _failures(solution: Solution, strict: bool) -> list[Diagnostic]:
    """What `logic-check` fails the file for, apart from its `expect` lines."""
    return [each for each in solution.found if each.fails(strict) and each.code != "expectation"][:_MAX_FAILURES]


def _plan_json(entry: Entry, plan: syntax.Plan, locate: Locate) -> Json:
    file, block, _ = entry
    before = predecessors(plan)
    cycle = _edges_of_a_cycle(before)
    steps = [
        {
            "label": step.label.text,
            "formula": " ".join(step.formula.span.of(block.text).split()) if step.formula else None,
            "english": step.english_text,
            "cites": [label.text for label in step.cites],
            "after": before[step.label.text],
            "supposition": step.is_supposition,
            "discharges": [label.text for label in step.discharges],
            "cyclic_after": [earlier for earlier in before[step.label.text] if (earlier, step.label.text) in cycle],
            "range": locate(file.place(block, step.label.span))["range"],
        }
        for step in plan.steps
    ]
    return {
        "name": plan.label.text,
        "query": plan.query.text,
        "range": locate(file.place(block, plan.label.span))["range"],
        "form": "matrix" if plan.matrix else "after",
        "steps": steps,
    }


def _edges_of_a_cycle(before: Mapping[str, Sequence[str]]) -> set[tuple[str, str]]:
    """The cycle that `plan-cycle` names, if there is one."""
    try:
        TopologicalSorter(before).prepare()
    except CycleError as error:
        return set(pairwise(error.args[1]))
    return set()
