"""Answers a file's questions for a row of a table by computing them, which needs neither a solver nor a worker."""

from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

from logic_checker.diagnostics import listed
from logic_checker.formulas import Expr, sort_of
from logic_checker.sorts import Sort
from logic_checker.theory import Answer, Claim, Extreme, Question, Theory, ValueOf, ValueText, Which
from logic_checker.values import value_text
from logic_engine.answers.cases.blanks import BLANK, NeedsSearchError, bounded
from logic_engine.answers.cases.compiled import compile_rules
from logic_engine.answers.cases.premises import PremiseChange
from logic_engine.evidence.case_tables import Case, CaseAnswer, Input
from logic_engine.evidence.results import show_answer

_ANSWERS_KEPT = 1_024

# From the computed value of what a question asks about to its answer.
_Wording = Callable[[Any], CaseAnswer]


class ComputedAnswerer:
    """Compiles the rules once for each group of `questions` that have the same premises."""

    def __init__(self, theory: Theory, questions: Sequence[Question], inputs: Sequence[Input], engine: str) -> None:
        computable = [each for each in questions if _subject(each) and not _needs_a_check(theory, each, engine)]
        self._groups = [_CompiledGroup(theory, group, inputs) for group in with_same_premises(computable)]

    def answers(self, case: Case) -> dict[str, CaseAnswer]:
        """The case's answers that computing settles, by label.

        One that is not the expected answer is left out, since a solver must find the premises that it rests on.
        """
        found: dict[str, CaseAnswer] = {}
        for group in self._groups:
            try:
                found |= group.answers(case)
            except NeedsSearchError:
                continue
        for label, expected in case.expected.items():
            if label in found and (answer := found.pop(label)).answer == expected:
                found[label] = CaseAnswer(label, expected, expected, True, doubt=answer.doubt)
        return found


class _CompiledGroup:
    """Questions with the same premises. Where some premises are doubtful, a row is also computed without those."""

    def __init__(self, theory: Theory, questions: Sequence[Question], inputs: Sequence[Input]) -> None:
        self._wordings = list(map(_wording, questions))
        stated = theory.stated_for(questions[0])
        self._assumptions = [PremiseChange(each, None) for each in stated if each.is_assumption]
        readings = [PremiseChange(each, other.formula) for each in stated for other in each.alternatives]
        self._changes = [*self._assumptions, *readings]
        compiled = partial(compile_rules, theory, questions[0], inputs, list(filter(None, map(_subject, questions))))
        self._rules = compiled()
        self._changed_rules = compiled(self._changes) if self._rules and self._changes else None

    def answers(self, case: Case) -> dict[str, CaseAnswer]:
        """The answers that computing settles, by label. Raises `NeedsSearchError` if the row needs a solver."""
        if not self._rules or (self._changes and not self._changed_rules):
            return {}
        found = {}
        for wording, value in zip(self._wordings, self._rules(case.values, case.members, ()), strict=True):
            if value is not BLANK and _is_whole(value):
                answer = wording(value)
                found[answer.name] = answer
        return self._with_doubts(case, found) if self._changes and found else found

    def _with_doubts(self, case: Case, found: Mapping[str, CaseAnswer]) -> dict[str, CaseAnswer]:
        """Returns `found` with a doubt on each answer that needs assumptions, which names them.

        An answer that another reading changes is left out, for a solver.
        """
        assumptions = range(len(self._assumptions))
        for number in range(len(assumptions), len(self._changes)):
            reread = self._changed(case, [number])
            found = {label: each for label, each in found.items() if reread.get(label) == each.answer}
        bare = self._changed(case, assumptions) if assumptions else {}
        resting = [label for label, each in found.items() if assumptions and bare.get(label) != each.answer]
        without_each = [self._changed(case, [number]) for number in assumptions] if resting else []
        doubtful = {}
        for label in resting:
            answer, pairs = found[label].answer, list(zip(self._assumptions, without_each, strict=True))
            # Where no one of them is needed, since others would do in its place, all are named.
            needed = [each for each, others in pairs if others.get(label) != answer] or self._assumptions
            assumed = f"the assumption{'s' if needed[1:] else ''} {listed(each.premise.label for each in needed)}"
            otherwise = f", and `{show_answer(bare[label])}` with none" if label in bare else ""
            doubt = f"`{label}` is `{show_answer(answer)}` with {assumed}{otherwise}."
            doubtful[label] = CaseAnswer(label, answer, doubt=doubt)
        return {**found, **doubtful}

    def _changed(self, case: Case, changes: Container[int]) -> dict[str, Answer]:
        """By label, the answers that are still settled once these changes are made."""
        assert self._changed_rules
        pairs = zip(self._wordings, self._changed_rules(case.values, case.members, changes), strict=True)
        return {each.name: each.answer for each in (wording(value) for wording, value in pairs if value is not BLANK)}


def with_same_premises(questions: Sequence[Question]) -> list[list[Question]]:
    """The questions in groups that have the same `given` and `without` lines, and so can share a program."""
    groups: dict[object, list[Question]] = defaultdict(list)
    for question in questions:
        groups[tuple(given.formula for given in question.givens), question.without, question.members].append(question)
    return list(groups.values())


def needs_own_search(theory: Theory, question: Question, engine: str) -> bool:
    """Whether a solver must find its answer as a check does, since it may come with a doubt or needs another prover."""
    is_doubtful = any(premise.is_assumption or premise.alternatives for premise in theory.premises)
    return is_doubtful or _needs_a_check(theory, question, engine)


def _needs_a_check(theory: Theory, question: Question, engine: str) -> bool:
    """Whether computing cannot find its answer or its doubts, whatever the row."""
    return bool(
        theory.untranslated or question.alternatives or theory.semantics.fires_forwards or engine == "resolution"
    )


def _subject(question: Question) -> Expr | None:
    """What to compute for a question, if its answer can be computed. A term that has one value has no other extreme."""
    match question.asks:
        case Claim():
            return question.formula
        case Which(variable):
            return question.formula if variable.sort.is_open or variable.sort.is_closed else None
        case ValueOf(term) | Extreme(_, term):
            return None if sort_of(term).is_open and not sort_of(term).is_extensible else term
    return None


def _wording(question: Question) -> _Wording:
    """The function that turns what was computed for a question into its `CaseAnswer`."""
    label = question.label
    if isinstance(question.asks, ValueOf | Extreme):
        return lru_cache(_ANSWERS_KEPT)(partial(_value_answer, label, sort_of(question.asks.term)))
    if isinstance(question.asks, Which):
        return partial(_listing, label)
    return {True: CaseAnswer(label, "true"), False: CaseAnswer(label, "false")}.__getitem__


def _value_answer(label: str, sort: Sort, value: Any) -> CaseAnswer:
    return CaseAnswer(label, ValueText(value_text(sort, value if isinstance(value, str) else bounded(value))))


def _listing(label: str, candidates: Sequence[tuple[object, Any]]) -> CaseAnswer:
    return CaseAnswer(label, tuple(sorted(str(name) for name, holds in candidates if holds is True)))


def _is_whole(value: object) -> bool:
    """Whether a computed value is complete. That of a `which` is not, while some candidate is `BLANK`."""
    return not isinstance(value, list) or all(holds is not BLANK for _, holds in value)
