"""`logic import`."""

import argparse
from pathlib import Path

from logic_checker.diagnostics import counted
from logic_checker.semantics import SEMANTICS
from logic_engine.operations.converting import import_problems
from logic_engine.runtime.discovery import STDIN
from logic_engine.runtime.files import MAX_DATA_BYTES, read_data, write_files
from logiclang.cli.inputs import standard_input
from logiclang.cli.record_flags import add_record_flags, layout_for
from logiclang.cli.terminal import say, terminal_session


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="records in JSON or CSV, a Logic-LM program, a TPTP problem, or - for standard input",
    )
    parser.add_argument(
        "--out", metavar="DIR", type=Path, required=True, help="the folder in which to write ID.logic for each problem"
    )
    parser.add_argument(
        "--semantics",
        choices=tuple(SEMANTICS),
        help="how to read the premises (default: rules for Logic-LM's rule programs, otherwise classical)",
    )
    parser.add_argument("--force", action="store_true", help="replace files of the same names in DIR")
    add_record_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    file = STDIN if arguments.file == "-" else arguments.file
    text = standard_input(MAX_DATA_BYTES) if file == STDIN else read_data(file)
    with terminal_session() as session:
        texts, unfinished, remarks = import_problems(text, file, arguments.semantics, session, layout_for(arguments))
    write_files(arguments.out, texts, force=arguments.force)
    say(f"Wrote {counted(len(texts), 'file')} to {arguments.out}.")
    for remark in remarks:
        say(remark)
    if unfinished:
        where = f"{counted(len(unfinished), 'file')}, such as {unfinished[0]}"
        say(f"Text that could not be converted is kept in {where}. `logic-check` points at it.")
    return 0
