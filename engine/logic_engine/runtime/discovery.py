"""Which `.logic` files a folder has. The commands and the editor both ask here, so that they agree."""

import glob
import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from logic_engine.runtime.errors import UsageError
from logic_engine.runtime.files import identity

# What the path `-` stands for.
STDIN = "<stdin>"
_NOT_SEARCHED = ("node_modules",)
_SHELL_EXPANDS_WILDCARDS = sys.platform != "win32"


def logic_files(folder: str | Path) -> Iterator[str]:
    """Hidden files and folders are passed over. A folder that cannot be listed is given too, to be reported."""
    refused: list[OSError] = []
    for parent, subfolders, names in os.walk(folder, onerror=refused.append):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith(".") and name not in _NOT_SEARCHED)
        found = (name for name in sorted(names) if name.lower().endswith(".logic") and name[0] != ".")
        yield from (str(Path(parent, name)) for name in found)
    yield from (error.filename for error in refused)


def find_files(paths: Sequence[str]) -> list[str]:
    """Each file once. One that is missing stays in the list, to be reported, unless there is nothing else."""
    paths = [match for path in paths for match in _matches(path)]
    if not any(path == "-" or os.path.lexists(path) for path in paths):
        raise UsageError(f"{paths[0]}: no such file or folder.")
    found = {identity(file): file for path in paths for file in _files_at(path)}
    if not found:
        raise UsageError(f"There is no .logic file in {', '.join(paths)}.")
    return list(found.values())


def _matches(path: str) -> list[str]:
    if _SHELL_EXPANDS_WILDCARDS or not {"*", "?"} & set(path):
        return [path]
    # On Windows a bracket is part of a name.
    return sorted(glob.glob(path.replace("[", "[[]"))) or [path]  # noqa: PTH207 (the pattern may be a whole path)


def _files_at(path: str) -> Iterator[str]:
    if path == "-" or not os.path.isdir(path):  # noqa: PTH112 (unlike `Path.is_dir`, it never raises)
        yield STDIN if path == "-" else path
    else:
        yield from logic_files(path)
