"""Evidence in sentences that the built-in translator cannot read. Each signal has a case and a correct twin."""

import pytest

from logic_engine.english.reader import read_sentence
from logic_engine.formats.importing import import_text
from support import solved

# No translator reads a sentence that ends like this.
TAIL = ", as far as one can tell"


def messages(text):
    return [each.full_message for each in solved(text).diagnostics if each.code == "english-mismatch"]


def program(*lines, glosses=""):
    """The last line is the conclusion. Declarations are left to the importer."""
    *premises, claim = (line.removesuffix(".") + TAIL + "." if ":::" in line else line for line in lines)
    assert not any(read_sentence(line.partition(":::")[2]) for line in (*premises, claim) if ":::" in line)
    text = "\n".join(["Predicates:", glosses, "Premises:", *premises, "Conclusion:", claim])
    return import_text(text, "test")[0].text


@pytest.mark.parametrize(
    ("english", "wrong", "right", "message"),
    [
        ("Pip doesn't swim", "Swims(pip)", "¬Swims(pip)", "the formula has none"),
        ("Pip swims", "¬Swims(pip)", "Swims(pip)", "the English has none"),
        ("Pip neither swims nor dives", "¬(Swims(pip) ∧ Dives(pip))", "¬(Swims(pip) ∨ Dives(pip))", "denies each"),
        ("All otters swim", "∀x (Swims(x) → Otter(x))", "∀x (Otter(x) → Swims(x))", "the other way round"),
        ("If Pip dives, Pip swims", "Dives(pip) ↔ Swims(pip)", "¬Dives(pip) ∨ Swims(pip)", "states both"),
        ("Some otters swim", "∀x (Otter(x) → Swims(x))", "∃x (Otter(x) ∧ Swims(x))", "speaks of some;"),
        ("Every otter swims", "∃x (Otter(x) ∧ Swims(x))", "∀x (Otter(x) → Swims(x))", "speaks of all;"),
        ("An otter swims", "∀x (Otter(x) ∧ Swims(x))", "∃x (Otter(x) ∧ Swims(x))", "of everything"),
        ("Pip follows Bo", "Follows(bo, pip)", "Follows(pip, bo)", "arguments of `Follows`"),
        ("Bo swims", "Swims(pip)", "Swims(bo)", "`bo`; the formula, of `pip`"),
        ("Pip dives", "Naps(pip)", "Dives(pip)", "`Dives`; the formula, of `Naps`"),
        ("Bo swims", "∃x Swims(x)", "Swims(bo)", "`bo`, and the formula does not"),
    ],
)
def test_a_signal_within_a_sentence(english, wrong, right, message):
    def found(formula):
        others = ("Naps(pip) ::: Pip naps.", "Dives(bo) ::: Bo dives.")
        return messages(program(*others, f"{formula} ::: {english}.", glosses="Follows(x, y) ::: x follows y."))

    (only,) = found(wrong)
    assert message in only
    assert not found(right)


@pytest.mark.parametrize(
    "line",
    [
        "Closed(shop) ::: The shop is not open.",
        "¬Wins(pip) ::: Pip loses.",
        "¬Happy(pip) ::: Pip is unhappy.",
        "NoLicence(pip) ::: Pip has no licence.",
        "Swims(pip) ∧ Dives(pip) ::: Pip not only swims but dives.",
        "∀x (Swims(x) → Otter(x)) ::: Only otters swim.",
        "∀x (Otter(x) → Swims(x)) ::: A beast swims if it is an otter.",
        "Follows(bo, pip) ::: Pip is followed by Bo.",
        "Plays(pip, ninth) ::: Pip plays Sonata No. 9.",
        "Lives(pip, ten) ::: Pip lives at No 10.",
        "Honest(pip) ↔ ¬Honest(bo) ∨ Honest(al) ::: Pip says that Bo is a liar or Al is honest.",
        "¬LikesNoise(pip) ::: Pip hates noise.",
        "AvoidsMeat(pip) ::: Pip does not eat meat.",
        "∀x ∀y (Otter(x) ∧ ¬Otter(y) → Faster(x, y)) ::: Otters are the fastest.",
        "∀x (Swims(x) ∧ Dives(x)) ::: Everyone swims and dives.",
    ],
)
def test_correct_formulas_that_look_like_mistakes(line):
    assert not messages(program(line, glosses="Follows(x, y) ::: x follows y."))


