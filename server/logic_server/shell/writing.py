"""Requests that help to write: completion, signature help, code actions and formatting."""

from lsprotocol import types

from logic_checker.diagnostics import Source
from logic_engine.operations import actions
from logic_engine.operations.tidying import reformat, reformat_part
from logic_server.features.completion import Completion, call_at, completions
from logic_server.features.statements import outdents
from logic_server.project import Buffer
from logic_server.shell.commands import command_for
from logic_server.shell.offers import spelled_out
from logic_server.shell.positions import Positions
from logic_server.shell.requests import cursor, modified, of_whole_file
from logic_server.shell.server import Server
from logic_server.shell.views import KINDS

_MAX_COMPLETIONS = 300
_INVOKED = types.CodeActionTriggerKind.Invoked


def complete(ls: Server, params: types.CompletionParams) -> types.CompletionList:
    buffer, offset = cursor(ls, params)
    span, found = completions(buffer.checked, offset)
    if params.context and params.context.trigger_character == "/":
        # It opens the list for the folders of an `include`, but not for a division.
        found = [each for each in found if each.kind in ("file", "folder")]
    takes_snippets = ls.supports("text_document.completion.completion_item.snippet_support")
    found = [each for each in found if takes_snippets or not each.snippet]
    if len(found) > _MAX_COMPLETIONS:
        typed = span.of(buffer.source.text).casefold()
        found = [each for each in found if typed in each.text.casefold()][:_MAX_COMPLETIONS]
    where = ls.positions(buffer).range(span)
    items = [
        types.CompletionItem(
            each.text,
            kind=types.CompletionItemKind[KINDS[each.kind]],
            detail=each.detail or None,
            documentation=each.documentation or None,
            sort_text=f"{index:04}",
            insert_text_format=types.InsertTextFormat.Snippet if snippet else None,
            text_edit=types.TextEdit(where, snippet or each.text),
        )
        for index, each in enumerate(found)
        for snippet in [_snippet(each) if takes_snippets else ""]
    ]
    # As incomplete, it is asked for again at each letter, and so closes once the word is finished.
    return types.CompletionList(True, items)


def _snippet(completion: Completion) -> str:
    """The snippet that a completion inserts, such as `Likes($1, $2)`, or "" for plain text.

    The places are empty, so that completion in them is not filtered by a placeholder.
    """
    if not completion.params:
        return completion.snippet
    name = completion.text.replace("\\", "\\\\").replace("$", "\\$")
    return f"{name}({', '.join(f'${number}' for number in range(1, len(completion.params) + 1))})"


def signature_help(ls: Server, params: types.SignatureHelpParams) -> types.SignatureHelp | None:
    buffer, offset = cursor(ls, params)
    if not (call := call_at(buffer.checked, offset)):
        return None
    length = Positions(Source("", call.declaration), ls.encoding).length
    takes_offsets = ls.supports(
        "text_document.signature_help.signature_information.parameter_information.label_offset_support"
    )
    parameters = [
        types.ParameterInformation(
            (length(0, span.start), length(0, span.end)) if takes_offsets else span.of(call.declaration)
        )
        for span in call.params
    ]
    signature = types.SignatureInformation(call.declaration, call.gloss or None, parameters)
    return types.SignatureHelp([signature], 0, call.argument)


async def code_actions(ls: Server, params: types.CodeActionParams) -> list[types.CodeAction] | list[types.Command]:
    buffer = ls.buffer(params.text_document.uri)
    only, loader = params.context.only, ls.files.include

    def is_wanted(kind: str) -> bool:
        return not only or any(f"{kind}.".startswith(f"{getattr(each, 'value', each)}.") for each in only)

    found = actions.actions(buffer.solution, ls.positions(buffer).span(params.range), loader)
    # VS Code shows these in a menu of their own, and asks for them by kind.
    if only or (params.context.trigger_kind != types.CodeActionTriggerKind.Automatic and not ls.has_panel):
        titles = {action.title for action in found if is_wanted(action.kind)}
        found += actions.fix_all(buffer.checked, loader) if is_wanted("source.fixAll") else ()
        whole = actions.file_actions(buffer.solution) if is_wanted("source") else ()
        found += [action for action in whole if action.title not in titles]
    checked, offered = buffer.checked, []
    for action in found:
        if is_wanted(action.kind) and (action.command != "showPlan" or ls.has_panel):
            is_demanded = action.command == "assume" and params.context.trigger_kind == _INVOKED
            offered += await spelled_out(ls, buffer, action) if is_demanded else [action]
    if buffer.checked is not checked:
        raise modified()
    literals = [_code_action(ls, buffer, action) for action in offered]
    if ls.supports("text_document.code_action.code_action_literal_support"):
        return literals
    return [each.command or command_for(ls, buffer, each.title, "applyEdit", {"edit": each.edit}) for each in literals]


def _code_action(ls: Server, buffer: Buffer, action: actions.Action) -> types.CodeAction:
    view = ls.view(buffer.checked)
    edits = {**action.elsewhere, **({buffer.source.path: action.edits} if action.edits else {})}
    return types.CodeAction(
        action.title,
        kind=action.kind or None,
        diagnostics=[view.diagnostic(action.mends)] if action.mends else None,
        is_preferred=action.is_preferred or None,
        edit=ls.workspace_edit(view, edits) if edits else None,
        command=command_for(ls, buffer, action.title, action.command, action.arguments) if action.command else None,
    )


def format_on_type(ls: Server, params: types.DocumentOnTypeFormattingParams) -> list[types.TextEdit]:
    buffer, offset = cursor(ls, params)
    return ls.positions(buffer).edits(outdents(buffer.source.lines, offset, has_ended_line=params.ch == "\n"))


@of_whole_file
def format_file(ls: Server, buffer: Buffer, params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    return ls.positions(buffer).edits(reformat(buffer.source.text).edits)


@of_whole_file
def format_range(ls: Server, buffer: Buffer, params: types.DocumentRangeFormattingParams) -> list[types.TextEdit]:
    positions = ls.positions(buffer)
    return positions.edits(reformat_part(buffer.checked.document, positions.span(params.range)))
