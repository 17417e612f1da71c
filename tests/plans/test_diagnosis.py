import pytest

from logic_checker.codes import CODES
from logic_engine.evidence.traces import trace_json, trace_lines
from logic_engine.plans.tasks import plan_tasks
from logic_engine.runtime.budget import Budget
from logic_engine.runtime.settings import Settings
from logic_grammar.text import apply_edits
from support import checked, codes, solved

THEORY = """\
const ann, bo: Thing
pred Sees(Thing, Thing)
pred Calm(Thing)
pred Kind(Thing)
pred Wise(Thing)
pred Tall(Thing)
fact f1: Sees(ann, bo)
fact f2: Tall(bo)
rule r1: forall x, y. Sees(x, y) -> Calm(x)
rule r2: forall x. Calm(x) -> Kind(x)
rule r3: forall x. Kind(x) -> Wise(x)
"""
both_semantics = pytest.mark.parametrize("semantics", ["classical", "rules"])


def text_of(*steps, query="Wise(ann)", more="", semantics="classical"):
    plan = "".join(f"  {step}\n" for step in steps)
    return f"semantics {semantics}\n{THEORY}{more}\nquery q: {query}\nplan p for q\n{plan}"


def run(*steps, **options):
    report = solved(text_of(*steps, **options))
    return report, report.traces[0]


def states(trace):
    return [step.state for step in trace.steps]


def only(report):
    (diagnostic,) = [each for each in report.diagnostics if each.severity != "hint"]
    return diagnostic


@pytest.mark.parametrize(
    "code",
    [
        "plan-cycle", "plan-matrix", "missing-prerequisite", "rule-misuse", "premature-termination", "redundant-step",
        "redundant-edge",
    ],
)  # fmt: skip
def test_the_manual_example_gives_its_code(code):
    assert [diagnostic.code for diagnostic in solved(CODES[code].example).diagnostics] == [code]


@both_semantics
def test_the_trace_has_waves_and_what_each_step_used(semantics):
    steps = "s3: Kind(ann) and Tall(bo) by r2, r3 after s1, s2", "s1: Calm(ann) by f1, r1", "s2: Tall(bo) by f2"
    report, trace = run(*steps, query="Kind(ann) and Tall(bo)", semantics=semantics)
    assert codes(report) == []
    data = trace_json(trace)
    assert (data["state"], data["answer"]) == ("holds", "true")
    assert [(step["label"], step["wave"]) for step in data["steps"]] == [("s3", 2), ("s1", 1), ("s2", 1)]
    assert (data["steps"][0]["used_premises"], data["steps"][0]["used_steps"]) == (["r2"], ["s1", "s2"])
    assert (data["steps"][0]["line"], data["steps"][0]["column"]) == (16, 3)
    assert trace_lines(trace)[1:3] == ["  wave 1", "    s1: Calm(ann)  [holds, from f1, r1]"]


@both_semantics
@pytest.mark.parametrize(
    ("second", "needs"),
    [("s2: Kind(ann) by r2", "the step `s1`."), ("s2: Kind(ann) after s1", "the premise `r2`."),
     ("s2: Kind(ann)", "the step `s1`, and the premise `r2`.")],
)  # fmt: skip
def test_a_missing_prerequisite_is_named_and_its_fix_works(semantics, second, needs):
    text = text_of("s1: Calm(ann) by f1, r1", second, "s3: Wise(ann) by r3 after s2", semantics=semantics)
    report = solved(text)
    fault = only(report)
    assert (fault.code, fault.place.span.of(text)) == ("missing-prerequisite", "s2")
    assert fault.message.endswith(needs)
    assert states(report.traces[0]) == ["holds", "missing-prerequisite", "blocked"]
    assert report.traces[0].answer is None
    assert codes(solved(apply_edits(text, fault.fixes[0].edits))) == []


@both_semantics
def test_a_lost_edge_is_reported_once_however_many_steps_need_it(semantics):
    steps = "s1: Calm(ann) by f1, r1", "s2: Kind(ann) by r2", "s3: Wise(ann) and Calm(ann) by r3 after s2"
    assert codes(run(*steps, semantics=semantics)[0]) == ["missing-prerequisite"]


@both_semantics
def test_separate_mistakes_each_get_a_message(semantics):
    report, _ = run("s1: Calm(bo) by f1, r1", "s2: Kind(ann) after s1", semantics=semantics)
    assert sorted(codes(report)) == ["missing-prerequisite", "premature-termination", "rule-misuse"]


