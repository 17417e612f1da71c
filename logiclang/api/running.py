"""What every function of the API runs an operation with: a session, settings, a workspace and sound arguments."""

import atexit
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from logiclang.api.models import Model, engine_model

if TYPE_CHECKING:
    from logic_engine.evidence.reports import Request
    from logic_engine.operations.session import Session
    from logic_engine.runtime.files import Workspace
    from logic_engine.runtime.pool import WorkerPool
    from logic_engine.runtime.settings import Settings


def open_session(model: Model | None = None) -> "Session":
    from logic_engine.operations.session import Session

    return Session(_kept_workers(), None if model is None else engine_model(model))


@contextmanager
def naming_first_error() -> Iterator[None]:
    """For an operation that refuses a file with errors."""
    from logic_engine.operations.converting import FaultyFileError
    from logic_engine.runtime.errors import LogicError

    try:
        yield
    except FaultyFileError as error:
        first = error.report.diagnostics[0]
        raise LogicError(f"{error} Line {first.place.start.line}: {first.message}") from None


def settings_with(timeout: float, *, solve: bool = True, proofs: bool = False, jobs: int | None = None) -> "Settings":
    from logic_engine.runtime.settings import Settings

    if not 0 < timeout <= 86_400:
        raise ValueError("timeout is a number of seconds above 0, at most 86400")
    require_count("jobs", jobs)
    return Settings(timeout=timeout, solve=solve, proofs=proofs, jobs=jobs or Settings.jobs)


def require_count(name: str, value: object, least: int = 1) -> None:
    """`None` stands for the default."""
    if value is not None and not (isinstance(value, int) and value >= least):
        raise ValueError(f"{name} is a whole number, {least} or more, not {value!r}")


def require_one_of(name: str, value: object, choices: Collection[object]) -> None:
    if value not in choices:
        raise ValueError(f"{name} is one of {', '.join(map(repr, choices))}, not {value!r}")


def require_semantics(name: str | None) -> None:
    from logic_checker.semantics import SEMANTICS

    require_one_of("semantics", name, (*SEMANTICS, None))


def workspace_with(path: str | os.PathLike[str], text: str | None = None) -> tuple[str, "Workspace"]:
    """The full path, since a kept worker may have started in another folder, and files in which it holds `text`."""
    from logic_engine.runtime.files import Workspace, identity

    known_as = identity(os.fspath(path))
    return known_as, Workspace({} if text is None else {known_as: text.removeprefix("\ufeff")})


def requests_at(path: str | os.PathLike[str], settings: "Settings") -> list["Request"]:
    """For a file, or for each one in a folder."""
    from logic_engine.evidence.reports import Request
    from logic_engine.runtime.discovery import find_files

    return [Request(file, settings) for file in find_files([os.fspath(path)])]


@cache
def _kept_workers() -> "WorkerPool":
    """One for each thread that calls at once, kept since starting one takes far longer than most checks do."""
    from logic_engine.runtime.pool import WorkerPool

    pool = WorkerPool(None)
    atexit.register(pool.end_idle)
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=pool.end_idle)
    return pool
