"""How long the real server takes over a keystroke and over opening a file, and its memory over many edits."""

import json
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles
from typing import Any

from benchmarks.timing import Ratio

_HARD = """\
sort Pigeon = 1..30
sort Hole = 1..29
pred In(Pigeon, Hole)
query hard: (forall p: Pigeon. exists h: Hole. In(p, h)) and (forall p, r, h. In(p, h) and In(r, h) -> p = r)
"""
# A line, a column and the key.
_Keystroke = tuple[int, int, str]


def _theory(lines: int) -> list[str]:
    """A tenth declarations, then facts and rules with their English, and a query in every hundred lines."""
    size = lines // 20
    text = ["sort Person", *(f"const person{n}: Person" for n in range(size))]
    text += [f"pred Trait{n}(Person)  ::: {{1}} has trait {n}" for n in range(size)]
    for n in range(len(text), lines):
        a, b, c = n % size, n * 7 // 3 % size, (n * 11 // 5 + 1) % size
        if n % 100 == 0:
            text.append(f"query q{n}: Trait{a}(person{b})")
        elif n % 2 or c in (a, b):
            text.append(f"fact f{n}: Trait{b}(person{c})  ::: Person {c} has trait {b}.")
        else:
            text.append(f"rule r{n}: forall x. Trait{a}(x) and Trait{b}(x) -> Trait{c}(x)")
    return text


def _rule_set(lines: int) -> list[str]:
    """The same under `semantics closed`, with negations, `overrides`, defaults and tables among its rules."""
    text, size = ["semantics closed", "func fee(Person): Int", *_theory(lines)], lines // 20
    for n, line in enumerate(text):
        if line.startswith("rule"):
            a, b, c = (f"Trait{each}(x)" for each in sorted(random.Random(n).sample(range(size), 3)))
            text[n] = f"rule r{n}: forall x. {a} and not {b} -> {c}"
            if n % 20 == 0:
                text[n] += f"\nrule e{n} overrides r{n}: forall x. {b} -> not {c}"
            elif n % 100 == 6:
                text[n] = f"default d{n}: forall x. {a} -> fee(x) = {n}"
            elif n % 100 == 8:
                text[n] = f"table t{n} for x: Person\n  | {a} || fee(x) |\n  | true || {n} |\n  | false || 0 |"
    return text


class _Editor:
    """As little of a client as can be, so that the time is the server's."""

    def __init__(self, file: Path, **options: object) -> None:
        command = [sys.executable, "-m", "logic_server"]
        self._server = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._send("initialize", {"capabilities": {}, "processId": None, "initializationOptions": options}, id=0)
        self._send("initialized", {})
        self.open(file)
        self.await_diagnostics()

    def __enter__(self) -> "_Editor":
        return self

    def __exit__(self, *_: object) -> None:
        self._server.communicate()

    def _send(self, method: str, params: object, **more: object) -> None:
        assert self._server.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self._server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._server.stdin.flush()

    def _receive(self) -> Any:
        assert self._server.stdout
        headers = dict(line.split(b": ") for line in iter(self._server.stdout.readline, b"\r\n"))
        return json.loads(self._server.stdout.read(int(headers[b"Content-Length"])))

    def open(self, file: Path) -> None:
        self._uri, self._version = file.as_uri(), 0
        document = {"uri": self._uri, "languageId": "logic", "version": 0, "text": file.read_text()}
        self._send("textDocument/didOpen", {"textDocument": document})

    def await_diagnostics(self) -> list[Any]:
        while True:
            params = self._receive().get("params", {})
            if (params.get("uri"), params.get("version")) == (self._uri, self._version):
                return list(params["diagnostics"])

    def check_cold(self, file: Path) -> float:
        """The seconds from opening a file, which must have no error, until its diagnostics."""
        started = time.perf_counter()
        self.open(file)
        if errors := [each for each in self.await_diagnostics() if each["severity"] == 1]:
            raise RuntimeError(errors[0]["message"])
        return time.perf_counter() - started

    def hover(self, file: Path, line: int, column: int) -> None:
        where = {"textDocument": {"uri": file.as_uri()}, "position": {"line": line, "character": column}}
        self._send("textDocument/hover", where, id=1)
        while (reply := self._receive()).get("id") != 1:
            assert reply.get("params", {}).get("uri") != self._uri, "The request waited for the whole check."
        assert reply["result"]

    def type(self, line: int, start: int, end: int, text: str) -> float:
        """The seconds until the diagnostics of the new text."""
        self._version += 1
        where = {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}
        document = {"uri": self._uri, "version": self._version}
        started = time.perf_counter()
        self._send(
            "textDocument/didChange", {"textDocument": document, "contentChanges": [{"range": where, "text": text}]}
        )
        self.await_diagnostics()
        return time.perf_counter() - started

    def megabytes(self) -> float:
        return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(self._server.pid)])) / 1024


