"""Semi-naive evaluation. Each new fact is joined once with the facts before it, through indexes."""

from abc import ABC, abstractmethod
from collections import defaultdict, deque
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from typing import Any, Generic, TypeVar

from logic_checker.formulas import Expr, symbols_in
from logic_checker.premises import Premise
from logic_checker.sorts import Sort
from logic_checker.theory import Signature
from logic_engine.provers.forward.joins import Clause, Probe, Relation, Row, join_order, picker
from logic_engine.runtime.budget import UNLIMITED, GaveUpError
from logic_grammar.limits import MAX_DERIVED_FACTS

Fact = tuple[Relation, Row]
Support = tuple[Fact, ...]
# Goes on with a join, from the slots' values and the facts that are matched so far.
Continuation = Callable[[list[Any], Support], None]
T = TypeVar("T")


class _Index(Generic[T]):
    """Items by the values in some columns of a row."""

    def __init__(self, columns: tuple[int, ...]) -> None:
        self.key_of = picker(columns)
        self.items: dict[Row, list[T]] = defaultdict(list)


def _index(indexes: dict[tuple[int, ...], _Index[T]], columns: tuple[int, ...]) -> _Index[T]:
    return indexes.get(columns) or indexes.setdefault(columns, _Index(columns))


class Saturation(ABC):
    """Derives all the facts that some clauses give, and keeps the reason for each.

    A subclass says which clauses to add, and how the parts of a body that are not joined are tested.
    """

    def __init__(self, signature: Signature) -> None:
        self.budget = UNLIMITED
        # The premise and the facts that first gave each fact.
        self.reasons: dict[Fact, tuple[Premise, Support]] = {}
        self._new: deque[Fact] = deque()
        self._joinable: dict[Relation, list[Fact]] = defaultdict(list)
        self._rows: dict[Relation, dict[tuple[int, ...], _Index[Fact]]] = defaultdict(dict)
        self._triggers: dict[Relation, dict[tuple[int, ...], _Index[Callable[[Fact], None]]]] = defaultdict(dict)
        # Clauses that no single fact triggers run whole: at the start, and when a predicate in their tests grew.
        self._whole: list[Callable[[], None]] = []
        self._due: dict[int, None] = {}
        self._watchers: dict[str, dict[int, None]] = defaultdict(dict)
        self._individuals: dict[Sort, list[str]] = defaultdict(list)
        self._ticks = 0
        for symbol in signature.symbols.values():
            if symbol.kind == "const":
                self._individuals[symbol.result].append(symbol.name)

    @abstractmethod
    def _support(self, formula: Expr, bound: Mapping[str, Any]) -> Support | None:
        """What makes `formula` hold, or `None` if it does not."""

    def index(self, relation: Relation, columns: tuple[int, ...]) -> Mapping[Row, Sequence[Fact]]:
        """The facts so far by their values in `columns`. Later ones are added to it."""
        if columns not in self._rows[relation]:
            index = _index(self._rows[relation], columns)
            for fact in self._joinable[relation]:
                index.items[index.key_of(fact[1])].append(fact)
        return self._rows[relation][columns].items

    def _state(self, fact: Fact, premise: Premise, support: Support = ()) -> None:
        if fact not in self.reasons:
            self.reasons[fact] = premise, support
            self._new.append(fact)

    def _add_clause(self, clause: Clause, finished: Container[str] = ()) -> None:
        """Makes a clause fire on the facts so far and on later ones. The predicates in `finished` get no more facts."""
        conclude = self._conclusion(clause)
        growing = [pattern for pattern in clause.body.patterns if pattern.relation[0] not in finished]
        for pattern in growing:
            self._add_trigger(clause, join_order(clause, pattern), conclude)
        # Facts that are processed already trigger nothing, so a clause that comes after them runs whole once.
        if clause.body.tests or all(self._joinable[pattern.relation] for pattern in growing):
            self._add_whole(clause, self._joined(join_order(clause, None), conclude))

    def _add_trigger(self, clause: Clause, probes: list[Probe], conclude: Continuation) -> None:
        """Makes each new fact that matches the first probe start a join over the other probes."""
        first = probes[0]
        match = _matcher(first, self._joined(probes[1:], conclude))
        index = _index(self._triggers[first.relation], first.known)
        index.items[picker(first.known_slots)(clause.slots)].append(lambda fact: match(fact, list(clause.slots), ()))

    def _add_whole(self, clause: Clause, join: Continuation) -> None:
        """Schedules a run of the whole join, and another whenever a predicate in the clause's tests gains a fact."""
        self._due[number := len(self._whole)] = None
        self._whole.append(lambda: join(list(clause.slots), ()))
        for symbol in symbols_in(test.formula for test in clause.body.tests):
            self._watchers[symbol.name][number] = None

    def _joined(self, probes: Sequence[Probe], then: Continuation) -> Continuation:
        """A continuation that runs the probes in order, and calls `then` for each match of them all."""
        if not probes:
            return then
        rows = self.index(probes[0].relation, probes[0].known)
        key_of, match = picker(probes[0].known_slots), _matcher(probes[0], self._joined(probes[1:], then))

        def join(slots: list[Any], support: Support) -> None:
            self.tick()
            for fact in rows.get(key_of(slots), ()):
                match(fact, slots, support)

        return join

    def _recorder(self, clause: Clause) -> Continuation:
        relation, row_of = clause.head.relation, picker(clause.head.slots)
        reasons, new = self.reasons, self._new

        def record(slots: list[Any], support: Support) -> None:
            if (fact := (relation, row_of(slots))) not in reasons:
                reasons[fact] = clause.premise, support
                new.append(fact)

        return record

    def _conclusion(self, clause: Clause) -> Continuation:
        """The end of a join: binds the variables that no pattern did, runs the tests, and records the head."""
        joined = {slot for pattern in clause.body.patterns for slot in pattern.slots}
        free = [slot for slot in clause.body.variables if slot not in joined]
        # A fact can hold a value that is outside a variable's subset or range.
        narrow = [
            (slot, sort.members)
            for slot in joined
            if (sort := clause.sorts.get(slot)) and sort.members and (sort.parent or sort.is_integer)
        ]
        record = self._recorder(clause)

        def complete(slots: list[Any], support: Support) -> None:
            if not all(slots[slot] in members for slot, members in narrow):
                return
            for values in self._choices(self._domains([clause.sorts[slot] for slot in free])):
                for slot, value in zip(free, values, strict=True):
                    slots[slot] = value
                tests = (
                    self._support(formula, {name: slots[slot] for name, slot in scope.items()})
                    for formula, scope in clause.body.tests
                )
                if (tested := all_of(tests)) is not None:
                    record(slots, support + tested)

        return complete if free or narrow or clause.body.tests else record

    def _saturate(self) -> None:
        """Processes new facts and due clauses until there are none.

        Work is struck off only when it is done, so a search that a limit stopped can go on later.
        """
        while self._new or self._due:
            if self._new:
                self._process(self._new[0])
                self._new.popleft()
            else:
                number = next(iter(self._due))
                self._whole[number]()
                del self._due[number]

    def _process(self, fact: Fact) -> None:
        self.tick()
        relation, row = fact
        self._joinable[relation].append(fact)
        for rows in self._rows[relation].values():
            rows.items[rows.key_of(row)].append(fact)
        for triggers in self._triggers[relation].values():
            for trigger in triggers.items.get(triggers.key_of(row), ()):
                trigger(fact)
        if relation[0] in self._watchers:
            self._due.update(self._watchers[relation[0]])

    def tick(self) -> None:
        """Counts a unit of work, and raises `GaveUpError` if time has run out or there are too many facts."""
        self._ticks += 1
        if self._ticks % 256 == 0:
            self.budget.check()
            if len(self.reasons) > MAX_DERIVED_FACTS:
                raise GaveUpError(f"the rules derive more than {MAX_DERIVED_FACTS:,} facts")

    def domain(self, sort: Sort) -> Sequence[Any]:
        return sort.members or self._individuals[sort]

    def _domains(self, sorts: Sequence[Sort]) -> list[Sequence[Any]]:
        """What is tried for the variables that no join binds."""
        return [self.domain(sort) for sort in sorts]

    def _choices(self, domains: Sequence[Sequence[Any]]) -> Iterator[Row]:
        """Like `product`, which would first copy a range of a billion."""
        if not domains:
            yield ()
            return
        for value in domains[0]:
            self.tick()
            for rest in self._choices(domains[1:]):
                yield value, *rest


def _matcher(probe: Probe, then: Continuation) -> Callable[[Fact, list[Any], Support], None]:
    binds, repeats = probe.binds, probe.repeats

    def match(fact: Fact, slots: list[Any], support: Support) -> None:
        row = fact[1]
        for column, slot in binds:
            slots[slot] = row[column]
        if not repeats or all(slots[slot] == row[column] for column, slot in repeats):
            then(slots, (*support, fact))

    return match


def all_of(supports: Iterable[Support | None]) -> Support | None:
    """The facts of all the supports together, or `None` if any of them is `None`."""
    facts: list[Fact] = []
    for support in supports:
        if support is None:
            return None
        facts += support
    return tuple(facts)
