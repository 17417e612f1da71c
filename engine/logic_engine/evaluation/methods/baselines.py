"""`direct` and `cot`: the model answers from the English, and nothing corrects it. The argument of `cot` is graded."""

import re
from contextlib import suppress
from dataclasses import replace

from logic_checker.includes import no_includes
from logic_engine.evaluation.methods.trial import Response, Trial
from logic_engine.evaluation.problems import Problem, is_meant
from logic_engine.formats.records.answers import BETWEEN_ANSWERS, Grid, answers_in
from logic_engine.formats.records.options import verdict_named
from logic_engine.grading.grade import grade
from logic_engine.runtime.errors import LogicError
from logic_engine.runtime.worker import WorkerLostError

_BOX = re.compile(r"\\(?:boxed|fbox)\s*\{((?:[^{}]|\{[^{}]*\})*)\}|<answer>(.*?)</answer>", re.DOTALL)
_MARKUP = re.compile(r"\\(?:text|math)\w*|\\[][() ,]|[*`${}\"“”]|\b_+|_+\b")
_RIGHT = r"(?:correct|right|best)"
# What bears on the answer, in the order of the reply. A choice follows each but `named` and `retracted`.
_TURN = re.compile(
    rf"(?P<labelled>\b(?:answer|{_RIGHT} (?:option|choice))\s*:)"
    rf"|(?P<stated>\b(?:answer|{_RIGHT} (?:option|choice))\b[^.\n]{{0,80}}?\s(?-i:is|(?:would|must|should) be)\b:?"
    r"|\bI(?:['’]ll| will)? (?:choose|pick|go with)\b)"
    rf"|\b(?P<named>(?-i:[A-Z]))\)? is (?:the {_RIGHT} (?:answer|option|choice)|the answer|correct)\b"
    r"|(?P<concluded>\b(?:so|therefore|thus|hence)\b[,:]?(?: (?:it|the (?:claim|statement))(?: is|['’]s| must be))?)"
    r"|(?P<retracted>\b(?:but|wait|actually|hmm)\W+(?:no[,.!]|that(?: is|['’]s) (?:wrong|incorrect|not right))"
    r"|\bI was wrong|\bon second thought|\bscratch that)",
    re.IGNORECASE,
)
# "A" may be the article, so a letter must stand alone or be marked as one. "A, B or C" chooses none.
_LETTER = re.compile(
    r"(?:(?i:option)\s+)?[(\[]?([A-Z])(?!\)?(?:, \(?[A-Z]\)?)*,? or \(?[A-Z]\b)"
    r"(?:[)\].:,](?!\s*(?:or|and)?\s*\(?[A-Z][).]?$)|\s+[-–(]|$)"
)
_OPEN_ANSWER = re.compile(r"\banswers?(?:\s*:|\s(?:is|are)\b:?)", re.IGNORECASE)
_MAX_LOGGED = 4_000
_MAX_CHOICE = 1_000
_ANSWER_LINE = re.compile(r"(?m)^[*# ]*(?i:answer)[* ]*:[* ]*\(?[A-Z]\b.{0,20}$")


def direct(trial: Trial) -> Response:
    return _picked(trial, "direct")[0]


def chain_of_thought(trial: Trial) -> Response:
    return _picked(trial, "cot")[0]


def graded_chain_of_thought(trial: Trial) -> Response:
    response, reply = _picked(trial, "cot")
    if response.verdict:
        trial.argument = "ungraded"
        with suppress(LogicError, WorkerLostError):
            _grade(trial, reply, response.verdict)
    return response


def _grade(trial: Trial, reply: str, verdict: str) -> None:
    """Grades the reply's argument, and records the grade in `trial`.

    The problem is translated by the grammar, which takes no call. Nothing is graded unless there is one question, and
    the solver gives the reply's answer to it with no warning.
    """
    own = replace(trial, chat=None, options=replace(trial.options, translator="builtin"), log=[])
    own.import_problem(in_english=False)
    own.translate()
    solved = own.solve()
    if solved.warnings or trial.problem.questions[1:] or not trial.agrees(verdict, solved):
        return
    # The answer is known to be the solver's, and its letter would name nothing in the file.
    found = grade(own.source, no_includes, _ANSWER_LINE.sub("", reply), None, own.options, trial.workers, None).grade
    is_sound = bool(found.steps) and all(step.state == "valid" for step in found.steps)
    trial.argument, trial.first_fault = "sound" if is_sound else found.verdict, found.first_fault
    if found.first_fault:
        step = found.steps[found.first_fault - 1]
        trial.log.append(f"Step {step.number} is {step.state}: “{step.text[:_MAX_CHOICE]}” {step.message}")


