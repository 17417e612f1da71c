"""A case as plain lines of text."""

from collections.abc import Iterator, Sequence

from logic_engine.evidence.cases import CellValue, Difference, ExampleCase
from logic_grammar.words import written


def case_lines(case: ExampleCase | None, *, with_individuals: bool = False) -> Iterator[str]:
    """Its facts, each as a `given` would have it."""
    if not case:
        yield "A limit ended the search for a case to show."
        return
    sorts = [sort for sort in case.individuals if with_individuals and sort not in case.lists]
    lines = [f"{written(sort)} = {{{', '.join(case.individuals[sort])}}}" for sort in sorts]
    lines += [f"No {written(sort)} is added." for sort in case.empty_lists]
    lines += [*case.members, *cell_lines(case.facts)]
    if not case.is_smallest:
        yield "A case, which may not be the smallest, since a limit ended the search:"
    elif lines:
        yield "The smallest case:"
    yield from (f"  {line}" for line in lines) if lines else ["The case needs no facts beyond the file's."]


def cell_lines(cells: Sequence[CellValue]) -> Iterator[str]:
    width = max((len(cell.formula) for cell in cells if cell.english), default=0)
    for cell in cells:
        if cell.value == "unknown" and cell.formula == cell.term:
            yield f"{cell.formula} is not derived"
        else:
            yield f"{cell.formula:{width}}  ::: {cell.english}" if cell.english else cell.formula


def difference_lines(difference: Difference) -> Iterator[str]:
    """The premise, the case, and what each version makes of it."""
    own, other, case = difference.side.upper(), difference.true_side.upper(), difference.case
    said = [difference.formula, difference.english]
    yield f"  {'  ::: '.join(filter(None, said))}"
    yield from case_lines(case, with_individuals=True)
    theirs = case.outcomes if case else ()
    outcomes = {f"From that, by {other}:": theirs, f"{'But by' if theirs else 'By'} {own}:": difference.instead}
    for heading, cells in outcomes.items():
        if cells:
            yield heading
            yield from (f"  {line}" for line in cell_lines(cells))
    if case:
        yield f"Here {other} is true and {own} is false."
