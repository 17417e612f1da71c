"""A text on its way through the stages of translation, and the plain data that it ends as."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from textwrap import shorten
from typing import Literal, NamedTuple

from logic_checker.checker import Checked, check
from logic_checker.diagnostics import Source, counted
from logic_checker.includes import Loader
from logic_engine.editing.layout import changed_lines
from logic_engine.english.translation import Remark, Translation
from logic_engine.llm.chat import ModelError
from logic_engine.translation.layers import Layer
from logic_engine.translation.proposals import Proposal
from logic_grammar.text import LINE_END, Edit, Span, apply_edits

# The last three are of a review: the model disputes a formula, answers a question otherwise, or gives no verdict.
Kind = Literal["declined", "note", "disputed", "differs", "unreviewed"]


class Finding(NamedTuple):
    """What a translation has to tell the user about one sentence."""

    kind: Kind
    sentence: str
    message: str
    # The sentence's line in the translated text, and in the text that was given.
    line: int
    old_line: int

    @property
    def quoted(self) -> str:
        """The message after its quoted sentence, for where a line number would be no help."""
        return f"“{shorten(self.sentence, 120, placeholder='…')}”: {self.message}"


@dataclass(frozen=True)
class Translated:
    """The result of a translation: the new text, the edits that make it, and what the user is to be told."""

    text: str
    # From the text that was given to `text`.
    edits: tuple[Edit, ...]
    # How many sentences got a formula, and how many of those from the grammar because the model failed.
    translated: int
    by_fallback: int
    # In the order of the text.
    findings: tuple[Finding, ...]
    # Why the model's part failed, if it did. What was translated before that is kept.
    error: ModelError | None
    # In a review, the formulas that the model finds faithful, and the questions that it answers as the solver does.
    agreed_formulas: int
    agreed_answers: int
    # What the model proposed, if it did, so that it can be applied to a text that has changed meanwhile.
    proposal: Proposal | None = None
    # The text before the grammar stood in for the model, if it did.
    before_fallback: str | None = None

    def of_kind(self, *kinds: Kind) -> list[Finding]:
        return [finding for finding in self.findings if finding.kind in kinds]

    def edits_from(self, text: str) -> tuple[Edit, ...]:
        """The edits that turn `text` into the translated text.

        `text` may not be the one that was given, as when another translation is being replaced.
        """
        fits = all(edit.span.end <= len(text) for edit in self.edits) and apply_edits(text, self.edits) == self.text
        return self.edits if fits else changed_lines(text, self.text)

    @property
    def fallback_notice(self) -> str:
        count = f"{self.by_fallback:,} of the sentences"
        return f"The built-in grammar translated {count} instead." if self.by_fallback else ""

    @property
    def failure(self) -> str:
        return f"{self.error} {self.fallback_notice}".strip() if self.error else ""


def review_summary(formulas: int, disputed: int, answers: int, differing: int) -> str:
    return (
        f"The model agrees with {counted(formulas, 'formula')} and disputes {disputed:,}; "
        f"it agrees with {counted(answers, 'answer')} and differs on {differing:,} (unchecked)."
    )


class _Said(NamedTuple):
    """A `Finding` whose line numbers are not known yet, since later edits may move its sentence."""

    kind: Kind
    sentence: str
    message: str
    # Where the sentence starts in the draft's current text.
    offset: int


@dataclass
class Draft:
    """A text that is being translated. Each stage reads `source`, and applies edits and remarks that refer to it.

    The counts, `error`, `proposal` and `before_fallback` are as in `Translated`.
    """

    source: Source
    loader: Loader
    # The part of `source` to translate, if not all.
    within: Span | None = None
    translated: int = 0
    by_fallback: int = 0
    agreed_formulas: int = 0
    agreed_answers: int = 0
    error: ModelError | None = None
    proposal: Proposal | None = None
    before_fallback: str | None = None
    _layers: list[Layer] = field(default_factory=list)
    _said: list[_Said] = field(default_factory=list)
    _checked: Checked | None = None

    @property
    def checked(self) -> Checked:
        if not self._checked or self._checked.source is not self.source:
            self._checked = check(self.source, self.loader, self._checked)
        return self._checked

    def copy(self) -> "Draft":
        return replace(self, _layers=list(self._layers), _said=list(self._said))

    def remark(self, kind: Kind, remarks: Iterable[Remark]) -> None:
        """Records each remark as a finding of this kind, about the sentence at its place."""
        for place, message in remarks:
            lines = (line.strip().removeprefix(":::") for line in LINE_END.split(place.span.of(self.source.text)))
            self._said.append(_Said(kind, " ".join(" ".join(lines).split()), message, place.span.start))

    def withdraw_declined(self) -> dict[int, str]:
        """Removes the findings of kind `declined`, and returns their messages by the offset of their sentence.

        A second translator is about to try those sentences, and will itself report the ones that stay untranslated.
        """
        reasons = {each.offset: each.message for each in self._said if each.kind == "declined"}
        self._said = [each for each in self._said if each.kind != "declined"]
        return reasons

    def apply(self, translation: Translation) -> None:
        """Records a stage's remarks and applies its edits to `source`. Earlier remarks and `within` move along."""
        self.remark("declined", translation.declined)
        self.remark("note", translation.notes)
        self.translated += translation.translated
        layer = Layer(self.source, translation.edits)
        if layer.edits:
            self._layers.append(layer)
            self.source = layer.after
            self._said = [each._replace(offset=layer.forward(each.offset)) for each in self._said]
            if self.within:
                # The last character is what moves: text inserted at the very end belongs to the next statement.
                start, last = self.within.start, max(self.within.start, self.within.end - 1)
                self.within = Span(layer.forward(start), layer.forward(last) + 1)

    def finished(self) -> Translated:
        given = self._layers[0].before if self._layers else self.source
        findings = []
        for kind, sentence, message, offset in sorted(self._said, key=lambda each: each.offset):
            line = self.source.lines.position(offset).line
            for layer in reversed(self._layers):
                offset = layer.back(offset)
            findings.append(Finding(kind, sentence, message, line, given.lines.position(offset).line))
        text = self.source.text
        edits = tuple(self._layers[0].edits) if len(self._layers) == 1 else changed_lines(given.text, text)
        counts = self.translated, self.by_fallback
        agreed = self.agreed_formulas, self.agreed_answers
        return Translated(
            text, edits, *counts, tuple(findings), self.error, *agreed, self.proposal, self.before_fallback
        )
