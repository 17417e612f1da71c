"""Counting the 1,000 solutions of a small schedule, against a plain Z3 loop with blocking clauses. Both run in here."""

from collections.abc import Iterator

import z3

from benchmarks.timing import Ratio, best_time
from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_engine.answers.answering import Answerer
from logic_engine.evidence.results import plain_answer
from logic_engine.runtime.budget import Budget

# Ten ways to place each of three pairs.
_SCHEDULE = """\
sort Job = {wash, dry, cut, sew, pack, ship}
sort Slot = 1..5
func slot(Job): Slot
fact slot(wash) < slot(dry) and slot(cut) < slot(sew) and slot(pack) < slot(ship)
query q: solutions slot
"""


def _ours() -> None:
    theory = check(Source("schedule.logic", _SCHEDULE)).theory
    assert plain_answer(Answerer(theory).answer(theory.questions[0], Budget.of(600)).answer) == "1000"


def _plain() -> None:
    slots, solver, found = z3.Ints("wash dry cut sew pack ship"), z3.Solver(), 0
    solver.add(*(z3.And(slot >= 1, slot <= 5) for slot in slots))
    solver.add(*(first < second for first, second in zip(slots[::2], slots[1::2], strict=True)))
    while solver.check() == z3.sat:
        model, found = solver.model(), found + 1
        solver.add(z3.Or([slot != model[slot] for slot in slots]))
    assert found == 1000


def measure() -> Iterator[Ratio]:
    yield Ratio("1,000 solutions of a schedule / a plain Z3 loop", best_time(_ours), best_time(_plain), 3)
