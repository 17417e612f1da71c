import pytest

from editor_support import PEOPLE
from logic_checker.diagnostics import Source
from logic_checker.includes import no_includes
from logic_engine.editing.autofix import fixed
from logic_engine.editing.declaring import MissingNames
from logic_grammar.text import apply_edits
from support import checked, run


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fact smart(Dave)\nfact SMART(erin) or SMART(dave)", "fact Smart(dave)\nfact Smart(erin) or Smart(dave)"),
        ("rule forall x: person. Nice(x)", "rule forall x: Person. Nice(x)"),
        ("fact Old(dave)\nfact Old(erin)", "pred Old(Person)\nfact Old(dave)\nfact Old(erin)"),
        (
            "rule forall x. Old(x) -> Grey(x)\nfact Old(dave)",
            "pred Old(Person)\npred Grey(Person)\nrule forall x. Old(x) -> Grey(x)\nfact Old(dave)",
        ),
        ("sort Person\nconst dave, erin: Person\nfact Nice(dave)", "fact Nice(dave)"),
    ],
)
def test_safe_fixes_are_applied(text, expected):
    new, titles = fixed(Source("a.logic", PEOPLE + text), no_includes)
    assert new == PEOPLE + expected and titles


@pytest.mark.parametrize(
    "text",
    [
        "fact Smrat(dave)",
        "fact Tall(dave)\nfact Talll(erin)",
        "rule Smart(someone) -> Nice(someone)",
        "const X: Person\nrule Smart(x) -> Nice(X)",
        "pred NICE(Person)\nfact nice(dave)",
        "fact Old(dave)\nfact Old(dave, erin)",
        "rule forall x. Old(x)",
        "fact Old(dave)\npred (",
        'fact Old(dave)\ninclude "absent.logic"',
        "pred Unused\nfact Nice(dave)",
        "pred Nice(Person)  ::: {1} is kind",
        "sort Person  # once more",
        "query q: Nice(dave)\n  expect flase",
        "choice c\n  Yes: Nice(dave)\n  expect yes",
        "query q: which p. Nice(p)\n  expect {Dave}",
    ],
)
def test_a_guess_is_not_applied(text):
    assert fixed(Source("a.logic", PEOPLE + text), no_includes) == (PEOPLE + text, [])


def test_the_command_keeps_the_byte_order_mark_and_line_ends(tmp_path):
    file = tmp_path / "a.logic"
    file.write_bytes("\ufeff# Weather\r\nfact Rain  ::: It rains.\r\nquery q: Rain".encode())
    done = run("logic-check", "--fix", file)
    assert (done.returncode, "fixed: Declare `pred Rain`" in done.stderr) == (0, True)
    assert file.read_bytes() == "\ufeff# Weather\r\npred Rain\r\n\r\nfact Rain  ::: It rains.\r\nquery q: Rain".encode()


def all_declared(text):
    (fix,) = MissingNames(checked(text), no_includes).fix_for_all()
    return apply_edits(text, fix.edits)


def test_declaring_all_carries_sorts_from_use_to_use():
    uses = "rule forall x. Old(x) -> Grey(x)\nfact Old(zoltan)\nfact Smart(zoltan)\nrule forall c: City. size(c) > 0\n"
    assert all_declared(PEOPLE + uses) == (
        PEOPLE.replace("const", "sort City\nconst").replace(
            "pred Smart", "const zoltan: Person\nfunc size(City): Int\npred Smart"
        )
        + "pred Old(Person)\npred Grey(Person)\n"
        + uses
    )


def test_declaring_all_starts_a_file_and_leaves_variables_and_slips():
    text = "# Title\n\n# About this fact\nfact Likes(a, bob)\nrule Likes(x, a)\n"
    declarations = "const a: Thing\nconst bob: Thing\npred Likes(Thing, Thing)\n\n"
    assert all_declared(text) == text.replace("# About", f"{declarations}# About")
    assert "pred Smrat" not in all_declared(PEOPLE + "fact Smrat(dave) and Old(dave) and Grey(dave)")
