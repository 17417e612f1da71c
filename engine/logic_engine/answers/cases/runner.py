"""Answers a file's questions with a solver, for the rows of a table that computing does not settle."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING

from logic_checker.definedness import lapses_in
from logic_checker.diagnostics import Place
from logic_checker.formulas import Apply, Expr, Op, Symbol, negation, rewrite, show, sort_of
from logic_checker.lists import posed
from logic_checker.premises import Premise
from logic_checker.sorts import BOOL, Sort
from logic_checker.theory import Answer, Question, Solutions, Theory, Which
from logic_engine.answers import remarks
from logic_engine.answers.answering import Answerer
from logic_engine.answers.cases.computed import needs_own_search, with_same_premises
from logic_engine.answers.cases.needs import NeedsFinder
from logic_engine.answers.doubts import Doubts
from logic_engine.evidence.case_tables import Case, CaseAnswer, CellValue, Input, Needs
from logic_engine.evidence.results import Result
from logic_engine.runtime.budget import Budget
from logic_engine.runtime.worker import Starting

if TYPE_CHECKING:
    from logic_engine.answers.cases.quick import QuickAnswerer

# What `CaseRunner.steps` yields: an answer, or a `Starting`, which tells `Worker.run` what task comes next and what to
# report if the worker is lost in it. A string is such a report: the reason for a loss that cost no answer.
Step = CaseAnswer | str | Starting[CaseAnswer | str]
# The names that a case adds to each closed sort, in a form that can be a key.
_Lists = tuple[tuple[Sort, tuple[str, ...]], ...]

# The prefix of the label of a premise made from a cell, and the name of the quick pass's task. No file can write a
# label that starts with a backquote, so neither can clash with one.
_CELL = "`cell "
_QUICK_WAY = "`quick way"
_QUICK_SECONDS = 2.0
_SOLVERS_KEPT = 16


@dataclass(frozen=True)
class CaseRunner:
    """Answers rows with solvers that it keeps from row to row. Each step takes at most `timeout` seconds."""

    theory: Theory
    questions: Sequence[Question]
    inputs: Sequence[Input]
    engine: str
    timeout: float

    def steps(
        self, case: Case, labels: Sequence[str], *, is_quick: bool, done: Collection[Hashable] = ()
    ) -> Iterator[Step]:
        """Yields a case's answers to the questions with these `labels`, in order. It is a job for `Worker.run`.

        With `is_quick`, a first pass finds as many answers as it can at once, without their evidence. The others are
        found one by one, as `logic-check` finds them. An `unknown` is yielded twice: at once, and again with the inputs
        that it needs.

        A `Starting` comes before each task. `done` names the tasks that an earlier worker finished or was lost in,
        which are skipped.
        """
        labels = [label for label in labels if label not in done]
        groups = self._groups_of(case)
        rows = [_Row(group, case) for group in groups if not group.questions.keys().isdisjoint(labels)]
        quick: dict[str, Answer] = {}
        for row in rows if is_quick and _QUICK_WAY not in done else ():
            yield Starting(self.timeout, _QUICK_WAY, str)
            if answerer := row.group.quick:
                quick |= answerer.answers(row.givens, Budget.of(min(self.timeout, _QUICK_SECONDS)))
        for label in labels:
            row, expected = next(row for row in rows if label in row.group.questions), case.expected.get(label)
            question = row.group.questions[label]
            is_last = label == labels[-1]
            yield Starting(self.timeout, label, partial(CaseAnswer.undecided, label, expected), is_last)
            # `is_bare` means that the quick answer will do. It will not for an unexpected answer, which is shown with
            # what it rests on, nor for a `which`, which is shown with any term that had no value.
            is_bare = label in quick and expected in (None, quick[label])
            is_bare &= not (isinstance(question.asks, Which) and row.group.may_lapse)
            if is_bare:
                found = CaseAnswer(label, quick[label], expected, None if expected is None else True)
            else:
                found = row.answer(replace(question, expected=expected), Budget.of(self.timeout))
            yield found
            if found.answer == "unknown":
                yield Starting(self.timeout, ("needs", label), partial(_cut_short, found), is_last)
                budget = Budget.of(self.timeout)
                needs = row.group.finder.needs(question, row.theory, row.givens, budget)
                if is_bare and row.group.may_lapse and not needs.suffice:
                    found = replace(found, doubt=row.answer(replace(question, expected=expected), budget).doubt)
                yield replace(found, needs=needs)

    def posed(self, case: Case, label: str, place: Place) -> tuple[Theory, Question]:
        """An ordinary theory and question for one answer of a case. Each filled cell is a `given` at `place`."""
        group = next(each for each in self._groups_of(case) if label in each.questions)
        question, givens = group.questions[label], _Row(group, case).givens
        cells = (Premise(f"cell {name}", formula, "", place, is_labelled=False) for name, formula in givens.items())
        question = replace(question, givens=(*question.givens, *cells), expected=case.expected.get(label))
        return replace(group.theory, questions=(question,), plans=()), question

    def _groups_of(self, case: Case) -> list["_Group"]:
        return self._groups(tuple((sort, tuple(names)) for sort, names in case.members.items()))

    @cached_property
    def _groups(self) -> Callable[[_Lists], list["_Group"]]:
        """A cached function from a case's lists to its groups, so that cases with the same lists share solvers."""
        groups = with_same_premises(self.questions)
        return lru_cache(_SOLVERS_KEPT)(lambda lists: [_Group(self, questions, dict(lists)) for questions in groups])


