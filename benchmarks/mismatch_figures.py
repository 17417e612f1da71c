"""`python -m benchmarks.mismatch_figures FOLDER` prints the figures of docs/reference/doubts.md in full.

FOLDER has Logic-LM's programs, as JSON files whose names start with the benchmark's and end with the model's.
"""

import argparse
import json
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.timing import BIN
from logic_checker.checker import check
from logic_engine.evaluation.downloads import pinned_named
from logic_engine.formats.records.reading import read_records
from logic_engine.mismatch.review import Review
from logic_engine.runtime.budget import Budget
from logic_engine.runtime.files import Workspace

_CODE = "english-mismatch"
_NO_ANSWER = (None, "undecided", "none", "ambiguous")
_SECONDS = 60


class _Program(NamedTuple):
    source: str
    # Neither, if it gives no answer.
    is_right: bool
    is_wrong: bool
    # The codes of its warnings and errors, with the signals in place of `english-mismatch`.
    other_codes: frozenset[str]
    signals: frozenset[str]

    @property
    def is_silent(self) -> bool:
        return not (self.other_codes or self.signals)


def _programs(source: Path) -> Iterator[_Program]:
    text = source.read_text(encoding="utf-8")
    labels = [record.expected for record in read_records(text, source.name)]
    # With its label, a file would get an `expect`, which gives a wrong answer away.
    unlabelled = [{**record, "id": str(number)} for number, record in enumerate(json.loads(text))]
    for record in unlabelled:
        del record["answer"]
    pinned = pinned_named(source.stem.partition("_")[0])
    with TemporaryDirectory() as folder:
        command = ["import", "-", "--out", folder, "--semantics", pinned.semantics if pinned else "classical"]
        subprocess.run(
            [BIN / "logic", *command], input=json.dumps(unlabelled).encode(), capture_output=True, check=True
        )
        report = subprocess.run([BIN / "logic-check", folder, "--format", "json"], capture_output=True, check=False)
        for file in json.loads(report.stdout)["files"]:
            result = file["results"][0] if file["results"] else {}
            answer = result.get("provisional") or result.get("answer")
            is_right = answer == labels[int(Path(file["path"]).stem)]
            codes = frozenset(each["code"] for each in file["diagnostics"] if each["severity"] in ("error", "warning"))
            signals = _signals(file["path"]) if _CODE in codes else frozenset()
            yield _Program(source.stem, is_right, not is_right and answer not in _NO_ANSWER, codes - {_CODE}, signals)


def _signals(path: str) -> frozenset[str]:
    review, budget = Review(check(Workspace().source(path))), Budget.of(_SECONDS)
    doubts = [*(review.doubt(pair, budget) for pair in review.pairs), *review.weighed_doubts(budget)]
    return frozenset(doubt.signal for doubt in doubts if doubt and not doubt.is_harmless)


def _outcomes(name: str, programs: Sequence[_Program]) -> list[object]:
    right, wrong = [each for each in programs if each.is_right], [each for each in programs if each.is_wrong]
    quiet, silent = (sum(each.is_silent for each in part) for part in (right, wrong))
    return [name, len(programs), len(right), quiet, len(wrong), sum(not each.other_codes for each in wrong), silent]


def _worth(signal: str, programs: Sequence[_Program]) -> list[object]:
    warned = [each for each in programs if signal in each.signals]
    caught = [each for each in warned if each.is_wrong]
    alone = sum(each.signals == {signal} and not each.other_codes for each in caught)
    return [signal, len(caught), alone, sum(each.is_right for each in warned)]


def _print(heads: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in (heads, ["---", *["---:"] * (len(heads) - 1)], *rows):
        print("|", " | ".join(map(str, row)), "|")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    if not (sources := sorted(parser.parse_args().folder.glob("*.json"))):
        parser.error("there is no JSON file in that folder")
    programs = [program for source in sources for program in _programs(source)]
    rows = [_outcomes(each.stem, [p for p in programs if p.source == each.stem]) for each in sources]
    heads = ("Programs", "All", "Right", "Right, no warning", "Wrong", "Silently wrong without the check", "With it")
    _print(heads, [*rows, _outcomes("All", programs)])
    signals = sorted({signal for program in programs for signal in program.signals})
    _print(("Evidence", "Wrong, caught", "By nothing else", "Right, warned"), [_worth(s, programs) for s in signals])


if __name__ == "__main__":
    main()
