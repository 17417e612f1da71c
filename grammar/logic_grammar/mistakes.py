"""Words a syntax error in the language's terms, and guesses what a broken statement meant to declare."""

import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

import regex
from lark import Token

from logic_grammar.builder import span_of
from logic_grammar.syntax import Broken, Name
from logic_grammar.text import Span
from logic_grammar.words import CLAUSE_KEYWORDS, KEYWORDS, NAMES, QUESTION_WORDS, STATEMENT_KEYWORDS, name_in

_COMPARISONS = ("EQ", "NE", "LT", "LE", "GT", "GE")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_EXPECTED = {
    "RPAR": "`)`", "RSQB": "`]`", "RBRACE": "`}`", "COLON": "`:`", "COMMA": "`,`", "DOT": "`.`", "DOTS": "`..`",
    "THEN": "`then`", "ELSE": "`else`", "FOR": "`for`", "LPAR": "`(`", "LBRACE": "`{`", "EQ": "`=`",
    "PATH": "a path in double quotes", "NAME": "a name", "DIGITS": "a number",
    "GIVEN": "`given`", "WITHOUT": "`without`", "EXPECT": "`expect`",
    "BY": "`by`", "AFTER": "`after`", "MATRIX": "`matrix`", "PRED": "`pred`", "SORT": "`sort`",
    "BAR": "`|`", "ROW": "a row", "$END": "the end of the statement",
}  # fmt: skip
# What textbooks and other tools write, by what we write.
_FOREIGN = {
    "and": ("^", "·", "∙", "⋀", "\\land", "\\wedge", "AND"),
    "or": ("⋁", "\\lor", "\\vee", "OR", "v"),
    "not": ("∼", "￢", "\\lnot", "\\neg"),
    "xor": ("⊻", "XOR"),
    "->": ("⟶", "\\to", "\\rightarrow", "\\implies", "implies"),
    "<->": ("⟺", "\\leftrightarrow", "\\iff", "iff"),
    "!=": ("/=", "\\neq"),
    "*": ("×",),
    "/": ("÷",),
    "true": ("\\top",),
    "false": ("\\bot",),
    "forall": ("\\forall",),
    "exists": ("\\exists",),
}
SUPPOSITION_HINT = "A supposition is written `suppose s1: formula`. It may have `after`, but no `by` or `discharges`."
CELL_HINT = "A cell holds `-`, terms with commas between them, `a..b`, or comparisons such as `> 2 and <= 9`."

_NUMBER = r"\d+(?:\.\d+)?"
_GROUPED = r"\d{1,3}(?:,\d{3})+(?:\.\d+)?"
_NO_UNIT = "A number has no currency sign: name the unit in the English."
# A pattern, the hint, and what to write for it if that is clear. The first that covers the error counts.
_HABITS = (
    (r'["“](\d{4})-0?(\d\d?)-0?(\d\d?)["”]', "Write a date as `date(2027, 3, 20)`.", r"date(\1, \2, \3)"),
    (r"\d\d?\.\d\d?\.\d{4}", "Write a date as `date(2027, 3, 20)`: year, month, day.", ""),
    (r"(?<=expect\s+)date\(\s*(\d{4}),\s*(\d\d?),\s*(\d\d?)\s*\)", "After `expect`, a date is `2027-03-20`.", ""),
    (rf"\p{{Sc}} ?({_GROUPED}|{_NUMBER})", _NO_UNIT, r"\1"),
    (rf"({_NUMBER}) ?\p{{Sc}}", _NO_UNIT, r"\1"),
    (rf"({_GROUPED})(?!\d)", "A number has no comma in it, and a decimal has a point.", r"\1"),
    (r"(\d+),(\d\d?)(?![\d,])", "A decimal has a point, as in `12.5`.", r"\1.\2"),
    (rf"({_NUMBER}) ?%(?! *[\w(])", "For 5% write `5 / 100`.", r"(\1 / 100)"),
    (rf"({_NUMBER})% +of\b", "For 5% of `t` write `5 / 100 * t`.", r"\1 / 100 *"),
    (r"(?<=[\w)] *)%(?= *[\w(])", "For a remainder write `mod(a, b)`, and for 5% write `5 / 100`.", ""),
    (r"(?<=[=<>≤≥≠(,*/+-] *|expect +)\.(\d+)", "A decimal has a digit before its point.", r"0.\1"),
    (rf"{_NUMBER}[eE][+-]?\d+", "Write the number out in full.", ""),
    (r"\d\d?:\d\d\b", "There are no times of day: count minutes, as in `9 * 60 + 30`.", ""),
    (r"(?<=[\w)] *)(?:\^|\*\*) *\d", "There are no powers: write `x * x`.", ""),
)


