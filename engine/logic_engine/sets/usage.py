"""Which of a problem's symbols can be given another word, judging by how its English uses them.

A word qualifies only if it stands for that symbol alone, is there wherever the symbol is, and is always in a form and a
place that a made-up word of its class would fit.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from logic_checker.endings import with_s
from logic_checker.formulas import Symbol
from logic_checker.sorts import DATE
from logic_engine.english.lexicon import GENERAL_NOUNS, NOT_INTERSECTIVE, RESERVED, WEATHER
from logic_engine.sets.inventing import Kind
from logic_engine.sets.problems import Problem
from logic_engine.words.morphology import (
    infinitive,
    is_known,
    is_participle,
    lemmas,
    may_be_plural,
    plurals,
    verb_forms,
)
from logic_engine.words.names import name_words
from logic_engine.words.templates import natural_template
from logic_grammar import syntax

WORD = re.compile(r"[^\W_]+")
_TOKEN = re.compile(r"[^\W_]+|\S")
_BEFORE_ONE = frozenset({"a", "an", "every", "each", "one"})
_DETERMINERS = _BEFORE_ONE | {"the", "some", "any", "no", "all", "his", "her", "its", "their"}
_BEFORE_QUALITY = _DETERMINERS | {"is", "are", "be", "not", "and", "or", "nor", "both", "either", "neither", ",", ""}
_FREEING = frozenset({"and", "does", "did", "can", "may", "must", "will", "could", "would"})
_GENDERED = frozenset({"he", "she", "him", "her", "his", "hers"})
# What is known of these, such as their order, may go unsaid.
_CALENDAR = WEATHER | {
    "january", "february", "march", "april", "may", "june", "july", "august", "september", "october", "november",
    "december",
}  # fmt: skip


class Word(NamedTuple):
    """A symbol that can be renamed, with the class of its word.

    `forms` says of each spelling, in lower case, whether it is a plural or a third person.
    """

    symbol: Symbol
    kind: Kind
    forms: dict[str, bool]


class TokenizedText(NamedTuple):
    """A piece of English as tokens, and how often its formulas have each name. A gloss has its own symbols."""

    tokens: list[str]
    names: Counter[str]
    # Those that it need not spell out, as "Each boat has its own skipper" does not.
    unspoken: Collection[str] = ()
    # A choice's English, which may or may not repeat what its `given` lines and its options have.
    is_frame: bool = False


class Use(NamedTuple):
    """One occurrence of a token in the English.

    `before` and `after` are the tokens beside `text`, or empty at an end of the sentence.
    """

    before: str
    text: str
    after: str
    # Whether a verb after it may be plural or bare for another reason: after "Ann and", or after "does".
    frees_the_verb: bool


def renamable(problem: Problem) -> list[Word]:
    """The symbols that can be given another word, in the order of their declarations."""
    usage = _Usage(problem)
    return [word for symbol in problem.theory.signature.symbols.values() if (word := usage.word_for(symbol))]


def uses_in(problem: Problem) -> dict[str, list[Use]]:
    """Every occurrence of each token in the problem's English, by the token in lower case."""
    uses: dict[str, list[Use]] = defaultdict(list)
    for tokens, *_ in _passages(problem):
        beside = ["", *("" if token in ".?!:" else token for token in tokens), ""]
        for at, token in enumerate(tokens):
            is_freed = not _FREEING.isdisjoint(map(str.lower, tokens[max(at - 2, 0) : at]))
            uses[token.lower()].append(Use(beside[at], token, beside[at + 2], is_freed))
    return dict(uses)


def is_one_thing(noun: str, uses: Sequence[Use]) -> bool:
    """Whether the noun always names one thing, as in "the vicar is", not "the brass start" or "the lake county"."""
    is_noun = (noun in lemmas(noun, "noun") or not is_known(noun)) and not may_be_plural(noun)
    return is_noun and all(use.before.lower() == "the" and use.text == noun and _ends_singular(use) for use in uses)


def is_proper_name(name: str, uses: Sequence[Use]) -> bool:
    """Whether every use of the word is as a whole proper name.

    A capital that only ever starts a sentence does not show that "Dogs" is one.
    """
    is_shown = any(use.before for use in uses) or not may_be_plural(name) or all(map(_ends_singular, uses))
    return is_shown and all(map(_is_whole_name, uses))


