"""Checks a model's proposal in its file, and keeps the part of it that can stand there."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from logic_checker.checker import Checked, check
from logic_checker.codes import CODES
from logic_checker.describing import looks_like_variable
from logic_checker.diagnostics import Diagnostic, Place
from logic_checker.formulas import Expr
from logic_checker.includes import Loader
from logic_checker.sorts import DATE, REAL
from logic_engine.editing.layout import line_end
from logic_engine.evidence.results import Result
from logic_engine.translation.layers import Layer
from logic_engine.translation.proposals import Proposal, by_name, needed_declarations
from logic_engine.translation.slots import BACKGROUND, Declaration, Slot, SlotReply
from logic_engine.translation.writing import Addition, ReadingWriter
from logic_grammar import syntax
from logic_grammar.printer import print_expr

NO_LINE = "The reply has no line for it."
# What a model wrote: a sentence's reading, a declaration, an assumption or a question of its own.
Part = Slot | Declaration | Addition


@dataclass(frozen=True)
class Version:
    """The file with those of a proposal's readings that bring no error into it."""

    layer: Layer
    checked: Checked
    writer: ReadingWriter
    # The part of the proposal that was kept, which gives this version again.
    proposal: Proposal
    # Why each of the other slots stays open.
    left: Mapping[Slot, str]
    # The errors of the whole proposal, worded for the model.
    errors: tuple[str, ...] = ()
    warnings: tuple[Diagnostic, ...] = ()
    # Why the audit, or the whole analysis, did not get to its end.
    unchecked: tuple[str, ...] = ()
    # The answers to the file's questions, for the translator's own use: the model never hears of them.
    results: tuple[Result, ...] = ()

    @property
    def readings(self) -> Mapping[Slot, SlotReply]:
        return self.proposal.readings

    def may_replace(self, earlier: "Version") -> bool:
        """Whether this version translates more sentences than `earlier`, or the same ones with no more faults."""
        if self.readings.keys() == earlier.readings.keys():
            return (len(self.errors), len(self.warnings)) <= (len(earlier.errors), len(earlier.warnings))
        return len(self.readings) > len(earlier.readings)

    def slot_at(self, offset: int) -> Slot | None:
        """The filled slot at an offset of the new text."""
        before = self.layer.back(offset)
        return next((slot for slot in reversed(list(self.readings)) if slot.span.start <= before <= _end(slot)), None)

    def typed_formulas(self, slot: Slot) -> list[Expr]:
        """The checked formulas that were written for a slot, without its alternatives.

        A premise has one for each of its statements and table rows. Any other slot has its own formula first (the head
        of a choice has none), and then its `given` formulas.
        """
        if slot.kind == "premise":
            return [each.formula for each in self.checked.theory.premises if self._part_at(each.place) == slot]
        return [
            result.formulas[holder.formula.span]
            for file, block, result in self.checked.entries
            if not file.via and self.layer.back(block.start) == slot.block.start
            for holder in syntax.holders(block.statement)
            if holder.formula and not isinstance(holder, syntax.Alternative)
            if self.slot_at(block.start + holder.formula.span.start) == slot
        ]

    def culprits(self, diagnostic: Diagnostic) -> list[Part]:
        """The model's parts of the file that a diagnostic points at."""
        places = (diagnostic.place, *(related.place for related in diagnostic.related))
        return [found for place in places if (found := self._part_at(place))]

    def _part_at(self, place: Place) -> Part | None:
        """The part of the proposal that was written at a place of the new text, or `None` if the model wrote none.

        A rule that the file had already is put down to the first sentence that makes it override another.
        """
        block = self.checked.document.block_at(place.span.start) if place.path == self.checked.source.path else None
        if not block:
            return None
        if isinstance(statement := block.statement, Declaration):
            return next((each for each in self.proposal.declarations.values() if _name(each) == _name(statement)), None)
        label = getattr(statement, "label", None)
        added = (
            each for each in self.writer.additions.values() if type(each) is type(statement) and each.label == label
        )
        rankers = self.writer.rankers.get(label.text, ()) if label else ()
        return next(added, None) or self.slot_at(place.span.start) or next(iter(rankers), None)

    def told_as(self, part: Part) -> str:
        """What the model knows a part as."""
        if isinstance(part, syntax.Premise):
            name = next(name for name, each in self.writer.additions.items() if each == part)
            return f"The assumption `{print_expr(part.formula) if part.formula else ''}`" + (
                f" ({name})" if name.isidentifier() else ""
            )
        if isinstance(part, syntax.Question):
            return f"The query `{part.label.text}`"
        return part.name if isinstance(part, Slot) else f"The declaration of `{_name(part)[1]}`"

    def in_its_names(self, message: str) -> str:
        """The message with `S3` for each label such as `p3`, which the model has not seen."""
        labels = self.writer.labels.items()
        names = {each[0]: name for name, each in labels if len(each) == 1 and re.fullmatch(r"[SA]\d+[a-z]?", name)}
        return re.sub(
            r"`([a-z]+\d\w*)(?=`| row \d)|^(\s*)([a-z]+\d\w*)(?=:| row \d)",
            lambda found: f"`{names.get(found[1], found[1])}" if found[1] else found[2] + names.get(found[3], found[3]),
            message,
            flags=re.MULTILINE,
        )


