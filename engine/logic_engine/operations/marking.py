"""Mark a class: compare each file's formulas with those that have the same labels in a key."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from logic_checker.checker import Checked, check
from logic_checker.codes import CODES
from logic_checker.diagnostics import Source, listed, nearest
from logic_checker.formulas import Expr, conjunction, has_modal, is_asking
from logic_checker.semantics import CLASSICAL
from logic_checker.statements import check_statement
from logic_checker.theory import Signature
from logic_engine.evidence.cases import Judgement
from logic_engine.evidence.reports import Request
from logic_engine.operations.converting import require_no_errors
from logic_engine.operations.session import Session
from logic_engine.runtime.budget import Budget
from logic_engine.runtime.errors import UsageError
from logic_engine.runtime.files import UnreadableError, identity
from logic_engine.runtime.worker import Starting
from logic_grammar import syntax
from logic_grammar.document import Block, parse
from logic_grammar.parser import parse_statement, tokenize
from logic_grammar.words import name_in, written


class _Exercise(NamedTuple):
    """The formula of the statement `label`, or the `given` lines of that query, with the key's readings of it."""

    label: str
    is_givens: bool
    accepted: tuple[Expr, ...]

    @property
    def name(self) -> str:
        return f"{self.label} given" if self.is_givens else self.label


class _Attempt(NamedTuple):
    """What a file has for an exercise: its text and line, and either a formula or the reason why there is none."""

    text: str
    line: int | None
    found: Expr | Judgement


@dataclass(frozen=True)
class Marked:
    """One exercise of one file. `answer` is the formula as the student wrote it."""

    path: str
    exercise: str
    answer: str
    line: int | None
    judgement: Judgement


@dataclass(frozen=True)
class Marking:
    """A row for each file and exercise. `remarks` name the statements of the key that are no exercises."""

    key: str
    rows: tuple[Marked, ...]
    remarks: tuple[str, ...]


def mark(key: Request, paths: Sequence[str], session: Session) -> Marking:
    """Marks the files at `paths` against a key, whose declarations are the vocabulary of them all.

    Raises `FaultyFileError` if the key has an error.
    """
    checked = check(key.workspace.filled_source(key.path), key.workspace.include)
    require_no_errors(key.path, checked, "used as a key")
    exercises, remarks = _exercises(checked)
    if not exercises:
        raise UsageError(f"{key.path}: the key has no labelled formula, such as `fact e1: ∀x P(x)`.")
    # A folder of answers may well hold the key too.
    paths = [path for path in paths if identity(path) not in checked.files] or paths
    attempts = [
        (path, *pair)
        for path in paths
        for pair in zip(exercises, _attempts(key, path, checked, exercises), strict=True)
    ]
    # Many in a class give the same answer, which is judged once.
    pairs = [(exercise.accepted, each.found) for _, exercise, each in attempts if not isinstance(each.found, Judgement)]
    distinct = list(dict.fromkeys(pairs))
    arguments = checked.signature, distinct, key.settings.timeout
    # The index -1 holds the judgement for all that are left if the worker is lost outside any one comparison.
    judged = dict(session.workers.run(_judgements, *arguments, if_lost=partial(_lost, -1)))
    verdicts = {pair: judged.get(index) or judged[-1] for index, pair in enumerate(distinct)}
    rows = (
        Marked(path, one.name, text, line, found if isinstance(found, Judgement) else verdicts[one.accepted, found])
        for path, one, (text, line, found) in attempts
    )
    return Marking(key.path, tuple(rows), remarks)


def _exercises(key: Checked) -> tuple[list[_Exercise], tuple[str, ...]]:
    """The labelled premises and the queries for a verdict of the key's own file, and a remark on what else it has."""
    exercises, others = [], []
    for file, block, result in key.entries:
        statement = block.statement
        if file.via or not isinstance(statement, syntax.Premise | syntax.Question | syntax.Table):
            continue
        first = None if isinstance(statement, syntax.Table) else statement.formula
        formula = result.formulas.get(first.span) if first else None
        if (
            isinstance(statement, syntax.Table)
            or not (statement.label and formula)
            or is_asking(formula)
            or has_modal(formula)
        ):
            others.append(
                statement.label.text if statement.label else f"line {file.place(block, statement.span).start.line}"
            )
            continue
        if isinstance(statement, syntax.Question) and statement.givens:
            givens = conjunction(result.formulas[each.formula.span] for each in statement.givens)
            exercises.append(_Exercise(statement.label.text, True, (givens,)))
        readings = (result.formulas[each.formula.span] for each in statement.alternatives)
        exercises.append(_Exercise(statement.label.text, False, (formula, *readings)))
    remark = (
        f"Only labelled formulas that are true or false are exercises, so these play no part: {listed(others)}."
        if others
        else ""
    )
    return exercises, tuple(filter(None, [remark]))


