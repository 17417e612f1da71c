"""The model translator: ask, check, tell the model what is wrong, and keep the best version.

It is one conversation, so the model always has the whole text and all its own replies before it. A short text is asked
for at once. Of a long one the vocabulary is asked for first, and then each section, along with the errors of the last.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from logic_checker.diagnostics import Source, counted
from logic_checker.theory import Answer
from logic_engine.editing.layout import blocks_in
from logic_engine.english.translation import Remark, Translation
from logic_engine.llm.chat import Chat, DiscardableChat, Message, ModelError
from logic_engine.runtime.pool import WorkerPool
from logic_engine.translation.agreement import Vote, voted
from logic_engine.translation.draft import Draft
from logic_engine.translation.feedback import Feedback, findings_of, with_warnings
from logic_engine.translation.options import Options
from logic_engine.translation.proposals import Proposal, by_name, read_proposal, within_its_rights
from logic_engine.translation.requests import Brief, Instalment, is_cut_off
from logic_engine.translation.slots import Declaration, Slot, SlotReply, open_slots
from logic_engine.translation.versions import Version, salvaged
from logic_grammar import syntax
from logic_grammar.document import Block
from logic_grammar.parser import parse_formula
from logic_grammar.printer import print_expr
from logic_grammar.text import Span

_MAX_FAULTS = 40


class ModelTranslator:
    """Fills in a draft's untranslated English by a conversation with a model.

    `keep` is given what is translated so far, between requests. Raises `LogicError` for a text that is too long.
    """

    def __init__(
        self,
        draft: Draft,
        chat: Chat,
        workers: WorkerPool,
        options: Options,
        progress: Callable[[str], None],
        keep: Callable[[Draft], None],
    ) -> None:
        self._draft, self._chat, self._workers, self._options = draft, DiscardableChat(chat), workers, options
        self._progress, self._keep = progress, keep
        self._slots = _slots_of(draft)
        # The feedback of the first sample's conversation. Each other sample has its own.
        self._feedback = Feedback()
        self.brief = Brief(draft.checked, self._slots, options.prompts)

    def translate(self) -> None:
        """Writes the best version, or the vote of several samples, into the draft. A failure goes in `draft.error`."""
        draft, options = self._draft, self._options
        draft.remark("declined", _without_options(draft.source, _blocks_of(draft)))
        if not self._slots:
            return
        version, error = self._refined(sample=0)
        vote = Vote()
        if version and version.readings and options.samples > 1 and not error:
            others = []
            for sample in range(1, options.samples):
                # Formulas can be compared only if they are in one vocabulary.
                other, failure = self._refined(sample, list(version.proposal.declarations.values()))
                others += [other] if other else []
                if failure and failure.kind == "endpoint":
                    error = failure
                    break
            vote = voted([version, *others], options.samples, options.settings.timeout, self._workers)
            chosen = self._analyzed(vote.proposal)
            version = replace(chosen, left={**chosen.left, **version.left, **vote.undecided})
        if error and error.kind == "reply":
            self._chat.discard()
        draft.error = error
        if not version:
            places = (draft.source.place(slot.english_span) for slot in self._slots)
            draft.remark("declined", (Remark(place, "The model gave no translation.") for place in places))
            return
        notes: dict[Slot, str] = {}
        if options.rounds and not error:
            version, notes = with_harmless_guesses(version, self._analyzed)
        _apply(draft, version, [*vote.doubts.items(), *notes.items()], list(self._feedback.overruled(version)))

    def _refined(self, sample: int, agreed: Sequence[Declaration] = ()) -> tuple[Version | None, ModelError | None]:
        """Holds one conversation, and returns its best version and how the model failed, if it did.

        It asks for each section, then for revisions until no fault is new, the reply changes nothing or the rounds run
        out. A section whose reply is cut off is asked for again in halves. `agreed` is the vocabulary to keep to.
        """
        draft, options, prompts = self._draft, self._options, self._options.prompts
        messages = self.brief.opening(agreed, options.assumptions)
        # The sections that have been asked for, and those that are still to be.
        asked: list[Instalment] = []
        waiting = list(self.brief.sections) if self.brief.is_long else []
        proposal, feedback, best, revisions = Proposal(), Feedback() if sample else self._feedback, None, 0
        of_sample = f", sample {sample + 1} of {options.samples}" if options.samples > 1 else ""
        subject = f"{'the vocabulary of ' * self.brief.is_long}{counted(len(self._slots), 'sentence')}"
        self._progress(f"Asking the model for {subject}{of_sample}")
        errors = ""

        def next_section() -> Message:
            asked.append(section := waiting.pop(0))
            doing = f"Section {len(asked)} of {len(asked) + len(waiting)}{of_sample}"
            self._progress(f"{doing}: {section.title or counted(len(section.slots), 'sentence')}")
            return prompts.message("section", sentences=section.names, errors=errors)

        while True:
            try:
                reply = self._chat.complete(messages, sample)
            except ModelError as error:
                if not (is_cut_off(error) and asked and not revisions and (halves := asked.pop().halves())):
                    return best, error
                waiting[:0] = halves
                messages[-1] = next_section()
                continue
            revised = self._allowed(read_proposal(reply, self._slots, proposal), agreed)
            if best and revisions and revised == proposal:
                break
            proposal = revised
            pending = [slot for section in waiting for slot in section.slots]
            version = self._checked(proposal, pending) if waiting else self._analyzed(proposal)
            # Versions that have not been analysed cannot be compared by their warnings.
            if not best or (version.may_replace(best) if revisions else len(version.readings) >= len(best.readings)):
                best = version
            faults = feedback.on(version)
            if not waiting and (not faults or revisions == options.rounds):
                break
            if best.readings and not sample:
                _apply(so_far := draft.copy(), best)
                self._keep(so_far)
            listed = "\n".join(f"- {fault}" for fault in faults[:_MAX_FAULTS])
            if waiting:
                errors = prompts.render("mend", faults=listed) if faults and options.rounds else ""
                request = next_section()
            else:
                revisions += 1
                self._progress(f"Revision {revisions}{of_sample}: {counted(len(faults), 'doubt')} to look at")
                request = prompts.message("refine", faults=listed)
            messages += [Message("assistant", reply), request]
        return best, _failure(proposal, best, reply)

    def _allowed(self, proposal: Proposal, agreed: Sequence[Declaration]) -> Proposal:
        """Returns the proposal without what the model may not add, and with the `agreed` declarations imposed."""
        may_add = {syntax.Premise: self._options.assumptions, syntax.Question: self.brief.may_be_policy}
        return replace(
            proposal := within_its_rights(proposal, self._draft.checked),
            declarations={**proposal.declarations, **by_name(agreed)},
            additions={name: each for name, each in proposal.additions.items() if may_add[type(each)]},
        )

    def _checked(self, proposal: Proposal, pending: Sequence[Slot] = ()) -> Version:
        return salvaged(proposal, self._slots, self._draft.checked, self._draft.loader, set(pending))

    def _analyzed(self, proposal: Proposal) -> Version:
        version = self._checked(proposal)
        if not self._options.heeds_warnings:
            return version
        if self.brief.is_long:
            self._progress("Checking the whole translation")
        return with_warnings(version, self._options.settings, self._workers)


def apply_again(draft: Draft, proposal: Proposal) -> None:
    """Writes a proposal into a later state of its text, for the sentences that are still the same there."""
    known: dict[tuple[str, str], list[Slot]] = defaultdict(list)
    for slot in proposal.readings:
        known[slot.kind, slot.english].append(slot)
    slots: list[Slot] = []
    readings: dict[Slot, SlotReply] = {}
    for slot in _slots_of(draft):
        same = known[slot.kind, slot.english]
        old = same.pop(0) if same else None
        slots.append(slot := replace(slot, name=old.name if old else f"new {slot.name}"))
        readings |= {slot: proposal.readings[old]} if old else {}
    names = {slot.name for slot in slots}
    readings = {slot: new for slot, new in readings.items() if all(names >= set(each.cites) for each in new.statements)}
    reason = "The model has not translated it as it now stands."
    again = replace(proposal, readings=readings, unread={slot: reason for slot in slots if slot not in readings})
    version = salvaged(within_its_rights(again, draft.checked), slots, draft.checked, draft.loader)
    _apply(draft, version)


def _blocks_of(draft: Draft) -> Iterator[Block]:
    return blocks_in(draft.checked.document, draft.within or Span(0, len(draft.source.text)))


def _slots_of(draft: Draft) -> list[Slot]:
    return open_slots(draft.checked, _blocks_of(draft))


def _failure(proposal: Proposal, best: Version | None, reply: str) -> ModelError | None:
    """The error for a conversation that left sentences untranslated. One that was skipped on purpose is no failure."""
    if not (best and (proposal.readings or proposal.skipped)):
        words = " ".join(reply.split())[:120]
        return ModelError("reply", f"the model's reply holds no formula. It begins: “{words}”")
    skipped = {slot.unit for slot in proposal.skipped}
    if failed := sum(slot.unit not in skipped for slot in best.left):
        return ModelError("reply", f"the model gave no sound formula for {counted(failed, 'sentence')}.")
    return None


def _without_options(source: Source, blocks: Iterable[Block]) -> Iterator[Remark]:
    """Yields a remark for each choice that has no options."""
    for start, _, choice in blocks:
        if isinstance(choice, syntax.Question) and choice.keyword == "choice" and not choice.options:
            place = source.place((choice.english or choice).span.shifted(start))
            yield Remark(place, "This choice has no options. Write each on an indented line: `A ::: text`.")


def _apply(
    draft: Draft,
    version: Version,
    doubts: Iterable[tuple[Slot, str]] = (),
    overruled: Sequence[tuple[Slot, list[str]]] = (),
) -> None:
    """Writes the version into the draft. What the audit still finds is in the source itself, and is written down."""

    def remarks(messages: Iterable[tuple[Slot, str]]) -> tuple[Remark, ...]:
        return tuple(Remark(draft.source.place(slot.english_span), message) for slot, message in messages)

    notes, found = [item for item in doubts if item[0] in version.readings], findings_of(version)
    for warning in version.warnings:
        slot = next(part for part in (*version.culprits(warning), *version.readings) if isinstance(part, Slot))
        notes.append((slot, f"{' '.join(found.get(warning, [warning.message]))} [{warning.code}]"))
    notes += [(slot, " ".join(finding)) for slot, finding in overruled]
    lost = [f"Left out: {each}" for each in version.errors if each.startswith(("The assumption", "The query"))]
    notes += [(slot, message) for slot in list(version.readings)[:1] for message in (*lost, *version.unchecked)]
    draft.proposal, layer = version.proposal, version.layer
    if findings := [*found.values(), *(finding for _, finding in overruled)]:
        comments = (
            line for first, *rest in findings for line in (f"Finding: {first}", *(f"- {each}" for each in rest))
        )
        draft.proposal = replace(draft.proposal, comments=tuple(comments))
        slots = sorted({*version.readings, *version.left}, key=lambda slot: slot.span)
        layer = salvaged(draft.proposal, slots, draft.checked, draft.loader).layer
    translated = sum(slot.kind != "question" for slot in version.readings)
    declined = remarks(item for item in version.left.items() if item[0] not in version.readings)
    draft.apply(Translation(tuple(layer.edits), translated, declined, remarks(notes)))


def with_harmless_guesses(version: Version, analyzed: Callable[[Proposal], Version]) -> tuple[Version, dict[Slot, str]]:
    """The version to write, and a note on each sentence that gained a reading.

    Where the model has declined the grammar's reading of a sentence and that reading changes no answer, it is kept as
    an `alternative`, which speaks up once it matters. Otherwise the formula keeps its `english-mismatch`.
    """
    guesses, answers = dict(_guesses(version)), _answers(version)
    if version.left or not (guesses and answers) or "undecided" in answers:
        return version, {}
    swapped, kept = dict(version.readings), dict(version.readings)
    for slot, guess in guesses.items():
        swapped[slot] = swapped[slot]._replace(formula=guess)
        kept[slot] = kept[slot]._replace(alternatives=(*kept[slot].alternatives, guess))
    # Alternatives are tried one at a time, so this is what shows that they do not matter together.
    if _answers(analyzed(replace(version.proposal, readings=swapped))) != answers:
        return version, {}
    both = analyzed(replace(version.proposal, readings=kept))
    mattering = {rereading.label for result in both.results for rereading in result.alternatives}
    if both.left or any(slot.label in mattering for slot in guesses):
        return version, {}
    said = "The grammar reads it as `{}`. That changes no answer, and is kept as an alternative."
    return both, {slot: said.format(print_expr(guess)) for slot, guess in guesses.items()}


def _answers(version: Version) -> list[Answer]:
    return [result.answer for result in version.results]


def _guesses(version: Version) -> Iterator[tuple[Slot, syntax.Expr]]:
    for warning in version.warnings:
        slot = version.slot_at(warning.place.span.start) if warning.place.path else None
        if warning.code == "english-mismatch" and warning.fixes and slot and slot.kind in ("premise", "query"):
            ((span, text), *more), reading = warning.fixes[0].edits, version.readings[slot]
            is_whole = not more and parse_formula(span.of(version.checked.source.text)) == reading.formula
            if is_whole and reading.is_one_formula and isinstance(guess := parse_formula(text), syntax.Expr):
                yield slot, guess
