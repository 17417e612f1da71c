"""`logic eval`."""

import argparse
from pathlib import Path

from logic_checker.semantics import SEMANTICS
from logic_engine.operations.evaluating import (
    BACKUPS,
    DEFAULT_SETUP,
    DOWNLOADS,
    METHOD_NAMES,
    Evaluated,
    evaluate,
    load_cases,
    model_need,
    score,
    setup_for,
    stored_rows,
)
from logic_engine.runtime.errors import UsageError
from logic_engine.runtime.files import identity, write_text
from logic_engine.runtime.pages import require_place_for_page
from logiclang.cli import inputs, model_flags
from logiclang.cli.model_flags import count
from logiclang.cli.record_flags import add_record_flags, layout_for
from logiclang.cli.terminal import printable, printable_json, say, terminal_session

_ABLATIONS = {
    "matrix": "the plan is a list, with no precedence matrix",
    "structure": "skip the translation, so that the model works on the English, unchecked",
    "replan": "answer from the first run of the plan, with no revision",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    names = ", ".join(DOWNLOADS)
    add("data", nargs="*", metavar="FILE", help=f"JSON or CSV records, .logic files, or a set to download: {names}")
    add("--method", choices=METHOD_NAMES, default="default", help="how to answer (default: translate, then solve)")
    add(
        "--semantics",
        choices=tuple(SEMANTICS),
        help="how to read the records' premises (default: classical, unless a downloaded set has its own)",
    )
    model_flags.add_translator_flags(parser, default="auto for the default method, llm for the others")
    parser.set_defaults(translator=None, assumptions=None, rounds=None, samples=None)
    add_record_flags(parser)

    add = parser.add_argument_group("methods").add_argument
    add("--backup", choices=BACKUPS, help="logic-lm: what to answer with when the solver picks no option")
    add("--unchecked", action="store_const", const=True, help="aristotle, matrixcot: count wrong steps, but keep them")
    add(
        "--round-limit",
        metavar="N",
        type=count,
        help=f"aristotle: the most resolution steps in one search (default: {DEFAULT_SETUP.round_limit})",
    )
    for name, meaning in _ABLATIONS.items():
        add(f"--no-{name}", dest=name, action="store_const", const=False, help=f"matrixcot: {meaning}")

    add = parser.add_argument_group("the run").add_argument
    add(
        "--out",
        metavar="ROWS.jsonl",
        type=Path,
        help="write a row for each problem here; an unfinished run in this file is resumed",
    )
    add("--keep", metavar="DIR", type=Path, help="save each problem's .logic file in this folder")
    add("--limit", metavar="N", type=count, help="run only the first N problems of each set, or with --seed a random N")
    add("--seed", metavar="N", type=int, help="fix the random choices of --limit and --backup random")
    add(
        "--shard",
        metavar="I/N",
        type=inputs.shard,
        default=slice(None),
        help="split the problems into N parts, and run only part I",
    )
    add("--token-budget", metavar="N", type=count, help="make no more calls once the run has used N tokens")
    inputs.add_solver_flags(parser)

    add = parser.add_argument_group("the report").add_argument
    add("--format", choices=("text", "json"), default="text", help="the form of the report (default: text)")
    add("--html", metavar="FILE", type=Path, help="also write the report as a web page, with plots and each failure")
    add(
        "--compare",
        metavar="ROWS.jsonl",
        nargs="+",
        action="extend",
        default=[],
        help="add these earlier runs to the report",
    )
    model_flags.add_model_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    if not (arguments.data or arguments.compare):
        raise UsageError("Name a data set to run, or give --compare and rows to report on.")
    others = [*arguments.data, *arguments.compare, *filter(None, [arguments.out])]
    if arguments.html and identity(arguments.html) in map(identity, others):
        raise UsageError(f"--html would overwrite {arguments.html}, which holds data or rows.")
    if arguments.html:
        require_place_for_page(arguments.html)
    for path in filter(None, (arguments.out, arguments.html)):
        path.parent.mkdir(parents=True, exist_ok=True)
    earlier = stored_rows(arguments.compare)
    rows, is_complete, remarks = _evaluate(arguments) if arguments.data else Evaluated([], True, [])
    for remark in remarks:
        say(remark)
    scores = score([*earlier, *rows])
    if not scores.summaries and is_complete:
        raise UsageError("There is no problem to report on.")
    print(printable_json(scores.as_json(), indent=2) if arguments.format == "json" else printable(scores.as_text()))
    if arguments.html:
        settings = inputs.settings_for(arguments.data or arguments.compare, arguments)
        with terminal_session(settings.jobs) as session:
            write_text(arguments.html, scores.as_page(settings, session))
    return int(not is_complete)


def _evaluate(arguments: argparse.Namespace) -> Evaluated:
    setup = setup_for(arguments.method, vars(arguments))
    settings, prompts = inputs.settings_for(arguments.data, arguments), model_flags.prompts_for(arguments)
    layout = layout_for(arguments)
    cases = load_cases(arguments.data, arguments.semantics, arguments.limit, arguments.seed, layout, arguments.keep)
    cases = cases[arguments.shard]
    if (need := model_need(setup, cases)) == "required":
        model_flags.required_endpoint(arguments, f"--method {setup.method}, as it is set,")
    with terminal_session(settings.jobs, None if need == "none" else model_flags.endpoint_for(arguments)) as session:
        run = {name: getattr(arguments, name) for name in ("out", "keep", "seed", "token_budget")}
        return evaluate(cases, setup, settings, prompts, session, **run)
