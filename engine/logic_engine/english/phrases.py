"""The meaning of noun phrases."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal

from logic_checker.formulas import (
    TRUE,
    Bind,
    Decimal,
    Expr,
    Number,
    Op,
    Var,
    free_variables,
    members_of,
    sort_of,
    substitute,
)
from logic_checker.sorts import Sort
from logic_engine.english import concepts, lexicon, tree
from logic_engine.english.concepts import EVERYONE, SOMEONE, WHO, Concept, Use
from logic_engine.english.connectives import (
    all_of,
    any_of,
    denied,
    exists,
    for_all,
    implies,
    opened,
    so_many,
)
from logic_engine.english.discourse import UNSORTED, Binding, Context, Discourse, Referent, antecedent
from logic_engine.english.lexicon import DeclinedError
from logic_engine.english.scales import is_graded
from logic_engine.words.morphology import is_doer, is_plain_quality, may_be_plural, singular

# Makes the formula for what the rest of the clause says of a term.
Scope = Callable[[Expr], Expr]
_MAX_COUNTED = 6


class NounPhrases:
    """Gives noun phrases their meaning. A noun may be narrowed by a predicate, so it is handed the reader of those."""

    def __init__(self, discourse: Discourse, predicate: Callable[[tree.Predicate, Expr, Context], Expr]) -> None:
        self.discourse = discourse
        self.predicate = predicate

    def phrase(self, node: tree.Phrase, context: Context, scope: Scope, is_subject: bool = False) -> Expr:
        """The formula which says of the phrase what `scope` says of a term.

        For "every dog", with a scope that gives `Barks(x)`, it is `forall x. Dog(x) -> Barks(x)`.
        """
        match node:
            case tree.Joined(conjunction, parts):
                if conjunction == "and" and context.is_negated and not node.is_marked and not is_subject:
                    raise DeclinedError(
                        "`not ... and` may deny each or only the two together; use `neither` or `both`."
                    )
                return self.discourse.joined(
                    conjunction, context, lambda inner: [self.phrase(p, inner, scope) for p in parts]
                )
            case tree.Quantified(name=Concept() as name) if name in self.discourse.survey.names:
                return self.phrase(tree.Named(name), context, scope, is_subject)
            case tree.Quantified():
                return self.quantified(node, context, scope, is_subject)
            case tree.Named(concept) if plural := self._as_plural(concept):
                return self.quantified(plural, context, scope, is_subject)
            case tree.Named(concept) if concept.key == "me" and context.speaker:
                return scope(context.speaker)
            case tree.Among(bound):
                each = [self.phrase(part, context, scope) for part in self.members(node, context)]
                if bound and not 0 <= bound[1] <= len(each) <= _MAX_COUNTED:
                    raise DeclinedError(
                        "It counts too many; list them first, as in `There are two guests: Ann and Bob.`"
                    )
                is_least = node.is_loose and self.discourse.takes_other("one of")
                return so_many(">=" if is_least else bound[0], bound[1], each) if bound else all_of(each)
            case tree.Named():
                return scope(self._named(node, is_subject))
            case tree.Role(words, owner):
                use = Use(concepts.attribute(words))
                free = replace(context, subject=None)
                return self.phrase(
                    owner, free, lambda term: scope(self._mentioned(self.discourse.apply(use, [term]), is_subject))
                )
            case tree.Amount(value):
                return scope(Number(value) if isinstance(value, int) else Decimal(value))
        return scope(self._pronoun(node.word, context, is_subject))

    def arguments(
        self, phrases: Sequence[tree.Phrase], context: Context, scope: Callable[[Sequence[Expr]], Expr]
    ) -> Expr:
        """As `phrase`, for all of a verb's objects. Their quantifiers apply in the order of the text."""
        if not phrases:
            return scope(())
        return self.phrase(
            phrases[0], context, lambda first: self.arguments(phrases[1:], context, lambda rest: scope((first, *rest)))
        )

    def members(self, node: tree.Among, context: Context) -> Sequence[tree.Phrase]:
        """Those who are counted in "one of ...". In a speaker's mouth, "us" is everyone whom the text names.

        On the first pass over the text the names are not known yet, and two stand-ins take their place.
        """
        is_clear = len(self.discourse.survey.names) == 2 or (len(self.discourse.survey.names) > 2 and not node.is_pair)
        if not node.parts and not (context.speaker and (is_clear or not self.discourse.survey.concepts)):
            raise DeclinedError(f"It is not clear who `{node.pronoun}` stands for; give their names.")
        names = (
            sorted(self.discourse.survey.names, key=lambda name: name.key) or [concepts.individual(["me"], "name")] * 2
        )
        return node.parts or [tree.Named(name) for name in names]

    def _as_plural(self, name: Concept) -> tree.Quantified | None:
        """A name read again as a plural, if the text has its singular: in "Wugs can swim", `Wugs` may be either."""
        if name.word_class != "name" or not may_be_plural(name.key) or name in self.discourse.vocabulary.entries:
            return None
        noun = concepts.quality([singular(name.key)], "noun")
        return tree.Quantified("bare", tree.Nominal(noun), True) if self.discourse.is_elsewhere(noun) else None

    def _mentioned(self, term: Expr, is_subject: bool) -> Expr:
        self.discourse.referents.append(Referent(term, "description", is_subject=is_subject))
        return term

    def _pronoun(self, word: str, context: Context, is_subject: bool) -> Expr:
        if word in ("he", "it", "they"):
            return antecedent(word, self.discourse.referents, None if is_subject else context.subject)
        subjects = [each.term for each in self.discourse.referents if each.is_subject]
        term = context.gap if word == "gap" else context.subject if word == "self" else next(iter(subjects), None)
        if term is None or (word == "self" and is_subject) or (word == "subject" and len(set(subjects)) > 1):
            raise DeclinedError("It is not clear what a part of it is said of.")
        return term

    def _named(self, node: tree.Named, is_subject: bool) -> Expr:
        """The term for a name, a description, a kind, or a letter that stands for a variable."""
        concept, nominal = node.concept, node.nominal
        is_letter = concept.key in ("x", "y", "z") and not self.discourse.is_elsewhere(concept)
        if self.discourse.letters is not None and (is_letter or concept.key in self.discourse.letters):
            return self.discourse.letters.get(concept.key) or self.discourse.letters.setdefault(
                concept.key, self.discourse.variable()
            )
        if nominal is None:
            term = self.discourse.apply(Use(concept))
            if concept.key != "me":
                self.discourse.referents.append(Referent(term, "name", is_subject=is_subject))
            return term
        if concept.word_class == "kind":
            term = self.discourse.apply(Use(concept))
            kind: Literal["name", "kind"] = "name" if is_subject else "kind"
            self.discourse.referents.append(
                Referent(term, kind, nominal.noun.key, is_subject, is_plural=node.is_plural)
            )
            return term
        earlier = {r.term for r in self.discourse.referents if r.kind == "variable" and r.noun == nominal.noun.key}
        if earlier and (len(earlier) > 1 or nominal.before):
            raise DeclinedError(f"It is not clear which one `{concept.text}` is.")
        if earlier:
            return earlier.pop()
        qualities = (*(each.concept for each in nominal.before if isinstance(each, tree.Relation)), nominal.noun)
        is_impersonal = is_subject and not (nominal.is_personal or is_doer(nominal.noun.text))
        presupposed = () if node.is_plural else qualities
        term = self.discourse.apply(Use(concept, presupposed=presupposed, is_impersonal=is_impersonal))
        if (sort := self.discourse.vocabulary.sorts.get(nominal.noun.key)) and not sort.is_integer:
            self.discourse.constraints.append((term, sort))
        referent = Referent(term, "description", nominal.noun.key, is_subject, nominal.is_personal, node.is_plural)
        self.discourse.referents.append(referent)
        return term

    def quantified(self, node: tree.Quantified, context: Context, scope: Scope, is_subject: bool) -> Expr:
        """As `phrase`, for a phrase such as "every dog", "no guest" or "which bird"."""
        determiner, nominal = node.determiner, node.nominal
        head = nominal.parts[0] if isinstance(nominal, tree.Joined) else nominal
        if determiner == "any":
            determiner = "a" if not context.is_asserted or context.is_question else "every"
        elif determiner == "some" and context.is_negated and not is_subject:
            raise DeclinedError("After `not`, `some` has two readings; use `any` or `every`.")
        elif determiner == "only" and (head.before or head.after) and head.noun.key not in lexicon.GENERAL_NOUNS:
            raise DeclinedError(f"`only` may or may not rule out what is no {head.noun.text}.")
        variable = self.discourse.variable(self._sort_for(nominal) or UNSORTED)
        if head.noun.key == "person" and variable.sort == UNSORTED and not self.discourse.is_elsewhere(head.noun):
            # Nothing says which things are people, so the variable ranges over them all.
            self.discourse.uses.append(Use(SOMEONE))
            is_sweeping = determiner in ("every", "bare", "no") and context.is_asserted and context.is_premise
            if (is_sweeping or determiner == "which") and not (head.before or head.after):
                self.discourse.uses.append(Use(EVERYONE if is_sweeping else WHO))
                self.discourse.sweeping.append(variable)
        if determiner == "bare" and not context.is_asserted and not context.is_negated:
            determiner, self.discourse.vague[variable] = "a", f"`{head.noun.text}` in the plural"
        self.discourse.referents.append(
            Referent(variable, "variable", head.noun.key, is_subject, head.is_personal, node.is_plural)
        )
        is_universal = determiner in ("every", "bare", "no", "not every", "only")
        inner = replace(context.condition if is_universal else context, tense="any", is_negated=False)
        restriction = self.noun_of(nominal, variable, inner, is_restriction=True)
        body = scope(variable)
        self.discourse.bindings[variable] = Binding(determiner, restriction, body)
        others, restriction = opened(restriction, body)
        for other in others:
            self.discourse.vague.pop(other, None)
        both = exists(others, all_of([restriction, body]))
        if node.but:
            if others or determiner not in ("every", "no"):
                raise DeclinedError(f"`except` {lexicon.REFUSALS['except']}.")
            return self._excepting(node.but, variable, restriction, body, determiner == "no", inner)
        match determiner:
            case "every" | "bare":
                return for_all([variable, *others], implies(restriction, body))
            case "no":
                return for_all([variable, *others], implies(restriction, denied(body)))
            case "not every":
                return Op("not", (for_all([variable, *others], implies(restriction, body)),))
            case "only" if not others:
                return for_all([variable], implies(body, restriction))
            case "counted" | "how many" | "only":
                if determiner == "only":
                    raise DeclinedError("After `only`, a pronoun is not read; write the sentence with `if … then`.")
                if not variable.sort.is_closed:
                    raise DeclinedError(_why_not_counted(head.noun))
                count = Bind("count", (variable,), both)
                is_asked = determiner == "how many"
                return Op("value", (count,)) if is_asked else Op(node.bound[0], (count, Number(node.bound[1])))
        return Bind("which" if determiner == "which" else "exists", (variable,), both)

    def _excepting(
        self, but: tree.Phrase, variable: Var, restriction: Expr, body: Expr, is_denial: bool, context: Context
    ) -> Expr:
        """The formula for "all ... except ...": the rule holds of all the rest, and fails of what is excepted.

        "Nobody but adults" is like "only adults", though, and does not say that every adult does.
        """
        rule = denied(body) if is_denial else body
        tests, exceptions = [], []
        for part in but.parts if isinstance(but, tree.Joined) and but.conjunction in ("and", "or") else (but,):
            if not isinstance(part, tree.Named):
                raise DeclinedError(f"`except` {lexicon.REFUSALS['except']}.")
            if part.nominal and (part.concept.word_class == "kind" or part.is_plural):
                tests.append(self.noun_of(part.nominal, variable, context, True))
                if not is_denial:
                    exceptions.append(for_all([variable], implies(all_of([restriction, tests[-1]]), denied(rule))))
            else:
                tests.append(Op("=", (variable, term := self._named(part, False))))
                exceptions.append(substitute(all_of([restriction, denied(rule)]), {variable: term}))
        return all_of([for_all([variable], implies(all_of([restriction, *map(denied, tests)]), rule)), *exceptions])

    def _sort_for(self, nominal: tree.Nominal | tree.Joined[tree.Nominal]) -> Sort | None:
        if isinstance(nominal, tree.Joined) or nominal.of or nominal.noun in self.discourse.vocabulary.entries:
            return None
        return self.discourse.vocabulary.sorts.get(nominal.noun.key)

    def noun_of(
        self, node: tree.Nominal | tree.Joined[tree.Nominal], term: Expr, context: Context, is_restriction: bool = False
    ) -> Expr:
        """The formula that `term` is such a noun, with all that narrows it.

        `is_restriction` is set after a quantifier.
        """
        if isinstance(node, tree.Joined):
            return any_of([self.noun_of(part, term, context, is_restriction) for part in node.parts])
        context = replace(context, subject=term)
        parts = [self.predicate(each, term, context) for each in node.before]
        adjectives = [each.concept for each in node.before if isinstance(each, tree.Relation)]
        narrowing = (
            each.concept for part in node.before for each in tree.nodes(part) if isinstance(each, tree.Relation)
        )
        use = Use(node.noun, context.tense, is_claimed=self._is_claim(term, context, is_restriction))
        use = use._replace(adjectives=frozenset(narrowing))
        if node.noun.key not in lexicon.GENERAL_NOUNS:
            self.discourse.uses += [Use(adjective, before=node.noun.key) for adjective in adjectives]
        if adjectives and use.is_claimed and node.noun.key not in lexicon.GENERAL_NOUNS:
            # A retired teacher may be no teacher, which matters if the text speaks of any others.
            doubtful = {each for each in adjectives if not is_plain_quality(each.words[-1])}
            doubtful -= self.discourse.survey.always_before.get(node.noun, frozenset())
            if doubtful and self.discourse.takes_other("noun after adjective"):
                return all_of(parts)
            # A heavy smoker may not be heavy.
            is_relative = not is_restriction and (
                is_doer(node.noun.text) or any(is_graded(each.text) for each in adjectives)
            )
            if (
                is_relative
                and self.discourse.survey.lone.intersection(adjectives)
                and self.discourse.takes_other("adjective before noun")
            ):
                parts = []
        if node.of:
            related = use._replace(concept=concepts.relational(node.noun.words))
            parts.append(self.phrase(node.of, context, lambda owner: self.discourse.apply(related, [term, owner])))
        elif sort := self._sort_for(node):
            parts.append(self._in_sort(term, sort, context))
        elif node.noun.key not in lexicon.GENERAL_NOUNS or self._is_said_of_some(node, is_restriction):
            parts.append(self.discourse.apply(use, [term]))
        return self.discourse.joined(
            "and", context, lambda _: [*parts, *(self.predicate(p, term, context) for p in node.after)]
        )

    def _is_said_of_some(self, node: tree.Nominal, is_restriction: bool) -> bool:
        """Whether a noun such as "person" needs a predicate. "Someone" covers anything unless the text has one."""
        is_plain_claim = not (is_restriction or node.before or node.after)
        return is_plain_claim or self.discourse.is_elsewhere(node.noun)

    def _is_claim(self, term: Expr, context: Context, is_restriction: bool) -> bool:
        """Whether a premise asserts the noun of some particular thing here."""
        is_particular = is_restriction or not free_variables(term)
        return context.is_premise and context.is_asserted and not context.is_embedded and is_particular

    def _in_sort(self, term: Expr, sort: Sort, context: Context) -> Expr:
        """The formula that `term` is of a sort. That is usually `true`, since the term is declared to have the sort."""
        known = sort_of(term)
        if known.is_within(sort) and not context.is_negated:
            return TRUE
        if sort.parent:
            self.discourse.constraints.append((term, sort.root))
            return Op("in", (term, *members_of(sort)))
        if known != UNSORTED or isinstance(term, Var) or not self._is_claim(term, context, False):
            raise DeclinedError(f"`{sort.name}` is a sort, which a thing is declared to have; it cannot be at issue.")
        self.discourse.constraints.append((term, sort))
        return TRUE


def _why_not_counted(noun: Concept) -> str:
    """The reason to decline a number before a noun that is not a listed sort."""
    if noun.words[-1] in lexicon.UNITS:
        return "An amount is read only straight after its verb, as in `costs $20`, `is $20` or `lasts at most 3 days`."
    return (
        f"The number before `{noun.text}` is read only as in `Ann has 3 cats`, or of things that are listed first, "
        "as in `There are two cats: Kit and Tom.`"
    )
