"""Decides which new assumptions may stay, whoever wrote them. This runs in a worker."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from logic_checker.checker import Checked, check
from logic_checker.diagnostics import Source
from logic_checker.formulas import FALSE, Expr, conjunction, negation
from logic_checker.includes import Loader
from logic_checker.lists import short_lists, with_members
from logic_checker.premises import Premise
from logic_checker.theory import Answer, Question, Theory
from logic_engine.answers.answering import answer
from logic_engine.editing.layout import removed_statement
from logic_engine.english.translation import Remark, Translation
from logic_engine.provers.choice import prover_for
from logic_engine.runtime.budget import Budget
from logic_engine.words.readback import read_back
from logic_grammar import syntax
from logic_grammar.text import Edit, Span

_OPEN = ("unknown", "undecided", "none", "ambiguous", ())


def assumption_labels(checked: Checked) -> set[str]:
    statements = (block.statement for block in checked.document.blocks)
    premises = (each for each in statements if isinstance(each, syntax.Premise))
    return {each.label.text for each in premises if each.keyword == "assume" and each.label}


def vetted(source: Source, loader: Loader, labels: Collection[str], seconds: float, is_policy: bool) -> Translation:
    """Edits that remove the refused among these assumptions, and give the others English if they have none.

    One that could not be judged in time stays: an answer that rests on it has a warning in any case. In a policy,
    assumptions give defaults and tie the rules together, and so may well settle a question about no case at all.
    """
    checked = check(source, loader)
    theory = replace(checked.theory, untranslated=())
    written = {premise.label: premise for premise in theory.premises}
    if is_policy or theory.signature.extensible_sorts:
        *_, members = short_lists(theory.signature)
        theory = with_members(
            replace(theory, questions=(), plans=()), {sort: each[:1] for sort, each in members.items()}
        )
    new = [premise for premise in theory.premises if premise.label in labels]
    stated = [premise for premise in theory.premises if premise.label not in labels]
    judge = _Judge(theory, stated, Budget.of(seconds))
    # Most are harmless, and one look at them all shows that.
    is_any_refused = not checked.has_static_error and judge.objection(new)
    kept: list[Premise] = []
    edits, notes = [], []
    for premise in new:
        block = checked.document.block_at(premise.place.span.start)
        assert block
        english = premise.english or read_back(written[premise.label].formula)
        is_named = any(premise.label in each.overrides for each in theory.premises)
        if is_any_refused and not is_named and (objection := judge.objection([*kept, premise])):
            edits.append(removed_statement(checked.document, block))
            notes.append(Remark(premise.place, f"The assumption “{english}” is refused: {objection}."))
            continue
        kept.append(premise)
        if not premise.english:
            edits.append(Edit(Span(block.span.end, block.span.end), f"  ::: {' '.join(english.split())}"))
    return Translation(tuple(edits), notes=tuple(notes))


class _Judge:
    """Tries new assumptions against the `stated` premises, which are all the others."""

    def __init__(self, theory: Theory, stated: Sequence[Premise], budget: Budget) -> None:
        self._theory = theory
        self._stated = stated
        self._budget = budget

    def objection(self, assumptions: Sequence[Premise]) -> str:
        """Why these assumptions, taken together, are refused, or "" if they may stay."""
        # A default gives way, and an exception is meant to differ from its rule.
        weaker = {label for each in self._theory.premises for label in each.overrides}
        firm = (each for each in assumptions if not (each.is_default or each.overrides or each.label in weaker))
        denial = negation(conjunction(each.formula for each in firm))
        # An assumption may conclude a closed predicate, so what is closed is worked out with it.
        premises = self._stated if self._theory.is_monotonic else [*self._stated, *assumptions]
        # Premises that conflict by themselves are no assumption's fault.
        if self._follows(denial, premises) and not self._follows(FALSE, self._stated):
            return "it conflicts with the premises"
        for question in self._theory.questions:
            alone = self._answer(question, assumptions)
            if alone not in _OPEN and alone not in (self._answer(question, ()), self._answer(question, self._stated)):
                return f"it would settle `{question.label}` with no help from the premises"
        return ""

    def _follows(self, goal: Expr, premises: Sequence[Premise]) -> bool:
        prover = prover_for(
            self._theory, replace(self._theory, premises=tuple(premises)).premises_for(), minimize=False
        )
        return prover.prove([goal], self._budget)[0].status == "proved"

    def _answer(self, question: Question, premises: Sequence[Premise]) -> Answer:
        theory = replace(self._theory, premises=tuple(premises))
        prover = prover_for(theory, theory.premises_for(question), minimize=False)
        return answer(theory, question, prover, self._budget).answer
