"""Writes a program as a `.logic` file: its names, its glosses and its statements."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from logic_checker.formulas import fresh_name
from logic_engine.editing.doubts import premise_keyword
from logic_engine.formats import drafts
from logic_engine.formats.drafts import inferred_declarations
from logic_engine.formats.programs.program import Item, Program
from logic_engine.formats.records.answers import written_open_answer
from logic_engine.formats.records.options import verdict_named
from logic_engine.words.morphology import inflected
from logic_grammar.printer import print_expr
from logic_grammar.syntax import Apply, Bind, Expr, Name, Op, walk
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


def declare_names(program: Program, glosses: Mapping[tuple[str, int], str]) -> None:
    """Rename the individuals and variables whose names cannot stay, and declare all that the formulas use."""
    calls = [node for formula in program.formulas() for node in walk(formula) if isinstance(node, Apply) and node.args]
    predicates = {call.name.text for call in calls}
    terms = dict.fromkeys(a.name.text for call in calls for a in call.args if isinstance(a, Apply) and not a.args)
    taken = predicates | set(terms)
    clashing = (term for term in terms if term in predicates or term[0] == "$")
    names = {Name(term): Name(fresh_name(term.lstrip("$").lower() or "_", taken)) for term in clashing}

    def settled(item: Item) -> Item:
        return replace(item, formula=_renamed(item.formula, names)) if item.formula else item

    program.premises, program.claims = list(map(settled, program.premises)), list(map(settled, program.claims))
    program.declarations = inferred_declarations(program.formulas(), glosses)


def _renamed(expr: Expr, names: Mapping[Name, Name]) -> Expr:
    match expr:
        case Apply(name, ()):
            return Apply(names.get(name, name))
        case Apply() | Op():
            return replace(expr, args=tuple(_renamed(arg, names) for arg in expr.args))
        case Bind(op, binders, body):
            renamed = tuple(replace(binder, name=names.get(binder.name, binder.name)) for binder in binders)
            return Bind(op, renamed, _renamed(body, names))
    return expr


def gloss(description: str, parameters: Sequence[str]) -> str:
    """`Does x like y?` and `x likes y.` both give `{1} likes {2}`. One that leaves out an argument gives nothing."""
    text = description.rstrip(".?")
    for number, parameter in enumerate(parameters, 1):
        text, found = re.subn(rf"(?<![\w-])\$?{re.escape(parameter.lstrip('$'))}(?![\w-])", f"{{{number}}}", text)
        if not found:
            return ""
    if asked := re.match(r"(Is|Are|Was|Has|Can|Will|Does) (\{\d+\}) (\w+)", text):
        verb, subject, word = asked.groups()
        start = f"{subject} {inflected(word, 's')}" if verb == "Does" else f"{subject} {verb.lower()} {word}"
        return start + text[asked.end() :]
    return "" if description.endswith("?") else text
