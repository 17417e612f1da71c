"""Solutions as a person draws them."""

import itertools
import random

import pytest

from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_engine.runtime.files import Workspace
from logic_engine.wording.as_json import result_json
from logic_engine.wording.explain import explain, explain_all
from logic_engine.words.readback import read_back
from support import checked, solved

BENCH = """\
sort Guest = {aunt, cousin, dentist}  ::: the {1}
sort Seat = 1..3
func seat(Guest): Seat  ::: {1}'s seat
rule one_each: distinct(g: Guest. seat(g))
fact c1: seat(dentist) < seat(aunt)
"""


def results(text):
    return solved(text, proofs=True, timeout=60).results


def told(text):
    return "\n".join(line for lines in explain_all(results(text)) for line in lines)


def texts(grid):
    return [[box["text"] for box in row] for row in grid["rows"]]


def points(result):
    return [point for section in result_json(result)["account"]["sections"] for point in section["points"]]


def test_constants_that_differ_make_a_column_for_each_kind():
    (result,) = results("""
        sort House = 1..2
        const red, blue, cat, dog: House
        fact colours: distinct(red, blue)
        fact pets: distinct(cat, dog)
        fact red < blue and dog = red
        query q: cat = 2
    """)
    solution = result_json(result)["account"]["solution"]
    assert solution["text"] == "This is the only solution:"
    assert list(map(texts, solution["drawing"]["grids"])) == [
        [["House", "colours", "pets"], ["1", "red", "dog"], ["2", "blue", "cat"]]
    ]


@pytest.mark.parametrize("seed", range(8))
def test_each_box_holds_just_what_some_solution_has_and_the_count_lists_them_all(seed):
    guests = ["al", "bo", "cy", "di"]
    (a, b), (c, d) = (random.Random(seed * 2 + n).sample(guests, 2) for n in range(2))
    seatings = [order for order in itertools.permutations(guests) if order.index(a) + 1 == order.index(b)]
    seatings = [order for order in seatings if order[0] != c and order[3] != d]
    settled, count = results(f"""
        sort Guest = {{al, bo, cy, di}}
        sort Seat = 1..4
        func seat(Guest): Seat
        fact distinct(g: Guest. seat(g))
        fact seat({a}) + 1 = seat({b}) and seat({c}) != 1 and seat({d}) != 4
        query q: seat({a}) < 4
        query n: solutions seat
    """)
    (grid,) = result_json(settled)["account"]["solution"]["drawing"]["grids"]
    for place, (_, box) in enumerate(texts(grid)[1:]):
        assert set(box.split(" / ") if box else guests) == {order[place] for order in seatings}
    drawings = [each["drawing"] for each in [result_json(count)["account"]["solution"], *points(count)]]
    assert sorted(tuple(row[1] for row in texts(each["grids"][0])[1:]) for each in drawings if each) == seatings
    assert [attempt.proof.kind for attempt in count.attempts] == ["steps"]


def test_a_long_count_says_that_it_rests_on_z3():
    text = told("sort N = 1..4\nconst a, b: N\nfact a + b > 2\nquery n: solutions a, b")
    assert "Here are 12 of them" in text
    assert "Z3 counted 15" in text


def test_a_possible_option_has_a_seating_which_is_drawn_once():
    text = told(BENCH + "choice c\n  A: possible(seat(cousin) = 1)\n  B: possible(seat(dentist) = 2)")
    assert "Here is a seating in which the cousin's seat is 1:\n" in text
    assert "Here is a seating in which the dentist's seat is 2: Seating 1, above." in text


def test_two_countermodels_are_marked_where_they_differ():
    (result,) = results(BENCH + "fact seat(aunt) = 3\nquery q: seat(cousin) = 1")
    _, second = (point["drawing"] for point in points(result))
    marked = [box["text"] for row in second["grids"][0]["rows"] for box in row if box["differs"]]
    assert (second["compared_with"], marked) == ("Seating 1", ["cousin", "dentist"])


def test_a_count_lists_what_it_counted():
    text = told("sort P = {al, bo, cy}\npred In(P)\nfact In(al) and not In(cy)\nquery q: count(p: P. In(p)) > 0")
    assert "counts `al`, and may count `bo`." in text


@pytest.mark.parametrize(("goal", "people"), [("Sails(tom)", 2), ("tom = mira", 1)])
def test_two_names_are_two_people_unless_the_situation_needs_them_to_be_one(goal, people):
    (result,) = results(f"""
        const mira, tom: Thing
        pred Skipper(Thing)
        pred Sails(Thing)
        rule forall x. Skipper(x) -> Sails(x)
        fact Skipper(mira)
        query q: {goal}
    """)
    assert len(result.attempts[1].countermodel.individuals["Thing"]) == people


def test_stepping_fills_in_the_grid_and_rubs_out_what_was_supposed():
    (result,) = results("""
        sort Place = 1..3
        const ana, ben, cy: Place
        fact places: distinct(ana, ben, cy)
        fact c1: abs(ana - ben) = 1
        query q: cy != 2
    """)
    (board,) = (point["board"] for point in points(result))
    rows, second_places = texts(board["grids"][0]), []
    for fills in board["fills"]:
        for fill in fills:
            rows[fill["row"]][fill["column"]] = fill["box"]["text"]
        second_places.append(rows[2][1])
    assert (second_places[0], second_places[-1]) == ("cy", "ana / ben")


def test_a_step_is_recalled_only_where_its_premises_still_hold():
    clues = "sort N = 1..4\nconst a, b, c: N\nfact f: a = 1\nfact g: b = a + 1\nfact h: c = b + 1\nquery one: b = 2\n"
    assert "This was step 2 of one." in told(clues + "query two: c = 3")
    assert "This was" not in told(clues + "query two: c = 3\n  without f\n  given a < 2")


def test_a_symbol_with_no_natural_english_stays_a_formula():
    (result,) = results("""
        sort Suspect = {baker, twin}
        sort Place = {pub, church}
        func was_at(Suspect): Place
        fact darts: was_at(baker) = was_at(twin)  ::: They were together.
        fact was_at(baker) = pub
        query q: was_at(twin) != church
    """)
    text = "\n".join(explain(result))
    assert "“They were together.” We know that `was_at(baker) = pub`, so `was_at(twin) " in text
    assert "was at" not in text


def test_members_follow_an_edit_of_their_sorts_gloss():
    text = BENCH + "fact c2: seat(cousin) = 1"
    before = checked(text)
    after = check(Source("test.logic", text.replace("::: the {1}", "::: our {1}")), Workspace().include, before)
    assert [read_back(each.theory.premises[-1].formula) for each in (before, after)] == [
        "The cousin's seat is 1.",
        "Our cousin's seat is 1.",
    ]
