"""What came of a case, in words and as JSON. `docs/reference/cases.md` gives the keys."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from logic_checker.diagnostics import counted, listed
from logic_engine.evidence.case_tables import CaseAnswer, CaseResult, Needs
from logic_engine.evidence.results import Result, show_answer
from logic_engine.wording.as_json import Json, answer_json, result_json
from logic_engine.wording.explain import explain_all, indented
from logic_engine.wording.invoices import no_rule_for

_UNSETTLED = ("unknown", "contradictory", "undecided")
_MAX_GROUNDS = 10


def case_json(case: CaseResult) -> Json:
    errors = [fault._asdict() for fault in case.faults]
    found = {"id": case.id, "line": case.line, "results": list(map(_answer_json, case.answers)), "errors": errors}
    if case.explained:
        found["explained"] = list(map(result_json, case.explained))
    return found if case.read is None else found | {"read": case.read, "unplaced": list(case.unplaced)}


def _answer_json(found: CaseAnswer) -> Json:
    needs = found.needs or Needs()
    return {
        "name": found.name,
        "answer": answer_json(found.answer),
        "expected": answer_json(found.expected),
        "passed": found.passed,
        "needs": list(needs.cells),
        "needs_columns": list(needs.others),
        "needs_suffice": needs.suffice,
        "needs_cut_short": needs.is_cut_short,
        "no_rule": list(map(no_rule_for, needs.valueless)),
        "premises": list(found.premises),
        "cells": list(found.cells),
        "doubt": found.doubt or None,
    }


def case_remarks(case: CaseResult) -> Iterator[str]:
    """Yields sentences on what a case's answers alone do not say. Questions with the same remark share one."""
    if case.read is not None:
        yield f"Read as: {_as_read(case.read) or 'nothing'}"
    if case.unplaced:
        yield f"Not placed, so the answers do not use it: {'; '.join(f'“{each}”' for each in case.unplaced)}"
    alike: dict[str, list[str]] = defaultdict(list)
    for found in case.answers:
        if found.passed is False and found.expected is not None:
            expected, answer = show_answer(found.expected), show_answer(found.answer)
            grounds = f" That rests on {rest}." if (rest := _grounds(found)) and answer != "contradictory" else ""
            if grounds and len(found.premises) + len(found.cells) > _MAX_GROUNDS:
                many = f"{counted(len(found.premises), 'premise')} and {counted(len(found.cells), 'cell')}"
                grounds = f" That rests on {many}, which the explanation of this case shows."
            yield f"Expected `{expected}`, but `{found.name}` is `{answer}`.{grounds}"
        # Where no cell would help, a doubt says better why the answer is open.
        if found.needs and (found.needs.cells or found.needs.others or found.needs.valueless or not found.doubt):
            alike[f"unknown: {_needs(found.needs)}."].append(found.name)
        elif found.answer == "contradictory":
            count = len(found.premises) + len(found.cells)
            alike[f"contradictory: {_grounds(found)} {'clash' if count > 1 else 'cannot be true'}."].append(found.name)
    yield from (f"{listed(names)} {'are' if names[1:] else 'is'} {remark}" for remark, names in alike.items())
    yield from (found.doubt for found in case.answers if found.doubt)


def explanation_lines(case: CaseResult, worded: Callable[[Result], str]) -> Iterator[str]:
    """Each answer of a case that was explained, as `worded` gives it, and its evidence below it."""
    for result, lines in zip(case.explained, explain_all(case.explained), strict=True):
        yield f"{result.name}: {worded(result)}" + (f"  ::: {result.english}" if result.english else "")
        yield from indented(lines)


def _as_read(value: object) -> str:
    """Words the inputs that a model read in a story, as in `zone local, Express, bags [weight 3; weight 9]`."""
    if isinstance(value, list):
        return f"[{'; '.join(map(_as_read, value))}]"
    if not isinstance(value, Mapping):
        return str(value)
    named = ((key.removeprefix("given "), each) for key, each in value.items() if each is not None)
    return ", ".join(
        "not " * (not each) + key if isinstance(each, bool) else f"{key} {_as_read(each)}" for key, each in named
    )


def _grounds(found: CaseAnswer) -> str:
    parts = [listed(found.premises)] if found.premises else []
    parts += [f"the cell{'s' if found.cells[1:] else ''} {listed(found.cells)}"] if found.cells else []
    return ", and ".join(parts) if found.premises[1:] else " and ".join(parts)


def _needs(needs: Needs) -> str:
    wanted = [f"the empty cell{'s' if needs.cells[1:] else ''} {listed(needs.cells)}"] if needs.cells else []
    wanted += [f"{'columns' if needs.others[1:] else 'a column'} for {listed(needs.others)}"] if needs.others else []
    clauses = list(map(no_rule_for, needs.valueless))
    if wanted:
        clauses.append(f"{'fill in' if needs.suffice else 'it may help to fill in'} {', and '.join(wanted)}")
    if clauses:
        return "; ".join(clauses)
    if needs.is_cut_short:
        return "a limit ended the search for the cells that would settle that"
    return "the rules leave that open, and no empty cell was found that would help"


class CaseTally:
    """Counts the results that pass through `counting`. As text it is the sentence that sums up a run."""

    def __init__(self, strict: bool) -> None:
        self.has_failed = False
        self._strict = strict
        self._cases = self._expectations = self._met = 0
        self._kinds = Counter(dict.fromkeys((*_UNSETTLED, "not read"), 0))

    def counting(self, results: Iterable[CaseResult]) -> Iterator[CaseResult]:
        for case in results:
            self._cases += 1
            self._expectations += sum(each.passed is not None for each in case.answers)
            self._met += sum(each.passed is True for each in case.answers)
            self._kinds.update(
                ["not read"]
                if case.faults
                else [kind for kind in _UNSETTLED if any(each.answer == kind for each in case.answers)]
            )
            self.has_failed |= bool(case.faults) or any(each.fails(self._strict) for each in case.answers)
            self.has_failed |= self._strict and bool(case.unplaced)
            yield case

    def __str__(self) -> str:
        parts = [f"{number:,} {kind}" for kind, number in self._kinds.items() if number]
        if self._expectations:
            parts.append(f"{self._met:,} of {counted(self._expectations, 'expectation')} met")
        return f"Ran {counted(self._cases, 'case')}{': ' if parts else ''}{', '.join(parts)}."
