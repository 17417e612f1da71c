"""The edits that the editor offers. An action has its edits, or names a command if they take a solver or a model."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from logic_checker.checker import Checked, entry_of, own_entries
from logic_checker.diagnostics import Diagnostic
from logic_checker.formulas import show
from logic_checker.includes import Loader
from logic_checker.ledger import Entry
from logic_checker.theory import OptionLabel
from logic_engine.editing.annotating import english_edits, expectation_edit, written_answer
from logic_engine.editing.declaring import MissingNames
from logic_engine.editing.doubts import Settlement, add_assumptions, pick_reading, settle_assumption
from logic_engine.editing.fixes import fixes_for, preferred_fix, silence
from logic_engine.editing.layout import touches
from logic_engine.english.pasted import prose_in
from logic_engine.evidence.results import Result
from logic_engine.operations import tidying
from logic_engine.operations.solution import Solution
from logic_engine.plans.editing import add_step, convert, toggle_edge
from logic_engine.plans.revisions import REPAIRED_CODES
from logic_engine.runtime.errors import LogicError
from logic_grammar import syntax
from logic_grammar.document import Block
from logic_grammar.formatter import respell
from logic_grammar.parser import tokenize
from logic_grammar.syntax import holders
from logic_grammar.text import Edit, Span
from logic_grammar.words import ASCII_SPELLING, UNICODE_SPELLING

Command = Literal["translate", "writePlan", "replan", "respell", "assume", "showEvidence", "showPlan"]

# With a whole file selected, a menu with more than this helps no one.
_MAX_FIXED = 20
# Editors ask for actions whenever the selection changes, and each rewrite is worked out in full.
_MAX_REWRITTEN = 300
_SPELLINGS: Mapping[Literal["ascii", "unicode"], str] = {"ascii": "ASCII", "unicode": "Unicode"}


@dataclass(frozen=True)
class Action:
    title: str
    kind: Literal["quickfix", "refactor.rewrite", "source", "source.fixAll", ""]
    edits: tuple[Edit, ...] = ()
    command: Command | None = None
    arguments: Mapping[str, object] = field(default_factory=dict)
    mends: Diagnostic | None = None
    is_preferred: bool = False
    # The edits to included files, by path.
    elsewhere: Mapping[str, Sequence[Edit]] = field(default_factory=dict)


def actions(solution: Solution, span: Span, loader: Loader) -> list[Action]:
    """The actions for a cursor or a selection, the likeliest first.

    VS Code moves those that name a diagnostic to the top, so every remedy names one, and no silencing does.
    """
    checked = solution.checked
    entries = own_entries(checked, span)
    lines = checked.source.lines
    # A cursor anywhere on the line will do, but what it touches comes first.
    line = lines.position(span.start).line
    reach = span if span.end > span.start else Span(0, len(lines.line(line))).shifted(lines.starts[line - 1])
    near = (each for each in solution.diagnostics if touches(each.place.span, reach))
    diagnostics = sorted(near, key=lambda each: not touches(each.place.span, span))[:_MAX_FIXED]
    found = [*_translations(solution, span), *_fixes(solution, diagnostics, loader), *_doubts(checked, diagnostics)]
    if len(entries) == 1:
        settlements = (*settle_assumption(checked, entries[0]), *pick_reading(entries[0]))
        found += [_settling(checked, each) for each in settlements]
        found += _for_question(solution, entries[0][1], diagnostics)
        found += _for_plan(solution, entries[0][1], span)
    found += [*_other_readings(checked, span, entries), *_rewrites(entries if len(entries) <= _MAX_REWRITTEN else [])]
    for diagnostic in diagnostics:
        found += [Action(fix.title, "quickfix", fix.edits) for fix in silence(checked, diagnostic)]
    # Two diagnostics may lead to one remedy, each with edits of its own making.
    by_title: dict[str, Action] = {}
    for action in found:
        by_title.setdefault(action.title, action)
    return list(by_title.values())


def _fixes(solution: Solution, diagnostics: list[Diagnostic], loader: Loader) -> Iterator[Action]:
    checked, missing = solution.checked, MissingNames(solution.checked, loader)
    for diagnostic in diagnostics:
        fixes = fixes_for(checked, diagnostic, missing)
        preferred = preferred_fix(checked, fixes, loader)
        for fix in sorted(fixes, key=lambda fix: fix is not preferred):
            yield Action(fix.title, "quickfix", fix.edits, mends=diagnostic, is_preferred=fix is preferred)
    if undeclared := next((each for each in diagnostics if each.declaration), None):
        for fix in missing.fix_for_all():
            yield Action(fix.title, "quickfix", fix.edits, mends=undeclared)


def _doubts(checked: Checked, diagnostics: list[Diagnostic]) -> Iterator[Action]:
    """Yields actions that settle the assumptions and readings that a question's warning points at, in any file."""
    for diagnostic in diagnostics:
        if diagnostic.code in ("assumption", "ambiguous-english"):
            for entry in filter(None, (entry_of(checked, related.place) for related in diagnostic.related)):
                ways = settle_assumption(checked, entry) if diagnostic.code == "assumption" else pick_reading(entry)
                yield from (_settling(checked, each, diagnostic) for each in ways)


