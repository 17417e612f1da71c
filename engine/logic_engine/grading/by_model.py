"""Has a model translate the claims that were not read without one."""

from dataclasses import replace

from logic_checker.checker import Checked, check
from logic_checker.diagnostics import Source
from logic_checker.formulas import TRUE, fresh_name, show
from logic_checker.includes import Loader
from logic_checker.theory import TypedPlan, TypedStep
from logic_engine.grading.literal import typed
from logic_engine.grading.moves import Argument, Said
from logic_engine.llm.chat import Chat
from logic_engine.plans.rewriting import plan_text
from logic_engine.runtime.pool import WorkerPool
from logic_engine.translation.options import Options
from logic_engine.translation.translate import translate
from logic_grammar.text import Span


def with_model_readings(
    argument: Argument, checked: Checked, loader: Loader, query: str, chat: Chat, workers: WorkerPool, options: Options
) -> Argument:
    """Returns the argument with a model's formulas for the claims and suppositions that were not read.

    The model gets each such claim with the one before it, for its pronouns. Raises `ModelError`.
    """
    moves = list(argument.moves)
    unread = [index for index, move in enumerate(moves) if move.is_unread and move.kind in ("claim", "supposition")]
    if not unread:
        return argument
    before = (index - 1 for index in unread if index and moves[index - 1].kind == "claim")
    place, name = checked.theory.questions[0].place, fresh_name("argument", set(checked.labels))
    steps = (TypedStep(f"s{index}", None, (), (), moves[index].text, place) for index in sorted({*unread, *before}))
    start = len(text := f"{checked.source.text}\n\n")
    source = Source(checked.source.path, text + plan_text(TypedPlan(name, query, tuple(steps), place), as_matrix=False))
    # Told that a step does not follow, a model would mend the argument instead of translating it.
    faithful = replace(options, translator="llm", assumptions=False, heeds_warnings=False, offers_missing=False)
    done = translate(source, loader, faithful, chat, within=Span(start, len(source.text)), workers=workers)
    if done.error and done.error.kind == "endpoint":
        raise done.error
    plans = check(Source(source.path, done.text), loader).theory.plans
    listed = checked.posed(query)
    for step in next(plan for plan in plans if plan.label == name).steps:
        # It is typed again without the symbols that the model may have declared.
        formula = typed(show(step.formula), listed) if step.formula else None
        if formula and formula != TRUE and (index := int(step.label[1:])) in unread:
            moves[index] = replace(moves[index], said=Said((formula,)))
    return argument._replace(moves=tuple(moves))
