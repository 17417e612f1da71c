"""Commands and our own requests: what takes a solver or a model, and so is slow and can be cancelled."""

import asyncio
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cattrs import BaseValidationError
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from logic_checker.checker import Checked
from logic_checker.diagnostics import Place, counted
from logic_engine.llm.chat import AdvisedError
from logic_engine.operations.actions import toggling_edge
from logic_engine.operations.checking import check, evidence_of, request_for
from logic_engine.operations.planning import Planner
from logic_engine.operations.solution import Solution
from logic_engine.operations.tidying import reformat
from logic_engine.operations.translating import LastTranslation, translate_part, without_fallback
from logic_engine.runtime.discovery import logic_files
from logic_engine.runtime.errors import LogicError
from logic_engine.runtime.files import identity
from logic_engine.runtime.worker import WorkerLostError
from logic_engine.translation.draft import Translated
from logic_engine.wording.as_json import Json
from logic_grammar.text import Span
from logic_server.features.auditing import audit_summary
from logic_server.features.evidence import NO_EVIDENCE, evidence_json, evidence_text
from logic_server.options import Model
from logic_server.pages import write_page
from logic_server.project import Buffer
from logic_server.shell.models import run_with
from logic_server.shell.offers import assume
from logic_server.shell.positions import key_of, path_of
from logic_server.shell.server import Server, refusal
from logic_server.translating import Report, TranslationEdit, change_for

if TYPE_CHECKING:
    from logic_server.features.cases import CaseFile

_PREFIX = "logic.server."
_OF_THE_PANEL = ("showEvidence", "showPlan")
_MAX_CHANGES = 8
_TYPING_PAUSE_SECONDS = 0.5
_TRANSLATING = "Translating from English"
_CHANGED = "The text changed meanwhile, so nothing was applied. Try again."


def command_for(
    ls: Server, buffer: Buffer, title: str, name: str | None, arguments: Mapping[str, object]
) -> types.Command:
    """The protocol's command that runs `name` on this buffer. With no name, it only shows its title."""
    if not name:
        return types.Command(title, "")
    data = {
        key: ls.positions(buffer).range(each) if isinstance(each, Span) else each for key, each in arguments.items()
    }
    if name in _OF_THE_PANEL:
        return types.Command(
            title, f"logic.{name}" if ls.has_panel else _PREFIX + name, arguments=[{"uri": buffer.uri, **data}]
        )
    return types.Command(title, _PREFIX + name, arguments=[{"uri": buffer.uri, "version": buffer.version, **data}])


def _text(arguments: Any, key: str) -> str:
    if not isinstance(arguments, dict) or not isinstance(value := arguments.get(key), str):
        raise JsonRpcInvalidParams(f"Expected an object with the text `{key}`.")
    return value


def _span(ls: Server, buffer: Buffer, data: Any) -> Span:
    try:
        ends = [types.Position(data[end]["line"], data[end]["character"]) for end in ("start", "end")]
        return ls.positions(buffer).span(types.Range(*ends))
    except (KeyError, TypeError, ValueError):
        raise JsonRpcInvalidParams("Expected `range` to have a start and an end.") from None


def _case_file(ls: Server, buffer: Buffer, arguments: Any) -> "CaseFile":
    # Most sessions run no table, and should not wait for its readers to load.
    from logic_server.features.cases import CaseFile

    path = path_of(_text(arguments, "table"), ls.folders)
    text = None if arguments.get("text") is None else _text(arguments, "text")
    return CaseFile(buffer.checked, buffer.settings, path, text, ls.stories)


