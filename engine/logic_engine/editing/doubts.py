"""Settles the doubts that a file records: assumptions and second readings. Each takes a person's judgement."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from logic_checker.checker import Checked, check
from logic_checker.diagnostics import Source
from logic_checker.includes import Loader
from logic_checker.labels import free_label
from logic_checker.ledger import Entry
from logic_engine.editing.layout import lines_after, removed_statement, replaced_parts
from logic_engine.runtime.errors import LogicError
from logic_engine.words.readback import english_beside
from logic_grammar import syntax
from logic_grammar.builder import span_of
from logic_grammar.document import Block
from logic_grammar.parser import parse_formula, tokenize
from logic_grammar.printer import print_expr
from logic_grammar.text import LINE_END, Edit, Span
from logic_grammar.words import ASIDES


class Settlement(NamedTuple):
    title: str
    # By path, since the statement may stand in an included file.
    edits: Mapping[str, Sequence[Edit]]


def premise_keyword(formula: syntax.Expr) -> Literal["fact", "rule"]:
    """`rule` for a formula with a `forall` or a condition, and else `fact`. The two keywords mean the same."""
    is_rule = any(getattr(node, "op", "") in ("forall", "->", "<->") for node in syntax.walk(formula))
    return "rule" if is_rule else "fact"


def _in_words(entry: Entry, formula: syntax.Expr) -> str:
    typed = entry[2].formulas.get(formula.span)
    return " ".join(english_beside(typed).split() if typed else ()) or print_expr(formula)


def settle_assumption(checked: Checked, entry: Entry) -> Iterator[Settlement]:
    """Yields the two ways to settle an `assume`: accept it, or remove it and its citations."""
    file, block, _ = entry
    premise = block.statement
    if not isinstance(premise, syntax.Premise) or premise.keyword != "assume" or not premise.formula:
        return
    keyword: str = premise_keyword(premise.formula)
    said = premise.english_text or _in_words(entry, premise.formula)
    accepting = Edit(Span(0, len("assume")).shifted(block.start), keyword)
    if premise.is_default:
        word = next(token for token in tokenize(block.text) if token == "default")
        keyword, accepting = "default", Edit(Span(0, span_of(word).start).shifted(block.start), "")
    yield Settlement(f"Accept as a {keyword}: {said}", {file.source.path: [accepting]})
    comments = "\n".join(token for token in tokenize(block.text) if token.type == "COMMENT")
    edits = {file.source.path: [Edit(block.span, comments) if comments else removed_statement(file.document, block)]}
    for other, citing, result in checked.entries:
        if premise.label and citing is not block and any(use.name == premise.label for use in result.label_uses):
            edits.setdefault(other.source.path, []).extend(replaced_parts(citing, _uncited(citing, premise.label)))
    yield Settlement(f"Remove the assumption: {said}", {path: sorted(each) for path, each in edits.items()})


def _citations(statement: syntax.Statement) -> list[tuple[syntax.Name, ...]]:
    match statement:
        case syntax.Premise() | syntax.Table():
            return [statement.overrides]
        case syntax.Question():
            return [without.labels for without in statement.withouts]
    return [step.cites for step in statement.steps] if isinstance(statement, syntax.Plan) else []


def _uncited(block: Block, label: syntax.Name) -> Iterator[Edit]:
    """Yields edits that remove `label` from a statement's `without`, `by` or `overrides`, and the keyword if alone."""
    for names in (each for each in _citations(block.statement) if label in each):
        start, end = names[0].span.start, names[-1].span.end
        text = ", ".join(name.span.of(block.text) for name in names if name != label)
        if not text:
            *_, before, keyword = (token for token in tokenize(block.text[:start]) if token.type not in ASIDES)
            # A rule's own label is rewritten too, so that no space is left before the colon.
            start, text = (
                (span_of(before).start, str(before)) if keyword == "overrides" else (span_of(keyword).start, "")
            )
        first, *others = _runs(block, Span(start, end))
        yield from (Edit(first, text), *(Edit(run, "") for run in others))


def pick_reading(entry: Entry) -> Iterator[Settlement]:
    """For each reading, the first one too, the edit that leaves only that one."""
    block = entry[1]
    statement = block.statement
    if not isinstance(statement, syntax.Premise | syntax.Question) or not statement.alternatives:
        return
    assert statement.formula
    name = f"`{statement.label.text}`" if statement.label else "it"
    formulas = [statement.formula, *(each.formula for each in statement.alternatives)]
    words = [_in_words(entry, formula) for formula in formulas]
    for formula, said in zip(formulas, words, strict=True):
        told_apart = said if words.count(said) == 1 else f"{said} ({print_expr(formula)})"
        edits = replaced_parts(block, _leaving(block, statement, formula))
        yield Settlement(f"Read {name} as: {told_apart}", {entry[0].source.path: edits})


def _leaving(block: Block, statement: syntax.Premise | syntax.Question, chosen: syntax.Expr) -> Iterator[Edit]:
    """Yields edits that leave `chosen` as the statement's only reading.

    Comments stay, and so does the statement's English. If it has none, that of the chosen reading does.
    """
    if statement.formula and chosen is not statement.formula:
        first, *others = _runs(block, statement.formula.span)
        yield Edit(first, " ".join(run.of(block.text) for run in _runs(block, chosen.span)))
        yield from (Edit(run, "") for run in others)
    for other in statement.alternatives:
        yield from (Edit(run, "") for run in _runs(block, other.span))
        if other.english and (statement.english or other.formula is not chosen):
            yield from (Edit(line, "") for line in _runs(block, other.english.span, of_english=True))


def _runs(block: Block, span: Span, of_english: bool = False) -> list[Span]:
    """The code within `span`, or with `of_english` the English, as one span for each line."""
    runs: list[Span] = []
    for token in tokenize(block.text):
        start, end = span_of(token)
        if span.start <= start < span.end and (token.type == "ENGLISH" if of_english else token.type not in ASIDES):
            is_same_line = runs and not LINE_END.search(block.text, runs[-1].end, start)
            runs.append(Span(runs.pop().start if is_same_line else start, end))
    return runs


def add_assumptions(checked: Checked, question: str, formulas: Sequence[str], loader: Loader) -> Edit:
    """An `assume` for each formula, with its English, below the last premise or declaration above a question."""
    asked = checked.labels[question][1] if question in checked.labels else None
    if not asked or not isinstance(asked.statement, syntax.Question):
        raise LogicError(f"There is no query or choice `{question}`.")
    taken, lines = set(checked.labels), []
    for text in formulas:
        if isinstance(formula := parse_formula(text), syntax.Broken):
            raise LogicError(f"`{text}` cannot be assumed. {formula.message}")
        taken.add(label := free_label("a", taken))
        line = f"assume {label}: {print_expr(formula)}"
        trial = check(Source(checked.source.path, f"{checked.source.text}\n{line}"), loader, checked)
        if not (typed := next(iter(trial.labels[label][2].formulas.values()), None)):
            raise LogicError(f"`{text}` cannot be assumed: it does not fit the declarations.")
        english = " ".join(english_beside(typed).split())
        lines.append(f"{line}  ::: {english}" if english else line)
    above = checked.document.blocks[: checked.document.count_before(asked.start)]
    ends = [block.span.end for block in above if not isinstance(block.statement, syntax.Question | syntax.Plan)]
    if not ends:
        return Edit(Span(asked.start, asked.start), "".join(f"{line}\n" for line in lines))
    return lines_after(ends[-1], lines)
