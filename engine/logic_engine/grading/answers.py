"""Finds where an argument gives its answer, or its verdict on an option."""

import re

from logic_checker.formulas import Apply
from logic_checker.theory import Question, ValueOf, Which
from logic_engine.evidence.results import show_answer
from logic_engine.grading import phrases
from logic_engine.grading.literal import SERIES, plain
from logic_engine.grading.moves import Move
from logic_engine.grading.statements import Statements

_OF_OPTION = re.compile(
    r"(?i:only )?(?i:options? |choices? |statement )?"
    r"(\(?\w{1,12}\)?(?:(?:,? and|,) \(?\w{1,12}\)?)*)(?: \(.*\))? "
    r"(?i:(?:is|are|must be) (?:all |both )?"
    r"(?:(true|correct|right)|false|incorrect|wrong|ruled out|eliminated|out)|(holds))"
)


def answer_in(text: str, question: Question, statements: Statements) -> list[Move]:
    """The moves of a text that gives the answer or a verdict on options. Any other text has none."""
    given = phrases.ANSWER.fullmatch(text)
    if given and (answer := _named(given["what"] or given["first"], question, statements)):
        return [Move("answer", text, answer=answer)]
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
    what = what.strip(' "“”`')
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
        return what if re.fullmatch(r"-?[0-9]+", what) and not isinstance(question.asks, Which) else ""
    return _verdict(bare["verdict"]) if (bare := phrases.BARE_VERDICT.fullmatch(what)) else ""


def _of_option(text: str, question: Question, statements: Statements) -> list[Move]:
    """The moves of a verdict on options, such as "B is correct" or "A and C are ruled out"."""
    if (matching := phrases.MATCHES_OPTION.fullmatch(text)) and (label := _named(matching[1], question, statements)):
        return [Move("option", text, answer=label)]
    if judged := _OF_OPTION.fullmatch(text):
        labels = [each.strip("()") for each in SERIES.split(judged[1])]
        if {option.label for option in question.options}.issuperset(labels):
            return [Move("option" if judged[2] or judged[3] else "no option", text, answer=each) for each in labels]
    if re.fullmatch(r"(?i:option )?\(?\w\)?", text) and (label := _named(text, question, statements)):
        return [Move("option", text, answer=label, is_guess=True)]
    return []