def _attempts(request: Request, path: str, key: Checked, exercises: Sequence[_Exercise]) -> list[_Attempt]:
    """A file's attempt at each exercise. Statements are read alone, so a mistake in one spoils no other."""
    try:
        source = request.workspace.source(path)
    except UnreadableError as error:
        return [_Attempt("", None, Judgement("unreadable", str(error)))] * len(exercises)
    labels = {each.label for each in exercises}
    blocks = [(_label(block, labels), block) for block in parse(source.text).blocks]
    strays = {nearest(label, sorted(labels)): written(label) for label, _ in blocks if label and label not in labels}
    found = []
    for exercise in exercises:
        own = [block for label, block in blocks if label == exercise.label]
        if not own:
            meant = written(exercise.label)
            hint = f" You wrote `{strays[meant]}`; did you mean `{meant}`?" if meant in strays else ""
            found.append(
                _Attempt("", None, Judgement("missing", f"No statement is labelled `{exercise.label}`.{hint}"))
            )
        elif own[1:]:
            lines = [source.lines.position(block.start).line for block in own]
            reason = f"`{exercise.label}` is answered more than once, on lines {' and '.join(map(str, lines))}."
            found.append(_Attempt("", lines[0], Judgement("unreadable", reason)))
        else:
            found.append(_attempt(source, _part_for(exercise, own[0]), exercise, key))
    return found


def _label(block: Block, labels: Container[str]) -> str:
    """The label of a statement. One that does not parse has that of the exercise which its first words name."""
    statement = block.statement
    if isinstance(statement, syntax.Broken):
        return next((name for token in tokenize(block.text)[:2] if (name := name_in(token)) in labels), "")
    return statement.label.text if isinstance(statement, syntax.Premise | syntax.Question) and statement.label else ""


def _part_for(exercise: _Exercise, block: Block) -> Block:
    """Of an argument that does not parse, its conclusion or its `given` lines alone, if those parse."""
    given = re.search(r"[\r\n]\s+given\b", block.text)
    if not (given and isinstance(block.statement, syntax.Broken) and block.text.startswith("query")):
        return block
    text = f"query q: true{block.text[given.start() :]}" if exercise.is_givens else block.text[: given.start()]
    statement = parse_statement(text)
    return block if isinstance(statement, syntax.Broken) else Block(block.start, text, statement)


def _attempt(source: Source, block: Block, exercise: _Exercise, key: Checked) -> _Attempt:
    statement, line = block.statement, source.lines.position(block.start).line
    result = check_statement(statement, key.declared, CLASSICAL)
    errors = [each for each in result.findings if CODES[each.code].is_static_error]
    if not isinstance(statement, syntax.Premise | syntax.Question):
        reason = f"{errors[0].message} {errors[0].hint}".strip()
        return _Attempt(" ".join(block.text.split()), line, Judgement("unreadable", reason))
    givens = statement.givens if isinstance(statement, syntax.Question) else ()
    parts = [each.formula for each in givens] if exercise.is_givens else list(filter(None, [statement.formula]))
    text = "; ".join(" ".join(part.span.of(block.text).split()) for part in parts)
    if not parts:
        return _Attempt(
            "", line, Judgement("missing", f"It has no {'`given` line' if exercise.is_givens else 'formula'}.")
        )
    for error in errors:
        if any(part.span.start <= error.span.start < part.span.end for part in parts):
            # A student cannot declare anything, so that advice would be of no use.
            hint = re.sub(r"(Otherwise d|D)eclare it: .*", "", error.hint)
            reason = f"{error.message} {hint}"
            return _Attempt(text, line, Judgement("unreadable", reason.strip()))
    formula = conjunction(result.formulas[part.span] for part in parts)
    if is_asking(formula) or has_modal(formula):
        return _Attempt(text, line, Judgement("unreadable", "Expected a formula that is true or false."))
    return _Attempt(text, line, formula)


def _lost(index: int, reason: str) -> tuple[int, Judgement]:
    return index, Judgement("undecided", f"The comparison did not come to its end: {reason}.")


def _judgements(
    signature: Signature, pairs: Sequence[tuple[Sequence[Expr], Expr]], seconds: float, done: Container[int] = ()
) -> Iterator[tuple[int, Judgement] | Starting[tuple[int, Judgement]]]:
    """Runs in the worker. Each judgement comes with the index of its pair."""
    from logic_engine.audit.comparing import judge

    for index, (accepted, answer) in enumerate(pairs):
        if index not in done:
            yield Starting(seconds, index, partial(_lost, index))
            yield index, judge(signature, accepted, answer, Budget.of(seconds))
