"""Each short way of reading gives just what the long one gives: trees, spans, formulas and diagnostics."""

import random
import re
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path

import pytest

from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_checker.statements import check_in_full, plain_literal
from logic_grammar.document import parse
from logic_grammar.parser import parse_with_lark
from logic_grammar.shapes import parse_by_shape

EXAMPLES = [path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parents[2].glob("examples/**/*.logic"))]
RARE = [
    "fact Age(ann, (31)) and 2.50 < -x - 7  ::: Ann is 31.  ",
    "query q: which x: T. P(x)  # why\n  expect {-3, 4, ann}",
    "query q: value f(`a b`)\n  given P  ::: Say so.\n  alternative value 3 ::: Or so.\n  expect 2027-03-20",
    "rule r overrides s, t: P(é, x1) ::: One\r\n  ::: and two.",
    "choice c ::: Which?\n  A: P\n  B ::: None.\n  expect A",
    "closed pred P(T, U)  ::: {1} is {2}",
    "assume closed: (((suppose)))",
]
TOKENS = [
    *("a", "ann", "_", "x1", "e\u0301", "名前", "x²", "²", "`a b`", "`not`", "`:::`", "`#`", "`", '"', '"a#b"'),
    *("0", "007", "31", "1.50", "1.", "1..2", "٣", "9" * 1001, "-", "(", ")", ",", ".", ":", "::", "¬", "->", "{", "}"),
    *(":::", "::: Text. ", ":::\x1c", "#", "# `a`", " ", "", "\t", "\xa0", "\n", "\n  ", "\r  ", "\u2028"),
    *("not", "true", "value", "closed", "alternative", "overrides", "assume", "suppose", "expect", "given", "date"),
]


def in_full(value):
    """With the fields that take no part in equality, such as spans and glosses."""
    if is_dataclass(value):
        return type(value), [in_full(getattr(value, field.name)) for field in fields(value)]
    if isinstance(value, dict):
        return [(key, in_full(item)) for key, item in value.items()]
    return (type(value), [*map(in_full, value)]) if isinstance(value, tuple | list) else (type(value), value)


def altered(text, generator):
    pieces = re.split(r"(\w+|\W)", text)
    for _ in range(generator.randrange(3)):
        pieces[generator.randrange(len(pieces))] = generator.choice(TOKENS)
    return "".join(pieces)


def test_a_mould_makes_the_tree_that_lark_does():
    generator = random.Random(1)
    statements = [block.text for text in EXAMPLES for block in parse(text).blocks]
    texts = statements + [altered(generator.choice(pool), generator) for pool in (statements, RARE) for _ in range(400)]
    texts = [block.text for text in texts for block in parse(text).blocks]
    lark, moulded = cache(parse_with_lark), 0
    for text in texts:
        # Only a shape that comes again gets a mould.
        _, tree = parse_by_shape(text, lark), parse_by_shape(text, lark)
        assert in_full(tree) == in_full(lark(text)), text
        moulded += tree is not lark(text)
    assert moulded > len(texts) / 3


DECLARATIONS = """\
sort Pet = {cat, dog}
sort Cats: Pet = {cat}
sort Few = 1..3
const ann: Thing
const pet: Pet
const n: Int
const lost: Nowhere
const half:
func f(Thing): Thing
pred Rain
pred date(Int)
pred Vague(Nowhere)
pred Owns(Thing, Pet)
closed pred Purrs(Cats)
pred Has(Few)
pred Costs(Real)
pred On(Date)
"""


@pytest.mark.parametrize("semantics", ["classical", "rules", "closed"])
def test_a_plain_fact_is_checked_as_any_other_statement(semantics):
    generator = random.Random(semantics)
    terms = ["cat", "dog", "ann", "pet", "n", "lost", "half", "who", "Rain", "f(ann)", "f", "2", "9", "1.5", "(cat)"]
    heads = ["Rain", "ann", "Who", "Owns({}, {})", "Owns({})", "Rain({})", "f({})", "Owns(ann, {})"]
    heads += [f"{name}({{}})" for name in ("date", "Vague", "Purrs", "Has", "Costs", "On")]
    forms = ["fact {}", "fact l: not {}", "assume ({}) ::: So.", "rule not not {}", "rule r overrides l: {}"]
    forms.append("fact {}\n  alternative Rain")
    atoms = sorted({head.format(term, generator.choice(terms)) for head in heads for term in terms})
    facts = [form.format(atom) for atom in atoms for form in forms]
    checked = check(Source("a.logic", "\n".join([f"semantics {semantics}", DECLARATIONS, *facts])))
    for _, block, result in checked.entries:
        assert in_full(result) == in_full(check_in_full(block.statement, checked.declared, checked.semantics)), block
    formulas = [block.statement.formula for block in checked.document.blocks[-len(facts) :]]
    assert sum(bool(plain_literal(formula, checked.declared)) for formula in formulas) > 30