def _end(slot: Slot) -> int:
    """The end of the slot's last line, in the text before translation.

    A `given` is inserted there, past any spaces that follow the English, and must still count as part of the slot.
    """
    return slot.block.start + line_end(slot.block.text, slot.span.end - slot.block.start)


def _name(declaration: Declaration) -> tuple[bool, str]:
    """Identifies a declaration as (whether it declares a sort, its first name)."""
    if isinstance(declaration, syntax.SortDecl):
        return True, declaration.name.text
    return False, declaration.names[0].text


def salvaged(
    proposal: Proposal, slots: Sequence[Slot], before: Checked, loader: Loader, pending: Collection[Slot] = ()
) -> Version:
    """Writes a proposal into the file `before`, and returns the version that holds only its sound parts.

    Each pass writes what remains, checks the file and drops the parts with an error. That may break others, as when a
    declaration goes, so it repeats until nothing is dropped. It is no error that the `pending` slots have no reading,
    since the model has not been asked for them yet.
    """
    declarations, additions = dict(_admissible(proposal, slots, before)), dict(proposal.additions)
    # The other parts of a choice that is incomplete are checked once all the same, so that the model hears of them.
    own = {slot: reading for slot in slots if (reading := proposal.readings.get(slot)) is not None}
    own = {slot: reading for slot, reading in own.items() if slot.kind != "premise" or reading != SlotReply()}
    # `own` has the readings still in play, `left` why each other slot stays open, and `errors` what the model is told.
    left, errors = {}, list(proposal.broken)
    cited = _cited(own)
    for slot in (each for each in slots if each not in own):
        if slot.name in cited and slot not in proposal.unread:
            continue
        if slot in proposal.skipped:
            left[slot] = f"The model passed over it: {proposal.skipped[slot]}"
        elif slot in pending and slot not in proposal.unread:
            left[slot] = "The model gave no translation."
        else:
            left[slot] = proposal.unread.get(slot, NO_LINE)
            errors.append(f"{slot.name}: {left[slot]}")
    is_first_pass = True
    while True:
        readings = _with_cited(own, slots, left)
        additions = additions if readings else {}
        writer = ReadingWriter(before, slots, readings, additions, [slot for slot in pending if slot not in readings])
        formulas = [formula for reading in readings.values() for formula in reading.formulas]
        kept = needed_declarations(
            declarations, [*formulas, *(f for a in additions.values() for f in syntax.formulas(a))]
        )
        semantics = [syntax.Semantics(syntax.Name(proposal.semantics))] if proposal.semantics and readings else []
        layer = Layer(before.source, writer.edits([*semantics, *kept], proposal.comments))
        sound = Proposal(by_name(kept), readings, additions, proposal.semantics, comments=proposal.comments)
        version = Version(layer, check(layer.after, loader, before), writer, sound, left)
        faulty: list[Part] = []
        for part, message, told in _faults(version):
            faulty.append(part)
            if isinstance(part, Slot):
                left.setdefault(part, f"The model's formula was not accepted. {message}")
            # The errors of later passes come from what was dropped here, so the model is not told of them.
            if is_first_pass:
                errors.append(f"{version.told_as(part)}: {version.in_its_names(told)}")
        open_units = {slot.unit for slot in left}
        left |= {
            slot: "Another part of this choice was not translated."
            for slot in readings
            if slot.unit in open_units and slot not in left
        }
        if not faulty and left.keys().isdisjoint(readings):
            uncovered = (slot for slot in slots if slot not in readings and slot not in left)
            left |= dict.fromkeys(uncovered, "The statement that was to cover it too was not accepted.")
            return replace(version, errors=tuple(dict.fromkeys(errors)))
        own = {slot: reading for slot, reading in own.items() if slot not in left}
        declarations = {key: each for key, each in declarations.items() if each not in faulty}
        additions = {name: each for name, each in additions.items() if writer.additions[name] not in faulty}
        is_first_pass = False


