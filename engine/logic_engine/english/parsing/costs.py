"""What each choice in a reading costs. The reading with the least total wins, so a negative cost is a preference."""

from collections.abc import Sequence

from logic_engine.english.lexicon import MAINLY_VERBS
from logic_engine.english.tree import Clause, Relation, nodes, total_cost
from logic_engine.words.morphology import lemmas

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
NOUN_AS_ADVERB = 1  # earns overtime
RARER_TENSE = 1  # "hit" as past, "saw" as present
WORD_AS_NAME = 1  # for the capital of a first word
NAME_AS_PLURAL = 1  # Giles
LETTER_AS_STATEMENT = 1
ADJECTIVE_AS_NOUN = 2
ADJECTIVE_AS_VERB = 2
VERB_AS_ADJECTIVE = 2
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
KIND_AS_SUBJECT = 1  # on top of that; "fruit drinks" is seldom a clause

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


# A reading that costs no more than this above the cheapest is nearly as likely.
_MARGIN = 1


def likeliest(clauses: Sequence[Clause]) -> tuple[Clause, ...]:
    """The readings that cost least, each once."""
    if len(clauses) < 2:
        return tuple(clauses)
    totals = [total_cost(clause) for clause in clauses]
    least = min(totals)
    return tuple(dict.fromkeys(clause for clause, cost in zip(clauses, totals, strict=True) if cost == least))


def rivals_of(best: Sequence[Clause], clauses: Sequence[Clause]) -> tuple[Clause, ...]:
    """The readings that are nearly as likely as the `best`, and take other words for the verbs.

    The costs cannot tell whether "software and train tickets" ends in a verb, and a wrong guess changes the meaning.
    """
    if len(clauses) <= len(best):
        return ()
    taken, limit = {verbs_in(clause) for clause in best}, total_cost(best[0]) + _MARGIN
    near = [clause for clause in clauses if total_cost(clause) <= limit and verbs_in(clause) not in taken]
    return likeliest([clause for clause in near if not _strains_a_noun(clause, frozenset().union(*taken))])


def _strains_a_noun(clause: Clause, accepted: frozenset[str]) -> bool:
    """Whether the reading needs a noun to be a verb with no object, as "the cafe serves" would need of "breakfast"."""
    said = (node.concept for node in nodes(clause) if isinstance(node, Relation))
    alone = {each.text for each in said if each.word_class == "verb" and each.arity == 1}
    return any(lemmas(verb, "noun") for verb in alone - accepted - MAINLY_VERBS)


def verbs_in(clause: Clause) -> frozenset[str]:
    """The base form of each word that the reading takes for a verb with a meaning of its own."""
    said = (node.concept for node in nodes(clause) if isinstance(node, Relation))
    return frozenset(each.words[each.words[0] == "can"] for each in said if each.word_class == "verb") - {"have"}
