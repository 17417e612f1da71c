import re

import pytest

from logic_engine.evaluation.methods.baselines import verdict_in
from logic_engine.evaluation.methods.notation import Notation
from logic_engine.evaluation.problems import ListedOption, Problem
from logic_engine.runtime.errors import UsageError
from scripted_endpoint import ScriptedEndpoint, cut_off
from support import checked

WRENS = {"context": "Pip is a wren. Every wren is small. Everything small is quick.", "question": "Pip is quick."}
WRENS |= {"answer": "A", "explanation": "SECRET"}
NAMES = "const pip: Thing\n" + "".join(f"pred {name}(Thing)\n" for name in ("Wren", "Small", "Quick"))
GOOD = NAMES + "S1: Wren(pip)\nS2: forall x. Wren(x) -> Small(x)\nS3: forall x. Small(x) -> Quick(x)\nS4: Quick(pip)"
CHOICE = {"context": "Pip is a wren.", "question": "Which is true?", "answer": "B"}
CHOICE |= {"options": ["A) Pip is not a wren.", "B) Pip is a wren."]}
CHOSEN = NAMES + "S1: Wren(pip)\nS2: nothing given\nS3: not Wren(pip)\nS4: Wren(pip)"
CLAUSES = "F1: Small(y) or not Wren(y)\nF2: ¬Small(x) ∨ Quick(x)"
RESOLVED = ["RESULT: not Small(pip)", "RESULT: not Wren(pip)", "RESULT: false"]
PLAN = "s1 by p3: whether Pip is quick\ns2 by p1, p2: whether Pip is small\nmatrix\ns1: 0 0\ns2: 1 0"
UNORDERED = PLAN.partition("matrix")[0]
EXECUTED = "s2: Small(pip)\ns1: Quick(pip)\nAnswer: A"


@pytest.fixture
def tried(evaluate, records):
    def tried(flags, *replies, problem=WRENS):
        with ScriptedEndpoint(*replies) as server:
            (row,) = evaluate(records(problem), *server.flags, "--no-cache", "--method", *flags.split())
        assert not re.search("SECRET|expect|n1", str(server.requests))
        return row, server.prompts

    return tried


def test_the_default_needs_no_model(evaluate, records):
    program = {"program": "Facts:\nWren(Pip, True)\nQuery:\nWren(Pip, False)", "answer": "B"}
    vague = {**WRENS, "question": "Pip is usually quick."}
    rows = evaluate(records(WRENS, {**WRENS, "answer": "B"}, program, vague, {"context": 7}))
    assert [(row.answer, row.outcome, row.failure, row.depth) for row in rows] == [
        ("A", "right", None, 2),
        ("A", "wrong", "wrong-answer", 2),
        ("B", "right", None, 0),
        (None, "no answer", "untranslated", None),
        (None, "no answer", "bad-problem", None),
    ]
    assert rows[1].is_silently_wrong and rows[1].logic.endswith("  expect false\n")


