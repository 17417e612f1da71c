"""Moves and removes premises, and moves options, as far as their English allows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, takewhile
from random import Random

from logic_engine.sets.problems import Problem, Stated
from logic_engine.sets.usage import WORD
from logic_engine.words.names import name_words
from logic_grammar import syntax

Premises = Sequence[Stated[syntax.Premise]]

_LEANING = re.compile(
    r"(?:but|however|yet|still|and|also|so|then|otherwise|instead|likewise|similarly|moreover|besides|even so|except|"
    r"in (?:that|this) case|the (?:same|former|latter|others?|rest)|such|this|that|these|he|she|they|his|her|its|their|"
    r"it(?! is (?:not )?(?:true|false|the case)))\b|.*\b(?:too|as well|either)\.$",
    re.IGNORECASE,
)
_PRONOUN = re.compile(r"\b(?:he|she|it|they|him|her|them|his|its|their|this|these)\b", re.IGNORECASE)
_OF_OTHER_OPTIONS = re.compile(r"\b(?:above|below|these|those|others?|options?|both|neither|none|all of)\b", re.I)


def paragraphs(problem: Problem) -> list[list[Stated[syntax.Premise]]]:
    """Groups the premises that must move together: a sentence stays with the one that it refers to or continues."""
    found: list[list[Stated[syntax.Premise]]] = []
    individuals = problem.individuals
    for each in problem.premises:
        english = each.statement.english_text
        if (
            found
            and english
            and (english == found[-1][-1].statement.english_text or _leans(each.statement, individuals))
        ):
            found[-1].append(each)
        else:
            found.append([each])
    return found


def _leans(premise: syntax.Premise, individuals: set[str]) -> bool:
    """Whether the English needs the sentence before: it opens as a sequel, or has a pronoun for someone unnamed."""
    english = premise.english_text
    said = set(WORD.findall(english.lower()))
    nodes = syntax.walk(premise.formula) if premise.formula else ()
    names = {node.name.text for node in nodes if isinstance(node, syntax.Apply)} & individuals
    lacks_a_name = any(said.isdisjoint(map(str.lower, name_words(name))) for name in names)
    return bool(english[0].islower() or _LEANING.match(english) or (lacks_a_name and _PRONOUN.search(english)))


def removable(problem: Problem) -> list[int]:
    """The indexes of the premises that no other statement leans on, shares its English with, or names."""
    question, premises = problem.question.statement, [each.statement for each in problem.premises]
    named = {name for each in premises for name in each.overrides}
    named.update(label for without in question.withouts for label in without.labels)
    sentences = Counter(each.english_text for each in premises if each.english)
    ends = accumulate(map(len, paragraphs(problem)))
    return [
        end - 1
        for end in ends
        if (last := premises[end - 1]).formula and last.label not in named and sentences[last.english_text] < 2
    ]


def shuffled(problem: Problem, added: Premises, chance: Random, *, keep_order: bool) -> Problem:
    """Returns the problem with its premises shuffled, unless `keep_order`, and with `added` put in anywhere.

    English with no formula sets the scene, so what opens with it stays first.
    """
    groups = paragraphs(problem)
    opening = list(takewhile(lambda group: not group[0].statement.formula, groups))
    rest = groups[len(opening) :]
    if not keep_order:
        chance.shuffle(rest)
    for each in added:
        rest.insert(chance.randint(0, len(rest)), [each])
    return replace(problem, premises=tuple(each for group in (*opening, *rest) for each in group))


def relabelled(problem: Problem) -> Problem:
    """Returns the problem with its premises labelled `p1`, `p2` and so on, and its question `q`.

    An author's labels may keep an old word, tell a distractor, or say what the answer was.
    """
    new = [syntax.Name(f"p{number}") for number in range(1, len(problem.premises) + 1)]
    labels = {each.statement.label: label for each, label in zip(problem.premises, new, strict=True)}

    def premise(old: syntax.Premise) -> syntax.Premise:
        return replace(old, overrides=tuple(labels[name] for name in old.overrides))

    premises = (
        replace(each, statement=replace(premise(each.statement), label=label if each.statement.formula else None))
        for each, label in zip(problem.premises, new, strict=True)
    )
    question = problem.question.statement
    withouts = tuple(syntax.Without(tuple(labels[name] for name in each.labels)) for each in question.withouts)
    problem = problem.asking(replace(question, label=syntax.Name("q"), withouts=withouts))
    return replace(problem, premises=tuple(premises))


def can_move_options(question: syntax.Question) -> bool:
    """Whether the options of a choice may change places.

    They may not if one speaks of the others, as "None of these" does, or if any English names one by its label.
    """
    labels = "|".join(re.escape(option.label.text) for option in question.options)
    by_label = re.compile(rf"(?<!^)\b(?:{labels})\b|^(?:{labels})(?:\)|,| and | or | only)")
    texts = [option.english_text for option in question.options]
    return not any(map(_OF_OTHER_OPTIONS.search, texts)) and not any(
        map(by_label.search, [*texts, question.english_text])
    )


def with_answer_at(question: syntax.Question, old: str, new: str, chance: Random) -> syntax.Question:
    """Shuffles the options under their labels, so that what was option `old` becomes option `new`."""
    others = [option for option in question.options if option.label.text != old]
    chance.shuffle(others)
    labels = [option.label for option in question.options]
    others.insert(labels.index(syntax.Name(new)), question.options[labels.index(syntax.Name(old))])
    return replace(question, options=tuple(replace(o, label=label) for o, label in zip(others, labels, strict=True)))
