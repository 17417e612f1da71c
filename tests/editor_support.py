"""For tests of the editor: texts with cursor marks, and a client that drives the real server process."""

import asyncio
import os
import re
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

from lsprotocol import converters, types
from pygls.exceptions import FeatureRequestError, JsonRpcException
from pygls.protocol import JsonRPCNotification, JsonRPCResponseMessage
from pytest_lsp import LanguageClient, client_capabilities
from pytest_lsp.client import DEFAULT_CLIENT_FEATURES, register_lsp_features

from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_grammar.text import Span
from support import BIN

PATIENCE = 120
PEOPLE = """\
sort Person
const dave, erin: Person
pred Smart(Person)  ::: {1} is smart
pred Nice(Person)   ::: {1} is nice
"""
DAVE = f"""{PEOPLE}
fact f1: Smart(dave)
rule r1: forall x. Smart(x) -> Nice(x)  ::: Smart people are nice.
query q1: Nice(dave)
"""


def marked(text):
    """The checked text without its marks, and the cursor at `$0` or the selection between two of them."""
    before, *others = text.split("$0")
    source = Source("test.logic", "".join([before, *others]))
    return check(source), Span(len(before), len(before) + sum(map(len, others[:-1])))


def pigeons(count):
    """A question that takes the solver far longer than any test."""
    sorts = f"sort Pigeon = 1..{count}\nsort Hole = 1..{count - 1}\npred In(Pigeon, Hole)\n"
    one_each = "forall p: Pigeon, r: Pigeon, h: Hole. In(p, h) and In(r, h) -> p = r"
    return f"{sorts}query hard: (forall p: Pigeon. exists h: Hole. In(p, h)) and ({one_each})\n"


@cache
def _converter():
    converter = converters.get_converter()
    for kind in (JsonRPCNotification, JsonRPCResponseMessage):
        converter.register_structure_hook(kind, lambda data, cls: cls(**data))
    # lsprotocol would take a code action that has a command for a bare command.
    converter.register_structure_hook(
        types.Command | types.CodeAction,
        lambda data, _: converter.structure(data, types.Command if "arguments" in data else types.CodeAction),
    )
    return converter


