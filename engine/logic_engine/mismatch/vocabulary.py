"""Evidence of a mismatch from the names that a sentence has and its formula lacks, or the reverse."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from logic_checker.formulas import Bind, Symbol, symbols_in, walk
from logic_engine.english.dependencies import is_individual
from logic_engine.mismatch.pairs import Doubt, Pair, said_of
from logic_engine.words.matching import FUNCTION_WORDS, content_of


class Vocabulary:
    """Learns from the file which names are spelled out in their sentences. The absence of others proves nothing."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self._users: dict[Symbol, list[Pair]] = defaultdict(list)
        for pair in pairs:
            for symbol in pair.symbols:
                self._users[symbol].append(pair)
        self._spelled = {s for s, users in self._users.items() if any(user.wording.spells(s.name) for user in users)}
        self._by_words: dict[tuple[str, ...], list[Symbol]] = defaultdict(list)
        for symbol in filter(self._spelled.__contains__, self._users):
            self._by_words[content_of(symbol.name)].append(symbol)
        self._lengths = sorted({len(words) for words in self._by_words})

    def strangers(self, pair: Pair) -> list[Symbol]:
        """The formula's symbols that its sentence says nothing of, although other sentences do."""
        return [each for each in pair.symbols if each in self._spelled and not pair.wording.places(said_of(each))]

    def _missing(self, pair: Pair) -> list[Symbol]:
        """The file's symbols that the sentence names, in words that none of the formula's own stands for."""
        words = content_of(pair.english)
        runs = dict.fromkeys(words[at : at + length] for length in self._lengths for at in range(len(words)))
        named = [each for run in runs for each in self._by_words.get(run, ()) if each not in pair.symbols]
        covered = {at for symbol in pair.symbols for at in pair.wording.places(said_of(symbol))} if named else set()
        return [each for each in named if covered.isdisjoint(pair.wording.spells(each.name))]

    def missing_predicates(self, pair: Pair) -> list[Symbol]:
        recorded = symbols_in(formula for formulas in pair.alternatives for formula in formulas)
        return [each for each in self._missing(pair) if each.kind == "pred" and each not in recorded]

    def doubts(self, pair: Pair) -> Iterator[Doubt]:
        """Doubts a formula that lacks a symbol which its sentence names: it has another instead, or drops a name."""
        missing = self._missing(pair)
        strangers = self.strangers(pair) if missing else []
        for symbol in missing:
            if other := next((each for each in strangers if _shape(each) == _shape(symbol)), None):
                yield Doubt(
                    "other name", pair, f"The English speaks of `{symbol.name}`; the formula, of `{other.name}`."
                )
            elif is_individual(symbol) and self._is_needed(symbol, pair):
                yield Doubt("lost name", pair, f"The English speaks of `{symbol.name}`, and the formula does not.")

    def _is_needed(self, individual: Symbol, pair: Pair) -> bool:
        """Whether the formula should have an individual that its sentence names.

        A predicate may take in a name, as `Shares(x, y)` does if it is always Ann who shares.
        """
        # "The owls" need not be about `owl`.
        last = pair.wording.words[pair.wording.spells(individual.name)[-1]]
        is_plural = last.endswith("s") and not individual.name.casefold().endswith("s")
        if is_plural or (individual.kind == "const" and not individual.result.is_open):
            return False
        for symbol in pair.symbols:
            users = self._users[symbol][:20]
            if symbol.kind == "pred" and users[1:] and all(user.wording.spells(individual.name) for user in users):
                return False
        if individual.kind == "member":
            ranged = {v.sort.root for node in walk(pair.formula) if isinstance(node, Bind) for v in node.variables}
            is_setup = getattr(pair.formula, "op", "") == "distinct"
            return pair.role == "premise" and not is_setup and individual.result not in ranged
        before = pair.wording.words[: pair.wording.spells(individual.name)[0]]
        return FUNCTION_WORDS.issuperset(before) or not any(map(is_individual, pair.symbols))


def _shape(symbol: Symbol) -> object:
    return symbol.params, symbol.result
