"""Finds where an argument gives its answer, or its verdict on an option."""

import re
from fractions import Fraction

from logic_checker.formulas import Apply
from logic_checker.sorts import REAL
from logic_checker.theory import Question, ValueOf, Which
from logic_checker.values import value_text
from logic_engine.evidence.results import show_answer
from logic_engine.grading import phrases
from logic_engine.grading.literal import SERIES, plain
from logic_engine.grading.moves import Move
from logic_engine.grading.statements import Statements

_OF_OPTION = re.compile(
    r"(?i:only )?(?i:options? |choices? |statement )?"
    r"(\(?\w{1,12}\)?(?:(?:,? and|,) \(?\w{1,12}\)?)*)(?: \((?P<aside>.*)\))? "
    r"(?i:(?:is|are|must be) (?:all |both )?"
    r"(?:(?P<true>true|correct|right)|false|incorrect|wrong|ruled out|eliminated|out)|(?P<holds>holds))"
)


def answer_in(text: str, question: Question, statements: Statements) -> list[Move]:
    """The moves of a text that gives the answer or a verdict on options. Any other text has none."""
    given = phrases.ANSWER.fullmatch(text)
    what = (given["what"] or given["first"]).strip(' "“”`') if given else ""
    if what and (answer := _named(what, question, statements)):
        letter = phrases.LETTER.fullmatch(what) if question.options else None
        rest = letter[2] if letter and letter[1] == answer else ""
        # "The answer is A, because …" has a reason, which is judged once the sentence is cut there.
        if phrases.BECAUSE.match(f", {rest}"):
            return []
        return [Move("answer", text, answer=answer), *_beside(answer, rest, question, statements)]
    if question.options:
        return _of_option(text, question, statements)
    judged, bare = phrases.JUDGED.fullmatch(text), phrases.BARE_VERDICT.fullmatch(text)
    if question.claim and judged and _is_the_claim(text, judged["what"], question, statements):
        return [Move("answer", text, answer=_verdict(judged["verdict"] or "true"))]
    if question.claim and phrases.UNSETTLED.fullmatch(text):
        return [Move("answer", text, answer="unknown", is_guess=text.lower().startswith("it "))]
    if question.claim and bare:
        # "Yes" alone may answer a question that the author has just asked.
        return [Move("answer", text, answer=_verdict(bare["verdict"]), is_guess=True)]
    return []


def _beside(label: str, words: str, question: Question, statements: Statements) -> list[Move]:
    """The move of the `words` that follow an option's label, as in "A, or B". There is none if they only repeat it."""
    words = words.strip(' ()"“”.')
    option = next((each for each in question.options if each.label == label), None)
    if not (words and option) or plain(words) == plain(option.english):
        return []
    said = statements.read(words)
    return [] if said and option.formula in said.readings else [Move("claim", words, said, is_guess=True)]


def _verdict(word: str) -> str:
    return phrases.VERDICTS.get(word.lower(), word.lower())


def _is_the_claim(text: str, what: str, question: Question, statements: Statements) -> bool:
    """Whether the verdict in `text` is on the query's claim. `what` is the statement that it quotes, if any."""
    if not what:
        return bool(phrases.ABOUT_THE_CLAIM.match(text))
    said = statements.read(what)
    return bool(said and question.claim in said.readings)


def _named(what: str, question: Question, statements: Statements) -> str:
    """The answer that the words `what` give, as an option's label, names, a number or a verdict; or else ""."""
    if question.options:
        labels = {option.label: option.label for option in question.options}
        if (letter := phrases.LETTER.fullmatch(what)) and letter[1] in labels:
            return letter[1]
        return next((each.label for each in question.options if plain(each.english) == plain(what)), "")
    if isinstance(question.asks, Which | ValueOf):
        terms = [statements.glosses.terms.get(plain(name)) for name in re.split(r",? and |, ", what.strip("{}"))]
        names = [term.symbol.name for term in terms if isinstance(term, Apply) and not term.args]
        if isinstance(question.asks, Which):
            return show_answer(tuple(sorted(names))) if len(names) == len(terms) else ""
        if len(names) == len(terms) == 1:
            return names[0]
    if not question.claim:
        return "" if isinstance(question.asks, Which) else _quantity(what)
    return _verdict(bare["verdict"]) if (bare := phrases.BARE_VERDICT.fullmatch(what)) else ""


def _quantity(what: str) -> str:
    """A number or a date as the solver would give it, so `2.50` and `5/2` are both `2.5`. Anything else is ""."""
    if re.fullmatch(r"-?[0-9]{1,99}(?:\.[0-9]{1,99}|/[1-9][0-9]{0,99})?", what):
        return value_text(REAL, Fraction(what))
    return what if re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", what) else ""


def _of_option(text: str, question: Question, statements: Statements) -> list[Move]:
    """The moves of a verdict on options, such as "B is correct" or "A and C are ruled out"."""
    if (matching := phrases.MATCHES_OPTION.fullmatch(text)) and (label := _named(matching[1], question, statements)):
        return [Move("option", text, answer=label)]
    if judged := _OF_OPTION.fullmatch(text):
        labels = [each.strip("()") for each in SERIES.split(judged[1])]
        if {option.label for option in question.options}.issuperset(labels):
            if not (judged["true"] or judged["holds"]):
                return [Move("no option", text, answer=each) for each in labels]
            aside = _beside(labels[-1], judged["aside"] or "", question, statements)
            return [*(Move("option", text, answer=each) for each in labels), *aside]
    if re.fullmatch(r"(?i:option )?\(?\w\)?", text) and (label := _named(text, question, statements)):
        return [Move("option", text, answer=label, is_guess=True)]
    return []
