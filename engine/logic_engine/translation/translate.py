"""The one entry to translation: it runs the stages in their order."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from typing import Literal, NamedTuple

from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_checker.includes import Loader
from logic_engine.english.translation import Remark, Translation
from logic_engine.llm.chat import NO_MODEL, Chat, Message, ModelError
from logic_engine.runtime.errors import LogicError, UsageError
from logic_engine.runtime.pool import WorkerPool
from logic_engine.runtime.worker import WorkerLostError
from logic_engine.translation.by_model import ModelTranslator, apply_again
from logic_engine.translation.draft import Draft, Finding, Translated
from logic_engine.translation.feedback import is_policy
from logic_engine.translation.options import GRACE_SECONDS, TRANSLATORS, Options
from logic_grammar.text import Edit, Span

__all__ = ["TRANSLATORS", "Finding", "Options", "Translated", "carry_over", "translate"]

# The grammar takes milliseconds a sentence; these only keep a freak input from hanging a command.
_GRAMMAR_SECONDS = 60.0
_GRAMMAR_SECONDS_A_CHARACTER = 0.002


def translate(
    source: Source,
    loader: Loader,
    options: Options | None = None,
    chat: Chat | None = None,
    *,
    prose: Literal["none", "pasted", "all"] = "none",
    within: Span | None = None,
    progress: Callable[[str], None] = lambda _: None,
    workers: WorkerPool | None = None,
    keep: Callable[[Translated], None] = lambda _: None,
) -> Translated:
    """Fills in the untranslated English of `source`, or of its statements that `within` touches.

    `prose` says how much of the text is plain sentences, to be made statements first. A model's failure is in the
    result. A `chat` needs `workers`, to which `loader` is pickled; with none, all runs in this process.
    `keep` is given what a model has translated so far, for a caller that may be cancelled before the end.
    """
    options = options or Options()
    assert workers or not chat
    if not chat and (options.translator == "llm" or options.review):
        raise UsageError(NO_MODEL)
    draft = Draft(source, loader, within)
    chat = _AfreshChat(chat) if chat and options.afresh else chat
    if prose != "none":
        _make_statements(draft, is_all=prose == "all")
    if chat and workers and options.translator != "builtin":
        _by_model(draft, chat, workers, options, progress, keep)
    else:
        _by_grammar(draft, workers, options)
    if chat and workers and options.review and not draft.error:
        _review(draft, chat, workers, options, progress)
    return draft.finished()


def carry_over(
    done: Translated, source: Source, loader: Loader, options: Options, within: Span | None, workers: WorkerPool
) -> Translated:
    """Applies what a model has `done` to `source`, a later state of the text, where its sentences are the same."""
    draft = Draft(source, loader, within, error=done.error)
    _make_statements(draft, is_all=False)
    if done.proposal:
        with _vetting(draft, workers, options):
            apply_again(draft, done.proposal)
    if done.by_fallback:
        _fall_back(draft, workers, options)
    return draft.finished()


class _AfreshChat(NamedTuple):
    """A chat that drops the cached reply before each request, so that the model is really asked."""

    chat: Chat

    def complete(self, messages: Sequence[Message], sample: int = 0) -> str:
        self.forget(messages, sample)
        return self.chat.complete(messages, sample)

    def forget(self, messages: Sequence[Message], sample: int = 0) -> None:
        self.chat.forget(messages, sample)


def _make_statements(draft: Draft, is_all: bool) -> None:
    """Turns the draft's prose into untranslated statements: all of its text, or only the prose pasted into it."""
    # The grammar's inflection tables take a while to load.
    from logic_engine.english.pasted import prose_edits
    from logic_engine.english.prose import english_to_logic

    text, within = draft.source.text, draft.within
    edits = [Edit(Span(0, len(text)), english_to_logic(text))] if is_all else prose_edits(draft.checked, within)
    draft.apply(Translation(tuple(edits)))
    if within and edits:
        growth = len(draft.source.text) - len(text)
        draft.within = Span(min(within.start, edits[0].span.start), max(within.end, edits[-1].span.end) + growth)


