"""Which premises of included files matter to a file's answers. Their other faults are for their own check."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from logic_checker.diagnostics import Place
from logic_checker.formulas import Expr, Symbol, symbols_in
from logic_checker.premises import Premise
from logic_checker.theory import Question, Theory
from logic_engine.answers.answering import Answerer
from logic_engine.runtime.budget import Budget


def within_reach(theory: Theory) -> set[Place]:
    """The places of the premises that any question could turn on."""
    givens = [given.formula for question in theory.questions for given in question.givens]
    asked = [formula for question in theory.questions for formula in _asked(question)]
    return _linked([*asked, *givens], theory.premises)


def bearing_on(theory: Theory, question: Question) -> set[Place]:
    """The places of the premises that one question could turn on."""
    return _linked(_asked(question), theory.premises_for(question))


def grounds(theory: Theory, budget: Budget) -> Iterator[tuple[Question, set[Place]]]:
    """A proof rests on its premises. That something has no proof rests on all that could have given one."""
    answerer = Answerer(theory)
    for question in theory.questions:
        result = answerer.answer(question, budget)
        is_proved = result.answer in ("true", "false", "contradictory") and result.premises
        yield question, {each.place for each in result.premises} if is_proved else bearing_on(theory, question)


def _asked(question: Question) -> list[Expr]:
    return [formula for formula in (question.formula, *(each.formula for each in question.options)) if formula]


def _linked(formulas: Sequence[Expr], premises: Sequence[Premise]) -> set[Place]:
    """Those that a chain of shared names leads to."""
    users: dict[Symbol, list[Premise]] = defaultdict(list)
    for premise in premises:
        for symbol in _links([premise.formula]):
            users[symbol].append(premise)
    found: set[Place] = set()
    pending = _links(formulas)
    while pending:
        for premise in users.pop(pending.pop(), ()):
            if premise.place not in found:
                found.add(premise.place)
                pending += _links([premise.formula])
    return found


def _links(formulas: Iterable[Expr]) -> list[Symbol]:
    """An individual is no link: that Pip is wet has no bearing on whether Pip is shy."""
    return [each for each in symbols_in(formulas) if each.kind != "member" and (each.params or not each.result.is_open)]
