"""`logic-check`, which is also `logic check`."""

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module

from logic_checker.diagnostics import counted
from logic_engine.evidence.reports import Report, Request
from logic_engine.operations.checking import check_all
from logic_engine.runtime.discovery import find_files
from logic_engine.runtime.errors import LogicError, UsageError
from logic_engine.runtime.files import UnreadableError, Workspace
from logic_engine.runtime.settings import FORMATS
from logic_engine.runtime.version import __version__
from logiclang.cli import inputs
from logiclang.cli.terminal import say, terminal_session
from logiclang.cli.watching import watch


def configure(parser: argparse.ArgumentParser) -> None:
    inputs.add_paths(parser)
    parser.add_argument("--format", choices=FORMATS, help="the form of the output (default: text)")
    parser.add_argument("--strict", action=argparse.BooleanOptionalAction, help="fail on warnings too")
    parser.add_argument(
        "--solve",
        action=argparse.BooleanOptionalAction,
        help="with --no-solve, check syntax, names and sorts, and answer no question",
    )
    parser.add_argument("--proofs", action=argparse.BooleanOptionalAction, help="include proofs in the JSON output")
    parser.add_argument(
        "--audit",
        action=argparse.BooleanOptionalAction,
        help="also look for rules that conflict, leave a case uncovered, never apply or add nothing",
    )
    parser.add_argument(
        "--cache",
        action=argparse.BooleanOptionalAction,
        help="with --no-cache, check a file again even if it has not changed",
    )
    parser.add_argument(
        "--fix", action="store_true", help="first correct, in place, the slips that have only one likely fix"
    )
    inputs.add_solver_flags(parser)
    parser.add_argument(
        "--shard",
        metavar="I/N",
        type=inputs.shard,
        default=slice(None),
        help="split the files into N parts, and check only part I",
    )
    parser.add_argument("--watch", action="store_true", help="check again whenever a file changes")
    parser.add_argument("--version", action="version", version=f"logiclang {__version__}")


def run(arguments: argparse.Namespace) -> int:
    if "-" in arguments.paths and (arguments.fix or arguments.watch):
        raise UsageError("--fix and --watch need files, not standard input.")
    if arguments.audit and arguments.solve is False:
        raise UsageError("--audit needs the solver, which --no-solve turns off.")
    if arguments.audit:
        arguments.solve = True
    if arguments.watch:
        find_files(arguments.paths)
        watch(partial(_requests, arguments), lambda requests: _check(requests, arguments)[1])
    return _check(_requests(arguments), arguments)[0]


def _requests(arguments: argparse.Namespace) -> list[Request]:
    files = find_files(arguments.paths)[arguments.shard]
    workspace = inputs.workspace_for(files)
    return [Request(file, settings, workspace) for file, settings in inputs.settings_by_file(files, arguments).items()]


def _check(requests: Sequence[Request], arguments: argparse.Namespace) -> tuple[int, list[Report]]:
    settings = inputs.settings_for(arguments.paths, arguments)
    all_fixed = not arguments.fix or all([_fix(each.path) for each in requests])  # noqa: C419 (a failure must not stop the rest)
    with terminal_session(settings.jobs) as session:
        coming = check_all(requests, session, settings.jobs)
        # Loaded now, while the worker is still starting.
        output = import_module(f"logiclang.cli.reports.{settings.format}")
        reports = list(coming)
    strict = {request.path for request in requests if request.settings.strict}
    unsolved = {request.path for request in requests if not request.settings.solve}
    failed = any(diagnostic.fails(report.path in strict) for report in reports for diagnostic in report.diagnostics)
    if settings.format == "text":
        output.show(reports, failed, unsolved)
    elif settings.format == "junit":
        print(output.render(reports, strict, unsolved))
    elif settings.format == "json":
        sys.stdout.writelines(output.pieces(reports))
    else:
        print(output.render(reports, strict))
    # These formats have no place to say so, and a setting may have turned solving off unnoticed.
    if unsolved and arguments.solve is None and settings.format not in ("text", "junit"):
        say(f"Solving is off for {counted(len(unsolved), 'file')}, so no question, `expect` or plan was tried there.")
    return int(failed or not all_fixed), reports


def _fix(file: str) -> bool:
    from logic_engine.operations.tidying import fix

    workspace = Workspace()
    try:
        source = workspace.source(file)
        fixed = fix(source, workspace.include)
        inputs.put_back(file, source, fixed.text)
    except UnreadableError:
        return True  # The check that follows reports it.
    except LogicError as error:
        say(f"logic-check: {error}")
        return False
    for title in fixed.titles:
        say(f"{file}: fixed: {title}")
    return True
