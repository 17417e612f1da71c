"""Turns a file of problems into `.logic` texts. The format is told from the content."""

import json
import re
from collections.abc import Callable, Iterable
from pathlib import PurePath
from typing import NamedTuple

from logic_checker.diagnostics import listed
from logic_engine.formats import drafts
from logic_engine.formats.programs.constraints import read_constraints
from logic_engine.formats.programs.first_order import read_first_order, read_formula
from logic_engine.formats.programs.horn import read_horn
from logic_engine.formats.programs.pairing import paired
from logic_engine.formats.programs.program import Item, Line, Program, converted, lines_of
from logic_engine.formats.programs.writing import declare_names, program_text
from logic_engine.formats.published import published_text
from logic_engine.formats.records.keys import Layout
from logic_engine.formats.records.options import NOT_TRUE
from logic_engine.formats.records.questions import says_nothing, stated_by
from logic_engine.formats.records.reading import Record, read_records
from logic_engine.formats.records.sources import looks_like_records
from logic_engine.formats.tptp import import_tptp, looks_like_tptp
from logic_engine.runtime.errors import UsageError


class Imported(NamedTuple):
    id: str
    text: str
    record: Record | None = None
    # Whether the source fixes the semantics, as a TPTP problem and an exported record do.
    has_own_semantics: bool = False


class _Dialect(NamedTuple):
    mark: str
    read: Callable[[Iterable[Line]], Program]
    semantics: str = "classical"


# The first whose mark is in the text is the one.
_DIALECTS = (
    _Dialect(r"\[IN\]|= *(?:EnumSort|IntSort|Function)\(|^\W*(?:Constraints|Declarations)\W*$", read_constraints),
    _Dialect(r">>>|[(,] *\$\w+ *[,)]|\w\([^()]*, *(?:True|False)\)", read_horn, "rules"),
    _Dialect(r"[∀∃∧∨⊕]|^\W*(?:Premises|Conclusion)\W*$", read_first_order),
    _Dialect(r"^\W*(?:Facts|Rules)\W*$", read_horn, "rules"),
)


def import_text(
    text: str,
    origin: str,
    semantics: str | None = None,
    has_conflict: Callable[[str], bool] | None = None,
    layout: Layout | None = None,
) -> list[Imported]:
    """`origin` is the file's path. With no `semantics`, Horn programs get `rules` and all else `classical`.

    `has_conflict` is as for `import_tptp`.
    """
    stem = PurePath(origin).stem.strip("<>")
    if looks_like_records(text, origin, layout):
        return [_imported(each, semantics, layout) for each in read_records(text, origin, layout)]
    if layout and any(layout):
        raise UsageError(f"{origin}: --map and --labels are for records in JSON or CSV, and this is neither.")
    if looks_like_tptp(text):
        return [Imported(stem, import_tptp(text, origin, has_conflict), has_own_semantics=True)]
    if _dialect_of(text):
        return [Imported(stem, import_record(Record(stem, program=text), semantics))]
    raise UsageError(
        f"{origin}: expected records in JSON or CSV, a Logic-LM program or a TPTP problem, but this is none of them."
    )


def _imported(record: Record, semantics: str | None, layout: Layout | None) -> Imported:
    whole = published_text(record, layout)
    if whole:
        return Imported(record.id, whole, has_own_semantics=True)
    return Imported(record.id, import_record(record, semantics), record)


def import_record(record: Record, semantics: str | None = None) -> str:
    if record.fault:
        kept = drafts.unconverted("fact record:", json.dumps(record.raw, ensure_ascii=False))
        return drafts.file_text([drafts.comment(f"This record was not converted: {record.fault}."), kept])
    dialect = _dialect_of(record.program or "")
    if record.program and dialect:
        program = paired(dialect.read(lines_of(record.program)), record)
    elif record.formulas:
        program = _with_formulas(record)
    else:
        program = _only_english(record)
    if record.program and not dialect:
        program.premises.insert(0, Item(None, code=record.program, fault="it is in none of Logic-LM's dialects"))
    if not record.has_premises:
        program.scenery.append("The record has no premises.")
    if record.wording:
        program.remarks.append(f"As the record asks it: {drafts.one_line(record.wording)}")
    if record.unread:
        program.remarks.append(f"Not read from the record: {drafts.one_line(listed(record.unread))}.")
    if record.doubt:
        program.remarks.append(f"A doubt about the record: {drafts.one_line(record.doubt)}.")
    if (expected := record.expected) == NOT_TRUE:
        program.remarks.append("There is no `expect`, since the record's label allows both `false` and `unknown`.")
        expected = None
    semantics = semantics or (dialect.semantics if dialect else "classical")
    return program_text(program, semantics, expected, record.answers)


def _dialect_of(text: str) -> _Dialect | None:
    code = "\n".join(line.partition(":::")[0].strip() for line in text.splitlines())
    return next((dialect for dialect in _DIALECTS if re.search(dialect.mark, code, re.MULTILINE)), None)


def _with_formulas(record: Record) -> Program:
    # Where the counts differ, the sentences are paired by their words.
    is_in_step = len(record.formulas) == len(record.sentences) + 1
    sentences = (*record.sentences, record.question) if is_in_step else ("",) * len(record.formulas)
    lines = (Line("", drafts.one_line(text), said) for text, said in zip(record.formulas, sentences, strict=True))
    *premises, claim = (converted(line, read_formula) for line in lines)
    program = Program(premises=premises, claims=[claim])
    declare_names(program, {})
    return paired(program, record)


def _only_english(record: Record) -> Program:
    program = Program(scenery=list(filter(says_nothing, record.sentences)))
    said = [sentence for sentence in record.sentences if not says_nothing(sentence)]
    said += [sentence for scenery in program.scenery for sentence in stated_by(scenery)]
    program.premises = [Item(None, sentence) for sentence in said]
    if record.is_choice:
        program.question = record.question
        program.options = [(letter, Item(None, text)) for letter, text in record.options.items()]
    else:
        program.claims = [Item(None, question) for question in record.parts or [record.question]]
    return program
