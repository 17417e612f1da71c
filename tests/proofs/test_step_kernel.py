"""The kernel is given steps that have been damaged, and Z3 is asked what it should have said."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache
from typing import get_args

import pytest

from logic_checker.formulas import FALSE, Bind, Number, Op, Var, conjunction, free_variables, negation
from logic_checker.sorts import THING
from logic_engine.evidence.results import StepRule
from logic_engine.kernel import InvalidProofError
from logic_engine.kernel.steps import Deduction, check_steps, parts
from logic_engine.proofs.stepwise.writing import lines_to
from logic_engine.provers.smt.prover import Z3Prover
from logic_engine.runtime.budget import Budget
from proofs.random_puzzles import random_puzzle
from support import ROOT, checked

CASES = "pred A\npred B\npred C\npred D\nfact A or B\nrule A -> C\nrule B -> D\nquery q: C and A or D and B"
LETTERS = "pred A\npred B\npred C\nfact A or B\nrule A -> C\nfact not C\nrule B -> C\nquery q: false"
SYLLOGISM = "pred P(Thing)\npred Q(Thing)\nrule forall x. P(x) -> Q(x)\nquery q: forall x. not Q(x) -> not P(x)"
ROADS = """
sort Town = {a, b, c}
pred Road(Town, Town)
closed pred Reached(Town)
fact start: Reached(a)
rule onward: forall x, y. Reached(x) and Road(x, y) -> Reached(y)
fact cut_off: not Road(a, b) and not Road(a, c)
query q: not Reached(b)
"""


def follows(premises, goal):
    (attempt,) = Z3Prover(premises, minimize=False).prove([goal], Budget.of(60))
    assert attempt.status != "undecided"
    return attempt.status == "proved"


def is_accepted(steps, premises, goal):
    try:
        check_steps(steps, premises, goal)
    except InvalidProofError:
        return False
    return True


def is_one_step(premise, goal):
    used = tuple(part for part, _ in parts(premise.formula, lambda _: None))
    return is_accepted([Deduction(goal, (), premise, (), used, {})], [premise], goal)


def statement(step):
    formula = Op("->", (conjunction(step.suppositions), step.claim))
    return Bind("forall", tuple(free), formula) if (free := free_variables(formula)) else formula


def is_sound(steps, index, template):
    """Whether the step follows from what it cites, and nothing else."""
    step = steps[index]
    cited = [replace(template, formula=statement(steps[parent])) for parent in step.parents]
    return follows([*filter(None, [step.premise]), *cited], statement(step))


@cache
def proofs():
    """Each is the premises, the goal and the lines. Every random problem that has a proof must get one."""
    texts = [CASES, LETTERS, SYLLOGISM, *map(random_puzzle, range(30))]
    theories = [checked(text).theory for text in texts]
    problems = [
        (t.premises, goal) for t in theories for goal in (t.questions[0].formula, negation(t.questions[0].formula))
    ]
    zebra = checked((ROOT / "examples/zebra.logic").read_text(encoding="utf-8")).theory
    problems.append((zebra.premises, zebra.questions[0].options[2].formula))
    roads = checked(ROADS).theory
    problems.append((roads.premises_for(roads.questions[0]), roads.questions[0].formula))
    found = []
    for premises, goal in problems:
        lines = lines_to(premises, goal, Budget.of(60))
        assert bool(lines) == follows(premises, goal)
        found += [(premises, goal, lines)] if lines else []
    return found


def test_each_step_that_is_found_passes_follows_from_what_it_cites_and_is_needed():
    for premises, goal, lines in proofs():
        steps = [line.deduction for line in lines]
        check_steps(steps, premises, goal)
        assert all(is_sound(steps, index, premises[0]) for index in range(len(steps)))
        idle = set(range(len(steps) - 1)) - {parent for step in steps for parent in step.parents}
        assert {lines[index].rule for index in idle} <= {"supposition"}


def damaged(step, chance, others):
    other = chance.choice(others)
    yield step._replace(claim=negation(step.claim))
    yield step._replace(claim=other.claim)
    yield step._replace(premise=None, used=other.used)
    yield step._replace(premise=other.premise)
    yield step._replace(suppositions=step.suppositions[:-1])
    yield step._replace(parents=tuple(chance.sample(step.parents, max(0, len(step.parents) - 1))))


def test_a_damaged_step_of_each_kind_is_rejected():
    chance, rejected, tried = random.Random(7), Counter(), Counter()
    for premises, goal, lines in proofs():
        steps = [line.deduction for line in lines]
        for index, line in enumerate(lines):
            tried[line.rule] += 1
            for forged in damaged(line.deduction, chance, steps) if tried[line.rule] <= 8 else ():
                changed = [*steps[:index], forged, *steps[index + 1 :]]
                if not is_sound(changed, index, premises[0]):
                    with pytest.raises(InvalidProofError, match=f"step {index + 1} |not end in the goal"):
                        check_steps(changed, premises, goal)
                    rejected[line.rule] += 1
    assert set(rejected) == set(get_args(StepRule))


def test_one_step_is_accepted_just_if_it_follows():
    outcomes = Counter()
    for seed in range(150):
        theory = checked(random_puzzle(seed, clues=1)).theory
        (premise,), goal = theory.premises, theory.questions[0].formula
        outcomes[verdict := is_one_step(premise, goal)] += 1
        assert verdict == follows([premise], goal), seed
    assert min(outcomes[True], outcomes[False]) > 10


def test_a_proof_is_tied_to_its_premises_its_goal_and_its_order():
    premises, goal, lines = proofs()[0]
    *steps, last = (line.deduction for line in lines)
    assert not is_accepted([*steps, last], premises[1:], goal)
    assert not is_accepted([*steps, last], premises, negation(goal))
    assert not is_accepted([*steps, last._replace(suppositions=(goal,))], premises, goal)
    assert not is_accepted([*steps, last._replace(parents=(len(steps),))], premises, goal)
    assert not is_accepted([], premises, FALSE)


def test_a_variable_takes_only_a_member_of_its_sort():
    text = "sort Low = 1..2\npred Lit(Int)\nrule forall n: Low. Lit(n)\nquery a: Lit(2)\nquery b: Lit(3)"
    theory = checked(text).theory
    (premise,), (inside, outside) = theory.premises, (question.formula for question in theory.questions)
    variable = Var("n", theory.signature.sorts["Low"])
    assert is_accepted([Deduction(inside, (), premise, (), (inside,), {variable: Number(2)})], [premise], inside)
    assert not is_accepted([Deduction(outside, (), premise, (), (outside,), {variable: Number(3)})], [premise], outside)


def test_only_what_holds_of_any_individuals_holds_of_all():
    names = "const a: Thing\npred R(Thing, Thing)\nfact forall x. R(x, x)\nfact forall x. exists y. not R(x, y)\n"
    theory = checked(
        f"{names}query all: forall x, y. R(x, y)\nquery one: exists y. not R(y, y)\nquery own: R(a, a)"
    ).theory
    (same, other), (everyone, someone, named) = theory.premises, (question.formula for question in theory.questions)
    x, y, z = (Var(name, THING) for name in "xyz")
    for name in (z, named.args[0]):
        claim = replace(named, args=(name, name))
        first = Deduction(claim, (), same, (), (claim,), {x: name})
        assert is_accepted([first], [same], claim)
        assert not is_accepted([first, Deduction(everyone, (), None, (0,), (), {x: name, y: name})], [same], everyone)
    assert not is_accepted([Deduction(someone, (), other, (), (someone,), {x: y})], [other], someone)


def test_a_loop_is_not_broken_by_knowing_that_one_of_its_atoms_holds():
    premises, _, lines = proofs()[-1]
    loop = next(line.deduction for line in lines if line.rule == "loop")
    reached = negation(loop.claim.args[0])
    supposed = Deduction(reached, (reached,), None, (), (), {})
    forged = loop._replace(suppositions=(reached,), parents=(0,))
    with pytest.raises(InvalidProofError, match="step 2 does not follow"):
        check_steps([supposed, forged, loop], premises, loop.claim)


@pytest.mark.parametrize(
    ("premise", "claim"),
    [
        ("forall s: Seat. Lit(s)", "Lit(n + 1)"),
        ("P(a) <-> P(b)", "a != b"),
        ("P(a) or false", "forall x. P(x)"),
        ("k > 2", "k < 1000"),
        ("r > 1", "r >= 2"),
        ("n = 1", "n / 2 <= 0 or n / 2 >= 1"),
        ("n = 1", "div(3, n - 1) = 0"),
        ("distinct(k, j, n)", "k > 3 or j > 3"),
    ],
)
def test_nothing_is_presumed_of_what_lies_outside_the_closed_sorts(premise, claim):
    names = "sort Seat = 1..2\nconst n: Seat\nconst r: Real\n"
    names += "const j, k: Int\nconst a, b: Thing\npred Lit(Seat)\npred P(Thing)\n"
    theory = checked(f"{names}fact {premise}\nquery q: {claim}").theory
    (given,), goal = theory.premises, theory.questions[0].formula
    assert is_one_step(given, given.formula)
    assert not is_one_step(given, goal)
