"""What answers give to report."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from logic_checker.diagnostics import Diagnostic, Place, Related, listed
from logic_checker.formulas import Symbol
from logic_checker.theory import Answer, Question
from logic_engine.answers.answering import NOT_TRANSLATED
from logic_engine.evidence.reports import MORE_TIME
from logic_engine.evidence.results import Attempt, Result, plain_answer, show_answer
from logic_engine.wording.proof_lines import premise_lines


def quoted(lines: Iterable[str]) -> tuple[str, ...]:
    """The lines, indented, as the notes of a diagnostic."""
    # A check with nothing to report need not wait for all that words an answer.
    from logic_engine.wording.explain import as_notes, indented

    return as_notes(indented(lines))


def inconsistent(conflict: Attempt, place: Place) -> Diagnostic:
    premises = [premise for premise in conflict.premises if not premise.is_implied]
    labels = listed(premise.label for premise in premises)
    message = (
        f"{labels} cannot {'both' if len(premises) == 2 else 'all'} be true"
        if premises[1:]
        else f"{labels} cannot be true"
    )
    hint = "Change or remove one of them." if conflict.is_minimal else "Fewer may do: not all were tried."
    hint = hint if premises[1:] else ""
    if closed := [each.closes.name for each in conflict.premises if isinstance(each.closes, Symbol)]:
        message += f" while {listed(closed)} {'are' if closed[1:] else 'is'} closed"
        hint = "A closed predicate holds only where a premise concludes it, as `P(…)` or `… -> P(…)` does."
    return Diagnostic(
        "inconsistent",
        f"{message}, so everything follows.",
        place,
        hint,
        quoted(premise_lines(conflict.premises)),
        tuple(Related(premise.place, f"`{premise.label}` is a part of the conflict.") for premise in premises),
    )


def unmet_expectation(question: Question, result: Result) -> Iterator[Diagnostic]:
    if question.expected is not None and question.expected_place and not result.passed:
        expected, found = show_answer(question.expected), show_answer(result.answer)
        message = f"Expected `{expected}`, but the answer to `{question.label}` is `{found}`."
        related = tuple(
            Related(premise.place, f"The answer rests on `{premise.label}`.") for premise in result.premises
        )
        from logic_engine.wording.explain import NOTE_MODEL_LINES, as_notes, explain

        notes = as_notes(explain(result, NOTE_MODEL_LINES))
        is_homonym = isinstance(result.answer, str) and plain_answer(question.expected) == found
        hint = f"`expect {found}` means the name. For the verdict, write `expect {found.title()}`." * is_homonym
        yield Diagnostic("expectation", message, question.expected_place, hint, notes, related)


def unfinished_search(question: Question, result: Result) -> Iterator[Diagnostic]:
    """Yields a diagnostic if a limit ended the search. `result` is the solver's, before any doubts are weighed."""
    if result.doubt and result.doubt != NOT_TRANSLATED:
        name, found = question.label, show_answer(result.answer)
        message = f"`{name}` is undecided: {result.doubt}."
        if result.answer != "undecided":
            message = f"`{name}` is `{found}`, but the premises were not shown to be consistent: {result.doubt}."
        yield Diagnostic("undecided", message, question.place, MORE_TIME)


def doubts(question: Question, result: Result) -> Iterator[Diagnostic]:
    name, answer = question.label, result.answer if result.provisional is None else result.provisional
    if result.provisional is not None:
        message = f"`{name}` is undecided: {result.doubt}. The rest would give `{show_answer(answer)}`."
        hint = "Translate that English. If it does not matter, indent `# logic: ignore[untranslated]` below it."
        related = tuple(Related(place, "This is not translated.") for place in result.untranslated)
        yield Diagnostic("undecided", message, question.place, hint, related=related)
    if result.undefined and not result.passed:
        message = f"`{name}` is `{show_answer(answer)}`: {'; '.join(result.undefined)}."
        yield Diagnostic("undefined-value", message, question.place, "Say with a rule what holds in such a case.")
    if result.without_assumptions is not None:
        yield _assumption(question, result, answer, result.without_assumptions)
    for label, group in groupby(result.alternatives, key=lambda rereading: rereading.label):
        rereadings = list(group)
        from logic_engine.wording.explain import reading_lines

        lines = dict.fromkeys(line for each in rereadings for line in reading_lines(each, answer))
        yield Diagnostic(
            "ambiguous-english",
            f"The answer to `{name}` depends on how {'it' if label == name else f'`{label}`'} is read.",
            question.place,
            "Keep the reading that is meant, and remove the others.",
            quoted(lines),
            (
                Related(rereadings[0].place, f"This is the first reading of `{label}`."),
                *(Related(each.alternative.place, f"This is another reading of `{label}`.") for each in rereadings),
            ),
        )
    holding = [ruling.subject for ruling in result.rulings if ruling.verdict == "true"]
    if question.options and result.answer in ("none", "ambiguous") and len(holding) != 1:
        message = (
            f"Several options of `{name}` hold: {listed(holding)}." if holding else f"No option of `{name}` holds."
        )
        hint = "A premise may be missing or wrong. An option with no `possible(…)` holds only if it must be true."
        yield Diagnostic("no-single-option", message, question.place, hint)


def _assumption(question: Question, result: Result, answer: Answer, otherwise: Answer) -> Diagnostic:
    assumed = result.assumptions
    s, it = ("s", "them") if assumed[1:] else ("", "it")
    ways = ("write only `default`" if each.is_default else "write `fact` for `assume`" for each in assumed)
    accepting = ", or ".join(dict.fromkeys(ways))
    return Diagnostic(
        "assumption",
        f"`{question.label}` is `{show_answer(answer)}` with the assumption{s} "
        f"{listed(premise.label for premise in assumed)}, and `{show_answer(otherwise)}` with none.",
        question.place,
        f"To accept {it}, {accepting}. Otherwise remove {it}.",
        quoted(premise_lines(assumed)),
        tuple(Related(premise.place, f"`{premise.label}` is assumed.") for premise in assumed),
    )
