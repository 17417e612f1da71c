"""The tools: from a call's arguments to an operation, confined to the working folder and limited in time."""

import asyncio
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent
from pydantic import Field, WithJsonSchema

from logic_checker import checker
from logic_checker.diagnostics import listed
from logic_engine.evidence.case_tables import CaseResult
from logic_engine.evidence.reports import Request
from logic_engine.operations import checking, reading_back, solving
from logic_engine.operations.case_reports import case_json
from logic_engine.operations.cases import CaseRun
from logic_engine.operations.comparing import compare
from logic_engine.operations.converting import FaultyFileError
from logic_engine.operations.planning import Planner
from logic_engine.operations.session import Session
from logic_engine.runtime.errors import LogicError
from logic_engine.runtime.files import Workspace, identity
from logic_engine.runtime.pool import WorkerPool
from logic_engine.runtime.settings import Settings, load_settings
from logic_engine.runtime.worker import WorkerLostError
from logiclang.mcp import replies
from logiclang.mcp.bounds import MAX_STRUCTURED, ToolReply, bounded, clipped, json_size

MAX_TEXT = 1_000_000
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl")
_UNNAMED_TABLE = "<cases>"
# After a call's time is up, for a solver to be killed and the rest to be reported as undecided.
_SECONDS_TO_WIND_UP = 5.0


def _without_default(schema: dict[str, Any]) -> None:
    del schema["default"]


Text = Annotated[str, Field(description="The whole problem, in logiclang. Nothing is kept between calls.")]
File = Annotated[str, Field(description="In place of `text`: a .logic file inside the server's working folder.")]
Query = Annotated[str, Field(description="The label of the only question to answer. Usually all are answered.")]
# Gemini refuses a schema with `exclusiveMinimum` or a type that may be null, so the bounds are checked but not shown.
Timeout = Annotated[
    float | None,
    Field(gt=0, le=86_400),
    WithJsonSchema({"type": "number"}),
    Field(description=f"Seconds for each question. Usually {Settings.timeout:g}.", json_schema_extra=_without_default),
]
Cases = Annotated[str, Field(description="The table as CSV text: a header, then a row for each case.")]
CasesFile = Annotated[str, Field(description="In place of `cases`: a table inside the server's working folder.")]
Explain = Annotated[str, Field(description="The `id` of the only case to answer, with an itemized explanation.")]
Start = Annotated[int, Field(ge=1, description="The number of the first case to answer, as `next_start` gave it.")]
Version = Annotated[str, Field(description="This version, in logiclang.")]
VersionFile = Annotated[str, Field(description="In place of this version's text: its .logic file.")]


@dataclass(frozen=True)
class _Given:
    """A problem as a call gives it. `prefix` is that of its two arguments, such as `old_`."""

    text: str
    path: str
    prefix: str = ""


@dataclass(frozen=True)
class Tools:
    """`timeout` is for one question, where neither the call nor the settings should decide."""

    workers: WorkerPool
    timeout: float | None
    call_timeout: float

    async def solve(
        self, text: Text = "", path: File = "", query: Query = "", timeout: Timeout = None
    ) -> CallToolResult:
        return await self._call(partial(_solve, query), timeout, _Given(text, path))

    async def check(self, text: Text = "", path: File = "") -> CallToolResult:
        return await self._call(_check, None, _Given(text, path))

    async def plan(self, text: Text = "", path: File = "", timeout: Timeout = None) -> CallToolResult:
        return await self._call(_plan, timeout, _Given(text, path))

    async def read_back(self, text: Text = "", path: File = "") -> CallToolResult:
        return await self._call(_read_back, None, _Given(text, path))

    async def run(
        self,
        *,
        text: Text = "",
        path: File = "",
        cases: Cases = "",
        cases_path: CasesFile = "",
        query: Query = "",
        explain: Explain = "",
        start: Start = 1,
        timeout: Timeout = None,
    ) -> CallToolResult:
        return await self._call(
            partial(_run, _Given(cases, cases_path), query, explain, start), timeout, _Given(text, path)
        )

    async def audit(self, text: Text = "", path: File = "", timeout: Timeout = None) -> CallToolResult:
        return await self._call(_audit, timeout, _Given(text, path))

    async def diff(
        self,
        old_text: Version = "",
        old_path: VersionFile = "",
        new_text: Version = "",
        new_path: VersionFile = "",
        timeout: Timeout = None,
    ) -> CallToolResult:
        return await self._call(_diff, timeout, _Given(old_text, old_path, "old_"), _Given(new_text, new_path, "new_"))

    async def _call(self, tool: Callable[..., ToolReply], timeout: float | None, *problems: _Given) -> CallToolResult:
        """Run `tool` on a thread, with a `Request` for each problem and then a `Session`."""
        deadline = time.monotonic() + self.call_timeout
        out_of_time = f"The call's time, {self.call_timeout:g} s, ran out."

        def work(session: Session) -> tuple[str, dict[str, Any]]:
            reply = tool(*(_request(each, timeout or self.timeout, deadline) for each in problems), session)
            if time.monotonic() >= deadline:
                late = f"{out_of_time} Answers, proofs and warnings may be lacking. Ask fewer questions at once."
                reply = reply._replace(lacks=[late, *reply.lacks])
            return bounded(reply)

        try:
            # Leaving the session ends its solver, also when the client cancels.
            with Session(self.workers) as session:
                text, data = await asyncio.wait_for(
                    asyncio.to_thread(work, session), self.call_timeout + _SECONDS_TO_WIND_UP
                )
        except TimeoutError:
            raise ToolError(f"{out_of_time} Try a smaller text, or a shorter `timeout`.") from None
        except FaultyFileError as error:
            raise ToolError(clipped(replies.refused(error.report, str(error)))) from None
        except (LogicError, WorkerLostError) as error:
            raise ToolError(clipped(str(error))) from None
        return CallToolResult(content=[TextContent(type="text", text=text)], structured_content=data)


