"""Turns a document into untranslated statements, and keeps its structure and every word of it.

A heading becomes a `##` comment. A sentence becomes a premise, a query, or a choice with its lettered options. A table
is one premise with a line for each row, and so is a list together with the words that lead into it:

    ## Fees
    ::: Entry is free for:
      ::: - members
      ::: - children under 5
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, takewhile
from typing import Literal, NamedTuple

from logic_engine.english.questions import claim_in, concludes, goes_on
from logic_engine.english.sentences import label_of, sentences_in, stands_alone, without_label
from logic_grammar.text import LINE_END

_OPTION = re.compile(r"(?:^|(?<=\s))\(?([A-Za-z])\)\s+|^([A-Z])[.:]\s+")
_BULLET = re.compile(r"[-*+•◦▪‣·]\s+")
_LETTERED = re.compile(r"(?:\(?(?:[A-Za-z]|[ivx]{2,4})\)|[A-Za-z][.:])\s+")
_CAPTION = re.compile(r"(premises?|facts?|rules?|clues?|context|questions?|options?|choices?|q):\s*", re.IGNORECASE)
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3})(?=[^\s*_])([^*_]{1,400})(?<=\S)\1(?![\w*])")
_ROW = re.compile(r"\|.*\||[^\t]+\t.*\t")
_RULE_OF_A_TABLE = re.compile(r"[-|:\s]*")
_END = re.compile(r"""[.?!]["'”’)]?$""")
# Where one sentence holds two: a premise and its conclusion, or two questions.
_SEAM = re.compile(r"[,;] (?=(?:and )?(?:so|therefore|hence|thus)\b)|(?<=\w),? and (?=who is [\w -]+\?)")
_IS_IT_VALID = re.compile(
    r"(?:is (?:this|that|it|the \w+)(?: \w+)? valid|does (?:this|that|it|the \w+) follow)\?", re.IGNORECASE
)
_ASKS_TO_CHOOSE = re.compile(r"\?|^(?:which|what|who|choose|pick|select)\b", re.IGNORECASE)
# After these words the items of a list are conditions or alternatives, and none is stated by itself.
_SUPPOSES = re.compile(r"\b(?:if|when(?:ever)?|where|unless|provided|except|only|either|(?:any|one) of)\b", re.I)
_ANNOUNCES = re.compile(r"\b(?:clues|facts|premises|statements|know|known|given|suppose|assume)\b", re.IGNORECASE)
# How much deeper a Markdown list lies. A numbered clause lies above one, and a lettered clause below.
_NESTED = 2
_VERDICTS = ("true", "false", "unknown", "uncertain", "yes", "no", "contradictory")


class _ProseLine(NamedTuple):
    """A heading with its level, a row of a table, or unwrapped text with the depth of the list that it is in."""

    kind: Literal["heading", "row", "text"]
    text: str
    depth: int = 0


@dataclass
class _Statement:
    text: str
    kind: Literal["comment", "premise", "question"] = "premise"
    # The items of its list, or the further rows of its table.
    below: list[str] = field(default_factory=list)
    options: list[tuple[str, str]] = field(default_factory=list)
    # Words around a question that are no part of its claim, such as "Is the following true?". They become a comment.
    framing: list[str] = field(default_factory=list)


def english_to_logic(prose: str, taken_labels: Collection[str] = ()) -> str:
    """Returns `.logic` text that has the prose as untranslated statements.

    A sentence that ends in `?` is a question, and so are a conclusion and one that lettered options follow.
    """
    lines = list(_lines(LINE_END.sub("\n", prose).replace("\ufeff", "").replace("\0", "")))
    is_document = sum(line.kind == "heading" for line in lines) > 1 or any(line.kind == "row" for line in lines)
    statements = _statements(lines, is_document)
    _mark_questions(statements, is_document)
    labels = (label for number in count(1) if (label := f"q{number}") not in taken_labels)
    written: list[str] = []
    for each in statements:
        if written and (each.kind == "question" or each.text.startswith("##")):
            written.append("")
        if each.kind == "question":
            options = [] if all(text.strip(" .").lower() in _VERDICTS for _, text in each.options) else each.options
            framing = [*each.framing, *(f"{letter}) {text}" for letter, text in each.options if not options)]
            written += [f"# {' '.join(framing)}"] if framing else []
            written.append(f"{'choice' if options else 'query'} {next(labels)} ::: {each.text}")
            written += [f"  {letter} ::: {text}" for letter, text in options]
        else:
            written.append(each.text if each.kind == "comment" else f"::: {each.text}")
        written += [f"  ::: {line}" for line in each.below]
        written += [f"# {' '.join(each.framing)}"] if each.framing and each.kind != "question" else []
    return "".join(f"{line}\n" for line in written)


