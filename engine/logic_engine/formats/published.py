"""Reads back the records of `logic export --format jsonl`. Each holds a whole file, but for its `expect`."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from logic_checker.theory import Answer
from logic_engine.editing.annotating import after_expect
from logic_engine.editing.layout import appended_line
from logic_engine.evidence.results import show_answer
from logic_engine.formats.drafts import one_line
from logic_engine.formats.records.keys import Layout, members_of
from logic_engine.formats.records.reading import Record
from logic_engine.runtime.errors import UsageError
from logic_grammar import syntax
from logic_grammar.document import Block, parse
from logic_grammar.text import apply_edits


def answer_text(answer: Answer) -> str:
    """As after `expect`, but a date has slashes: with hyphens, Arrow would load the column as timestamps."""
    return re.sub(r"^(\d{4})-(\d\d)-(\d\d)$", r"\1/\2/\3", show_answer(answer))


def published_text(record: Record, layout: Layout | None) -> str | None:
    """The file that an exported record holds. Nothing for any other record, or if the user says which keys to read.

    Raises `UsageError` if the record's English has been edited, since the file would silently take its place.
    """
    raw = None if layout and any(layout) else record.raw
    if not (isinstance(raw, dict) and isinstance(text := raw.get("logic"), str) and len(_questions(text)) == 1):
        return None
    if lost := next(_lost_sentences(raw), None):
        raise UsageError(
            f"The record {record.id} no longer has “{lost}”, which the file under its key `logic` states. "
            "To read its English and not that file, give `--map context=context`."
        )
    answer = "" if raw.get("answer") is None else one_line(str(raw["answer"]))
    if answer in ("", "undecided"):
        return text
    return expecting(text, re.sub(r"^(\d{4})/(\d\d)/(\d\d)$", r"\1-\2-\3", answer))


def _lost_sentences(raw: Mapping[str, Any]) -> Iterator[str]:
    """The English of each of the record's `formulas` that the key for its role has ceased to hold."""
    for _, entry in members_of(raw.get("formulas")):
        holder = raw.get({"question": "question", "option": "options"}.get(str(entry.get("role")), "context"))
        said = " ".join(map(str, holder)) if isinstance(holder, list) else holder
        if isinstance(said, str) and (english := one_line(str(entry.get("english") or ""))) not in one_line(said):
            yield english


def expecting(text: str, answer: str) -> str:
    """A text with one question, and now its `expect`. `answer` is as `show_answer` has it."""
    (block,) = _questions(text)
    written = answer if answer.startswith("{") else after_expect(block.statement, answer)
    return apply_edits(text, [appended_line(block, f"expect {written}")])


def _questions(text: str) -> list[Block]:
    return [block for block in parse(text).blocks if isinstance(block.statement, syntax.Question)]
