"""What an endpoint's failures mean to a user, and whether another try can help."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

from logic_engine.llm.cache import CachedReply
from logic_engine.llm.chat import Endpoint, Message, ModelError, Setting

_MAX_QUOTED = 300
# What servers call a reply that the model itself ended. Any other ending may have left it incomplete.
_WHOLE = re.compile(r"stop|eos|eot|end|complete|finished|done|normal|none|null", re.IGNORECASE)
_CUT_OFF = re.compile(r"length|max_\w*tokens|context", re.IGNORECASE)
# Gemini speaks of a quota in the same words for a limit that ends within the minute.
_NO_QUOTA = re.compile(
    r"insufficient.(?:quota|balance|credit)|billing.hard.limit|PerDay|^(?!.*RESOURCE_EXHAUSTED).*your current quota",
    re.IGNORECASE | re.DOTALL,
)
# A provider's filter ends a reply with one of these, or turns the prompt down with one in the error's body.
_FILTERED = re.compile(
    r"content_(?:filter|policy)|prohibited_content|requires moderation|flagged as"
    r"|^(?:safety|recitation|blocklist|spii)$",
    re.IGNORECASE,
)
_TOO_LONG = re.compile(r"context.(?:length|size|window)|prompt is too long", re.IGNORECASE)
_MORE_TOKENS = "Raise --max-tokens, or the server's context size."
_MORE_CONTEXT = "Raise the server's context size, which for Ollama is OLLAMA_CONTEXT_LENGTH, or choose a larger model."
# Tokenizers split a text at least this finely: into words, short numbers and runs of signs.
_PIECE = re.compile(r"[^\w\s]?[^\W\d]+|\d{1,3}|[^\w\s]+")
# No context is this small, so a lower count is one that the server makes up.
_LEAST_CONTEXT = 256


@dataclass
class TryError(Exception):
    """One try got no reply."""

    cause: str
    advice: str = ""
    setting: Setting | None = None
    # The server's own words, or the system's.
    said: str = ""
    status: int | None = None
    may_pass: bool = False
    # The seconds that the server asks us to wait.
    pause: float | None = None
    body: str = field(default="", repr=False)
    # Whether the provider's filter stopped this prompt, which says nothing against the endpoint.
    is_filtered: bool = False

    def final(self, endpoint: Endpoint, tries: int) -> ModelError:
        """The `ModelError` to report once there will be no further try."""
        # Some servers repeat the key that they turn down.
        said = _quoted(self.said.replace(endpoint.api_key or "\0", "[key]"))
        where = f"{self.status} from {endpoint.base_url}" if self.status else endpoint.base_url
        cause = f"{self.cause}{said} ({where}{f', tried {tries} times' if tries > 1 else ''})."
        return ModelError("reply" if self.is_filtered else "endpoint", cause, self.advice, self.setting)


def turned_down(endpoint: Endpoint, status: int, body: str, headers: Mapping[str, str]) -> TryError:
    """Interprets an HTTP error. `status` may be one that a gateway put into the body of a 200."""
    try:
        said = _words_in(json.loads(body))
    except (ValueError, RecursionError):
        said = re.sub(r"<[^<>]*>", " ", body)

    def meaning(cause: str, advice: str = "", setting: Setting | None = None, *, may_pass: bool = False) -> TryError:
        return TryError(cause, advice, setting, said, status, may_pass, _pause(headers, body), body)

    if status in (200, 400, 403) and _FILTERED.search(body):
        return replace(meaning("The provider's filter stopped the request"), is_filtered=True)
    if status == 402 and "max_tokens" in said:
        cause = "The account's credit does not cover the longest reply that is allowed"
        return meaning(cause, "Set a lower --max-tokens, or add credit.", "max_tokens")
    if status == 402 or (status in (200, 403, 429) and _NO_QUOTA.search(body)):
        return meaning("The account's quota is used up", "Check its plan and billing.")
    if status == 401 or (status == 400 and re.search(r"api.key", said, re.IGNORECASE)):
        cause = "The key was turned down" if endpoint.api_key else "The endpoint wants a key, and none is set"
        return meaning(cause, "Check LOGIC_API_KEY or OPENAI_API_KEY.", "api_key")
    if status == 403:
        return meaning("Access was denied", "Check that the key may use this model.", "api_key")
    if status in (400, 413) and _TOO_LONG.search(said):
        return meaning("The request is too long for the model's context", _MORE_CONTEXT)
    if status in (400, 404) and re.search(r"not a chat model|v1/responses", said):
        return meaning(f"`{endpoint.model}` does not answer chat requests here", "Choose another model.", "model")
    if status == 404 and re.search(r"model|deployment", said, re.IGNORECASE):
        return meaning(f"There is no model `{endpoint.model}`", "Check the model's name.", "model")
    if status in (404, 405) or 300 <= status < 400:
        return not_a_chat(said, status)
    if status == 429 and endpoint.concurrency > 1:
        return meaning("The rate limit is reached", "Wait, or lower --concurrency.", "concurrency", may_pass=True)
    if status == 429:
        return meaning("The rate limit is reached", "Wait, or raise --retries.", may_pass=True)
    if status in (408, 409) or status >= 500:
        return meaning("The server failed", "Try again later.", may_pass=True)
    return meaning("The request was turned down" if status >= 400 else "The endpoint reported an error")


def not_a_chat(said: str = "", status: int | None = None) -> TryError:
    advice = "Check the base URL, which usually ends in /v1."
    return TryError("The address did not answer with a chat completion", advice, "base_url", said, status)


def fault_of(reply: CachedReply) -> ModelError | None:
    """Why a reply that did come cannot be used."""
    ending = reply.ending.lower()
    if ending == "refusal":
        return ModelError("reply", f"The model refused{_quoted(reply.text)}.")
    if _FILTERED.search(ending):
        return ModelError("reply", f"The provider's filter stopped the model's reply{_quoted(reply.ending)}.")
    if _CUT_OFF.search(ending):
        return ModelError("reply", "The model's reply was cut off at its token limit.", _MORE_TOKENS, "max_tokens")
    if ending == "reasoning":
        return ModelError("reply", "The model's reply was cut off while it was reasoning.", _MORE_TOKENS, "max_tokens")
    if not _WHOLE.match(ending):
        return ModelError("endpoint", f"The server broke off the model's reply{_quoted(ending)}.", "Try again.")
    return None if reply.text else ModelError("reply", "The model's reply was empty.")


def cut_prompt(messages: Sequence[Message], reply: CachedReply) -> ModelError | None:
    """The error to raise if the server counted far fewer tokens than `messages` can have.

    Ollama drops part of a prompt that overflows its context, and answers as if all were well. Only the count shows it.
    The estimate here is a low one, which also holds for a server that counts a token for every four characters.
    """
    text = "\n".join(message.content for message in messages)
    fewest = int(0.8 * min(len(_PIECE.findall(text)), len(text) / 4))
    if not _LEAST_CONTEXT <= reply.prompt_tokens < fewest:
        return None
    cause = f"The server cut the prompt short: the model saw {reply.prompt_tokens:,} of more than {fewest:,} tokens."
    return ModelError("endpoint", cause, _MORE_CONTEXT)


def _quoted(said: str) -> str:
    words = " ".join(said.split())[:_MAX_QUOTED].rstrip(".")
    return f": “{words}”" if words else ""


def _words_in(error: object) -> str:
    """The message in a server's JSON error, which may be wrapped in lists and objects of several shapes."""
    match error:
        case list():
            return "; ".join(filter(None, map(_words_in, error)))
        case {"loc": [*_, name], "msg": words}:
            return f"{name}: {words}"
        case dict():
            inner = next(filter(None, map(error.get, ("message", "error", "errors", "detail", "msg"))), None)
            return _words_in(inner) if inner or not error else json.dumps(error, ensure_ascii=False)
    return str(error or "")


def _pause(headers: Mapping[str, str], body: str) -> float | None:
    """The seconds that a server asks us to wait. Gemini says so in the body, which a gateway may quote in its own."""
    if delay := re.search(r"retryDelay\W+(\d+(?:\.\d+)?)s", body):
        return float(delay[1])
    with suppress(KeyError, ValueError):
        return float(headers["retry-after-ms"]) / 1000
    with suppress(KeyError, ValueError):
        return float(headers["retry-after"])
    with suppress(KeyError, ValueError, TypeError):
        return (parsedate_to_datetime(headers["retry-after"]) - datetime.now(UTC)).total_seconds()
    return None
