"""The JSON Lines file that holds a row for each problem. `docs/reference/evaluation.md` gives the keys."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from pathlib import Path
from types import UnionType
from typing import Any, get_origin

from logic_engine.runtime.errors import LogicError, UsageError
from logic_engine.runtime.files import read_data, write_text

# A change in what a key means needs a new number. A new key with a default does not.
FORMAT_VERSION = 1
_OPENING = '{"version": '


@dataclass(frozen=True, kw_only=True)
class EvaluationRow:
    """It holds no time or date, so a run that is repeated or resumed gives equal rows."""

    version: int = FORMAT_VERSION
    dataset: str
    id: str
    answer: str | None = None
    label: str | None = None
    verdict: str | None = None
    # `right`, `wrong`, `no answer` or `unlabelled`.
    outcome: str
    ran: bool = False
    checked: bool = False
    backup: bool = False
    warnings: list[str] = field(default_factory=list)
    failure: str | None = None
    depth: int | None = None
    visited: int | None = None
    model_steps: int = 0
    wrong_steps: int = 0
    # `sound`, `faulty`, `incomplete` or `ungraded`, for a method that has the model write its argument out.
    argument: str | None = None
    first_fault: int | None = None
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    context: str = ""
    question: str = ""
    logic: str = ""
    file: str | None = None
    log: list[str] = field(default_factory=list)
    # The solver's proof or countermodel, for a row that disputes its label.
    evidence: list[str] = field(default_factory=list)
    digest: str = ""
    run: dict[str, Any]

    @property
    def key(self) -> tuple[str, str]:
        return self.dataset, self.id

    @property
    def is_silently_wrong(self) -> bool:
        return self.outcome == "wrong" and not self.warnings and not self.backup

    @property
    def disputes_label(self) -> bool:
        """Whether the solver, with no warning, gives another answer than the label. The label may then be wrong."""
        return self.outcome in ("wrong", "no answer") and self.checked and not self.warnings

    @property
    def line(self) -> str:
        # In ASCII, a line that a kill cut short is still UTF-8, and no reader splits it at U+2028.
        return json.dumps(vars(self)) + "\n"


def read_rows(path: str | Path) -> list[EvaluationRow]:
    """A last line that a kill cut short is passed over. Of two rows for one problem of a run, the later counts."""
    lines = read_data(path).split("\n")
    rows = {}
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                row = _row(json.loads(line))
                rows[row.key, row.digest, json.dumps(row.run, sort_keys=True)] = row
        except (ValueError, RecursionError) as error:
            is_torn = number == len(lines) and _OPENING.startswith(line[: len(_OPENING)])
            if not (is_torn and isinstance(error, json.JSONDecodeError)):
                cause = "it is not JSON" if isinstance(error, json.JSONDecodeError) else error
                raise UsageError(f"{path}:{number}: this is not a row of `logic eval`: {cause}.") from None
    return list(rows.values())


def _row(data: object) -> EvaluationRow:
    if not isinstance(data, dict) or not {"version", "dataset", "id", "outcome", "run"} <= data.keys():
        raise ValueError("it lacks `version`, `dataset`, `id`, `outcome` or `run`")
    if data["version"] != FORMAT_VERSION:
        raise ValueError(f"its format is version {data['version']}, and this release reads {FORMAT_VERSION}")
    known = {each.name: each.type for each in fields(EvaluationRow) if each.name in data}
    for name, kind in known.items():
        wanted: Any = kind if isinstance(kind, UnionType) else get_origin(kind) or kind
        if not isinstance(data[name], wanted) or (wanted is list and not all(isinstance(x, str) for x in data[name])):
            raise ValueError(f"`{name}` has the wrong type")
    return EvaluationRow(**{name: data[name] for name in known})


def write_rows(path: Path, rows: Iterable[EvaluationRow]) -> None:
    write_text(path, "".join(row.line for row in rows))


def append_row(path: Path, row: EvaluationRow) -> None:
    try:
        with path.open("ab") as file:
            file.write(row.line.encode())
    except OSError as error:
        raise LogicError(f"{path}: a row cannot be written: {error.strerror}. The same command resumes.") from None


def resumable_rows(path: Path, run: dict[str, Any]) -> list[EvaluationRow]:
    """The rows that are there already. They must be of the same run, or the figures would mix two."""
    rows = read_rows(path) if path.exists() else []
    for row in rows:
        ours, theirs = _flat(run), _flat(row.run)
        if name := next((name for name in ours | theirs if ours.get(name) != theirs.get(name)), None):
            raise UsageError(
                f"{path} holds another run: its `{name}` is {json.dumps(theirs.get(name))}, "
                f"not {json.dumps(ours.get(name))}. Give another --out, or delete the file."
            )
    return rows


def _flat(run: dict[str, Any]) -> dict[str, Any]:
    nested = {
        f"{key}.{name}": value for key, part in run.items() if isinstance(part, dict) for name, value in part.items()
    }
    return {key: value for key, value in run.items() if not isinstance(value, dict)} | nested