def _p95(timings: list[float]) -> float:
    return quantiles(timings, n=20)[-1]


def _typing(line: int, texts: list[str]) -> list[_Keystroke]:
    return [(line, max(column, 0), key) for text in texts for column, key in enumerate("\n" + text, -1)]


def _ratios(name: str, timings: list[float], cold: float) -> Iterator[Ratio]:
    yield Ratio(f"keystroke {name}, median / a cold check", median(timings), cold, 0.03)
    yield Ratio(f"keystroke {name}, 95th percentile / a cold check", _p95(timings), cold, 0.06)


def _keystrokes(large: Path, small: Path) -> Iterator[Ratio]:
    """Each server has already opened a small file, so its start is no part of the cold check."""
    small.write_text("\n".join(_theory(100)) + "\n")
    rules = [f"rule new{n}: forall x. Trait{n}(x) -> Trait{n + 50}(x)" for n in range(10, 13)]
    names = [f"pred {name}(Person)  ::: {{1}} is so" for name in ("Tall", "Brave", "Quiet")]
    for lines, typed in (
        (_theory(10_000), {"in a rule": (5_000, rules), "in a declaration": (700, names)}),
        (_rule_set(10_000), {"among closed predicates and exceptions": (1_010, rules)}),
    ):
        large.write_text("\n".join(lines) + "\n")
        with _Editor(small, solve=False) as editor:
            cold = editor.check_cold(large)
            for name, (line, texts) in typed.items():
                timings = [editor.type(line, column, column, key) for line, column, key in _typing(line, texts)]
                yield from _ratios(name, timings, cold)
    large.write_text(_HARD + "\n".join(_theory(10_000)) + "\n")
    with _Editor(small, timeout=600) as editor:
        cold, timings = editor.check_cold(large), []
        # The pauses differ, so that keystrokes meet the worker as it loads, as it checks and as it searches.
        for pause in (2.5, 0.1, 0.3, 0.5, 0.8) * 4:
            time.sleep(pause)
            timings.append(editor.type(5_000, 5, 5, "n"))
        yield from _ratios("while solving", timings, cold)


def _opening(large: Path, small: Path) -> Iterator[Ratio]:
    """Each figure is of the middle one of three runs, and counts from when the editor starts to send the file."""
    large.write_text("\n".join(_theory(10_000)) + "\n")
    small.write_text("\n".join(_theory(100)) + "\n")
    for name, place in {"another file": (small, 51, 12), "that file": (large, 5_001, 14)}.items():
        runs = []
        for _ in range(3):
            with _Editor(small, solve=False) as editor:
                started = time.perf_counter()
                editor.open(large)
                editor.hover(*place)
                waited = time.perf_counter() - started
                editor.await_diagnostics()
                runs.append((waited, time.perf_counter() - started))
        waited, whole = sorted(runs, key=lambda run: run[0] / run[1])[1]
        yield Ratio(f"hover in {name} while 10,000 lines are opened / opening them", waited, whole, 0.1)


def _memory(file: Path) -> Iterator[Ratio]:
    file.write_text("\n".join(_theory(200)) + "\n\n")
    with _Editor(file) as editor:
        sizes = []
        for n in range(1, 8_001):
            # No two texts are alike, and some are solved.
            editor.type(200, 0, 99, f"fact edit{n}: Trait1(person{n % 11})")
            if n % 400 == 0:
                time.sleep(0.3)
            if n in (3_000, 8_000):
                sizes.append(editor.megabytes())
    yield Ratio("server's memory after 8,000 edits / after 3,000", sizes[1], sizes[0], 1.03, "MB")


def measure() -> Iterator[Ratio]:
    with tempfile.TemporaryDirectory() as folder:
        large, small = Path(folder, "large.logic"), Path(folder, "small.logic")
        yield from _keystrokes(large, small)
        yield from _opening(large, small)
        yield from _memory(small)
