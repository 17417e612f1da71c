"""What a user does and sees in VS Code. Steps wait for conditions; only a typist's pauses are times."""

import re
import time
from contextlib import contextmanager
from textwrap import dedent

from playwright.sync_api import TimeoutError as TimedOut
from playwright.sync_api import expect

# Seconds. Only a failing test waits this long.
PATIENCE = 120
_KEY_SECONDS = 0.04


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(dedent(text).lstrip("\n"), encoding="utf-8")


class Workbench:
    def __init__(self, page, folder, home):
        self.page, self.folder, self.home = page, folder, home
        self.keys = page.keyboard
        self.editor = page.locator(".editor-instance .monaco-editor").first
        self.status = page.locator('[id="logiclang.logiclang.status"]')
        self.errors = self.editor.locator(".squiggly-error")
        self.suggestions = page.locator(".suggest-widget.visible .monaco-list-row")
        self.panel = page.frame_locator("iframe.webview").frame_locator("#active-frame")

    def open(self, name):
        self.file = self.folder / name
        self.explorer_item(name).click()
        expect(self.page.locator(".tab.active").first).to_contain_text(name)
        expect(self.editor.locator(".view-line").first).to_be_visible()

    def explorer_item(self, name):
        return self.page.locator(".explorer-folders-view").get_by_role("treeitem", name=name)

    def answer_prompt(self, text, suggestion="."):
        """A prompt may fill in its own suggestion after it has opened, and in stages."""
        box = self.page.locator(".quick-input-box input")
        expect(box).to_have_value(re.compile(suggestion))
        box.fill(text)
        self.keys.press("Enter")

    def line(self, text):
        return self.editor.locator(".view-line", has_text=text)

    def colour_of(self, line, word):
        return self.line(line).get_by_text(word).first.evaluate("word => getComputedStyle(word).color")

    def lens(self, text):
        return self.editor.locator(".codelens-decoration a", has_text=text)

    def jump_from_panel(self, link, line):
        """Clicks on what leads from the panel to a line of the file, and waits until keys go to that file.

        VS Code polls a page for its focus. After a click that is quicker than a hand's, that news can arrive late, and
        make the panel's group the active one again. So the page is first given the focus.
        """
        groups = self.page.locator(".editor-group-container")
        link.focus()
        expect(groups.last).to_contain_class("active")
        link.click()
        expect(self.page.locator('[id="status.editor.selection"]')).to_contain_text(f"Ln {line},")
        expect(groups.first).to_contain_class("active")

    def notifications(self):
        """Opens their list, because a toast may have gone by the time that it is sought."""
        listing = self.page.locator(".notifications-center.visible")
        if not listing.count():
            self.page.locator('[id="status.notifications"]').click()
        return listing.locator(".notification-list-item")

    def notification(self, text):
        # The list closes by itself when its last item goes, as a progress message does.
        self.wait_until(lambda: self.notifications().filter(has_text=text).count(), lambda: f"nothing says {text!r}")
        return self.notifications().filter(has_text=text)

    def press_button(self, notification, button):
        self.notification(notification).get_by_role("button", name=button).click()

    @contextmanager
    def narrowed(self, width):
        size = self.page.viewport_size
        self.page.set_viewport_size({**size, "width": width})
        try:
            yield
        finally:
            self.page.set_viewport_size(size)

    def go_to_end_of(self, text):
        self.line(text).click(position={"x": 2, "y": 8})
        self.keys.press("End")

    def type(self, text):
        """As one insertion, so that no suggestion is accepted along the way."""
        self.keys.insert_text(text)

    def type_keys(self, text, pause=0.7):
        """Key by key, as a person does. Before each Enter it pauses, so that any suggestions have appeared."""
        for line in text.splitlines(keepends=True):
            self.keys.type(line.removesuffix("\n"), delay=_KEY_SECONDS * 1000)
            if line.endswith("\n"):
                self.page.wait_for_timeout(pause * 1000)
                self.keys.press("Enter")

    def command(self, title):
        row = self.page.locator(".quick-input-list .monaco-list-row", has_text=title).first

        def choose():
            self.keys.press("Escape")
            self.keys.press("F1")
            self.page.locator(".quick-input-box input").fill(f">{title}", timeout=5000)
            row.wait_for(timeout=5000)
            # The list closes when something else takes the focus, as the output of a starting server does.
            row.click(timeout=20_000)

        self.repeat(choose)

    def code_action(self, title):
        rows = self.page.locator(".action-widget .monaco-list-row")

        def ask():
            if rows.count():
                self.keys.press("Escape")
            self.keys.press("Control+.")

        self.repeat(ask, rows.filter(has_text=title).first)
        # An overlay takes the clicks on this menu.
        for _ in range(rows.count()):
            if rows.and_(self.page.locator(".focused")).filter(has_text=title).count():
                return self.keys.press("Enter")
            self.keys.press("ArrowDown")
        raise AssertionError(f"{title} cannot be chosen.")

    def repeat(self, action, until=None):
        """For menus, which show what was known when they opened."""
        deadline = time.monotonic() + PATIENCE
        while True:
            try:
                action()
                if until:
                    until.wait_for(timeout=5000)
                return
            except TimedOut:
                if time.monotonic() > deadline:
                    raise

    def wait_until(self, condition, describe=lambda: "it did not happen"):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, describe()
            self.page.wait_for_timeout(100)

    @property
    def text(self):
        return self.file.read_text(encoding="utf-8")

    @property
    def log(self):
        return "".join(path.read_text(encoding="utf-8") for path in self.home.glob("logs/**/logiclang.log"))

    def wait_for_text(self, text):
        self.wait_until(lambda: self.text == text, lambda: self.text)
