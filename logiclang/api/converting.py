"""Import and export."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from logiclang.api.running import naming_first_error, open_session, require_one_of, require_semantics, workspace_with

if TYPE_CHECKING:
    from logic_engine.formats.records.keys import Layout

# As `--map` and `--labels`. A part may have several paths.
Paths: TypeAlias = Mapping[str, str | Sequence[str]]
Labels: TypeAlias = Mapping[Any, str]


@dataclass(frozen=True)
class Imported:
    """`texts` has each problem under a name for its file. Those in `unfinished` hold text that was not converted."""

    texts: dict[str, str]
    unfinished: tuple[str, ...]
    remarks: tuple[str, ...]


@dataclass(frozen=True)
class Exported:
    """`notes` say what was left out or changed."""

    text: str
    notes: tuple[str, ...]


def import_text(
    text: str,
    *,
    semantics: str | None = None,
    map: Paths | None = None,
    labels: Labels | None = None,
    path: str | os.PathLike[str] = "<text>",
) -> Imported:
    """Records, a Logic-LM program or a TPTP problem as `.logic` texts. Writes nothing."""
    from logic_engine.operations.converting import import_problems

    require_semantics(semantics)
    with open_session() as session:
        done = import_problems(
            text.removeprefix("\ufeff"), os.fspath(path), semantics, session, engine_layout(map, labels)
        )
    return Imported(done.texts, tuple(done.unfinished), tuple(done.remarks))


def import_file(
    path: str | os.PathLike[str],
    *,
    semantics: str | None = None,
    map: Paths | None = None,
    labels: Labels | None = None,
) -> Imported:
    """Like `import_text`, for the text of a file."""
    from logic_engine.runtime.files import read_data

    return import_text(read_data(os.fspath(path)), semantics=semantics, map=map, labels=labels, path=path)


def import_records(
    records: Iterable[Mapping[str, Any]],
    *,
    semantics: str | None = None,
    map: Paths | None = None,
    labels: Labels | None = None,
) -> Imported:
    """Like `import_text`, for records that are loaded already."""
    return import_text(records_text(records), semantics=semantics, map=map, labels=labels, path="<records>")


def export_text(
    text: str,
    to: Literal["tptp", "smtlib"],
    *,
    query: str | None = None,
    negate: bool = False,
    path: str | os.PathLike[str] = "<text>",
) -> Exported:
    """A `.logic` text for other provers. With no `query`: all of them for SMT-LIB, the first for TPTP."""
    from logic_engine.operations.converting import LANGUAGES, export

    require_one_of("to", to, LANGUAGES)
    if negate and to != "tptp":
        raise ValueError("negate goes with to='tptp'; SMT-LIB asks both ways already")
    with naming_first_error():
        done = export(os.fspath(path), workspace_with(path, text)[1], to, query, negate=negate)
    return Exported(done.text, tuple(done.notes))


def engine_layout(paths: Paths | None, labels: Labels | None) -> "Layout":
    from logic_engine.formats.records.keys import layout_of

    listed = {part: [each] if isinstance(each, str) else each for part, each in (paths or {}).items()}
    pairs = ((part, path) for part, each in listed.items() for path in each)
    return layout_of(pairs, ((str(label), str(meaning)) for label, meaning in (labels or {}).items()))


def records_text(records: Iterable[Mapping[str, Any]]) -> str:
    """As JSON Lines, so that they are read as a file's would be. NumPy's values become Python's."""
    import json

    def plain(value: Any) -> object:
        return dict(value) if isinstance(value, Mapping) else value.tolist() if hasattr(value, "tolist") else str(value)

    return "\n".join(json.dumps(record, default=plain) for record in records)
