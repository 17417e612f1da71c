"""What to say about the text under the pointer."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from logic_checker.checker import Checked, entry_at
from logic_checker.declarations import UNKNOWN, declaration_of
from logic_checker.diagnostics import listed
from logic_checker.formulas import Apply, Symbol, is_asking, show
from logic_checker.labels import row_named
from logic_checker.ledger import Entry
from logic_checker.rules import rules_of
from logic_checker.tables import labelled_rows
from logic_engine.evidence.results import Result, show_answer
from logic_engine.wording.explain import explain
from logic_engine.words.readback import english_beside
from logic_grammar import syntax
from logic_grammar.syntax import Holder, holders
from logic_grammar.text import Span
from logic_grammar.words import written
from logic_server.features.built_ins import SORTS, USAGES
from logic_server.features.names import Occurrence, occurrence_at

_MAX_CHARACTERS = 2_000
_MAX_LABELS = 8
_SUPPOSED = "A supposition: the steps after it may use it, up to one that discharges it."
_DEFAULT = "A default: it gives way wherever a fact, a rule or a `given` concludes about the same thing."
_LIST = "Closed: it has just its constants and those that a question or a case adds, all different. It may have none."
_ASSUMED = "Assumed: an answer that depends on it gets a warning."


class Part(NamedTuple):
    """Plain text, or lines of code."""

    text: str
    is_code: bool = False


class Hover(NamedTuple):
    span: Span
    parts: list[Part]


def hover(checked: Checked, offset: int, results: Mapping[str, Result]) -> Hover | None:
    """What to show at `offset`: about the name there, and about the formula, row or matrix cell around it."""
    if not (entry := entry_at(checked, offset)):
        return None
    start = entry[1].start
    if cell := _matrix_cell(entry[1].statement, offset - start):
        return Hover(cell.span.shifted(start), cell.parts)
    span, parts = Span(offset, offset), []
    for holder in holders(entry[1].statement):
        if holder.formula and holder.formula.span.start <= offset - start < holder.formula.span.end:
            span, parts = holder.formula.span.shifted(start), _reading(entry, holder)
    if isinstance(table := entry[1].statement, syntax.Table):
        for label, row in labelled_rows(table).items():
            if row.span.start <= offset - start < row.span.end:
                span, parts = row.span.shifted(start), _row(entry, label, row)
    if occurrence := occurrence_at(checked, offset):
        span, parts = occurrence.place.span, _about(checked, occurrence, results) + parts
    parts = [part._replace(text=_abridged(part.text)) for part in parts if part.text]
    return Hover(span, parts) if parts else None


def _abridged(text: str) -> str:
    return text if len(text) <= _MAX_CHARACTERS else f"{text[:_MAX_CHARACTERS]}…"


def _reading(entry: Entry, holder: Holder) -> list[Part]:
    """The formula of `holder` read back as English, if it can be."""
    formula = entry[2].formulas.get(holder.formula.span) if holder.formula else None
    verb = "asks" if is_asking(formula) else "says"
    subject = "alternative" if isinstance(holder, syntax.Alternative) else "formula"
    english = english_beside(formula) if formula else ""
    return [Part(f"The {subject} {verb}: {english}")] if english else []


def _row(entry: Entry, label: str, row: syntax.TableRow) -> list[Part]:
    """The rule that a row of a table stands for."""
    if not (rule := entry[2].formulas.get(row.span)):
        return []
    english = english_beside(rule)
    return [Part(f"rule {written(label)}: {show(rule)}", is_code=True), Part(english and f"The row says: {english}")]


def _stated(entry: Entry, holder: Holder | syntax.Plan) -> list[Part]:
    """What to show for a label: the code that it labels, its English, its read-back, and a note on its kind."""
    parts = [Part(holder.span.of(entry[1].text), is_code=True), Part(holder.english.text if holder.english else "")]
    if isinstance(holder, syntax.Question) and holder.formula:
        parts[0] = Part(entry[1].text[: holder.formula.span.end], is_code=True)
    if isinstance(holder, syntax.Plan):
        return parts
    parts += _reading(entry, holder)
    for other in holder.alternatives if isinstance(holder, syntax.Premise | syntax.Question) else ():
        parts += _reading(entry, other)
    if isinstance(holder, syntax.Step) and holder.is_supposition:
        return [*parts, Part(_SUPPOSED)]
    if isinstance(holder, syntax.Premise) and holder.is_default:
        parts.append(Part(_DEFAULT))
    return [*parts, Part(_ASSUMED)] if isinstance(holder, syntax.Premise) and holder.keyword == "assume" else parts


def _about(checked: Checked, occurrence: Occurrence, results: Mapping[str, Result]) -> list[Part]:
    """What to show for a name, according to what it names."""
    entry, mention = occurrence
    name = mention.name
    match mention.namespace:
        case "variable" if mention.sort and mention.sort != UNKNOWN:
            return [Part(f"{name}: {mention.sort.name}", is_code=True)]
        case "symbol" if symbol := checked.declared.symbols.get(name):
            if symbol.kind == "member":
                return [Part(f"{name}: {symbol.result.name}", is_code=True), *_sort(checked, symbol.result.name)]
            return [
                Part(declaration_of(symbol), is_code=True),
                Part(symbol.gloss),
                *_closure(checked, symbol),
                *_defaults(checked, symbol),
            ]
        case "built-in":
            return [Part(USAGES[name].form, is_code=True), Part(USAGES[name].meaning)]
        case "sort":
            return _sort(checked, name)
        case "local":
            parts = (each for each in holders(entry[1].statement) if isinstance(each, syntax.Option | syntax.Step))
            return next((_stated(entry, each) for each in parts if each.label.text == name), [])
        case "label" if found := row_named(name, checked.labels):
            return _row(found[0], name, found[1])
        case "label" if name in checked.labels:
            block = checked.labels[name][1]
            if isinstance(statement := block.statement, syntax.Table):
                return [Part(block.text, is_code=True), *_exceptions(checked, name)]
            assert isinstance(statement, syntax.Premise | syntax.Question | syntax.Plan)
            answer = _answer(results[name]) if name in results else []
            return [*_stated(checked.labels[name], statement), *_exceptions(checked, name), *answer]
    return []


def _some(labels: Sequence[str]) -> str:
    """Lists the first few labels, and says how many more there are."""
    others = labels[_MAX_LABELS:]
    return (
        f"{', '.join(f'`{each}`' for each in labels[:_MAX_LABELS])} and {len(others):,} more"
        if others
        else listed(labels)
    )


def _closure(checked: Checked, symbol: Symbol) -> list[Part]:
    """For a closed predicate, a note that names the premises which conclude it."""
    if not checked.semantics.closes(symbol):
        return []
    about = [entry for entry in checked.entries if ("symbol", symbol.name) in entry[2].uses]
    labels = [
        premise.label
        for premise in checked.theory_of(about).premises
        if any(isinstance(rule.head, Apply) and rule.head.symbol == symbol for rule in premise.rules)
    ]
    return [Part(f"Closed: it holds only where a premise concludes it: {_some(labels) if labels else 'none does'}.")]


def _defaults(checked: Checked, symbol: Symbol) -> list[Part]:
    return [
        Part(f"By default: {show(formula)}")
        for _, block, result in checked.ledger.notable()
        if isinstance(block.statement, syntax.Premise) and block.statement.is_default
        for formula in list(result.formulas.values())[:1]
        if any(rule.subject and rule.subject.symbol == symbol for rule in rules_of(formula))
    ]


def _exceptions(checked: Checked, label: str) -> list[Part]:
    """A note that names the statements which override the one with this label, if any do."""
    is_cited = any(use.name.text == label for _, _, result in checked.entries for use in result.label_uses)
    if not is_cited:
        return []
    theory = checked.theory_of([e for e in checked.entries if e[2].label_uses or e is checked.labels.get(label)])
    statements = {premise.label: premise.table or premise.label for premise in theory.premises}
    labels = sorted(
        {
            statements[each]
            for own, stronger in theory.overriders.items()
            if statements.get(own) == label
            for each in stronger
        }
    )
    return [Part(f"It does not apply where it is overridden by {_some(labels)}.")] if labels else []


def _sort(checked: Checked, name: str) -> list[Part]:
    if not (origin := checked.declared.origins.get(("sort", name))):
        return [Part(f"sort {name}", is_code=True), Part(SORTS[name])] if name in SORTS else []
    block = checked.declarations[origin.statement][1]
    sort = block.statement
    assert isinstance(sort, syntax.SortDecl)
    meaning = "This sort is closed: it has just these members, all different."
    if sort.is_closed:
        meaning = _LIST
    elif not sort.members and checked.semantics.names_everyone:
        meaning = f"Under `{checked.semantics.name}`, it has just its declared constants, all different."
    elif not sort.members:
        meaning = "This sort is open: it has any number of individuals, and two names may denote the same one."
    return [Part(sort.span.of(block.text), is_code=True), Part(sort.english.text if sort.english else meaning)]


def _answer(result: Result) -> list[Part]:
    return [Part(f"Answer: {show_answer(result.answer)}"), Part("\n".join(explain(result)), is_code=True)]


def _matrix_cell(plan: syntax.Statement, at: int) -> Hover | None:
    if not isinstance(plan, syntax.Plan) or not plan.matrix:
        return None
    for earlier, row in zip(plan.steps, plan.matrix.rows, strict=False):
        for later, cell in zip(plan.steps, row.cells, strict=False):
            if cell.span.start <= at <= cell.span.end and isinstance(cell, syntax.Number) and cell.value in (0, 1):
                first, second = earlier.label.text, later.label.text
                meaning = f"{first} directly precedes {second}, so {second} may use what {first} shows."
                if not cell.value:
                    meaning = f"{first} does not directly precede {second}."
                return Hover(cell.span, [Part(f"Row {first}, column {second}: {meaning}")])
    return None
