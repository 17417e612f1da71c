import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_grammar import syntax
from logic_grammar.document import parse
from logic_grammar.formatter import format_text
from logic_grammar.limits import MAX_NESTING
from logic_grammar.parser import parse_formula, parse_statement
from logic_grammar.printer import print_expr, print_statement
from logic_grammar.syntax import Apply, Bind, Binder, Name, Op
from logic_grammar.words import ASCII_SPELLING, KEYWORDS


def statements(text):
    return [block.statement for block in parse(text).blocks]


@pytest.mark.parametrize(
    ("text", "bracketed"),
    [
        ("a or b and c", "a or (b and c)"),
        ("a or b xor c or d", "((a or b) xor c) or d"),
        ("a -> b -> c", "a -> (b -> c)"),
        ("a <-> b -> c", "a <-> (b -> c)"),
        ("not a = b", "not (a = b)"),
        ("-a * b + c < d", "(((-a) * b) + c) < d"),
        ("a and forall x. b or c", "a and (forall x. (b or c))"),
        ("∀x P(x) → Q", "(forall x. P(x)) -> Q"),
        ("∃x ∀y (P(x) ∧ Q) ∨ R", "(exists x. forall y. P(x) and Q) or R"),
        ("∀x ¬P(x) ∧ Q", "(forall x. not P(x)) and Q"),
        ("1 + if a then 2 else 3 + 4", "1 + (if a then 2 else (3 + 4))"),
        ("a<-1", "a < (-1)"),
        ("notable or order", "(notable) or (order)"),
        ("zoe\u0308 = `zoë`", "zoë = zoë"),
    ],
)
def test_precedence(text, bracketed):
    assert not isinstance(parse_formula(text), syntax.Broken)
    assert parse_formula(text) == parse_formula(bracketed)


@pytest.mark.parametrize(("other", "name"), ASCII_SPELLING.items())
def test_every_spelling_means_the_same(other, name):
    shape = {
        "true": "{}",
        "false": "{}",
        "not": "{} a",
        "forall": "{} x. a",
        "exists": "{} x. a",
        "in": "a {} {{b}}",
    }.get(name, "a {} b")
    assert not isinstance(parse_formula(shape.format(other)), syntax.Broken)
    assert parse_formula(shape.format(other)) == parse_formula(shape.format(name))


def test_a_broken_statement_hides_no_other():
    text = "fact (a\nfact b\n\n# aside\n  and c\nfact ::: \nquery q: d"
    assert [isinstance(each, syntax.Broken) for each in statements(text)] == [True, False, True, False]
    assert statements(text)[1].formula == parse_formula("b and c")


def test_a_byte_order_mark_inside_a_file_drops_no_premise():
    assert "U+FEFF" in statements("fact a\n\ufefffact b")[1].message


def test_english_belongs_to_what_it_follows():
    (choice,) = statements(
        "choice c ::: Which # one\n  ::: is it?\n  given g ::: If so.\n  A: a\n    ::: First.\n  B ::: Second."
    )
    assert choice.english.text == "Which # one is it?"
    assert choice.givens[0].english.text == "If so."
    assert [(option.english.text, option.formula is None) for option in choice.options] == [
        ("First.", False),
        ("Second.", True),
    ]


@pytest.mark.parametrize(
    ("text", "marked", "words"),
    [
        ("fact P(a", "a", "still open"),
        ("fact a and", "and", "Expected a formula or a term after `and`"),
        ("facts a", "facts", "Did you mean `fact`?"),
        ("e1: P -> Q", "e1", "`query e1: …` to ask, or `fact e1: …`"),
        ("rule1 : P", "rule1", "`fact rule1: …`"),
        ("const count: Thing", "count", "is a keyword"),
        ("fact 1 < x < 3", "<", "do not chain"),
        ("fact a\n  fact b", "fact", "column 0"),
        ("expect true", "expect", "Indent"),
        ("  fact a", "fact", "no statement above"),
        ("fact P(“a)", "“", "left double quotation mark"),
        ("const left-hand: Thing\n", "-", "Expected `:` or `,`"),
        ("query q", "q", "a formula, or `:::` and English"),
        ("choice c\n  A: a b", "b", "line of its own"),
        ("semantics rule", "rule", "is a keyword"),
        ("semantics modal", "modal", "`classical`, `rules` or `closed`"),
        ("query q: a\n  expect true\n  expect false", "expect false", "second `expect`"),
    ],
)
def test_syntax_errors_say_where_and_what(text, marked, words):
    broken = parse_statement(text)
    assert (broken.code, broken.span.of(text)) == ("syntax", marked)
    assert words in f"{broken.message} {broken.hint}"


