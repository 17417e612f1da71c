"""The server's state, and how it follows the editor's."""

import logging
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from cattrs import Converter
from lsprotocol import converters, types
from pygls.exceptions import FeatureRequestError, JsonRpcException, JsonRpcInternalError
from pygls.lsp.server import LanguageServer
from pygls.protocol import JsonRPCNotification, JsonRPCRequestMessage, JsonRPCResponseMessage
from pygls.uris import to_fs_path

from logic_checker.checker import Checked
from logic_checker.diagnostics import Source
from logic_engine.operations.solution import Solution
from logic_engine.runtime.errors import UsageError
from logic_engine.runtime.files import UnreadableError, Workspace
from logic_engine.runtime.settings import Settings
from logic_engine.runtime.version import __version__
from logic_engine.wording.as_json import Json
from logic_grammar.text import Edit
from logic_server.features.status import status_json
from logic_server.options import Options
from logic_server.project import Buffer, Project
from logic_server.shell.positions import Positions, key_of, path_of, uri_of
from logic_server.shell.protocol import Protocol
from logic_server.shell.views import View
from logic_server.solving import Background, Runner

if TYPE_CHECKING:
    from logic_engine.translation.stories import KnownStories


def refusal(message: str) -> JsonRpcException:
    return JsonRpcException(message, types.LSPErrorCodes.RequestFailed)


def _converter() -> Converter:
    """Leaves plain data as it is. pygls would make a class for each dictionary it gets, and copy each that it sends."""
    converter = converters.get_converter()
    converter.register_unstructure_hook(
        JsonRPCResponseMessage, lambda reply: {"jsonrpc": reply.jsonrpc, "id": reply.id, "result": reply.result}
    )
    for kind in (JsonRPCRequestMessage, JsonRPCNotification):
        converter.register_structure_hook(kind, lambda data, cls: cls(**{"params": None, **data}))
    return converter


