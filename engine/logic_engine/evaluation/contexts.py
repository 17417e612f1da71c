"""Has a model translate a context once, for all the records that ask something about it.

The context and its questions go to the translator as one file. Each problem then gets that file without the others'
questions, so that it is solved, kept and scored like any other.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from threading import Lock

from logic_engine.evaluation.problems import LabelledProblem, Problem, question_blocks
from logic_engine.formats.importing import import_record
from logic_engine.llm.chat import Chat
from logic_engine.translation.translate import Translated
from logic_grammar import syntax
from logic_grammar.document import Block, parse
from logic_grammar.printer import print_statement
from logic_grammar.text import Edit, Span, apply_edits

# The questions after these are translated one at a time, against the finished context.
_MAX_PROBLEMS_AT_ONCE = 20

# From a text, the model to ask and the part of the text to translate.
Translator = Callable[[str, Chat | None, Span | None], Translated]


def sharing_a_context(cases: Iterable[LabelledProblem]) -> Iterator[list[LabelledProblem]]:
    """The groups of two or more records of one data set that have the same premises."""
    groups: dict[object, list[LabelledProblem]] = {}
    for case in cases:
        if case.problem.record and case.problem.sentences:
            groups.setdefault((case.dataset, case.problem.sentences), []).append(case)
    return (group for group in groups.values() if group[1:])


class SharedContext:
    """The premises of several problems. `chat` is the model that translates them, when the first problem asks."""

    def __init__(self, problems: Sequence[Problem], chat: Chat | None) -> None:
        self._problems = problems[:_MAX_PROBLEMS_AT_ONCE]
        self._chat = chat
        self._lock = Lock()
        self._done: Translated | None = None

    def file_for(self, problem: Problem, translate: Translator, chat: Chat | None) -> tuple[str, list[Translated]]:
        """The problem's own file, and the translations that went into it. `chat` is for what it alone needs."""
        with self._lock:
            shared = self._done = self._done or translate(self._joint_text(), self._chat, None)
        premises, _, _ = _cut(shared.text)
        _, questions, remarks = _cut(_in_english(problem))
        if problem not in self._problems:
            context = _without_unused(premises, shared.text)
            text = context + _joined(block.text for block in questions) + remarks
            own = translate(text, chat, Span(len(context), len(text)))
            return own.text, [shared, own]
        ending = f"_{self._problems.index(problem) + 1}"
        found = [block for block in question_blocks(shared.text) if _label(block).endswith(ending)]
        asked = _joined(_relabelled(block, _label(block).removesuffix(ending)) for block in found)
        return _without_unused(premises + asked, shared.text) + remarks, [shared]

    def _joint_text(self) -> str:
        """The premises, and each problem's questions under labels that end in its number: `q_1`, `q_2`."""
        parts = [_cut(_in_english(problem)) for problem in self._problems]
        return parts[0][0] + _joined(
            _relabelled(block, f"{_label(block)}_{number}")
            for number, (_, questions, _) in enumerate(parts, 1)
            for block in questions
        )


def _in_english(problem: Problem) -> str:
    assert problem.record
    return import_record(replace(problem.record, program=None, formulas=()), problem.semantics)


def _cut(text: str) -> tuple[str, list[Block], str]:
    """A file's statements without its questions, those questions, and the comments at its end."""
    blocks, questions = parse(text).blocks, question_blocks(text)
    end = blocks[-1].span.end
    premises = apply_edits(text[:end], [Edit(block.span, "") for block in questions])
    return f"{premises.rstrip()}\n\n", questions, text[end:].removeprefix("\n")


def _joined(questions: Iterable[str]) -> str:
    return "".join(f"{question}\n" for question in questions)


def _label(block: Block) -> str:
    return block.statement.label.text if isinstance(block.statement, syntax.Question) and block.statement.label else ""


def _relabelled(block: Block, label: str) -> str:
    assert isinstance(block.statement, syntax.Question)
    return print_statement(replace(block.statement, label=syntax.Name(label)))


def _without_unused(text: str, whole: str) -> str:
    """Drops the names that only other questions of `whole` use. One more individual could change an answer."""
    unused, edits = _names_used(whole) - _names_used(text), []
    for block in parse(text).blocks:
        if isinstance(declaration := block.statement, syntax.SymbolDecl):
            kept = tuple(name for name in declaration.names if name.text not in unused)
            if not kept:
                edits.append(Edit(Span(block.span.start, block.span.end + 1), ""))
            elif kept != declaration.names:
                edits.append(Edit(block.span, print_statement(replace(declaration, names=kept))))
    return apply_edits(text, edits)


def _names_used(text: str) -> set[str]:
    statements = (block.statement for block in parse(text).blocks)
    nodes = (node for statement in statements for root in syntax.formulas(statement) for node in syntax.walk(root))
    return {node.name.text for node in nodes if isinstance(node, syntax.Apply)}
