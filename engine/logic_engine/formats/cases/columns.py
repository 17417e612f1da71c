"""What a heading names: the id, a term or an atom that cells give a value, or a question whose answer they expect."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product
from typing import Literal, NamedTuple

from logic_checker.checker import Checked
from logic_checker.codes import CODES
from logic_checker.diagnostics import listed, nearest
from logic_checker.expressions import ExpressionChecker
from logic_checker.formulas import (
    CONNECTIVES,
    ORDERINGS,
    Apply,
    Bind,
    Expr,
    Op,
    Symbol,
    Var,
    is_name,
    negation,
    show,
    sort_of,
    symbols_in,
    walk,
)
from logic_checker.graphs import reachable
from logic_checker.rules import NotARuleError
from logic_checker.sorts import BOOL, Sort
from logic_checker.theory import Question, Theory, ValueOf
from logic_engine.evidence.case_tables import Input
from logic_engine.formats.cases.cells import CellError, folded, matches, shortened
from logic_grammar import syntax
from logic_grammar.limits import MAX_EXPANSION
from logic_grammar.parser import parse_formula
from logic_grammar.words import written

_ROLE = re.compile(r"(given|expect|expected)\s+(.+)", re.IGNORECASE | re.DOTALL)
_MAX_HEADING = 500
_MAX_NAMED = 8
_TO_PASS_OVER = "To pass a column over, start its heading with `#`, or name it after `--ignore`."


class MemberName(NamedTuple):
    """A column that names the members of a list."""

    sort: Sort


Column = Input | Question | MemberName | Literal["id", "remark"]


@dataclass(frozen=True)
class Headings:
    """Reads the headings of a table for one file. `ignored` has those of the columns to pass over."""

    checked: Checked
    ignored: Sequence[str] = ()

    def is_known(self, heading: str) -> bool:
        """Whether it means something, even if in more ways than one. The header is the row that has such headings."""
        try:
            return self.column(heading) != "remark"
        except CellError as error:
            return isinstance(error, _UnclearRoleError)

    def list_under(self, key: str) -> Sort | None:
        """The closed sort whose members a key of an object lists, if it does."""
        return None if matches(key, self.ignored) else self._list_named(key)

    def column(self, heading: str) -> Column:
        """What a heading names. Raises `CellError` if that is nothing, or is not clear."""
        prefix, _, rest = heading.partition(".")
        sort = self._list_named(prefix) if rest else None
        own = rest if sort else heading
        if not heading or own.startswith("#") or matches(heading, self.ignored) or matches(own, self.ignored):
            return "remark"
        if own.casefold() == "id":
            return MemberName(sort) if sort else "id"
        role, name = ("", own) if not (stated := _ROLE.fullmatch(own)) else stated.groups()
        role = role.casefold()
        questions = {question.label: question for question in self.checked.theory.questions}
        labels = [] if role == "given" or sort else matches(name, questions)
        if labels[1:]:
            raise CellError(f"It may mean {listed(labels, 'or')}.")
        if role.startswith("expect"):
            if labels:
                return questions[labels[0]]
            raise CellError(f"There is no query `{shortened(name)}`. {_did_you_mean(nearest(name, questions))}".strip())
        if not (labels or sort or matches(name, self.checked.signature.symbols)) and (named := self._naming(name)):
            return named
        try:
            column = Input(heading, self._of_member(name, sort) or self._term(name))
        except CellError:
            if not labels:
                raise
            return questions[labels[0]]
        return column if role else self._in_its_role(name, column, questions[labels[0]] if labels else None)

    def _in_its_role(self, name: str, column: Input, question: Question | None) -> Input | Question:
        """A heading with no `given` or `expect` gives what no rule works out, and expects the answer to a query.

        A mistake here would be silent: a column of expected answers would make them true, and one of inputs would be
        passed over. So any other heading is refused.
        """
        term = column.term
        spelt = term.symbol.name if isinstance(term, Apply) and column.list_sort else show(term)
        rule = self._rule_about(term)
        if not question:
            if not rule:
                return column
            asking = [each.label for each in self.checked.theory.questions if _asks_for(each, term)]
            check = f"`expect {asking[0]}` to check that answer" if asking else "add a query to check that"
            way = f"Write `given {name}` if its cells are facts, or {check}."
            raise _UnclearRoleError(f"The rules work out `{spelt}`, as `{rule}` does. {way}")
        is_term, is_label = spelt == name, question.label == name
        if not _asks_for(question, term):
            if is_term != is_label and not (is_term and rule):
                return column if is_term else question
        elif not rule:
            if (is_term and not is_label) or not (self._is_constrained(term) or self._has_computed_default(term)):
                return column
        elif is_label or not is_term:
            return question
        raise _UnclearRoleError(f"It names both a query and a term. Write `given {name}` or `expect {name}`.")

    def _rule_about(self, term: Expr) -> str:
        """The label of a rule that can make the atom true or give the term a value, if there is one."""
        if not isinstance(term, Apply):
            return ""
        for premise in (each for each in self.checked.theory.premises if not each.is_default):
            for rule in premise.rules:
                subject = rule.subject
                if subject and subject.symbol == term.symbol and rule.head != negation(subject):
                    pairs = zip(subject.args, term.args, strict=True)
                    # A rule about one named member says nothing of those that a case adds, for which a `Var` stands.
                    if not any(
                        is_name(own) and own != other and (is_name(other) or isinstance(other, Var))
                        for own, other in pairs
                    ):
                        return premise.label
        return ""

    def _has_computed_default(self, term: Expr) -> bool:
        """Whether a default works it out from other inputs, as `default fee = 2 * age` does."""
        defaults = (each for each in self.checked.theory.premises if each.is_default)
        return any(
            symbol != term.symbol and not _is_name(symbol)
            for premise in defaults
            for rule in premise.rules
            if isinstance(term, Apply) and rule.subject and rule.subject.symbol == term.symbol
            for symbol in symbols_in([rule.condition, rule.head])
        )

    def _is_constrained(self, term: Expr) -> bool:
        """Whether premises that conclude nothing may still settle it, as `x + y = 10` does. A mere bound does not."""
        theory = self.checked.theory
        heads = (rule.head for premise in theory.premises for rule in premise.rules if not rule.subject)
        settling = (head for head in heads if not (isinstance(head, Op) and head.op in (*ORDERINGS, "!=")))
        return not set(symbols_in([term])[:1]).difference(theory.closed).isdisjoint(symbols_in(settling))

    def _list_named(self, text: str) -> Sort | None:
        """The closed sort that a name such as `bags` or `Bag` stands for."""
        for sort in self.checked.signature.extensible_sorts:
            from inflection import pluralize

            if matches(text, (sort.name, pluralize(sort.name), f"{sort.name}s")):
                return None if text in self.checked.signature.symbols else sort
        return None

    def _naming(self, heading: str) -> MemberName | None:
        """`bag` and `bag id` name a member. `bags` does not, since its cell is likelier to count them."""
        for sort in self.checked.signature.extensible_sorts:
            if matches(heading, (sort.name, f"{sort.name} id")):
                return MemberName(sort)
        if sort_meant := self._list_named(heading):
            raise CellError(
                f"It names a list. Rename the column to `{sort_meant.name.lower()}`, and give each member a row, "
                "under one `id`. In JSON, give an array."
            )
        return None

    def _of_member(self, name: str, sort: Sort | None) -> Expr | None:
        """The term for `weight` or `weight(bag)`, if it is about a list's member. With a `sort`, it must be."""
        symbols = self.checked.signature.symbols
        own = {key: each for key, each in symbols.items() if len(each.params) == 1 and each.params[0].is_extensible}
        own = {key: each for key, each in own.items() if sort in (None, each.params[0])}
        bare, _, argument = name.removesuffix(")").partition("(")
        found = matches(bare.strip(), own if sort or argument else symbols)
        symbol = own.get(found[0]) if len(found) == 1 else None
        if symbol and (not argument or self._list_named(argument) == symbol.params[0]):
            return Apply(symbol, (Var("member", symbol.params[0]),))
        if sort:
            hint = _did_you_mean(nearest(name, own)) or _TO_PASS_OVER
            raise CellError(f"It names no function or predicate of one `{sort.name}`. {hint}")
        return None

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
        sort = sort_of(term)
        return sort.is_open and not sort.is_extensible and sort not in self.checked.theory.named_sorts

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
        if len(symbol.params) == 1 and symbol.params[0].is_extensible:
            return symbol.name
        individuals = [self.checked.signature.individuals(sort) if sort.is_open else [] for sort in symbol.params]
        if all(len(each) == 1 for each in individuals):
            return show(Apply(symbol, tuple(each[0] for each in individuals)))
        return f"{symbol.name}(…)"


