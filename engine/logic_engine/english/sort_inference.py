"""Gives new symbols their sorts and names, from how the sentences use them."""

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping

from logic_checker.formulas import (
    Apply,
    Bind,
    Expr,
    Op,
    Symbol,
    Var,
    children,
    fresh_name,
    sort_of,
    walk,
    with_children,
)
from logic_checker.sorts import INT, REAL, THING, IntegerSort, Sort
from logic_checker.theory import Signature
from logic_engine.english.concepts import AGE, Concept, Use, gloss, symbol_name, with_unit
from logic_engine.english.discourse import UNSORTED
from logic_engine.english.lexicon import DeclinedError
from logic_engine.english.meaning import Meaning
from logic_engine.english.scales import place_gloss

# A sort, or a place whose sort is still open: a variable, or a parameter or the result of a new symbol.
Slot = Sort | tuple[Hashable, Hashable]
# In a slot `(symbol, index)`, the index that stands for the result. A variable's slot is `(variable, key)`.
_RESULT = -1


class SortInference:
    """Works out the sorts of new symbols, one sentence at a time. One that disagrees changes nothing."""

    def __init__(
        self,
        signature: Signature,
        listed: Iterable[Sort],
        fractional: Collection[Concept],
        units: Mapping[Concept, str],
    ) -> None:
        """A new amount is `Real` if it is in `fractional` and no sentence calls it an integer, and else `Int`.

        Its gloss names the unit that it has in `units`.
        """
        self._units = units
        self._integers: set[Symbol] = set()
        self._fractional = fractional
        listed = list(listed)
        # The real symbol for each provisional one, and the real sort for each provisional sort of places.
        self.symbols: dict[Symbol, Symbol] = {}
        self.sorts: dict[Sort, Sort] = {}
        self._taken = {*signature.symbols, *(str(member) for sort in listed for member in sort.members or ())}
        self._sort_names = {*signature.sorts, *(sort.name for sort in listed)}
        roots = [
            sort
            for sort in (*signature.sorts.values(), *listed)
            if (sort.is_open or sort.is_closed) and not (sort.is_integer or sort.parent)
        ]
        has_things = any(symbol.result == THING for symbol in signature.symbols.values())
        self._own_sorts = [sort for sort in roots if sort != THING or has_things]
        # The union-find forest, and the slots that the present call of `fit` has linked, so that it can undo them.
        self._links: dict[Slot, Slot] = {}
        self._changed: list[Slot] = []
        # Slots that hold an individual, which no integer may fill, and those that hold a new name.
        self._individuals: set[Slot] = set()
        self._names: dict[Slot, str] = {}

    def fit(self, key: Hashable, meaning: Meaning) -> None:
        """Takes in what a reading shows of the sorts, or raises `DeclinedError` if that disagrees with earlier ones.

        `key` tells this reading's variables from those of the others.
        """
        self._changed = []
        try:
            for symbol, use in meaning.provisional.items():
                self._individuals.update(self._find((symbol, index)) for index in range(len(symbol.params)))
                if symbol.kind == "const":
                    self._names.setdefault(self._find((symbol, _RESULT)), use.concept.text)
            for term, wanted in meaning.constraints:
                self._join(self._slot(term, key), wanted)
                self._integers.update([term.symbol] if wanted == INT and isinstance(term, Apply) else [])
            for term, slot in self._demands(meaning.formula, key):
                self._join(self._slot(term, key), slot)
        except DeclinedError:
            for slot in self._changed:
                del self._links[slot]
            raise

    def _demands(self, formula: Expr, key: Hashable) -> Iterator[tuple[Expr, Slot]]:
        """Each term of the formula, with the slot whose sort it must have."""
        for node in walk(formula):
            if isinstance(node, Apply):
                for index, (arg, param) in enumerate(zip(node.args, node.symbol.params, strict=True)):
                    yield arg, (node.symbol, index) if param == UNSORTED else param
            elif isinstance(node, Op) and node.op in ("=", "!="):
                other = self._find(self._slot(node.args[1], key))
                yield node.args[0], other.root if isinstance(other, Sort) else other

    def _slot(self, term: Expr, key: Hashable) -> Slot:
        if sort_of(term) != UNSORTED:
            return sort_of(term)
        return (term.symbol, _RESULT) if isinstance(term, Apply) else (term, key)

    def _find(self, slot: Slot) -> Slot:
        while slot in self._links:
            slot = self._links[slot]
        return slot

    def _join(self, found: Slot, wanted: Slot) -> None:
        """Makes two slots have one sort, as union-find does."""
        found, wanted = self._find(found), self._find(wanted)
        if found == wanted:
            return
        if isinstance(found, Sort) and isinstance(wanted, Sort):
            if not (found.is_within(wanted) or (found.is_number and wanted.is_number)):
                raise DeclinedError(f"It says of a `{found.name}` what is said of a `{wanted.name}` elsewhere.")
            return
        # New slots join older ones, which keeps the chains short.
        slot, target = (wanted, found.root) if isinstance(found, Sort) else (found, wanted)
        if not isinstance(target, Sort):
            if slot in self._individuals:
                self._individuals.add(target)
            if slot in self._names:
                self._names.setdefault(target, self._names[slot])
        elif target.is_number and slot in self._individuals:
            raise DeclinedError("It treats as a number what is treated as a thing elsewhere, or the reverse.")
        elif target.is_closed and not target.is_integer and slot in self._names:
            raise DeclinedError(f"`{self._names[slot]}` is not among the members of `{target.name}`.")
        self._links[slot] = target
        self._changed.append(slot)

    def finish(self, meanings: Iterable[tuple[Hashable, Meaning]]) -> None:
        """Gives each "everyone" and "who" whose sort is still open the file's own sort, if it has just one."""
        for key, meaning in meanings if len(self._own_sorts) == 1 else ():
            for variable in meaning.sweeping:
                slot = self._find((variable, key))
                if not isinstance(slot, Sort) and slot not in self._names:
                    self._links[slot] = self._own_sorts[0]

    def _sort(self, slot: Slot, known: Sort) -> Sort:
        found = self._find(slot) if known == UNSORTED else known
        return found if isinstance(found, Sort) else THING

    def settled(self, key: Hashable, meaning: Meaning) -> Expr:
        """The formula over real symbols. Call it after `finish`."""
        for symbol, use in meaning.provisional.items():
            if symbol not in self.symbols:
                self.symbols[symbol] = self._declared(symbol, use)

        def variable(old: Var) -> Var:
            return Var(old.name, self._sort((old, key), old.sort))

        def visit(expr: Expr) -> Expr:
            parts = [visit(child) for child in children(expr)]
            match expr:
                case Var():
                    return variable(expr)
                case Apply(symbol):
                    return Apply(self.symbols.get(symbol, symbol), tuple(parts))
                case Bind(op, variables):
                    return Bind(op, tuple(map(variable, variables)), parts[0])
            return with_children(expr, parts)

        return visit(meaning.formula)

    def _declared(self, symbol: Symbol, use: Use) -> Symbol:
        """Makes the real symbol for a provisional one, with its sorts, an unused name and a gloss."""
        params = tuple(self._sort((symbol, index), param) for index, param in enumerate(symbol.params))
        result = self._sort((symbol, _RESULT), symbol.result)
        name = fresh_name(symbol_name(use.concept, use.tense), self._taken)
        if use.concept.word_class == "place" and use.scale:
            if result not in self.sorts:
                self.sorts[result] = IntegerSort(fresh_name(result.name, self._sort_names), result.members)
            return Symbol("func", name, params, self.sorts[result], place_gloss(use.scale))
        english = gloss(use.concept, use.tense)
        if result.is_number:
            if (unit := self._units.get(use.concept)) and (use.concept, unit) != (AGE, "year"):
                english = with_unit(english, unit)
            result = REAL if use.concept in self._fractional and symbol not in self._integers else INT
        return Symbol(symbol.kind, name, params, result, english)
