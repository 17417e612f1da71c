import json
import multiprocessing
import os
import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest

import logiclang
from scripted_endpoint import ScriptedEndpoint
from support import ROOT


def test_every_public_name_is_in_the_manual():
    page = (ROOT / "docs/reference/api.md").read_text(encoding="utf-8")
    assert [name for name in logiclang.__all__ if not re.search(rf"`{name}\b", page)] == []
    assert set(dir(logiclang)) == set(logiclang.__all__)


def test_the_api_is_loaded_on_first_use():
    program = "import logiclang, sys; print('logiclang.api' in sys.modules, logiclang.Report.__name__)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["False", "Report"]
    assert not hasattr(logiclang, "check_everything")


def test_answers_come_with_their_premises():
    report = logiclang.check_text("pred P\nfact f: P\nquery q: P\n  expect false")
    (result,) = report.results
    assert (report.ok, report.answers, result.expected, result.premises) == (False, {"q": "true"}, "false", ("f",))
    assert "`P` follows from" in result.explanation
    assert [(each.code, each.line, each.column) for each in report.diagnostics] == [("expectation", 4, 10)]


def test_paths_follow_the_current_folder(tmp_path, monkeypatch):
    assert logiclang.check_file("gone.logic").diagnostics[0].code == "unreadable"
    (tmp_path / "base.logic").write_text("pred P\nfact P")
    monkeypatch.chdir(tmp_path)
    assert logiclang.check_file("base.logic").ok
    assert logiclang.check_text('include "base.logic"\nquery q: P').answers == {"q": "true"}


def test_calls_from_several_threads_do_not_mix():
    with ThreadPoolExecutor(2) as threads:
        reports = threads.map(logiclang.check_text, [f"query q: {number} < 3" for number in range(6)])
    assert [report.answers["q"] for report in reports] == ["true"] * 3 + ["false"] * 3


def test_a_bad_timeout_is_refused():
    with pytest.raises(ValueError, match="timeout"):
        logiclang.check_text("", timeout=0)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
def test_a_forked_child_and_its_parent_do_not_share_a_worker():
    assert is_small(0) == "true"
    with multiprocessing.get_context("fork").Pool(1) as children:
        theirs = children.map_async(is_small, range(3, 23))
        ours = [is_small(0) for _ in range(20)]
        assert (ours, theirs.get(timeout=120)) == (["true"] * 20, ["false"] * 20)
    assert is_small(0) == "true"


def is_small(number):
    return logiclang.check_text(f"query q: {number} < 3").answers["q"]


def test_many_texts_come_back_in_order_whatever_is_wrong_with_one(tmp_path):
    reports = logiclang.check_texts((f"query q: {each} < 3" for each in (1, "(", 5)), jobs=2)
    assert [report.answers for report in reports] == [{"q": "true"}, {}, {"q": "false"}]
    assert logiclang.check_texts([]) == []
    (tmp_path / "a.logic").write_text("query q: true")
    assert [each.ok for each in logiclang.check_files([tmp_path / "a.logic", tmp_path / "b.logic"])] == [True, False]


def test_the_proof_of_a_choice_is_that_of_its_answer():
    text = "pred P\npred Q\npred R\nfact f: P and not Q\nchoice c\n  A: Q\n  B: P\n  C: R\n"
    (result,) = logiclang.check_text(text, proofs=True).results
    assert result.verdicts == {"A": "false", "B": "true", "C": "unknown"}
    assert (result.proof.subject, result.proof.goal, result.proof.premises) == ("B", "P", ("f",))
    assert [proof.goal for proof in result.proofs] == ["not Q", "P"]
    refuted = {each.refutes: each.value_of("R") for each in result.situations if each.subject == "C"}
    assert refuted == {"R": False, "not R": True}


def test_a_proof_of_a_part_is_not_the_proof_of_the_answer():
    text = "sort S = {a, b}\npred P(S)\nfact forall x: S. P(x)\nquery w: which x: S. P(x)"
    (result,) = logiclang.check_text(text, proofs=True).results
    assert (result.proof, [proof.subject for proof in result.proofs]) == (None, ["a", "b"])


def test_a_conflict_and_an_open_value_have_their_evidence():
    (result,) = logiclang.check_text("pred P\nfact P\nfact not P\nquery q: P", proofs=True).results
    assert result.proof.goal == "false"
    (result,) = logiclang.check_text("sort N = 1..2\nconst n: N\nquery q: value n").results
    assert {each.value: each.value_of("n") for each in result.situations} == {"1": 1, "2": 2}


def test_a_report_can_be_hashed_pickled_and_made_json():
    report = logiclang.check_text("pred P\npred Q\nfact P\nquery p: P\nquery q: Q", proofs=True)
    assert {pickle.loads(pickle.dumps(report))} == {report}
    assert json.loads(json.dumps(asdict(report)))["results"][0]["proof"]["goal"] == "P"


def test_a_closed_predicate_has_its_reason():
    text = "pred Paid\nclosed pred Admitted\nfact f: not Paid\nrule r: Paid -> Admitted\nquery q: Admitted"
    (reason,) = logiclang.check_text(text, proofs=True).results[0].reasons
    assert (reason.subject, reason.holds) == ("Admitted", False)
    assert [(rule.premise, rule.state, rule.because) for rule in reason.rules] == [("r", "fails", "Paid")]


