import asyncio
import json
import re
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from logic_engine.llm.chat import DiscardableChat, Endpoint, Message, ModelError, Usage, named_endpoint
from logic_engine.llm.client import Client, Meter
from logic_engine.llm.prompts import Prompts
from logic_engine.runtime.errors import UsageError
from logic_engine.runtime.files import cache_folder
from logic_engine.runtime.worker import CancelledError
from scripted_endpoint import HANG, Completion, Raw, ScriptedEndpoint, Status, cut_off, refusal

HELLO = [Message("user", "hello")]
KEY = "sk-not-a-real-key"


def ask(server, **options):
    with Client(server.endpoint(**options)) as client:
        return client.complete(HELLO)


def raw(body, code=200, retry_after=None):
    return Raw(json.dumps(body), code, retry_after)


NO_QUOTA = {"error": {"message": "Pay up.", "code": "insufficient_quota"}}
BUSY_MINUTE = [{"error": {"message": "You exceeded your current quota.", "status": "RESOURCE_EXHAUSTED"}}]
LOW_CREDIT = Status(402, "This request requires more credits, or fewer max_tokens. You can only afford 900.")
ONLY_RESPONSES = Status(404, "This model is only supported in v1/responses and not in v1/chat/completions.")
TAUGHT = [Message("system", "Be brief."), *HELLO]
BAD_FIELD = {"detail": [{"loc": ["body", "messages"], "msg": "too long"}]}


@pytest.mark.parametrize(
    ("reply", "opening", "setting", "requests"),
    [
        (Status(401, f"Bad key {KEY}."), "The key was turned down: “Bad key [key]” (401 from", "api_key", 1),
        (
            raw([{"error": {"message": "API key not valid."}}], 400),
            "The key was turned down: “API key not",
            "api_key",
            1,
        ),
        (Status(404, "no such model"), "There is no model `scripted`: “no such model”", "model", 1),
        (
            Raw("<h1>Not Found</h1>", 404),
            "The address did not answer with a chat completion: “Not Found”",
            "base_url",
            1,
        ),
        (Status(400, "max_tokens is too large"), "The request was turned down: “max_tokens is too large”", None, 1),
        (raw(BAD_FIELD, 422), "The request was turned down: “messages: too long”", None, 1),
        (Status(429), "The rate limit is reached", "concurrency", 4),
        (raw(BUSY_MINUTE, 429), "The rate limit is reached: “You exceeded your current quota”", "concurrency", 4),
        (raw({}, 429, "600"), "The rate limit is reached, with a pause of 600 s asked for", None, 1),
        (raw({}, 503, "Fri, 01 Jan 2100 00:00:00 GMT"), "The server failed, with a pause of", None, 1),
        (raw(NO_QUOTA, 429), "The account's quota is used up: “Pay up”", None, 1),
        (Status(402, "Insufficient credits."), "The account's quota is used up", None, 1),
        (LOW_CREDIT, "The account's credit does not cover the longest reply", "max_tokens", 1),
        (Status(404, "This is not a chat model."), "`scripted` does not answer chat requests here", "model", 1),
        (Status(400, "The maximum context length is 4096 tokens."), "The request is too long", None, 1),
        (Status(503), "The server failed", None, 4),
        (raw({"error": "overloaded"}), "The endpoint reported an error: “overloaded”", None, 1),
        (raw({"error": {"code": 502, "message": "down"}, "choices": None}), "The server failed: “down” (502", None, 4),
        (raw({"choices": [{"error": {"message": "lost"}}]}), "The endpoint reported an error: “lost”", None, 1),
        (Raw("<html>Sign in</html>"), "The address did not answer with a chat completion", "base_url", 1),
        (Raw("[1]"), "The address did not answer with a chat completion", "base_url", 1),
        (raw({"choices": None}), "The endpoint sent a completion with no reply", None, 1),
        *[
            (Completion("S1: P", ending), f"The server broke off the model's reply: “{ending}”", None, 1)
            for ending in ("error", "abort", "insufficient_system_resource")
        ],
    ],
)
def test_an_endpoint_s_failure_leads_with_its_cause_and_counts_its_tries(reply, opening, setting, requests):
    with ScriptedEndpoint(reply) as server, pytest.raises(ModelError) as raised:
        ask(server, api_key=KEY, max_tokens=5)
    error = raised.value
    assert error.cause.startswith(opening) and "--" not in error.cause
    assert (error.kind, error.setting, len(server.requests)) == ("endpoint", setting, requests)
    assert re.findall(r"tried (\d+) times", error.cause) == [str(requests)] * (requests > 1)
    assert not cache_folder("replies").exists()


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (refusal("I will not."), "refused: “I will not”"),
        (Completion("", "content_filter"), "filter"),
        (raw({"choices": [{"index": 0, "finish_reason": "content_filter: PROHIBITED_CONTENT"}]}), "filter.*PROHIBITED"),
        (Completion("S1: P", "RECITATION"), "filter"),
        (raw({"error": {"message": "The response was filtered.", "code": "content_filter"}}, 400), "filter"),
        (Completion(None), "empty"),
        ("<think>only thoughts</think>", "empty"),
        (cut_off("S1: P("), "cut off at its token limit. Raise --max-tokens"),
        (Completion("S1: P", "model_length"), "cut off at its token limit"),
        ("<think>Perhaps\nS1: P", "while it was reasoning"),
        ("<think>one</think>[THINK]Perhaps\nS1: P", "while it was reasoning"),
    ],
)
def test_a_reply_of_no_use_is_not_cached(reply, words):
    with ScriptedEndpoint(reply) as server, pytest.raises(ModelError, match=words) as raised:
        ask(server)
    assert (raised.value.kind, len(server.requests)) == ("reply", 1)
    assert not cache_folder("replies").exists()


