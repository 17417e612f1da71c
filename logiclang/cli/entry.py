"""What every command does around its own work."""

import errno
import gc
import io
import logging
import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

from logic_engine.runtime.errors import LogicError, UsageError
from logic_engine.runtime.worker import collect_seldom
from logiclang.cli.terminal import printable


class _Printable(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return printable(super().format(record))


def run_command(name: str, work: Callable[[], int]) -> NoReturn:
    """Exit with `work`'s status, or with one clear line where it fails."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Left to itself, Windows would write its code page, and make a file's CR LF into CR CR LF.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    collect_seldom()
    handler = logging.StreamHandler()
    handler.setFormatter(_Printable(f"{name}: %(message)s"))
    logging.basicConfig(handlers=[handler])
    # Termination then unwinds like Ctrl-C, which ends the workers and removes drafts of files.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        status = work()
        sys.stdout.flush()
    except LogicError as error:
        status = _failed(name, str(error), 2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        status = _failed(name, "There is not enough memory for this input.", 1)
    except KeyboardInterrupt:
        status = _failed(name, "interrupted.", 130)
    except OSError as error:
        # Python flushes the output again on exit, and would report the same failure with a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        where = error.filename or "the output"
        status = 1 if _is_closed_pipe(error) else _failed(name, f"{where}: {error.strerror or error}.", 1)
    # Python would otherwise search all that was loaded for cycles, only to leave.
    gc.freeze()
    sys.exit(status)


def _is_closed_pipe(error: OSError) -> bool:
    """As after `| head`, which is no failure to report."""
    return isinstance(error, BrokenPipeError) or (
        sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename
    )


def _failed(name: str, message: str, status: int) -> int:
    print(f"{name}: {printable(message)}", file=sys.stderr)
    return status
