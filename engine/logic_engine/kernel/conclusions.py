"""Checks a forward proof: facts, and then what each rule makes of them.

A line is what a rule concludes where earlier lines meet its condition and its guards. Or it denies atoms of closed
predicates, where every rule for them fails once they are all taken to be false: so a loop supports nothing.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import NamedTuple, NoReturn

from logic_checker.formulas import (
    Apply,
    Bind,
    Expr,
    Op,
    Var,
    conjuncts,
    fits,
    free_variables,
    is_name,
    negation,
    sort_of,
)
from logic_checker.premises import Premise
from logic_checker.program import Program
from logic_checker.sorts import BOOL, Sort
from logic_engine.kernel import require
from logic_engine.kernel.situations import Exact, Situation, UnboundedError
from logic_engine.runtime.budget import Budget

Bound = Mapping[str, Exact]


class Link(NamedTuple):
    """A line of the proof: `premise` gives `formula` from the lines at `parents`, its variables so substituted."""

    formula: Expr
    premise: Premise
    parents: tuple[int, ...]
    substitution: Mapping[Var, Expr]


class UnsettledError(Exception):
    """What is known gives the formula or the term no value."""


def _unsettled(*_: object) -> NoReturn:
    raise UnsettledError


class Knowledge(Situation):
    """What follows from the values that `known` gives to terms and atoms. `used` lists those that were needed."""

    def __init__(self, program: Program, known: Callable[[Expr], Exact | None], budget: Budget) -> None:
        theory = program.theory
        super().__init__(lambda sort: [each.name for each in theory.signature.constants(sort)], _unsettled, budget)
        self.used: list[Expr] = []
        self._theory = theory
        self._named_sorts = program.named_sorts
        self._known = known

    def truth(self, formula: Expr, bound: Bound) -> bool | None:
        """The formula's truth value, or `None` if what is known does not settle it. Then nothing is added to `used`."""
        start = len(self.used)
        try:
            return bool(self.value(formula, bound))
        except (UnsettledError, UnboundedError):
            del self.used[start:]
            return None

    def literal(self, term: Expr) -> Expr:
        """The value of a term with no variables, written as a number, a date or a name."""
        return self._theory.signature.term(sort_of(term), self.value(term, {}))

    def value(self, expr: Expr, bound: Bound) -> Exact:
        self._budget.check()
        match expr:
            case Apply(symbol):
                return symbol.name if is_name(expr) else self._looked_up(self._ground(expr, bound))
            case Op("and" | "or" as op, parts):
                return self._decided(op == "or", ((part, bound) for part in parts), is_all=True)
            case Op("->", (condition, outcome)):
                return self.value(Op("or", (negation(condition), outcome)), bound)
            case Bind("forall" | "exists" as op, variables, body):
                rows = product(*(self.domain(variable.sort) for variable in variables))
                cases = ((body, {**bound, **{v.name: x for v, x in zip(variables, row, strict=True)}}) for row in rows)
                return self._decided(op == "exists", cases, all(self._is_listed(each.sort) for each in variables))
            case Op("=" | "!=" | "in" | "distinct", terms) if self._may_coincide(sort_of(terms[0])):
                if len({self.value(term, bound) for term in terms}) > 1:
                    raise UnsettledError
            case Op() if sort_of(expr) != BOOL and not free_variables(expr) and self._known(expr) is not None:
                return self._looked_up(expr)
        return super().value(expr, bound)

    def stated(self, head: Expr, bound: Bound) -> tuple[Expr, Exact]:
        """The atom or the term that a conclusion is about, and the value that it gives it."""
        match head:
            case Apply():
                return self._ground(head, bound), True
            case Op("not", (Apply() as atom,)):
                return self._ground(atom, bound), False
            case Op("=", (Apply() as term, value)) if not is_name(term):
                return self._ground(term, bound), self.value(value, bound)
            case Op("=", (Op() as term, value)) if not free_variables(term):
                return term, self.value(value, bound)
        raise UnsettledError

    def _ground(self, applied: Apply, bound: Bound) -> Apply:
        values = [self.value(arg, bound) for arg in applied.args]
        return Apply(applied.symbol, tuple(map(self._theory.signature.term, applied.symbol.params, values)))

    def _looked_up(self, term: Expr) -> Exact:
        if (value := self._known(term)) is None:
            raise UnsettledError
        self.used.append(term)
        return value

    def _decided(self, decisive: bool, cases: Iterable[tuple[Expr, Bound]], is_all: bool) -> bool:
        """The value of an `or` of the cases if `decisive` is true, and else of an `and`. Raises `UnsettledError`.

        `is_all` says that there are no other cases. If one case decides it, only what that one needed stays in `used`.
        """
        start = len(self.used)
        for formula, bound in cases:
            before = len(self.used)
            if (truth := self.truth(formula, bound)) is decisive:
                del self.used[start:before]
                return decisive
            is_all &= truth is not None
        return not decisive if is_all else _unsettled()

    def _is_listed(self, sort: Sort) -> bool:
        """Whether the named individuals are all that there are. Only under `rules` can a sort have none."""
        semantics = self._theory.semantics
        return sort.is_closed or (semantics.names_everyone and (semantics.fires_forwards or bool(self.domain(sort))))

    def _may_coincide(self, sort: Sort) -> bool:
        return sort.is_open and sort not in self._named_sorts


