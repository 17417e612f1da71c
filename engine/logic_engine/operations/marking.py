"""Mark a class: compare each file's formulas with those that have the same labels in a key.

Nothing that a student wrote passes in silence. It is marked, or it repeats the key, or it gets an `unmarked` row.
"""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from logic_checker.checker import Checked, check
from logic_checker.codes import CODES
from logic_checker.diagnostics import Source, listed, nearest
from logic_checker.formulas import Expr, Symbol, has_modal, is_asking
from logic_checker.semantics import CLASSICAL
from logic_checker.statements import check_statement
from logic_checker.theory import Theory
from logic_engine.evidence.cases import Judgement
from logic_engine.evidence.reports import Request
from logic_engine.operations.converting import require_no_errors
from logic_engine.operations.session import Session
from logic_engine.runtime.budget import Budget
from logic_engine.runtime.discovery import find_files
from logic_engine.runtime.errors import UsageError
from logic_engine.runtime.files import UnreadableError, identity
from logic_engine.runtime.worker import Starting
from logic_grammar import syntax
from logic_grammar.document import Block, parse
from logic_grammar.parser import parse_statement, tokenize
from logic_grammar.printer import print_statement
from logic_grammar.words import name_in, written

_Stated = syntax.Premise | syntax.Question
_MAX_NAMED_FILES = 20


class _Exercise(NamedTuple):
    """The readings of the key's statement `label`, or else the `given` lines of that query."""

    label: str
    is_givens: bool
    formulas: tuple[Expr, ...]
    statement: _Stated
    members: tuple[Symbol, ...]

    @property
    def name(self) -> str:
        return f"{self.label} given" if self.is_givens else self.label


class _Attempt(NamedTuple):
    """What a file has for an exercise: its text and line, and either formulas or the reason why there are none.

    `flaw` says why it is not right even if the formulas are.
    """

    text: str
    line: int | None
    found: tuple[Expr, ...] | Judgement
    flaw: str = ""


@dataclass(frozen=True)
class Marked:
    """One exercise of one file, or a part of the file that is `unmarked`. `answer` is as the student wrote it."""

    path: str
    exercise: str
    answer: str
    line: int | None
    judgement: Judgement


@dataclass(frozen=True)
class Marking:
    """A row for each file and exercise. `remarks` say which files, and which parts of the key, played no part."""

    key: str
    rows: tuple[Marked, ...]
    remarks: tuple[str, ...]


def mark(key: Request, answers: Sequence[str], session: Session) -> Marking:
    """Marks the files and folders in `answers` against a key, whose declarations are the vocabulary of them all.

    Raises `FaultyFileError` if the key has an error.
    """
    paths = find_files(answers) if answers else []
    checked = check(key.workspace.filled_source(key.path), key.workspace.include)
    require_no_errors(key.path, checked, "used as a key")
    exercises, others = _exercises(checked)
    if not exercises:
        raise UsageError(f"{key.path}: the key has no labelled formula, such as `fact e1: ∀x P(x)`.")
    remarks = tuple(_remarks(checked, others, _passed_over(answers, [*paths, *checked.files])))
    # A folder of answers may well hold the key too. Only a key that is named alone is marked against itself.
    students = [path for path in paths if identity(path) not in checked.files]
    if answers and not students and list(answers) != paths:
        raise UsageError(" ".join([f"There is no .logic file but the key in {', '.join(answers)}.", *remarks]))
    files = {path: _read(key, path, checked, exercises) for path in students or paths}
    # Many in a class give the same answer, which is judged once.
    pairs = (pair for attempts, _ in files.values() for pair in zip(exercises, attempts, strict=True))
    distinct = list(dict.fromkeys((one, each.found) for one, each in pairs if not isinstance(each.found, Judgement)))
    # The index -1 holds the judgement for all that are left if the worker is lost outside any one comparison.
    arguments = checked.theory_of([]), distinct, key.settings.timeout
    judged = dict(session.workers.run(_judgements, *arguments, if_lost=partial(_lost, -1)))
    verdicts = {pair: judged.get(index) or judged[-1] for index, pair in enumerate(distinct)}
    rows: list[Marked] = []
    for path, (attempts, unmarked) in files.items():
        for one, (text, line, found, flaw) in zip(exercises, attempts, strict=True):
            judgement = found if isinstance(found, Judgement) else verdicts[one, found]
            if flaw and judgement.mark in ("right", "undecided"):
                judgement = Judgement("different", flaw)
            rows.append(Marked(path, one.name, text, line, judgement))
        rows += unmarked
    return Marking(key.path, tuple(rows), remarks)