def _lines(prose: str) -> Iterator[_ProseLine]:
    """Reads the blocks of a text as Markdown, which plain text is too, once indenting does not make code."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default").disable(["code", "reference", "inline", "text_join"])
    source, depth, marker, has_stops = prose.split("\n"), 0, "", bool(re.search(r"\.\s*$", prose, re.MULTILINE))
    tokens = parser.parse(prose)
    for above, token in zip([None, *tokens], tokens, strict=False):
        if token.type in ("list_item_open", "list_item_close"):
            if token.nesting < 0 and marker:
                yield _ProseLine("text", marker.strip(), depth)
            depth += _NESTED * token.nesting
            marker += f"{token.info}{token.markup} " if token.info else ""
            marker = marker if token.nesting > 0 else ""
        elif token.type == "table_open" and token.map:
            # The parser drops the cells that a row has too many of.
            yield from _rows([row.lstrip("> ") for row in source[slice(*token.map)]])
        elif above and above.type == "heading_open":
            *paragraph, title = token.content.split("\n")
            yield from _unwrapped(paragraph, depth, has_stops)
            # A line is also drawn under the premises of an argument, the last of which is then no title.
            is_sentence = above.markup in ("-", "=") and (
                _END.search(title) or (paragraph and not _END.search(paragraph[-1]))
            )
            level = depth if is_sentence else int(above.tag[1])
            yield _ProseLine("text" if is_sentence else "heading", _plain(marker + title), level)
            marker = ""
        elif token.type == "fence" or (above and above.type == "paragraph_open"):
            yield from _unwrapped(f"{marker}{token.content}".split("\n"), depth, has_stops)
            marker = ""


def _plain(text: str) -> str:
    return _EMPHASIS.sub(r"\2", " ".join(text.split()))


def _rows(rows: Sequence[str]) -> Iterator[_ProseLine]:
    for row in rows:
        if not _RULE_OF_A_TABLE.fullmatch(row):
            cells = re.split(r"(?<!\\)\||\t", row.strip(" ").removeprefix("|").removesuffix("|"))
            yield _ProseLine("row", _plain(f"| {' | '.join(cells)} |"))
    # This keeps two tables apart.
    yield _ProseLine("text", "")


def _unwrapped(lines: Sequence[str], depth: int, has_stops: bool) -> Iterator[_ProseLine]:
    """Joins the wrapped lines of a paragraph, and picks out its list items and table rows.

    `has_stops` is whether any line of the whole text ends in a full stop. A line break in a paragraph ends a sentence,
    unless the next line is plainly the rest of it.
    """
    pending: list[str] = []
    rows: list[str] = []
    at = depth
    for written in [*lines, ""]:
        is_row = bool(_ROW.match(written.strip())) and len(lines) > 1
        line = "" if is_row else _plain(written)
        bullet = _BULLET.match(line)
        starts_item = bullet or _LETTERED.match(line) or label_of(line)
        runs_on = (
            pending
            and not re.search(r"""[.?!:]["'”’)]?$""", pending[-1])
            and (has_stops or pending[-1].endswith(","))
            and not (len(pending) == 1 and stands_alone(pending[0], line))
            and not (_OPTION.match(pending[0]) and line[:1].isupper())
        )
        if pending and not (line and runs_on and not starts_item and not _CAPTION.match(line)):
            yield _ProseLine("text", " ".join(pending), at)
            pending = []
        if is_row:
            rows.append(written)
        elif rows:
            yield from _rows(rows)
            rows = []
        if line:
            if not pending:
                is_numbered = bool(label_of(line)) and not depth
                at = depth + (_NESTED + 1 if bullet or _LETTERED.match(line) else is_numbered)
            pending.append(line[bullet.end() :] if bullet else line)


def _statements(lines: Sequence[_ProseLine], is_document: bool) -> list[_Statement]:
    """Makes statements of the lines. A table is one statement, and so is a list with the words that lead into it."""
    # One `#` starts an ordinary comment, which no model is shown.
    deeper = any(line.kind == "heading" and line.depth == 1 for line in lines)
    statements: list[_Statement] = []
    index = 0
    while index < len(lines):
        line, index = lines[index], index + 1
        following = (lines[at] for at in range(index, len(lines)))
        if line.kind == "heading":
            statements.append(_Statement(f"{'#' * (line.depth + deeper)} {line.text}".strip(), "comment"))
        elif line.kind == "row":
            rows = [each.text for each in takewhile(lambda each: each.kind == "row", following)]
            statements.append(_Statement(line.text, below=rows))
            index += len(rows)
        elif _add_text(statements, line.text, is_document):
            items = _list_below(line, following)
            if items and _leads_into(statements[-1], items, is_document):
                statements[-1].below = _as_items(items)
                index += len(items)
    return statements


def _list_below(line: _ProseLine, following: Iterator[_ProseLine]) -> list[_ProseLine]:
    """The list that starts right after a line, with the lists within it."""
    items: list[_ProseLine] = []
    for each in following:
        if each.kind != "text" or each.depth <= line.depth or (items and each.depth < items[0].depth):
            break
        items.append(each)
    return items


def _as_items(items: Sequence[_ProseLine]) -> list[str]:
    """The text of each item of a list.

    An item with no number or letter of its own gets a dash for each level.
    """
    levels = sorted({each.depth for each in items})
    return [
        text if label_of(text) or _LETTERED.match(text) else f"{'-' * (levels.index(depth) + 1)} {text}"
        for _, text, depth in items
    ]


