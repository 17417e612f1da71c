"""Numbers, units and comparisons, in sentences that the built-in translator may or may not read."""

import random

import pytest

from logic_grammar.text import apply_edits
from support import solved

NAMES = "const age, days, weeks, minutes, span, price, cents, fee, rate: Int\npred Ok\n"


def mismatches(formula, english):
    report = solved(f"{NAMES}fact {formula}  ::: {english}\n")
    assert not [each.message for each in report.diagnostics if each.severity == "error"]
    return [each for each in report.diagnostics if each.code == "english-mismatch"]


def rule(condition, phrase):
    return mismatches(f"{condition} -> Ok", f"Claims {phrase} are ok, all being well.")


@pytest.mark.parametrize(
    ("phrase", "wrong", "right"),
    [
        ("after more than 26 weeks", "weeks < 26", "weeks > 26"),
        ("after more than 26 weeks", "weeks <= 26", "weeks >= 27"),
        ("after more than 26 weeks", "weeks >= 26", "26 < weeks"),
        ("made within 30 days", "days > 30", "days < 30"),
        ("made within 30 days", "days <= 60", "days <= 30"),
        ("made within 30 days", "days <= 300", "span <= 1"),
        ("made within 5 working days", "days <= 2", "days <= 5"),
        ("made within two weeks", "days <= 2", "days <= 14"),
        ("of at least twenty-five days", "days >= 20", "days > 24"),
        ("that took 2 hours or more", "minutes <= 120", "minutes >= 120"),
        ("by those aged 65 and over", "age > 65", "age >= 65"),
        ("by those aged 18+", "age >= 81", "age > 17"),
        ("by those under the age of 18", "age <= 18", "age < 18"),
        ("of no more than $1,500", "price >= 1500", "price <= 1500"),
        ("not exceeding $75.50", "cents <= 7050", "cents <= 7550"),
        ("of $75.50", "price = 50", "price = 75"),
        ("over €2 million", "price > 3000000", "price > 2000000"),
        ("of under 50k", "price < 5000", "price < 50"),
        ("with a rate of 15%", "rate = 25", "rate = 15"),
        ("with a fee of 15 per cent", "100 * fee = 12 * price", "20 * fee = 3 * price"),
        ("with 10% off", "100 * fee = 80 * price", "100 * fee = 90 * price"),
        ("between 18 and 65 days old", "days >= 18 and days <= 56", "days >= 18 and days <= 65"),
        ("from 18 days on", "days <= 18", "days >= 18"),
        ("at $5 a day", "fee = 6", "fee = 35"),
        ("of over 3 and under 4 weeks", "span < 3 and weeks < 4", "span > 3 and weeks < 4"),
        ("whose fee is more than the price", "fee < price", "price < fee"),
        ("with a fee of less than the price", "price <= fee", "fee < price"),
    ],
)
def test_a_wrong_amount_and_its_right_twin(phrase, wrong, right):
    assert len(rule(wrong, phrase)) == 1
    assert not rule(right, phrase)


@pytest.mark.parametrize(
    ("formula", "english"),
    [
        ("age < 18 -> not Ok", "One must be at least 18 to get through."),
        ("Ok -> age >= 18", "Nobody under 18 gets through."),
        ("age <= 17 or Ok", "At 18 or older, one gets through."),
        ("days <= 30", "The wait must never exceed 30 days."),
        ("fee = (if price > 50 then 0 else 5)", "Delivery is $5, and free over $50."),
        ("minutes < 570", "Arrive before 9:30."),
        ("span >= 20", "The doors close after 8 pm."),
        ("span > 72", "It is over 6 feet long."),
        ("Ok -> age >= 18", "People under 18 are barred."),
        ("span = 30", "It has lasted for two and a half years."),
        ("price = 60000", "It brings in $5,000 a month."),
        ("span = 66", "It lasts 5 years and 6 months."),
        ("days > 14", "The days are more than 2 weeks."),
        ("cents = 7550", "The price is $75.50."),
    ],
)
def test_right_formulas_that_look_wrong(formula, english):
    assert not mismatches(formula, english)


def test_the_message_quotes_the_whole_amount():
    (found,) = rule("cents = 7050", "of $75.50")
    assert found.message == "The English has “$75.50” where the formula has 7050."


