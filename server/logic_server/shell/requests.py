"""What the handlers of requests share."""

import asyncio
from collections.abc import Awaitable, Callable
from copy import copy
from typing import Any, Protocol, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from logic_server.project import Buffer
from logic_server.shell.server import Server

_PAUSE_SECONDS = 0.3


class InFile(Protocol):
    text_document: types.TextDocumentIdentifier


class AtCursor(InFile, Protocol):
    position: types.Position


Params = TypeVar("Params", bound=InFile)


def cursor(ls: Server, params: AtCursor) -> tuple[Buffer, int]:
    buffer = ls.buffer(params.text_document.uri)
    return buffer, ls.positions(buffer).offset(params.position)


def modified() -> JsonRpcException:
    return JsonRpcException("The text changed meanwhile.", types.LSPErrorCodes.ContentModified)


def of_whole_file(handler: Callable[[Server, Buffer, Params], object]) -> Callable[[Server, Params], Awaitable[Any]]:
    """Wraps a handler that goes over a whole file. For a large one it runs on another thread, once typing pauses.

    The request fails with `modified()` if the text changes meanwhile.
    """

    async def deferred(ls: Server, params: Params) -> Any:
        buffer = ls.buffer(params.text_document.uri)
        if not buffer.is_large:
            return handler(ls, buffer, params)
        source = buffer.source
        await asyncio.sleep(_PAUSE_SECONDS)
        if buffer.source is source:
            snapshot = copy(buffer)
            result = await asyncio.to_thread(lambda: ls.converter.unstructure(handler(ls, snapshot, params)))
            if buffer.source is source:
                return result
        raise modified()

    return deferred
