"""Gives symbols new words, in the formulas and in the English together."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast

from logic_checker.endings import with_s
from logic_checker.formulas import Symbol
from logic_engine.sets.inventing import Inventor
from logic_engine.sets.problems import Problem
from logic_engine.sets.usage import WORD, Word
from logic_engine.words.morphology import article
from logic_grammar import syntax

Part = TypeVar("Part")

_WITH_ARTICLE = re.compile(rf"(?:\b([Aa]n?) )?({WORD.pattern})")
# The fields of the syntax tree in which a name is that of a sort or a label.
_OTHER_NAMES = ("sort", "parent", "params", "result", "label", "labels", "overrides")
_GLOSSES = {"noun": "{{1}} is a {one}", "adjective": "{{1}} is {one}", "verb": "{{1}} {many}"}


class Renaming:
    """A made-up word for each of `words`. `of` applies them to a problem."""

    def __init__(self, words: Sequence[Word], inventor: Inventor) -> None:
        # From each symbol's name to its new one.
        self.names: dict[str, str] = {}
        self._spellings: dict[str, str] = {}
        self._glosses: dict[str, str] = {}
        for symbol, kind, forms in words:
            new = inventor.word(kind)
            self._spellings |= {form: with_s(new) if has_s else new for form, has_s in forms.items()}
            self.names[symbol.name] = _cased(self._spellings[symbol.name.lower()], symbol.name)
            if symbol.kind == "pred":
                # A made-up name does not show its class, as the old one may have.
                self._glosses[symbol.name] = _GLOSSES[kind].format(one=new, many=with_s(new)) + _object(symbol)

    def of(self, problem: Problem) -> Problem:
        return self._renamed(problem)

    def _renamed(self, part: Part) -> Part:
        """Rebuilds any part of a problem or its syntax tree with the new names and words."""
        changes: Mapping[str, Any]
        match part:
            case syntax.Name(text):
                changes = {"text": self.names.get(text, text)}
            case syntax.English(text):
                changes = {"text": _WITH_ARTICLE.sub(self._respelt, text)}
            case _ if is_dataclass(part):
                kept = ("span", "ignored", *_OTHER_NAMES, *["name"] * isinstance(part, syntax.SortDecl))
                changes = {f.name: self._within(getattr(part, f.name)) for f in fields(part) if f.name not in kept}
                if isinstance(part, syntax.SymbolDecl) and not part.english and part.names[0].text in self._glosses:
                    changes["english"] = syntax.English(self._glosses[part.names[0].text])
            case _:
                return part
        return cast(Part, replace(cast(Any, part), **changes))

    def _within(self, value: object) -> object:
        return tuple(map(self._renamed, value)) if isinstance(value, tuple) else self._renamed(value)

    def _respelt(self, found: re.Match[str]) -> str:
        """The new spelling of a word, if it has one, with "a" or "an" before it made to fit."""
        before, word = found.groups()
        if not (new := self._spellings.get(word.lower())):
            return found[0]
        return (f"{_cased(article(new), before)} " if before else "") + _cased(new, word)


def _cased(new: str, old: str) -> str:
    return new.capitalize() if old[0].isupper() else new


def _object(symbol: Symbol) -> str:
    return " {2}" * (len(symbol.params) == 2)
