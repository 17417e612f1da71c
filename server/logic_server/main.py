"""The `logic-lsp` command."""

import argparse
import logging
import os
import signal
import sys
from typing import NoReturn

from logic_engine.runtime.version import __version__
from logic_engine.runtime.worker import collect_seldom, take_standard_streams


def main() -> NoReturn:
    parser = argparse.ArgumentParser(prog="logic-lsp", description="The language server for .logic files.")
    parser.add_argument(
        "--stdio",
        action="store_true",
        help="accepted for editors that pass it; the server always uses standard input and output",
    )
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)
    parser.add_argument("--version", action="version", version=f"logiclang {__version__}")
    parser.parse_args()
    # There is nothing to save, and workers end by themselves when this process does.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    logging.basicConfig(format="logic-lsp: %(message)s")
    # pygls logs whole messages, with the user's text and settings in them.
    logging.getLogger("pygls").setLevel(logging.CRITICAL + 1)
    collect_seldom()
    requests, replies = take_standard_streams()
    from logic_server.shell.registry import create_server

    status = create_server().serve(requests, replies)
    sys.stderr.flush()
    # A thread may still be waiting for a model, and an ordinary exit would wait for the thread.
    os._exit(status)
