"""One sentence at a time: what it is read as, or why it is not."""

import pytest

from logic_checker.formulas import show
from logic_engine.english.reader import Sentence, read_ordering, read_sentence, read_text
from logic_engine.english.sentences import split_sentences


def table(text):
    return [tuple(part.strip() for part in line.split("=>>")) for line in text.strip().splitlines()]


def reading(text):
    return read_text([Sentence(text, "query" if text.endswith("?") else "premise")]).readings[0]


READ = table("""
    Ida is a pilot. =>> Pilot(ida)
    ida is a pilot =>> Pilot(ida)
    Zoë isn’t tired. =>> not Tired(zoë)
    The old ferry leaves Port Ellen. =>> Leaves(old_ferry, port_ellen)
    Ida is French. =>> French(ida)
    The thief is Ida. =>> thief = ida
    Ida is not Lev. =>> ida != lev
    Tweety sings. =>> Sings(tweety)
    Antone sings. =>> Sings(antone)
    Ida needs help. =>> Needs(ida, help)
    Ida wants to work. =>> WantsToWork(ida)
    Ida goes to work. =>> GoesTo(ida, work)
    Ida gives Lev a map. =>> exists x. Map(x) and GivesTo(ida, x, lev)
    Ida is followed by the dog. =>> Follows(dog, ida)
    Ida trusts herself. =>> Trusts(ida, ida)
    Ida is a nurse in Oslo. =>> Nurse(ida) and In(ida, oslo)
    Ida is a member of the choir and the club. =>> MemberOf(ida, choir) and MemberOf(ida, club)
    Ida's father is a baker. =>> Baker(father(ida))
    Oslo is the capital of Norway. =>> CapitalOf(oslo, norway)
    Every tin rusts. =>> forall x. Tin(x) -> Rusts(x)
    Ida is followed by Lev or hums. =>> Follows(lev, ida) or Hums(ida)
    Ida and Lev are tall and sing. =>> Tall(ida) and Sings(ida) and Tall(lev) and Sings(lev)
    Ida mentors Lev. =>> Mentors(ida, lev)
    Geese honk. =>> forall x. Goose(x) -> Honks(x)
    Sheep are woolly. =>> forall x. Sheep(x) -> Woolly(x)
    Green plants need water. =>> forall x. Green(x) and Plant(x) -> Needs(x, water)
    Blorkuses and fendles are snerds. =>> forall x. Blorkus(x) or Fendle(x) -> Snerd(x)
    Every zarpy flirry glomps the snerd. =>> forall x. Zarpy(x) and Flirry(x) -> Glomps(x, snerd)
    Sharp, shiny things are dangerous. =>> forall x. Sharp(x) and Shiny(x) -> Dangerous(x)
    No eel is a snake. =>> forall x. Eel(x) -> not Snake(x)
    Not all birds sing. =>> not (forall x. Bird(x) -> Sings(x))
    Some birds do not sing. =>> exists x. Bird(x) and not Sings(x)
    Ostriches cannot fly. =>> forall x. Ostrich(x) -> not CanFly(x)
    Only members vote. =>> forall x. Votes(x) -> Member(x)
    There are no dragons. =>> forall x. not Dragon(x)
    Everyone admires someone. =>> forall x. exists y. Admires(x, y)
    Someone admires everyone. =>> exists x. forall y. Admires(x, y)
    Ida doesn't trust anyone. =>> forall x. not Trusts(ida, x)
    Anyone who cheats is expelled. =>> forall x. Cheats(x) -> Expelled(x)
    Whoever studies passes. =>> forall x. Studies(x) -> Passes(x)
    Every song that Ida likes is sad. =>> forall x. Song(x) and Likes(ida, x) -> Sad(x)
    Everyone who lives in Oslo skis. =>> forall x. LivesIn(x, oslo) -> Skis(x)
    Every sailor who owns a boat paints it. =>> forall x, y. Sailor(x) and Boat(y) and Owns(x, y) -> Paints(x, y)
    If a sailor owns a boat then he paints it. =>> forall x, y. Sailor(x) and Boat(y) and Owns(x, y) -> Paints(x, y)
    If Ida owns a boat then she is happy. =>> (exists x. Boat(x) and Owns(ida, x)) -> Happy(ida)
    If a guest is late then the guest waits. =>> forall x. Guest(x) and Late(x) -> Waits(x)
    Everyone loves their mother. =>> forall x. Loves(x, mother(x))
    A square is a rectangle. =>> forall x. Square(x) -> Rectangle(x)
    A bell rang. =>> exists x. Bell(x) and Rang(x)
    Someone who is rude is always lonely. =>> forall x. Rude(x) -> Lonely(x)
    Ida and Lev are tall. =>> Tall(ida) and Tall(lev)
    Ida likes neither Lev nor Mo. =>> not Likes(ida, lev) and not Likes(ida, mo)
    Ida does not sing or dance. =>> not Sings(ida) and not Dances(ida)
    Ida is not both rich and famous. =>> not (Rich(ida) and Famous(ida))
    Either Ida or Lev is guilty. =>> Guilty(ida) xor Guilty(lev)
    Ida is either rich or famous, or both. =>> Rich(ida) or Famous(ida)
    Ida is rich or famous, but not both. =>> Rich(ida) xor Famous(ida)
    If Ida is either rich or famous then she travels. =>> Rich(ida) or Famous(ida) -> Travels(ida)
    If Ida sings and Lev hums, or Mo drums, then Jo claps. =>> Sings(ida) and Hums(lev) or Drums(mo) -> Claps(jo)
    Ida walks unless it rains. =>> not Rains -> Walks(ida)
    Ida votes only if she is registered. =>> Votes(ida) -> Registered(ida)
    Ida smiles whenever Lev sings. =>> Sings(lev) -> Smiles(ida)
    As long as Lev sings, Ida smiles too. =>> Sings(lev) -> Smiles(ida)
    Lev being late implies that Ida waits. =>> Late(lev) -> Waits(ida)
    If Lev sings then Ida smiles, and vice versa. =>> Sings(lev) <-> Smiles(ida)
    Every ox is a bovine, and vice versa. =>> forall x. Ox(x) <-> Bovine(x)
    A door is open if and only if it is not shut. =>> forall x. Door(x) -> (Open(x) <-> not Shut(x))
    No guest enters unless they pay. =>> forall x. Guest(x) and not Pays(x) -> not Enters(x)
    If X is a parent of Y then Y is a child of X. =>> forall x, y. ParentOf(x, y) -> ChildOf(y, x)
    If P then not Q. =>> P -> not Q
    It is not the case that Ida sings. =>> not Sings(ida)
    Everyone who is at least 18 is an adult. =>> forall x. age(x) >= 18 -> Adult(x)
    Ida is twenty-one years old. =>> age(ida) = 21
    Ida is between 20 and 30. =>> age(ida) >= 20 and age(ida) <= 30
    The kettle costs no more than $1,200. =>> price(kettle) <= 1200
    The temperature is below -5. =>> temperature < -5
    Ida has fewer than 3 cats. =>> cats_count(ida) < 3
    Ida's score is higher than Lev's score. =>> score(ida) > score(lev)
    Ida is younger than Lev. =>> age(ida) < age(lev)
    Ida is older than Lev and Mo. =>> age(ida) > age(lev) and age(ida) > age(mo)
    Ida is in Oslo or Rome. =>> In(ida, oslo) or In(ida, rome)
    Ida is less glorpy than Lev. =>> glorpy(ida) < glorpy(lev)
    Is Ida a pilot? =>> Pilot(ida)
    Is Ida French? =>> French(ida)
    Does anyone trust Ida? =>> exists x. Trusts(x, ida)
    Is there a tame wolf? =>> exists x. Tame(x) and Wolf(x)
    Who trusts Ida? =>> which x. Trusts(x, ida)
    Who does the dog follow? =>> which x. Follows(dog, x)
    Which birds sing? =>> which x. Bird(x) and Sings(x)
""")

