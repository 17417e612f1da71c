"""Puts checked statements together as a theory."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import PurePath
from typing import TypeVar

from logic_checker.declarations import Declared, Namespace
from logic_checker.diagnostics import Diagnostic, Place
from logic_checker.expansion import expansion, too_many_cases
from logic_checker.formulas import AGGREGATES, Bind, Expr, Op, Symbol, children, unrolled, with_children
from logic_checker.ledger import Entry
from logic_checker.plans import predecessors
from logic_checker.premises import OtherReading, Premise
from logic_checker.semantics import Semantics
from logic_checker.tables import labelled_rows
from logic_checker.theory import Choice, Option, Question, Signature, Theory, TypedPlan, TypedStep, asked_by
from logic_grammar import syntax

_Definition = Callable[[Namespace, str], Place | None]
# The labels of the rows of each table, by its own label.
_Rows = Mapping[str, Sequence[str]]
T = TypeVar("T")


def assemble(
    semantics: Semantics,
    declared: Declared,
    entries: Sequence[Entry],
    is_silenced: Callable[[str, Place], bool],
    definition: _Definition,
) -> Theory:
    """Builds the `Theory` of checked statements, leaving out the formulas that have errors.

    `is_silenced` says whether a code is ignored at a place, and `definition` finds where a name is declared.
    """
    signature = declared.signature
    if semantics.closes_everything:
        entries = [_with_counts_written_out(entry, signature) for entry in entries]
    premises, questions, plans, untranslated = [], [], [], []
    labels = {checked.label.text for _, _, checked in entries if checked.label}
    paths = {file.source.path for file, _, _ in entries if file.via}
    tables = (statement for _, block, _ in entries if isinstance(statement := block.statement, syntax.Table))
    rows = {table.label.text: tuple(labelled_rows(table)) for table in tables}
    for entry in entries:
        match statement := entry[1].statement:
            case syntax.Premise() if (formula := statement.formula) and formula.span in entry[2].formulas:
                name = statement.label.text if statement.label else _made_label(entry, paths, labels)
                premises.append(_premise(entry, name, formula, statement, rows))
            case syntax.Premise(formula=None):
                place = entry[0].place(entry[1], statement.span)
                if not any(is_silenced("untranslated", each) for each in (place, entry[0].via) if each):
                    untranslated.append(place)
            case syntax.Table():
                premises += _table(entry, statement, rows)
            case syntax.Question():
                questions.append(_question(entry, statement, declared, rows))
            case syntax.Plan():
                plans.append(_plan(entry, statement, rows))
    symbols = signature.symbols.values()
    is_all = semantics.closes_everything
    closed = _placed({each: each for each in symbols if semantics.closes(each)}, definition)
    # Each sort stands at the first symbol that makes its constants differ.
    sorts = {sort: each for each in reversed(closed) for sort in each.params}
    sorts |= {each.result: each for each in reversed(list(symbols)) if is_all and each.kind == "const"}
    named = _placed({sort: symbol for sort, symbol in sorts.items() if sort.is_open}, definition)
    named |= {sort: at for sort in signature.extensible_sorts if (at := definition("sort", sort.name))}
    parts = tuple(premises), tuple(questions), tuple(plans), tuple(untranslated)
    return Theory(semantics, signature, *parts, closed, named)


def _placed(symbols: Mapping[T, Symbol], definition: _Definition) -> dict[T, Place]:
    """Replaces each symbol with the place of its declaration, and drops the keys of those that have none."""
    return {key: place for key, symbol in symbols.items() if (place := definition("symbol", symbol.name))}


def counts_too_large(entry: Entry, signature: Signature) -> Iterator[Diagnostic]:
    """Errors for the formulas that have too many cases to write out, when each open sort holds just its constants."""
    file, block, checked = entry
    for span, formula in checked.formulas.items():
        cases = expansion(formula, size=lambda sort: sort.size or len(signature.constants(sort)))
        yield from (finding.placed(file.source, block.start) for finding in too_many_cases(cases, span))


def lists_too_long(entries: Sequence[Entry], declared: Declared) -> Iterator[Diagnostic]:
    """The formulas that have too many cases to write out for the question that adds the most members."""
    longest = max(declared.members, key=lambda label: len(declared.members[label]))
    sizes = Counter(symbol.result for symbol in declared.within(longest).symbols.values() if symbol.kind == "const")
    for file, block, checked in entries:
        is_another = isinstance(block.statement, syntax.Question) and block.statement.label.text != longest
        for span, formula in () if is_another else checked.formulas.items():
            cases = expansion(formula, size=lambda sort: sizes[sort] if sort.is_extensible else sort.size)
            for finding in too_many_cases(cases, span) if cases > expansion(formula) else ():
                yield replace(finding, hint=f"Give `{longest}` fewer members.").placed(file.source, block.start)


def _with_counts_written_out(entry: Entry, signature: Signature) -> Entry:
    """The entry with each `count`, `sum` or other aggregate over an open sort unrolled over that sort's constants.

    Those are known only once the whole file is. An entry with too many cases comes back as it is.
    """

    def written_out(expr: Expr) -> Expr:
        inner = with_children(expr, [written_out(child) for child in children(expr)])
        if not (isinstance(expr, Bind) and isinstance(inner, Bind) and expr.op in AGGREGATES):
            return inner
        sorts = [variable.sort for variable in expr.variables]
        if not any(sort.is_open for sort in sorts) or any(sort.is_extensible for sort in sorts):
            return inner
        whole = unrolled(inner, signature.individuals)
        return replace(whole, source=expr) if isinstance(whole, Op) else whole

    file, block, checked = entry
    if not checked.has_cases or any(counts_too_large(entry, signature)):
        return entry
    return file, block, checked._replace(formulas={span: written_out(each) for span, each in checked.formulas.items()})


def _made_label(entry: Entry, included: set[str], taken: set[str]) -> str:
    """A label for a premise that has none, such as `line 7`, or `rules.logic:7` in an included file.

    It has as much of the path as tells the file from the others in `included`, and is not one of `taken`.
    """
    file, block, _ = entry
    line = file.source.lines.position(block.start).line
    label = f"line {line}"
    if file.via:
        parts = PurePath(file.source.path).parts
        others = [PurePath(path).parts for path in included - {file.source.path}]
        depth = next(n for n in count(1) if all(other[-n:] != parts[-n:] for other in others))
        label = f"{PurePath(*parts[-depth:]).as_posix()}:{line}"
    if isinstance(block.statement, syntax.Premise) and block.statement.is_default:
        label = f"default at {label}"
    while label in taken:
        label += "'"
    return label


def _typed(entry: Entry, expr: syntax.Expr | None) -> Expr | None:
    return entry[2].formulas.get(expr.span) if expr else None


def _premises_named(labels: Iterable[syntax.Name], rows: _Rows) -> tuple[str, ...]:
    """The labels of the premises that `labels` cite, where the label of a table stands for those of all its rows."""
    return tuple(dict.fromkeys(each for label in labels for each in rows.get(label.text, [label.text])))


def _table(entry: Entry, table: syntax.Table, rows: _Rows) -> Iterator[Premise]:
    file, block, checked = entry
    overrides = _premises_named(table.overrides, rows)
    name, heading = table.label.text, file.place(block, table.label.span)
    for label, row in labelled_rows(table).items():
        if formula := checked.formulas.get(row.span):
            place = file.place(block, row.span)
            yield Premise(label, formula, row.english_text, place, overrides=overrides, table=name, table_place=heading)


def _premise(entry: Entry, label: str, expr: syntax.Expr, node: syntax.Premise | syntax.Given, rows: _Rows) -> Premise:
    file, block, checked = entry
    stated = label, checked.formulas[expr.span], node.english_text, file.place(block, expr.span)
    if isinstance(node, syntax.Given):
        return Premise(*stated, is_labelled=False)
    overrides = _premises_named(node.overrides, rows) if node.overrides else ()
    alternatives = _alternatives(entry, node) if node.alternatives else ()
    return Premise(*stated, bool(node.label), node.keyword == "assume", alternatives, overrides, node.is_default)


def _alternatives(entry: Entry, statement: syntax.Premise | syntax.Question) -> tuple[OtherReading, ...]:
    file, block, _ = entry
    return tuple(
        OtherReading(formula, each.english_text, file.place(block, each.formula.span))
        for each in statement.alternatives
        if (formula := _typed(entry, each.formula))
    )


def _question(entry: Entry, question: syntax.Question, declared: Declared, rows: _Rows) -> Question:
    file, block, checked = entry
    givens = (
        _premise(entry, f"given {number}" if len(question.givens) > 1 else "given", given.formula, given, rows)
        for number, given in enumerate(question.givens, 1)
        if given.formula.span in checked.formulas
    )
    options = (
        Option(
            option.label.text, _typed(entry, option.formula), option.english_text, file.place(block, option.label.span)
        )
        for option in question.options
    )
    return Question(
        question.label.text,
        Choice(tuple(options)) if question.keyword == "choice" else asked_by(_typed(entry, question.formula)),
        tuple(givens),
        frozenset(_premises_named((label for without in question.withouts for label in without.labels), rows)),
        question.english_text,
        file.place(block, question.label.span),
        checked.expected,
        file.place(block, question.expect.answer.span) if question.expect else None,
        _alternatives(entry, question),
        tuple(declared.members.get(question.label.text, {}).values()),
    )


def _plan(entry: Entry, plan: syntax.Plan, rows: _Rows) -> TypedPlan:
    file, block, _ = entry
    before = predecessors(plan)
    suppositions = {step.label.text for step in plan.steps if step.is_supposition}
    steps = (
        TypedStep(
            step.label.text,
            _typed(entry, step.formula),
            _premises_named(step.cites, rows),
            tuple(before[step.label.text]),
            step.english_text,
            file.place(block, step.label.span),
            tuple(dict.fromkeys(label.text for label in step.discharges if label.text in suppositions)),
            step.is_supposition,
        )
        for step in plan.steps
    )
    return TypedPlan(plan.label.text, plan.query.text, tuple(steps), file.place(block, plan.label.span))
