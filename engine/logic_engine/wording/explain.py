"""Puts evidence into the language's own words, as plain lines of text."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from textwrap import wrap

from rich.cells import cell_len, set_cell_size

from logic_checker.diagnostics import listed
from logic_checker.formulas import FALSE, Symbol, show
from logic_checker.premises import OtherReading
from logic_checker.theory import Answer, Which
from logic_engine.evidence.accounts import Account, Drawing, Grid, InvoiceLine, Point
from logic_engine.evidence.findings import Value
from logic_engine.evidence.results import Attempt, Countermodel, Missing, Rereading, Result, show_answer
from logic_engine.wording.abridging import Abridger
from logic_engine.wording.gallery import UNEVALUATED, UndrawnGallery
from logic_engine.wording.proof_lines import derivation_lines, premise_lines, proof_lines
from logic_engine.wording.telling import account_of, point_about
from logic_engine.words.readback import has_words, read_back
from logic_grammar.words import written

_MAX_NOTE_LINES = 40
# Of an invoice's left column. A line that is indented far has at least half of it.
_INVOICE_WIDTH = 92
# In a diagnostic, one countermodel must leave room for the next.
NOTE_MODEL_LINES = 10

_Draw = Callable[[Drawing], Iterable[str]]


def explain(result: Result, model_lines: int | None = None) -> list[str]:
    """With `model_lines`, or where no proofs were made, a situation is given in brief, in at most so many lines."""
    if result.scene and not model_lines:
        return next(explain_all([result]))
    return _explanation(result, account_of(result, UndrawnGallery()), lambda drawing: _in_brief(drawing, model_lines))


def explain_all(results: Iterable[Result]) -> Iterator[list[str]]:
    """To be read in turn, as each refers to the situations and steps of those before it."""
    abridger = Abridger()
    return (_explanation(result, abridger.account(result), drawing_lines) for result in results)


def attempt_lines(attempt: Attempt) -> Iterator[str]:
    return _point_lines(point_about(attempt), _in_brief)


def _explanation(result: Result, account: Account, draw: _Draw) -> list[str]:
    lines = [*doubt_lines(result), *(_point_lines(account.solution, draw) if account.solution else ())]
    lines += missing_lines(result.missing)
    # A candidate's caption is a sentence, which an option's need not be.
    is_which = bool(result.scene and isinstance(result.scene.asks, Which))
    for section in account.sections:
        body = [line for point in section.points for line in _point_lines(point, draw)]
        denial = "it is false that " if is_which and section.caption and section.verdict == "false" else ""
        heading = f"{section.subject} {section.outcome}: {denial}{section.caption}".rstrip()
        lines += [heading, *indented(body)] if section.subject else body
    return lines


def doubt_in_brief(result: Result) -> str:
    """Why the answer cannot be relied on, in a few words. Empty if it can."""
    assumed = [premise.label for premise in result.assumptions]
    ambiguous = dict.fromkeys(each.label for each in result.alternatives)
    reasons = (
        result.doubt,
        f"it takes {listed(assumed)} for granted" if assumed else "",
        f"it depends on the reading of {listed(ambiguous)}" if ambiguous else "",
    )
    return "; ".join(filter(None, reasons))


def doubt_lines(result: Result) -> Iterator[str]:
    """The same in full sentences, each with the answer that there would be otherwise."""
    if result.provisional is not None:
        yield f"Undecided, since {result.doubt}. The rest would give `{show_answer(result.provisional)}`."
    elif result.untranslated:
        yield f"This stands unless the premises conflict, and {result.doubt}."
    if result.without_assumptions is not None:
        labels = listed(premise.label for premise in result.assumptions)
        yield f"This takes {labels} for granted. With no assumptions: `{show_answer(result.without_assumptions)}`."
    yield from (f"Here {each}." for each in result.undefined)
    for each in result.alternatives:
        yield f"If `{each.label}` means “{in_words(each.alternative)}”: `{show_answer(each.answer)}`."


def missing_lines(missing: Missing | None) -> Iterator[str]:
    """Nothing where a rule is missing, and not a fact: the account says that."""
    if missing and missing.valueless:
        return
    if missing and missing.offers:
        yield "What would settle it:"
        for offer in missing.offers:
            english = f"  ::: {offer.english}" if all(map(has_words, offer.given)) else ""
            yield f"  {offer.answer}, given {' and '.join(map(show, offer.given))}{english}"
    if missing and missing.inputs:
        yield f"What would settle it: knowing {listed(map(show, missing.inputs))}."
    elif missing and missing.is_cut_short:
        yield "A limit ended the search for facts that would settle it."
    elif missing and not missing.offers:
        yield "No missing fact was found to suggest."


def in_words(alternative: OtherReading) -> str:
    return alternative.english or read_back(alternative.formula)


def reading_lines(rereading: Rereading, answer: Answer) -> Iterator[str]:
    """Both readings, each after the answer that it gives."""
    yield f"`{show_answer(answer)}` if it means: {read_back(rereading.formula)}"
    yield f"`{show_answer(rereading.answer)}` if it means: {in_words(rereading.alternative)}"


def _point_lines(point: Point, draw: _Draw) -> Iterator[str]:
    yield from filter(None, [point.text])
    yield from indented(remark.text for remark in point.remarks)
    yield from _invoice_lines(point.invoice)
    if point.drawing:
        yield from indented(draw(point.drawing))
    if attempt := point.attempt:
        yield from _grounds_lines(attempt)


def _invoice_lines(invoice: Sequence[InvoiceLine]) -> Iterator[str]:
    """Two columns. A text that is too long goes on below, further in than any of its parts."""
    rows: list[tuple[str, str]] = []
    for line in invoice:
        margin = "  " * line.depth
        width = max(_INVOICE_WIDTH - len(margin), _INVOICE_WIDTH // 2)
        first, *rest = wrap(line.text, width, subsequent_indent=" " * 6, break_long_words=False, break_on_hyphens=False)
        rows += [(margin + first, line.ground), *((margin + each, "") for each in rest)]
    width = max((len(text) for text, _ in rows), default=0)
    return (f"{text:{width}}  {ground}".rstrip() for text, ground in rows)


def _grounds_lines(attempt: Attempt) -> Iterator[str]:
    proof, is_conflict = attempt.proof, attempt.goal == FALSE
    has_steps = proof and proof.kind != "z3"
    if is_conflict or not (has_steps or attempt.derivation):
        yield from indented(premise_lines(attempt.premises))
    if proof and has_steps:
        yield from ["The conflict:"] * is_conflict
        yield from indented(proof_lines(proof))
    elif attempt.derivation:
        yield from indented(derivation_lines(attempt.derivation))
    elif proof:
        yield from proof.notes


def _in_brief(drawing: Drawing, most: int | None = None) -> Iterable[str]:
    return _clipped(brief_lines(drawing.situation) if drawing.situation else drawing_lines(drawing), most)


def as_notes(lines: Iterable[str]) -> tuple[str, ...]:
    """As many lines as a diagnostic has room for."""
    return _clipped(lines, _MAX_NOTE_LINES)


def _clipped(lines: Iterable[str], most: int | None) -> tuple[str, ...]:
    kept = tuple(islice(lines, most and most + 1))
    return (*kept[:-1], "…") if most and len(kept) > most else kept


def indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}".rstrip() for line in lines]


def drawing_lines(drawing: Drawing) -> Iterator[str]:
    if drawing.title:
        yield drawing.title + (drawing.compared_with and f" (* where it differs from {drawing.compared_with})")
    for number, grid in enumerate(drawing.grids):
        yield from [""] * bool(number)
        yield from _grid_lines(grid)
    yield from drawing.notes


def _grid_lines(grid: Grid) -> Iterator[str]:
    texts = [[box.text + "*" * box.differs for box in row] for row in grid.rows]
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]
    head, *rows = (" │ ".join(map(set_cell_size, row, widths)).rstrip() for row in texts)
    yield from filter(None, [grid.title, head, "─┼─".join("─" * width for width in widths), *rows])


def brief_lines(model: Countermodel) -> Iterator[str]:
    for sort, individuals in model.individuals.items():
        yield f"{written(sort)} = {{{', '.join(individuals)}}}"
    for symbol, table in model.tables.items():
        yield from _table_lines(symbol, table)
    if not model.is_evaluated:
        yield f"({UNEVALUATED})"


def _table_lines(symbol: Symbol, table: Mapping[tuple[Value, ...], Value]) -> Iterator[str]:
    def at(row: tuple[Value, ...]) -> str:
        return written(symbol.name) + (f"({', '.join(map(str, row))})" if row else "")

    if symbol.kind != "pred":
        # An individual is named after its constant, which needs no saying.
        if values := [f"{at(row)} = {value}" for row, value in table.items() if row or value != symbol.name]:
            yield ", ".join(values)
    elif true := [at(row) for row, value in table.items() if value]:
        yield ", ".join(true) + (", and for no others" if len(true) < len(table) else "")
    else:
        yield f"{written(symbol.name)} holds for none" if symbol.params else f"not {at(())}"
