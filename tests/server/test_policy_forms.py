"""The editor in tables, defaults and lists."""

import pytest

from editor_support import marked
from logic_grammar.text import apply_edits
from logic_server.features.colours import name_colours
from logic_server.features.completion import completions
from logic_server.features.hover import hover
from logic_server.features.outline import outline
from logic_server.features.references import rename

NAMES = """\
sort Zone = {local, abroad}
closed sort Bag
const zone: Zone
func size(Bag): Int
pred Member
"""
HEAD = "table t for b: Bag\n  | zone | Member || size(b) |\n  |--|--||--|\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (HEAD + "  | $0", "local abroad zone"),
        (HEAD + "  | local | true || 1 |\n  | local, $0 | - || 2 |", "local abroad zone"),
        (HEAD + "  | != $0", "local abroad zone"),
        (HEAD + "  | - | - || size($0", "b"),
        ("table t for b: $0", "Zone Bag Thing Int Real Date"),
        (HEAD + "  | - | - || 1 |\ndefault d: Member\nquery q: Member\n  without $0", "t d"),
        ("query q: Member\n  given a, c: $0", "Zone Bag Thing Int Real Date"),
        ("query q: value max(b: Bag. size($0", "b"),
        ("query q: Member\n  given a, c: Bag\n  given size($0", "a c"),
        ("default zone = $0", "local abroad zone"),
    ],
)
def test_completion_offers_what_suits_the_column(text, expected):
    checked, cursor = marked(NAMES + text)
    assert " ".join(each.text for each in completions(checked, cursor.start)[1] if each.kind != "keyword") == expected


def test_under_an_atom_completion_offers_the_truth_values():
    checked, cursor = marked(f"{NAMES}{HEAD}  | local | $0")
    assert [each.text for each in completions(checked, cursor.start)[1]] == ["true", "false"]


@pytest.mark.parametrize(
    "text",
    [
        "const @: Int\ntable t\n  | @$0 || zone |\n  | 1 || local |\n  | @..3 || abroad |",
        "table t for @\n  | zone || size(@$0) |\n  | local || 1 |\n  | abroad || ord(@) |",
        "table @$0\n  | zone || Member |\n  | local || true |\nquery q: Member\n  without @, `@ row 1`",
        "query q: size(@) = 1\n  given @$0: Bag\nplan p for q\n  s: size(@) = 1\nquery r: true\n  given Old: Bag",
        "query q: size(@) = 1\n  given @: Bag\nplan p for q\n  s: size(@$0) = 1",
    ],
)
def test_rename(text):
    checked, cursor = marked(NAMES + text.replace("@", "Old"))
    (edits,) = rename(checked, cursor.start, "New").values()
    assert apply_edits(checked.source.text, edits) == NAMES + text.replace("@", "New").replace("$0", "")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (HEAD + "  | local | - || 1$0 |", "rule `t row 1`: forall b: Bag. zone = local -> size(b) = 1"),
        ("default not Member\nquery q: Mem$0ber", "By default: not Member"),
        ("default d$0: not Member", "gives way"),
        ("const a: B$0ag", "It may have none."),
        (HEAD.replace("t for", "t$0 for") + "  | - | - || 1 |\nrule r overrides t: forall b. size(b) = 2", "by `r`"),
    ],
)
def test_hover(text, said):
    checked, cursor = marked(NAMES + text)
    assert said in "\n".join(part.text for part in hover(checked, cursor.start, {}).parts)


def test_the_outline_has_the_rows_and_the_new_words_are_coloured():
    checked, _ = marked(f"{NAMES}{HEAD}  | local | - || 1 |\nassume default d: Member$0")
    table = outline(checked.document)[-2]
    assert (table.kind, table.detail, [row.name for row in table.children]) == ("table", "size(b)", ["row 1"])
    keywords = [each.span.of(checked.source.text) for each in name_colours(checked) if each.type == "keyword"]
    assert keywords == ["closed", "table", "assume", "default"]
