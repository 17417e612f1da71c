"""The second opinion: a model answers each question from the English alone, and is compared with the solver."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import assert_never, cast

from logic_checker.checker import Checked
from logic_checker.formulas import Apply, Symbol, Var, sort_of, symbols_in
from logic_checker.premises import Premise
from logic_checker.sorts import DATE, INT, REAL, Sort
from logic_checker.theory import (
    Answer,
    Choice,
    Claim,
    Extreme,
    OptionLabel,
    Question,
    Signature,
    Solutions,
    UntranslatedQuery,
    ValueOf,
    ValueText,
    Which,
)
from logic_checker.values import read_value, value_text
from logic_engine.english.translation import Remark
from logic_engine.evidence.results import show_answer
from logic_engine.llm.chat import Chat, DiscardableChat
from logic_engine.llm.replies import tagged
from logic_engine.runtime.pool import WorkerPool
from logic_engine.translation.draft import Draft
from logic_engine.translation.feedback import analyzed
from logic_engine.translation.options import Options
from logic_engine.words.readback import clause, read_back
from logic_grammar import syntax

VERDICTS = ("true", "false", "unknown", "contradictory")
_MAX_QUESTIONS = 10
_FORWARDS_ONLY = (
    "A rule applies only from its condition to its conclusion, and something is false only where that is stated or "
    "derived."
)
# What a model puts around a number and into it: `$1,200.50`.
_DRESSING = re.compile(r"[\s`$€£%]|\.$|(?<=\d),(?=\d{3}\b)")


def compare_answers(draft: Draft, chat: Chat, workers: WorkerPool, options: Options) -> None:
    """Has the model answer each question from the English, and records in the draft where the solver differs.

    The model sees no answer, no `expect` and no assumption. Raises `ModelError`.
    """
    checked, prompts = draft.checked, options.prompts
    results = analyzed(checked, options.settings, workers).results
    solved = {result.name: result.answer if result.provisional is None else result.provisional for result in results}
    questions = [each for each in checked.theory.questions if solved.get(each.label, "undecided") != "undecided"]
    text = "\n".join(in_english(checked, [each for each in checked.theory.premises if not each.is_assumption]))
    semantics = prompts.render("answer_rules") if checked.semantics.fires_forwards else ""
    for start in range(0, len(questions), _MAX_QUESTIONS):
        items = {f"Q{number}": each for number, each in enumerate(questions[start : start + _MAX_QUESTIONS], 1)}
        listed = "\n".join(f"{name}. " + "\n  ".join(_asked(checked, each)) for name, each in items.items())
        attempt = DiscardableChat(chat)
        said = tagged(attempt.complete([prompts.message("answer", text=text, semantics=semantics, questions=listed)]))
        for name, question in items.items():
            block = checked.document.block_at(question.place.span.start)
            english = block and isinstance(block.statement, syntax.Question) and block.statement.english
            place = draft.source.place(english.span.shifted(block.start)) if block and english else question.place
            theirs, ours = _answer_in(said.get(name, [""])[-1], checked, question), solved[question.label]
            if theirs is None:
                attempt.discard()
                draft.remark("unreviewed", [Remark(place, f"The model's reply has no answer to `{question.label}`.")])
            elif theirs == ours:
                draft.agreed_answers += 1
            else:
                message = f"The solver answers `{question.label}` with `{show_answer(ours)}`; "
                message += f"from the English alone, the model answers `{show_answer(theirs)}`."
                draft.remark("differs", [Remark(place, message)])


def in_english(checked: Checked, premises: Sequence[Premise]) -> list[str]:
    """What the file states: its own sentences, or else its formulas read back."""
    sentences = [
        f"Each {sort.name} is exactly one of: "
        + (f"{m.start} to {m.stop - 1}." if isinstance(m, range) else f"{', '.join(map(str, m))}.")
        for sort in checked.signature.sorts.values()
        if (m := sort.members) is not None
    ]
    said = {premise.label: _sentence(premise) for premise in premises}
    for premise in premises:
        usual = " and ".join(f"“{said[label]}”" for label in premise.overrides if label in said)
        sentences.append(said[premise.label] + (usual and f" (Where this applies, it takes the place of {usual})"))
    if checked.semantics.closes_everything:
        sentences.append("Whatever these statements do not establish is false, and they name everyone there is.")
    else:
        sentences += [_closing(symbol) for symbol in checked.theory.closed]
    statements = (block.statement for _, block, _ in checked.entries)
    sentences += [s.english.text for s in statements if isinstance(s, syntax.Premise) and not s.formula and s.english]
    return sentences


def context_in_english(checked: Checked, question: Question) -> Iterator[str]:
    """All that a reader who sees no formula has to be told, to answer this question as the solver does."""
    stated = checked.theory.stated_for(question)
    statements = (block.statement for _, block, _ in checked.entries)
    titled = (each for each in statements if isinstance(each, syntax.SortDecl | syntax.Table))
    yield from (each.english.text for each in titled if each.english)
    yield from _lists_in_english(checked, question)
    # Several premises may share one sentence.
    yield from dict.fromkeys(in_english(checked, stated))
    if checked.semantics.names_everyone:
        named = symbols_in(premise.formula for premise in stated)
        symbols = checked.signature.symbols.values()
        if others := [each.name for each in symbols if each.kind == "const" and each not in named]:
            yield f"There {'are' if others[1:] else 'is'} also: {', '.join(others)}."
    if checked.semantics.fires_forwards:
        yield _FORWARDS_ONLY


def _lists_in_english(checked: Checked, question: Question) -> Iterator[str]:
    """Which members each closed sort has for this question."""
    signature = checked.declared.within(question.label).signature
    for sort in signature.extensible_sorts:
        names = ", ".join(each.name for each in signature.constants(sort))
        yield f"Each {sort.name} is exactly one of, in this order: {names}." if names else f"There is no {sort.name}."


def _closing(symbol: Symbol) -> str:
    anyone = (Var(f"X{number}", sort) for number, sort in enumerate(symbol.params, 1))
    return f"“{clause(Apply(symbol, tuple(anyone)))}” is false wherever these statements do not establish it."


def wording(question: Question) -> str:
    return question.english or (read_back(question.formula) if question.formula else "Which of these must be true?")


def _sentence(premise: Premise) -> str:
    if premise.is_default:
        return f"Unless another statement says otherwise: {premise.english or read_back(premise.formula)}"
    # The English of a row may be only a note on it, which means nothing without the headings.
    if premise.table and premise.english:
        return f"{read_back(premise.formula)} ({premise.english})"
    return premise.english or read_back(premise.formula)


def _asked(checked: Checked, question: Question) -> Iterator[str]:
    """Yields the lines that put a question to the model, ending with the form that its answer must take."""
    yield from _lists_in_english(checked, question)
    yield wording(question)
    # A choice's English says itself what it supposes, and its `given` lines are a translation of that.
    if not (isinstance(question.asks, Choice) and question.english):
        yield from (f"Suppose: {_sentence(given)}" for given in question.givens)
        yield from (f"Leave out: {_sentence(p)}" for p in checked.theory.premises if p.label in question.without)
    for option in question.options:
        yield f"{option.label}) {option.english or (read_back(option.formula) if option.formula else '')}"
    how_many = "all of these that fit, or `nobody`" if _lists(question) else "one of"
    if sort := _measure(question):
        how_many = f"{'a date as YYYY-MM-DD' if sort == DATE else 'an exact number, with no unit'}, or one of"
    choices = ", ".join(_choices(checked, question))
    yield f"Answer with {how_many}: {choices}" if choices else "Answer with a whole number."


def _lists(question: Question) -> bool:
    return isinstance(question.asks, Which)


def _measure(question: Question) -> Sort | None:
    """The sort of the number or the date that the question asks for, or `None` if it asks for neither."""
    if isinstance(question.asks, ValueOf | Extreme):
        sort = sort_of(question.asks.term)
        return REAL if sort.is_number else DATE if sort == DATE else None
    return INT if isinstance(question.asks, Solutions) else None


def _choices(checked: Checked, question: Question) -> Sequence[str]:
    signature = checked.declared.within(question.label).signature
    match question.asks:
        case Choice(options):
            return [*(option.label for option in options), "none", "ambiguous"]
        case Which(Var(_, sort)):
            return _names(signature, sort)
        case Claim() | UntranslatedQuery():
            return VERDICTS
        case ValueOf(term):
            return [*([] if _measure(question) else _names(signature, sort_of(term))), "unknown", "contradictory"]
        case Extreme():
            return ["none", "contradictory"]
        case Solutions():
            return []
        case _:
            assert_never(question.asks)


def _names(signature: Signature, sort: Sort) -> list[str]:
    return [*map(str, sort.members or (symbol.name for symbol in signature.constants(sort)))]


def _answer_in(line: str, checked: Checked, question: Question) -> Answer | None:
    """Reads a line of the model's reply as an answer to the question. Returns `None` if it is not one."""
    if sort := _measure(question):
        with suppress(ValueError):
            return ValueText(value_text(sort, read_value(sort, _DRESSING.sub("", line))))
    choices = {choice.casefold(): choice for choice in _choices(checked, question)}
    named = [part.strip(" .(){}`").casefold() for part in re.split(r",|\band\b", line)]
    if _lists(question) and named == ["nobody"]:
        return ()
    if not choices.keys() >= set(named) or (named[1:] and not _lists(question)):
        return None
    if _lists(question):
        return tuple(sorted({choices[name] for name in named}))
    chosen = choices[named[0]]
    if chosen in (option.label for option in question.options):
        return OptionLabel(chosen)
    is_name = isinstance(question.asks, ValueOf) and chosen in checked.declared.within(question.label).symbols
    return ValueText(chosen) if is_name else cast(Answer, chosen)
