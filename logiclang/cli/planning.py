"""What `logic plan` and `logic replan` share."""

import argparse
from collections.abc import Callable

from logic_checker.checker import check
from logic_engine.operations.planning import Planned, Planner
from logic_engine.runtime.discovery import STDIN, find_files
from logic_engine.runtime.errors import LogicError
from logiclang.cli import inputs, model_flags
from logiclang.cli.terminal import printable, say, say_usage, terminal_session

_MAX_ROUNDS = 10


def add_planner_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dry-run", action="store_true", help="say what would be done, and leave the file as it is")
    parser.add_argument(
        "--planner",
        choices=("builtin", "engine", "llm"),
        default="builtin",
        help="builtin (or engine) works offline, and llm asks the model (default: builtin)",
    )
    parser.add_argument(
        "--rounds",
        type=int,
        choices=range(_MAX_ROUNDS + 1),
        metavar="N",
        default=Planner.rounds,
        help=f"how often the model may be asked for edits (default: {Planner.rounds})",
    )
    inputs.add_timeout(parser, "search")
    inputs.add_jobs(parser)
    model_flags.add_model_flags(parser)


def run_on_files(
    arguments: argparse.Namespace, work: Callable[[Planner], Planned], *, only_prints: bool = False
) -> int:
    """One file's failure does not stop the others. With `only_prints`, the results are the whole output."""
    at_once = inputs.settings_for(arguments.paths, arguments).jobs
    endpoint = model_flags.required_endpoint(arguments, "--planner llm") if arguments.planner == "llm" else None
    files = find_files(arguments.paths)
    workspace, own_settings = inputs.workspace_for(files), inputs.settings_by_file(files, arguments)
    rewrites = not (only_prints or arguments.dry_run)
    has_failed = False
    prompts = model_flags.prompts_for(arguments) if endpoint else None
    with terminal_session(at_once, endpoint) as session:

        def do(file: str) -> Planned | LogicError:
            try:
                checked = check(workspace.source(file), workspace.include)
                planner = Planner(checked, own_settings[file].timeout, session, prompts, arguments.rounds)
            except LogicError as error:
                return error
            return work(planner)

        for file, done in zip(files, session.map("Planning", do, files, at_once), strict=True):
            has_failed |= not _finish(file, done, rewrites, with_heading=len(files) > 1 and not only_prints)
    say_usage(session)
    return int(has_failed)


def _finish(file: str, done: Planned | LogicError, rewrites: bool, with_heading: bool) -> bool:
    """Writes the file and reports on it. Returns whether all went well."""
    if isinstance(done, LogicError):
        say(f"{file}: {done}")
        return False
    try:
        if rewrites:
            inputs.put_back(file, done.source, done.text)
    except LogicError as error:
        say(str(error))
        return False
    for result in [f"{file}:", *done.shown] if done.shown and with_heading else done.shown:
        if rewrites and file == STDIN:
            say(result)
        else:
            print(printable(result), flush=True)
    for remark in done.remarks:
        say(f"{file}: {remark}")
    return not done.has_failed