class _UnclearRoleError(CellError):
    """A heading does not show whether its cells are facts or expected answers."""


def _asks_for(question: Question, term: Expr) -> bool:
    return question.claim == term or question.asks == ValueOf(term)


def inputs_of(theory: Theory) -> list[Symbol]:
    """What a case has to state: the symbols that the file uses and that no rule but a default concludes."""
    rules = (rule for premise in theory.premises if not premise.is_default for rule in premise.rules)
    concluded = {rule.subject.symbol for rule in rules if rule.subject and rule.head != negation(rule.subject)}
    used = set(symbols_in([*(premise.formula for premise in theory.premises), *theory.asked()])) - concluded
    return [each for each in theory.signature.symbols.values() if each in used and not _is_name(each)]


def _is_name(symbol: Symbol) -> bool:
    return symbol.kind == "member" or (
        symbol.kind == "const" and symbol.result.is_open and not symbol.result.is_extensible
    )


def new_header(theory: Theory) -> Iterator[str]:
    """The headings of a table with a column for each input, such as `id`, `weight` and `age(applicant)`."""
    yield "id"
    labels = {each.label.casefold() for each in theory.questions}
    for symbol in inputs_of(theory):
        if len(symbol.params) == 1 and symbol.params[0].is_extensible:
            yield written(symbol.name)
        elif all(sort.is_open or sort.size <= MAX_EXPANSION for sort in symbol.params):
            for args in islice(product(*map(theory.signature.individuals, symbol.params)), MAX_EXPANSION):
                heading = show(Apply(symbol, args))
                yield f"given {heading}" if heading.casefold() in labels else heading