def _settling(checked: Checked, settlement: Settlement, mends: Diagnostic | None = None) -> Action:
    elsewhere = dict(settlement.edits)
    own = tuple(elsewhere.pop(checked.source.path, ()))
    return Action(settlement.title, "quickfix", own, mends=mends, elsewhere=elsewhere)


def _untranslated(entries: list[Entry]) -> int:
    return sum(finding.code == "untranslated" for _, _, result in entries for finding in result.findings)


def _translations(solution: Solution, span: Span) -> Iterator[Action]:
    checked = solution.checked
    lines, above = checked.source.lines, checked.document.count_before(span.start)
    if above and span.start == span.end and not lines.line(lines.position(span.start).line).strip():
        # Pasting, or Enter, leaves the cursor on a blank line below the English.
        end = min(span.start, checked.document.blocks[above - 1].span.end)
        span = Span(end, end)
    entries, prose = own_entries(checked, span), prose_in(checked.document, span)
    if not (prose or _untranslated(entries)):
        return
    within = Span(entries[0][1].start, entries[-1][1].span.end) if entries and not prose else span
    faults = (each for each in solution.diagnostics if each.code in ("untranslated", "syntax"))
    fault = next((each for each in faults if any(touches(each.place.span, part) for part in prose or [within])), None)
    yield Action("Translate from English", "quickfix", (), "translate", {"range": within}, fault, is_preferred=True)
    if _untranslated(own_entries(checked)) > _untranslated(entries) or prose_in(checked.document) not in ([], prose):
        yield Action("Translate the whole file from English", "quickfix", command="translate", mends=fault)


def _for_question(solution: Solution, block: Block, diagnostics: list[Diagnostic]) -> Iterator[Action]:
    question = block.statement
    if not isinstance(question, syntax.Question) or not (result := solution.results.get(question.label.text)):
        return
    name = {"name": result.name}
    if result.answer == "unknown" and not result.examples:
        yield Action(f"Assume what is missing for `{result.name}`…", "quickfix", (), "assume", name)
    if edit := expectation_edit(block, result):
        failure = next((each for each in diagnostics if each.code == "expectation"), None)
        title = f"{'Update to' if question.expect else 'Add'} `expect {written_answer(question, result)}`"
        yield Action(title, "quickfix", (edit,), mends=failure)
    yield Action(evidence_title(result), "", (), "showEvidence", name)
    if isinstance(result.answer, OptionLabel) or result.answer in ("true", "false"):
        yield Action(f"Write a plan for `{result.name}`", "refactor.rewrite", (), "writePlan", name)
        title = f"Write a plan for `{result.name}` with the model"
        yield Action(title, "refactor.rewrite", (), "writePlan", {**name, "byModel": True})


def evidence_title(result: Result) -> str:
    if result.conflict:
        return "Show conflict"
    if result.answer == "undecided":
        return "Show why"
    if result.examples and (result.answer in ("unknown", "none") or not result.rulings):
        return "Show situations" if result.examples[1:] else "Show a situation"
    if result.answer not in ("unknown", "none") and any(each.status == "proved" for each in result.attempts):
        return "Show proof"
    return "Show countermodel" if any(each.countermodel for each in result.attempts) else "Show why"


