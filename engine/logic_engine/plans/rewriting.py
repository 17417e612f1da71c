"""Turns a changed plan into edits of its text. What did not change stays as it was written, and no comment is lost."""

import re
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from logic_checker.checker import Checked
from logic_checker.formulas import fresh_name, show, to_syntax
from logic_checker.premises import Premise
from logic_checker.theory import TypedPlan, TypedStep
from logic_engine.runtime.errors import LogicError
from logic_grammar import syntax
from logic_grammar.builder import span_of
from logic_grammar.document import Block
from logic_grammar.parser import tokenize
from logic_grammar.printer import print_links, print_statement, print_step
from logic_grammar.text import Edit, Lines, Span
from logic_grammar.words import ASIDES, written

# A line with the line end before it: a statement's last line has none after it.
_LINE = re.compile(r"(?:\A|\r\n?|\n)[^\r\n]*")


def find_plan(checked: Checked, label: str) -> tuple[Block, syntax.Plan]:
    for block in checked.document.blocks:
        if isinstance(block.statement, syntax.Plan) and block.statement.label.text == label:
            return block, block.statement
    raise LogicError(f"There is no plan `{label}`.")


def _names(labels: Sequence[str]) -> tuple[syntax.Name, ...]:
    return tuple(map(syntax.Name, labels))


def _syntax(step: TypedStep, with_after: bool) -> syntax.Step:
    return syntax.Step(
        syntax.Name(step.label),
        to_syntax(step.formula) if step.formula else None,
        _names(step.cites),
        _names(step.after if with_after else ()),
        _names(step.discharges),
        step.is_supposition,
        english=syntax.English(step.english) if step.english else None,
    )


def _rows(steps: Sequence[TypedStep]) -> Iterator[str]:
    width = max(len(written(step.label)) for step in steps) + 1
    before = [set(step.after) for step in steps]
    for step in steps:
        yield f"{written(step.label) + ':':{width}} " + " ".join("01"[step.label in each] for each in before)


def plan_text(plan: TypedPlan, as_matrix: bool) -> str:
    steps = tuple(_syntax(step, with_after=not as_matrix) for step in plan.steps)
    text = print_statement(syntax.Plan(syntax.Name(plan.label), syntax.Name(plan.query), steps))
    return "\n    ".join([f"{text}\n  matrix", *_rows(plan.steps)]) if as_matrix and steps else text


def insertion(checked: Checked, plan: TypedPlan, as_matrix: bool, ignoring: Sequence[str] = ()) -> Edit:
    """A new plan goes below its query, with a comment that silences each of the codes in `ignoring`."""
    head, _, rest = plan_text(plan, as_matrix).partition("\n")
    text = "\n".join(filter(None, [head, *(f"  # logic: ignore[{code}]" for code in ignoring), rest]))
    end = checked.labels[plan.query][1].span.end
    has_gap = re.match(r"\s*\Z|(?:[^\S\r\n]*(?:\r\n|\r(?!\n)|\n)){2}", checked.source.text[end:])
    return Edit(Span(end, end), f"\n\n{text}" + ("" if has_gap else "\n"))


def labelling(checked: Checked, premises: Iterable[Premise]) -> dict[str, tuple[str, Edit]]:
    """A step can cite only a premise that has a label. This makes labels for those of the file's own that lack one.

    By the name that such a premise goes by, such as `line 7`, it gives the new label and the edit that writes it.
    """
    taken, found = {*checked.labels, "p"}, {}
    for premise in premises:
        is_own = not premise.is_labelled and premise.place.path == checked.source.path
        if is_own and (block := checked.document.block_at(premise.place.span.start)):
            before = tokenize(block.text[: premise.place.span.start - block.start])
            keywords = [token for token in before if token.type not in ASIDES]
            label, end = fresh_name("p", taken), block.start + span_of(keywords[-1]).end
            found[premise.label] = label, Edit(Span(end, end), f" {label}:")
    return found


def rewriting(checked: Checked, old: TypedPlan, new: TypedPlan, as_matrix: bool | None = None) -> tuple[Edit, ...]:
    """The edits that turn the file's plan `old` into `new`. It keeps its form unless `as_matrix` chooses one."""
    block, statement = find_plan(checked, old.label)
    as_matrix = bool(statement.matrix) if as_matrix is None else as_matrix
    text = _Layout(block.text, statement, old).rewritten(new, as_matrix)
    was, now = _LINE.findall(block.text), _LINE.findall(text)
    starts = list(accumulate(map(len, was), initial=block.start))
    matcher = SequenceMatcher(a=[line.lstrip("\r\n") for line in was], b=[line.lstrip("\r\n") for line in now])
    return tuple(
        Edit(Span(starts[start], starts[end]), "".join(now[first:last]))
        for tag, start, end, first, last in matcher.get_opcodes()
        if tag != "equal"
    )


