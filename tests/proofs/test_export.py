"""`logic export`. `test_differential.py` gives the exports to E and cvc5."""

import pytest
import z3

from logic_checker.formulas import negation
from logic_engine.formats.export import exported, smtlib_text
from logic_engine.formats.export_tptp import tptp_text
from logic_engine.formats.tptp import import_tptp
from logic_engine.provers.choice import prover_for
from logic_engine.runtime.budget import Budget
from proofs.random_theories import random_theory
from support import answers, checked, run

BIRDS = """
const tweety: Thing
pred Bird(Thing)
pred Flies(Thing)
fact f1: Bird(tweety)
rule r1: forall x. Bird(x) -> Flies(x)  ::: Birds fly.
query flies: Flies(tweety)
query alone: Flies(tweety)
  without r1
query grounded: Bird(tweety)
  without f1
  given not Flies(tweety)
query who: which x: Thing. Flies(x)
"""


def z3_says(script):
    context = z3.Context()
    return z3.Z3_eval_smtlib2_string(context.ref(), script).split()


def export(*flags, text=BIRDS):
    return run("logic", "export", "-", *flags, input=text)


def test_smtlib_has_two_checks_for_each_query():
    done = export("--to", "smtlib")
    assert z3_says(done.stdout) == ["unsat", "sat", "sat", "sat", "sat", "unsat"]
    assert "`who` is left out" in done.stderr


def test_rules_keep_their_meaning():
    script = smtlib_text(exported(checked(f"semantics rules{BIRDS}").theory))
    assert z3_says(script) == ["unsat", "sat", "sat", "sat", "sat", "sat"]


def test_tptp_has_one_conjecture():
    done = export("--to", "tptp")
    assert done.stdout.endswith(
        "% Birds fly.\nfof(r1, axiom, (! [X] : ('Bird'(X) => 'Flies'(X)))).\nfof(flies, conjecture, 'Flies'(tweety)).\n"
    )
    assert "`--query` picks `alone` or `grounded`" in done.stderr
    opposite = export("--to", "tptp", "--query", "grounded", "--negate").stdout
    assert answers(import_tptp(opposite, "grounded.p")) == {"grounded": "true"}


@pytest.mark.parametrize(
    ("flags", "text", "status", "cause"),
    [
        ([], "const n: Int\nfact big: n > 3", 1, "`big` has arithmetic"),
        ([], "sort N = 1..1000000000\nconst n: N\nfact one: n = 1", 1, "more than 500 members"),
        ([], "fact Missing", 1, "`Missing` is not declared"),
        (["--query", "fly"], BIRDS, 2, "No query `fly`"),
    ],
)
def test_refusals_name_the_cause_and_write_nothing(flags, text, status, cause):
    done = export("--to", "tptp", *flags, text=text)
    assert (done.returncode, done.stdout) == (status, "")
    assert cause in done.stderr


def test_names_and_english_stay_text():
    name = "`é'\\) . fof(x, axiom, $false). |(check-sat)`"
    text = f"pred {name}\npred `and`\nfact {name}: `and`  ::: a\u2028(assert false)\x1b[2J\nquery q: {name}"
    both = exported(checked(text).theory)
    smtlib, tptp = smtlib_text(both), tptp_text(both, both.queries[0])
    assert z3_says(smtlib) == ["sat", "sat"]
    assert answers(import_tptp(tptp, "odd.p")) == {"q": "unknown"}
    assert all(line.isascii() and line.isprintable() for line in (smtlib + tptp).split("\n"))


def test_a_round_trip_through_tptp_keeps_what_is_provable():
    def status(theory, goal):
        return prover_for(theory, theory.premises, minimize=False).prove([goal], Budget.of(0.5))[0].status

    compared = 0
    for seed in range(300_000, 300_030):
        theory = checked(random_theory(seed)).theory
        both = exported(theory)
        again = checked(import_tptp(tptp_text(both, both.queries[0], negate=True), "again.p")).theory
        statuses = {status(theory, negation(theory.questions[0].formula)), status(again, again.questions[0].formula)}
        assert statuses != {"proved", "unprovable"}, seed
        compared += "undecided" not in statuses
    assert compared > 10


REFUNDS = """
sort Role = {guest, staff, night, day}
const fee: Real
const booked: Date
closed pred Flex
closed pred Has(Role)
rule standard: fee = 75.5
rule flexible overrides standard: Flex and booked > date(2027, 3, 1) -> fee = 0
rule loop: (Has(night) -> Has(day))
rule back: Has(day) -> Has(night) and Has(staff)
query usual: fee = 75.5
query excepted: fee = 0
  given Flex and booked - date(2027, 2, 28) = 2
query open: fee = 0
  given Flex
query lifted: fee = 0
  given Flex
  without flexible
query unsupported: Has(staff)
query supported: Has(staff)
  given Has(night)
"""


@pytest.mark.parametrize("semantics", ["classical", "closed"])
def test_smtlib_keeps_closed_predicates_exceptions_and_dates(semantics):
    text = f"semantics {semantics}{REFUNDS}"
    script = smtlib_text(exported(checked(text).theory))
    checks = {"true": ["unsat", "sat"], "false": ["sat", "unsat"], "unknown": ["sat", "sat"]}
    right = ["true", "true", "unknown", "false", "false", "true"]
    assert list(answers(text).values()) == right and "days since 2000-01-01" in script
    assert z3_says(script) == [said for answer in right for said in checks[answer]]


def test_tptp_keeps_closed_predicates_and_exceptions():
    text = BIRDS.replace("pred Flies", "closed pred Penguin(Thing)\npred Flies")
    text += (
        "rule r2 overrides r1: forall x. Penguin(x) -> not Flies(x)\nquery odd: Flies(tweety)\n  given Penguin(tweety)"
    )
    export = exported(checked(text).theory)
    found = [answers(import_tptp(tptp_text(export, query), "a.p")).popitem()[1] for query in export.queries]
    assert found == ["true", "unknown", "false", "false"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("const x, y: Real\nfact same: x = y", "`same` has the sort `Real`"),
        ("fact one: exists d, e: Date. d = e", "the sort `Date`"),
        ("closed pred P\nrule P -> P", "`closed P` has recursion"),
        ("closed pred P\n::: Something else.\nquery q: P", "might conclude a closed predicate"),
        ("pred P\ndefault P\n::: Something else.\nquery q: P", "might be an exception"),
    ],
)
def test_what_would_mean_something_else_is_refused(text, cause):
    done = export("--to", "tptp", text=text)
    assert (done.returncode, done.stdout) == (1, "") and cause in done.stderr
