"""Tells from their conditions alone that two rules can never apply together, so that no solver need be asked.

A table of 200 price bands has 20,000 pairs of rules, and this clears all of them that do not overlap.
"""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from logic_checker import formulas
from logic_checker.formulas import Apply, Decimal, Expr, Number, Op, Var, conjuncts
from logic_checker.rules import Rule

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "="}


class _Values(NamedTuple):
    """The values that a term may have. A bound is a number, and 1 or -1 if that number itself is left out."""

    low: tuple[Fraction | float, int] = (-math.inf, 0)
    high: tuple[Fraction | float, int] = (math.inf, 0)
    # For a term of a listed sort, or for a formula.
    among: frozenset[str | bool] | None = None

    def meet(self, other: "_Values") -> "_Values":
        lists = [each for each in (self.among, other.among) if each is not None]
        among = frozenset.intersection(*lists) if lists else None
        return _Values(max(self.low, other.low), min(self.high, other.high), among)

    @property
    def is_empty(self) -> bool:
        return self.low > self.high or self.among == frozenset()


class Scope:
    """What a rule's condition plainly requires of some terms: `age >= 18 and Member` bounds `age` and `Member`.

    The rule's variables go by their places among the arguments of its subject, so that `age(p)` in one rule is the
    `age(x)` of another. Whatever else the condition says is left out, which can only make the scope wider.
    """

    def __init__(self, rule: Rule) -> None:
        args = rule.subject.args if rule.subject else ()
        places = [Var(f"`{index}", formulas.sort_of(arg).root) for index, arg in enumerate(args)]
        renaming = {arg: place for arg, place in zip(args, places, strict=True) if isinstance(arg, Var)}
        parts = [formulas.substitute(part, renaming) for part in conjuncts(rule.body)]
        parts += [Op("=", pair) for pair in zip(places, args, strict=True)]
        self._values: dict[Expr, _Values] = {}
        for part in parts:
            for term, values in _required(part) if formulas.free_variables(part) <= set(places) else ():
                self._values[term] = values.meet(self._values.get(term, values))

    def may_meet(self, other: "Scope") -> bool:
        """False only if the two rules cannot both apply to the same arguments."""
        theirs = other._values
        return not any(term in theirs and values.meet(theirs[term]).is_empty for term, values in self._values.items())


def _required(part: Expr) -> Iterator[tuple[Expr, _Values]]:
    """The term that one conjunct of a condition restricts, with the values that it allows, if that is plain."""
    match part:
        case Apply():
            yield part, _Values(among=frozenset([True]))
        case Op("not", (Apply() as atom,)):
            yield atom, _Values(among=frozenset([False]))
        case Op("=" | "in", (term, *members)) if all(map(_member, members)):
            yield term, _Values(among=frozenset(map(_member, members)))
        case Op(str(op), (term, Number(value) | Decimal(value))) if op in _MIRRORED:
            yield term, _compared(op, Fraction(value))
        case Op(str(op), (Number(value) | Decimal(value), term)) if op in _MIRRORED:
            yield term, _compared(_MIRRORED[op], Fraction(value))


def _member(term: Expr) -> str:
    """The name of a member of a listed sort, and nothing for any other term."""
    return term.symbol.name if isinstance(term, Apply) and term.symbol.kind == "member" else ""


def _compared(op: str, value: Fraction) -> _Values:
    if op == "=":
        return _Values((value, 0), (value, 0))
    return _Values(high=(value, -(op == "<"))) if op in ("<", "<=") else _Values(low=(value, int(op == ">")))
