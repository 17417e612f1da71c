"""Grade: check someone's written argument against a file."""

from dataclasses import replace
from typing import NamedTuple

from logic_checker.checker import check
from logic_checker.diagnostics import Source
from logic_engine.evidence.grades import Grade
from logic_engine.grading.grade import grade
from logic_engine.operations.session import Session
from logic_engine.plans.rewriting import insertion, labelling
from logic_engine.runtime.files import Workspace
from logic_engine.translation.options import Options
from logic_grammar.text import apply_edits

# An argument may say more than it needs to, and its words are not the file's author's to mend.
_IGNORED = ("redundant-step", "english-mismatch")


class Graded(NamedTuple):
    """`text` is that of `source` with the argument as a plan, if it has a claim to put in one."""

    grade: Grade
    source: Source
    text: str


def grade_file(
    path: str, workspace: Workspace, reasoning: str, query: str | None, options: Options, session: Session
) -> Graded:
    """Grades the argument `reasoning` against a file, and writes nothing.

    The session's model, if there is one, translates what the grammar does not read.
    """
    source = workspace.named_source(path)
    found, plan = grade(source, workspace.include, reasoning, query, options, session.workers, session.chat)
    if not any(step.formula for step in plan.steps):
        return Graded(found, source, source.text)
    checked, cited = check(source, workspace.include), {label for step in plan.steps for label in step.cites}
    labels = labelling(checked, (each for each in checked.theory.premises if each.label in cited))
    # An included file is not ours to change, so its premises with no label stay uncited.
    names = {each.label: each.label for each in checked.theory.premises if each.is_labelled}
    names |= {old: new for old, (new, _) in labels.items()}
    steps = tuple(replace(step, cites=tuple(filter(None, map(names.get, step.cites)))) for step in plan.steps)
    edit = insertion(checked, replace(plan, steps=steps), as_matrix=False, ignoring=_IGNORED)
    return Graded(found, source, apply_edits(source.text, [edit, *(each for _, each in labels.values())]))
