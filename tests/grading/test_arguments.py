from itertools import islice

import pytest

import logiclang
from benchmarks.grading import chain, path
from benchmarks.grading_figures import graded as graded_proof
from benchmarks.grading_figures import outcome, told_proofs
from logic_engine.runtime.errors import LogicError

LETTERS = {"valid": "v", "unsupported": "U", "refuted": "R", "not understood": "?"}


def states(grade):
    return "".join(LETTERS[step.state] for step in grade.steps)


@pytest.mark.parametrize(
    ("reasoning", "expected"),
    [
        ("Since every member is a reader, Ann is a reader. She is welcome, because she is a reader.", "vv"),
        ("Let's think step by step.\n\n**Step 1:** Ann is a member (f1).\n**Step 2:** By r1, Ann is a reader.", "vv"),
        ("Bob is welcome, so Bob is a reader.", "U"),
        ("Bob is late.", "R"),
        ("Let's note that Bob is late.", "R"),
        ("Ann is a dragon:\nAnn is welcome.", "?v"),
        (
            "Say that Ann is late. She is not welcome. But she is welcome, a contradiction. So Ann is not late.",
            "vvvv",
        ),
        (
            "Suppose Bob is a member. Then he is a reader. So if he is a member, he is a reader. Bob is a reader.",
            "vvvU",
        ),
        ("We cannot conclude that Bob is a reader.", "v"),
        ("We cannot conclude that Ann is a reader.", "R"),
        ("The answer is false.", "R"),
        ("If Bob is a member then he is a reader, so Bob is a reader.", "U"),
        ("One of the rules says outright that every reader is welcome, which we already knew.", "v"),
        ("We are told that Ann is a member and that Bob is welcome.", "v"),
        ("Ann is a member. Start with Bob, who is welcome.", "vv"),
        ('We can neither prove nor disprove "Bob is a reader".', "v"),
        ('We can neither prove nor disprove "Bob is late".', "R"),
        ('That makes "Bob is late" false.', "v"),
        ('By the rule "Every member is a reader," Ann is a reader.', "v"),
        ("The claim that Ann is not late is therefore true.", "v"),
        ("We cannot show that anyone is a reader.", "R"),
        ("(Nothing says Bob is a member.)", "v"),
        # What is not understood, or may rest on it, is never at fault.
        ("Ann has a card.", "?"),
        ("Answer: B", "?"),
        ("Ann is late? Then she is not welcome.", "??"),
        ("Hypothesis: Ann is late. Then Ann is not welcome.", "??"),
        ("Ann is late, so she is not welcome, a contradiction.", "?"),
        ("Bob is a reader: unknown.", "?"),
        ("Not everyone who is welcome is a reader.", "?"),
        ("All we have to rule out is that Ann is late.", "?"),
        ("Consider Bob, who is a reader.", "?"),
        ("Bob borrows a novel a week. So Bob is a reader.", "??"),
        ("One might think that Bob is a reader.", "?"),
    ],
)
def test_the_state_of_each_step(graded, reasoning, expected):
    assert states(graded(reasoning)) == expected


def test_a_later_step_that_rests_on_a_fault_says_so(graded):
    grade = graded("Bob is a member. So Bob is a reader.")
    assert grade.first_fault == 1
    assert "carries on the fault of step 1" in grade.steps[1].message


