"""`logic mcp`."""

import argparse
import os
import signal
from typing import NoReturn

from logic_engine.runtime.errors import UsageError
from logic_engine.runtime.pool import WorkerPool
from logic_engine.runtime.settings import parse_seconds, parsed_values
from logiclang.cli import inputs
from logiclang.mcp.messages import relay_standard_streams

# Many clients give up on a call after a minute.
_CALL_SECONDS = 50.0
# Beyond a call's own time, for the server to start and the call to wind up.
_SPARE_SECONDS = 30.0
_WORKERS = 2


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--folder",
        metavar="DIR",
        default=".",
        help="the only folder that the server may read (default: the current folder)",
    )
    inputs.add_timeout(parser)
    parser.add_argument(
        "--call-timeout", metavar="SECONDS", help=f"the time limit for one call of a tool (default: {_CALL_SECONDS:g})"
    )


def run(arguments: argparse.Namespace) -> NoReturn:
    stated = parsed_values(dict.fromkeys(("timeout", "call_timeout"), parse_seconds), vars(arguments))
    try:
        # A client starts this with no shell, so nothing else would expand `~`.
        os.chdir(os.path.expanduser(arguments.folder))  # noqa: PTH111 (`Path` raises for an unknown user)
    except OSError as error:
        raise UsageError(f"--folder: {arguments.folder}: {error.strerror}.") from None
    # There is nothing to save, and workers end by themselves when this process does.
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.SIG_DFL)
    inputs.require_standard_input()
    call_timeout = stated.get("call_timeout", _CALL_SECONDS)
    relay_standard_streams(call_timeout + _SPARE_SECONDS)
    from logiclang.mcp.server import create_server
    from logiclang.mcp.tools import Tools

    with WorkerPool(_WORKERS) as workers:
        create_server(Tools(workers, stated.get("timeout"), call_timeout)).run()
    # A thread may still be checking a large file, and an ordinary exit would wait for the thread.
    os._exit(0)
