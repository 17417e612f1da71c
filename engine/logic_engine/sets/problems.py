"""One question as a file that stands alone, and whether its answer can be relied on."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from logic_checker.checker import Checked, check
from logic_checker.diagnostics import Source
from logic_checker.formulas import Symbol, to_syntax
from logic_checker.premises import Premise
from logic_checker.tables import labelled_rows
from logic_checker.theory import Question, Theory
from logic_engine.evidence.reports import Report
from logic_engine.evidence.results import Result
from logic_engine.formats.drafts import file_text, semantics_line
from logic_grammar import syntax
from logic_grammar.printer import print_statement

Kind = TypeVar("Kind", bound=syntax.Statement, covariant=True)
Declaration = syntax.SortDecl | syntax.SymbolDecl


@dataclass(frozen=True)
class Stated(Generic[Kind]):
    """A statement, and the codes that its comments silence. No other comment is kept: it may give the answer away."""

    statement: Kind
    ignored: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        comment = f"\n  # logic: ignore[{', '.join(self.ignored)}]" if self.ignored else ""
        return print_statement(self.statement) + comment


@dataclass(frozen=True)
class Problem:
    """One question with all that it needs, as the statements of a file.

    What was included is written out, and so is each row of a table, as a rule. There is no plan, no other question and
    no `expect`.
    """

    semantics: str
    declarations: tuple[Stated[Declaration], ...]
    premises: tuple[Stated[syntax.Premise], ...]
    question: Stated[syntax.Question]

    @property
    def statements(self) -> list[Declaration | syntax.Premise | syntax.Question]:
        return [*(each.statement for each in (*self.declarations, *self.premises)), self.question.statement]

    @cached_property
    def text(self) -> str:
        """The problem as `.logic` text. It is not formatted, which takes longer than all else that is done to it."""
        parts = ([each.text for each in part] for part in (self.declarations, self.premises, [self.question]))
        return file_text(semantics_line(self.semantics), *parts)

    @cached_property
    def theory(self) -> Theory:
        return check(Source("problem.logic", self.text)).theory

    @property
    def individuals(self) -> set[str]:
        return {name for name, each in self.theory.signature.symbols.items() if each.kind in ("const", "member")}

    def asking(self, question: syntax.Question) -> "Problem":
        return replace(self, question=replace(self.question, statement=question))


class Answered(NamedTuple):
    """A question of the file whose path from the set's folder is `source`. `doubts` say why not to rely on it."""

    source: str
    checked: Checked
    question: Question
    result: Result
    doubts: tuple[str, ...]

    @property
    def id(self) -> str:
        return f"{self.source.removesuffix('.logic')}#{self.question.label}"

    def alone(self) -> Problem:
        """Makes a `Problem` of this question and the file's declarations and premises."""
        declarations, premises, questions = [], [], []
        theory = self.checked.theory
        typed = {premise.label: premise for premise in theory.premises}
        for file, block, _ in self.checked.entries:
            include = file.via and self.checked.document.block_at(file.via.span.start)
            ignored = tuple(sorted(block.ignored_codes() | (include.ignored_codes() if include else set())))
            match statement := block.statement:
                case syntax.SortDecl() | syntax.SymbolDecl():
                    declarations.append(Stated(statement, ignored))
                case syntax.Premise():
                    if statement.overrides and statement.label:
                        statement = replace(statement, overrides=_overridden(typed[statement.label.text], theory))
                    premises.append(Stated(statement, ignored))
                case syntax.Table():
                    premises += [Stated(_as_rule(typed[label], theory), ignored) for label in labelled_rows(statement)]
                case syntax.Question() if statement.label.text == self.question.label:
                    left_out = _names(label for label in typed if label in self.question.without)
                    withouts = (syntax.Without(left_out),) if left_out else ()
                    questions.append(Stated(replace(statement, expect=None, withouts=withouts), ignored))
        return Problem(self.checked.semantics.name, tuple(declarations), tuple(premises), *questions)


def _names(labels: Iterable[str]) -> tuple[syntax.Name, ...]:
    return tuple(map(syntax.Name, labels))


def _overridden(rule: Premise, theory: Theory) -> tuple[syntax.Name, ...]:
    """What `rule` overrides once the tables are written out: no rule can override a row about other things."""
    weaker = [each for each in theory.premises if rule.label in theory.overriders.get(each.label, ())]
    if not any(each.table for each in (rule, *weaker)):
        return _names(rule.overrides)
    return _names(each.label for each in weaker if _subjects(rule) & _subjects(each))


def _subjects(premise: Premise) -> set[Symbol]:
    return {rule.subject.symbol for rule in premise.rules if rule.subject}


def _as_rule(row: Premise, theory: Theory) -> syntax.Premise:
    """A row of a table as a rule. Its English is left out, since that need not say all that the rule does."""
    return syntax.Premise("rule", syntax.Name(row.label), to_syntax(row.formula), overrides=_overridden(row, theory))


def answered(source: str, checked: Checked, report: Report) -> Iterator[Answered]:
    """Yields each question of a file with its result, and the reasons not to rely on that.

    A warning in one question or in a plan leaves the other questions alone. Any other counts against them all.
    """
    faults = [(each, checked.document.block_at(each.place.span.start)) for each in report.diagnostics]
    results = {result.name: result for result in report.results}
    for question in checked.theory.questions:
        own = checked.document.block_at(question.place.span.start)
        doubts = [
            f"line {fault.place.start.line}: {fault.message} [{fault.code}]"
            for fault, block in faults
            if fault.fails(strict=True)
            and (block is own or not (block and isinstance(block.statement, syntax.Question | syntax.Plan)))
        ]
        result = results.get(question.label) or Result(question.label, "undecided", doubt="it was not reached")
        if not doubts and (result.doubt or result.answer == "undecided"):
            doubts.append(f"line {question.place.start.line}: The answer is not settled: {result.doubt}.")
        yield Answered(source, checked, question, result, tuple(doubts))
