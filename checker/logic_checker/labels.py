"""The labels of premises, queries, choices and plans, which share one name space across included files."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count

from logic_checker.diagnostics import Diagnostic, Finding, Place, Related, unknown_name
from logic_checker.ledger import Entry, Ledger
from logic_checker.statements import LabelUse
from logic_checker.tables import labelled_rows, table_and_row
from logic_grammar import syntax

_KINDS = {
    "fact": "premise",
    "rule": "premise",
    "assume": "premise",
    "default": "premise",
    "table": "premise",
    "query": "query",
    "choice": "choice",
    "plan": "plan",
}


def label_faults(ledger: Ledger, users: Sequence[Entry]) -> Iterator[Diagnostic]:
    """Errors for labels that are taken twice, and for those that `users` cite but are missing or of the wrong kind."""
    for entry in ledger.entries if ledger.repeats_a_label() else ():
        if (label := entry[2].label) and (first := ledger.labelled[label.text]) is not entry:
            message = f"The label `{label.text}` is already taken."
            related = (Related(label_place(first), "It is first used here."),)
            yield Diagnostic("duplicate-name", message, label_place(entry), "Rename one.", related=related)
    tables = [block.statement for _, block in ledger.besides_premises if isinstance(block.statement, syntax.Table)]
    for row in (row for table in tables for row in labelled_rows(table) if row in ledger.labelled):
        message = f"The label `{row}` is already taken by a row of that table."
        yield Diagnostic("duplicate-name", message, label_place(ledger.labelled[row]), "Rename it.")
    broken = {
        name.text for _, block, _ in (ledger.notable() if users else ()) for name in _broken_labels(block.statement)
    }
    for file, block, checked in users:
        for use in checked.label_uses:
            if use.name.text not in broken:
                yield from (
                    fault.placed(file.source, block.start) for fault in _faults(use, block.statement, ledger.labelled)
                )


def free_label(letter: str, taken: Container[str]) -> str:
    """The first of `f1`, `f2` and so on that is not taken."""
    return next(label for number in count(1) if (label := f"{letter}{number}") not in taken)


def label_place(entry: Entry) -> Place:
    file, block, checked = entry
    return file.place(block, (checked.label or block.statement).span)


def row_named(label: str, labels: Mapping[str, Entry]) -> tuple[Entry, syntax.TableRow] | None:
    """The table and the row that a label such as `postage row 2` names, if there is such a row."""
    table, _ = table_and_row(label) or ("", 0)
    if (entry := labels.get(table)) and isinstance(statement := entry[1].statement, syntax.Table):
        return (entry, row) if (row := labelled_rows(statement).get(label)) else None
    return None


def _broken_labels(statement: syntax.Statement) -> tuple[syntax.Name, ...]:
    return statement.names if isinstance(statement, syntax.Broken) and statement.keyword in _KINDS else ()


def _kind(entry: Entry) -> str:
    statement = entry[1].statement
    if isinstance(statement, syntax.Table):
        return "premise"
    return _KINDS[statement.keyword] if isinstance(statement, syntax.Premise | syntax.Question) else "plan"


def _faults(use: LabelUse, user: syntax.Statement, labels: Mapping[str, Entry]) -> Iterator[Finding]:
    name, wanted = use.name, ("query", "choice") if use.wanted == "query" else (use.wanted,)
    if use.wanted == "premise" and row_named(name.text, labels):
        return
    if name.text not in labels:
        candidates = [label for label, entry in labels.items() if _kind(entry) in wanted]
        hint = f"The file has these: {', '.join(candidates)}." if 0 < len(candidates) <= 12 else ""
        finding = unknown_name(use.wanted, name.text, name.span, candidates, hint)
        if isinstance(user, syntax.Plan) and any(step.label == name for step in user.steps):
            finding = replace(finding, hint="It is a step: steps go after `after`, premises after `by`.", meant="")
        yield finding
    elif (kind := _kind(labels[name.text])) not in wanted:
        yield Finding("sort-mismatch", f"Expected a {use.wanted}, but `{name.text}` is a {kind}.", name.span)
