"""The built-in translator: fills in a file's untranslated English with edits, and leaves the rest as it is."""

import re
from collections.abc import Iterator, Sequence
from itertools import count

from logic_checker.checker import Checked
from logic_checker.declarations import declaration_of
from logic_checker.diagnostics import Fix
from logic_checker.formulas import Bind, Expr, Symbol, show, symbols_in, to_syntax, walk
from logic_checker.sorts import Sort
from logic_checker.theory import Signature
from logic_engine.editing.doubts import premise_keyword
from logic_engine.editing.layout import lines_after, touches
from logic_engine.english.assumptions import NO_TIES, Presupposition, assumed
from logic_engine.english.gathering import PLAINLY, Gathered, Passage, is_touched, reading_for
from logic_engine.english.prose import english_to_logic
from logic_engine.english.reader import EMPTY, Reading, Text, read_text
from logic_engine.english.translation import Remark, Translation
from logic_engine.english.vocabulary import Vocabulary
from logic_engine.words.readback import english_beside, read_back
from logic_grammar import syntax
from logic_grammar.text import Edit, Span
from logic_grammar.words import written

__all__ = ["english_to_logic", "is_word_for_word", "other_readings", "reasons_declined", "translate_builtin"]


def translate_builtin(checked: Checked, within: Span | None = None, *, assumptions: bool = True) -> Translation:
    """The edits that give the file's untranslated English its formulas, and the reasons for what is declined.

    With `within`, only the lines that it touches are translated, with the lists of things that they need. Without
    `assumptions`, what the text only takes for granted is not written.
    """
    gathered, text, readings = _read(checked)
    waiting = [passage for passage in gathered.passages if passage.sentence in readings]
    passages = [passage for passage in waiting if is_touched(passage, within)]
    done = [passage for passage in passages if not readings[passage.sentence].reason]
    needed = {sort for passage in done for sort in _sorts_in(readings[passage.sentence])}
    done += [
        passage for passage in waiting if not is_touched(passage, within) and readings[passage.sentence].sort in needed
    ]
    labels = _Labels(checked)
    edits = [_filled(passage, readings[passage.sentence], labels) for passage in done]
    edits += [
        Edit(Span(passage.span.end, passage.span.end), "".join(f"\n  alternative {show(each)}" for each in others))
        for passage in done
        if (others := dict.fromkeys(readings[passage.sentence].alternatives.values()))
    ]
    symbols = list(dict.fromkeys(symbol for passage in done for symbol in readings[passage.sentence].symbols))
    lines = list(_preamble(checked, symbols))
    for formula, english, is_assumption in _unsaid(checked, text, done, readings):
        if assumptions or not is_assumption:
            statement = labels.statement(formula, "assume" if is_assumption else "")
            lines.append(f"{statement}  ::: {english}" if english else statement)
    if lines:
        edits.append(_inserted(checked, lines, done, readings))
    declined = [(passage.span, reason) for passage in passages if (reason := readings[passage.sentence].reason)]
    declined += [(span, reason) for span, reason in gathered.declined if not within or touches(span, within)]
    notes = [(passage.span, note) for passage in done for note in readings[passage.sentence].notes]
    declined_remarks, note_remarks = (
        tuple(Remark(checked.source.place(span), message) for span, message in sorted(each))
        for each in (declined, notes)
    )
    return Translation(tuple(edits), len(done), declined_remarks, note_remarks)


def reasons_declined(checked: Checked) -> dict[Span, str]:
    """For each piece of untranslated English, why it would be declined. The reason is empty if it would be read."""
    gathered, _, readings = _read(checked)
    reasons = {
        passage.span: readings[passage.sentence].reason for passage in gathered.passages if passage.sentence in readings
    }
    return reasons | dict(gathered.declined)


