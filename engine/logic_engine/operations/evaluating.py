"""Evaluate: put a method to data sets, keep a row for each problem, and report on rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import count
from pathlib import Path
from typing import Any, Literal, NamedTuple

from logic_checker.diagnostics import counted, listed
from logic_engine.evaluation.datasets import cases_at, cases_of_records, dataset_names
from logic_engine.evaluation.downloads import PINNED
from logic_engine.evaluation.inspecting import needs_reason, reasons
from logic_engine.evaluation.methods.table import METHODS
from logic_engine.evaluation.methods.trial import Setup
from logic_engine.evaluation.page import render_page
from logic_engine.evaluation.problems import LabelledProblem, selected, with_expectation
from logic_engine.evaluation.rows import EvaluationRow, append_row, read_rows, resumable_rows, write_rows
from logic_engine.evaluation.runs import TRANSIENT, NamedChat, Run
from logic_engine.evaluation.summary import Summary, report_json, summarize
from logic_engine.formats.file_names import file_name
from logic_engine.formats.records.keys import Layout
from logic_engine.llm.prompts import Prompts
from logic_engine.operations.session import Session
from logic_engine.runtime.errors import UsageError
from logic_engine.runtime.files import holds_other_text, write_text
from logic_engine.runtime.settings import Settings
from logic_engine.translation.options import Options
from logic_engine.wording.as_json import Json

Key = tuple[str, str]
METHOD_NAMES = tuple(METHODS)
DOWNLOADS = tuple(each.name for each in PINNED)
BACKUPS = ("none", "random", "cot")
DEFAULT_SETUP = Setup()
_MAX_CONTEXT = 400
_MAX_EVIDENCE_LINES = 20


class Evaluated(NamedTuple):
    rows: list[EvaluationRow]
    # Whether each problem got a fair try. If not, the remarks say why.
    is_complete: bool
    remarks: list[str]


def setup_for(method: str, stated: Mapping[str, Any]) -> Setup:
    """Makes a method's `Setup`, and raises `UsageError` for a setting that the method does not take.

    `stated` is keyed by `Setup`'s fields. `None` means not given, and other keys are passed over.
    """
    given = {each.name: value for each in fields(Setup) if (value := stated.get(each.name)) is not None}
    for name in given.keys() - {"method", *METHODS[method].settings}:
        flag = f"--{'no-' * (given[name] is False)}{name.replace('_', '-')}"
        users = listed((other for other, each in METHODS.items() if name in each.settings), "or")
        raise UsageError(f"{flag} is for --method {users}, not `{method}`.")
    # The papers that `--unchecked` follows take the first translation.
    rounds = 0 if given.get("unchecked") else Setup.rounds
    return replace(Setup(method=method, translator=METHODS[method].translator, rounds=rounds), **given)


def load_cases(
    sources: Sequence[str],
    semantics: str | None = None,
    limit: int | None = None,
    seed: int | None = None,
    layout: Layout | None = None,
    keep: Path | None = None,
) -> list[LabelledProblem]:
    """Loads the problems of the data sets: the first `limit` of each, or with a `seed` a sample.

    Files in the folder `keep` are left out, since an earlier run wrote them.
    """
    sources = list(dict.fromkeys(sources))
    found = (
        cases_at(source, name, semantics, layout, keep)
        for source, name in zip(sources, dataset_names(sources), strict=True)
    )
    return [case for cases in found for case in selected(cases, limit, seed)]


def cases_in(
    text: str, name: str, semantics: str | None, limit: int | None, seed: int | None, layout: Layout
) -> list[LabelledProblem]:
    """Like `load_cases`, for records that are in no file."""
    return selected(cases_of_records(text, name, name, semantics, layout), limit, seed)


def model_need(setup: Setup, cases: Sequence[LabelledProblem]) -> Literal["none", "optional", "required"]:
    has_programs = all(case.fault or case.problem.holds_formulas for case in cases)
    if setup.method == "default" and (setup.translator == "builtin" or has_programs):
        return "none"
    if (setup.method, setup.translator, setup.samples) == ("default", "auto", 1):
        return "optional"
    return "optional" if setup.method == "logic-lm" and has_programs and setup.backup != "cot" else "required"


def evaluate(
    chosen: Sequence[LabelledProblem],
    setup: Setup,
    settings: Settings,
    prompts: Prompts,
    session: Session,
    *,
    out: Path | None = None,
    keep: Path | None = None,
    seed: int | None = None,
    token_budget: int | None = None,
    model_name: str = "",
) -> Evaluated:
    """Runs a method on the `chosen` problems, and returns a row for each.

    `out` gets each row as it comes, and a run that is there is resumed. `keep` gets each problem's file. `model_name`
    is for a model that has no endpoint to name it.
    """
    settings = replace(settings, solve=True, proofs=False, audit=False)
    options = Options(setup.translator, prompts, settings, setup.rounds, setup.samples, setup.assumptions)
    cases = {case.key: case for case in chosen}
    files = _kept_files(keep, cases)
    function = NamedChat(model_name, session.chat) if session.chat and not session.client else None
    run = Run(setup, options, session.workers, session.client, seed, function=function)
    rows = {key: _kept(row, files.get(key), is_new=False) for key, row in _resumed(out, run, cases, session).items()}
    if token_budget:
        run.budget = token_budget - sum(row.prompt_tokens + row.completion_tokens for row in rows.values())
    for row in session.counted("Evaluating", run.rows(chosen, set(rows)), len(cases.keys() - rows.keys())):
        rows[row.key] = _kept(row, files.get(row.key), is_new=True)
        if out:
            append_row(out, rows[row.key])
    session.workers.raise_if_cancelled()
    own = [rows[key] for key in cases if key in rows]
    if out:
        write_rows(out, [*(row for key, row in rows.items() if key not in cases), *own])
    remarks = []
    again = "The same command goes on from here" if out else "With --out, a run can be resumed"
    if failed := [row for row in own if row.failure in TRANSIENT]:
        remarks.append(
            f"{counted(len(failed), 'problem')} got no fair try. {failed[0].id}: {failed[0].log[-1]}\n{again}."
        )
    if len(own) < len(cases):
        remarks.append(
            f"Stopped after {len(own):,} of {counted(len(cases), 'problem')}: {run.stopped} The report covers those."
        )
    return Evaluated(own, len(own) == len(cases) and not failed, remarks)


@dataclass(frozen=True)
class Scores:
    """A summary for each data set and run among some rows."""

    summaries: Sequence[Summary]

    def as_json(self) -> Json:
        return report_json(self.summaries)

    def as_text(self) -> str:
        return "\n\n".join(map(_text, self.summaries))

    def as_page(self, settings: Settings, session: Session) -> str:
        """The report as HTML. Failed problems are solved again, to show why."""
        rows = [row for summary in self.summaries for row in summary.rows if needs_reason(row)]
        found = session.counted("Explaining failures", reasons(rows, settings, session.workers), len(rows))
        return render_page(self.summaries, {row.line: reason for row, reason in zip(rows, found, strict=True)})


def stored_rows(paths: Sequence[str]) -> list[EvaluationRow]:
    return [row for path in paths for row in read_rows(path)]


def score(rows: Sequence[EvaluationRow]) -> Scores:
    return Scores(summarize(rows))


def _is_of(row: EvaluationRow, case: LabelledProblem) -> bool:
    """Whether a stored row is for this very problem, with the same label."""
    # The digest covers formulas read back as English, whose wording may improve while the file stays the same.
    is_same_file = bool(case.problem.text) and row.logic == with_expectation(case.problem.text, case)
    return row.label == case.label and (is_same_file or row.digest == case.problem.digest)


def _resumed(
    out: Path | None, run: Run, cases: Mapping[Key, LabelledProblem], session: Session
) -> dict[Key, EvaluationRow]:
    """The rows that an earlier run left in `out`. Those to be tried again are dropped, from the file too."""
    if not out:
        return {}
    rows = {row.key: row for row in resumable_rows(out, run.description)}
    for key in [key for key in cases if key in rows]:
        if not _is_of(rows[key], cases[key]):
            raise UsageError(
                f"{out}: `{key[1]}` was another problem then, or had another semantics. Give another --out."
            )
        if rows[key].failure in TRANSIENT:
            del rows[key]
    if done := len(rows.keys() & cases.keys()):
        session.tell(f"Resuming {out}: {done:,} of {counted(len(cases), 'problem')} done.")
    write_rows(out, rows.values())
    return rows


def _kept_files(folder: Path | None, cases: Mapping[Key, LabelledProblem]) -> dict[Key, Path]:
    """The path in `folder` for each problem's file. With several data sets, each has a subfolder."""
    if not folder:
        return {}
    taken: set[str] = set()
    names = {name: file_name(name, taken).removesuffix(".logic") for name in dict.fromkeys(key[0] for key in cases)}
    used: dict[str, set[str]] = {name: set() for name in names}
    return {
        (dataset, id_): folder.absolute() / (names[dataset] if len(names) > 1 else "") / file_name(id_, used[dataset])
        for dataset, id_ in cases
    }


