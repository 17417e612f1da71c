"""Keeps what is known of each statement from one check to the next, so that a keystroke visits few of them."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import cached_property
from itertools import chain, compress, count
from operator import attrgetter, ne
from typing import TypeVar

from logic_checker.declarations import Namespace
from logic_checker.gathering import File, Gathered
from logic_checker.statements import CheckedStatement
from logic_grammar import syntax
from logic_grammar.document import Block

T = TypeVar("T")
# One statement: the file that it is in, its text and syntax, and the result of checking it.
Entry = tuple[File, Block, CheckedStatement]
# A name that a statement depends on, such as `("sort", "Day")`.
Use = tuple[Namespace, str]
_UNCHECKED = CheckedStatement({}, (), (), frozenset(), None, (), None)


class Ledger:
    """Lists with an item for each statement, in reading order. Slicing these is far quicker than any loop.

    Nearly all of a large file is premises with no finding, no cited label, no `count` or the like and no `<->` of two
    predicates, that are no defaults. The other statements are *notable*, and so is each one until it is checked.
    """

    def __init__(self, gathered: Gathered, previous: "Ledger | None") -> None:
        self._homes, self._blocks = gathered.homes, (blocks := gathered.blocks)
        self._texts: list[str] = list(map(attrgetter("text"), blocks))
        self.results = [_UNCHECKED] * len(blocks)
        self._is_notable = [True] * len(blocks)
        # How many statements name each symbol and sort.
        self.uses: Counter[Use] = Counter()
        self._labels: Counter[str] = Counter()
        # The results of the statements between the first and the last change, which may only have moved.
        self._displaced: dict[str, CheckedStatement] = {}
        if previous:
            self._carry_over(previous)
        self.besides_premises = [
            (file, block) for file, block, _ in self.notable() if type(block.statement) is not syntax.Premise
        ]

    @cached_property
    def entries(self) -> list[Entry]:
        return list(zip(self._homes, self._blocks, self.results, strict=True))

    @cached_property
    def labelled(self) -> dict[str, Entry]:
        """The first statement with each label."""
        found: dict[str, Entry] = {}
        for entry in self.entries:
            if label := entry[2].label:
                found.setdefault(label.text, entry)
        return found

    def entry(self, index: int) -> Entry:
        return self._homes[index], self._blocks[index], self.results[index]

    def repeats_a_label(self) -> bool:
        return self._labels.total() > len(self._labels)

    def notable(self) -> Iterator[Entry]:
        columns = self._homes, self._blocks, self.results
        return zip(*(compress(column, self._is_notable) for column in columns), strict=True)

    def complete(self, check: Callable[[syntax.Statement], CheckedStatement], changed: Set[Use]) -> None:
        """Check the statements that are new, and those that a `changed` declaration affects."""

        def holds(result: CheckedStatement) -> bool:
            """Whether an earlier result is still valid."""
            # The hint for an undeclared name depends on all the other names.
            return result is not _UNCHECKED and changed.isdisjoint(result.uses) and not (result.findings and changed)

        results = self.results
        suspects = compress(count(), self._is_notable) if self.uses.keys().isdisjoint(changed) else range(len(results))
        due = [index for index in suspects if not holds(results[index])]
        self._count_names([results[index] for index in due], -1)
        for index in due:
            _, text, statement = self._blocks[index]
            known = self._displaced.get(text)
            result = results[index] = known if known and holds(known) else check(statement)
            is_premise = type(statement) is syntax.Premise and not statement.is_default
            is_unusual = result.findings or result.label_uses or result.has_cases or result.has_twins
            self._is_notable[index] = not is_premise or bool(is_unusual)
        self._count_names([results[index] for index in due], 1)
        self._displaced.clear()

    def _carry_over(self, previous: "Ledger") -> None:
        """Takes over the results of the statements before the first change and after the last.

        The old results between the two go into `_displaced`, where `complete` finds those that have only moved.
        """
        old, new = previous._texts, self._texts
        head = _shared_length(old, new)
        tail = _shared_length(old[head:][::-1], new[head:][::-1])
        gone, come = slice(head, len(old) - tail), slice(head, len(new) - tail)

        def spliced(before: list[T], after: list[T]) -> list[T]:
            return before[:head] + after[come] + before[gone.stop :]

        self.results = spliced(previous.results, self.results)
        self._is_notable = spliced(previous._is_notable, self._is_notable)
        self._displaced = dict(zip(old[gone], previous.results[gone], strict=True))
        self.uses, self._labels = previous.uses.copy(), previous._labels.copy()
        self._count_names(previous.results[gone], -1)

    def _count_names(self, results: Sequence[CheckedStatement], sign: int) -> None:
        """Adds the names and labels of `results` to the counts if `sign` is 1, and takes them away if it is -1."""
        _tally(self.uses, chain.from_iterable(result.uses for result in results), sign)
        _tally(self._labels, (result.label.text for result in results if result.label), sign)


def _tally(counts: Counter[T], items: Iterable[T], sign: int) -> None:
    for item, times in Counter(items).items():
        if total := counts.get(item, 0) + sign * times:
            counts[item] = total
        else:
            del counts[item]


def _shared_length(one: Sequence[str], other: Sequence[str]) -> int:
    """The length of the common prefix."""
    return next(compress(count(), map(ne, one, other)), min(len(one), len(other)))