def _by_model(
    draft: Draft,
    chat: Chat,
    workers: WorkerPool,
    options: Options,
    progress: Callable[[str], None],
    keep: Callable[[Translated], None],
) -> None:
    """Translates the draft by the model, then falls back on the grammar or asks what the text takes for granted."""
    from logic_engine.translation.offers import assume_what_is_granted

    translator = ModelTranslator(draft, chat, workers, options, progress, lambda so_far: keep(so_far.finished()))
    with _vetting(draft, workers, options):
        translator.translate()
    # The grammar would finish a document with names of its own, and leave nothing for the model's next try.
    if draft.error and options.translator == "auto" and not (translator.brief.is_long and draft.translated):
        _fall_back(draft, workers, options)
    elif draft.translated and not draft.error and options.assumptions and options.offers_missing:
        keep(draft.finished())
        # A policy's questions are open for want of a case's inputs, which are nothing to assume.
        if not _is_policy(draft):
            progress("Looking for what the text takes for granted")
            with _vetting(draft, workers, options), _noting_failure(draft, "not asked what the text takes for granted"):
                assume_what_is_granted(draft, chat, workers, options)


def _is_policy(draft: Draft) -> bool:
    return bool(draft.proposal and is_policy(draft.checked, draft.proposal))


def _fall_back(draft: Draft, workers: WorkerPool, options: Options) -> None:
    by_model, text = draft.translated, draft.source.text
    _by_grammar(draft, workers, options)
    draft.by_fallback = draft.translated - by_model
    draft.before_fallback = text if draft.by_fallback else None


def _by_grammar(draft: Draft, workers: WorkerPool | None, options: Options) -> None:
    work = draft.source, draft.loader, draft.within, options.assumptions
    seconds = _GRAMMAR_SECONDS + _GRAMMAR_SECONDS_A_CHARACTER * len(draft.source.text)
    try:
        done = workers.call(seconds, _read, *work) if workers else _read(*work)
    except WorkerLostError as error:
        raise LogicError(f"The built-in translator did not finish: {error}.") from None
    models_reasons = draft.withdraw_declined()
    declined = (Remark(at, f"{models_reasons.get(at.span.start, '')} {why}".strip()) for at, why in done.declined)
    # Most files get no assumption, and need not be checked again to find that out.
    with _vetting(draft, workers, options) if any("assume " in edit.text for edit in done.edits) else nullcontext():
        draft.apply(replace(done, declined=tuple(declined)))


def _read(source: Source, loader: Loader, within: Span | None, assumptions: bool) -> Translation:
    from logic_engine.english.builtin import translate_builtin

    return translate_builtin(check(source, loader), within, assumptions=assumptions)


def _review(draft: Draft, chat: Chat, workers: WorkerPool, options: Options, progress: Callable[[str], None]) -> None:
    from logic_engine.translation.opinion import compare_answers
    from logic_engine.translation.review import review_formulas

    with _noting_failure(draft, "not reviewed"):
        progress("Asking the model whether the formulas say what their sentences say")
        review_formulas(draft, chat, options.prompts)
        progress("Asking the model to answer from the English")
        compare_answers(draft, chat, workers, options)


@contextmanager
def _vetting(draft: Draft, workers: WorkerPool | None, options: Options) -> Iterator[None]:
    """Wraps a stage that may write assumptions, and afterwards removes from the draft the new ones that are refused."""
    from logic_engine.translation.vetting import assumption_labels, vetted

    known = assumption_labels(draft.checked)
    yield
    if labels := assumption_labels(draft.checked) - known:
        seconds = options.settings.timeout
        work = draft.source, draft.loader, labels, seconds, _is_policy(draft)
        with suppress(WorkerLostError):
            draft.apply(workers.call(seconds + GRACE_SECONDS, vetted, *work) if workers else vetted(*work))


@contextmanager
def _noting_failure(draft: Draft, consequence: str) -> Iterator[None]:
    """Catches a `ModelError`, and stores it in `draft.error` with the `consequence` before its cause."""
    try:
        yield
    except ModelError as error:
        draft.error = ModelError(error.kind, f"{consequence}: {error.cause}", error.advice, error.setting)