@both_semantics
@pytest.mark.parametrize(
    ("step", "hint"),
    [
        ("Sees(bo, ann) by f1", "Its arguments are swapped: `Sees(ann, bo)` follows."),
        ("not Calm(ann) by f1, r1", "Its opposite follows: `Calm(ann)`."),
        ("Calm(bo) by f1, r1", "A name is wrong: what it cites gives `Calm(ann)`."),
        ("Calm(ann) and not Tall(bo) by f1, f2, r1", "A `not` is wrong: `Calm(ann) and Tall(bo)` follows."),
        ("Kind(bo) by f3, r3", "It needs the converse of `r3`, `forall x. Wise(x) -> Kind(x)`, which is not given."),
        ("Tall(ann) by r2", ""),
    ],
)
def test_a_misuse_says_what_kind_it_is(semantics, step, hint):
    report, _ = run(f"s1: {step}", "s2: Wise(ann) by f1, r1, r2, r3", more="fact f3: Wise(bo)", semantics=semantics)
    fault = only(report)
    assert (fault.code, fault.hint) == ("rule-misuse", hint)
    assert ("Thing = {" in fault.full_message) == (semantics == "classical")


def test_a_converse_is_called_one():
    report, _ = run("s1: forall x. Wise(x) -> Calm(x) by r2, r3", "s2: Wise(ann) by f1, r1 after s1")
    assert only(report).hint == "It is the converse of `forall x. Calm(x) -> Wise(x)`, which follows."


def test_contraposition_is_a_misuse_only_under_rules():
    options = {"query": "not Kind(bo)", "more": "fact f3: not Wise(bo)"}
    assert codes(run("s1: not Kind(bo) by f3, r3", **options)[0]) == []
    assert "contrapositive of `r3`" in only(run("s1: not Kind(bo) by f3, r3", semantics="rules", **options)[0]).hint


@both_semantics
@pytest.mark.parametrize("who", ["ann", "bo"])
def test_steps_below_a_wrong_one_are_blocked_and_not_reported(semantics, who):
    steps = "s1: Sees(bo, ann) by f1", f"s2: Calm({who}) by r1 after s1", f"s3: Wise({who}) by r2, r3 after s2"
    report, trace = run(*steps, semantics=semantics)
    assert states(trace) == ["rule-misuse", "blocked", "blocked"]
    assert "`s1`" in trace.steps[2].message
    assert (codes(report), trace.state, trace.answer) == (["rule-misuse"], "fails", None)


@both_semantics
def test_given_lines_need_no_citation_and_without_takes_a_premise_away(semantics):
    assert codes(run("s1: Wise(bo) by r3", query="Wise(bo)\n  given Kind(bo)", semantics=semantics)[0]) == []
    report, _ = run("s1: Calm(ann) by f1, r1", query="Calm(ann)\n  without r1", semantics=semantics)
    assert (only(report).code, only(report).hint) == ("rule-misuse", "`q` is asked without `r1`.")


@both_semantics
@pytest.mark.parametrize(
    ("query", "state", "answer"),
    [
        ("not Calm(ann)", "holds", "false"),
        ("exists x. Calm(x)", "holds", "true"),
        ("which x: Thing. Calm(x)", "holds", "{ann}"),
        ("Calm(bo)", "open", None),
        ("not Kind(ann)", "premature-termination", None),
        ("which x: Thing. Calm(x) or Tall(x)", "premature-termination", None),
    ],
)
def test_each_kind_of_answer(semantics, query, state, answer):
    report, trace = run("s1: Calm(ann) by f1, r1", query=query, semantics=semantics)
    assert (trace.state, trace.answer) == (state, answer)
    assert codes(report) == ([state] if state == "premature-termination" else [])


@pytest.mark.parametrize(
    "query", ["Wise(ann)\n  given not Calm(ann)", "which x: Thing. Wise(x)\n  given not Calm(ann)"]
)
def test_nothing_holds_on_premises_that_conflict(query):
    report, trace = run("s1: Wise(ann) by f1, r1, r2, r3", query=query)
    assert (codes(report), states(trace), trace.state) == (["inconsistent"], ["inconsistent"], "inconsistent")
    assert trace.answer is None


def test_nothing_holds_on_premises_that_conflict_when_the_query_is_untranslated():
    text = text_of("s1: Tall(bo) by f2", more="fact f3: not Calm(ann)").replace("q: Wise(ann)", "q ::: Is Ann wise?")
    assert states(solved(text).traces[0]) == ["inconsistent"]


