"""Cutting a document into untranslated statements."""

import re
from collections import Counter
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from logic_engine.english.builtin import translate_builtin
from logic_engine.english.pasted import prose_edits
from logic_engine.english.prose import english_to_logic
from logic_engine.english.sentences import label_of, sentences_in, without_label
from logic_grammar.text import apply_edits
from support import answers, checked

POLICY = """\
# Ferry fares

Fares to the U.S. Virgin Islands are **per crossing**.They
include tax. Do dogs pay? Dogs are free. Therefore, no ticket is needed for one.

## Cars

| Length      | Fare |
|-------------|-----:|
| Up to 4 m   | $30  |
| Over 4 m    | $45  | and more

The fare is waived for:
* Residents
  * with a permit
* Crew

4.1 A refund is due if:
(a) the sailing is cancelled; or
(b) it is late.

These rules apply:

1. Engines must be off.
2. Lights must be off.
"""
CUT = """\
## Ferry fares
::: Fares to the U.S. Virgin Islands are per crossing.
::: They include tax.
::: Do dogs pay?
::: Dogs are free.
::: Therefore, no ticket is needed for one.

### Cars
::: | Length | Fare |
  ::: | Up to 4 m | $30 |
  ::: | Over 4 m | $45 | and more |
::: The fare is waived for:
  ::: - Residents
  ::: -- with a permit
  ::: - Crew
::: 4.1 A refund is due if:
  ::: (a) the sailing is cancelled; or
  ::: (b) it is late.
::: These rules apply:
::: 1. Engines must be off.
::: 2. Lights must be off.
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_a_document_keeps_its_headings_tables_and_lists(line_end):
    assert english_to_logic(POLICY.replace("\n", line_end)) == CUT


def test_a_pasted_document_is_cut_in_the_same_way():
    assert apply_edits(POLICY, prose_edits(checked(POLICY))) == CUT


def test_a_table_that_was_copied_from_a_page_has_tabs():
    assert (
        english_to_logic("Zone\tDay\tNight\nNorth\t3\t4\n") == "::: | Zone | Day | Night |\n  ::: | North | 3 | 4 |\n"
    )


@pytest.mark.parametrize(
    ("sentence", "label", "rest"),
    [
        ("Clue 4: Ann is tall.", "clue4", "Ann is tall."),
        ("Rule7. Ann is tall.", "rule7", "Ann is tall."),
        ("12) Ann is tall.", "item12", "Ann is tall."),
        ("3.2 Staff may leave.", "item3_2", "Staff may leave."),
        ("Room 4: Ann.", "", "Room 4: Ann."),
        ("2.5 kg is the limit.", "", "2.5 kg is the limit."),
        ("Rule 1 is preferred over rule 7.", "", "Rule 1 is preferred over rule 7."),
    ],
)
def test_labels(sentence, label, rest):
    assert (label_of(sentence), without_label(sentence), sentences_in(sentence)) == (label, rest, [sentence])


def test_a_name_that_could_be_an_abbreviation_ends_its_sentence():
    sentences = ["Ann is in room B.", "Bo met Jan.", "Jan saw Dr. Oak.", 'Cy says "Bo lies. Jan lies."']
    assert sentences_in(" ".join(sentences)) == sentences


def test_the_grammar_reads_past_a_label():
    text = english_to_logic(
        dedent("""\
        Clue 1: Ida is a baker.
        Clue 2: Every baker is rich.
        3. Is Ida rich?
        """)
    )
    assert answers(apply_edits(text, translate_builtin(checked(text)).edits)) == {"q1": "true"}


PIECES = ["\n", "\n", "\n\n", "# ", "- ", "  - ", "7. ", "> ", "| ", " |", "|---|---|", "---", "    ", "\t", ": ", ". "]
PIECES += ["Options: ", "Is the following true? ", "A) True ", "B) False "]
PIECES += ["Clue 4: ", "Facts: ", "(ii) ", "[ref]: ", "<b>", "**", "Ann ", "sings ", "if ", "U.S. ", "12 ", "? "]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_word_is_lost_and_the_result_parses(prose):
    text = english_to_logic(prose)
    assert not Counter(re.findall(r"\w+", prose)) - Counter(re.findall(r"\w+", text))
    assert not checked(text).has_static_error
