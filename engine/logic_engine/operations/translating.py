"""Translate and review: formulas for the English of a `.logic` file, or a `.logic` file for a text of prose."""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple, Self

from logic_checker.diagnostics import Source
from logic_checker.includes import LoadError
from logic_engine.editing.layout import changed_lines
from logic_engine.operations.session import Session
from logic_engine.runtime.discovery import STDIN
from logic_engine.runtime.errors import LogicError
from logic_engine.runtime.files import Workspace, identity
from logic_engine.translation.draft import Finding, Translated, review_summary
from logic_engine.translation.layers import Layer, taken_back
from logic_engine.translation.options import Options
from logic_engine.translation.translate import carry_over, translate
from logic_engine.wording.as_json import Json
from logic_grammar.document import parse
from logic_grammar.syntax import Broken, Include
from logic_grammar.text import LINE_END, Span

_Prose = Literal["none", "pasted", "all"]


class TranslatedFile(NamedTuple):
    """`path` is where the text belongs: for prose, a new `.logic` file beside it."""

    path: str
    source: Source
    is_prose: bool
    result: Translated

    def unparsed_line(self, *, as_given: bool = False) -> int | None:
        """The first line that does not parse, counted in the translated text or else in the text `as_given`.

        A sentence that lacks its `:::` would otherwise pass for one that needs no translating.
        """
        source = self.source if as_given else Source(self.source.path, self.result.text)
        broken = (block for block in parse(source.text).blocks if isinstance(block.statement, Broken))
        return next((source.place(block.span).start.line for block in broken), None)


class Puzzle(NamedTuple):
    """`text` is a `.logic` file. `failure` says why the model's part of the translation failed, if it did."""

    text: str
    declined: list[Finding]
    notes: list[Finding]
    failure: str

    def lines(self) -> Iterator[str]:
        yield "Read as:"
        lines = LINE_END.split(self.text.rstrip("\r\n"))
        yield from (f"  {number:>{len(str(len(lines)))}} │ {line}".rstrip() for number, line in enumerate(lines, 1))
        for title, remarks in (("Not translated, so the answers do not use it:", self.declined), ("Note:", self.notes)):
            for remark in remarks:
                yield from ("", f"{title} {remark.sentence}", f"  {remark.message}")
        if self.failure:
            yield from ("", self.failure)

    def as_json(self) -> Json:
        return {
            "text": self.text,
            "declined": [{"sentence": each.sentence, "reason": each.message} for each in self.declined],
            "notes": [{"sentence": each.sentence, "reason": each.message} for each in self.notes],
            "failure": self.failure or None,
        }


@dataclass
class Tally:
    """Counts, over one translation or many, the findings of each kind and what was translated or agreed with."""

    counts: Counter[str] = field(default_factory=Counter)

    def add(self, result: Translated) -> Self:
        self.counts.update(finding.kind for finding in result.findings)
        self.counts.update(translated=result.translated, formulas=result.agreed_formulas, answers=result.agreed_answers)
        return self

    @property
    def has_doubts(self) -> bool:
        return any(self.counts[kind] for kind in ("declined", "disputed", "differs", "unreviewed"))

    @property
    def review(self) -> str:
        return review_summary(*(self.counts[kind] for kind in ("formulas", "disputed", "answers", "differs")))


def is_prose(path: str, workspace: Workspace) -> bool:
    """Whether a file is plain English and not `.logic` text, as its extension tells.

    Standard input has no name, so its text decides: English starts with a capital, and a mistyped statement does not.
    """
    if path == STDIN:
        text = workspace.named_source(path).text
        return text.lstrip("#*-1. \t\r\n")[:1].isupper() and _has_no_statement(text)
    return path.lower().endswith((".txt", ".md", ".markdown"))


def _has_no_statement(text: str) -> bool:
    blocks = parse(text).blocks
    return bool(blocks) and ":::" not in text and all(isinstance(each.statement, Broken) for each in blocks)


def translate_file(
    path: str,
    workspace: Workspace,
    options: Options,
    session: Session,
    *,
    tells_stages: bool = True,
    keep: Callable[[TranslatedFile], None] = lambda _: None,
) -> TranslatedFile:
    """Translates a `.logic` file or a file of prose, and writes nothing.

    `keep` is given what a model has translated so far, after each of its replies.
    """
    is_all = is_prose(path, workspace)
    source = workspace.filled_source(path) if is_all else workspace.named_source(path)
    target = str(Path(path).with_suffix(".logic")) if is_all and path != STDIN else path
    if target != path:
        if os.path.lexists(target):
            raise LogicError(f"{target} is there already. Translate that, or remove it.")
        source = Source(identity(target), source.text)
    if not is_all:
        _require_includes(path, source, workspace)
    progress = _telling(session, target) if tells_stages else lambda _: None
    placed = partial(TranslatedFile, target, source, target != path)
    prose: _Prose = "all" if is_all else "none"
    return placed(
        _translated(source, workspace, options, session, prose, progress, keep=lambda done: keep(placed(done)))
    )


