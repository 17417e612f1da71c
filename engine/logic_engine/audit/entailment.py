"""Finds the premises of each of two rule sets that do not follow from the other, each with a case that shows it."""

from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby

from logic_checker.definedness import misfit
from logic_checker.diagnostics import listed
from logic_checker.formulas import Apply, Expr, Symbol, conjunction, conjuncts, show, symbols_in
from logic_checker.rules import Rule, affirmed
from logic_engine.audit.rule_set import Obligation, RuleSet, clash, instance
from logic_engine.audit.telling import smallest_case
from logic_engine.evidence.cases import CellValue, ComparisonNote, Difference, Doubt, Finding, Side
from logic_engine.provers.smt.solver import Solver
from logic_engine.runtime.budget import Budget, GaveUpError


class Equivalence:
    """Tries two rule sets against each other. The attributes are final once `findings` has run to its end.

    Formulas that use a name in `apart`, which the versions declare differently, cannot be compared. `shown` has the
    side and label of each premise for which the caller has a case already, so that no time goes into finding another.
    """

    def __init__(
        self, old: RuleSet, new: RuleSet, apart: set[str], seconds: float, shown: Container[object] = ()
    ) -> None:
        self.old, self.new, self._apart = old, new, apart
        self.trials = Trial("old", old, new, apart, seconds, shown), Trial("new", new, old, apart, seconds, shown)
        # Whether the two are shown to be equivalent: there has been no difference and no doubt.
        self.is_shown = True

    def findings(self) -> Iterator[Finding | None]:
        """The findings of both directions.

        `None` comes before each search, so that the caller can renew its time limit.
        """
        for trial in self.trials:
            for finding in trial.findings():
                self.is_shown &= finding is None or isinstance(finding, ComparisonNote)
                yield finding

    @property
    def can_share_a_case(self) -> bool:
        """Whether one case can be put to both: their lists are fixed, and they agree on what each name is."""
        return not self.old.theory.signature.extensible_sorts and self._apart.isdisjoint(names_in(self.old.formulas))

    @property
    def definitions(self) -> list[Expr]:
        """The rules for the symbols that only NEW has. With these, NEW's formulas can be read in OLD."""
        return self.trials[1].lent


