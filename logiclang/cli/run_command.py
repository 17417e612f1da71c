"""`logic run`."""

import argparse
from collections.abc import Iterable, Sequence
from contextlib import ExitStack

from logic_engine.evidence.case_tables import CaseResult
from logic_engine.evidence.reports import Request
from logic_engine.evidence.results import show_answer
from logic_engine.operations.case_reports import CaseTally, case_json, case_remarks, explanation_lines
from logic_engine.operations.cases import CaseRun, EnglishCasesError, Worksheet
from logic_engine.operations.session import Session
from logic_engine.runtime.discovery import STDIN
from logic_engine.runtime.errors import UsageError
from logic_engine.runtime.files import MAX_DATA_BYTES
from logic_engine.runtime.tables import csv_line
from logiclang.cli import inputs, model_flags
from logiclang.cli.reports.text import showing_file_errors
from logiclang.cli.terminal import printable, printable_json, say, say_usage, terminal_session

_MAX_ID_WIDTH = 24
# Rows are shown as they come, so the longest answer is not known.
_ANSWER_WIDTH = len("contradictory")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="a .logic file, or - for standard input")
    parser.add_argument(
        "--cases",
        metavar="TABLE",
        required=True,
        help="a CSV, .xlsx or JSON file with one case in each row, or - for standard input",
    )
    parser.add_argument("--sheet", metavar="NAME", help="the sheet to run, if the workbook has several")
    # Not the setting `format`, which is for diagnostics.
    parser.add_argument(
        "--format",
        dest="output",
        choices=("text", "csv", "json"),
        default="text",
        help="the form of the output (default: text)",
    )
    parser.add_argument(
        "--query", metavar="LABEL", action="append", default=[], help="answer only this query; may be repeated"
    )
    parser.add_argument(
        "--explain",
        metavar="ID",
        action="append",
        default=[],
        help="answer only this case, and show how each answer comes about; may be repeated",
    )
    parser.add_argument(
        "--ignore", metavar="COLUMN", action="append", default=[], help="skip this column; may be repeated"
    )
    parser.add_argument(
        "--strict",
        action="store_true",
        default=None,
        help="also fail on warnings, and on doubtful or contradictory answers",
    )
    parser.add_argument(
        "--save-cases", metavar="FILE", help="save what a model read from cases in English, as a .csv or .jsonl file"
    )
    inputs.add_solver_flags(parser)
    model_flags.add_model_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    file = inputs.one_file(arguments.path, "run")
    table = STDIN if arguments.cases == "-" else arguments.cases
    if file == table == STDIN:
        raise UsageError("Standard input can hold the file or the table, but not both.")
    if arguments.explain and arguments.output == "csv":
        raise UsageError("An explanation does not fit in CSV. Use `--explain` with `--format text` or `--format json`.")
    settings = inputs.settings_for([file], arguments)
    request = Request(file, settings, inputs.workspace_for([file]))
    piped = inputs.standard_bytes(MAX_DATA_BYTES) if table == STDIN else None
    content = piped if arguments.sheet is None else Worksheet(table if piped is None else piped, arguments.sheet)
    tally = CaseTally(settings.strict)
    with ExitStack() as sessions:
        try:
            with showing_file_errors():
                session = sessions.enter_context(terminal_session(settings.jobs))
                cases = CaseRun(request, table, session, arguments.query, arguments.ignore, content)
            if arguments.save_cases:
                raise UsageError(f"`--save-cases` is for cases in English, and {table} has no column `text`.")
        except EnglishCasesError:
            if not (endpoint := model_flags.endpoint_for(arguments)):
                raise
            session = sessions.enter_context(terminal_session(settings.jobs, endpoint))
            cases = _read_stories(request, table, session, arguments, content)
        results = tally.counting(cases.results(arguments.explain))
        if arguments.output == "json":
            head = {"version": 1, "path": file, "table": table, "queries": cases.labels, "notes": cases.notes}
            _print_json(head, results)
        elif arguments.output == "csv":
            _print_csv(table, cases.labels, results)
            for note in cases.notes:
                say(f"{table}: {note}")
        elif arguments.explain:
            _print_explanations(table, cases, results)
            for note in cases.notes:
                say(f"{table}: {note}")
        else:
            _print_text(table, cases, results)
            print("", *map(printable, cases.notes), tally, sep="\n")
    return int(tally.has_failed or (settings.strict and cases.has_warnings))


def _read_stories(
    request: Request, table: str, session: Session, arguments: argparse.Namespace, content: bytes | Worksheet | None
) -> CaseRun:
    from logic_engine.operations.stories import StoryRun, require_new_table

    if arguments.save_cases:
        require_new_table(arguments.save_cases)
    prompts = model_flags.prompts_for(arguments)
    cases = StoryRun(request, table, session, arguments.query, arguments.ignore, content, prompts=prompts)
    say_usage(session)
    if arguments.save_cases:
        say(cases.save(arguments.save_cases))
    return cases


def _print_text(table: str, cases: CaseRun, results: Iterable[CaseResult]) -> None:
    widths = [min(max(cases.id_width, 2), _MAX_ID_WIDTH), *(max(len(label), _ANSWER_WIDTH) for label in cases.labels)]

    def print_row(cells: Iterable[str]) -> None:
        print(
            printable(
                "  ".join(" ".join(cell.split()).ljust(n) for cell, n in zip(cells, widths, strict=False)).rstrip()
            )
        )

    print_row(["id", *cases.labels])
    for case in results:
        print_row([case.id, *(["not read"] if case.faults else map(cases.worded, case.answers))])
        for remark in (*(f"{table}: {fault}" for fault in case.faults), *case_remarks(case)):
            print(printable(f"    {remark}"))


def _print_explanations(table: str, cases: CaseRun, results: Iterable[CaseResult]) -> None:
    for case in results:
        remarks = (*(f"{table}: {fault}" for fault in case.faults), *case_remarks(case))
        lines = [f"Case {case.id}", *(f"  {remark}" for remark in remarks), *explanation_lines(case, cases.worded)]
        print(*map(printable, lines), "", sep="\n")


def _print_csv(table: str, labels: Sequence[str], results: Iterable[CaseResult]) -> None:
    print(csv_line(map(printable, ["id", *labels])))
    for case in results:
        if not case.faults:
            print(csv_line(map(printable, [case.id, *(show_answer(each.answer) for each in case.answers)])))
        for remark in (*case.faults, *(f"line {case.line}: {each}" for each in case_remarks(case))):
            say(f"{table}: {remark}")


def _print_json(head: dict[str, object], results: Iterable[CaseResult]) -> None:
    """One object, written a case at a time."""
    print(printable_json(head).removesuffix("}"), end=', "cases": [')
    for number, case in enumerate(results):
        print("," if number else "", printable_json(case_json(case)), sep="\n", end="")
    print("\n]}")
