"""Evidence of a mismatch within one sentence that the built-in translator cannot read.

Each signal errs toward silence. `benchmarks/mismatch_figures.py` counts what each catches and what it costs.
"""

import re
from collections.abc import Iterator

from logic_checker.formulas import (
    CONNECTIVES,
    MODALS,
    TRUE,
    Apply,
    Bind,
    Decimal,
    Expr,
    Number,
    Op,
    Symbol,
    conjuncts,
    has_modal,
    symbols_in,
    walk,
)
from logic_checker.sorts import THING
from logic_checker.theory import Theory
from logic_engine.mismatch.amounts import amount_doubts
from logic_engine.mismatch.pairs import Doubt, Pair, operators_in, places_of, replaced, said_of
from logic_engine.mismatch.quantities import quantities_in
from logic_engine.words.matching import EXISTENTIAL, NEGATIVE, NOT_IN_PROBLEM, Wording, content_of
from logic_engine.words.numbers import cardinal, ordinal

# Words that can be rendered with a negation although they are not one.
_MAY_NEGATE = (
    r"without|unless|except|but|only|either|else|other\w*|differ\w*|false|lack\w*|fail\w*|instead|rather|exactly"
    r"|most|forbid\w*|prohibit\w*|exclu\w*|refus\w*|den[yi]\w*|ban\w*|free|(?:un|non|dis|in|im|ir|il)\w{4,}|non|\w+less"
)
# Words that only tie a thing to its value, as in "sits in seat number 2".
_LINKING = frozenset(content_of("sit sat stand stood live get got take took occupy go goes went come came number"))
_UNIVERSAL = r"all|every\w*|each|any\w*|always|whoever|whatever|whenever"
_QUESTIONS = {"could be true": "possible(F)", "must be true": "F", "can not be true": "not possible(F)"}


def sentence_doubts(pair: Pair) -> Iterator[Doubt]:
    yield from _question_type(pair)
    signals = (amount_doubts, _negation, _equality, _scope_of_negation, _direction, _quantifier, _argument_order)
    for signal in signals if pair.stands_alone else ():
        yield from signal(pair)


def addition(pair: Pair) -> Doubt | None:
    """Doubts a formula whose English is marked as not in the problem.

    An `assume` is spared: it says so itself, and an answer that needs it gets a warning of its own.
    """
    if pair.is_assumption or not pair.english.startswith(NOT_IN_PROBLEM):
        return None
    hint = f"Remove it. If it is background knowledge, make it an `assume`, or remove the mark `{NOT_IN_PROBLEM}`."
    return Doubt("addition", pair, "No sentence of the problem says this.", hint)


def omission(pair: Pair, theory: Theory) -> Doubt | None:
    """Doubts a formula that is just `true`, where the English states a condition.

    `true` is right for a sentence that sets the scene, or that a declaration says in full.
    """
    is_lead_in = pair.english.rstrip().endswith(":") or pair.wording.has("following|follows")
    if pair.formula != TRUE or is_lead_in or not pair.wording.has("if|unless|not|never|must|only"):
        return None
    # A function has one value.
    is_about_one = pair.wording.has("(?:only|exactly|more than) (?:one|once)|one of")
    if is_about_one and any(each.kind == "func" for each in theory.signature.symbols.values()):
        return None
    # `closed` says that there is no more.
    if theory.closed and pair.wording.has("only|else|others?|otherwise|false|true|complete"):
        return None
    return Doubt("omission", pair, "The English states a condition, and `true` says nothing.")


