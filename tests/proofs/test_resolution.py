"""The resolution engine on its own."""

from functools import reduce
from itertools import pairwise

import pytest

from logic_checker.formulas import FALSE, show
from logic_engine.provers.resolution import router
from logic_engine.provers.resolution.decomposer import Decomposer
from logic_engine.provers.resolution.prover import ResolutionSearch
from logic_engine.provers.resolution.readable import clause_formula
from logic_engine.runtime.budget import Budget
from support import answers, checked, codes, solved

NAMES = """
sort Box
sort Day = {mon, tue, wed}
sort Early: Day = {mon, tue}
sort Slot = 1..3
const a, b, c: Thing
const box, crate: Box
const today: Day
const n: Int
pred A
pred B
pred P(Thing)
pred Q(Thing)
pred R(Thing, Thing)
pred Open(Day)
pred Big(Int)
func f(Thing): Thing
func times(Thing, Thing): Thing
func slot(Thing): Slot
"""
# It has only infinite models, and infinitely many consequences.
ENDLESS = ["forall x. R(x, f(x)) and not R(x, x)", "forall x, y, z. R(x, y) and R(y, z) -> R(x, z)"]


def text(premises, query):
    return NAMES + "".join(f"fact p{n}: {each}\n" for n, each in enumerate(premises)) + f"query q: {query}\n"


def answer(premises, query, timeout=30):
    return answers(text(premises, query), engine="resolution", timeout=timeout)["q"]


@pytest.mark.parametrize(
    ("premises", "query", "expected"),
    [
        pytest.param(["A or B", "not A or not B"], "A", "unknown", id="one pair cancels at a time"),
        pytest.param(["forall x, y. P(x) or P(y)"], "exists x, y. P(x) and P(y)", "true", id="factoring"),
        pytest.param(["forall x. R(x, f(x))"], "exists x. R(x, x)", "unknown", id="occurs check"),
        pytest.param(["forall x. exists y. R(x, y)"], "exists y. forall x. R(x, y)", "unknown", id="witnesses"),
        pytest.param(["forall x. R(x, a)"], "exists x. R(b, x)", "true", id="variables are set apart"),
        pytest.param(["A", "A -> B", "not B"], "P(a)", "contradictory", id="a conflict away from the goal"),
        pytest.param(["P(a)", "forall x. P(x) -> P(f(x))"], "Q(a)", "unknown", id="a rule that never stops"),
        pytest.param(["forall x. P(x) <-> Q(x)", "Q(a)"], "P(b)", "unknown", id="a cycle"),
        pytest.param(["(forall x. P(x)) or (forall x. Q(x))"], "P(a) or Q(b)", "true", id="a name bound twice"),
        pytest.param([], "exists x. P(x) -> forall y. P(y)", "true", id="no sort is empty"),
        pytest.param(["a = b", "c = b", "P(f(a))"], "P(f(c))", "true", id="equality"),
        pytest.param(["P(a)", "not P(b)"], "a = b", "false", id="discernibles"),
        pytest.param([], "a = b", "unknown", id="two names may be one thing"),
        pytest.param(["forall x: Thing. x = a"], "box = crate", "unknown", id="equality keeps to its sort"),
        pytest.param(["forall x: Thing, y: Thing. x = a or y = a"], "b = c", "true", id="equality factoring"),
        pytest.param(["today != mon", "today != tue"], "today = wed", "true", id="members are all there is"),
        pytest.param(["today = mon"], "today = tue", "false", id="members differ"),
        pytest.param(["forall d: Day. d = mon"], "A", "contradictory", id="members that no formula names"),
        pytest.param(["forall d: Early. Open(d)"], "Open(wed)", "unknown", id="a subset"),
        pytest.param(["forall d: Early. Open(d)", "Open(wed)"], "forall d: Day. Open(d)", "true", id="by cases"),
        pytest.param(["distinct(slot(a), slot(b), slot(c))"], "exists x. slot(x) = 2", "true", id="a range"),
        pytest.param(["n = 1", "Big(n)"], "Big(1) and n != 2", "true", id="numbers"),
        pytest.param(["A", "n + 1 = 2"], "A or B", "true", id="a proof needs no arithmetic"),
    ],
)
def test_answers(premises, query, expected):
    assert answer(premises, query) == expected


def conflict(premises):
    theory = checked(text(premises, "false")).theory
    return ResolutionSearch(theory.premises, FALSE).advance(Budget.of(120)).status == "proved"


def test_rewriting_from_a_variable():
    assert conflict(["forall x: Thing. x = a or x = b", "P(a)", "P(b)", "not P(c)"])


def test_a_group_in_which_all_squares_are_one_is_commutative():
    axioms = [
        "forall x, y, z. times(times(x, y), z) = times(x, times(y, z))",
        "forall x. times(a, x) = x and times(x, a) = x and times(x, x) = a",
        "times(b, c) != times(c, b)",
    ]
    assert conflict(axioms)


def test_an_endless_stream_of_short_clauses_starves_no_long_one():
    long = "f(" * 25 + "a" + ")" * 25
    assert conflict([*ENDLESS, f"Q({long})", f"not Q({long})"])


def test_sixty_chained_xors_give_few_clauses_and_a_proof():
    atoms = [f"X{n}" for n in range(61)]
    source = "".join(f"pred {atom}\n" for atom in atoms) + f"fact chain: {' xor '.join(atoms)}\n"
    assert len(list(Decomposer(checked(source).theory.premises, FALSE).steps())) < 300
    source += "".join(f"fact {atom}\n" for atom in atoms[1:]) + "query q: X0"
    assert answers(source, engine="resolution", timeout=60) == {"q": "true"}


