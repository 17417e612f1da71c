"""The `logic` command. Each subcommand is a module with `configure(parser)` and `run(arguments)`."""

import argparse
import sys
from contextlib import nullcontext
from importlib import import_module

from logic_engine.runtime.version import __version__
from logic_engine.runtime.worker import spare_process
from logiclang.cli.entry import run_command

_SUBCOMMANDS_BY_JOB = {
    "solve a problem": {
        "solve": "answer questions, in logic or in English, and say why",
        "translate": "turn English into formulas, and write them to a .logic file",
        "check": "find errors, and test each answer against its `expect` line",
        "fmt": "tidy the layout of .logic files",
    },
    "check an argument": {
        "grade": "check an argument that is written in English, step by step",
        "plan": "write the steps that lead to an answer (a plan), or draw them",
        "replan": "find and repair the faulty steps of a file's plans",
    },
    "work with a rule set (for its conflicts and gaps, see `logic check --audit`)": {
        "run": "answer queries for each row of a table of cases",
        "diff": "say whether two files mean the same, or mark a class against a key",
    },
    "work with a problem set": {
        "import": "convert benchmark records, Logic-LM programs or TPTP problems",
        "vary": "make variants of your problems, each with a verified answer",
        "export": "write problems as JSON records, or as input for other provers",
        "eval": "measure a model or a method on a benchmark",
    },
    "serve an agent": {
        "mcp": "run a Model Context Protocol server on standard input and output",
    },
}
# These nearly always need a worker, which loads while the command itself does.
_SOLVING = ("check", "solve", "translate", "grade", "plan", "replan", "diff", "vary")
_TO_START = """\
`logic COMMAND --help` lists a command's flags. To start, try:
  echo "Every whale swims. Wanda is a whale. Does Wanda swim?" | logic solve -"""


def _overview() -> str:
    groups = (
        "\n".join([f"{job}:", *(f"  {name:<11}{summary}" for name, summary in subcommands.items())])
        for job, subcommands in _SUBCOMMANDS_BY_JOB.items()
    )
    return "\n\n".join(groups)


def _run() -> int:
    parser = argparse.ArgumentParser(
        prog="logic",
        usage="logic [-h] [--version] COMMAND ...",
        description=_overview(),
        epilog=_TO_START,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"logiclang {__version__}")
    subparsers = parser.add_subparsers(prog="logic", required=True, metavar="COMMAND", help=argparse.SUPPRESS)
    for subcommands in _SUBCOMMANDS_BY_JOB.values():
        for name, summary in subcommands.items():
            subparser = subparsers.add_parser(name, description=f"{summary[0].upper()}{summary[1:]}.")
            # Only the one that is asked for is loaded: some take a second to import.
            if sys.argv[1:2] == [name]:
                module = import_module(f"logiclang.cli.{name}_command")
                module.configure(subparser)
                subparser.set_defaults(run=module.run, refuse=subparser.error)
    if not sys.argv[1:]:
        parser.exit(2, parser.format_help())
    arguments, unknown = parser.parse_known_args()
    if unknown:
        # So that the usage that is shown is the subcommand's.
        arguments.refuse(f"unrecognized arguments: {' '.join(unknown)}")
    status: int = arguments.run(arguments)
    return status


def main() -> None:
    is_solving = any(name in _SOLVING for name in sys.argv[1:2])
    with spare_process(preload="logic_engine.analysis.job") if is_solving else nullcontext():
        run_command("logic", _run)
