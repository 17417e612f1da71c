"""The warning `lost-link`: the reasons why a reader might answer a question otherwise than its formulas do.

A reader knows that a pug is a dog, that a discount for members is for nobody else, and that what is banned is not
allowed. The grammar knows none of that. It cannot tell what a reader knows, so it looks for where such knowledge would
fit.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence

from logic_checker.checker import Checked
from logic_checker.diagnostics import Diagnostic
from logic_checker.formulas import (
    TRUE,
    Apply,
    Bind,
    Expr,
    Number,
    Op,
    Symbol,
    Var,
    conjuncts,
    free_variables,
    negation,
    substitute,
    symbols_in,
    under_forall,
    walk,
)
from logic_checker.premises import Premise
from logic_checker.theory import Question, Theory
from logic_engine.answers.answering import Answerer
from logic_engine.english.builtin import is_word_for_word
from logic_engine.english.dependencies import (
    asserted,
    conditionals,
    guards,
    is_individual,
    is_noun,
    linked,
    unmentioned,
)
from logic_engine.english.lexicon import says_only
from logic_engine.evidence.reports import Outcome
from logic_engine.evidence.results import Result
from logic_engine.mismatch.weighing import MAX_QUESTIONS
from logic_engine.runtime.budget import Budget
from logic_engine.words.matching import Wording, are_akin, are_made_up, content_of, stem, words_of
from logic_engine.words.morphology import is_known, is_participle

# From "Ann likes Bob", no reader concludes anything about who else likes whom.
_ATTITUDES = frozenset(content_of("like love hate admire trust know see help fear respect envy call visit"))
# Even with no object, these grant or demand something.
_GRANTING = frozenset(
    content_of("welcome enter entitle qualify exempt free pay paid win pass open close valid legal final allow accept")
)
# Like a participle such as "banned" or "suspended", these may take something out from under a policy.
_EXCEPTING = frozenset(
    content_of("free exempt exception ban extra final void invalid illegal unavailable quit fine ok okay")
)
# What is said with one of these words may change what another says that something costs.
_OF_MONEY = frozenset(content_of("free price pay fee charge discount surcharge waiver save sale coupon"))
_COMPARING = ("<", "<=", ">", ">=")
_HINT = (
    "If a reader would link it to the other words, add a premise that does; if not, confirm the answer with `expect`."
)


def lost_links(checked: Checked, answered: Mapping[str, Result], budget: Budget) -> Outcome:
    """Warns of each answer that may come only of the grammar's reading the text word for word.

    `answered` has the results that are already known, by label. Any other question is answered here.
    """
    theory = checked.theory
    # An author who writes `expect` has thought about it.
    asked = [each for each in theory.questions if each.english and each.expected is None][:MAX_QUESTIONS]
    if not asked or are_made_up(each.name for each in theory.signature.symbols.values() if not is_individual(each)):
        return Outcome()
    answerer, warnings = Answerer(theory, minimize=False), []
    for question in asked:
        if_open, if_settled = _loose_ends(theory, question)
        if not (if_open or if_settled):
            continue
        result = answered.get(question.label) or answerer.answer(question, budget)
        is_open = result.answer == "unknown" or any(ruling.verdict == "unknown" for ruling in result.rulings)
        is_open = is_open or any(premise.closes for attempt in result.attempts for premise in attempt.premises)
        end = if_open if is_open else if_settled
        if end and result.answer not in ("undecided", "contradictory"):
            message = f"The answer to `{question.label}` takes no account of what words mean. {end}"
            warnings.append(Diagnostic("lost-link", message, question.place, _HINT))
    return Outcome(tuple(warnings) if warnings and is_word_for_word(checked) else ())


def _loose_ends(theory: Theory, question: Question) -> tuple[str, str]:
    """The likeliest loose end if the premises leave the question open, and that if they settle it. Each may be ""."""
    premises = [each for each in theory.stated_for(question) if not each.is_implied]
    if not (question.formula and premises):
        return "", ""
    ends = _LooseEnds(premises, question.formula)
    if_open = ends.in_closed_world() if theory.semantics.closes_everything else ends.in_open_world()
    return next(if_open, ""), next(ends.if_settled(), "")


class _LooseEnds:
    """The places where a reader's own knowledge might change an answer. Each is a sentence, the likeliest first."""

    def __init__(self, stated: Sequence[Premise], question: Expr) -> None:
        self._stated = stated
        self._premises = premises = [each.formula for each in stated]
        self._question = question
        # "Not every guest paid" denies a rule.
        rules = (each for each in stated if getattr(each.formula, "op", "") != "not")
        # Each conditional that a premise has: that premise, the condition and the result.
        self._conditionals = [(each, *sides) for each in rules for sides in conditionals(each.formula)]
        # The same for each rule, with `true` as the condition of one such as "everyone pays".
        bodies = ((each, *under_forall(each.formula)) for each in stated if not any(conditionals(each.formula)))
        self._rules = self._conditionals + [(each, TRUE, body) for each, bound, body in bodies if bound]
        self._concluded = set(symbols_in(result for _, _, result in self._conditionals))
        self._asked = symbols_in([question])
        self._mentions = Counter(symbol for premise in premises for symbol in symbols_in([premise]))
        self._needed = {symbol for premise in premises for symbol in asserted(premise, False)}
        parts = [part for premise in premises for part in conjuncts(premise)]
        self._parts = parts
        # A question such as "are all members guests?" asks about its last part.
        self._claim = next((result for _, result in conditionals(question)), question)
        # The symbols on which the question, a rule's result or a plain statement bears.
        statements = [part for part in parts if not any(conditionals(part))]
        self._decided = {*self._asked, *self._concluded, *symbols_in(statements)}
        self._facts = [part for part in parts if isinstance(part, Apply)]
        said = (part for each in stated if not each.is_assumption for part in conjuncts(each.formula))
        # Whether the text states anything besides rules.
        self._has_particulars = any(getattr(part, "op", "") not in ("forall", "->", "<->") for part in said)
        spoken_for = {symbol for premise in premises for symbol in asserted(premise)}
        spoken_for |= {denied.symbol for part in parts if isinstance(denied := negation(part), Apply)}
        # The predicates that no premise can conclude and no fact denies.
        self._unmet = [symbol for symbol in self._mentions if symbol.kind == "pred" and symbol not in spoken_for]

    def in_open_world(self) -> Iterator[str]:
        """The loose ends of an `unknown` under classical semantics."""
        yield from self._only_asked()
        # Rules alone give a reader nothing to meet a condition with.
        bearing = linked([self._question], self._stated) if self._has_particulars else ()
        tied = set(symbols_in(each.formula for each in bearing)).difference(self._asked)
        unmet = [each for each in self._unmet if each in tied]
        yield from (f"No premise says when `{each.name}` holds." for each in unmet)
        yield from self._idle()
        yield from self._unclassed()
        yield from self._lawless()
        yield from self._some_or_any()
        yield from self._free_choice()
        # A rule that says when the shop is closed bears on whether it is open.
        claimed = symbols_in([self._claim])
        opposites = (symbols_in([each.formula]) for each in self._stated if each.is_assumption)
        claimed += [symbol for pair in opposites if not set(pair).isdisjoint(claimed) for symbol in pair]
        for premise, condition, result in self._leading_to(claimed):
            yield from self._unsaid_of_names(condition, result)
            yield from self._other_things(premise, result)
            yield from self._vacuous(premise, condition, result)
            # Where nothing bears on a policy's condition, a reader cannot tell whether it is met either.
            if not self._decided.isdisjoint(symbols_in([condition])) and _is_policy(premise, condition, result):
                yield (
                    f"A reader may take `{premise.label}` to give the only cases. If it does, write `if and only if`, "
                    "or state what holds in the others."
                )
        yield from self._only_necessary()
        yield from self._unrelated_qualities()
        yield from self._one_or_both()
        yield from self._all_that_are_named()

    def in_closed_world(self) -> Iterator[str]:
        """The loose ends of an answer that rests on a closed predicate.

        A quality that nobody has is usual there. A class with no member is not, nor is a second form of a word.
        """
        yield from self._only_asked()
        yield from self._only_necessary()
        for symbol in self._unmet:
            words = content_of(symbol.name)
            for other in self._mentions:
                if other != symbol and any(are_akin(word, each) for word in words for each in content_of(other.name)):
                    yield f"Nothing concludes `{symbol.name}`, and `{other.name}` is unrelated to it."
            if is_noun(symbol):
                yield f"Nothing concludes `{symbol.name}`."

    def if_settled(self) -> Iterator[str]:
        """The loose ends of an answer that a rule settles, since a reader may not take the rule to cover this case."""
        yield from self._exceptions()
        yield from self._hidden_conditions()

    def _exceptions(self) -> Iterator[str]:
        """Reports what is said of the question's individuals, leads nowhere, and may be an exception to a policy.

        "Dogs are allowed. Pugs are banned." allows a pug, since nothing follows from `Banned`.
        """
        claimed = {each for each in symbols_in([self._claim]) if not is_individual(each)}
        plain = (rule for rule in self._rules if rule[1] == TRUE and claimed.intersection(symbols_in([rule[2]])))
        policies = [rule for rule in (*self._leading_to(claimed), *plain) if _is_policy(rule[0], TRUE, rule[2])]
        if not policies:
            return
        used = {*self._asked, *symbols_in(part for _, *parts in policies for part in parts)}
        used.update(symbols_in(condition for _, condition, _ in self._conditionals))
        for condition, said in self._also_said(claimed):
            # As "late guests" are beside "guests", with another verb.
            is_special_case = claimed.isdisjoint(symbols_in([said])) and any(
                set(asserted(general)) < set(asserted(condition)) for _, general, _ in policies
            )
            idle = [each for each in symbols_in([said]) if each not in used]
            if idle and (is_special_case or self._may_except(said, idle)):
                name = next((each for each in idle if not is_individual(each)), idle[0]).name
                yield f"Nothing follows from `{name}`, which may be an exception to `{policies[0][0].label}`."

    def _may_except(self, said: Expr, idle: Sequence[Symbol]) -> bool:
        """Whether what is `said` reads as an exception, judged by those of its symbols that lead nowhere.

        It does with a word such as "exempt", a participle ("is suspended", "is barred from"), or a denied permission.
        So does a discount if a price is asked about, and anything said of the pool if it is asked who can use the pool.
        """
        words = {word for each in idle for word in content_of(each.name)}
        is_about_money = any(_OF_MONEY.intersection(content_of(each.name)) for each in self._asked)
        offered = {arg for atom in _atoms(self._claim) if _grants(atom.symbol) for arg in atom.args[1:]}
        return bool(
            words & _EXCEPTING
            or (is_about_money and words & _OF_MONEY)
            or any(_is_passive(each) and (len(each.params) == 1 or "from" in words_of(each.name)) for each in idle)
            or any(_grants(each) or _is_passive(each) for each in asserted(said, False) if each in idle)
            or any(offered.intersection(atom.args[:1]) and not is_noun(atom.symbol) for atom in _atoms(said))
        )

    def _also_said(self, claimed: set[Symbol]) -> Iterator[tuple[Expr, Expr]]:
        """The facts about the question's individuals, and the rules that those set off, each as condition and result.

        What follows from the `claimed` predicates is left out, since it is no exception to them.
        """
        names = set(filter(is_individual, self._asked))
        facts = (part for part in self._parts if names.intersection(symbols_in([part])) and not any(conditionals(part)))
        waiting: deque[tuple[Expr, Expr]] = deque((TRUE, fact) for fact in facts)
        rules = defaultdict(list)
        for _, condition, result in self._conditionals:
            for symbol in set(asserted(condition)):
                rules[symbol].append((condition, result))
        shown: set[Symbol] = set()
        while waiting:
            yield (rule := waiting.popleft())
            for symbol in asserted(rule[1]):
                if symbol not in shown and symbol not in claimed:
                    shown.add(symbol)
                    waiting += (each for each in rules[symbol] if shown.issuperset(asserted(each[0])))

    def _hidden_conditions(self) -> Iterator[str]:
        """Reports a phrase after a rule's object that nothing else has, since it may say when the rule applies.

        "Customers get a refund with a receipt" is read as giving every customer a refund that has a receipt.
        """
        used = {*self._asked, *symbols_in(condition for _, condition, _ in self._conditionals)}
        bearing = {each.place for each in linked([self._question], self._stated)}
        for premise, _, result in self._rules:
            if premise.place not in bearing or {"that", "which"}.intersection(words_of(premise.english)):
                continue
            for some in (node for node in walk(result) if isinstance(node, Bind) and node.op == "exists"):
                # The noun comes first, among any adjectives, and the verb last.
                phrases = (each for each in conjuncts(some.body)[1:-1] if not isinstance(each, Apply) or each.args[1:])
                if not used.issuperset(symbols_in(phrases)):
                    yield (
                        f"In `{premise.label}`, the phrase after the object is taken to describe that object. If it "
                        "is a condition, write it with `if`."
                    )

    def _only_asked(self) -> Iterator[str]:
        for symbol in unmentioned(self._question, self._stated):
            if not (is_individual(symbol) and self._treats_all_alike(Apply(symbol))):
                yield f"No premise speaks of `{symbol.name}`."

    def _treats_all_alike(self, name: Expr) -> bool:
        """Whether the premises have only the relation that is asked of `name`, and only variables in its place.

        After "everyone likes someone", nothing that a reader knows of Bob says whether Ann likes him.
        """
        asked = self._question
        if not (isinstance(asked, Apply) and name in asked.args):
            return False
        atoms = (atom for premise in self._premises for atom in _atoms(premise))
        return all(each.symbol == asked.symbol and isinstance(each.args[asked.args.index(name)], Var) for each in atoms)

    def _idle(self) -> Iterator[str]:
        """Reports each symbol that one premise mentions and nothing else uses.

        What is said once and never asked for was probably meant to bear on something.
        """
        atoms = (node for premise in self._premises for node in walk(premise) if isinstance(node, Apply))
        objects = {arg for atom in atoms for arg in atom.args[1:]}
        # In "is a cat or a dog", the dog is what leaves the question of the cat open.
        other_cases = {symbol for cases in self._cases() for symbol in symbols_in(cases)}
        for symbol, mentions in self._mentions.items():
            is_unused = (
                symbol not in self._needed if symbol.kind == "pred" else symbol.params or Apply(symbol) in objects
            )
            if mentions == 1 and is_unused and symbol not in self._asked and symbol not in other_cases:
                yield f"Nothing follows from `{symbol.name}`."

    def _cases(self, is_asserted: bool = True) -> Iterator[Sequence[Expr]]:
        """The parts of each `or` in which a premise can show what is asked, or with `is_asserted` false, deny it."""
        for premise in self._premises:
            shown = set(asserted(premise, is_asserted)).intersection(self._asked)
            for node in walk(premise) if shown else ():
                if isinstance(node, Op) and node.op == "or" and not shown.isdisjoint(asserted(node, is_asserted)):
                    yield node.args

    def _leading_to(self, symbols: Iterable[Symbol]) -> Iterator[tuple[Premise, Expr, Expr]]:
        """The conditionals whose result has one of these symbols, and all that lead to their conditions in turn."""
        by_result = defaultdict(list)
        for conditional in self._conditionals:
            for symbol in symbols_in([conditional[2]]):
                by_result[symbol].append(conditional)
        waiting = deque(symbols)
        while waiting:
            symbol = waiting.popleft()
            # Two statements about Ann do not lead to each other just because both name her.
            for conditional in by_result.pop(symbol, ()) if not is_individual(symbol) else ():
                yield conditional
                waiting += symbols_in([conditional[1]])

    def _unsaid_of_names(self, condition: Expr, result: Expr) -> Iterator[str]:
        """Reports a condition that no fact settles for a name in the question.

        A rule asks whether the lamp is a book, and nothing says, but a reader may know.
        """
        names = [symbol for symbol in self._asked if is_individual(symbol)]
        stated = {atom for part in self._parts if not isinstance(part, Bind) for atom in _atoms(part)}
        for atom in _atoms(condition):
            variables = free_variables(atom)
            if names and len(variables) == 1 and variables <= free_variables(result):
                cases = [substitute(atom, dict.fromkeys(variables, Apply(name))) for name in names]
                if atom.symbol not in self._concluded and atom.symbol not in self._asked and stated.isdisjoint(cases):
                    yield f"No fact says whether `{atom.symbol.name}` holds of `{names[0].name}`."

    def _other_things(self, premise: Premise, result: Expr) -> Iterator[str]:
        """Reports a description in a rule's result that the question does not have.

        A rule about "the customer" may be meant for every one, and "the garden" may be "the yard".
        """
        for symbol in symbols_in([result]):
            is_described = is_individual(symbol) and symbol.gloss[:1].islower()
            if is_described and symbol not in self._asked and not set(symbols_in([result])).isdisjoint(self._asked):
                yield f"`{premise.label}` speaks of `{symbol.name}`, which is taken for one particular thing."

    def _vacuous(self, premise: Premise, condition: Expr, result: Expr) -> Iterator[str]:
        """Reports a rule whose condition may never be met, where that leaves the question open.

        To a reader, "no opened boxes are sold" refutes "opened boxes are sold". In logic, there may be none.
        """
        needed = set(symbols_in([condition]))
        claims = [said for own, said in conditionals(self._question) if needed <= set(symbols_in([own]))]
        # "Does everyone pay?" covers those who meet any condition.
        if getattr(self._question, "op", "") == "forall" and not any(conditionals(self._question)):
            claims.append(self._question)
        is_denied = any(_may_conflict(said, result) for said in claims)
        is_claimed = isinstance(self._question, Bind) and self._question.op == "exists" and not self._has_particulars
        if is_denied or (is_claimed and len(needed) > 1):
            yield f"No premise says that the condition of `{premise.label}` is ever met."

    def _only_necessary(self) -> Iterator[str]:
        """Reports a policy with "only" whose condition is what the question needs.

        "Only members get a key" says that whoever gets one is a member. A reader may add that every member gets one.
        """
        wanted = {*asserted(self._claim), *asserted(self._claim, False)}
        leading = [condition for each, condition, _ in self._leading_to(wanted) if not says_only(each.english)]
        wanted.update(*map(asserted, leading))
        for premise, condition, result in self._conditionals:
            is_relevant = wanted.intersection(asserted(condition)) and self._decided.intersection(symbols_in([result]))
            if is_relevant and says_only(premise.english) and _is_policy(premise, result, condition):
                yield (
                    f"`{premise.label}` says what is needed, and a reader may take that to be enough. If it is, write "
                    "`if and only if`."
                )

    def _free_choice(self) -> Iterator[str]:
        """Reports an `or` that may hold of each of its parts, as in "the cafe serves tea or coffee"."""
        for cases in (*self._cases(), *self._cases(is_asserted=False)):
            atoms = [atom for case in cases for atom in _atoms(case) if atom.symbol in self._asked]
            if len(set(atoms)) > 1 and all(map(_may_be_an_offer, atoms)):
                yield "An `or` says that one of its parts holds, and not which. If each of them does, write `and`."

    def _some_or_any(self) -> Iterator[str]:
        """Reports an "a" that may mean any, as in "the shop refunds a faulty item", if the question is about one."""
        asked = {atom.symbol for atom in _atoms(self._claim) if not free_variables(atom)}
        for premise in self._stated:
            for node in walk(premise.formula):
                match node:
                    case Bind("exists", (some,), Op("and", (*_, Apply(symbol, (_, *objects)) as said))):
                        if symbol in asked and some in objects and _may_be_an_offer(said):
                            yield f"`{premise.label}` speaks of some one thing. If it means any, write `every`."

    def _unrelated_qualities(self) -> Iterator[str]:
        """Reports a known quality of a thing that no premise relates to the quality that is asked about.

        Tom is a cat, and the question is whether he is a dog. No premise says how the two go together.
        """
        for asked in (atom for atom in _atoms(self._question) if len(atom.args) == 1):
            for known in (fact.symbol for fact in self._facts if fact.args == asked.args):
                if not self._are_related(known, asked.symbol):
                    yield f"No premise says whether `{known.name}` implies or excludes `{asked.symbol.name}`."

    def _are_related(self, known: Symbol, asked: Symbol) -> bool:
        """Whether one premise has both, one leads to the other, or `asked` is said of what `known` leads to."""

        def leads(first: Symbol, second: Symbol) -> bool:
            return first in (second, *symbols_in(condition for _, condition, _ in self._leading_to([second])))

        for part in (part for part in self._parts if asked in symbols_in([part])):
            others = [each for each in symbols_in([part]) if each != asked and not is_individual(each)]
            if known in others or (asked in asserted(part) and any(leads(known, each) for each in others)):
                return True
        return leads(known, asked) or leads(asked, known)

    def _one_or_both(self) -> Iterator[str]:
        """Reports an inclusive `or` that a reader may take to be exclusive.

        From "the light is red or green" and "it is red", a reader concludes that it is not green.
        """
        plain = (part for part in self._parts if getattr(part, "op", "exists") == "exists")
        stated = {symbol for part in plain for symbol in asserted(part)}
        for cases in self._cases():
            if not stated.isdisjoint(each for each in symbols_in(cases) if each.kind == "pred"):
                yield "A plain `or` allows both its parts. If it should not, write `but not both`."

    def _all_that_are_named(self) -> Iterator[str]:
        """Reports a question about all of a class, several of whose members are named.

        Told that Ann and Bob are tenants and have paid, a reader may take it that every tenant has.
        """
        for condition, _ in conditionals(self._question):
            for noun in filter(is_noun, symbols_in([condition])):
                if sum(fact.symbol == noun for fact in self._facts) > 1:
                    yield f"No premise says that `{noun.name}` holds only of those that are named."

    def _unclassed(self) -> Iterator[str]:
        """Reports a name in the question of which no fact says a noun that a rule needs.

        A rule is about "wet dogs", and no fact says what kind of thing Rex is.
        """
        classed = symbols_in(fact for fact in self._facts if is_noun(fact.symbol))
        names = [symbol for symbol in self._asked if symbol.kind == "const" and symbol not in classed]
        nouns = (each for premise in self._premises for each in guards(premise) if is_noun(each))
        for noun in (each for each in nouns if each not in self._asked):
            yield from (f"No fact says whether `{noun.name}` holds of `{name.name}`." for name in names)

    def _lawless(self) -> Iterator[str]:
        """Finds a relation that might go both ways, pass along a chain or allow one partner, and has no rule."""
        for atom in (node for node in walk(self._question) if isinstance(node, Apply) and len(node.args) > 1):
            is_stated = any(fact.symbol == atom.symbol and set(fact.args) & set(atom.args) for fact in self._facts)
            if is_stated and atom.symbol not in self._needed and _ATTITUDES.isdisjoint(content_of(atom.symbol.name)):
                yield f"No rule says whether one case of `{atom.symbol.name}` implies or excludes another."