def _exercises(key: Checked) -> tuple[list[_Exercise], list[str]]:
    """The labelled premises and the queries for a verdict of the key's own file, and the names of its others."""
    exercises, others = [], []
    for file, block, result in key.entries:
        statement = block.statement
        if file.via or not isinstance(statement, _Stated | syntax.Table):
            continue
        label = statement.label.text if statement.label else ""
        first = None if isinstance(statement, syntax.Table) else statement.formula
        formula = result.formulas.get(first.span) if first else None
        if isinstance(statement, syntax.Table) or not (label and formula and _is_sentence(formula)):
            others.append(label or f"line {file.place(block, statement.span).start.line}")
            continue
        is_query = isinstance(statement, syntax.Question)
        members = tuple(key.declared.members.get(label, {}).values()) if is_query else ()
        for is_givens in (True, False):
            if formulas := tuple(result.formulas[each.span] for each in _parts(statement, is_givens)):
                exercises.append(_Exercise(label, is_givens, formulas, statement, members))
    return exercises, others


def _is_sentence(formula: Expr) -> bool:
    return not (is_asking(formula) or has_modal(formula))


def _parts(statement: syntax.Statement, is_givens: bool) -> list[syntax.Expr]:
    """The formulas of a statement's `given` lines, or else its own formula and its alternatives."""
    if is_givens:
        return [each.formula for each in statement.givens] if isinstance(statement, syntax.Question) else []
    readings = (statement, *statement.alternatives) if isinstance(statement, _Stated) else ()
    return [each.formula for each in readings if each.formula]


def _passed_over(answers: Sequence[str], read: Sequence[str]) -> list[str]:
    """The other files in the folders of answers. One may be a student's, saved as `ada.logic.txt`."""
    known = set(map(identity, read))
    found = ((file, file.relative_to(each)) for each in answers if each != "-" for file in Path(each).rglob("*"))
    visible = (file for file, within in found if not any(part.startswith(".") for part in within.parts))
    return sorted(str(file) for file in visible if file.is_file() and identity(str(file)) not in known)


def _remarks(key: Checked, others: Sequence[str], files: Sequence[str]) -> Iterator[str]:
    if others:
        yield f"Only labelled formulas that are true or false are exercises, so these play no part: {listed(others)}."
    if key.semantics is not CLASSICAL or any(symbol.is_closed for symbol in key.signature.symbols.values()):
        yield "Formulas are compared in classical logic, so the key's semantics and closed predicates play no part."
    if files:
        more = f" There are {len(files):,} such files." if files[_MAX_NAMED_FILES:] else ""
        yield f"Only .logic files are marked, so these were not read: {listed(files[:_MAX_NAMED_FILES])}.{more}"


