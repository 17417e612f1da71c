"""A data set's problems. What a method may see is a `Problem`; the label stays outside it, in its `LabelledProblem`."""

import hashlib
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import NamedTuple

from logic_checker.checker import Checked, check
from logic_checker.codes import CODES
from logic_checker.diagnostics import Source
from logic_checker.formulas import is_asking
from logic_checker.theory import Choice, Question, Which
from logic_engine.editing.annotating import after_expect
from logic_engine.evidence.results import show_answer
from logic_engine.formats.records.answers import BETWEEN_ANSWERS, Grid, written_open_answer
from logic_engine.formats.records.options import NOT_TRUE, verdict_named
from logic_engine.formats.records.reading import Record
from logic_engine.translation.opinion import VERDICTS, context_in_english, wording
from logic_engine.words.readback import read_back
from logic_grammar import syntax
from logic_grammar.document import Block, parse
from logic_grammar.printer import print_statement
from logic_grammar.text import LINE_END, Edit, Span, apply_edits


class ListedOption(NamedTuple):
    letter: str
    text: str
    # The answer of the language that selects it.
    verdict: str


@dataclass(frozen=True)
class Problem:
    """All that a method may see of a problem: a record without its label, or the text of a file with one question."""

    sentences: tuple[str, ...] = ()
    question: str = ""
    options: tuple[ListedOption, ...] = ()
    is_choice: bool = False
    record: Record | None = None
    semantics: str | None = None
    text: str = ""

    @property
    def holds_formulas(self) -> bool:
        return bool(self.record and (self.record.program or self.record.formulas))

    @property
    def grid(self) -> Grid | None:
        """The answer, if it is a table. The question states it, for the solver; a model that answers sees neither."""
        return self.record.grid if self.record else None

    @property
    def context(self) -> str:
        """The sentences as one text. One that has no full stop ends its line."""
        return "".join(
            each + (" " if each.rstrip("\"'”’)").endswith((".", "?", "!")) else "\n") for each in self.sentences
        ).strip()

    @property
    def is_open(self) -> bool:
        """Whether the answer is a number, a name, a set or several answers, and no option."""
        return not (self.options or self.grid)

    @property
    def questions(self) -> tuple[str, ...]:
        """Each has a query in the problem's file, in this order."""
        return (self.record and self.record.parts) or (self.question,)

    @property
    def digest(self) -> str:
        """Tells a resumed run whether a stored row is for this problem.

        Stored rows hold it, so the text that is hashed is a fixed format, whatever the classes and fields are called.
        """
        options = ", ".join(
            f"Option(letter={o.letter!a}, text={o.text!a}, verdict={o.verdict!a})" for o in self.options
        )
        record = self.record and (
            f"Record(id='', sentences={self.sentences!a}, question={self.question!a}, "
            f"options={dict(self.record.options)!a}, label=None, formulas={self.record.formulas!a}, "
            f"program={self.record.program!a}, fault='')"
        )
        hashed = (
            f"Problem(sentences={self.sentences!a}, question={self.question!a}, "
            f"options=({options}{',' * (len(self.options) == 1)}), is_choice={self.is_choice}, record={record}, "
            f"semantics={self.semantics!a}, text={self.text!a})"
        )
        return hashlib.sha256(hashed.encode()).hexdigest()[:16]

    def answer_for(self, verdict: str | None) -> str | None:
        """As the data set writes answers: a record's letter, or what a file's `expect` would say."""
        if not (self.record and self.options):
            return None if verdict == "undecided" else verdict
        return next((option.letter for option in self.options if is_meant(verdict, option.verdict)), None)


def is_meant(verdict: str | None, label: str | None) -> bool:
    return verdict is not None and (verdict == label or (label == NOT_TRUE and verdict in ("false", "unknown")))


@dataclass(frozen=True)
class LabelledProblem:
    dataset: str
    id: str
    problem: Problem
    # As an answer of the language.
    expected: str | None = None
    # Why the problem cannot be put to any method.
    fault: str = ""

    @property
    def key(self) -> tuple[str, str]:
        return self.dataset, self.id

    @property
    def label(self) -> str | None:
        return self.problem.answer_for(self.expected)