def test_a_notebook_shows_the_report_and_the_users_text_stays_text():
    sly = "<img src=x>"
    text = f"""
pred `{sly}` ::: {sly}
pred Q
assume `a{sly}`: `{sly}` ::: {sly} holds.
query `q{sly}`: `{sly}` ::: Does {sly} hold?
  expect false
choice c ::: {sly}
  `A{sly}`: Q ::: {sly}
  B: not Q
plan `p{sly}` for `q{sly}`
  `s{sly}`: `{sly}` by `a{sly}`
"""
    report = logiclang.check_text(text, path=sly, proofs=True)
    html = report._repr_html_()
    assert "<img" not in html
    assert all(
        each in html for each in ("q&lt;img src=x&gt;: <b>true</b>", "expected false", "for granted", "plan p&lt;")
    )
    assert pickle.loads(pickle.dumps(report))._repr_html_() == html


def test_a_notebook_shows_errors_and_only_so_many():
    html = logiclang.check_text("".join(f"fact P{number}\n" for number in range(60)))._repr_html_()
    assert "60 errors" in html and "and 10 more" in html
    assert "unreadable" in logiclang.check_file("gone.logic")._repr_html_()


def test_english_is_translated_among_statements_and_a_slip_is_not_taken_for_english():
    done = logiclang.translate_text("\ufeff# Otters\r\n::: Pip is an otter.\r\nquery q ::: Pip is an otter.\r\n")
    assert (done.translated, logiclang.check_text(done.text).answers) == (2, {"q": "true"})
    done = logiclang.translate_text("pred P\nfact f: P(\n")
    assert (done.ok, done.text, done.failure) == (False, "pred P\nfact f: P(\n", "Line 2 does not parse.")


def test_an_endpoint_translates_and_keeps_its_key_to_itself():
    with ScriptedEndpoint("pred Rain ::: it rains\nS1: Rain") as server:
        model = logiclang.Endpoint("m", server.url, "secret-key", cache=False)
        done = logiclang.translate_text("It rains, as it were.", model=model, assumptions=False)
    assert (done.ok, done.translated) == (True, 1)
    assert "secret-key" not in repr(model)


def test_a_model_in_the_environment_is_not_used_unasked(monkeypatch):
    with ScriptedEndpoint() as server:
        monkeypatch.setenv("LOGIC_MODEL", "m")
        monkeypatch.setenv("LOGIC_BASE_URL", server.url)
        assert logiclang.translate_text("Pip is an otter.").ok
        assert server.prompts == []


def test_a_function_that_gives_nothing_is_a_failure_and_the_grammar_steps_in():
    done = logiclang.translate_text("Pip is an otter.", model=lambda _: "")
    assert (done.ok, done.translated) == (False, 1)
    assert "grammar" in done.failure


def test_what_gets_no_plan_is_declined():
    done = logiclang.plan_text("pred P\nquery q: P\n")
    assert (done.text, done.plans) == ("pred P\nquery q: P\n", ())
    assert "`unknown`" in done.declined[0]
    done = logiclang.replan_text("query q: P\n")
    assert (done.ok, done.text) == (False, "query q: P\n")
    assert "Line 1" in done.declined[0]


def test_a_function_writes_a_plan():
    done = logiclang.plan_text("pred P\nfact f: P\nquery q: P\n", model=lambda _: "s1: P by f\nanswer: true")
    assert [(step.label, step.state) for step in done.plans[0].steps] == [("s1", "holds")]


def test_a_run_with_a_function_is_resumed_only_under_its_name(tmp_path):
    records = [{"context": "Pip swims.", "question": f"{name} swims.", "answer": "true"} for name in ("Pip", "Bo")]

    def run(model, name="first"):
        return logiclang.evaluate(records, method="direct", model=model, model_name=name, out=tmp_path / "rows.jsonl")

    broken = run(lambda messages: "Answer: A" if "Bo" not in messages[-1]["content"] else 1 / 0)
    assert (broken.is_complete, [row.failure for row in broken.rows]) == (False, [None, "crash"])
    assert [row.answer for row in run(lambda _: "Answer: C").rows] == ["A", "C"]
    with pytest.raises(logiclang.LogicError, match="another run"):
        run(lambda _: "Answer: B", "second")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: logiclang.check_texts("query q: true"), TypeError, "check_text"),
        (lambda: logiclang.check_texts([], jobs=0), ValueError, "jobs"),
        (lambda: logiclang.translate_text("It rains.", review=True), ValueError, "need a model"),
        (lambda: logiclang.translate_text("It rains.", model="m"), TypeError, "Endpoint"),
        (lambda: logiclang.translate_text("It rains.", model=lambda _: None), TypeError, "as a str"),
        (lambda: logiclang.export_text("fact P", "tptp"), logiclang.LogicError, "Line 1"),
        (lambda: logiclang.export_text("", "prolog"), ValueError, "tptp"),
        (lambda: logiclang.import_file("gone.json"), logiclang.LogicError, "gone.json"),
        (lambda: logiclang.import_text("[]", semantics="modal"), ValueError, "classical"),
        (lambda: logiclang.evaluate([], bakup="cot"), TypeError, "bakup"),
        (lambda: logiclang.evaluate([], model=str, out="rows.jsonl"), ValueError, "model_name"),
        (lambda: logiclang.evaluate([{"question": "It rains."}], method="cot"), ValueError, "needs a model"),
    ],
)
def test_a_call_that_cannot_work_says_why(call, error, message):
    with pytest.raises(error, match=message):
        call()
