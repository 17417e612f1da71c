"""`logic plan`."""

import argparse

from logic_engine.operations.planning import DRAWINGS, Planned, Planner
from logiclang.cli import inputs
from logiclang.cli.planning import add_planner_flags, run_on_files


def configure(parser: argparse.ArgumentParser) -> None:
    inputs.add_paths(parser)
    parser.add_argument(
        "--query", metavar="LABEL", help="write a plan for this query only (default: each query that has no plan)"
    )
    parser.add_argument("--matrix", action="store_true", help="write the dependencies as a matrix, not with `after`")
    parser.add_argument(
        "--format",
        dest="drawing",
        choices=tuple(DRAWINGS),
        help="print a graph of each query's plans, and leave the file as it is",
    )
    add_planner_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    def work(planner: Planner) -> Planned:
        if arguments.drawing:
            return planner.draw(arguments.drawing, arguments.query, as_matrix=arguments.matrix)
        return planner.write_all(arguments.query, as_matrix=arguments.matrix)

    return run_on_files(arguments, work, only_prints=bool(arguments.drawing))
