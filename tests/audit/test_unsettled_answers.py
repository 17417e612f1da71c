"""An ordinary answer that is unsettled because a term has no proper value says so."""

import pytest

import logiclang
from logic_engine.wording.explain import explain
from support import codes, solved

SHARES = "const income, people: Int\nconst share: Real\npred Rich\nrule share = income / people\n"
ZERO = "`income / people` has no proper value, since its divisor `people` is 0"
BANDS = "sort Band = 1..3\nconst band: Band\nfunc rate(Band): Int\nfact forall b. rate(b) = 5 * b\n"


@pytest.mark.parametrize(
    ("text", "answer", "reason"),
    [
        (f"{SHARES}query q: value share\n  given income = 9 and people = 0", "unknown", ZERO),
        (f"{SHARES}query q: share > 5\n  given income = 9 and people = 0", "unknown", ZERO),
        (f"{SHARES}query q: maximum share\n  given income = 9 and people = 0", "undecided", ZERO),
        (f"{SHARES}query q: value share\n  given income = 0", "unknown", ZERO.replace("is 0", "can be 0")),
        (
            f"{BANDS}query q: value rate(band + 1)\n  given band = 3",
            "unknown",
            "`rate(band + 1)` has no proper value, since its argument `band + 1` is outside `Band`",
        ),
        (
            "const wage, levy: Int\nrule levy = wage * 15 / 100\nquery q: value levy\n  given wage = 7",
            "contradictory",
            "`levy` must be a whole number, but `wage * 15 / 100` is a fraction",
        ),
    ],
)
def test_the_answer_names_the_term(text, answer, reason):
    report = solved(text)
    (result,) = report.results
    assert (result.answer, result.undefined) == (answer, (reason,))
    assert f"Here {reason}." in explain(result)
    assert "undefined-value" in codes(report)


@pytest.mark.parametrize("query", ["value share", "value share\n  given people = 2", "Rich\n  given people = 0"])
def test_an_answer_that_is_unknown_for_another_reason_names_none(query):
    (result,) = solved(f"{SHARES}query q: {query}").results
    assert (result.answer, result.undefined) == ("unknown", ())


def test_the_api_has_it():
    (result,) = logiclang.check_text(f"{SHARES}query q: value share\n  given people = 0").results
    assert result.undefined == (ZERO,)