def _leads_into(lead_in: _Statement, items: Sequence[_ProseLine], is_document: bool) -> bool:
    """Whether the items of a list would lose their sense without the words above them."""
    if lead_in.kind != "premise" or _END.search(lead_in.text):
        return False
    if _OPTION.match(items[0].text) and _takes_options(lead_in.text, items[0].text, is_document):
        return False
    texts = [without_label(each.text) for each in items if each.depth == items[0].depth]
    are_sentences = all(not text[0].islower() for text in texts) and (
        2 * sum(bool(_END.search(text)) or text.endswith(":") for text in texts) > len(texts)
        or bool(_ANNOUNCES.search(lead_in.text))
    )
    are_clues = all(label_of(each.text) and each.text[0].isalpha() for each in items if each.depth == items[0].depth)
    return not (are_clues or (are_sentences and not _SUPPOSES.search(lead_in.text)))


def _takes_options(stem: str, options: str, is_document: bool) -> bool:
    """Whether the lettered items after `stem` are the options of a choice.

    The clauses of a policy are lettered too, as in "(a) …; (b) …".
    """
    return bool(_ASKS_TO_CHOOSE.search(without_label(stem))) or (options.lstrip("(")[0].isupper() and not is_document)


def _add_text(statements: list[_Statement], line: str, is_document: bool) -> bool:
    """Adds the sentences and the options of a line, and says whether it ends in a sentence."""
    if caption := _CAPTION.match(line):
        line = line[caption.end() :]
        if statements and statements[-1].kind != "comment" and caption[1].lower().startswith(("option", "choice")):
            statements[-1].framing.append(caption[0].strip())
        else:
            statements.append(_Statement(f"## {caption[1]}", "comment"))
    last = statements[-1] if statements and statements[-1].kind != "comment" else None
    text, options = _with_options(line, last.options if last else None)
    sentences = sentences_in(text)
    stem = sentences[-1] if sentences else last.text if last else ""
    is_more = not sentences and last and last.options
    if options and not (is_more or _takes_options(stem, line[len(text) :], is_document)):
        sentences, options = sentences_in(line), []
    for sentence in sentences if is_document else (part for whole in sentences for part in _parts(whole)):
        last = statements[-1] if statements else None
        if last and concludes(last.text) and _IS_IT_VALID.fullmatch(sentence):
            statements.append(_Statement(f"# {sentence}", "comment"))
        elif last and last.kind == "question" and claim_in(f"{last.text} {sentence}") == sentence:
            # "Is the following true? Ann is tall."
            last.framing.append(last.text)
            last.text = sentence
        else:
            said = without_label(sentence)
            is_question = said.rstrip("\"'”’)").endswith("?") or claim_in(said) != said
            statements.append(_Statement(sentence, "question" if is_question else "premise"))
    if options:
        statements[-1].kind = "question"
        statements[-1].options += options
    return bool(sentences) and not options


def _mark_questions(statements: Sequence[_Statement], is_document: bool) -> None:
    """Makes a question of each conclusion, and a premise of each question that a document goes on to answer."""
    is_question_below = is_premise_below = False
    for each in reversed(statements):
        said = without_label(each.text)
        if each.kind == "question" and is_document and is_premise_below and not each.options:
            each.kind = "premise"
        elif each.kind == "question":
            is_question_below = True
        elif each.kind == "premise" and not each.below and concludes(said):
            is_story = (is_question_below and goes_on(said)) or (is_document and each is not statements[-1])
            each.kind = "premise" if is_story else "question"
        is_premise_below = each.kind == "premise" or (is_premise_below and each.kind != "comment")


def _parts(sentence: str) -> list[str]:
    """Cuts a sentence in two if it holds a premise and its conclusion ("A, so B"), or two questions with "who is"."""
    first, *rest = _SEAM.split(sentence, maxsplit=1)
    if rest and concludes(rest[0]) and not re.search(r'\b(?:if|when|unless|says|said)\b|"|“', first, re.IGNORECASE):
        return [f"{first}.", *rest]
    return [f"{first}?", *rest] if rest and first.startswith("Who is") and not concludes(rest[0]) else [sentence]


def _with_options(line: str, earlier: list[tuple[str, str]] | None) -> tuple[str, list[tuple[str, str]]]:
    """Splits a line into the text before its options, and the options as pairs of a letter and a text.

    The letters must run on from A, or from the `earlier` options if the line opens with one. `earlier` is `None` where
    there is no statement above for options to belong to.
    """
    marks: list[re.Match[str]] = []
    for mark in _OPTION.finditer(line):
        place = ord((mark[1] or mark[2]).upper()) - ord("A")
        continues = (marks[0] if marks else mark).start() == 0
        if place == len(marks) + (len(earlier or ()) if continues else 0) and (earlier is not None or not continues):
            marks.append(mark)
    ends = [*(mark.start() for mark in marks), len(line)]
    options = [((m[1] or m[2]).upper(), line[m.end() : end].strip()) for m, end in zip(marks, ends[1:], strict=True)]
    return (line[: ends[0]], options) if all(text for _, text in options) else (line, [])
