"""Empty, wrongly encoded and oversized input is refused in one line, under a cap on memory and processor time."""

import os
import shlex
import subprocess
import sys

import pytest

from support import BIN

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="caps memory with `ulimit -v`")

GOOD = "pred Rain\nquery q: Rain\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("refusals")
    contents = {
        "good": GOOD.encode(),
        "empty": b"",
        "utf16": GOOD.encode("utf-16"),
        "latin1": "id,Rain\nZoë,yes\n".encode("latin-1"),
        "blank": b"\n" * 20_000,
        "line.csv": b"," * 2_000_000,
        "huge": b"",
    }
    for name, data in contents.items():
        (folder / name).write_bytes(data)
    os.truncate(folder / "huge", 2**30)
    return folder


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("logic run empty --cases latin1", "empty: there is no query"),
        ("logic run good --cases empty", "empty: The table is empty"),
        ("logic run good --cases blank", "blank: The table's first 10,000 lines are empty"),
        ("logic run good --cases huge", "huge: The file has 1,073,741,824 bytes"),
        ("logic run good --cases line.csv", "line.csv: Line 1 is longer than the limit"),
        ("logic run good --cases - < /dev/zero", "<stdin>: The input is longer than the limit of 536,870,912"),
        ("logic import line.csv --out out", "line.csv: Line 1 is longer than the limit"),
        ("logic diff empty empty", "empty: The file is empty"),
        ("logic diff good utf16", "utf16: The file is not UTF-8"),
        ("logic diff - good < /dev/zero", "<stdin>: The input is longer than the limit of 16,777,216"),
        ("logic diff - good <&-", "<stdin>: Standard input is closed"),
        ("logic diff <(cat good) good", "this is a pipe"),
        ("logic vary empty --out out", "empty: there is no query"),
        ("logic vary - --out out < utf16", "<stdin>: The file is not UTF-8"),
        ("logic export huge --format jsonl", "huge: The file has 1,073,741,824 bytes"),
        ("logic solve empty --html page.html", "empty: The file is empty"),
        ("logic grade good --reasoning empty", "empty"),
        ("logic grade good --reasoning latin1", "latin1: The file is not UTF-8"),
        ("logic grade good --reasoning - < /dev/zero", "<stdin>: The input is longer than the limit"),
        ("logic mcp < /dev/zero", "a message is longer than the limit"),
    ],
)
def test_bad_input_is_refused_with_its_place_and_cause(folder, command, cause):
    before = set(folder.iterdir())
    capped = f"ulimit -v 1500000 -t 20; {shlex.quote(str(BIN))}/{command}"
    done = subprocess.run(["bash", "-c", capped], cwd=folder, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode in (1, 2)
    assert cause in done.stderr.partition("\n")[0], done.stderr
    assert (done.stdout, set(folder.iterdir())) == ("", before)
