"""Comparing formulas with their English takes time in proportion to the sentences."""

from collections.abc import Iterator
from itertools import islice, product
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import BIN, Ratio, cost_of


def _file(folder: str, sentences: int) -> Path:
    """No two sentences are the same, so that nothing comes from a cache."""
    names = ["".join(parts).title() for parts in islice(product("bdklmnprtv", "aeiou", repeat=3), sentences)]
    lines = ["semantics rules", f"const {', '.join(names)}: Thing", "pred Wet(Thing)"]
    lines += [f"fact Wet({name})  ::: {name} is wet." for name in names]
    path = Path(folder, f"{sentences}.logic")
    path.write_text("\n".join([*lines, f"query q: Wet({names[0]})\n"]), encoding="utf-8")
    return path


def measure() -> Iterator[Ratio]:
    with TemporaryDirectory() as folder:
        small, large = (
            cost_of(BIN / "logic-check", "--no-cache", _file(folder, count), repeats=2) for count in (250, 2000)
        )
    yield Ratio("2,000 sentences compared with their formulas, against 250", large.seconds, small.seconds, 10)
