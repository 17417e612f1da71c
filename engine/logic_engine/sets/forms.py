"""The changes that may give a question another answer, and the choice among them that balances the answers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import TypeVar

from logic_checker.formulas import negation, to_syntax
from logic_checker.theory import Answer, Choice, Claim, Extreme, OptionLabel, Which
from logic_engine.evidence.results import Result, show_answer
from logic_engine.formats.drafts import english
from logic_engine.sets.ordering import can_move_options, removable
from logic_engine.sets.problems import Answered, Problem
from logic_engine.sets.saying import Voice

# The solver's result for a problem, unless that would fail `--strict` even if it expected that answer.
Solve = Callable[[Problem], Result | None]

Item = TypeVar("Item")

_MAX_REMOVALS = 6
_MAX_TRIED = 24


@dataclass(frozen=True, eq=False)
class Form:
    """A question as authored or after `changes`, with its answer. A choice's answer may be `moved_to` a label."""

    asked: Answered
    problem: Problem
    answer: Answer
    changes: tuple[str, ...] = ()
    moved_to: OptionLabel | None = None


def forms_of(asked: Answered, changes: Collection[str], solve: Solve, chance: Random) -> list[Form]:
    """The question as authored, and each form that `changes` allow: with a premise removed, negated, or reordered.

    There are none if the question fails `--strict` once it stands alone.
    """
    problem = asked.alone()
    if not (result := solve(problem)):
        return []
    forms = [Form(asked, problem, result.answer)]
    if isinstance(asks := asked.question.asks, Choice):
        labels = [OptionLabel(option.label) for option in asks.options]
        can_move = "reorder" in changes and result.answer in labels and can_move_options(problem.question.statement)
        return [replace(forms[0], moved_to=label) for label in labels] if can_move else forms
    # With a premise less there may be no bound, which the solver cannot always show.
    if "remove" in changes and not isinstance(asks, Extreme):
        forms += islice(_removals(forms[0], result, solve, chance), _MAX_REMOVALS)
    if "negate" in changes:
        forms += [opposite for form in forms if (opposite := _negated(form, solve))]
    return forms


def _removals(form: Form, before: Result, solve: Solve, chance: Random) -> Iterator[Form]:
    """Yields the forms that each lack one needed premise, which is one without which the answer is another."""
    problem, theory = form.problem, form.problem.theory
    indexes = removable(problem)
    chance.shuffle(indexes)
    if theory.is_monotonic and form.asked.question.claim:
        # Which proof is found may vary from run to run, but every one has all the premises that are needed.
        cited = {premise.label for premise in before.premises}
        translated = [index for index, each in enumerate(problem.premises) if each.statement.formula]
        labels = dict(zip(translated, (premise.label for premise in theory.premises), strict=True))
        indexes = [index for index in indexes if labels[index] in cited]
    else:
        indexes = indexes[:_MAX_TRIED]
    for index in indexes:
        fewer = replace(problem, premises=problem.premises[:index] + problem.premises[index + 1 :])
        if (after := solve(fewer)) and after.answer != before.answer and _is_fair(form, before, after):
            removed = problem.premises[index].statement
            name = f"`{removed.label.text}`" if removed.label else f"number {index + 1}"
            yield Form(form.asked, fewer, after.answer, (f"The needed premise {name} is removed.",))


def _is_fair(form: Form, before: Result, after: Result) -> bool:
    """Whether removing a premise leaves no more of a `which` question's candidates unknown than before.

    An answer to "Who is a knight?" that leaves out those who may be one would mislead.
    """
    open_before, open_after = (sum(each.verdict == "unknown" for each in r.rulings) for r in (before, after))
    return not isinstance(form.asked.question.asks, Which) or open_after <= open_before


def _negated(form: Form, solve: Solve) -> Form | None:
    claim, question = form.asked.question.claim, form.problem.question.statement
    if not claim or question.alternatives:
        return None
    for said in Voice(form.problem).denials(claim, question.english_text) if question.english else [""]:
        problem = form.problem.asking(replace(question, formula=to_syntax(negation(claim)), english=english(said)))
        if result := solve(problem):
            return Form(form.asked, problem, result.answer, (*form.changes, "The claim is negated."))
    return None


def balanced(questions: Sequence[Sequence[Form]], count: int, chance: Random) -> list[Form]:
    """Picks `count` forms so that the answers come out as evenly as they can.

    The questions take turns, and each turn goes to the answer that is rarest so far.

    A query gives its turn to another of its file where that helps. Those with the fewest answers to offer go first.
    """
    # The forms by their pool, then by their answer, then by their question.
    pools: dict[object, dict[str, dict[str, list[Form]]]] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for form in (form for forms in questions for form in forms):
        pools[_pool(form)][show_answer(form.moved_to or form.answer)][form.asked.id].append(form)
    turns = [questions[turn % len(questions)][0] for turn in range(count)]
    uses: Counter[object] = Counter()

    def rarest(choices: Collection[Item], within: object) -> Item:
        """Picks one of the choices that were picked least often for `within`, and counts it."""
        fewest = min(uses[within, each] for each in choices)
        chosen = chance.choice([each for each in choices if uses[within, each] == fewest])
        uses[within, chosen] += 1
        return chosen

    chosen = []
    for turn in sorted(turns, key=lambda turn: len(pools[_pool(turn)])):
        asks, pool = turn.asked.question.asks, pools[_pool(turn)]
        answer = rarest(pool, type(asks) if isinstance(asks, Claim | Choice) else turn.asked.id)
        chosen.append(rarest(pool[answer][rarest(pool[answer], answer)], None))
    chance.shuffle(chosen)
    return chosen


def _pool(form: Form) -> tuple[str, str | None]:
    """A key that is equal for questions that may take each other's turns: the claims of one file."""
    question = form.asked.question
    return form.asked.source, None if question.claim else question.label
