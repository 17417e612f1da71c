"""Reads back the records of `logic export --to jsonl`. Each holds a whole file, but for its `expect`."""

import re

from logic_checker.theory import Answer
from logic_engine.editing.annotating import after_expect
from logic_engine.editing.layout import appended_line
from logic_engine.evidence.results import show_answer
from logic_engine.formats.drafts import one_line
from logic_engine.formats.records.keys import Layout
from logic_engine.formats.records.reading import Record
from logic_grammar import syntax
from logic_grammar.document import Block, parse
from logic_grammar.text import apply_edits


def answer_text(answer: Answer) -> str:
    """As after `expect`, but a date has slashes: with hyphens, Arrow would load the column as timestamps."""
    return re.sub(r"^(\d{4})-(\d\d)-(\d\d)$", r"\1/\2/\3", show_answer(answer))


def published_text(record: Record, layout: Layout | None) -> str | None:
    """Nothing for a record of any other kind, or where the user says which of its keys to read."""
    raw = None if layout and any(layout) else record.raw
    if not (isinstance(raw, dict) and isinstance(text := raw.get("logic"), str) and len(_questions(text)) == 1):
        return None
    answer = "" if raw.get("answer") is None else one_line(str(raw["answer"]))
    if answer in ("", "undecided"):
        return text
    return expecting(text, re.sub(r"^(\d{4})/(\d\d)/(\d\d)$", r"\1-\2-\3", answer))


def expecting(text: str, answer: str) -> str:
    """A text with one question, and now its `expect`. `answer` is as `show_answer` has it."""
    (block,) = _questions(text)
    written = answer if answer.startswith("{") else after_expect(block.statement, answer)
    return apply_edits(text, [appended_line(block, f"expect {written}")])


def _questions(text: str) -> list[Block]:
    return [block for block in parse(text).blocks if isinstance(block.statement, syntax.Question)]
