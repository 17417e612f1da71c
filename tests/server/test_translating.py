"""Translate from English through the real process: with the grammar, and with a scripted model on loopback."""

import asyncio
import threading

import pytest
import pytest_asyncio
from lsprotocol import types
from pygls.exceptions import JsonRpcRequestCancelled

from editor_support import PATIENCE, PEOPLE, started
from scripted_endpoint import HANG, ScriptedEndpoint, Status

pytestmark = pytest.mark.asyncio(loop_scope="module")

KEY = "sk-never-to-be-seen"
HERE, WHOLE = "Translate from English", "Translate the whole file from English"
VAGUE = f"{PEOPLE}::: Dave usually seems clever.\nquery q: Smart(dave)\n"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def session(tmp_path_factory):
    async with started(tmp_path_factory.mktemp("english"), env={"LOGIC_API_KEY": KEY}) as editor:
        yield editor


@pytest.fixture
def editor(session):
    configure(session)
    session.applied.clear()
    session.progress_reports.clear()
    return session


def configure(editor, **settings):
    editor.workspace_did_change_configuration(types.DidChangeConfigurationParams({"logic": settings}))


def use_model(editor, endpoint, name):
    """Replies are cached by model, so each test names its own."""
    configure(editor, model=name, baseUrl=endpoint.url)


async def test_one_line_and_then_the_whole_file(editor):
    editor.open("a.logic", f"{PEOPLE}::: Dave is smart.\n::: Every smart person is nice.\nquery q ::: Is Dave nice?\n")
    await editor.act("a.logic", "Dave is smart", HERE)
    assert "Smart(dave)  ::: Dave is smart.\n::: Every" in editor.text("a.logic")
    assert (await editor.act("a.logic", "Every", WHOLE))["message"] == "Translated 2 sentences."
    assert (await editor.answers("a.logic"), len(editor.applied)) == ({"q": "true"}, 2)


async def test_selected_prose_becomes_statements_in_one_edit(editor):
    prose = "All cats are furry. Tom is\r\na cat. Most cats purr.\r\nIs Tom furry?"
    editor.open("a.logic", f"query q1: true\r\n{prose}\r\n\r\n# Mine.\r\nRex is a dog.\r\n")
    message = (await editor.act("a.logic", prose, HERE))["message"]
    assert message.startswith("Translated 3 sentences, and left 1 as English.\n“Most cats purr.”: ")
    assert len(editor.applied) == 1 and "\n" not in editor.text("a.logic").replace("\r\n", "")
    assert await editor.problems("a.logic") == [("untranslated", "::: Most cats purr."), ("syntax", "Rex")]
    editor.replace("a.logic", "Rex is a dog.", "")
    assert await editor.answers("a.logic") == {"q1": "true", "q2": "true"}


async def test_the_other_reading_of_either_or(editor):
    editor.open("a.logic", f"{PEOPLE}::: Dave is either smart or nice.\nquery q: Smart(dave) and Nice(dave)\n")
    await editor.act("a.logic", "either", HERE)
    assert await editor.answers("a.logic") == {"q": "false"}
    await editor.act("a.logic", "either", "Read “either … or” as at least one")
    assert await editor.answers("a.logic") == {"q": "unknown"}


async def test_a_mismatch_with_the_english_is_fixed_or_silenced(editor):
    text = f"{PEOPLE}fact f: not Nice(dave)  ::: Dave is nice.\nquery q: Nice(dave)\n"
    editor.open("a.logic", text)
    assert [code for code, _ in await editor.problems("a.logic")] == ["english-mismatch"]
    fix, *_, silence = (await editor.actions("a.logic", "not")).values()
    editor.apply(fix.edit)
    assert (await editor.answers("a.logic"), await editor.problems("a.logic")) == ({"q": "true"}, [])
    editor.open("a.logic", text)
    editor.apply(silence.edit)
    assert (await editor.answers("a.logic"), await editor.problems("a.logic")) == ({"q": "false"}, [])


async def test_a_model_gets_the_key_and_progress_is_shown(editor):
    editor.open("a.logic", VAGUE)
    with ScriptedEndpoint("S1: Smart(dave)") as endpoint:
        use_model(editor, endpoint, "willing")
        assert (await editor.act("a.logic", "usually", HERE))["applied"]
    assert (await editor.answers("a.logic"), endpoint.keys[0]) == ({"q": "true"}, f"Bearer {KEY}")
    (reports,) = editor.progress_reports.values()
    assert (reports[0].kind, reports[0].cancellable, reports[1].kind, reports[-1].kind) == (
        "begin",
        True,
        "report",
        "end",
    )


