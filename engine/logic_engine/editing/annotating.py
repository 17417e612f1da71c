"""Writes beside a statement what is known of it: its answer as an `expect`, or its formula in English.

No such edit is safe to make unasked. An `expect` makes a test pass, whether or not the answer is right.
"""

from collections.abc import Iterator

from logic_checker.statements import CheckedStatement
from logic_checker.values import is_value_text
from logic_engine.editing.layout import appended_line, line_end
from logic_engine.evidence.results import Result, plain_answer, show_answer
from logic_engine.words.readback import english_beside
from logic_grammar import syntax
from logic_grammar.builder import span_of
from logic_grammar.document import Block
from logic_grammar.parser import tokenize
from logic_grammar.syntax import holders
from logic_grammar.text import Edit, Span
from logic_grammar.words import written


def after_expect(question: syntax.Statement, answer: str) -> str:
    """The answer as it is written after `expect`.

    A number or a date stands as it is, but a label that looks like one needs its backquotes.
    """
    is_choice = isinstance(question, syntax.Question) and question.keyword == "choice"
    return answer if answer in ("true", "false") or (is_value_text(answer) and not is_choice) else written(answer)


def written_answer(question: syntax.Statement, result: Result) -> str:
    answer = plain_answer(result.answer)
    return after_expect(question, answer) if isinstance(answer, str) else show_answer(answer)


def expectation_edit(block: Block, result: Result) -> Edit | None:
    """The edit that adds or updates the `expect`, or `None` if that is met already or the answer is `undecided`."""
    question = block.statement
    if not isinstance(question, syntax.Question) or result.answer == "undecided" or result.passed:
        return None
    if question.expect:
        return Edit(question.expect.answer.span.shifted(block.start), written_answer(question, result))
    return appended_line(block, f"expect {written_answer(question, result)}")


def english_edits(block: Block, checked: CheckedStatement) -> Iterator[Edit]:
    """Yields edits that add `::: English` to each formula of a statement that has none, where there is room."""
    bare = [
        (holder, english)
        for holder in holders(block.statement)
        if holder.formula and not holder.english and (formula := checked.formulas.get(holder.formula.span))
        if (english := english_beside(formula))
    ]
    comments = [span_of(token) for token in tokenize(block.text) if token.type == "COMMENT"] if bare else []
    parts = holders(block.statement)
    for holder, english in bare:
        # A query's own English goes before its clauses.
        end = (holder.formula if isinstance(holder, syntax.Question) and holder.formula else holder).span.end
        last = line_end(block.text, end)
        if any(end <= part.span.start < last for part in parts):
            continue  # English at the end of this line would belong to that part.
        has_comment = any(end <= comment.start < last for comment in comments)
        if has_comment and isinstance(holder, syntax.Given):
            continue  # Its English must be on its own line, where the comment is.
        gap = "\n    " if has_comment else "  "
        start = len(block.text[:last].rstrip())
        yield Edit(Span(start, last).shifted(block.start), f"{gap}::: {' '.join(english.split())}")
