"""The flags that say how to read records, for `logic import` and `logic eval`."""

import argparse

from logic_engine.formats.records.keys import PARTS, Layout, layout_of


def add_record_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group(
        "records", "You need these only if the records have unusual keys or labels."
    ).add_argument
    add(
        "--map",
        metavar="KEY=PATH",
        type=_pair,
        action="append",
        default=[],
        help=f"where a record keeps a part ({', '.join(PARTS)}), as in question=questions.text",
    )
    add(
        "--labels",
        metavar="LABEL=MEANING,...",
        type=lambda text: list(map(_pair, text.split(","))),
        action="extend",
        default=[],
        help="the verdict or the option's letter that each label stands for, as in 0=false,1=true or 1=A,2=B",
    )


def layout_for(arguments: argparse.Namespace) -> Layout:
    return layout_of(arguments.map, arguments.labels)


def _pair(text: str) -> tuple[str, str]:
    """An argparse type."""
    left, sign, right = text.partition("=")
    if not sign:
        raise argparse.ArgumentTypeError(f"expected two things with `=` between them, found `{text}`")
    return left.strip(), right.strip()
