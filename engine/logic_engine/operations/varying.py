"""Vary: different problems from authored ones, each checked by the solver.

Every choice comes from the seed and from answers, never from a proof or a countermodel, which may differ between runs.
A search that meets its time limit fails the whole job, since with more time other files might have been made.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress, islice
from pathlib import Path, PurePosixPath
from random import Random
from typing import NamedTuple

from logic_checker.diagnostics import counted
from logic_checker.theory import Answer
from logic_engine.analysis.reports import analyze
from logic_engine.evidence.reports import Report, Request
from logic_engine.evidence.results import Result, show_answer
from logic_engine.formats.file_names import file_name
from logic_engine.formats.published import expecting
from logic_engine.operations.publishing import Examined, examine, nothing_asked, refusal
from logic_engine.operations.session import Session
from logic_engine.runtime.errors import LogicError
from logic_engine.runtime.files import Workspace, identity
from logic_engine.runtime.settings import Settings
from logic_engine.sets.forms import Form, balanced, forms_of
from logic_engine.sets.ordering import relabelled
from logic_engine.sets.problems import Answered, Problem
from logic_engine.sets.variants import CHANGES as CHANGES
from logic_engine.sets.variants import Draft, drafted, heading
from logic_grammar.formatter import format_text

MAX_COUNT = 100_000
# For each try at a variant, a change to leave out and the share of the words to rename. The later ones ask for less.
_TRIES = [("", 1.0)] * 3 + [("distract", 1.0), ("", 0.5), ("", 0.5), ("", 0.0)] + [("distract", 0.0)] * 13


class Variant(NamedTuple):
    name: str
    text: str
    origin: str
    answer: Answer
    changes: tuple[str, ...]


class Varied(NamedTuple):
    variants: list[Variant]
    # A line for each question or file that was left out, and for variants that could not be made.
    refusals: list[str]


def vary(
    root: str,
    requests: Sequence[Request],
    session: Session,
    jobs: int,
    *,
    count: int,
    seed: int,
    query: str | None = None,
    changes: Collection[str] = CHANGES,
) -> Varied:
    """Makes `count` variants in all from the questions of the set at `root`. Each is a file with one question."""
    job = _Job(session, jobs, seed, changes)
    questions = job.questions(root, requests, query, count)
    if not questions and not job.refusals:
        raise nothing_asked(root, query)
    chosen = balanced(questions, count, job.chance("balance")) if questions else []
    drafts, taken = job.drafts(chosen), set[str]()
    variants = []
    for number, (problem, answer, said) in sorted(drafts.items()):
        asked = chosen[number].asked
        name = file_name(f"{PurePosixPath(asked.source).stem[:100]}-{number + 1:0{len(str(count))}}", taken)
        text = heading(asked.id, seed, said) + format_text(expecting(problem.text, show_answer(answer)))
        variants.append(Variant(name, text, asked.id, answer, said))
    if lacking := [form.asked.id for number, form in enumerate(chosen) if number not in drafts]:
        cause = "no more were found that differ and pass `--strict`"
        job.refusals.append(f"{counted(len(lacking), 'variant')} could not be made, such as of {lacking[0]}: {cause}.")
    return Varied(variants, job.refusals)


def outside(folder: Path, requests: Sequence[Request]) -> Sequence[Request]:
    """The requests for files outside `folder`, or all if none is, so that earlier variants are not varied again."""
    return [each for each in requests if not Path(identity(each.path)).is_relative_to(identity(folder))] or requests


class _Job:
    def __init__(self, session: Session, jobs: int, seed: int, changes: Collection[str]) -> None:
        self._session, self._jobs, self._seed, self._changes = session, jobs, seed, changes
        self._settings: dict[str, Settings] = {}
        self.refusals: list[str] = []

    def chance(self, purpose: str) -> Random:
        """A random generator for one purpose alone, so that the order in which threads finish does not matter."""
        return Random(f"{self._seed} {purpose}")

    def questions(self, root: str, requests: Sequence[Request], query: str | None, count: int) -> list[list[Form]]:
        """The forms of up to `count` questions. Of a large set, only as many files are solved as that takes."""
        waiting, found = iter(self.chance("files").sample(requests, len(requests))), list[list[Form]]()
        while batch := list(islice(waiting, count - len(found))):
            asked = list(self._sound(root, batch, query))
            self.chance("questions").shuffle(asked)
            unexplored = iter(asked)
            while some := list(islice(unexplored, count - len(found))):
                for each, forms in zip(
                    some, self._session.map("Exploring", self._forms, some, self._jobs), strict=True
                ):
                    found += [forms] if forms else []
                    if not forms:
                        self.refusals.append(f"{each.id} is left out: it has a warning once it stands alone in a file.")
        return found

    def _sound(self, root: str, requests: Sequence[Request], query: str | None) -> Iterator[Answered]:
        """Yields the questions that are in no doubt. Records the others in `refusals`, and each file's settings."""

        def examined(request: Request) -> Examined:
            return examine(root, request, self._session, query, proofs=False)

        for request, each in zip(requests, self._session.map("Solving", examined, requests, self._jobs), strict=True):
            if each.met_a_limit:
                raise _out_of_time(request.path, "`--query` or a narrower path leaves it out")
            self.refusals += [*each.refusals, *(refusal(request, asked) for asked in each.questions if asked.doubts)]
            self._settings |= {asked.source: request.settings for asked in each.questions}
            yield from (asked for asked in each.questions if not asked.doubts)

    def _forms(self, asked: Answered) -> list[Form]:
        def solve(problem: Problem) -> Result | None:
            report = self._report(asked, problem.text)
            if report.results and not _passes(report):
                # Some warnings are only for an answer that is not expected.
                report = self._report(asked, expecting(problem.text, show_answer(report.results[0].answer)))
            return report.results[0] if _passes(report) else None

        return forms_of(asked, self._changes, solve, self.chance(asked.id))

    def drafts(self, chosen: Sequence[Form]) -> Mapping[int, Draft]:
        """Drafts a variant of each chosen form, in several tries, and returns those that succeed by their index.

        One succeeds if it passes `--strict` and is like no other, nor like its source.
        """
        done: dict[int, Draft] = {}
        seen = {relabelled(asked.alone()).text for asked in {form.asked.id: form.asked for form in chosen}.values()}

        def is_confirmed(pending: tuple[int, Draft]) -> bool:
            number, (problem, answer, _) = pending
            return _passes(self._report(chosen[number].asked, expecting(problem.text, show_answer(answer))))

        for attempt, (left_out, share) in enumerate(_TRIES):
            changes, pending = [each for each in self._changes if each != left_out], []
            waiting = [number for number in range(len(chosen)) if number not in done]
            for number in self._session.counted("Drafting", waiting, len(waiting)):
                draft = drafted(chosen[number], changes, self.chance(f"{number} {attempt}"), share)
                if (text := draft.problem.text) not in seen:
                    seen.add(text)
                    pending.append((number, draft))
            confirmed = list(self._session.map("Checking", is_confirmed, pending, self._jobs))
            done |= dict(compress(pending, confirmed))
        return done

    def _report(self, asked: Answered, text: str) -> Report:
        path, settings = "variant.logic", replace(self._settings[asked.source], solve=True, proofs=False)
        report = analyze(Request(identity(path), settings, Workspace({identity(path): text})), self._session.workers)
        if not report.is_repeatable:
            raise _out_of_time(f"a variant of {asked.id}", "`--changes` can leave out the change that makes it hard")
        return report


def _passes(report: Report) -> bool:
    return bool(report.results) and not any(each.fails(strict=True) for each in report.diagnostics)


def _out_of_time(what: str, way_out: str) -> LogicError:
    return LogicError(
        f"{what} met a limit of the solver, and which files are made must not depend on that. Nothing was written. "
        f"A longer `--timeout` may settle it, and {way_out}."
    )
