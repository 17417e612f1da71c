"""Gathers a file's statements and those of the files that it includes, each file once."""

from collections.abc import Callable, Sequence
from pathlib import PurePath
from typing import NamedTuple

from logic_checker.diagnostics import Diagnostic, Place, Source
from logic_checker.includes import Loader, LoadError
from logic_grammar import syntax
from logic_grammar.document import Block, Document
from logic_grammar.limits import MAX_INCLUDE_DEPTH
from logic_grammar.text import Span

_PASSED_ON = (syntax.Premise, syntax.Table, syntax.SymbolDecl, syntax.SortDecl)


class File(NamedTuple):
    source: Source
    document: Document
    # The `include` in the checked file through which this one came; `None` for the checked file itself.
    via: Place | None

    def place(self, block: Block, span: Span) -> Place:
        return self.source.place(span.shifted(block.start))


class Gathered:
    """The statements of a file and of all that it includes, with the errors of the includes that failed."""

    def __init__(self, source: Source, loader: Loader, parse: Callable[[Source], Document]) -> None:
        self.files: dict[str, File] = {}
        # In reading order: an included file's statements stand where it is first included.
        self.blocks: list[Block] = []
        # The file of each block.
        self.homes: list[File] = []
        self.diagnostics: list[Diagnostic] = []
        self._loader = loader
        self._parse = parse
        self._read(source, None, [source.path])

    def _read(self, source: Source, via: Place | None, chain: list[str]) -> None:
        """Parses a file and adds its statements, following each include. `chain` has the paths that are being read."""
        document = self._parse(source)
        file = self.files[source.path] = File(source, document, via)
        done = 0
        for index in document.indexes_starting_with("include"):
            block = document.blocks[index]
            if isinstance(statement := block.statement, syntax.Include):
                self._take(file, document.blocks[done:index])
                self._follow(statement.path.text, file.place(block, statement.path.span), via, chain)
                done = index
        self._take(file, document.blocks[done:])

    def _take(self, file: File, blocks: Sequence[Block]) -> None:
        taken = [block for block in blocks if _is_passed_on(block.statement)] if file.via else blocks
        self.blocks += taken
        self.homes += [file] * len(taken)

    def _follow(self, path: str, place: Place, via: Place | None, chain: list[str]) -> None:
        try:
            included = self._loader(place.path, path)
            if included.path in chain:
                cycle = [PurePath(link).name for link in [*chain[chain.index(included.path) :], included.path]]
                raise LoadError("include-cycle", f"These files include each other: {' -> '.join(cycle)}.")
            if len(chain) > MAX_INCLUDE_DEPTH:
                raise LoadError("limit", f"Includes are nested more than {MAX_INCLUDE_DEPTH} deep, which is the limit.")
        except LoadError as error:
            self.diagnostics.append(Diagnostic(error.code, str(error), place))
            return
        if included.path not in self.files:
            self._read(included, via or place, [*chain, included.path])


def _is_passed_on(statement: syntax.Statement) -> bool:
    """Whether a file that includes this statement gets it. Questions, plans and the semantics stay behind."""
    if isinstance(statement, syntax.Broken):
        return statement.keyword not in ("query", "choice", "plan", "semantics")
    return isinstance(statement, _PASSED_ON)
