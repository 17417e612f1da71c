"""Whatever a program holds, it gives a file, and the file has no syntax error but at text that was kept."""

import os
import random
import re

import pytest

from logic_engine.formats.importing import import_record
from logic_engine.formats.records.reading import Record
from support import checked

PROGRAMS = (
    "Predicates:\nSees($x, $y, bool) ::: Does x see y?\nFacts:\nWet(Pip, True) ::: Pip is wet.\nRules:\n"
    "Wet($x, True) && !Sees($x, old mill) >>> Not(Dry($x), True)\nQuery:\nDry(Pip, False)",
    "Predicates:\nWet(x) ::: x is wet.\nPremises:\n∀x (Wet(x) → ¬∃y (Sees(x, y) ⊕ x = y)) ::: Pip is wet.\n"
    "Conclusion:\nWet(pip) ∨ Dry(x) ::: Pip is dry.",
    "Domain:\n1: low\nVariables:\na [IN] [1, 2]\nb [IN] [1, 2]\nConstraints:\na < b + 1 ::: Pip is wet.\n"
    "AllDifferentConstraint([a, b])\nQuery:\nA) a == 1\nB) b == 3 - 2",
    "# Declarations\ns = EnumSort([p, q])\nt = EnumSort([q, r])\nf = Function([s] -> [int])\n# Constraints\n"
    "ForAll([x:s], If(1 <= f(x) <= 2, f(x) % 2 == 1, x in [p])) ::: Pip is wet.\n# Options\nQuestion ::: Which?\n"
    "f(p) > Max(1, 2)\nis_accurate_list([Count([x:t], x != q) == 1]) ::: (A)\nis_exception(is_sat(p < q)) ::: (B)",
)
PIECES = (
    *"()[],:$?`'\"#\\-=\n\r\0\u2028\ufeff²٣é", ":::", "[]", "()", "[x:s]", "And(", "Sum", "Distinct", "True", "bool",
    "forall", "if", "Thing", "Int", "int", "9" * 30, "Query:", "# Options", "A)", "(C)", "{1}", "$", "\ud800", "in",
)  # fmt: skip
OPTIONS = ({"A": "True", "B": "False"}, {"A": "Pip is wet.", "B": "Pip is dry."})
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "150"))


def assert_imports(program, sentences=("Pip is wet.", "Dry things see the mill."), options=OPTIONS[0]):
    text = import_record(Record("r", sentences, "If Pip is dry, then which?", options, "A", program=program))
    for fault in checked(text).diagnostics:
        if fault.code == "syntax":
            assert fault.place.span.of(text) == "?", f"{fault.message}\n{text}"


@pytest.mark.parametrize("program", PROGRAMS)
def test_spoiled_programs(program):
    chance = random.Random(program)
    for _ in range(ROUNDS):
        tokens = re.findall(r"\w+|.", program, re.DOTALL)
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(tokens))
            tokens[at : at + chance.randint(0, 2)] = chance.choice(
                [[], [chance.choice(PIECES)], [chance.choice(tokens)]]
            )
        assert_imports("".join(tokens), chance.choice([(), ("Pip is wet.", "Rain.")]), chance.choice(OPTIONS))


@pytest.mark.parametrize(
    "line",
    [
        "Not(" * 5000 + "f(p)" + ")" * 5000,
        "Max(1, 2, 3, " * 40 + "1" + ")" * 40 + " == 1",
        "If(" * 60 + "p == q" + ", p == q, p == q)" * 60,
        "1" + " * 2" * 5000 + " == 1",
        "9" * 5000 + " == 1",
        "1 < (" * 60 + "1" + ") < 2" * 60,
    ],
    ids=range(6),
)
def test_lines_that_would_be_huge(line):
    assert_imports(f"s = EnumSort([p, q])\n# Constraints\n{line}")
