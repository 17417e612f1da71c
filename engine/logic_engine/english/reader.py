"""Reads sentences together, in one vocabulary: the formulas, the declarations that they need, and what was declined."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from logic_checker.formulas import TRUE, Apply, Bind, Expr, Op, Symbol, fresh_name, sort_of
from logic_checker.rules import NotARuleError
from logic_checker.semantics import CLASSICAL, Semantics
from logic_checker.sorts import INT, REAL, THING, ListedSort, Sort
from logic_checker.theory import Signature
from logic_engine.english import concepts
from logic_engine.english.amounts import NEEDS_A_LIST, fractional
from logic_engine.english.assumptions import Presupposition, no_ties, presupposed
from logic_engine.english.clashes import Clashes
from logic_engine.english.concepts import Concept, Use
from logic_engine.english.connectives import all_of
from logic_engine.english.dependencies import conditionals
from logic_engine.english.discourse import Context, Fork, Survey
from logic_engine.english.lexicon import PREPOSITIONS, DeclinedError, says_only
from logic_engine.english.listings import Listing, are_in_a_row, listing_in
from logic_engine.english.meaning import Meaning, interpret
from logic_engine.english.parsing.costs import verbs_in
from logic_engine.english.parsing.sentence import Parsed, parse
from logic_engine.english.questions import claim_in, without_opener
from logic_engine.english.sort_inference import SortInference
from logic_engine.english.speakers import in_plain_words
from logic_engine.english.tokens import tokens_of
from logic_engine.english.vocabulary import Vocabulary

EMPTY = Signature({"Thing": THING, "Int": INT}, {})
_NO_TIES = re.compile(
    r"(?:there (?:are|were) no ties|(?:nobody|no one|no two(?: \w+)?) "
    r"(?:tie[sd]?|(?:ha(?:ve|d) the same|shared? a) place))\.?",
    re.IGNORECASE,
)
# The usual meaning of a sentence, under `None`, and then its others.
_Versions = Mapping[Fork | None, Meaning]


class Sentence(NamedTuple):
    text: str
    role: Literal["premise", "query", "claim"] = "premise"
    # False for English that has its formula already: it is read only for what it shows of the text's words.
    is_wanted: bool = True
    # The fork at which to take the second reading.
    other: Fork | None = None


@dataclass
class Reading:
    """What became of a sentence. It has one of `formula`, `sort` and `reason`, or none if it asserts nothing."""

    formula: Expr | None = None
    sort: Sort | None = None
    reason: str = ""
    notes: Sequence[str] = ()
    # The new symbols that it needs.
    symbols: Sequence[Symbol] = ()
    # Its other readings, by where they part from `formula`.
    alternatives: Mapping[Fork, Expr] = field(default_factory=dict)


@dataclass
class Text:
    """The reading of each sentence of a text, in order."""

    readings: list[Reading]
    # What the sentences take for granted: that the cat is a cat, and that an order has no ties.
    presuppositions: list[Presupposition] = field(default_factory=list)


def read_text(sentences: Sequence[Sentence], signature: Signature = EMPTY, semantics: Semantics = CLASSICAL) -> Text:
    """Reads the sentences as one text, using the symbols of `signature` where it has them."""
    return _Reader(sentences, signature, semantics).read()


def read_sentence(text: str, signature: Signature | None = None) -> tuple[Expr, ...]:
    """The reading of one sentence, and then its other readings. Nothing, if it is declined."""
    role: Literal["premise", "query"] = "query" if "?" in text else "premise"
    sentences = [Sentence(text, role), *([Sentence(text, role, other="either")] if "eith" in text.lower() else [])]
    readings = read_text(sentences, signature or EMPTY).readings
    formulas = (formula for each in readings for formula in (each.formula, *each.alternatives.values()))
    return tuple(dict.fromkeys(filter(None, formulas)))


def read_ordering(text: str, names: Sequence[str]) -> Expr | None:
    """Reads one sentence about the order of `names`, with a function from them to their places; or gives nothing."""
    sort = ListedSort("Ordered", tuple(names))
    signature = Signature({**EMPTY.sorts, sort.name: sort}, {name: Symbol("member", name, (), sort) for name in names})
    [reading] = read_text([Sentence(text, "claim")], signature).readings
    return reading.formula if len(reading.symbols) == 1 and reading.symbols[0].result.is_closed else None


class _Reader:
    """One run of `read_text`. Its stages fill in `readings`, and pass on sentences by their index."""

    def __init__(self, sentences: Sequence[Sentence], signature: Signature, semantics: Semantics) -> None:
        self.sentences = sentences
        self.signature = signature
        self.semantics = semantics
        self.vocabulary = Vocabulary(signature)
        self.readings = [Reading() for _ in sentences]
        # From the sentences that list things: their other words (`Listing.setting`), and the things listed.
        self.settings: list[Use] = []
        self.members: list[Use] = []
        self.taken = set(signature.symbols)
        # The sentences which say that there are no ties.
        self.untied: list[int] = []

    @contextmanager
    def _declining(self, number: int) -> Iterator[None]:
        """Records a `DeclinedError` as the reason of sentence `number`, and goes on."""
        try:
            yield
        except DeclinedError as error:
            self.readings[number].reason = str(error)

    def read(self) -> Text:
        """Reads each sentence twice: once to survey the text's words, and again in the light of that survey."""
        words = self._without_lists(dict(self._words()))
        parsed = dict(self._parsed(words))
        survey = Survey()
        survey.add(self.vocabulary.uses)
        survey.add(self.members)
        for meaning in self._meanings(parsed, Survey()).values():
            survey.add(meaning.uses)
        meanings = self._meanings(parsed, survey, is_final=True)
        premises = [each.uses for number, each in meanings.items() if self.sentences[number].role == "premise"]
        everything = [self.vocabulary.uses, self.members, self.settings, *(each.uses for each in meanings.values())]
        declared = {*self.vocabulary.entries, *(use.concept for use in self.settings)}
        texts = [(each.role, each.text.lower()) for each in self.sentences]
        said = {word for role, text in texts if role == "premise" for word in re.findall(r"\w+", text)}
        settings = [use.concept for use in self.settings]
        is_in_a_row = not said or are_in_a_row(" ".join(text for _, text in texts), settings)
        entries = self.vocabulary.entries
        reals = fractional([use for uses in everything for use in uses]) - entries.keys()
        reals |= {concept for concept, entry in entries.items() if entry.symbol.result == REAL}
        clashes = Clashes(everything, premises, declared, said, reals, is_in_a_row)
        versions = {}
        for number, meaning in meanings.items():
            if (sentence := self.sentences[number]).is_wanted:
                with self._declining(number):
                    is_asked = sentence.role != "premise" and not self.semantics.fires_forwards
                    if reason := clashes.about(meaning.uses) or (is_asked and clashes.about_question(meaning.uses)):
                        raise DeclinedError(reason)
                    versions[number] = dict(self._versions(sentence, meaning, parsed[number], survey))
        units = {use.concept: use.unit for uses in everything for use in uses if use.unit}
        listed = [reading.sort for reading in self.readings if reading.sort]
        inference = SortInference(self.signature, listed, reals, units)
        new = self._settle(versions, parsed, inference)
        self._untie(new)
        return Text(self.readings, list(presupposed(everything, self.vocabulary, new, bool(self.untied))))

    def _settle(
        self, sentences: Mapping[int, _Versions], parsed: Mapping[int, Parsed], inference: SortInference
    ) -> dict[Concept, Symbol]:
        """Fills in the readings of the sentences whose sorts agree, and gives the new symbols."""
        fitted = {}
        for number, versions in sentences.items():
            with self._declining(number):
                for fork, version in versions.items():
                    inference.fit((number, fork), version)
                fitted[number] = versions
        keyed = {(number, fork): each for number, versions in fitted.items() for fork, each in versions.items()}
        inference.finish(keyed.items())
        stated = (each for (number, _), each in keyed.items() if self.sentences[number].role == "premise")
        has_identity = any(use.concept == concepts.IDENTITY for each in stated for use in each.uses)
        for number, versions in fitted.items():
            formula, *others = (inference.settled((number, fork), each) for fork, each in versions.items())
            if reason := _asks_for_itself(formula, has_identity):
                self.readings[number].reason = reason
                continue
            is_empty = formula == TRUE and self.sentences[number].role == "premise"
            self.readings[number] = Reading(
                None if is_empty else _as_value(formula),
                notes=[*parsed[number].notes, *self.vocabulary.units_taken(versions[None].uses)],
                symbols=[inference.symbols[symbol] for each in versions.values() for symbol in each.provisional],
                alternatives=dict(zip(filter(None, versions), others, strict=True)),
            )
        return {use.concept: inference.symbols[old] for each in keyed.values() for old, use in each.provisional.items()}

    def _words(self) -> Iterator[tuple[int, tuple[str, ...]]]:
        """Yields each sentence's index and tokens. It sets aside a "there are no ties" in `untied`."""
        texts = [each.text if each.role == "premise" else claim_in(each.text) for each in self.sentences]
        for number, text in enumerate(in_plain_words([without_opener(text) for text in texts])):
            is_premise = self.sentences[number].role == "premise"
            with self._declining(number):
                if is_premise and text.rstrip().endswith("?"):
                    raise DeclinedError("This is a question; make it a `query`.")
                if is_premise and _NO_TIES.fullmatch(text):
                    self.untied += [number] * self.sentences[number].is_wanted
                else:
                    yield number, tokens_of(text)

    def _without_lists(self, sentences: Mapping[int, tuple[str, ...]]) -> dict[int, tuple[str, ...]]:
        """Makes a sort of each sentence that lists things, and returns the other sentences."""
        left = {}
        for number, words in sentences.items():
            with self._declining(number):
                if self.sentences[number].role != "premise" or not (listing := listing_in(words)):
                    left[number] = words
                    continue
                if self.sentences[number].is_wanted:
                    others = ((sentences[at], self.sentences[at].role != "premise") for at in sentences if at != number)
                    if any(listing.is_exceeded_by(*other) for other in others):
                        raise DeclinedError(
                            f"Another sentence may speak of a {listing.noun.text} that is not in this list; "
                            "write `all the` there, or say of each of these what it is."
                        )
                    self.readings[number].sort = self._listed(listing)
                self.settings.append(Use(listing.setting))
                self.members += [Use(each, presupposed=_qualities(each)) for each in listing.members]
        return left

    def _untie(self, new: Mapping[Concept, Symbol]) -> None:
        """Gives each "there were no ties" its formula, now that the text's orders are known."""
        known = {concept: entry.symbol for concept, entry in self.vocabulary.entries.items()}
        orders = [symbol for concept, symbol in {**known, **new}.items() if concept.word_class == "place"]
        for number in self.untied:
            self.readings[number] = (
                Reading(all_of(map(no_ties, orders)), symbols=[each for each in orders if each in new.values()])
                if orders
                else Reading(reason=NEEDS_A_LIST)
            )

    def _listed(self, listing: Listing) -> Sort:
        """Makes the closed sort for a list, and adds it and its members to the vocabulary."""
        for member in listing.members:
            if member in self.vocabulary.entries:
                raise DeclinedError(f"`{member.text}` is declared already, so it cannot join a new sort.")
        name = concepts.symbol_name(listing.noun, "any")
        if listing.noun.key in self.vocabulary.sorts or listing.noun in self.vocabulary.entries:
            raise DeclinedError(f"`{listing.noun.text}` is declared already, so it cannot name a new sort.")
        names = [fresh_name(concepts.symbol_name(member, "any"), self.taken) for member in listing.members]
        sort = ListedSort(f"Listed{name}" if name in self.signature.sorts else name, tuple(names))
        self.vocabulary.add_sort(sort, listing.noun)
        for member, written in zip(listing.members, names, strict=True):
            self.vocabulary.add(member, Symbol("member", written, (), sort))
        return sort

    def _parsed(self, sentences: Mapping[int, tuple[str, ...]]) -> Iterator[tuple[int, Parsed]]:
        for number, words in sentences.items():
            with self._declining(number):
                may_ask = self.sentences[number].role == "query"
                yield number, parse(words, may_ask, self.vocabulary.wordings_in(words), self.vocabulary.familiar(words))

    def _meanings(self, parsed: Mapping[int, Parsed], survey: Survey, is_final: bool = False) -> dict[int, Meaning]:
        """The meaning of each sentence that has one. The reasons for the others are recorded only if `is_final`."""
        meanings = {}
        for number, each in parsed.items():
            with self._declining(number) if is_final else suppress(DeclinedError):
                meanings[number] = self._meaning(self.sentences[number], each, survey)
        return meanings

    def _meaning(self, sentence: Sentence, parsed: Parsed, survey: Survey) -> Meaning:
        """The one meaning of a sentence. It is declined if it has several and the rest of the text favours none."""
        context = Context(sentence.role == "premise", is_question=sentence.text.rstrip().endswith("?"))
        found = {each: interpret(each, context, self.vocabulary, survey, sentence.other) for each in parsed.clauses}
        for rival in parsed.rivals:
            with suppress(DeclinedError):
                found[rival] = interpret(rival, context, self.vocabulary, survey, sentence.other)
        distinct = list({meaning.formula: meaning for meaning in reversed(found.values())}.values())
        if len(distinct) > 1:
            distinct = _borne_out(distinct, survey)
        if len(distinct) == 1:
            return distinct[0]
        verbs = [verbs_in(clause) for clause in found]
        if doubtful := sorted(frozenset.union(*verbs) - frozenset.intersection(*verbs)):
            raise DeclinedError(
                f"It can be read in more than one way, since `{doubtful[0]}` may or may not be a verb here; "
                "split the sentence, or join the words of one noun with `-`."
            )
        said = ({use.concept for use in each.uses if use.concept.word_class == "verb"} for each in found.values())
        prepositions = [PREPOSITIONS.intersection(word for verb in each for word in verb.words) for each in said]
        if loose := sorted(frozenset.union(*prepositions) - frozenset.intersection(*prepositions)):
            raise DeclinedError(
                f"`{loose[0]}` may go with the verb or with the noun before it; describe the noun with `that is` or "
                "`that has`, or state a condition with `if`."
            )
        raise DeclinedError("It can be read in more than one way; reword it, or split it.")

    def _versions(
        self, sentence: Sentence, meaning: Meaning, parsed: Parsed, survey: Survey
    ) -> Iterator[tuple[Fork | None, Meaning]]:
        """The usual meaning, under `None`, and then the other meaning at each fork that has one."""
        self._require_shape(meaning.formula, sentence)
        yield None, meaning
        for fork in () if sentence.other else meaning.forks:
            with suppress(DeclinedError):
                other = self._meaning(sentence._replace(other=fork), parsed, survey)
                self._require_shape(other.formula, sentence)
                if other.formula != meaning.formula:
                    yield fork, other

    def _require_shape(self, formula: Expr, sentence: Sentence) -> None:
        """Declines a formula that the statement, or the file's semantics, does not allow."""
        if isinstance(formula, Bind | Op) and formula.op in ("which", "value") and sentence.role != "query":
            raise DeclinedError("Only a `query` can ask who, which or how much.")
        if self.semantics.fires_forwards and says_only(sentence.text) and any(conditionals(formula)):
            raise DeclinedError(
                "Under `semantics rules` a rule fires in one direction, and `only` does not say in which; "
                "write `if … then`."
            )
        if formula != TRUE:
            try:
                self.semantics.require_allowed(formula, is_premise=sentence.role == "premise")
            except NotARuleError:
                raise DeclinedError(
                    "Its meaning is not a fact or a rule; `semantics classical` can state it."
                ) from None


