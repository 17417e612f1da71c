"""Reads a model's plans and edits. A line that cannot be used is left out, with a complaint that goes back to it."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import get_args

from logic_checker.checker import Checked
from logic_checker.codes import CODES
from logic_checker.statements import check_statement
from logic_checker.theory import TypedPlan, TypedStep
from logic_engine.llm.replies import plain_lines
from logic_engine.plans.changes import Change, Kind, changed
from logic_engine.plans.deriving import english_of
from logic_grammar import syntax
from logic_grammar.limits import MAX_PLAN_STEPS
from logic_grammar.parser import parse_statement

_STEP = re.compile(r"(?:suppose\s+)?(s\d+)\s*:.*", re.IGNORECASE)
# Models write the word on either side of the label.
_SUPPOSING = re.compile(r"^(?:suppose\s+(s\d+)\s*:|(s\d+)\s*:\s*suppose\s)", re.IGNORECASE)
_ROW = re.compile(r"(?:(s\d+)\s*:)?[\s\[]*(\d[\d\s,]*)\]?,?", re.IGNORECASE)
_ANSWER = re.compile(r"(?:final )?answer\W*?:\W*?(\{.*\}|\w+)", re.IGNORECASE)
_EDIT = re.compile(r"([A-Za-z]+)\s*(?:\(([^()]*)\))?\s*:?([^#]*)(?:#(.*))?")
# How many labels each edit has in parentheses. A step follows those that bring one.
_OPERANDS = {"AddEdge": 2, "DelEdge": 2, "Merge": 2, "AddCitation": 2, "DropCitation": 2, "Discharge": 2, "DropStep": 1}
_OPERANDS_BEFORE_STEP = {"InsertGuard": 1, "AddStep": 0, "MendStep": 0}
_MAX_QUOTED = 200


class _UnusableError(Exception):
    """The argument says why."""


@dataclass
class Reply:
    """`plan` is as the model wrote or edited it, and may have a cycle. `answer` is only the model's word."""

    plan: TypedPlan
    answer: str | None
    changes: list[Change] = field(default_factory=list)
    complaints: list[str] = field(default_factory=list)

    def complain(self, line: str, error: _UnusableError | str) -> None:
        self.complaints.append(f"`{line[:_MAX_QUOTED]}` was not used. {error}")


def _reply(plan: TypedPlan, text: str) -> Reply:
    answers = [match[1].lower() for line in plain_lines(text) if (match := _ANSWER.match(line.strip("*")))]
    return Reply(plan, answers[-1] if answers else None)


def _step(checked: Checked, plan: TypedPlan, line: str) -> TypedStep:
    statement = parse_statement("plan p for q\n  " + _SUPPOSING.sub(r"suppose \1\2: ", line))
    if isinstance(statement, syntax.Broken):
        raise _UnusableError(statement.message)
    if not (isinstance(statement, syntax.Plan) and statement.steps and (written := statement.steps[0].formula)):
        raise _UnusableError("Expected a label, `:` and a formula.")
    node = statement.steps[0]
    alone = replace(statement, steps=(replace(node, after=(), discharges=()),))
    result = check_statement(alone, checked.declared, checked.semantics)
    if fault := next((each for each in result.findings if CODES[each.code].is_static_error), None):
        raise _UnusableError(f"{fault.message} {fault.hint}".strip())
    formula = result.formulas[written.span]
    links = (node.cites, node.after, node.discharges)
    cites, after, discharges = (tuple(dict.fromkeys(name.text for name in names)) for names in links)
    return TypedStep(
        node.label.text, formula, cites, after, english_of(formula), plan.place, discharges, node.is_supposition
    )


def _linked(step: TypedStep, premises: Collection[str], steps: Mapping[str, TypedStep], reply: Reply) -> TypedStep:
    """The step without the names that stand for nothing, for each of which `reply` gets a complaint.

    A step that is cited like a premise is taken to precede it.
    """
    for name in (*step.cites, *step.after):
        if name not in steps and (name not in premises or name in step.after):
            reply.complain(name, f"`{step.label}` names it, but there is no such premise or step.")
    cited_steps = [name for name in step.cites if name not in premises]
    after = dict.fromkeys(name for name in (*step.after, *cited_steps) if name in steps)
    discharges = tuple(name for name in step.discharges if name in steps and steps[name].is_supposition)
    for name in (name for name in step.discharges if name not in discharges):
        reply.complain(name, f"`{step.label}` discharges it, but there is no such supposition.")
    cites = tuple(name for name in step.cites if name in premises)
    return replace(step, cites=cites, after=tuple(after), discharges=discharges)


def _premise_labels(checked: Checked) -> set[str]:
    return {premise.label for premise in checked.theory.premises if premise.is_labelled}


