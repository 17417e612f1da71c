"""Traces the facts that an answer used, and those that it found absent, back to premises."""

from collections.abc import Iterable, Iterator, Sequence

from logic_checker.formulas import FALSE, Apply, Op, Symbol, Var, children, is_name, sort_of, symbols_in, walk
from logic_checker.premises import Premise
from logic_engine.provers.closed.reducing import ARE_ALL, DIFFER, absent
from logic_engine.provers.closed.strata import Strata
from logic_engine.provers.forward.joins import Row
from logic_engine.provers.forward.saturation import Fact


class Grounds:
    """Finds the premises behind grounds. A *ground* is something that a reduction relied on, encoded as a `Fact`.

    `((name, True), row)` is a row or a stated value, and `((name, False), row)` the absence of a row; `None` in a row
    stands for any value. With an empty name it is `DIFFER` or `ARE_ALL`, and its row is a sort's name.
    """

    def __init__(self, strata: Strata) -> None:
        self._program = program = strata.program
        self._strata = strata
        self._closing = {symbol.name: program.closing(symbol) for symbol in program.closed}
        self._naming: dict[Fact, Premise] = {
            (ARE_ALL if premise.closes else DIFFER, (sort.name,)): premise
            for premise in program.naming
            for sort in [symbols_in([premise.formula])[0].result]
        }
        self._rules = {
            symbol: [rule for _, rule in supports if not rule.is_fact] for symbol, supports in program.supports.items()
        }
        in_order = (*program.premises, *self._closing.values(), *program.naming)
        self._order = {premise.label: place for place, premise in enumerate(in_order)}
        self._known: dict[Fact, tuple[list[Premise], list[Fact]]] = {}

    def premises(self, grounds: Iterable[Fact], others: Iterable[Premise] = ()) -> tuple[Premise, ...]:
        """The premises that give all the `grounds`, together with `others`, in the order of the file."""
        found = {premise.label: premise for premise in others}
        seen = set(pending := list(grounds))
        while pending:
            premises, parents = self._sources(pending.pop())
            found.update((premise.label, premise) for premise in premises)
            pending += (new := set(parents) - seen)
            seen |= new
        return tuple(found[label] for label in sorted(found, key=self._order.__getitem__))

    def _sources(self, ground: Fact) -> tuple[Sequence[Premise], Sequence[Fact]]:
        """The premises that one ground directly rests on, and the further grounds that it needs."""
        (name, is_present), row = ground
        if not name:
            return [self._naming[ground]] if ground in self._naming else [], ()
        if ground in self._strata.statements:
            premise, _, grounds = self._strata.statements[ground]
            return [premise], grounds
        if ground in self._strata.reasons and name in self._strata.reducer.tabled:
            premise, support = self._strata.reasons[ground]
            return [premise], support
        if is_present and name not in self._strata.reducer.tabled:
            # This is every stated value of an open symbol, which may be a hidden one that the signature lacks.
            return [], [fact for fact in self._strata.statements if fact[0][0] == name]
        if ground not in self._known:
            symbol = self._program.theory.signature.symbols[name]
            self._known[ground] = self._all_of(symbol) if is_present else self._absence(symbol, row)
        return self._known[ground]

    def _absence(self, symbol: Symbol, row: Row) -> tuple[list[Premise], list[Fact]]:
        """The premises and grounds for a row's absence from a table.

        One atom's absence is traced through each rule. That of many rows, or in a loop, rests on all that the rules
        use.
        """
        differ = [(DIFFER, (sort.name,)) for sort in symbol.params]
        whole = absent(symbol, (None,) * len(row))
        if None not in row and not self._program.loops[symbol]:
            reducer = self._strata.reducer
            args = tuple(map(reducer.term, symbol.params, row))
            cases = tuple(rule.applies_to(args) for rule in self._rules[symbol])
            reduced, grounds = reducer.formula(Op("or", cases))
            if reduced == FALSE:
                return [self._closing[symbol.name]], [*differ, *grounds]
        elif row != whole[1]:
            return [], [whole]
        return [self._closing[symbol.name]], [*differ, *self._used_by(symbol, is_absence=True)]

    def _all_of(self, symbol: Symbol) -> tuple[list[Premise], list[Fact]]:
        """What gives every row of a closed predicate's table."""
        premises = [premise for premise, _ in self._program.supports[symbol]]
        return premises, list(self._used_by(symbol, is_absence=False))

    def _used_by(self, symbol: Symbol, is_absence: bool) -> Iterator[Fact]:
        """All the grounds that a predicate's rules could rest on, to conclude its rows or with `is_absence` to fail."""
        for rule in self._rules[symbol]:
            for atom, helps in self._program.uses(rule):
                used = atom.symbol
                ways = [is_absence] if helps else [True, False]
                yield from (absent(used, (None,) * len(used.params)) if way else _every(used) for way in ways)
            parts = [rule.condition, *children(rule.head)]
            others = (each for each in symbols_in(parts) if each.name not in self._strata.reducer.tabled)
            yield from (_every(each) for each in others if not is_name(Apply(each)))
            sorts = {
                sort_of(node) for part in (rule.head, *parts) for node in walk(part) if isinstance(node, Var | Apply)
            }
            yield from ((kind, (sort.name,)) for sort in sorts if sort.is_open for kind in (DIFFER, ARE_ALL))


def _every(symbol: Symbol) -> Fact:
    """The ground that all that was found of a symbol holds. No row is like its own."""
    return (symbol.name, True), (None,)
