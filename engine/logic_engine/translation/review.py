"""Asks a model whether each formula, read back as English, says what its sentence says."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from logic_checker.checker import Checked
from logic_checker.diagnostics import Place
from logic_checker.formulas import Truth
from logic_engine.english.translation import Remark
from logic_engine.llm.chat import Chat, DiscardableChat
from logic_engine.llm.prompts import Prompts
from logic_engine.llm.replies import tagged
from logic_engine.translation.draft import Draft
from logic_engine.words.readback import read_back
from logic_grammar import syntax
from logic_grammar.syntax import holders

_MAX_ITEMS = 20
_BACKGROUND = "Nothing: the sentence only sets the scene, or lists what there is."
_VERDICT = re.compile(r"(same|differs?|different)\b[\s:,.–—-]*(.*)", re.IGNORECASE)


class _Pair(NamedTuple):
    place: Place
    sentence: str
    reading: str


def review_formulas(draft: Draft, chat: Chat, prompts: Prompts) -> None:
    """Has the model judge each formula against its sentence, and records that in the draft. Raises `ModelError`."""
    pairs = list(_pairs(draft.checked))
    for start in range(0, len(pairs), _MAX_ITEMS):
        items = {f"S{number}": pair for number, pair in enumerate(pairs[start : start + _MAX_ITEMS], 1)}
        listed = "\n".join(f"{name}\n  sentence: {p.sentence}\n  formula: {p.reading}" for name, p in items.items())
        attempt = DiscardableChat(chat)
        said = tagged(attempt.complete([prompts.message("review", items=listed)]))
        for name, pair in items.items():
            verdict = _VERDICT.fullmatch(said.get(name, [""])[-1])
            if not verdict:
                attempt.discard()
                draft.remark("unreviewed", [Remark(pair.place, "The model's reply has no verdict on it.")])
            elif verdict[1].lower() == "same":
                draft.agreed_formulas += 1
            else:
                why = f"The formula reads “{pair.reading}” {verdict[2][:300]}".strip()
                draft.remark("disputed", [Remark(pair.place, why)])


def _pairs(checked: Checked) -> Iterator[_Pair]:
    """Yields each sentence of the file with its formula read back as English.

    Premises that have the same English make one pair, and so do the rows of a table that are from one line.
    """
    groups: dict[object, list[_Pair]] = defaultdict(list)
    for file, block, result in (entry for entry in checked.entries if not entry[0].via):
        statement = block.statement
        for holder in statement.rows if isinstance(statement, syntax.Table) else holders(statement):
            code = holder if isinstance(holder, syntax.TableRow) else holder.formula
            if holder.english and code and (formula := result.formulas.get(code.span)):
                sentence = holder.english.text
                if isinstance(holder, syntax.Option) and isinstance(statement, syntax.Question) and statement.english:
                    sentence += f" (as the answer to: {statement.english.text})"
                elif isinstance(statement, syntax.Table) and statement.english:
                    sentence += f" (a line under: {statement.english.text})"
                reading = _BACKGROUND if formula == Truth(True) else read_back(formula)
                pair = _Pair(file.place(block, holder.english.span), " ".join(sentence.split()), reading)
                groups[sentence if isinstance(holder, syntax.Premise | syntax.TableRow) else pair].append(pair)
    for group in groups.values():
        yield group[0]._replace(reading=" ".join(dict.fromkeys(each.reading for each in group)))