def read_plan(checked: Checked, empty: TypedPlan, text: str, ordered: bool = True) -> Reply:
    """Reads a model's steps and matrix. Unless `ordered`, each step simply comes after the one above."""
    reply = _reply(empty, text)
    steps: dict[str, TypedStep] = {}
    # With the steps that could not be read, since the matrix has rows and columns for those too.
    labels: list[str] = []
    rows: list[list[str]] = []
    for line in plain_lines(text):
        if row := _ROW.fullmatch(line):
            rows.append(re.findall(r"\d", row[2]))
        elif (match := _STEP.fullmatch(line)) and len(labels) < MAX_PLAN_STEPS:
            labels.append(label := match[1])
            try:
                if label in steps:
                    raise _UnusableError(f"There is already a step `{label}`.")
                steps[label] = _step(checked, empty, line)
            except _UnusableError as error:
                reply.complain(line, error)
    premises = _premise_labels(checked)
    plan = replace(empty, steps=tuple(_linked(step, premises, steps, reply) for step in steps.values()))
    if not ordered:
        edges = list(pairwise(steps))
    elif rows and {len(labels)} != {len(rows), *map(len, rows)}:
        reply.complain("matrix", f"Expected {len(labels)} rows of {len(labels)} cells.")
        edges = []
    else:
        cells = ((labels[at], labels[to], cell) for at, row in enumerate(rows) for to, cell in enumerate(row))
        edges = [(earlier, later) for earlier, later, cell in cells if cell == "1" and {earlier, later} <= steps.keys()]
    reply.plan = changed(plan, [Change("AddEdge", edge, "") for edge in edges])
    return reply


def read_changes(checked: Checked, plan: TypedPlan, text: str, sound: Collection[str] = ()) -> Reply:
    """Reads a model's edits and applies them to the plan.

    The `sound` steps may get other edges and citations, and are otherwise kept as they are.
    """
    reply = _reply(plan, text)
    kinds: dict[str, Kind] = {
        kind.lower(): kind for kind in get_args(Kind) if kind in _OPERANDS | _OPERANDS_BEFORE_STEP
    }
    for line in plain_lines(text):
        if (match := _EDIT.fullmatch(line)) and (kind := kinds.get(match[1].lower())):
            operands = [name.strip().strip("`") for name in (match[2] or "").split(",") if name.strip()]
            reason = (match[4] or "").strip()[:_MAX_QUOTED] or "the model gave no reason"
            try:
                changes = _changes(checked, reply, Change(kind, tuple(operands), reason), match[3].strip())
                _require_kept(changes[0], sound)
            except _UnusableError as error:
                reply.complain(line, error)
            else:
                reply.changes += changes
                reply.plan = changed(reply.plan, changes)
    if not reply.changes and not reply.complaints:
        reply.complaints.append("The last reply had no edit.")
    return reply


def _changes(checked: Checked, reply: Reply, change: Change, rest: str) -> list[Change]:
    """One line's edits. A mended step may bring citations and edges with it."""
    steps, premises = {step.label: step for step in reply.plan.steps}, _premise_labels(checked)
    if len(change.labels) != (wanted := (_OPERANDS | _OPERANDS_BEFORE_STEP)[change.kind]):
        raise _UnusableError(f"Expected {wanted} labels in parentheses.")
    for position, label in enumerate(change.labels):
        what, known = ("premise", premises) if position and "Citation" in change.kind else ("step", set(steps))
        if label not in known:
            raise _UnusableError(f"There is no {what} `{label}`.")
    if change.kind in ("AddEdge", "Merge") and change.labels[0] == change.labels[1]:
        raise _UnusableError("Expected two different steps.")
    if change.kind == "Merge" and not all(steps[label].formula for label in change.labels):
        raise _UnusableError("Only steps that have formulas can be merged.")
    supposes = [label in steps and steps[label].is_supposition for label in change.labels]
    if change.kind == "Discharge" and supposes != [False, True]:
        raise _UnusableError("Expected an ordinary step, and then a supposition.")
    if (change.kind == "Merge" and any(supposes)) or (change.kind == "AddCitation" and supposes[0]):
        raise _UnusableError("A supposition stands alone, and cites nothing.")
    if change.kind in _OPERANDS:
        return [change]
    step = _linked(_step(checked, reply.plan, rest), premises, steps, reply)
    if (step.label in steps) != (change.kind == "MendStep"):
        raise _UnusableError(f"There is {'already a' if step.label in steps else 'no'} step `{step.label}`.")
    if change.kind != "MendStep":
        return [replace(change, labels=(step.label, *change.labels), step=step)]
    old = steps[step.label]
    if old.is_supposition != step.is_supposition:
        raise _UnusableError("A supposition cannot become an ordinary step, nor the other way round.")
    english = step.english if old.formula and old.english == english_of(old.formula) else old.english
    return [
        replace(change, labels=(step.label,), step=replace(step, english=english)),
        *(Change("AddCitation", (step.label, label), change.reason) for label in step.cites),
        *(Change("AddEdge", (label, step.label), change.reason) for label in step.after),
        *(Change("Discharge", (step.label, label), change.reason) for label in step.discharges),
    ]


def _require_kept(change: Change, sound: Collection[str]) -> None:
    if change.kind in ("DropStep", "MendStep", "Merge") and (label := change.labels[-1]) in sound:
        raise _UnusableError(f"`{label}` holds, so it stays.")
