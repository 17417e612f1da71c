"""Requests about names: where they are declared and used, and renaming them and files."""

import asyncio
from dataclasses import replace
from itertools import islice
from pathlib import PurePath

from lsprotocol import types
from pygls.uris import to_fs_path

from logic_checker.checker import Checked
from logic_engine.runtime.errors import LogicError
from logic_grammar.document import parse
from logic_server.features import names, outline, references
from logic_server.features.moving import include_edits, located
from logic_server.project import Buffer
from logic_server.shell.positions import Positions
from logic_server.shell.requests import cursor, modified, of_whole_file
from logic_server.shell.server import Server, refusal
from logic_server.shell.views import KINDS

_MAX_SYMBOLS = 500


def definition(ls: Server, params: types.DefinitionParams) -> types.Location | None:
    buffer, offset = cursor(ls, params)
    place = names.definition(buffer.checked, offset, ls.files.include)
    return ls.view(buffer.checked).location(place) if place else None


def highlights(ls: Server, params: types.DocumentHighlightParams) -> list[types.DocumentHighlight]:
    buffer, offset = cursor(ls, params)
    if not (occurrence := names.occurrence_at(buffer.checked, offset)):
        return []
    declared, kinds = names.definition_of(buffer.checked, occurrence), types.DocumentHighlightKind
    return [
        types.DocumentHighlight(
            ls.positions(buffer).range(place.span), kinds.Write if place == declared else kinds.Read
        )
        for place in references.references(buffer.checked, offset)
        if place.path == buffer.source.path
    ]


async def _linked(ls: Server, buffer: Buffer) -> list[Checked]:
    """The checks of the files that `include` joins to this one. Fails the request if a text changes meanwhile."""
    project = ls.project_of(buffer)
    others = await asyncio.to_thread(project.linked_to, buffer.checked)
    if ls.project_of(buffer).workspace != project.workspace:
        raise modified()
    return others


async def find_references(ls: Server, params: types.ReferenceParams) -> list[types.Location]:
    buffer, offset = cursor(ls, params)
    checked = buffer.checked
    if not (occurrence := names.occurrence_at(checked, offset)):
        return []
    others = await _linked(ls, buffer)
    left_out = None if params.context.include_declaration else names.definition_of(checked, occurrence)
    view = ls.view(checked, *others)
    return [view.location(place) for place in references.references(checked, offset, others) if place != left_out]


def prepare_rename(ls: Server, params: types.PrepareRenameParams) -> types.Range:
    buffer, offset = cursor(ls, params)
    try:
        return ls.positions(buffer).range(references.renamable(buffer.checked, offset).place.span)
    except LogicError as error:
        raise refusal(str(error)) from None


async def rename(ls: Server, params: types.RenameParams) -> types.WorkspaceEdit:
    buffer, offset = cursor(ls, params)
    checked = buffer.checked
    others = await _linked(ls, buffer)
    try:
        return ls.workspace_edit(ls.view(checked, *others), references.rename(checked, offset, params.new_name, others))
    except LogicError as error:
        raise refusal(str(error)) from None


async def will_rename_files(ls: Server, params: types.RenameFilesParams) -> types.WorkspaceEdit | None:
    paths = ((to_fs_path(each.old_uri), to_fs_path(each.new_uri)) for each in params.files)
    moves = {located(old): located(new) for old, new in paths if old and new}
    project = ls.project_of()
    edits = await asyncio.to_thread(
        lambda: {source: found for source in project.sources(*moves) if (found := [*include_edits(source, moves)])}
    )
    if ls.files != project.workspace:
        raise modified()
    view = replace(ls.view(), sources={source.path: source for source in edits})
    return ls.workspace_edit(view, {source.path: edits[source] for source in edits}) if edits else None


@of_whole_file
def document_symbols(
    ls: Server, buffer: Buffer, params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    positions, items = ls.positions(buffer), outline.outline(buffer.checked.document)

    def symbol(item: outline.Item) -> types.DocumentSymbol:
        ranges = positions.range(item.span), positions.range(item.name_span)
        children = [symbol(child) for child in item.children] or None
        return types.DocumentSymbol(
            item.name, types.SymbolKind[KINDS[item.kind]], *ranges, item.detail, children=children
        )

    if ls.supports("text_document.document_symbol.hierarchical_document_symbol_support"):
        return [symbol(item) for item in items]
    return [_information(item, buffer.uri, positions) for item in outline.matching(items, "")]


def _information(item: outline.Item, uri: str, positions: Positions) -> types.SymbolInformation:
    return types.SymbolInformation(
        location=types.Location(uri, positions.range(item.name_span)),
        name=item.name,
        kind=types.SymbolKind[KINDS[item.kind]],
        container_name=PurePath(positions.source.path).name,
    )


async def workspace_symbols(ls: Server, params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
    project, view = ls.project_of(), ls.view()
    found: list[types.SymbolInformation] = []
    for source in await asyncio.to_thread(lambda: list(project.sources())):
        if len(found) < _MAX_SYMBOLS and outline.may_match(source.text, params.query):
            known = project.open_files.get(source.path)
            # A file at a time, so that the next letter typed can cancel the search.
            document = known.document if known else await asyncio.to_thread(parse, source.text)
            items = islice(outline.matching(outline.outline(document), params.query), _MAX_SYMBOLS)
            found += [_information(item, view.uri_of(source.path), Positions(source, view.encoding)) for item in items]
    return found
