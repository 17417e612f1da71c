"""Logic-LM's dialects, imported and then solved."""

from textwrap import dedent

import pytest

from logic_engine.formats.importing import import_record, import_text
from logic_engine.formats.programs.first_order import read_formula
from logic_engine.formats.records.reading import Record
from logic_grammar.parser import parse_formula
from support import answers, checked, codes, solved


def imported(program, semantics=None):
    (problem,) = import_text(dedent(program), "puzzle.txt", semantics)
    assert problem.id == "puzzle"
    return problem.text


def with_problem(program, sentences, question, options=None):
    options = options or {"A": "True", "B": "False", "C": "Unknown"}
    return import_record(Record("r", tuple(sentences), question, options, program=dedent(program)))


HORN = """
    Predicates:
    Otter($x, bool) ::: Is x an otter?
    Splashes($x, $y, bool) ::: Does x splash y?
    Facts:
    Otter(Pip, True) ::: Pip is an otter.
    Rules:
    Otter($x, True) >>> Splashes($x, Grey Heron, True) && Dry($x, False)
    Query:
    Dry(Pip, False) ::: Pip is not dry.
"""


def test_a_horn_program_becomes_readable_rules():
    assert imported(HORN) == dedent("""\
        semantics rules

        const Pip, Grey_Heron: Thing
        pred Otter(Thing)  ::: {1} is an otter
        pred Splashes(Thing, Thing)  ::: {1} splashes {2}
        pred Dry(Thing)

        fact p1: Otter(Pip)  ::: Pip is an otter.
        rule p2: forall x. Otter(x) -> Splashes(x, Grey_Heron) and not Dry(x)

        query q: not Dry(Pip)  ::: Pip is not dry.
    """)
    assert answers(imported(HORN)) == {"q": "true"}


def test_the_flag_overrides_the_dialects_semantics():
    assert "semantics" not in imported(HORN, "classical")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text.replace("Rules:", ""),
        lambda text: text.replace("Predicates:", ""),
        lambda text: f"```prolog\n{text}\n```",
        lambda text: text.replace("\n", "\r\n\r\n"),
        lambda text: text.replace("Facts:", "**Facts:**").replace(", ", ",\u00a0"),
        lambda text: text.replace("Otter(Pip", "1. Otter(Pip"),
        *(
            lambda text, spelling=spelling: text.replace("Dry(Pip, False)", spelling)
            for spelling in ("!Dry(Pip)", "¬Dry(Pip, True)", "Not(Dry(Pip), True)", "Dry(Pip) = False", "not Dry(Pip)")
        ),
    ],
)
def test_other_spellings_of_a_horn_program_give_the_same_file(spoil):
    assert imported(spoil(HORN)) == imported(HORN)


@pytest.mark.parametrize("slot", ["bool", "?", "Unknown"])
def test_a_query_may_leave_its_truth_value_open(slot):
    assert "query q: Dry(Pip)" in imported(HORN.replace("Dry(Pip, False)", f"Dry(Pip, {slot})"))


def test_talk_after_the_query_is_a_comment():
    text = imported(HORN + "Answer: True\nSo the statement is true.")
    assert text.endswith("# True\n# So the statement is true.\n")


def test_an_individual_may_share_its_name_with_a_predicate():
    text = imported("Facts:\nOtter(Otter, True)\nQuery:\nOtter(Otter, True)")
    assert "fact p1: Otter(otter)" in text
    assert answers(text) == {"q": "true"}


@pytest.mark.parametrize(
    "line",
    ["Otter($x, True) ^ Wet($x, True)", "Otter($x, bool) >>> Wet($x, True)", "Pip is wet >>> Otter(Pip, True)", "Wet("],
)
def test_a_line_that_is_not_plain_is_kept_and_reported_where_it_stands(line):
    text = imported(HORN.replace("Rules:", f"Rules:\n    {line}"))
    (fault,) = [each for each in checked(text).diagnostics if each.severity == "error"]
    assert text.splitlines()[fault.place.start.line - 1] == f"fact p2: ? {line}"
    assert text.splitlines()[fault.place.start.line - 2].startswith("# Not converted: ")


def test_mistakes_stay_for_the_checker():
    assert "similar-names" in codes(checked(imported(HORN.replace("Otter(Pip", "Otters(Pip"))))
    assert "arity" in codes(checked(imported(HORN.replace("Otter(Pip,", "Otter(Pip, Pip,"))))


def first_order(premise, claim="Wet(pip)"):
    return imported(f"Predicates:\nWet(x) ::: x is wet.\nPremises:\nOtter(pip)\n{premise}\nConclusion:\n{claim}")


@pytest.mark.parametrize("rule", ["∀x (Otter(x) → Wet(x))", "Otter(x) → Wet(x)", "∀x (Otter(x)) → Wet(x)"])
def test_first_order_variables_are_bound_as_the_dialect_binds_them(rule):
    assert "rule p2: forall x. Otter(x) -> Wet(x)\n" in first_order(rule)
    assert "pred Wet(Thing)  ::: {1} is wet\n" in first_order(rule)
    assert answers(first_order(rule)) == {"q": "true"}