def test_a_bound_passes_exactly_if_it_admits_the_same_numbers_and_its_fix_mends_it():
    chance = random.Random(1)
    phrases = {"more than %d days": ">", "fewer than %d days": "<", "at least %d days": ">=", "%d days or less": "<="}
    for _ in range(40):
        (phrase, meant), limit = chance.choice(list(phrases.items())), chance.randint(5, 90)
        written = f"days {chance.choice(list(phrases.values()))} {limit + chance.randint(-1, 1)}"
        is_same = all(eval(written, {"days": n}) == eval(f"{n} {meant} {limit}") for n in range(100))
        found = rule(written, f"of {phrase % limit}")
        assert bool(found) != is_same, (phrase, limit, written)
        for each in found:
            text = f"{NAMES}fact {written} -> Ok"
            assert apply_edits(text, each.fixes[0].edits).endswith(f"days {meant} {limit} -> Ok")


@pytest.mark.parametrize(
    ("words", "number"),
    [
        ("one hundred and twenty", 120),
        ("a hundred and five", 105),
        ("one thousand five hundred", 1500),
        ("two thousand and twenty-one", 2021),
        ("three hundred and ten thousand", 310_000),
        ("two million five hundred thousand", 2_500_000),
    ],
)
def test_a_number_of_several_words_is_read_whole(words, number):
    assert not mismatches(f"price = {number}", f"The price is {words}.")
    assert words in mismatches(f"price = {number + 7}", f"The price is {words}.")[0].message


def test_the_two_ends_of_a_range_stay_two_numbers():
    english = "The price is between two hundred and five hundred."
    assert not mismatches("price >= 200 and price <= 500", english)
    assert mismatches("price >= 200 and price <= 700", english)


MARKET = """sort Trader = {baker, florist, potter}  ::: the {1}
sort Stall = 1..3
sort Awning = {red, green}
func stall(Trader): Stall  ::: {1}'s stall
func rank(Trader): Stall
func shelf(Trader): Stall  ::: the shelf of {1}, counted from the top
func awning(Trader): Awning
"""


def at_the_market(formula, english):
    report = solved(f"{MARKET}fact {formula}  ::: {english}\n")
    assert not [each.message for each in report.diagnostics if each.severity == "error"]
    return [each for each in report.diagnostics if each.code == "english-mismatch"]


@pytest.mark.parametrize(
    ("english", "wrong", "right"),
    [
        ("The florist is in stall 2.", "stall(florist) != 2", "stall(florist) = 2"),
        ("The florist is not in stall 2.", "stall(florist) = 2", "stall(florist) != 2"),
        ("The florist doesn't get the second stall.", "stall(florist) = 2", "stall(florist) != 2"),
        ("The baker has the red awning.", "awning(baker) != red", "awning(baker) = red"),
        (
            "If the baker has stall 1, the potter has stall 3.",
            "stall(baker) = 1 -> stall(potter) != 3",
            "stall(baker) = 1 -> stall(potter) = 3",
        ),
        (
            "The baker has a lower stall than the potter.",
            "stall(baker) > stall(potter)",
            "stall(baker) < stall(potter)",
        ),
        (
            "The baker's stall is higher than the potter's.",
            "stall(baker) < stall(potter)",
            "stall(baker) > stall(potter)",
        ),
        (
            "The baker is in a higher-numbered stall than the potter.",
            "stall(potter) > stall(baker)",
            "stall(potter) < stall(baker)",
        ),
    ],
)
def test_a_turned_clue_is_caught_and_its_fix_mends_it(english, wrong, right):
    (found,) = at_the_market(wrong, english)
    assert found.fixes[0].edits[0].text == right
    assert not at_the_market(right, english)


@pytest.mark.parametrize(
    ("formula", "english"),
    [
        ("stall(florist) != 2", "The florist shuns stall 2."),
        ("stall(florist) != 1", "The florist comes after stall 1."),
        ("awning(baker) = green", "The baker's awning is not red."),
        ("stall(potter) != 3 -> stall(baker) != 1", "If the baker has stall 1, the potter has stall 3."),
        ("rank(baker) < rank(potter)", "The baker has a higher rank than the potter."),
        ("shelf(baker) < shelf(potter)", "The baker has a higher shelf than the potter."),
    ],
)
def test_right_clues_that_look_turned(formula, english):
    assert not at_the_market(formula, english)
