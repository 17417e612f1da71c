import json
import os
import pickle
from datetime import date
from fractions import Fraction
from pathlib import Path

import pytest

from logic_engine.analysis.cache import analyze_and_keep, cached_report
from logic_engine.evaluation.rows import EvaluationRow
from logic_engine.evidence.reports import Request
from logic_engine.runtime import plain_data
from logic_engine.runtime.settings import Settings
from logic_engine.runtime.worker import Worker
from support import ROOT, check_json

STORED = ROOT / "tests/promises/stored/files"


@pytest.fixture(scope="module")
def worker():
    with Worker() as worker:
        yield worker


@pytest.fixture
def kept(tmp_path, worker):
    """A request whose report is in the cache."""
    (tmp_path / "yes.logic").write_text("pred P\nfact P")
    (tmp_path / "no.logic").write_text("pred P\nfact not P")
    (tmp_path / "base.logic").symlink_to("yes.logic")
    (tmp_path / "main.logic").write_text('include "base.logic"\nquery q: P')
    request = Request(str(tmp_path / "main.logic"))
    assert analyze_and_keep(request, worker) == cached_report(request)
    return request


@pytest.mark.parametrize("name", ["main.logic", "yes.logic"])
def test_an_edit_is_seen_even_at_the_same_size_and_time(kept, tmp_path, name):
    file = tmp_path / name
    status = file.stat()
    file.write_text(file.read_text().replace("P", "Q"))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert cached_report(kept) is None


def test_a_link_that_leads_elsewhere_is_seen(kept, tmp_path):
    (tmp_path / "base.logic").unlink()
    assert cached_report(kept) is None
    (tmp_path / "base.logic").symlink_to("no.logic")
    assert cached_report(kept) is None


@pytest.mark.parametrize(
    "change", [{"timeout": 3}, {"solve": False}, {"engine": "z3"}, {"proofs": True}, {"cache": False}]
)
def test_other_settings_get_no_entry(kept, change):
    assert cached_report(Request(kept.path, Settings(**change))) is None


def test_another_engine_gets_no_entry(kept, monkeypatch):
    monkeypatch.setattr("logic_engine.analysis.cache._engine_stamp", lambda: b"another version")
    assert cached_report(kept) is None


def test_an_undecided_answer_is_not_kept(tmp_path, worker):
    file = tmp_path / "slow.logic"
    file.write_text(
        "semantics rules\nsort N = 1..1000000000\npred P(N)\npred Q\nrule forall n. P(n)\n"
        "query q: Q  # logic: ignore[undecided]"
    )
    request = Request(str(file), Settings(timeout=0.1))
    assert analyze_and_keep(request, worker).results[0].answer == "undecided"
    assert cached_report(request) is None


def test_a_damaged_or_unusable_cache_changes_no_answer(kept, monkeypatch):
    expected = check_json(kept.path, "--timeout", "9")
    entries = [path for path in Path(os.environ["LOGIC_CACHE_DIR"], "reports").rglob("*") if path.is_file()]
    assert len(entries) == 2
    for entry in entries:
        entry.write_bytes(entry.read_bytes().replace(b"true", b"fals")[:-20])
    assert check_json(kept.path, "--timeout", "9") == expected
    monkeypatch.setenv("LOGIC_CACHE_DIR", kept.path)
    assert check_json(kept.path, "--timeout", "9") == expected


@pytest.mark.parametrize("name", ["classical", "plans", "rules", "seating", "warnings"])
def test_every_kind_of_report_comes_back_as_it_was(name, worker):
    request = Request(str(STORED / f"{name}.logic"), Settings(proofs=True))
    report = analyze_and_keep(request, worker)
    # `==` passes over glosses, and takes `True` for 1.
    assert cached_report(request) == report
    assert plain_data.dumps(cached_report(request)) == plain_data.dumps(report)


@pytest.mark.parametrize(("size", "is_kept"), [(10, True), (150, False)])
def test_a_very_long_derivation_is_not_kept(size, is_kept, worker, tmp_path):
    last = f"n{size}"
    file = tmp_path / "counter.logic"
    file.write_text(
        f"semantics rules\nconst {', '.join(f'n{number}' for number in range(size + 1))}: Thing\n"
        "pred Next(Thing, Thing)\npred At(Thing, Thing)\nfact At(n0, n0)\n"
        + "".join(f"fact Next(n{number}, n{number + 1})\n" for number in range(size))
        + "rule forall x, y, z. At(x, y) and Next(y, z) -> At(x, z)\n"
        + f"rule forall x, y. At(x, {last}) and Next(x, y) -> At(y, n0)\nquery q: At({last}, {last})\n"
    )
    request = Request(str(file), Settings(timeout=60))
    assert analyze_and_keep(request, worker).is_repeatable
    assert (cached_report(request) is not None) == is_kept


def test_values_keep_their_types_and_what_is_shared_is_written_once():
    members = tuple(f"member{number}" for number in range(100))
    values = [{(True, 1, "1"): None}, range(2, 10**30), frozenset({1.5}), Fraction(1, 3), date(2024, 2, 29), "\udcff"]
    values.append(EvaluationRow(dataset="d", id="1", outcome="right", run={}))
    text = plain_data.dumps([values, members, members])
    assert repr(plain_data.loads(text)) == repr([values, members, members])
    assert text.count("member99") == 1


@pytest.mark.parametrize(
    "rows",
    [
        ["os:mkdir", "made", [0, 1]],
        ["logic_engine.runtime.files:write_text", "made", [0, 1, 1]],
        ["logic_engine.runtime.files:Path", "made", [0, 1]],
        ["logic_engine.runtime.worker:Worker", [0]],
        ["logic_engine.gone:Report", [0]],
        ["logic_grammar.text:Span", [0, 0]],
        ["builtins:tuple", [0, 1]],
        [],
        7,
    ],
)
def test_an_entry_can_make_nothing_but_records(rows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ValueError):
        plain_data.loads(json.dumps(rows))
    assert not any(tmp_path.iterdir())


def test_all_that_is_kept_is_json_and_a_pickle_in_its_place_is_not_run(kept, tmp_path):
    class Marks:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    expected = check_json(kept.path, "--timeout", "9")
    for entry in (path for path in Path(os.environ["LOGIC_CACHE_DIR"]).rglob("*") if path.is_file()):
        seal, payload = entry.read_bytes().split(b"\n")
        assert json.loads(payload)
        entry.write_bytes(seal + b"\n" + pickle.dumps(Marks()))
    assert check_json(kept.path, "--timeout", "9") == expected
    assert not (tmp_path / "ran").exists()