class _Layout:
    """A plan's text, cut into its head, its steps and its matrix. Comment lines go with what stands below them."""

    def __init__(self, text: str, statement: syntax.Plan, plan: TypedPlan) -> None:
        self._text = text
        self._lines = Lines(text)
        self._statement = statement
        self._steps = {step.label: step for step in plan.steps}
        parts: list[syntax.Node] = [*statement.steps, *filter(None, [statement.matrix])]
        starts = [self._start_of(part) for part in parts]
        self._head = text[: starts[0]] if starts else text
        self._spans = list(map(Span, starts, [*starts[1:], len(text)]))
        first = self._lines.line(self._lines.position(parts[0].span.start).line) if statement.steps else "  "
        self._indent = first[: len(first) - len(first.lstrip())] or "  "

    def _start_of(self, part: syntax.Node) -> int:
        """Where a part's text starts: at the end of the last line above it that is not blank or a comment."""
        number, column = self._lines.position(part.span.start)
        if self._lines.line(number)[: column - 1].strip():
            return part.span.start
        number -= 1
        while self._lines.line(number).lstrip()[:1] in ("", "#"):
            number -= 1
        return self._lines.starts[number - 1] + len(self._lines.line(number))

    def rewritten(self, plan: TypedPlan, as_matrix: bool) -> str:
        remaining = {step.label for step in plan.steps}
        nodes: dict[str, tuple[syntax.Step, Span]] = {}
        # The comments of a step that is gone move to the next one that stays.
        orphans: dict[str, str] = {}
        waiting = ""
        for node, span in zip(self._statement.steps, self._spans, strict=False):
            if node.label.text in remaining:
                nodes[node.label.text], orphans[node.label.text], waiting = (node, span), waiting, ""
            else:
                waiting += self._on_own_lines([text for _, text in self._asides(span, ["COMMENT"])], self._indent)
        pieces = [self._head]
        for step in plan.steps:
            if step.label in nodes:
                pieces += [orphans[step.label], self._patched(*nodes[step.label], step, not as_matrix)]
            else:
                pieces.append(f"\n{self._indent}{print_step(_syntax(step, not as_matrix))}")
        return "".join([*pieces, waiting, self._matrix(plan.steps if as_matrix else ())])

    def _asides(self, span: Span, types: Sequence[str] = ASIDES) -> list[tuple[int, str]]:
        """Comments and English, with their offsets. A large matrix is slow to tokenize and seldom has any."""
        text = span.of(self._text)
        tokens = tokenize(text) if "#" in text or ":::" in text else []
        return [(span.start + span_of(token).start, token.rstrip()) for token in tokens if token.type in types]

    @staticmethod
    def _on_own_lines(asides: Sequence[str], indent: str) -> str:
        return "".join(f"\n{indent}{aside}" for aside in asides)

    def _patched(self, node: syntax.Step, span: Span, step: TypedStep, with_after: bool) -> str:
        """The text of a step, with only what differs from the old step written anew. Its comments are kept."""
        old, wanted = self._steps[step.label], _syntax(step, with_after)
        has_new_links = print_links(node) != print_links(wanted)
        if (old.formula, old.english) == (step.formula, step.english) and not has_new_links:
            return span.of(self._text)
        text = span.of(self._text)
        tokens = tokenize(text)
        code = [span_of(token) for token in tokens if token.type not in ASIDES]
        # The word that starts the links is the token before the first name in them.
        names = [name.span.start - span.start for name in (*node.cites, *node.after, *node.discharges)]
        first_link = max(each.start for each in code if each.start < names[0]) if names else len(text)
        # The step is written anew from its label or from the end of its formula. Asides in that part go below it.
        if step.formula and old.formula != step.formula:
            start, formula = node.label.span.end - span.start, f": {show(step.formula)}"
        else:
            start, formula = max(each.end for each in code if each.end <= first_link), ""
        links = print_links(wanted)
        moved = [aside for _, aside in self._asides(Span(span.start + start, span.start + code[-1].end))]
        rest = text[code[-1].end :]
        if not moved and old.english == step.english:
            return text[:start] + formula + links + rest
        moved += [aside for _, aside in self._asides(Span(span.end - len(rest), span.end))]
        if old.english != step.english:
            moved = [aside for aside in moved if aside.startswith("#")]
            moved[:0] = [f"::: {' '.join(step.english.split())}"] if step.english else []
        first = f"  {moved[0]}" if moved else ""
        return text[:start] + formula + links + first + self._on_own_lines(moved[1:], self._indent * 2)

    def _matrix(self, steps: Sequence[TypedStep]) -> str:
        """The text of the matrix for `steps`, with the old one's comments. With no steps, only those comments."""
        matrix, indent = self._statement.matrix, self._indent
        if not matrix:
            return self._on_own_lines(["matrix", *(indent + row for row in _rows(steps))], indent) if steps else ""
        span = self._spans[-1]
        if not steps:
            return self._on_own_lines([text for _, text in self._asides(span)], indent)
        texts = {"": "matrix"} | {step.label: indent + row for step, row in zip(steps, _rows(steps), strict=True)}
        owners = {self._line_of(row.span.start): row.label.text for row in matrix.rows if row.label}
        owners[self._line_of(matrix.span.start)] = ""
        above: dict[str | None, list[str]] = {}
        for offset, aside in self._asides(span):
            line = self._line_of(offset)
            owner = owners.get(min((number for number in owners if number >= line), default=0))
            if line in owners and owner in texts:
                texts[owner] += f"  {aside}"
            else:
                above.setdefault(owner if owner in texts else None, []).append(aside if owner == "" else indent + aside)
        lines = [line for label, text in texts.items() for line in (*above.get(label, ()), text)]
        text = self._on_own_lines([*lines, *above.get(None, ())], indent)
        # A matrix that says the same keeps its own spacing.
        return span.of(self._text) if text.split() == span.of(self._text).split() else text

    def _line_of(self, offset: int) -> int:
        return self._lines.position(offset).line
