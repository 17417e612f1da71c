"""The formulas of a file, each with the English that it is meant to say."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from logic_checker.checker import Checked
from logic_checker.diagnostics import Place
from logic_checker.formulas import Bind, Expr, Op, Symbol, children, conjunction, symbols_in, walk, with_children
from logic_engine.english.sentences import label_of, statements_in
from logic_engine.words.matching import Wording
from logic_grammar import syntax

Role = Literal["premise", "claim", "option", "step"]
_LIST = re.compile(r"^\||:? - .* - |: (?:-|\(?\w{1,3}[.)]) ")
_TURNS_OPTIONS = r"if|suppos\w*|assum\w*|given|except|not|never|false|untrue|wrong|incorrect|impossible"


@dataclass(frozen=True, eq=False)
class Pair:
    """A formula with the English that is `written` beside it.

    Premises whose English starts with the same sentence make one pair: they say it together.
    """

    role: Role
    written: str
    formulas: tuple[Expr, ...]
    places: tuple[Place, ...]
    # For an option, the English of its choice.
    question: str = ""
    # The `include` through which it came, if it is of another file.
    via: Place | None = None
    is_assumption: bool = False
    # What `formulas` is with each `alternative` line in turn.
    alternatives: tuple[tuple[Expr, ...], ...] = ()
    # A row of a table or a default, whose English may leave out the headings, or tell when the default gives way.
    is_shorthand: bool = False

    @cached_property
    def sentences(self) -> list[str]:
        return statements_in(self.written)

    @cached_property
    def english(self) -> str:
        """What the formula is to say. A label such as "Clue 4:" is no part of that."""
        return " ".join(self.sentences)

    @property
    def is_passage(self) -> bool:
        """Whether it is a list or several sentences, whose words and formulas cannot be paired off."""
        return len(self.sentences) > 1 or bool(_LIST.search(self.written))

    @cached_property
    def formula(self) -> Expr:
        return conjunction(dict.fromkeys(self.formulas))

    @cached_property
    def symbols(self) -> list[Symbol]:
        return symbols_in(self.formulas)

    @cached_property
    def wording(self) -> Wording:
        return Wording(self.english)

    @property
    def stands_alone(self) -> bool:
        """False for an option whose formula also holds a part of the question: a supposition, or a "cannot"."""
        return not (self.question and Wording(self.question).has(_TURNS_OPTIONS))


class Doubt(NamedTuple):
    """A reason to think that a pair's formula does not say what its English does.

    `signal` names the kind of evidence, such as "negation". `meant` would mend the pair's formula.
    """

    signal: str
    pair: Pair
    message: str
    hint: str = ""
    meant: Expr | None = None
    # Whether mending it was shown to change no answer.
    is_harmless: bool = False


def said_of(symbol: Symbol) -> str:
    """A symbol's name and gloss together, as words to look for in a sentence."""
    return f"{symbol.name} {symbol.gloss}"


def places_of(wording: Wording, *exprs: Expr) -> set[int]:
    """The indexes of the words that stand for the symbols of `exprs`."""
    return {at for symbol in symbols_in(exprs) for at in wording.places(symbol.name) or wording.places(symbol.gloss)}


def operators_in(formula: Expr) -> set[str]:
    return {node.op for node in walk(formula) if isinstance(node, Op | Bind)}


def replaced(formula: Expr, old: Expr, new: Expr) -> Expr:
    return new if formula == old else with_children(formula, [replaced(each, old, new) for each in children(formula)])


def pairs_of(checked: Checked) -> list[Pair]:
    groups: dict[object, list[Pair]] = defaultdict(list)
    for file, block, result in checked.entries:
        for row in block.statement.rows if isinstance(block.statement, syntax.Table) else ():
            if row.english and (formula := result.formulas.get(row.span)):
                places = (file.place(block, row.span),)
                pair = Pair("premise", row.english.text, (formula,), places, via=file.via, is_shorthand=True)
                groups[file.source.path, pair.written, False].append(pair)
        for role, holder, question in _holders(block.statement):
            if not (holder.formula and holder.english and (formula := result.formulas.get(holder.formula.span))):
                continue
            is_premise = isinstance(holder, syntax.Premise)
            others = holder.alternatives if isinstance(holder, syntax.Premise | syntax.Question) else ()
            pair = Pair(
                role,
                holder.english.text,
                (formula,),
                (file.place(block, holder.formula.span),),
                question,
                file.via,
                is_assumption=isinstance(holder, syntax.Premise) and holder.keyword == "assume",
                alternatives=tuple((result.formulas[each.formula.span],) for each in others),
                is_shorthand=isinstance(holder, syntax.Premise) and holder.is_default,
            )
            key = file.source.path, label_of(pair.written), pair.sentences[0], pair.is_assumption
            groups[key if is_premise else pair].append(pair)
    return [_joined(group) for group in groups.values()]


def _joined(group: list[Pair]) -> Pair:
    """Merges the pairs of premises that share a sentence into one, which has the longest English."""
    if not group[1:]:
        return group[0]
    formulas, places = (tuple(pair.formulas[0] for pair in group), tuple(pair.places[0] for pair in group))
    alternatives = tuple(
        (*formulas[:at], *other, *formulas[at + 1 :]) for at, pair in enumerate(group) for other in pair.alternatives
    )
    is_shorthand, longest = any(pair.is_shorthand for pair in group), max(group, key=lambda pair: len(pair.written))
    return replace(longest, formulas=formulas, places=places, alternatives=alternatives, is_shorthand=is_shorthand)


def _holders(statement: syntax.Statement) -> Iterator[tuple[Role, syntax.Holder, str]]:
    """Each part of a statement that may have a formula and English: its role, itself, and an option's question."""
    match statement:
        case syntax.Premise():
            yield "premise", statement, ""
        case syntax.Question(english=asked):
            yield "claim", statement, ""
            yield from (("premise", given, "") for given in statement.givens)
            yield from (("option", option, asked.text if asked else "") for option in statement.options)
        case syntax.Plan():
            yield from (("step", step, "") for step in statement.steps)