def _ends_singular(use: Use) -> bool:
    """Whether the next token fits a singular noun phrase that ends here: it is no plural verb or further noun."""
    after = use.after
    if after in ("are", "were", "have", "do") or (after not in RESERVED and after in lemmas(after, "verb")):
        return use.frees_the_verb or (bool(lemmas(after, "adj")) and after not in RESERVED)
    return after in RESERVED or after not in lemmas(after, "noun") or bool(lemmas(after, "adj")) or is_participle(after)


def _passages(problem: Problem) -> Iterator[TokenizedText]:
    for statement in problem.statements:
        if isinstance(statement, syntax.SortDecl | syntax.SymbolDecl):
            declared = statement.names if isinstance(statement, syntax.SymbolDecl) else ()
            names = Counter(name.text for name in declared)
            yield TokenizedText(_TOKEN.findall(statement.english_text), names)
        for holder in syntax.holders(statement):
            is_frame = isinstance(holder, syntax.Question) and bool(holder.options)
            formulas = syntax.formulas(statement) if is_frame else [holder.formula] if holder.formula else []
            listed = [node for f in formulas for node in syntax.walk(f) if getattr(node, "op", "") == "distinct"]
            yield TokenizedText(_TOKEN.findall(holder.english_text), _names(formulas), _names(listed), is_frame)


def _names(formulas: Sequence[syntax.Expr]) -> Counter[str]:
    return Counter(node.name.text for f in formulas for node in syntax.walk(f) if isinstance(node, syntax.Apply))


class _Usage:
    def __init__(self, problem: Problem) -> None:
        self._passages = [each for each in _passages(problem) if each.tokens]
        self._uses = uses_in(problem)
        names = [*problem.theory.signature.sorts, *problem.theory.signature.symbols]
        self._in_names = Counter(word.lower() for name in names for word in name_words(name))
        self._individuals = problem.individuals
        nodes = (node for each in problem.statements for f in syntax.formulas(each) for node in syntax.walk(f))
        self._has_order = any(getattr(node, "op", "") == "ord" for node in nodes)
        self._has_order |= any(word.startswith("alphabet") for word in self._uses)

    def word_for(self, symbol: Symbol) -> Word | None:
        """The symbol's word, or `None` if it cannot safely be renamed."""
        text = symbol.name.lower()
        is_one_word = text.isalpha() and len(text) > 1 and name_words(symbol.name) == [symbol.name]
        if not is_one_word or text in RESERVED or text in _CALENDAR or text in GENERAL_NOUNS | NOT_INTERSECTIVE:
            return None
        word = self._predicate(symbol, text) if symbol.kind == "pred" else self._individual(symbol, text)
        return word if word and self._is_its_own(word) and all(_agrees(word, each) for each in self._passages) else None

    def _individual(self, symbol: Symbol, text: str) -> Word | None:
        uses = self._uses.get(text, [])
        if symbol.params or (self._has_order and symbol.kind == "member"):
            return None
        is_amount = symbol.result.is_number or symbol.result == DATE
        if not uses:
            return Word(symbol, "name", {text: False}) if symbol.result.is_open else None
        if is_one_thing(text, uses):
            return None if is_amount else Word(symbol, "noun", {text: False})
        # "Rent is due" names an amount, and nobody.
        is_common = is_amount and is_known(text) and not any(use.before for use in uses)
        is_name = is_proper_name(text, uses) and not is_common and not self._is_told_by_gender(symbol)
        return Word(symbol, "name", {text: False}) if is_name else None

    def _is_told_by_gender(self, symbol: Symbol) -> bool:
        """Whether a pronoun may depend on the gender of this name.

        In "If Ann likes Tom, he is glad", only the names show who is glad.
        """
        return any(
            symbol.name in names
            and len(self._individuals.intersection(names)) > 1
            and not _GENDERED.isdisjoint(map(str.lower, tokens))
            for tokens, names, *_ in self._passages
        )

    def _predicate(self, symbol: Symbol, text: str) -> Word | None:
        templates = (natural_template(symbol), self._template_in_use(symbol, text))
        return next(filter(None, (self._as_in(template, symbol, text) for template in templates)), None)

    def _as_in(self, template: str, symbol: Symbol, text: str) -> Word | None:
        """The word as the noun, adjective or verb that `template` makes it, if every use fits that class."""
        if re.fullmatch(rf"\{{1\}} is an? {re.escape(text)}", template):
            return self._noun(symbol, text)
        if template == f"{{1}} is {text}":
            is_fit = all(_is_quality(use) for use in self._uses.get(text, []))
            return Word(symbol, "adjective", {text: False}) if is_fit else None
        if (said := re.fullmatch(r"\{1\} (\w+s)(?: \{2\})?", template)) and text in (said[1], infinitive(said[1])):
            forms = {infinitive(said[1]): False, said[1]: True}
            uses = (use for form in forms for use in self._uses.get(form, []))
            is_fit = len(forms) == 2 and all(use.before and use.before.lower() not in _DETERMINERS for use in uses)
            return Word(symbol, "verb", forms) if is_fit and RESERVED.isdisjoint(forms) else None
        return None

    def _template_in_use(self, symbol: Symbol, text: str) -> str:
        """Guesses a template from the word's uses, for one whose class neither its gloss nor the dictionary gives."""
        before = {use.before.lower() for use in self._uses.get(text, []) if not use.after}
        if len(symbol.params) != 1 or is_known(text):
            return ""
        return f"{{1}} is a {text}" if before & {"a", "an"} else f"{{1}} is {text}" if "is" in before else ""

    def _noun(self, symbol: Symbol, text: str) -> Word | None:
        many = plurals(text) or [with_s(text)]
        # "The fish" and "all fish" may be one or many.
        if may_be_plural(text) and any(use.before.lower() not in _BEFORE_ONE for use in self._uses.get(text, [])):
            return None
        if any(use.after == "of" for form in (text, *many) for use in self._uses.get(form, [])):
            return None
        return Word(symbol, "noun", dict.fromkeys(many, True) | {text: False})

    def _is_its_own(self, word: Word) -> bool:
        """Whether no other name has the word, and no other word is made from it, as "taller" and "unkind" are."""
        forms = word.forms
        uses = [use for form in forms for use in self._uses.get(form, [])]
        if sum(self._in_names[form] for form in forms) > 1:
            return False
        if any(use.text not in (use.text.lower(), use.text.capitalize()) or "-" in use for use in uses):
            return False
        return not any(_is_made_from(other, word) for other in (*self._uses, *self._in_names) if other not in forms)


