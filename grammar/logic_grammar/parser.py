"""Parses one statement. It never fails: what does not parse becomes a `Broken` statement."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar, cast

import regex
from lark import Lark, Token, UnexpectedToken

from logic_grammar import syntax
from logic_grammar.builder import BrokenError, span_of
from logic_grammar.limits import MAX_NESTING
from logic_grammar.mistakes import SUPPOSITION_HINT, intended_declaration, unexpected
from logic_grammar.rows import with_bars
from logic_grammar.shapes import parse_by_shape
from logic_grammar.syntax import Broken, English, Statement
from logic_grammar.tables import lark_parser
from logic_grammar.text import LINE_END, Span
from logic_grammar.words import ASIDES, GLUED_VARIABLE, NAMES, QUESTION_WORDS, SOFT_KEYWORDS

if TYPE_CHECKING:
    from lark.parsers.lalr_interactive_parser import InteractiveParser

_SOFT_TYPES = {word: word.upper() for word in SOFT_KEYWORDS} | dict.fromkeys(map(str, QUESTION_WORDS), "QUESTION_WORD")
_TERM_STARTS = (*NAMES, "DIGITS", "DECIMAL", "ABS", "ORD", "COUNT", "SUM", "IF", "MIN_OR_MAX")
_FORMULA_STARTS = (*_TERM_STARTS, "NOT", "NOT_SIGN", "FORALL", "FORALL_SIGN", "EXISTS", "EXISTS_SIGN", "TRUE", "FALSE")
# The tokens of `plan p for q`.
_PLAN_HEAD = 4
# What follows `min` or `max` where it binds a variable, as in `max(b: Bag. …)`.
_BINDER_OPENINGS = [["LPAR", name, sign] for name in NAMES for sign in ("COLON", "DOT")]
_GLUED_VARIABLE = regex.compile(GLUED_VARIABLE)
G = TypeVar("G", bound=syntax.Glossed)


def _start(text: str = "") -> "InteractiveParser":
    return lark_parser().parse_interactive(text, start="statement")


def tokenize(text: str) -> list[Token]:
    """The tokens of any text, English and comments among them. A character that fits nothing is `STRAY`."""
    tokens = list(_start(text).lexer_thread.lex(None))
    return list(_with_variables_apart(text, tokens)) if "∀" in text or "∃" in text else tokens


def _with_variables_apart(text: str, tokens: Sequence[Token]) -> Iterator[Token]:
    """Cuts the name `xR` of `∀xR(x)` in two. A name that is used as a variable, as in `∀xR(P(xR))`, stays whole."""
    cuts = {match.start(): match.end() for match in _GLUED_VARIABLE.finditer(text)}
    whole = {
        token.value
        for token, following in zip(tokens, [*tokens[1:], ""], strict=False)
        if token.start_pos not in cuts or following in (".", ":", ",")
    }
    for token in tokens:
        start, end = span_of(token)
        if token.type == "NAME" and start in cuts and token not in whole:
            pieces = (start, cuts[start]), (cuts[start], end)
            yield from (Token("NAME", text[first:last], first, end_pos=last) for first, last in pieces)
        else:
            yield token


def statement_tokens(text: str) -> list[Token]:
    """The tokens of a statement or of its beginning, in which a soft keyword has its own type."""
    tokens = tokenize(text)
    if tokens[:1] == ["table"]:
        tokens = with_bars(text, tokens)
    code = [token for token in tokens if token.type not in ASIDES]
    for index in (index for index, token in enumerate(code) if token in ("min", "max")):
        if [token.type for token in code[index + 1 : index + 4]] in _BINDER_OPENINGS:
            code[index].type = "MIN_OR_MAX"
    # The steps above a supposition have no bearing on what may follow it, so a long plan is not read again and again.
    since = _PLAN_HEAD
    for index, token in enumerate(code):
        if token.type == "ROW":
            break
        if token.type == "NAME" and (kind := _SOFT_TYPES.get(token.value)) and _is_clear(kind, text, code, index):
            if kind in accepted_after([*code[: min(index, _PLAN_HEAD)], *code[since:index]]):
                token.type = kind
            since = index if token.type == "SUPPOSE" else since
    return tokens


def _is_clear(kind: str, text: str, code: Sequence[Token], index: int) -> bool:
    """Whether the soft keyword at `code[index]` may be read as one of type `kind`, going by the tokens around it.

    It is false where the word could be a name. The caller still asks whether the grammar takes the keyword there.
    """
    following = code[index + 1] if code[index + 1 : index + 2] else None
    if kind == "QUESTION_WORD":
        # `(` and `-` could go on from a name. The checker decides those.
        return following is not None and following.type in _TERM_STARTS and following != "alternative"
    if kind == "DEFAULT" and index:
        # In `assume default: P`, `assume default = 1` and `assume default overrides a: P` the word is a name.
        goes_on = following in ("alternative", "overrides")
        return following is not None and following.type in _FORMULA_STARTS and not goes_on
    if kind not in ("SUPPOSE", "DISCHARGES"):
        return True
    # A step with such a label starts its line, and no name follows it there.
    has_label = following is not None and following.type in NAMES and _share_line(text, code[index], following)
    return has_label or (kind == "DISCHARGES" and index > 0 and _share_line(text, code[index - 1], code[index]))


def _share_line(text: str, first: Token, second: Token) -> bool:
    return not LINE_END.search(text, span_of(first).end, span_of(second).start)


def accepted_after(tokens: Sequence[Token]) -> set[str]:
    """The types of token that may follow `tokens` in a statement; none, if those are already wrong."""
    parser = _start()
    try:
        for token in tokens:
            if token.type not in ASIDES:
                parser.feed_token(token)
    except (UnexpectedToken, BrokenError):
        return set()
    return set(_accepted_in(lark_parser(), tuple(parser.parser_state.state_stack)))


@lru_cache(maxsize=1024)
def _accepted_in(tables: Lark, states: tuple[int, ...]) -> set[str]:
    """The token types that the parser accepts with this stack of states.

    Lark tries each type on a copy of the parser. That is slow, and only the states matter, so it is cached by them.
    """
    parser = tables.parse_interactive("", start="statement")
    parser.parser_state.state_stack[:] = states
    parser.parser_state.value_stack[:] = [None] * (len(states) - 1)
    return set(parser.accepts())


@lru_cache(maxsize=2048)
def parse_statement(text: str) -> Statement:
    # Where a name may be cut in two, a statement's tree depends on more than its shape.
    is_glued = not text.isascii() and _GLUED_VARIABLE.search(text)
    return parse_with_lark(text) if is_glued else parse_by_shape(text, parse_with_lark)


def parse_with_lark(text: str) -> Statement:
    """Parses a statement in full, attaches its English, and checks the rules that the grammar cannot state."""
    tokens = statement_tokens(text)
    code = [token for token in tokens if token.type not in ASIDES]
    english = [token for token in tokens if token.type == "ENGLISH"]
    try:
        if text[:1].isspace():
            message = "This line is indented, but there is no statement above it."
            raise BrokenError(Broken("syntax", message, "A statement starts in column 0.", span=_first_word(text)))
        if english and not code:
            sentence = _joined(english)
            return syntax.Premise("fact", None, None, english=sentence, span=sentence.span)
        if english and span_of(english[0]).start == 0:
            hint = "A formula goes before its English: `fact F ::: text`."
            raise BrokenError(Broken("syntax", "Only English can follow a `:::` line.", hint, span=span_of(code[0])))
        statement = _with_english(_parse(text, code), english, text)
        _require_content(statement, text)
        if len(code) > MAX_NESTING:
            _require_shallow(statement, code)
    except BrokenError as error:
        keyword, names = intended_declaration(code)
        return replace(error.broken, keyword=keyword, names=names)
    return statement


def parse_formula(text: str) -> syntax.Expr | Broken:
    """One formula or term on its own. Its spans count from the start of `text`."""
    code = [token for token in tokenize(text) if token.type not in ASIDES]
    head = [Token(kind, word, 0, end_pos=0) for kind, word in (("FACT", "fact"), ("NAME", "_"), ("COLON", ":"))]
    try:
        premise = cast(syntax.Premise, _parse(text, head + code))
        _require_shallow(premise, code)
    except BrokenError as error:
        return error.broken
    return cast(syntax.Expr, premise.formula)


def _first_word(text: str) -> Span:
    start = len(text) - len(text.lstrip())
    return Span(start, start + len(next(iter(text.split()), "")))


def _parse(text: str, code: list[Token]) -> Statement:
    parser = _start()
    fed = 0
    try:
        for token in code:
            parser.feed_token(token)
            fed += 1
        return cast(Statement, parser.feed_eof())
    except UnexpectedToken:
        found = code[fed] if fed < len(code) else None
        raise BrokenError(unexpected(text, code[:fed], found, accepted_after(code[:fed]))) from None


def _joined(lines: Sequence[Token]) -> English:
    text = " ".join(filter(None, (line[3:].strip() for line in lines)))
    return English(text, span=Span(span_of(lines[0]).start, span_of(lines[-1]).start + len(lines[-1].rstrip())))


def _with_english(statement: Statement, english: list[Token], text: str) -> Statement:
    """Give each line of English to the option, step or row that it follows, or to the clause on its own line."""
    if not english or isinstance(statement, Broken):
        return statement
    parts = statement.rows if isinstance(statement, syntax.Table) else _labelled_parts(statement)
    starts = [part.span.start for part in parts]
    clauses: list[syntax.Node] = [
        *(each for each in syntax.holders(statement) if isinstance(each, syntax.Given | syntax.Alternative)),
        *(statement.members if isinstance(statement, syntax.Question) else ()),
    ]
    lines_of: dict[Span, list[Token]] = {}
    for line in english:
        at = span_of(line).start
        owner: syntax.Node = parts[index - 1] if (index := bisect_right(starts, at)) else statement
        for clause in clauses:
            if clause.span.start < at and not LINE_END.search(text, clause.span.end, at):
                owner = clause
        lines_of.setdefault(owner.span, []).append(line)

    def glossed(node: G) -> G:
        return replace(node, english=_joined(lines_of[node.span])) if node.span in lines_of else node

    if clauses and isinstance(statement, syntax.Premise | syntax.Question):
        statement = replace(statement, alternatives=tuple(map(glossed, statement.alternatives)))
    if isinstance(statement, syntax.Question):
        options, members = tuple(map(glossed, statement.options)), tuple(map(glossed, statement.members))
        statement = replace(statement, options=options, givens=tuple(map(glossed, statement.givens)), members=members)
    elif isinstance(statement, syntax.Table):
        statement = replace(statement, rows=tuple(map(glossed, statement.rows)))
    elif isinstance(statement, syntax.Plan):
        statement = replace(statement, steps=tuple(map(glossed, statement.steps)))
    return glossed(statement)


def _labelled_parts(statement: Statement) -> Sequence[syntax.Option | syntax.Step]:
    if isinstance(statement, syntax.Question):
        return statement.options
    return statement.steps if isinstance(statement, syntax.Plan) else ()


def _require_content(statement: Statement, text: str) -> None:
    """Raises `BrokenError` for a fault that the grammar cannot see, such as one that depends on lines or English."""

    def fail(node: syntax.Node, message: str, hint: str = "") -> None:
        raise BrokenError(Broken("syntax", message, hint, span=node.span))

    for part in _labelled_parts(statement):
        label = part.label
        if not LINE_END.search(text, len(text[: part.span.start].rstrip()), part.span.start):
            is_supposing = isinstance(statement, syntax.Plan) and text[: part.span.start].split()[-1] == "suppose"
            hint = SUPPOSITION_HINT if is_supposing else "Each option or step starts a line of its own."
            fail(label, f"Expected an operator, found `{label.text}`.", hint)
        if not part.formula and not part.english:
            fail(label, f"Expected `:` and a formula, or `:::` and English, after `{label.text}`.")
    if isinstance(statement, syntax.Question) and not statement.english:
        if statement.keyword == "query" and not statement.formula:
            fail(statement.label, f"Expected `:` and a formula, or `:::` and English, after `{statement.label.text}`.")
        if statement.keyword == "choice" and not statement.options:
            fail(statement.label, "This choice has no options.", "Write one on each indented line: `A: formula`.")
    for alternative in statement.alternatives if isinstance(statement, syntax.Premise | syntax.Question) else ():
        first = syntax.holders(statement)[0].formula
        if not first:
            fail(alternative, "An alternative needs a first reading.", "Write this formula after the query's label.")
        if syntax.is_which(alternative.formula) != syntax.is_which(first):
            fail(alternative, "Either all the readings of a query ask `which`, or none does.")
    if isinstance(statement, syntax.SortDecl):
        if statement.is_closed and statement.members:
            hint = "Leave out `closed`. Or leave out the members, and name them with `const` or in each question."
            fail(statement.members, "A `closed sort` gets its members from constants and questions.", hint)
        if statement.parent and not statement.members:
            fail(statement.parent, "Expected `=` and the members of this subset.", "Write `sort Part: Whole = {a, b}`.")
        if isinstance(statement.members, syntax.Members) and not statement.members.items:
            fail(statement.members, "Expected at least one member: no sort is empty.")


def _require_shallow(statement: Statement, code: list[Token]) -> None:
    """Raises `BrokenError` if the brackets or the tree are nested more than `MAX_NESTING` deep."""

    def fail(span: Span) -> None:
        message = f"This is nested more than {MAX_NESTING} levels deep, which is the limit."
        raise BrokenError(Broken("limit", message, "Split it, or name its parts with predicates.", span=span))

    depth = 0
    for token in code:
        depth += (token in ("(", "[")) - (token in (")", "]"))
        if depth > MAX_NESTING:
            fail(span_of(token))
    level = syntax.formulas(statement)
    for _ in range(MAX_NESTING + 1):
        level = [child for expr in level for child in syntax.children(expr)]
    if level:
        fail(Span(level[0].span.start, level[0].span.start + 1))