def _read(
    request: Request, path: str, key: Checked, exercises: Sequence[_Exercise]
) -> tuple[list[_Attempt], list[Marked]]:
    """A file's attempt at each exercise, and a row for each part that no exercise takes.

    Statements are read alone, so a mistake in one spoils no other.
    """
    try:
        source = request.workspace.source(path)
    except UnreadableError as error:
        return [_Attempt("", None, Judgement("unreadable", str(error)))] * len(exercises), []
    asked = {each.label: each.statement for each in exercises}
    blocks = [(_label(block, asked), block) for block in parse(source.text).blocks]
    strays = {nearest(label, sorted(asked)): written(label) for label, _ in blocks if label and label not in asked}
    found = []
    for exercise in exercises:
        own = [block for label, block in blocks if label == exercise.label]
        lines = [source.lines.position(block.start).line for block in own]
        if not own:
            meant = written(exercise.label)
            hint = f" You wrote `{strays[meant]}`; did you mean `{meant}`?" if meant in strays else ""
            reason = f"No statement is labelled `{exercise.label}`.{hint}"
            found.append(_Attempt("", None, Judgement("missing", reason)))
        elif own[1:]:
            reason = f"`{exercise.label}` is answered more than once, on lines {' and '.join(map(str, lines))}."
            found.append(_Attempt("", lines[0], Judgement("unreadable", reason)))
        else:
            found.append(_attempt(_part_for(exercise, own[0]), lines[0], exercise, key))
    stated = {_code(part): part for _, block, _ in key.entries for part in _one_by_one(block.statement)}
    unmarked = []
    for label, block in blocks:
        if label in asked:
            text, reason = _other_expectation(block.statement, asked[label])
        else:
            text, reason = _on_one_line(block.text), _why_unmarked(block.statement, source, key, stated)
        if reason:
            line = source.lines.position(block.start).line
            unmarked.append(Marked(path, f"line {line}", text, line, Judgement("unmarked", reason)))
    return found, unmarked


def _label(block: Block, labels: Container[str]) -> str:
    """The label of a statement. One that does not parse has that of the exercise which its first words name."""
    statement = block.statement
    if isinstance(statement, syntax.Broken):
        return next((name for token in tokenize(block.text)[:2] if (name := name_in(token)) in labels), "")
    return statement.label.text if isinstance(statement, _Stated) and statement.label else ""


def _part_for(exercise: _Exercise, block: Block) -> Block:
    """Of an argument that does not parse, its conclusion or its `given` lines alone, if those parse."""
    is_argument = block.text.startswith("query") and _parts(exercise.statement, is_givens=True)
    if not (is_argument and isinstance(block.statement, syntax.Broken)):
        return block
    head, *lines = re.split(r"(?=[\r\n][^\S\r\n]+(?:given|without|expect|alternative)\b)", block.text)
    own = "".join(line for line in lines if line.lstrip().startswith("given") == exercise.is_givens)
    text = f"query q: true{own}" if exercise.is_givens else head + own
    statement = parse_statement(text)
    return block if isinstance(statement, syntax.Broken) else Block(block.start, text, statement)


def _attempt(block: Block, line: int, exercise: _Exercise, key: Checked) -> _Attempt:
    statement = block.statement
    if isinstance(statement, syntax.Broken):
        reason = f"{statement.message} {statement.hint}".strip()
        return _Attempt(_on_one_line(block.text), line, Judgement("unreadable", reason))
    if not (parts := _parts(statement, exercise.is_givens)):
        reason = f"It has no {'`given` line' if exercise.is_givens else 'formula'}."
        return _Attempt("", line, Judgement("missing", reason))
    text = "; ".join(_on_one_line(part.span.of(block.text)) for part in parts)
    formulas = []
    for part in parts:
        result = check_statement(syntax.Question("query", syntax.Name(exercise.label), part), key.declared, CLASSICAL)
        if error := next((each for each in result.findings if CODES[each.code].is_static_error), None):
            # A student cannot declare anything, so that advice would be of no use.
            hint = re.sub(r"(Otherwise d|D)eclare it: .*", "", error.hint)
            return _Attempt(text, line, Judgement("unreadable", f"{error.message} {hint}".strip()))
        formulas.append(result.formulas[part.span])
    if not all(map(_is_sentence, formulas)):
        return _Attempt(text, line, Judgement("unreadable", "Expected a formula that is true or false."))
    return _Attempt(text, line, tuple(formulas), _flaw(statement, exercise))


def _flaw(statement: syntax.Statement, exercise: _Exercise) -> str:
    """How the statement differs from the key's in what stands around its formulas, or "" if it does not."""
    ours, theirs = (set(_qualifiers(each, exercise)) for each in (exercise.statement, statement))
    sentences = (
        f"The {side} has {listed(sorted(more))}, which the {other} does not."
        for side, other, more in (("answer", "key", theirs - ours), ("key", "answer", ours - theirs))
        if more
    )
    return " ".join(sentences)


