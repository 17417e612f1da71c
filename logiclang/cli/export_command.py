"""`logic export`."""

import argparse
import sys

from logic_checker.diagnostics import counted
from logic_engine.operations.converting import LANGUAGES, export
from logic_engine.runtime.errors import UsageError
from logiclang.cli import inputs
from logiclang.cli.reports.text import showing_file_errors
from logiclang.cli.terminal import printable_json, say, terminal_session


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="a .logic file, - for standard input, or for jsonl a folder")
    parser.add_argument(
        "--to",
        "--format",
        choices=(*LANGUAGES, "jsonl"),
        required=True,
        help="jsonl writes a record for each question; tptp and smtlib are for other provers",
    )
    parser.add_argument(
        "--query", metavar="LABEL", help="export only this question (default: every question, or for tptp the first)"
    )
    parser.add_argument("--negate", action="store_true", help="for tptp: make the query's opposite the conjecture")
    parser.add_argument(
        "--unverified",
        action="store_true",
        help="for jsonl: also write the questions that are undecided, fail their expect or have a warning",
    )
    inputs.add_solver_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.negate and arguments.to != "tptp":
        raise UsageError("--negate goes with `--to tptp`; SMT-LIB and records answer both ways already.")
    if arguments.to == "jsonl":
        return _publish(arguments)
    if stray := next((name for name in ("unverified", "timeout", "engine", "jobs") if getattr(arguments, name)), None):
        raise UsageError(f"--{stray} goes with `--to jsonl`; nothing is solved for other provers.")
    file = inputs.one_file(arguments.path, "export")
    with showing_file_errors():
        exported = export(file, inputs.workspace_for([file]), arguments.to, arguments.query, negate=arguments.negate)
    for note in exported.notes:
        say(f"{file}: {note}")
    sys.stdout.write(exported.text)
    return 0


def _publish(arguments: argparse.Namespace) -> int:
    # It loads the translator, which the other formats need not wait for.
    from logic_engine.operations.publishing import nothing_asked, publish

    root, query = arguments.path, arguments.query
    requests, jobs = inputs.requests_at(root, arguments), inputs.settings_for([root], arguments).jobs
    written, refused = 0, list[str]()
    with terminal_session(jobs) as session:
        for records, refusals in publish(root, requests, session, jobs, query=query, unverified=arguments.unverified):
            sys.stdout.writelines(f"{printable_json(record)}\n" for record in records)
            written += len(records)
            refused += refusals
    if not (written or refused):
        raise nothing_asked(root, query)
    for line in refused:
        say(line)
    if refused:
        hint = "" if arguments.unverified else " `--unverified` writes a question that is in doubt too."
        say(f"Wrote {counted(written, 'record')}, and left out {len(refused):,}.{hint}")
    return int(bool(refused))