def unexpected(text: str, before: Sequence[Token], found: Token | None, accepted: set[str]) -> Broken:
    """The error for `found`, or for the end of the statement, after the tokens `before`."""
    if not before and found:
        return _no_statement(text, found)
    if found is None:
        unclosed = _unclosed(before)
        hint = f"A `{unclosed}` is still open: close it with `{_CLOSERS[unclosed]}`." if unclosed else ""
        message = f"Expected {_expectation(accepted)} after `{before[-1]}`, but the statement ends there."
        return Broken("syntax", message, hint, span=span_of(before[-1]))
    if found.type == "UNBARRED":
        message = f"Expected `|` at the start of this row, found `{found}`."
        return Broken("syntax", message, "Each row of a table is one line.", span=span_of(found))
    message = f"Expected {_expectation(accepted)}, found {_described(found)}."
    return Broken("syntax", message, _hint(text, before, found, accepted), span=span_of(found))


def _no_statement(text: str, found: Token) -> Broken:
    hint = f"A statement starts with one of: {', '.join(STATEMENT_KEYWORDS)}. English goes after `:::`."
    is_label = found.type in NAMES and regex.match(r"[ \t]*:(?!:)", text, pos=span_of(found).end)
    if is_label and found.lower() not in KEYWORDS:
        hint = f"A label needs a keyword before it: `query {found}: …` to ask, or `fact {found}: …` to state a premise."
    elif meant := _statement_keyword(found):
        hint = f"Did you mean `{meant}`?"
    elif found in ("|", "||"):
        hint = "Indent this row to make it a part of the table above."
    elif found in CLAUSE_KEYWORDS:
        hint = f"Indent `{found}` to make it a part of the statement above."
    return Broken("syntax", f"Expected a statement, found {_described(found)}.", hint, span=span_of(found))


def _statement_keyword(token: Token) -> str:
    """The statement keyword that the token is or is probably a typo for, or "" if there is none."""
    return "".join(get_close_matches(token.lower(), STATEMENT_KEYWORDS, n=1, cutoff=0.7))


def _expectation(accepted: set[str]) -> str:
    """Words the token types that the parser would accept, as in "an operator or `)`"."""
    wanted = []
    if "BAR" in accepted:
        accepted = accepted - {"ROW", "$END", "EQ"}
    if "ABS" in accepted:
        wanted.append("a formula or a term" if "NOT" in accepted else "a term")
        accepted = accepted - {"NAME", "DIGITS", "LPAR"}
    elif "AND" in accepted:
        wanted.append("an operator")
        accepted = accepted - {"NAME", "LPAR", "EQ"}
    *others, last = wanted + [words for token, words in _EXPECTED.items() if token in accepted]
    return f"{', '.join(others)} or {last}" if others else last


def _described(token: Token) -> str:
    if token.type != "STRAY":
        return f"`{token if len(token) <= 40 else token[:40] + '…'}`"
    if token.isascii() and token.isprintable():
        return "a backquote" if token == "`" else f"`{token}`"
    return f"the character U+{ord(token):04X} ({unicodedata.name(token, 'a control character').lower()})"


