"""Keeps `include` lines leading to the same files when files or folders are renamed or moved."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from logic_checker.diagnostics import Source
from logic_engine.runtime.files import identity, leads_to_another_share, relative_path
from logic_grammar import syntax
from logic_grammar.document import parse
from logic_grammar.text import Edit, Span

# From where each file or folder is to where it will be.
Moves = Mapping[Path, Path]


def located(path: str | Path) -> Path:
    """The path with links resolved, but for its last part: to move a link is not to move what it leads to."""
    return Path(identity(Path(path).parent), Path(path).name)


def _moved(path: Path, moves: Moves) -> Path | None:
    """Where `path` will be after the moves, or `None` if it stays."""
    return next((new / path.relative_to(old) for old, new in moves.items() if path.is_relative_to(old)), None)


def include_edits(source: Source, moves: Moves) -> Iterator[Edit]:
    """The edits, made before the moves, that keep each `include` of `source` leading to the same file.

    One that leads nowhere is left as it is, since the move may be what mends it.
    """
    here = Path(source.path)
    folder = (_moved(here, moves) or here).parent
    for block in parse(source.text).blocks if "include" in source.text else ():
        if not isinstance(block.statement, syntax.Include):
            continue
        path = block.statement.path
        old = Path(os.path.normpath(here.parent / path.text))
        if leads_to_another_share(old, here) or not os.path.lexists(old):
            continue
        new = _moved(old, moves) or _moved(located(old), moves) or old
        if Path(os.path.normpath(folder / path.text)) != new:
            within_quotes = Span(path.span.start + 1, path.span.end - 1).shifted(block.start)
            written = new if Path(path.text).is_absolute() else Path(relative_path(new, folder))
            yield Edit(within_quotes, written.as_posix())
