"""Why an answer is so: the data of `logic/evidence`, also as text. `docs/reference/server.md` gives the keys."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import PurePath

from logic_checker.checker import Checked
from logic_checker.diagnostics import Place
from logic_checker.formulas import Expr, negation, show
from logic_checker.premises import OtherReading, Premise
from logic_checker.theory import Answer, Question, Theory
from logic_engine.evidence.results import Rereading, Result, show_answer
from logic_engine.wording.as_json import Json, answer_json, result_json
from logic_engine.wording.explain import explain, in_words, indented
from logic_grammar import syntax
from logic_server.features.status import Locate

NO_EVIDENCE: Json = {
    "result": None,
    "givens": [],
    "without": [],
    "premises": {},
    "symbols": {},
    "options": {},
    "refuted": {},
    "readings": [],
    "untranslated": [],
}


def evidence_json(checked: Checked, theory: Theory, question: Question, result: Result, locate: Locate) -> Json:
    """The result, with the text and the place of all that it names. `theory` is the one that `question` is from."""

    def stated(place: Place, formula: Expr | None, english: str) -> Json:
        return {**locate(place), "formula": show(formula) if formula else None, "english": english}

    def cited(premise: Premise) -> Json:
        written = {"formula": premise.text or None, "assumed": premise.is_assumption}
        return stated(premise.place, None, premise.english) | written

    def read_as(reading: OtherReading, answer: Answer) -> Json:
        return {**stated(reading.place, reading.formula, in_words(reading)), "answer": answer_json(answer)}

    def readings(others: Sequence[Rereading]) -> Json:
        first = OtherReading(others[0].formula, "", others[0].place)
        answer = result.answer if result.provisional is None else result.provisional
        return {
            "label": others[0].label,
            "english": _english_at(checked, first.place),
            "readings": [read_as(first, answer), *(read_as(each.alternative, each.answer) for each in others)],
        }

    data = result_json(result, with_account=True)
    # Labels and names stand at many depths of a result, so any text in it that is one counts.
    named = set(_texts(data))
    premises = (premise for premise in theory.premises_for(question) if premise.label in named)
    symbols = (symbol for symbol in checked.signature.symbols.values() if symbol.name in named)
    return {
        **stated(question.place, question.formula, question.english),
        "result": data,
        "givens": [stated(each.place, each.formula, each.english) for each in question.givens],
        "without": sorted(question.without),
        "premises": {each.label: cited(each) for each in premises},
        "options": {each.label: stated(each.place, each.formula, each.english) for each in question.options},
        "symbols": {
            symbol.name: {**locate(place), "gloss": symbol.gloss}
            for symbol in symbols
            if (place := checked.definition("symbol", symbol.name))
        },
        "refuted": {
            ruling.subject: [show(negation(each.goal)) for each in ruling.attempts if each.status == "proved"]
            for ruling in result.rulings
        },
        "readings": [readings([*others]) for _, others in groupby(result.alternatives, lambda each: each.label)],
        "untranslated": [
            *(stated(place, None, _english_at(checked, place)) for place in result.untranslated),
            *(stated(each.place, None, each.english) for each in question.options if not each.formula),
        ],
    }


def _english_at(checked: Checked, place: Place) -> str:
    block = checked.files[place.path].document.block_at(place.span.start)
    return block.statement.english_text if block and isinstance(block.statement, syntax.Glossed) else ""


def _texts(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict | list):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _texts(item)


def evidence_text(question: Question, result: Result) -> str:
    """For an editor with no panel. It says which text it is about, since it does not follow edits."""
    place = question.place
    asked = [text for text in (show(question.formula) if question.formula else "", question.english) if text]
    head = f"{question.label}: {show_answer(result.answer)}"
    origin = f"From {PurePath(place.path).name}, line {place.start.line}. This page does not follow later edits."
    # The explanation opens with the doubt that untranslated English leaves.
    doubt = [result.doubt] if result.doubt and not result.untranslated else []
    return "\n".join([head, *indented(asked), "", *explain(result), *doubt, "", origin, ""])
