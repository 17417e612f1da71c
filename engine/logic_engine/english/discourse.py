"""The state that the readers of noun phrases, amounts, predicates and clauses share while they read one sentence.

A concept that the file does not declare gets a provisional symbol, whose name and sorts `sort_inference` settles.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Literal, NamedTuple

from logic_checker.formulas import TRUE, Apply, Decimal, Expr, Number, Symbol, Var
from logic_checker.sorts import BOOL, REAL, OpenSort, Sort
from logic_engine.english import concepts, tree
from logic_engine.english.concepts import Concept, Tense, Use
from logic_engine.english.connectives import all_of, any_of, denied, exactly_one, exists, opened
from logic_engine.english.lexicon import DeclinedError
from logic_engine.english.scales import Scale
from logic_engine.english.vocabulary import Vocabulary

UNSORTED = OpenSort("`unsorted`")
_MAX_ATOMS = 400
# The places where English has two readings.
Fork = Literal[
    "either",
    "reach of not",
    "some or all",
    "noun after adjective",
    "adjective before noun",
    "as … as",
    "one of",
    "so many or more",
    "so many or fewer",
]


@dataclass
class Survey:
    """What the whole text speaks of, which some sentences need to know."""

    concepts: set[Concept] = field(default_factory=set)
    names: set[Concept] = field(default_factory=set)
    nouns: set[Concept] = field(default_factory=set)
    scales: set[Scale] = field(default_factory=set)
    # The concepts that some sentence uses on their own, and not as an adjective before a noun.
    lone: set[Concept] = field(default_factory=set)
    # For each noun, the adjectives that stand before it wherever it occurs.
    always_before: dict[Concept, frozenset[Concept]] = field(default_factory=dict)

    def add(self, uses: Sequence[Use]) -> None:
        self.lone |= {use.concept for use in uses} - {use.concept for use in uses if use.before}
        for use in uses:
            self.concepts.add(use.concept)
            self.always_before[use.concept] = use.adjectives & self.always_before.get(use.concept, use.adjectives)
            self.names.update(
                [use.concept] if use.concept.word_class == "name" and use.concept.text[:1].isupper() else []
            )
            self.nouns.update([use.concept] if use.concept.word_class == "noun" else [])
            self.scales.update([use.scale] if use.scale else [])


@dataclass(frozen=True)
class Context:
    """Where a part of the sentence stands, which decides what "any", "either" and a plural mean there."""

    is_premise: bool
    # False in a condition and under a negation.
    is_asserted: bool = True
    # Directly under "not" or "no".
    is_negated: bool = False
    # Within a conditional, on either side.
    is_embedded: bool = False
    # Within the condition of a conditional, or what narrows a noun after "every".
    is_condition: bool = False
    is_question: bool = False
    tense: Tense = "any"
    subject: Expr | None = None
    # The term for the object that a relative clause leaves out, as in "that Ann likes".
    gap: Expr | None = None
    # Within reported speech, who "I" is.
    speaker: Expr | None = None

    @property
    def condition(self) -> "Context":
        return replace(self, is_asserted=False, is_negated=False, is_embedded=True, is_condition=True)

    @property
    def negated(self) -> "Context":
        return replace(self, is_asserted=False, is_negated=True)


class Binding(NamedTuple):
    """A quantified phrase's parts, kept so that a later pronoun can widen its reach."""

    determiner: tree.Determiner
    restriction: Expr
    scope: Expr


class Referent(NamedTuple):
    """Something that the sentence has mentioned, and that a later pronoun may refer to."""

    term: Expr
    kind: Literal["variable", "name", "description", "kind"]
    noun: str = ""
    is_subject: bool = False
    is_personal: bool = False
    is_plural: bool = False


