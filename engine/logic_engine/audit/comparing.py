"""Compares two versions of a file: their declarations, their premises in every reading, and their questions."""

from collections.abc import Collection, Generator, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from logic_checker.diagnostics import counted, listed
from logic_checker.formulas import Expr, show
from logic_checker.lists import (
    MAX_TRIED_MEMBERS,
    Members,
    longer_lists,
    short_lists,
    with_any_members,
    with_members,
)
from logic_checker.premises import OtherReading, Premise
from logic_checker.theory import Question, Signature, Theory, TypedPlan
from logic_engine.audit.entailment import Equivalence, names_in
from logic_engine.audit.matching import matched
from logic_engine.audit.questions import QuestionComparer
from logic_engine.audit.retyping import formulas_in
from logic_engine.audit.rule_set import RuleSet
from logic_engine.evidence.cases import (
    ChangedQuestion,
    ComparisonNote,
    Difference,
    Doubt,
    Finding,
    Mismatch,
)

_Findings = Iterator[Finding | None]
# A proof for lists of every length comes at once or hardly ever, so it gets only this share of the time limit.
_SHARE_FOR_ANY_LENGTH = 0.15


def compare(old: Theory, new: Theory, seconds: float, changed: Collection[str] = ()) -> _Findings:
    """All that tells the versions apart, or could not be compared. With no such finding, they mean the same.

    `None` comes before each search, which then takes at most `seconds`. The questions in `changed` are known to have
    other answers as the files stand, so no case is sought for them.
    """
    yield from _left_out(old, new)
    if old.semantics.fires_forwards != new.semantics.fires_forwards:
        names = old.semantics.name, new.semantics.name
        message = f"OLD has `semantics {names[0]}` and NEW `semantics {names[1]}`, so only their answers are compared."
        yield Mismatch("semantics", *names, message, is_decisive=True)
        return
    comparer = _Comparer(seconds, changed)
    if old.signature.extensible_sorts or new.signature.extensible_sorts:
        yield from comparer.over_all_lists(old, new)
    else:
        yield from comparer.findings(old, new)


class _Comparer:
    """Compares the versions with one list of members after another, and reports nothing twice."""

    def __init__(self, seconds: float, changed: Collection[str]) -> None:
        self._seconds, self._changed = seconds, {*changed}
        # The subjects of the findings so far.
        self._seen: set[object] = set()

    def findings(self, old: Theory, new: Theory) -> _Findings:
        """The new findings for versions in which the members of each `closed sort` are fixed."""
        for finding in self._unseen(old, new, self._seconds):
            if isinstance(finding, ChangedQuestion):
                self._changed.add(finding.name)
            if finding:
                self._seen.add(_subject(finding))
            yield finding

    def over_all_lists(self, old: Theory, new: Theory) -> _Findings:
        """The findings for lists of every length, by the method of `lists.py`."""
        for members in short_lists(old.signature, new.signature):
            yield from self._with_members(old, new, members)
        asked = {question.label: question for question in new.questions}
        for one in old.questions:
            other = asked.get(one.label)
            if other and (one.members or other.members) and _wording(one) != _wording(other):
                yield from self.over_all_lists(_asking_only(old, one), _asking_only(new, other))
        unproved, notes = yield from self._with_any_members(old, new)
        for members in longer_lists(old.signature, new.signature) if unproved else ():
            before = len(self._seen)
            yield from self._with_members(old, new, members)
            if len(self._seen) > before:
                unproved, notes = yield from self._with_any_members(old, new)
                break
        yield from notes
        if unproved:
            yield Doubt(_unproved_message(unproved))

    def _with_members(self, old: Theory, new: Theory, members: Members) -> _Findings:
        """The findings for one list. A note, such as that the premises conflict, may hold of that list alone."""
        findings = self.findings(with_members(old, members), with_members(new, members))
        return (each for each in findings if not isinstance(each, ComparisonNote))

    def _with_any_members(self, old: Theory, new: Theory) -> Generator[None, None, tuple[list[Finding], list[Finding]]]:
        """Returns the findings that no proof rules out for lists of every length, and the notes for such lists."""
        unproved: list[Finding] = []
        notes: list[Finding] = []
        for one, other in with_any_members(old, new):
            notes = []
            for finding in self._unseen(one, other, self._seconds * _SHARE_FOR_ANY_LENGTH):
                if finding is None:
                    yield None
                else:
                    (notes if isinstance(finding, ComparisonNote) else unproved).append(finding)
        return unproved, notes

    def _unseen(self, old: Theory, new: Theory, seconds: float) -> _Findings:
        findings = _compared(old, new, seconds, self._changed, self._seen)
        return (each for each in findings if each is None or _subject(each) not in self._seen)


