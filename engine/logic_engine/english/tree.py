"""The tree of an English sentence. The `cost` of a node is that of the unlikely choices that made it."""

from collections.abc import Iterator
from dataclasses import field, fields
from fractions import Fraction
from typing import Generic, Literal, TypeVar

from logic_engine.english.concepts import Concept, Tense
from logic_engine.english.scales import Direction
from logic_grammar.syntax import Operator, immutable

T = TypeVar("T", covariant=True)
Determiner = Literal["every", "some", "a", "any", "no", "not every", "only", "bare", "counted", "which", "how many"]
# "either" is exclusive or not by where it stands; "but" is an "and" that no `not` reaches across.
Conjunction = Literal["and", "but", "or", "either", "xor", "nor"]


@immutable
class Node:
    cost: int = field(default=0, kw_only=True, compare=False)


@immutable
class Joined(Node, Generic[T]):
    conjunction: Conjunction
    parts: tuple[T, ...]
    # Whether "both", "either" or "neither" shows where it starts.
    is_marked: bool = False


@immutable
class Not(Node, Generic[T]):
    body: T


@immutable
class Nominal(Node):
    """A noun, in the singular, with what narrows it. With `of`, the noun is a relation."""

    noun: Concept
    before: tuple["Predicate", ...] = ()
    after: tuple["Predicate", ...] = ()
    of: "Phrase | None" = None
    is_personal: bool = False


@immutable
class Named(Node):
    """A name, a description such as "the red book", or a kind such as "music"."""

    concept: Concept
    # The last noun of a description or a kind, and the adjectives before it.
    nominal: Nominal | None = None
    is_plural: bool = False


@immutable
class Role(Node):
    """Something named by its owner, as in "the father of Ann" and "Ann's father"."""

    words: tuple[str, ...]
    owner: "Phrase"


@immutable
class Pronoun(Node):
    """`word` is he, it, they or self; or for one that is left out, "subject" or (in "that Ann likes") "gap"."""

    word: str


@immutable
class Amount(Node):
    value: int | Fraction


@immutable
class Quantified(Node):
    determiner: Determiner
    nominal: Nominal | Joined[Nominal]
    is_plural: bool = False
    bound: tuple[Operator, int] = (">=", 1)
    # One word, such as "someone".
    is_pronoun: bool = False
    # What a plural such as "Miles" is, if the text has that name.
    name: Concept | None = None
    # What is excepted, as in "everyone but Ann".
    but: "Phrase | None" = None


@immutable
class Among(Node):
    """So many of these, as in "one of Ann and Bob". With no `bound` it is all of them; with no `parts`, of "us"."""

    bound: tuple[Operator, int] | None
    parts: tuple["Phrase", ...] = ()
    # For a plain "one of", which may mean at least one.
    is_loose: bool = False
    # For "we" and "both of us", which are clear only where two are named.
    is_pair: bool = False
    # With no `parts`, the word that stands for them.
    pronoun: str = "we"


Phrase = Named | Role | Pronoun | Amount | Quantified | Among | Joined["Phrase"]


@immutable
class Relation(Node):
    """An adjective, a preposition or a verb with its objects. In the passive, the first object is the doer."""

    concept: Concept
    objects: tuple[Phrase, ...] = ()
    is_passive: bool = False


@immutable
class IsA(Node):
    """A noun as a predicate, as in "is a dog"."""

    nominal: Nominal


@immutable
class Is(Node):
    """Identity, as in "is Ann" or "is the father of Ann"."""

    other: Phrase


@immutable
class Measured(Node):
    """A comparison of amounts. With no `measure`, the subject is the amount, or else its age is."""

    measure: Concept | None
    op: Operator
    other: Phrase
    unit: str = ""
    # As a `Direction` has it.
    sense: str = ""
    # Whether the number has no word such as "exactly" or "over", as in "buys 3 books". It may then be a bound.
    is_loose: bool = False


@immutable
class HowMuch(Node):
    """Asks for the subject's `measure`."""

    measure: Concept
    unit: str = ""


@immutable
class Placed(Node):
    """A place on a scale. "Beyond" is past the other in `direction`, by exactly `steps` if that is not 0.

    "Rank" is the place that is `steps` from the end which `direction` points to.
    """

    relation: Literal["beyond", "level", "at least", "rank", "next", "between", "middle"]
    direction: Direction
    others: tuple[Phrase, ...] = ()
    steps: int = 0
    # As in "the oldest car".
    among: Concept | None = None


@immutable
class Tensed(Node):
    tense: Tense
    body: "Predicate"


@immutable
class Always(Node):
    body: "Predicate"


@immutable
class Gapped(Node):
    """A clause with its object left out, as in "that Ann likes". It is said of whatever fills that gap."""

    clause: "Clause"


Predicate = (
    Relation
    | IsA
    | Is
    | Measured
    | HowMuch
    | Placed
    | Tensed
    | Always
    | Gapped
    | Not["Predicate"]
    | Joined["Predicate"]
)


@immutable
class Simple(Node):
    subject: Phrase
    predicate: Predicate


@immutable
class ThereIs(Node):
    phrase: Quantified


@immutable
class Atom(Node):
    """A letter that stands for a statement, or a clause that a gloss spells out."""

    concept: Concept
    arguments: tuple[Phrase, ...] = ()


@immutable
class Conditional(Node):
    """The clauses are in the order of the text: `link` is "then" for "if A then B" and "if" for "A if B"."""

    first: "Clause"
    link: Literal["then", "if", "only if", "unless", "iff"]
    second: "Clause"
    otherwise: "Clause | None" = None


@immutable
class ForEach(Node):
    phrase: Quantified
    body: "Clause"


@immutable
class AndConversely(Node):
    """A clause that also holds the other way round, as in "every A is B, and vice versa"."""

    clause: Simple


@immutable
class Speech(Node):
    """A speech, as in "Ann says that Bob lies"."""

    speaker: Named
    body: "Clause"


Clause = Simple | ThereIs | Atom | Speech | Conditional | ForEach | AndConversely | Not["Clause"] | Joined["Clause"]


def nodes(node: Node) -> Iterator[Node]:
    yield node
    for each in fields(node):
        value = getattr(node, each.name)
        for child in value if isinstance(value, tuple) else (value,):
            if isinstance(child, Node):
                yield from nodes(child)


def total_cost(node: Node) -> int:
    return sum(each.cost for each in nodes(node))
