"""Opens a large file without holding up the messages that can be answered meanwhile."""

import asyncio
from typing import Any

from lsprotocol import types
from pygls.protocol.json_rpc import RPCNotification, RPCRequest

from logic_checker.excerpts import Excerpt, check_excerpt
from logic_engine.operations.solution import Solution
from logic_grammar.text import Span
from logic_server.project import Buffer
from logic_server.shell.positions import key_of
from logic_server.shell.server import Server

Message = RPCRequest | RPCNotification

_ABOUT_ONE_PLACE = (
    types.TEXT_DOCUMENT_HOVER,
    types.TEXT_DOCUMENT_DEFINITION,
    types.TEXT_DOCUMENT_COMPLETION,
    types.TEXT_DOCUMENT_SIGNATURE_HELP,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE,
)
_ACROSS_FILES = (types.TEXT_DOCUMENT_REFERENCES, types.TEXT_DOCUMENT_RENAME)


class Opening:
    """The file is checked on another thread. The messages that need it are held, and then handled in their order."""

    def __init__(self, ls: Server, buffer: Buffer) -> None:
        self._ls, self._buffer, self._key = ls, buffer, key_of(buffer.uri)
        self._held: list[Message] = []
        # The documents that a held message has changed or is about. `None` stands for all of them.
        self._changed: set[str | None] = set()
        self._asked_about: set[str | None] = set()
        self._excerpt: Excerpt | None = None
        self._whole = Buffer(buffer.uri, buffer.version, buffer.source, buffer.settings)
        ls.protocol.intercept = self._takes
        asyncio.get_running_loop().run_in_executor(None, self._whole.check, ls.files).add_done_callback(self._finish)

    def _finish(self, checking: "asyncio.Future[None]") -> None:
        self._ls.protocol.intercept = None
        try:
            checking.result()
            # What it includes may have changed meanwhile.
            self._ls.add(self._buffer, self._whole.checked)
        except Exception as error:
            self._ls.report_server_error(error, None)
        self._ls.protocol.replay(self._held)

    def _takes(self, message: Message) -> bool:
        """Whether the message is held or answered here."""
        if message.method == types.CANCEL_REQUEST:
            is_held = any(isinstance(each, RPCRequest) and each.id == message.params.id for each in self._held)
            self._held += [message] * is_held
            return is_held
        key, is_request = _document_of(message), isinstance(message, RPCRequest)
        # Requests may overtake each other, but nothing else may overtake or be overtaken.
        ahead = self._changed if is_request else self._changed | self._asked_about
        if key and message.method not in _ACROSS_FILES and ahead.isdisjoint([key, None]):
            if self._is_apart(key, message):
                return False
            if key == self._key and isinstance(message, RPCRequest) and self._answers_from_excerpt(message):
                return True
        self._held.append(message)
        (self._asked_about if is_request else self._changed).add(None if message.method in _ACROSS_FILES else key)
        return True

    def _is_apart(self, key: str, message: Message) -> bool:
        """Whether it is about an open document that reads neither this file nor one with a change that is held."""
        other = self._ls.buffers.get(key)
        if not other or message.method == types.TEXT_DOCUMENT_DID_OPEN:
            return False
        return self._buffer.source.path not in other.checked.files and not self._may_be_stale(other)

    def _may_be_stale(self, buffer: Buffer) -> bool:
        return bool(self._changed) and "include" in buffer.source.text

    def _answers_from_excerpt(self, request: RPCRequest) -> bool:
        """Tries to answer a request from a check of just the part that it is about, and returns whether it did."""
        ls, buffer = self._ls, self._buffer
        if request.method not in _ABOUT_ONE_PLACE or self._may_be_stale(buffer):
            return False
        self._excerpt = check_excerpt(buffer.source, ls.files.include, self._span_of(request.params), self._excerpt)
        buffer.solution = Solution(self._excerpt, "solving")
        ls.buffers[self._key] = buffer
        try:
            ls.protocol.answer_now(request)
        except Exception:
            # As a rule `NeedsWholeFileError`. Any other comes again when the request is handled, and is reported then.
            return False
        finally:
            del ls.buffers[self._key]
        return True

    def _span_of(self, params: Any) -> Span:
        where = getattr(params, "range", None) or types.Range(params.position, params.position)
        return self._ls.positions(self._buffer).span(where)


def _document_of(message: Message) -> str | None:
    document = getattr(message.params, "text_document", None)
    return key_of(document.uri) if document else None
