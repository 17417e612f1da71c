"""`logic fmt`."""

import argparse

from logic_checker.diagnostics import counted
from logic_engine.runtime.discovery import STDIN, find_files
from logic_engine.runtime.errors import LogicError
from logic_grammar.document import parse
from logic_grammar.formatter import format_text
from logic_grammar.syntax import Broken
from logiclang.cli import inputs
from logiclang.cli.terminal import printable, say, terminal_session


def configure(parser: argparse.ArgumentParser) -> None:
    inputs.add_paths(parser)
    parser.add_argument(
        "--check", "--dry-run", action="store_true", help="change nothing; list the files that would change"
    )
    spelling = parser.add_mutually_exclusive_group()
    for name, example in (("ascii", "forall, and, ->"), ("unicode", "their logical symbols")):
        spelling.add_argument(
            f"--{name}", dest="spelling", action="store_const", const=name, help=f"write operators as {example}"
        )


def run(arguments: argparse.Namespace) -> int:
    files = find_files(arguments.paths)
    workspace = inputs.workspace_for(files)
    changed = failed = 0
    with terminal_session() as session:
        for file in session.counted("Formatting", files, len(files)):
            try:
                source = workspace.named_source(file)
                statements = parse(source.text).blocks
                broken = [block for block in statements if isinstance(block.statement, Broken)]
                # A file in which nothing parses is likelier a table or a note that was named by mistake.
                is_logic = not broken or len(broken) < len(statements)
                text = format_text(source.text, arguments.spelling) if is_logic else source.text
                if not arguments.check:
                    inputs.put_back(file, source, text)
                elif text != source.text:
                    print(printable(file))
                changed += text != source.text
                if broken:
                    line, count = source.place(broken[0].span).start.line, counted(len(broken), "statement")
                    left = f"{count} could not be parsed or formatted" if is_logic else "nothing in it could be parsed"
                    raise LogicError(f"{file}:{line}: {left}. `logic-check` says why.")
            except LogicError as error:
                say(f"logic: {error}")
                failed += 1
    if files != [STDIN]:
        say(f"{'Would reformat' if arguments.check else 'Reformatted'} {changed} of {counted(len(files), 'file')}.")
    return int(bool(failed or (arguments.check and changed)))
