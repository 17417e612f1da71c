"""The meaning of clauses: from the tree of a sentence to a formula over provisional symbols."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from logic_checker.formulas import TRUE, Apply, Bind, Expr, Op, Symbol, Var, free_variables, walk
from logic_checker.sorts import Sort
from logic_engine.english import concepts, lexicon, tree
from logic_engine.english.concepts import AGE, REPORT, SAME_KIND, TRUTHFUL, Use
from logic_engine.english.connectives import all_of, denied, for_all, implies, opened
from logic_engine.english.discourse import Context, Discourse, Fork, Survey
from logic_engine.english.lexicon import DeclinedError
from logic_engine.english.parsing.nouns import general
from logic_engine.english.predicates import Predicates
from logic_engine.english.vocabulary import Vocabulary
from logic_engine.words.morphology import is_doer


class Meaning(NamedTuple):
    """One reading of a sentence, over provisional symbols, with what `Discourse` recorded while it was read."""

    formula: Expr
    uses: Sequence[Use]
    provisional: Mapping[Symbol, Use]
    constraints: Sequence[tuple[Expr, Sort]]
    sweeping: Sequence[Var]
    # Where it could as well have been read another way.
    forks: Sequence[Fork]


def interpret(
    clause: tree.Clause, context: Context, vocabulary: Vocabulary, survey: Survey, other: Fork | None
) -> Meaning:
    """The meaning of a sentence's tree. With `other`, it takes the second reading at that fork.

    It raises `DeclinedError` where the sentence has no one clear meaning.
    """
    discourse = Discourse(vocabulary, survey, other)
    if isinstance(clause, tree.Conditional | tree.ForEach):
        discourse.letters = {}
    formula = _Clauses(discourse).clause(clause, context)
    formula = for_all([each for each in (discourse.letters or {}).values() if each not in discourse.bindings], formula)
    if free_variables(formula):
        raise DeclinedError(
            "A pronoun refers to something that `not`, `or` or `every` has put out of its reach; use a name."
        )
    for phrase in discourse.vague.values():
        raise DeclinedError(f"Here {phrase} may mean some or all; write `some` or `every`.")
    for node in walk(formula):
        match node:
            case Op("=" | "!=" | "<" | "<=" | ">" | ">=", (Apply(left), Apply(right))) if left != right:
                if left in discourse.concepts and right in discourse.concepts:
                    discourse.uses.append(Use(discourse.concepts[left], against=discourse.concepts[right]))
        if isinstance(node, Bind) and node.op == "which" and (node is not formula or context.is_premise):
            raise DeclinedError("`who` and `which` are read only at the start of a `query`, as in `Who is a knight?`")
        if isinstance(node, Op) and node.op == "value" and (node is not formula or context.is_premise):
            raise DeclinedError("`how` is read only in a `query` about one amount, as in `How old is Ann?`")
        if isinstance(node, Bind) and node.op != "count" and not free_variables(node.body).issuperset(node.variables):
            raise DeclinedError("It says nothing of a thing that it brings up; name that thing with a noun.")
    return Meaning(
        formula, discourse.uses, discourse.provisional, discourse.constraints, discourse.sweeping, discourse.forks
    )


class _Clauses:
    """Gives clauses their meaning: a subject with its predicate, conditions, and reported speech."""

    def __init__(self, discourse: Discourse) -> None:
        self.discourse = discourse
        self.predicates = Predicates(discourse, self.clause)
        self.phrases = self.predicates.phrases

    def clause(self, node: tree.Clause, context: Context) -> Expr:
        match node:
            case tree.Simple():
                return self._simple(node, context)
            case tree.Not(body):
                return denied(self.clause(body, context.negated))
            case tree.Joined(conjunction, parts):
                return self.discourse.joined(
                    conjunction, context, lambda inner: [self.clause(part, inner) for part in parts]
                )
            case tree.ThereIs(phrase):
                return self._there_is(phrase, context)
            case tree.Atom(concept, arguments):
                return self.phrases.arguments(
                    arguments, context, lambda terms: self.discourse.apply(Use(concept), terms)
                )
            case tree.ForEach(phrase, body):
                return self._for_each(phrase, body, context)
            case tree.AndConversely(clause):
                return self._and_conversely(clause, context)
            case tree.Speech(speaker, body):
                return self.phrases.phrase(speaker, context, lambda term: self._report(term, body, context), True)
        return self._conditional(node, context)

    def _report(self, speaker: Expr, body: tree.Clause, context: Context) -> Expr:
        """The formula for a speech: what is said is so if and only if the speaker tells the truth."""
        if not (context.is_premise and context.is_asserted) or context.is_embedded:
            raise DeclinedError("What someone says is read only where a premise asserts that they say it.")
        self.discourse.uses.append(Use(REPORT, speaker=speaker))
        said = self.clause(body, replace(context.condition, speaker=speaker))
        return Op("<->", (self.discourse.apply(Use(TRUTHFUL), [speaker]), said))

    def _likeness(
        self, subject: tree.Among | tree.Joined[tree.Phrase], predicate: tree.Predicate, context: Context
    ) -> Expr | None:
        """The formula for a speaker's "we are the same kind", or `None` for any other clause.

        It says that both tell the truth or neither does.
        """
        parts = [each for each in tree.nodes(predicate) if not isinstance(each, tree.Tensed)]
        if (
            not context.speaker
            or parts[-1] != tree.Relation(SAME_KIND)
            or not all(isinstance(each, tree.Not) for each in parts[:-1])
        ):
            return None
        pair = self.phrases.members(subject, context) if isinstance(subject, tree.Among) else subject.parts
        if len(pair) != 2 or not (
            subject.conjunction == "and" if isinstance(subject, tree.Joined) else not subject.bound
        ):
            return None
        sides = (
            self.phrases.phrase(each, context, lambda term: self.discourse.apply(Use(TRUTHFUL), [term]))
            for each in pair
        )
        return Op("<->" if len(parts) % 2 else "xor", tuple(sides))

    def _generic(self, subject: tree.Quantified, predicate: tree.Predicate, context: Context) -> tree.Quantified:
        """Returns a bare plural subject as it is if it means "all", or else with the determiner "some".

        "Guests pay" states a rule, but "guests arrived" tells of an event.
        """
        parts = list(tree.nodes(predicate))
        said = [part.concept for part in parts if isinstance(part, tree.Relation)]
        for concept in said:
            if (
                concept.word_class == "adjective"
                and concept.text in lexicon.OF_KINDS
                and subject.name not in self.discourse.survey.names
            ):
                raise DeclinedError(
                    f"`{concept.text}` may be said of the kind and of none of its members; write `every`."
                )
        is_narrowed = isinstance(subject.nominal, tree.Nominal) and bool(subject.nominal.after)
        is_event = _reports(predicate) or any(
            each.words[0] in lexicon.WHEREABOUTS or (each.text.endswith("ing") and each.word_class == "adjective")
            for each in said[:1]
        )
        # "Mice live in the attic" and "guests will come" may be rules, or not.
        is_unsure = any(
            (isinstance(part, tree.Tensed) and part.tense == "future")
            or (isinstance(part, tree.Named) and part.concept.word_class == "description")
            for part in parts
        )
        is_rule = is_narrowed or context.is_embedded or any(isinstance(part, tree.Always | tree.Not) for part in parts)
        is_rule = is_rule or any(each.words[0] in lexicon.RULING for each in said[:1])
        if is_rule or not (is_event or is_unsure) or is_event == self.discourse.takes_other("some or all"):
            return subject
        return replace(subject, determiner="some")

    def _there_is(self, phrase: tree.Quantified, context: Context) -> Expr:
        if phrase.determiner == "no":
            return denied(self._there_is(replace(phrase, determiner="some"), context.condition))
        return self.phrases.quantified(phrase, context, lambda _: TRUE, True)

    def _for_each(self, phrase: tree.Quantified, body: tree.Clause, context: Context) -> Expr:
        head = phrase.nominal
        if isinstance(head, tree.Nominal) and len(letter := head.noun.words[-1].lower()) == 1:
            # As in "for every person x".
            noun = concepts.quality(head.noun.words[:-1] or ["thing"], "noun")
            phrase = replace(phrase, nominal=replace(head, noun=noun))
        else:
            letter = ""

        def scope(variable: Expr) -> Expr:
            if letter and self.discourse.letters is not None:
                self.discourse.letters[letter] = next(iter(free_variables(variable)))
            return self.clause(body, context)

        return self.phrases.quantified(phrase, context, scope, True)

    def _simple(self, node: tree.Simple, context: Context) -> Expr:
        """The formula for a subject with its predicate.

        It first settles whether a subject such as "dogs" or "a dog" means all or some.
        """
        subject, predicate = node.subject, node.predicate
        if subject == tree.Pronoun("it") and self._is_weather(predicate, context):
            return self._weather(predicate, context)
        self._mind_reciprocity(node)
        if isinstance(subject, tree.Among | tree.Joined) and (likeness := self._likeness(subject, predicate, context)):
            return likeness
        is_vague = False
        if isinstance(subject, tree.Quantified) and subject.determiner == "bare" and context.is_asserted:
            subject = self._generic(subject, predicate, context)
        elif isinstance(subject, tree.Quantified) and _denies_of_all(subject, predicate):
            if context.is_asserted and self.discourse.takes_other("reach of not"):
                return Op("not", (self._simple(tree.Simple(subject, _affirmed(predicate)), context),))
        elif isinstance(subject, tree.Quantified) and _is_open(subject) and not context.is_embedded:
            if not _states_a_rule(subject, predicate):
                is_vague = not _reports(predicate) and context.gap is None
            elif not (_may_be_someone(node) and self.discourse.takes_other("some or all")):
                subject = replace(subject, determiner="every")
        is_denial = isinstance(subject, tree.Quantified) and subject.determiner == "no"
        is_denial = is_denial or (isinstance(subject, tree.Joined) and subject.conjunction == "nor")
        inner = context.negated if is_denial else replace(context, is_negated=False)
        formula = self.phrases.phrase(
            subject,
            context,
            lambda term: self.predicates.predicate(predicate, term, replace(inner, subject=term)),
            True,
        )
        if is_vague and isinstance(formula, Bind):
            self.discourse.vague[formula.variables[0]] = "the subject"
        return formula

    def _mind_reciprocity(self, node: tree.Simple) -> None:
        """Declines what is said of several together and not of each, as in "Ann and Bob are friends"."""
        if isinstance(node.subject, tree.Joined) and node.subject.conjunction == "and":
            parts = list(tree.nodes(node.predicate))
            amounts = [p.measure or p.unit for p in parts if isinstance(p, tree.Measured) and p.measure != AGE]
            if any(amounts) and not node.subject.is_marked:
                raise DeclinedError("The amount may be that of each or of them together; write `each` before the verb.")
            said = [part.noun for part in parts if isinstance(part, tree.Nominal) and not part.of]
            said += [part.concept for part in parts if isinstance(part, tree.Relation)]
            for concept in said:
                if (concept.arity == 1 and concept.words[0] in lexicon.RECIPROCAL) or (
                    concept.word_class == "verb" and concept.words[0] in lexicon.COLLECTIVE
                ):
                    raise DeclinedError(f"`{concept.text}` is said of them together; say it of one about the other.")

    def _is_weather(self, predicate: tree.Predicate, context: Context) -> bool:
        """Whether the "it" that this is said of refers to nothing, as in "it rains"."""
        leaves = [n for n in tree.nodes(predicate) if not isinstance(n, tree.Tensed | tree.Not | tree.Joined)]
        for leaf in leaves:
            if not isinstance(leaf, tree.Relation) or leaf.objects:
                return False
            concept = concepts.weather(leaf.concept.words)
            is_stray = not self.discourse.referents and (context.is_embedded or self.discourse.is_elsewhere(concept))
            is_possible = is_stray and leaf.concept.roots <= lexicon.WEATHER_OR_NOT
            is_declared = not self.discourse.referents and concept in self.discourse.vocabulary.entries
            if not (leaf.concept.roots <= lexicon.WEATHER or is_possible or is_declared):
                return False
        return not any(
            each.kind == "variable" and each.is_subject and not each.is_personal for each in self.discourse.referents
        )

    def _weather(self, node: tree.Predicate, context: Context) -> Expr:
        match node:
            case tree.Tensed(tense, body):
                is_timeless = tense == "future" and context.is_embedded
                return self._weather(body, replace(context, tense="any" if is_timeless else tense))
            case tree.Not(body):
                return denied(self._weather(body, context.negated))
            case tree.Joined(conjunction, parts):
                if wider := self.predicates.wider_denial(node, context):
                    return self._weather(wider, context)
                return self.discourse.joined(
                    conjunction, context, lambda inner: [self._weather(part, inner) for part in parts]
                )
        assert isinstance(node, tree.Relation)
        return self.discourse.apply(
            Use(concepts.weather(node.concept.words, node.concept.word_class == "verb"), context.tense)
        )

    def _and_conversely(self, clause: tree.Simple, context: Context) -> Expr:
        """The formula for "every A is B, and vice versa"."""
        formula = self.clause(clause, context)
        is_class = all(not node.objects for node in tree.nodes(clause) if isinstance(node, tree.Relation))
        if is_class and isinstance(formula, Bind) and len(formula.variables) == 1:
            determiner, restriction, scope = self.discourse.bindings[formula.variables[0]]
            if determiner in ("every", "bare") and restriction != TRUE:
                return for_all(formula.variables, Op("<->", (restriction, scope)))
        raise DeclinedError("It is not clear what `vice versa` turns round; write the other direction out.")

    def _conditional(self, node: tree.Conditional, context: Context) -> Expr:
        """The formula for a conditional. Where the result refers to "a dog" in the condition, it is about every dog."""
        link = node.link
        result = replace(context, is_embedded=True, is_negated=False)
        first = self.clause(node.first, result if link in ("if", "unless") else context.condition)
        second = self.clause(node.second, result if link in ("then", "only if") else context.condition)
        if node.otherwise:
            otherwise = self.clause(node.otherwise, result)
            variables, condition = opened(first, all_of([second, otherwise]))
            known = all_of(self.discourse.bindings[variable].restriction for variable in variables)
            branches = all_of([implies(condition, second), implies(denied(condition), otherwise)])
            return for_all(variables, implies(known, branches))
        if link != "then" and isinstance(first, Bind) and first.variables[0] in free_variables(second):
            # "A number is even if it ..." is about every number.
            variable = first.variables[0]
            determiner, restriction, scope = self.discourse.bindings[variable]
            if determiner in ("every", "bare", "a", "some") or (determiner == "no" and link in ("if", "unless")):
                self.discourse.vague.pop(variable, None)
                linked = self._linked(denied(scope) if determiner == "no" else scope, link, second)
                others, restriction = opened(restriction, linked)
                return for_all([variable, *others], implies(restriction, linked))
        return self._linked(first, link, second)

    def _linked(self, first: Expr, link: str, second: Expr) -> Expr:
        """The formula for two clauses and the word that links them, such as "if" or "unless"."""
        if link == "iff":
            return Op("<->", (first, second))
        if link in ("if", "unless"):
            return implies(second if link == "if" else denied(second), first)
        variables, condition = opened(first, second)
        for variable in variables:
            self.discourse.vague.pop(variable, None)
        return for_all(variables, implies(condition, second))


def _is_open(subject: tree.Quantified) -> bool:
    """Whether it can stand for any such thing, as "a dog" and "someone who barks" can and "some dog" cannot."""
    is_narrowed = isinstance(subject.nominal, tree.Nominal) and bool(subject.nominal.after)
    return subject.determiner == "a" or (subject.determiner == "some" and subject.is_pronoun and is_narrowed)


def _states_a_rule(subject: tree.Quantified, predicate: tree.Predicate) -> bool:
    """Whether "a NOUN ..." states a rule. It does with "always", or as a definition: "a square is a rectangle"."""
    match subject.nominal, predicate:
        case (_, tree.Always() | tree.Tensed(_, tree.Always())):
            return True
        case tree.Nominal(noun, (), ()), tree.Tensed("present", tree.IsA() | tree.Not(tree.IsA())):
            return noun.key not in lexicon.GENERAL_NOUNS
        case tree.Nominal(), tree.Tensed("present", tree.Joined("either" | "or")):
            return True
    return False


def _affirmed(predicate: tree.Predicate) -> tree.Predicate:
    """The predicate without its opening "not"."""
    match predicate:
        case tree.Not(body):
            return body
        case tree.Tensed(tense, tree.Not(body)):
            return tree.Tensed(tense, body)
    return predicate


def _denies_of_all(subject: tree.Quantified, predicate: tree.Predicate) -> bool:
    """Whether the clause is like "all students did not pass", which may mean that not all did."""
    is_all = subject.determiner == "every" and subject.is_plural and not subject.but
    is_all = is_all and not (isinstance(subject.nominal, tree.Nominal) and subject.nominal.after)
    return is_all and _affirmed(predicate) != predicate


def _may_be_someone(clause: tree.Simple) -> bool:
    """Whether "a NOUN" may be one individual, as in "a man is a suspect" but not in "a square is a rectangle"."""
    parts = list(tree.nodes(clause))
    is_of_people = any(isinstance(p, tree.Nominal) and (p.is_personal or is_doer(p.noun.text)) for p in parts)
    is_open_case = any(isinstance(part, tree.Joined) for part in parts) and general("thing") not in parts
    return (is_of_people or is_open_case) and not any(isinstance(part, tree.Always) for part in parts)


def _reports(predicate: tree.Predicate) -> bool:
    """Whether the predicate can only tell of an event, as "barked" does. "Barks" may also state a rule."""
    tenses = {node.tense for node in tree.nodes(predicate) if isinstance(node, tree.Tensed)}
    return not tenses.isdisjoint(("past", "perfect", "progressive"))
