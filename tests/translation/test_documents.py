"""Long texts, and statements that do not pair off with sentences."""

import json
import re
import shutil
import signal
import subprocess
import tomllib
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest

from logic_engine.runtime.errors import LogicError
from scripted_endpoint import HANG, ScriptedEndpoint, Status, cut_off
from support import BIN, ROOT, answers, checked, codes, needs_posix, run, solved

COUNTS = "## Counts\n# The answer is 7.\n" + "".join(f"::: Count {n}, roughly.\n" for n in range(130))


def counts(start, stop):
    return "".join(f"S{n + 1}: Near({n})\n" for n in range(start, stop))


def test_a_long_text_is_one_conversation_that_starts_with_all_of_it(translated):
    slip = counts(0, 59) + "S60: Near(59, 59)"
    replies = "pred Near(Int)", slip, counts(59, 120), counts(120, 130)
    text, result, server = translated(COUNTS, *replies, heeds_warnings=False, offers_missing=False)
    first, second, third, _ = server.prompts
    assert "# Counts\nS1 (premise): Count 0" in first and "S130 (premise)" in first and "The answer" not in first
    assert "S1 to S60" in second and "S61 to S120" in third and "- S60: " in third
    sent = [request["messages"] for request in server.requests]
    assert all(later[: len(earlier)] == earlier for earlier, later in pairwise(sent))
    assert (result.translated, result.failure) == (130, "") and "fact p60: Near(59)  ::: Count 59," in text


def test_a_failure_keeps_the_sections_before_it_and_the_next_run_sees_them(translated):
    text, result, _ = translated(COUNTS, "pred Near(Int)", counts(0, 60), Status(401), translator="auto")
    assert (result.translated, len(result.of_kind("declined")), result.by_fallback) == (60, 70, 0)
    assert "401" in result.failure
    server = translated(text, Status(401))[2]
    assert "fact p1: Near(0)  ::: Count 0" in server.prompts[0] and "S1 (premise): Count 60" in server.prompts[0]


def test_a_section_whose_reply_is_cut_off_is_asked_for_in_halves(translated):
    replies = "pred Near(Int)", cut_off("S1: Near("), counts(0, 30), counts(30, 60), counts(60, 120), counts(120, 130)
    _, result, server = translated(COUNTS, *replies, heeds_warnings=False, offers_missing=False)
    assert "S1 to S30," in server.prompts[2] and "S31 to S60," in server.prompts[3]
    assert (result.translated, result.failure, len(server.requests[2]["messages"])) == (130, "", 4)


@needs_posix
def test_ctrl_c_keeps_the_sections_before_it(tmp_path):
    (tmp_path / "counts.md").write_text("# Counts\n\n" + " ".join(f"Count {n}, roughly." for n in range(130)))
    with ScriptedEndpoint("pred Near(Int)", counts(0, 60), HANG) as server:
        command = [BIN / "logic", "translate", "counts.md", *server.flags]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=tmp_path) as process:
            assert server.is_hanging.wait(120)
            process.send_signal(signal.SIGINT)
            said = process.communicate(timeout=60)[1]
    assert process.returncode == 130 and "counts.logic has what was translated so far" in said
    assert "Near(59)  ::: Count 59, roughly.\n::: Count 60," in (tmp_path / "counts.logic").read_text()


def test_a_text_past_the_limit_is_refused_before_any_request(translated, tmp_path):
    with pytest.raises(LogicError, match="at most 100,000"):
        translated("::: Every wren in the wood sings at dawn, and so on and so forth.\n" * 1700, "")
    (tmp_path / "long.md").write_text("Every wren in the wood sings at dawn, and so on and so forth.\n" * 1700)
    with ScriptedEndpoint("") as server:
        done = run("logic", "translate", "long.md", *server.flags, cwd=tmp_path)
    assert (done.returncode, server.requests) == (1, []) and not (tmp_path / "long.logic").exists()
    assert done.stderr.startswith("long.md: There are 102,000 characters")


