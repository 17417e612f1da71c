"""`logic vary`."""

import argparse
from collections import Counter
from pathlib import Path

from logic_checker.diagnostics import counted, listed
from logic_engine.evidence.results import show_answer
from logic_engine.operations.varying import CHANGES, MAX_COUNT, outside, vary
from logic_engine.runtime.errors import UsageError
from logic_engine.runtime.files import write_files
from logiclang.cli import inputs
from logiclang.cli.terminal import say, terminal_session

_MAX_ANSWERS_SHOWN = 8


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", metavar="PATH", help="a .logic file, a folder of them, or - for standard input")
    add(
        "--out",
        metavar="DIR",
        type=Path,
        required=True,
        help="the folder in which to write a .logic file for each variant",
    )
    add("--count", metavar="N", type=_count, default=10, help="how many variants to make in all (default: 10)")
    add("--seed", metavar="N", type=int, default=0, help="the same seed gives the same files (default: 0)")
    add("--query", metavar="LABEL", help="vary only this question")
    add(
        "--changes",
        metavar="LIST",
        type=_changes,
        default=CHANGES,
        help=f"the changes to make, from {','.join(CHANGES)} (default: all)",
    )
    add("--force", action="store_true", help="replace files of the same names in DIR")
    inputs.add_solver_flags(parser)


def _count(text: str) -> int:
    if text.isdecimal() and 1 <= int(text) <= MAX_COUNT:
        return int(text)
    raise argparse.ArgumentTypeError(f"expected a whole number from 1 to {MAX_COUNT}, found `{text}`")


def _changes(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    if stranger := [name for name in names if name not in CHANGES]:
        raise argparse.ArgumentTypeError(f"expected {listed(CHANGES, 'or')}, found `{stranger[0]}`")
    return names


def run(arguments: argparse.Namespace) -> int:
    root, out = arguments.path, arguments.out
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out}: --out takes a folder, and this is a file.")
    requests, jobs = outside(out, inputs.requests_at(root, arguments)), inputs.settings_for([root], arguments).jobs
    asked = {name: getattr(arguments, name) for name in ("count", "seed", "query", "changes")}
    with terminal_session(jobs) as session:
        variants, refusals = vary(root, requests, session, jobs, **asked)
    write_files(out, {each.name: each.text for each in variants}, force=arguments.force)
    for line in refusals:
        say(line)
    say(f"Wrote {counted(len(variants), 'file')} to {out}.")
    if others := len({file.name for file in out.glob("*.logic")} - {each.name for each in variants}):
        say(f"It also holds {counted(others, 'other .logic file')}, which this run did not make.")
    if answers := Counter(sorted(show_answer(each.answer) for each in variants)).most_common():
        shown = [f"{answer} ({times:,})" for answer, times in answers[:_MAX_ANSWERS_SHOWN]]
        shown += [f"and {len(answers) - len(shown):,} more"] * (len(answers) > len(shown))
        say(f"Answers: {', '.join(shown)}.")
    return int(bool(refusals))
