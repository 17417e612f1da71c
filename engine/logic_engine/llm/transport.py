"""One request to an endpoint, tried again while that can help."""

import asyncio
import json
import os
import random
import re
import ssl
from collections.abc import Sequence
from ipaddress import ip_address
from typing import Any
from urllib.parse import parse_qsl, urlsplit
from urllib.request import getproxies, proxy_bypass

import openai

from logic_engine.llm.cache import CachedReply
from logic_engine.llm.chat import Endpoint, Message
from logic_engine.llm.failures import TryError, not_a_chat, turned_down
from logic_engine.llm.replies import well_formed

_FIRST_PAUSE_SECONDS, _LAST_PAUSE_SECONDS = 0.5, 8.0
# A server that asks for more is not waited for.
_MAX_ASKED_PAUSE_SECONDS = 120.0
# The parts of a request that can be done without, and the words with which servers refuse each.
_REFUSALS = {
    "chat": r"v1/responses",
    "system": r"developer instruction|roles must alternate|only user and assistant|\bsystem\b.{0,20}"
    r"\b(?:role|message|prompt|instruction)|\brole\b.{0,40}\bsystem\b",
    "temperature": r"temperature",
    # A limit that is merely too high is the user's to lower.
    "max_tokens": r"max_tokens.*max_completion_tokens|max_completion_tokens.*max_tokens",
}

PROXY_ADVICE = "Check HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY."