class Server(LanguageServer):
    protocol: Protocol

    def __init__(self) -> None:
        self.converter = _converter()
        super().__init__("logic-lsp", __version__, protocol_cls=Protocol, converter_factory=lambda: self.converter)
        # A file may be open twice, by way of a link. Other files include the buffer that is last here.
        self.buffers: dict[str, Buffer] = {}
        self.options = Options()
        self.has_panel = False
        self.is_shut_down = False
        self.background = Background(self._announce)
        # For what the user is waiting for, which must not queue behind the background.
        self.foreground = Runner()
        # What a model has read in cases that are told in English, so that an edit of the rules asks it nothing.
        self.stories: KnownStories = {}
        self._published: dict[Buffer, object] = {}
        self._complaints: set[str] = set()

    def serve(self, requests: BinaryIO, replies: BinaryIO) -> int:
        """Returns the exit status that the protocol asks for."""
        try:
            self.start_io(requests, replies)
        finally:
            self.background.runner.workers.close()
            self.foreground.workers.close()
        return 0 if self.is_shut_down else 1

    def report_server_error(self, error: Exception, source: Any) -> None:
        if isinstance(error, JsonRpcInternalError):
            logging.getLogger(__name__).error("%s\n%s", error.message, "".join((error.data or {}).get("traceback", ())))
        if source is not FeatureRequestError:
            super().report_server_error(error, source)

    def supports(self, capability: str) -> Any:
        """The value at a dotted path in the client's capabilities, or `None`."""
        value: Any = self.client_capabilities
        for name in capability.split("."):
            value = getattr(value, name, None)
        return value

    def say(self, message: str, kind: types.MessageType) -> None:
        self.window_show_message(types.ShowMessageParams(kind, message))

    @property
    def encoding(self) -> str:
        return types.PositionEncodingKind(self.workspace.position_encoding).value

    @property
    def folders(self) -> tuple[Path, ...]:
        uris = [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri or ""]
        return tuple(Path(path) for uri in uris if (path := to_fs_path(uri)))

    @property
    def files(self) -> Workspace:
        return Workspace({buffer.source.path: buffer.source.text for buffer in self.buffers.values()})

    def project_of(self, buffer: Buffer | None = None) -> Project:
        """A snapshot of the open files, in which `buffer` stands for its file even if another buffer has it too."""
        buffers = [*self.buffers.values(), *([buffer] if buffer in self.buffers.values() else [])]
        return Project(self.folders, {each.source.path: each.checked for each in buffers if each})

    def buffer(self, uri: str) -> Buffer:
        """The open buffer for a URI, or else one that is read from the disk and checked for this request."""
        if buffer := self.buffers.get(key_of(uri)):
            return buffer
        try:
            buffer = self._new_buffer(uri, None, self.files.source(path_of(uri, self.folders)))
        except UnreadableError as error:
            raise refusal(f"{key_of(uri)}: {error}") from None
        buffer.check(self.files)
        return buffer

    def positions(self, buffer: Buffer) -> Positions:
        return Positions(buffer.source, self.encoding)

    def view(self, *checks: Checked) -> View:
        """The view that turns places in the files of `checks` into the protocol's locations.

        The first check is that of the buffer which asks, and its file's places are in that very buffer.
        """
        own = [buffer for buffer in self.buffers.values() if checks and buffer.source is checks[0].source]
        uris = {buffer.source.path: buffer.uri for buffer in (*self.buffers.values(), *own)}
        texts = [file.source for checked in checks for file in checked.files.values()]
        folders = self.folders
        find_uri = cache(lambda path: uris.get(path) or uri_of(path, folders))
        return View({source.path: source for source in texts}, self.encoding, find_uri)

    def workspace_edit(self, view: View, edits: Mapping[str, Iterable[Edit]]) -> types.WorkspaceEdit:
        """The protocol's form of edits by path.

        It has versions where the client takes them, so that the client too refuses to edit text that has changed.
        """
        changes = {view.uri_of(path): Positions(view.sources[path], self.encoding).edits(edits[path]) for path in edits}
        if not self.supports("workspace.workspace_edit.document_changes"):
            return types.WorkspaceEdit(changes=changes)
        versions = {buffer.uri: buffer.version for buffer in self.buffers.values()}
        return types.WorkspaceEdit(
            document_changes=[
                types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri, versions.get(uri)), [*each])
                for uri, each in changes.items()
            ]
        )

    def status(self, buffer: Buffer) -> Json:
        data = status_json(self._shown(buffer), self.view(buffer.checked).locate, buffer.settings.strict)
        return {"uri": buffer.uri, "version": buffer.version, **data}

    def open(self, uri: str, version: int, text: str) -> Buffer:
        """Makes a buffer, which is not checked or known until `add`, and drops any other that has this URI."""
        if old := self.buffers.pop(key_of(uri), None):
            self._forget(old)
        return self._new_buffer(uri, version, Source(path_of(uri, self.folders), text))

    def add(self, buffer: Buffer, previous: Checked | None = None) -> None:
        buffer.check(self.files, previous)
        self.buffers[key_of(buffer.uri)] = buffer
        self._publish(buffer)
        self.recheck_includers([buffer.source.path], first=buffer)

    def change(self, buffer: Buffer, version: int, source: Source) -> None:
        buffer.version, buffer.source = version, source
        self.buffers[key_of(buffer.uri)] = self.buffers.pop(key_of(buffer.uri))
        self._recheck(buffer)
        self.recheck_includers([source.path], first=buffer)

    def close(self, uri: str) -> None:
        if buffer := self.buffers.pop(key_of(uri), None):
            self._forget(buffer)
            self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(buffer.uri, []))
            self.recheck_includers([buffer.source.path])
            self._announce_to_included()

    def recheck_includers(self, paths: Collection[str], first: Buffer | None = None) -> None:
        """Checks and solves again the buffers that a change to `paths` affects. `first` is solved before them."""
        files = self.files
        includers = [each for each in self.buffers.values() if each is not first and each.is_stale(files, paths)]
        for buffer in includers:
            self._recheck(buffer)
        if first or includers:
            self.background.start([first, *includers] if first else includers)

    def reload_settings(self) -> None:
        for buffer in self.buffers.values():
            self.use_settings(buffer, self._settings_for(buffer.source))
        self._refresh()

    def use_settings(self, buffer: Buffer, settings: Settings) -> None:
        if settings != buffer.settings:
            buffer.settings = settings
            self._recheck(buffer)
            self.background.start([buffer])

    def _settings_for(self, source: Source) -> Settings:
        try:
            return self.options.settings(Path(source.path).parent)
        except UsageError as error:
            if str(error) not in self._complaints:
                self._complaints.add(str(error))
                self.say(f"{error} The default settings are used.", types.MessageType.Error)
            return Settings()

    def _new_buffer(self, uri: str, version: int | None, source: Source) -> Buffer:
        return Buffer(uri, version, source, self._settings_for(source))

    def _recheck(self, buffer: Buffer) -> None:
        self.background.stop(buffer)
        buffer.check(self.files, buffer.checked)
        self._publish(buffer)

    def _forget(self, buffer: Buffer) -> None:
        self.background.stop(buffer)
        self._published.pop(buffer, None)

    def _shown(self, buffer: Buffer) -> Solution:
        """The buffer's solution, with those of the other open files that have a conflict to mark in it."""
        solutions = (each.solution for each in self.buffers.values())
        includers = tuple(each for each in solutions if each.has_conflict_in(buffer.source))
        return replace(buffer.solution, includers=includers) if includers else buffer.solution

    def _publish(self, buffer: Buffer) -> None:
        shown = self._shown(buffer)
        self._published[buffer] = shown.diagnostics
        diagnostics = self.view(buffer.checked, *(each.checked for each in shown.includers)).diagnostics(
            shown.diagnostics
        )
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(buffer.uri, diagnostics, buffer.version))
        self._announce_to_included()

    def _announce_to_included(self) -> None:
        """Announces each buffer whose diagnostics are no longer those that were published.

        One file's conflict is marked in the files that it includes, so those marks come and go with it.
        """
        for buffer, published in self._published.items():
            if self._shown(buffer).diagnostics != published:
                self._announce(buffer)

    def _announce(self, buffer: Buffer) -> None:
        """Tell the client what the solver has found. The end is always published, so that a client can wait for it."""
        if buffer.solution.state == "done" or self._shown(buffer).diagnostics != self._published.get(buffer):
            self._publish(buffer)
        if self.has_panel:
            self.protocol.notify("logic/status", self.status(buffer))
        self._refresh()
        # A file's colours can change with no edit of its own only through what it includes.
        has_includes = len(buffer.checked.files) > 1
        if has_includes and not buffer.solution.report and self.supports("workspace.semantic_tokens.refresh_support"):
            self.workspace_semantic_tokens_refresh(None)

    def _refresh(self) -> None:
        if self.supports("workspace.inlay_hint.refresh_support"):
            self.workspace_inlay_hint_refresh(None)
        if self.supports("workspace.code_lens.refresh_support"):
            self.workspace_code_lens_refresh(None)
