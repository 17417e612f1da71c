"""A real VS Code: code-server with the built .vsix, driven through Chromium."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import quote
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect, sync_playwright

from e2e.workbench import PATIENCE, Workbench, write
from support import BIN, ROOT

VSIX = ROOT / "vscode-extension" / "logiclang.vsix"
FAILURES = ROOT / "build" / "e2e"
QUIET_BROWSER = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
QUIET_EDITOR = {
    "chat.disableAIFeatures": True,
    "editor.minimap.enabled": False,
    "extensions.ignoreRecommendations": True,
    # So that a test can read the buffer from the disk.
    "files.autoSave": "afterDelay",
    "files.autoSaveDelay": 50,
    "git.enabled": False,
    "security.workspace.trust.startupPrompt": "never",
    # Otherwise a click in the explorer opens a second copy of a file whenever the panel's group is the active one.
    "workbench.editor.revealIfOpen": True,
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}


def program(name):
    return shutil.which(name) or pytest.fail(f"`{name}` is not on PATH. See docs/reference/editor.md.", pytrace=False)


def code_server(home, extensions, finds_server=True):
    """The command and its environment. Its own folder leads PATH, because it needs the Node that came with it."""
    command = Path(program("code-server"))
    others = [folder for folder in os.get_exec_path() if not shutil.which("logic-lsp", path=folder)]
    python = BIN if finds_server else Path(sys.base_prefix, "bin")
    path = os.pathsep.join(map(str, [command.parent, python, *others]))
    folders = ["--config", home / "config.yaml", "--user-data-dir", home, "--extensions-dir", extensions]
    # VSCODE_CLI stops it from replacing PATH with that of a login shell.
    return [command, *folders], {**os.environ, "PATH": path, "VSCODE_CLI": "1", "EXTENSIONS_GALLERY": "{}"}


def packed_chat_model(folder):
    with ZipFile(folder / "chat.vsix", "w") as package:
        for name in ("package.json", "extension.js"):
            package.write(Path(__file__).parent / "chat_model" / name, f"extension/{name}")
    return package.filename


@pytest.fixture(scope="session")
def extensions(tmp_path_factory):
    assert VSIX.exists(), "Run `make vsix` first."
    folder = tmp_path_factory.mktemp("extensions")
    command, environment = code_server(tmp_path_factory.mktemp("installer"), folder)
    packages = ["--install-extension", VSIX, "--install-extension", packed_chat_model(tmp_path_factory.mktemp("chat"))]
    subprocess.run([*command, *packages], env=environment, check=True, timeout=PATIENCE)
    return folder


@pytest.fixture(scope="session")
def browser():
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"), args=QUIET_BROWSER)


@contextmanager
def serving(home, extensions, is_trusted, finds_server):
    command, environment = code_server(home, extensions, finds_server)
    command += ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-proxy"]
    command += ["--disable-telemetry", "--disable-update-check", "--disable-getting-started-override"]
    command += ["--disable-workspace-trust"] if is_trusted else []
    log = home / "output.log"
    with log.open("w") as output:
        process = subprocess.Popen(command, env=environment, stdout=output, stderr=output, start_new_session=True)
    try:
        deadline = time.monotonic() + PATIENCE
        while not (address := re.search(r"listening on (http://127\.0\.0\.1:\d+)/", log.read_text())):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield address[1]
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextmanager
def window(browser, extensions, tmp_path, files, settings=None, is_trusted=True, finds_server=True, **browser_options):
    home, folder = tmp_path / "home", tmp_path / "my puzzles"
    folder.mkdir()
    write(folder, files)
    # To code-server's page the machine is a remote one, whose settings stand apart.
    write(
        home, {f"{scope}/settings.json": json.dumps(QUIET_EDITOR | (settings or {})) for scope in ("User", "Machine")}
    )
    options = {"viewport": {"width": 1400, "height": 900}, **browser_options}
    with serving(home, extensions, is_trusted, finds_server) as address, browser.new_page(**options) as page:
        page.set_default_timeout(PATIENCE * 1000)
        page.goto(f"{address}/?folder={quote(str(folder))}")
        yield Workbench(page, folder, home)


@contextmanager
def pictured_on_failure(page, request):
    failed_before = request.session.testsfailed
    yield
    if request.session.testsfailed > failed_before:
        page.screenshot(path=FAILURES / f"{request.node.name}.png")


@pytest.fixture
def vscode(browser, extensions, tmp_path, request):
    """Starts an editor of the test's own on a folder of `files`, and opens the first of them."""
    with ExitStack() as stack:

        def start(files, *options, **named):
            workbench = stack.enter_context(window(browser, extensions, tmp_path, files, *options, **named))
            stack.enter_context(pictured_on_failure(workbench.page, request))
            workbench.open(next(iter(files)))
            return workbench

        yield start


@pytest.fixture(scope="module")
def shared_settings():
    """The user's settings in the shared editor. A module may override this fixture."""
    return {}


@pytest.fixture(scope="module")
def shared_window(browser, extensions, tmp_path_factory, shared_settings):
    with window(browser, extensions, tmp_path_factory.mktemp("shared"), {}, shared_settings) as workbench:
        yield workbench


@pytest.fixture
def shared_vscode(shared_window, request):
    """Like `vscode`, in one editor for the whole module, which saves most of a test's time. Files need new names."""

    def start(files):
        write(shared_window.folder, files)
        shared_window.command("Refresh Explorer")
        shared_window.open(next(iter(files)))
        return shared_window

    with pictured_on_failure(shared_window.page, request):
        yield start
    shared_window.command("View: Close All Editor Groups")
    shared_window.command("Notifications: Clear All Notifications")
