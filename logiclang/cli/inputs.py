"""From a command's arguments to files and settings."""

import argparse
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from logic_checker.diagnostics import Source
from logic_engine.evidence.reports import Request
from logic_engine.runtime.discovery import STDIN, find_files
from logic_engine.runtime.errors import UsageError
from logic_engine.runtime.files import UnreadableError, Workspace, common_folder, decode, identity, rewrite
from logic_engine.runtime.settings import ENGINES, Settings, load_settings
from logic_grammar.limits import MAX_FILE_BYTES


def add_paths(parser: argparse.ArgumentParser, *, with_prose: bool = False) -> None:
    prose = "English in a .md or .txt file, " if with_prose else ""
    parser.add_argument(
        "paths", nargs="+", metavar="PATH", help=f"a .logic file, a folder of them, {prose}or - for standard input"
    )


def add_timeout(parser: argparse.ArgumentParser, of: str = "question") -> None:
    parser.add_argument(
        "--timeout", metavar="SECONDS", help=f"the time limit for one {of} (default: {Settings.timeout:g})"
    )


def add_jobs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--jobs", metavar="N", help="how many solvers to run at once (default: one for each core)")


def add_solver_flags(parser: argparse.ArgumentParser) -> None:
    add_timeout(parser)
    parser.add_argument(
        "--engine", choices=ENGINES, help="which prover answers queries under classical semantics (default: auto)"
    )
    add_jobs(parser)


def shard(text: str) -> slice:
    """An argparse type: `I/N` as the slice that takes every Nth item, from the Ith."""
    index, _, count = text.partition("/")
    if index.isdecimal() and count.isdecimal() and 1 <= int(index) <= int(count):
        return slice(int(index) - 1, None, int(count))
    raise argparse.ArgumentTypeError(f"expected I/N with I from 1 to N, such as 2/4, found `{text}`")


def one_file(path: str, verb: str) -> str:
    if os.path.exists(path) and Path(path).is_fifo():  # noqa: PTH110 (unlike `Path.exists`, it never raises)
        raise UsageError(f"{path}: this is a pipe. Send it to standard input, and give `-` for its path.")
    file, *others = find_files([path])
    if others:
        raise UsageError(f"{path}: expected one file to {verb}, found {len(others) + 1}.")
    return file


def workspace_for(files: Sequence[str]) -> Workspace:
    """Holds standard input, if that is among the files."""
    return Workspace({identity(STDIN): standard_input(MAX_FILE_BYTES)} if STDIN in files else {})


def require_standard_input() -> None:
    if sys.stdin is None:
        raise UsageError(f"{STDIN}: Standard input is closed.")


def standard_bytes(max_bytes: int) -> bytes:
    require_standard_input()
    data = bytearray()
    # In pieces, since one read would set aside memory for the whole limit.
    while piece := sys.stdin.buffer.read(2**20):
        data += piece
        if len(data) > max_bytes:
            raise UsageError(f"{STDIN}: The input is longer than the limit of {max_bytes:,} bytes.")
    return bytes(data)


def standard_input(max_bytes: int) -> str:
    try:
        return decode(standard_bytes(max_bytes))
    except UnreadableError as error:
        raise UsageError(f"{STDIN}: {error}") from None


def put_back(file: str, source: Source, text: str) -> None:
    """Put `text` in place of `source`. What came from standard input goes to standard output."""
    if file == STDIN:
        sys.stdout.buffer.write(text.encode())
    else:
        rewrite(file, source, text)


def settings_by_file(files: Sequence[str], arguments: argparse.Namespace) -> dict[str, Settings]:
    """Each file's nearest settings, as in the editor, whichever other files are given."""
    folders = {file: Path(identity(file)).parent for file in files}
    settings = {folder: load_settings(folder, vars(arguments)) for folder in dict.fromkeys(folders.values())}
    return {file: settings[folder] for file, folder in folders.items()}


def requests_at(path: str, arguments: argparse.Namespace) -> list[Request]:
    """For a file, or for each one in a folder."""
    workspace = workspace_for(files := find_files([path]))
    return [Request(file, own, workspace) for file, own in settings_by_file(files, arguments).items()]


def settings_for(paths: Sequence[str], arguments: argparse.Namespace) -> Settings:
    """For what a whole run has only one of, such as `format` and `jobs`: those of the folder that holds all paths."""
    return load_settings(Path(common_folder([identity(path) for path in paths])), vars(arguments))
