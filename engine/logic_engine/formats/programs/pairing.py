"""Puts the problem's own sentences beside a program's statements, so that the checker compares with those.

What a program says after `:::` is the model's copy, and may be as wrong as the formula.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import takewhile

from logic_engine.english.sentences import split_sentences
from logic_engine.formats.drafts import english
from logic_engine.formats.programs.program import Item, Program
from logic_engine.formats.records.questions import is_scenery, restricts
from logic_engine.formats.records.reading import Record
from logic_engine.words.matching import NOT_IN_PROBLEM, content_of, words_of
from logic_grammar import syntax

# The least likeness, from 0 to 1, at which a statement is taken to stand for a sentence.
_ALIKE = 0.5
# How many of the sentences that share most words with a statement are looked at closely.
_CANDIDATES = 8


def paired(program: Program, record: Record) -> Program:
    """`program` with the English of `record`. A bare program has only its own."""
    copied = {words_of(item.english) for item in program.premises}
    scenery = dict.fromkeys(each for each in record.sentences if is_scenery(each) and words_of(each) not in copied)
    sentences = [sentence for sentence in record.sentences if sentence not in scenery]
    result = replace(program, scenery=[*scenery, *program.scenery])
    if record.is_choice:
        result.question = record.question or program.question
        options = [(letter, _with_english(item, record.options.get(letter, ""))) for letter, item in program.options]
        missing = [(key, Item(None, text)) for key, text in record.options.items() if key not in dict(options)]
        result.options = options + missing
    elif record.question:
        first, *others = program.claims or [Item(None)]
        result.claims = [_with_english(first, record.question), *others]
    if sentences:
        supposition = _supposition(record.question) if record.is_choice else ""
        _pair_premises(result, sentences, supposition)
    order = {sentence: at for at, sentence in enumerate(record.sentences)}
    result.scenery.sort(key=lambda text: order.get(text, len(order)))
    return result


def _with_english(item: Item, sentence: str) -> Item:
    if not sentence or words_of(sentence) == words_of(item.english):
        return replace(item, english=sentence or item.english)
    return replace(item, english=sentence, note=f"The program has: {item.english}" if item.english else "")


def _supposition(question: str) -> str:
    """What `If Ann is first, then which …?` supposes."""
    for end in (", then ", ", which ", ", what ", ", how ", ", each "):
        if question.startswith("If ") and end in question:
            return question[3:].partition(end)[0]
    return ""


def _pair_premises(program: Program, sentences: list[str], supposition: str) -> None:
    texts = [*sentences, supposition] if supposition else sentences
    chosen = _Matcher(texts).choose(program.premises)
    members: dict[int, list[Item]] = defaultdict(list)
    for index, item in enumerate(program.premises):
        for at in chosen.get(index, ()):
            members[at].append(item)
    divided = {at for at, items in members.items() if _divide(items, texts[at])}
    premises = []
    for index, item in enumerate(program.premises):
        if index in chosen and not divided.intersection(chosen[index]):
            item = _with_english(item, " ".join(texts[at] for at in chosen[index]))
        elif index not in chosen and item.formula and not item.is_setup:
            item = replace(item, english=f"{NOT_IN_PROBLEM} {item.english}")
        premises.append(item)
    stated = {texts[at] for at in members}
    left_out = [text for text in sentences if text not in stated]
    if program.options:
        story = [text for _, text in takewhile(lambda pair: not _is_stated(members.get(pair[0], ())), enumerate(texts))]
        left_out = _without_story(program, left_out, set(story))
    if supposition and len(sentences) not in members:
        if len(program.givens) == 1:
            program.givens = [_with_english(program.givens[0], supposition)]
        elif not program.givens and not _is_in_every_option(program):
            left_out.append(supposition)
    program.premises = premises + [Item(None, text) for text in dict.fromkeys(left_out)]


def _divide(items: Sequence[Item], sentence: str) -> bool:
    """Whether the statements have cut the sentence into parts, which they can then keep."""
    parts = [words_of(item.english) for item in items]
    rest = Counter(words_of(sentence))
    rest.subtract(word for part in parts for word in part)
    return len(parts) > 1 and all(parts) and {word for word, count in rest.items() if count} <= {"and", "but"}


def _is_stated(items: Sequence[Item]) -> bool:
    return any(not item.is_setup for item in items)


def _without_story(program: Program, left_out: list[str], story: set[str]) -> list[str]:
    """Of a puzzle's opening, a sentence that lists a sort's members glosses it, and one that restricts nothing goes."""
    kept = []
    program.declarations = list(program.declarations)
    for sentence in left_out:
        listed = [
            (index, each)
            for index, each in enumerate(program.declarations)
            if sentence in story and isinstance(each, syntax.SortDecl) and _lists(sentence, each)
        ]
        if listed:
            index, declaration = listed[0]
            program.declarations[index] = replace(declaration, english=english(sentence))
        elif sentence in story and not restricts(sentence):
            program.scenery.append(sentence)
        else:
            kept.append(sentence)
    return kept


def _lists(sentence: str, sort: syntax.SortDecl) -> bool:
    members = sort.members.items if isinstance(sort.members, syntax.Members) else ()
    words = {word for member in members if isinstance(member, syntax.Name) for word in content_of(member.text)}
    return bool(words) and not sort.english and words <= set(content_of(sentence))


def _is_in_every_option(program: Program) -> bool:
    """Whether the options share a condition or a conjunct, which is then the question's supposition."""
    shared = [
        {arg for node in syntax.walk(item.formula) if isinstance(node, syntax.Op) and node.op in ("and", "->")
         for arg in node.args}
        for _, item in program.options
        if item.formula
    ]  # fmt: skip
    return bool(shared and set.intersection(*shared))


