"""Replies on disk, so that no request is paid for twice. A file holds a reply alone: no prompt, address or key."""

import hashlib
import json
import logging
from pathlib import Path
from typing import NamedTuple

from logic_engine.runtime.errors import LogicError
from logic_engine.runtime.files import cache_folder, write_text

_log = logging.getLogger(__name__)


class CachedReply(NamedTuple):
    text: str
    # The endpoint's `finish_reason`, or `refusal`.
    ending: str
    prompt_tokens: int
    completion_tokens: int


class ReplyCache:
    def __init__(self) -> None:
        self._folder = cache_folder("replies")
        self._is_writable = True

    def _file(self, request: object) -> Path:
        digest = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()
        return self._folder / digest[:2] / f"{digest}.json"

    def get(self, request: object) -> CachedReply | None:
        file = self._file(request)
        try:
            match json.loads(file.read_bytes()):
                case [str(text), str(ending), int(prompt_tokens), int(completion_tokens)]:
                    return CachedReply(text, ending, prompt_tokens, completion_tokens)
        except OSError:
            return None
        except ValueError:
            pass
        _log.warning("%s: this cached reply is damaged, so the model is asked again.", file)
        return None

    def put(self, request: object, reply: CachedReply) -> None:
        file = self._file(request)
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            write_text(file, json.dumps(reply))
        except (OSError, LogicError) as error:
            if self._is_writable:
                _log.warning("replies are not being cached: %s", error)
            self._is_writable = False

    def drop(self, request: object) -> None:
        try:
            self._file(request).unlink()
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            _log.warning("a reply that was of no use stays in the cache: %s", error)
