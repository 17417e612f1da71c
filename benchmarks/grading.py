"""Grading an argument of 300 steps against one of 30. Linear growth gives 10, and quadratic 100."""

import time
from collections.abc import Callable, Iterator
from itertools import islice, pairwise, product

from benchmarks.timing import Ratio
from logic_checker.diagnostics import Source
from logic_checker.includes import no_includes
from logic_engine.grading.grade import judged_argument, read_reasoning
from logic_grammar.parser import parse_statement

# From the number of steps to a problem's lines and an argument's sentences.
Shape = Callable[[int], tuple[list[str], list[str]]]


def _words(count: int) -> list[str]:
    return ["".join(letters) + "ic" for letters in islice(product("bdfgklmt", "aeiou", "lmnr", "bdgt"), count)]


def chain(size: int) -> tuple[list[str], list[str]]:
    """Each step has a predicate and a rule of its own."""
    first, *_, last = words = _words(size + 1)
    lines = ["const ann: Thing", f"fact f: {first}(ann)", f"query q: {last}(ann)"]
    lines += [f"pred {word}(Thing)  ::: {{1}} is {word}" for word in words]
    lines += [f"rule r{n}: forall x. {a}(x) -> {b}(x)" for n, (a, b) in enumerate(pairwise(words))]
    return lines, [f"Ann is {a}, so Ann is {b}." for a, b in pairwise(words)]


def path(size: int) -> tuple[list[str], list[str]]:
    """All steps share one predicate and one rule, and each needs a fact as well."""
    first, *_, last = names = _words(size + 1)
    lines = [f"const {', '.join(names)}: Thing", "pred Warned(Thing)  ::: {1} is warned"]
    lines += ["pred Calls(Thing, Thing)  ::: {1} calls {2}", f"fact f: Warned({first})", f"query q: Warned({last})"]
    lines += ["rule r: forall x, y. Warned(x) and Calls(x, y) -> Warned(y)"]
    lines += [f"fact Calls({a}, {b})" for a, b in pairwise(names)]
    return lines, [f"So {name.title()} is warned." for name in names[1:]]


def _seconds(shape: Shape, size: int, semantics: str) -> float:
    """The processor time of the two stages that `logic grade` gives to a worker."""
    lines, sentences = shape(size)
    source = Source("argument.logic", "\n".join([f"semantics {semantics}", *lines]))
    parse_statement.cache_clear()
    started = time.process_time()
    argument = read_reasoning(source, no_includes, "q", "\n".join(sentences))
    grade = judged_argument(source, no_includes, "q", argument, 60, 600).grade
    if grade.verdict != "sound":
        raise AssertionError(grade.message)
    return time.process_time() - started


def measure() -> Iterator[Ratio]:
    for semantics, shape in product(("classical", "rules"), (chain, path)):
        small, large = (min(_seconds(shape, size, semantics) for _ in range(2)) for size in (30, 300))
        yield Ratio(f"grading 300 steps / 30 steps: {shape.__name__}, {semantics}", large, small, 15)
