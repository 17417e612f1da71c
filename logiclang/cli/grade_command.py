"""`logic grade`."""

import argparse
import os
import re

from logic_engine.evidence.grades import grade_json, grade_lines
from logic_engine.operations.grading import grade_file
from logic_engine.runtime.discovery import STDIN
from logic_engine.runtime.errors import LogicError, UsageError
from logic_engine.translation.options import Options
from logiclang.cli import inputs, model_flags
from logiclang.cli.terminal import printable, printable_json, say, say_usage, terminal_session

# One line with an extension, or with a slash and no full stop; or one bare word.
_PATH = re.compile(r"[^\n]*\.[A-Za-z]\w{0,7}|[^\n]*[/\\][^\n]*[^\n.!?]|\S*[^\s.!?]")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="FILE", help="the .logic file with the problem, or - for standard input")
    parser.add_argument(
        "--reasoning",
        metavar="TEXT",
        required=True,
        help="the argument itself, a file that holds it, or - for standard input",
    )
    parser.add_argument("--query", metavar="LABEL", help="the question that the argument answers, if FILE has several")
    parser.add_argument(
        "--format", choices=("text", "json"), default="text", help="the form of the output (default: text)"
    )
    parser.add_argument("--write", action="store_true", help="add the argument to FILE, as a plan")
    inputs.add_timeout(parser, "search")
    model_flags.add_model_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    path, given = (STDIN if each == "-" else each for each in (arguments.path, arguments.reasoning))
    if path == STDIN and (given == STDIN or arguments.write):
        raise UsageError(
            "With FILE on standard input, --reasoning cannot be there too, and there is nothing to --write."
        )
    reasoning, endpoint = _reasoning(given), model_flags.endpoint_for(arguments)
    settings = inputs.settings_by_file([path], arguments)[path]
    options = Options(prompts=model_flags.prompts_for(arguments), settings=settings)
    with terminal_session(model=endpoint) as session:
        grade, source, text = grade_file(
            path, inputs.workspace_for([path]), reasoning, arguments.query, options, session
        )
    if arguments.format == "json":
        print(printable_json({"version": 1, "path": path, **grade_json(grade)}, indent=2))
    else:
        print(printable("\n".join(grade_lines(grade))))
    if arguments.write:
        inputs.put_back(path, source, text)
        is_added = text != source.text
        say(f"{path}: " + (f"added the plan `{grade.trace.plan}`." if is_added else "there is no step to write."))
    say_usage(session)
    return int(grade.first_fault is not None)


def _reasoning(given: str) -> str:
    """What looks like a path is never graded as words, so a misspelt one is an error."""
    if given == STDIN or os.path.lexists(given) or _PATH.fullmatch(given):
        try:
            return inputs.workspace_for([given]).named_source(given).text
        except LogicError as error:
            # Status 1 would say that the argument has a fault.
            raise UsageError(str(error)) from None
    return given
