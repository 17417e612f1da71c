"""A check of Z3's ends with its budget, and leaves the solver fit for the next."""

import time
from itertools import combinations

import pytest
import z3

from logic_engine.provers.smt.checks import is_satisfiable
from logic_engine.runtime.budget import OUT_OF_TIME, UNLIMITED, Budget, GaveUpError


@pytest.mark.parametrize("by_the_clock", [False, True])
def test_a_hopeless_check_is_interrupted_and_the_next_is_not(by_the_clock):
    solver, crowded = z3.SimpleSolver(), z3.Bool("crowded")
    pigeons = [[z3.Bool(f"pigeon{pigeon}in{hole}") for hole in range(15)] for pigeon in range(16)]
    solver.add(*(z3.Implies(crowded, z3.Or(holes)) for holes in pigeons))
    solver.add(*(z3.Not(z3.And(pair)) for hole in zip(*pigeons, strict=True) for pair in combinations(hole, 2)))
    budget = Budget.of(1e6, deadline=time.monotonic() + 0.05) if by_the_clock else Budget.of(0.05)
    with pytest.raises(GaveUpError, match=OUT_OF_TIME):
        is_satisfiable(solver, budget, [crowded.ast])
    assert is_satisfiable(solver, UNLIMITED)
