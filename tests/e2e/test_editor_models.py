"""VS Code's own language models, which the extension in `chat_model/` provides from a script, and its agents' tools."""

import json
import re

import pytest
from playwright.sync_api import expect

from e2e.test_translating import FREE, REPLY
from e2e.workbench import write
from scripted_endpoint import ScriptedEndpoint

pytestmark = pytest.mark.e2e

WITH_CHAT = {"chat.disableAIFeatures": False}
RAIN = "pred Rain\npred Wet\nfact f: Rain\nrule r: Rain -> Wet\nquery wet: Wet\n"
THEIRS = {"logic.modelSource": "editor", "logic.editorModel": "scripted/big", "logic.translator": "llm"}


def requests(code):
    log = code.folder / "requests.log"
    return [json.loads(line) for line in log.read_text().splitlines()] if log.exists() else []


def script(code, **step):
    (code.folder / "script.json").write_text(json.dumps(step))


def pick(code, label):
    # A pointer that rests on one row brings up its tooltip, which covers the next.
    code.page.mouse.move(0, 0)
    code.page.locator(".quick-input-list .monaco-list-row", has_text=label).first.click()


def test_one_click_chooses_the_editor_s_model_and_each_failure_is_explained(vscode):
    files = {
        "pip.logic": FREE,
        "script.json": '{"error": "NoPermissions"}',
        ".vscode/settings.json": json.dumps(THEIRS),
    }
    code = vscode(files, WITH_CHAT)
    expect(code.status).to_contain_text("warning")
    code.go_to_end_of("hums.")
    code.command("Logic: Translate from English")
    expect(code.notification("as English")).to_contain_text("Use Big Model")
    assert not requests(code)

    code.press_button("as English", "Use Big Model")
    expect(code.notification("not allowed to use Big Model")).to_be_visible()
    script(code, error="Blocked")
    code.press_button("not allowed", "Try Again")
    expect(code.notification("quota is used up")).to_be_visible()
    script(code, reply=" ")
    code.press_button("quota is used up", "Try Again")
    code.press_button("gave an empty reply", "Choose a Model")
    expect(code.page.locator(".quick-input-list .monaco-list-row")).to_have_text(
        [re.compile(f"^{name}") for name in ("Big Model", "Tiny Model", "An endpoint", "None")]
    )
    pick(code, "Tiny Model")
    script(code)
    code.press_button("too long for Tiny Model", "Choose a Model")
    pick(code, "Big Model")
    code.wait_until(lambda: len(requests(code)) == 4, lambda: requests(code))
    code.press_button("Translating from English", "Cancel")
    # VS Code does not tell a model that has begun, so its reply still comes.
    expect(code.page.locator(".statusbar-item", has_text="Translating from English")).to_have_count(0)
    script(code, reply=REPLY)
    code.wait_until(lambda: requests(code)[-1] == {"isLate": True})
    assert code.text == FREE

    code.command("Logic: Translate from English")
    expect(code.line("query q")).to_contain_text("⇒ true")
    assert len(requests(code)) > 5 and "Traceback" not in code.log
    assert {each.get("id", "big") for each in requests(code)} == {"big"} and "by and large" in requests(code)[0]["text"]

    script(code, reply="S1: same\nS2: same\nQ1: false")
    code.command("Logic: Review with the Model")
    expect(code.notification("differs on 1")).to_be_visible()

    script(code, reply="s1: Wet by f, r\nanswer: true")
    write(code.folder, {"rain.logic": RAIN})
    code.command("Refresh Explorer")
    code.open("rain.logic")
    expect(code.line("query wet")).to_contain_text("⇒ true")
    code.go_to_end_of("query wet")
    code.code_action("Write a plan for `wet` with the model")
    code.wait_until(lambda: "s1: Wet by f, r" in code.text, lambda: code.text)
    assert "Rain -> Wet" in requests(code)[-1]["text"]


def test_the_editor_starts_the_server_for_agents_in_the_workspace(vscode):
    code = vscode({"rain.logic": RAIN}, WITH_CHAT)
    expect(code.status).to_contain_text("1 of 1 answered")
    code.command("MCP: List Servers")
    pick(code, "logiclang")
    pick(code, "Start Server")
    code.command("Solve as an Agent")
    code.wait_until(lambda: requests(code))
    # Where there is a structured result, VS Code gives its model only that.
    assert json.loads(requests(code)[0]["solved"])["results"][0]["answer"] == "true"


def test_with_no_models_the_list_has_an_endpoint_and_none(vscode):
    code = vscode({"pip.logic": FREE}, WITH_CHAT)
    expect(code.status).to_contain_text("warning")
    code.command("Logic: Choose a Model")
    expect(code.page.locator(".quick-input-list .monaco-list-row")).to_have_text(
        [re.compile("^An endpoint"), re.compile("^None")]
    )
    pick(code, "None")
    code.wait_until(lambda: any("modelSource" in path.read_text() for path in code.home.glob("*/settings.json")))
    code.go_to_end_of("hums.")
    code.command("Logic: Review with the Model")
    with ScriptedEndpoint(REPLY, "S1: same\nS2: same", "Q1: true") as endpoint:
        code.press_button("This needs a model", "Choose a Model")
        pick(code, "An endpoint")
        code.answer_prompt(endpoint.url)
        expect(code.page.locator(".quick-input-message")).to_contain_text("name")
        code.type_keys("scripted\n")
        expect(code.line("query q")).to_contain_text("⇒ true")