def _named(item: Item) -> tuple[str, ...]:
    """The words of a statement's names, each argument before its predicate as a subject stands before its verb."""
    if not item.formula:
        return content_of(item.code)
    nodes = list(syntax.walk(item.formula))
    bound = {binder.name for node in nodes if isinstance(node, syntax.Bind) for binder in node.binders}
    arguments = {id(arg) for node in nodes if isinstance(node, syntax.Apply) for arg in node.args}
    names = [
        each.name
        for node in nodes
        if isinstance(node, syntax.Apply) and id(node) not in arguments
        for each in (*node.args[:1], node, *node.args[1:])
        if isinstance(each, syntax.Apply) and each.name not in bound
    ]
    return tuple(word for name in names for word in content_of(name.text))


def _spelled(text: str) -> str:
    return f" {' '.join(words_of(text))} "


class _Matcher:
    def __init__(self, sentences: Sequence[str]) -> None:
        self._contents = [content_of(sentence) for sentence in sentences]
        self._spelled = [_spelled(sentence) for sentence in sentences]
        self._verbatim: dict[tuple[str, ...], list[int]] = defaultdict(list)
        self._having: dict[str, list[int]] = defaultdict(list)
        for at, sentence in enumerate(sentences):
            self._verbatim[words_of(sentence)].append(at)
            for word in set(self._contents[at]):
                self._having[word].append(at)

    def choose(self, items: Sequence[Item]) -> dict[int, list[int]]:
        """The sentences that each statement stands for, if any. Copies go first, then quoted parts, then the rest."""
        chosen = {index: copied for index, item in enumerate(items) if (copied := self._copied(item.english))}
        copied_ones = {at for each in chosen.values() for at in each}
        taken = set(copied_ones)
        pairs = [pair for index, item in enumerate(items) if index not in chosen for pair in self._near(index, item)]
        pairs.sort(key=lambda pair: (-pair[0], abs(pair[1] - pair[2])))
        for _, index, at, _ in pairs:
            said = items[index].english
            if index not in chosen and at not in copied_ones and said and _spelled(said) in self._spelled[at]:
                chosen[index] = [at]
                taken.add(at)
        for likeness, index, at, is_part in pairs:
            if index not in chosen and at not in taken and (likeness >= _ALIKE or is_part):
                chosen[index] = [at]
                taken.add(at)
        # One sentence may give several statements. But words from inside a sentence that another statement has
        # copied whole, such as a rule's condition, are no statement of the problem.
        matched = {at for likeness, _, at, _ in pairs if likeness >= 1}
        for likeness, index, at, is_part in pairs:
            is_spare = at in copied_ones if items[index].english else at in matched and likeness < 1
            if index not in chosen and is_part and not is_spare:
                chosen[index] = [at]
        return chosen

    def _copied(self, said: str) -> list[int]:
        if words_of(said) in self._verbatim:
            return self._verbatim[words_of(said)][:1]
        pieces = [words_of(piece) for piece in split_sentences(said)]
        return [self._verbatim[piece][0] for piece in pieces] if all(map(self._verbatim.get, pieces)) else []

    def _near(self, index: int, item: Item) -> Iterator[tuple[float, int, int, bool]]:
        """For some sentences: the likeness, both indexes, and whether nearly all the statement's words are there."""
        words = content_of(item.english) or (() if item.is_setup else _named(item))
        # "All differ" over the objects themselves goes with the sentence that lists them.
        if item.is_setup and isinstance(item.formula, syntax.Op):
            words = _named(item)
        # A word that most sentences of a long text have would make this quadratic, and tells nothing.
        shared = Counter(at for word in set(words) for at in self._having.get(word, ())[:200])
        for at in sorted(shared, key=lambda at: (-shared[at], len(self._contents[at])))[:_CANDIDATES]:
            content = self._contents[at]
            overlap = 2 * shared[at] / (len(set(words)) + len(set(content)))
            in_order = SequenceMatcher(None, words[:60], content[:60], autojunk=False).ratio()
            is_part = shared[at] >= 0.75 * len(set(words))
            if is_part or not item.is_setup:
                yield overlap + in_order / 100, index, at, is_part