def _require_includes(path: str, source: Source, workspace: Workspace) -> None:
    """Raises `LogicError` if an included file cannot be read, since a translator would invent its names anew."""
    for block in parse(source.text).blocks if "include" in source.text else ():
        if isinstance(block.statement, Include):
            try:
                workspace.include(source.path, block.statement.path.text)
            except LoadError as error:
                raise LogicError(f"{path}:{source.place(block.span).start.line}: {error}") from None


def translate_text(path: str, workspace: Workspace, options: Options, session: Session) -> TranslatedFile:
    """Translates a text whose name does not say what it is. With no statement in it, it is all prose."""
    source = workspace.named_source(path)
    is_all = _has_no_statement(source.text)
    result = _translated(source, workspace, options, session, "all" if is_all else "pasted", session.tell)
    return TranslatedFile(path, source, is_all, result)


def read_puzzle(path: str, workspace: Workspace, options: Options, session: Session) -> Puzzle:
    """Translates prose whose questions end in `?` into a text that can be solved."""
    source = workspace.named_source(path)
    try:
        done = _translated(source, workspace, options, session, "all", _telling(session, path))
    except LogicError as error:
        raise type(error)(f"{path}: {error}") from None
    return Puzzle(done.text, done.of_kind("declined"), done.of_kind("note"), done.failure)


def translate_part(
    source: Source,
    workspace: Workspace,
    within: Span | None,
    options: Options,
    session: Session,
    keep: Callable[[Translated], None] = lambda _: None,
) -> Translated:
    """Translates a text that is being edited, or the part `within`. Pasted prose counts as English too."""
    if session.chat:
        return _translated(source, workspace, options, session, "pasted", session.tell, within, keep)
    # All of it runs in the worker, so that the caller stays quick to respond.
    work = partial(translate, prose="pasted", within=within)
    return session.workers.call(None, work, source, workspace.include, options)


class LastTranslation(NamedTuple):
    """A translation in the editor: the text that it was given, the part that was asked for, and what came of it."""

    source: Source
    within: Span | None
    done: Translated

    def carried_over(self, source: Source, workspace: Workspace, options: Options, session: Session) -> Self:
        """Redoes this translation on `source`, which the user has edited meanwhile. No model is asked."""
        layer, within = Layer(self.source, changed_lines(self.source.text, source.text)), self.within
        if within:
            covering = [edit.span.start for edit in layer.edits if edit.span.start <= within.start < edit.span.end]
            last = layer.forward(max(within.start, within.end - 1))
            within = Span(min([*covering, layer.forward(within.start)]), last + 1)
        if not self.done.proposal and not self.done.error:
            done = translate_part(
                source, workspace, within, replace(options, translator="builtin", review=False), session
            )
        else:
            done = carry_over(self.done, source, workspace.include, options, within, session.workers)
            # Notes and reviews are about sentences, and hold for those that are still there.
            words = " ".join(done.text.replace(":::", " ").split())
            said = (each for each in self.done.findings if each.kind != "declined" and each.sentence in words)
            formulas, answers = self.done.agreed_formulas, self.done.agreed_answers
            done = replace(done, findings=(*done.findings, *said), agreed_formulas=formulas, agreed_answers=answers)
        return self._replace(source=source, within=within, done=done)

    def to_redo(self, source: Source, within: Span | None, is_afresh: bool) -> tuple[Source, Span | None]:
        """What a model's next try starts from: the text without the lines that the grammar wrote in its place.

        A try without the cache takes back the whole of this one, if the text has not been edited since.
        """
        before = self.done.before_fallback
        if source.text == self.done.text and (before or is_afresh):
            return self.source, self.within
        if before and not within:
            return without_fallback(source, before, self.done.text), None
        return source, within


def without_fallback(source: Source, before: str, after: str) -> Source:
    """The text without the lines that the grammar wrote, in a model's place, to make `after` of `before`."""
    return Source(source.path, before if source.text == after else taken_back(source.text, before, after))


def _translated(
    source: Source,
    workspace: Workspace,
    options: Options,
    session: Session,
    prose: _Prose,
    progress: Callable[[str], None],
    within: Span | None = None,
    keep: Callable[[Translated], None] = lambda _: None,
) -> Translated:
    return translate(
        source,
        workspace.include,
        options,
        session.chat,
        prose=prose,
        within=within,
        progress=progress,
        workers=session.workers,
        keep=keep,
    )


def _telling(session: Session, path: str) -> Callable[[str], None]:
    return lambda doing: session.tell(f"{path}: {doing}…")
