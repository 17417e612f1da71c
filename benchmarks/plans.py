"""A plan of 500 steps against one of 125. Linear growth gives 4, and quadratic 16."""

from collections.abc import Iterator
from functools import partial

from benchmarks.timing import Ratio, best_time
from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_engine.plans.tasks import plan_tasks
from logic_engine.runtime.budget import Budget
from logic_engine.runtime.settings import Settings
from logic_grammar.parser import parse_statement


def chain(size: int) -> list[str]:
    """Each step has a predicate and a rule of its own."""
    lines = ["const a: Thing", "fact f: P0(a)", f"query q: P{size}(a)", *(f"pred P{n}(Thing)" for n in range(size + 1))]
    lines += [f"rule r{n}: forall x. P{n - 1}(x) -> P{n}(x)" for n in range(1, size + 1)]
    lines += ["plan p for q", "  s1: P1(a) by f, r1"]
    return lines + [f"  s{n}: P{n}(a) by r{n} after s{n - 1}" for n in range(2, size + 1)]


def path(size: int) -> list[str]:
    """All steps share one predicate and one rule, and each also needs the first step."""
    lines = ["pred Open", "pred Reach(Thing)", "pred Road(Thing, Thing)", f"query q: Reach(c{size})"]
    lines += [f"const c{n}: Thing" for n in range(1, size + 1)]
    lines += ["fact f: Open and Reach(c1)", "rule r: forall x, y. Open and Reach(x) and Road(x, y) -> Reach(y)"]
    lines += [f"fact e{n}: Road(c{n - 1}, c{n})" for n in range(2, size + 1)]
    lines += ["plan p for q", "  s1: Open and Reach(c1) by f"]
    return lines + [f"  s{n}: Reach(c{n}) by r, e{n} after s{n - 1}" for n in range(2, size + 1)]


def waves(size: int, width: int = 5) -> list[str]:
    """Each step needs all five of the wave before it."""
    lines = [f"query q: {' and '.join(f'P{n}' for n in range(size - width, size))}"]
    steps = ["plan p for q"]
    for n in range(size):
        before = range(max(0, n - n % width - width), n - n % width)
        lines += [f"pred P{n}", f"rule r{n}: {' and '.join(f'P{m}' for m in before) or 'true'} -> P{n}"]
        steps.append(f"  s{n}: P{n} by r{n}" + (f" after {', '.join(f's{m}' for m in before)}" if before else ""))
    return lines + steps


def chain_with_gap(size: int) -> list[str]:
    return [line.removesuffix(f" after s{size // 2}") for line in chain(size)]


def _check(text: str, state: str) -> None:
    parse_statement.cache_clear()
    (task,) = plan_tasks(check(Source("plan.logic", text)), Settings(timeout=120))
    (trace,) = task.run(Budget.of(task.seconds)).traces
    if trace.state != state:
        raise AssertionError(trace.message)


def measure() -> Iterator[Ratio]:
    for semantics in ("rules", "classical"):
        for shape, state in ((chain, "holds"), (path, "holds"), (waves, "holds"), (chain_with_gap, "fails")):
            texts = ("\n".join([f"semantics {semantics}", *shape(size)]) for size in (500, 125))
            large, small = (best_time(partial(_check, text, state)) for text in texts)
            yield Ratio(f"plan of 500 steps / 125 steps: {shape.__name__}, {semantics}", large, small, 6)
