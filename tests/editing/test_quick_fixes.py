"""The fixes for undeclared names, and which fix is preferred."""

import random
import re
from collections import Counter

import pytest

from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_checker.includes import no_includes
from logic_engine.evidence.reports import Report
from logic_engine.operations.actions import actions
from logic_engine.operations.solution import Solution
from logic_engine.runtime.files import Workspace
from logic_grammar.text import Span, apply_edits
from support import ROOT, answers, checked

PETS = "sort Pet = {cat, dog}\nconst ann: Thing\nfunc pet(Thing): Pet\n"


def errors(file):
    return [each for each in file.diagnostics if each.severity == "error"]


def fixes(file, error, loader=no_includes):
    solution = Solution(file, "done", Report(file.source.path, file.diagnostics))
    at = Span(error.place.span.start, error.place.span.start)
    return [action for action in actions(solution, at, loader) if action.mends == error]


def fixes_of(text, name):
    file = checked(text)
    return fixes(file, next(each for each in errors(file) if each.place.span.of(text) == name))


def test_a_new_member_is_added_to_its_sort_and_is_no_other_name_for_an_old_one():
    text = f"{PETS}fact pet(ann) = fish\nfact pet(ann) != cat\nquery q: pet(ann) = dog\n"
    assert "add it to `Pet`" in errors(checked(text))[0].hint
    first, second, *_ = fixes_of(text, "fish")
    assert (first.title, first.is_preferred) == ("Add `fish` to `Pet`", True)
    assert second.title == "Declare `const fish: Pet`, which stands for one of its members"
    assert answers(apply_edits(text, first.edits)) == {"q": "false"}


def test_declaring_all_adds_members_too_and_to_the_sorts_above():
    text = "sort Pet = {cat, dog}\nsort Tame: Pet = {dog}\npred Fed(Tame)\nfact Fed(horse) and Fed(`a pig`) and Late\n"
    every = next(each for each in fixes_of(text, "horse") if each.title == "Declare all 3 missing names")
    mended = apply_edits(text, every.edits)
    assert mended.count("dog, horse, `a pig`}") == 2 and not errors(checked(mended))


def test_a_member_of_an_included_sort_has_no_preferred_fix(tmp_path):
    (tmp_path / "pets.logic").write_text(PETS)
    loader = Workspace().include
    file = check(Source(str(tmp_path / "main.logic"), 'include "pets.logic"\nfact pet(ann) = fish and Late'), loader)
    found = fixes(file, errors(file)[0], loader)
    assert found and not any(each.is_preferred or "Declare all" in each.title for each in found)


@pytest.mark.parametrize(
    ("text", "name", "declaration"),
    [
        ("fact gross = net * 1.2", "gross", "const gross: Real"),
        ("fact gross = net * 1.2", "net", "const net: Real"),
        ("const net: Int\nfact gross = net * 6 / 5", "gross", "const gross: Real"),
        ("fact price > 0\nfact price = 9.99", "price", "const price: Real"),
        ("fact price > 0 and price < 9.99", "price", "const price: Real"),
        ("fact gross = net + levy\nfact net = cost\nfact cost = 9.99", "gross", "const gross: Real"),
        ("fact gross = net + levy\nfact net = 9.99", "levy", "const levy: Real"),
        ("fact charge = if Late then 1 else 2.5", "charge", "const charge: Real"),
        ("fact charge = max(0, wage * 0.1)", "charge", "const charge: Real"),
        ("fact total = floor(share)", "share", "const share: Real"),
        ("fact guests * 2.5 > 10\nfact mod(guests, 2) = 0", "guests", "const guests: Int"),
        ("const sent: Date\nfact due = sent + 30", "due", "const due: Date"),
        ("const due: Date\nfact due = sent + 30", "sent", "const sent: Date"),
        ("const due, sent: Date\nfact wait = due - sent", "wait", "const wait: Int"),
        (f"{PETS}fact Likes(other, cat)\nfact Likes(3, which_one)", "Likes", "pred Likes(Int, Pet)"),
        (f"{PETS}fact favourite = cat", "favourite", "const favourite: Pet"),
        (f"{PETS}fact favourite in {{cat, dog}}", "favourite", "const favourite: Pet"),
        ("const wages: Date\nfact wage = 9.99", "wage", "const wage: Real"),
    ],
)
def test_a_name_s_sorts_come_from_all_its_uses(text, name, declaration):
    first = fixes_of(text, name)[0]
    assert (first.title, first.is_preferred) == (f"Declare `{declaration}`", True)


def test_a_whole_number_may_be_an_amount():
    assert [each.title for each in fixes_of("fact wage > 1000", "wage")][:2] == [
        "Declare `const wage: Int`",
        "Declare `const wage: Real`",
    ]


@pytest.mark.parametrize("rule", ["rule no overrides yes: Sale -> not Refund", "rule Bought and not Sale -> Refund"])
def test_the_condition_of_an_exception_may_be_closed(rule):
    start = "pred Bought\npred Refund\nfact Bought\n" + "rule yes: Bought -> Refund\n" * ("overrides" in rule)
    text = f"{start}{rule}\nquery q: Refund\n"
    left_open, closed = fixes_of(text, "Sale")
    assert left_open.is_preferred and closed.title.startswith("Declare `closed pred Sale`")
    assert [answers(apply_edits(text, each.edits))["q"] for each in (left_open, closed)] == ["unknown", "true"]


def test_no_fix_is_preferred_where_each_adds_an_error():
    found = fixes_of("const ann: Thing\nfact Odd(ann)\nfact Odd(ann, ann)", "Odd")
    assert found and not any(each.is_preferred for each in found)


def damaged(text, chance):
    """The text without a few of its declarations, or with a slip in a name."""
    lines = text.splitlines(keepends=True)
    declarations = [line for line in lines if re.match(r"(closed )?(sort|const|pred|func) ", line)]
    if declarations and chance.random() < 0.7:
        gone = chance.sample(declarations, min(chance.randint(1, 3), len(declarations)))
        return "".join(line for line in lines if line not in gone)
    at = chance.choice(list(re.finditer(r"\w{3,}(?=[(),:])", text))).end()
    return text[: at - 1] + text[at:]


def test_no_preferred_fix_adds_an_error_and_most_errors_have_one():
    chance, has_one = random.Random(1), []
    texts = [path.read_text(encoding="utf-8") for path in sorted((ROOT / "examples").glob("*.logic"))]
    texts = [text for text in texts if not errors(checked(text))]
    for _ in range(60):
        file = checked(text := damaged(chance.choice(texts), chance))
        before = Counter(each.code for each in errors(file))
        for error in chance.sample(errors(file), min(2, len(errors(file)))):
            preferred = [each for each in fixes(file, error) if each.is_preferred and each.edits]
            has_one.append(bool(preferred))
            for action in preferred:
                after = Counter(each.code for each in errors(checked(apply_edits(text, action.edits))))
                assert after < before, (action.title, text)
    # Nothing tells which members a lost sort had, so its errors may have no fix that adds none.
    assert len(has_one) > 50 and sum(has_one) > 0.7 * len(has_one)
