"""What a heading names: the id, a term or an atom that cells give a value, or a question whose answer they expect."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from logic_checker.checker import Checked
from logic_checker.codes import CODES
from logic_checker.diagnostics import listed, nearest
from logic_checker.expressions import ExpressionChecker
from logic_checker.formulas import CONNECTIVES, Apply, Bind, Expr, Op, Symbol, is_name, show, sort_of, walk
from logic_checker.rules import NotARuleError
from logic_checker.sorts import BOOL
from logic_checker.theory import Question, ValueOf
from logic_engine.evidence.case_tables import Input
from logic_engine.formats.cases.cells import CellError, folded, matches, shortened
from logic_grammar import syntax
from logic_grammar.parser import parse_formula

Column = Input | Question | Literal["id", "remark"]

_ROLE = re.compile(r"(given|expect|expected)\s+(.+)", re.IGNORECASE | re.DOTALL)
_MAX_HEADING = 500
_TO_PASS_OVER = "To pass a column over, start its heading with `#`, or name it after `--ignore`."


@dataclass(frozen=True)
class Headings:
    checked: Checked
    ignored: Sequence[str] = ()

    def is_known(self, heading: str) -> bool:
        try:
            return self.column(heading) != "remark"
        except CellError:
            return False

    def column(self, heading: str) -> Column:
        """Raises `CellError`."""
        if not heading or heading.startswith("#") or matches(heading, self.ignored):
            return "remark"
        if heading.casefold() == "id":
            return "id"
        role, name = ("", heading) if not (stated := _ROLE.fullmatch(heading)) else stated.groups()
        role = role.casefold()
        questions = {question.label: question for question in self.checked.theory.questions}
        labels = [] if role == "given" else matches(name, questions)
        if labels[1:]:
            raise CellError(f"It may mean {listed(labels, 'or')}.")
        if not labels and role.startswith("expect"):
            raise CellError(f"There is no query `{shortened(name)}`. {_did_you_mean(nearest(name, questions))}".strip())
        if not labels:
            return Input(heading, self._term(name))
        question = questions[labels[0]]
        try:
            term = None if role else self._term(name)
        except CellError:
            term = None
        # To give the very thing that is asked would test nothing.
        if term is None or question.claim == term or question.asks == ValueOf(term):
            return question
        if (show(term) == name) == (question.label == name):
            raise CellError(f"It names both a query and a term. Write `given {name}` or `expect {name}`.")
        return question if question.label == name else Input(heading, term)

    def _term(self, text: str) -> Expr:
        whole = matches(text, self.checked.signature.symbols)
        written = syntax.Apply(syntax.Name(text)) if whole or len(text) > _MAX_HEADING else parse_formula(text)
        if isinstance(written, syntax.Broken) or "#" in text:
            if text.count("(") != text.count(")"):
                raise CellError("Its brackets do not match. Put a heading that holds a comma in double quotes.")
            raise self._unknown(text)
        checker = ExpressionChecker(self.checked.declared)
        term = checker.term_or_formula(self._respelt(written))
        for finding in (each for each in checker.findings if CODES[each.code].is_static_error):
            if isinstance(written, syntax.Apply) and not written.args:
                raise self._unknown(text)
            raise CellError(f"{finding.message} {_did_you_mean(finding.meant) or _TO_PASS_OVER}")
        nodes = list(walk(term))
        is_compound = any(isinstance(node, Bind) or (isinstance(node, Op) and node.op in CONNECTIVES) for node in nodes)
        if is_compound or any(sort_of(node) == BOOL for node in nodes[1:]):
            raise CellError("A column is one term or atom, with no variables and no connectives.")
        if all(is_name(node) or not isinstance(node, Apply) for node in nodes) and not self._may_be_anyone(term):
            raise CellError(f"`{shortened(text)}` is a value, so no cell can give it one.")
        try:
            stated = term if sort_of(term) == BOOL else Op("=", (term, term))
            self.checked.semantics.require_allowed(stated, is_premise=True)
        except NotARuleError as error:
            raise CellError(f"Its cells could not be `given`. {error}") from None
        return term

    def _may_be_anyone(self, term: Expr) -> bool:
        """Whether it is a constant that may denote what another does."""
        return sort_of(term).is_open and sort_of(term) not in self.checked.theory.named_sorts

    def _respelt(self, expr: syntax.Expr) -> syntax.Expr:
        """With each name in the letter case of its declaration."""
        if isinstance(expr, syntax.Apply):
            found = matches(expr.name.text, self.checked.signature.symbols)
            if found[1:]:
                raise CellError(f"`{expr.name.text}` may mean {listed(found, 'or')}.")
            expr = replace(expr, name=replace(expr.name, text=found[0])) if found else expr
        return (
            replace(expr, args=tuple(map(self._respelt, expr.args)))
            if isinstance(expr, syntax.Apply | syntax.Op)
            else expr
        )

    def _unknown(self, text: str) -> CellError:
        symbols = {name: each for name, each in self.checked.signature.symbols.items() if each.kind != "member"}
        names = {
            folded(name): name for name in ("id", *(each.label for each in self.checked.theory.questions), *symbols)
        }
        name = names.get(nearest(folded(text.partition("(")[0]), names).strip("`"), "")
        meant = self._applied(symbols[name]) if name in symbols else name
        if name in symbols and symbols[name].params and folded(name) == folded(text):
            return CellError(f"`{name}` needs its arguments. {_did_you_mean(meant)}")
        return CellError(f"It names no term, atom or query. {_did_you_mean(meant) or _TO_PASS_OVER}")

    def _applied(self, symbol: Symbol) -> str:
        individuals = [self.checked.signature.individuals(sort) if sort.is_open else [] for sort in symbol.params]
        if all(len(each) == 1 for each in individuals):
            return show(Apply(symbol, tuple(each[0] for each in individuals)))
        return f"{symbol.name}(…)"


def _did_you_mean(name: str) -> str:
    return f"Did you mean `{name}`?" if name else ""