def conditions_for(atom: Apply, program: Program) -> Iterator[Expr]:
    """For each rule that concludes the atom's predicate, the condition under which it concludes this atom."""
    return (rule.applies_to(atom.args) for _, rule in program.supports[atom.symbol])


def check_conclusions(links: Sequence[Link], program: Program, goal: Expr, budget: Budget) -> None:
    """Raises `InvalidProofError` unless this shows that `goal` follows from `program`."""
    given = {premise.label: premise for premise in program.premises}
    nothing = Knowledge(program, lambda _: None, budget)
    lines: list[dict[Expr, Exact]] = []
    for index, link in enumerate(links):
        require(all(0 <= parent < index for parent in link.parents), f"line {index + 1} cites no earlier line")
        facts = {term: value for parent in link.parents for term, value in lines[parent].items()}
        try:
            lines.append(line := dict(nothing.stated(part, {}) for part in conjuncts(link.formula)))
            if link.premise.closes:
                is_valid = _is_unsupported(line, program, Knowledge(program, (facts | line).get, budget))
            else:
                is_valid = given.get(link.premise.label) == link.premise and _is_concluded(
                    line, link, Knowledge(program, facts.get, budget)
                )
        except (UnsettledError, UnboundedError):
            is_valid = False
        require(is_valid, f"line {index + 1} does not follow by {link.premise.label}")
    everything = {term: value for line in lines for term, value in line.items()}
    require(Knowledge(program, everything.get, budget).truth(goal, {}), "the lines do not give the goal")


def _is_unsupported(line: Mapping[Expr, Exact], program: Program, knowledge: Knowledge) -> bool:
    """Whether the line only denies closed atoms, and the condition of every rule for them is false."""
    return all(
        isinstance(atom, Apply)
        and atom.symbol in program.closed
        and value is False
        and all(knowledge.truth(condition, {}) is False for condition in conditions_for(atom, program))
        for atom, value in line.items()
    )


def _is_concluded(line: Mapping[Expr, Exact], link: Link, knowledge: Knowledge) -> bool:
    """Whether all that the line states is concluded by instances of its premise's rules whose conditions hold."""
    values = link.substitution
    bound = {variable.name: knowledge.value(term, {}) for variable, term in values.items()}
    concluded = []
    for rule in link.premise.rules:
        is_instance = all(each in values and _is_one_of(values[each], each.sort) for each in rule.variables)
        if is_instance and knowledge.truth(rule.condition, bound):
            with suppress(UnsettledError):
                concluded.append(knowledge.stated(rule.head, bound))
    return all(each in concluded for each in line.items())


def _is_one_of(term: Expr, sort: Sort) -> bool:
    """A term that is not written as a member could lie outside a range."""
    return fits(term, sort) and (is_name(term) or not sort.is_closed)
