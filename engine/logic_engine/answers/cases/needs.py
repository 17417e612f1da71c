"""Which empty cells an `unknown` waits for."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from logic_checker.formulas import TRUE, Apply, Expr, Op, free_variables, is_name, show, symbols_in, walk
from logic_checker.theory import Question, Theory, ValueOf
from logic_engine.answers.cases.premises import CasePremises
from logic_engine.answers.inputs import Twins, terms_behind, unconcluded, valueless_terms
from logic_engine.answers.missing import what_is_missing
from logic_engine.evidence.case_tables import Input, Needs
from logic_engine.runtime.budget import Budget, GaveUpError

if TYPE_CHECKING:
    from logic_engine.provers.smt.variations import Variations

# Narrowing the cells that may help takes seconds in a large rule set, and is soon given up there.
_SHARE_FOR_NARROWING, _MAX_CUT_SHORT = 0.1, 2


class NeedsFinder:
    """Finds the inputs that an `unknown` answer lacks, in any row of the table.

    It serves all the questions that have the same `given` and `without` lines as the question `model`.
    """

    def __init__(self, theory: Theory, model: Question, inputs: Sequence[Input]) -> None:
        self._theory = theory
        self._place = model.place
        self._rules = theory.premises_for(model)
        self._premises = CasePremises(theory, model, inputs)
        self._twins = Twins(theory)
        self._names = {term: name for name, term in inputs}
        # An empty cell leaves nothing open if it is of a closed predicate, or always takes a default.
        defaults = (rule for each in theory.stated_for(model) if each.is_default for rule in each.rules)
        subjects = [rule.subject for rule in defaults if rule.subject and rule.body == TRUE]
        settled = {*theory.closed, *(each.symbol if free_variables(each) else each for each in subjects)}
        self._columns = [term for _, term in inputs if not (isinstance(term, Apply) and {term, term.symbol} & settled)]
        self._plain = set(unconcluded(self._rules, self._columns))
        # Both are slow to make, and most tables need few of them.
        self._behind: dict[Expr, tuple[set[Expr], list[Expr]]] = {}
        self._solvers: dict[tuple[Expr, ...], Variations] = {}
        self._searches_cut_short = 0

    def needs(self, question: Question, row: Theory, givens: Mapping[str, Expr], budget: Budget) -> Needs:
        """Returns the inputs that are proved to settle the question once filled, or else those that may help.

        It also names the terms that no rule gives a value. `row` is the theory with the `givens` among its premises.
        """
        asked = question.asks.term if isinstance(question.asks, ValueOf) else question.claim
        assert asked
        empty = [term for term in self._columns if self._names[term] not in givens]
        empty = [term for term in empty if term != asked or term in self._plain]
        is_cut_short = False
        valueless = valueless_terms(row, question, budget.share(0.3))
        if valueless and not any(each.subject in empty for each in valueless):
            return Needs(valueless=valueless)
        if not self._theory.semantics.fires_forwards:
            try:
                if enough := self._enough(asked, empty, givens, budget.share(0.5)):
                    return replace(self._listed(enough, suffice=True), valueless=valueless)
            except GaveUpError:
                is_cut_short = True
        behind, others = self._terms_behind(asked, budget)
        helpful = [*(term for term in empty if is_name(term) or _is_among(term, behind)), *others]
        if helpful and question.claim and self._searches_cut_short < _MAX_CUT_SHORT:
            missing = what_is_missing(row, question, budget.share(_SHARE_FOR_NARROWING))
            offered = {asked, *(node for offer in missing.offers for fact in offer.given for node in walk(fact))}
            helpful = [term for term in helpful if missing.is_cut_short or _is_among(term, offered)]
            self._searches_cut_short += missing.is_cut_short
        return replace(self._listed(helpful, suffice=False), is_cut_short=is_cut_short, valueless=valueless)

    def _enough(self, asked: Expr, empty: Sequence[Expr], givens: Mapping[str, Expr], budget: Budget) -> list[Expr]:
        """Unfilled inputs whose values would settle `asked`, or an empty list if no such set is found.

        It proves that two situations that fit the row and agree on these inputs agree on `asked`.
        """
        from logic_engine.provers.smt.variations import Variations

        goal = Op("->", (self._twins.in_both(self._premises.condition(givens)), self._twins.agree_on(asked)))
        for tried in filter(None, self._choices(asked, empty, budget)):
            terms = tuple(dict.fromkeys([*self._columns, *tried]))
            if terms not in self._solvers:
                self._solvers[terms] = Variations(self._twins.agreeing(self._premises.premises, terms, self._place))
            if kept := self._solvers[terms].needed(goal, [len(terms)], list(map(terms.index, tried)), budget):
                return [terms[index] for index in sorted(kept)]
        return []

    def _choices(self, asked: Expr, empty: Sequence[Expr], budget: Budget) -> Iterator[list[Expr]]:
        """Yields ever larger sets of inputs for `_enough` to try.

        First come the empty cells that no rule concludes, then also the inputs with no column, then also the other
        empty cells.
        """
        yield (plain := [term for term in empty if term in self._plain])
        if others := self._terms_behind(asked, budget)[1]:
            yield [*plain, *others]
        if concluded := [term for term in empty if term not in self._plain]:
            yield [*plain, *others, *concluded]

    def _terms_behind(self, asked: Expr, budget: Budget) -> tuple[set[Expr], list[Expr]]:
        """All the terms that `asked` may depend on, and the inputs among those that have no column."""
        if asked not in self._behind:
            terms = terms_behind(self._theory, self._rules, asked, budget.share(0.5))
            others = [term for term in unconcluded(self._rules, terms) if term not in self._names and term != asked]
            self._behind[asked] = set(terms), others
        return self._behind[asked]

    def _listed(self, terms: Sequence[Expr], suffice: bool) -> Needs:
        cells = tuple(self._names[term] for term in terms if term in self._names)
        return Needs(cells, tuple(show(term) for term in terms if term not in self._names), suffice)


def _is_among(term: Expr, others: Collection[Expr]) -> bool:
    """Whether `term` is in `others`. A compound column such as `due - sent` counts if one of its parts does."""
    parts = term.args if isinstance(term, Op) else ()
    return term in others or any(_is_among(part, others) for part in parts if symbols_in([part]))
