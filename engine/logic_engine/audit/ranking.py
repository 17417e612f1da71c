"""The fixes for a conflict: either rule may be made to override the other."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from logic_checker.checker import Checked
from logic_checker.diagnostics import Fix
from logic_checker.formulas import fresh_name
from logic_checker.overriding import override_faults
from logic_checker.premises import Premise
from logic_grammar import syntax
from logic_grammar.text import Edit, Span
from logic_grammar.words import written

Statements = Mapping[str, tuple[int, syntax.Premise]]


def ranking_fixes(checked: Checked, statements: Statements, earlier: Premise, later: Premise) -> Iterator[Fix]:
    """The later rule is the likelier exception. A fix edits only the checked file, and leaves it with no error."""
    for winner, loser in ((later, earlier), (earlier, later)):
        edited = [winner] if loser.is_labelled else [winner, loser]
        # A row of a table has no header to edit.
        is_editable = all(each.place.path == checked.source.path for each in edited) and not (
            winner.table or loser.table
        )
        if is_editable and _can_override(checked, winner, loser):
            taken = set(checked.labels)
            names = [
                written(each.label) if each.is_labelled else fresh_name(f"rule_{each.place.start.line}", taken)
                for each in (winner, loser)
            ]
            edits = [_header(*statements[winner.label], names[0], names[1])]
            edits += [] if loser.is_labelled else [_header(*statements[loser.label], names[1], "")]
            yield Fix(f"Make `{winner.label}` override `{loser.label}`", tuple(sorted(edits)))


def _can_override(checked: Checked, winner: Premise, loser: Premise) -> bool:
    theory = checked.theory
    premises = [
        replace(each, overrides=(*each.overrides, loser.label)) if each.label == winner.label else each
        for each in theory.premises
    ]
    if theory.semantics.fires_forwards or any(override_faults(premises)):
        return False
    return not any(replace(theory, premises=tuple(premises)).program().faults())


def _header(offset: int, statement: syntax.Premise, name: str, overridden: str) -> Edit:
    """Gives it `name` if it has no label, and makes it override any rule that is named."""
    clause = overridden and f"{',' if statement.overrides else ' overrides'} {overridden}"
    if statement.label:
        end = offset + (statement.label, *statement.overrides)[-1].span.end
        return Edit(Span(end, end), clause)
    end = offset + statement.span.start + len(statement.keyword)
    return Edit(Span(end, end), f" {name}{clause}:")