def test_nested_equivalences_are_not_multiplied_out_again_by_the_search():
    atoms = [f"X{n}" for n in range(14)]
    formula = reduce(lambda inner, atom: f"{atom} <-> ({inner})", atoms * 2)
    theory = checked("".join(f"pred {atom}\n" for atom in atoms) + f"fact not ({formula})").theory
    assert ResolutionSearch(theory.premises, FALSE).advance(Budget.of(120)).status == "proved"


@pytest.mark.parametrize("part", ["(X{0} and Y{0}) or ({1})", "X{0} <-> ({1})", "not (X{0} xor ({1}))"])
def test_nesting_gives_linearly_many_clauses(part):
    formula = "Y0"
    for n in range(40):
        formula = part.format(n, formula)
    result = checked("".join(f"pred X{n}\npred Y{n}\n" for n in range(40)) + f"fact {formula}")
    assert 40 < len(list(Decomposer(result.theory.premises, FALSE).steps())) < 400


def test_each_clause_names_its_premise_and_new_symbols_take_no_name_in_use():
    theory = checked("const sk1: Thing\npred P(Thing)\nfact some: exists x. P(x)\nfact one: not P(sk1)").theory
    steps = Decomposer(theory.premises, FALSE).steps()
    assert [(step.premise.label, show(clause_formula(step.clause))) for step in steps] == [
        ("some", "P(sk12)"),
        ("one", "not P(sk1)"),
    ]


@pytest.mark.parametrize(
    ("premise", "cause"),
    [
        ("n + 1 = n", "`p0` has arithmetic"),
        ("count(d: Day. Open(d)) = 4", "`p0` has counting"),
        ("forall k: Int. k = n", "`p0` ranges over all integers"),
    ],
)
def test_running_out_of_clauses_shows_nothing_if_something_was_left_out(premise, cause):
    (result,) = solved(text([premise], "A"), engine="resolution").results
    assert result.answer == "undecided"
    assert cause in result.doubt


def test_a_sort_too_large_to_list_leaves_the_answer_open():
    source = "sort N = 1..1000000000\nconst n: N\nquery q: n = 0"
    assert answers(source, engine="resolution") == {"q": "undecided"}


def test_a_search_that_is_cut_off_gives_no_answer_and_no_proof():
    report = solved(text(ENDLESS, "A"), engine="resolution", timeout=0.2, proofs=True)
    (result,) = report.results
    assert (result.answer, "undecided" in codes(report)) == ("undecided", True)
    assert [(each.status, each.proof) for each in result.rulings[0].attempts] == [("undecided", None)] * 2


@pytest.mark.parametrize(("limit", "cause"), [("_MAX_CLAUSES", "its limit of"), ("_MAX_ATOM_SIZE", "terms of more")])
def test_overflow_is_undecided_and_never_false_or_unknown(monkeypatch, limit, cause):
    monkeypatch.setattr(router, limit, 8)
    (result,) = solved(text(ENDLESS, "A"), engine="resolution", timeout=60).results
    assert result.answer == "undecided"
    assert cause in result.doubt


def test_asking_only_about_consistency_gets_no_half_answer():
    assert answer(ENDLESS, "false", timeout=0.2) == "undecided"
    assert answer(["A"], "false") == "false"


def test_an_unsound_search_is_stopped_by_the_kernel(monkeypatch):
    monkeypatch.setattr("logic_engine.provers.resolution.resolver.unify", lambda *_: True)
    (result,) = solved(text(["forall x. R(x, a)"], "exists x. R(x, b)"), engine="resolution").results
    assert result.answer == "undecided"
    assert "the kernel rejected" in result.doubt


def test_a_conflict_is_cut_down_to_the_premises_that_it_needs():
    (result,) = solved(text(["P(a)", "A", "A -> B", "B", "B -> not A"], "P(b)"), engine="resolution").results
    assert result.conflict.is_minimal
    assert [premise.label for premise in result.premises] in (["p1", "p2", "p4"], ["p1", "p3", "p4"])


def test_choices_and_which():
    source = text(["forall d: Early. Open(d)"], "which d: Day. Open(d)")
    source += "choice pick\n  X: Open(wed)\n  Y: possible(not Open(wed))\n  Z: not Open(mon)"
    assert answers(source, engine="resolution") == {"q": ("mon", "tue"), "pick": "Y"}


def test_auto_settles_what_has_only_infinite_models():
    premises = ["forall x, y. f(x) = f(y) -> x = y", "forall x. f(x) != a"]
    assert answers(text(premises, "A"), timeout=4) == {"q": "unknown"}


def test_z3_follows_a_long_chain_of_rules():
    source = "const a: Thing\npred P0(Thing)\nfact P0(a)\n"
    source += "".join(f"pred P{n + 1}(Thing)\nrule forall x. P{n}(x) -> P{n + 1}(x)\n" for n in range(100))
    assert answers(source + "query q: P100(a)", engine="z3", timeout=30) == {"q": "true"}


def test_a_model_too_large_to_evaluate_gives_way_to_a_small_one():
    names = [f"c{n}" for n in range(60)]
    source = f"const {', '.join(names)}: Thing\npred A\npred Road(Thing, Thing)\n"
    source += "".join(f"fact Road({one}, {other})\n" for one, other in pairwise(names))
    source += "rule forall u, v, w, x, y. Road(u, v) or not Road(u, v) or Road(w, x) or Road(x, y)\nquery q: A"
    assert answers(source, timeout=60) == {"q": "unknown"}
