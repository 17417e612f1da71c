"""`logic diff`: compares two versions of a file, or with `--by-label` marks a class against a key."""

import argparse

from logic_engine.evidence.reports import Request
from logic_engine.operations.comparing import compare, comparison_text
from logic_engine.runtime.discovery import find_files
from logic_engine.runtime.errors import UsageError
from logiclang.cli import inputs
from logiclang.cli.reports.text import showing_file_errors
from logiclang.cli.terminal import printable, printable_json, say, terminal_session


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="the old .logic file or the key, or - for standard input")
    parser.add_argument(
        "new", metavar="NEW", nargs="+", help="the new version, or with --by-label the students' files and folders"
    )
    parser.add_argument(
        "--by-label", action="store_true", help="mark each formula against the one with the same label in OLD"
    )
    parser.add_argument(
        "--format",
        dest="output",
        choices=("text", "json", "csv"),
        default="text",
        help="the form of the output (default: text)",
    )
    inputs.add_timeout(parser, "search")


def run(arguments: argparse.Namespace) -> int:
    if arguments.old == "-" and "-" in arguments.new:
        raise UsageError("Only one version can come from standard input.")
    return _mark(arguments) if arguments.by_label else _compare(arguments)


def _mark(arguments: argparse.Namespace) -> int:
    from logic_engine.operations.marking import mark
    from logic_engine.operations.marking_reports import marking_csv, marking_json, marking_text

    key = inputs.one_file(arguments.old, "use as the key")
    files = find_files(arguments.new)
    request = Request(key, inputs.settings_by_file([key], arguments)[key], inputs.workspace_for([key, *files]))
    with showing_file_errors(), terminal_session() as session:
        marking = mark(request, arguments.new, session)
    if arguments.output == "json":
        print(printable_json(marking_json(marking), indent=2))
    else:
        print(printable("\n".join((marking_csv if arguments.output == "csv" else marking_text)(marking))))
    for remark in marking.remarks if arguments.output == "csv" else ():
        say(remark)
    return int(any(row.judgement.mark != "right" for row in marking.rows))


def _compare(arguments: argparse.Namespace) -> int:
    if arguments.new[1:] or arguments.output == "csv":
        raise UsageError("Several files to compare, and `--format csv`, need `--by-label`.")
    files = [inputs.one_file(path, "compare") for path in (arguments.old, *arguments.new)]
    settings, workspace = inputs.settings_by_file(files, arguments), inputs.workspace_for(files)
    old, new = (Request(file, settings[file], workspace) for file in files)
    with showing_file_errors(), terminal_session() as session:
        comparison = compare(old, new, session)
    if arguments.output == "json":
        print(printable_json(comparison.as_json(), indent=2))
    else:
        print(printable(comparison_text(comparison)))
    return int(comparison.verdict != "same")