class Discourse:
    """What has been said so far in one reading of one sentence: its symbols, its variables, and its doubts.

    With `other`, the reading is the one that takes the second way at that fork.
    """

    def __init__(self, vocabulary: Vocabulary, survey: Survey, other: Fork | None) -> None:
        self._other = other
        self.forks: list[Fork] = []
        self.vocabulary = vocabulary
        self.survey = survey
        self.uses: list[Use] = []
        self.provisional: dict[Symbol, Use] = {}
        self.concepts: dict[Symbol, Concept] = {}
        # Terms that a noun has put in a sort.
        self.constraints: list[tuple[Expr, Sort]] = []
        self.referents: list[Referent] = []
        self.bindings: dict[Var, Binding] = {}
        # The variables of phrases that could mean "some" or "every", until a pronoun shows which.
        self.vague: dict[Var, str] = {}
        # The variables of a plain "everyone" or "who".
        self.sweeping: list[Var] = []
        # In a sentence such as "if X is a parent of Y ...", the variable that each letter stands for.
        self.letters: dict[str, Var] | None = None
        self._names = (name + str(turn) * (turn > 1) for turn in count(1) for name in "xyzuvw")

    def takes_other(self, fork: Fork, is_likely: bool = True) -> bool:
        """Whether to take the second reading at `fork`.

        If `is_likely`, it also adds the fork to `forks`, so that the second reading is written as an `alternative`.
        """
        if is_likely and fork not in self.forks:
            self.forks.append(fork)
        return fork == self._other

    def is_elsewhere(self, concept: Concept) -> bool:
        """Whether the file declares the concept, or some sentence of the text has it."""
        return concept in self.vocabulary.entries or concept in self.survey.concepts

    def variable(self, sort: Sort = UNSORTED) -> Var:
        """A variable whose name the sentence has not used yet."""
        return Var(next(self._names), sort)

    def apply(self, use: Use, args: Sequence[Expr] = (), params: Sequence[Sort] = (), result: Sort = UNSORTED) -> Expr:
        """The symbol for a concept, applied to `args`. The use is recorded.

        A concept that the file does not declare gets a provisional symbol, with `params` and `result` if they are
        known.
        """
        concept = use.concept
        self.uses.append(use)
        if len(self.uses) > _MAX_ATOMS:
            raise DeclinedError("Written out, it would be too long a formula; split it.")
        if entry := self.vocabulary.entries.get(concept):
            symbol = entry.symbol
            args = [arg for _, arg in sorted(zip(entry.order, args, strict=True), key=lambda pair: pair[0])]
        else:
            name = f"{concept.key}/{concept.arity}"
            sorts = tuple(params) or (UNSORTED,) * concept.arity
            symbol = Symbol(concept.kind, name, sorts, BOOL if concept.kind == "pred" else result)
            self.provisional.setdefault(symbol, use)
        self.concepts[symbol] = concept
        return Apply(symbol, tuple(map(self._fitted, args, symbol.params)))

    def joined(self, conjunction: tree.Conjunction, context: Context, parts: Callable[[Context], list[Expr]]) -> Expr:
        """The formula for parts that a conjunction joins. `parts` reads them, in the context that it is given."""
        if conjunction == "nor":
            return all_of(map(denied, parts(context.negated)))
        formulas = parts(context)
        is_open = context.is_asserted or context.speaker is not None
        if conjunction == "xor" or (
            conjunction == "either" and context.is_asserted != self.takes_other("either", is_open)
        ):
            return exactly_one(formulas)
        whole = formulas[0] if formulas else TRUE
        for part in formulas[1:]:
            variables, first = opened(whole, part)
            if conjunction in ("and", "but"):
                whole = exists(variables, all_of([first, part]))
            else:
                restrictions = [self.bindings[variable].restriction for variable in variables]
                whole = exists(variables, all_of([*restrictions, any_of([first, part])]))
        return whole

    def _fitted(self, arg: Expr, param: Sort) -> Expr:
        """The argument as its place needs it. Where no number is wanted, a number is a name, as in "lives at 12"."""
        if isinstance(arg, Decimal) and param != REAL:
            raise DeclinedError("A decimal is read only as an amount, as in `costs $2.50`; put quotes round a name.")
        if not isinstance(arg, Number):
            return arg
        if param.is_integer and param.members is not None and arg.value not in param.members:
            raise DeclinedError(f"{arg.value} is not in `{param.name}`.")
        numeral = Use(
            concepts.individual([str(arg.value)], "name"), presupposed=(concepts.quality(["number"], "noun"),)
        )
        return arg if param.is_number else self.apply(numeral)


def antecedent(pronoun: str, referents: Sequence[Referent], excluded: Expr | None) -> Expr:
    """What the pronoun refers to. The sentence is declined unless one thing is clearly the likeliest.

    `excluded` is the subject of the pronoun's own verb, for which English would say "itself".
    """
    first_mentions = {each.term: each for each in reversed(referents) if each.term != excluded}
    mentioned = [each for each in referents if first_mentions.get(each.term) is each]
    candidates = [each for each in mentioned if _suits(pronoun, each)]
    if not candidates:
        candidates = [each for each in mentioned if pronoun == "it" and each.kind == "name"]
    if len(candidates) == 1:
        return candidates[0].term
    subject = next((each for each in candidates if each.is_subject), None)
    if subject and not any(_rivals(pronoun, subject, each) for each in candidates if each is not subject):
        return subject.term
    if candidates:
        raise DeclinedError("A pronoun could refer to more than one thing; repeat the name or the noun.")
    raise DeclinedError("A pronoun refers to nothing in this sentence; repeat the name or the noun.")


def _suits(pronoun: str, referent: Referent) -> bool:
    """Whether the pronoun can refer to `referent`. "He" stands for "she" too."""
    if pronoun == "it":
        return not (referent.is_personal or referent.is_plural or referent.kind == "name")
    if pronoun == "he":
        return not (referent.is_plural or referent.kind == "kind")
    return referent.kind != "kind" or referent.is_plural


def _rivals(pronoun: str, subject: Referent, other: Referent) -> bool:
    """Whether `other` is as good a candidate as the first subject is."""
    if pronoun == "he":
        return other.is_personal or other.kind == "name" or (other.is_subject and subject.kind != "variable")
    if subject.kind == "variable":
        is_alike = pronoun == "it" or other.is_personal or other.is_plural
        return other.kind == "variable" and is_alike
    return pronoun == "it" or other.is_plural or other.is_personal or other.kind == "name" or other.is_subject