def _cut_short(found: CaseAnswer, _reason: str) -> CaseAnswer:
    return replace(found, needs=Needs(is_cut_short=True))


class _Group:
    """Questions with the same premises, and the solvers that they share.

    A case may add members to each `closed sort`, which changes the theory. So a group serves only the cases that add
    just these `members`, and its `theory` has them listed in their sorts.
    """

    def __init__(
        self, runner: CaseRunner, questions: Sequence[Question], members: Mapping[Sort, Sequence[str]]
    ) -> None:
        listed = [posed(runner.theory, question, members) for question in questions]
        self.questions = {question.label: question for _, question in listed}
        self.theory = replace(listed[0][0], questions=tuple(self.questions.values()))
        # The questions have the same premises, so the first stands for all wherever those are needed.
        self.engine, self.first = runner.engine, listed[0][1]
        # For each cell that a case can fill: its input, its column's index in `Case.values`, and the member that it is
        # about, if any. A column about a list, such as `weight(x)`, gives one cell for each member.
        self.cells: list[tuple[Input, int, str | None]] = []
        for slot, column in enumerate(runner.inputs):
            if not (sort := column.list_sort):
                self.cells.append((Input(column.name, rewrite(column.term, self._listed)), slot, None))
                continue
            assert isinstance(column.term, Apply)
            for name in (*(each.name for each in runner.theory.signature.constants(sort)), *members.get(sort, ())):
                term = rewrite(Apply(column.term.symbol, (Apply(Symbol("const", name, (), sort)),)), self._listed)
                self.cells.append((Input(show(term), term), slot, name))
        self._inputs = [column for column, _, _ in self.cells]

    def _listed(self, node: Expr) -> Expr:
        """Returns the node with its symbol replaced by the one of the same name in this group's theory.

        Listing the members makes new sorts and symbols, while the columns' terms still have those of the file.
        """
        return Apply(self.theory.signature.symbols[node.symbol.name], node.args) if isinstance(node, Apply) else node

    @cached_property
    def quick(self) -> "QuickAnswerer | None":
        """The answerer for the quick pass, or `None` if every question needs a search of its own."""
        questions = [each for each in self.questions.values() if not needs_own_search(self.theory, each, self.engine)]
        if not questions:
            return None
        # Loading Z3 takes longer than answering most `rules` files.
        from logic_engine.answers.cases.quick import QuickAnswerer

        return QuickAnswerer(self.theory, questions, self._inputs)

    @cached_property
    def may_lapse(self) -> bool:
        """Whether a term can lack a proper value, as a quotient can. Only the full way of answering finds out which."""
        stated = (premise.formula for premise in self.theory.stated_for(self.first))
        return any(next(lapses_in(formula), None) for formula in (*stated, *self.theory.asked()))

    @cached_property
    def finder(self) -> NeedsFinder:
        return NeedsFinder(self.theory, self.first, self._inputs)

    def given(self, term: Expr, value: CellValue) -> Expr:
        """The formula that a filled cell stands for."""
        if sort_of(term) == BOOL:
            return term if value else negation(term)
        return Op("=", (term, self.theory.signature.term(sort_of(term), value)))


class _Row:
    """The file with a row's cells among its premises, where they mean what they would as `given`s of each question."""

    def __init__(self, group: _Group, case: Case) -> None:
        self.group = group
        # What each filled cell says, by the name of its input.
        self.givens = {
            name: group.given(term, value)
            for (name, term), slot, member in group.cells
            if (value := case.values[slot] if member is None else case.values[slot].get(member)) is not None
        }
        place = group.first.place
        cells = (Premise(_CELL + name, formula, "", place, is_labelled=False) for name, formula in self.givens.items())
        self.theory = replace(group.theory, premises=(*group.theory.premises, *cells))
        self._engine = group.engine
        self._conflict: Result | None = None

    @cached_property
    def _answerer(self) -> Answerer:
        return Answerer(self.theory, self._engine)

    @cached_property
    def _doubts(self) -> Doubts:
        return Doubts(self.theory, self._engine)

    def _solved(self, question: Question, budget: Budget) -> Result:
        """Answers a question, with no doubts weighed. A conflict is kept, and then answers the others too."""
        if isinstance(question.asks, Solutions) or not question.is_translated:
            return self._answerer.answer(question, budget)
        if known := self._conflict:
            return replace(known, name=question.label, expected=question.expected)
        if (result := self._answerer.answer(question, budget)).conflict:
            self._conflict = result
        return result

    def answer(self, question: Question, budget: Budget) -> CaseAnswer:
        """Answers a question in full: with its doubts, and if it is unexpected or contradictory, what it rests on."""
        solved, result = self._doubts.answered(question, self._solved, budget)
        doubts = [
            each.message for each in (*remarks.unfinished_search(question, solved), *remarks.doubts(question, result))
        ]
        if result.answer == "undecided" and not doubts:
            doubts = [f"`{question.label}` is undecided: {result.doubt}."]
        wants_grounds = result.answer == "contradictory" or result.passed is False
        labels = [premise.label for premise in result.premises if wants_grounds]
        return CaseAnswer(
            question.label,
            result.answer,
            result.expected,
            result.passed,
            premises=tuple(label for label in labels if not label.startswith(_CELL)),
            cells=tuple(label.removeprefix(_CELL) for label in labels if label.startswith(_CELL)),
            doubt=" ".join(doubts),
        )