def _hint(text: str, before: Sequence[Token], found: Token, accepted: set[str]) -> str:
    """Advice on the likeliest cause of the unexpected token `found`, or "" if no cause is recognized."""
    previous = before[-1]
    gap = Span(span_of(previous).end, span_of(found).start).of(text)
    if found in STATEMENT_KEYWORDS and ("\n" in gap or "\r" in gap):
        return "A statement starts in column 0: remove the indentation."
    if misspelt := misspelt_number(text, span_of(found).start):
        return misspelt.hint
    if hint := _foreign_spelling(text, before, found) or _misplaced_word(before, found):
        return hint
    if before[0] == "plan" and "suppose" in text[: span_of(found).end].splitlines()[-1].split()[:2]:
        return SUPPOSITION_HINT
    if any(token.type == "ROW" for token in before):
        return CELL_HINT
    if found in KEYWORDS and "NAME" in accepted and "AND" not in accepted:
        return f"`{found}` is a keyword. To use it as a name, put it in backquotes."
    if found == "`":
        return "A name in backquotes is not empty and ends on the same line."
    if found == "." and previous.type == "DIGITS":
        return "A decimal has digits after its point, and a statement needs no full stop."
    if found.type in _COMPARISONS and "AND" in accepted:
        return "Comparisons do not chain: write `a < b and b < c`."
    if found == ")" and previous == "(":
        return "With no arguments, leave the parentheses out."
    if found == ":" and previous == ":":
        return "English starts with three colons, `:::`."
    if found == "/" or found == "%":
        return "A comment starts with `#`."
    if not gap and previous.type in (*NAMES, "DIGITS") and found.type in ("STRAY", "NAME"):
        return "A name is letters, digits and `_`, and starts with no digit. Put any other name in backquotes."
    return ""


def _foreign_spelling(text: str, before: Sequence[Token], found: Token) -> str:
    """The hint for an operator from another notation, such as `\\to` or `/=`, or "" if `found` starts none."""
    is_second_half = before[-1] == "/" and span_of(before[-1]).end == span_of(found).start
    rest = text[span_of(found).start - is_second_half :]
    spellings = [
        (theirs, ours)
        for ours, others in _FOREIGN.items()
        for theirs in others
        if theirs == found or ((found.type == "STRAY" or is_second_half) and rest.startswith(theirs))
    ]
    if spellings:
        theirs, ours = max(spellings, key=lambda pair: len(pair[0]))
        return f"Write `{ours}` for `{theirs}`."
    return ""


def _misplaced_word(before: Sequence[Token], found: Token) -> str:
    if found in ("div", "mod"):
        return f"Write `{found}(a, b)`."
    if found.type in NAMES and before[-1] in ("min", "max") and before[0] == "query":
        return f"Write `{before[-1]}imum t`."
    if found.type in NAMES and before[-1] in QUESTION_WORDS:
        return f"`{before[-1]}` can only start a query."
    return ""


def _unclosed(tokens: Sequence[Token]) -> str:
    """The innermost bracket that is still open after the tokens, or "" if there is none."""
    still_open: list[str] = []
    for token in tokens:
        if token in _CLOSERS:
            still_open.append(token.value)
        elif token in _CLOSERS.values():
            still_open.pop()
    return still_open[-1] if still_open else ""


def intended_declaration(tokens: Sequence[Token]) -> tuple[str, tuple[Name, ...]]:
    """The keyword that a broken statement has or nearly has, and the names that it would introduce."""
    tokens = tokens[1:] if tokens and tokens[0] == "closed" else tokens
    tokens = tokens[1:] if tokens[1:] and tokens[1].type == "DEFAULT" else tokens
    keyword = _statement_keyword(tokens[0]) if tokens else ""
    candidates = list(tokens[1:2])
    if keyword == "sort":
        candidates = list(tokens[1:])
    elif keyword == "const":
        candidates = list(tokens[1 : tokens.index(":") if ":" in tokens else None])
    elif keyword in ("fact", "rule", "assume", "default") and not {":", "overrides"}.intersection(
        map(str, tokens[2:3])
    ):
        candidates = []
    names = (token for token in candidates if token.type in NAMES)
    return keyword, tuple(Name(name_in(name), span=span_of(name)) for name in names)


class Misspelt(NamedTuple):
    span: Span
    hint: str
    meant: str


def misspelt_number(text: str, error: int) -> Misspelt | None:
    """The number or date in a notation that we lack, such as `$5` or `1,000`, that covers the offset `error`."""
    for pattern, hint, meant in _HABITS:
        for found in regex.finditer(
            rf"(?:(?<![\w.])|(?!\d)){pattern}", text, pos=max(0, error - 60), endpos=error + 60
        ):
            if found.start() <= error < found.end():
                written = found.expand(meant)
                return Misspelt(Span(*found.span()), hint, written if "(" in written else written.replace(",", ""))
    return None
