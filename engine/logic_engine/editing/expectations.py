"""Writes answers down as `expect`. No such edit is safe: it makes a test agree with whatever is there."""

from logic_checker.values import is_value_text
from logic_engine.editing.layout import appended_line
from logic_engine.evidence.results import Result, plain_answer, show_answer
from logic_grammar import syntax
from logic_grammar.document import Block
from logic_grammar.text import Edit
from logic_grammar.words import written


def after_expect(question: syntax.Statement, answer: str) -> str:
    """A number or a date stands as it is, but a label that looks like one needs its backquotes."""
    is_choice = isinstance(question, syntax.Question) and question.keyword == "choice"
    return answer if answer in ("true", "false") or (is_value_text(answer) and not is_choice) else written(answer)


def written_answer(question: syntax.Statement, result: Result) -> str:
    answer = plain_answer(result.answer)
    return after_expect(question, answer) if isinstance(answer, str) else show_answer(answer)


def expectation_edit(block: Block, result: Result) -> Edit | None:
    """Nothing if the question already expects this answer, or if the search did not end."""
    question = block.statement
    if not isinstance(question, syntax.Question) or result.answer == "undecided" or result.passed:
        return None
    if question.expect:
        return Edit(question.expect.answer.span.shifted(block.start), written_answer(question, result))
    return appended_line(block, f"expect {written_answer(question, result)}")