def _qualifiers(statement: syntax.Statement, exercise: _Exercise) -> Iterator[str]:
    """The words that change what a formula says. Those of an argument's premises count towards its `given` mark."""
    has_own_mark = bool(_parts(exercise.statement, is_givens=True))
    if isinstance(statement, syntax.Premise) and not exercise.is_givens:
        if statement.is_default:
            yield "default"
        yield from (f"overrides {each.text}" for each in statement.overrides)
    elif isinstance(statement, syntax.Question):
        if not exercise.is_givens:
            yield from (f"without {label.text}" for each in statement.withouts for label in each.labels)
        if exercise.is_givens == has_own_mark:
            members = (each for given in statement.members for each in _one_by_one(given))
            yield from (_code(each).replace("const", "given", 1) for each in members)
            if statement.givens and not has_own_mark:
                yield "given"


def _other_expectation(statement: syntax.Statement, wanted: _Stated) -> tuple[str, str]:
    """The `expect` line of an answer and a reason to look at it, unless it has none or the key has the same."""
    theirs, ours = (
        print_statement(each).splitlines()[-1].strip() if isinstance(each, syntax.Question) and each.expect else ""
        for each in (statement, wanted)
    )
    reason = f"Only formulas are marked. The key has {f'`{ours}`' if ours else 'no `expect`'} here."
    return theirs, reason if theirs and theirs != ours else ""


def _why_unmarked(
    statement: syntax.Statement, source: Source, key: Checked, stated: dict[str, syntax.Statement]
) -> str:
    """What to say of a statement that answers no exercise, or "" if it only repeats one of the key's, in `stated`."""
    match statement:
        case syntax.Broken(_, message, hint):
            return f"{message} {hint}".strip()
        case syntax.Semantics(name) if name.text == key.semantics.name:
            return ""
        case syntax.Include(path) if identity(str(Path(source.path).parent / path.text)) in key.files:
            return ""
    for part in _one_by_one(statement):
        twin = stated.get(_code(part))
        if isinstance(part, syntax.SortDecl | syntax.SymbolDecl):
            if not isinstance(twin, syntax.SortDecl | syntax.SymbolDecl):
                return f"The answers are read with the key's declarations, which do not have `{_code(part)}`."
            ours, theirs = (re.findall(r"\w+", each.english_text.casefold()) for each in (twin, part))
            if ours and theirs and ours != theirs:
                return f"The answers are read with the key's meaning for this: “{twin.english_text}”."
        elif not twin:
            is_include = isinstance(part, syntax.Include)
            return "The file that it includes is not read." if is_include else "This answers no exercise of the key."
    return ""


def _one_by_one(statement: syntax.Statement) -> list[syntax.Statement]:
    """`const a, b: S` as a declaration of each, and any other statement as it is."""
    if isinstance(statement, syntax.SymbolDecl) and statement.names[1:]:
        return [replace(statement, names=(name,), english=None) for name in statement.names]
    return [statement]


def _code(statement: syntax.Statement) -> str:
    """A statement in one spelling and with no English, unless that is all there is."""
    return re.sub("  :::.*", "", print_statement(statement))


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


def _lost(index: int, reason: str) -> tuple[int, Judgement]:
    return index, Judgement("undecided", f"The comparison did not come to its end: {reason}.")


def _judgements(
    key: Theory, pairs: Sequence[tuple[_Exercise, Sequence[Expr]]], seconds: float, done: Container[int] = ()
) -> Iterator[tuple[int, Judgement] | Starting[tuple[int, Judgement]]]:
    """Runs in the worker. Each judgement comes with the index of its pair."""
    from logic_engine.audit.marks import Marker

    for index, (exercise, given) in enumerate(pairs):
        if index not in done:
            yield Starting(seconds, index, partial(_lost, index))
            marker = Marker(key, exercise.members, Budget.of(seconds))
            yield index, marker.mark(exercise.formulas, given, are_premises=exercise.is_givens)
