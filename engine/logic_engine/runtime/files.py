"""Reading and rewriting users' files."""

import codecs
import errno
import io
import os
import re
import shutil
import stat
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePath
from typing import BinaryIO

from logic_checker.diagnostics import Source, counted
from logic_checker.includes import LoadError
from logic_engine.runtime.errors import LogicError, UsageError
from logic_grammar.limits import MAX_FILE_BYTES
from logic_grammar.text import LINE_END

# For a data set, which holds many problems.
MAX_DATA_BYTES = 512 * 2**20
# For a line of a table.
MAX_LINE = 1_000_000
_LINE = re.compile(rf"(?!\Z)[^\r\n]{{0,{MAX_LINE + 1}}}(?:\r\n?|\n)?")
# Each folder on the way is resolved, which for a longer path would take too long.
_MAX_CONFINED_PATH = 4_096
_PIECE_BYTES = 2**16
_SPREADSHEET_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_PAUSES_FOR_READERS = (0.01, 0.05, 0.2, 0.5)


class UnreadableError(LoadError, LogicError):
    """The text gives the cause and leaves the path to the caller."""


def decode(data: bytes | bytearray) -> str:
    """UTF-8 to text, without the byte-order mark and with line ends as they are."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        cause = f"line {line} has the byte 0x{error.object[error.start]:02X}, as Latin-1 or UTF-16 text may"
        raise UnreadableError("unreadable", f"The file is not UTF-8: {cause}. Save it as UTF-8.") from None
    if "\0" in text:
        raise UnreadableError("unreadable", "The file has NUL bytes, so it is binary or UTF-16. Save it as UTF-8.")
    return text


def read_text(path: str | Path, max_bytes: int = MAX_FILE_BYTES) -> str:
    with _reading(path, max_bytes):
        return decode(Path(path).read_bytes())


def open_data(path: str | Path) -> BinaryIO:
    """A table of cases, opened for reading. Raises `UnreadableError`."""
    with _reading(path, MAX_DATA_BYTES):
        return Path(path).open("rb")


def data_lines(opened: Callable[[], BinaryIO]) -> Callable[[], Iterator[str]]:
    """A function that reads a table's lines one at a time, with their ends, in any encoding that spreadsheets save."""
    with opened() as file:
        # The first lines that are not plain ASCII tell the encoding.
        pieces = iter(lambda: b"".join(file.readlines(_PIECE_BYTES)), b"")
        telling = next((piece for piece in pieces if not piece.isascii() or b"\0" in piece), b"")
    encoding = _encoding_of(telling) if telling else "utf-8"

    def lines() -> Iterator[str]:
        with io.TextIOWrapper(opened(), encoding, errors="replace", newline="") as text:
            for number, line in enumerate(_bounded(iter(partial(text.readline, MAX_LINE + 1), "")), 1):
                if "\0" in line or "\ufffd" in line:
                    cause = f"Line {number} has bytes that are no text in the encoding of the rest, {encoding}."
                    raise UnreadableError("unreadable", f"{cause} Save the table as UTF-8.")
                yield line

    return lines


def _encoding_of(piece: bytes) -> str:
    import chardet

    return chardet.detect(piece, include_encodings=_SPREADSHEET_ENCODINGS)["encoding"] or "utf-8"


def lines_of(text: str) -> Iterator[str]:
    """Its lines, with their ends. `io.StringIO` would copy the text, at four bytes a character."""
    return _bounded(line[0] for line in _LINE.finditer(text))


def _bounded(lines: Iterable[str]) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        if len(line) > MAX_LINE:
            raise UnreadableError("limit", f"Line {number} is longer than the limit of {MAX_LINE:,} characters.")
        yield line


@contextmanager
def _reading(path: str | Path, max_bytes: int) -> Iterator[None]:
    try:
        status = Path(path).stat()
        # Reading a pipe or a device may never end.
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("unreadable", "This is not a regular file.")
        if status.st_size > max_bytes:
            raise UnreadableError("limit", f"The file has {status.st_size:,} bytes; the limit is {max_bytes:,}.")
        yield
    except OSError as error:
        raise UnreadableError("unreadable", f"The file cannot be opened: {error.strerror}.") from None


def read_data(path: str | Path) -> str:
    """The text of a data set. A failure names the file."""
    try:
        return read_text(path, MAX_DATA_BYTES)
    except UnreadableError as error:
        raise UsageError(f"{path}: {error}") from None


def write_text(path: str | Path, text: str) -> None:
    """Replace a file all at once or not at all, keeping its byte-order mark, its mode and any link to it."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        try:
            exists = target.exists()
            if exists and not target.is_file():
                raise PermissionError(errno.EACCES, "it is not a regular file")
            if exists and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
                raise PermissionError(errno.EACCES, "it is read-only")
            has_mark = exists and target.read_bytes().startswith(codecs.BOM_UTF8)
            draft.write_bytes(text.encode("utf-8-sig" if has_mark else "utf-8", errors="replace"))
            if exists:
                shutil.copymode(target, draft)
            _replace(target, draft)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise LogicError(f"{path}: the file cannot be written: {error.strerror}.") from None


def write_files(folder: Path, texts: Mapping[str, str], *, force: bool) -> None:
    """Write each text under its name. Unless forced, nothing is written if that would change a file in the folder."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder}: expected a folder to write into, and this is a file.")
    if not force and (others := [name for name, text in texts.items() if holds_other_text(folder / name, text)]):
        found = f"{counted(len(others), 'file')} would be replaced, such as {others[0]}"
        raise UsageError(f"{folder}: {found}. Nothing was written. Choose another folder, or give `--force`.")
    for name, text in texts.items():
        folder.mkdir(parents=True, exist_ok=True)
        write_text(folder / name, text)