@pytest.mark.parametrize("kept", [["S1: P", "abort", 1, 1], ["<think>S1: P", "stop", 1, 1]])
def test_a_broken_reply_that_is_in_the_cache_is_asked_again(kept):
    with ScriptedEndpoint("first", "second") as server:
        ask(server)
        next(cache_folder("replies").rglob("*.json")).write_text(json.dumps(kept))
        assert ask(server) == "second"


def test_a_closed_port_and_a_silent_server():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        endpoint = Endpoint("m", f"http://127.0.0.1:{bound.getsockname()[1]}/v1", retries=0)
        with Client(endpoint) as client, pytest.raises(ModelError, match="cannot be reached"):
            client.complete(HELLO)
    with ScriptedEndpoint(HANG) as server, pytest.raises(ModelError, match=r"no reply within 0\.2 s"):
        ask(server, retries=0, model_timeout=0.2)


def test_a_passing_429_is_retried():
    with ScriptedEndpoint(Status(429), Status(500), "fine") as server:
        assert ask(server) == "fine"


@pytest.mark.parametrize(
    "content",
    [
        "let me see</think>\nfine",
        "[THINK]S1: P[/THINK]fine",
        "<Thought>\nS1: P\n</Thought>\n<answer>fine</answer>",
        "fine\n<thinking>Was it?</thinking>",
        "<|channel|>analysis<|message|>S1: P<|end|><|channel|>final<|message|>fine",
        [{"type": "reasoning", "text": "hm"}, {"type": "text", "text": "fine"}],
        "fi\0ne ",
    ],
)
def test_replies_as_servers_send_them(content):
    with ScriptedEndpoint(Completion(content)) as server:
        assert ask(server) == "fine"


def test_other_names_for_a_whole_reply_and_a_tag_that_is_quoted():
    with ScriptedEndpoint(Completion("pred P ::: has a <think> tag", "end_turn")) as server:
        assert ask(server) == "pred P ::: has a <think> tag"


def test_azure_s_address_as_its_portal_shows_it():
    with ScriptedEndpoint("fine") as server:
        url = f"{server.url}/chat/completions?api-version=2024-10-21"
        with Client(named_endpoint({"model": "m", "base_url": url, "api_key": KEY})) as client:
            assert client.complete(HELLO) == "fine"
    ((target, headers),) = server.heads
    assert (target, headers["api-key"]) == ("/v1/chat/completions?api-version=2024-10-21", KEY)


def test_refused_parameters_are_dropped_once_and_for_all():
    refusals = Status(400, "Use max_completion_tokens, not max_tokens."), Status(422, "temperature must be 1")
    with ScriptedEndpoint(*refusals, "fine") as server, Client(server.endpoint(max_tokens=9, cache=False)) as client:
        assert [client.complete(HELLO), client.complete(HELLO)] == ["fine", "fine"]
    assert [sorted(request.keys() - {"model", "messages"}) for request in server.requests] == [
        ["max_tokens", "temperature"],
        ["max_completion_tokens", "temperature"],
        ["max_completion_tokens"],
        ["max_completion_tokens"],
    ]