def _is_made_from(other: str, word: Word) -> bool:
    base = min(word.forms, key=word.forms.__getitem__)
    if word.kind == "name":
        return other == with_s(base) and other not in RESERVED
    roots = {base, *(lemma for lemma, _ in verb_forms(base) if is_participle(base))}
    if not roots.isdisjoint([other, *(lemma for lemma, _ in verb_forms(other))]):
        return True
    stems = "|".join(
        f"{re.escape(root[:-1])}(?:{root[-1]}{{1,2}}{'|i?' * (root[-1] in 'ey')})" for root in sorted(roots)
    )
    return bool(
        re.fullmatch(rf"(?:un|non|in|im|dis){re.escape(base)}|(?:{stems})(?:e?s|e[dr]s?|est|ing|ly|ness)", other)
    )


def _is_whole_name(use: Use) -> bool:
    """Whether the use is a whole name, and not a part of one as in "New York", "Dr. Lee" and "the Nile"."""
    is_joined = any(each[:1].isupper() and each.lower() not in RESERVED for each in (use.before, use.after))
    return use.text[0].isupper() and use.before.lower() not in ("the", "a", "an") and not is_joined


def _is_quality(use: Use) -> bool:
    """Whether the word is used as a plain adjective.

    It is no noun, as in "a red", nor a verb, as in "Ann misted it", nor with an object, as in "afraid of".
    """
    before = use.before.lower()
    if use.after in ("of", "to", "by", "with", "than", "about") or (before in _DETERMINERS and use.after in ("", "is")):
        return False
    return before in _BEFORE_QUALITY or not (use.after and is_participle(use.text.lower()))


def _agrees(word: Word, passage: TokenizedText) -> bool:
    """Whether the passage has the word where its formula has the symbol, and no more often.

    Where the symbol is said in other words, as "knave" says `not Knight`, a new word would cut the link.
    """
    said = sum(token.lower() in word.forms for token in passage.tokens)
    name = word.symbol.name
    if not said:
        return not passage.names[name] or (name in passage.unspoken and word.kind == "name") or passage.is_frame
    # One more in the English than in the formula may be the word in another sense.
    return word.kind == "name" or said <= passage.names[name]
