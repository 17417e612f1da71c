"""A derivation under `rules`, kept as plain tuples: it can have 100,000 lines, and few are ever looked at."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import overload

from logic_checker.formulas import Apply, Number, Symbol, negation
from logic_checker.premises import Premise
from logic_engine.evidence.results import Derived, Value

# A predicate's name and sign, its arguments, the premise that gives it, and the indexes of earlier lines.
DerivedRow = tuple[tuple[str, bool], tuple[Value, ...], Premise, tuple[int, ...]]


@dataclass(frozen=True)
class Derivation(Sequence[Derived]):
    symbols: Mapping[str, Symbol]
    lines: Sequence[DerivedRow]

    def __len__(self) -> int:
        return len(self.lines)

    @overload
    def __getitem__(self, index: int) -> Derived: ...
    @overload
    def __getitem__(self, index: slice) -> list[Derived]: ...
    def __getitem__(self, index: int | slice) -> Derived | list[Derived]:
        return (
            list(map(self._derived, self.lines[index]))
            if isinstance(index, slice)
            else self._derived(self.lines[index])
        )

    def _derived(self, line: DerivedRow) -> Derived:
        (name, is_positive), row, premise, parents = line
        args = tuple([Apply(self.symbols[value]) if isinstance(value, str) else Number(value) for value in row])
        atom = Apply(self.symbols[name], args)
        return Derived(atom if is_positive else negation(atom), premise, tuple(dict.fromkeys(parents)))