@pytest.mark.parametrize(
    "objection",
    [
        raw([{"error": {"code": 400, "message": "Developer instruction is not enabled for models/gemma-3"}}], 400),
        raw({"object": "error", "message": "System role not supported", "code": 400}, 400),
        Status(400, "Unsupported value: 'messages[0].role' does not support 'system' with this model."),
        Status(500, "Conversation roles must alternate user/assistant/user/assistant/..."),
    ],
)
def test_a_model_with_no_system_role_gets_those_words_from_the_user(objection):
    with ScriptedEndpoint(objection, "fine") as server, Client(server.endpoint(cache=False, retries=0)) as client:
        assert [client.complete(TAUGHT), client.complete(TAUGHT)] == ["fine", "fine"]
    joined = [{"role": "user", "content": "Be brief.\n\nhello"}]
    assert [request["messages"] for request in server.requests[1:]] == [joined, joined]


def test_a_model_that_is_only_behind_responses_is_asked_there():
    def response(part, **more):
        output = [{"type": "reasoning", "summary": []}, {"type": "message", "content": [part]}]
        usage = {"input_tokens": 7, "output_tokens": 3}
        return raw({"status": "completed", "error": None, "output": output, "usage": usage} | more)

    text = {"type": "output_text", "text": "fine"}
    replies = (
        ONLY_RESPONSES,
        Status(400, "Unsupported parameter: 'temperature' is not supported with this model."),
        response(text),
        response(text, status="incomplete", incomplete_details={"reason": "max_output_tokens"}),
        response({"type": "refusal", "refusal": "No."}),
    )
    with ScriptedEndpoint(*replies) as server, Client(server.endpoint(max_tokens=99, cache=False)) as client:
        assert (client.complete(TAUGHT), client.usage) == ("fine", Usage(1, 7, 3))
        for words in ("cut off at its token limit", "refused: “No”"):
            with pytest.raises(ModelError, match=words):
                client.complete(TAUGHT)
    assert [target for target, _ in server.heads] == ["/v1/chat/completions", *["/v1/responses"] * 4]
    turns = [message._asdict() for message in TAUGHT]
    assert server.requests[-1] == {"model": "scripted", "input": turns, "max_output_tokens": 99, "store": False}


def test_the_pause_in_the_body_of_gemini_s_error_is_obeyed(monkeypatch):
    def busy(delay):
        details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay}]
        return raw([{"error": BUSY_MINUTE[0]["error"] | {"details": details}}], 429)

    pauses, sleep = [], asyncio.sleep
    monkeypatch.setattr(asyncio, "sleep", lambda seconds: pauses.append(seconds) or sleep(0))
    with ScriptedEndpoint(busy("37s"), busy("1.5s"), "fine") as server:
        assert ask(server) == "fine"
    assert [seconds for seconds in pauses if seconds] == [37, 1.5]


def test_a_prompt_that_the_server_cut_is_an_error_until_its_context_is_raised():
    document = [Message("user", "Every member who pays on time gets a refund of 15 dollars.\n" * 320)]
    replies = Completion("of half", prompt_tokens=2050), Completion("of all", prompt_tokens=4490)
    with ScriptedEndpoint(*replies) as server, Client(server.endpoint()) as client:
        with pytest.raises(ModelError, match=r"cut the prompt short.*2,050.*OLLAMA_CONTEXT_LENGTH") as raised:
            client.complete(document)
        assert raised.value.kind == "endpoint" and client.complete(document) == "of all"
        # The release kept such replies.
        next(cache_folder("replies").rglob("*.json")).write_text(json.dumps(["of half", "stop", 2050, 9]))
        assert client.complete(document) == "of all"


@pytest.mark.parametrize(
    "usage", [None, {"prompt_tokens": 1}, {"prompt_tokens": 400, "prompt_tokens_details": {"cached_tokens": 4000}}]
)
def test_a_count_that_is_absent_or_leaves_the_cache_out_is_no_sign_of_a_cut(usage):
    reply = raw({"choices": [{"message": {"content": "fine"}}], "usage": usage})
    with ScriptedEndpoint(reply) as server, Client(server.endpoint()) as client:
        assert client.complete([Message("user", "word " * 4000)]) == "fine"


def test_the_cache_keeps_samples_apart_and_holds_no_key(caplog):
    with ScriptedEndpoint("one", "two", "three") as server:
        assert ask(server, api_key=KEY) == "one"
        with Client(server.endpoint()) as client:
            assert [client.complete(HELLO), client.complete(HELLO, sample=1)] == ["one", "two"]
            assert client.usage == Usage(2, 200, 20, cached=1)
        assert server.keys[0] == f"Bearer {KEY}"
        assert [request["temperature"] for request in server.requests] == [0, 0.7]
        for file in cache_folder("replies").rglob("*.json"):
            assert KEY not in file.read_text()
            file.write_text('["half')
        assert ask(server) == "three"
        assert "damaged" in caplog.text


