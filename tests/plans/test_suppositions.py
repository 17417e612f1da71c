"""Conditional proof, proof by contradiction and proof by cases; and plans for a choice."""

import random
from dataclasses import replace
from itertools import product

import pytest

from logic_checker.formulas import negation, show
from logic_engine.evidence.traces import trace_json, trace_lines
from logic_engine.plans.by_model import problem_text
from logic_engine.plans.diagnosis import trace_of
from logic_engine.plans.reasoner import Reasoner
from logic_engine.plans.repair import repaired
from logic_engine.plans.replies import read_changes, read_plan
from logic_engine.plans.revisions import empty_plan, write_plan
from logic_engine.plans.running import Run
from logic_engine.runtime.budget import Budget
from logic_grammar.formatter import format_text
from logic_grammar.text import apply_edits
from logic_server.features.completion import completions
from logic_server.features.references import rename
from support import checked, codes, solved

THEORY = """\
pred Rain
pred Hose
pred Wet
pred Slippery
pred Open
rule r1: Rain -> Wet
rule r2: Wet -> Slippery
rule r3: Hose -> Wet
rule r4: Slippery -> not Open
"""
CONDITIONAL = ("suppose s1: Rain", "s2: Wet by r1 after s1", "s3: Slippery by r2 after s2")
DISCHARGE = "s4: Rain -> Slippery after s3 discharges s1"
RACE = """\
sort Place = 1..3
const ana, ben, cy: Place
fact places: distinct(ana, ben, cy)
fact c1: abs(ana - ben) = 1
"""


def text_of(query, *steps, more=""):
    return f"{THEORY}{more}\nquery q: {query}\n\nplan p for q\n" + "".join(f"  {step}\n" for step in steps)


def states(report):
    return [step.state for step in report.traces[0].steps]


def reasoner_for(theory):
    return Reasoner(theory, "q", 60, Budget.of(600))


@pytest.mark.parametrize(
    "text",
    [
        text_of("Rain -> Slippery", *CONDITIONAL, DISCHARGE),
        text_of(
            "not Rain", *CONDITIONAL, "s4: not Open by r4 after s3", "s5: false by f after s4",
            "s6: not Rain after s5 discharges s1", more="fact f: Open",
        ),
        text_of(
            "Wet", "suppose a: Rain", "a2: Wet by r1 after a", "suppose b: Hose", "b2: Wet by r3 after b",
            "end: Wet by f after a2, b2 discharges a, b", more="fact f: Rain or Hose",
        ),
        text_of(
            "Open -> not Rain", "suppose o: Open", "suppose s1: Rain after o", *CONDITIONAL[1:],
            "s4: false by r4 after s3", "s5: not Rain after s4 discharges s1",
            "s6: Open -> not Rain after s5 discharges o",
        ),
    ],
    ids=["conditional", "contradiction", "cases", "nested"],
)  # fmt: skip
def test_a_sound_proof_holds_and_is_left_as_it_is(text, replanned):
    report = solved(text)
    assert (codes(report), report.traces[0].state, report.traces[0].answer) == ([], "holds", "true")
    assert format_text(text) == text and replanned(text) == (text, [])


def test_the_trace_says_what_each_step_is_under():
    (trace,) = solved(text_of("Rain -> Slippery", *CONDITIONAL, DISCHARGE)).traces
    assert [(step["supposition"], step["under"], step["discharges"]) for step in trace_json(trace)["steps"]] == [
        (True, [], []), (False, ["s1"], []), (False, ["s1"], []), (False, [], ["s1"]),
    ]  # fmt: skip
    assert {"    suppose s1: Rain  [holds]", "    s2: Wet  [holds, from r1, s1; under s1]"} < set(trace_lines(trace))


@pytest.mark.parametrize(
    "steps", [CONDITIONAL, ["suppose s1: Slippery"], ["suppose s1: false", "s2: Slippery after s1"]]
)
@pytest.mark.parametrize(("more", "state"), [("fact f: Hose", "premature-termination"), ("", "open")])
def test_what_is_only_supposed_settles_nothing(steps, more, state):
    (trace,) = solved(text_of("Slippery", *steps, more=more)).traces
    assert (trace.state, trace.answer) == (state, None) and "No step discharges the supposition `s1`." in trace.message


