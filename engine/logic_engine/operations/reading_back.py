"""Read back: what each formula of a file says, in English."""

from collections.abc import Iterator
from typing import NamedTuple

from logic_checker.checker import check
from logic_checker.diagnostics import listed
from logic_checker.formulas import Expr, show
from logic_checker.premises import OtherReading, Premise
from logic_checker.theory import Option, Question, Theory, TypedStep
from logic_engine.evidence.reports import Report, Request
from logic_engine.operations.session import Session
from logic_engine.words.readback import english_beside


class ReadBack(NamedTuple):
    """`english` is the author's. `reading` is the formula's own, or empty if its names make no natural English."""

    label: str
    line: int
    formula: str
    english: str
    reading: str


def read_back(request: Request, session: Session) -> tuple[Report, list[ReadBack]]:
    """The static report, and the file's own formulas in order. One with an error is only in the report."""
    return session.workers.call(None, _read_back, request)


def _read_back(request: Request) -> tuple[Report, list[ReadBack]]:
    checked = check(request.workspace.source(request.path), request.workspace.include)
    readings = [
        ReadBack(label, each.place.start.line, show(each.formula), each.english, _in_words(each, each.formula))
        for label, each in _formulas(checked.theory)
        if each.formula and each.place.path == checked.source.path
    ]
    sources = {path: file.source for path, file in checked.files.items()}
    return Report(request.path, checked.diagnostics, sources=sources), sorted(readings, key=lambda each: each.line)


def _in_words(holder: object, formula: Expr) -> str:
    """The formula in English, with the words around it that change what it does. It is "" if it has no English."""
    english = english_beside(formula)
    match holder:
        case Premise(is_default=is_default, overrides=others) if english:
            return "By default: " * is_default + english + (f" This overrides {listed(others)}." if others else "")
        case Question(without=unused) if english and unused:
            return f"{english} This is asked without {listed(sorted(unused))}."
    return english


def _formulas(theory: Theory) -> Iterator[tuple[str, Premise | Question | OtherReading | Option | TypedStep]]:
    statements: list[Premise | Question] = [*theory.premises, *theory.questions]
    for statement in statements:
        yield statement.label, statement
        yield from ((f"{statement.label} alternative", each) for each in statement.alternatives)
    for question in theory.questions:
        yield from ((f"{question.label} given", each) for each in question.givens)
        yield from ((f"{question.label} {each.label}", each) for each in question.options)
    for plan in theory.plans:
        yield from ((f"{plan.label} {each.label}", each) for each in plan.steps)
