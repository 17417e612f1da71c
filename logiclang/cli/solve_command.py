"""`logic solve`."""

import argparse
import shutil
import sys
import textwrap
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from rich.text import Text

from logic_checker.diagnostics import counted
from logic_engine.evidence.reports import Request
from logic_engine.evidence.results import Result, show_answer
from logic_engine.evidence.traces import trace_lines
from logic_engine.operations.presenting import page_of, sentences_in_symbols
from logic_engine.operations.reporting import files_json
from logic_engine.operations.solving import Solved, solve
from logic_engine.operations.translating import Puzzle, is_prose, read_puzzle
from logic_engine.runtime.discovery import find_files
from logic_engine.runtime.errors import UsageError
from logic_engine.runtime.files import Workspace, identity, write_text
from logic_engine.runtime.pages import require_place_for_page
from logic_engine.wording.as_json import Json
from logic_engine.wording.explain import doubt_lines, explain_all, indented
from logiclang.cli import inputs, model_flags
from logiclang.cli.reports.text import diagnostics_text
from logiclang.cli.terminal import console, printable, printable_json, terminal_session

_COLOURS = {"false": "red", "unknown": "blue"} | dict.fromkeys(
    ("contradictory", "undecided", "none", "ambiguous", "several"), "yellow"
)
_LEAST_WIDTH = 20


def configure(parser: argparse.ArgumentParser) -> None:
    inputs.add_paths(parser, with_prose=True)
    parser.add_argument("--query", metavar="LABEL", help="show only this question's answer")
    parser.add_argument(
        "--format", choices=("text", "json"), default="text", help="the form of the output (default: text)"
    )
    parser.add_argument(
        "--html", metavar="FILE", help="also write a web page with the problem, its solution and the steps"
    )
    parser.add_argument("--trace", action="store_true", help="show the check of each step of each plan")
    parser.add_argument(
        "--clauses", action="store_true", help="show each premise and query in clause form, as resolution uses it"
    )
    inputs.add_solver_flags(parser)
    model_flags.add_translator_flags(parser)
    model_flags.add_model_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    settings = inputs.settings_for(arguments.paths, arguments)
    files = find_files(arguments.paths)
    given = inputs.workspace_for(files)
    if arguments.html:
        _check_page(arguments.html, files)
        given.filled_source(files[0])
    translated = _puzzles([file for file in files if is_prose(file, given)], given, arguments)
    buffers = {identity(file): puzzle.text for file, puzzle in translated.items()}
    workspace = Workspace({**given.buffers, **buffers})
    own = inputs.settings_by_file(files, arguments)
    requests = [Request(file, own[file], workspace) for file in files]
    with terminal_session(settings.jobs) as session:
        job = partial(solve, session=session, with_clauses=arguments.clauses, query=arguments.query)
        solved = list(session.map("Solving", job, requests, settings.jobs))
    has_error = any(diagnostic.fails(strict=False) for each in solved for diagnostic in each.report.diagnostics)
    if arguments.query and not (has_error or any(each.report.results for each in solved)):
        raise UsageError(f"There is no query or choice `{arguments.query}`.")
    if arguments.format == "json":
        print(printable_json(files_json(_json(each, translated.get(each.report.path)) for each in solved)))
    else:
        for each in solved:
            _print(each, translated.get(each.report.path), arguments.trace, with_heading=len(solved) > 1)
    if arguments.html:
        write_text(arguments.html, page_of(solved[0].report, solved[0].results))
    return int(has_error or any(puzzle.declined or puzzle.failure for puzzle in translated.values()))


def _check_page(page: str, files: list[str]) -> None:
    if len(files) != 1:
        raise UsageError(f"`--html` makes a page of one file, and {len(files)} were given.")
    require_place_for_page(page)


def _puzzles(files: list[str], workspace: Workspace, arguments: argparse.Namespace) -> dict[str, Puzzle]:
    """The flags that name a model count only if there is English to translate."""
    if not files:
        return {}
    own = inputs.settings_by_file(files, arguments)
    options, endpoint = model_flags.translation_for(arguments, own[files[0]])
    with terminal_session(1, endpoint) as session:
        return {file: read_puzzle(file, workspace, replace(options, settings=own[file]), session) for file in files}


def _json(solved: Solved, puzzle: Puzzle | None) -> Json:
    return solved.as_json() | ({"translation": puzzle.as_json()} if puzzle else {})


def _print(solved: Solved, puzzle: Puzzle | None, with_traces: bool, with_heading: bool) -> None:
    terminal = console()
    report, clauses, results = solved.report, solved.clauses, solved.results
    if with_heading:
        terminal.print(Text(printable(report.path), "bold underline"), end="\n\n")
    shown = [each for each in report.diagnostics if each.severity != "hint"]
    if puzzle:
        _print_lines(puzzle.lines())
        # Line numbers are those of the translation, and the declined sentences are already listed with their reasons.
        report = replace(report, path=f"{report.path} (translated)")
        shown = [each for each in shown if each.code != "untranslated"]
    if shown:
        terminal.print(diagnostics_text(replace(report, diagnostics=tuple(shown))))
    elif not results:
        terminal.print(
            "There is no question, ending in `?`.\n" if puzzle else "There is no query or choice to answer.\n"
        )
    for group in clauses or ():
        heading = f"{group.title}: {counted(len(group.clauses), 'clause')}"
        _print_lines([heading, *indented([*group.clauses, *group.notes])])
    sentences = {} if puzzle else sentences_in_symbols(report)
    explanations = explain_all(each for each in results if each.name not in sentences)
    for result in results:
        formula, *others = sentences.get(result.name, [""])
        terminal.print(_heading(result, formula))
        lines = [*(f"or else: {each}" for each in others), *doubt_lines(result)] if formula else next(explanations)
        _print_lines(indented(lines))
    for trace in report.traces if with_traces else ():
        _print_lines(trace_lines(trace))


def _print_lines(lines: Iterable[str]) -> None:
    if sys.stdout.isatty():
        lines = (part for line in lines for part in wrapped(line, shutil.get_terminal_size().columns))
    print(printable("".join(f"{line}\n" for line in lines)))


def wrapped(line: str, width: int) -> list[str]:
    """A sentence keeps its indent and its supposition's bars. Formulas and grids stay whole."""
    text = line.lstrip(" │")
    margin = line.removesuffix(text)
    if not text.endswith((".", ":", "”")) or width < len(margin) + _LEAST_WIDTH:
        return [line]
    return [margin + part for part in textwrap.wrap(text, width - len(margin), break_long_words=False)]


def _heading(result: Result, formula: str) -> Text:
    """The label and the answer, or for an exercise in symbolising its `formula`."""
    answer = formula or show_answer(result.answer)
    english = printable(f"  ::: {result.english}") if result.english else ""
    return Text.assemble(
        (printable(f"{result.name}: "), "bold"),
        (printable(answer), f"bold {_COLOURS.get(answer, 'green')}"),
        (f" ({result.validity})" if result.validity else "", "bold"),
        (english, "dim"),
    )