def test_first_order_names_need_not_be_ours():
    fact = 'Costs(pip, 4.5million) ∧ in(pip, "The Old Mill") ∧ Near(pip, old weir) ⊕ Sea-going(pip)'
    assert answers(first_order(fact, fact)) == {"q": "true"}


@pytest.mark.parametrize("claim", ["False", "Uncertain", "Wet(pip))", "Wet(pip) ∧ ... ∧ Otter(pip)"])
def test_a_conclusion_that_is_no_formula_gets_no_answer(claim):
    assert not solved(first_order("Wet(pip)", claim)).results


ORDERING = """
    Domain:
    1: lightest
    3: heaviest
    Variables:
    oak [IN] [1, 2, 3]
    red_pine [IN] [1, 2, 3]
    ash [IN] [1, 2, 3]
    Constraints:
    oak > ash ::: The oak is heavier than the ash.
    red_pine == 3 - 2
    AllDifferentConstraint([oak, red_pine, ash]) ::: All logs differ.
    Query:
    A) oak == 2
    B) ash == 2
"""


def test_an_ordering_has_a_range_and_a_constant_for_each_object():
    text = imported(ORDERING)
    assert text.startswith("sort Place = 1..3  ::: 1: lightest, 3: heaviest\nconst oak, red_pine, ash: Place\n")
    assert answers(text) == {"q": "B"}


def puzzle(*options, constraints=""):
    lettered = "\n".join(f"{option} ::: ({letter})" for letter, option in zip("ABCDE", options, strict=False))
    return imported(
        "# Declarations\n"
        "crew = EnumSort([Ada, Bo, Cy])\nrowers = EnumSort([Bo, Cy])\nseats = EnumSort([1, 2, 3])\n"
        "days = EnumSort([mon, tue, wed])\nseat = Function([crew] -> [seats])\noff = Function([crew] -> [days])\n"
        "tall = Function([crew] -> [bool])\n"
        "# Constraints\nDistinct([c:crew], seat(c))\nseat(Ada) == 1\ntall(Ada) == True\noff(Ada) == tue\n"
        f"{constraints}\n# Options\nQuestion ::: Which?\n{lettered}"
    )


def test_overlapping_sorts_become_subsets_and_numeric_ones_ranges():
    assert "sort rowers: crew = {Bo, Cy}\nsort seats = 1..3\n" in puzzle("tall(Ada)")
    text = imported("a = EnumSort([p, q])\nb = EnumSort([q, r])\n# Options\nExists([x:a, y:b], x == y) ::: (A)")
    assert "sort a_or_b = {p, q, r}" in text
    assert answers(text) == {"q": "A"}


@pytest.mark.parametrize(
    ("holds", "fails"),
    [
        ("is_sat(seat(Bo) == 2)", "is_valid(seat(Bo) == 2)"),
        ("is_unsat(seat(Bo) == 1)", "is_unsat(seat(Bo) == 3)"),
        ("is_exception(is_sat(seat(Bo) == 1))", "is_exception(is_sat(seat(Bo) == 2))"),
        ("is_sat(seat(Bo) == 2, seat(Cy) == 3)", "is_sat(seat(Bo) == 2, seat(Cy) == 2)"),
        ("is_accurate_list([seat(Bo) == 2, seat(Bo) == 3])", "is_accurate_list([seat(Bo) == 2])"),
        ("is_accurate_list([seat(Ada) == 1])", "is_accurate_list([seat(Ada) == 1, seat(Ada) == 2])"),
        ("is_max(seat(Bo), 3)", "is_min(seat(Bo), 3)"),
        ("is_equivalent(seat(Bo) == 2, seat(Cy) == 3)", "is_equivalent(seat(Bo) == 2, seat(Cy) == 2)"),
        ("Xor(seat(Bo) == 2, seat(Cy) == 2)", "Xor(seat(Bo) > 1, seat(Cy) > 1)"),
        ("Abs(seat(Bo) - seat(Cy)) == 1", "seat(Bo) - seat(Cy) == 1"),
        ("Sum([r:rowers], seat(r)) == 5", "Sum([seat(Ada), seat(Bo)]) == 5"),
        ("Sum([tall(Ada), seat(Bo) > 1]) == 2", "Sum([c:crew], tall(c)) == 0"),
        ("Count([c:crew], seat(c) > 1) == 2", "AtLeast(3, [c:crew], seat(c) > 1)"),
        ("If(seat(Bo) == 2, seat(Cy) == 3, seat(Cy) == 2)", "If(tall(Ada), 1, 2) == 2"),
        ("ForAll([r:rowers], 2 <= seat(r) <= 3)", "ForAll([c:crew], 2 <= seat(c) <= 3)"),
        ("Max(seat(Bo), seat(Cy)) == 3", "Min([seat(Bo), seat(Cy)]) == 3"),
        ("seat(Ada) % 2 == 1", "seat(Ada) % 2 == 0"),
        ("seat(Bo) not in [1]", "seat(Bo) in [1, 2]"),
        ("seat(Bo) == 2 ==> seat(Cy) == 3 && tall(Ada)", "seat(Bo) == 2 Or seat(Cy) == 1"),
        ("off(Ada) < wed", "off(Ada) + 1 == mon"),
        ("(seat(Bo) == 2) == (seat(Cy) == 3)", "tall(Ada) != True"),
    ],
)
def test_the_puzzle_dialects_operators_mean_what_they_do_there(holds, fails):
    assert answers(puzzle(fails, holds)) == {"q": "B"}


