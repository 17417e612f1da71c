"""Turns formulas into clauses: name the parts that would multiply, push negation inward, Skolemize, distribute."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, product
from typing import NamedTuple

from logic_checker import formulas
from logic_checker.formulas import Apply, Bind, Expr, Op, Symbol, Truth, Var, negation, sort_of, walk
from logic_checker.premises import Premise
from logic_checker.sorts import BOOL, INT, Sort
from logic_engine.kernel.plain import NotPlainError, is_value, plain, universe
from logic_engine.kernel.refutations import Introduction, Literals, RefutationStep, Rule

# A part of a formula gets a name where distributing it would give more clauses than this.
_MAX_DISTRIBUTED = 6
# Saying that values differ takes a clause for each pair.
_MAX_VALUES = 100
_BOTH = (False, True)


class _Sized(NamedTuple):
    formula: Expr
    # How many clauses say that it is false, and how many that it is true.
    clauses: tuple[float, float]


class Decomposer:
    """The clauses of some premises and of a goal's negation. New symbols avoid their names, and those in `taken`.

    Once `steps` has run, `gap` is empty if the clauses have a model only where the formulas do. Otherwise it says
    what they leave out; a refutation still counts then, but a search that ends without one shows nothing.
    """

    def __init__(self, premises: Sequence[Premise], goal: Expr, taken: Iterable[str] = ()) -> None:
        self.introductions: list[Introduction] = []
        self.defined: set[Symbol] = set()
        self.gap = ""
        self._premises = premises
        self._goal = goal
        self._taken = set(taken)
        self._terms: dict[tuple[bool, Expr], Apply] = {}
        self._counts = {"def": 0, "sk": 0}
        # The defining formula, by the literal whose first use calls for its clauses.
        self._unused: dict[tuple[Symbol, bool], Introduction] = {}

    def steps(self) -> Iterator[RefutationStep]:
        written = [self._goal, *(premise.formula for premise in self._premises)]
        self._taken.update(symbol.name for symbol in formulas.symbols_in(written))
        literals: list[Expr] = []
        assumed = (step for premise in self._premises for step in self.formula_steps(premise.formula, True, premise))
        for step in chain(assumed, self.formula_steps(self._goal, False, None)):
            literals += step.clause
            yield step
        yield from self.sort_steps(literals)

    def formula_steps(self, formula: Expr, value: bool, premise: Premise | None) -> Iterator[RefutationStep]:
        """The clauses that give `formula` the truth value `value`, with those of the definitions that they need."""
        subject = f"`{premise.label}`" if premise else "the goal"
        try:
            spelled = plain(formula)
            if any(isinstance(node, Bind) and node.variables[0].sort == INT for node in walk(spelled)):
                self.gap = self.gap or f"{subject} ranges over all integers"
            source = self._abbreviated(spelled, (value,)).formula
            clauses = self._clauses(source, value)
        except (NotPlainError, RecursionError) as error:
            self.gap = (
                self.gap or f"{subject} has {error if isinstance(error, NotPlainError) else 'too many variables'}"
            )
            return
        pending: list[tuple[Rule, Expr, list[Literals]]] = [("premise" if premise else "negated goal", source, clauses)]
        for rule, source, clauses in pending:
            for clause in clauses:
                yield RefutationStep(clause, rule, premise=premise, source=source)
                pending += self._definitions_for(clause)

    def _definitions_for(self, clause: Literals) -> Iterator[tuple[Rule, Expr, list[Literals]]]:
        """The clauses that define the new predicates in `clause`, unless they were given before.

        A defined predicate is tied to its formula only in the direction in which a clause uses it.
        """
        for literal in clause:
            is_positive, atom = signed(literal)
            if isinstance(atom, Apply) and (definition := self._unused.pop((atom.symbol, is_positive), None)):
                term, formula = definition
                guard = negation(term) if is_positive else term
                yield (
                    "definition",
                    Op("<->", definition),
                    _distributed([[(guard,)], self._clauses(formula, is_positive)]),
                )

    def _abbreviated(self, formula: Expr, values: Sequence[bool]) -> _Sized:
        """The formula with a new predicate for each part that would give too many clauses, and its clause counts.

        `values` are the truth values for which the formula's clauses will be wanted.
        """
        match formula:
            case Op("not", (inner,)):
                part = self._abbreviated(inner, [not value for value in values])
                return _Sized(Op("not", (part.formula,)), (part.clauses[True], part.clauses[False]))
            case Bind(op, variables, body):
                part = self._abbreviated(body, values)
                return _Sized(Bind(op, variables, part.formula), part.clauses)
            case Op("and" | "or" as op, args):
                parts = [self._abbreviated(arg, values) for arg in args]
                multiplied = op == "or"
                if multiplied in values:
                    self._name_largest(parts, multiplied)
                sizes = math.prod(p.clauses[multiplied] for p in parts), sum(p.clauses[not multiplied] for p in parts)
                return _Sized(Op(op, tuple([part.formula for part in parts])), sizes[::-1] if multiplied else sizes)
            case Op("<->", args):
                parts = [self._abbreviated(arg, _BOTH) for arg in args]
                for index in sorted((0, 1), key=lambda index: -sum(parts[index].clauses)):
                    if max(_equivalence_sizes(*parts)) > _MAX_DISTRIBUTED and sum(parts[index].clauses) > 2:
                        parts[index] = self._named(parts[index].formula)
                return _Sized(Op("<->", tuple([part.formula for part in parts])), _equivalence_sizes(*parts))
        return _Sized(formula, (1.0, 1.0))

    def _name_largest(self, parts: list[_Sized], value: bool) -> None:
        """Replaces the largest of `parts` by new predicates, in place, so that distributing them gives few clauses."""
        size = 1.0
        for index in sorted(range(len(parts)), key=lambda index: parts[index].clauses[value]):
            if size * parts[index].clauses[value] > _MAX_DISTRIBUTED:
                parts[index] = self._named(parts[index].formula)
            size *= parts[index].clauses[value]

    def _named(self, formula: Expr) -> _Sized:
        return _Sized(self._introduced(formula, BOOL), (1.0, 1.0))

    def _introduced(self, formula: Expr, sort: Sort) -> Apply:
        """The term of a new symbol: a predicate that stands for `formula` if `sort` is `BOOL`, or else a Skolem term.

        The symbol is added to `introductions`. The same formula gets the same symbol wherever it stands.
        """
        is_definition = sort == BOOL
        if term := self._terms.get((is_definition, formula)):
            return term
        stem = "def" if is_definition else "sk"
        self._counts[stem] += 1
        name = formulas.fresh_name(f"{stem}{self._counts[stem]}", self._taken)
        args = tuple(sorted(formulas.free_variables(formula), key=lambda variable: variable.name))
        params = tuple(variable.sort for variable in args)
        gloss = "" if is_definition or args else f"the {sort.name.lower()} {name}"
        symbol = Symbol("pred" if is_definition else "func" if args else "const", name, params, sort, gloss)
        term = self._terms[is_definition, formula] = Apply(symbol, args)
        self.introductions.append(introduction := Introduction(term, formula))
        if is_definition:
            self.defined.add(symbol)
            self._unused.update({(symbol, value): introduction for value in _BOTH})
        return term

    def _clauses(self, formula: Expr, value: bool) -> list[Literals]:
        """The clauses that say that `formula` has the truth value `value`."""
        match formula:
            case Truth(constant):
                return [] if constant == value else [()]
            case Op("not", (inner,)):
                return self._clauses(inner, not value)
            case Op("and" | "or" as op, args):
                parts = [self._clauses(arg, value) for arg in args]
                return list(dict.fromkeys(chain(*parts))) if (op == "and") == value else _distributed(parts)
            case Op("<->", (left, right)):
                ways = ((False, value), (True, not value))
                return [c for a, b in ways for c in _distributed([self._clauses(left, a), self._clauses(right, b)])]
            case Bind(op, (variable,), body):
                if (op == "exists") == value:
                    body = formulas.substitute(body, {variable: self._introduced(formula, variable.sort)})
                return self._clauses(body, value)
        return [(formula if value else negation(formula),)]

    def sort_steps(self, literals: Sequence[Expr]) -> Iterator[RefutationStep]:
        """The axioms of the sorts in `literals`: a term of a closed sort is one of its members, and values differ.

        That values differ matters only beside an equation, so it is said only for sorts that have one.
        """
        equated = {
            universe(sort_of(each.args[0])): None for each in literals if isinstance(each, Op) and each.op == "="
        }
        values = dict.fromkeys(node for literal in literals for node in walk(literal) if is_value(node))
        for symbol in formulas.symbols_in(literals):
            if (
                symbol.kind != "member"
                and symbol.result.is_closed
                and self._is_small(symbol.result, symbol.result.size)
            ):
                term = Apply(symbol, tuple(Var(f"x{n}", universe(sort)) for n, sort in enumerate(symbol.params, 1)))
                members = formulas.members_of(symbol.result)
                yield RefutationStep(tuple(Op("=", (term, member)) for member in members), "sort")
                equated[universe(symbol.result)] = None
                values.update(dict.fromkeys(members))
        for sort in equated:
            alike = formulas.members_of(sort) or [value for value in values if sort_of(value) == sort]
            if self._is_small(sort, len(alike)):
                yield from (RefutationStep((negation(Op("=", pair)),), "sort") for pair in combinations(alike, 2))

    def _is_small(self, sort: Sort, values: int) -> bool:
        """Whether a sort has few enough values to write axioms for. If not, `gap` says so."""
        if values > _MAX_VALUES:
            self.gap = self.gap or f"`{sort.name}` has more than {_MAX_VALUES} values"
        return values <= _MAX_VALUES


def signed(literal: Expr) -> tuple[bool, Expr]:
    """Whether a literal is positive, and its atom."""
    return (False, literal.args[0]) if isinstance(literal, Op) and literal.op == "not" else (True, literal)


def _equivalence_sizes(left: _Sized, right: _Sized) -> tuple[float, float]:
    (left_false, left_true), (right_false, right_true) = left.clauses, right.clauses
    return left_false * right_false + left_true * right_true, left_false * right_true + left_true * right_false


def _distributed(alternatives: Sequence[Sequence[Literals]]) -> list[Literals]:
    """The clauses of a disjunction, from those of its parts, without the ones that are always true."""
    joined = (dict.fromkeys(chain(*choice)) for choice in product(*alternatives))
    return [tuple(clause) for clause in joined if not any(negation(literal) in clause for literal in clause)]