def _picked(trial: Trial, prompt: str) -> tuple[Response, str]:
    """Puts the problem to the model with one of the two prompts, and gives the reply too."""
    problem = trial.problem
    if (grid := problem.grid) and not grid.is_filled:
        return Response(failure="unsupported"), ""
    prompt += "_grid" if grid else "_open" if problem.is_open else ""
    message = trial.options.prompts.message(prompt, context=problem.context, question=question_text(problem))
    reply = trial.model.complete([message])
    trial.log.append(f"Reply: {reply[-_MAX_LOGGED:]}")
    if not (verdict := _filled_in(reply, grid) if grid else verdict_in(reply, problem)):
        trial.model.forget([message])
    return Response(verdict, failure="" if verdict else "no-answer-in-reply"), reply


def question_text(problem: Problem) -> str:
    """The question as a model is asked it, with its options or its blank table."""
    wording = problem.record.wording if problem.record else ""
    if grid := problem.grid:
        blank = [grid.header, *((row[0], *"?" * len(row[1:])) for row in grid.rows)]
        return "\n".join([*filter(None, [wording]), grid.question, *(f"| {' | '.join(row)} |" for row in blank)])
    if problem.is_choice or problem.is_open or (wording and not wording.endswith(problem.question)):
        question = wording or problem.question
    else:
        question = f"Judge this claim: {problem.question}"
    return "\n".join([question, *(f"{option.letter}) {option.text}" for option in problem.options)])


def verdict_in(reply: str, problem: Problem) -> str | None:
    """The last answer that the reply gives and does not take back. Nothing is guessed."""
    plain = _MARKUP.sub("", _BOX.sub(lambda box: f"\nAnswer: {box[1] or box[2] or ''}\n", reply)).strip()
    if problem.is_open:
        return _open_answer_in(plain, problem)
    # Where reasoning follows, a first line such as "A. The premises" is a heading.
    verdict = _chosen(plain.partition("\n")[0], problem, may_go_on="\n" not in plain)
    last_line, is_labelled = plain.rfind("\n"), False
    for turn in _TURN.finditer(plain):
        said = turn["named"] or plain[turn.end() : turn.end() + _MAX_CHOICE].lstrip().partition("\n")[0]
        if turn["retracted"]:
            verdict, is_labelled = None, False
        elif turn["labelled"]:
            verdict, is_labelled = _chosen(said, problem), True
        elif not turn["concluded"]:
            verdict = _chosen(said, problem) or verdict
        # A mere "so B" counts where it ends the reply, unless it only explains an "Answer:".
        elif turn.start() > last_line and not (is_labelled and verdict):
            verdict = _chosen(re.sub(r"(?i)^option ", "", said), problem, may_go_on=False) or verdict
    return verdict


def _open_answer_in(reply: str, problem: Problem) -> str | None:
    """What follows the last "Answer:", on its line or on one line for each question; or else a reply of one line."""
    *reasoning, said = _OPEN_ANSWER.split(reply)
    lines = [line for line in said.strip().splitlines() if line.strip()]
    if not lines or (lines[1:] and not reasoning):
        return None
    questions = problem.questions
    answers = answers_in(lines[0], questions) or answers_in("\n".join(lines[: len(questions)]), questions)
    return BETWEEN_ANSWERS.join(answers) if answers else None


def _filled_in(reply: str, grid: Grid) -> str | None:
    """Gives "true" if the reply's table is the grid and "false" if it is not, or `None` if it lacks a row.

    Of two lines for one row, the later counts.
    """
    lines = (line.strip().strip("|").split("|") for line in _MARKUP.sub("", reply).splitlines())
    rows = ([*map(_cell_key, cells)] for cells in lines if len(cells) == len(grid.header))
    kind = _cell_key(grid.header[0])
    given = {first.removeprefix(kind): rest for first, *rest in rows if all(rest)}
    found = [(given.get(_cell_key(first).removeprefix(kind)), [*map(_cell_key, rest)]) for first, *rest in grid.rows]
    if any(cells is None for cells, _ in found):
        return None
    return "true" if all(cells == right for cells, right in found) else "false"


def _chosen(said: str, problem: Problem, *, may_go_on: bool = True) -> str | None:
    """The option that `said` is, or with `may_go_on` opens with."""
    letter = match[1] if may_go_on and (match := _LETTER.match(said.strip())) else None
    forms = [said, re.split(r"\.\s|,? (?:because|since)\b", said)[0]] if may_go_on else [said]
    for option in problem.options:
        spellings = list(map(_words, (option.letter, option.text, f"{option.letter} {option.text}")))
        is_named = not problem.is_choice and any(is_meant(verdict_named(form), option.verdict) for form in forms)
        if letter == option.letter or is_named or any(words in spellings for words in map(_words, forms) if words):
            return option.verdict
    return None


def _cell_key(cell: str) -> str:
    """A cell without its letter case, spaces, hyphens and final stop. A cell that is still `?` becomes empty."""
    return re.sub(r"[\s_?]|(?<=[^\W\d])-|\.\s*$", "", cell.casefold())


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s().]+", text.casefold())