@pytest.mark.parametrize(
    ("question", "wrong", "right"),
    [
        ("Which could be true?", "Rain", "possible(Rain)"),
        ("Which must be true?", "possible(Rain)", "necessary(Rain)"),
        ("Which CANNOT be true?", "possible(Rain)", "not possible(Rain)"),
        ("Each could be true EXCEPT:", "not necessary(Rain)", "not Rain"),
    ],
)
def test_the_kind_of_question(question, wrong, right):
    def found(option):
        return messages(f"pred Rain\nchoice c  ::: {question}\n  A: {option}  ::: rain")

    assert "The question asks" in found(wrong)[0]
    assert not found(right)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (
            ("∀x (Otter(x) ∧ Dives(x) → Wet(x)) ::: Otters that dive are wet.", "Dives(pip) ::: Pip dives."),
            "needs `Otter`",
        ),
        (("WetFur(pip) ::: Pip has wet fur.",), "No premise has `Wet`"),
        (
            ("∀x (Dives(x) → Wet(x)) ::: Whoever dives is wet.", "Swims(pip) ::: Pip swims and dives."),
            "of `Dives`, and",
        ),
        (("∀x (Pip(x) → Wet(x)) ::: Pip is always wet.",), "is a predicate and `pip` an individual"),
    ],
)
def test_weak_evidence_counts_only_where_a_query_is_unknown(lines, message):
    text = program(*lines, "Wet(pip) ::: Pip is wet.")
    assert message in messages(text)[0]
    assert not messages(text + "  expect unknown\n")
    assert not messages(text + "fact Wet(pip)\n")


def test_an_unknown_query_that_lacks_a_predicate_of_its_sentence():
    premises = ("Pond(mere) ∧ In(mere, kent) ::: Mere is a pond in Kent.", "In(pip, mere) ::: Pip is in Mere.")
    assert "of `Pond`, and" in messages(program(*premises, "In(pip, kent) ::: Pip is in a pond in Kent."))[0]
    assert not messages(program(*premises, "In(pip, kent) ::: Pip is in Kent."))
    assert not messages(program(*premises, "In(bo, mere) ::: Bo is in the pond Mere."))


def test_a_verb_with_another_preposition_is_another_name():
    assert not messages(
        program("PlaysIn(pip, kent) ::: Pip plays in Kent.", "PlaysFor(pip, kent) ::: Pip plays for Kent.")
    )


def test_a_class_with_no_members_is_no_doubt_if_it_would_settle_nothing():
    rule = "∀x (Otter(x) ∧ Dives(x) → Wet(x)) ::: Otters that dive are wet."
    assert not messages(program(rule, "Naps(pip) ::: Pip naps.", "Wet(pip) ::: Pip is wet."))


def test_an_importers_mark():
    (only,) = messages("pred Rain\nfact Rain  ::: (not in the problem) It rains.")
    assert only.startswith("No sentence of the problem says this.")
    assert not messages("pred Rain\nassume Rain  ::: (not in the problem) It rains.")


@pytest.mark.parametrize(
    ("english", "wrong", "right"),
    [
        ("Who follows Bo", "Follows(bo, x)", "Follows(x, bo)"),
        ("Whom does Bo follow", "Follows(x, bo)", "Follows(bo, x)"),
    ],
)
@pytest.mark.parametrize("tail", ["", TAIL])
def test_who_is_asked_for(english, wrong, right, tail):
    text = "const bo: Thing\npred Follows(Thing, Thing)  ::: {1} follows {2}\nquery q: which x. %s  ::: %s?"
    (only,) = messages(text % (wrong, english + tail))
    assert f"Did you mean `which x. {right}`?" in only
    assert not messages(text % (right, english + tail))


def test_a_class_within_a_sort_is_not_claimed_of_the_whole_sort():
    head = "sort Animal\npred Otter(Animal)\npred Swims(Animal)\nrule forall x. Otter(x) and Swims(x)  ::: "
    assert "of everything" in messages(f"{head}Every otter swims{TAIL}.")[0]
    assert not messages(f"{head}Every animal is an otter and swims{TAIL}.")