def _for_plan(solution: Solution, block: Block, span: Span) -> Iterator[Action]:
    if not isinstance(plan := block.statement, syntax.Plan):
        return
    checked, label = solution.checked, plan.label.text
    faults = [each for each in solution.diagnostics if each.code in REPAIRED_CODES]
    if faults := [each for each in faults if touches(each.place.span, block.span)]:
        nearest = max(faults, key=lambda each: touches(each.place.span, span))
        yield Action(f"Replan `{label}`", "quickfix", (), "replan", {"name": label}, nearest)
        yield Action(
            f"Replan `{label}` with the model", "quickfix", (), "replan", {"name": label, "byModel": True}, nearest
        )
    with suppress(LogicError):
        title = "Convert the matrix to `after`" if plan.matrix else "Convert `after` to a matrix"
        yield Action(title, "refactor.rewrite", convert(checked, label))
    line = checked.source.lines.position(span.start).line
    above = [each for each in plan.steps if checked.source.lines.position(block.start + each.span.start).line <= line]
    with suppress(LogicError):
        after = above[-1].label.text if above else None
        title = f"Add a step after `{after}`" if after else "Add a step"
        yield Action(title, "refactor.rewrite", add_step(checked, label, after))
    yield Action("Show plan", "", (), "showPlan", {"name": label})


def _other_readings(checked: Checked, span: Span, entries: list[Entry]) -> Iterator[Action]:
    if len(entries) == 1 and "either" in entries[0][1].text.lower():
        # The English grammar is slow to load, and most files never need it here.
        from logic_engine.english.builtin import other_readings

        yield from (Action(fix.title, "refactor.rewrite", fix.edits) for fix in other_readings(checked, span))


def _rewrites(entries: list[Entry]) -> Iterator[Action]:
    if edits := tuple(edit for _, block, result in entries for edit in english_edits(block, result)):
        yield Action("Add English", "refactor.rewrite", edits)
    for spelling, name in _SPELLINGS.items():
        if changing := [block for _, block, _ in entries if _has_other_spelling(block, spelling)]:
            edits = tuple(Edit(block.span, respell(block.text, spelling)) for block in changing)
            yield Action(f"Switch to {name}", "refactor.rewrite", edits)


def _has_other_spelling(block: Block, spelling: str) -> bool:
    if not holders(block.statement) or (spelling == "ascii" and block.text.isascii()):
        return False
    signs = {str(token) for token in tokenize(block.text)}
    if spelling == "ascii":
        return any(not sign.isascii() for sign in signs & ASCII_SPELLING.keys())
    return any(
        sign.isascii() and not UNICODE_SPELLING.get(ASCII_SPELLING.get(sign, sign), "").isascii() for sign in signs
    )


def fix_all(checked: Checked, loader: Loader) -> Iterator[Action]:
    """What `logic-check --fix` does."""
    if (fixed := tidying.fix(checked.source, loader, checked)).titles:
        yield Action("Apply all safe fixes", "source.fixAll", fixed.edits)


def file_actions(solution: Solution) -> Iterator[Action]:
    """Yields the actions on the file as a whole. They read all of it, so they are made only on request."""
    checked = solution.checked
    if _untranslated(own_entries(checked)) or prose_in(checked.document):
        yield Action("Translate the whole file from English", "source", command="translate")
    if any(holder.english for block in checked.document.blocks for holder in syntax.holders(block.statement)):
        yield Action("Review with the model", "source", (), "translate", {"review": True})
    edits = tuple(
        edit
        for block in checked.document.blocks
        if isinstance(question := block.statement, syntax.Question) and not question.expect
        if (result := solution.results.get(question.label.text)) and (edit := expectation_edit(block, result))
    )
    if edits:
        yield Action("Add `expect` to every question that has none", "source", edits)
    for spelling, name in _SPELLINGS.items():
        if any(_has_other_spelling(block, spelling) for block in checked.document.blocks):
            yield Action(f"Switch the file to {name}", "source", (), "respell", {"spelling": spelling})


def offers_for(label: str, result: Result) -> dict[str, list[str]]:
    """What could be assumed to settle an `unknown`: the formulas of each offer, by its title."""
    if not result.missing:
        raise LogicError(f"`{label}` is not `unknown`, so nothing is missing.")
    titled = {f"Assume, making `{label}` {each.answer}: {each.english}": each for each in result.missing.offers}
    return {title: [*map(show, offer.given)] for title, offer in titled.items()}


def assuming(checked: Checked, label: str, formulas: list[str], loader: Loader) -> tuple[Edit, ...]:
    return (add_assumptions(checked, label, formulas, loader),)


def toggling_edge(checked: Checked, plan: str, earlier: str, later: str) -> tuple[Edit, ...]:
    """The edits that add or remove the edge between two steps, as a click in the drawing of a plan does."""
    return toggle_edge(checked, plan, earlier, later)