async def test_a_refused_key_is_explained_and_never_shown(editor, capfd):
    editor.open("a.logic", "Dave usually seems clever.\n")
    with ScriptedEndpoint(Status(401, f"wrong key {KEY}")) as endpoint:
        use_model(editor, endpoint, "locked")
        outcome = await editor.act("a.logic", "usually", HERE)
    assert not outcome["applied"] and "401" in outcome["message"]
    files = [file.read_bytes() for file in editor.folder.rglob("*") if file.is_file()]
    assert KEY not in repr([outcome, editor.messages, editor.log_messages, capfd.readouterr(), files])


def translate(editor, name="a.logic", **arguments):
    params = [{"uri": editor.document(name).uri, **arguments}]
    return editor.workspace_execute_command_async(types.ExecuteCommandParams("logic.server.translate", params))


async def test_a_reply_is_applied_to_the_sentences_that_have_not_changed_meanwhile(editor):
    editor.open("a.logic", f"{PEOPLE}Dave usually seems clever. Dave, they say, is kind.\n")
    has_typed = threading.Event()
    with ScriptedEndpoint(lambda _: has_typed.wait(PATIENCE) and "S1: Smart(dave)\nS2: Nice(dave)") as endpoint:
        use_model(editor, endpoint, "slow")
        translating = asyncio.ensure_future(translate(editor))
        await editor.until(lambda: endpoint.requests)
        editor.replace("a.logic", "usually", "never")
        await editor.status("a.logic")
        has_typed.set()
        message = (await translating)["message"]
    assert message.startswith("Translated 1 sentence, and left 1 as English.\n“Dave never seems clever.”")
    assert "\n::: Dave never seems clever.\nfact p2: Nice(dave)  ::: Dave, they say" in editor.text("a.logic")
    assert (len(editor.applied), len(endpoint.requests)) == (1, 1)


async def test_an_edit_that_a_keystroke_overtakes_is_made_again_and_spares_the_line_of_the_cursor(editor):
    editor.open("a.logic", f"{PEOPLE}::: Dave usually seems clever.\n# my not\n::: Dave, they say, is kind.\n")
    editor.keystrokes.append(("a.logic", "# my not", "# my note"))
    with ScriptedEndpoint("S1: Smart(dave)\nS2: Nice(dave)") as endpoint:
        use_model(editor, endpoint, "overtaken")
        assert (await translate(editor))["applied"]
    assert "clever.\n# my note\nfact p2: Nice(dave)" in editor.text("a.logic") and len(endpoint.requests) == 1
    (applied,) = editor.applied
    assert not [each for each in applied.document_changes[0].edits if "my note" in each.new_text]


@pytest.mark.parametrize("typed", ["", "query mine: Baker(ida)\n"])
async def test_another_try_replaces_the_lines_that_the_grammar_wrote_for_a_failed_model(editor, typed):
    editor.open("a.logic", "# Mine\n::: Ida is a baker.\n::: Ida hums.\n")
    reply = "const ida: Thing\npred Bakes(Thing) ::: {1} is a baker\npred Tuneful(Thing) ::: {1} hums\n"
    with ScriptedEndpoint(Status(401), f"{reply}S1: Bakes(ida)\nS2: Tuneful(ida)") as endpoint:
        use_model(editor, endpoint, f"second time {len(typed)}")
        assert (await translate(editor))["failure"] and "Hums(ida)" in editor.text("a.logic")
        editor.replace("a.logic", "# Mine\n", f"{typed}# Mine\n")
        assert not (await translate(editor))["failure"]
    text = editor.text("a.logic")
    assert "Tuneful(ida)  ::: Ida hums." in text and "Hums" not in text and ("pred Baker" in text) == bool(typed)
    assert not [code for code, _ in await editor.problems("a.logic") if code == "undeclared-name"]


async def test_a_server_that_was_restarted_is_told_what_the_grammar_wrote(editor):
    editor.open("b.logic", "::: Ida hums.\n")
    with ScriptedEndpoint(
        Status(401), "const ida: Thing\npred Tuneful(Thing) ::: {1} hums\nS1: Tuneful(ida)"
    ) as endpoint:
        use_model(editor, endpoint, "new key")
        fallback = (await translate(editor, "b.logic"))["fallback"]
        editor.open("c.logic", editor.text("b.logic"))
        await translate(editor, "c.logic", fallback=fallback)
    assert "Tuneful(ida)  ::: Ida hums." in editor.text("c.logic") and "Hums" not in editor.text("c.logic")