def test_a_function_says_that_each_has_only_one():
    fact = "sort Guest = {al, bo}\nsort Seat = 1..2\n%s\nfact true  ::: Each guest takes only one seat."
    assert not messages(fact % "func seat(Guest): Seat")
    assert messages(fact % "pred Takes(Guest, Seat)")


def test_the_order_of_words_shows_no_direction_in_an_involved_sentence():
    head = "sort Guest\nsort Seat\nfunc rank(Guest, Seat): Int\nfunc seat(Guest): Seat\npred Takes(Guest, Seat)\n"
    rule = "rule forall g, s. rank(g, s) < 2 -> (exists h. Takes(h, s))"
    assert not messages(f"{head}{rule}  ::: Each guest takes the place that he or she ranks highest{TAIL}.")


@pytest.mark.parametrize(
    ("english", "count"),
    [
        ("Oak and Ash, two boats, take part.", 0),
        ("The race must meet the following conditions:", 0),
        ("Oak must not start late, whatever the weather.", 1),
        ("Oak is late.", 1),
    ],
)
def test_true_may_stand_for_scenery_but_not_for_a_condition(english, count):
    head = f"sort Boat = {{oak, ash}}\npred Late(Boat)\nfact Late(oak) or Late(ash)  ::: Oak or Ash is late{TAIL}.\n"
    assert len(messages(f"{head}fact true  ::: {english}")) == count


HOUSES = """\
sort Pet = {cat, owl}
sort House = 1..9
func house(Pet): House
const fee, years, leave: Int
pred Member
pred Late
"""
POLICY = "default not Member  ::: Guests are no members.\n"


@pytest.mark.parametrize(
    ("right", "wrong", "english"),
    [
        ("house(cat) = 7", "house(cat) = 4", "Clue 4: The cat, they say, lives in house 7."),
        ("abs(house(cat) - house(owl)) = 3", "abs(house(cat) - house(owl)) = 5", "Two houses lie between cat and owl."),
        ("Member -> fee = 5", "Member -> fee = 6", "Rule 1: Members pay 5. Rule 1 is preferred over rule 7."),
        ("Member -> fee = 5", "Member -> fee = 6", "As section 3.2 and rule 8 say, members pay 5."),
        ("years >= 5 -> leave = 25", "years >= 5 -> leave = 28", "After at least 5 years, leave is 25 days."),
        ("Late or years > 9 -> fee = 4", "Late or years >= 9 -> fee = 4", "A fee of 4 is due if: 1. late; 2. over 9."),
        ("not Member -> fee = 5", "not Member -> fee = 8", "Guests pay a fee. It is 5."),
    ],
)
def test_the_wording_of_a_document_draws_no_false_warning(right, wrong, english):
    assert not messages(f"{HOUSES}fact {right}  ::: {english}")
    assert messages(f"{HOUSES}fact {wrong}  ::: {english}")


@pytest.mark.parametrize(
    ("english", "count"),
    [
        ("If you are not sure of the fee, ask at the desk.", 0),
        ("For example, a stay of €80 is usual.", 0),
        ("The usual fee of €5 is shown on the door.", 0),
        ("A dog costs €7.", 1),
        ("A member must not be late.", 1),
    ],
)
def test_a_policy_s_background_needs_no_formula(english, count):
    assert len(messages(f"{HOUSES}{POLICY}rule Late -> fee = 5  ::: Late, it is 5.\nfact true  ::: {english}")) == count


def test_a_plural_is_not_the_constant_of_that_name():
    text = f"const owl, ann: Thing\npred Kind(Thing)\npred Wise(Thing)\nfact Wise(owl)  ::: The owl is wise{TAIL}.\n"
    assert not messages(f"{text}fact Kind(ann)  ::: To the owls, Ann is kind{TAIL}.")
    assert messages(f"{text}fact Kind(ann)  ::: To the owl, Ann is kind{TAIL}.")


def test_a_formula_that_says_only_one_of_two_plain_sentences():
    assert messages(
        "const ann: Thing\npred Tall(Thing)\npred Kind(Thing)\nfact Tall(ann)  ::: Ann is tall. Ann is kind."
    )
