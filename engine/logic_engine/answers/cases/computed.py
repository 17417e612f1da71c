"""Answers a file's questions for a row of a table by computing them, which needs neither a solver nor a worker."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

from logic_checker.formulas import Expr, sort_of
from logic_checker.sorts import Sort
from logic_checker.theory import Answer, Claim, Extreme, Question, Theory, ValueOf, ValueText, Which
from logic_checker.values import value_text
from logic_engine.answers.cases.blanks import BLANK, NeedsSearchError, bounded
from logic_engine.answers.cases.compiled import CompiledRules, compile_rules
from logic_engine.evidence.case_tables import Case, CaseAnswer, Input

_ANSWERS_KEPT = 1_024

# From the computed value of what a question asks about to its answer, if that value settles it.
_Wording = Callable[[Any], CaseAnswer | None]


class ComputedAnswerer:
    """Compiles the rules once for each group of `questions` that have the same premises."""

    def __init__(self, theory: Theory, questions: Sequence[Question], inputs: Sequence[Input], engine: str) -> None:
        self._groups: list[tuple[CompiledRules, list[_Wording]]] = []
        computable = (each for each in questions if _subject(each) and not needs_own_search(theory, each, engine))
        for group in with_same_premises(list(computable)):
            if rules := compile_rules(theory, group[0], inputs, list(filter(None, map(_subject, group)))):
                self._groups.append((rules, list(map(_wording, group))))

    def answers(self, case: Case) -> dict[str, CaseAnswer]:
        """By label, those that computing settles. An unexpected one is left out, since it needs a solver's grounds."""
        found: dict[str, CaseAnswer] = {}
        for rules, wordings in self._groups:
            try:
                for wording, value in zip(wordings, rules(case.values, case.members), strict=True):
                    if value is not BLANK and (answer := wording(value)):
                        found[answer.name] = answer
            except NeedsSearchError:
                continue
        for label, expected in case.expected.items():
            if label in found and found.pop(label).answer == expected:
                found[label] = CaseAnswer(label, expected, expected, True)
        return found


def with_same_premises(questions: Sequence[Question]) -> list[list[Question]]:
    """The questions in groups that have the same `given` and `without` lines, and so can share a program."""
    groups: dict[object, list[Question]] = defaultdict(list)
    for question in questions:
        groups[tuple(given.formula for given in question.givens), question.without, question.members].append(question)
    return list(groups.values())


def needs_own_search(theory: Theory, question: Question, engine: str) -> bool:
    """Whether its answer must be found as a check finds it, since it may come with a doubt or needs another prover."""
    is_doubtful = any(premise.is_assumption or premise.alternatives for premise in theory.premises)
    is_doubtful |= bool(theory.untranslated or question.alternatives)
    return is_doubtful or theory.semantics.fires_forwards or engine == "resolution"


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
    label = question.label
    if isinstance(question.asks, ValueOf | Extreme):
        return lru_cache(_ANSWERS_KEPT)(partial(_value_answer, label, sort_of(question.asks.term)))
    if isinstance(question.asks, Which):
        return partial(_listing, label)
    return {True: CaseAnswer(label, "true"), False: CaseAnswer(label, "false")}.get


def _value_answer(label: str, sort: Sort, value: Any) -> CaseAnswer:
    return CaseAnswer(label, ValueText(value_text(sort, value if isinstance(value, str) else bounded(value))))


def _listing(label: str, candidates: Sequence[tuple[object, Any]]) -> CaseAnswer | None:
    if any(holds is BLANK for _, holds in candidates):
        return None
    names: Answer = tuple(sorted(str(name) for name, holds in candidates if holds))
    return CaseAnswer(label, names)