def test_the_baselines_differ_in_their_prompt_and_are_unchecked(tried):
    direct, (asked,) = tried("direct", "Answer: A")
    assert "Do not explain" in asked and "Every wren is small." in asked and "C) Unknown" in asked
    cot, (asked,) = tried("cot", "The answer is A? No.\n**Answer:** (C)")
    assert "step by step" in asked
    assert [(row.answer, row.checked, row.depth) for row in (direct, cot)] == [("A", False, 2), ("C", False, 2)]
    assert tried("cot", "A wren is a bird.")[0].failure == "no-answer-in-reply"
    assert tried("cot", cut_off("Answer: A"))[0].failure == "bad-reply"


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("B", "false"),
        ("B) False", "false"),
        ("so the correct answer is: \\boxed{A}.", "true"),
        ("Answer: Option B, since", "false"),
        ("Answer: False.", "false"),
        ("Answer: A True", "true"),
        ("Answer: A or B", None),
        ("Answer: A, B", None),
        ("Answer: A wren is small", None),
        ("Answer: D", None),
        ('The answer to the question "Is Milo playful?" would be A).', "true"),
        ("The answer to this question is: B). False", "false"),
        ('The answer to this question is "True."', "true"),
        ("The answer is not A.", None),
        ("B) False\nIt is so because", "false"),
        ("A. The premises\nThey say", None),
        ("", None),
        ("At first the answer is A. But no. Pip is big, so B.", "false"),
        ("The answer is A. But no, Pip is big.", None),
        ("The answer is A. On reflection the answer is B.", "false"),
        ("Answer: A\nWait, that is wrong.\nTherefore, the claim is false.", "false"),
        ("Answer: A\nBut no premise says that Pip is big, and B needs that, so false.", "true"),
        ("The answer is A. Wait, let me check. Yes.", "true"),
        ("The answer is A.\nAnswer: A or B", None),
        ("Pip is big, so B.\nOr is he?", None),
        ("\\[ \\boxed{\\text{B}} \\]", "false"),
        ("**Final Answer**\n$\\boxed{\\textbf{(B) False}}$", "false"),
        ("The final answer is \\(\\boxed{\\mathrm{A}}\\).", "true"),
        ("Pip is big. <answer>B</answer>", "false"),
        ("Pip is big. Option B is correct.", "false"),
        ("### Answer:\n\n__B__", "false"),
        ("The answer is false because Pip is big.", "false"),
        ("Answer: A, B, or C", None),
        ("Answer: (A) or (B), I cannot tell", None),
    ],
)
def test_reading_an_answer(reply, verdict):
    assert (
        verdict_in(reply, Problem(options=(ListedOption("A", "True", "true"), ListedOption("B", "False", "false"))))
        == verdict
    )


def test_logic_lm_refines_on_errors_alone_and_the_default_on_warnings_too(tried):
    doubtful, mended = GOOD.replace("S3: forall", "S3: exists"), "S3: forall x. Small(x) -> Quick(x)"
    row, prompts = tried("logic-lm", doubtful, mended)
    assert (row.answer, len(prompts), row.is_silently_wrong) == ("C", 1, False)
    row, prompts = tried("default --translator llm", doubtful, mended)
    assert (row.answer, len(prompts), row.checked) == ("A", 2, True)
    row, prompts = tried("logic-lm", GOOD.replace("S3: forall x.", "S3:"), mended)
    assert (row.answer, len(prompts), row.prompt_tokens) == ("A", 2, 200)


def test_logic_lm_s_backups(tried, evaluate, records):
    assert tried("logic-lm --rounds 0", "No.")[0].answer is None
    row, _ = tried("logic-lm --rounds 0 --backup cot", "No.", "Answer: A")
    assert (row.outcome, row.backup, row.ran, row.checked) == ("right", True, False, False)
    broken = records(*[{"program": "Facts:\nWren(", "options": ["A) True", "B) False"], "answer": "A"}] * 16)
    draws = [
        [row.answer for row in evaluate(broken, "--method", "logic-lm", "--backup", "random", "--seed", seed)]
        for seed in (1, 1, 2)
    ]
    assert draws[0] == draws[1] != draws[2] and set(draws[0]) == {"A", "B"}


def test_aristotle_searches_both_paths(tried):
    row, prompts = tried("aristotle", GOOD, CLAUSES, *RESOLVED)
    assert (row.answer, row.checked, row.visited, row.model_steps, row.wrong_steps) == ("A", True, 3, 6, 0)
    assert prompts[2].endswith('"not Quick(pip)" and "not Small(x) or Quick(x)" give')
    assert [line for line in row.log if line.startswith("Supposing")] == [
        "Supposing `not Quick(pip)`:",
        "Supposing `Quick(pip)`:",
    ]


@pytest.mark.parametrize(
    "replies",
    [(CLAUSES, "RESULT: Quick(bob)", *RESOLVED[1:]), (CLAUSES.replace("F1: ", "F1: not "), *RESOLVED)],
    ids=["resolution", "decomposition"],
)
def test_aristotle_replaces_a_wrong_step_unless_unchecked(tried, replies):
    row, _ = tried("aristotle", GOOD, *replies)
    assert (row.answer, row.checked, row.wrong_steps) == ("A", True, 1)
    row, _ = tried("aristotle --unchecked", GOOD, *replies)
    assert (row.answer, row.checked, row.wrong_steps) == ("C", False, 2)


