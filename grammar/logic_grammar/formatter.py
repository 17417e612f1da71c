"""The formatter. It moves only the space between tokens, so spelling, parentheses and comments stay the author's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Literal

from lark import Token

from logic_grammar import syntax
from logic_grammar.builder import span_of
from logic_grammar.document import Block, parse
from logic_grammar.parser import parse_statement, statement_tokens
from logic_grammar.rows import lined_up
from logic_grammar.shapes import shape_of
from logic_grammar.text import LINE_END, Span, line_end_of
from logic_grammar.words import ASCII_SPELLING, ASIDES, UNICODE_SPELLING

Spelling = Literal["ascii", "unicode"] | None

# English after longer code is not aligned with its neighbours, which it would push far to the right.
_MAX_ALIGNED_WIDTH = 64
_NO_SPACE_AFTER = {"(", "[", "{", "..", "¬", "!", "~", "∀", "∃"}
_NO_SPACE_BEFORE = {")", "]", "}", ",", ":", ".", ".."}
_CALLABLE = {"NAME", "QUOTED_NAME", "ABS", "ORD", "COUNT", "SUM", "MIN_OR_MAX", "DISTINCT", "POSSIBLE", "NECESSARY"}
_ENDS_OPERAND = {"NAME", "QUOTED_NAME", "DIGITS", "DECIMAL", "RPAR", "RSQB", "RBRACE", "TRUE", "FALSE"}


@dataclass
class _Line:
    code: str = ""
    # English or a comment, after the code or its indentation.
    aside: str = ""
    # In a line of a table, the cells that a bar has ended so far.
    cells: list[str] | None = None

    @property
    def is_alignable(self) -> bool:
        return self.aside.startswith(":::") and bool(self.code.strip()) and len(self.code) <= _MAX_ALIGNED_WIDTH

    def text(self, width: int = 0) -> str:
        return f"{self.code:{width}}  {self.aside}" if self.aside and self.code.strip() else self.code + self.aside


def format_text(text: str, spelling: Spelling = None) -> str:
    """Formats a whole file. A statement that does not parse is left exactly as it is."""
    mark = "\ufeff" if text.startswith("\ufeff") else ""
    text = text.removeprefix(mark)
    lines: list[_Line] = []
    done = 0
    for block in parse(text).blocks:
        lines += _between(text[done : block.start], is_first=not done)[:-1]
        lines += _tidy_already(block, spelling) or _statement_lines(block.text, spelling)
        done = block.span.end
    lines += _between(text[done:], is_first=not done)
    kept = [line for line, previous in zip(lines, [_Line(), *lines], strict=False) if line.text() or previous.text()]
    if kept and not kept[-1].text():
        kept.pop()
    line_end = line_end_of(text)
    return mark + "".join(line + line_end for line in _aligned(kept))


def respell(statement_text: str, spelling: Spelling) -> str:
    """One statement, formatted, with no final line end."""
    return line_end_of(statement_text).join(_aligned(_statement_lines(statement_text, spelling)))


def _between(gap: str, is_first: bool) -> list[_Line]:
    """The comments and blank lines outside statements. The first piece is only the end of the line before."""
    return [_Line(aside=line.strip()) for line in LINE_END.split(gap)[0 if is_first else 1 :]]


def _aligned(lines: Sequence[_Line]) -> Iterator[str]:
    """The text of each line, with the `:::` of neighbouring lines in one column."""
    for is_alignable, group in groupby(lines, lambda line: line.is_alignable):
        run = list(group)
        width = max(len(line.code) for line in run) if is_alignable else 0
        yield from (line.text(width) for line in run)


def _tidy_already(block: Block, spelling: Spelling) -> list[_Line]:
    """The fast path: the line of a one-line statement whose code needs no change, or else an empty list.

    The statement's shape (see `shapes.py`) tells that, and few shapes differ.
    """
    text = block.text
    is_simple = isinstance(block.statement, syntax.Premise | syntax.SymbolDecl) and not LINE_END.search(text)
    # After a quantifier's sign, the spelling of a name can decide how it is read.
    if not is_simple or "∀" in text or "∃" in text:
        return []
    pieces, shape = shape_of(text)
    end = -2 if shape[-2] in (":::", "#") else len(pieces)
    if not _is_tidy("".join(shape[:end]).rstrip(), spelling):
        return []
    return [_Line("".join(pieces[:end]).rstrip(), _aside("".join(pieces[end:])))]


@lru_cache(maxsize=1024)
def _is_tidy(code: str, spelling: Spelling) -> bool:
    is_whole = bool(code) and not isinstance(parse_statement(code), syntax.Broken)
    return is_whole and _statement_lines(code, spelling) == [_Line(code)]


def _aside(text: str) -> str:
    """English or a comment, as it is written after the code."""
    return f"::: {text[3:].strip()}".rstrip() if text.startswith(":::") else text.rstrip()


def _statement_lines(text: str, spelling: Spelling) -> list[_Line]:
    """The formatted lines of a statement, or its text as it is if it is broken or would then parse differently."""
    statement = parse_statement(text)
    if not isinstance(statement, syntax.Broken):
        lines = _Layout(text, statement, spelling).lines
        # Breaking a crowded line can hand its English to another part of the statement.
        if parse_statement("\n".join(line.text() for line in lines)) == statement:
            return lines
    return [_Line(text)]


class _Layout:
    """Lays out the tokens of one statement, one by one, in `lines`."""

    def __init__(self, text: str, statement: syntax.Statement, spelling: Spelling) -> None:
        self.lines = [_Line()]
        self._spelling = spelling
        self._starts = dict(_line_starts(statement))
        binds = (
            node for expr in syntax.formulas(statement) for node in syntax.walk(expr) if isinstance(node, syntax.Bind)
        )
        self._binder_ends = {binder.span.end for bind in binds for binder in bind.binders}
        expect = statement.expect if isinstance(statement, syntax.Question) else None
        self._quantity = expect.answer.span if expect and isinstance(expect.answer, syntax.Quantity) else Span(0, 0)
        self._label_width = _label_width(statement, text)
        # The indentation of the last part that has a line of its own, and the number of open brackets.
        self._indent = self._depth = 0
        # Whether the next token follows with no space.
        self._is_tight = True
        previous: Token | None = None
        for token in statement_tokens(text):
            gap = text[span_of(previous).end : span_of(token).start] if previous else ""
            self._break_before(token, gap)
            self._add(token, previous)
            previous = token
        if isinstance(statement, syntax.Table):
            self._line_up(statement.conditions)

    def _line_up(self, conditions: int) -> None:
        """Rewrites the lines of a table so that its columns are aligned."""
        rows = [line for line in self.lines if line.cells is not None]
        # The last cell of a row is still in `code` if no bar closes it.
        cells = [[cell for cell in (*(line.cells or ()), line.code.strip()) if cell] for line in rows]
        for line, code in zip(rows, lined_up(cells, conditions), strict=True):
            line.code = f"  {code}"

    def _break_before(self, token: Token, gap: str) -> None:
        """Starts a new, indented line if `token` needs its own, or if `gap`, the space before it, has a line end."""
        breaks = len(LINE_END.findall(gap))
        own_indent = 2 if token.type in ("ROW", "RULER") else self._starts.get(span_of(token).start)
        if not breaks and own_indent is None:
            return
        if own_indent is not None:
            indent = self._indent = own_indent
        elif token.type == "COMMENT":
            indent = 0 if gap[-1] in "\r\n" else max(2, self._indent)
        elif token.type == "ENGLISH":
            indent = self._indent + 2
        else:
            # Deeper than a clause or an option, which the line would otherwise look like.
            indent = (4 if self._starts else 2) + 2 * (self._depth - (token in (")", "]", "}")))
        self.lines += [_Line()] * (breaks > 1) + [_Line(" " * indent)]
        self._is_tight = True

    def _add(self, token: Token, previous: Token | None) -> None:
        """Appends a token to the last line, with a space before it where one belongs."""
        line = self.lines[-1]
        if token.type in ASIDES:
            line.aside = _aside(token)
            return
        if token.type in ("ROW", "BAR", "RULER"):
            line.cells, line.code, self._is_tight = [*(line.cells or ()), line.code.strip()], "", True
            return
        word = self._spelled(token)
        is_call = (
            token == "(" and previous and previous.type in _CALLABLE and span_of(previous).end not in self._binder_ends
        )
        # Only the rows of a matrix have this indentation. Their labels are padded so that the cells line up.
        if self._indent == 4 and line.code.endswith(":"):
            line.code = line.code.ljust(4 + self._label_width + 1)
        line.code += word if self._is_tight or is_call or word in _NO_SPACE_BEFORE else f" {word}"
        is_sign = token.type == "MINUS" and not (previous and previous.type in _ENDS_OPERAND)
        self._is_tight = (
            word in _NO_SPACE_AFTER or is_sign or self._quantity.start < span_of(token).end < self._quantity.end
        )
        self._depth += (token in ("(", "[", "{")) - (token in (")", "]", "}"))

    def _spelled(self, token: Token) -> str:
        word = str(token)
        if self._spelling == "ascii" or (self._spelling and token.type != "TRUTH_SIGN"):
            word = ASCII_SPELLING.get(word, word)
        return UNICODE_SPELLING.get(word, word) if self._spelling == "unicode" else word


def _line_starts(statement: syntax.Statement) -> Iterator[tuple[int, int]]:
    """The offset and the indentation of each part that has a line of its own."""
    parts: Sequence[syntax.Node | None] = ()
    if isinstance(statement, syntax.Premise):
        parts = statement.alternatives
    elif isinstance(statement, syntax.Question):
        clauses = (*statement.members, *statement.givens, *statement.withouts, statement.expect)
        parts = (*statement.alternatives, *statement.options, *clauses)
    elif isinstance(statement, syntax.Plan):
        parts = (*statement.steps, statement.matrix)
        yield from ((row.span.start, 4) for row in (statement.matrix.rows if statement.matrix else ()))
    yield from ((part.span.start, 2) for part in parts if part)


def _label_width(statement: syntax.Statement, text: str) -> int:
    """The width of the longest row label in a plan's matrix, or 0 if there is none."""
    rows = statement.matrix.rows if isinstance(statement, syntax.Plan) and statement.matrix else ()
    return max((len(row.label.span.of(text)) for row in rows if row.label), default=0)
