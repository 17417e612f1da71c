"""Preferences under `semantics rules`, and negation that is stratified only by its arguments."""

import random
import subprocess

import pytest

from logic_engine.formats.export import exported
from logic_engine.runtime.errors import LogicError
from tests.closed.test_against_clingo import needs_clingo
from tests.support import answers, checked, codes, solved

NAMES, PREDICATES = "abc", "PQR"
ATOMS = [f"{predicate}({name})" for predicate in PREDICATES for name in NAMES]


def game(seed):
    """Random signed rules with preferences: our text, and the same for clingo."""
    chance = random.Random(seed)

    def literal(args, predicate=None):
        return chance.random() < 0.6, predicate or chance.choice(PREDICATES), chance.choice(args)

    def ours(literal):
        return f"{'not ' * (not literal[0])}{literal[1]}({literal[2]})"

    def theirs(literal):
        return f"{'yes' if literal[0] else 'no'}({literal[1].lower()},{literal[2].replace('x', 'X')})"

    text = ["semantics rules", "const a, b, c: Thing", *(f"pred {each}(Thing)" for each in PREDICATES)]
    program, heads = ["thing(a;b;c)."], []
    for fact in (literal(NAMES) for _ in range(4)):
        text.append(f"fact {ours(fact)}")
        program.append(f"{theirs(fact)}.")
    for number in range(6):
        weaker = chance.randrange(number) if number and chance.random() < 0.5 else None
        args = chance.choice([NAMES, "x", "xxa"])
        head, body = literal(args, None if weaker is None else heads[weaker][1]), literal(args)
        heads.append(head)
        label = f"r{number}" + ("" if weaker is None else f" overrides r{weaker}")
        text.append(f"rule {label}: {'forall x: Thing. ' * ('x' in args)}{ours(body)} -> {ours(head)}")
        subject = head[2].replace("x", "X")
        program.append(f"applies({number},{subject}) :- thing(X), {theirs(body)}.")
        program.append(f"{theirs(head)} :- thing(X), {theirs(body)}, not blocked({number},{subject}).")
        program += [] if weaker is None else [f"over({number},{weaker})."]
    program += ["over(A,C) :- over(A,B), over(B,C).", "blocked(W,X) :- over(S,W), applies(S,X)."]
    return "\n".join([*text, *(f"query q{n}: {atom}" for n, atom in enumerate(ATOMS))]), "\n".join(program)


def stable_models(program):
    done = subprocess.run(["clingo", "-V0", "-Wnone", "0"], input=program, capture_output=True, text=True)
    return [set(line.split()) for line in done.stdout.splitlines()[:-1]]


@needs_clingo
def test_preferences_agree_with_clingo_and_have_checked_proofs():
    verdicts = {(1, 0): "true", (0, 1): "false", (0, 0): "unknown", (1, 1): "contradictory"}
    games = [each for each in map(game, range(120)) if "negation-cycle" not in codes(checked(each[0]))]
    blocking = 0
    for text, program in games:
        (model,) = stable_models(program)
        blocking += any(atom.startswith("blocked") for atom in model)
        keys = [f"({atom[0].lower()},{atom[2]})" for atom in ATOMS]
        results = solved(text, proofs=len(text) % 4 == 0).results
        assert [each.answer for each in results] == [verdicts[f"yes{k}" in model, f"no{k}" in model] for k in keys], (
            text
        )
        proved = [each for result in results for each in result.attempts if each.status == "proved"]
        assert len(text) % 4 or all(each.proof.kind == "forward" for each in proved), text
    assert len(games) > 30 and blocking > 10


BIRDS = """
semantics rules
const pip, tux: Thing
pred Bird(Thing)
pred Penguin(Thing)
pred Flies(Thing)
fact birds: Bird(pip) and Bird(tux)
fact tux: Penguin(tux)
rule fly: forall x. Bird(x) -> Flies(x)
rule waddle overrides fly: forall x. Penguin(x) -> not Flies(x)
"""


def test_only_a_condition_that_is_derived_blocks_the_weaker_rule():
    assert answers(BIRDS + "query p: Flies(pip)\nquery t: Flies(tux)") == {"p": "true", "t": "false"}


def test_a_step_cannot_revive_a_rule_by_not_citing_its_exception():
    plan = "query q: Flies({0})\nplan p for q\n  s1: Flies({0}) by birds, fly\n"
    states = [solved(BIRDS + plan.format(name)).traces[0].steps[0].state for name in ("pip", "tux")]
    assert states[0] == "holds" != states[1]


def test_an_untranslated_sentence_might_be_an_exception():
    assert answers(BIRDS + "::: Pip is an odd one.\nquery p: Flies(pip)") == {"p": "undecided"}


def test_preferences_are_not_exported_as_if_they_were_not_there():
    with pytest.raises(LogicError, match="not derived"):
        exported(checked(BIRDS + "query p: Flies(pip)").theory)


HELPERS = "sort Animal = {owl, fox, elk}\npred Awake\nclosed pred Helps(Animal)\n"


@pytest.mark.parametrize("engine", ["auto", "z3"])
@pytest.mark.parametrize(("given", "answer"), [("Awake", "false"), ("not Awake", "true"), ("true", "unknown")])
def test_negation_through_other_arguments_is_no_cycle(engine, given, answer):
    rules = "rule Helps(fox) -> Helps(elk)\nrule not Helps(owl) -> Helps(fox)\nrule Awake -> Helps(owl)\n"
    assert answers(f"{HELPERS}{rules}query q: Helps(elk)\n  given {given}", engine=engine) == {"q": answer}


def test_negation_through_arguments_that_can_meet_is_a_cycle():
    assert "negation-cycle" in codes(checked(HELPERS + "rule forall x. not Helps(owl) -> Helps(x)"))
