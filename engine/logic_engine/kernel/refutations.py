"""Checks a refutation, from the premises as they were written down to the empty clause.

Every step is checked in the same way: suppose that its clause is false, and see that something known is false too.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from logic_checker.formulas import (
    Apply,
    Bind,
    Expr,
    Number,
    Op,
    Truth,
    Var,
    children,
    free_variables,
    member_term,
    negation,
    sort_of,
    substitute,
    symbols_in,
    walk,
    with_children,
)
from logic_checker.premises import Premise
from logic_checker.sorts import BOOL, Sort
from logic_engine.kernel import InvalidProofError, require
from logic_engine.kernel.plain import is_value, plain, universe

Rule = Literal[
    "premise", "negated goal", "definition", "sort",
    "resolution", "factoring", "reflexivity", "paramodulation", "equality factoring",
]  # fmt: skip
# A disjunction of literals, for all values of its variables.
Literals = tuple[Expr, ...]


class Introduction(NamedTuple):
    """A new symbol, applied to the free variables of `formula`.

    A predicate stands for the formula. A function (Skolem's) picks an example for it if it is an `exists`, and a
    counterexample if it is a `forall`, wherever there is one. Neither says anything about the other symbols.
    """

    term: Apply
    formula: Expr


@dataclass(frozen=True, slots=True)
class RefutationStep:
    """`parents` are indexes of earlier steps, each with its substitution.

    A clause of a premise, of the negated goal or of a definition has that formula as its `source`, made plain and
    with defined predicates in place of some parts.
    """

    clause: Literals
    rule: Rule
    parents: tuple[int, ...] = ()
    substitutions: tuple[Mapping[Var, Expr], ...] = ()
    premise: Premise | None = None
    source: Expr | None = None


class Refutation(NamedTuple):
    introductions: Sequence[Introduction]
    steps: Sequence[RefutationStep]


def check_refutation(refutation: Refutation, premises: Sequence[Premise], goal: Expr) -> None:
    """Raises `InvalidProofError` unless this shows that `goal` follows from `premises`."""
    steps = refutation.steps
    require(steps and not steps[-1].clause, "it does not end in the empty clause")
    sources = _Sources(refutation.introductions, premises, goal)
    for index, step in enumerate(steps):
        require(all(map(_is_literal, step.clause)), f"step {index + 1} is not a well-sorted clause")
        require(all(0 <= parent < index for parent in step.parents), f"step {index + 1} cites no earlier step")
        require(len(step.parents) == len(step.substitutions), f"step {index + 1} lacks a substitution")
        false = _both_ways(step.clause)
        # What is left of each parent's instance. One of these literals has to be true.
        left = [
            [literal for literal in _instance(steps[parent].clause, values) if not _is_false(literal, false)]
            for parent, values in zip(step.parents, step.substitutions, strict=True)
        ]
        is_valid = _is_inference(step.rule, left, false) if left else sources.give(step, false)
        require(is_valid, f"step {index + 1} does not follow by {step.rule}")


def _is_inference(rule: Rule, left: Sequence[Sequence[Expr]], false: set[Expr]) -> bool:
    """Whether it is impossible by `rule` that each list in `left` has a true literal, while those in `false` fail."""
    match rule, left:
        case "factoring" | "reflexivity", [rest]:
            return not rest
        case "resolution", [first, second]:
            return all(negation(one) in _both_ways([other]) for one in first for other in second)
        case "paramodulation", [equations, rest]:
            return all(_equation_falsifies(equation, rest, false) for equation in equations)
        case "equality factoring", [rest]:
            return not rest or any(_equation_falsifies(negation(literal), rest, false) for literal in false)
    return False


def _equation_falsifies(equation: Expr, literals: Sequence[Expr], false: set[Expr]) -> bool:
    """Whether rewriting by the equation, in one of its directions, shows each of `literals` to be false."""
    if not (isinstance(equation, Op) and equation.op == "="):
        return False
    for old, new in (equation.args, equation.args[::-1]):
        rewritten = {_rewritten(literal, old, new) for literal in false}
        if all(_is_false(_rewritten(literal, old, new), rewritten) for literal in literals):
            return True
    return False


def _rewritten(expr: Expr, old: Expr, new: Expr) -> Expr:
    expr = with_children(expr, [_rewritten(child, old, new) for child in children(expr)])
    return new if expr == old else expr


def _instance(clause: Literals, values: Mapping[Var, Expr]) -> list[Expr]:
    require(all(_is_term(term, variable.sort) for variable, term in values.items()), "a substitution mixes sorts")
    return [substitute(literal, values) for literal in clause]


def _both_ways(literals: Iterable[Expr]) -> set[Expr]:
    """The literals, with each equation also turned around."""
    found = set(literals)
    for literal in list(found):
        match literal:
            case Op("=", sides):
                found.add(Op("=", sides[::-1]))
            case Op("not", (Op("=", sides),)):
                found.add(negation(Op("=", sides[::-1])))
    return found


def _is_false(literal: Expr, false: set[Expr]) -> bool:
    match literal:
        case Op("not", (Op("=", (left, right)),)) if left == right:
            return True
    return literal in false


def _is_literal(literal: Expr) -> bool:
    match literal.args[0] if isinstance(literal, Op) and literal.op == "not" else literal:
        case Op("=", (left, right)):
            return sort_of(left) != BOOL and _is_term(left, sort_of(left)) and _is_term(right, sort_of(left))
        case atom:
            return isinstance(atom, Apply) and _is_term(atom, BOOL)


def _is_term(term: Expr, sort: Sort) -> bool:
    if isinstance(term, Apply):
        params = term.symbol.params
        fits = len(term.args) == len(params) and all(map(_is_term, term.args, params))
        return fits and universe(term.symbol.result) == universe(sort)
    return isinstance(term, Var | Number) and sort_of(term) == universe(sort)


class _Sources:
    """Checks the clauses that have no parents, and so the decomposer's work."""

    def __init__(self, introductions: Sequence[Introduction], premises: Sequence[Premise], goal: Expr) -> None:
        self._premises = set(premises)
        self._goal = goal
        self._definitions: dict[Expr, Expr] = {}
        self._witnesses: dict[Expr, Expr] = {}
        # By the identity of formulas that are kept alive elsewhere, since hashing a large one is slow.
        self._opened: dict[int, Expr] = {}
        self._faithful: set[tuple[int, int]] = set()
        used = set(symbols_in([goal, *(premise.formula for premise in premises)]))
        for term, formula in introductions:
            used.update(symbols_in([formula]))
            require(term.symbol not in used and not is_value(term), f"`{term.symbol.name}` is not new")
            used.add(term.symbol)
            self._introduce(term, formula)

    def _introduce(self, term: Apply, formula: Expr) -> None:
        name = term.symbol.name
        require(set(term.args) == free_variables(formula), f"`{name}` has the wrong arguments")
        bound = [v for node in walk(formula) if isinstance(node, Bind) for v in node.variables]
        require(len({*bound, *term.args}) == len(bound) + len(term.args), f"`{name}` has a variable twice")
        require(all(v.sort == universe(v.sort) for v in bound), f"`{name}` has a variable of a narrow sort")
        match formula:
            case _ if term.symbol.result == BOOL:
                self._definitions[term] = formula
            case Bind("forall" | "exists", (variable,)) if variable.sort == term.symbol.result:
                self._witnesses[formula] = term
            case _:
                raise InvalidProofError(f"`{name}` is a witness for no quantifier")

    def give(self, step: RefutationStep, false: set[Expr]) -> bool:
        """Whether the step's clause follows from its source. `false` has the clause's literals."""
        match step.rule, step.source:
            case "sort", _:
                return any(_is_about_sorts(literal, false) for literal in step.clause)
            case "definition", Op("<->", (atom, formula)) as source if self._definitions.get(atom) == formula:
                return self._has(False, source, false)
            case "premise", source if source and step.premise and step.premise in self._premises:
                return self._stands_for(source, step.premise.formula) and self._has(False, source, false)
            case "negated goal", source if source:
                return self._stands_for(source, self._goal) and self._has(True, source, false)
        return False

    def _stands_for(self, source: Expr, written: Expr) -> bool:
        """Whether `source`, with its defined predicates unfolded, is the plain form of `written`."""
        if (key := (id(source), id(written))) not in self._faithful and self._unfolded(source) == plain(written):
            self._faithful.add(key)
        return key in self._faithful

    def _unfolded(self, formula: Expr) -> Expr:
        if isinstance(formula, Apply):
            return self._unfolded(self._definitions[formula]) if formula in self._definitions else formula
        return with_children(formula, [self._unfolded(child) for child in children(formula)])

    def _has(self, value: bool, formula: Expr, false: set[Expr]) -> bool:
        """Whether `formula` must have the truth value `value` when the literals in `false` are false."""
        match formula:
            case Truth(constant):
                return constant == value
            case Op("not", (inner,)):
                return self._has(not value, inner, false)
            case Op("and" | "or" as op, parts):
                return (all if (op == "and") == value else any)(self._has(value, part, false) for part in parts)
            case Op("<->", (left, right)):
                ways = ((True, value), (False, not value))
                return any(self._has(one, left, false) and self._has(other, right, false) for one, other in ways)
            case Bind("forall" | "exists" as op, _, body) if (op == "exists") == value:
                # One case settles it: the value that the variable has in the clause.
                return self._has(value, body, false)
            case Bind():
                return self._has(value, self._at_witness(formula), false)
        return _is_false(negation(formula) if value else formula, false)

    def _at_witness(self, bind: Bind) -> Expr:
        """The body of `bind` at its Skolem witness, which has the same truth value as `bind`.

        If the proof names no witness, the result is a placeholder that no clause makes true or false.
        """
        if id(bind) not in self._opened:
            witness = self._witnesses.get(bind)
            self._opened[id(bind)] = substitute(bind.body, {bind.variables[0]: witness}) if witness else Var("", BOOL)
        return self._opened[id(bind)]


def _is_about_sorts(literal: Expr, false: set[Expr]) -> bool:
    """Whether the clause in `false` says that two values differ, or that a term is one of its sort's members."""
    match literal:
        case Op("not", (Op("=", (left, right)),)):
            return is_value(left) and is_value(right) and left != right
        case Op("=", (term, _)) if (sort := sort_of(term)).is_closed:
            return all(Op("=", (term, member_term(sort, member))) in false for member in sort.members or ())
    return False
