"""The edits that write a model's readings into a file.

Code is printed from syntax trees, and English is only copied or moved within the file, so nothing that a model says can
alter the user's words.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from logic_checker.checker import Checked
from logic_engine.editing.doubts import premise_keyword
from logic_engine.editing.layout import line_end, lines_above, lines_after
from logic_engine.translation.slots import BACKGROUND, Declaration, Slot, SlotReply, free_labels
from logic_grammar import syntax
from logic_grammar.document import Document
from logic_grammar.printer import print_expr, print_statement
from logic_grammar.text import Edit, Span
from logic_grammar.words import written

# A statement that no sentence stands for: an assumption, or a question that a policy is there to answer.
Addition = syntax.Premise | syntax.Question


class ReadingWriter:
    """Writes `readings` and `additions`, the latter by the names that the model gave them.

    `pending` are the slots that the model has not been asked for yet. An exception to one is written once it has been.
    """

    def __init__(
        self,
        checked: Checked,
        slots: Sequence[Slot],
        readings: Mapping[Slot, SlotReply],
        additions: Mapping[str, Addition],
        pending: Collection[Slot] = (),
    ) -> None:
        self._checked, self._readings = checked, readings
        self._slots = {slot.name: slot for slot in slots}
        self._pending = {slot.name for slot in pending}
        # The labels of the statements that each of the model's names stands for.
        self.labels = {slot.name: [] if slot.name in self._pending else [slot.label] for slot in slots}
        for slot, reading in readings.items():
            own = {slot.name + each.letter: [slot.label + each.letter] for each in reading.statements}
            self.labels |= own | ({slot.name: [label for (label,) in own.values()]} if own else {})
        assumed = [name for name, each in additions.items() if isinstance(each, syntax.Premise)]
        self.labels |= {name: [label] for name, label in zip(assumed, free_labels(checked.labels, "a"), strict=False)}
        # By a rule's label: the rules that it overrides because another sentence says so ("rule 2 prevails over rule
        # 1"), and in `rankers` the sentences that say so.
        self._weaker: dict[str, list[str]] = defaultdict(list)
        self.rankers: dict[str, list[Slot]] = defaultdict(list)
        for slot, reading in readings.items():
            for stronger, weaker in reading.rankings:
                for label in self._resolved([stronger]):
                    self._weaker[label] += self._resolved([weaker])
                    self.rankers[label] += [slot] * (slot not in self.rankers[label])
        self.additions = {name: self._labelled(name, each) for name, each in additions.items()}

    def edits(self, heading: Sequence[syntax.Semantics | Declaration], comments: Sequence[str] = ()) -> list[Edit]:
        """All the edits to the file. `heading` goes at its top, and `comments` at its end."""
        document = self._checked.document
        edits = [_declaring(document, heading)] if heading else []
        for slot, reading in self._readings.items():
            edits += self._premise(slot, reading) if slot.kind == "premise" else self._question(slot, reading)
        edits += self._ranking_of_old_rules()
        assumptions = [each for each in self.additions.values() if isinstance(each, syntax.Premise)]
        questions = [print_statement(each) for each in self.additions.values() if isinstance(each, syntax.Question)]
        remarks = [f"# {' '.join(line.split())}" for line in comments]
        closing = [line for lines in (questions, remarks) if lines for line in ("", *lines)]
        edits += assuming_edits(document, assumptions)
        return edits + ([lines_after(document.blocks[-1].span.end, closing)] if closing else [])

    def _resolved(self, names: Iterable[str]) -> list[str]:
        """The labels that the model's names stand for. A pending slot gives none, and an unknown name is kept."""
        waiting = (name for name in names if name in self.labels or name[:-1] not in self._pending)
        return [label for name in waiting for label in self.labels.get(name, [name])]

    def _overridden(self, label: str, names: Iterable[str]) -> tuple[syntax.Name, ...]:
        """The labels that rule `label` overrides: those of `names`, and those that other sentences rank below it."""
        return tuple(map(syntax.Name, dict.fromkeys([*self._resolved(names), *self._weaker.get(label, ())])))

    def _labelled(self, name: str, addition: Addition) -> Addition:
        if isinstance(addition, syntax.Question):
            return addition
        (label,) = self.labels[name]
        overrides = self._overridden(label, (each.text for each in addition.overrides))
        return replace(addition, label=syntax.Name(label), overrides=overrides)

    def _question(self, slot: Slot, reading: SlotReply) -> Iterator[Edit]:
        if reading.formula:
            yield Edit(Span(slot.at, slot.at), f": {print_expr(reading.formula)}")
        clauses = [f"  alternative {print_expr(other)}" for other in reading.alternatives]
        clauses += [f"  given {print_expr(given)}" for given in reading.givens]
        if withouts := self._resolved(reading.withouts):
            clauses.append(f"  without {', '.join(map(written, withouts))}")
        yield from self._below(slot, clauses)

    def _below(self, slot: Slot, lines: Sequence[str]) -> list[Edit]:
        return [lines_after(line_end(self._checked.source.text, slot.span.end), lines)] if lines else []

    def _premise(self, slot: Slot, reading: SlotReply) -> Iterator[Edit]:
        """Yields the edits that write a premise's reading.

        The first statement takes the slot's place, and any others follow it with the same English. A line of English
        that a table's row translates moves to that row.
        """
        if not reading.statements:
            yield from self._without_statement(slot, reading)
            return
        rows = {row.english_text for each in reading.statements if each.table for row in each.table.rows}
        moved = [span for number, span in enumerate(slot.lines) if number and f"{slot.name}.{number}" in rows]
        first, *others = (text for span, text in slot.lines.items() if span not in moved)
        below: list[str] = []
        for number, each in enumerate(reading.statements):
            label = slot.label + each.letter
            head, *clauses = print_statement(self._statement(label, each)).split("\n")
            if number:
                below += [f"{head}  ::: {first}", *(f"  ::: {line}" for line in others)]
            else:
                yield Edit(Span(slot.at, slot.at), f"{head}  ")
            cited = [*(self._slots[name] for name in each.cites), *self.rankers.get(label, ())]
            below += [*_quoting(other for other in dict.fromkeys(cited) if other != slot), *clauses]
        yield from (Edit(span, "") for span in moved)
        yield from self._below(slot, below)

    def _without_statement(self, slot: Slot, reading: SlotReply) -> Iterator[Edit]:
        """Yields the edit that removes a sentence with no statement of its own: the statements it bears on quote it.

        One that only ranks assumptions is quoted nowhere, and so stays as background.
        """
        document = self._checked.document
        assumed = {each.label.text for each in self.additions.values() if each.label}
        ranked = {label for label, slots in self.rankers.items() if slot in slots}
        if reading.rankings and ranked <= assumed:
            yield from self._premise(slot, BACKGROUND)
            return
        start, above = slot.span.start, document.blocks[: document.count_before(slot.span.start)]
        # The declarations go directly above the first premise, so the line end before that one stays.
        if any(isinstance(block.statement, syntax.Premise) for block in above[-1:]):
            start -= 2 if document.text.endswith("\r\n", 0, start) else 1
        yield Edit(Span(start, slot.span.end), "")

    def _statement(self, label: str, reading: SlotReply) -> syntax.Premise | syntax.Table:
        name, overrides = syntax.Name(label), self._overridden(label, reading.overrides)
        if table := reading.table:
            rows = tuple(replace(row, english=self._source_line(row.english_text)) for row in table.rows)
            return replace(table, label=name, overrides=overrides, rows=rows, english=None)
        assert reading.formula
        keyword = "rule" if reading.is_default else premise_keyword(reading.formula)
        alternatives = tuple(map(syntax.Alternative, reading.alternatives))
        return syntax.Premise(keyword, name, reading.formula, alternatives, overrides, reading.is_default)

    def _source_line(self, name: str) -> syntax.English | None:
        """The line that a name such as `S9.2` stands for."""
        slot = self._slots.get(name.partition(".")[0])
        lines = {f"{slot.name}.{number}": text for number, text in enumerate(slot.lines.values())} if slot else {}
        return syntax.English(lines[name]) if name in lines else None

    def _ranking_of_old_rules(self) -> Iterator[Edit]:
        """Yields edits that add `overrides` to a rule that the file has already, where a new sentence says it wins."""
        for block in self._checked.document.blocks if self._weaker else ():
            rule = block.statement
            if isinstance(rule, syntax.Premise | syntax.Table) and rule.label and rule.label.text in self._weaker:
                weaker = [each for each in self._overridden(rule.label.text, ()) if each not in rule.overrides]
                end = block.start + (rule.label, *rule.overrides)[-1].span.end
                listed = ", ".join(written(each.text) for each in weaker)
                if listed:
                    yield Edit(Span(end, end), f"{',' if rule.overrides else ' overrides'} {listed}")
                yield lines_after(block.span.end, _quoting(self.rankers[rule.label.text]))


def _quoting(slots: Iterable[Slot]) -> Iterator[str]:
    return (f"  ::: {line}" for slot in slots for line in slot.lines.values())


def assuming_edits(document: Document, assumptions: Sequence[syntax.Premise]) -> list[Edit]:
    """The edits that insert the assumptions below the last premise, or else at the end."""
    if not assumptions:
        return []
    premises = (each for each in reversed(document.blocks) if isinstance(each.statement, syntax.Premise | syntax.Table))
    end = next(premises, document.blocks[-1]).span.end
    return [lines_after(end, map(print_statement, assumptions))]


def _declaring(document: Document, declarations: Sequence[syntax.Semantics | Declaration]) -> Edit:
    """The edit that inserts declarations below the opening ones, or else above the first statement and its comment."""
    lines = map(print_statement, declarations)
    heading = (syntax.Semantics, syntax.Include, syntax.SortDecl, syntax.SymbolDecl)
    index = next(index for index, block in enumerate(document.blocks) if not isinstance(block.statement, heading))
    if index and isinstance((last := document.blocks[index - 1]).statement, Declaration):
        return lines_after(last.span.end, lines)
    return lines_above(document, document.blocks[index], lines)
