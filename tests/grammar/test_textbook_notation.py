"""Formulas as logic textbooks print them."""

import pytest

from logic_grammar.formatter import format_text
from logic_grammar.parser import parse_statement
from support import answers


@pytest.mark.parametrize(
    ("textbook", "plain"),
    [
        ("∀xR(x)", "forall x. R(x)"),
        ("∃y∀xL(x,y)", "exists y. forall x. L(x, y)"),
        ("∀xR(x) → ∃xR(x)", "(forall x. R(x)) -> (exists x. R(x))"),
        ("¬∃x₁Über(x₁)", "not exists x₁. Über(x₁)"),
        ("∀x∃yx=y", "forall x. exists y. x = y"),
        ("(∀x)(∃y)L(x, y) ∧ P", "(forall x. exists y. L(x, y)) and P"),
        ("(∀x: Person)[P(x) → (Q(x) \\/ ⊥)]", "forall x: Person. P(x) -> Q(x) or false"),
        ("∀x[P(x) /\\ ⊤]", "forall x. P(x) and true"),
        # These are variables with long names.
        ("∀xR(P(xR))", "forall xR. P(xR)"),
        ("∀myCat. P", "forall myCat. P"),
        ("∀xS: Set. P", "forall xS: Set. P"),
        ("∀item(P(i))", "forall item. P(i)"),
        ("(∀x. P(x)) → Q", "(forall x. P(x)) -> Q"),
    ],
)
def test_a_textbooks_formula_means_the_plain_one(textbook, plain):
    # A shape that comes again is read by another way.
    for label in "abc":
        assert parse_statement(f"fact {label}: {textbook}") == parse_statement(f"fact {label}: {plain}")
    assert parse_statement(format_text(f"fact {textbook}", "ascii").strip()) == parse_statement(f"fact {plain}")


def test_the_formatter_keeps_the_notation():
    assert format_text("fact ∃y∀xL(x,y)/\\[ P\\/⊥ ]\n") == "fact ∃y ∀x L(x, y) /\\ [P \\/ ⊥]\n"
    assert format_text("fact [P\\/⊥]", "unicode") == "fact [P ∨ ⊥]\n"


def test_brackets_must_match():
    assert parse_statement("fact ∀x[P(x) → Q(x))").message == "Expected an operator or `]`, found `)`."
    assert parse_statement("fact [P").hint == "A `[` is still open: close it with `]`."


def test_a_file_that_declares_the_variable_as_a_predicate_keeps_its_meaning():
    assert answers("pred x\npred R(Thing)\nfact ∀xR(x)\nquery q: x") == {"q": "true"}
