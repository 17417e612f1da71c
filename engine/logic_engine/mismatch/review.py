"""Weighs the evidence on each formula of a file, the surest first, and reports one doubt at most for each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath

from logic_checker.checker import Checked
from logic_checker.diagnostics import Diagnostic, Fix, Related
from logic_checker.formulas import TRUE, Decimal, Number, show, walk
from logic_engine.evidence.reports import MORE_TIME, Outcome
from logic_engine.mismatch.amounts import amount_doubts
from logic_engine.mismatch.links import on_unknown_answers
from logic_engine.mismatch.orderings import Orderings
from logic_engine.mismatch.pairs import Doubt, Pair, pairs_of
from logic_engine.mismatch.quantities import quantities_in
from logic_engine.mismatch.readings import agrees_in_shape, compared
from logic_engine.mismatch.signals import BackgroundCheck, addition, omission, sentence_doubts
from logic_engine.mismatch.vocabulary import Vocabulary
from logic_engine.mismatch.weighing import can_weigh, changed_answer, grounds, within_reach
from logic_engine.runtime.budget import Budget, GaveUpError
from logic_engine.words.readback import read_back
from logic_grammar.text import Edit

_CODE = "english-mismatch"
# A puzzle sets its scene in no more sentences than this.
_MOST_SCENERY = 4


class Review:
    """The comparison of one file's formulas with their English.

    Call `look_at` for all of `pairs`, and then `look_at_answers` for the doubts that depend on the file's answers.
    """

    def __init__(self, checked: Checked) -> None:
        self._checked = checked
        self._theory = theory = checked.theory
        self._all = pairs_of(checked)
        reach = within_reach(theory) if any(pair.via for pair in self._all) else set()
        self.pairs = [pair for pair in self._all if not pair.via or not reach.isdisjoint(pair.places)]
        # Those with no warning that were not shown to be right either.
        self._unread: list[Pair] = []
        # The doubts that wait for the answers: by their signal, and those about included files.
        self._to_weigh: dict[str, list[Doubt]] = defaultdict(list)
        self._included: list[Doubt] = []
        is_puzzle = not theory.plans and all(question.options for question in theory.questions)
        self._weighed_signals = (("class", "ordering") if is_puzzle else ("class",)) if can_weigh(theory) else ()

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._all)

    @cached_property
    def _background(self) -> BackgroundCheck | None:
        """Only for a policy or a long text, in which much is advice and procedure that needs no formula."""
        premises = self._theory.premises
        is_policy = self._theory.signature.extensible_sorts or any(each.is_default or each.table for each in premises)
        is_long = sum(each.formula == TRUE for each in premises) > _MOST_SCENERY
        return BackgroundCheck(self._theory) if is_policy or is_long else None

    @cached_property
    def _orderings(self) -> Orderings:
        return Orderings(self._checked, self._all)

    def doubt(self, pair: Pair, budget: Budget) -> Doubt | None:
        """The doubt to report on a pair at once, or `None`.

        A doubt that matters only if an answer turns on it is kept for `weighed_doubts`, and so is an unread pair.
        """
        if self._checked.is_silenced(_CODE, pair.places[0]):
            return None
        doubt, is_read = self._evidence(pair, budget)
        if doubt and self._is_excused(pair, budget):
            return None
        if not is_read and not doubt:
            self._unread.append(pair)
        elif doubt and doubt.signal in self._weighed_signals:
            self._to_weigh[doubt.signal].append(doubt)
            self._unread.append(pair)
        elif doubt and pair.via:
            self._included.append(doubt)
        else:
            return doubt
        return None

    def _evidence(self, pair: Pair, budget: Budget) -> tuple[Doubt | None, bool]:
        """The surest doubt, and whether the sentence could be read."""
        if pair.formula == TRUE and self._background:
            return addition(pair) or self._background.omission(pair), True
        if doubt := addition(pair) or omission(pair, self._theory):
            return doubt, True
        if pair.is_shorthand:
            return _miscopied_number(pair), True
        if pair in self._orderings:
            return self._orderings.doubt(pair, budget), True
        if agrees_in_shape(pair):
            return None, True
        if comparison := compared(pair, self._theory, self._vocabulary, budget):
            return comparison.doubt, True
        if pair.formula == TRUE:
            return None, True
        if pair.is_passage and pair.role == "premise":
            return next(amount_doubts(pair), None), False
        return next(sentence_doubts(pair), None) or next(self._vocabulary.doubts(pair), None), False

    def _is_excused(self, pair: Pair, budget: Budget) -> bool:
        """Whether the English was made from the formula, or an `alternative` of the formula agrees with it."""
        others = (replace(pair, formulas=formulas) for formulas in pair.alternatives)
        return pair.written == read_back(pair.formula) or any(not self._evidence(each, budget)[0] for each in others)

    def weighed_doubts(self, budget: Budget) -> Iterator[Doubt]:
        """Yields the doubts that depend on the file's answers. Call it only after `doubt` has seen every pair."""
        waiting = [doubt for doubts in self._to_weigh.values() for doubt in doubts]
        change = changed_answer(self._theory, waiting, budget) if waiting else None
        if change is not None:
            yield from (_hinting(doubt, change) for doubt in waiting)
        else:
            harmless = (doubt for doubt in self._to_weigh["ordering"] if not doubt.pair.via)
            yield from (_hinting(doubt, "No answer turns on it.")._replace(is_harmless=True) for doubt in harmless)
        if self._unread:
            yield from on_unknown_answers(self._theory, self.pairs, self._unread, self._vocabulary, budget)
        yield from self._underlying(budget)

    def _underlying(self, budget: Budget) -> Iterator[Doubt]:
        """The doubts about included files that an answer rests on."""
        left = self._included
        for question, places in grounds(self._theory, budget) if left else ():
            used = [doubt for doubt in left if not places.isdisjoint(doubt.pair.places)]
            yield from (_hinting(doubt, f"The answer to `{question.label}` rests on it.") for doubt in used)
            if not (left := [doubt for doubt in left if places.isdisjoint(doubt.pair.places)]):
                return

    def look_at(self, pairs: Sequence[Pair], budget: Budget) -> Outcome:
        return Outcome(tuple(self._diagnostics(pairs, budget)))

    def look_at_answers(self, budget: Budget) -> Outcome:
        first_of_each = {doubt.pair: doubt for doubt in reversed(list(self.weighed_doubts(budget)))}
        return Outcome(tuple(map(_diagnostic, first_of_each.values())))

    def give_up(self, first: Pair, reason: str) -> Outcome:
        message = f"Not all formulas were compared with their English: {reason}."
        return Outcome((Diagnostic("undecided", message, first.via or first.places[0], MORE_TIME),))

    def _diagnostics(self, pairs: Sequence[Pair], budget: Budget) -> Iterator[Diagnostic]:
        for pair in pairs:
            try:
                if doubt := self.doubt(pair, budget):
                    yield _diagnostic(doubt)
            except GaveUpError as error:
                message = f"This formula was not shown to say what its English says: {error}."
                yield Diagnostic("undecided", message, pair.via or pair.places[0], MORE_TIME)


