"""Random finite rule sets, each answered by the general engine, with Booleans, by evaluation and from a least model.

They have blanks, conflicts, zero divisors and exceptions. `python -m tests.answers.random_rule_sets 0 5000` compares
that many, with four questions each.
"""

import random
import sys
from collections import Counter
from unittest.mock import patch

from logic_checker.formulas import negation
from logic_engine.answers.answering import Answerer
from logic_engine.evidence.results import answer_kind
from logic_engine.provers import choice
from logic_engine.provers.smt import booleans
from logic_engine.provers.smt.prover import Z3Prover
from logic_engine.runtime.budget import Budget
from tests.support import checked

HEAD = """\
sort S = {p, q, r}
sort N = -1..3
sort Pair = 1..2
const a, b, c: N
const s: S
func f(S): N
func g(Pair): Pair
pred P(S)
pred Q(S)
pred R(S, S)
"""
WAYS = {
    "general": {},
    "booleans": {(booleans, "MANY_BOOLEANS"): 1, (booleans, "_FEW_CASES"): 1},
    "evaluation": {(choice, "_is_hard_to_search"): lambda formula: True},
    "least model": {(choice, "MANY_INSTANCES"): 0},
}


class Maker:
    def __init__(self, seed):
        self.chance = random.Random(seed)

    def pick(self, depth, leaves, branches):
        form, *parts = self.chance.choice(branches if depth and self.chance.random() < 0.7 else leaves)
        return form.format(*(part(max(0, depth - 1)) for part in parts))

    def member(self, depth):
        return self.chance.choice("pqrs")

    def number(self, depth):
        n = self.number
        leaves = [("a",), ("b",), ("c",), ("f({})", self.member), (str(self.chance.randint(0, 3)),), ("ord(s)",)]
        branches = [(f"({{}} {op} {{}})", n, n) for op in "+-*"]
        branches += [
            *((f"{name}({{}}, {{}})", n, n) for name in ("min", "max")),
            *((f"{name}({{}}, {divisor})", n) for name, divisor in (("div", "b"), ("mod", "2"), ("div", "2"))),
            ("abs({})", n),
            ("g(a + {})", n),
            ("(if {} then {} else {})", self.formula, n, n),
            ("count(x: S. P(x) or {})", self.formula),
            ("sum(x: S. f(x) * {})", lambda _: self.chance.choice(["2", "-1", "ord(x)"])),
            ("max(x: S. f(x))",),
        ]
        return self.pick(depth, leaves, branches)

    def atom(self, depth):
        return self.pick(0, [("P({})", self.member), ("Q({})", self.member), ("R({}, {})", *[self.member] * 2)], [])

    def formula(self, depth):
        f, n = self.formula, self.number
        compared = (f"({{}} {self.chance.choice(['<', '<=', '=', '!=', '>', '>='])} {{}})", n, n)
        branches = [compared] * 4 + [(f"({{}} {op} {{}})", f, f) for op in ("and", "or", "xor", "->", "<->")]
        branches += [("(not {})", f), ("distinct(x: S. f(x))",), ("distinct(a, b, {})", n), ("({} in {{0, 2, c}})", n)]
        return self.pick(depth, [("{}", self.atom), compared], branches)

    def premise(self, number):
        subject, depth = self.chance.choice(["a", "b", "c", "f(p)"]), self.chance.randint(0, 2)
        usual = f"rule r{number}: {subject} = {self.number(depth)}"
        horn = ["P(x) -> Q(x)", "Q(x) -> R(x, q)", "R(p, x) -> P(x)", "Q(x) -> f(x) > 0", "not R(x, x)"]
        return self.chance.choice(
            [
                f"fact {subject} = {self.chance.randint(0, 3)}",
                f"fact {self.atom(0).replace('s', 'p')}",
                f"fact {self.formula(2)}",
                f"rule forall x: S. {self.chance.choice(horn)}",
                f"rule forall x: S. {self.chance.choice(horn)}",
                f"{usual}\nrule e{number} overrides r{number}: {self.formula(1)} -> {subject} = {self.number(0)}",
            ]
        )


def rule_set(seed):
    maker = Maker(seed)
    premises = [maker.premise(number) for number in range(maker.chance.randint(2, 6))]
    counted = maker.chance.choice(["a", "s, b", "P", "g"])
    asked = [maker.formula(2), maker.atom(0), f"value {maker.number(1)}", f"solutions {counted}"]
    return HEAD + "\n".join([*premises, *(f"query q{number}: {each}" for number, each in enumerate(asked))]) + "\n"


def results_by(way, theory):
    changes = [patch.object(*target, value) for target, value in WAYS[way].items()]
    try:
        for change in changes:
            change.start()
        answerer = Answerer(theory, "z3" if way == "general" else "auto", minimize=False)
        return [answerer.answer(question, Budget.of(10)) for question in theory.questions]
    finally:
        for change in changes:
            change.stop()


def compare(seed):
    """Fails unless all ways agree, and the premises that each proof names are enough. Returns the kinds of answer."""
    theory = checked(text := rule_set(seed)).theory
    expected = [result.answer for result in results_by("general", theory)]
    for way in list(WAYS)[1:]:
        results = results_by(way, theory)
        for result, right in zip(results, expected, strict=True):
            assert result.answer == right or "undecided" in (result.answer, right), (seed, way, result.name, text)
        for attempt in (each for result in results[:3] for each in result.attempts if each.status == "proved"):
            (again,) = Z3Prover(attempt.premises, minimize=False).prove([attempt.goal], Budget.of(10))
            assert again.status != "unprovable", (seed, way, negation(attempt.goal), text)
    return [answer if isinstance(answer, str) else answer_kind(answer) for answer in expected]


if __name__ == "__main__":
    print(Counter(kind for seed in range(*map(int, sys.argv[1:])) for kind in compare(seed)))