def is_word_for_word(checked: Checked) -> bool:
    """Whether the file's premises are just what the grammar makes of their English, whoever wrote them."""
    stated = [each for each in checked.theory.premises if not (each.is_assumption or each.is_implied)]
    # A presupposition's English was made from its formula.
    said = {show(each.formula) for each in stated if each.english not in (read_back(each.formula), NO_TIES)}
    gathered = Gathered(checked)
    sentences = [each._replace(is_wanted=True) for each in gathered.sentences]

    def is_read_with(signature: Signature) -> bool:
        text = read_text(sentences, signature, checked.semantics)
        return said <= {show(formula) for each in gathered.passages if (formula := reading_for(each, text).formula)}

    # Whoever glossed a whole phrase chose the symbols with its meaning in mind, unless the grammar made that gloss.
    return (not Vocabulary(checked.signature).has_phrases and is_read_with(checked.signature)) or is_read_with(EMPTY)


def _read(checked: Checked) -> tuple[Gathered, Text, dict[int, Reading]]:
    """Reads all the file's English together, and gives the reading of each untranslated sentence by its index."""
    gathered = Gathered(checked)
    waiting = [passage for passage in gathered.passages if passage.holder.formula is None]
    text = read_text(gathered.sentences, checked.signature, checked.semantics) if waiting else Text([])
    return gathered, text, {passage.sentence: reading_for(passage, text) for passage in waiting}


def other_readings(checked: Checked, span: Span) -> list[Fix]:
    """The fixes that switch each "either ... or" at `span` between "exactly one" and "at least one"."""
    gathered = Gathered(checked)
    fixes = []
    for passage in gathered.passages:
        old = passage.holder.formula
        if old and is_touched(passage, span) and "eith" in passage.english.text.lower() and passage.asked == PLAINLY:
            usual = gathered.sentences[passage.sentence]._replace(is_wanted=True)
            text = read_text([usual, usual._replace(other="either")], checked.signature, checked.semantics)
            formulas = [each.formula for each in text.readings if each.formula and not each.symbols]
            results = next(result for file, block, result in checked.entries if block is passage.block)
            current = results.formulas.get(old.span)
            if current and len(set(formulas)) == 2 and show(current) in map(show, formulas):
                new = next(formula for formula in formulas if show(formula) != show(current))
                is_exclusive = sum(1 for _ in walk(new)) > sum(1 for _ in walk(current)) or " xor " in show(new)
                title = f"Read “either … or” as {'exactly one' if is_exclusive else 'at least one'}"
                # An `alternative` that holds the other reading changes places with it.
                twins = [span for span, formula in results.formulas.items() if show(formula) == show(new)]
                twins = twins if getattr(passage.holder, "alternatives", ()) else []
                changes = [(old.span, new), *((span, current) for span in twins)]
                fixes.append(Fix(title, tuple(Edit(at.shifted(passage.block.start), show(to)) for at, to in changes)))
    return fixes


def _sorts_in(reading: Reading) -> Iterator[Sort]:
    formulas = [reading.formula] if reading.formula else []
    for symbol in (*reading.symbols, *symbols_in(formulas)):
        yield from (*symbol.params, symbol.result)
    for node in (node for formula in formulas for node in walk(formula) if isinstance(node, Bind)):
        yield from (variable.sort for variable in node.variables)


class _Labels:
    """Writes new statements, each with a label that the file does not have yet."""

    def __init__(self, checked: Checked) -> None:
        self._taken = checked.labels
        self._numbers = {keyword: count(1) for keyword in ("fact", "rule", "assume", "query")}

    def statement(self, formula: Expr, keyword: str = "") -> str:
        keyword = keyword or premise_keyword(to_syntax(formula))
        label = next(each for number in self._numbers[keyword] if (each := f"{keyword[0]}{number}") not in self._taken)
        return f"{keyword} {label}: {show(formula)}"


