"""Settings: from flags, then `LOGIC_*` variables, then `logic.toml` or `[tool.logic]` in `pyproject.toml`."""

import logging
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any

from logic_checker.diagnostics import listed, nearest
from logic_engine.runtime.errors import UsageError

FORMATS = ("text", "json", "compact", "github", "sarif", "junit")
ENGINES = ("auto", "resolution", "z3")
# A cloned problem set must not be able to send the user's key elsewhere, or to spend it.
_NEVER_FROM_A_FILE = ("base_url", "api_key", "model", "prompts")


def parse_seconds(text: str) -> float:
    try:
        if 0 < (value := float(text)) <= 86_400:
            return value
    except ValueError:
        pass
    raise ValueError("a number of seconds above 0, at most 86400")


def parse_count(text: str) -> int:
    if text.isdecimal() and int(text) > 0:
        return int(text)
    raise ValueError("a whole number above 0")


def parse_switch(text: str) -> bool:
    if text.lower() in ("true", "1", "false", "0"):
        return text.lower() in ("true", "1")
    raise ValueError("`true` or `false`")


def _one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text in choices:
            return text
        raise ValueError(listed(choices, "or"))

    return parse


@dataclass(frozen=True)
class Settings:
    """Each field's `parse` reads it from text, and raises `ValueError` with what it expects."""

    timeout: float = field(default=10.0, metadata={"parse": parse_seconds})
    solve: bool = field(default=True, metadata={"parse": parse_switch})
    strict: bool = field(default=False, metadata={"parse": parse_switch})
    jobs: int = field(default=os.cpu_count() or 1, metadata={"parse": parse_count})
    format: str = field(default="text", metadata={"parse": _one_of(*FORMATS)})
    engine: str = field(default="auto", metadata={"parse": _one_of(*ENGINES)})
    proofs: bool = field(default=False, metadata={"parse": parse_switch})
    cache: bool = field(default=True, metadata={"parse": parse_switch})
    audit: bool = field(default=False, metadata={"parse": parse_switch})


def load_settings(
    folder: Path, flags: Mapping[str, object] | None = None, may_read: Callable[[Path], bool] = lambda _: True
) -> Settings:
    """The settings for files in `folder`. A flag of `None` was not given, and other keys are passed over."""
    parsers = {setting.name: setting.metadata["parse"] for setting in fields(Settings)}
    file, table = _nearest_table(folder, may_read)
    stated: dict[str, tuple[str, object]] = {}
    for key, value in table.items():
        name = key.replace("-", "_")
        if name in _NEVER_FROM_A_FILE:
            _warn_once(f"{file}: `{key}` is ignored: it is never taken from a file.")
        elif name in parsers:
            stated[name] = f"{file}: `{key}`", value
        else:
            hint = f"Did you mean `{meant}`?" if (meant := nearest(name, parsers)) else f"There are {listed(parsers)}."
            raise UsageError(f"{file}: there is no setting `{key}`. {hint}")
    return Settings(**parsed_values(parsers, flags, stated))


@cache
def _warn_once(message: str) -> None:
    logging.getLogger(__name__).warning("%s", message)


def parsed_values(
    parsers: Mapping[str, Callable[[str], Any]],
    flags: Mapping[str, object] | None,
    from_file: Mapping[str, tuple[str, object]] | None = None,
) -> dict[str, Any]:
    """Each value that is stated: by a flag, a variable or `from_file`, which has each one's origin and value."""
    stated = dict(from_file or {})
    for name in parsers:
        if text := os.environ.get(variable := f"LOGIC_{name.upper()}"):
            stated[name] = variable, text
        if flags and flags.get(name) is not None:
            stated[name] = f"--{name.replace('_', '-')}", flags[name]
    values = {}
    for name, (origin, value) in stated.items():
        try:
            values[name] = parsers[name](str(value))
        except ValueError as error:
            raise UsageError(f"{origin}: expected {error}, found `{value}`.") from None
    return values


def _nearest_table(folder: Path, may_read: Callable[[Path], bool]) -> tuple[Path | None, dict[str, Any]]:
    folder = folder.absolute()
    for file in (parent / name for parent in (folder, *folder.parents) for name in ("logic.toml", "pyproject.toml")):
        if not (may_read(file) and os.path.isfile(file)):  # noqa: PTH113 (unlike `Path.is_file`, it never raises)
            continue
        # Each worker loads this module too, and reads no settings.
        import tomllib

        try:
            table = tomllib.loads(file.read_text(encoding="utf-8-sig"))
        except (OSError, ValueError) as error:
            raise UsageError(f"{file}: {error}") from None
        if file.name == "logic.toml":
            return file, table
        if isinstance(tools := table.get("tool"), dict) and isinstance(tools.get("logic"), dict):
            return file, tools["logic"]
    return None, {}
