"""Runs an operation with the user's model: an endpoint, or one that the editor asks for us."""

import asyncio
import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import wait
from functools import partial
from typing import TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from logic_engine.llm.chat import Endpoint, Message, ModelError
from logic_engine.operations.session import Progress, Session
from logic_engine.runtime.pool import WorkerPool
from logic_engine.runtime.worker import WAIT_SECONDS
from logic_server.options import EditorModel, Model
from logic_server.shell.server import Server
from logic_server.translating import Report

T = TypeVar("T")


async def run_with(model: Model | None, ls: Server, report: Report, operation: Callable[[Session], T]) -> T:
    """Runs an operation in a session that has `model`, or with no model on the foreground runner.

    A model is slow, so its work has a worker of its own and holds up no other command.
    """
    if not model:
        return await ls.foreground.run(operation)
    loop = asyncio.get_running_loop()

    def progress(now: Progress) -> None:
        loop.call_soon_threadsafe(report, now.doing)

    def ask(editors: EditorModel, messages: Sequence[Message]) -> str:
        workers.raise_if_cancelled()
        reply = asyncio.run_coroutine_threadsafe(_completion(ls, editors, messages), loop)
        try:
            while not wait([reply], WAIT_SECONDS).done:
                workers.raise_if_cancelled()
            return reply.result()
        finally:
            reply.cancel()

    def work() -> T:
        with Session(workers, model if isinstance(model, Endpoint) else partial(ask, model), progress) as session:
            return operation(session)

    with WorkerPool() as workers:
        return await asyncio.to_thread(work)


async def _completion(ls: Server, model: EditorModel, messages: Sequence[Message]) -> str:
    """Asks the editor's model through `logic/complete`, and returns its reply. Raises `ModelError`."""
    request, params = str(uuid.uuid4()), {"messages": [message._asdict() for message in messages]}
    reply = ls.protocol.send_request_async("logic/complete", params, request)
    try:
        text = await asyncio.wait_for(reply, model.timeout)
    except TimeoutError:
        raise ModelError(
            "endpoint", f"The model gave no reply within {model.timeout:g} s.", "", "model_timeout"
        ) from None
    except JsonRpcException as error:
        is_unknown = error.code == types.ErrorCodes.MethodNotFound
        cause = "This editor has no models to offer." if is_unknown else str(error.message)
        raise ModelError("endpoint", cause, setting="model") from None
    finally:
        if reply.cancelled():
            ls.protocol.notify(types.CANCEL_REQUEST, types.CancelParams(request))
    if not isinstance(text, str):
        raise ModelError("endpoint", "The editor did not answer with the model's text.", setting="model")
    return text
