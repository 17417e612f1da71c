"""Z3's models are not trusted."""

import pytest

from logic_engine.provers.smt.session import Session
from logic_engine.wording.as_json import result_json
from logic_engine.wording.explain import explain
from support import solved


def countermodels(result):
    attempts = (attempt for ruling in result_json(result)["evidence"] for attempt in ruling["attempts"])
    return [attempt["countermodel"] for attempt in attempts if attempt.get("countermodel")]


@pytest.mark.parametrize("query", ["Rain", "Rain or Snow"])
def test_a_wrong_countermodel_from_z3_is_rejected(monkeypatch, query):
    """As if the encoding had lost the premises: Z3 then offers a situation in which one of them is false."""
    text = f"pred Rain\npred Snow\nfact Rain\nquery q: {query}"
    assert solved(text, engine="z3").results[0].answer == "true"
    real = Session.search
    monkeypatch.setattr(Session, "search", lambda session, formulas, *rest: real(session, (), *rest))
    (result,) = solved(text, engine="z3").results
    assert result.answer == "undecided"
    assert "did not pass the check" in result.doubt


@pytest.mark.parametrize(("sort", "is_evaluated"), [("Int", False), ("Few", True)])
def test_a_countermodel_says_whether_it_was_evaluated(sort, is_evaluated):
    (result,) = solved(
        f"sort Few = 1..9\nfunc f({sort}): Int\nfact forall n: {sort}. f(n) > 0\nquery q: f(1) = 2"
    ).results
    assert result.answer == "unknown"
    assert [model["evaluated"] for model in countermodels(result)] == [is_evaluated] * 2
    assert any("Z3 vouches" in line for line in explain(result)) != is_evaluated
