"""From a form of a question to a variant, by the changes that keep its answer."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import NamedTuple

from logic_checker.diagnostics import counted
from logic_checker.theory import Answer, ValueText
from logic_engine.evidence.results import plain_answer
from logic_engine.formats.drafts import comment, one_line
from logic_engine.sets.distractors import distractors
from logic_engine.sets.forms import Form
from logic_engine.sets.inventing import Inventor
from logic_engine.sets.ordering import relabelled, shuffled, with_answer_at
from logic_engine.sets.problems import Problem
from logic_engine.sets.renaming import Renaming
from logic_engine.sets.usage import WORD, renamable
from logic_engine.words.names import spaced

CHANGES = ("reorder", "rename", "distract", "negate", "remove")

_FIRST_LINE = re.compile(r"# Varied from (.+) with seed -?\d+\.\r?$", re.MULTILINE)


class Draft(NamedTuple):
    """A variant whose `answer` the solver has yet to confirm. `changes` has a sentence for each change."""

    problem: Problem
    answer: Answer
    changes: tuple[str, ...]


def drafted(form: Form, changes: Collection[str], chance: Random, share: float = 1) -> Draft:
    """Applies those of `changes` that keep the answer: it distracts, reorders and renames.

    About `share` of the words that can be renamed are.
    """
    problem, answer, said = form.problem, form.moved_to or form.answer, list(form.changes)
    inventor = Inventor(chance, WORD.findall(spaced(problem.text)))
    words = [word for word in renamable(problem) if chance.random() < share]
    declarations, added = distractors(problem, inventor, chance) if "distract" in changes else ([], [])
    problem = shuffled(problem, added, chance, keep_order="reorder" not in changes)
    problem = replace(problem, declarations=(*problem.declarations, *declarations))
    if tuple(each for each in problem.premises if each not in added) != form.problem.premises:
        said.append("The premises are reordered.")
    if form.moved_to:
        problem = problem.asking(
            with_answer_at(problem.question.statement, str(plain_answer(form.answer)), form.moved_to.text, chance)
        )
        said += ["The options are reordered."] * (problem.question != form.problem.question)
    if added:
        said.append(f"{counted(len(added), 'distractor')} {'are' if added[1:] else 'is'} added.")
    if "rename" in changes and words:
        renaming = Renaming(words, inventor)
        problem, answer = renaming.of(problem), _renamed(answer, renaming.names)
        said.append(f"Renamed: {', '.join(f'{old} to {new}' for old, new in renaming.names.items())}.")
    return Draft(relabelled(problem), answer, tuple(said))


def _renamed(answer: Answer, names: Mapping[str, str]) -> Answer:
    if isinstance(answer, tuple):
        return tuple(sorted(names.get(name, name) for name in answer))
    return ValueText(names.get(answer.text, answer.text)) if isinstance(answer, ValueText) else answer


def heading(origin: str, seed: int, changes: Sequence[str]) -> str:
    return comment("\n".join(map(one_line, [f"Varied from {origin} with seed {seed}.", *changes]))) + "\n\n"


def origin_of(text: str) -> str | None:
    return found[1] if (found := _FIRST_LINE.match(text)) else None
