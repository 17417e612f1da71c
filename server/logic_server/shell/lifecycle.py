"""Starting, stopping, and the notifications that keep the server's texts and settings like the editor's."""

from pathlib import PurePath

from lsprotocol import types

from logic_server.options import Options
from logic_server.shell.opening import Opening
from logic_server.shell.positions import key_of, path_of
from logic_server.shell.server import Server

_SETTINGS_FILES = ("logic.toml", "pyproject.toml")


def initialize(ls: Server, params: types.InitializeParams) -> None:
    ls.options = Options.parse(params.initialization_options)
    ls.has_panel = ls.options.stated.get("panel") is True


def initialized(ls: Server, params: types.InitializedParams) -> None:
    ls.background.runner.workers.warm_up()
    if ls.supports("workspace.did_change_watched_files.dynamic_registration"):
        watchers = [{"globPattern": f"**/{name}"} for name in ("*.logic", *_SETTINGS_FILES)]
        watching = types.Registration("files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, {"watchers": watchers})
        ls.client_register_capability(types.RegistrationParams([watching]))


def shutdown(ls: Server, params: None) -> None:
    ls.is_shut_down = True
    for buffer in ls.buffers.values():
        ls.background.stop(buffer)


def did_open(ls: Server, params: types.DidOpenTextDocumentParams) -> None:
    buffer = ls.open(params.text_document.uri, params.text_document.version, params.text_document.text)
    if buffer.is_large and not buffer.is_too_large:
        Opening(ls, buffer)
    else:
        ls.add(buffer)


def did_change(ls: Server, params: types.DidChangeTextDocumentParams) -> None:
    if buffer := ls.buffers.get(key_of(params.text_document.uri)):
        ls.change(buffer, params.text_document.version, ls.positions(buffer).changed(params.content_changes))


def did_close(ls: Server, params: types.DidCloseTextDocumentParams) -> None:
    ls.close(params.text_document.uri)


def catch_up(ls: Server, params: object) -> None:
    """Reads the settings and the included files from the disk again.

    Some clients watch no files, and none reports the files of a folder that was moved or deleted.
    """
    ls.reload_settings()
    ls.recheck_includers({path for buffer in ls.buffers.values() for path in buffer.checked.files})


def did_change_files(ls: Server, params: types.DidChangeWatchedFilesParams) -> None:
    if any(PurePath(key_of(change.uri)).name in _SETTINGS_FILES for change in params.changes):
        ls.reload_settings()
    ls.recheck_includers({path_of(change.uri, ls.folders) for change in params.changes})


def did_change_configuration(ls: Server, params: types.DidChangeConfigurationParams) -> None:
    if isinstance(params.settings, dict) and "logic" in params.settings:
        ls.options = Options.parse(params.settings["logic"])
        ls.reload_settings()
