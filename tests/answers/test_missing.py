"""What would settle an `unknown`."""

import random
from itertools import combinations

import pytest

from logic_checker.formulas import show
from logic_engine.wording.explain import explain
from support import answers, solved

GRANTS = """
const noor, ali: Thing
pred Resident(Thing)
pred Student(Thing)
pred Poor(Thing)
pred Eligible(Thing)
func income(Thing): Int
rule r1: forall p. Resident(p) and Poor(p) -> Eligible(p)
rule r2: forall p. income(p) < 15000 -> Poor(p)
"""


def offers(text):
    (result,) = solved(text, proofs=True).results
    assert result.answer == "unknown"
    return [(offer.answer, *map(show, offer.given)) for offer in result.missing.offers]


def test_a_number_gets_its_bound_and_comes_before_what_a_rule_concludes():
    text = f"{GRANTS}fact Resident(noor)\nquery q: Eligible(noor)"
    assert offers(text) == [("true", "income(noor) < 15000"), ("true", "Poor(noor)")]


def test_several_facts_are_offered_together():
    assert offers(f"{GRANTS}query q: Eligible(noor)")[0] == ("true", "Resident(noor)", "income(noor) < 15000")


def test_an_offer_agrees_with_the_premises_and_is_not_the_claim():
    assert offers(f"{GRANTS}fact not Resident(noor)\nquery q: Eligible(noor)") == []
    assert offers(f"{GRANTS}query q: exists p. Student(p)") == []


def test_names_may_need_to_differ():
    text = "const a, b: Thing\npred Won(Thing)\nfact Won(a)\nrule forall x, y. Won(x) and x != y -> not Won(y)\n"
    assert ("false", "a != b") in offers(text + "query q: Won(b)")


def test_a_puzzle_is_offered_a_position():
    text = """
    sort Guest = {ida, jon, kim}
    sort Seat = 1..3
    func seat(Guest): Seat
    fact distinct(g: Guest. seat(g))
    fact seat(ida) < seat(jon)
    query q: seat(ida) = 1
    """
    assert ("true", "seat(jon) = 2") in offers(text)


def test_it_comes_before_the_countermodels_and_only_on_demand():
    text = f"{GRANTS}fact Resident(noor)\nquery q: Eligible(noor)"
    assert solved(text).results[0].missing is None
    assert explain(solved(text, proofs=True).results[0])[0] == "What would settle it:"
    assert "given income(noor) < 15000" in solved(text + "\n  expect true").diagnostics[-1].full_message


@pytest.mark.parametrize("semantics", ["classical", "rules"])
@pytest.mark.parametrize("seed", range(8))
def test_offers_are_sound_and_minimal_and_a_lone_fact_is_not_missed(semantics, seed):
    chance = random.Random(seed)
    names = list("ABCDE")

    def literal(name):
        return chance.choice(["", "", "not "]) + name

    rules = []
    for head in ("G", "G", "A", "B"):
        body = " and ".join(map(literal, chance.sample([name for name in names if name > head or head == "G"], 2)))
        rules.append(f"rule {body} -> {literal(head)}")
    start = "\n".join([f"semantics {semantics}", *(f"pred {name}" for name in "ABCDEG"), *rules, "fact E", ""])

    def answer_given(facts):
        return answers(start + "query q: G" + "".join(f"\n  given {fact}" for fact in facts))["q"]

    found = offers(start + "query q: G")
    for answer, *given in found:
        assert answer_given(given) == answer
        assert all(answer_given(fewer) != answer for fewer in combinations(given, len(given) - 1))
    for fact in (sign + name for name in "ABCD" for sign in ("", "not ")):
        if semantics == "classical" and (answer := answer_given([fact])) in ("true", "false"):
            assert (answer, fact) in found