async def _translate(ls: Server, buffer: Buffer, arguments: Json, report: Report) -> TranslationEdit:
    """Translates the buffer's English, or that in a range, and applies the edit itself.

    If it is cancelled, what the model has translated by then is applied all the same.
    """
    within = _span(ls, buffer, arguments["range"]) if arguments.get("range") else None
    options, model = ls.options.translation(buffer.settings, review=arguments.get("review") is True)
    options, started = replace(options, afresh=arguments.get("afresh") is True), buffer.checked
    source = buffer.source
    if model and not buffer.attempt and (fallback := arguments.get("fallback")):
        # Setting the key restarts the server, so the editor hands back what the last one told it.
        source, within = without_fallback(source, _text(fallback, "before"), _text(fallback, "after")), None
    elif model and buffer.attempt:
        source, within = buffer.attempt.to_redo(source, within, options.afresh)

    async def apply(done: Translated) -> TranslationEdit:
        """Applies the translation to the text as it stands once typing pauses.

        The editor refuses an edit if a key was pressed meanwhile, and then this tries again.
        """
        attempt, checked = LastTranslation(source, within, done), started
        while True:
            while buffer.checked is not checked:
                checked = buffer.checked
                await asyncio.sleep(_TYPING_PAUSE_SECONDS)
                if buffer.checked is checked:
                    attempt = await ls.foreground.run(partial(attempt.carried_over, checked.source, ls.files, options))
            change = change_for(attempt.done, checked, options, has_model=bool(model))
            try:
                await _apply_change(ls, buffer, started, change, _TRANSLATING)
                break
            except LogicError:
                # News of the key may come after the refusal.
                await asyncio.sleep(_TYPING_PAUSE_SECONDS)
                if buffer.checked is checked:
                    raise
        buffer.attempt = attempt if model and change.edits else buffer.attempt
        suggests_model = change.suggests_model and ls.options.model_source != "none"
        return change._replace(suggests_model=suggests_model, is_applied=True)

    kept: list[Translated] = []
    try:
        work = partial(translate_part, source, ls.files, within, options, keep=kept.append)
        return await apply(await run_with(model, ls, report, work))
    except asyncio.CancelledError:
        if kept:
            with suppress(LogicError, WorkerLostError):
                await apply(kept[-1])
        raise


def _planning_model(ls: Server, arguments: Json) -> Model | None:
    return ls.options.required_model() if arguments.get("byModel") is True else None


async def _write_plan(ls: Server, buffer: Buffer, arguments: Json, report: Report) -> TranslationEdit:
    planner, query = partial(Planner, buffer.checked, buffer.settings.timeout), _text(arguments, "name")
    revision = await run_with(_planning_model(ls, arguments), ls, report, lambda session: planner(session).write(query))
    if revision.trace.is_sound:
        return TranslationEdit(revision.edits)
    return TranslationEdit(revision.edits, f"The plan does not hold. {revision.trace.message}", is_doubtful=True)


async def _replan(ls: Server, buffer: Buffer, arguments: Json, report: Report) -> TranslationEdit:
    planner, label = partial(Planner, buffer.checked, buffer.settings.timeout), _text(arguments, "name")
    revision = await run_with(
        _planning_model(ls, arguments), ls, report, lambda session: planner(session).repair(label)
    )
    lines = [f"{number}. {change}." for number, change in enumerate(revision.changes, 1)]
    head = f"Replanning made {counted(len(lines), 'edit')}." if lines else "The plan needs no repair."
    lines[_MAX_CHANGES:] = [f"And {len(lines) - _MAX_CHANGES:,} more."] if lines[_MAX_CHANGES:] else []
    if is_doubtful := revision.trace.state not in ("holds", "open"):
        head = f"{head} {revision.trace.message}" if lines else revision.trace.message
    return TranslationEdit(tuple(revision.edits), "\n".join([head, *lines]), is_doubtful)


async def _assume(ls: Server, buffer: Buffer, arguments: Json, report: Report) -> TranslationEdit:
    return await assume(ls, buffer, _text(arguments, "name"), arguments.get("given"))


async def _toggle_edge(ls: Server, buffer: Buffer, arguments: Json, report: Report) -> TranslationEdit:
    return TranslationEdit(toggling_edge(buffer.checked, *(_text(arguments, key) for key in ("name", "from", "to"))))


async def _respell(ls: Server, buffer: Buffer, arguments: Json, report: Report) -> TranslationEdit:
    text, is_unicode = buffer.source.text, _text(arguments, "spelling") == "unicode"
    return TranslationEdit((await asyncio.to_thread(reformat, text, "unicode" if is_unicode else "ascii")).edits)


async def _show_evidence(ls: Server, buffer: Buffer, arguments: Json, report: Report) -> TranslationEdit:
    work = partial(evidence_of, buffer.checked, buffer.settings, _text(arguments, "name"))
    text = evidence_text(*await ls.foreground.run(work))
    if not ls.supports("window.show_document.support"):
        return TranslationEdit((), text)
    ls.window_show_document(types.ShowDocumentParams(write_page("evidence.txt", text).as_uri(), take_focus=True))
    return TranslationEdit(())