def test_a_line_among_the_options_is_given():
    program = "n = EnumSort([1, 2])\nat = Function([] -> [n])\n# Options\nat > 1\nis_valid(at == 2) ::: (A)"
    assert "  given at > 1\n" in imported(program)
    assert answers(imported(program)) == {"q": "A"}


def test_nothing_is_run_as_python(tmp_path):
    mark = tmp_path / "mark"
    text = puzzle(f"__import__('pathlib').Path('{mark}').touch()", constraints=f"open('{mark}', 'w')")
    assert not solved(text).results
    assert not mark.exists()


SENTENCES = ("Otters are sleek.", "Every otter is a swimmer.", "Swimmers are not dry.", "Pip is an otter.")


def test_statements_get_the_problems_sentences_and_the_rest_stay_untranslated():
    program = """
        Facts:
        Otter(Pip, True)
        Rules:
        Swimmer($x, True) >>> Dry($x, False)
        Otters($x, True) >>> Sleek($x, True)
        Query:
        Dry(Pip, True)
    """
    assert with_problem(program, SENTENCES, "Pip is not dry.").endswith(
        dedent("""\
            fact p1: Otter(Pip)  ::: Pip is an otter.
            rule p2: forall x. Swimmer(x) -> not Dry(x)  ::: Swimmers are not dry.
            rule p3: forall x. Otters(x) -> Sleek(x)  ::: Otters are sleek.
            ::: Every otter is a swimmer.

            query q: Dry(Pip)  ::: Pip is not dry.
        """)
    )


def test_a_sentence_that_the_model_changed_is_put_back():
    text = with_problem("Facts:\nDry(Pip, True) ::: Pip is dry.", ["Pip is not dry."], "Pip is dry.")
    assert "# The program has: Pip is dry.\nfact p1: Dry(Pip)  ::: Pip is not dry.\n" in text
    assert text.endswith("query q  ::: Pip is dry.\n")


def test_a_rules_condition_stated_as_a_fact_is_marked():
    rule = "If Pip is wet then Pip is cold."
    program = f"Facts:\nWet(Pip, True) ::: Pip is wet.\nWet(Pip, True) >>> Cold(Pip, True) ::: {rule}"
    assert "fact p1: Wet(Pip)  ::: (not in the problem) Pip is wet.\n" in with_problem(program, [rule], "Pip is cold.")


def test_a_puzzles_story_is_a_comment_and_a_dropped_supposition_is_untranslated():
    sentences = [
        "A club is holding a race.",
        "Its rowers are Ada and Bo.",
        "Ada is tall; Bo is not.",
        "No one is late.",
    ]
    program = """
        crew = EnumSort([Ada, Bo])
        tall = Function([crew] -> [bool])
        # Constraints
        tall(Ada) ::: Ada is tall
        Not(tall(Bo)) ::: Bo is not
        # Options
        is_valid(tall(Ada)) ::: (A)
    """
    question = "If Bo is late, then which one must be true?"
    assert with_problem(program, sentences, question, {"A": "Ada is tall.", "B": "Bo is tall."}) == dedent(f"""\
        # A club is holding a race.

        sort crew = {{Ada, Bo}}  ::: Its rowers are Ada and Bo.
        pred tall(crew)

        fact p1: tall(Ada)  ::: Ada is tall
        fact p2: not tall(Bo)  ::: Bo is not
        ::: No one is late.
        ::: Bo is late

        choice q  ::: {question}
          A: necessary(tall(Ada))  ::: Ada is tall.
          B  ::: Bo is tall.
    """)


def test_a_reply_that_is_no_program_is_kept_and_reported():
    text = with_problem("I am sorry,\nI cannot.", ["Pip is wet."], "Pip is wet.")
    assert "? I am sorry, I cannot." in text
    assert "syntax" in codes(checked(text))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("∀x ∃y R(x, y) ∧ S(x, y)", "forall x. exists y. R(x, y) and S(x, y)"),
        ("∀x ∃y R(x, y) ∧ Q(y)", "forall x. exists y. R(x, y) and Q(y)"),
        ("∀x ∃y R(x, y) ∧ Q(x)", "forall x. (exists y. R(x, y)) and Q(x)"),
        ("∃x P(x) → Q(y)", "forall y. (exists x. P(x)) -> Q(y)"),
    ],
)
def test_each_of_the_quantifiers_that_open_a_formula_reaches_its_variable(written, meant):
    assert read_formula(written) == parse_formula(meant)