def _cited(readings: Mapping[Slot, SlotReply]) -> set[str]:
    """The names of the slots that another slot's statement translates too, as `S3, S4: F` does for `S4`."""
    return {name for reading in readings.values() for each in reading.statements for name in each.cites}


def _with_cited(own: Mapping[Slot, SlotReply], slots: Sequence[Slot], left: Collection[Slot]) -> dict[Slot, SlotReply]:
    """The readings in the order of the file, with an empty one for each sentence that another's statement covers."""
    cited = _cited(own)
    covered = {
        slot for slot in slots if slot.name in cited and slot not in left and own.get(slot) in (None, BACKGROUND)
    }
    return {slot: SlotReply() if slot in covered else own[slot] for slot in slots if slot in own or slot in covered}


def _faults(version: Version) -> Iterator[tuple[Part, str, str]]:
    """Each part that cannot stand, with the reason for the user and the fuller one for the model."""
    for diagnostic in version.checked.diagnostics:
        for part in version.culprits(diagnostic)[:1] if CODES[diagnostic.code].is_static_error else ():
            reading = version.readings[part] if isinstance(part, Slot) else None
            line = version.checked.source.lines.line(diagnostic.place.start.line).partition(":::")[0].strip()
            where = (
                f" This is in `{' '.join(line.split())[:160]}`." if reading and (reading.table or reading.more) else ""
            )
            yield part, diagnostic.message, diagnostic.full_message + where
    blocks = version.checked.document.blocks
    rules = [block.statement for block in blocks if isinstance(block.statement, syntax.Premise | syntax.Table)]
    labels = {rule.label.text for rule in rules if rule.label}
    for label, rankers in version.writer.rankers.items():
        if label not in labels:
            message = f"`{label}` is no rule of this file, so it can override nothing."
            yield from ((slot, message, message) for slot in rankers)


def _admissible(
    proposal: Proposal, slots: Sequence[Slot], before: Checked
) -> Iterator[tuple[tuple[str, str], Declaration]]:
    """Yields the proposal's declarations, with their keys, that may be added to the file.

    It leaves out a name that the file has already, and a constant that looks like a variable and is not in the English.
    """
    english = " ".join(slot.english.lower() for slot in slots)
    # "B-52" may be named `b52`.
    words = {*re.findall(r"\w+", english), *map("".join, re.findall(r"\b(\w)\W(\d+)", english))}
    for (namespace, name), declaration in proposal.declarations.items():
        exists = name in (before.declared.sorts if namespace == "sort" else before.declared.symbols)
        # `Real` and `Date` are built in, but a file may declare sorts of its own by these names.
        if isinstance(declaration, syntax.SortDecl) and declaration.members and exists:
            exists = name not in (REAL.name, DATE.name) or ("sort", name) in before.declared.origins
        # `const x` would hide a missing quantifier.
        is_constant = isinstance(declaration, syntax.SymbolDecl) and declaration.keyword == "const"
        if not exists and not (is_constant and looks_like_variable(name) and name.lower() not in words):
            yield (namespace, name), declaration