def test_aristotle_s_round_limit_is_no_verdict_unless_unchecked(tried):
    row, _ = tried("aristotle --round-limit 2", GOOD, CLAUSES, *RESOLVED)
    assert (row.answer, row.failure, row.visited) == (None, "round-limit", 2)
    assert tried("aristotle --round-limit 2 --unchecked", GOOD, CLAUSES, *RESOLVED)[0].answer == "C"


def test_aristotle_takes_the_shorter_complement_first_and_backtracks(tried):
    problem = {**WRENS, "context": "One, roughly. Two, roughly. Three, roughly.", "question": "Four, roughly."}
    text = "pred P\npred Q\npred R\npred S\nS1: P and R and (Q -> P)\nS2: P and R -> S\nS3: Q -> S\nS4: S"
    row, _ = tried("aristotle --rounds 0", text, "?", problem=problem)
    pairs = [line.split("=>")[0].split("  +  ")[1].strip() for line in row.log if "=>" in line]
    assert pairs == ["not Q or S", "not P or not R or S", "P", "R"] and row.answer == "A"


def test_aristotle_drops_clauses_that_keep_doubling(tried):
    problem = {**WRENS, "context": "One, roughly.", "question": "Two, roughly."}
    text = "const pip: Thing\nfunc f(Thing, Thing): Thing\npred P(Thing)\nS1: forall x. P(x) -> P(f(x, x))\nS2: P(pip)"
    row, prompts = tried("aristotle --rounds 0 --timeout 2", text, "?", problem=problem)
    assert row.failure == "round-limit" and max(map(len, prompts)) < 3_000


def test_aristotle_on_a_choice(tried):
    row, prompts = tried("aristotle --unchecked", CHOSEN, "RESULT: false", problem=CHOICE)
    assert (row.answer, row.checked, row.wrong_steps, len(prompts)) == ("B", True, 0, 2)


def test_aristotle_is_not_held_up_by_a_runaway_chain_in_the_other_direction(tried):
    problem = {**WRENS, "context": "One, roughly. Two, roughly.", "question": "Three, roughly.", "answer": "B"}
    names = "const pip: Thing\nfunc f(Thing): Thing\npred P(Thing)\n"
    text = names + "S1: forall x. not P(f(x)) or P(x)\nS2: not P(pip)\nS3: P(f(pip))"
    row, prompts = tried("aristotle --rounds 0 --timeout 2", text, "?", problem=problem)
    assert row.answer == "B" and len(prompts) == 5


def test_aristotle_asks_about_no_tautology(tried):
    problem = {**WRENS, "context": "One, roughly.", "question": "Two, roughly.", "answer": "C"}
    row, prompts = tried("aristotle --rounds 0", "pred P\npred Q\nS1: P or Q\nS2: P and Q", "?", problem=problem)
    assert (row.answer, row.visited) == ("C", 0) and not any("Resolve" in prompt for prompt in prompts)


@pytest.mark.parametrize(
    ("theirs", "is_same"),
    [
        (["Loves(y, f(y)) or not P(y)"], True),
        (["forall u. not P(u) or Loves(u, sk9(u))", "P(x) or not P(x)"], True),
        (["not P(x) or Loves(x, sk9)"], False),
        (["not P(x) or Loves(x, y)"], False),
        (["not P(x) or Loves(x, pip)"], False),
        ([], False),
    ],
)
def test_clauses_are_compared_up_to_new_names(theirs, is_same):
    notation = Notation({"P", "Loves", "pip"})
    ours = [notation.read("not P(x) or Loves(x, sk1(x))")]
    assert notation.say_the_same(ours, list(map(notation.read, theirs))) == is_same


def stages(prompts):
    return [re.search("Translate these|Plan how|Execute|Review", prompt)[0].split()[0] for prompt in prompts]


