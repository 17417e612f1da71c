"""Finds prose that was pasted into a file, and makes untranslated statements of it."""

import re

from logic_checker.checker import Checked, check
from logic_checker.diagnostics import Source
from logic_engine.editing.layout import touches
from logic_engine.english.prose import english_to_logic
from logic_grammar import syntax
from logic_grammar.document import Block, Document
from logic_grammar.text import Edit, Span
from logic_grammar.words import CLAUSE_KEYWORDS, STATEMENT_KEYWORDS

_FORMULA_SIGNS = re.compile(r":::|\b[^\W\d]\w*\((?!e?s\))|->|=>|[∀∃→∧∨¬]")
# What may stand between two blocks of one passage: blank lines, and the headings of a document.
_GAP = re.compile(r"(?:\s|##+ [^\r\n]*+)*+")
_ITEM = re.compile(r"[-*+•|]\s|\d+[.)]\s")
_SENTENCE_END = re.compile(r"""[.?!]["'”’)]?\s*\Z""")


def prose_in(document: Document, within: Span | None = None) -> list[Span]:
    """The spans of the passages that are prose, and not statements with a syntax error.

    With `within`, it gives only the passage at that cursor, or the parts that are selected.
    """
    found = []
    for passage in _passages(document):
        if within and within.end > within.start:
            # What is selected needs no full stop.
            passage = [run for run in passage if run.start < within.end and within.start < run.end]
        elif not any(_ends_sentence(document, run) or _ITEM.match(document.text, run.start) for run in passage):
            continue
        if passage:
            found.append(Span(passage[0].start, passage[-1].end))
    return [span for span in found if within is None or touches(span, within)]


def _passages(document: Document) -> list[list[Span]]:
    """Groups the neighbouring blocks that do not parse and look like prose.

    Each passage is a list of runs of lines, cut where a line ends a sentence.
    """
    passages: list[list[Span]] = []
    for block in document.blocks:
        if not isinstance(block.statement, syntax.Broken) or _FORMULA_SIGNS.search(block.text):
            continue
        last = passages[-1][-1] if passages else None
        if last and _GAP.fullmatch(document.text, last.end, block.start):
            # A sentence that was wrapped may go on with any word, even `fact`.
            if not _ends_sentence(document, last):
                passages[-1][-1] = Span(last.start, block.span.end)
            elif not _starts_like_a_statement(block):
                passages[-1].append(block.span)
        elif not _starts_like_a_statement(block):
            passages.append([block.span])
    return passages


def _ends_sentence(document: Document, run: Span) -> bool:
    return bool(_SENTENCE_END.search(document.text, max(run.start, run.end - 40), run.end))


def _starts_like_a_statement(block: Block) -> bool:
    return block.text.split()[0] in (*STATEMENT_KEYWORDS, *CLAUSE_KEYWORDS)


def prose_edits(checked: Checked, within: Span | None = None) -> list[Edit]:
    """The edits that make untranslated statements of the prose in a file, or of the prose that `within` touches."""
    text, blocks = checked.source.text, checked.document.blocks
    runs = prose_in(checked.document, within)
    is_all_wanted = not within or (runs and (runs[0].start, runs[-1].end) == (blocks[0].start, blocks[-1].span.end))
    is_mostly_prose = 2 * sum(run.end - run.start for run in runs) > sum(len(block.text) for block in blocks)
    if (
        is_all_wanted
        and is_mostly_prose
        and ":::" not in text
        and all(isinstance(each.statement, syntax.Broken) for each in blocks)
    ):
        # The file is one pasted document, so a line that starts with a single `#` is its title.
        runs = [Span(len(text) - len(text.lstrip("\ufeff")), len(text.rstrip()))]
    labels, edits = set(checked.labels), []
    for run in runs:
        edits.append(Edit(run, statements := english_to_logic(run.of(text), labels).strip()))
        labels |= check(Source("", statements)).labels.keys()
    return edits