def taken_for_granted(theory: Theory, questions: Sequence[Question], inputs: Sequence[Input]) -> Iterator[str]:
    """A sentence for each kind of input that has no column, and that therefore has one value in every case.

    Those are closed predicates and symbols with a default that no rule concludes, and on which the questions depend.
    Any other input stays open, so an answer that needs it is `unknown` and names it.
    """
    stated = [(each, rule) for question in questions for each in question.givens for rule in each.rules]
    stated += [(each, rule) for each in theory.premises for rule in each.rules]
    uses: dict[Symbol | None, list[Symbol]] = defaultdict(list)
    concluded, with_default = set(), set()
    for premise, rule in stated:
        symbol = rule.subject.symbol if rule.subject else None
        uses[symbol] += symbols_in([rule.condition, rule.head])
        if premise.is_default:
            with_default.add(symbol)
        elif not (rule.subject and rule.head == negation(rule.subject)):
            concluded.add(symbol)
    asked = (formula for each in questions for formula in (each.formula, *(option.formula for option in each.options)))
    uses[None] += symbols_in(filter(None, asked))
    needed = [symbol for symbol in reachable(uses, None) if symbol and symbol not in concluded]
    for symbols, one, several in (
        (
            [each for each in needed if each in theory.closed and each not in with_default],
            "it is false",
            "they are false",
        ),
        ([each for each in needed if each in with_default], "it takes its default", "they take their defaults"),
    ):
        if names := [name for symbol in symbols for name in _without_column(theory, symbol, inputs)]:
            more = f" or {len(names) - _MAX_NAMED:,} more" if names[_MAX_NAMED:] else ""
            taken = several if names[1:] else one
            yield f"The table has no column for {listed(names[:_MAX_NAMED], 'or')}{more}, so {taken} in every case."


def _without_column(theory: Theory, symbol: Symbol, inputs: Sequence[Input]) -> list[str]:
    own = {each.term: each for each in inputs if isinstance(each.term, Apply) and each.term.symbol == symbol}
    if not own:
        return [symbol.name]
    sizes = (len(theory.signature.constants(sort)) if sort.is_open else sort.size for sort in symbol.params)
    if any(each.list_sort for each in own.values()) or not 0 < math.prod(sizes) <= MAX_EXPANSION:
        return []
    terms = (Apply(symbol, args) for args in product(*map(theory.signature.individuals, symbol.params)))
    return [show(term) for term in terms if term not in own]


def _did_you_mean(name: str) -> str:
    return f"Did you mean `{name}`?" if name else ""
