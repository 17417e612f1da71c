import json
import threading

import pytest
from playwright.sync_api import expect

from e2e.workbench import PATIENCE
from scripted_endpoint import HANG, ScriptedEndpoint, Status

pytestmark = pytest.mark.e2e

FREE = "::: Pip, by and large, hums.\nquery q ::: Pip hums, or so it seems.\n"
REPLY = "const pip: Thing\npred Hums(Thing) ::: {1} hums\nS1: Hums(pip)\nS2: Hums(pip)"
KEY = "sk-not-a-real-key"


def naming(endpoint):
    return {"logic.model": "scripted", "logic.baseUrl": endpoint.url}


@pytest.fixture(scope="module")
def endpoint():
    """The user's model. Each test gives it its `replies`."""
    with ScriptedEndpoint() as endpoint:
        yield endpoint


@pytest.fixture(scope="module")
def shared_settings(endpoint):
    return naming(endpoint) | {"logic.trace.server": "verbose"}


def tuneful(name):
    return f"const {name}: Thing\npred Tuneful(Thing) ::: {{1}} hums\nS1: Tuneful({name})"


def test_the_model_is_the_user_s_and_another_try_replaces_the_grammar_s_lines(shared_vscode, endpoint):
    endpoint.replies = [Status(404, "no such model"), tuneful("ida"), tuneful("ida").replace("Tuneful", "Musical")]
    with ScriptedEndpoint(REPLY) as workspaces:
        code = shared_vscode({"ida.logic": "::: Ida hums.\n", ".vscode/settings.json": json.dumps(naming(workspaces))})
        code.go_to_end_of("hums.")
        code.code_action("Translate from English")
        expect(code.line("Ida hums")).to_contain_text("Hums(ida)")
        failure = code.notification("There is no model")
        expect(failure.locator(".monaco-button")).to_contain_text(["Try Again", "Open the Setting", "Show the Log"])
        code.press_button("There is no model", "Try Again")
        expect(code.line("Ida hums")).to_contain_text("Tuneful(ida)")
        expect(code.line("Hums(")).to_have_count(0)

        code.go_to_end_of("Ida hums")
        code.command("Logic: Translate Again, Without the Cache")
        expect(code.line("Ida hums")).to_contain_text("Musical(ida)")
        expect(code.line("Tuneful")).to_have_count(0)
    assert not workspaces.requests


def test_setting_the_key_tries_again_and_the_key_is_in_no_file(shared_vscode, endpoint):
    endpoint.replies = [Status(401), tuneful("uma")]
    code = shared_vscode({"uma.logic": "::: Uma hums.\n"})
    code.go_to_end_of("hums.")
    code.code_action("Translate from English")
    expect(code.line("Uma hums")).to_contain_text("Hums(uma)")
    code.press_button("401", "Set the Key")
    code.page.locator(".quick-input-widget input[type=password]").fill(KEY)
    code.keys.press("Enter")
    expect(code.line("Uma hums")).to_contain_text("Tuneful(uma)")
    assert endpoint.keys[-1] == f"Bearer {KEY}"
    files = (path for path in code.home.parent.rglob("*") if path.is_file())
    assert not [path for path in files if KEY.encode() in path.read_bytes()]


def test_a_slow_translation_can_be_cancelled_and_allows_typing_meanwhile(shared_vscode, endpoint):
    is_asked, may_answer = threading.Event(), threading.Event()

    def late(_):
        is_asked.set()
        may_answer.wait(PATIENCE)
        return REPLY

    endpoint.replies = [HANG, late]
    code = shared_vscode({"pip.logic": FREE})
    progress = code.page.locator('[id="status.progress"]')
    code.go_to_end_of("by and large")
    code.code_action("Translate the whole file")
    code.wait_until(endpoint.is_hanging.is_set)
    expect(progress).to_contain_text("Translating from English")
    code.press_button("Translating from English", "Cancel")
    expect(progress).to_be_hidden()

    code.go_to_end_of("by and large")
    code.code_action("Translate the whole file")
    code.wait_until(is_asked.is_set)
    code.type_keys("\n# newer", pause=0)
    may_answer.set()
    # The reply comes in the middle of this, and must neither lose a key nor move the cursor.
    code.type_keys(", and typed while the reply arrives" * 2)
    expect(code.line("query q")).to_contain_text("⇒ true")
    code.wait_until(lambda: f"\n# newer{', and typed while the reply arrives' * 2}\n" in code.text, lambda: code.text)
    expect(code.notifications().locator(".codicon-error")).to_have_count(0)


def test_a_document_is_translated_by_section_into_a_new_file_as_one_edit(shared_vscode, endpoint):
    may_answer = threading.Event()
    sections = [
        f"## {name}\n\n" + "".join(f"{name} reading {n} is odd.\n" for n in range(31)) for name in ("East", "West")
    ]
    east, west = ("".join(f"S{start + n}: Odd({n})\n" for n in range(31)) for start in (1, 32))
    endpoint.replies = ["pred Odd(Int)", east, lambda _: may_answer.wait(PATIENCE) and west, ""]
    document = "\n".join(sections)
    code = shared_vscode({"gauges.md": document})
    code.go_to_end_of("## East")
    code.command("Logic: Translate from English")
    expect(code.page.locator('[id="status.progress"]')).to_contain_text("Section 2 of 2: “West”")
    may_answer.set()
    translated = code.page.locator(".editor-instance .view-line", has_text="Odd(")
    expect(translated.first).to_be_visible()
    code.keys.press("Control+Z")
    expect(translated).to_have_count(0)
    assert code.text == document
    code.command("View: Revert and Close Editor")