class BackgroundCheck:
    """Judges the `true` of a document, most of which is rightly background, conditions and all."""

    def __init__(self, theory: Theory) -> None:
        nodes = (node for premise in theory.premises for node in walk(premise.formula))
        self._numbers = {abs(node.value) for node in nodes if isinstance(node, Number | Decimal)}
        self._words = {word for name in theory.signature.symbols for word in content_of(name)}

    def omission(self, pair: Pair) -> Doubt | None:
        """Doubts a `true` whose English has a price that no formula has, or a condition wholly in the file's words."""
        if pair.wording.has("examples?|instance|e g|such as|say|suppose"):
            return None
        for each in quantities_in(pair.english):
            is_price = each.unit == "percent" or not each.said[0].isalnum()
            if is_price and each.renderings(pair.wording).isdisjoint(self._numbers):
                return Doubt("omission", pair, f"The English has “{each.said}”, which is in no formula of the file.")
        said = {word for word in content_of(pair.english) if not word.isdigit()}
        if pair.wording.has("if|unless|not|never|must") and len(said) > 1 and said <= self._words:
            return Doubt("omission", pair, "The English states a condition, and `true` says nothing.")
        return None


def _is_named(wording: Wording, symbol: Symbol, times: int = 1) -> bool:
    """Whether the sentence names a predicate or a function that many `times`. Any other symbol passes.

    If it does not, "not open" may have become `Closed`, or "a knave" `not Knight`.
    """
    return symbol.kind not in ("pred", "func") or max(map(wording.mentions, (symbol.name, symbol.gloss))) >= times


def _negation(pair: Pair) -> Iterator[Doubt]:
    """Doubts a negation that only the English has, or only the formula."""
    wording, operators = pair.wording, operators_in(pair.formula)
    if pair.role == "option" or any(Wording(said_of(each)).has(f"{NEGATIVE}|non|without") for each in pair.symbols):
        return
    if wording.has(NEGATIVE):
        is_idiom = wording.has("not only|if not|or not|no (?:matter|more|less|fewer|later|earlier|doubt)|but not both")
        # `closed` says that there is no more.
        is_idiom |= any(each.is_closed for each in pair.symbols) and wording.has("else|others?|otherwise")
        is_literal = all(_is_named(wording, each) for each in pair.symbols)
        if operators <= {"and", "->", "forall", "exists"} and is_literal and not is_idiom:
            hint = "Check whether a `not` is missing."
            yield Doubt("negation", pair, "The English has a negation, and the formula has none.", hint)
    elif not wording.has(_MAY_NEGATE):
        negations = [node for node in walk(pair.formula) if isinstance(node, Op) and node.op == "not"]
        # `not A or B`, and `not (A and not B)`, are ways to write `A -> B`.
        is_plain = len(negations) == 1 and ("or" not in operators or wording.has("or"))
        uses = [node.symbol for node in walk(pair.formula) if isinstance(node, Apply)]
        is_literal = all(_is_named(wording, each, uses.count(each)) for each in symbols_in(negations))
        if is_plain and is_literal and operators_in(negations[0]) <= {*CONNECTIVES, "forall"}:
            meant = negations[0].args[0] if negations[0] == pair.formula else None
            message = "The formula has a negation, and the English has none."
            yield Doubt("negation", pair, message, "Check whether the `not` belongs there.", meant)


def _equality(pair: Pair) -> Iterator[Doubt]:
    """Doubts `!=` beside "is in stall 2", and `=` beside "is not in stall 2".

    The sentence must have no word that the formula lacks, since any such word, like "avoids", may be the negation.
    """
    wording, operators = pair.wording, operators_in(pair.formula)
    tests = [node for node in walk(pair.formula) if isinstance(node, Op) and node.op in ("=", "!=")]
    is_plain = operators <= {"=", "!=", "and", "->", *(["or"] if wording.has("or") else [])}
    if not (tests and is_plain and all(any(_is_stated(side, wording) for side in test.args) for test in tests)):
        return
    names = [*map(said_of, pair.symbols), *(each.result.name for each in pair.symbols)]
    covered = {at for name in names for at in wording.places(name)}
    others = [word for at, word in enumerate(wording.words) if at not in covered and not _number_of(word)]
    is_literal = _LINKING.issuperset(content_of(" ".join(others)))
    if not is_literal or wording.has(_MAY_NEGATE) or Wording(" ".join(names)).has(NEGATIVE):
        return
    denials = [test for test in tests if test.op == "!="]
    if wording.has(NEGATIVE) and not denials:
        meant = replaced(pair.formula, tests[0], Op("!=", tests[0].args)) if len(tests) == 1 else None
        yield Doubt("negation", pair, "The English has a negation, and the formula has no `!=`.", "", meant)
    elif not wording.has(NEGATIVE) and len(denials) == 1:
        meant = replaced(pair.formula, denials[0], Op("=", denials[0].args))
        yield Doubt("negation", pair, "The formula has `!=`, and the English has no negation.", "", meant)


