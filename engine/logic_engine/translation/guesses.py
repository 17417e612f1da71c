"""What becomes of the grammar's reading of a sentence when the model has declined it.

If it changes no answer, it is kept as an `alternative`: the doubt is then in the file, and speaks up once it matters.
Otherwise the formula keeps its `english-mismatch`.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from logic_checker.theory import Answer
from logic_engine.translation.proposals import Proposal
from logic_engine.translation.slots import Slot
from logic_engine.translation.versions import Version
from logic_grammar import syntax
from logic_grammar.parser import parse_formula
from logic_grammar.printer import print_expr


def with_harmless_guesses(version: Version, analyzed: Callable[[Proposal], Version]) -> tuple[Version, dict[Slot, str]]:
    """The version to write, and a note on each sentence that gained a reading."""
    guesses, answers = dict(_guesses(version)), _answers(version)
    if version.left or not (guesses and answers) or "undecided" in answers:
        return version, {}
    swapped, kept = dict(version.readings), dict(version.readings)
    for slot, guess in guesses.items():
        swapped[slot] = swapped[slot]._replace(formula=guess)
        kept[slot] = kept[slot]._replace(alternatives=(*kept[slot].alternatives, guess))
    # Alternatives are tried one at a time, so this is what shows that they do not matter together.
    if _answers(analyzed(replace(version.proposal, readings=swapped))) != answers:
        return version, {}
    both = analyzed(replace(version.proposal, readings=kept))
    mattering = {rereading.label for result in both.results for rereading in result.alternatives}
    if both.left or any(slot.label in mattering for slot in guesses):
        return version, {}
    said = "The grammar reads it as `{}`. That changes no answer, and is kept as an alternative."
    return both, {slot: said.format(print_expr(guess)) for slot, guess in guesses.items()}


def _answers(version: Version) -> list[Answer]:
    return [result.answer for result in version.results]


def _guesses(version: Version) -> Iterator[tuple[Slot, syntax.Expr]]:
    for warning in version.warnings:
        slot = version.slot_at(warning.place.span.start) if warning.place.path else None
        if warning.code == "english-mismatch" and warning.fixes and slot and slot.kind in ("premise", "query"):
            ((span, text), *more), reading = warning.fixes[0].edits, version.readings[slot]
            is_whole = not more and parse_formula(span.of(version.checked.source.text)) == reading.formula
            if is_whole and reading.is_one_formula and isinstance(guess := parse_formula(text), syntax.Expr):
                yield slot, guess
