"""Diff: whether two versions of a file mean the same, and if not, the cases that tell them apart."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Literal, TypeVar

from logic_checker.diagnostics import counted, listed
from logic_engine.analysis.reports import analyze
from logic_engine.evidence.cases import (
    ChangedAnswer,
    ChangedQuestion,
    ComparisonNote,
    Difference,
    Doubt,
    ExampleCase,
    Finding,
    Mismatch,
)
from logic_engine.evidence.reports import Report, Request
from logic_engine.evidence.results import show_answer
from logic_engine.operations.converting import require_no_errors
from logic_engine.operations.session import Session
from logic_engine.runtime.files import Workspace
from logic_engine.runtime.worker import Starting
from logic_engine.wording.as_json import Json, answer_json
from logic_engine.wording.case_lines import difference_lines

T = TypeVar("T")


@dataclass(frozen=True)
class Comparison:
    """What tells two versions apart. `doubts` say what could not be compared.

    `answers` has those that changed as the files stand, and those that one version lacks. `questions` has the other
    questions whose answers differ in some case.
    """

    old: Report
    new: Report
    answers: tuple[ChangedAnswer, ...]
    questions: tuple[ChangedQuestion, ...]
    mismatches: tuple[Mismatch, ...]
    differences: tuple[Difference, ...]
    doubts: tuple[str, ...]
    remarks: tuple[str, ...]

    @property
    def verdict(self) -> Literal["same", "different", "undecided"]:
        is_declared_otherwise = any(each.is_decisive for each in self.mismatches)
        if self.differences or self.questions or is_declared_otherwise or any(map(_is_settled, self.answers)):
            return "different"
        is_open = any(each.old is not None and each.new is not None for each in self.answers)
        return "undecided" if self.doubts or is_open else "same"

    def path_of(self, difference: Difference) -> str:
        report = self.old if difference.side == "old" else self.new
        return report.shown_path(difference.place) if difference.place.path else report.path

    def as_json(self) -> Json:
        return {
            "version": 1,
            "old": self.old.path,
            "new": self.new.path,
            "verdict": self.verdict,
            "answers": [{"name": a.name, "old": answer_json(a.old), "new": answer_json(a.new)} for a in self.answers],
            "questions": [
                {
                    "name": each.name,
                    "message": each.message,
                    "old": each.old or None,
                    "new": each.new or None,
                    "case": case_json(each.case),
                }
                for each in self.questions
            ],
            "symbols": [
                {"name": each.name, "old": each.old or None, "new": each.new or None, "message": each.message}
                for each in self.mismatches
            ],
            "differences": list(map(self._difference_json, self.differences)),
            "doubts": list(self.doubts),
            "remarks": list(self.remarks),
        }

    def _difference_json(self, difference: Difference) -> Json:
        case = difference.case
        outcomes = {
            difference.true_side: list(map(asdict, case.outcomes if case else ())),
            difference.side: list(map(asdict, difference.instead)),
        }
        return {
            "side": difference.side,
            "premise": difference.label,
            "formula": difference.formula or None,
            "english": difference.english,
            "path": self.path_of(difference),
            "line": difference.place.start.line,
            "true_side": difference.true_side,
            "context": difference.context or None,
            "case": case and {**(case_json(case) or {}), "outcomes": outcomes},
        }


def case_json(case: ExampleCase | None) -> Json | None:
    if not case:
        return None
    individuals = {sort: list(names) for sort, names in case.individuals.items()}
    return {"individuals": individuals, "facts": list(map(asdict, case.facts)), "smallest": case.is_smallest}


def compare(old: Request, new: Request, session: Session) -> Comparison:
    """Compares two versions of a file, with the time limit of `new` for each search. Raises `FaultyFileError`."""
    one, other = _answered(old, "OLD", session), _answered(new, "NEW", session)
    answers = tuple(_changed_answers(one, other))
    changed = [each.name for each in answers if _is_settled(each)]
    findings: list[Finding] = []
    if included := [path for path in one.sources if path in other.sources and path not in (one.path, other.path)]:
        findings.append(
            ComparisonNote(f"Both include {listed(included)}, so a change that was made there is not seen.")
        )
    arguments = _texts(one), _texts(other), new.settings.timeout, changed
    findings += session.workers.run(_findings, *arguments, if_lost=_unfinished)
    doubts, remarks = (
        tuple(dict.fromkeys(f.message for f in findings if isinstance(f, kind))) for kind in (Doubt, ComparisonNote)
    )
    questions, mismatches = _only(ChangedQuestion, findings), _only(Mismatch, findings)
    return Comparison(one, other, answers, questions, mismatches, _only(Difference, findings), doubts, remarks)


def _is_settled(answer: ChangedAnswer) -> bool:
    """Whether both versions ask the question, and both have an answer to it."""
    return all(each not in (None, "undecided") for each in (answer.old, answer.new))


def _answered(request: Request, side: str, session: Session) -> Report:
    request.workspace.filled_source(request.path)
    settings = replace(request.settings, solve=True, proofs=False, audit=False)
    report = analyze(replace(request, settings=settings), session.workers)
    require_no_errors(request.path, report, f"compared, and this is {side}")
    return report


def _texts(report: Report) -> dict[str, str]:
    """The file first, and then those that it includes."""
    return {path: source.text for path, source in report.sources.items()}


def _changed_answers(old: Report, new: Report) -> Iterator[ChangedAnswer]:
    before, after = ({result.name: result.answer for result in report.results} for report in (old, new))
    for name in {**before, **after}:
        if before.get(name) != after.get(name):
            yield ChangedAnswer(name, before.get(name), after.get(name))


def _only(kind: type[T], findings: Sequence[Finding]) -> tuple[T, ...]:
    return tuple(each for each in findings if isinstance(each, kind))


def _unfinished(reason: str) -> Finding:
    return Doubt(f"The comparison did not come to its end: {reason}.")


def _findings(
    old: dict[str, str], new: dict[str, str], seconds: float, changed: list[str]
) -> Iterator[Finding | Starting[Finding]]:
    """Compares the versions in the worker. `changed` names the questions whose answers are known to differ."""
    from logic_checker.checker import check
    from logic_engine.audit.comparing import compare

    files = [(Workspace(texts), next(iter(texts))) for texts in (old, new)]
    one, other = (check(workspace.source(path), workspace.include).theory for workspace, path in files)
    return (finding or Starting(seconds) for finding in compare(one, other, seconds, changed))


def comparison_text(comparison: Comparison) -> str:
    return "\n\n".join("\n".join(lines) for lines in _paragraphs(comparison) if lines)


def _paragraphs(comparison: Comparison) -> Iterator[list[str]]:
    yield [f"OLD is {comparison.old.path}", f"NEW is {comparison.new.path}"]
    yield list(map(_answer_line, comparison.answers))
    for question in comparison.questions:
        # The message has the facts as formulas, so they are listed only for their English.
        facts = question.case.facts if question.case else ()
        yield [question.message, *(f"  {fact.english}" for fact in facts if fact.english)]
    yield [each.message for each in comparison.mismatches]
    for each in comparison.differences:
        place = comparison.path_of(each) + (f":{each.place.start.line}" if each.place.path else "")
        head = f"`{each.label}` of {each.side.upper()} ({place}) does not follow from {each.true_side.upper()}"
        yield [f"{head}, {each.context}:" if each.context else f"{head}:", *difference_lines(each)]
    yield [*comparison.remarks, *comparison.doubts]
    yield [_summary(comparison)]


def _answer_line(answer: ChangedAnswer) -> str:
    if answer.old is None or answer.new is None:
        return f"Only {'NEW' if answer.old is None else 'OLD'} asks `{answer.name}`, so it was not compared."
    return f"The answer to `{answer.name}` was `{show_answer(answer.old)}`, and is now `{show_answer(answer.new)}`."


def _summary(comparison: Comparison) -> str:
    if comparison.verdict != "different":
        return "They mean the same." if comparison.verdict == "same" else "They were not shown to mean the same."
    sides: list[str] = [each.side for each in comparison.differences]
    parts = [
        f"{counted(number, 'premise')} of {side.upper()} {'does' if number == 1 else 'do'} not follow from {other}"
        for side, other in (("old", "NEW"), ("new", "OLD"))
        if (number := sides.count(side))
    ]
    is_whole = not (comparison.doubts or any(each.is_decisive for each in comparison.mismatches))
    if len(parts) == 1 and is_whole and not any(each.context for each in comparison.differences):
        parts.append(f"all of {'NEW follows from OLD' if 'old' in sides else 'OLD follows from NEW'}")
    if not parts and comparison.questions and is_whole:
        parts.append(f"the premises agree, but not {listed(each.name for each in comparison.questions)}")
    return f"They differ: {', and '.join(parts)}." if parts else "They differ."
