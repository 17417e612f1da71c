"""The `Chat` that speaks to an endpoint: cached, counted, and cancellable in the middle of a request."""

import asyncio
import concurrent.futures
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Self

from logic_engine.llm.cache import CachedReply, ReplyCache
from logic_engine.llm.chat import Endpoint, Message, ModelError, Usage
from logic_engine.llm.failures import cut_prompt, fault_of
from logic_engine.llm.replies import without_reasoning
from logic_engine.runtime.worker import CancelledError

# Further samples at temperature 0 would only repeat the first.
_SAMPLING_TEMPERATURE = 0.7
_POLL_SECONDS = 0.05


class Client:
    """A `Chat` that any number of threads may share. Closing it ends their requests with `CancelledError`."""

    def __init__(self, endpoint: Endpoint) -> None:
        # Loading `openai` takes a second, which only those who name a model should pay.
        from logic_engine.llm.transport import Transport

        self.endpoint = endpoint
        self.usage = Usage()
        self._cache = ReplyCache() if endpoint.cache else None
        self._transport = Transport(endpoint)
        self._lock = threading.Lock()
        self._is_closed = False
        # Requests run on an event loop because only there can one be dropped, which stops the model's work too.
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            if self._is_closed:
                return
            self._is_closed = True
        ending = asyncio.run_coroutine_threadsafe(self._wind_down(), self._loop)
        # On Windows, Ctrl-C cannot interrupt a wait that has no time limit.
        while concurrent.futures.wait([ending], _POLL_SECONDS).not_done:
            pass
        ending.result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _wind_down(self) -> None:
        requests = asyncio.all_tasks() - {asyncio.current_task()}
        for request in requests:
            request.cancel()
        await asyncio.gather(*requests, return_exceptions=True)
        await self._transport.close()

    def complete(self, messages: Sequence[Message], sample: int = 0) -> str:
        return Meter(self).complete(messages, sample)

    def forget(self, messages: Sequence[Message], sample: int = 0) -> None:
        if self._cache:
            self._cache.drop(self._request(messages, sample))

    def reply(
        self, messages: Sequence[Message], sample: int, cancelled: Callable[[], bool] | None
    ) -> tuple[CachedReply, Usage]:
        """Returns the reply, faulty or not, from the cache or the endpoint, and its usage. Adds that to `usage`."""
        request = self._request(messages, sample)
        cached = self._cached(request, messages)
        reply = cached or _cleaned(self._fetched(messages, self._temperature(sample), cancelled))
        # A reply that is empty, cut off or refused may turn out better the next time.
        if self._cache and not cached and not _fault(messages, reply):
            self._cache.put(request, reply)
        usage = Usage(1, reply.prompt_tokens, reply.completion_tokens, cached=int(cached is not None))
        with self._lock:
            self.usage += usage
        return reply, usage

    def _cached(self, request: object, messages: Sequence[Message]) -> CachedReply | None:
        """The cached reply, if it is usable. It is checked again, as another release may have kept a faulty one."""
        kept = self._cache.get(request) if self._cache else None
        return reply if kept and not _fault(messages, reply := _cleaned(kept)) else None

    def _temperature(self, sample: int) -> float:
        return self.endpoint.temperature or (_SAMPLING_TEMPERATURE if sample else 0.0)

    def _request(self, messages: Sequence[Message], sample: int) -> object:
        """The cache's key for a request: all that decides its reply."""
        endpoint = self.endpoint
        return [endpoint.base_url, endpoint.model, self._temperature(sample), endpoint.max_tokens, sample, messages]

    def _fetched(
        self, messages: Sequence[Message], temperature: float, cancelled: Callable[[], bool] | None
    ) -> CachedReply:
        with self._lock:
            if self._is_closed:
                raise CancelledError
            future = asyncio.run_coroutine_threadsafe(self._transport.send(messages, temperature), self._loop)
        try:
            while not (cancelled and cancelled()):
                with suppress(TimeoutError):
                    return future.result(_POLL_SECONDS)
        except concurrent.futures.CancelledError:
            pass
        finally:
            future.cancel()
        raise CancelledError


class Meter:
    """A `Chat` for one job on a shared client. It counts that job's usage, and ends when `cancelled()` holds."""

    def __init__(self, client: Client, cancelled: Callable[[], bool] | None = None) -> None:
        self.usage = Usage()
        self._client = client
        self._cancelled = cancelled

    def complete(self, messages: Sequence[Message], sample: int = 0) -> str:
        reply, usage = self._client.reply(messages, sample, self._cancelled)
        self.usage += usage
        if fault := _fault(messages, reply):
            raise fault
        return reply.text

    def forget(self, messages: Sequence[Message], sample: int = 0) -> None:
        self._client.forget(messages, sample)


def _fault(messages: Sequence[Message], reply: CachedReply) -> ModelError | None:
    return cut_prompt(messages, reply) or fault_of(reply)


def _cleaned(reply: CachedReply) -> CachedReply:
    """The reply without its reasoning. One that ends inside the reasoning is marked so."""
    text = without_reasoning(reply.text)
    if text is None and not fault_of(reply):
        return reply._replace(text="", ending="reasoning")
    return reply._replace(text=text or "")
