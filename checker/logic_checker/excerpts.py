"""Checks one part of a large file, to say something about it long before the whole is checked."""

from collections.abc import Mapping, Sequence

from logic_checker.checker import Checked, check_statements
from logic_checker.diagnostics import Source
from logic_checker.gathering import Gathered
from logic_checker.includes import Loader
from logic_checker.ledger import Entry
from logic_checker.theory import Theory
from logic_grammar.document import parse_excerpt
from logic_grammar.text import Span


class NeedsWholeFileError(Exception):
    pass


class Excerpt(Checked):
    """Has the declarations and a few more statements, each checked as in the whole file. It has no diagnostics."""

    @property
    def labels(self) -> Mapping[str, Entry]:
        raise NeedsWholeFileError

    def theory_of(self, entries: Sequence[Entry]) -> Theory:
        raise NeedsWholeFileError


def check_excerpt(source: Source, loader: Loader, within: Span, previous: Excerpt | None = None) -> Excerpt:
    gathered = Gathered(source, loader, lambda each: parse_excerpt(each.text, within if each is source else None))
    return Excerpt(**vars(check_statements(source, gathered, previous)))