def test_a_forgotten_discharge_is_added_and_keeps_the_comment(replanned):
    text = text_of("Rain -> Slippery", *CONDITIONAL, "s4: Rain -> Slippery after s3  # done")
    mended = text.replace("after s3", "after s3 discharges s1")
    (diagnostic,) = solved(text).diagnostics
    assert diagnostic.code == "premature-termination" and apply_edits(text, diagnostic.fixes[0].edits) == mended
    assert replanned(text) == (mended, ["Discharge(s4, s1)"])


def test_a_block_that_is_never_closed_gets_its_last_step(replanned):
    text = text_of("Rain -> Slippery", *CONDITIONAL)
    assert replanned(text) == (f"{text}  {DISCHARGE}\n", ["AddStep(s4)"])


def test_a_conclusion_cannot_leave_its_supposition_behind(replanned):
    text = text_of("Rain -> Slippery", *CONDITIONAL, "s4: Slippery after s3 discharges s1")
    (diagnostic,) = solved(text).diagnostics
    assert diagnostic.code == "rule-misuse" and "`s3` shows it only under the supposition `s1`" in diagnostic.hint
    assert replanned(text) == (text_of("Rain -> Slippery", *CONDITIONAL, DISCHARGE), ["MendStep(s4)"])
    (later,) = solved(text_of("Rain -> Slippery", *CONDITIONAL, DISCHARGE, "s5: Wet after s2, s4")).traces
    assert later.steps[4].state == "rule-misuse" and "which is discharged" in later.steps[4].message


def test_a_step_cut_off_from_its_supposition_is_one_mistake(replanned):
    sound = text_of("Rain -> Slippery", *CONDITIONAL, DISCHARGE)
    text = sound.replace("r1 after s1", "r1")
    assert states(solved(text)) == ["holds", "missing-prerequisite", "blocked", "blocked"]
    assert replanned(text) == (sound, ["AddEdge(s1, s2)"])


def test_a_slip_is_found_although_everything_follows_from_a_refuted_supposition():
    steps = ("s4: Open by r4 after s3", "s5: false by f after s4", "s6: not Rain after s5 discharges s1")
    wrong = ("suppose s1: Rain", "s2: not Wet by r1 after s1", CONDITIONAL[2], *steps)
    report = solved(text_of("not Rain", *wrong, more="fact f: Open"))
    assert states(report)[1] == "rule-misuse" and "`Wet`" in report.traces[0].steps[1].message


def test_steps_under_an_untranslated_supposition_wait_for_it():
    report = solved(text_of("Rain -> Slippery", "suppose s1 ::: It rains.", *CONDITIONAL[1:], DISCHARGE))
    assert states(report) == ["untranslated", "blocked", "blocked", "blocked"] and report.traces[0].answer is None


@pytest.mark.parametrize(
    ("text", "code", "words"),
    [
        (text_of("Wet", "s1: Rain", "s2: Wet after s1 discharges s1"), "sort-mismatch", "an ordinary step"),
        (text_of("Wet", "s2: Wet discharges s9"), "undeclared-name", "`discharges` names steps"),
        (text_of("Wet", "s1: suppose Rain"), "syntax", "`suppose s1: formula`"),
        (text_of("Wet", "s1: suppose not Rain"), "syntax", "`suppose s1: formula`"),
        (text_of("Wet", "suppose s1: Rain by r1"), "syntax", "no `by`"),
        ("semantics rules\n" + text_of("Wet", "suppose s1: Rain"), "not-a-rule", "`given`"),
    ],
)
def test_static_mistakes(text, code, words):
    assert [(each.code, words in each.message + each.hint) for each in checked(text).diagnostics] == [(code, True)]


def test_the_two_words_are_still_names():
    text = (
        "pred suppose\npred discharges\nfact f: suppose and discharges\nquery q: discharges and suppose\n"
        "plan p for q\n  suppose: suppose by f\n  discharges: discharges by f\n"
        "  s3: discharges and\n    suppose\n    after suppose, discharges\n"
    )
    report = solved(text)
    assert codes(report) == [] and [step.label for step in report.traces[0].steps] == ["suppose", "discharges", "s3"]


def test_the_editor_completes_and_renames_them():
    def offered(*steps):
        text = text_of("Wet", *steps).removesuffix("\n")
        return [each.text for each in completions(checked(text), len(text))[1]]

    assert "suppose" in offered("s1: Wet by r1", "su") and "discharges" not in offered("s1: Wet by r1 ")
    assert "discharges" in offered(*CONDITIONAL, "s4: Wet after s3 ")
    assert offered(*CONDITIONAL, "s4: Wet after s3 discharges ") == ["s1"]
    text = text_of("Rain -> Slippery", *CONDITIONAL, DISCHARGE)
    (edits,) = rename(checked(text), text.rindex("s1"), "suppose").values()
    assert (renamed := apply_edits(text, edits)) == text.replace("s1", "suppose") and codes(solved(renamed)) == []