def record_case(dataset: str, record: Record, semantics: str | None) -> LabelledProblem:
    if record.fault:
        return LabelledProblem(dataset, record.id, Problem(), fault=f"The record was not read: {record.fault}.")
    options = tuple(
        ListedOption(letter, text, letter if record.is_choice else verdict_named(text) or "")
        for letter, text in record.options.items()
        if not record.grid
    )
    blind = replace(record, id="", label=None, answers=(), raw=None, unread=(), doubt="", advice="")
    problem = Problem(record.sentences, record.question, options, record.is_choice, blind, semantics)
    return LabelledProblem(dataset, record.id, problem, record.expected)


def file_cases(dataset: str, name: str, checked: Checked) -> Iterator[LabelledProblem]:
    """One for each question with an `expect`. Its text stands alone: what was included is written out."""
    # Such a file has no answers, and must not drop out of the count unseen.
    faults = [each for each in checked.diagnostics if CODES[each.code].is_static_error]
    if faults:
        yield LabelledProblem(dataset, name, Problem(), fault=f"Line {faults[0].place.start.line}: {faults[0].message}")
        return
    shared = [
        LINE_END.sub("\n", block.text)
        for _, block, _ in checked.entries
        if not isinstance(block.statement, syntax.Include | syntax.Question | syntax.Plan)
    ]
    for question in checked.theory.questions:
        block = checked.document.block_at(question.place.span.start)
        if question.expected is not None and block and isinstance(block.statement, syntax.Question):
            text = "\n".join([*shared, print_statement(replace(block.statement, expect=None))]) + "\n"
            problem = replace(_as_problem(checked, question), text=text)
            yield LabelledProblem(dataset, f"{name}#{question.label}", problem, show_answer(question.expected))


def _as_problem(checked: Checked, question: Question) -> Problem:
    """For the methods that use no formulas: the file's own sentences, or else its formulas read back."""
    if is_choice := isinstance(question.asks, Choice):
        pairs = [(o.english or (read_back(o.formula) if o.formula else ""), o.label) for o in question.options]
    else:
        pairs = [] if is_asking(question.formula) else [(each.capitalize(), each) for each in VERDICTS]
    options = tuple(ListedOption(letter, *pair) for letter, pair in zip(ascii_uppercase, pairs, strict=False))
    return Problem(tuple(context_in_english(checked, question)), wording(question), options, is_choice)


def with_distinct_ids(cases: Iterable[LabelledProblem]) -> Iterator[LabelledProblem]:
    taken: set[str] = set()
    for case in cases:
        name, number = case.id, 1
        while name in taken:
            name = f"{case.id}~{(number := number + 1)}"
        taken.add(name)
        yield replace(case, id=name)


def selected(cases: Sequence[LabelledProblem], limit: int | None, seed: int | None) -> list[LabelledProblem]:
    """The first `limit`, or with a seed a sample, of which a larger limit gives a superset. The order stays."""
    indexes = list(range(len(cases)))
    if seed is not None:
        random.Random(seed).shuffle(indexes)
    return [cases[index] for index in sorted(indexes[:limit])]


def question_blocks(text: str) -> list[Block]:
    return [block for block in parse(text).blocks if isinstance(block.statement, syntax.Question)]


def with_expectation(text: str, case: LabelledProblem) -> str:
    """Adds the label to a method's file as `expect`, so that `logic-check` and the editor point at a wrong answer."""
    if case.expected is None or case.expected == NOT_TRUE or not (blocks := question_blocks(text)):
        return text
    if case.problem.record and case.problem.is_open:
        theory = check(Source("problem.logic", text)).theory
        labels = zip(theory.questions, case.expected.split(BETWEEN_ANSWERS), strict=False)
        answers = [written_open_answer(_fitted(label, each), theory.signature.symbols) for each, label in labels]
    else:
        answers = [case.expected if case.expected.startswith("{") else after_expect(blocks[0].statement, case.expected)]
    ends = (Span(block.span.end, block.span.end) for block in blocks)
    return apply_edits(text, [Edit(end, f"\n  expect {answer}") for end, answer in zip(ends, answers, strict=False)])


def _fitted(label: str, question: Question) -> str:
    """A translator may ask for one name with `which`, which answers with a set, or with `value`, which does not."""
    if isinstance(question.asks, Which):
        return label if label.startswith("{") else f"{{{label}}}"
    return label.strip("{}") if question.is_translated and label != "{}" and "," not in label else label
