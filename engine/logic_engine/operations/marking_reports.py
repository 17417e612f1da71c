"""The marks of a class, as text, as CSV and as JSON."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import get_args

from logic_checker.diagnostics import counted
from logic_engine.evidence.cases import Counterexample, Judgement, Mark
from logic_engine.operations.comparing import case_json
from logic_engine.operations.marking import Marking
from logic_engine.runtime.tables import csv_line
from logic_engine.wording.as_json import Json
from logic_grammar.words import written


def marking_text(marking: Marking) -> Iterator[str]:
    """Each file with its score and its exercises, and then how the class did on each exercise."""
    width = max(len(row.exercise) for row in marking.rows)
    for path, group in groupby(marking.rows, lambda row: row.path):
        rows = list(group)
        marks = Counter(row.judgement.mark for row in rows)
        unmarked = f", and {counted(marks['unmarked'], 'statement')} not marked" if marks["unmarked"] else ""
        yield f"{path}: {marks['right']} of {len(rows) - marks['unmarked']} right{unmarked}"
        for row in rows:
            yield f"  {row.exercise:{width}}  {row.judgement.mark:10}  {row.answer}".rstrip()
            yield from (f"  {'':{width}}    {sentence}" for sentence in reasons(row.judgement))
        yield ""
    yield from marking.remarks
    yield f"Marked {counted(len({row.path for row in marking.rows}), 'file')}:"
    for exercise in dict.fromkeys(row.exercise for row in marking.rows if row.judgement.mark != "unmarked"):
        marks = Counter(row.judgement.mark for row in marking.rows if row.exercise == exercise)
        yield f"  {exercise:{width}}  {', '.join(f'{marks[mark]} {mark}' for mark in get_args(Mark) if marks[mark])}"


def marking_csv(marking: Marking) -> Iterator[str]:
    yield csv_line(["file", "exercise", "mark", "answer", "reason"])
    for row in marking.rows:
        yield csv_line([row.path, row.exercise, row.judgement.mark, row.answer, " ".join(reasons(row.judgement))])


def marking_json(marking: Marking) -> Json:
    rows = [
        {
            "file": row.path,
            "exercise": row.exercise,
            "mark": row.judgement.mark,
            "answer": row.answer or None,
            "line": row.line,
            "reason": " ".join(reasons(row.judgement)) or None,
            "cases": [
                {"true_side": "key" if each.key_is_true else "answer", **(case_json(each.case) or {})}
                for each in row.judgement.counterexamples
            ],
        }
        for row in marking.rows
    ]
    return {"version": 1, "key": marking.key, "rows": rows, "remarks": list(marking.remarks)}


def reasons(judgement: Judgement) -> list[str]:
    """Sentences that say why an answer is not right."""
    return [*filter(None, [judgement.reason]), *map(_shown_by, judgement.counterexamples)]


def _shown_by(counterexample: Counterexample) -> str:
    true, false = ("key", "answer") if counterexample.key_is_true else ("answer", "key")
    verdict = f"The {true} is true but the {false} is false"
    if not (case := counterexample.case):
        return f"{verdict} in some case, but a limit ended the search for one to show."
    domains = [
        f"{written(sort)} has only {' and '.join(names)}" if names else f"{written(sort)} has no members"
        for sort, names in case.individuals.items()
    ]
    facts = [*domains, *(f"{fact.term} is {fact.value}" for fact in case.facts)]
    return f"{verdict} in this case: {'; '.join(facts)}." if facts else f"{verdict} in every case."