def _is_stated(term: Expr, wording: Wording) -> bool:
    """Whether the term is a number or a member that the sentence has too."""
    if isinstance(term, Number):
        return term.value in map(_number_of, wording.words)
    return isinstance(term, Apply) and term.symbol.kind == "member" and bool(wording.spells(term.symbol.name))


def _number_of(word: str) -> int | None:
    return cardinal(word) or ordinal(word)


def _scope_of_negation(pair: Pair) -> Iterator[Doubt]:
    negations = [node.args[0] for node in walk(pair.formula) if isinstance(node, Op) and node.op == "not"]
    joint = len(negations) == 1 and isinstance(negations[0], Op) and negations[0].op == "and"
    if joint and pair.wording.has(r"neither|not (?:\w+ )+and (?:\w+ )?not") and not pair.wording.has("both"):
        message = "The English denies each of two things; the formula only denies that both hold."
        yield Doubt("scope", pair, message, "Write `not A and not B` for “neither A nor B”.")


def _direction(pair: Pair) -> Iterator[Doubt]:
    """Doubts an implication that is reversed, or written as `<->`."""
    wording, body = pair.wording, pair.formula
    while isinstance(body, Bind) and body.op == "forall":
        body = body.body
    if not (isinstance(body, Op) and wording.starts("if|all|every\\w*|each")) or wording.has("only|vice versa|iff"):
        return
    if body.op == "<->" and not wording.has("if .* if|otherwise|exactly|equivalent|conversely|not"):
        message = "The English states one direction; the formula states both."
        yield Doubt("direction", pair, message, "Write `->`. It binds tighter than `<->`.")
    # With no "if", the order of the words shows the direction only in a plain "all A are B".
    is_ordered = wording.starts("if") or operators_in(body) <= set(CONNECTIVES)
    if body.op == "->" and is_ordered and operators_in(body).isdisjoint(("not", "!=")):
        condition, conclusion = (places_of(wording, side) for side in body.args)
        early, late = conclusion - condition, condition - conclusion
        if early and late and min(early) < min(late) and max(early) < max(late):
            message = "The formula's condition is the English's conclusion, and the other way round."
            yield Doubt("direction", pair, message, "Exchange the two sides of `->`.", _conversed(pair.formula))


def _conversed(formula: Expr) -> Expr:
    if isinstance(formula, Bind):
        return Bind(formula.op, formula.variables, _conversed(formula.body))
    return Op("->", formula.args[::-1]) if isinstance(formula, Op) else formula


def _quantifier(pair: Pair) -> Iterator[Doubt]:
    """Doubts `forall` for "some", `exists` for "all", and a `forall` with `and` where `->` is meant."""
    wording, formula, operators = pair.wording, pair.formula, operators_in(pair.formula)
    if not isinstance(formula, Bind) or not operators <= {*CONNECTIVES, formula.op}:
        return
    if formula.op == "forall" and wording.starts(EXISTENTIAL) and not wording.has(f"{_UNIVERSAL}|if|no"):
        hint = "For “some A is B” write `exists x. A(x) and B(x)`."
        yield Doubt("quantifier", pair, "The English speaks of some; the formula speaks of all.", hint)
    elif formula.op == "exists" and wording.starts("all|every|each|everyone|everything|no"):
        hint = "For “every A is B” write `forall x. A(x) -> B(x)`."
        yield Doubt("quantifier", pair, "The English speaks of all; the formula speaks of some.", hint)
    elif formula.op == "forall" and "and" in operators:
        inner = formula.body
        while isinstance(inner, Bind):
            inner = inner.body
        is_flat = isinstance(inner, Op) and inner.op == "and" and operators.isdisjoint(("->", "<->", "or", "xor"))
        is_of_all = wording.has("every(?:one|body|thing)|all (?:things|people)|no(?:body|thing| one)")
        is_too_wide = formula.variables[0].sort == THING or _narrows(wording, formula, inner)
        if is_flat and is_too_wide and not is_of_all:
            hint = "For “every A is B” write `forall x. A(x) -> B(x)`; for “an A is B”, `exists x. A(x) and B(x)`."
            yield Doubt("quantifier", pair, "The formula says this of everything, and the English does not.", hint)