class Editor(LanguageClient):
    """Keeps its own texts and counts positions its own way, so that it can catch the server out."""

    def __init__(self, folder, encoding):
        super().__init__(converter_factory=_converter)
        self.folder, self.encoding = folder, encoding
        self.texts, self.versions = {}, {}
        self.published, self.statuses, self.applied, self.registered = [], [], [], []
        # The title of the button to press when the server asks.
        self.picks = None
        # Stands for the editor's own model: a coroutine function from the messages to the reply.
        self.model = None
        # Arguments for `replace`. Each is typed just as an edit of the server's arrives, which is then refused.
        self.keystrokes = []

        def publish(params):
            self.published.append(params)
            self.diagnostics[params.uri] = params.diagnostics

        def apply(params):
            if self.keystrokes:
                self.replace(*self.keystrokes.pop())
                return types.ApplyWorkspaceEditResult(False)
            self.applied.append(params.edit)
            self.apply(params.edit)
            return types.ApplyWorkspaceEditResult(True)

        async def complete(params):
            return await self.model(params["messages"])

        handlers = {
            "logic/complete": complete,
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: publish,
            types.WORKSPACE_APPLY_EDIT: apply,
            types.WINDOW_SHOW_MESSAGE_REQUEST: lambda params: next(
                (each for each in params.actions if each.title == self.picks), None
            ),
            types.CLIENT_REGISTER_CAPABILITY: lambda params: self.registered.extend(params.registrations),
            "logic/status": lambda params: self.statuses.append(params),
        }
        handlers |= {
            f"workspace/{kind}/refresh": lambda _: None for kind in ("inlayHint", "codeLens", "semanticTokens")
        }
        register_lsp_features(self, DEFAULT_CLIENT_FEATURES | handlers)

    def report_server_error(self, error, source):
        """An error that a handler here answers with is none of the server's."""
        if not (source is FeatureRequestError and isinstance(error, JsonRpcException)):
            super().report_server_error(error, source)

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    def document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def text(self, name):
        return self.texts[self.uri(name)]

    def _units(self, text):
        if self.encoding == "utf-8":
            return len(text.encode())
        return len(text) + sum(self.encoding == "utf-16" and ord(character) > 0xFFFF for character in text)

    def position(self, name, offset):
        lines = re.split(r"\r\n|\r|\n", self.text(name)[:offset])
        return types.Position(len(lines) - 1, self._units(lines[-1]))

    def offset(self, name, position):
        """Fails for a position that is not in the text."""
        text = self.text(name)
        start = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))][position.line]
        line = re.match(r"[^\r\n]*", text[start:])[0]
        return start + [self._units(line[:end]) for end in range(len(line) + 1)].index(position.character)

    def range(self, name, part):
        """Of the last place where `part` stands."""
        start = self.text(name).rindex(part)
        return types.Range(self.position(name, start), self.position(name, start + len(part)))

    def at(self, name, part):
        return {"text_document": self.document(name), "position": self.range(name, part).start}

    def within(self, name, where):
        return self.text(name)[self.offset(name, where.start) : self.offset(name, where.end)]

    def open(self, name, text):
        uri = self.uri(name)
        self.texts[uri], self.versions[uri] = text, 1
        self.text_document_did_open(types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "logic", 1, text)))

    def close(self, name):
        del self.texts[self.uri(name)]
        self.text_document_did_close(types.DidCloseTextDocumentParams(self.document(name)))

    def edit(self, name, *edits):
        uri, changes = self.uri(name), []
        for edit in reversed(edits):
            start, end = self.offset(name, edit.range.start), self.offset(name, edit.range.end)
            self.texts[uri] = self.texts[uri][:start] + edit.new_text + self.texts[uri][end:]
            changes.append(types.TextDocumentContentChangePartial(edit.range, edit.new_text))
        self.versions[uri] += 1
        document = types.VersionedTextDocumentIdentifier(self.versions[uri], uri)
        self.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))

    def replace(self, name, old, new):
        self.edit(name, types.TextEdit(self.range(name, old), new))

    def apply(self, edit):
        for uri, edits in (edit.changes or {}).items():
            self.edit(uri, *edits)
        for change in edit.document_changes or ():
            assert change.text_document.version == self.versions[change.text_document.uri]
            self.edit(change.text_document.uri, *change.edits)

    async def ask(self, method, params):
        return await asyncio.wait_for(self.protocol.send_request_async(method, params), PATIENCE)

    async def status(self, name, solve=True):
        return await self.ask("logic/check", {"uri": self.uri(name), "solve": solve})

    async def answers(self, name):
        return {question["name"]: question["answer"] for question in (await self.status(name))["questions"]}

    async def problems(self, name, solve=True):
        """Each diagnostic's code, and the text that it marks."""
        await self.status(name, solve)
        found = (each for each in self.diagnostics[self.uri(name)] if each.severity != types.DiagnosticSeverity.Hint)
        return [(each.code, self.within(name, each.range)) for each in found]

    async def actions(self, name, part, only=None, trigger="Automatic"):
        context = types.CodeActionContext([], only, types.CodeActionTriggerKind[trigger])
        params = types.CodeActionParams(self.document(name), self.range(name, part), context)
        return {action.title: action for action in await self.text_document_code_action_async(params)}

    async def completions(self, name):
        """At the end of the text."""
        params = types.CompletionParams(self.document(name), self.position(name, len(self.text(name))))
        return (await self.text_document_completion_async(params)).items

    async def run(self, command):
        return await self.ask(
            "workspace/executeCommand", types.ExecuteCommandParams(command.command, command.arguments)
        )

    async def act(self, name, part, title):
        action = (await self.actions(name, part))[title]
        if isinstance(action, types.Command):
            return await self.run(action)
        return await self.run(action.command) if action.command else self.apply(action.edit)

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                await asyncio.sleep(0.02)

    def workers(self):
        tasks = Path(f"/proc/{self._server.pid}/task").glob("*/children")
        return [int(pid) for children in tasks for pid in children.read_text().split()]


@asynccontextmanager
async def started(folder, client="visual_studio_code", encoding="utf-16", options=None, env=None):
    """A `client` of `None` has no capabilities at all."""
    editor = Editor(folder, encoding)
    clean = {name: value for name, value in os.environ.items() if not name.startswith(("LOGIC_", "OPENAI_"))}
    clean |= {"LOGIC_CACHE_DIR": str(folder / ".cache"), **(env or {})}
    await editor.start_io(str(BIN / "logic-lsp"), "--stdio", env=clean)
    capabilities = client_capabilities(client) if client else types.ClientCapabilities()
    if encoding != "utf-16" or client:
        capabilities.general = types.GeneralClientCapabilities(position_encodings=[encoding])
    params = types.InitializeParams(capabilities, root_uri=folder.as_uri(), initialization_options=options)
    try:
        editor.server_capabilities = (await editor.initialize_session(params)).capabilities
        yield editor
        await asyncio.wait_for(editor.shutdown_session(), PATIENCE)
        assert editor._server.returncode == 0
    finally:
        if editor._server.returncode is None:
            editor._server.kill()
        await editor.stop()
    assert not [each.message for each in editor.messages if each.message.startswith("Error in server")]