@pytest.mark.parametrize(
    ("reasoning", "words"),
    [
        ("Bob is welcome, so Ann is welcome.", "the reason that is given plays no part"),
        ("Ann is welcome because Bob is welcome.", "the reason that is given plays no part"),
        ("Since Bob is welcome, Ann is a member.", "the reason that is given plays no part"),
        ("Ann is welcome, so Ann is a member.", "the reason that is given plays no part"),
        ("Bob is welcome, so Ann is a reader, so Ann is welcome.", "the reason that is given plays no part"),
        ("Ann is welcome because Ann is welcome and Bob is welcome.", "the reason that is given plays no part"),
        ("Bob is welcome, so the answer is true.", "the reason that is given plays no part"),
        ("Bob is welcome. Therefore Ann is not late.", "what was said before it plays no part"),
        ("Ann is welcome (since Bob is welcome).", "the reason that is given plays no part"),
        ("By f2, the answer is true.", "`f2` plays no part"),
        ("Ann is welcome (f2).", "`f2` plays no part"),
        ("Bob is welcome, so by r2 he is not late.", "`r2` plays no part"),
        ("Ann is welcome because Ann is welcome.", "only says it again"),
        ("Ann is welcome because she is welcome.", "only says it again"),
        ("Ann is a member, so Ann is a member.", "only says it again"),
    ],
)
@pytest.mark.parametrize("heading", ["", "semantics rules\n"])
def test_a_reason_that_is_given_must_do_the_work(graded, library, reasoning, words, heading):
    text = heading + library.read_text().replace("Late(x) -> not Welcome(x)", "Welcome(x) -> not Late(x)")
    grade = graded(reasoning, text)
    assert grade.verdict == "faulty" and words in grade.steps[grade.first_fault - 1].message


@pytest.mark.parametrize(
    "reasoning",
    [
        "Ann is a member, so Ann is not late.",
        "Ann is a member and Bob is welcome, so Ann is welcome, so she is not late.",
        "Ann is a reader. Ann is welcome. Ann is a member, so Ann is welcome. So Ann is not late.",
        "By r1, Ann is a reader, so she is welcome. Bob is welcome. Hence Ann is not late.",
        "Every reader is welcome, so Ann is welcome. So Ann is not late, so the answer is true.",
        "Ann is welcome, so Ann is not late. Therefore Ann is not late.",
    ],
)
def test_a_reason_may_leave_out_steps_and_stand_beside_spare_ones(graded, reasoning):
    assert graded(reasoning).verdict == "sound"


def test_a_reason_need_not_be_the_shortest_way(graded, library):
    text = library.read_text() + "fact f3: Welcome(ann)\n"
    assert graded("Ann is a member, so Ann is not late.", text).verdict == "sound"


def test_premises_need_no_labels():
    text = "pred Rain\npred Wet\nfact Rain  ::: It rains.\nfact Rain -> Wet\nquery q: Wet  ::: It is wet.\n"
    grade = logiclang.grade_text(text, "It rains, so it is wet.")
    assert (grade.verdict, grade.steps[0].premises) == ("sound", ("line 3", "line 4"))
    assert logiclang.check_text(grade.text).plans[0].state == "holds"


@pytest.mark.parametrize("shape", [chain, path])
def test_a_long_argument_is_judged_like_a_short_one(graded, shape):
    lines, sentences = shape(30)
    assert graded(" ".join(sentences), "\n".join(lines)).verdict == "sound"
    sentences[20] = " is not ".join(sentences[20].rsplit(" is ", 1))
    assert graded(" ".join(sentences[:22]), "\n".join(lines)).first_fault == 21


def test_an_order_is_read_in_the_shorthand_that_people_use(graded):
    text = """
sort Runner = {ida, max, zoe}
sort Place = 1..3
func place(Runner): Place  ::: the place of {1} counted from the first
fact apart: distinct(r: Runner. place(r))
fact c1: place(ida) < place(max)
fact c2: place(zoe) = 1
query q: place(max) = 3
"""
    reasoning = "Zoe is 1st. Ida and Max are left with 2nd and 3rd. Final standings: Zoe, Ida, Max. So Ida is last."
    assert states(graded(reasoning, text)) == "vvvR"
    tried = "The wrong order is Ida, Zoe, Max. We must order: Ida, Max, Zoe. With Ida 3rd, Max is 2nd."
    assert states(graded(tried, text)) == "???"
    assert states(graded("The full order is Ida, Max, Zoe.", text)) == "R"
    assert states(graded("Zoe is first (position 1), and Max is last (position 3).", text)) == "v"


def test_a_supposition_ends_at_its_conclusion_even_if_that_is_a_premise(graded, library):
    text = library.read_text() + "fact f3: Member(bob) -> Reader(bob)\n"
    reasoning = "Suppose Bob is a member. Then Bob is a reader. So if Bob is a member, he is a reader. Bob is a reader."
    assert states(graded(reasoning, text)) == "vvvU"


def test_valid_steps_that_stop_short_are_not_a_sound_argument(graded):
    assert graded("Ann is a reader.").verdict == "incomplete"