def _narrows(wording: Wording, formula: Bind, body: Expr) -> bool:
    """Whether the sentence is about a class within the sort, which is the first thing that `body` claims."""
    first = conjuncts(body)[0]
    if not (wording.starts("all|every|each") and isinstance(first, Apply)):
        return False
    name = content_of(first.symbol.name)
    return content_of(wording.text)[: len(name)] == name and not wording.spells(formula.variables[0].sort.name)


def _argument_order(pair: Pair) -> Iterator[Doubt]:
    """Doubts a relation whose two arguments are in the other order than in the English.

    Only a gloss tells in which order a predicate takes its arguments.
    """
    wording, formula = pair.wording, pair.formula
    is_asking = isinstance(formula, Bind) and formula.op == "which" and wording.starts("who|whom|which|what")
    asked = formula.variables if isinstance(formula, Bind) and is_asking else ()
    for atom in walk(pair.formula):
        if not (isinstance(atom, Apply) and len(atom.args) == 2 and atom.symbol.kind == "pred"):
            continue
        between = re.fullmatch(r"\{1\} ([\w ]+) \{2\}", atom.symbol.gloss)
        if not between or wording.has(r"by|(?<=. )(?:whom|which|that)") != Wording(between[1]).has("by"):
            continue
        verb = wording.spells(between[1])
        first, second = ({0} if arg in asked else places_of(wording, arg) for arg in atom.args)
        if not (verb and first and second):
            continue
        # In "Who does Ann love?" the object is in front.
        is_fronted = atom.args[0] in asked and wording.has("do|does|did")
        if max(second) < min(verb) and (max(verb) < min(first) or is_fronted):
            swapped = Apply(atom.symbol, atom.args[::-1])
            message = f"The English has the arguments of `{atom.symbol.name}` the other way round."
            meant = replaced(formula, atom, swapped)
            yield Doubt("arguments", pair, message, f"Its gloss is “{atom.symbol.gloss}”.", meant)


def _question_type(pair: Pair) -> Iterator[Doubt]:
    """Doubts an option that asks what is possible where the question asks what must be so, or the reverse."""
    asked = Wording(pair.question)
    if pair.role != "option" or asked.has("if which|list|how many|number|determined|substituted|false"):
        return
    kind = next((kind for kind in _QUESTIONS if asked.has(kind)), None)
    if not kind or (asked.has("except") and kind != "could be true"):
        return
    form = _QUESTIONS["can not be true" if asked.has("except") else kind]
    formula, is_negated = pair.formula, False
    while isinstance(formula, Op) and formula.op == "not":
        formula, is_negated = formula.args[0], not is_negated
    if isinstance(formula, Op) and formula.op in MODALS:
        is_about_some = (formula.op == "possible") != is_negated
    elif has_modal(formula):
        return
    else:
        is_about_some = False
    if is_about_some != (form == "possible(F)"):
        ask, tests = ("every situation", "some") if is_about_some else ("some situation", "all")
        message = f"The question asks about {ask} that the premises allow; this option is about {tests} of them."
        yield Doubt("question", pair, message, f"Write it as `{form}`.")