def _borne_out(meanings: Sequence[Meaning], survey: Survey) -> list[Meaning]:
    """Those of a sentence's meanings that the rest of the text supports, judged by the concepts in which they differ.

    In "likes cats and dogs", another sentence may show that `dog` is a noun. A meaning is supported if the text has
    all its own concepts; or, where that is so of none, if the text has some of them.
    """
    used = [{use.concept for use in meaning.uses} for meaning in meanings]
    own = [(meaning, concepts - set.intersection(*used)) for meaning, concepts in zip(meanings, used, strict=True)]
    whole = [meaning for meaning, concepts in own if concepts and concepts <= survey.concepts]
    return whole or [meaning for meaning, concepts in own if concepts & survey.concepts]


def _asks_for_itself(formula: Expr, has_identity: bool) -> str | None:
    """The reason to decline a question such as "What is A?", whose formula would only answer "A".

    "Who is the thief?" is a real question if some premise says who is who, or the thief is one of a list.
    """
    match formula:
        case Bind("which", (asked,), Op("=", (left, Apply(symbol, ())))) if left == asked:
            is_open = not symbol.gloss[:1].isupper() and (has_identity or symbol.result.is_closed)
            if not symbol.result.is_number and (symbol.kind == "member" or not is_open):
                name = symbol.gloss or symbol.name
                return f"It does not say what is asked about {name}; name that, as in `Is {name} a knight?`"
    return None


def _as_value(formula: Expr) -> Expr:
    """Makes "What is Ann's age?" ask for a value. Only the term's sort tells it from "What is Ann's pet?"."""
    match formula:
        case Bind("which", (asked,), Op("=", (left, term))) if left == asked and sort_of(term).is_number:
            return Op("value", (term,))
    return formula


def _qualities(member: Concept) -> tuple[Concept, ...]:
    """What the name of a listed thing says of it: a red jar is red."""
    return tuple(concepts.quality([word]) for word in member.words[:-1] if word.islower())
