"""Keeps reports between runs. One is served only while all that shaped it is unchanged."""

import hashlib
import os
import time
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from logic_checker.includes import LoadError
from logic_engine.analysis.reports import analyze
from logic_engine.evidence.reports import Report, Request
from logic_engine.runtime import plain_data
from logic_engine.runtime.files import cache_folder, identity
from logic_engine.runtime.plain_data import OWN_PACKAGES
from logic_engine.runtime.pool import WorkerPool
from logic_engine.runtime.settings import Settings
from logic_engine.runtime.version import __version__
from logic_engine.runtime.worker import Worker

_KEPT_SECONDS = 30 * 86_400
# To write a derivation takes as long as to find it, and to read it is little quicker.
_LONGEST_DERIVATION = 20_000


def cached_report(request: Request) -> Report | None:
    if not request.settings.cache:
        return None
    try:
        seal, _, payload = _entry(request).read_bytes().partition(b"\n")
        # The seal covers the engine too, so nothing that is damaged or from other code is read.
        report = plain_data.loads(payload) if seal == _seal(payload) else None
        if isinstance(report, Report) and _is_current(report, request):
            return replace(report, path=request.path)
        return None
    except (OSError, ValueError, LoadError):
        return None


def analyze_and_keep(request: Request, workers: Worker | WorkerPool) -> Report:
    report = analyze(request, workers)
    if request.settings.cache and _is_worth_keeping(report):
        # Without a cache a run is only slower, and an entry that is cut short fails its seal.
        with suppress(OSError, ValueError, RecursionError):
            entry, payload = _entry(request), plain_data.dumps(report).encode()
            entry.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            entry.write_bytes(_seal(payload) + b"\n" + payload)
            _drop_old_entries(entry.parent)
    return report


def _is_worth_keeping(report: Report) -> bool:
    lengths = (len(attempt.derivation or ()) for result in report.results for attempt in result.attempts)
    is_brief = max(lengths, default=0) <= _LONGEST_DERIVATION
    return is_brief and report.is_repeatable and None not in report.includes.values()


def _is_current(report: Report, request: Request) -> bool:
    workspace = request.workspace
    now = [workspace.source(request.path), *(workspace.include(*link) for link in report.includes)]
    then = [next(iter(report.sources)), *report.includes.values()]
    return now == [report.sources.get(path or "") for path in then]


def _entry(request: Request) -> Path:
    """The path of a request's entry. It depends on the file's path and the settings, so an edit adds no entry."""
    settings = replace(request.settings, jobs=1, strict=False, format=Settings.format)
    name = hashlib.sha256(ascii((identity(request.path), settings, request.only)).encode()).hexdigest()
    return cache_folder("reports") / name[0] / name


def _seal(payload: bytes) -> bytes:
    return hashlib.sha256(_engine_stamp() + payload).hexdigest().encode()


@cache
def _engine_stamp() -> bytes:
    """A hash of the version, and of the times and sizes of Z3's and our files, which a checkout changes alone."""
    origins = {name: Path(spec.origin) for name in (*OWN_PACKAGES, "z3") if (spec := find_spec(name)) and spec.origin}
    # Plain strings, since making a `Path` of each file would take longer than asking for its status.
    files = [str(origins["z3"])]
    for name in OWN_PACKAGES:
        for folder, subfolders, names in os.walk(origins[name].parent):
            subfolders[:] = [each for each in subfolders if each != "__pycache__"]
            files += [folder + os.sep + each for each in names]
    stamps = sorted((file, (status := os.stat(file)).st_mtime_ns, status.st_size) for file in files)  # noqa: PTH116
    return hashlib.sha256(ascii((__version__, stamps)).encode()).digest()


@cache
def _drop_old_entries(folder: Path) -> None:
    """Deletes a folder's old entries, once a run. Files that were moved or removed leave entries behind."""
    for entry in os.scandir(folder):
        if entry.stat().st_mtime < time.time() - _KEPT_SECONDS:
            Path(entry).unlink(missing_ok=True)
