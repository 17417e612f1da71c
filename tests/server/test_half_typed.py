"""Every feature, at any cursor, in files that are cut off or damaged."""

from contextlib import suppress
from itertools import pairwise

from hypothesis import example, given, settings
from hypothesis import strategies as st

from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_checker.includes import no_includes
from logic_engine.editing.autofix import fixed
from logic_engine.editing.layout import changed_lines
from logic_engine.operations import actions
from logic_engine.operations.solution import Solution
from logic_engine.runtime.errors import LogicError
from logic_grammar.text import Span, apply_edits
from logic_server.features import colours, completion, hints, hover, names, outline, references, status
from logic_server.features.context import Context

WHOLE = """\
closed sort Box
func load(Box): Int
default light: forall b. load(b) = 1
table loads overrides light for b: Box
  | ord(b) || load(b) |
  |--------||---------|
  | 2..3   || 5       |
query heaviest: value max(b: Box. load(b))
  without loads
semantics classical
sort Day = {mon, tue}  ::: days
sort Work: Day = {mon}
const a, `b 🎉`: Thing
func on(Thing): Day
pred P(Thing, Day)  ::: {1} comes on {2}
# a comment
rule r: forall x, d: Day. P(x, d) -> on(x) in {d, mon} or count(e: Day. P(x, e)) > 1
fact ∃x P(x, if on(a) = mon then tue else mon) ∧ distinct(d: Day. ord(d))
::: Some English.
query w: which d: Day. P(a, d)
  given P(a, mon)  # why
  without r
  expect {mon}
choice c
  A: possible(P(`b 🎉`, tue))
  B ::: No.
  expect A
closed pred Late(Day)
func fee(Day): Real
const due: Date
rule usual: forall d. fee(d) = min(12.5, 1 / 3)
rule late overrides usual: forall d. Late(d) and due > date(2027, 3, 20) -> fee(d) = round(2.5)
query v: value on(a)
  expect mon
query least: minimum (fee(mon) + 1) * 2
  expect -1/3
query n: solutions Late
  expect 1
query last: maximum due
  expect 2027-03-20
query q: P(a, mon)
plan p for q
  s1: P(a, mon) by r
  s2: P(a, tue) after s1
plan m for q
  s1: P(a, mon)
  matrix
    s1: 0
"""
PIECES = [
    "",
    "(",
    ")",
    "{",
    "}",
    ",",
    ":",
    "`",
    '"',
    "\n",
    "\r\n",
    "\n  ",
    " ",
    ":::",
    "#",
    "x",
    "forall ",
    "by ",
    "\u2028",
]
PIECES += ["value ", "solutions", " overrides ", "closed ", "min(", ".5", "/"]
PIECES += ["include ", "matrix ", "Unheard", "\nsort Day", "\nIt rains. ", "\ufeff", "\ud83d"]


@st.composite
def damaged(draw):
    text, offset = WHOLE, 0
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.sampled_from(range(len(text) + 1)))
        piece = draw(st.sampled_from(PIECES))
        text, offset = (
            text[:start] + piece + text[start + draw(st.sampled_from([0, 1, 4, 30, 999])) :],
            start + len(piece),
        )
    return text, offset


@settings(max_examples=200)
@given(damaged())
@example(("", 0))
@example(("  fact", 1))
def test_no_feature_fails_and_all_stay_within_the_text(case):
    text, offset = case
    checked = check(Source("test.logic", text))
    solution, whole = Solution(checked, "blocked"), Span(0, len(text))
    word, _ = completion.completions(checked, offset)
    assert word.start <= offset == word.end and not set("\r\n") & set(word.of(text))
    completion.call_at(checked, offset)
    names.definition(checked, offset, no_includes)
    if found := hover.hover(checked, offset, {}):
        assert found.span.start <= offset <= found.span.end
    spans = sorted(each.span for each in (*colours.name_colours(checked), *colours.word_colours(checked)))
    assert all(one.end <= other.start for one, other in pairwise(spans))
    for item in outline.outline(checked.document):
        assert item.name.strip() and item.span.start <= item.name_span.start <= item.name_span.end <= item.span.end
    assert all(fold.last <= len(checked.source.lines.starts) for fold in outline.folds(checked.document))
    assert all(hint.offset <= len(text) for hint in hints.sort_hints(checked, whole))
    status.status_json(solution, lambda place: {"range": place.span})
    with suppress(LogicError):
        (edits,) = references.rename(checked, offset, "fresh").values()
        assert "fresh" in apply_edits(text, edits)
    for action in (*actions.actions(solution, Span(offset, offset), no_includes), *actions.file_actions(solution)):
        assert action.command or apply_edits(text, action.edits) != text, action.title
    mended, _ = fixed(checked.source, no_includes)
    assert fixed(Source("test.logic", mended), no_includes) == (mended, [])
    assert apply_edits(WHOLE, changed_lines(WHOLE, text)) == text.replace("\r\n", "\n").replace("\r", "\n")


def test_tokens_alone_tell_the_same_names_as_the_checker():
    checked = check(Source("test.logic", WHOLE))
    assert not checked.has_static_error
    for _, block, result in checked.entries:
        # `distinct(d` could still be a list of terms.
        unsure = block.text.find("distinct(d") + len("distinct(") if "distinct(d" in block.text else None
        told, known = (
            {mention[:4] for mention in mentions if mention.span.start != unsure}
            for mentions in (Context(checked.declared).read(block.text), result.mentions)
        )
        assert told == known
