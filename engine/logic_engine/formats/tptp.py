"""Imports a TPTP problem as a `.logic` file with one query."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from logic_checker.declarations import declaration_of
from logic_checker.formulas import (
    FALSE,
    Apply,
    Bind,
    Expr,
    Op,
    Symbol,
    children,
    conjunction,
    fresh_name,
    symbols_in,
    to_syntax,
    walk,
    with_children,
)
from logic_engine.editing.doubts import premise_keyword
from logic_engine.formats import drafts
from logic_engine.formats.tptp_syntax import Formula, Include, Unread, read_statements, tokens
from logic_engine.runtime.files import UnreadableError, identity, leads_to_another_share, read_text
from logic_grammar import syntax
from logic_grammar.limits import MAX_INCLUDE_DEPTH

_LANGUAGES = ("fof", "cnf", "tff", "tcf", "thf", "tpi", "include")
_ASKED = ("conjecture", "question")
_ASSUMED = (
    "axiom", "hypothesis", "definition", "assumption", "lemma", "theorem", "corollary", "negated_conjecture", "plain",
)  # fmt: skip
_STATUS = re.compile(r"^% *Status *: *(\w+)", re.MULTILINE)
# By the header's status and whether there is a conjecture. `CounterSatisfiable` may be `false` or `unknown`.
_EXPECTED = {
    ("Theorem", True): "true",
    ("ContradictoryAxioms", True): "contradictory",
    ("Unsatisfiable", False): "contradictory",
    ("Satisfiable", False): "false",
}
_NO_CONJECTURE = (
    "There is no conjecture, so this asks whether the premises conflict:\n"
    "the answer is `contradictory` if they do, and `false` if they are consistent."
)
_VACUOUS = "The status is Theorem, but the premises conflict, so anything follows from them."


def looks_like_tptp(text: str) -> bool:
    first = [token.text for token in islice(tokens(text), 2)]
    return first[1:] == ["("] and first[0] in _LANGUAGES


def import_tptp(text: str, origin: str, has_conflict: Callable[[str], bool] | None = None) -> str:
    """`origin` is the problem's path. What cannot be converted is kept, as a statement that the checker reports.

    `has_conflict` judges the text of a `.logic` file: TPTP's `Theorem` includes those whose axioms conflict.
    """
    read = list(_with_includes(text, [identity(origin)], set()))
    formulas = [each for each in read if isinstance(each, Formula)]
    names = _Names([each.formula for each in formulas])
    labels: set[str] = set()

    def label(wanted: str) -> syntax.Name:
        return syntax.Name(fresh_name(drafts.name(wanted).text, labels))

    def premise(name: str, formula: Expr) -> syntax.Premise:
        stated = to_syntax(names.applied(formula))
        return syntax.Premise(premise_keyword(stated), label(name), stated)

    premises: list[syntax.Statement | str] = []
    for each in read:
        if isinstance(each, Unread):
            premises += drafts.comment(f"Line {each.line}: {each.cause}."), drafts.unconverted("fact", each.text)
        elif each.role in _ASSUMED:
            premises.append(premise(each.name, each.formula))
    objects = [Apply(symbol) for symbol in names.symbols if symbol.kind == "member"]
    if objects[1:]:
        premises.append(premise("distinct_objects", Op("distinct", tuple(objects))))
    asked = [each for each in formulas if each.role in _ASKED]
    status = _STATUS.search(text)
    query = syntax.Question(
        "query",
        label(asked[0].name if asked else "conflict"),
        to_syntax(names.applied(conjunction(each.formula for each in asked) if asked else FALSE)),
        expect=drafts.expectation(status and _EXPECTED.get((status[1], bool(asked)))),
    )
    declarations = [declaration_of(symbol) for symbol in names.symbols.values()]
    if not asked:
        return drafts.file_text(declarations, premises, [drafts.comment(_NO_CONJECTURE), query])
    imported = drafts.file_text(declarations, premises, [query])
    if status and status[1] == "Theorem" and premises and has_conflict and has_conflict(imported):
        query = replace(query, expect=drafts.expectation("contradictory"))
        return drafts.file_text(declarations, premises, [drafts.comment(_VACUOUS), query])
    return imported


def _with_includes(text: str, chain: Sequence[str], taken: set[str]) -> Iterator[Formula | Unread]:
    """`chain` holds the files that are being read, and `taken` those that were included whole."""
    for statement in read_statements(text):
        if isinstance(statement, Include):
            yield from _included(statement, chain, taken)
        elif isinstance(statement, Formula) and statement.role not in (*_ASKED, *_ASSUMED):
            cause = f"the role `{statement.role}` neither assumes nor asks a formula"
            yield Unread(statement.name, cause, statement.line)
        else:
            yield statement


def _included(include: Include, chain: Sequence[str], taken: set[str]) -> Iterator[Formula | Unread]:
    def failed(cause: str) -> Unread:
        return Unread(f"include('{include.path}').", cause, include.line)

    folders = [Path(chain[-1]).parent, *map(Path, filter(None, [os.environ.get("TPTP")]))]
    places = [each / include.path for each in folders if not leads_to_another_share(each / include.path, each)]
    path = next((identity(place) for place in places if os.path.lexists(place)), None)
    if path is None:
        yield failed("the file is neither beside this one nor in the folder that the variable TPTP names")
    elif Path(path).suffix not in (".ax", ".p", ".tptp"):
        yield failed("only a `.ax`, `.p` or `.tptp` file can be included")
    elif path in chain or len(chain) > MAX_INCLUDE_DEPTH:
        yield failed("the files include each other without end")
    elif path not in taken:
        try:
            read = list(_with_includes(read_text(path), [*chain, path], taken if include.selection is None else set()))
        except UnreadableError as error:
            yield failed(str(error).rstrip("."))
            return
        if include.selection is None:
            taken.add(path)
        elif missing := set(include.selection) - {each.name for each in read if isinstance(each, Formula)}:
            yield failed(f"the file has no formula `{min(missing)}`")
        for each in read:
            if isinstance(each, Unread):
                yield failed(f"line {each.line} there: {each.cause}")
            elif include.selection is None or each.name in include.selection:
                yield each


class _Names:
    """TPTP lets one name serve a predicate, a function and several arities. Here each gets a name of its own."""

    def __init__(self, formulas: Sequence[Expr]) -> None:
        binds = (node for formula in formulas for node in walk(formula) if isinstance(node, Bind))
        taken = {variable.name for bind in binds for variable in bind.variables}
        self.symbols: dict[Symbol, Symbol] = {}
        for symbol in symbols_in(formulas):
            name = fresh_name(drafts.name(symbol.name).text, taken)
            self.symbols[symbol] = replace(symbol, name=name, kind="const" if symbol.kind == "member" else symbol.kind)

    def applied(self, expr: Expr) -> Expr:
        inner = [self.applied(child) for child in children(expr)]
        return Apply(self.symbols[expr.symbol], tuple(inner)) if isinstance(expr, Apply) else with_children(expr, inner)