class Trial:
    """Tries the premises of `own`, the version on `side`, against the `other` version."""

    def __init__(
        self, side: Side, own: RuleSet, other: RuleSet, apart: set[str], seconds: float, shown: Container[object]
    ) -> None:
        self._shown = shown
        self._side, self._own, self._other, self._apart, self._seconds = side, own, other, apart, seconds
        self._name, self._other_name = ("OLD", "NEW") if side == "old" else ("NEW", "OLD")
        self._solver = Solver()
        self._skipped: list[str] = []
        self._known = self._comparable(other.formulas)
        # The parts of premises that do not follow, by label.
        self.broken: dict[str, Obligation] = {}
        # The rules for symbols that the other version lacks.
        self.lent: list[Expr] = []

    def findings(self) -> Iterator[Finding | None]:
        yield None
        with suppress(GaveUpError):
            # This is only for a note, so it gets little time. A conflict with one list of members needs no note,
            # and premises that are true in some case do not conflict.
            budget = self._budget().share(0.1)
            has_a_case = any((self._side, each.label) in self._shown for each in self._own.stated)
            if not (has_a_case or self._own.theory.added_members or self._solver.is_possible(self._known, budget)):
                yield ComparisonNote(f"The premises of {self._other_name} conflict, so everything follows from them.")
                return
        for symbol in self._only_own():
            yield None
            yield from self._lend(symbol)
        yield from self._all_tried(self._own.claims_beyond(self._known))
        if self._skipped:
            yield Doubt(f"Not compared, for what is declared differently: {listed(self._skipped)} of {self._name}.")

    def _only_own(self) -> list[Symbol]:
        """The symbols that only this version has and concludes about, each after those that it is worked out from."""
        own, theirs = self._own, self._other.theory.signature.symbols
        concluded = own.defined if own.is_signed else {**own.about, **own.defined}
        found = [each for each in concluded if affirmed(each).name not in theirs and each not in own.inputs]
        return sorted(found, key=lambda symbol: len(own.upstream(symbol) | {symbol}))

    def _lend(self, symbol: Symbol) -> Iterator[Finding | None]:
        """Give the other version the rules for a symbol that it lacks, so that the rules which use it can be compared.

        Rules that give the symbol a value in every case only name a part, and are no difference. Rules that leave a gap
        are one, and are lent all the same, so that they hide no other difference.
        """
        own, budget = self._own, self._budget()
        is_closed = symbol in own.defined
        rules = [each for each in own.about.get(affirmed(symbol), ()) if not is_closed or _is_of(each.head, symbol)]
        if len(self._comparable(list(map(own.formula_of, rules)))) < len(rules):
            return
        try:
            if not (is_closed or self._can_always_be_met(symbol, rules, budget)):
                return
            if not is_closed and self._solver.is_possible([*self._known, *own.unmet(symbol)[1]], budget):
                yield from self._all_tried(map(own.claim, rules))
        except GaveUpError as error:
            yield Doubt(f"It is undecided whether the rules of {self._name} define `{symbol.name}`: {error}.")
        lent = [*map(own.formula_of, rules), *([own.completions[symbol].formula] if is_closed else ())]
        self.lent += lent
        self._known += lent

    def _can_always_be_met(self, symbol: Symbol, rules: Sequence[Rule], budget: Budget) -> bool:
        """Whether some value of `symbol` meets its rules in every case, so that they say nothing of anything else."""
        if symbol in self._own.upstream(symbol):
            return False
        faults = [clash(*pair) for pair in self._own.rivals(rules)]
        for case in (instance(each, "first") for each in rules):
            if lapse := misfit(case.head):
                # A whole number may still lie outside a range, which the lapse of a fraction does not cover.
                if lapse.kind == "fraction" and symbol.result.is_closed:
                    return False
                faults.append(conjunction([case.condition, lapse.failure]))
        return not any(self._solver.is_possible([*self._known, fault], budget) for fault in faults)

    def _all_tried(self, claims: Iterable[Obligation]) -> Iterator[Finding | None]:
        """Tries the claims a premise at a time. A premise with a part that cannot be compared is noted as skipped."""
        for label, group in groupby(claims, lambda claim: claim.premise.label):
            parts = list(group)
            comparable = [part for part in parts if self._comparable([part.breach])]
            self._skipped += [label] if len(comparable) < len(parts) else []
            if label not in self.broken:
                yield None
                yield from self._tried(comparable)

    def _budget(self) -> Budget:
        return Budget.of(self._seconds)

    def _comparable(self, parts: Sequence[Expr]) -> list[Expr]:
        """The formulas that use no name which the versions declare differently."""
        return [each for each in parts if not self._apart or self._apart.isdisjoint(names_in([each]))]

    def _tried(self, parts: Sequence[Obligation]) -> Iterator[Finding]:
        """A difference for the first part of a premise that does not follow, which is also recorded in `broken`.

        If there is none, but a search gave up, it yields a doubt.
        """
        budget, doubt = self._budget(), None
        for part in parts:
            try:
                is_known = (self._side, part.premise.label) in self._shown
                if is_known or self._solver.is_possible([*self._known, *conjuncts(part.breach)], budget):
                    self.broken[part.premise.label] = part
                    yield self._difference(part, budget)
                    return
            except GaveUpError as error:
                what = f"`{part.premise.label}` of {self._name} follows from {self._other_name}"
                doubt = Doubt(f"It is undecided whether {what}: {error}.")
        yield from filter(None, [doubt])

    def _difference(self, claim: Obligation, budget: Budget) -> Difference:
        premise, subjects = claim.premise, [claim.subject] if claim.subject else []
        focus = [claim.focus, *subjects, *(arg for each in subjects for arg in each.args)]
        told = None
        if (self._side, premise.label) not in self._shown:
            told = smallest_case([self._other, self._own], self._known, claim.breach, focus, budget)
        instead: tuple[CellValue, ...] = ()
        if told:
            said = (*told.case.facts, *told.case.outcomes)
            instead = tuple(c for c in told.outcomes(self._comparable(self._own.formulas), subjects) if c not in said)
        formula = "" if premise.is_implied else show(premise.written or premise.formula)
        case = told.case if told else None
        return Difference(self._side, premise.label, formula, premise.english, premise.place, case, instead)


def names_in(formulas: Iterable[Expr]) -> set[str]:
    """The names that the file has for the symbols in these formulas."""
    return {affirmed(symbol).name for symbol in symbols_in(formulas)}


def _is_of(head: Expr, predicate: Symbol) -> bool:
    return isinstance(head, Apply) and head.symbol == predicate
