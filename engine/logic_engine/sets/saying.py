"""English for a formula that a variant adds or changes, in the words of the problem's own sentences."""

import re
from collections.abc import Iterator
from dataclasses import replace

from logic_checker.formulas import Apply, Bind, Expr, Op, Symbol, Var, children, negation, symbols_in, with_children
from logic_engine.english.lexicon import RESERVED
from logic_engine.sets.problems import Problem
from logic_engine.sets.usage import WORD, is_one_thing, is_proper_name, uses_in
from logic_engine.words.morphology import inflected, lemmas, may_be_plural, singular
from logic_engine.words.names import name_words, spoken_words
from logic_engine.words.readback import english_beside
from logic_engine.words.templates import is_glossed, template_of
from logic_grammar import syntax

# With one of these, "It is not the case that" might cover only a part of the sentence.
_JOINED = re.compile(r"[,;:]|\b(?:and|or|but|if|unless|when|because|while)\b", re.IGNORECASE)
_DENIAL = "it is not the case that "


class Voice:
    """Words formulas as one problem would, calling each individual what its sentences call it."""

    def __init__(self, problem: Problem) -> None:
        said = [each.english_text for s in problem.statements for each in syntax.holders(s) or (s,)]
        self._text = "\n".join(said)
        self._uses = uses_in(problem)
        self._sorts = {name.lower() for name in problem.theory.signature.sorts}
        self._individuals = {name_words(name)[0].lower() for name in problem.individuals}

    def sentence(self, formula: Expr) -> str:
        """The formula as a sentence, or "" if it has no English or it is not known what to call some individual."""
        individuals = (each for each in symbols_in([formula]) if each.kind in ("const", "member"))
        return english_beside(self._glossed(formula)) if all(map(self.phrase, individuals)) else ""

    def phrase(self, individual: Symbol) -> str:
        """What to call an individual as the subject of a singular verb, such as "Ann" or "the vicar"; or else ""."""
        if is_glossed(individual):
            return "" if may_be_plural(individual.gloss.split()[-1].lower()) else template_of(individual)
        name = template_of(individual)
        if not (uses := self._uses.get(name.lower())):
            is_said = re.search(rf"(?<![Tt]he )\b{re.escape(name)}\b", self._text)
            is_unsaid = individual.result.is_open and name.lower() not in self._text.lower()
            return name if is_said or is_unsaid else ""
        if is_one_thing(name.lower(), uses):
            return f"the {name.lower()}"
        return name if is_proper_name(name.lower(), uses) else ""

    def denials(self, claim: Expr, english: str) -> Iterator[str]:
        """Ways to say the opposite of a claim whose English is `english`, the most natural first.

        A question stays a question, so that its form does not tell a negated claim from the others.
        """
        is_asked = english.endswith("?")
        read_back = self._within_a_sentence(self.sentence(negation(claim))[:-1])
        # With parentheses or variables it would be right, but no English.
        read_back = "" if re.search(r"\(|\bfor (?:every|some|each) ", read_back) else read_back
        ways = []
        if statement := self._within_a_sentence(self._as_statement(english)):
            covered = f"“{statement}”" if _JOINED.search(statement) else statement
            ways.append(_DENIAL + covered)
        ways.insert(0 if _is_literal(claim) and not read_back.startswith(_DENIAL) else 1, read_back)
        for way in filter(None, ways):
            if is_asked and way.startswith(_DENIAL):
                yield f"Is it false that {way.removeprefix(_DENIAL)}?"
            yield f"Is it true that {way}?" if is_asked else f"{way[0].upper()}{way[1:]}."

    def _as_statement(self, english: str) -> str:
        """The English as a statement with no full stop: "Is every cat black?" gives "every cat is black".

        It is "" for several sentences, or for a question whose subject is not plain to see.
        """
        if not (sentence := re.fullmatch(r"((?:[^.?!]|\.(?=\d))+)([.?])", english)):
            return ""
        text, mark = sentence.groups()
        if mark == "." or (text := re.sub(r"^Is it (?:true|the case) that ", "", text)) != sentence[1]:
            return text
        nouns = "|".join(map(re.escape, sorted(self._sorts | {"thing"})))
        subject = rf"there|(?:some|every)(?:one|body|thing)|(?:some|every|each) (?:{nouns})"
        if not (
            parts := re.fullmatch(
                rf"(Is|Are|Does) ({subject}) (?!(?:who|whom|that|which|with|in|of|else)\b)(\w+)(.*)", text
            )
        ):
            return ""
        verb = inflected(parts[3], "s") if parts[1] == "Does" else f"{parts[1].lower()} {parts[3]}"
        is_verb = parts[1] != "Does" or parts[3] in lemmas(parts[3], "verb")
        return f"{parts[2]} {verb}{parts[4]}" if is_verb and not re.search(r"\b(?:any\w*|ever)\b", text) else ""

    def _within_a_sentence(self, text: str) -> str:
        """The text with its first letter in lower case, unless it starts with a name."""
        first = found[0].lower() if (found := WORD.match(text)) else ""
        uses = self._uses.get(first, [])
        is_lower = first in RESERVED - {"will", "may"} or any(use.text == first for use in uses)
        is_name = any(use.before and use.text != first for use in uses) or first in self._individuals
        return text if is_name and not is_lower else text[:1].lower() + text[1:]

    def _glossed(self, expr: Expr) -> Expr:
        """The formula with `phrase` as the gloss of each individual, and with its sorts named in the singular."""
        if isinstance(expr, Apply) and expr.symbol.kind in ("const", "member"):
            return Apply(replace(expr.symbol, gloss=self.phrase(expr.symbol)))
        if isinstance(expr, Var):
            return _of_one(expr)
        if isinstance(expr, Bind):
            expr = replace(expr, variables=tuple(map(_of_one, expr.variables)))
        return with_children(expr, [self._glossed(child) for child in children(expr)])


def _of_one(variable: Var) -> Var:
    """The variable with its sort named in the singular, so that a sort `Guests` gives "every guest"."""
    *others, last = spoken_words(variable.sort.name)
    is_many = may_be_plural(last)
    return (
        replace(variable, sort=replace(variable.sort, name="_".join([*others, singular(last)])))
        if is_many
        else variable
    )


def _is_literal(claim: Expr) -> bool:
    atom = negation(claim) if isinstance(claim, Op) and claim.op == "not" else claim
    return isinstance(atom, Apply) or (isinstance(atom, Op) and atom.op in ("=", "!="))
