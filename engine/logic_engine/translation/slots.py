"""The places in a file that wait for a formula, and what a model may propose for one."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Literal, NamedTuple

from logic_checker.checker import Checked
from logic_engine.english.sentences import label_of
from logic_grammar import syntax
from logic_grammar.document import Block
from logic_grammar.text import Span

Declaration = syntax.SortDecl | syntax.SymbolDecl
Kind = Literal["premise", "query", "question", "option", "step"]
_ENGLISH_LINE = re.compile(r"(?:\A|(?:\r\n?|\n)[^#\r\n]*?):::([^\r\n]*)")


@dataclass(frozen=True)
class Slot:
    """A piece of untranslated English: a sentence, a list with its lead-in, or a table.

    A `question` is the head of a choice: it has no formula, but may suppose things or suspend premises.
    """

    # What the model calls it, such as `S3`.
    name: str
    kind: Kind
    english: str
    # From its label, if it has one, to the end of its English.
    span: Span
    english_span: Span
    # Where its formula goes.
    at: int
    # The label that it has, or for a premise the one that it will get.
    label: str
    block: Block

    @property
    def unit(self) -> int:
        """A key shared by the slots that are filled together or not at all, which are the parts of one choice.

        Options without their supposition would mislead.
        """
        return self.block.start if self.kind in ("question", "option") else self.span.start

    @property
    def lines(self) -> dict[Span, str]:
        """Each line of its English, such as a row of a table, by a span that takes in the line end before it."""
        start = self.english_span.start
        found = _ENGLISH_LINE.finditer(self.english_span.shifted(-self.block.start).of(self.block.text))
        return {Span(*line.span()).shifted(start): " ".join(line[1].split()) for line in found}


class SlotReply(NamedTuple):
    """A model's translation of one slot, which this package calls the slot's *reading*.

    It names other statements as the model knows them: `S3`, `S3b`, `A1` or a file's label. A premise may give several
    statements, of which this is the first and the rest are in `more`. One that gives none is either cited by the
    statement of another slot, or only ranks rules (says which overrides which).
    """

    formula: syntax.Expr | None = None
    givens: tuple[syntax.Expr, ...] = ()
    withouts: tuple[str, ...] = ()
    alternatives: tuple[syntax.Expr, ...] = ()
    # The rules to which this one is an exception.
    overrides: tuple[str, ...] = ()
    is_default: bool = False
    # In place of a formula. The English of a row names the line that it is from, as `S9.2` does.
    table: syntax.Table | None = None
    # The other slots that this statement translates too.
    cites: tuple[str, ...] = ()
    # The `b` of `S3b`.
    letter: str = ""
    more: tuple["SlotReply", ...] = ()
    # Pairs of a rule and one that it overrides, for a sentence that says which wins.
    rankings: tuple[tuple[str, str], ...] = ()

    @property
    def statements(self) -> tuple["SlotReply", ...]:
        return tuple(each for each in (self, *self.more) if each.formula or each.table)

    @property
    def formulas(self) -> tuple[syntax.Expr, ...]:
        """All that it holds, in any of its statements."""
        own = [self.formula] if self.formula else syntax.formulas(self.table) if self.table else []
        if self.table and self.table.binders:
            own = [syntax.Bind("forall", self.table.binders, each) for each in own]
        return (*own, *self.alternatives, *self.givens, *(formula for each in self.more for formula in each.formulas))

    @property
    def is_one_formula(self) -> bool:
        return bool(self.formula) and not (self.more or self.cites or self.rankings or self.is_default)


# The reading of a sentence that only sets the scene, and so is written as `true`.
BACKGROUND = SlotReply(syntax.Truth(True))


def free_labels(taken: Collection[str], letter: str) -> Iterator[str]:
    return (label for number in count(1) if (label := f"{letter}{number}") not in taken)


def open_slots(checked: Checked, blocks: Iterable[Block]) -> list[Slot]:
    """Returns a slot for each piece of untranslated English in the blocks, named `S1`, `S2` and so on.

    A premise is labelled as its English numbers it, such as `clue4`, or else `p1`, `p2` and so on.
    """
    taken = set(checked.labels)
    labels = free_labels(taken, "p")
    slots: list[Slot] = []
    for block in blocks:
        for kind, holder in untranslated(block.statement):
            assert holder.english
            english = holder.english.span.shifted(block.start)
            if holder.label:
                label, (start, at) = holder.label.text, holder.label.span.shifted(block.start)
            else:
                own, numbered = label_of(holder.english.text), next(labels)
                label, start, at = own if own and own not in taken else numbered, english.start, english.start
                taken.add(label)
            span = Span(start, english.end)
            slots.append(Slot(f"S{len(slots) + 1}", kind, holder.english.text, span, english, at, label, block))
    return slots


def untranslated(
    statement: syntax.Statement,
) -> Iterator[tuple[Kind, syntax.Premise | syntax.Question | syntax.Option | syntax.Step]]:
    match statement:
        case syntax.Premise(formula=None):
            yield "premise", statement
        case syntax.Question(keyword="query", formula=None):
            yield "query", statement
        case syntax.Question(keyword="choice") if options := [each for each in statement.options if not each.formula]:
            if statement.english and not (statement.givens or statement.withouts):
                yield "question", statement
            yield from (("option", option) for option in options)
        case syntax.Plan():
            yield from (("step", step) for step in statement.steps if not step.formula)