def test_under_rules_a_contradiction_stays_local_and_a_plan_must_show_both_sides():
    options = {"more": "fact f3: not Calm(ann)", "semantics": "rules"}
    _, trace = run("s1: Calm(ann) by f1, r1", "s2: Kind(ann) by r2 after s1", query="Kind(ann)", **options)
    assert (states(trace), trace.state) == (["inconsistent", "holds"], "holds")
    assert run("s1: Calm(ann) by f1, r1", query="Calm(ann)", **options)[1].state == "premature-termination"


@pytest.mark.parametrize(
    ("known", "rule", "state"),
    [
        ("Calm(ann) or Tall(ann)", "Calm(ann) or Tall(ann) -> Wise(bo)", "holds"),
        ("Calm(ann) or Tall(ann)", "Calm(ann) -> Wise(bo)", "missing-prerequisite"),
        ("exists x. Calm(x)", "forall y. Calm(y) -> Wise(bo)", "holds"),
        ("forall x. x = bo or Calm(x)", "Calm(ann) -> Wise(bo)", "holds"),
    ],
)
def test_under_rules_a_step_that_is_no_rule_is_used_case_by_case(known, rule, state):
    steps = f"s1: {known} by f1, r1", "s2: Wise(bo) by r4 after s1"
    _, trace = run(*steps, query="Wise(bo)", more=f"rule r4: {rule}", semantics="rules")
    assert states(trace) == ["holds", state]


def test_an_untranslated_step_blocks_only_the_steps_that_need_it():
    report, trace = run("s1 ::: Ann is calm.", "s2: Kind(ann) by r2 after s1", "s3: Tall(bo) by f2 after s1")
    assert states(trace) == ["untranslated", "blocked", "holds"]
    assert (codes(report), trace.state) == (["untranslated"], "undecided")


def test_a_premise_with_no_label_is_named_by_its_line():
    report, _ = run("s1: Wise(bo) by r3", query="Wise(bo)", more="fact Kind(bo)")
    assert only(report).hint == "Only a premise with a label can be cited: give one to `line 13`."


def test_a_step_may_have_the_label_of_a_premise():
    report, trace = run("f1: Calm(ann) by f1, r1", "r2: Kind(ann) by r2 after f1", query="Kind(ann)")
    assert (codes(report), trace.steps[1].used_premises, trace.steps[1].used_steps) == ([], ("r2",), ("f1",))


def test_a_search_that_a_limit_ends_is_undecided():
    cubes = "const x, y, z: Int\nfact big: x > 0 and y > 0 and z > 0"
    text = text_of("s1: x * x * x + y * y * y != z * z * z by big", "s2: Tall(bo) by f2", query="Tall(bo)", more=cubes)
    (task,) = plan_tasks(checked(text), Settings(timeout=0.5))
    outcome = task.run(Budget.of(60))
    assert states(outcome.traces[0])[0] == outcome.traces[0].state == "undecided"
    assert set(codes(outcome)) == {"undecided"}
    assert states(task.give_up("the solver's process died").traces[0]) == ["undecided", "undecided"]


def test_a_redundant_edge_is_marked_at_its_cell():
    steps = "s1: Calm(ann) by f1, r1", "s2: Kind(ann) by r2", "s3: Wise(ann) by r3"
    text = text_of(*steps, "matrix", "  s1: 0 1 1", "  s2: 0 0 1", "  s3: 0 0 0")
    (hint,) = solved(text).diagnostics
    assert (hint.code, hint.place.start) == ("redundant-edge", (20, 13))
    assert apply_edits(text, hint.fixes[0].edits) == text.replace("0 1 1", "0 1 0")


@both_semantics
def test_a_long_plan_may_use_a_far_ancestor_and_has_its_one_spare_step_found(semantics):
    lines = [f"semantics {semantics}", "fact f: P0", "query q: P61", *(f"pred P{n}" for n in range(62))]
    lines += [f"rule r{n}: P{n - 1} -> P{n}" for n in range(1, 61)]
    lines += ["rule r61: P60 and P2 -> P61", "plan p for q", "  s1: P1 by f, r1"]
    lines += [f"  s{n}: P{n} by r{n} after s{n - 1}" for n in range(2, 61)]
    lines += ["  again: P30 after s60", "  s61: P61 by r61 after again"]
    assert only(solved("\n".join(lines))).message == "The plan does not need `again`."
