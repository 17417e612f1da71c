"""Makes the Lark parser, and keeps its tables on disk: building them takes longer than checking most files.

They lie beside the bytecode, where every process finds them, or if that cannot be written, in a folder that is named.
They are kept as JSON. Lark's own cache is a pickle, which runs code when it is read.
"""

import hashlib
import json
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source
from io import BytesIO
from pathlib import Path
from typing import Any

import lark

from logic_grammar.builder import Builder

# Changes with the layout of the file.
_LAYOUT = 2
_OPTIONS: dict[str, Any] = {
    "parser": "lalr",
    "lexer": "basic",
    "start": ["statement", "aside"],
    "regex": True,
    "keep_all_tokens": True,
}


class _Tables:
    beside_bytecode = Path(cache_from_source(__file__)).with_suffix(".lalr")
    cache_folder: Callable[[str], Path] | None = None


def keep_tables_in(cache_folder: Callable[[str], Path]) -> None:
    """Allows the tables to be kept in `cache_folder("grammar")`, which is looked up only if it is needed."""
    _Tables.cache_folder = cache_folder


def _files(*, beside_bytecode: bool) -> Iterator[Path]:
    """The files in which the tables may be kept, the preferred one first."""
    if beside_bytecode:
        yield _Tables.beside_bytecode
    if _Tables.cache_folder:
        yield _Tables.cache_folder("grammar") / "tables"


@cache
def lark_parser() -> lark.Lark:
    grammar = Path(__file__).with_name("logic.lark").read_text(encoding="utf-8")
    for file in _files(beside_bytecode=True):
        if kept := _read(file, grammar):
            return kept
    built = lark.Lark(grammar, transformer=Builder(), **_OPTIONS)
    for file in _files(beside_bytecode=not sys.dont_write_bytecode):
        if _write(file, grammar, built):
            break
    return built


def _read(file: Path, grammar: str) -> lark.Lark | None:
    """The parser that is saved in `file`, or `None` if the file is missing, damaged or out of date."""
    with suppress(OSError):
        seal, _, payload = file.read_bytes().partition(b"\n")
        if seal == _seal(grammar, payload):
            saved = json.loads(payload)
            saved["data"]["options"]["transformer"] = Builder()
            # JSON has turned the numbers among the keys into text.
            table = saved["data"]["parser"]["parser"]
            saved["memo"], table["tokens"] = _by_number(saved["memo"]), _by_number(table["tokens"])
            table["states"] = {int(state): _by_number(moves) for state, moves in table["states"].items()}
            return lark.Lark.load(saved)
    return None


def _write(file: Path, grammar: str, parser: lark.Lark) -> bool:
    """Saves the parser's tables in `file`, and returns whether that worked."""
    parser.save(saved := BytesIO(), exclude_options=["transformer"])
    payload = json.dumps(pickle.loads(saved.getvalue()), separators=(",", ":")).encode()
    # Without the file a run is only slower, and one that is cut short fails its seal.
    with suppress(OSError):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.write_bytes(_seal(grammar, payload) + b"\n" + payload)
        return True
    return False


def _seal(grammar: str, payload: bytes) -> bytes:
    """A checksum that shows up tables that are damaged, or are of another grammar or another version of Lark."""
    return hashlib.sha256(ascii((_LAYOUT, lark.__version__, _OPTIONS, grammar)).encode() + payload).hexdigest().encode()


def _by_number(table: dict[str, Any]) -> dict[int, Any]:
    return dict(zip(map(int, table), table.values(), strict=True))
