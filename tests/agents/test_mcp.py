"""`logic mcp`, as a process of its own, through the client of the `mcp` package."""

import asyncio
import json
import re
from contextlib import asynccontextmanager
from itertools import combinations

import pytest
import pytest_asyncio
from mcp import Client, StdioServerParameters

from logic_engine.llm.prompts import Prompts
from logiclang.mcp.bounds import MAX_READABLE, MAX_STRUCTURED, ToolReply, bounded
from logiclang.mcp.tools import MAX_TEXT
from scripted_endpoint import ScriptedEndpoint
from support import BIN, run

pytestmark = pytest.mark.asyncio(loop_scope="module")

BIRDS = """\
const pip: Thing
pred Wren(Thing)  ::: {1} is a wren
pred Sings(Thing)  ::: {1} sings
rule r1: forall x. Wren(x) -> Sings(x)  ::: Every wren sings.
fact f1: Wren(pip)  ::: Pip is a wren.
query q: Sings(pip)  ::: Pip sings.
"""
PLAN = "plan p for q\n  s1: Wren(pip) by f1\n  s2: Sings(pip) by r1 after s1\n"
FEES = """\
const age, fee: Int
rule child: age < 18 -> fee = 0
rule adult: age >= 18 -> fee = 10
query due: value fee
"""
BIRD_NAMES = [f"b{number}" for number in range(18)]
# More birds than holes: easy to say, and too hard to refute in time.
CROWDED = " and ".join(f"{one} != {other}" for one, other in combinations(BIRD_NAMES, 2))
HARD = f"sort Hole = 1..17\nconst {', '.join(BIRD_NAMES)}: Hole\nquery easy: b0 < 18\nquery hard: {CROWDED}\n"
# The remarks on what was cut come on top of a limit.
SLACK = 500