async def _audit(ls: Server, buffer: Buffer, arguments: Json, report: Report) -> TranslationEdit:
    """Turns the audit on and sums it up. It stays on for this buffer, so mending one finding clears no others."""
    if ls.buffers.get(key_of(buffer.uri)) is not buffer:
        raise LogicError("Open the file to audit it.")
    ls.use_settings(buffer, replace(buffer.settings, solve=True, audit=True))
    await ls.background.finished(buffer)
    message, is_doubtful = audit_summary(buffer.solution)
    return TranslationEdit((), message, is_doubtful)


async def _read_cases(ls: Server, buffer: Buffer, arguments: Json, report: Report) -> TranslationEdit:
    """Has the model read the English of a table. `logic/cases` never does, since it is sent after every edit."""
    await run_with(ls.options.required_model(), ls, report, _case_file(ls, buffer, arguments).run)
    return TranslationEdit(())


async def _apply_edit(ls: Server, buffer: Buffer, arguments: Json, report: Report) -> types.WorkspaceEdit:
    """Carries the edit of a code action, for a client that takes only commands."""
    try:
        return ls.converter.structure(arguments["edit"], types.WorkspaceEdit)
    except (KeyError, TypeError, BaseValidationError):
        raise JsonRpcInvalidParams("Expected `edit` to be a workspace edit.") from None


async def _apply(ls: Server, edit: types.WorkspaceEdit, title: str) -> None:
    outcome = await ls.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit, title or None))
    if not outcome.applied:
        raise LogicError(f"The editor did not apply the edit. {outcome.failure_reason or ''}".strip())


async def _apply_change(ls: Server, buffer: Buffer, started: Checked, change: TranslationEdit, title: str) -> None:
    """Sends a change to the editor as one edit, so that one undo takes it back.

    Raises `LogicError` if the file or one that it includes has changed since the edits were made.
    """
    if change.edits and not change.is_applied:
        checked, files = change.checked or started, ls.project_of(buffer).workspace
        if any(files.source(path) != file.source for path, file in checked.files.items()):
            raise LogicError(_CHANGED)
        await _apply(ls, ls.workspace_edit(ls.view(checked), {checked.source.path: change.edits}), title)


# Each command's handler, after the title of its progress bar if it can be slow.
COMMANDS: Mapping[
    str, tuple[str, Callable[[Server, Buffer, Json, Report], Awaitable[TranslationEdit | types.WorkspaceEdit]]]
] = {
    f"{_PREFIX}translate": (_TRANSLATING, _translate),
    f"{_PREFIX}writePlan": ("Writing a plan", _write_plan),
    f"{_PREFIX}replan": ("Replanning", _replan),
    f"{_PREFIX}assume": ("Assuming what is missing", _assume),
    f"{_PREFIX}toggleEdge": ("", _toggle_edge),
    f"{_PREFIX}respell": ("", _respell),
    f"{_PREFIX}showEvidence": ("Solving", _show_evidence),
    f"{_PREFIX}audit": ("Auditing the rules", _audit),
    f"{_PREFIX}readCases": ("Reading the cases", _read_cases),
    f"{_PREFIX}applyEdit": ("", _apply_edit),
}


async def execute(ls: Server, params: types.ExecuteCommandParams) -> Json:
    """Runs one of `COMMANDS`, applies its edits and shows its message. A `LogicError` becomes that message."""
    if params.command not in COMMANDS:
        raise JsonRpcInvalidParams(f"There is no command `{params.command}`.")
    title, command = COMMANDS[params.command]
    arguments: Any = next(iter(params.arguments or ()), None)
    buffer = ls.buffer(_text(arguments, "uri"))
    checked = buffer.checked
    try:
        if arguments.get("version") not in (None, buffer.version):
            raise LogicError(_CHANGED)
        async with _progress(ls, title, params.work_done_token) as report:
            change = await command(ls, buffer, arguments, report)
        if isinstance(change, types.WorkspaceEdit):
            await _apply(ls, change, title)
            return {"applied": True, "message": "", "failure": None, "suggestsModel": False}
        await _apply_change(ls, buffer, checked, change, title)
    except AdvisedError as error:
        change = TranslationEdit((), error.cause, True, error)
    except (LogicError, WorkerLostError) as error:
        change = TranslationEdit((), str(error) if isinstance(error, LogicError) else f"{title} failed: {error}.", True)
    if change.message and not ((change.error or change.suggests_model) and arguments.get("showsFailure")):
        ls.say(change.message, types.MessageType.Warning if change.is_doubtful else types.MessageType.Info)
    return {
        "applied": bool(change.edits),
        "message": change.message,
        "failure": change.error and {"setting": ls.options.setting_for(change.error)},
        "suggestsModel": change.suggests_model,
    } | ({"fallback": change.fallback} if change.fallback else {})


