"""What a model is shown of a file: all of it, under its headings, and the parts in which a long one is asked for.

It is printed from the syntax trees, so it holds no `expect`, no plan and no comment but the headings.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from logic_checker.checker import Checked
from logic_engine.llm.chat import Message, ModelError
from logic_engine.llm.prompts import Prompts
from logic_engine.runtime.errors import LogicError
from logic_engine.translation.slots import Declaration, Slot
from logic_grammar import syntax
from logic_grammar.printer import print_statement

# Of the English that is to be translated.
MAX_CHARACTERS = 100_000
# Of the rest of the file. Only one with a mass of data has more, and then its end is shown.
_MAX_CONTEXT = 200_000
# For one reply.
_MAX_SENTENCES = 60
_MAX_PART = 5_000
_HEADING = re.compile(r"(?:^|(?<=[\r\ufeff]))#(#+ [^\r\n]*[^\s#])[ \t]*(?=[\r\n]|\Z)", re.MULTILINE)


class Instalment(NamedTuple):
    """The slots that one reply is to translate, and the headings that they stand under."""

    slots: list[Slot]
    title: str

    @property
    def names(self) -> str:
        return " to ".join(dict.fromkeys((self.slots[0].name, self.slots[-1].name)))

    def halves(self) -> list["Instalment"]:
        """Splits the instalment in two. Returns an empty list for one that is a single passage or choice."""
        units = list(dict.fromkeys(slot.unit for slot in self.slots))
        middle = next(index for index, slot in enumerate(self.slots) if slot.unit == units[len(units) // 2])
        return [self._replace(slots=each) for each in (self.slots[:middle], self.slots[middle:]) if middle]


def is_cut_off(error: ModelError) -> bool:
    """Whether the reply was too long for the model, so that asking for less may do."""
    return error.kind == "reply" and error.setting == "max_tokens"


class Brief:
    """The requests for the `slots` of one file. Raises `LogicError` if they hold too much English."""

    def __init__(self, checked: Checked, slots: Sequence[Slot], prompts: Prompts) -> None:
        if (size := sum(len(slot.english) for slot in slots)) > MAX_CHARACTERS:
            raise LogicError(
                f"There are {size:,} characters of English to translate, and a model is given at most "
                f"{MAX_CHARACTERS:,}. Split the document, or select a part of it in the editor."
            )
        self._checked, self._slots, self._prompts = checked, slots, prompts
        self._headings = {found.start(): found[1] for found in _HEADING.finditer(checked.source.text)}
        self._starts = list(self._headings)
        self.sections = list(self._sections())
        self.is_long = len(self.sections) > 1
        has_table = any(slot.english.startswith("|") for slot in slots)
        # A short problem that asks its own question is not taught the forms of a policy, nor may it add questions.
        self.may_be_policy = self.is_long or has_table or not checked.theory.questions

    def opening(self, agreed: Iterable[Declaration], with_assumptions: bool) -> list[Message]:
        """The first request. It asks for all of a short text, and for the vocabulary of a long one."""
        prompts, semantics = self._prompts, self._checked.semantics
        system = prompts.teaching("language", with_assumptions=with_assumptions)
        if self.may_be_policy:
            system += f"\n\n{prompts.render('policies')}"
            system += "" if with_assumptions else f"\n{prompts.render('unassuming')}"
        statements = [block.statement for _, block, _ in self._checked.entries]
        vocabulary = [*(each for each in statements if isinstance(each, Declaration)), *agreed]
        lesson = "rules" if semantics.fires_forwards else "closed" if semantics.closes_everything else ""
        request = prompts.render(
            "translate",
            semantics=lesson and prompts.render(lesson),
            vocabulary="\n".join(map(print_statement, vocabulary)) or "(none)",
            context=self._context() or "(nothing)",
            sentences=self._under_headings((slot.span.start, _numbered(slot)) for slot in self._slots),
        )
        request += f"\n\n{prompts.render('vocabulary')}" if self.is_long else ""
        return [Message("system", system), Message("user", request)]

    def _context(self) -> str:
        """The premises and questions that are not being asked for, translated or not."""
        asked = {slot.block.start: slot.kind for slot in reversed(self._slots)}
        items = []
        for file, block, _ in self._checked.entries:
            statement, kind = block.statement, None if file.via else asked.get(block.start)
            if isinstance(statement, syntax.Question) and kind in (None, "option"):
                # A choice's question, and what it supposes, bear on its options even where they need no translating.
                options = tuple(each for each in statement.options if each.formula or not kind)
                statement = replace(statement, expect=None, options=options)
            elif kind or not isinstance(statement, syntax.Premise | syntax.Table):
                continue
            items.append((-1 if file.via else block.start, print_statement(statement)))
        text = self._under_headings(items)
        if len(text) > _MAX_CONTEXT:
            return "(The start of the file is left out.)\n" + text[-_MAX_CONTEXT:].partition("\n")[2]
        return text

    def _under_headings(self, items: Iterable[tuple[int, str]]) -> str:
        """The texts, which stand at these offsets, with the headings that come before each."""
        lines, shown = [], 0
        for offset, text in items:
            above = max(shown, bisect_right(self._starts, offset))
            lines += [*(self._headings[start] for start in self._starts[shown:above]), text]
            shown = above
        return "\n".join(lines)

    def _title(self, slot: Slot) -> str:
        above = bisect_right(self._starts, slot.span.start)
        return self._headings[self._starts[above - 1]].lstrip("# ") if above else ""

    def _sections(self) -> Iterator[Instalment]:
        """Cuts the slots into instalments that each fit one reply.

        What stands under one heading is kept together if it fits, and a choice always is.
        """

        def fits(slots: Sequence[Slot]) -> bool:
            return len(slots) <= _MAX_SENTENCES and sum(len(slot.english) for slot in slots) <= _MAX_PART

        parts: list[list[Slot]] = []
        for _, group in groupby(self._slots, lambda slot: bisect_right(self._starts, slot.span.start)):
            slots = list(group)
            for piece in [slots] if fits(slots) else [list(unit) for _, unit in groupby(slots, lambda slot: slot.unit)]:
                if parts and fits([*parts[-1], *piece]):
                    parts[-1] += piece
                else:
                    parts.append(piece)
        for part in parts:
            titles = dict.fromkeys(filter(None, (self._title(part[0]), self._title(part[-1]))))
            yield Instalment(part, " to ".join(f"“{title}”" for title in titles))


def _numbered(slot: Slot) -> str:
    """The slot as the model is shown it, such as `S3 (premise): ...`.

    The rows of a table and the items of a list get numbers such as `S3.1`, by which a row of the reply names its
    source.
    """
    first, *others = slot.lines.values()
    if slot.kind != "premise" or not others:
        return f"{slot.name} ({slot.kind}): {' '.join(slot.english.split())}"
    rows = (f"  {slot.name}.{number} {line}" for number, line in enumerate(others, 1))
    return "\n".join([f"{slot.name} ({slot.kind}): {first}", *rows])
