"""One method's go at one problem: what it has to work with, and what it hands back."""

from dataclasses import dataclass, field, replace
from random import Random

from logic_checker.checker import Checked
from logic_checker.diagnostics import Source
from logic_checker.includes import no_includes
from logic_engine.analysis.reports import analyze
from logic_engine.evaluation.contexts import SharedContext
from logic_engine.evaluation.problems import Problem, is_meant
from logic_engine.evidence.reports import Request
from logic_engine.evidence.results import show_answer
from logic_engine.formats.importing import import_record
from logic_engine.formats.records.answers import BETWEEN_ANSWERS, is_same_answer
from logic_engine.llm.chat import NO_MODEL, Chat, ModelError
from logic_engine.runtime.errors import UsageError
from logic_engine.runtime.files import Workspace, identity
from logic_engine.runtime.pool import WorkerPool
from logic_engine.translation.translate import Options, Translated, translate
from logic_grammar.text import Span

NO_ANSWER = (None, "undecided", "none", "ambiguous")
PATH = "problem.logic"
_IMPORT_SECONDS = 60.0
_MAX_FINDINGS = 12


@dataclass(frozen=True)
class Setup:
    """The choices that decide a method's answers. Each method heeds only some."""

    method: str = "default"
    translator: str = "auto"
    rounds: int = 3
    samples: int = 1
    assumptions: bool = True
    backup: str = "none"
    unchecked: bool = False
    round_limit: int = 20
    matrix: bool = True
    structure: bool = True
    replan: bool = True


@dataclass(frozen=True)
class Response:
    # An answer of the language, or none.
    verdict: str | None = None
    # Whether the solver gives this answer from the problem's file.
    is_checked: bool = False
    # Whether the answer is a backup's, since the method proper gave none.
    is_backup: bool = False
    # The codes of the file's errors and warnings.
    warnings: tuple[str, ...] = ()
    # Why there is no answer, in a word.
    failure: str = ""


@dataclass
class Trial:
    """It gathers what a row tells of the work as that goes on, so that a failure loses none of it."""

    problem: Problem
    setup: Setup
    options: Options
    workers: WorkerPool
    chat: Chat | None
    chance: Random
    # The context that the problem shares with others, if a model translates it for them all.
    context: SharedContext | None = None
    # The problem's `.logic` file, as it now stands.
    text: str = ""
    log: list[str] = field(default_factory=list)
    # Resolutions, or steps of a plan that were executed.
    visited: int | None = None
    model_steps: int = 0
    wrong_steps: int = 0
    # The verdict on the model's written argument, and the step of its first fault.
    argument: str | None = None
    first_fault: int | None = None

    @property
    def model(self) -> Chat:
        if not self.chat:
            raise UsageError(NO_MODEL)
        return self.chat

    @property
    def source(self) -> Source:
        return Source(identity(PATH), self.text)

    def ask(self, prompt: str, /, **values: object) -> str:
        """For a step that the engine checks, where a reply that is refused or cut off is one more wrong step."""
        try:
            return self.model.complete([self.options.prompts.message(prompt, **values)])
        except ModelError as error:
            if error.kind == "endpoint":
                raise
            self.log.append(f"No use: {error}")
            return ""

    def judge(self, is_right: bool, what: str) -> bool:
        """Count a model's step, and say whether it stands. `what` tells of it if it is wrong."""
        self.model_steps += 1
        if not is_right:
            self.wrong_steps += 1
            self.log.append(f"Wrong step, {'kept' if self.setup.unchecked else 'replaced'}: {what}")
        return is_right or self.setup.unchecked

    def import_problem(self, *, in_english: bool) -> None:
        """`in_english` sets a record's own program or formulas aside, if it has the sentences too."""
        if record := self.problem.record:
            if in_english and record.sentences:
                record = replace(record, program=None, formulas=())
            self.text = self.workers.call(_IMPORT_SECONDS, import_record, record, self.problem.semantics)
        else:
            self.text = self.problem.text

    @property
    def _follows_a_paper(self) -> bool:
        return self.setup.method != "default"

    def translate(self, *, heeds_warnings: bool = True) -> None:
        """Fills in the formulas of the problem's file. A context that other problems share is translated only once."""
        options = replace(self.options, heeds_warnings=heeds_warnings, offers_missing=not self._follows_a_paper)

        def translated(text: str, chat: Chat | None, within: Span | None = None) -> Translated:
            done = translate(
                Source(identity(PATH), text), no_includes, options, chat, within=within, workers=self.workers
            )
            if done.error and done.error.kind == "endpoint":
                self.text = done.text if chat is self.chat else self.text
                raise done.error
            return done

        if self.context:
            self.text, stages = self.context.file_for(self.problem, translated, self.chat)
        else:
            stages = [translated(self.text, self.chat)]
            self.text = stages[0].text
        for done in stages:
            self.log += [f"Translation: {done.failure}"] if done.failure else []
            for title, findings in (("Not translated", done.of_kind("declined")), ("Note", done.of_kind("note"))):
                self.log += [f"{title}: {each.quoted}" for each in findings[:_MAX_FINDINGS]]

    def solve(self) -> Response:
        """What `logic-check` makes of the file."""
        report = analyze(Request(PATH, self.options.settings, Workspace({identity(PATH): self.text})), self.workers)
        findings = [each for each in report.diagnostics if each.severity in ("error", "warning")]
        told = [each for each in findings if each.code != "untranslated"][:_MAX_FINDINGS]
        self.log += [f"Line {each.place.start.line}, {each.code}: {each.message}" for each in told]
        codes = tuple(sorted({each.code for each in findings}))
        # The papers' methods run whatever was translated.
        answers = [
            show_answer(each.provisional if self._follows_a_paper and each.provisional is not None else each.answer)
            for each in report.results[: len(self.problem.questions)]
        ]
        verdict = "undecided" if "undecided" in answers else BETWEEN_ANSWERS.join(answers) or None
        if verdict not in NO_ANSWER:
            return Response(verdict, is_checked=True, warnings=codes)
        is_settled = verdict in ("none", "ambiguous")
        failure = "no-single-option" if is_settled else "undecided"
        failure = "static-error" if verdict is None else "untranslated" if "untranslated" in codes else failure
        return Response(verdict, is_settled, warnings=codes, failure=failure)

    def agrees(self, claimed: str | None, solved: Response) -> bool:
        """Whether the model's answer is the solver's. The two may spell a name differently."""
        if self.problem.is_open and claimed and solved.verdict:
            return is_same_answer(claimed, solved.verdict)
        return is_meant(solved.verdict, claimed) or claimed == solved.verdict

    def concluded(self, claimed: str | None, solved: Response) -> Response:
        """The model's conclusion is its last step, and is checked like the others."""
        if solved.verdict in (None, "undecided") and not self.setup.unchecked:
            return solved
        what = f"the conclusion `{claimed or 'nothing'}`, where the solver has `{solved.verdict or 'nothing'}`."
        if not self.judge(is_same := self.agrees(claimed, solved), what) or is_same:
            return solved
        return Response(claimed, warnings=solved.warnings, failure="no-answer-in-reply" if claimed in NO_ANSWER else "")


def is_askable(checked: Checked) -> bool:
    """Whether the file has no error, and its questions are translated."""
    if checked.has_static_error or not checked.theory.questions:
        return False
    return all(question.is_translated for question in checked.theory.questions)
