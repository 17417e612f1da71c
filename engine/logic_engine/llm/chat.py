"""What the rest of the engine knows of a model: where it is, how to ask it, and how that fails."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol
from urllib.parse import parse_qsl, urlsplit

from logic_checker.diagnostics import counted
from logic_engine.runtime.errors import LogicError, UsageError
from logic_engine.runtime.settings import parse_count, parse_seconds, parse_switch, parsed_values

OPENAI_URL = "https://api.openai.com/v1"
NO_MODEL = "no model is named. Give --model and --base-url, or set LOGIC_MODEL and LOGIC_BASE_URL."


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


# Any model that its caller can reach. It may raise `ModelError`.
Ask = Callable[[Sequence[Message]], str]


class Chat(Protocol):
    def complete(self, messages: Sequence[Message], sample: int = 0) -> str:
        """The reply, without any reasoning. Each `sample` above 0 is another draw. Raises `ModelError`."""

    def forget(self, messages: Sequence[Message], sample: int = 0) -> None:
        """Drop this request's reply from the cache, so that the same request goes to the model again."""


class DiscardableChat:
    """A `Chat` for one piece of work. If that comes to nothing, `discard()` lets the next try get new replies."""

    def __init__(self, chat: Chat) -> None:
        self._chat = chat
        self._requests: list[tuple[Sequence[Message], int]] = []

    def complete(self, messages: Sequence[Message], sample: int = 0) -> str:
        self._requests.append((tuple(messages), sample))
        return self._chat.complete(messages, sample)

    def forget(self, messages: Sequence[Message], sample: int = 0) -> None:
        self._chat.forget(messages, sample)

    def discard(self) -> None:
        while self._requests:
            self.forget(*self._requests.pop())


# The fields of `Endpoint` that can mend a failure.
Setting = Literal["model", "base_url", "api_key", "max_tokens", "model_timeout", "concurrency"]


class AdvisedError(LogicError):
    """An error with a `cause` and `advice`. Only the advice names flags; an editor offers the `setting` instead."""

    def __init__(self, cause: str, advice: str = "", setting: Setting | None = None) -> None:
        self.cause, self.advice, self.setting = cause, advice, setting

    def __str__(self) -> str:
        return f"{self.cause} {self.advice}".strip()


class SetupError(AdvisedError, UsageError):
    """The endpoint is named in a way that cannot work."""


class ModelError(AdvisedError):
    """`endpoint`: no reply came, and a later try may get one. `reply`: one came, and is of no use."""

    def __init__(
        self, kind: Literal["endpoint", "reply"], cause: str, advice: str = "", setting: Setting | None = None
    ) -> None:
        super().__init__(cause, advice, setting)
        self.kind = kind


@dataclass(frozen=True)
class Usage:
    """Replies from the cache count like the others, so a repeated run has the same figures. `cached` counts them."""

    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(*(mine + theirs for mine, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def tokens(self) -> int:
        return self.prompt_tokens + self.completion_tokens

    def __str__(self) -> str:
        cached = f" ({self.cached:,} from the cache)" if self.cached else ""
        return (
            f"{counted(self.calls, 'call')}{cached}, {self.prompt_tokens:,} tokens in, {self.completion_tokens:,} out"
        )


@dataclass(frozen=True)
class Endpoint:
    """An OpenAI-compatible chat endpoint, and how to use it."""

    model: str
    base_url: str
    api_key: str = field(default="", repr=False)
    temperature: float = 0.0
    max_tokens: int | None = None
    # For one try.
    model_timeout: float = 300.0
    retries: int = 3
    concurrency: int = 4
    cache: bool = True


def parse_natural(text: str) -> int:
    if text.isdecimal():
        return int(text)
    raise ValueError("a whole number, 0 or more")


def _temperature(text: str) -> float:
    if text.replace(".", "", 1).isdecimal() and float(text) <= 2:
        return float(text)
    raise ValueError("a number from 0 to 2")


_PARSERS: dict[str, Callable[[str], Any]] = {
    "model": str.strip,
    "base_url": str.strip,
    "api_key": str.strip,
    "temperature": _temperature,
    "max_tokens": parse_count,
    "model_timeout": parse_seconds,
    "retries": parse_natural,
    "concurrency": parse_count,
    "cache": parse_switch,
}


def named_endpoint(flags: Mapping[str, object] | None = None) -> Endpoint | None:
    """The endpoint that `flags`, keyed by `Endpoint`'s fields, or else `LOGIC_*` variables name; never a file.

    Returns `None` if no model is named. Raises `UsageError`.
    """
    values = parsed_values(_PARSERS, {name: value for name, value in (flags or {}).items() if value != ""})
    if not values.get("model"):
        return None
    key = values.get("api_key") or os.environ.get("OPENAI_API_KEY", "").strip()
    if not (key.isascii() and key.isprintable()):
        raise SetupError("The key has a line break or a character that is not ASCII.", "Copy it again.", "api_key")
    url = values.get("base_url") or os.environ.get("OPENAI_BASE_URL") or (OPENAI_URL if key else "")
    if not url:
        advice = "Give --base-url or LOGIC_BASE_URL, or for OpenAI set LOGIC_API_KEY."
        raise SetupError(f"`{values['model']}` has no endpoint.", advice, "base_url")
    values.update(base_url=_checked_url(url), api_key=key)
    return Endpoint(**values)


def _checked_url(url: str) -> str:
    """Returns the base URL in its normal form, or raises `SetupError`.

    The address is shown in messages and kept in rows, so it may hold no secret, and a bad one is not repeated.
    """
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        is_valid = False
    if not is_valid:
        raise SetupError("The base URL is not an HTTP address such as http://localhost:11434/v1.", setting="base_url")
    names = {name for name, _ in parse_qsl(parts.query, keep_blank_values=True)}
    if parts.username or parts.password or names - {"api-version"}:
        cause = "The base URL may hold no user, password or query, but for `api-version`."
        raise SetupError(cause, "The key goes in LOGIC_API_KEY.", "base_url")
    # Providers often show the whole address of a request.
    return parts._replace(path=parts.path.rstrip("/").removesuffix("/chat/completions"), fragment="").geturl()
