"""Stands between a client and the `mcp` package, on standard input and output, to make up for two things.

The package would hold a message of any length, and it drops the requests that it is working on when the input ends.
"""

import json
import os
import sys
import threading
from typing import Any, BinaryIO

# Room for the longest text, with every character escaped.
MAX_MESSAGE_BYTES = 16 * 2**20
# It is answered only when the connection ends.
_ENDLESS = "subscriptions/listen"


def relay_standard_streams(patience: float) -> None:
    """Put a pipe behind standard input and another behind standard output, each served by a thread.

    A message that is too long ends the process. The end of the input is held back until every request has its reply,
    but for `patience` seconds at most.
    """
    relay = _Relay(patience)
    threading.Thread(target=relay.requests, args=_spliced(sys.stdin.fileno(), is_input=True), daemon=True).start()
    threading.Thread(target=relay.replies, args=_spliced(sys.stdout.fileno(), is_input=False), daemon=True).start()


def _spliced(descriptor: int, *, is_input: bool) -> tuple[BinaryIO, BinaryIO]:
    """Make `descriptor` one end of a new pipe. Returns the source to read and the sink to write, to keep it flowing."""
    outside, (reading, writing) = os.dup(descriptor), os.pipe()
    inside, source, sink = (reading, outside, writing) if is_input else (writing, reading, outside)
    os.dup2(inside, descriptor)
    os.close(inside)
    return os.fdopen(source, "rb"), os.fdopen(sink, "wb")


class _Relay:
    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._unanswered: set[str | int] = set()
        self._change = threading.Condition()

    def requests(self, client: BinaryIO, server: BinaryIO) -> None:
        with server:
            while line := client.readline(MAX_MESSAGE_BYTES + 1):
                if len(line) > MAX_MESSAGE_BYTES:
                    # Its id is not known, so there can be no reply, and a client would wait for ever.
                    cause = f"a message is longer than the limit of {MAX_MESSAGE_BYTES:,} bytes"
                    print(f"logic: {cause}.", file=sys.stderr)
                    os._exit(2)
                match _parsed(line):
                    case {"method": "notifications/cancelled", "params": {"requestId": str() | int() as number}}:
                        self._settle(number)
                    case {"method": method, "id": str() | int() as number} if method != _ENDLESS:
                        with self._change:
                            self._unanswered.add(number)
                # The last line may have no end, without which it would not be read until the pipe closes.
                server.write(line.removesuffix(b"\n") + b"\n")
                server.flush()
            with self._change:
                self._change.wait_for(lambda: not self._unanswered, self._patience)

    def replies(self, server: BinaryIO, client: BinaryIO) -> None:
        for line in server:
            try:
                client.write(line)
                client.flush()
            except OSError:
                # The client is gone, so nobody is left to work for.
                os._exit(0)
            match _parsed(line):
                case {"id": str() | int() as number, **rest} if "method" not in rest:
                    self._settle(number)

    def _settle(self, number: str | int) -> None:
        with self._change:
            self._unanswered.discard(number)
            self._change.notify()


def _parsed(line: bytes) -> Any:
    """`None` for a line that is not JSON, which the package reports."""
    try:
        return json.loads(line.decode(errors="replace"))
    except (ValueError, RecursionError):
        return None
