"""Offers what is missing for an `unknown` as assumptions. Finding it takes the solver, so it waits for a demand."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from functools import partial

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from logic_engine.operations.actions import Action, assuming, offers_for
from logic_engine.operations.checking import evidence_of
from logic_engine.runtime.errors import LogicError
from logic_server.project import Buffer
from logic_server.shell.server import Server
from logic_server.translating import TranslationEdit

# A menu that took longer to open would seem not to be coming.
_MENU_SECONDS = 3


async def _offers(ls: Server, buffer: Buffer, name: str) -> dict[str, list[str]]:
    """The sets of formulas that would settle the question `name`, by the title under which each is offered."""
    _, result = await ls.foreground.run(partial(evidence_of, buffer.checked, buffer.settings, name))
    return offers_for(name, result)


async def spelled_out(ls: Server, buffer: Buffer, action: Action) -> list[Action]:
    """In place of the action that looks for offers, one for each of them, if they are found in time."""
    with suppress(LogicError, TimeoutError):
        offers = await asyncio.wait_for(_offers(ls, buffer, str(action.arguments["name"])), _MENU_SECONDS)
        return [
            replace(action, title=title, arguments={**action.arguments, "given": given})
            for title, given in offers.items()
        ]
    return [action]


async def assume(ls: Server, buffer: Buffer, name: str, given: object) -> TranslationEdit:
    """The edit that assumes the formulas in `given` for the question `name`. With `None`, the user picks an offer."""
    checked = buffer.checked
    if given is None:
        if not (offers := await _offers(ls, buffer, name)):
            return TranslationEdit((), f"No missing fact was found to suggest for `{name}`.")
        choices = [types.MessageActionItem(title) for title in offers]
        question = types.ShowMessageRequestParams(types.MessageType.Info, f"What would settle `{name}`:", choices)
        if not (chosen := await ls.window_show_message_request_async(question)):
            return TranslationEdit(())
        given = offers[chosen.title]
    if not (isinstance(given, list) and given and all(isinstance(each, str) for each in given)):
        raise JsonRpcInvalidParams("Expected `given` to be a list of formulas.")
    return TranslationEdit(assuming(checked, name, given, ls.files.include))
