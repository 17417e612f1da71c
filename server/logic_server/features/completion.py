"""Completion and signature help."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, assert_never

from logic_checker.built_ins import FUNCTIONS
from logic_checker.checker import Checked
from logic_checker.declarations import declaration_of
from logic_checker.diagnostics import counted
from logic_checker.formulas import Apply, Expr, Symbol, Var, fits, sort_of
from logic_checker.semantics import SEMANTICS
from logic_checker.sorts import BOOL
from logic_checker.statements import check_statement
from logic_checker.theory import Asked, Choice, Claim, Extreme, Solutions, UntranslatedQuery, ValueOf, Which, asked_by
from logic_engine.runtime.files import leads_to_another_share
from logic_grammar import syntax
from logic_grammar.builder import span_of
from logic_grammar.parser import accepted_after, parse_statement, tokenize
from logic_grammar.text import Span
from logic_grammar.words import (
    ASIDES,
    CLAUSE_KEYWORDS,
    KEYWORDS,
    NAMES,
    QUESTION_WORDS,
    SOFT_KEYWORDS,
    STATEMENT_KEYWORDS,
    written,
)
from logic_server.features.built_ins import USAGES
from logic_server.features.context import BUILT_INS, Context, context_after
from logic_server.features.outline import Kind, kind_of
from logic_server.features.statements import templates

_MAX_NUMBERS = 30
_REST_IS_BLANK = re.compile(r"[^\S\r\n]*(?![^\r\n])")
# A number that has gone past its first digits: `12.`, `12.5`, `1/3` or `2027-03`.
_WITHIN_NUMBER = re.compile(r"(?<!\w)[0-9]+[./-][0-9]*\Z")
_TERM_KEYWORDS = ("if", "abs", "ord", "count", "sum")
_OPTION_KEYWORDS = ("possible", "necessary")


class Completion(NamedTuple):
    text: str
    kind: Kind
    detail: str = ""
    documentation: str = ""
    # The sorts of the arguments that are still to be typed.
    params: tuple[str, ...] = ()
    # For a template, which `text` only outlines.
    snippet: str = ""


class Call(NamedTuple):
    """What signature help shows for a call. `argument` is the index of the one that the cursor is in."""

    declaration: str
    gloss: str
    # Within `declaration`.
    params: list[Span]
    argument: int


def _statement_start(checked: Checked, offset: int) -> int:
    """The offset of the statement that text typed at `offset` would be part of, even if it does not reach there yet."""
    lines = checked.source.lines
    line = lines.position(offset).line
    if not checked.source.text[lines.starts[line - 1] : offset][:1].isspace():
        return lines.starts[line - 1]
    return next((block.start for block in reversed(checked.document.blocks) if block.start <= offset), offset)


def completions(checked: Checked, offset: int) -> tuple[Span, list[Completion]]:
    """The text to replace, and what may stand there, the likeliest first."""
    text, start = checked.source.text, _statement_start(checked, offset)
    word = Span(offset, offset)
    if text.startswith("include", start) and (quote := text.find('"', start, offset)) >= 0:
        typed = text[quote + 1 : offset]
        folder, _, name = typed.rpartition("/")
        return Span(offset - len(name), offset), [] if '"' in typed else _files(Path(checked.source.path), folder)
    if (tokens := tokenize(text[start:offset])) and (last := span_of(tokens[-1]).shifted(start)).end == offset:
        if tokens[-1].type in ASIDES or _WITHIN_NUMBER.search(text, span_of(tokens[-3:][0]).start + start, offset):
            return word, []
        if tokens[-1].type in (*NAMES, "DIGITS") or tokens[-1] in KEYWORDS:
            word = last
    line_start = checked.source.lines.starts[checked.source.lines.position(offset).line - 1]
    for token in tokens:
        if token == "`" and (opening := start + span_of(token).start) >= line_start:
            word = Span(opening, offset)
    context = context_after(text[start : word.start], checked.declared)
    if context.brackets[-1].built_in == "date" and not word.of(text):
        # A date is mostly typed in digits, so its list waits for the first letter of a name.
        return word, []
    starts_line = not text[line_start : word.start].strip()
    found = [*_names(checked, context, text[start : word.start]), *_keywords(context, starts_line)]
    if word.of(text).isdecimal():
        # An editor would match the digits within names too.
        found = [each for each in found if each.text.startswith(word.of(text))]
    if text.startswith("(", offset):
        found = [each._replace(params=()) for each in found]
    if word.start == line_start and _REST_IS_BLANK.match(text, offset) and not word.of(text).isdecimal():
        found += [
            Completion(each.outline, "template", each.description, snippet=each.snippet)
            for each in templates(checked.labels)
        ]
    return word, [] if _is_finished(word.of(text), found) else found


def _is_finished(typed: str, found: list[Completion]) -> bool:
    """Whether `typed` is already a whole completion that takes no arguments, and no longer one starts with it.

    No list is shown for such a word, since it would only swallow the Enter or the arrow key that comes next.
    """
    continuations = [each for each in found if each.text.startswith(typed)]
    return bool(continuations) and all(each.text == typed and not each.params for each in continuations)


def _files(including: Path, folder: str) -> list[Completion]:
    """The `.logic` files and the folders that an `include` can name in `folder`, which is relative to its file."""
    if leads_to_another_share(including.parent / folder, including):
        return []
    try:
        paths = sorted(path for path in (including.parent / folder).iterdir() if not path.name.startswith("."))
    except (OSError, ValueError):
        return []
    files = [Completion(path.name, "file") for path in paths if path.suffix == ".logic" and path != including]
    return files + [Completion(f"{path.name}/", "folder") for path in paths if os.path.isdir(path)]  # noqa: PTH112


def _names(checked: Checked, context: Context, statement: str) -> Iterator[Completion]:
    """The names and answers that suit `context.role`. `statement` is the text before the word that is being typed."""
    symbols = context.declared.symbols.values()
    match context.role:
        case "semantics":
            yield from (Completion(word, "keyword") for word in tuple(SEMANTICS))
        case "sort":
            sorts = sorted(checked.declared.sorts, key=lambda name: ("sort", name) not in checked.declared.origins)
            yield from (Completion(written(name), "sort") for name in sorts)
        case "member" if context.keyword != "sort" or ":" in context.tokens:
            kinds = ("member",) if context.keyword == "sort" else ("member", "const")
            yield from (_of_symbol(symbol) for symbol in symbols if symbol.kind in kinds)
        case "counted":
            yield from (_of_symbol(symbol)._replace(params=()) for symbol in symbols if symbol.kind != "member")
        case "query":
            yield from _labels(checked, ("query", "choice"))
        case "premise":
            # A rule overrides neither itself nor another twice.
            named = context.tokens if "overrides" in context.tokens[2:3] else ()
            yield from (
                each
                for each in _labels(checked, ("fact", "rule", "assume", "default", "table"))
                if each.text not in named
            )
        case "step":
            yield from (Completion(written(label), "step") for label in list(context.locals)[:-1])
        case "supposition":
            yield from (Completion(written(label), "step") for label in context.suppositions)
        case "answer":
            yield from _answers(checked, context, statement)
        case "term" if context.heading == BOOL:
            yield from (Completion(word, "keyword") for word in ("true", "false"))
        case "term":
            yield from _terms(context)


def _labels(checked: Checked, kinds: tuple[Kind, ...]) -> Iterator[Completion]:
    for label, (_, block, _) in checked.labels.items():
        statement = block.statement
        if isinstance(statement, syntax.Table) and "table" in kinds:
            yield Completion(written(label), "table", counted(len(statement.rows), "row"), statement.english_text)
        elif isinstance(statement, syntax.Premise | syntax.Question) and (kind := kind_of(statement)) in kinds:
            formula = " ".join(statement.formula.span.of(block.text).split()) if statement.formula else ""
            yield Completion(written(label), kind, formula, statement.english.text if statement.english else "")


def _answers(checked: Checked, context: Context, statement: str) -> Iterator[Completion]:
    """What may follow `expect`, given what the question asks."""
    words: tuple[str, ...]
    match asks := Choice(()) if context.keyword == "choice" else _asked(checked, context, statement):
        case Choice():
            yield from (Completion(written(label), "option") for label in context.locals)
            words = ("none", "ambiguous", "contradictory")
        case Claim() | UntranslatedQuery():
            verdicts = ("true", "false", "unknown", "contradictory", "valid", "invalid")
            words = ("contradictory",) if "which" in context.tokens else verdicts
        case Which():
            words = ("contradictory",)
        case ValueOf(term):
            sort = sort_of(term)
            individuals = (each for each in checked.declared.symbols.values() if fits(Apply(each), sort))
            kind = "const" if sort.is_open else "member"
            yield from (_of_symbol(each) for each in individuals if each.kind == kind)
            words = ("unknown", "contradictory")
        case Extreme():
            words = ("none", "contradictory")
        case Solutions():
            words = ()
        case _:
            assert_never(asks)
    yield from (Completion(word, "keyword") for word in (*words, "undecided"))


def _asked(checked: Checked, context: Context, statement: str) -> Asked:
    """What a query asks, read from the text before its `expect`, which parses although the whole does not yet."""
    query = parse_statement(statement[: context.tokens[-1].start_pos])
    if not isinstance(query, syntax.Question) or not query.formula:
        return UntranslatedQuery()
    return asked_by(check_statement(query, checked.declared, checked.semantics).formulas.get(query.formula.span))


def _terms(context: Context) -> Iterator[Completion]:
    """The variables, symbols, numbers and built-in functions that fit `context.wanted`, the likeliest first."""
    wanted, variables = context.wanted, context.variables

    def would_do(term: Expr) -> bool:
        return not wanted or any(fits(term, sort) for sort in wanted)

    symbols = [symbol for symbol in context.declared.symbols.values() if symbol.name not in variables]
    if not wanted:
        yield from (_of_symbol(symbol) for symbol in symbols if symbol.kind == "pred")
    for name, variable in reversed(variables.items()):
        if not variable.sort or would_do(Var(name, variable.sort)):
            yield Completion(written(name), "variable", variable.sort.name if variable.sort else "")
    for symbol in sorted(symbols, key=lambda symbol: symbol.kind == "func"):
        if symbol.kind != "pred" and would_do(Apply(symbol)):
            yield _of_symbol(symbol)
    if wanted and (sort := wanted[0]).is_integer and sort.is_closed and sort.size <= _MAX_NUMBERS:
        yield from (Completion(str(number), "member", sort.name) for number in sort.members or ())
    for name in filter(context.is_built_in, FUNCTIONS):
        takes, gives = BUILT_INS[name]
        if any(would_do(Var(name, sort)) for sort in ([gives] if gives else takes)):
            yield Completion(name, "keyword", *USAGES[name], params=("",) * len(FUNCTIONS[name].definition.takes))


def _of_symbol(symbol: Symbol) -> Completion:
    params = tuple(sort.name for sort in symbol.params)
    return Completion(written(symbol.name), symbol.kind, declaration_of(symbol), symbol.gloss, params)


def _keywords(context: Context, starts_line: bool) -> Iterator[Completion]:
    """The keywords that may come next: those that the parser accepts, less those that make no sense here.

    Clause keywords such as `given` come first if the word being typed starts its line, and last otherwise.
    """
    if not context.tokens:
        yield from (Completion(word, "keyword") for word in STATEMENT_KEYWORDS)
        return
    if context.starts_question:
        yield from (Completion(word, "keyword", *USAGES[word]) for word in QUESTION_WORDS)
    words = {kind.lower() for kind in accepted_after(context.tokens)} & (KEYWORDS | SOFT_KEYWORDS)
    if context.tokens[-1] in QUESTION_WORDS and context.role == "term":
        # Until a term follows, the parser takes the word for a name.
        words = set(_TERM_KEYWORDS)
    if context.role == "counted":
        # `solutions` takes only names, so a keyword can only start the next clause.
        words &= set(CLAUSE_KEYWORDS)
    elif context.role not in ("term", "operator") or context.heading == BOOL:
        # A name is due, or a cell's `true` or `false`, which `_names` offers.
        words = set()
    elif context.role == "term" and context.wanted:
        # A term is due and no formula. Only `if` can start one that is not a number.
        words &= set(_TERM_KEYWORDS if any(sort.is_number for sort in context.wanted) else ("if",))
    if context.keyword == "table" and any(token.type == "ROW" for token in context.tokens):
        # A cell lists its values with commas.
        words -= {"or", "xor", "in"}
    if context.keyword != "choice":
        words -= set(_OPTION_KEYWORDS)
    # `suppose` only starts a step's line, and `discharges` only continues one.
    words.discard("discharges" if starts_line else "suppose")
    if not context.suppositions:
        words.discard("discharges")
    for word in sorted(words, key=lambda word: ((word in CLAUSE_KEYWORDS) != starts_line, word)):
        yield Completion(word, "keyword")


def call_at(checked: Checked, offset: int) -> Call | None:
    """The innermost use of a predicate or function whose arguments the cursor is among."""
    context = context_after(checked.source.text[_statement_start(checked, offset) : offset], checked.declared)
    for bracket in reversed(context.brackets):
        if (symbol := bracket.callee) and symbol.params:
            return Call(declaration := declaration_of(symbol), symbol.gloss, _params(declaration), bracket.argument)
        if function := FUNCTIONS.get(bracket.built_in):
            form, meaning = USAGES[bracket.built_in]
            argument = (
                min(bracket.argument, len(function.definition.takes))
                if function.definition.takes_more
                else bracket.argument
            )
            return Call(form, meaning, _params(form), argument)
    return None


def _params(declaration: str) -> list[Span]:
    """The span of each parameter in a declaration such as `pred Likes(Person, Food)`."""
    tokens = tokenize(declaration)
    kinds = [token.type for token in tokens]
    return [span_of(token) for token in tokens[kinds.index("LPAR") + 1 : kinds.index("RPAR") : 2]]
