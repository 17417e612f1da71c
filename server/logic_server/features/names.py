"""The names in a file: which one is at the cursor, where it is declared, and where else it stands."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from logic_checker.checker import Checked, entry_at
from logic_checker.diagnostics import Place
from logic_checker.expressions import Mention
from logic_checker.includes import Loader, LoadError
from logic_checker.labels import row_named
from logic_checker.ledger import Entry
from logic_grammar import syntax
from logic_grammar.text import Span
from logic_server.features.context import Context


class Occurrence(NamedTuple):
    entry: Entry
    mention: Mention

    @property
    def place(self) -> Place:
        file, block, _ = self.entry
        return file.place(block, self.mention.span)

    @property
    def is_local(self) -> bool:
        return self.mention.namespace in ("variable", "local")


def mentions_in(checked: Checked, entry: Entry) -> Sequence[Mention]:
    """The names in a statement. In one that does not parse, they are told from the tokens."""
    _, block, result = entry
    if isinstance(block.statement, syntax.Broken):
        return list(Context(checked.declared).read(block.text))
    return result.mentions


def occurrence_at(checked: Checked, offset: int) -> Occurrence | None:
    if not (entry := entry_at(checked, offset)):
        return None
    at = offset - entry[1].start
    touching = [mention for mention in mentions_in(checked, entry) if mention.span.start <= at <= mention.span.end]
    return Occurrence(entry, max(touching, key=lambda mention: mention.span)) if touching else None


def definition_of(checked: Checked, occurrence: Occurrence) -> Place | None:
    (file, block, _), mention = occurrence
    if occurrence.is_local:
        (file, block, _), mention = _as_declared(checked, occurrence)
        return file.place(block, mention.binder) if mention.binder else None
    if mention.namespace == "label" and (found := row_named(mention.name, checked.labels)):
        (file, block, _), row = found
        return file.place(block, row.span)
    return checked.definition(mention.namespace, mention.name)


def _as_declared(checked: Checked, occurrence: Occurrence) -> Occurrence:
    """Where a plan names one of its query's own members, the `given` that declares it. Any other stays as it is."""
    (_, block, _), mention = occurrence
    if isinstance(block.statement, syntax.Plan) and mention.namespace == "variable" and not mention.binder:
        query = checked.labels[block.statement.query.text]
        declared = (each for each in query[2].mentions if each.name == mention.name and each.span == each.binder)
        return Occurrence(query, min(declared, key=lambda each: each.span not in _member_spans(query), default=mention))
    return occurrence


def _member_spans(entry: Entry) -> list[Span]:
    question = entry[1].statement
    return (
        [name.span for each in question.members for name in each.names] if isinstance(question, syntax.Question) else []
    )


def definition(checked: Checked, offset: int, loader: Loader) -> Place | None:
    """Where the name at the cursor is declared, or the start of the file that an `include` there names."""
    if occurrence := occurrence_at(checked, offset):
        return definition_of(checked, occurrence)
    block = checked.document.block_at(offset)
    if not block or not isinstance(block.statement, syntax.Include):
        return None
    try:
        return loader(checked.source.path, block.statement.path.text).place(Span(0, 0))
    except LoadError:
        return None


def occurrences_of(checked: Checked, occurrence: Occurrence) -> Iterator[Occurrence]:
    """Every occurrence of the same name, in a checked file and in what it takes from those that it includes."""
    occurrence = _as_declared(checked, occurrence) if occurrence.is_local else occurrence
    wanted, label = occurrence.mention, occurrence.entry[2].label
    # A question's own member can also be named in the plans for that question.
    for entry in checked.entries if wanted.binder in _member_spans(occurrence.entry) else ():
        if isinstance(plan := entry[1].statement, syntax.Plan) and plan.query == label:
            named = (each for each in entry[2].mentions if each[:2] == wanted[:2] and not each.binder)
            yield from (Occurrence(entry, each) for each in named)
    for entry in [occurrence.entry] if occurrence.is_local else checked.entries:
        for mention in mentions_in(checked, entry):
            if mention.name == wanted.name and (mention.namespace, mention.binder) == (wanted.namespace, wanted.binder):
                yield Occurrence(entry, mention)
