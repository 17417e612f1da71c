"""Keeps held messages in order, and replies to each request. pygls drops some, whose client then waits for ever."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidRequest
from pygls.protocol import LanguageServerProtocol
from pygls.protocol.json_rpc import RPCMessage, RPCNotification, RPCRequest


class Protocol(LanguageServerProtocol):
    # Sees each request and notification first, and returns whether it has taken it.
    intercept: Callable[[RPCRequest | RPCNotification], bool] | None = None
    _backlog: deque[RPCMessage] | None = None

    def structure_message(self, data: dict[str, Any]) -> Any:
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            if "id" in data and "method" in data:
                self._send_response(data["id"], error=error.to_response_error())
            raise

    def handle_message(self, message: RPCMessage) -> None:
        if self._backlog is None:
            self._dispatch(message)
        else:
            self._backlog.append(message)

    def replay(self, messages: Sequence[RPCMessage]) -> None:
        """Handles held messages ahead of any that arrive meanwhile.

        It takes one in each turn of the loop, so that an async handler starts before a later edit changes its text.
        """
        if self._backlog is None:
            self._backlog = deque()
            asyncio.get_running_loop().call_soon(self._replay_next)
        self._backlog.extendleft(reversed(messages))

    def _replay_next(self) -> None:
        if not self._backlog:
            self._backlog = None
            return
        try:
            self._dispatch(self._backlog.popleft())
        finally:
            asyncio.get_running_loop().call_soon(self._replay_next)

    def _dispatch(self, message: RPCMessage) -> None:
        if isinstance(message, RPCRequest) and (error := self._untimely(message.method)):
            self._send_response(message.id, error=error.to_response_error())
        elif not (self.intercept and isinstance(message, RPCRequest | RPCNotification) and self.intercept(message)):
            super().handle_message(message)

    def answer_now(self, request: RPCRequest) -> None:
        """Runs a request's handler, which must not be async, and sends the reply. If it raises, nothing is sent."""
        self._send_response(request.id, self._get_handler(request.method)(request.params))

    def _untimely(self, method: str) -> JsonRpcException | None:
        """The error for a request that comes before `initialize` or after `shutdown`, or else `None`."""
        if self._shutdown:
            return JsonRpcInvalidRequest("The server has been shut down.")
        if self._workspace is None and method != types.INITIALIZE:
            return JsonRpcException("The server has not been initialized.", types.ErrorCodes.ServerNotInitialized)
        return None