@asynccontextmanager
async def _progress(ls: Server, title: str, token: types.ProgressToken | None) -> AsyncIterator[Report]:
    """Shows a progress bar while the block runs, and yields the function that updates its message.

    The client's cancel button cancels the request that this is a part of.
    """
    bars, task = ls.work_done_progress, asyncio.current_task()
    if title and token is None and ls.supports("window.work_done_progress"):
        with suppress(JsonRpcException):
            await bars.create_async(new := str(uuid.uuid4()))
            token = new
    if not title or token is None or not task:
        yield lambda message: None
        return

    def report(message: str) -> None:
        if token in bars.tokens:
            bars.report(token, types.WorkDoneProgressReport(cancellable=True, message=message))

    bars.begin(token, types.WorkDoneProgressBegin(title, cancellable=True))
    bars.tokens[token].add_done_callback(lambda _: task.cancel())
    try:
        yield report
    finally:
        bars.end(token, types.WorkDoneProgressEnd())


async def list_files(ls: Server, params: Any) -> list[str]:
    """The URIs of the workspace's `.logic` files. Like `logic-check`, it takes a file that has several paths once."""
    found = (path for folder in ls.folders for path in logic_files(folder))
    return await asyncio.to_thread(lambda: [*{identity(path): Path(path).as_uri() for path in found}.values()])


async def check_file(ls: Server, params: Any) -> Json:
    """The status of a file, open or not, once it is solved. With `solve` false, it does not wait for that."""
    buffer = ls.buffer(_text(params, "uri"))
    if params.get("solve") is not False:
        await ls.background.finished(buffer)
        if buffer.solution.state == "solving" and ls.buffers.get(key_of(buffer.uri)) is not buffer:
            report = await ls.foreground.run(partial(check, request_for(buffer.checked, buffer.settings)))
            buffer.solution = Solution(buffer.checked, "done", report)
    return ls.status(buffer)


async def evidence(ls: Server, params: Any) -> Json:
    """Why a question has its answer: in the file as it stands or, with `table` and `case`, for one case."""
    buffer, name = ls.buffer(_text(params, "uri")), _text(params, "name")
    checked = buffer.checked
    data: Json = {"uri": buffer.uri, "version": buffer.version, "name": name, "message": None}
    try:
        if "table" not in params:
            question, result = await ls.foreground.run(partial(evidence_of, checked, buffer.settings, name))
            return data | evidence_json(checked, checked.theory, question, result, ls.view(checked).locate)
        table, case, line = _case_file(ls, buffer, params), _text(params, "case"), params.get("line")
        near = line if isinstance(line, int) else 0
        found = await ls.foreground.run(lambda session: table.run(session).explained(case, name, near))
    except LogicError as error:
        return data | NO_EVIDENCE | {"message": str(error)}
    view, start = ls.view(checked), types.Position(found.line - 1, 0)

    def locate(place: Place) -> Json:
        is_cell = place.path == table.path
        return {"uri": params["table"], "range": types.Range(start, start)} if is_cell else view.locate(place)

    return data | evidence_json(checked, found.theory, found.question, found.result, locate)


async def cases(ls: Server, params: Any) -> Json:
    """The results of a table of cases. It never asks a model."""
    from logic_server.features.cases import NO_CASES

    buffer = ls.buffer(_text(params, "uri"))
    data: Json = {"uri": buffer.uri, "version": buffer.version, "table": _text(params, "table"), "message": None}
    try:
        return data | await ls.foreground.run(_case_file(ls, buffer, params).results)
    except LogicError as error:
        return data | NO_CASES | {"message": str(error)}


def new_table(ls: Server, params: Any) -> str:
    from logic_engine.operations import cases as operation

    try:
        return operation.new_table(ls.buffer(_text(params, "uri")).checked)
    except LogicError as error:
        raise refusal(str(error)) from None