def test_a_discarded_attempt_is_asked_again_and_other_replies_stay():
    other = [Message("user", "other")]
    with ScriptedEndpoint("kept", "junk", "more junk", "good", "better") as server, Client(server.endpoint()) as client:
        client.complete(other)
        attempt, talk = DiscardableChat(Meter(client)), [*HELLO]
        talk.append(Message("assistant", attempt.complete(talk)))
        attempt.complete(talk, sample=1)
        attempt.discard()
        assert [client.complete(HELLO), client.complete(talk, 1), client.complete(other)] == ["good", "better", "kept"]


def test_a_cache_that_cannot_be_written_costs_only_a_warning(monkeypatch, tmp_path, caplog):
    (tmp_path / "file").touch()
    monkeypatch.setenv("LOGIC_CACHE_DIR", str(tmp_path / "file"))
    with ScriptedEndpoint("fine") as server:
        assert ask(server) == "fine"
    assert "not being cached" in caplog.text


def test_concurrency_is_bounded():
    pair = threading.Barrier(2)

    def together(prompt):
        pair.wait(60)
        time.sleep(0.05)
        return prompt

    with ScriptedEndpoint(together) as server, Client(server.endpoint(concurrency=2)) as client:
        replies = ThreadPoolExecutor(6).map(lambda text: client.complete([Message("user", text)]), "abcdef")
        assert "".join(replies) == "abcdef"
    assert server.most_at_once == 2


def test_cancelling_or_closing_ends_a_request_in_flight():
    with ScriptedEndpoint(HANG) as server, Client(server.endpoint()) as client:
        with pytest.raises(CancelledError):
            Meter(client, server.is_hanging.is_set).complete(HELLO)
        server.is_hanging.clear()
        waiting = ThreadPoolExecutor().submit(client.complete, HELLO)
        assert server.is_hanging.wait(60)
        client.close()
        assert isinstance(waiting.exception(60), CancelledError)


def test_naming_an_endpoint(monkeypatch):
    monkeypatch.setenv("LOGIC_BASE_URL", "http://127.0.0.1:1/v1/")
    monkeypatch.setenv("OPENAI_API_KEY", "second")
    assert named_endpoint({"model": ""}) is None
    monkeypatch.setenv("LOGIC_MODEL", "from-variable")
    monkeypatch.setenv("LOGIC_API_KEY", "first\n")
    endpoint = named_endpoint({"model": "from-flag", "retries": "0"})
    assert endpoint == Endpoint("from-flag", "http://127.0.0.1:1/v1", "first", retries=0)
    assert "first" not in repr(endpoint)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ({}, "has no endpoint"),
        ({"base_url": "localhost:1"}, "not an HTTP address"),
        ({"base_url": "http://127.0.0.1:port/v1"}, "not an HTTP address"),
        ({"base_url": "http://me:secret@127.0.0.1:1/v1"}, "no user, password or query"),
        ({"base_url": "http://127.0.0.1:1/v1?api-version=1&key=secret"}, "no user, password or query"),
        ({"api_key": "“secret”"}, "not ASCII"),
        ({"temperature": "hot"}, "--temperature: expected a number"),
    ],
)
def test_a_bad_endpoint_is_turned_down_before_any_request(flags, words):
    with pytest.raises(UsageError, match=words) as raised:
        named_endpoint({"model": "m", **flags})
    assert "secret" not in str(raised.value)
    if "temperature" not in flags:
        assert raised.value.setting == ("api_key" if "api_key" in flags else "base_url")
        assert "--" not in raised.value.cause


def test_prompts_can_be_overridden(tmp_path):
    (tmp_path / "refine.txt").write_bytes(b"\xef\xbb\xbfFor $$5, or $6:\r\n$faults\r\n")
    own, shipped = Prompts(tmp_path), Prompts()
    assert own.render("refine", faults="$faults") == "For $5, or $6:\n$faults"
    assert [name for name, digest in own.hashes().items() if shipped.hashes()[name] != digest] == ["refine"]


@pytest.mark.parametrize(
    ("name", "words"),
    [("refin.txt", "Did you mean `refine.txt`"), ("refine.txt", r"no `\$oops`"), ("x.md", "found none")],
)
def test_a_slip_in_an_override_is_reported(tmp_path, name, words):
    (tmp_path / name).write_text("$oops")
    with pytest.raises(UsageError, match=words):
        Prompts(tmp_path)