def _miscopied_number(pair: Pair) -> Doubt | None:
    """Doubts a number in a row of a table or in a default.

    The English must repeat other numbers of the formula, and so be more than a note such as "See page 4".
    """
    written = {node.value for node in walk(pair.formula) if isinstance(node, Number | Decimal)}
    repeats_it = any(quantity.value in written for quantity in quantities_in(pair.english))
    return next((doubt for doubt in amount_doubts(pair) if doubt.signal == "number" and repeats_it), None)


def _hinting(doubt: Doubt, hint: str) -> Doubt:
    """Returns the doubt with more added to its hint.

    What concerns answers stays out of the message, which a translating model is shown.
    """
    return doubt._replace(hint=f"{doubt.hint} {hint}".strip())


def _diagnostic(doubt: Doubt) -> Diagnostic:
    place, *others = doubt.pair.places
    meant = show(doubt.meant) if doubt.meant and not others else ""
    fixes = (Fix(f"Change to `{meant}`", (Edit(place.span, meant),)),) if meant else ()
    related = tuple(
        Related(other, "This formula has the same English, and is compared together with it.") for other in others[:9]
    )
    hint = f"{doubt.hint} Did you mean `{meant}`?".strip() if meant and meant not in doubt.message else doubt.hint
    if via := doubt.pair.via:
        message = f"In {PurePath(place.path).name}, line {place.start.line}: {doubt.message}"
        return Diagnostic(_CODE, message, via, hint, related=(Related(place, "This is the formula."), *related))
    code = "harmless-mismatch" if doubt.is_harmless else _CODE
    return Diagnostic(code, doubt.message, place, hint, related=related, fixes=fixes)