def test_a_model_may_suppose_and_discharge():
    file = checked(text_of("Rain -> Slippery"))
    lines = "s1: suppose Rain\ns2: Slippery by r1, r2\ns3: Rain -> Slippery discharges s2\nmatrix\n0 1 0\n0 0 1\n0 0 0"
    draft = read_plan(file, empty_plan(file, "q"), lines)
    reply = read_changes(file, draft.plan, "Discharge(s3, s2)\nDischarge(s3, s1)")
    assert len(draft.complaints) == len(reply.complaints) == 1
    assert trace_of(Run(reasoner_for(file.theory), reply.plan)).state == "holds"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("A: ana = 1\n  B: cy != 2", "The steps show that `q` is `B`."),
        ("A: possible(cy = 2)\n  B: possible(cy = 1)", "With the situations that `logic solve` prints, the steps"),
    ],
)
def test_a_choice_gets_a_plan(options, message, worker):
    file = checked(f"{RACE}choice q\n  {options}\n")
    text = apply_edits(file.source.text, write_plan(file, "q", worker, 60).edits)
    report = solved(text)
    assert "suppose s1: cy = 2" in text and "discharges s1" in text and "\n  B: " in problem_text(file, "q")
    assert (codes(report), report.traces[0].answer) == ([], "B") and report.traces[0].message.startswith(message)


def test_each_kind_of_damage_to_a_written_plan_is_found_and_repaired(worker):
    file = checked(f"{RACE}query q: cy != 2\n")
    plan, reasoner = write_plan(file, "q", worker, 60).plan, reasoner_for(file.theory)
    assert plan.steps[0].is_supposition and plan.steps[-1].discharges
    for index, step in enumerate(plan.steps):
        variants = [replace(step, **{part: ()}) for part in ("cites", "after", "discharges") if getattr(step, part)]
        for variant in variants + [replace(step, formula=negation(step.formula))] * (show(step.formula) != "false"):
            damaged = replace(plan, steps=(*plan.steps[:index], variant, *plan.steps[index + 1 :]))
            assert trace_of(Run(reasoner, damaged)).state in ("fails", "premature-termination"), variant
            run, _ = repaired(reasoner, damaged)
            assert trace_of(run).state == "holds" and not repaired(reasoner, run.plan)[1], variant


@pytest.mark.parametrize("seed", range(12))
def test_whatever_holds_in_a_random_plan_is_true_under_its_suppositions(seed):
    rng, atoms = random.Random(seed), ["Rain", "Wet", "Slippery", "Open"]
    meanings = {"false": "False"} | {each: each for atom in atoms for each in (atom, f"not {atom}")}
    meanings |= {f"{a} -> {b}": f"not {a} or {b}" for a, b in [("Rain", "Slippery"), ("Wet", "Rain")]}
    lines, supposed = [], []
    for number in range(1, 7):
        earlier = [f"s{at}" for at in range(1, number) if rng.random() < 0.7]
        after, formula = f" after {', '.join(earlier)}" * bool(earlier), rng.choice(list(meanings))
        if rng.random() < 0.35:
            lines.append(f"suppose s{number}: {formula}{after}")
            supposed.append(f"s{number}")
        else:
            ends = f" discharges {rng.choice(supposed)}" if supposed and rng.random() < 0.4 else ""
            lines.append(f"s{number}: {formula} by r1, r2, r4{after}{ends}")
    theory = checked(text_of("Rain -> Slippery", *lines)).theory
    run = Run(reasoner := reasoner_for(theory), theory.plans[0])
    steps = {step.label: step for step in trace_of(run).steps}
    worlds = [dict(zip(atoms, values, strict=True)) for values in product([False, True], repeat=4)]
    worlds = [w for w in worlds if w["Rain"] <= w["Wet"] <= w["Slippery"] <= (not w["Open"])]
    for step, world in product(steps.values(), worlds):
        *conditions, claim = (eval(meanings[steps[each].formula], {}, world) for each in (*step.under, step.label))
        assert claim or not all(conditions) or step.is_supposition or step.state not in ("holds", "redundant")
    assert trace_of(repaired(reasoner, theory.plans[0])[0]).state == "holds"
