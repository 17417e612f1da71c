"""`logic translate`."""

import argparse
import difflib
import os
import re
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from logic_checker.diagnostics import Source, counted
from logic_engine.operations.translating import Tally, TranslatedFile, translate_file
from logic_engine.runtime.discovery import STDIN, find_files
from logic_engine.runtime.errors import LogicError
from logic_engine.runtime.files import write_text
from logiclang.cli import inputs, model_flags
from logiclang.cli.terminal import printable, say, say_usage, terminal_session

_TITLES = {
    "declined": "not translated",
    "note": "note",
    "disputed": "the model disputes this",
    "differs": "second opinion",
    "unreviewed": "not reviewed",
}


def configure(parser: argparse.ArgumentParser) -> None:
    inputs.add_paths(parser, with_prose=True)
    parser.add_argument("--diff", "--dry-run", action="store_true", help="show the changes instead of making them")
    parser.add_argument(
        "--review",
        action="store_true",
        help="afterwards, have the model check each formula against its sentence and answer each question itself",
    )
    model_flags.add_translator_flags(parser)
    inputs.add_solver_flags(parser)
    model_flags.add_model_flags(parser)


def run(arguments: argparse.Namespace) -> int:
    settings = inputs.settings_for(arguments.paths, arguments)
    options, endpoint = model_flags.translation_for(arguments, settings, review=arguments.review)
    files = find_files(arguments.paths)
    own, workspace = inputs.settings_by_file(files, arguments), inputs.workspace_for(files)
    tally, has_failed = Tally(), False
    with _saving(is_dry_run=arguments.diff) as saver, terminal_session(settings.jobs, endpoint) as session:

        def do(file: str) -> TranslatedFile | str:
            try:
                chosen = replace(options, settings=own[file])
                done = translate_file(file, workspace, chosen, session, tells_stages=len(files) == 1, keep=saver.keep)
                saver.finish(done)
            except LogicError as error:
                return str(error) if str(error).startswith(file) else f"{file}: {error}"
            return done

        # A thread more than there are workers keeps them busy while files are read and written.
        threads = max(settings.jobs + 1, endpoint.concurrency if endpoint else 0)
        for done in session.map("Translating", do, files, threads):
            if isinstance(done, TranslatedFile):
                tally.add(done.result)
                _show(done, is_dry_run=arguments.diff)
            for failure in _failures(done, is_dry_run=arguments.diff):
                say(failure)
                has_failed = True
    total = tally.counts
    left = f"; {total['declined']:,} left as English" if total["declined"] else ""
    say(f"{'Would translate' if arguments.diff else 'Translated'} {counted(total['translated'], 'sentence')}{left}.")
    if arguments.review:
        say(tally.review)
    say_usage(session)
    return int(has_failed or tally.has_doubts)


@dataclass
class _Saver:
    """Writes each file after every reply of the model, so that a run which is stopped has lost nothing."""

    is_dry_run: bool
    # The text of each file that is written in part.
    unfinished: dict[str, str] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def keep(self, so_far: TranslatedFile) -> None:
        if not self.is_dry_run and so_far.path != STDIN:
            self._write(so_far)
            self.unfinished[so_far.path] = so_far.result.text

    def finish(self, done: TranslatedFile) -> None:
        if not self.is_dry_run:
            self._write(done)
            self.unfinished.pop(done.path, None)

    def _write(self, done: TranslatedFile) -> None:
        if (kept := self.unfinished.get(done.path)) is not None:
            inputs.put_back(done.path, Source(done.source.path, kept), done.result.text)
        elif done.is_prose:
            # It was not there at the start, but `a.txt` and `a.md` both lead to it, and a model may take minutes.
            with self.lock:
                if os.path.lexists(done.path):
                    raise LogicError(f"{done.path} has been made meanwhile, so this translation was not written.")
                write_text(done.path, done.result.text)
        else:
            inputs.put_back(done.path, done.source, done.result.text)


@contextmanager
def _saving(is_dry_run: bool) -> Iterator[_Saver]:
    saver = _Saver(is_dry_run)
    try:
        yield saver
    except KeyboardInterrupt:
        for path in list(saver.unfinished):
            say(f"{path} has what was translated so far. Translate that file to go on.")
        raise


def _show(done: TranslatedFile, is_dry_run: bool) -> None:
    if is_dry_run:
        diff = _diff(done.path, "" if done.is_prose else done.source.text, done.result.text)
        sys.stdout.write(printable(diff.replace("\r\n", "\n")) if sys.stdout.isatty() else diff)
    elif done.is_prose:
        say(f"Wrote {done.path}.")
    for finding in done.result.findings:
        line = finding.old_line if is_dry_run and not done.is_prose else finding.line
        say(f"{done.path}:{line}: {_TITLES[finding.kind]}: {finding.message}")


def _failures(done: TranslatedFile | str, is_dry_run: bool) -> Iterator[str]:
    if isinstance(done, str):
        yield done
        return
    if done.result.failure:
        yield f"{done.path}: {done.result.failure}"
    if line := done.unparsed_line(as_given=is_dry_run and not done.is_prose):
        yield f"{done.path}:{line}: this does not parse. A sentence to translate starts with `:::`."


def _diff(file: str, before: str, after: str) -> str:
    old, new = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (before, after))
    lines = difflib.unified_diff(old, new, file, file)
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
