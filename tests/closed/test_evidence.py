import re

import pytest

from logic_checker.formulas import show
from logic_engine.kernel import InvalidProofError
from logic_engine.kernel.conclusions import Link, check_conclusions
from logic_engine.runtime import plain_data
from logic_engine.runtime.budget import Budget
from logic_engine.wording.as_json import result_json
from logic_engine.wording.explain import explain
from logic_server.features.evidence import evidence_json
from tests.closed.test_rule_sets import FEES, ROADS
from tests.support import checked, run, solved


def result_of(text, **settings):
    return solved(text, proofs=True, **settings).results[0]


def test_each_rule_says_which_part_of_its_condition_fails():
    text = """
sort Role = {clerk, guest}
closed pred Has(Role)
closed pred Denies(Role)
closed pred Owner
closed pred Allowed
fact Has(clerk) and Has(guest) and Denies(guest)
rule staff: Has(clerk) and not (exists r. Has(r) and Denies(r)) -> Allowed
rule owners: Owner -> Allowed
query q: Allowed
"""
    allowed, owner = result_json(result_of(text))["reasons"]
    assert [(rule["premise"], rule["state"], rule["because"], rule["witness"]) for rule in allowed["rules"]] == [
        ("staff", "fails", "not (exists r: Role. Has(r) and Denies(r))", "Has(guest) and Denies(guest)"),
        ("owners", "fails", "Owner", None),
    ]
    assert (owner["subject"], owner["holds"], owner["rules"]) == ("Owner", False, [])


@pytest.mark.parametrize(
    ("given", "states"),
    [
        ("days = 3", ["applies", "fails", "fails"]),
        ("days = 3 and Flex", ["overridden", "applies", "fails"]),
        ("days > 50 and Flex", ["overridden", "overridden", "applies"]),
        ("Member", ["open", "fails", "open"]),
    ],
)
def test_a_value_says_which_exception_applied(given, states):
    result = result_of(f"{FEES}query q: value fee\n  given {given}\n")
    assert [rule.state for rule in result.reasons[0].rules] == states
    assert plain_data.loads(plain_data.dumps(result)) == result


def test_the_page_and_the_panel_give_the_rules_as_written_and_what_became_of_them(tmp_path):
    text = f"{FEES}query q: value fee\n  given Flex\n"
    run("logic", "solve", "-", "--html", tmp_path / "page.html", input=text)
    page = re.sub("<.*?>", "", (tmp_path / "page.html").read_text(encoding="utf-8"))
    assert "fee = 75, unless `flexible` or `late` applies" in page
    assert "usual would give fee = 75, but is overridden by flexible." in page
    file = checked(text)
    panel = evidence_json(file, file.theory, file.theory.questions[0], result_of(text), lambda _: {})
    (point,) = (each for each in panel["result"]["account"]["sections"][0]["points"] if each["remarks"])
    assert [remark["premise"] for remark in point["remarks"]] == ["usual", "flexible", "late"]
    assert panel["premises"]["flexible"]["formula"] == "Flex -> fee = 0, unless `late` applies"


def test_a_count_of_the_named_individuals_is_shown_as_it_was_written():
    text = "semantics closed\nconst a, b, c: Thing\npred P(Thing)\nfact P(a) and P(c)\nquery q: value count(x. P(x))"
    result = result_of(text)
    lines = "\n".join(explain(plain_data.loads(plain_data.dumps(result))))
    assert "`count(x. P(x))` counts `a` and `c`." in lines and "`count(x. P(x))` is 2 = 1 + 0 + 1" in lines
    assert "otherwise" not in lines and "else" not in lines


def test_an_unknown_value_names_the_inputs_that_would_settle_it():
    text = f"{FEES}const fare, refund, other: Int\nrule refund = fare - fee\nfact other > fare\nquery q: value refund\n"
    assert sorted(result_json(result_of(text))["missing_inputs"]) == ["days", "fare"]
    assert result_json(result_of(text + "  given days = 1\n"))["missing_inputs"] == ["fare"]


@pytest.mark.parametrize("engine", ["auto", "z3"])
def test_no_made_formula_is_shown(engine):
    result = result_of(ROADS + "query q: Visited(c)\n", engine=engine)
    assert result.answer == "false"
    assert "stage" not in "\n".join(explain(result)) + str(result_json(result))


def test_a_forward_proof_rules_out_a_loop_in_one_line():
    steps = result_of(ROADS + "query q: not Visited(c)\n").attempts[0].proof.steps
    assert ("not Visited(c) and not Visited(d)", "closure") in [(show(step.formula), step.rule) for step in steps]


def check_lines(text, *lines):
    """Each line is a formula, a label, and the indexes of its parents. The last is the goal."""
    theory = checked(text + "".join(f"query q{n}: {line[0]}\n" for n, line in enumerate(lines))).theory
    program = theory.program()
    premises = {premise.label: premise for premise in (*program.premises, *map(program.closing, theory.closed))}
    pairs = zip(theory.questions, lines, strict=True)
    links = [Link(question.formula, premises[label], tuple(parents), {}) for question, (_, label, *parents) in pairs]
    check_conclusions(links, program, links[-1].formula, Budget())


def test_the_kernel_wants_every_exception_ruled_out():
    text, grounds = FEES + "fact soon: days = 3\n", [("not Flex", "closed Flex"), ("days = 3", "soon")]
    check_lines(text, *grounds, ("fee = 75", "usual", 0, 1))
    for wrong in [("fee = 75", "usual", 0), ("fee = 75", "usual", 1), ("fee = 76", "usual", 0, 1)]:
        with pytest.raises(InvalidProofError):
            check_lines(text, *grounds, wrong)


@pytest.mark.parametrize("denied", ["not A", "not C", "not A and not B and not C", "not Open", "not D"])
def test_the_kernel_denies_only_what_nothing_supports(denied):
    text = "".join(f"closed pred {name}\n" for name in "ABCD") + "pred Open\n"
    text += "rule A -> B\nrule B -> A\nrule not A -> C\nrule Open -> D\n"
    check_lines(text, ("not A and not B", "closed A"))
    with pytest.raises(InvalidProofError):
        check_lines(text, (denied, "closed A"))
