"""What is shown between the lines and within them: answers, inferred sorts and lenses."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from logic_checker.checker import Checked, own_entries
from logic_checker.declarations import UNKNOWN
from logic_checker.diagnostics import counted
from logic_checker.theory import Answer
from logic_engine.evidence.results import Result, show_answer
from logic_engine.operations.actions import evidence_title
from logic_engine.operations.solution import Solution
from logic_engine.wording.explain import doubt_in_brief
from logic_grammar import syntax
from logic_grammar.text import Edit, Span
from logic_grammar.words import written

_MAX_ANSWER = 60


class Hint(NamedTuple):
    offset: int
    text: str
    tooltip: str = ""
    # Writes the hint into the file.
    edit: Edit | None = None


class Lens(NamedTuple):
    span: Span
    title: str
    action: Literal["showEvidence", "showPlan"] | None = None
    name: str = ""


def sort_hints(checked: Checked, within: Span) -> Iterator[Hint]:
    for _, block, result in own_entries(checked, within):
        sorts = {mention.span: mention.sort for mention in result.mentions if mention.span == mention.binder}
        nodes = (node for formula in syntax.formulas(block.statement) for node in syntax.walk(formula))
        binding = (node for node in (block.statement, *nodes) if isinstance(node, syntax.Table | syntax.Bind))
        for binder in (binder for node in binding for binder in node.binders):
            if not binder.sort and (sort := sorts.get(binder.name.span)) and sort != UNKNOWN:
                at, text = block.start + binder.name.span.end, f": {written(sort.name)}"
                yield Hint(at, text, edit=Edit(Span(at, at), text))


def answer_hints(solution: Solution, within: Span) -> Iterator[Hint]:
    for _, block, _ in own_entries(solution.checked, within):
        question = block.statement
        if isinstance(question, syntax.Question) and (result := solution.results.get(question.label.text)):
            end = (question.formula or question.label).span.end
            yield Hint(block.start + end, f"⇒ {verdict(result)}", doubt_in_brief(result))
            for option in question.options:
                if any(each.subject == option.label.text and each.verdict == "true" for each in result.rulings):
                    holds = "⇒ holds ⚠" if result.is_doubtful else "⇒ holds"
                    yield Hint(block.start + (option.formula or option.label).span.end, holds, doubt_in_brief(result))


def verdict(result: Result) -> str:
    """The answer with its mark. One that is in doubt or rests on a conflict gets no tick, even if it was expected."""
    text = _brief(result.answer)
    if result.answer == "unknown" and result.examples[1:]:
        values = [example.value for example in result.examples]
        text += f" ({_brief(', '.join(values) + ('' if result.has_every_value else ', …'))})"
    if result.provisional is not None:
        text += f" (so far {_brief(result.provisional)})"
    if result.passed is False:
        return f"{text} ✗"
    if result.is_doubtful or result.answer == "contradictory":
        return f"{text} ⚠"
    return f"{text} ✓" if result.passed else text


def _brief(answer: Answer | str) -> str:
    text = answer if isinstance(answer, str) else show_answer(answer)
    return text if len(text) <= _MAX_ANSWER else f"{text[:_MAX_ANSWER]}…"


def lenses(solution: Solution, shows_plans: bool) -> Iterator[Lens]:
    """A question keeps its lens while it has no answer, so that the lines below it do not jump at each edit."""
    waiting = "Solving…" if solution.state == "solving" else "No answer until the errors are fixed"
    for block in solution.checked.document.blocks:
        statement = block.statement
        if isinstance(statement, syntax.Question) and solution.state != "off":
            name, span = statement.label.text, statement.label.span.shifted(block.start)
            if result := solution.results.get(name):
                yield Lens(span, f"{verdict(result)} · {evidence_title(result)}", "showEvidence", name)
            else:
                yield Lens(span, waiting)
        elif isinstance(statement, syntax.Plan) and shows_plans:
            title = f"{counted(len(statement.steps), 'step')} · Show plan"
            yield Lens(statement.label.span.shifted(block.start), title, "showPlan", statement.label.text)
