"""Cases that are told in English, through `logic run` and the API."""

import json

import pytest

import logiclang
from scripted_endpoint import ScriptedEndpoint, Status
from support import run

POLICY = """\
closed sort Bag  ::: every bag that is handed in
sort Zone = {local, abroad}
const zone: Zone  ::: where it goes
const price: Real
func weight(Bag): Real  ::: the weight of {1} in kg
pred Member  ::: the sender is a member
default not Member
rule usual: price = (if zone = local then 1 else 3) * sum(b: Bag. weight(b))  ::: A secret rule.
rule members overrides usual: Member -> price = 0
query price: value price
"""
ANN = {"zone": "abroad", "bags": [{"weight": 2.5}, {"weight": 1}]}
BO = {"zone": "local", "Member": True, "bags": [{"weight": 4}]}


def line(case, inputs, *unplaced):
    return json.dumps({"case": case, "inputs": inputs, "unplaced": unplaced}) + "\n"


@pytest.fixture
def ran(tmp_path):
    (tmp_path / "post.logic").write_text(POLICY)

    def ran(table, *replies, flags=()):
        (tmp_path / "cases.txt").write_text(table)
        with ScriptedEndpoint(*replies) as server:
            flags = *server.flags, "--no-cache", *flags
            return run("logic", "run", "post.logic", "--cases", "cases.txt", *flags, cwd=tmp_path), server

    return ran


@pytest.mark.parametrize("saved", ["saved.csv", "saved.jsonl"])
def test_what_was_read_is_shown_and_can_be_saved(ran, tmp_path, saved):
    table = 'id,Text,price\nann,"Ann sends two bags abroad, one with a cat.",10.5\nbo,Bo is a member.,\n'
    reply = f"```json\n{line('C1', ANN, 'one with a cat')}{line('C2', BO)}```"
    done, server = ran(table, reply, flags=("--save-cases", saved))
    assert "Read as: zone abroad, bags [weight 2.5; weight 1]\n    Not placed, so the answers do not use" in done.stdout
    assert (done.returncode, len(server.requests)) == (0, 1) and "1 of 1 expectation met" in done.stdout
    assert "every bag that is handed in" in server.prompts[0]
    assert not any(words in server.prompts[0] for words in ("price", "secret", "10.5"))
    again = run("logic", "run", "post.logic", "--cases", saved, "--format", "csv", cwd=tmp_path)
    assert again.stdout.split() == ["id,price", "ann,10.5", "bo,0"]
    done, server = ran(table, reply, flags=("--save-cases", saved))
    assert (done.returncode, server.requests) == (2, []) and "is there already" in done.stderr


@pytest.mark.parametrize(
    ("inputs", "told"),
    [
        ({"price": 0}, "`price` is no input"),
        ({"given price": 0}, "`given price` is no input"),
        ({"weight": 3}, "`weight` is no input"),
        ({"zone": "moon"}, "`moon`"),
        ({"bags": 2}, "names a list"),
    ],
)
def test_a_faulty_reading_goes_back_once_and_is_then_not_answered(ran, inputs, told):
    table = '{"text": "One."}\n\n{"text": "Two."}\n'
    done, server = ran(table, line("C1", ANN) + line("C2", inputs), line("C2", inputs), flags=("--format", "json"))
    first, second = json.loads(done.stdout)["cases"]
    assert told in server.prompts[1] and "C1" not in server.prompts[1] and done.returncode == 1
    assert (first["read"], first["results"][0]["answer"]) == (ANN, "10.5")
    assert (second["results"], second["errors"][0]["line"]) == ([], 3) and told in second["errors"][0]["message"]


def test_a_cell_wins_over_the_text_and_strict_fails_on_what_was_not_placed(ran):
    done, _ = ran("text,Zone\nAnn sends bags.,local\n", line("C1", ANN, "in a hurry"), flags=("--strict",))
    assert done.stdout.splitlines()[1].split() == ["1", "3.5"] and done.returncode == 1


def test_a_value_that_a_cell_overrules_is_not_shown_as_read(ran):
    table = "text,Zone\nAnn sends bags.,local\nAnn sends bags.,Abroad\n"
    done, _ = ran(table, line("C1", ANN), flags=("--strict", "--format", "json"))
    overruled, agreed = json.loads(done.stdout)["cases"]
    assert (list(overruled["read"]), overruled["unplaced"]) == (["bags"], ["zone abroad, where a cell differs"])
    assert (agreed["read"], agreed["unplaced"], done.returncode) == (ANN, [], 1)


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("text,text\nAnn sends a bag.,It goes abroad.\n", "2 columns have the heading `text`"),
        ("text,Member,Member\nAnn sends a bag.,yes,\n", "2 columns have the heading `Member`"),
        ("id,text,,\nann,Ann sends a bag.,abroad,\n", "2 columns have no heading"),
        ("id,text,weight\nann,Ann sends bags.,2\nann,,3\n", "cannot have lists"),
    ],
)
def test_no_column_beside_the_text_is_lost(ran, table, cause):
    done, server = ran(table)
    assert (done.returncode, server.requests) == (1, []) and cause in done.stderr


def test_a_number_beside_the_text_is_read_as_in_any_table_with_its_delimiter(ran):
    done, _ = ran("id;text;price\nann;Ann sends bags.;1.500\n", line("C1", ANN))
    assert "may set off thousands or decimals" in done.stdout


def test_many_cases_go_several_to_a_request_and_each_text_once(ran):
    def reply(prompt):
        cases = (each.partition(": ") for each in prompt.partition("The cases:\n")[2].splitlines())
        return "".join(line(name, {"zone": "local", "bags": [{"weight": text.strip('"')}]}) for name, _, text in cases)

    done, server = ran("text\n" + "".join(f"{n % 40}\n" for n in range(80)), reply, flags=("--format", "csv"))
    assert [row.split(",")[1] for row in done.stdout.split()[1:]] == [str(n % 40) for n in range(80)]
    assert len(server.requests) == 3


def test_nothing_is_asked_for_a_table_that_cannot_run_and_nothing_answered_without_the_model(ran, tmp_path):
    done, server = ran("text,colour\nAnn sends bags.,red\n", "")
    assert (done.returncode, server.requests) == (1, []) and "`colour`" in done.stderr
    done, _ = ran("text\nAnn sends bags.\n", Status(401))
    assert (done.returncode, done.stdout) == (1, "") and "401" in done.stderr
    assert "only a language model" in run("logic", "run", "post.logic", "--cases", "cases.txt", cwd=tmp_path).stderr


def test_the_api():
    (case,) = logiclang.run_text(POLICY, [{"text": "Ann sends bags."}], model=lambda _: line("C1", ANN, "a cat"))
    assert (case.answers, case.read, case.unplaced) == ({"price": "10.5"}, ANN, ("a cat",))
