"""Compiles the body of a rule into joins over indexed facts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple

from logic_checker.formulas import Apply, Bind, Expr, Number, Op, Var, is_name
from logic_checker.normal import outermost
from logic_checker.premises import Premise
from logic_checker.rules import Rule
from logic_checker.sorts import Sort
from logic_engine.evidence.results import Value

# A predicate's name and a sign: `not P` is a relation of its own.
Relation = tuple[str, bool]
Row = tuple[Any, ...]

# Past these sizes, parts of a body are tested one binding at a time instead of being joined.
_MAX_ALTERNATIVES = 32
_MAX_SPLIT_DEPTH = 4
_MAX_JOINED = 12


class Pattern(NamedTuple):
    """A literal whose arguments are slots. A slot holds a variable's value, or a constant from the start."""

    relation: Relation
    slots: tuple[int, ...]


class Test(NamedTuple):
    """A part of a rule that is evaluated for each binding, not joined. `scope` gives each variable's slot."""

    formula: Expr
    scope: Mapping[str, int]


class Conjunction(NamedTuple):
    """One way in which a body can hold."""

    patterns: tuple[Pattern, ...] = ()
    tests: tuple[Test, ...] = ()
    variables: tuple[int, ...] = ()


@dataclass(slots=True)
class Clause:
    """A rule, compiled for one way in which its body can hold. A *slot* is an index into a list of values."""

    premise: Premise
    body: Conjunction
    head: Pattern
    # What each slot starts with: a constant, or `None` for a variable.
    slots: Sequence[Value | None]
    sorts: Mapping[int, Sort]
    # The slots of the head's arguments that have to be worked out, each with its term.
    computed: Sequence[tuple[int, Test]]


class Probe(NamedTuple):
    """A step of a join: find the rows whose `known` columns have the values of `known_slots`, and bind the rest."""

    relation: Relation
    known: tuple[int, ...]
    known_slots: tuple[int, ...]
    # Pairs of a column and the slot that takes its value.
    binds: tuple[tuple[int, int], ...]
    # Columns that must equal a slot that this same probe binds, as in `P(x, x)`.
    repeats: tuple[tuple[int, int], ...]


def picker(positions: Sequence[int]) -> Callable[[Sequence[Any]], Row]:
    """Like `itemgetter`, but the result is always a tuple."""
    if len(positions) == 1:
        only = positions[0]
        return lambda values: (values[only],)
    return itemgetter(*positions) if positions else lambda values: ()


def as_literal(formula: Expr) -> tuple[Relation, tuple[Expr, ...]] | None:
    match formula:
        case Apply(symbol, args):
            return (symbol.name, True), args
        case Op("not", (Apply(symbol, args),)):
            return (symbol.name, False), args
    return None


def constant_value(term: Expr) -> Value:
    assert isinstance(term, Apply | Number), "the checker lets only variables and constants into rules"
    return term.symbol.name if isinstance(term, Apply) else term.value


def clauses(premise: Premise, rule: Rule, is_joined: Callable[[Expr], bool]) -> Iterator[Clause]:
    """Compiles a rule into a clause for each way in which its body can hold.

    The literals for which `is_joined` is true become patterns, and the rest become tests.
    """
    compiler = _Compiler(is_joined)
    scope = compiler.bind({}, rule.variables)
    universal = Conjunction(variables=tuple(scope.values()))
    head = compiler.pattern(rule.head, scope)
    assert head, "only a literal can be derived"
    for alternative in compiler.alternatives(rule.condition, scope, 0):
        yield Clause(premise, _both(universal, alternative), head, compiler.slots, compiler.sorts, compiler.computed)


def _both(first: Conjunction, second: Conjunction) -> Conjunction:
    return Conjunction(first.patterns + second.patterns, first.tests + second.tests, first.variables + second.variables)


class _Compiler:
    def __init__(self, is_joined: Callable[[Expr], bool]) -> None:
        self._is_joined = is_joined
        self.computed: list[tuple[int, Test]] = []
        self.slots: list[Value | None] = []
        self.sorts: dict[int, Sort] = {}

    def _slot(self, value: Value | None) -> int:
        self.slots.append(value)
        return len(self.slots) - 1

    def bind(self, scope: Mapping[str, int], variables: Sequence[Var]) -> dict[str, int]:
        """A copy of `scope` with a new slot for each of `variables`."""
        inner = dict(scope)
        for variable in variables:
            inner[variable.name] = slot = self._slot(None)
            self.sorts[slot] = variable.sort
        return inner

    def pattern(self, formula: Expr, scope: Mapping[str, int]) -> Pattern | None:
        if not (literal := as_literal(formula)):
            return None
        return Pattern(literal[0], tuple([self._slot_of(arg, scope) for arg in literal[1]]))

    def _slot_of(self, term: Expr, scope: Mapping[str, int]) -> int:
        """A variable's slot, or a new one for any other term. A term that is no name is added to `computed`."""
        if isinstance(term, Var):
            return scope[term.name]
        if is_name(term):
            return self._slot(constant_value(term))
        self.computed.append((slot := self._slot(None), Test(term, scope)))
        return slot

    def alternatives(self, formula: Expr, scope: Mapping[str, int], depth: int) -> list[Conjunction]:
        """The ways in which `formula` can hold: its disjunctive normal form, with a test for what is not split."""
        formula = outermost(formula)
        as_test = [Conjunction(tests=(Test(formula, scope),))]
        if self._is_joined(formula) and (pattern := self.pattern(formula, scope)):
            return [Conjunction((pattern,))]
        match formula:
            case Bind("exists", variables, body):
                inner = self.bind(scope, variables)
                chosen = Conjunction(variables=tuple(inner[variable.name] for variable in variables))
                return [_both(chosen, each) for each in self.alternatives(body, inner, depth)]
            case Op("or", parts) if depth < _MAX_SPLIT_DEPTH and len(parts) <= _MAX_ALTERNATIVES:
                return [each for part in parts for each in self.alternatives(part, scope, depth + 1)]
            case Op("and", parts):
                ways = [Conjunction()]
                for part in parts:
                    more = self.alternatives(part, scope, depth)
                    if len(ways) * len(more) > _MAX_ALTERNATIVES or len(ways[0].patterns) >= _MAX_JOINED:
                        more = [Conjunction(tests=(Test(part, scope),))]
                    ways = [_both(way, each) for way in ways for each in more]
                return ways
        return as_test


def join_order(clause: Clause, first: Pattern | None) -> list[Probe]:
    """Probes for the body's patterns: `first`, then always the one with the fewest unknown slots."""
    bound = {slot for slot, value in enumerate(clause.slots) if value is not None}
    waiting = list(clause.body.patterns)
    probes: list[Probe] = []
    while waiting:
        pattern = first if first and not probes else min(waiting, key=lambda each: len(set(each.slots) - bound))
        waiting.remove(pattern)
        known = tuple(column for column, slot in enumerate(pattern.slots) if slot in bound)
        binds: list[tuple[int, int]] = []
        repeats: list[tuple[int, int]] = []
        for column, slot in enumerate(pattern.slots):
            if column not in known:
                (repeats if slot in bound else binds).append((column, slot))
                bound.add(slot)
        probes.append(
            Probe(pattern.relation, known, tuple(pattern.slots[c] for c in known), tuple(binds), tuple(repeats))
        )
    return probes
