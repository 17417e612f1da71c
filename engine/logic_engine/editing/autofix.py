"""Applies the fixes that cannot change what a file means and need no guess. None of them touches `expect`."""

from collections.abc import Iterator

from logic_checker.checker import Checked, check, entry_at
from logic_checker.describing import looks_like_variable
from logic_checker.diagnostics import Fix, Source
from logic_checker.includes import Loader
from logic_engine.editing.declaring import certain_declarations, remove_repetition
from logic_grammar.text import Span, apply_edits

# One fix can bring the next to light, as a declaration tells the sorts in other uses.
_MAX_ROUNDS = 20
_HIDING_DECLARATIONS = ("syntax", "limit", "include-missing", "unreadable")


def fixed(source: Source, loader: Loader, previous: Checked | None = None) -> tuple[str, list[str]]:
    """The new text, and the titles of the fixes that made it."""
    checked = check(source, loader, previous)
    titles: list[str] = []
    for _ in range(_MAX_ROUNDS):
        if not (fixes := _compatible(list(_safe_fixes(checked)))):
            break
        titles += [fix.title for fix in fixes]
        text = apply_edits(checked.source.text, [edit for fix in fixes for edit in fix.edits])
        checked = check(Source(source.path, text), loader, checked)
    return checked.source.text, titles


def _safe_fixes(checked: Checked) -> Iterator[Fix]:
    for diagnostic in checked.diagnostics:
        yield from (fix for fix in diagnostic.fixes if fix.safe)
        if diagnostic.code == "duplicate-name":
            yield from (fix for fix in remove_repetition(checked, diagnostic) if fix.safe)
    if not any(diagnostic.code in _HIDING_DECLARATIONS for diagnostic in checked.diagnostics):
        yield from list(_corrections_of_case(checked)) or certain_declarations(checked)


def _corrections_of_case(checked: Checked) -> Iterator[Fix]:
    """Yields fixes for a name that differs from just one declared name in letter case alone.

    A name such as `x` is left alone even beside `X`, since it may be a variable.
    """
    for diagnostic in checked.diagnostics:
        name = diagnostic.place.span.of(checked.source.text)
        if diagnostic.fixes and diagnostic.declaration and not looks_like_variable(name):
            names = checked.declared.sorts if diagnostic.declaration.startswith("sort ") else checked.declared.symbols
            alike = [other for other in names if other.casefold() == name.casefold()]
            if not _variables_around(checked, diagnostic.place.span).intersection(alike):
                yield from (fix for fix in diagnostic.fixes if alike == [edit.text for edit in fix.edits])


def _variables_around(checked: Checked, span: Span) -> set[str]:
    """The variables of the statement at `span`. A name that was corrected to one of these would be captured."""
    entry = entry_at(checked, span.start)
    return {mention.name for mention in entry[2].mentions if mention.namespace == "variable"} if entry else set()


def _compatible(fixes: list[Fix]) -> list[Fix]:
    """The fixes that can be applied together: of those that overlap, the first. The others wait for the next round."""
    chosen, done = [], 0
    for fix in sorted(dict.fromkeys(fixes), key=lambda fix: min(edit.span for edit in fix.edits)):
        if all(edit.span.start >= done for edit in fix.edits):
            chosen.append(fix)
            done = max(edit.span.end for edit in fix.edits)
    return chosen
