"""A comparison of two versions, as `logic diff` shows it."""

from collections.abc import Iterator

from logic_checker.diagnostics import counted, listed
from logic_engine.answers.case_lines import difference_lines
from logic_engine.evidence.cases import ChangedAnswer
from logic_engine.evidence.results import show_answer
from logic_engine.operations.comparing import Comparison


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