GAME = """\
::: Rule 1: Whoever, so to speak, hides wins.
::: Rule 7: Whoever, so to speak, shouts does not win.
::: Rule 1 is preferred over rule 7.
::: Pip, they say, hides and shouts.
query q ::: Pip, they say, wins.
"""
NAMES = "const pip: Thing\npred Hides(Thing)\npred Shouts(Thing)\npred Wins(Thing)\n"
RULES = "S1: forall x. Hides(x) -> Wins(x)\nS2: forall x. Shouts(x) -> not Wins(x)\n"
REST = "S4: Hides(pip) and Shouts(pip)\nS5: Wins(pip)\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_preference_stays_beside_the_exception_that_it_gave(translated, line_end):
    text, result, _ = translated(GAME.replace("\n", line_end), f"{NAMES}{RULES}S3: S1 overrides S2\n{REST}")
    rule = "rule rule1 overrides rule7: forall x. Hides(x) -> Wins(x)  ::: Rule 1: Whoever, so to speak, hides wins.\n"
    assert f"{rule}  ::: Rule 1 is preferred over rule 7.\nrule rule7: ".replace("\n", line_end) in text
    assert (answers(text), result.translated, result.findings, text.count("preferred")) == ({"q": "true"}, 5, (), 1)


def test_a_preference_may_rank_rules_that_were_translated_earlier(translated):
    text = translated(GAME, f"{NAMES}{RULES}S3: skip\n{REST}", rounds=0)[0]
    text, result, _ = translated(text, "S1: rule1 overrides rule7")
    assert "rule rule1 overrides rule7: " in text and "wins.\n  ::: Rule 1 is preferred" in text
    assert (answers(text), result.failure) == ({"q": "true"}, "")


@pytest.mark.parametrize("ranking", ["S9 overrides S2", "S1 overrides S4", "S5 overrides S2"])
def test_a_preference_that_cannot_stand_stays_english(translated, ranking):
    text, result, _ = translated(GAME, f"{NAMES}{RULES}S3: {ranking}\n{REST}", rounds=0)
    assert "\n::: Rule 1 is preferred" in text and not checked(text).has_static_error and result.failure


FEES = """\
::: The fee, as a rule, is 9, but members pay 4.
::: A surcharge applies at night.
::: It comes to 2.
"""
PRICED = """\
const fee, surcharge: Int
pred Member ::: the guest is a member
pred Night ::: it is night
query total: value fee + surcharge ::: What does the guest pay?
S1a: fee = 9
S1b: Member -> fee = 4
S1b: overrides S1a
S2, S3: Night -> surcharge = 2
assume default A1: not Member
"""


def test_a_sentence_may_give_two_statements_and_two_sentences_one(translated):
    text, result, server = translated(FEES, PRICED + "assume default A2: surcharge = 0")
    assert "fact p1a: fee = 9  ::: The fee, as a rule" in text
    assert "rule p1b overrides p1a: Member -> fee = 4  ::: The fee, as a rule" in text
    assert "surcharge = 2  ::: A surcharge applies at night.\n  ::: It comes to 2.\nassume default a1:" in text
    assert (result.translated, result.findings, len(server.requests)) == (3, (), 1)
    case = text + "  given Night\n"
    assert (answers(case), codes(solved(case))) == ({"total": "11"}, ["assumption"])


def test_a_revision_of_one_statement_keeps_the_sentence_s_others(translated):
    slip = PRICED.replace("S1b: Member -> fee = 4", "S1b: Member -> fee = ") + "assume default surcharge = 0"
    text, result, _ = translated(FEES, slip, "S1b: Member -> fee = 4\nS1b: overrides S1a")
    assert "fact p1a: fee = 9" in text and "rule p1b overrides p1a" in text and not result.failure