def _filled(passage: Passage, reading: Reading, labels: _Labels) -> Edit:
    """The edit that puts a reading into its statement. A sentence that asserts nothing becomes a comment."""
    holder, start = passage.holder, passage.block.start
    if isinstance(holder, syntax.Question | syntax.Option | syntax.Step) and reading.formula:
        end = start + holder.label.span.end
        is_tight = re.match(r" :::", passage.block.text[holder.label.span.end :])
        return Edit(Span(end, end), f": {show(reading.formula)}{' ' if is_tight else ''}")
    if not reading.sort and not reading.formula:
        return Edit(
            passage.span, re.sub(r"(^|[\r\n])[^\S\r\n]*:::", r"\1#", passage.english.span.of(passage.block.text))
        )
    keyword = "query" if passage.is_conclusion else ""
    code = labels.statement(reading.formula, keyword) if reading.formula else _sort_declaration(reading.sort)
    return Edit(Span(start, start + len(":::")), f"{code}  :::")


def _sort_declaration(sort: Sort | None) -> str:
    assert sort and sort.members
    if isinstance(sort.members, range):
        return f"sort {written(sort.name)} = 1..{sort.size}"
    return f"sort {written(sort.name)} = {{{', '.join(written(str(member)) for member in sort.members)}}}"


def _preamble(checked: Checked, symbols: Sequence[Symbol]) -> Iterator[str]:
    """The lines that declare the new symbols, and the sorts of places that they need."""
    places = [symbol.result for symbol in symbols if symbol.result.is_integer and symbol.result.is_closed]
    yield from (_sort_declaration(sort) for sort in dict.fromkeys(places) if sort.name not in checked.signature.sorts)
    ordered = sorted(symbols, key=lambda symbol: ("const", "pred", "func").index(symbol.kind))
    yield from (f"{declaration_of(symbol)}  ::: {symbol.gloss}" for symbol in ordered)


def _unsaid(
    checked: Checked, text: Text, done: Sequence[Passage], readings: dict[int, Reading]
) -> Iterator[Presupposition]:
    """What goes without saying, where it bears on a sentence that was just translated."""
    theory = checked.theory
    stated = [premise.formula for premise in theory.premises]
    asked = [question.formula for question in theory.questions if question.formula]
    asked += [option.formula for question in theory.questions for option in question.options if option.formula]
    new = {symbol for passage in done for symbol in readings[passage.sentence].symbols}
    used: set[Symbol] = set()
    for passage in done:
        if formula := readings[passage.sentence].formula:
            (stated if isinstance(passage.holder, syntax.Premise) and not passage.is_conclusion else asked).append(
                formula
            )
            used.update(symbols_in([formula]))
    for each in text.presuppositions:
        symbols = symbols_in([each.formula])
        is_declared = all(s in new or s.kind == "member" or s.name in checked.signature.symbols for s in symbols)
        if is_declared and not new.isdisjoint(symbols):
            stated.append(each.formula)
            yield each
    for formula in dict.fromkeys(assumed(stated, asked, checked.semantics)) if used else ():
        if formula not in stated and not used.isdisjoint(symbols_in([formula])):
            yield Presupposition(formula, english_beside(formula), True)


def _inserted(checked: Checked, lines: Sequence[str], done: Sequence[Passage], readings: dict[int, Reading]) -> Edit:
    """The edit that adds `lines` after the last declaration, old or new, or at the top of a file that has none."""
    blocks = checked.document.blocks
    declarations = [b for b in blocks if isinstance(b.statement, syntax.SortDecl | syntax.SymbolDecl)]
    declarations += [passage.block for passage in done if readings[passage.sentence].sort]
    if declarations:
        return lines_after(max(block.span.end for block in declarations), lines)
    headers = [
        b
        for b in blocks
        if isinstance(b.statement, syntax.Semantics | syntax.Include) and b.start < done[0].block.start
    ]
    if headers:
        return lines_after(headers[-1].span.end, ["", *lines])
    return Edit(Span(blocks[0].start, blocks[0].start), "".join(f"{line}\n" for line in lines) + "\n")
