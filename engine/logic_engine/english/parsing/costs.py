"""What each choice in a reading costs. The reading with the least total wins, so a negative cost is a preference."""

from collections.abc import Sequence

from logic_engine.english.tree import Clause, total_cost

# What the file declares.
GLOSSED_PHRASE = -9
GLOSSED_NOUN = -3
# It is the last resort, since it says nothing of its noun.
DECLARED_NAME = 4

# What the grammar understands, against an opaque relation with the same words.
IDIOM = -3  # tells the truth
ORDER_OR_AMOUNT = -2
IMPLICATION = -2
COUNT_OF_NAMES = -2  # one of Ann and Bob
AMOUNT_OF_ANOTHER = -1  # earns more than Ann

# A word outside its usual class.
UNKNOWN_ADJECTIVE = 1
NOUN_AS_ADJECTIVE = 1
ADJECTIVE_AS_VERB = 1
NOUN_AS_ADVERB = 1  # earns overtime
RARER_TENSE = 1  # "hit" as past, "saw" as present
WORD_AS_NAME = 1  # for the capital of a first word
NAME_AS_PLURAL = 1  # Giles
LETTER_AS_STATEMENT = 1
ADJECTIVE_AS_NOUN = 2
MAINLY_VERB_AS_NOUN = 2
PLURAL_AS_SINGULAR = 2
INFINITIVE_AS_PLACE = 2  # wants to work
VERB_AS_NOUN = 3
NOUN_AS_VERB = 3

# Words taken as one.
NOUN_IN_COMPOUND = 1
VERB_IN_COMPOUND = 3
VERB_ENDS_COMPOUND = 1
WORD_JOINED_TO_VERB = 1  # gives up
UNUSUAL_NAME = 1  # box 4; Bank of England; the Bob of "Is Bob French?"
KIND = 1  # music

# Rarer constructions.
FURTHER_RESTRICTION = 1  # in "someone who lives in Rome", the last words go with the verb
REDUCED_RELATIVE = 1  # everyone older than Ann
ADJECTIVE_AFTER_PRONOUN = 1  # something red
NAME_AS_NEXT_COMPLEMENT = 1  # in "is older than Ann and Cy", the last name goes with "than"
COUNTED_OBJECT = 1  # "has 3 apples" is more simply an amount
ONLY_NAMES = 1
CONDITION_WITHOUT_COMMA = 1
WORD_OF_SPEECH = -1  # what may be a part of the speech is
LIST_AFTER_RELATIVE = 2  # in "everything that is red or a ball", the relative clause takes in the "or"
THAT_AS_ARTICLE = 2
DOUBLE_OBJECT = 2  # gives Ann a book


def likeliest(clauses: Sequence[Clause]) -> tuple[Clause, ...]:
    """The readings that cost least, each once."""
    if len(clauses) < 2:
        return tuple(clauses)
    totals = [total_cost(clause) for clause in clauses]
    least = min(totals)
    return tuple(dict.fromkeys(clause for clause, cost in zip(clauses, totals, strict=True) if cost == least))