DECLINED = table("""
    Most birds sing. =>> `most`
    Lots of birds sing. =>> cannot read
    Numerous people sing. =>> `numerous`
    Even dogs sing. =>> cannot read
    Sadly Ida sings. =>> cannot read
    Birds usually sing. =>> `usually`
    Ida usualy sings. =>> `usually`
    Ida believes that Lev sings. =>> `believes`
    Ida thinks Lev sings. =>> `thinks`
    Ida might sing. =>> `might`
    Ida must sing. =>> `must`
    Ida can be rude. =>> `can be`
    Ida sings today. =>> `today`
    Ida sings because Lev pays. =>> `because`
    Ida is a fake doctor. =>> `fake`
    Ida is no longer rich. =>> cannot read
    Ida is not always rude. =>> cannot read
    Does Ida always win? =>> `always`
    A dog barks. =>> some or all
    Someone who is rude is lonely. =>> some or all
    If dogs bark then Ida wakes. =>> some or all
    She sings. =>> refers to nothing
    If Ida meets Jo then she smiles. =>> more than one thing
    If Ida owns no boat then it sinks. =>> out of its reach
    Ida and Lev are friends. =>> together
    Ida sees a man with a telescope. =>> `with` may go with the verb
    Ida is rich and famous or happy. =>> group them
    Ida sings and Lev hums if it rains. =>> put it first
    Ida is not taller than Lev or rich. =>> one word or the whole list
    Ida does not sing and dance. =>> deny each
    Ida does not trust someone. =>> two readings
    Ida trusts Lev and vice versa. =>> turns round
    Only big dogs bark. =>> `only`
    Exactly one guest is late. =>> listed first
    Ida is the oldest. =>> listed first
    Ida is taller than everyone. =>> the subject itself
    Ida sings only if Lev hums, and Mo drums. =>> put it first
    Ida is 80 kg. =>> which amount
    There are three guests: Ida and Lev. =>> counts 3 but lists 2
    The following statements are false. =>> `following`
    Is Ida rich =>> question
""")


