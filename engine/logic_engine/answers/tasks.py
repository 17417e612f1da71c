"""The tasks that answer a file's questions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from logic_checker.checker import Checked
from logic_checker.diagnostics import Diagnostic, Place
from logic_checker.formulas import FALSE
from logic_checker.lists import (
    MAX_TRIED_MEMBERS,
    Members,
    longer_lists,
    posed,
    short_lists,
    with_any_members,
    with_members,
)
from logic_checker.premises import Premise
from logic_checker.theory import Question, Solutions, Theory
from logic_engine.answers import remarks
from logic_engine.answers.answering import NOT_TRANSLATED, Answerer
from logic_engine.answers.doubts import Doubts
from logic_engine.answers.rule_traps import rule_traps
from logic_engine.evidence.reports import MORE_TIME, Outcome, Task
from logic_engine.evidence.results import Attempt, Result
from logic_engine.runtime.budget import Budget, GaveUpError
from logic_engine.runtime.settings import Settings


def question_tasks(checked: Checked, settings: Settings) -> Iterator[Task]:
    theory = checked.theory
    if theory.signature.extensible_sorts:
        yield from _tasks_with_lists(checked, settings)
        return
    asker = _Asker(checked, theory, settings)
    for question in theory.questions:
        yield from asker.tasks(question)
    if theory.semantics.names_everyone:
        yield Task(settings.timeout, asker.look_for_traps, lambda _: Outcome())
    if theory.premises and not theory.semantics.has_local_conflicts:
        yield Task(settings.timeout, asker.look_for_conflict, asker.give_up_on_conflict)


def tasks_of(checked: Checked, settings: Settings, theory: Theory, question: Question) -> Iterator[Task]:
    """The tasks of one question of `theory` alone. The last result that they give is the fullest."""
    theory, question = posed(theory, question)
    return _Asker(checked, theory, settings).tasks(question)


def _tasks_with_lists(checked: Checked, settings: Settings) -> Iterator[Task]:
    """The tasks of a file with a `closed sort`, in which each question has a theory of its own.

    The file conflicts only if it does so with every list of members.
    """
    theory = checked.theory
    for question in theory.questions:
        yield from tasks_of(checked, settings, theory, question)
    lists = list(short_lists(theory.signature))

    def asker(members: Members) -> _Asker:
        return _Asker(checked, with_members(replace(theory, questions=()), members), settings)

    longest = asker(lists[-1])

    def look_for_conflict(budget: Budget) -> Outcome:
        for members in (*lists, *longer_lists(theory.signature)):
            outcome = asker(members).look_for_conflict(budget)
            if [each.code for each in outcome.diagnostics] != ["inconsistent"]:
                return outcome
            if members is lists[-1] and _conflict_with_any_members(theory, budget.share(0.3)):
                return outcome
        return longest.give_up_on_conflict(
            f"they conflict with each list that was tried, up to {MAX_TRIED_MEMBERS} members"
        )

    if theory.semantics.names_everyone:
        yield Task(settings.timeout, longest.look_for_traps, lambda _: Outcome())
    if theory.premises and not theory.semantics.has_local_conflicts:
        yield Task(settings.timeout, look_for_conflict, longest.give_up_on_conflict)


def _conflict_with_any_members(theory: Theory, budget: Budget) -> bool:
    """Whether the premises are proved to conflict for lists of every length."""
    from logic_engine.provers.smt.solver import Solver

    for (unlisted,) in with_any_members(replace(theory, questions=())):
        program = unlisted.program()
        premises = (*program.premises, *program.completions(program.closed), *program.naming)
        try:
            if Solver().is_possible([each.formula for each in premises], budget):
                return False
        except GaveUpError:
            return False
    return True


class _Asker:
    """Does the work of a theory's tasks. `look_for_conflict` runs last, and uses what the questions found."""

    def __init__(self, checked: Checked, theory: Theory, settings: Settings) -> None:
        self._settings = settings
        self._checked = checked
        self._theory = theory
        self._answerer = Answerer(self._theory, settings.engine)
        self._doubts = Doubts(self._theory, settings.engine)
        # Once a question has shown whether the file's premises conflict, or has said that it could not.
        self._consistency_is_reported = False
        self._conflict: Attempt | None = None
        self._lacking_details: dict[str, Result] = {}

    def tasks(self, question: Question) -> Iterator[Task]:
        # Weighing the doubts takes none of the answer's own time.
        seconds = self._settings.timeout * (2 if self._doubts.need_solving(question) else 1)
        yield Task(seconds, partial(self.ask, question), partial(self.give_up, question), can_be_retried=True)
        if self._settings.proofs:
            # As a task of its own, a search for a proof can neither hold back the answer nor lose it.
            yield Task(self._settings.timeout, partial(self.add_details, question), lambda _: Outcome())

    def ask(self, question: Question, budget: Budget) -> Outcome:
        solved, result = self._doubts.answered(question, self._answerer.answer, budget)
        if result.passed is False:
            # The diagnostic quotes them.
            result = self._detailed(question, result, budget)
        elif self._settings.proofs:
            self._lacking_details[question.label] = result
        diagnostics = [
            *remarks.unmet_expectation(question, result),
            *remarks.unfinished_search(question, solved),
            *remarks.doubts(question, result),
        ]
        if (conflict := solved.conflict) and isinstance(question.asks, Solutions):
            pass  # That there are no solutions is an answer like any other.
        elif conflict:
            if self._checked.signature.extensible_sorts or _is_its_own(conflict, question, self._theory):
                diagnostics.append(_conflict_remark(conflict, question.place, [question]))
            elif not (self._conflict and self._conflict.is_minimal):
                self._conflict = conflict
        elif not question.without and solved.doubt != NOT_TRANSLATED:
            self._consistency_is_reported = True
        return Outcome(tuple(diagnostics), (result,), is_repeatable=_met_no_limit(solved, result))

    def add_details(self, question: Question, budget: Budget) -> Outcome:
        result = self._lacking_details.pop(question.label, None)
        return Outcome(results=(self._detailed(question, result, budget),) if result else ())

    def _detailed(self, question: Question, result: Result, budget: Budget) -> Result:
        # Most checks need no proof, and should not wait for the import.
        from logic_engine.answers.details import with_details

        if self._settings.proofs and self._settings.engine != "resolution":
            from logic_engine.answers.puzzles import with_scene

            result = with_scene(self._answerer, question, result, budget.share(0.15))
        return with_details(self._answerer, question, result, budget)

    def give_up(self, question: Question, reason: str) -> Outcome:
        result = Result(question.label, "undecided", question.expected, doubt=reason, english=question.english)
        diagnostics = (*remarks.unmet_expectation(question, result), *remarks.unfinished_search(question, result))
        return Outcome(diagnostics, (result,))

    def look_for_conflict(self, budget: Budget) -> Outcome:
        if self._consistency_is_reported and not self._conflict:
            return Outcome()
        attempt = self._conflict or self._answerer.prover.prove([FALSE], budget)[0]
        if attempt.status == "proved":
            return Outcome((_conflict_remark(attempt, self._last_place(attempt.premises), self._theory.questions),))
        return self.give_up_on_conflict(attempt.reason) if attempt.status == "undecided" else Outcome()

    def give_up_on_conflict(self, reason: str) -> Outcome:
        message = f"The premises were not shown to be consistent: {reason}."
        return Outcome((Diagnostic("undecided", message, self._last_place(self._theory.premises), MORE_TIME),))

    def look_for_traps(self, budget: Budget) -> Outcome:
        traps = self._checked.unsilenced(rule_traps(self._answerer, budget))
        return Outcome(tuple(replace(trap, place=self._own_place(trap.place)) for trap in traps))

    def _last_place(self, premises: Sequence[Premise]) -> Place:
        return max((self._own_place(premise.place) for premise in premises), key=lambda place: place.span)

    def _own_place(self, place: Place) -> Place:
        """The same place in the checked file, or else the `include` that brings it."""
        return self._checked.files[place.path].via or place


def _conflict_remark(conflict: Attempt, place: Place, questions: Sequence[Question]) -> Diagnostic:
    """A conflict is no fault where each question is an argument that its author expects to be valid."""
    remark = remarks.inconsistent(conflict, place)
    if not (questions and all(question.expected == "valid" for question in questions)):
        return remark
    message = f"{remark.message} The argument is valid for that reason alone."
    return replace(remark, code="vacuously-valid", message=message, hint="")


def _is_its_own(conflict: Attempt, question: Question, theory: Theory) -> bool:
    """Whether the conflict may be one that the file has only for this question."""
    changes_the_rules = (question.givens or question.without) and not theory.is_monotonic
    return bool(changes_the_rules) or any(premise in question.givens for premise in conflict.premises)


def _met_no_limit(solved: Result, weighed: Result) -> bool:
    """Whether no search for this answer gave up, so that asking again would give the same."""
    answers = [weighed.without_assumptions, *(rereading.answer for rereading in weighed.alternatives)]
    verdicts = [ruling.verdict for ruling in solved.rulings]
    return solved.doubt in ("", NOT_TRANSLATED) and "undecided" not in (*answers, *verdicts)