def _kept(row: EvaluationRow, file: Path | None, *, is_new: bool) -> EvaluationRow:
    """Writes the row's file, but never over one that differs, since the user may have been working on that.

    A new row then gets a numbered name beside it, and a row that was there before keeps the file that it had.
    """
    if not (file and row.logic):
        return row
    names = (file.with_stem(f"{file.stem}.{number}") if number > 1 else file for number in count(1))
    if is_new:
        file = next(name for name in names if not holds_other_text(name, row.logic))
    elif row.file and Path(row.file).parent == file.parent:
        file = Path(row.file)
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True)
        write_text(file, row.logic)
    return replace(row, file=file.as_posix())


def _text(summary: Summary) -> str:
    figures = {name: value for name, value in summary.figures().items() if value not in ("–", "0", "0 / 0")}
    figures["failures"] = ", ".join(f"{kind} {number:,}" for kind, number in summary.failures.items()) or "none"
    for depth, share in summary.by_depth.items():
        figures["no forward proof" if depth is None else f"proof depth {depth}"] = str(share)
    lines = [f"  {name:25}{value}" for name, value in figures.items()]
    if "untranslated" in summary.failures:
        lines.append("To see what was not translated and why, read the row's `log`, or keep the files with --keep DIR.")
    return "\n".join([f"{summary.dataset}: {summary.name}", *lines, *_labels_to_look_at(summary.disputing)])


def _labels_to_look_at(rows: Sequence[EvaluationRow]) -> Iterator[str]:
    if rows:
        yield f"\n  {counted(len(rows), 'label')} to look at, where the solver gives another answer with no warning:"
    for row in rows:
        # Where the options are verdicts, a letter alone would say nothing.
        option = next((line for line in row.question.splitlines() if line.startswith(f"{row.label}) ")), row.label)
        context = row.context[:_MAX_CONTEXT] + "…" * (len(row.context) > _MAX_CONTEXT)
        yield f"\n  {row.id}: the label is `{option}`, and the answer is `{row.verdict}`."
        yield from (f"    {line}" for line in [*context.splitlines(), row.question.partition("\n")[0]])
        yield from (f"    {line}" for line in row.evidence[1 : _MAX_EVIDENCE_LINES + 1])
        if row.evidence[_MAX_EVIDENCE_LINES + 1 :]:
            yield "    … --html and --format json have the rest."