@pytest.mark.parametrize(("english", "formula"), READ)
def test_reads(english, formula):
    found = reading(english)
    assert (found.formula and show(found.formula), found.reason, list(found.notes)) == (formula, "", [])


@pytest.mark.parametrize(("english", "reason"), DECLINED)
def test_declines(english, reason):
    found = reading(english)
    assert found.formula is None
    assert reason in found.reason


@pytest.mark.parametrize(
    ("slip", "meant", "sentence"),
    [
        ("Evrey", "every", "{} dog barks."),
        ("Soem", "some", "{} dogs bark."),
        ("Everone", "everyone", "{} sings."),
        ("nto", "not", "Ida is {} rich."),
        ("unles", "unless", "Ida walks {} it rains."),
        ("niether", "neither", "Ida is {} rich nor famous."),
    ],
)
def test_a_misspelt_function_word_is_read_with_a_note(slip, meant, sentence):
    found = reading(sentence.format(slip))
    assert found.formula == reading(sentence.format(meant)).formula
    assert found.notes == [f"`{slip}` was read as `{meant}`."]


def test_either_has_two_readings_and_three_alternatives_are_not_a_parity():
    assert [show(each) for each in read_sentence("Ida is either rich or sad.")] == [
        "Rich(ida) xor Sad(ida)",
        "Rich(ida) or Sad(ida)",
    ]
    assert "xor" not in show(read_sentence("Ida is either rich, sad or late.")[0])
    assert read_sentence("Most people are either rich or sad.") == ()


@pytest.mark.parametrize(
    ("english", "formula"),
    table("""
        The jug is the leftmost. =>> position(jug) = 1
        The jug is second from the right. =>> position(jug) = 4
        The tea pot is to the right of the jug. =>> position(tea_pot) > position(jug)
        The jug is immediately left of the cup. =>> position(cup) = position(jug) + 1
        The jug is next to the cup. =>> abs(position(jug) - position(cup)) = 1
        The jug is in the middle. =>> position(jug) = 3
        The jug is the second-cheapest. =>> price_rank(jug) = 2
        The jug is the 2nd most expensive. =>> price_rank(jug) = 4
        The jug costs less than the cup. =>> price_rank(jug) < price_rank(cup)
        The jug is newer than the cup. =>> age_rank(jug) < age_rank(cup)
        The jug is the least shiny. =>> shiny_rank(jug) = 1
        The jug is the shiniest. =>> shiny_rank(jug) = 5
        The jug is ranked above the cup. =>> rank_order(jug) < rank_order(cup)
        The jug is above the cup. =>> level(jug) > level(cup)
        The jug finished third-to-last. =>> finish_order(jug) = 3
        The jug arrived last. =>> arrive_order(jug) = 5
    """),
)
def test_orderings(english, formula):
    assert show(read_ordering(english, ["jug", "cup", "tea_pot", "bowl", "vase"])) == formula


@pytest.mark.parametrize("english", ["The jug is sixth from the left.", "The urn is the oldest.", "The jug is red."])
def test_what_is_no_ordering_of_these(english):
    assert read_ordering(english, ["jug", "cup"]) is None


@pytest.mark.parametrize(
    "sentence",
    [
        "Ida likes " + " and ".join(["the cat or a dog that sees cats and dogs"] * 11),
        "Ida sees " + "a man in the park with " * 18 + "a dog",
        "If " * 110,
        "( " * 55 + "P" + " )" * 55,
        " and ".join(f"A{n}" for n in range(25)) + " like " + " and ".join(f"B{n}" for n in range(25)),
        "Ida is " + "9" * 5000,
        "word " * 10_000,
    ],
)
def test_no_sentence_takes_unbounded_work(sentence):
    found = reading(sentence)
    assert found.reason or show(found.formula) == "P"


def test_an_initial_ends_no_sentence():
    assert split_sentences("Ida J. Berg meets A and B. Lev waits.") == ["Ida J. Berg meets A and B.", "Lev waits."]


def test_a_title_may_hold_an_exclamation_mark():
    sentences = ["Oklahoma! is shown before Mamma Mia! and Cats.", "Ida likes Oklahoma!", "Lev waits."]
    assert split_sentences(" ".join(sentences)) == sentences


def test_splitting_prose():
    prose = "Dr. Oak starts at 9 a.m. on Monday. ida waits.\n\nNo stop here\n\nIs she late? “Yes.” P. Q."
    assert split_sentences(prose) == [
        "Dr. Oak starts at 9 a.m. on Monday.",
        "ida waits.",
        "No stop here",
        "Is she late?",
        "“Yes.”",
        "P.",
        "Q.",
    ]