def holds_other_text(file: Path, text: str) -> bool:
    """Whether writing `text` there would lose something. Line ends do not count."""
    try:
        return LINE_END.sub("\n", read_text(file)) != LINE_END.sub("\n", text)
    except UnreadableError:
        return os.path.lexists(file)


def _replace(target: Path, draft: Path) -> None:
    """Windows refuses while either file is open, as it is for a moment to a virus scanner or to `--watch`."""
    for seconds in _PAUSES_FOR_READERS:
        try:
            draft.replace(target)
            return
        except PermissionError:
            time.sleep(seconds)
    draft.replace(target)


def rewrite(path: str, source: Source, text: str) -> None:
    """Put `text` in place of `source`, unless the file has changed since that was read."""
    if text != source.text:
        if Workspace().named_source(path).text != source.text:
            raise LogicError(f"{path}: the file changed meanwhile, so it was left as it is.")
        write_text(path, text)


def identity(path: str | Path) -> str:
    """The one path by which the checker knows a file."""
    return os.path.realpath(path)


@dataclass(frozen=True)
class Workspace:
    """Loads files from disk, unless `buffers` has a newer text under the file's identity."""

    buffers: Mapping[str, str] = field(default_factory=dict)
    # The identity of a folder outside which nothing is read.
    confined_to: str | None = None

    def admits(self, path: str | Path) -> bool:
        """Whether the path may be read: any path may, unless the workspace is confined to a folder.

        A path that leaves the folder and comes back is refused too, since whether it opens would tell what is outside.
        """
        if not self.confined_to:
            return True
        folder, whole = Path(self.confined_to), Path(path).absolute()
        # On Windows, even resolving a path would reach the server that it names.
        if whole.anchor != folder.anchor or len(str(whole)) > _MAX_CONFINED_PATH:
            return False
        on_the_way = (Path(identity(parent)) for parent in reversed(whole.parents))
        stays = all(each.is_relative_to(folder) or folder.is_relative_to(each) for each in on_the_way)
        return stays and Path(identity(whole)).is_relative_to(folder)

    def source(self, path: str | Path) -> Source:
        if not self.admits(path):
            raise UnreadableError("unreadable", "Only files inside the working folder can be read.")
        known_as = identity(path)
        return Source(known_as, self.buffers[known_as] if known_as in self.buffers else read_text(known_as))

    def named_source(self, path: str) -> Source:
        """Like `source`, but a failure names the file."""
        try:
            return self.source(path)
        except UnreadableError as error:
            raise LogicError(f"{path}: {error}") from None

    def filled_source(self, path: str) -> Source:
        """Like `named_source`, but refuses an empty file, which is mostly the output of a command that failed."""
        source = self.named_source(path)
        if not source.text.strip():
            raise UsageError(f"{path}: The file is empty.")
        return source

    def include(self, including: str, path: str) -> Source:
        """A `Loader` for the checker."""
        target = Path(including).parent / path
        if target.suffix != ".logic" or "\0" in path:
            raise LoadError("include-missing", f"`{path}` is not a `.logic` file.")
        if leads_to_another_share(target, Path(including)):
            raise LoadError("unreadable", f"`{path}` is on another network share. Map that to a drive letter.")
        if self.admits(target) and identity(target) not in self.buffers and not os.path.lexists(target):
            raise LoadError("include-missing", f"There is no file `{path}`. The path starts from this file's folder.")
        try:
            return self.source(target)
        except UnreadableError as error:
            raise LoadError(error.code, f"`{path}` cannot be included. {error}") from None


def cache_folder(purpose: str) -> Path:
    """Where to keep what can be made again. It is the user's own, never inside a problem set, and may not exist yet."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("LOGIC_CACHE_DIR") or user_cache_path("logiclang")) / purpose


def relative_path(path: str | PurePath, folder: str | PurePath = os.curdir) -> str:
    """From `folder`, or whole if it is on another drive."""
    try:
        return os.path.relpath(path, folder)
    except ValueError:
        return str(path)


def common_folder(paths: Sequence[str]) -> str:
    """The longest path that holds all these whole paths or, if they are on several drives, the current folder."""
    try:
        return os.path.commonpath(paths)
    except ValueError:
        return os.curdir


def leads_to_another_share(path: PurePath, origin: PurePath) -> bool:
    """A file must not choose such a path: even asking whether it exists signs the user in to the machine it names."""
    return path.drive.startswith("\\\\") and path.drive.lower() != origin.drive.lower()