def _asking_only(theory: Theory, question: Question) -> Theory:
    """The theory with this one question, whose own members become constants. A case can still add more."""
    symbols = {**theory.signature.symbols, **{each.name: each for each in question.members}}
    signature = Signature(theory.signature.sorts, symbols)
    return replace(theory, signature=signature, questions=(replace(question, members=()),))


def _unproved_message(unproved: Sequence[Finding]) -> str:
    names = dict.fromkeys(
        each.label if isinstance(each, Difference) else each.name
        for each in unproved
        if isinstance(each, Difference | ChangedQuestion)
    )
    return (
        f"It is undecided whether longer lists show a new difference{f' in {listed(names)}' if names else ''}. "
        f"Only some lists were tried, with up to {MAX_TRIED_MEMBERS} added members."
    )


def _wording(question: Question) -> tuple[object, ...]:
    """What a question asks, as a key that is equal for two questions that are written alike."""
    return formulas_in(question), question.members, question.without, [each.label for each in question.options]


def _subject(finding: Finding) -> object:
    """What a finding is about. Another list of members often shows the same thing again."""
    if isinstance(finding, Difference):
        return finding.side, finding.label
    return (type(finding), finding.name) if isinstance(finding, Mismatch | ChangedQuestion) else finding


def _compared(
    old: Theory, new: Theory, seconds: float, changed: Collection[str], seen: Collection[object]
) -> _Findings:
    """Compares declarations, premises and questions, with one list of members for each `closed sort`.

    `seen` has the subjects of the findings that are reported already, for which no case need be sought.
    """
    old, new, apart, mismatches = matched(old, new)
    yield from mismatches
    versions = _Versions(old, new, apart, seconds, seen)
    yield from versions.premises.findings()
    if versions.premises.is_shown and not any(each.is_decisive for each in mismatches):
        yield from versions.other_readings()
        yield from versions.unmatched_results()
    asked = {question.label: question for question in new.questions}
    for question in old.questions:
        if question.label in asked and question.label not in changed:
            yield from versions.question(question, asked[question.label])


def _left_out(old: Theory, new: Theory) -> Iterator[Finding]:
    """Findings for what is not compared: untranslated premises, questions that may be renamed, and plans."""
    for name, theory in (("OLD", old), ("NEW", new)):
        if number := len(theory.untranslated):
            yield Doubt(f"{name} has {counted(number, 'untranslated premise')}, which could not be compared.")
    if (one := _unmatched_questions(old, new)) and (other := _unmatched_questions(new, old)):
        yield Doubt(
            f"Only OLD asks {listed(one)}, and only NEW {listed(other)}. "
            "If a question was renamed, give it one label in both, so that it is compared."
        )
    before, after = ({plan.label: _outline(plan) for plan in theory.plans} for theory in (old, new))
    if edited := [label for label in {**before, **after} if before.get(label) != after.get(label)]:
        yield ComparisonNote(
            f"Plans change no answer and are not compared. These are not written alike: {listed(edited)}."
        )


def _unmatched_questions(own: Theory, other: Theory) -> list[str]:
    """The questions that `other` has neither by label nor by wording. One with a `given` is only a test case."""
    labels, wordings = {each.label for each in other.questions}, list(map(_wording, other.questions))
    return [q.label for q in own.questions if not (q.givens or q.label in labels or _wording(q) in wordings)]


def _outline(plan: TypedPlan) -> list[object]:
    return [plan.query, *((s.label, s.formula and show(s.formula), s.cites, s.after) for s in plan.steps)]


