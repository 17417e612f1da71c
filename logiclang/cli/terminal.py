"""Writing to the terminal. Users' text goes through `printable`, and is never read as markup."""

import json
import re
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING

from logic_engine.operations.session import Progress, Session

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress as Bar

    from logic_engine.llm.chat import Endpoint

# Control characters but tab and line feed, line separators, and marks that reorder text.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# GitHub Actions obeys a line of a log that starts with two colons. Three start English, and mean nothing to it.
_WORKFLOW_COMMAND = re.compile(r"^([^\S\n]*):(?=:(?!:))", re.MULTILINE)
# Anywhere in a line it obeys `##[`, as Azure Pipelines does `##vso[` and TeamCity `##teamcity[`.
_LOG_COMMAND = re.compile(r"(##[A-Za-z]*)\[")
_QUIET_SECONDS = 2.0
_LOG_EVERY_SECONDS = 10.0


def printable(text: str) -> str:
    """One character for one, so that columns stay where they are."""
    if text.isprintable() and "::" not in text and "##" not in text:
        return text
    text = _UNPRINTABLE.sub("\ufffd", text)
    return _LOG_COMMAND.sub("\\1\ufffd", _WORKFLOW_COMMAND.sub("\\1\ufffd", text))


def printable_json(data: object, indent: int | None = None) -> str:
    """JSON that a log takes no command from. It reads back as the same data."""
    return _LOG_COMMAND.sub(r"\1\\u005b", json.dumps(data, indent=indent))


def console(*, stderr: bool = False) -> "Console":
    """It leaves out colour off a terminal and under `NO_COLOR`."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def say(message: str) -> None:
    """A line of progress or a remark, on standard error."""
    print(printable(message), file=sys.stderr)


@contextmanager
def terminal_session(jobs: int = 1, model: "Endpoint | None" = None) -> Iterator[Session]:
    """A session whose progress goes to standard error."""
    with closing(_ProgressDisplay()) as display, Session(jobs, model, display.show) as session:
        yield session


def say_usage(session: Session) -> None:
    if session.client and session.client.usage.calls:
        say(f"Model: {session.client.usage}.")


class _ProgressDisplay:
    """Once a counted job turns out to be long: a bar on a terminal, and elsewhere a line now and then."""

    def __init__(self) -> None:
        self._due = 0.0
        self._bar: Bar | None = None

    def show(self, progress: Progress) -> None:
        doing, done, total = progress
        if not total:
            say(doing)
        elif done in (0, total):
            self.close()
            self._due = time.monotonic() + _QUIET_SECONDS
        elif self._bar:
            self._bar.update(self._bar.task_ids[0], completed=done)
        elif time.monotonic() >= self._due and sys.stderr.isatty():
            from rich.progress import Progress as Bar

            self._bar = Bar(console=console(stderr=True), transient=True)
            self._bar.add_task(doing, total=total, completed=done)
            self._bar.start()
        elif time.monotonic() >= self._due:
            say(f"{doing}: {done} of {total}")
            self._due = time.monotonic() + _LOG_EVERY_SECONDS

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar = None
