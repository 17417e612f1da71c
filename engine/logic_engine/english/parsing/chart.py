"""What all the rules share: the words, a memory of results, and numbers."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import wraps
from typing import Any, Concatenate, Literal, NamedTuple, ParamSpec, TypeVar

from logic_engine.english.concepts import Concept
from logic_engine.english.lexicon import COMPARISONS, RESERVED, DeclinedError
from logic_engine.english.tree import Predicate
from logic_engine.words.numbers import cardinal, number_in
from logic_grammar.syntax import Operator

T = TypeVar("T")
P = ParamSpec("P")
# What a grammar rule yields: each parse, with the position of the word after it.
Found = Iterator[tuple[T, int]]
Number = Literal["singular", "plural", "either"]
# What may follow a noun to narrow it.
Restrictions = Callable[["Chart", int, Number], Sequence[tuple[Predicate, int]]]

_MAX_STEPS = 20_000
_WORD = re.compile(r"[^\W\d_][\w'-]*")


class Wording(NamedTuple):
    """A gloss that is taken word for word. `concepts.SLOT` stands for an argument."""

    words: tuple[str, ...]
    concept: Concept
    is_negated: bool = False


def rule(function: Callable[Concatenate["Chart", P], Iterable[T]]) -> Callable[Concatenate["Chart", P], Sequence[T]]:
    """Decorates a grammar rule: memoizes its results in the chart, and bounds the work that a sentence may take."""

    @wraps(function)
    def remembering(chart: "Chart", /, *args: P.args, **kwargs: P.kwargs) -> Sequence[T]:
        key = (function, args, *kwargs.items())
        results: list[T] | None = chart.memory.get(key)
        if results is None:
            results = []
            for result in function(chart, *args, **kwargs):
                chart.step()
                results.append(result)
            chart.memory[key] = results
        return results

    return remembering


class Chart:
    """The words of one sentence, and what the rules have found in them so far."""

    def __init__(
        self, written: Sequence[str], wordings: Sequence[Wording] = (), restrictions: Restrictions = lambda *_: ()
    ) -> None:
        """`restrictions` is the rule for relative clauses. It is passed in because verbs and nouns hold each other."""
        self.restrictions = restrictions
        self.size = len(written)
        # Padded, so that a rule may look ahead without minding the end.
        self.written = (*written, *[""] * 8)
        self.words = tuple(word.lower() for word in self.written)
        self.wordings = wordings
        self.memory: dict[object, Any] = {}
        # How far any phrase got, which is where to point when no reading reaches the end.
        self.reached = 0
        self._steps = 0

    def step(self) -> None:
        """Counts one unit of work, and declines the sentence once it has taken too many."""
        self._steps += 1
        if self._steps > _MAX_STEPS:
            raise DeclinedError("Its parts can be grouped in too many ways; split it.")

    def after(self, at: int, *phrases: str) -> Iterator[int]:
        """The position after each of these phrases that stands at `at`."""
        word = self.words[at]
        for phrase in phrases:
            if word and phrase.startswith(word):
                wanted = tuple(phrase.split())
                if self.words[at : at + len(wanted)] == wanted:
                    yield at + len(wanted)

    def skip(self, at: int, *optional: str) -> int:
        """The position after the longest of these phrases that stands at `at`, or `at` itself if none does."""
        return max(self.after(at, *optional), default=at)

    def is_content(self, at: int) -> bool:
        return self.words[at] not in RESERVED and bool(_WORD.fullmatch(self.words[at]))

    def is_capitalized(self, at: int) -> bool:
        return self.written[at][:1].isupper()

    def starts_sentence(self, at: int) -> bool:
        return at == 0 or self.words[at - 1] == "."

    def is_common(self, at: int) -> bool:
        """Whether a content word stands here that is no name for sure: it has no capital, or starts the sentence."""
        return self.is_content(at) and (self.starts_sentence(at) or not self.is_capitalized(at))

    def number(self, at: int) -> int | None:
        return cardinal(self.words[at])

    def amount(self, at: int) -> int | Fraction | None:
        return number_in(self.words[at])

    def counts(self, at: int) -> Found[tuple[Operator, int]]:
        """The results of `bounds` whose number is whole."""
        return (((op, value), end) for (op, value), end in self.bounds(at) if isinstance(value, int))

    def comparisons(self, at: int) -> Found[Operator]:
        for words, op in COMPARISONS.items():
            if words[0] == self.words[at] and self.words[at : at + len(words)] == words:
                yield op, at + len(words)

    def bounds(self, at: int) -> Found[tuple[Operator, int | Fraction]]:
        """The comparison and the number in "3", "at least 3" or "3 or more"."""
        for op, start in self.comparisons(at):
            if (value := self.amount(start)) is not None:
                yield (op, value), start + 1
        if (value := self.amount(at)) is not None:
            yield ("=", value), at + 1
            yield from (((">=", value), end) for end in self.after(at + 1, "or more", "or over", "or older"))
            yield from ((("<=", value), end) for end in self.after(at + 1, "or less", "or fewer", "or under"))
