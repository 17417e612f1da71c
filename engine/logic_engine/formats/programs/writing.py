"""Writes a program as a `.logic` file."""

from collections.abc import Iterator, Sequence

from logic_engine.editing.doubts import premise_keyword
from logic_engine.formats import drafts
from logic_engine.formats.programs.program import Item, Program
from logic_engine.formats.records.answers import written_open_answer
from logic_engine.formats.records.options import verdict_named
from logic_grammar.printer import print_expr
from logic_grammar.words import written


def program_text(program: Program, semantics: str, expected: str | None, answers: Sequence[str] = ()) -> str:
    """`expected` is a verdict or an option's letter. Open questions have `answers` instead, one for each claim."""
    premises: list[str] = []
    for number, item in enumerate(program.premises, 1):
        keyword = premise_keyword(item.formula) if item.formula else "fact"
        head = f"{keyword} p{number}" if item.formula or item.fault else ""
        premises += _lines(head, item)
    # Only a program in the wrong dialect for its problem has both.
    is_verdict = bool(verdict_named(expected or ""))
    choice = _choice(program, None if is_verdict else expected) if program.options else ()
    questions = [*choice, *_queries(program, answers or ([expected] if expected and is_verdict else []))]
    return drafts.file_text(
        list(map(drafts.comment, program.scenery)),
        drafts.semantics_line(semantics),
        program.declarations,
        premises,
        questions,
        list(map(drafts.comment, program.remarks)),
    )


def _lines(head: str, item: Item, indent: str = "", colon: str = ":") -> Iterator[str]:
    """Text that failed to convert stays behind a `?`, which keeps it from passing as a formula."""
    notes = (item.note, f"Not converted: {item.fault}." if item.fault else "")
    yield from (indent + drafts.comment(drafts.one_line(note)) for note in notes if note)
    code = f"? {drafts.one_line(item.code)}" if item.fault else print_expr(item.formula) if item.formula else ""
    said = f"::: {drafts.one_line(item.english)}" if item.english or not code else ""
    yield indent + "  ".join(filter(None, (f"{head}{colon} {code}" if code else head, said))).rstrip()


def _queries(program: Program, answers: Sequence[str]) -> Iterator[str]:
    for index, claim in enumerate(program.claims):
        number = index + 1 + bool(program.options)
        yield from _lines(f"query q{number if number > 1 else ''}", claim)
        yield from (f"  expect {written_open_answer(answer)}" for answer in answers[index : index + 1])


def _choice(program: Program, expected: str | None) -> Iterator[str]:
    yield f"choice q  ::: {drafts.one_line(program.question)}" if program.question else "choice q"
    for given in program.givens:
        yield from _lines("given", given, "  ", colon="")
    for letter, option in program.options:
        yield from _lines(written(letter), option, "  ")
    if expected:
        yield f"  expect {written(expected)}"
