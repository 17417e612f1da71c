"""Asks cvc5 whether each file of a folder of variants expects the right answer.

python tests/sets/cross_check.py FOLDER
"""

import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import compress, product
from pathlib import Path

from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_checker.formulas import Apply, Op, conjunction, members_of, negation, show
from logic_checker.theory import Claim, Extreme, Solutions, ValueOf
from logic_engine.answers.answering import Answerer, answer
from logic_engine.evidence.results import Attempt
from logic_engine.formats.export import exported, smtlib_text
from logic_engine.runtime.budget import Budget, GaveUpError

_STATUSES = {"unsat": "proved", "sat": "unprovable", "unknown": "undecided"}


class Cvc5:
    """A prover for the one question of a text. It reads the SMT-LIB export."""

    def __init__(self, text):
        self.text = text
        self.theory = check(Source("variant.logic", text)).theory
        (self.question,) = self.theory.questions

    def prove(self, goals, _deadline=None):
        asked = tuple(replace(self.question, asks=Claim(goal)) for goal in goals)
        script = smtlib_text(exported(replace(self.theory, questions=asked)))
        # Each goal is exported both ways.
        script = "(reset)\n".join(script.split("(reset)\n")[::2])
        command = ["cvc5", "--lang=smt2", "--finite-model-find", "--tlimit-per=20000"]
        words = subprocess.run(command, input=script, capture_output=True, text=True, check=True).stdout.split()
        if "unknown" in words:
            raise GaveUpError
        return [Attempt(goal, _STATUSES[word]) for goal, word in zip(goals, words, strict=True)]

    def possible(self, formulas):
        attempts = self.prove(list(map(negation, formulas))) if formulas else []
        return [attempt.status == "unprovable" for attempt in attempts]

    def compared(self, term, op, value):
        """`term op value`, for a value as `expect` has it."""
        written = f"date({', '.join(str(int(n)) for n in value.split('-'))})" if value.count("-") == 2 else value
        claim = f"{self.text}\nquery compared: {show(term)} {op} {written}\n"
        return check(Source("variant.logic", claim)).theory.questions[-1].claim

    def agrees(self):
        expected = self.question.expected
        match self.question.asks:
            case ValueOf(term) if expected == "unknown":
                # Z3 only suggests a value that it might have.
                value = Answerer(self.theory).answer(self.question, Budget.of(60)).examples[0].value
                return self.possible([self.compared(term, op, value) for op in ("=", "!=")]) == [True, True]
            case ValueOf(term):
                return self.possible([self.compared(term, op, expected) for op in ("=", "!=")]) == [True, False]
            case Extreme(kind, term):
                beyond = "<" if kind == "minimum" else ">"
                return self.possible([self.compared(term, op, expected) for op in ("=", beyond)]) == [True, False]
            case Solutions() as asks:
                return str(self.count(self.theory.counted(asks))) == expected
        return answer(self.theory, self.question, self, Budget.of(600)).answer == expected

    def count(self, symbols):
        """The ways to fill in the functions' tables, which grow by one cell at a time."""
        ways = [[]]
        for cell in (Apply(each, args) for each in symbols for args in product(*map(members_of, each.params))):
            longer = [[*way, Op("=", (cell, value))] for way in ways for value in members_of(cell.symbol.result)]
            ways = list(compress(longer, self.possible(list(map(conjunction, longer)))))
        return len(ways)


def outcome(text):
    try:
        return "agrees" if Cvc5(text).agrees() else "DISAGREES"
    except GaveUpError:
        return "undecided"


if __name__ == "__main__":
    tally = Counter()
    for file in sorted(Path(sys.argv[1]).glob("*.logic")):
        tally[found := outcome(file.read_text(encoding="utf-8"))] += 1
        if found != "agrees":
            print(file, found, flush=True)
    print(dict(tally))
    sys.exit(bool(tally["DISAGREES"]))
