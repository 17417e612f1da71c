"""Writes src/records.ts from the Python records of a result. A test fails when that file is stale."""

from dataclasses import KW_ONLY, MISSING, fields
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from logic_engine.wording.as_json import SPARSE, ReportedResult, SituationJson

TARGET = Path(__file__).parent / "src" / "records.ts"
_PLAIN = {str: "string", int: "number", bool: "boolean", NoneType: "null", SituationJson: "unknown"}


def typescript() -> str:
    records: list[type] = [ReportedResult]

    def written(kind: Any) -> str:
        origin, args = get_origin(kind), get_args(kind)
        if origin is Literal:
            return " | ".join(f'"{each}"' for each in args)
        if origin in (Union, UnionType):
            return " | ".join(map(written, args))
        if origin is tuple:
            return f"({item})[]" if "|" in (item := written(args[0])) else f"{item}[]"
        if origin is dict:
            return f"Record<string, {written(args[1])}>"
        if kind in _PLAIN:
            return _PLAIN[kind]
        if kind not in records:
            records.append(kind)
        return kind.__name__.removeprefix("Reported")

    parts = ["// Made by make_records.py from the Python records. Run `make docs` to make it again.\n"]
    # The list grows as the fields name further records.
    for record in records:
        optional = {each.name for each in fields(record) if each.default is not MISSING} if record in SPARSE else ()
        lines = (
            f"  {name}{'?' * (name in optional)}: {written(kind)};\n"
            for name, kind in get_type_hints(record).items()
            if kind is not KW_ONLY
        )
        parts.append(f"export interface {written(record)} {{\n{''.join(lines)}}}\n")
    return "\n".join(parts)


if __name__ == "__main__":
    TARGET.write_text(typescript(), encoding="utf-8")
