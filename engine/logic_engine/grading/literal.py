"""Reads what is said word for word: a formula, or a symbol's gloss at some names."""

import re
from collections.abc import Iterator
from itertools import islice, product
from typing import Literal

from logic_checker.arithmetic import negative
from logic_checker.checker import Checked
from logic_checker.codes import CODES
from logic_checker.formulas import Apply, Expr, Number, Op, Symbol, children, negation, sort_of, symbols_in
from logic_checker.semantics import CLASSICAL
from logic_checker.sorts import Sort
from logic_checker.statements import check_statement
from logic_engine.words.names import spoken_words
from logic_engine.words.readback import clause, has_words
from logic_engine.words.templates import filled, negated, template_of
from logic_grammar import syntax
from logic_grammar.parser import parse_formula

_MAX_INSTANCES = 2_000
_COMPARISONS: dict[str, Literal["=", "!=", "<", "<=", ">", ">="]] = {
    "is not less than": ">=", "is not greater than": "<=", "is less than": "<", "is greater than": ">",
    "is at most": "<=", "is at least": ">=", "is not among": "!=", "is among": "=", "is neither": "!=", "is not": "!=",
    "is before": "<", "is on or before": "<=", "is after": ">", "is on or after": ">=",
    "is": "=", "=": "=", "≠": "!=",
}  # fmt: skip
_COMPARED = re.compile(rf"(.+?) ({'|'.join(_COMPARISONS)}) (?:either |one of )?(.+)")
_ARITHMETIC = re.compile(r"absolute value of \( (?P<inner>.+) \)|(?P<first>.+) (?P<sign>plus|minus) (?P<second>.+)")
SERIES = re.compile(r",? (?:and|n?or) |, ?")


def plain(text: str) -> str:
    """A key for comparing wordings: the text in lower case, without articles, quotes or full stops."""
    words = re.findall(r"-?\d+(?:\.\d+|st|nd|rd|th)?|\w+|'s\b|[^\w\s.\"“”`]", text.lower().replace("’", "'"))
    return " ".join(word for word in words if word not in ("the", "a", "an") or len(words) == 1).replace(" ,", ",")


def typed(text: str, checked: Checked) -> Expr | None:
    """Parses and checks `text` as a formula in the file's names. It returns `None` if there is an error."""
    if isinstance(formula := parse_formula(text), syntax.Broken):
        return None
    plan = syntax.Plan(syntax.Name("p"), syntax.Name("q"), (syntax.Step(syntax.Name("s"), formula),))
    result = check_statement(plan, checked.declared, CLASSICAL)
    return (
        None if any(CODES[each.code].is_static_error for each in result.findings) else result.formulas.get(formula.span)
    )


class Glosses:
    """Looks up English word for word, in tables made by reading back each symbol at the file's individuals.

    The opposite of reading a formula back, for literals and for comparisons of values.
    """

    def __init__(self, checked: Checked) -> None:
        self._signature = signature = checked.signature
        self._literals: dict[str, Expr] = {}
        self.terms: dict[str, Expr] = {}
        for symbol in signature.symbols.values():
            for applied in islice(self._instances(symbol), _MAX_INSTANCES):
                if symbol.kind == "pred" and has_words(applied):
                    self._literals |= {plain(clause(each)): each for each in (applied, negation(applied))}
                elif symbol.kind != "pred" and has_words(same := Op("=", (applied, applied))):
                    # Only a formula can be read back, so the term's words are the first half of "T is T".
                    words = plain(clause(same))
                    self.terms.setdefault(words[: (len(words) - len(" is ")) // 2], applied)
            if symbol.kind == "func" and len(symbol.params) == 1 and not symbol.result.is_number:
                self._literals |= dict(islice(self._as_a_verb(symbol), _MAX_INSTANCES))
            if symbol.kind in ("const", "member"):
                for name in filter(None, (" ".join(spoken_words(symbol.name)), symbol.gloss)):
                    self.terms.setdefault(plain(name), Apply(symbol))

    def _instances(self, symbol: Symbol) -> Iterator[Expr]:
        if all(sort.is_open or sort.size <= _MAX_INSTANCES for sort in symbol.params):
            domains = [[*self._signature.individuals(sort), *self._unknowns(sort)] for sort in symbol.params]
            yield from (Apply(symbol, args) for args in product(*domains))

    def _as_a_verb(self, symbol: Symbol) -> Iterator[tuple[str, Expr]]:
        """Yields wordings with a function's name as the verb: "the cook was at the pub" for `was_at(cook) = pub`."""
        template = " ".join(["{1}", *spoken_words(symbol.name), "{2}"])
        if denial := negated(template):
            for applied, value in product(self._instances(symbol), self._signature.individuals(symbol.result)):
                names = [template_of(each.symbol) for each in (*children(applied), value) if isinstance(each, Apply)]
                yield plain(filled(template, names)), Op("=", (applied, value))
                yield plain(filled(denial, names)), Op("!=", (applied, value))

    def _unknowns(self, sort: Sort) -> list[Expr]:
        """The constants of a closed sort, whose values are not known."""
        symbols = self._signature.symbols.values()
        return [
            Apply(each) for each in symbols if each.kind == "const" and each.result == sort and each.result.is_closed
        ]

    def read(self, text: str) -> Expr | None:
        words = plain(text)
        if literal := self._literals.get(words):
            return literal
        if not (compared := _COMPARED.fullmatch(words)) or not (left := self._term(compared[1])):
            return None
        op, others = _COMPARISONS[compared[2]], [self._term(each) for each in SERIES.split(compared[3])]
        values = [each for each in others if each and _are_comparable(left, each, op)]
        if (
            not symbols_in([left])
            or len(values) != len(others)
            or (values[1:] and (op not in ("=", "!=") or _is_joint(compared)))
        ):
            return None
        if not values[1:]:
            return Op(op, (left, values[0]))
        return Op("in", (left, *values)) if op == "=" else negation(Op("in", (left, *values)))

    def _term(self, words: str) -> Expr | None:
        if re.fullmatch(r"-?[0-9]{1,18}", words):
            return Number(int(words))
        if words in self.terms or not (built := _ARITHMETIC.fullmatch(words)):
            return self.terms.get(words)
        parts = [self._term(each) for each in (built["inner"], built["first"], built["second"]) if each]
        if not all(part and sort_of(part).is_number for part in parts):
            return None
        first, *rest = filter(None, parts)
        return (
            Op("+", (first, rest[0] if built["sign"] == "plus" else negative(rest[0]))) if rest else Op("abs", (first,))
        )


def _is_joint(compared: re.Match[str]) -> bool:
    """Whether the values are joined by "and", as in "is 1 and 2", and so are no alternatives."""
    return "among" not in compared[2] and not re.search(r"\bn?or\b", compared[3])


def _are_comparable(left: Expr, right: Expr, op: str) -> bool:
    ours, theirs = sort_of(left), sort_of(right)
    return (ours.is_number and theirs.is_number) or (op in ("=", "!=") and ours.root == theirs.root)
