"""An OpenAI-compatible chat endpoint on loopback that says what a test tells it to.

    with ScriptedEndpoint("first reply", Status(429), cut_off("S1: P(")) as server:
        run("logic", "translate", file, *server.flags)
    assert "Dave" in server.prompts[0]

Replies are used in order, and the last one repeats. One may be a function from the last message's text to a reply.
"""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from logic_engine.llm.chat import Endpoint

PROMPT_TOKENS, COMPLETION_TOKENS = 100, 10


@dataclass(frozen=True)
class Completion:
    content: object
    finish_reason: str = "stop"
    refusal: str | None = None
    prompt_tokens: int = PROMPT_TOKENS


@dataclass(frozen=True)
class Status:
    code: int
    message: str = "scripted failure"


@dataclass(frozen=True)
class Raw:
    """A body that is sent as it is."""

    body: str
    code: int = 200
    retry_after: str | None = None


# No reply until the endpoint closes.
HANG = object()


def cut_off(text):
    return Completion(text, "length")


def refusal(text):
    return Completion(None, refusal=text)


class ScriptedEndpoint:
    def __init__(self, *replies):
        self.replies = list(replies)
        # The JSON body and the Authorization header of each request.
        self.requests, self.keys = [], []
        # The target and the headers of each request.
        self.heads = []
        self.most_at_once = 0
        # Set once a request has got `HANG`.
        self.is_hanging = threading.Event()
        self._at_once = 0
        self._lock, self._closing = threading.Lock(), threading.Event()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.script = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.flags = ("--base-url", self.url, "--model", "scripted")

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()

    def endpoint(self, **options):
        return Endpoint("scripted", self.url, **options)

    @property
    def prompts(self):
        """The last message of each request."""
        return [request["messages"][-1]["content"] for request in self.requests]

    def answer(self, request, key):
        with self._lock:
            self.requests.append(request)
            self.keys.append(key)
            reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        if callable(reply):
            reply = reply(request["messages"][-1]["content"])
        if reply is HANG:
            self.is_hanging.set()
            self._closing.wait()
        with self._lock:
            self._at_once -= 1
        return reply


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        reply = Status(404, "no such path")
        self.server.script.heads.append((self.path, self.headers))
        if urlsplit(self.path).path in ("/v1/chat/completions", "/v1/responses"):
            reply = self.server.script.answer(request, self.headers["Authorization"])
        if reply is HANG:
            return
        body = _body(reply).encode()
        try:
            self.send_response(reply.code if isinstance(reply, Status | Raw) else 200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            # Unless the test names a pause, the client retries at once.
            pause = getattr(reply, "retry_after", None)
            self.send_header(*(("Retry-After", pause) if pause else ("Retry-After-Ms", "1")))
            self.end_headers()
            self.wfile.write(body)
        except ConnectionError:
            pass

    def log_message(self, *_):
        pass


def _body(reply):
    if isinstance(reply, Raw):
        return reply.body
    if isinstance(reply, Status):
        return json.dumps({"error": {"message": reply.message}})
    reply = Completion(reply) if isinstance(reply, str) else reply
    message = {"role": "assistant", "content": reply.content, "refusal": reply.refusal}
    choice = {"index": 0, "message": message, "finish_reason": reply.finish_reason}
    usage = {"prompt_tokens": reply.prompt_tokens, "completion_tokens": COMPLETION_TOKENS}
    return json.dumps({"id": "scripted", "object": "chat.completion", "choices": [choice], "usage": usage})