@pytest.mark.parametrize(
    "formula",
    [
        "(" * 50_000 + "a" + ")" * 50_000,
        "not " * 5_000 + "a",
        " -> ".join(["a"] * (MAX_NESTING + 2)),
        "9" * 100_000 + " = a",
    ],
    ids=["parentheses", "negations", "implications", "digits"],
)
def test_past_a_limit(formula):
    assert parse_statement(f"fact {formula}").code == "limit"


names = st.sampled_from(["a", "b", "zoë", "सिंह", "x_1", "two words", "count", "2nd"]).map(Name)
binders = st.lists(st.builds(Binder, names, st.none() | names), min_size=1, max_size=2).map(tuple)


def compound(inner):
    def op(operators, least, most):
        return st.builds(
            Op, st.sampled_from(operators.split()), st.lists(inner, min_size=least, max_size=most).map(tuple)
        )

    return (
        op("not neg abs ord possible necessary", 1, 1)
        | op("-> <-> = != < <= > >=", 2, 2)
        | op("and or xor + * in distinct", 2, 4)
        | op("if", 3, 3)
        | st.builds(Apply, names, st.lists(inner, max_size=3).map(tuple))
        | st.builds(Bind, st.sampled_from(["forall", "exists", "count", "sum"]), binders, inner)
        | st.builds(Bind, st.just("distinct"), st.tuples(st.builds(Binder, names, names)), inner)
    )


exprs = st.recursive(
    st.builds(Apply, names) | st.builds(syntax.Number, st.integers(0, 99)) | st.builds(syntax.Truth, st.booleans()),
    compound,
    max_leaves=12,
)


@given(exprs)
@settings(max_examples=300)
def test_print_then_parse_gives_the_same_tree(expr):
    question = syntax.Question(
        "choice", Name("c"), options=(syntax.Option(Name("A"), expr),), givens=(syntax.Given(expr),)
    )
    text = print_statement(question)
    assert parse_formula(print_expr(expr)) == expr
    assert statements(text) == statements(format_text(text, "unicode")) == [question]


pieces = [
    *sorted(KEYWORDS),
    *ASCII_SPELLING,
    *'(){},.:`"#-*=',
    "..",
    ":::",
    "P",
    "a",
    "x",
    "1",
    "Thing",
    "\n",
    "\n  ",
    "\r\n",
    "\u2028",
]
heads = [
    "",
    "fact ",
    "query q: ",
    "choice c\n  A: ",
    "plan p for q\n  s: ",
    "sort S = ",
    "pred P(Thing)\nconst a: Thing\nrule ",
]


@given(
    st.text()
    | st.builds(
        lambda head, words: head + " ".join(words),
        st.sampled_from(heads),
        st.lists(st.sampled_from(pieces), max_size=12),
    )
)
@settings(max_examples=600)
def test_any_text_is_parsed_checked_and_formatted(text):
    for diagnostic in check(Source("a.logic", text)).diagnostics:
        assert 0 <= diagnostic.place.span.start <= diagnostic.place.span.end <= len(text)
    formatted = format_text(text)
    assert statements(formatted) == statements(text)
    assert format_text(formatted) == formatted


def test_parsing_after_an_edit_equals_parsing_afresh():
    bits = ["fact a", "fact a\n", "\n", "\r\n", "\r", "  ", "# c", "#", " and b", "\n  ::: e", "\ufeff", "x"]
    generator, document = random.Random(2), parse("")
    for _ in range(5_000):
        text = document.text[:150]
        start = generator.randint(0, len(text))
        text = text[:start] + generator.choice(bits) + text[start + generator.choice([0, 0, 1, 9]) :]
        document = parse(text, document)
        assert document == parse(text)
