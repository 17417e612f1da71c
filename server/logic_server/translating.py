"""Translate from English, as one change to the text."""

import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from logic_checker.checker import Checked
from logic_checker.diagnostics import counted
from logic_engine.llm.chat import AdvisedError
from logic_engine.operations.translating import Tally
from logic_engine.translation.draft import Translated
from logic_engine.translation.options import Options
from logic_grammar.text import Edit, Span

_MAX_REMARKS = 12

# Tells the user how the work is going.
Report = Callable[[str], None]


class TranslationEdit(NamedTuple):
    """What any server command gives back, not only a translation: edits to apply, and a message to show.

    The first line of `message` is its headline. `error` is the model's failure, if there was one.
    """

    edits: tuple[Edit, ...]
    message: str = ""
    is_doubtful: bool = False
    error: AdvisedError | None = None
    # The grammar left English that a model might translate.
    suggests_model: bool = False
    # The text that the edits refer to, if that is not the one that the command started with.
    checked: Checked | None = None
    # The text `before` and `after` the grammar stood in for the model, if it did.
    fallback: dict[str, str] | None = None
    # The command has sent the edits to the editor itself.
    is_applied: bool = False


def change_for(done: Translated, checked: Checked, options: Options, has_model: bool) -> TranslationEdit:
    """The one edit that takes the text of `checked` to the translation, and what to tell the user."""
    # Pasted prose stays as it was if nothing came of it, so that another try starts afresh.
    whole = () if done.error and not done.translated else done.edits_from(checked.source.text)
    edits = tuple(part for edit in whole for part in _sparing_lines(edit, checked.source.text))
    suggests_model = not has_model and options.translator == "auto" and bool(done.of_kind("declined"))
    is_doubtful = bool(done.findings or done.error)
    fallback = {"before": done.before_fallback, "after": done.text} if done.before_fallback else None
    return TranslationEdit(
        edits, _summary(done, options.review), is_doubtful, done.error, suggests_model, checked, fallback
    )


def _sparing_lines(edit: Edit, text: str) -> Iterator[Edit]:
    """The same edit, in parts that leave out the lines which stay. A cursor inside an edit would jump to its end."""
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", each) for each in (edit.span.of(text), edit.text))
    starts = list(accumulate(map(len, old), initial=edit.span.start))
    for tag, start, end, first, last in SequenceMatcher(a=old, b=new).get_opcodes():
        if tag != "equal":
            yield Edit(Span(starts[start], starts[end]), "".join(new[first:last]))


def _summary(done: Translated, is_review: bool) -> str:
    lines = [f"{done.error.cause} {done.fallback_notice}".strip()] if done.error else []
    if is_review and not done.error:
        lines.append(Tally().add(done).review)
    if (declined := len(done.of_kind("declined"))) or done.translated:
        left = f", and left {declined:,} as English" if declined else ""
        lines.append(f"Translated {counted(done.translated, 'sentence')}{left}.")
    findings = [*done.of_kind("differs", "declined"), *done.of_kind("disputed", "unreviewed", "note")]
    lines += (finding.quoted for finding in findings[:_MAX_REMARKS])
    lines += [f"And {len(findings) - _MAX_REMARKS:,} more."] if findings[_MAX_REMARKS:] else []
    return "\n".join(filter(None, lines)) or "There is no untranslated English here."
