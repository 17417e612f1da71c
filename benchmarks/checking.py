"""`logic-check` as a whole: starting, many small files, two cores, the cache, and growth."""

import random
import sys
from collections.abc import Iterator
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory

from benchmarks.timing import BIN, Cost, Ratio, cost_of, cost_of_check
from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_engine.formats.export import exported, smtlib_text

# The Z3 of the same package, in one process, as a Python user would drive it.
_Z3_ALONE = """
import pathlib, sys, z3
context = z3.main_ctx().ref()
for file in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    output = z3.Z3_eval_smtlib2_string(context, "(reset)" + file.read_text())
    assert output.count("sat") == 2, output
"""
_THROUGH_THE_API = """
import logiclang, pathlib, sys
texts = [file.read_text() for file in pathlib.Path(sys.argv[1]).iterdir()]
assert all(report.results for report in logiclang.check_texts(texts, jobs=1))
"""


def _problem(seed: int) -> str:
    """Three individuals, eight properties, six facts and eight rules."""
    generator = random.Random(seed)
    names = [f"{letter}{seed}" for letter in "PQRSTUVW"]

    def rule() -> str:
        first, second, third = generator.sample(names, 3)
        return f"forall x. {first}(x) and {second}(x) -> {generator.choice(['', '', 'not '])}{third}(x)"

    lines = ["const a, b, c: Thing", *(f"pred {name}(Thing)" for name in names)]
    lines += [f"fact f{number}: {generator.choice(names)}({generator.choice('abc')})" for number in range(6)]
    lines += [f"rule r{number}: {rule()}" for number in range(8)]
    return "\n".join([*lines, f"query q: {generator.choice(names)}(a)\n"])


def _problems(folder: Path, count: int) -> Path:
    folder.mkdir()
    for seed in range(count):
        (folder / f"p{seed}.logic").write_text(_problem(seed))
    return folder


def _long_file(path: Path, statements: int) -> Path:
    count = statements // 3
    lines = [f"pred P{number}(Thing)\nfact f{number}: P{number}(a)" for number in range(count)]
    lines += [f"rule r{number}: forall x. P{number}(x) -> P{(number + 1) % count}(x)" for number in range(count)]
    path.write_text("\n".join(["const a: Thing", *lines, "query q: P1(a)\n  expect true\n"]))
    return path


def _growth(what: str, small: Cost, large: Cost) -> Iterator[Ratio]:
    yield Ratio(f"Ten times the {what}: time", large.seconds, small.seconds, 12)
    yield Ratio(f"Ten times the {what}: memory", large.megabytes, small.megabytes, 12, "MB")


def _exports(problems: Path, folder: Path) -> Path:
    folder.mkdir()
    for file in problems.iterdir():
        theory = check(Source(file.name, file.read_text())).theory
        (folder / f"{file.stem}.smt2").write_text(smtlib_text(exported(theory)))
    return folder


def measure() -> Iterator[Ratio]:
    with TemporaryDirectory() as temporary:
        work = Path(temporary)
        cache = work / "cache"
        hundred, thousand = _problems(work / "100", 100), _problems(work / "1000", 1000)

        one_file = cost_of_check(cache, hundred / "p1.logic", repeats=10)
        imports = cost_of(sys.executable, "-c", "import lark, z3", repeats=10)
        yield Ratio("One small file / importing lark and z3", one_file.seconds, imports.seconds, 2.5)

        one_job = cost_of_check(cache, thousand, "--jobs", "1", repeats=1)
        exports = _exports(thousand, work / "smtlib")
        z3_alone = cost_of(sys.executable, "-c", _Z3_ALONE, exports, repeats=1)
        yield Ratio("1,000 files, one job / one Z3 process on their exports", one_job.seconds, z3_alone.seconds, 2)
        api = cost_of(sys.executable, "-c", _THROUGH_THE_API, thousand, repeats=1).processor_seconds
        yield Ratio("1,000 texts through check_texts / the same, processor time", api, z3_alone.processor_seconds, 0.7)
        commands = cost_of("find", *sorted(exports.iterdir())[:50], "-exec", BIN / "z3", "{}", ";", repeats=1)
        yield Ratio("A file among those / the z3 command on one", one_job.seconds / 1000, commands.seconds / 50, 0.5)

        two_jobs = cost_of_check(cache, thousand, "--jobs", "2", repeats=1)
        yield Ratio("1,000 files, two jobs / one job", two_jobs.seconds, one_job.seconds, 1 / 1.7)
        # Two virtual cores may be far from twice one. Two commands that share nothing show what they can do.
        halves = '"$0" "$1" --jobs 1 --shard 1/2 & "$0" "$1" --jobs 1 --shard 2/2; wait'
        rmtree(cache / "reports")
        apart = cost_of(
            "sh", "-c", halves, BIN / "logic-check", thousand, repeats=1, env={"LOGIC_CACHE_DIR": str(cache)}
        )
        yield Ratio("1,000 files, two jobs / two commands on half each", two_jobs.seconds, apart.seconds, 1.1)
        again = cost_of(BIN / "logic-check", thousand, "--jobs", "2", env={"LOGIC_CACHE_DIR": str(cache)})
        yield Ratio("1,000 unchanged files, second run / first", again.seconds, two_jobs.seconds, 1 / 5)

        yield from _growth("files", cost_of_check(cache, hundred, "--jobs", "1", repeats=1), one_job)
        sizes = (cost_of_check(cache, _long_file(work / "long.logic", size), repeats=1) for size in (3_000, 30_000))
        yield from _growth("statements", *sizes)
