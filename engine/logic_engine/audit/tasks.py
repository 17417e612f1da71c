"""The tasks of an audit: for each symbol that rules conclude about, each constraint, and then each premise."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

from logic_checker.checker import Checked
from logic_checker.diagnostics import Diagnostic, Place, Related, listed
from logic_checker.formulas import Symbol
from logic_checker.lists import Members, longer_lists, short_lists, with_any_members, with_members
from logic_checker.premises import Premise
from logic_checker.rules import Rule
from logic_checker.theory import Question, Theory
from logic_engine.audit import remarks
from logic_engine.audit.checks import Auditor, Unsearched
from logic_engine.audit.remarks import ranking_fixes
from logic_engine.audit.retyping import formulas_in
from logic_engine.evidence.reports import Outcome, Task
from logic_engine.runtime.budget import Budget, GaveUpError
from logic_engine.runtime.settings import Settings

_Search = Callable[[Budget], Iterator[Diagnostic]]


class _Check(NamedTuple):
    """One search of the audit. `what` and `place` are for the message if it gives up.

    A premise is *idle* if it is dead or redundant, and is reported only if it is so with every list of members.
    """

    what: str
    place: Place
    search: _Search
    is_about_idleness: bool = False


def audit_tasks(checked: Checked, settings: Settings, *, with_idleness: bool = True) -> Iterator[Task]:
    """Without `with_idleness`, no premise is tried for being dead or redundant, which takes most of the time."""
    audit = _Audit(checked)
    if left_out := tuple(each for found in _left_out(checked, audit.auditor) for each in _in_own_file(checked, found)):
        yield Task(settings.timeout, lambda _: Outcome(left_out), lambda _: Outcome(left_out))
    for what, check in audit.checks.items():
        if with_idleness or not check.is_about_idleness:
            give_up = partial(_given_up, checked, what, check.place)
            yield Task(settings.timeout, partial(audit.run, check, give_up), give_up)


class _WithList:
    """The checks of a file with one list of members for each `closed sort`, as `theory` has them."""

    def __init__(self, checked: Checked, theory: Theory) -> None:
        self.auditor = Auditor(checked, theory)
        # A premise with several parts has a check for each, and they share a task.
        self.checks: dict[str, list[_Check]] = {}
        for check in _checks(checked, self.auditor):
            self.checks.setdefault(check.what, []).append(check)

    def search(self, check: _Check, budget: Budget) -> Iterator[Diagnostic]:
        """Runs the checks that have the same `what` as `check`, with this list of members."""
        return (found for each in self.checks.get(check.what, ()) for found in each.search(budget))


class _Audit:
    """Runs each check for lists of every length, by the method of `lists.py`. With no `closed sort` it runs once."""

    def __init__(self, checked: Checked) -> None:
        self._checked = checked
        self._short = self._with_lists(short_lists(checked.signature))
        self._any = [_WithList(checked, theory) for (theory,) in with_any_members(checked.theory)]
        self.auditor = self._short[-1].auditor
        every = (*reversed(self._short), *self._any)
        self.checks = {what: checks[0] for each in every for what, checks in each.checks.items()}

    @cached_property
    def _longer(self) -> list[_WithList]:
        return self._with_lists(longer_lists(self._checked.signature))

    def _with_lists(self, lists: Iterable[Members]) -> list[_WithList]:
        return [_WithList(self._checked, with_members(self._checked.theory, members)) for members in lists]

    def run(self, check: _Check, give_up: Callable[[str], Outcome], budget: Budget) -> Outcome:
        """Runs a check and collects its diagnostics. What was found before it ran out is kept."""
        found: list[Diagnostic] = []
        try:
            for diagnostic in (self._idleness if check.is_about_idleness else self._faults)(check, budget):
                found += _in_own_file(self._checked, diagnostic)
        except GaveUpError as error:
            return Outcome((*found, *give_up(str(error)).diagnostics), is_repeatable=False)
        is_whole = all(each.code != "audit-bound" for each in found)
        has_met_a_limit = any(each.auditor.has_met_a_limit for each in self._short)
        return Outcome(tuple(found), is_repeatable=is_whole and not has_met_a_limit)

    def _faults(self, check: _Check, budget: Budget) -> Iterator[Diagnostic]:
        """Each fault once, with the shortest list that shows it."""
        seen: set[object] = set()

        def unseen(lists: _WithList) -> Iterator[Diagnostic]:
            for finding in lists.search(check, budget):
                if _subject(finding) not in seen:
                    seen.add(_subject(finding))
                    yield finding

        for each in self._short:
            yield from unseen(each)
        # If the proof runs out, the whole check stays in doubt.
        suspected: set[object] = {check}
        with suppress(GaveUpError):
            suspected = {_subject(found) for each in self._any for found in each.search(check, budget.share(0.3))}
        with suppress(GaveUpError):
            for each in self._longer if suspected - seen else ():
                yield from unseen(each) if suspected - seen else ()
        if suspected - seen:
            yield remarks.only_short_lists(check.what, check.place)

    def _idleness(self, check: _Check, budget: Budget) -> Iterator[Diagnostic]:
        """The finding that a premise is idle, if it is so with every list."""
        findings = list(self._short[-1].search(check, budget))
        if not (findings and all(any(each.search(check, budget)) for each in self._short[:-1])):
            return
        proved: list[list[Diagnostic]] = [[]]
        with suppress(GaveUpError):
            proved = [list(each.search(check, budget.share(0.3))) for each in self._any]
        if all(proved):
            # With short lists alone it may be idle for another reason.
            yield from proved[-1] if proved and proved[-1][0].message != findings[0].message else findings
        elif all(any(each.search(check, budget)) for each in self._longer):
            yield remarks.only_short_lists(check.what, check.place)


def _subject(finding: Diagnostic) -> object:
    """What a finding is about. Another list of members often shows the same thing again."""
    return finding.place, finding.message


def _checks(checked: Checked, auditor: Auditor) -> Iterator[_Check]:
    """Every check of the file, with the one list of members that `auditor` has."""
    rule_set = auditor.rule_set
    theory, premise_of = rule_set.theory, rule_set.premise_of

    def is_wanted(premise: Premise) -> bool:
        return not checked.is_silenced("rule-conflict", premise.place)

    def conflicts(symbol: Symbol, budget: Budget) -> Iterator[Diagnostic]:
        for conflict in auditor.conflicts(symbol, is_wanted, budget):
            yield remarks.rule_conflict(conflict, list(ranking_fixes(checked, auditor.statements, *conflict.premises)))

    def breach(constraint: Rule, budget: Budget) -> Iterator[Diagnostic]:
        """Reports that the rules can break the constraint, unless one of those rules silences the finding."""
        if (found := auditor.breach(constraint, budget)) and all(map(is_wanted, found.others)):
            yield remarks.broken_constraint(found)

    def deadlocks(budget: Budget) -> Iterator[Diagnostic]:
        for found in auditor.deadlocks(budget):
            if isinstance(found, Unsearched):
                yield remarks.unsearched(found)
            elif all(map(is_wanted, found.others)):
                yield remarks.broken_constraint(found)

    def undefined(premise: Premise, budget: Budget) -> Iterator[Diagnostic]:
        cases = (auditor.undefined(rule, lapse, budget) for rule, lapse in auditor.lapses(premise.label))
        if found := next(filter(None, cases), None):
            yield remarks.undefined_value(found, premise.label, premise.place)

    def undefined_in(question: Question, budget: Budget) -> Iterator[Diagnostic]:
        if found := auditor.undefined_in(question, budget):
            yield remarks.undefined_value(found, question.label, question.place)

    def wants_covering(symbol: Symbol) -> bool:
        places = [
            checked.definition("symbol", symbol.name),
            *(premise_of(each).place for each in rule_set.about[symbol]),
        ]
        return not any(checked.is_silenced("uncovered-case", place) for place in filter(None, places))

    def gap(symbols: Sequence[Symbol], budget: Budget) -> Iterator[Diagnostic]:
        if found := auditor.gap(symbols[0], budget):
            yield remarks.uncovered_case(found, symbols)

    def idleness(premise: Premise, budget: Budget) -> Iterator[Diagnostic]:
        if death := auditor.death(premise, budget):
            yield remarks.dead_rule(premise, death)
        elif (grounds := auditor.implying(premise, budget)) is not None:
            # Of two premises that say the same, only the later is spare.
            is_later = len(grounds) == 1 and grounds[0] in theory.premises[theory.premises.index(premise) :]
            if not (is_later and auditor.implying(grounds[0], budget) == [premise]):
                yield remarks.redundant_premise(premise, grounds)

    for symbol in filter(auditor.rivals, rule_set.about):
        place = premise_of(rule_set.about[symbol][-1]).place
        yield _Check(f"whether the rules for `{symbol.name}` conflict", place, partial(conflicts, symbol))
    for symbols in filter(None, (list(filter(wants_covering, each)) for each in auditor.covered_alike)):
        what = f"whether the rules for {listed(each.name for each in symbols)} cover every case"
        yield _Check(what, premise_of(rule_set.about[symbols[0]][-1]).place, partial(gap, symbols))
    for rule in auditor.constraints.on_conclusions:
        premise = premise_of(rule)
        yield _Check(f"whether the rules can break `{premise.label}`", premise.place, partial(breach, rule))
    if demands := auditor.all_constraints.demands:
        yield _Check("whether the constraints can all be met in every case", premise_of(demands[0]).place, deadlocks)
    has_values = "whether each term of `{}` has a proper value".format
    for question in theory.questions:
        if any(map(auditor.lapses_in, formulas_in(question))):
            yield _Check(has_values(question.label), question.place, partial(undefined_in, question))
    for premise in (each for each in theory.premises if not each.is_implied):
        if auditor.lapses(premise.label):
            yield _Check(has_values(premise.label), premise.place, partial(undefined, premise))
        what = f"whether `{premise.label}` is dead or redundant"
        yield _Check(what, premise.place, partial(idleness, premise), is_about_idleness=True)


def _left_out(checked: Checked, auditor: Auditor) -> Iterator[Diagnostic]:
    """Names each premise that the audit cannot read in full."""
    for place in checked.theory.untranslated:
        message = "This premise has no formula, so it was not audited, and it may conflict with the others."
        yield remarks.unaudited(message, place, "Translate it.")
    for premise in checked.theory.premises:
        if premise.alternatives:
            message = f"Only the first reading of `{premise.label}` was audited."
            yield remarks.unaudited(message, premise.place, "Keep the reading that is meant, and remove the others.")
        if any(map(auditor.is_circular, auditor.rule_set.by_label.get(premise.label, ()))):
            message = f"`{premise.label}` defines a symbol in terms of itself, so it was not audited for conflicts."
            yield remarks.unaudited(message, premise.place, "Write it with `->`, or declare the predicate `closed`.")


def _given_up(checked: Checked, what: str, place: Place, reason: str) -> Outcome:
    return Outcome(tuple(_in_own_file(checked, remarks.unfinished(what, reason, place))))


def _in_own_file(checked: Checked, diagnostic: Diagnostic) -> list[Diagnostic]:
    """The diagnostic, moved to the `include` if it is about an included file. Nothing if it is silenced there."""
    kept, include = checked.unsilenced([diagnostic]), checked.files[diagnostic.place.path].via
    related = (Related(diagnostic.place, "It is here."), *diagnostic.related)
    return [replace(each, place=include, related=related) if include else each for each in kept]
