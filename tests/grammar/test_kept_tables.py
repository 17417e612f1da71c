import json
import os
import pickle
import sys
from pathlib import Path

import pytest

from logic_engine.analysis.job import work
from logic_engine.evidence.reports import Request
from logic_engine.runtime.settings import Settings
from logic_grammar import tables
from logic_grammar.document import parse
from logic_grammar.parser import parse_with_lark
from support import ROOT

STORED = sorted((ROOT / "tests/promises/stored/files").glob("*.logic"))


@pytest.fixture
def beside_bytecode(tmp_path, monkeypatch):
    """As in a new installation, which has no tables yet."""
    monkeypatch.setattr(tables._Tables, "beside_bytecode", file := tmp_path / "__pycache__/tables")
    monkeypatch.setattr(tables._Tables, "cache_folder", None)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    yield file
    tables.lark_parser.cache_clear()


def parser_of_a_new_process():
    tables.lark_parser.cache_clear()
    return tables.lark_parser()


def statements():
    """Straight from Lark, since `parse` remembers what it has seen."""
    blocks = [block for file in STORED for block in parse(file.read_text(encoding="utf-8")).blocks]
    return [parse_with_lark(block.text) for block in blocks if block.statement]


def test_kept_tables_parse_like_new_ones(beside_bytecode):
    parser_of_a_new_process()
    built, written = statements(), beside_bytecode.stat().st_mtime_ns
    parser_of_a_new_process()
    assert built and statements() == built
    assert beside_bytecode.stat().st_mtime_ns == written


def test_damaged_tables_are_made_again_and_a_pickle_is_not_run(beside_bytecode, tmp_path):
    class Marks:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    parser_of_a_new_process()
    seal, payload = beside_bytecode.read_bytes().split(b"\n")
    for damaged in (payload[:-20], pickle.dumps(Marks())):
        beside_bytecode.write_bytes(seal + b"\n" + damaged)
        parser_of_a_new_process()
        assert json.loads(beside_bytecode.read_bytes().split(b"\n")[1])
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("obstacle", ["read-only", "no bytecode"])
def test_they_go_to_the_cache_if_they_cannot_lie_beside_the_bytecode(beside_bytecode, monkeypatch, obstacle):
    if obstacle == "read-only":
        beside_bytecode.parent.touch()
    else:
        monkeypatch.setattr(sys, "dont_write_bytecode", True)
    in_cache = Path(os.environ["LOGIC_CACHE_DIR"], "grammar/tables")
    for cache in (False, True):
        next(work(Request(str(STORED[0]), Settings(cache=cache))))
        parser_of_a_new_process()
        assert (in_cache.exists(), beside_bytecode.exists()) == (cache, False)
    written = in_cache.stat().st_mtime_ns
    parser_of_a_new_process()
    assert in_cache.stat().st_mtime_ns == written