@pytest.mark.parametrize(
    ("extra", "query", "complaint"),
    [
        ("query other: Late(bob)", None, "--query"),
        ("", "other", "no query `other`"),
        ("fact f3: Late(ann)", None, "premises conflict"),
    ],
)
def test_a_problem_that_cannot_be_argued_about_is_refused(graded, library, extra, query, complaint):
    with pytest.raises(LogicError, match=complaint):
        graded("Ann is a reader.", library.read_text() + extra, query)


def test_the_damaged_step_of_a_proof_is_found_and_no_other(workers):
    outcomes = [outcome(told, graded_proof(told, workers)) for told in islice(told_proofs(0), 16)]
    assert outcomes[::2] == ["passed"] * 8
    # Every fourth is of knights, where under a refuted supposition the changed claim may follow after all.
    assert outcomes[1::2] == ["found", "found", "found", "only remarked on"] * 2


@pytest.mark.parametrize(
    ("reasoning", "expected"),
    [
        ("Use the rule that every reader is a member.", "?"),
        ("We will use that Bob is late. Here is why Bob is a member.", "??"),
        ("We will use that Ann is a member.", "v"),
        ("Let us show that Bob is late. Ann is a member.", "v"),
        ("```Bob is late\n```text\nAnn is a member.\n```", "Rv"),
        ("Ann is welcome because it cannot be shown that Bob is a member.", "U"),
        ("It cannot be shown that Bob is a member, and Ann is a reader, so Ann is welcome.", "v"),
    ],
)
def test_a_claim_is_not_lost_in_a_remark_or_a_reason(graded, reasoning, expected):
    assert states(graded(reasoning)) == expected


@pytest.mark.parametrize(
    ("reasoning", "verdict"),
    [
        ("The answer is (A) Ann is welcome.", "sound"),
        ("The answer is A, because Ann is a reader.", "sound"),
        ("The answer is A, because Bob is welcome.", "faulty"),
        ("The answer is A, because Bob is late.", "faulty"),
        ("The answer is A, or B.", "incomplete"),
        ("The answer is A: Ann is late.", "incomplete"),
        ("Option A (Bob is late) is correct.", "incomplete"),
    ],
)
def test_what_follows_the_label_of_an_option_is_read(graded, library, reasoning, verdict):
    text = library.read_text() + "choice c\n  A: Welcome(ann)\n  B: Late(ann)"
    assert graded(reasoning, text, "c").verdict == verdict


def test_an_answer_may_be_a_decimal_or_a_date(graded):
    text = "query n: value 5 / 2\nquery d: value date(2027, 3, 1) - 1"
    answers = [("n", "2.50"), ("n", "5/2"), ("n", "2.4"), ("d", "2027-02-28"), ("d", "2027-02-27")]
    assert "".join(states(graded(f"The answer is {each}.", text, query)) for query, each in answers) == "vvRvR"


def test_a_reason_may_be_one_part_of_a_premise(graded, library):
    text = library.read_text().replace("f1: Member(ann)  ::: Ann is a member.", "f1: Member(ann) and Paid and Quiet")
    text = text.replace("Member(x) -> Reader(x)  ::: Every member is a reader.", "Member(x) and Paid -> Reader(x)")
    text += "pred Paid\npred Quiet  ::: the room is quiet"
    assert states(graded("Ann is a member, so Ann is a reader.", text)) == "v"
    assert states(graded("The room is quiet, so Ann is a reader.", text)) == "U"


@pytest.mark.parametrize(
    ("old", "new", "doubt"),
    [
        ("fact f1", "assume f1", "it takes `f1` for granted"),
        ("rule r2", "  alternative true\nrule r2", "it depends on the reading of `r1`"),
        ("rule r2", "::: Nobody in debt is welcome.\nrule r2", "1 premise is not translated"),
    ],
)
def test_a_grade_tells_of_the_doubts_of_its_answer(graded, library, old, new, doubt):
    grade = graded("Ann is a reader, so she is not late.", library.read_text().replace(old, new))
    assert (grade.verdict, grade.message.partition("in doubt: ")[2]) == ("sound", f"{doubt}.")
