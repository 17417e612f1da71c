"""Gathers the English of a file, and fits each reading to the statement that holds it."""

from dataclasses import replace
from typing import NamedTuple

from logic_checker.checker import Checked
from logic_checker.formulas import Op, negation
from logic_engine.editing.layout import touches
from logic_engine.english.connectives import all_of, implies
from logic_engine.english.lexicon import DeclinedError
from logic_engine.english.questions import Asked, asked_by, concludes, goes_on
from logic_engine.english.reader import Reading, Sentence, Text
from logic_engine.english.sentences import without_label
from logic_grammar import syntax
from logic_grammar.document import Block
from logic_grammar.text import LINE_END, Span

PLAINLY = Asked()


class Passage(NamedTuple):
    """A piece of English, and its index among the sentences that are read."""

    block: Block
    holder: syntax.Holder
    english: syntax.English
    sentence: int
    asked: Asked = PLAINLY
    # The index of the condition in a choice's question.
    given: int | None = None
    # Whether it is written as a premise but draws a conclusion, which is to be checked.
    is_conclusion: bool = False

    @property
    def span(self) -> Span:
        return self.english.span.shifted(self.block.start)


class Gathered:
    """All the English of a file. What is translated already is read too, so that a second run finds the same doubts."""

    def __init__(self, checked: Checked) -> None:
        self.sentences: list[Sentence] = []
        self.passages: list[Passage] = []
        self.declined: list[tuple[Span, str]] = []
        asking = [block.start for block in checked.document.blocks if isinstance(block.statement, syntax.Question)]
        for file, block, _ in checked.entries:
            self._is_own = not file.via
            match statement := block.statement:
                case syntax.SortDecl(english=syntax.English(text)):
                    self.sentences.append(Sentence(without_label(text), is_wanted=False))
                case syntax.Premise(keyword="assume"):
                    pass
                case syntax.Premise(formula=None, english=syntax.English(text)) if self._is_own and concludes(text):
                    self._add_conclusion(block, statement, text, bool(asking) and block.start < asking[-1])
                case syntax.Premise():
                    self._add(block, statement, Sentence(""))
                case syntax.Question():
                    self._add_question(block, statement)
                case syntax.Plan():
                    for step in statement.steps:
                        self._add(block, step, Sentence("", "claim"))

    def _add(
        self, block: Block, holder: syntax.Holder, kind: Sentence, asked: Asked = PLAINLY, given: int | None = None
    ) -> None:
        """Adds the holder's English as a sentence with the role of `kind`.

        It becomes a passage too, unless it comes from an included file.
        """
        if english := holder.english:
            said = without_label(english.text)
            text = f"{said.rstrip('.')} {asked.template}" if asked.template else said
            if self._is_own:
                self.passages.append(Passage(block, holder, english, len(self.sentences), asked, given))
            self.sentences.append(kind._replace(text=text, is_wanted=self._is_own and holder.formula is None))

    def _add_conclusion(self, block: Block, premise: syntax.Premise, text: str, is_before_question: bool) -> None:
        """Adds a premise that draws a conclusion, as with "Therefore". It becomes a query if no question follows.

        Before a question it stays a premise if it opens with "So", and is otherwise declined.
        """
        if not is_before_question:
            self._add(block, premise, Sentence("", "query"))
            self.passages[-1] = self.passages[-1]._replace(is_conclusion=True)
        elif goes_on(text):
            self._add(block, premise, Sentence(""))
        elif premise.english:
            reason = "It draws a conclusion; make it a `query` to check it, or take out its opening to state it."
            self.declined.append((premise.english.span.shifted(block.start), reason))

    def _add_question(self, block: Block, question: syntax.Question) -> None:
        for line in question.givens:
            self._add(block, line, Sentence(""))
        if question.keyword == "query":
            self._add(block, question, Sentence("", "query"))
            return
        waiting = [option.english for option in question.options if not option.formula and option.english]
        try:
            if not question.options:
                waiting = [question.english] if question.english else []
                raise DeclinedError("This choice has no options; write one on each indented line: `A ::: text`.")
            asked = asked_by(without_label(question.english_text))
        except DeclinedError as error:
            self.declined += [(english.span.shifted(block.start), str(error)) for english in waiting]
            return
        given = len(self.sentences) if asked.given else None
        self.sentences += [Sentence(asked.given, "claim", bool(waiting))] if asked.given else []
        for option in question.options:
            self._add(block, option, Sentence("", "claim"), asked, given)


def is_touched(passage: Passage, within: Span | None) -> bool:
    """Whether the selection `within` takes in the passage. With no selection, every passage is taken in."""
    is_whole = not isinstance(passage.holder, syntax.Option | syntax.Step)
    own = passage.block.span if is_whole else Span(passage.block.start + passage.holder.span.start, passage.span.end)
    # The head line of a choice or a plan stands for all its parts.
    head = Span(passage.block.start, passage.block.start + len(LINE_END.split(passage.block.text, 1)[0]))
    if within and within.start < within.end:
        within = Span(within.start, within.end - 1)
    return within is None or touches(own, within) or touches(head, within)


def reading_for(passage: Passage, text: Text) -> Reading:
    """The reading of a passage. That of an option also holds what the question asks, such as "could be true"."""
    reading, asked = text.readings[passage.sentence], passage.asked
    given = text.readings[passage.given] if passage.given is not None else Reading()
    if given.reason:
        return Reading(reason=f"The condition in the question was not read. {given.reason}")
    # An option or a step has no `alternative`, so there "either" and a bare number keep to their conventions.
    if not isinstance(passage.holder, syntax.Premise | syntax.Question):
        if forks := sorted({*reading.alternatives, *given.alternatives} - {"either", "so many or more"}):
            return Reading(reason=f"It has two readings ({forks[0]}), and only a `query` or a premise can hold both.")
        reading = replace(reading, alternatives={})
    if not reading.formula or asked[:3] == PLAINLY[:3]:
        return reading
    claim = reading.formula if asked.value else negation(reading.formula)
    conditions = [given.formula] if given.formula else []
    formula = (
        Op("possible", (all_of([*conditions, claim]),))
        if asked.mode == "possible"
        else implies(all_of(conditions), claim)
    )
    return Reading(formula, notes=[*given.notes, *reading.notes], symbols=[*given.symbols, *reading.symbols])
