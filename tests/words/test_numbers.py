"""Numbers as English writes them."""

from fractions import Fraction

import pytest

from logic_engine.words.numbers import NUMBER_WORDS, cardinal, number_in, ordinal


@pytest.mark.parametrize(
    ("text", "number"),
    [("1,200", 1200), ("-5", -5), ("2.50", Fraction(5, 2)), ("Twenty-one", 21), ("two hundred and five", 205)],
)
def test_a_number_in_digits_or_in_words(text, number):
    assert number_in(text) == number


@pytest.mark.parametrize("text", ["", "o", "hundred", "one-way", "two three", "third", "9" * 5000])
def test_what_is_no_number(text):
    assert number_in(text) is None


def test_every_number_word_has_a_value_and_a_decimal_is_no_cardinal():
    assert [cardinal(word) for word in NUMBER_WORDS] == [*range(20), *range(20, 100, 10)]
    assert cardinal("2.0") is None


def test_ordinals():
    words = ["first", "3rd", "twenty-second", "last", "north", "three"]
    assert [ordinal(word) for word in words] == [1, 3, 22, None, None, None]