class _Versions:
    """Two theories whose symbols have been matched."""

    def __init__(self, old: Theory, new: Theory, apart: set[str], seconds: float, seen: Collection[object]) -> None:
        self._old, self._new, self._apart, self._seconds, self._seen = old, new, apart, seconds, seen
        self.premises = self._equivalence(*self._rule_sets(old, new))
        self._questions = QuestionComparer(old, new, self.premises, seconds)

    def other_readings(self) -> _Findings:
        """Compares the premises again in each other way in which an answer can use them.

        Those are with the defaults, with no inputs, without the assumptions, and under each `alternative`.
        """
        one, other, old, new = self.premises.old, self.premises.new, self._old, self._new
        if any(each.is_default for each in (*old.premises, *new.premises)):
            one, other = self._rule_sets(old, new, keep_defaults=True)
            yield from _in_context("where the defaults apply", self._equivalence(one, other))
        # With free inputs a fact and a constraint may say the same, though only the fact concludes anything.
        if one.inputs or other.inputs:
            yield from _in_context("", self._equivalence(one.as_it_stands(), other.as_it_stands()))
        if any(each.is_assumption for each in (*old.premises, *new.premises)):
            sure = (s.without(*(p for p in s.theory.premises if p.is_assumption)) for s in (one, other))
            yield from _in_context("without the assumptions", self._equivalence(*sure))
        for pair in _ambiguous(old, new):
            label = next(each.label for each in pair if each)
            for readings in zip_longest(*(each.alternatives if each else () for each in pair)):
                reread = self._rule_sets(*map(_read_as, (old, new), pair, readings), keep_defaults=True)
                yield from _in_context(f"under the other reading of `{label}`", self._equivalence(*reread))

    def unmatched_results(self) -> Iterator[Doubt]:
        """Doubts about what one version works out, where no rule uses it and the other version lacks it.

        If each version has such a result, it may be renamed. Otherwise it matters only if a question asks for it.
        """
        one, other = (
            _results(self.premises.old, self._old, self._new),
            _results(self.premises.new, self._new, self._old),
        )
        if one and other:
            yield Doubt(
                f"Only OLD works out {listed(one)}, and only NEW {listed(other)}, so those rules were not compared. "
                "Give them one name, or ask for them in a question that has the same label in both."
            )
            return
        for side, results, theory in (("OLD", one, self._old), ("NEW", other, self._new)):
            if asked := [each for each in results if each in names_in(theory.asked())]:
                yield Doubt(f"Only {side} works out and asks for {listed(asked)}, so those rules were not compared.")

    def question(self, old: Question, new: Question) -> _Findings:
        """Compares a question that both versions ask, and the premises as its `given` and `without` leave them."""
        if not (old.is_translated and new.is_translated):
            yield Doubt(f"The question `{old.label}` is not translated, so it could not be compared.")
            return
        if not self._apart.isdisjoint(names_in([*formulas_in(old), *formulas_in(new)])):
            yield Doubt(f"Not compared, for what is declared differently: the question `{old.label}`.")
            return
        premises = self.premises
        is_put_alike = (_givens(old), old.without) == (_givens(new), new.without)
        # A `given` of a predicate that rules conclude is one more rule for it, and so is not among the cases.
        defined = {each.name for each in (*premises.old.defined, *premises.new.defined)}
        if premises.is_shown and (not is_put_alike or old.without or defined & names_in(_givens(old))):
            premises = self._equivalence(premises.old.asked(old.label), premises.new.asked(new.label))
            yield from _in_context(f"for the question `{old.label}`", premises)
        elif not is_put_alike:
            yield ComparisonNote(f"The `given` or `without` lines of `{old.label}` are not written alike.")
        yield from self._questions.findings(old, new, premises)

    def _rule_sets(self, old: Theory, new: Theory, *, keep_defaults: bool = False) -> tuple[RuleSet, RuleSet]:
        one, other = (RuleSet.of(each, keep_defaults=keep_defaults) for each in (old, new))
        return one.with_tables_closed(new.signature.symbols), other.with_tables_closed(old.signature.symbols)

    def _equivalence(self, old: RuleSet, new: RuleSet) -> Equivalence:
        return Equivalence(old, new, self._apart, self._seconds, self._seen)


def _in_context(context: str, equivalence: Equivalence) -> _Findings:
    """The differences and doubts of a further comparison, each saying which reading it is about."""
    if set(equivalence.old.formulas) == set(equivalence.new.formulas):
        return
    for finding in equivalence.findings():
        if isinstance(finding, Difference):
            yield replace(finding, context=context)
        elif not isinstance(finding, ComparisonNote):
            yield finding


def _givens(question: Question) -> set[Expr]:
    return {each.formula for each in question.givens}


def _ambiguous(old: Theory, new: Theory) -> Iterator[tuple[Premise | None, Premise | None]]:
    """The premises that have other readings, each with its counterpart in the other version, if it has one.

    Counterparts have the same formula, or failing that the same label.
    """
    before, after = ([each for each in theory.premises if each.alternatives] for theory in (old, new))
    for by_label in (False, True):
        for one in [each for each in before if each.is_labelled or not by_label]:
            alike = (each for each in after if (each.label == one.label if by_label else each.formula == one.formula))
            if other := next(alike, None):
                before.remove(one)
                after.remove(other)
                yield one, other
    yield from ((each, None) for each in before)
    yield from ((None, each) for each in after)


def _read_as(theory: Theory, premise: Premise | None, reading: OtherReading | None) -> Theory:
    premises = (each.read_as(reading) if reading and each is premise else each for each in theory.premises)
    return replace(theory, premises=tuple(premises))


def _results(rule_set: RuleSet, own: Theory, other: Theory) -> list[str]:
    """The names that only `own` has and works out, and that none of its rules or shared questions use."""
    shared = {question.label for question in other.questions}
    asked = (formula for each in own.questions if each.label in shared for formula in formulas_in(each))
    used = names_in([*asked, *(rule.formula for rule in rule_set.rules if not rule.subject)])
    used |= {each.name for symbol, below in rule_set.edges.items() for each in below - {symbol}}
    return [each.name for each in rule_set.about if each.name not in used and each.name not in other.signature.symbols]
