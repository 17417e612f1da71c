"""A table of cases for the panel, and one case explained."""

import csv
import json

import pytest
import pytest_asyncio
from lsprotocol import types

from editor_support import started
from scripted_endpoint import ScriptedEndpoint
from support import ROOT, run

pytestmark = pytest.mark.asyncio(loop_scope="module")

EXAMPLES = ROOT / "examples"
FEES = """\
const fee: Int
closed pred Member  ::: the visitor is a member
rule usual: fee = 5
rule members overrides usual: Member -> fee = 0
query to_pay: value fee
"""


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def editor(tmp_path_factory):
    async with started(tmp_path_factory.mktemp("my cases"), options={"panel": True}) as editor:
        yield editor


def target(editor, table, text=None):
    return {"uri": editor.uri("a.logic"), "table": (editor.folder / table).as_uri(), "text": text}


@pytest.mark.parametrize(("rules", "table"), [("parcels.logic", "parcels.csv"), ("ferry.logic", "ferry.jsonl")])
async def test_the_results_are_those_of_the_command_and_each_explanation_has_its_row_s_answer(editor, rules, table):
    editor.open("a.logic", (EXAMPLES / rules).read_text(encoding="utf-8"))
    shown = await editor.ask("logic/cases", target(editor, EXAMPLES / table))
    printed = json.loads(run("logic", "run", EXAMPLES / rules, "--cases", EXAMPLES / table, "--format", "json").stdout)
    assert [{key: case[key] for key in case if key != "remarks"} for case in shown["cases"]] == printed["cases"]
    for case in shown["cases"]:
        last = case["results"][-1]
        asked = target(editor, EXAMPLES / table) | {"case": case["id"], "name": last["name"]}
        assert (await editor.ask("logic/evidence", asked))["result"]["answer"] == last["answer"]


async def test_a_case_of_an_unsaved_table_is_explained_by_the_rule_that_wins_and_its_cells(editor):
    editor.open("a.logic", FEES)
    table = target(editor, "new.csv", "id,Member\nal,no\nal,yes\nbo,perhaps\n")
    found = await editor.ask("logic/evidence", table | {"name": "to_pay", "case": "al", "line": 3})
    (given,) = found["givens"]
    assert (given["formula"], given["uri"], given["range"]["start"]["line"]) == ("Member", table["table"], 2)
    assert found["result"]["answer"] == "0" and found["premises"]["members"]["range"]["start"]["line"] == 3
    for case, name, cause in [("bo", "to_pay", "perhaps"), ("cy", "to_pay", "no case `cy`"), ("al", "q", "no query")]:
        refused = await editor.ask("logic/evidence", table | {"name": name, "case": case})
        assert refused["result"] is None and cause in refused["message"]


@pytest.mark.parametrize("rules", ["parcels.logic", "ferry.logic", "car-hire.logic", "eligibility.logic"])
async def test_a_new_table_can_be_run_and_lacks_no_column(editor, rules):
    editor.open("a.logic", (EXAMPLES / rules).read_text(encoding="utf-8"))
    header = await editor.ask("logic/newTable", {"uri": editor.uri("a.logic")})
    row = "ann" + "," * (len(next(csv.reader([header]))) - 1)
    shown = await editor.ask("logic/cases", target(editor, "new.csv", header + row))
    assert header.startswith("id,") and shown["message"] is None
    assert not [note for note in shown["notes"] if "no column" in note]


async def test_a_long_table_lists_the_cases_that_need_attention_however_late_they_come(editor):
    editor.open("a.logic", FEES)
    rows = "".join(f"c{number},yes,0\n" for number in range(400))
    shown = await editor.ask("logic/cases", target(editor, "long.csv", f"id,Member,to_pay\n{rows}late,no,0\n"))
    assert (shown["omitted"], shown["cases"][-1]["id"]) == (150, "late")
    assert shown["cases"][-1]["remarks"][0].startswith("Expected `0`, but `to_pay` is `5`.")
    assert shown["summary"] == "Ran 401 cases: 400 of 401 expectations met."


@pytest.mark.parametrize(
    ("rules", "text", "cause"),
    [(FEES, "id,Membr\nal,yes\n", "`Member`"), (FEES, None, "gone.csv"), (f"{FEES}fact (", "Member\nyes\n", "errors")],
)
async def test_what_keeps_a_table_from_running_is_said(editor, rules, text, cause):
    editor.open("a.logic", rules)
    shown = await editor.ask("logic/cases", target(editor, "gone.csv", text))
    assert cause in shown["message"] and not shown["cases"]


async def test_english_is_read_only_on_command_and_again_only_if_the_inputs_change(editor):
    editor.open("a.logic", FEES)
    table = target(editor, "told.csv", "id,text\nal,Al has joined.\n")
    with ScriptedEndpoint('{"case": "C1", "inputs": {"Member": true}}') as endpoint:
        settings = {"logic": {"model": "reader", "baseUrl": endpoint.url}}
        editor.workspace_did_change_configuration(types.DidChangeConfigurationParams(settings))
        assert (await editor.ask("logic/cases", table))["needs_model"] and not endpoint.requests
        await editor.workspace_execute_command_async(types.ExecuteCommandParams("logic.server.readCases", [table]))
        editor.replace("a.logic", "fee = 0", "fee = 1")
        (case,) = (await editor.ask("logic/cases", table))["cases"]
        assert (case["results"][0]["answer"], case["remarks"]) == ("1", ["Read as: Member"])
        found = await editor.ask("logic/evidence", table | {"name": "to_pay", "case": "al"})
        assert (found["result"]["answer"], found["givens"][0]["range"]["start"]["line"]) == ("1", 1)
        editor.replace("a.logic", "is a member", "was once a member")
        assert (await editor.ask("logic/cases", table))["needs_model"]
    assert len(endpoint.requests) == 1