class Transport:
    """Sends requests, and does its own retrying.

    The library's cannot tell a spent quota from a rate limit, nor see an error inside a 200.
    """

    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._openai: openai.AsyncOpenAI | None = None
        self._slots = asyncio.Semaphore(endpoint.concurrency)
        # The keys of `_REFUSALS` that this model turned down.
        self._refused: set[str] = set()

    async def close(self) -> None:
        if self._openai:
            await self._openai.close()

    async def send(self, messages: Sequence[Message], temperature: float) -> CachedReply:
        """Returns the endpoint's reply, trying again after failures that may pass. Raises `ModelError`."""
        tried = 0
        async with self._slots:
            while True:
                try:
                    return await self._negotiated(messages, temperature)
                except TryError as error:
                    tried, pause = tried + 1, error.pause or 0.0
                    if error.may_pass and pause > _MAX_ASKED_PAUSE_SECONDS:
                        error.cause += f", with a pause of {pause:,.0f} s asked for"
                        error.advice, error.setting, error.may_pass = "Try again then.", None, False
                    if not error.may_pass or tried > self._endpoint.retries:
                        raise error.final(self._endpoint, tried) from None
                await asyncio.sleep(pause if pause > 0 else _growing_pause(tried))

    async def _negotiated(self, messages: Sequence[Message], temperature: float) -> CachedReply:
        """Send the request, and again without each part that the server refuses.

        An error may name a part only in passing, so it is left out of later requests once a reply has come without it.
        """
        refused = set(self._refused)
        while True:
            request = _request(self._endpoint, messages, temperature, refused)
            try:
                reply = await self._post(request)
            except TryError as error:
                fewer = refused | _refused_in(error)
                if _request(self._endpoint, messages, temperature, fewer) == request:
                    raise
                refused = fewer
            else:
                self._refused |= refused
                return reply

    async def _post(self, request: dict[str, Any]) -> CachedReply:
        endpoint, is_chat = self._endpoint, "messages" in request
        self._openai = self._openai or connect(endpoint)
        try:
            # The library's time-out is for each read, so a reply that trickles in would never reach it.
            async with asyncio.timeout(endpoint.model_timeout):
                route = self._openai.chat.completions if is_chat else self._openai.responses
                response = await route.with_raw_response.create(**request)
            completion = json.loads(response.content)
            if problem := _error_in(completion):
                raise turned_down(endpoint, _status_in(problem), json.dumps(problem), response.headers)
            return _reply(completion) if is_chat else _responses_reply(completion)
        except (openai.APITimeoutError, TimeoutError):
            cause = f"The model gave no reply within {endpoint.model_timeout:g} s"
            raise TryError(cause, "Raise --model-timeout.", "model_timeout", may_pass=True) from None
        except openai.APIConnectionError as error:
            raise _unreachable(endpoint, error) from None
        except openai.APIStatusError as error:
            raise turned_down(endpoint, error.status_code, error.response.text, error.response.headers) from None
        except (openai.OpenAIError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise not_a_chat() from None


def _growing_pause(tried: int) -> float:
    """Exponential backoff with jitter, so that requests which failed together do not come back together."""
    return min(_FIRST_PAUSE_SECONDS * 2.0 ** min(tried - 1, 10), _LAST_PAUSE_SECONDS) * random.uniform(0.75, 1)


def _request(endpoint: Endpoint, messages: Sequence[Message], temperature: float, refused: set[str]) -> dict[str, Any]:
    """The body of a request that does without the `refused` parts."""
    if "system" in refused and len(messages) > 1 and (messages[0].role, messages[1].role) == ("system", "user"):
        messages = [Message("user", f"{messages[0].content}\n\n{messages[1].content}"), *messages[2:]]
    turns = [{"role": role, "content": well_formed(content)} for role, content in messages]
    body: dict[str, Any] = {"model": endpoint.model, "temperature": None if "temperature" in refused else temperature}
    if "chat" in refused:
        # Unlike a chat completion, a response is kept by the provider unless it is told not to be.
        body |= {"input": turns, "max_output_tokens": endpoint.max_tokens, "store": False}
    else:
        limit = "max_completion_tokens" if "max_tokens" in refused else "max_tokens"
        body |= {"messages": turns, limit: endpoint.max_tokens}
    return {name: value for name, value in body.items() if value is not None}


def _refused_in(error: TryError) -> set[str]:
    """The keys of `_REFUSALS` that the error speaks of. llama.cpp answers 500 where a model's template objects."""
    words = error.body if error.status in (400, 422) else error.said if error.status in (404, 500) else ""
    return {part for part, sign in _REFUSALS.items() if re.search(sign, words, re.IGNORECASE | re.DOTALL)}


def _unreachable(endpoint: Endpoint, error: BaseException) -> TryError:
    said = ""
    while inner := error.__cause__ or error.__context__:
        error, said = inner, str(inner) or said
        if isinstance(error, ssl.SSLCertVerificationError):
            advice = "If it is your organisation's own, name its authority's file in SSL_CERT_FILE."
            return TryError("The server's certificate is not trusted", advice, said=error.verify_message)
    if uses_proxy(endpoint):
        return TryError("The endpoint cannot be reached through the proxy", PROXY_ADVICE, said=said, may_pass=True)
    advice = "Is the server running, and the base URL right?"
    return TryError("The endpoint cannot be reached", advice, "base_url", said, may_pass=True)


def _error_in(completion: Any) -> Any:
    """The error within a body, if any. Gateways report a provider's failure under 200, beside the choices or in one."""
    whole = completion[0] if isinstance(completion, list) else completion
    if whole.get("object") == "error":
        return whole
    return whole.get("error") or (whole.get("choices") or [{}])[0].get("error")


def _status_in(error: Any) -> int:
    code = str(error.get("code")) if isinstance(error, dict) else ""
    return int(code) if code.isdecimal() and 400 <= int(code) < 600 else 200


def _reply(completion: Any) -> CachedReply:
    usage = completion.get("usage") or {}
    if not completion["choices"]:
        raise TryError("The endpoint sent a completion with no reply in it", "Try again.")
    choice = completion["choices"][0]
    # Gemini sends no message where its filter stopped the reply.
    message = (choice.get("message") if choice.get("finish_reason") else choice["message"]) or {}
    text = message.get("refusal") or message.get("content") or ""
    if isinstance(text, list):
        text = "".join(part.get("text", "") for part in text if part.get("type") not in ("thinking", "reasoning"))
    ending = "refusal" if message.get("refusal") else str(choice.get("finish_reason") or "stop")
    read, written = (int(usage.get(name) or 0) for name in ("prompt_tokens", "completion_tokens"))
    # Some gateways leave the tokens that came from their cache out of the prompt's count.
    cached = int((usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0)
    return CachedReply(well_formed(text), ending, read + cached if cached > read else read, written)


def _responses_reply(response: Any) -> CachedReply:
    """Like `_reply`, for what `/responses` returns."""
    parts = [part for item in response["output"] if item["type"] == "message" for part in item["content"]]
    refusal, text = ("".join(part.get(key) or "" for part in parts) for key in ("refusal", "text"))
    ending = "refusal" if refusal else (response.get("incomplete_details") or {}).get("reason") or response["status"]
    counts = (int((response.get("usage") or {}).get(name) or 0) for name in ("input_tokens", "output_tokens"))
    return CachedReply(well_formed(refusal or text), str(ending), *counts)


def connect(endpoint: Endpoint) -> openai.AsyncOpenAI:
    """Makes the library's client. Raises `TryError`, never with a proxy's address, which may have a password."""
    url = urlsplit(endpoint.base_url)
    is_local, is_azure = _is_local(url.hostname or ""), bool(url.query)
    try:
        # For a proxy, this machine's address means the proxy's own. So the environment gives only the certificates.
        verify: ssl.SSLContext | bool = True
        if is_local and url.scheme == "https":
            verify = ssl.create_default_context(cafile=os.environ.get("SSL_CERT_FILE") or None)
        # A redirection to another host drops the usual header with the key, but would keep Azure's.
        http = openai.DefaultAsyncHttpxClient(trust_env=not is_local, verify=verify, follow_redirects=not is_azure)
    except OSError as error:
        cause = "The certificates that SSL_CERT_FILE names cannot be read"
        said = f"{os.environ.get('SSL_CERT_FILE', '')}: {error.strerror}"
        raise TryError(cause, "Mend or unset that variable.", said=said) from None
    except Exception:
        # The library has several errors for this, with no common base.
        cause = "A proxy variable holds no http://, https:// or socks5:// address"
        raise TryError(cause, PROXY_ADVICE) from None
    return openai.AsyncOpenAI(
        base_url=url._replace(query="").geturl(),
        default_query=dict(parse_qsl(url.query)),
        # The library wants a key even for a server that does not.
        api_key=endpoint.api_key or "none",
        default_headers={"api-key": endpoint.api_key} if is_azure and endpoint.api_key else None,
        timeout=endpoint.model_timeout,
        max_retries=0,
        http_client=http,
    )


def uses_proxy(endpoint: Endpoint) -> bool:
    url = urlsplit(endpoint.base_url)
    host = url.hostname or ""
    return not _is_local(host) and bool(getproxies().keys() & {url.scheme, "all"}) and not proxy_bypass(host)


def _is_local(host: str) -> bool:
    try:
        address = ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified
