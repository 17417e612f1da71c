"""Reads cases that are told in English into the inputs of a rule set.

The model is shown the inputs and the stories. It sees no rule, no question and no answer, and all that it says is
checked like the cells of any table.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import NamedTuple

from logic_checker.checker import Checked
from logic_checker.formulas import Symbol
from logic_checker.sorts import BOOL, DATE, Sort
from logic_engine.formats.cases.columns import inputs_of
from logic_engine.formats.cases.table import CaseTable, HeaderError
from logic_engine.llm.chat import Chat, DiscardableChat, Message, ModelError
from logic_engine.llm.prompts import Prompts
from logic_engine.translation.requests import is_cut_off
from logic_grammar import syntax

# For one request. A longer story goes alone.
_MAX_STORIES = 15
_MAX_CHARACTERS = 12_000


class Story(NamedTuple):
    """What a model read in one text: `inputs` as a table's mapping has them, or else the `failure`."""

    inputs: Mapping[str, object]
    # Details of the text that no input holds.
    unplaced: tuple[str, ...] = ()
    failure: str = ""


# The stories that have been read: by the description of the inputs that they were read into, and then by their text.
KnownStories = dict[str, dict[str, Story]]


def in_batches(texts: Sequence[str]) -> list[list[str]]:
    batches: list[list[str]] = []
    for text in texts:
        if not batches or len(batches[-1]) == _MAX_STORIES or sum(map(len, batches[-1])) + len(text) > _MAX_CHARACTERS:
            batches.append([])
        batches[-1].append(text)
    return batches


class StoryReader:
    """Reads stories for one file. Its inputs are the symbols that it uses and that no rule concludes."""

    def __init__(self, checked: Checked, prompts: Prompts) -> None:
        self._checked, self._prompts = checked, prompts
        sorts = (block.statement for _, block, _ in checked.entries if isinstance(block.statement, syntax.SortDecl))
        self._glosses = {each.name.text: f" ({each.english_text})" for each in sorts if each.english}
        # By the key of each list, the inputs of one of its members. Those of the case itself are under "".
        self._inputs: dict[str, dict[str, Symbol]] = {"": {}}
        self._inputs |= {_list_key(sort, checked): {} for sort in checked.signature.extensible_sorts}
        for each in inputs_of(checked.theory):
            is_of_member = len(each.params) == 1 and each.params[0].is_extensible
            self._inputs[_list_key(each.params[0], checked) if is_of_member else ""][each.name] = each

    @property
    def inputs(self) -> str:
        """The inputs as the model is told of them. While this stays the same, so does what a story says."""
        return "\n".join(self._described())

    def read(self, model: Chat, texts: Sequence[str]) -> list[Story]:
        """Returns a story for each text. It takes one request, and a second for those whose reading has a fault."""
        named = {f"C{number}": text for number, text in enumerate(texts, 1)}
        cases = "\n".join(f"{name}: {json.dumps(text, ensure_ascii=False)}" for name, text in named.items())
        messages = [self._prompts.message("stories", inputs=self.inputs, cases=cases)]
        chat = DiscardableChat(model)
        stories = dict.fromkeys(named, Story({}, failure="The model's reply has no line for it."))
        for _ in range(2):
            try:
                reply = chat.complete(messages)
            except ModelError as error:
                if error.kind == "endpoint":
                    raise
                if is_cut_off(error) and (half := len(texts) // 2):
                    return [*self.read(model, texts[:half]), *self.read(model, texts[half:])]
                return [each._replace(failure=str(error)) if each.failure else each for each in stories.values()]
            for found in _objects_in(reply):
                if (name := str(found.get("case"))) in stories and stories[name].failure:
                    stories[name] = self._story(found)
            if not (faults := "\n".join(f"- {name}: {each.failure}" for name, each in stories.items() if each.failure)):
                break
            messages += [Message("assistant", reply), self._prompts.message("stories_again", faults=faults)]
        else:
            chat.discard()
        return list(stories.values())

    def _described(self) -> Iterator[str]:
        lists = {_list_key(sort, self._checked): sort for sort in self._checked.signature.extensible_sorts}
        for key, inputs in self._inputs.items():
            if key:
                yield f"- {key}, a list{self._glosses.get(lists[key].name, '')}" + ". Each object may have:" * bool(
                    inputs
                )
            for name, symbol in inputs.items():
                gloss = symbol.gloss.replace("{1}", "it") if key else symbol.gloss
                places = "; ".join(f"{{{n}}} is {self._values(sort)}" for n, sort in enumerate(symbol.params, 1))
                if places and not key:
                    name += f"({', '.join(f'{{{n}}}' for n in range(1, len(symbol.params) + 1))})"
                    gloss += f" (a key for each, where {places})"
                yield f"{'  ' * bool(key)}- {name}, {self._values(symbol.result)}: {gloss}".removesuffix(": ")

    def _values(self, sort: Sort) -> str:
        if sort in (BOOL, DATE):
            return "true or false" if sort == BOOL else "a date"
        if isinstance(sort.members, range):
            return f"a whole number from {sort.members.start} to {sort.members.stop - 1}"
        if sort.is_extensible:
            return f"the place of one in the list {_list_key(sort, self._checked)}, from 1"
        if sort.is_number and not sort.members:
            return "a whole number" if sort.is_integer else "a number"
        names = sort.members or [each.name for each in self._checked.signature.constants(sort)]
        return f"one of {' | '.join(map(str, names))}{self._glosses.get(sort.name, '')}"

    def _story(self, found: Mapping[str, object]) -> Story:
        """Makes a story of one JSON object of the reply, whose inputs are checked as a row of a table of cases."""
        said, unplaced = found.get("inputs"), found.get("unplaced") or []
        if not isinstance(said, dict):
            return Story({}, failure="Its `inputs` are no JSON object.")
        if strangers := list(self._strangers(said, "")):
            return Story({}, failure=f"`{strangers[0][:80]}` is no input there.")
        # A heading that is also a query's label could be taken for the answer to expect.
        labels = {each.label.casefold() for each in self._checked.theory.questions}
        inputs = {
            f"given {key}" if key.casefold() in labels and key not in self._inputs else key: said[key] for key in said
        }
        try:
            faults = next(iter(CaseTable(self._checked, [inputs]))).faults
        except HeaderError as error:
            faults = tuple(error.faults)
        details = unplaced if isinstance(unplaced, list) else [unplaced]
        failure = " ".join(f"`{each.name}`: {each.message}" if each.name else each.message for each in faults[:5])
        return Story(inputs, tuple(" ".join(str(each).split()) for each in details), failure)

    def _strangers(self, said: Mapping[str, object], within: str) -> Iterator[str]:
        """The keys that are no inputs. A table would take some, such as a result, and so let the model settle it."""
        for key, value in said.items():
            if key and not within and key in self._inputs:
                members = value if isinstance(value, list) else ()
                yield from (name for each in members if isinstance(each, dict) for name in self._strangers(each, key))
            elif not re.fullmatch(r"[^()]+(?:\([^()]*\))?", key) or key.partition("(")[0] not in self._inputs[within]:
                yield key


def _list_key(sort: Sort, checked: Checked) -> str:
    """The JSON key for the members of a closed sort: its plural, or its own name if a symbol has that."""
    from inflection import pluralize

    plural: str = pluralize(sort.name.lower())
    return sort.name if plural in checked.signature.symbols else plural


def _objects_in(reply: str) -> Iterator[dict[str, object]]:
    """The outermost JSON objects of a reply, whether they stand on lines, in an array or in a fence."""
    decoder, offset = json.JSONDecoder(parse_float=Decimal), 0
    while (start := reply.find("{", offset)) >= 0:
        offset = start + 1
        with suppress(ValueError, RecursionError):
            found, offset = decoder.raw_decode(reply, start)
            yield found