async def test_the_model_can_be_asked_again_without_the_cached_reply(editor):
    editor.open("a.logic", VAGUE)
    with ScriptedEndpoint("S1: Smart(dave)", "S1: Smart(dave) and Nice(dave)") as endpoint:
        use_model(editor, endpoint, "second thoughts")
        await translate(editor)
        await translate(editor, afresh=True)
        asked = len(endpoint.requests)
        assert "fact p1: Smart(dave) and Nice(dave)  ::: Dave usually" in editor.text("a.logic")
        editor.open("a.logic", VAGUE)
        await translate(editor)
    assert "and Nice(dave)" in editor.text("a.logic") and len(endpoint.requests) == asked


async def test_a_pasted_document_shows_its_sections_and_keeps_them_when_it_is_cancelled(editor):
    sections = (
        f"## {name}\n\n" + "".join(f"{name} reading {n} is odd.\n" for n in range(40)) for name in ("East", "West")
    )
    editor.open("a.logic", "# Gauges\n\n" + "\n".join(sections))
    with ScriptedEndpoint("pred Odd(Int)", "".join(f"S{n + 1}: Odd({n})\n" for n in range(40)), HANG) as endpoint:
        use_model(editor, endpoint, "halfway")
        translating = asyncio.ensure_future(translate(editor))
        await editor.until(endpoint.is_hanging.is_set)
        ((token, reports),) = editor.progress_reports.items()
        await editor.until(lambda: "Section 2 of 2: “West”" in [each.message for each in reports])
        editor.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
        with pytest.raises(JsonRpcRequestCancelled):
            await asyncio.wait_for(translating, PATIENCE)
    text = editor.text("a.logic")
    assert "Odd(39)  ::: East reading 39" in text and "\n::: West reading 0" in text and len(editor.applied) == 1


@pytest.mark.parametrize("way", ["button", "request"])
async def test_it_can_be_cancelled(editor, way):
    editor.open("a.logic", VAGUE)
    command = (await editor.actions("a.logic", "usually"))[HERE].command
    with ScriptedEndpoint(HANG) as endpoint:
        use_model(editor, endpoint, way)
        params = types.ExecuteCommandParams(command.command, command.arguments)
        translating = asyncio.create_task(editor.protocol.send_request_async("workspace/executeCommand", params, way))
        await editor.until(endpoint.is_hanging.is_set)
        ((token, reports),) = editor.progress_reports.items()
        if way == "button":
            editor.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
        else:
            editor.cancel_request(types.CancelParams(way))
        with pytest.raises(JsonRpcRequestCancelled):
            await asyncio.wait_for(translating, PATIENCE)
    assert (reports[-1].kind, editor.applied) == ("end", [])


async def test_asking_for_a_model_with_none_named_says_what_to_set(editor):
    editor.open("a.logic", VAGUE)
    configure(editor, translator="llm")
    assert "Set `model` and `baseUrl`" in (await editor.act("a.logic", "usually", HERE))["message"]


@pytest.mark.parametrize("assumptions", [True, False])
async def test_assumptions_can_be_turned_off(editor, assumptions):
    editor.open("a.logic", VAGUE)
    with ScriptedEndpoint("S1: Smart(dave)\nassume A1: Nice(dave)") as endpoint:
        configure(editor, model="assuming", baseUrl=endpoint.url, assumptions=assumptions)
        await editor.act("a.logic", "usually", HERE)
    assert ("assume a1: Nice(dave)" in editor.text("a.logic")) == assumptions


async def test_a_review_lists_where_the_model_answers_otherwise(editor):
    uri = editor.document("a.logic").uri
    editor.open("a.logic", f"{PEOPLE}fact Smart(dave)  ::: Dave is smart.\nquery q: Nice(dave)  ::: Dave is nice.\n")
    with ScriptedEndpoint("S1: same\nS2: same", "Q1: true") as endpoint:
        use_model(editor, endpoint, "reviewer")
        params = types.ExecuteCommandParams("logic.server.translate", [{"uri": uri, "review": True}])
        outcome = await editor.workspace_execute_command_async(params)
    headline, difference = outcome["message"].splitlines()
    assert "differs on 1" in headline and not outcome["applied"]
    assert difference.startswith("“Dave is nice.”: The solver answers `q` with `unknown`")
