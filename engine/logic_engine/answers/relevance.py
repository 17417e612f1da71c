"""Finds the facts about named individuals that could help to prove a goal, by working back from it.

This only narrows a search: it may name facts that are of no use, and a prover has the last word.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import product

from logic_checker import formulas
from logic_checker.built_ins import BuiltIn
from logic_checker.formulas import Apply, Bind, Expr, Op, Symbol, Truth, Var, negation, walk
from logic_checker.normal import outermost
from logic_checker.sorts import BOOL, Sort
from logic_grammar.syntax import Operator

Bindings = dict[Var, Expr]

_OPPOSITES: dict[Operator, Operator] = {"=": "!=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
# A larger closed sort is not tried member by member.
_MAX_MEMBERS = 12


class Relevance:
    """`forwards_only` leaves out reasoning from a false conclusion back to a rule's condition, as `rules` does."""

    def __init__(self, premises: Sequence[Expr], query: Expr, forwards_only: bool) -> None:
        self._forwards_only = forwards_only
        self._mentioning: dict[Symbol, list[Expr]] = defaultdict(list)
        for premise in premises:
            for symbol in formulas.symbols_in([premise]):
                self._mentioning[symbol].append(premise)
        self._named: dict[Sort, list[Expr]] = defaultdict(list)
        for symbol in dict.fromkeys([*formulas.symbols_in([query]), *self._mentioning]):
            if symbol.kind == "const":
                self._named[symbol.result].append(Apply(symbol))

    def facts_for(self, goal: Expr) -> Iterator[Expr]:
        """Yields facts that could help to prove the goal, nearest first. There may be repeats, and no end."""
        seen: set[Expr] = set()
        pending = deque(_literals(goal))
        while pending:
            if (wanted := pending.popleft()) in seen:
                continue
            seen.add(wanted)
            yield from self._stated(wanted)
            for subject in _subjects(wanted):
                for premise in self._mentioning[subject.symbol]:
                    for bindings, conditions in self._ways(premise, subject, _is_positive(wanted)):
                        pending += (each for part in conditions for each in _literals(_bound(part, bindings)))

    def unlikeliness(self, fact: Expr) -> int:
        """Ranks how unlikely a fact is to be a missing input.

        It is 2 if a rule concludes about it, 0 if premises only ever ask for it, and otherwise 1.
        """
        ranks = [0]
        for subject in _subjects(fact):
            for premise in self._mentioning[subject.symbol]:
                for conclusion, is_conditional in _conclusions(premise):
                    said = [each for each in _subjects(conclusion) if each.symbol == subject.symbol]
                    is_concluded = is_conditional and any(_match(each, subject, {}) for each in said)
                    ranks.append(2 if is_concluded else int(bool(said)))
        return max(ranks)

    def _ways(self, premise: Expr, subject: Apply, is_positive: bool) -> Iterator[tuple[Bindings, list[Expr]]]:
        """For each part of `premise` that could give what is wanted of `subject`, what must hold for it to apply."""
        if isinstance(premise, Op) and premise.op == "->" and self._forwards_only:
            for bindings, conditions in self._ways(premise.args[1], subject, is_positive):
                yield bindings, [premise.args[0], *conditions]
            return
        match premise := outermost(premise):
            case Op("and" | "or" as op, parts):
                for part in parts:
                    for bindings, conditions in self._ways(part, subject, is_positive):
                        others = [negation(other) for other in parts if other is not part and op == "or"]
                        yield bindings, conditions + others
            case Bind("forall" | "exists", _, body):
                yield from self._ways(body, subject, is_positive)
            case _ if subject.symbol.kind != "pred" or _is_positive(premise) == is_positive:
                for each in _subjects(premise):
                    if _match(each, subject, bindings := {}):
                        # What is known of one unknown value bears on the others that it is compared with.
                        yield bindings, [] if subject.symbol.kind == "pred" else [premise, negation(premise)]

    def _stated(self, literal: Expr) -> Iterator[Expr]:
        """Yields the literal as facts that a person would write: ground, and with each value that a term could have."""
        if isinstance(_atom(literal), Apply):
            yield from self._instances(literal)
        elif not self._forwards_only and _subjects(literal):
            yield from map(_without_not, self._instances(literal))
            for subject in _subjects(literal):
                values = self._terms(subject.symbol.result) if subject.symbol.result.is_closed else []
                yield from (Op("=", (term, value)) for term in self._instances(subject) for value in values)

    def _instances(self, expr: Expr) -> Iterator[Expr]:
        variables = sorted(formulas.free_variables(expr), key=lambda variable: variable.name)
        for terms in product(*(self._terms(variable.sort) for variable in variables)):
            yield formulas.substitute(expr, dict(zip(variables, terms, strict=True)))

    def _terms(self, sort: Sort) -> list[Expr]:
        if sort.is_closed:
            return formulas.members_of(sort) if sort.size <= _MAX_MEMBERS or not sort.is_integer else []
        return self._named[sort]