def test_a_sentence_stays_english_if_the_statement_that_cites_it_is_refused(translated):
    text, result, _ = translated(FEES, PRICED.replace("Night -> s", "Day -> s"), rounds=0)
    assert "\n::: A surcharge applies at night.\n::: It comes to 2.\n" in text and result.translated == 1


def test_a_gap_goes_back_to_the_model(translated):
    _, result, server = translated(FEES, PRICED, "assume default A2: surcharge = 0")
    assert "- S2: In some cases no rule gives `surcharge` a value." in server.prompts[1]
    assert (result.findings, len(server.requests)) == ((), 2)


POSTAGE = """\
::: | Zone | Price |
  ::: | Local | 3 |
  ::: | Abroad | 9 |
::: A letter that goes abroad costs 8.
"""
TABLED = """\
sort Zone = {local, abroad}
const zone: Zone
const price: Int
query price: value price
S1: table
| zone || price |
|---||---|
| local || 3 | ::: S1.1
| abroad || 9 | ::: S1.2
S2: zone = abroad -> price = 8
"""


def test_a_conflict_in_the_source_stays_in_the_file_with_both_passages(translated):
    text, result, server = translated(POSTAGE, TABLED, "No change.")
    assert "table p1  ::: | Zone | Price |\n  | zone " in text and "9     |  ::: | Abroad | 9 |\n" in text
    assert "`S1 row 2` and `S2` give `price` different values" in server.prompts[1]
    (note,) = result.findings
    for said in (note.message, text.partition("# Finding: ")[2]):
        assert "“| Abroad | 9 |”" in said and "“A letter that goes abroad costs 8.”" in said and "zone = abroad" in said


@pytest.mark.parametrize(
    ("revision", "count"), [("S2: overrides S1", 1), ("S2: background", 1), ("S2: zone = abroad -> price = 9", 0)]
)
def test_a_conflict_that_the_model_overrules_is_still_reported(translated, revision, count):
    text, result, _ = translated(POSTAGE, TABLED, revision, "No change.")
    assert text.count("The model has chosen") == sum("has chosen" in each.message for each in result.findings) == count


def test_a_review_takes_in_the_rows_of_a_table(translated):
    text = translated(POSTAGE, TABLED, "No change.")[0]
    server = translated(text, "S1: same\nS2: same\nS3: same", "Q1: unknown", review=True)[2]
    assert "sentence: | Abroad | 9 | (a line under: | Zone | Price |)" in server.prompts[0]


def test_a_recorded_document_and_its_cases(tmp_path):
    recorded = tomllib.loads(Path(__file__).with_name("courier.toml").read_text(encoding="utf-8"))
    shutil.copy(ROOT / "examples" / "courier.md", tmp_path)
    (tmp_path / "stories.jsonl").write_text("".join(f"{json.dumps(each)}\n" for each in recorded["cases"]))
    with ScriptedEndpoint(*(each["reply"] for each in recorded["requests"])) as server:
        made = run("logic", "translate", "courier.md", *server.flags, cwd=tmp_path)
        arguments = "courier.logic", "--cases", "stories.jsonl", "--format", "json", *server.flags
        ran = run("logic", "run", *arguments, cwd=tmp_path)
    asked = zip(recorded["requests"], server.prompts, strict=True)
    assert [each["asks"] for each, prompt in asked if each["asks"] not in prompt] == []
    (note,) = [line for line in made.stderr.splitlines() if ": note: " in line]
    assert made.returncode == 0 and "costs 2% of its declared value.”" in note and "costs a flat €12.”" in note
    source, text = ((tmp_path / f"courier.{ending}").read_text(encoding="utf-8") for ending in ("md", "logic"))
    assert not Counter(re.findall(r"\w+", source)) - Counter(re.findall(r"\w+", text))
    assert [[each["passed"] for each in case["results"]] for case in json.loads(ran.stdout)["cases"]] == [
        [True] * 2
    ] * 5
