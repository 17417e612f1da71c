"""The tasks of an audit: for each symbol that rules conclude about, each constraint, and then each premise."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from logic_checker.checker import Checked
from logic_checker.diagnostics import Diagnostic, Place, Related
from logic_checker.formulas import Symbol
from logic_checker.lists import MAX_TRIED_MEMBERS, short_lists
from logic_checker.premises import Premise
from logic_checker.theory import Question
from logic_engine.audit import remarks
from logic_engine.audit.checks import Auditor, Breach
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
    """A file with a `closed sort` is audited with each short list of members, and a task tries them all in turn.

    Without `with_idleness`, no premise is tried for being dead or redundant, which takes most of the time.
    """
    auditors = [Auditor(checked, members) for members in short_lists(checked.signature)]
    if left_out := tuple(each for found in _left_out(checked, auditors[-1]) for each in _in_own_file(checked, found)):
        yield Task(settings.timeout, lambda _: Outcome(left_out), lambda _: Outcome(left_out))
    alike: dict[str, list[_Check]] = defaultdict(list)
    for auditor in reversed(auditors):
        for check in _checks(checked, auditor):
            if with_idleness or not check.is_about_idleness:
                alike[check.what].append(check)
    for what, checks in alike.items():
        if checks[0].is_about_idleness and len(checks) < len(auditors):
            continue
        give_up = partial(_given_up, checked, what, checks[0].place)
        yield Task(settings.timeout, partial(_run, checked, auditors, partial(_search_all, checks), give_up), give_up)


def _search_all(checks: Sequence[_Check], budget: Budget) -> Iterator[Diagnostic]:
    """Each finding once, with the shortest list that shows it. `checks` has those for the longest lists first."""
    if checks[0].is_about_idleness:
        findings = list(checks[0].search(budget))
        yield from findings if findings and all(any(each.search(budget)) for each in checks[1:]) else ()
        return
    seen = set()
    for finding in (found for each in reversed(checks) for found in each.search(budget)):
        if (finding.place, finding.message) not in seen:
            seen.add((finding.place, finding.message))
            yield finding


def _checks(checked: Checked, auditor: Auditor) -> Iterator[_Check]:
    """Every check of the file, with the one list of members that `auditor` has."""
    rule_set = auditor.rule_set
    theory, premise_of = rule_set.theory, rule_set.premise_of

    def conflicts(symbol: Symbol, budget: Budget) -> Iterator[Diagnostic]:
        for conflict in auditor.conflicts(symbol, budget):
            one, other = conflict.premises
            if not checked.is_silenced("rule-conflict", one.place):
                yield remarks.rule_conflict(conflict, list(ranking_fixes(checked, auditor.statements, one, other)))

    def unmet(check: Callable[[Budget], Breach | None], budget: Budget) -> Iterator[Diagnostic]:
        found = check(budget)
        if found and not any(checked.is_silenced("rule-conflict", each.place) for each in found.others):
            yield remarks.broken_constraint(found)

    def undefined(premise: Premise, budget: Budget) -> Iterator[Diagnostic]:
        cases = (auditor.undefined(rule, lapse, budget) for rule, lapse in auditor.lapses(premise.label))
        if found := next(filter(None, cases), None):
            yield remarks.undefined_value(found, premise.label, premise.place)

    def undefined_in(question: Question, budget: Budget) -> Iterator[Diagnostic]:
        if found := auditor.undefined_in(question, budget):
            yield remarks.undefined_value(found, question.label, question.place)

    def gap(symbol: Symbol, budget: Budget) -> Iterator[Diagnostic]:
        found = auditor.gap(symbol, budget)
        declared = filter(None, [checked.definition("symbol", symbol.name)])
        places = [*declared, *(rule.place for rule in found.rules)] if found else []
        if found and not any(checked.is_silenced("uncovered-case", place) for place in places):
            yield remarks.uncovered_case(found)

    def idleness(premise: Premise, budget: Budget) -> Iterator[Diagnostic]:
        if death := auditor.death(premise, budget):
            yield remarks.dead_rule(premise, death)
        elif (grounds := auditor.implying(premise, budget)) is not None:
            yield remarks.redundant_premise(premise, grounds)

    for symbol, about in rule_set.about.items():
        place = premise_of(about[-1]).place
        if auditor.rivals(symbol):
            yield _Check(f"whether the rules for `{symbol.name}` conflict", place, partial(conflicts, symbol))
        if symbol.kind != "pred":
            yield _Check(f"whether the rules for `{symbol.name}` cover every case", place, partial(gap, symbol))
    for rule in auditor.constraints.on_conclusions:
        search, premise = partial(unmet, partial(auditor.breach, rule)), premise_of(rule)
        yield _Check(f"whether the rules can break `{premise.label}`", premise.place, search)
    for meeting in auditor.constraints.meetings():
        one, other = premise_of(meeting.first), premise_of(meeting.second)
        search = partial(unmet, partial(auditor.deadlock, meeting))
        yield _Check(f"whether `{one.label}` and `{other.label}` conflict", other.place, search)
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
    """Names each premise that the audit cannot read in full, and each list that it tries only when short."""
    for place in checked.theory.untranslated:
        message = "This premise has no formula, so it was not audited, and it may conflict with the others."
        yield remarks.unaudited(message, place, "Translate it.")
    for sort in checked.signature.extensible_sorts:
        message = f"The audit tried only cases that add at most {MAX_TRIED_MEMBERS} members to `{sort.name}`."
        yield Diagnostic("audit-bound", message, checked.theory.named_sorts[sort])
    for premise in checked.theory.premises:
        if premise.alternatives:
            message = f"Only the first reading of `{premise.label}` was audited."
            yield remarks.unaudited(message, premise.place, "Keep the reading that is meant, and remove the others.")
        if any(map(auditor.is_circular, auditor.rule_set.by_label.get(premise.label, ()))):
            message = f"`{premise.label}` defines a symbol in terms of itself, so it was not audited for conflicts."
            yield remarks.unaudited(message, premise.place, "Write it with `->`, or declare the predicate `closed`.")


def _run(
    checked: Checked, auditors: Sequence[Auditor], search: _Search, give_up: Callable[[str], Outcome], budget: Budget
) -> Outcome:
    """Runs a search and collects its diagnostics. What was found before it ran out is kept."""
    found: list[Diagnostic] = []
    try:
        for diagnostic in search(budget):
            found += _in_own_file(checked, diagnostic)
    except GaveUpError as error:
        return Outcome((*found, *give_up(str(error)).diagnostics), is_repeatable=False)
    return Outcome(tuple(found), is_repeatable=not any(each.has_met_a_limit for each in auditors))


def _given_up(checked: Checked, what: str, place: Place, reason: str) -> Outcome:
    return Outcome(tuple(_in_own_file(checked, remarks.unfinished(what, reason, place))))


def _in_own_file(checked: Checked, diagnostic: Diagnostic) -> list[Diagnostic]:
    """The diagnostic, moved to the `include` if it is about an included file. Nothing if it is silenced there."""
    kept, include = checked.unsilenced([diagnostic]), checked.files[diagnostic.place.path].via
    related = (Related(diagnostic.place, "It is here."), *diagnostic.related)
    return [replace(each, place=include, related=related) if include else each for each in kept]