def _atoms(formula: Expr) -> Iterator[Apply]:
    return (node for node in walk(formula) if isinstance(node, Apply) and node.symbol.kind == "pred")


def _may_conflict(first: Expr, second: Expr) -> bool:
    """Whether one formula denies a predicate that the other asserts, or they give one amount different numbers."""
    sides = (first, second), (second, first)
    if any(set(asserted(one)).intersection(asserted(other, False)) for one, other in sides):
        return True
    numbers = [{node for node in walk(each) if isinstance(node, Number)} for each in (first, second)]
    is_shared = not set(symbols_in([first])).isdisjoint(symbols_in([second]))
    return is_shared and all(numbers) and numbers[0] != numbers[1]


def _grants(symbol: Symbol) -> bool:
    return any(
        word == "can" or word.endswith(("able", "ible")) or stem(word) in _GRANTING for word in words_of(symbol.name)
    )


def _is_passive(symbol: Symbol) -> bool:
    """Whether the predicate says what is done to something, as "{1} is refunded" does."""
    found = re.match(r"\{1\} is (\w+)", symbol.gloss)
    return bool(found and is_participle(found[1]))


def _may_be_an_offer(atom: Apply) -> bool:
    """Whether the atom may state a standing offer or permission, and no single event.

    It may if it grants something, or if its subject is a kind ("cash is taken") or acts on an object and is no named
    person ("the cafe serves tea").
    """
    subject = atom.args[0].symbol.gloss if atom.args and isinstance(atom.args[0], Apply) else ""
    # A word may have its capital only for starting a sentence.
    is_person = subject[:1].isupper() and not is_known(subject.lower())
    is_kind = bool(subject) and not (is_person or subject.startswith("the "))
    acts = len(atom.args) > 1 and not atom.symbol.gloss.startswith(("{1} is ", "{1} was ", "{1} has "))
    return _grants(atom.symbol) or is_kind or (acts and not is_person)


def _is_policy(premise: Premise, condition: Expr, result: Expr) -> bool:
    """Whether a rule reads as a policy, which people take to hold in no case but those that it gives.

    One does if it has "unless" or "as long as", a limit or several conditions; or if its result has an object or an
    amount ("gets a key", "pays $5"), or says what can be done or is done to each thing. "All cats purr" does not, and
    nobody concludes from it that nothing else purrs.
    """
    is_narrowed = len(conjuncts(condition)) > 1
    has_limit = any(isinstance(node, Op) and node.op in _COMPARING for node in walk(condition))
    concluded = [symbol for symbol in symbols_in([result]) if not is_individual(symbol)]
    has_object = any(len(symbol.params) > 1 or symbol.result.is_number for symbol in concluded)
    is_granted = any(map(_grants, concluded))
    is_done_to = bool(free_variables(result)) and any(map(_is_passive, concluded))
    is_proviso = Wording(premise.english).has("unless|provided that|(?:as|so) long as")
    return is_proviso or is_narrowed or has_limit or has_object or is_granted or is_done_to