def test_matrixcot_whole(tried):
    row, prompts = tried("matrixcot", GOOD, PLAN, EXECUTED, "no edit")
    assert stages(prompts) == ["Translate", "Plan", "Execute", "Review"]
    assert "s2 by p1, p2: whether Pip is small\ns1 by p3 after s2: whether Pip is quick" in prompts[2]
    assert (row.answer, row.checked, row.visited, row.model_steps, row.wrong_steps) == ("A", True, 2, 3, 0)
    assert "matrix" in row.logic and not checked(row.logic).has_static_error


def test_matrixcot_applies_the_model_s_edits(tried):
    edits = "AddEdge(s2, s1) # missing prerequisite\nInsertGuard(s2) s3 by p1: whether Pip is a wren # guard"
    row, prompts = tried("matrixcot --unchecked", GOOD, UNORDERED, EXECUTED, edits, "s3: Wren(pip)\n" + EXECUTED)
    assert (
        "s3 by p1: whether Pip is a wren\ns2 by p1, p2 after s3: whether Pip is small\ns1 by p3 after s2" in prompts[4]
    )
    assert (row.visited, row.wrong_steps) == (5, 1) and "checker" not in "".join(prompts)


def test_matrixcot_replaces_wrong_steps_unless_unchecked(tried):
    wrong = "s2: not Small(pip)\ns1: gibberish here\nAnswer: B"
    row, prompts = tried("matrixcot", GOOD, PLAN, wrong, "no edit", wrong)
    assert "s2 came to: Small(pip)" in prompts[3] and "The checker has mended this: rule-misuse" in prompts[3]
    assert (row.answer, row.checked) == ("A", True) and row.wrong_steps >= 4
    row, prompts = tried("matrixcot --unchecked", GOOD, PLAN, wrong, "no edit", wrong)
    assert "s2 came to: not Small(pip)" in prompts[3]
    assert (row.answer, row.checked, row.wrong_steps) == ("B", False, 3)


def test_matrixcot_s_ablations(tried):
    _, prompts = tried("matrixcot --no-replan", GOOD, PLAN, EXECUTED)
    assert stages(prompts) == ["Translate", "Plan", "Execute"]

    row, prompts = tried("matrixcot --no-matrix --unchecked", GOOD, PLAN, EXECUTED, "no edit", EXECUTED)
    assert "matrix" not in prompts[1] and "AddEdge" not in prompts[3] and row.wrong_steps == 1
    assert "s1 by p3: whether Pip is quick\ns2 by p1, p2: whether" in prompts[2]

    row, prompts = tried("matrixcot --no-structure", PLAN, "s2: He is.\nAnswer: B", "Merge(s2, s1) # one", "Answer: A")
    assert stages(prompts) == ["Plan", "Execute", "Review", "Execute"] and "p2: Every wren is small." in prompts[0]
    assert (row.answer, row.checked, row.logic, row.model_steps) == ("A", False, "", 0)


def test_matrixcot_on_a_choice(tried):
    row, _ = tried(
        "matrixcot --no-replan", CHOSEN, "s1 by p1: what Pip is", "s1: Small(pip)\nAnswer: B", problem=CHOICE
    )
    assert (row.answer, row.checked, row.model_steps, row.wrong_steps) == ("B", True, 2, 1)


@pytest.mark.parametrize("method", ["aristotle", "matrixcot", "matrixcot --unchecked", "matrixcot --no-structure"])
@pytest.mark.parametrize("reply", ["", "s1: s1\nmatrix\n1 1\nF1: (\nRESULT: x", "s1 after s1: x\ns1: y\nMerge(s1, s9)"])
def test_nonsense_in_a_later_stage_is_no_crash(tried, method, reply):
    row, _ = tried(method, GOOD, reply)
    assert row.answer == ("A" if " " not in method else None)


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--backup cot", "is for --method `logic-lm`"),
        ("--method cot", "no model is named"),
        ("--no-matrix", "--no-matrix is"),
    ],
)
def test_flags_that_do_not_fit(evaluate, records, flags, words):
    with pytest.raises(UsageError, match=words):
        evaluate(records(WRENS), *flags.split())
