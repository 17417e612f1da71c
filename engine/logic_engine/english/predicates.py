"""The meaning of predicates."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from logic_checker.formulas import Expr, Op
from logic_engine.english import concepts, lexicon, tree
from logic_engine.english.amounts import Amounts
from logic_engine.english.concepts import IDENTITY, LYING, SAME_KIND, TRUTHFUL, Use
from logic_engine.english.connectives import (
    denied,
)
from logic_engine.english.discourse import Context, Discourse
from logic_engine.english.lexicon import DeclinedError
from logic_engine.english.phrases import NounPhrases
from logic_engine.words.morphology import is_proper_adjective, lemmas
from logic_grammar.syntax import Operator


def _may_be_quality(word: str) -> bool:
    return bool(lemmas(word, "adj")) or is_proper_adjective(word) or word.endswith(("ish", "ese", "ian", "ic"))


def _opening_word(node: tree.Predicate) -> str:
    """The "never" or "can" that a predicate opens with, which may reach over the verbs that are joined to it."""
    match node:
        case tree.Always(tree.Not()):
            return "never"
        case tree.Tensed(_, tree.Relation(concept)) if concept.words[0] == "can":
            return "can"
    return ""


def _is_plain_verb(node: tree.Predicate) -> bool:
    """Whether it is a verb with no "is", "not" or "always" of its own."""
    if not isinstance(node, tree.Tensed):
        return False
    is_action = isinstance(node.body, tree.Relation) and node.body.concept.word_class == "verb"
    return is_action or (isinstance(node.body, tree.Measured) and node.body.measure is not None)


class Predicates:
    """Gives predicates their meaning. A relative clause is a predicate too, so it is handed the reader of clauses."""

    def __init__(self, discourse: Discourse, clause: Callable[[tree.Clause, Context], Expr]) -> None:
        self.discourse = discourse
        self.clause = clause
        self.phrases = NounPhrases(discourse, self.predicate)
        self.amounts = Amounts(discourse)

    def predicate(self, node: tree.Predicate, term: Expr, context: Context) -> Expr:
        """The formula which says the predicate of `term`."""
        match node:
            case tree.Tensed(tense, body):
                # In "if A then B will ...", the future only follows from the condition.
                is_timeless = tense == "future" and context.is_embedded
                return self.predicate(body, term, replace(context, tense="any" if is_timeless else tense))
            case tree.Always(body):
                if not (context.is_premise and (context.is_asserted or context.speaker)):
                    raise DeclinedError("`always`, `never` and `cannot be` are read only where a premise asserts them.")
                return self.predicate(body, term, context)
            case tree.Not(body):
                return denied(self.predicate(body, term, context.negated))
            case tree.Joined(conjunction, parts):
                if wider := self.wider_denial(node, context):
                    return self.predicate(wider, term, context)
                return self.discourse.joined(
                    conjunction, context, lambda inner: [self.predicate(p, term, inner) for p in parts]
                )
            case tree.Gapped(clause):
                return self.clause(clause, replace(context, gap=term))
            case tree.IsA(nominal):
                return self.phrases.noun_of(nominal, term, context)
            case tree.Is(other):
                return self._same(term, other, context)
            case tree.Measured(other=other):
                measured = replace(node, op=self._loosened(node, context)) if node.is_loose else node
                return self.phrases.phrase(
                    other,
                    context,
                    lambda amount: self.amounts.measured(measured, term, amount, context.tense, context.is_premise),
                )
            case tree.HowMuch():
                return self.amounts.asked(node, term, context.tense)
            case tree.Placed(relation, others=others):
                is_sweeping = any(
                    isinstance(each, tree.Quantified) and each.determiner in ("every", "any") for each in others
                )
                if is_sweeping and relation in ("beyond", "next"):
                    raise DeclinedError("`every` would take in the subject itself; use a superlative, or `no`.")
                # Who is not as tall is shorter, and who is asked to be as tall may be taller.
                is_stated = context.is_asserted and context.is_premise
                is_least = relation == "level" and (
                    context.is_negated or (not is_stated and self.discourse.takes_other("as … as"))
                )
                placed = replace(node, relation="at least") if is_least else node
                return self.phrases.arguments(
                    others, context, lambda terms: self.amounts.placed(placed, [term, *terms], context.tense)
                )
        return self._relation(node, term, context)

    def _loosened(self, node: tree.Measured, context: Context) -> Operator:
        """The comparison that a bare number stands for. It is `=`, with a second reading where a bound is as likely.

        "Whoever is 18" may mean at least 18, and "each room holds two" at most two. Asked whether a lift for 8 "holds
        5", or whether Ann with $20 "has $10", a reader may say yes.
        """
        verb = node.measure.words[0] if node.measure and node.measure.word_class == "measure" else ""
        if context.speaker:
            return "="
        if context.is_condition if context.is_premise else verb and verb not in lexicon.EXACT:
            return ">=" if self.discourse.takes_other("so many or more") else "="
        is_capacity = context.is_premise and context.is_asserted and verb in lexicon.HOLDING
        return "<=" if is_capacity and self.discourse.takes_other("so many or fewer") else "="

    def wider_denial(self, node: tree.Joined[tree.Predicate], context: Context) -> tree.Predicate | None:
        """The reading of "not A or B" in which `not` covers both, if that is the one to take; otherwise nothing.

        It declines a list in which the reach of "not", "never" or "can" is unclear.
        """
        first, last = node.parts[0], node.parts[-1]
        if node.is_marked or node.conjunction == "but":
            return None
        if context.is_negated and node.conjunction == "and":
            raise DeclinedError("`not ... and` may deny each or only the two together; use `neither` or `both`.")
        if (word := _opening_word(first)) and not _opening_word(last) and _is_plain_verb(last):
            raise DeclinedError(f"`{word}` may cover one verb or the whole list; repeat it, or write two sentences.")
        if isinstance(first, tree.Not) and not isinstance(last, tree.Not):
            if not isinstance(first.body, tree.Relation | tree.IsA):
                raise DeclinedError("`not` may cover one word or the whole list; use `neither`, `either` or `but`.")
            # One who asserts "is not A or B" most likely means neither.
            if self.discourse.takes_other("reach of not") != (node.conjunction == "or" and context.is_asserted):
                return tree.Not(replace(node, parts=(first.body, *node.parts[1:]), is_marked=True))
        return None

    def _relation(self, node: tree.Relation, term: Expr, context: Context) -> Expr:
        concept = node.concept
        if concept == SAME_KIND:
            raise DeclinedError(f"`same` {lexicon.REFUSALS['same']}.")
        if concept == TRUTHFUL or (
            concept in LYING
            and self.discourse.is_elsewhere(TRUTHFUL)
            and concept not in self.discourse.vocabulary.entries
        ):
            truthful = self.discourse.apply(
                Use(TRUTHFUL, "any" if context.speaker or context.tense == "progressive" else context.tense), [term]
            )
            return truthful if concept == TRUTHFUL else denied(truthful)
        if (
            concept.word_class == "adjective"
            and concept.arity == 1
            and concept not in self.discourse.vocabulary.entries
        ):
            # Only the rest of the text tells "is French" from "is Ann".
            name = concepts.individual(concept.words, "name")
            is_proper = concept.text[0].isupper() and (
                self.discourse.is_elsewhere(name) or not _may_be_quality(concept.key)
            )
            if name in self.discourse.vocabulary.entries or (is_proper and concept not in self.discourse.survey.nouns):
                return self._same(term, tree.Named(name), context)

        def atom(objects: Sequence[Expr]) -> Expr:
            return self.discourse.apply(
                Use(concept, context.tense), [*objects, term] if node.is_passive else [term, *objects]
            )

        return self.phrases.arguments(node.objects, context, atom)

    def _same(self, term: Expr, other: tree.Phrase, context: Context) -> Expr:
        """The formula for "is Ann" or "is the father of Ann"."""
        if isinstance(other, tree.Role):
            relation = concepts.relational(other.words)
            if relation in self.discourse.vocabulary.entries or not self.discourse.is_elsewhere(
                concepts.attribute(other.words)
            ):
                use = Use(relation, context.tense)
                return self.phrases.phrase(other.owner, context, lambda owner: self.discourse.apply(use, [term, owner]))
        # Identity has no symbol, but its tense matters as any verb's does.
        self.discourse.uses.append(Use(IDENTITY, context.tense))
        return self.phrases.phrase(other, context, lambda same: Op("=", (term, same)))