def _request(problem: _Given, timeout: float | None, deadline: float) -> Request:
    """With both a text and a path, it is as if that file held the text."""
    text, path, prefix = problem.text, problem.path, problem.prefix
    if not (text or path):
        raise LogicError(f"Give the problem as `{prefix}text`, or name its file as `{prefix}path`.")
    if path and (Path(path).suffix != ".logic" or "\0" in path):
        raise LogicError(f"`{prefix}path` must name a `.logic` file.")
    path = path or f"<{prefix}text>"
    workspace = _holding(Workspace(confined_to=identity(".")), path, text)
    folder = Path(workspace.named_source(path).path).parent
    settings = load_settings(folder, {"timeout": timeout, "cache": False}, workspace.admits)
    return Request(path, settings, workspace, deadline=deadline)


def _holding(workspace: Workspace, path: str, text: str) -> Workspace:
    """The workspace in which the file at `path` holds `text`, if there is any text."""
    if len(text) > MAX_TEXT:
        raise LogicError(f"The text has {len(text):,} characters; the limit is {MAX_TEXT:,}.")
    if not (text and workspace.admits(path)):
        return workspace
    return replace(workspace, buffers={**workspace.buffers, identity(path): text.removeprefix("\ufeff")})


def _solve(query: str, request: Request, session: Session) -> ToolReply:
    solved = solving.solve(request, session, query=query or None)
    if query and not solved.results and all(each.severity != "error" for each in solved.report.diagnostics):
        raise LogicError(f"There is no query or choice `{query}`.")
    return replies.solved(solved)


def _run(table: _Given, query: str, explain: str, start: int, request: Request, session: Session) -> ToolReply:
    """Answer the cases from number `start` on, while the reply has room and the call has time."""
    if bool(table.text) == bool(table.path):
        raise LogicError("Either give the table as `cases`, or name its file as `cases_path`.")
    if table.path and (Path(table.path).suffix.lower() not in _TABLE_SUFFIXES or "\0" in table.path):
        raise LogicError(f"`cases_path` must name a {listed(_TABLE_SUFFIXES, 'or')} file.")
    path = table.path or _UNNAMED_TABLE
    if not request.workspace.admits(path):
        raise LogicError(f"{path}: Only files inside the working folder can be read.")
    request = replace(request, workspace=_holding(request.workspace, path, table.text))
    run = CaseRun(request, path, session, [query] if query else [])
    if explain:
        return replies.explained(run, list(run.results([explain])))
    cases: list[CaseResult] = []
    size = 0
    for case in islice(run.results(), start - 1, None):
        size += json_size(case_json(case)) + 1
        is_late = request.deadline is not None and time.monotonic() >= request.deadline
        if cases and (size > MAX_STRUCTURED or is_late):
            return replies.ran(run.labels, run.notes, cases, start + len(cases))
        cases.append(case)
    if not cases:
        raise LogicError(f"`start` is {start}, but the table has fewer cases.")
    return replies.ran(run.labels, run.notes, cases, None)


def _audit(request: Request, session: Session) -> ToolReply:
    settings = replace(request.settings, solve=True, audit=True, proofs=False)
    return replies.audited(checking.check(replace(request, settings=settings), session))


def _diff(old: Request, new: Request, session: Session) -> ToolReply:
    return replies.compared(compare(old, new, session))


def _check(request: Request, session: Session) -> ToolReply:
    return replies.checked(checking.check(replace(request, settings=replace(request.settings, solve=False)), session))


def _plan(request: Request, session: Session) -> ToolReply:
    report = checking.check(replace(request, settings=replace(request.settings, solve=True, proofs=False)), session)
    checked = checker.check(request.workspace.source(request.path), request.workspace.include)
    try:
        planner = Planner(checked, request.settings.timeout, session)
    except LogicError:
        return replies.planned(report, None)
    return replies.planned(report, planner.repair_all() if checked.theory.plans else planner.write_all())


def _read_back(request: Request, session: Session) -> ToolReply:
    return replies.read_back(*reading_back.read_back(request, session))
