"""Finds the premises and the earlier steps that a claim needs."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice, repeat

from logic_checker.formulas import FALSE, Expr, Symbol, conjuncts, symbols_in
from logic_checker.premises import Premise
from logic_checker.semantics import CLASSICAL
from logic_engine.evidence.results import Attempt
from logic_engine.plans.reasoner import Reasoner, is_step

# How many premises are tried one by one, before all are searched at once.
_MAX_SINGLES = 16
# How many ways are tried to get round a conflict among the grounds.
_MAX_TRIES = 40
# With more premises and steps than this, a claim is first tried on its neighbours alone.
_FEW = 24
_MAX_MENTIONS = 8
_RECENT = 3
Grounds = Sequence[Premise]


class GroundFinder:
    """Finds a claim's grounds: the premises and earlier steps that prove it.

    It searches `premises`, by default all of the reasoner's. In each method, `known` are earlier steps, which are
    preferred to premises as what the author has worked out, and `cites` are the labels that the author cites.
    """

    def __init__(self, reasoner: Reasoner, premises: Grounds | None = None) -> None:
        self.reasoner = reasoner
        self.premises = [each for each in (reasoner.premises if premises is None else premises) if not each.is_implied]
        self._symbols = {premise.label: _predicates(premise.formula) for premise in self.premises}
        # The labels of the premises and steps that mention each symbol.
        self._mentions: dict[Symbol, list[str]] = defaultdict(list)
        self._indexed: set[str] = set()

    @cached_property
    def classical(self) -> "GroundFinder":
        return GroundFinder(self.reasoner.about(replace(self.reasoner.theory, semantics=CLASSICAL)))

    def attempt(self, formula: Expr, known: Grounds) -> Attempt:
        return self.reasoner.attempt(formula, [*known, *self.premises])

    def among_neighbours(self, formula: Expr, known: Grounds, cites: Collection[str]) -> Grounds | None:
        """Grounds from the formula's neighbourhood alone, if the problem is large and the formula follows there.

        The neighbours are what it cites, the last steps, and all that shares a rare symbol with it. Handing the prover
        everything for each step would make the cost of a long argument quadratic.
        """
        if len(known) + len(self.premises) <= _FEW:
            return None
        for premise in (each for each in (*self.premises, *known) if each.label not in self._indexed):
            self._indexed.add(premise.label)
            for symbol in symbols_in([premise.formula]):
                self._mentions[symbol].append(premise.label)
        labels = {*cites, *(each.label for each in known[-_RECENT:])}
        for symbol in symbols_in([formula]):
            stated = [label for label in self._mentions[symbol] if label in self._symbols]
            rare = (each for each in (self._mentions[symbol], stated) if len(each) <= _MAX_MENTIONS)
            labels.update(next(rare, ()))
        finder = GroundFinder(self.reasoner, [each for each in self.premises if each.label in labels])
        known = [each for each in known if each.label in labels]
        if (found := finder._with(formula, known, finder.premises)) is None:
            return None
        # Other grounds are worth a search only if these pass over the author's own steps or citations.
        is_apt = any(map(is_step, found)) and (not cites or any(each.label in cites for each in found))
        return found if is_apt else finder.least(formula, known, cites)

    def is_of_use(self, reasons: Grounds, formula: Expr, known: Grounds) -> bool | None:
        """Whether some minimal grounds for the formula include one of `reasons`, or `None` if that is undecided.

        Each premise of grounds that do without them is left out in turn, which leads to all the other grounds.
        """
        labels = {each.label for each in reasons}
        others = [part for each in (*known, *self.premises) if each.label not in labels for part in _parts(each)]
        pending, seen = deque([frozenset[str]()]), set()
        for _ in range(_MAX_TRIES):
            left_out = pending.popleft()
            attempt = self.reasoner.attempt(formula, [*reasons, *(x for x in others if x.label not in left_out)])
            if attempt.status == "undecided":
                return None
            used = {each.label for each in attempt.premises if not each.is_implied}
            # What holds for want of support needs no other ground, though it may well be argued for.
            if used & labels or any(each.closes for each in attempt.premises):
                return True
            pending += (more := [each for label in sorted(used) if (each := left_out | {label}) not in seen])
            seen.update(more)
            if not pending:
                return False
        return None

    def follows_soundly(self, formula: Expr) -> bool:
        """Whether the formula follows from premises that do not conflict."""
        return self._with(formula, (), self.premises) is not None

    def least(self, formula: Expr, known: Grounds, cites: Collection[str]) -> Grounds:
        """Minimal grounds for a formula that is known to follow, preferring earlier steps and what it cites."""
        if (near := self.near(formula, known, cites)) is not None:
            return near
        stated_first = sorted(self.premises, key=lambda premise: premise.is_assumption)
        needed = self.reasoner.least(formula, known, stated_first)
        grounds = [*self.reasoner.least(formula, needed, known[::-1]), *needed]
        # Under a supposition that the premises refute, the fewest grounds may be ones that conflict.
        return self._with(formula, (), grounds) or self._with(formula, known, self.premises) or grounds

    def near(self, formula: Expr, known: Grounds, cites: Collection[str]) -> Grounds | None:
        """Grounds among `known` and the cited premises, or else `known` and one premise; otherwise `None`."""
        found = (self._with(formula, known, premises) for premises in self._few(formula, cites))
        return next((grounds for grounds in found if grounds is not None), None)

    def by_citation(self, formula: Expr, known: Grounds, cites: Collection[str]) -> Grounds | None:
        return self._with(formula, known, [premise for premise in self.premises if premise.label in cites])

    def _few(self, formula: Expr, cites: Collection[str]) -> Iterator[Grounds]:
        """The sets of premises for `near` to try: the cited ones, then each related one alone, likeliest first."""
        yield [premise for premise in self.premises if premise.label in cites]
        wanted = _predicates(formula)
        related = [each for each in self.premises if formula == FALSE or wanted & self._symbols[each.label]]
        names = set(symbols_in([formula]))
        related.sort(key=lambda each: (each.is_assumption, -len(names.intersection(symbols_in([each.formula])))))
        yield from ([premise] for premise in related[:_MAX_SINGLES])

    def _with(self, formula: Expr, known: Grounds, premises: Grounds) -> Grounds | None:
        """Grounds among `known` and `premises` that do not conflict, or `None` if none are found."""
        tries = islice(self._tries(formula, [*known, *premises]), _MAX_TRIES)
        return next((grounds for grounds in tries if grounds is not None), None)

    def is_groundless(self, formula: Expr, supposed: Grounds) -> bool:
        """Whether it was shown to follow only from grounds that conflict."""
        tries = list(islice(self._tries(formula, [*supposed, *self.premises]), _MAX_TRIES))
        return len(tries) < _MAX_TRIES and all(grounds is None for grounds in tries)

    def _tries(self, formula: Expr, usable: Grounds) -> Iterator[Grounds | None]:
        """Searches `usable` for grounds. It yields `None` for each try that fails, and stops at the first grounds.

        Grounds that conflict prove everything, and so do not count. Each of them is then left out in turn.
        """
        pending, seen = deque([frozenset[str]()]), set()
        may_conflict = formula == FALSE or self.reasoner.theory.semantics.has_local_conflicts
        while pending:
            left_out = pending.popleft()
            attempt = self.reasoner.attempt(formula, [each for each in usable if each.label not in left_out])
            grounds = [premise for premise in attempt.premises if not premise.is_implied]
            if attempt.status == "undecided":
                # Nothing is known, however long one tries.
                yield from repeat(None)
            elif attempt.status == "proved" and (may_conflict or not self.reasoner.follows(FALSE, grounds)):
                yield grounds
                return
            yield None
            pending += (others := [each for gone in grounds if (each := left_out | {gone.label}) not in seen])
            seen.update(others)


def _parts(premise: Premise) -> list[Premise]:
    """A premise `A and B` as one for each part, so that a reason can stand in for one part while the other is used."""
    parts = conjuncts(premise.formula)
    if premise.written or premise.is_defeasible or not parts[1:]:
        return [premise]
    return [replace(premise, label=f"{premise.label}`{number}", formula=part) for number, part in enumerate(parts)]


def _predicates(formula: Expr) -> set[Symbol]:
    """The formula's symbols, apart from those that name individuals."""
    return {
        symbol
        for symbol in symbols_in([formula])
        if symbol.kind != "member" and not (symbol.kind == "const" and symbol.result.is_open)
    }
