"""Which function answers which message."""

from collections.abc import Callable
from typing import Any

from lsprotocol import types

from logic_server.shell import commands, lifecycle, navigation, reading, writing
from logic_server.shell.server import Server

_HANDLERS: dict[str, Callable[..., Any]] = {
    types.INITIALIZE: lifecycle.initialize,
    types.INITIALIZED: lifecycle.initialized,
    types.SHUTDOWN: lifecycle.shutdown,
    types.TEXT_DOCUMENT_DID_OPEN: lifecycle.did_open,
    types.TEXT_DOCUMENT_DID_CHANGE: lifecycle.did_change,
    types.TEXT_DOCUMENT_DID_SAVE: lifecycle.catch_up,
    types.WORKSPACE_DID_RENAME_FILES: lifecycle.catch_up,
    types.WORKSPACE_DID_DELETE_FILES: lifecycle.catch_up,
    types.TEXT_DOCUMENT_DID_CLOSE: lifecycle.did_close,
    types.WORKSPACE_DID_CHANGE_WATCHED_FILES: lifecycle.did_change_files,
    types.WORKSPACE_DID_CHANGE_CONFIGURATION: lifecycle.did_change_configuration,
    types.TEXT_DOCUMENT_DEFINITION: navigation.definition,
    types.TEXT_DOCUMENT_REFERENCES: navigation.find_references,
    types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT: navigation.highlights,
    types.TEXT_DOCUMENT_PREPARE_RENAME: navigation.prepare_rename,
    types.TEXT_DOCUMENT_RENAME: navigation.rename,
    types.WORKSPACE_WILL_RENAME_FILES: navigation.will_rename_files,
    types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: navigation.document_symbols,
    types.WORKSPACE_SYMBOL: navigation.workspace_symbols,
    types.TEXT_DOCUMENT_HOVER: reading.show_hover,
    types.TEXT_DOCUMENT_INLAY_HINT: reading.inlay_hints,
    types.TEXT_DOCUMENT_CODE_LENS: reading.code_lenses,
    types.TEXT_DOCUMENT_FOLDING_RANGE: reading.folding_ranges,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: reading.all_tokens,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE: reading.tokens_in_range,
    types.TEXT_DOCUMENT_COMPLETION: writing.complete,
    types.TEXT_DOCUMENT_SIGNATURE_HELP: writing.signature_help,
    types.TEXT_DOCUMENT_CODE_ACTION: writing.code_actions,
    types.TEXT_DOCUMENT_FORMATTING: writing.format_file,
    types.TEXT_DOCUMENT_RANGE_FORMATTING: writing.format_range,
    types.TEXT_DOCUMENT_ON_TYPE_FORMATTING: writing.format_on_type,
    types.WORKSPACE_EXECUTE_COMMAND: commands.execute,
    "logic/files": commands.list_files,
    "logic/check": commands.check_file,
    "logic/evidence": commands.evidence,
    "logic/cases": commands.cases,
    "logic/newTable": commands.new_table,
}
_FILES_AND_FOLDERS = types.FileOperationRegistrationOptions(
    [
        types.FileOperationFilter(types.FileOperationPattern(glob, kind), "file")
        for glob, kind in (
            ("**/*.logic", types.FileOperationPatternKind.File),
            ("**", types.FileOperationPatternKind.Folder),
        )
    ]
)
_OPTIONS = {
    types.WORKSPACE_WILL_RENAME_FILES: _FILES_AND_FOLDERS,
    types.WORKSPACE_DID_RENAME_FILES: _FILES_AND_FOLDERS,
    types.WORKSPACE_DID_DELETE_FILES: _FILES_AND_FOLDERS,
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: reading.LEGEND,
    types.TEXT_DOCUMENT_COMPLETION: types.CompletionOptions(trigger_characters=["(", "{", '"', "/"]),
    types.TEXT_DOCUMENT_SIGNATURE_HELP: types.SignatureHelpOptions(trigger_characters=["(", ","]),
    types.TEXT_DOCUMENT_ON_TYPE_FORMATTING: types.DocumentOnTypeFormattingOptions(" ", ["\n"]),
    types.TEXT_DOCUMENT_CODE_ACTION: types.CodeActionOptions(
        ["quickfix", "refactor.rewrite", "source", "source.fixAll"]
    ),
}
# pygls's own handlers of these misplace edits after U+2028, keep a future for every edit, and cannot be cancelled.
_REPLACED = (
    types.TEXT_DOCUMENT_DID_OPEN,
    types.TEXT_DOCUMENT_DID_CHANGE,
    types.TEXT_DOCUMENT_DID_CLOSE,
    types.WORKSPACE_EXECUTE_COMMAND,
)


def create_server() -> Server:
    server = Server()
    for method in _REPLACED:
        del server.protocol.fm.builtin_features[method]
    for method, handler in _HANDLERS.items():
        server.feature(method, _OPTIONS.get(method))(handler)
    # This only lists them among the server's capabilities.
    server.protocol.fm.commands.update(commands.COMMANDS)
    return server