@asynccontextmanager
async def connected(folder, *flags, env=None, **options):
    command = StdioServerParameters(command=str(BIN / "logic"), args=["mcp", *flags], cwd=folder, env=env)
    async with Client(command, **options) as client:
        yield client


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Beside it lie a file that must stay unread, and settings that would be an error."""
    outside = tmp_path_factory.mktemp("agents")
    (folder := outside / "work").mkdir()
    (outside / "logic.toml").write_text("hidden = 1")
    for each in ("work-private", "work/sub"):
        (outside / each).mkdir()
    (outside / "work-private/there.logic").write_text("pred Hidden\nhidden words\n")
    (outside / "work-private/there.csv").write_text("hidden\nwords\n")
    (folder / "birds.logic").write_text(BIRDS)
    (folder / "link.logic").symlink_to(outside / "work-private/there.logic")
    (folder / "linked").symlink_to(outside / "work-private")
    (folder / "nested.logic").write_text('include "../work-private/there.logic"')
    return folder


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def client(folder):
    # The client must be entered and left by one task.
    ready, finished = asyncio.Future(), asyncio.Event()

    async def hold():
        async with connected(folder) as client:
            ready.set_result(client)
            await finished.wait()

    holding = asyncio.create_task(hold())
    yield await ready
    finished.set()
    await holding


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.content[0].text, result.structured_content


def answers(data):
    return {each["name"]: each["answer"] for each in data["results"]}


def codes(data):
    return [each["code"] for each in data["diagnostics"]]


async def test_solve_gives_the_entry_of_the_command_s_json(client, folder):
    entry = json.loads(run("logic", "solve", "-", "--format", "json", input=BIRDS).stdout)["files"][0]
    text, data = await call(client, "solve", text="\ufeff" + BIRDS.replace("\n", "\r\n"))
    assert data == entry | {"path": "<text>"}
    assert "q: true" in text and "follows from r1, f1" in text
    assert (await call(client, "solve", path="birds.logic"))[1] == entry | {"path": "birds.logic"}


async def test_a_puzzle_that_asks_nothing_gets_its_solution(client):
    puzzle = "sort Kid = {al, bo}\nsort Seat = 1..2\nfunc seat(Kid): Seat\nfact seat(al) > seat(bo)\n"
    text, data = await call(client, "solve", text=puzzle)
    assert f"solution: {data['solution']['answer']}" in text and data["results"] == []


async def test_an_agent_hears_of_mismatches_assumptions_and_what_is_missing(client):
    text, data = await call(client, "solve", text=BIRDS.replace("f1: Wren", "f1: not Wren"))
    assert "english-mismatch" in codes(data) and "english-mismatch" in text
    text, data = await call(client, "solve", text=BIRDS.replace("fact", "assume"))
    assert (
        data["results"][0]["assumptions"] == ["f1"]
        and "q: true (in doubt)" in text
        and "takes `f1` for granted" in text
    )
    text, data = await call(client, "solve", text=f"{BIRDS}  without f1")
    assert data["results"][0]["missing"][0]["given"] == ["Wren(pip)"] and "true, given Wren(pip)" in text


async def test_the_descriptions_and_the_guide_teach_only_what_works(client):
    tools = {tool.name: tool for tool in (await client.list_tools()).tools}
    assert all(len(tool.description) < 2048 and tool.annotations.read_only_hint for tool in tools.values())
    (resource,) = (await client.list_resources()).resources
    guide = (await client.read_resource(resource.uri)).contents[0].text
    assert guide == (await call(client, "guide"))[0] and Prompts().render("formulas") in guide and "$" not in guide
    examples = re.findall(r"```logic\n(.*?)```", tools["solve"].description + guide, re.DOTALL)
    reports = [(await call(client, "solve", text=example))[1] for example in examples]
    assert len(reports) > 1 and all(each["results"] and not each["diagnostics"] for each in reports)

    problem = "A pie costs $guide or $5. Is it dear?"
    prompt = (await client.get_prompt("formalize", {"problem": problem})).messages[0].content.text
    assert guide in prompt and prompt.endswith(problem)


async def test_check_solves_nothing_and_quotes_the_line(client):
    assert (await call(client, "check", text=BIRDS))[1]["results"] == []
    text, data = await call(client, "check", text=BIRDS.replace("q: Sings", "q: Sing"))
    assert codes(data) == ["undeclared-name"] and "query q: Sing(pip)" in text and "`Sings`" in text


async def test_a_plan_is_run_and_repaired_or_else_written(client):
    text, data = await call(client, "plan", text=BIRDS + PLAN.replace(" after s1", ""))
    assert (data["plans"][0]["state"], data["holds"], data["text"]) == ("fails", True, BIRDS + PLAN)
    assert "missing-prerequisite" in text and PLAN.strip() in text
    _, data = await call(client, "plan", text=BIRDS + PLAN)
    assert (data["plans"][0]["state"], data["holds"], data["text"]) == ("holds", True, None)
    _, data = await call(client, "plan", path="birds.logic")
    assert (await call(client, "solve", text=data["text"]))[1]["plans"][0]["state"] == "holds"
    _, data = await call(client, "plan", text=f"{BIRDS}{PLAN}fact Owl(pip)")
    assert (codes(data), data["holds"], data["text"]) == (["undeclared-name"], False, None)


async def test_read_back_says_what_a_formula_means_and_not_what_it_was_written_for(client):
    text, data = await call(client, "read_back", text=BIRDS.replace("f1: Wren", "f1: not Wren") + PLAN)
    assert [each["label"] for each in data["formulas"]] == ["r1", "f1", "q", "p s1", "p s2"]
    assert "written for: Pip is a wren.\n  says: Pip is not a wren." in text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "`text`"),
        ({"text": "#" * (MAX_TEXT + 1)}, "the limit is"),
        ({"text": BIRDS, "timeout": 0}, "`timeout` should be greater than 0."),
        ({"text": 5}, "`text` should be a valid string."),
        ({"text": None, "path": None}, "Give the problem as `text`"),
        ({"text": BIRDS, "given": "Wren(pip)"}, "`solve` has no argument `given`. It takes `text`, `path`"),
        ({"text": BIRDS, "query": "r"}, "There is no query or choice `r`."),
        ({"path": "absent.logic"}, "cannot be opened"),
        ({"path": f"{'a/' * 5000}a.logic"}, "inside the working folder"),
        ({"path": ".env"}, "`.logic` file"),
        ({"path": "a\0.logic"}, "`.logic` file"),
    ],
)
async def test_bad_arguments_are_errors_that_name_the_cause(client, arguments, cause):
    result = await client.call_tool("solve", arguments)
    assert result.is_error and cause in result.content[0].text


async def test_null_is_an_argument_left_out(client):
    assert answers((await call(client, "solve", text=BIRDS, path=None, timeout=None))[1]) == {"q": "true"}


async def test_the_schemas_hold_only_what_gemini_accepts(client):
    for tool in (await client.list_tools()).tools:
        assert tool.input_schema.keys() <= {"type", "properties"}
        for schema in tool.input_schema["properties"].values():
            assert {"type", "description"} <= schema.keys() <= {"type", "description", "default", "minimum"}
            assert schema["type"] in ("string", "number", "integer") and schema.get("default", "") is not None


async def test_run_gives_the_cases_of_the_command_s_json(client, folder):
    (folder / "fees.logic").write_text(FEES)
    (folder / "fees.csv").write_text(table := "id,age\nkid,5\nadult,40\nshy,\nslip,x\n")
    command = run("logic", "run", "-", "--cases", folder / "fees.csv", "--format", "json", input=FEES)
    for arguments in ({"text": FEES, "cases": table}, {"path": "fees.logic", "cases_path": "fees.csv"}):
        text, data = await call(client, "run", **arguments)
        assert (data["cases"], data["next_start"]) == (json.loads(command.stdout)["cases"], None)
        assert "kid  due: 0" in text and "slip  not read" in text and "the empty cell `age`" in text
    text, data = await call(client, "run", text=FEES, cases=table, explain="adult")
    assert [case["id"] for case in data["cases"]] == ["adult"] and "`age` is 40" in text and data["text"] in text


async def test_a_long_table_comes_in_parts_that_lose_no_row(client):
    table, start, found = "age\n" + "5\n40\n" * 200, 1, []
    while start:
        text, data = await call(client, "run", text=FEES, cases=table, start=start)
        found += [case["results"][0]["answer"] for case in data["cases"]]
        start = data["next_start"]
        assert len(data["cases"]) < 400 and (f"`start` {start}" in text) == ("truncated" in data) == bool(start)
    assert found == ["0", "10"] * 200


async def test_audit_finds_a_gap_and_says_when_it_could_not_run(client):
    text, data = await call(client, "audit", text=FEES.replace(">= 18", "> 18"))
    assert data["audited"] and "uncovered-case" in codes(data) and "uncovered-case" in text
    text, data = await call(client, "audit", text=f"{FEES}fact Owl")
    assert not data["audited"] and "Nothing was audited" in text


async def test_diff_compares_a_file_with_a_new_text_for_it(client):
    new = {"new_path": "birds.logic", "new_text": BIRDS.replace("Wren(x) -> Sings(x)", "not Sings(x) -> not Wren(x)")}
    assert (await call(client, "diff", old_path="birds.logic", **new))[1]["verdict"] == "same"
    text, data = await call(client, "diff", old_text=FEES, new_text=FEES.replace("18", "16"))
    assert data["verdict"] == "different" and text.startswith("Verdict: different.")


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        ("run", {"text": FEES}, "`cases`"),
        ("run", {"text": FEES, "cases_path": ".env"}, "`.csv`"),
        ("run", {"text": FEES, "cases_path": "../work-private/there.csv"}, "inside the working folder"),
        ("run", {"text": FEES, "cases_path": "linked/absent.csv"}, "inside the working folder"),
        ("run", {"text": FEES, "cases": "age\n5\n", "start": 2}, "fewer cases"),
        ("run", {"text": f"{FEES}fact Owl", "cases": "age\n5\n"}, "`Owl`"),
        ("diff", {"old_text": FEES}, "`new_text`"),
        ("diff", {"old_text": FEES, "new_path": "link.logic"}, "inside the working folder"),
        ("diff", {"old_text": FEES, "new_text": f"{FEES}fact Owl"}, "`Owl`"),
    ],
)
async def test_run_and_diff_name_what_keeps_them_from_their_work(client, tool, arguments, cause):
    result = await client.call_tool(tool, arguments)
    assert result.is_error and cause in result.content[0].text


async def test_files_inside_the_folder_can_be_included(client, folder):
    for path, included in [("", "birds.logic"), ("", folder / "birds.logic"), ("sub/new.logic", "../birds.logic")]:
        _, data = await call(client, "solve", text=f'include "{included}"\nquery q: Sings(pip)', path=path)
        assert answers(data) == {"q": "true"}


@pytest.mark.parametrize("tool", ["solve", "check", "plan", "read_back", "audit"])
async def test_what_is_outside_the_folder_is_neither_read_nor_told_from_what_is_absent(client, folder, tool):
    paths = ["link.logic", "../work-private/../work/birds.logic", "../absent/../work/birds.logic"]
    for start in ("../work-private", "linked", folder.parent / "work-private"):
        paths += [f"{start}/there.logic", f"{start}/absent.logic"]
    said = set()
    for path in paths:
        refusal = await client.call_tool(tool, {"path": path})
        _, data = await call(client, tool, text=f'include "{path}"')
        said.add(tuple(each.replace(path, "") for each in (refusal.content[0].text, data["diagnostics"][0]["message"])))
    (messages,) = said
    assert all("inside the working folder" in each for each in messages)
    text, data = await call(client, tool, path="nested.logic")
    assert codes(data) == ["unreadable"] and "hidden" not in f"{text}{data}".lower()


async def test_a_large_result_is_cut_and_says_so(client):
    premises = "".join(f"pred P{n}\nrule P{n} -> P{n + 1}\n" for n in range(60))
    queries = "".join(f"query q{n}: P{n}\n" for n in range(30, 61))
    text, data = await call(client, "solve", text=f"semantics rules\npred P60\nfact P0\n{premises}{queries}")
    assert len(text) < MAX_READABLE + SLACK and len(json.dumps(data, separators=(",", ":"))) < MAX_STRUCTURED + SLACK
    assert list(answers(data).values()) == ["true"] * 31 and "q60: true" in text
    assert data["truncated"][0] in text and "Call again with this `query` to see more." in text
    assert all(bool(each["evidence"] and each["account"]) != each.get("truncated", False) for each in data["results"])
    _, data = await call(client, "solve", text=f"semantics rules\npred P60\nfact P0\n{premises}{queries}", query="q30")
    assert answers(data) == {"q30": "true"} and data["results"][0]["evidence"]


@pytest.mark.parametrize(("queries", "people"), [(12, 40), (250, 2)])
async def test_evidence_is_cut_but_no_answer_or_warning_and_no_account_points_at_nothing(client, queries, people):
    text = f"sort Person = {{{', '.join(f'p{n}' for n in range(people))}}}\n{BIRDS.replace('f1: Wren', 'f1: not Wren')}"
    text += "".join(f"pred P{n}(Person)\nfact P{n}(p0)\n" for n in range(12))
    text += "".join(f"query q{n}: P{n % 12}(p{int(n < 12)})\n" for n in range(queries))
    shown, data = await call(client, "solve", text=text)
    expected = {"q": "unknown"} | {f"q{n}": "unknown" if n < 12 else "true" for n in range(queries)}
    assert answers(data) == expected and all(f"{name}: {answer}" in shown for name, answer in expected.items())
    assert data["truncated"] and "english-mismatch" in codes(data) and "english-mismatch" in shown
    for result in (each for each in data["results"] if each["account"]):
        attempts = [attempt for ruling in result["evidence"] for attempt in ruling["attempts"]]
        points = [point for section in result["account"]["sections"] for point in section["points"]]
        assert all(point["attempt"] is None or point["attempt"] < len(attempts) for point in points)


async def test_a_large_plan_or_solution_keeps_its_verdict():
    plans = [{"name": f"p{n}", "state": "fails", "steps": ["x" * MAX_STRUCTURED]} for n in range(3)]
    _, data = bounded(ToolReply("", "", {"plans": plans, "solution": {"answer": "unique", "account": plans[0]}}))
    assert [each["state"] for each in data["plans"]] == ["fails"] * 3 and data["solution"]["answer"] == "unique"
    assert len(json.dumps(data)) < MAX_STRUCTURED and plans[0]["steps"]


async def test_a_large_comparison_keeps_each_question_that_changed():
    questions = [{"name": f"q{n}", "old": "1", "new": "2", "case": {"facts": ["x" * 9000]}} for n in range(20)]
    _, data = bounded(ToolReply("", "", {"verdict": "different", "questions": questions}))
    assert [each["new"] for each in data["questions"]] == ["2"] * 20 and len(json.dumps(data)) < MAX_STRUCTURED + SLACK


async def test_cutting_keeps_errors_and_never_half_a_file():
    diagnostics = [{"severity": "hint", "message": "x" * 100}] * 2000 + [{"severity": "error"}]
    data = bounded(ToolReply("", "", {"diagnostics": diagnostics, "text": "y" * MAX_STRUCTURED}))[1]
    assert (data["diagnostics"][0], data["text"]) == ({"severity": "error"}, None)
    assert data["truncated"] == [f"`diagnostics` has {len(data['diagnostics'])} of 2,001.", "`text` is left out."]


async def test_a_long_text_is_cut_between_lines():
    *kept, _, remark = bounded(ToolReply("", "q: 1234567\n" * MAX_READABLE, {}))[0].split("\n")
    assert set(kept) == {"q: 1234567"} and remark.startswith("Truncated")


async def test_cancelled_calls_free_their_solvers(client):
    calls = [asyncio.create_task(call(client, "solve", text=HARD, timeout=600)) for _ in range(3)]
    assert not (await asyncio.wait(calls, timeout=1))[0]
    for each in calls:
        each.cancel()
    _, data = await asyncio.wait_for(call(client, "solve", text=BIRDS), 40)
    assert answers(data) == {"q": "true"}


async def test_a_call_that_runs_out_of_time_keeps_its_answers_and_leaves_the_rest_undecided(tmp_path):
    async with connected(tmp_path, "--call-timeout", "4") as client:
        # On a busy machine, starting the solver may take a whole call's time.
        for _ in range(3):
            await client.call_tool("solve", {"text": BIRDS})
        text, data = await call(client, "solve", text=f"{HARD}query late: b1 < 18", timeout=600)
    assert answers(data) == {"easy": "true", "hard": "undecided", "late": "undecided"}
    assert text.startswith("The call's time, 4 s, ran out.") and text.startswith(data["truncated"][0])


async def test_an_older_client_is_served_with_no_file_written_and_no_model_called(tmp_path):
    (work := tmp_path / "work").mkdir()
    (file := work / "birds.logic").write_text(text := f"{BIRDS}{PLAN.replace(' after s1', '')}::: Pip is rather shy.\n")
    (work / "logic.toml").write_text("cache = true")
    with ScriptedEndpoint("S1: Wren(pip)") as endpoint:
        env = dict.fromkeys(("HOME", "USERPROFILE", "LOGIC_CACHE_DIR"), str(tmp_path)) | {"LOGIC_CACHE": "true"}
        env |= {"LOGIC_MODEL": "scripted", "LOGIC_BASE_URL": endpoint.url}
        async with connected(tmp_path, "--folder", "~/work", env=env, mode="legacy") as client:
            for tool in ("solve", "check", "plan", "read_back"):
                assert "untranslated" in codes((await call(client, tool, path="birds.logic"))[1])
    assert sorted(each.name for each in tmp_path.rglob("*")) == ["birds.logic", "logic.toml", "work"]
    assert (file.read_text(), endpoint.requests) == (text, [])


async def test_the_server_ends_with_its_input_once_it_has_replied_and_prints_only_the_protocol(tmp_path):
    (tmp_path / "logic.toml").write_text('model = "draws a warning"')
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 3, "method": "tools/call", "params": {"name": "solve", "arguments": {"text": HARD, "timeout": 600}}},
        {"method": "notifications/cancelled", "params": {"requestId": 3}},
        {"id": 2, "method": "tools/call", "params": {"name": "solve", "arguments": {"text": BIRDS}}},
    ]
    lines = "\n".join(json.dumps({"jsonrpc": "2.0", **each}) for each in messages)
    done = run("python", "-m", "logiclang", "mcp", input=lines, cwd=tmp_path)
    replies = {reply["id"]: reply for reply in map(json.loads, done.stdout.splitlines())}
    assert answers(replies[2]["result"]["structuredContent"]) == {"q": "true"} and "result" not in replies.get(3, {})
    assert done.returncode == 0 and "`model` is ignored" in done.stderr


async def test_only_serving_loads_the_package():
    code = "import sys, logiclang.cli.main, logiclang.cli.check_command, logiclang.cli.mcp_command; print(*sys.modules)"
    assert not {"mcp", "pydantic"} & set(run("python", "-c", code, check=True).stdout.split())