def _literals(formula: Expr) -> Iterator[Expr]:
    """The literals that could help to make it true. Quantifiers are dropped, so a variable stands for anything."""
    match formula := outermost(formula):
        case Op("and" | "or", parts):
            yield from (literal for part in parts for literal in _literals(part))
        case Bind("forall" | "exists", _, body):
            yield from _literals(body)
        case Truth():
            pass
        case _:
            yield formula
            # What a count counts may need to be true, or false.
            for atom in _subjects(formula):
                if atom.symbol.result == BOOL and atom != _atom(formula):
                    yield from (atom, negation(atom))


def _conclusions(premise: Expr, is_conditional: bool = False) -> Iterator[tuple[Expr, bool]]:
    """Yields each thing that a premise concludes, and whether it does so only under a condition."""
    match premise:
        case Bind("forall", _, body):
            yield from _conclusions(body, is_conditional)
        case Op("->", (_, conclusion)):
            yield from _conclusions(conclusion, True)
        case Op("<->", sides):
            yield from ((side, True) for side in sides if isinstance(_atom(side), Apply))
        case Op("and" | "or", parts):
            yield from (each for part in parts for each in _conclusions(part, is_conditional))
        case _:
            yield premise, is_conditional


def _atom(literal: Expr) -> Expr:
    return literal if _is_positive(literal) else negation(literal)


def _is_positive(literal: Expr) -> bool:
    return not (isinstance(literal, Op) and literal.op == "not")


def _subjects(literal: Expr) -> list[Apply]:
    """What a literal tells about: its atom, or else the unknown values that it compares."""
    if isinstance(atom := _atom(literal), Apply):
        return [atom]
    applied = [node for node in walk(atom) if isinstance(node, Apply) and node.symbol.kind != "member"]
    return [node for node in applied if node.args or not node.symbol.result.is_open] or applied


def _without_not(comparison: Expr) -> Expr:
    match comparison:
        case Op("not", (Op(op, sides),)) if not isinstance(op, BuiltIn) and op in _OPPOSITES:
            return Op(_OPPOSITES[op], sides)
    return comparison


def _match(pattern: Expr, wanted: Expr, bindings: Bindings) -> bool:
    """Whether they could be the same. Adds to `bindings` the terms that variables of `pattern` must then be."""
    if isinstance(pattern, Var):
        is_usable = not formulas.free_variables(wanted) and formulas.fits(wanted, pattern.sort) and _is_flat(wanted)
        return not is_usable or bindings.setdefault(pattern, wanted) == wanted
    if isinstance(pattern, Apply) and isinstance(wanted, Apply):
        pairs = zip(pattern.args, wanted.args, strict=True)
        return pattern.symbol == wanted.symbol and all(_match(inner, other, bindings) for inner, other in pairs)
    return isinstance(wanted, Var) or pattern == wanted


def _is_flat(term: Expr) -> bool:
    """Whether no argument is compound. Only such terms are bound, lest a rule about `f(x)` ask for ever deeper ones."""
    return not any(formulas.children(child) for child in formulas.children(term))


def _bound(formula: Expr, bindings: Bindings) -> Expr:
    return formulas.substitute(formula, bindings) if bindings else formula
