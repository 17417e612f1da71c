"""Random theories over a few small numbers and dates, with each question's answer found by trying every situation.

Each expression is made twice, as logic and as Python, so the reference shares no code with the engine.
`python tests/answers/random_quantities.py 0 5000` compares that many.
"""

import datetime
import math
import random
import sys
from collections import Counter
from fractions import Fraction
from itertools import product

from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_engine.answers.answering import Answerer
from logic_engine.evidence.results import plain_answer
from logic_engine.runtime.budget import Budget

HEAD = """\
sort S = {p, q}
sort Small = -2..2
sort Pair = 1..2
const a: Small
const x: Real
const d: Date
func f(S): Pair
pred P(S)
fact x in {0.5, -1.25, 2}
fact date(2028, 2, 28) <= d and d <= date(2028, 3, 1)
"""
_DAYS = [datetime.date(2028, 2, 28).toordinal() + days for days in range(3)]
_REALS = [Fraction(1, 2), Fraction(-5, 4), Fraction(2)]
_TABLES = [list(product(values, repeat=2)) for values in ((1, 2), (False, True))]
_NAMES = ("a", "x", "d", "f", "P")
_SITUATIONS = list(product(range(-2, 3), _REALS, _DAYS, *_TABLES))
_HELPERS = {
    "F": Fraction,
    "floor": math.floor,
    "nearest": lambda t: int(t + Fraction(1, 2)) if t >= 0 else -int(Fraction(1, 2) - t),
    "div": lambda m, n: m // n if n > 0 else -(m // -n),
}


class Maker:
    """Each method returns the logic and the Python."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def pick(self, depth, leaves, branches):
        """A form is the logic, the Python, and what makes each `{}` in them."""
        logic, python, *parts = self.random.choice(branches if depth and self.random.random() < 0.8 else leaves)
        made = [part(max(0, depth - 1)) for part in parts]
        return logic.format(*(each[0] for each in made)), python.format(*(each[1] for each in made))

    def integer(self, depth):
        i, r, d, n = self.integer, self.real, self.date, str(self.random.randint(0, 4))
        leaves = [("a", "a"), ("f(p)", "f[0]"), ("f(q)", "f[1]"), (n, n), ("count(s: S. P(s))", "sum(P)")]
        branches = [(f"({{}} {op} {{}})", f"({{}} {op} {{}})", i, i) for op in "+-*"]
        branches += [
            ("div({}, -2)", "div({}, -2)", i),
            ("div({}, f(p))", "div({}, f[0])", i),
            ("mod({}, -3)", "({} % 3)", i),
            ("mod({}, f(q) + 1)", "({} % (f[1] + 1))", i),
            ("floor({})", "floor({})", r),
            ("round({})", "nearest({})", r),
            ("({} - {})", "({} - {})", d, d),
            ("max({}, {})", "max({}, {})", i, i),
            ("(if {0} then {1} else {2})", "({1} if {0} else {2})", self.formula, i, i),
        ]
        return self.pick(depth, leaves, branches)

    def real(self, depth):
        r, n = self.real, self.random.choice(["0.1", "2.5", "1.75"])
        branches = [(f"({{}} {op} {{}})", f"({{}} {op} {{}})", r, self.number) for op in "+-"]
        branches += [
            ("({} / 3)", "(F({}) / 3)", self.number),
            ("({} / f(q))", "(F({}) / f[1])", self.number),
            ("({} * -1.5)", "({} * F(-3, 2))", self.number),
            ("abs({})", "abs({})", r),
            ("min({}, {}, 1)", "min({}, {}, 1)", r, self.number),
            ("sum(s: S. f(s) / 4)", "F(sum(f), 4)"),
        ]
        return self.pick(depth, [("x", "x"), ("x", "x"), (n, f"F{Fraction(n).as_integer_ratio()}")], branches)

    def number(self, depth):
        return self.random.choice([self.integer, self.real])(depth)

    def date(self, depth):
        d = self.date
        branches = [(f"({{}} {op} {{}})", f"({{}} {op} {{}})", d, self.integer) for op in "+-"]
        leaves = [("d", "d"), ("d", "d"), ("date(2028, 2, 29)", str(_DAYS[1]))]
        return self.pick(depth, leaves, [*branches, ("min({}, {})", "min({}, {})", d, d)])

    def formula(self, depth):
        op, side = self.random.choice(["<", "<=", "=", "!=", ">="]), self.random.choice([self.number] * 3 + [self.date])
        compared = (f"({{}} {op} {{}})", f"({{}} {'==' if op == '=' else op} {{}})", side, side)
        f = self.formula
        branches = [compared] * 3 + [("({} or {})", "({} or {})", f, f), ("({} -> {})", "(not {} or {})", f, f)]
        return self.pick(depth, [("P(p)", "P[0]"), ("(not P(q))", "(not P[1])"), compared], branches)


def _function(python):
    return eval(f"lambda {', '.join(_NAMES)}: {python}", dict(_HELPERS))


def random_problem(seed):
    """The text, and each question's answer. A number is a `Fraction`, and `values` lists all that the term can be."""
    maker = Maker(seed)
    facts = [maker.formula(2) for _ in range(maker.random.randint(1, 4))]
    is_date = maker.random.random() < 0.2
    term, claim = (maker.date if is_date else maker.number)(2), maker.formula(2)
    counted = maker.random.sample(["a", "f", "P"], maker.random.randint(1, 2))
    asked = {"value": term[0], "minimum": term[0], "maximum": term[0], "solutions": ", ".join(counted)}
    lines = [
        *(f"fact {logic}" for logic, _ in facts),
        *(f"query {word}: {word} {what}" for word, what in asked.items()),
    ]
    text = HEAD + "\n".join([*lines, f"query claim: {claim[0]}\n"])
    holds, value, is_true = map(_function, (" and ".join(python for _, python in facts), term[1], claim[1]))
    allowed = [each for each in _SITUATIONS if holds(*each)]
    count = len({tuple(each[_NAMES.index(name)] for name in counted) for each in allowed})
    if not allowed:
        return text, {**dict.fromkeys([*asked, "claim"], "contradictory"), "solutions": 0}, []
    values = sorted({value(*each) for each in allowed})
    values = [datetime.date.fromordinal(day).isoformat() for day in values] if is_date else values
    verdicts = {str(bool(is_true(*each))).lower() for each in allowed}
    right = {"value": "unknown" if values[1:] else values[0], "minimum": values[0], "maximum": values[-1]}
    return text, {**right, "solutions": count, "claim": verdicts.pop() if len(verdicts) == 1 else "unknown"}, values


def _read(text):
    return text if text[0].isalpha() or text.count("-") == 2 else Fraction(text)


def compare(seed):
    """Fails on a wrong answer. Returns each question's name, with the kind of its answer."""
    text, right, values = random_problem(seed)
    checked = check(Source("random.logic", text))
    assert not checked.has_static_error, (text, checked.diagnostics)
    answerer, kinds = Answerer(checked.theory, minimize=False), []
    for question in checked.theory.questions[:4]:
        result = answerer.answer(question, Budget.of(10))
        answer = plain_answer(result.answer)
        assert _read(answer) in (right[question.label], "undecided"), (seed, text, question.label, answer)
        found = [_read(example.value) for example in result.examples if example.value]
        assert found == values if result.has_every_value else set(found) <= set(values), (seed, text)
        kinds.append((question.label, answer if answer.isalpha() else "a value"))
    return kinds


if __name__ == "__main__":
    print(*sorted(Counter(kind for seed in range(*map(int, sys.argv[1:])) for kind in compare(seed)).items()), sep="\n")
