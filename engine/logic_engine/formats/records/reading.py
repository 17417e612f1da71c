"""Reads benchmark records, in their several shapes, as one kind of problem."""

import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

from logic_checker.diagnostics import counted, listed
from logic_engine.english.sentences import split_sentences
from logic_engine.formats.records import keys as spelt
from logic_engine.formats.records.answers import Grid, grid_in
from logic_engine.formats.records.keys import PARTS, SPELLINGS, Keys, Layout, flattened, members_of, plain, texts
from logic_engine.formats.records.options import (
    STANDARD_OPTIONS,
    Label,
    Meaning,
    meanings,
    read_options,
    split_options,
    verdict_named,
)
from logic_engine.formats.records.questions import claim_in, sentences_of, told_and_asked
from logic_engine.formats.records.sources import BrokenRow, values_in
from logic_engine.runtime.errors import UsageError

_ASKS_WHICH = re.compile(r"(?:^|, (?:then )?)(?:which|who|what|where|how many)\b[^.]*\?$", re.IGNORECASE)
_LIKE_PREMISES = re.compile(r"premise|context|passage|fact|rule|clue|constraint|condition|assumption")
_LIKE_OPTIONS = re.compile(r"option|choice|candidate|alternative")
_MAX_NAMED_KEYS = 12


@dataclass(frozen=True)
class Record:
    """Its `repr` is in the digest by which stored rows know their problem, so a new field stays out of that."""

    id: str
    sentences: tuple[str, ...] = ()
    # For a choice, the question; otherwise the claim that is to be judged.
    question: str = ""
    # By letter.
    options: Mapping[str, str] = field(default_factory=dict)
    # The letter of the right option, if the record says.
    label: str | None = None
    # One for each sentence and then one for the claim, if the record has formulas of its own.
    formulas: tuple[str, ...] = ()
    program: str | None = None
    # Why the record cannot be read whole, if it cannot. `raw` then keeps it.
    fault: str = ""
    raw: Any = field(default=None, repr=False, compare=False)
    # The keys that hold something and were not read.
    unread: tuple[str, ...] = field(default=(), repr=False, compare=False)
    # The answer, if it is a table. `question` then states it.
    grid: Grid | None = field(default=None, repr=False)
    # How the label was read, if it could be read otherwise.
    doubt: str = field(default="", repr=False, compare=False)
    # On reading the file, if none of its records is whole or has an answer.
    advice: str = field(default="", repr=False, compare=False)

    @property
    def has_premises(self) -> bool:
        return bool(self.sentences or self.formulas or self.program)

    @property
    def is_choice(self) -> bool:
        return not all(map(verdict_named, self.options.values()))

    @property
    def expected(self) -> str | None:
        """The label, as an answer of the language, or `NOT_TRUE`."""
        return self.label if self.is_choice or not self.label else verdict_named(self.options[self.label])


class _Draft(NamedTuple):
    """A record whose label is still as it was written, since a number means an option only in view of the others."""

    record: Record
    label: Label = Label("", STANDARD_OPTIONS)


def read_records(text: str, origin: str, layout: Layout | None = None) -> list[Record]:
    """A JSON array, one object, JSON Lines or a table. `origin` names the file in errors."""
    layout = layout or Layout()
    values = values_in(text, origin, layout)
    problems = [problem for value in values for problem in flattened(value, layout.pointers)]
    for pointer in layout.pointers if problems else ():
        if all(not isinstance(keys, Keys) or pointer[:2] in (each[:2] for each in keys.sought) for _, keys in problems):
            raise UsageError(f"{origin}: no record has `{pointer.path}`. {advice_on(values, layout)}".strip())
    drafts = [_draft(name or f"record{number}", keys, layout) for number, (name, keys) in enumerate(problems, 1)]
    records = list(map(_labelled, drafts, meanings([draft.label for draft in drafts])))
    is_unknown = all(draft.record.fault for draft in drafts)
    lacks_labels = not any(draft.label.text for draft in drafts) and any(record.unread for record in records)
    advice = advice_on(values, layout) if is_unknown or lacks_labels else ""
    return [replace(record, advice=advice) for record in records] if advice else records


def remarks_on(records: Sequence[Record]) -> Iterator[str]:
    """What the user must know of all that was not read."""
    counts = Counter(key for record in records for key in record.unread)
    if named := [f"`{key}` ({counted(count, 'record')})" for key, count in counts.most_common(_MAX_NAMED_KEYS)]:
        more = f", and {len(counts) - len(named):,} more" if len(counts) > len(named) else ""
        yield f"These keys were not read: {', '.join(named)}{more}."
    if bare := [record for record in records if not (record.fault or record.has_premises)]:
        yield f"There are no premises in {counted(len(bare), 'record')}, such as {bare[0].id}."
    if faulty := [record for record in records if record.fault]:
        yield f"{counted(len(faulty), 'record')} could not be read, such as {faulty[0].id}: {faulty[0].fault}."
    if doubted := [record for record in records if record.doubt]:
        yield f"There is a doubt about {counted(len(doubted), 'record')}, such as {doubted[0].id}: {doubted[0].doubt}."
    if records and records[0].advice:
        yield f"{'' if faulty else 'No record has an answer. '}{records[0].advice}"


def _draft(name: str, keys: Any, layout: Layout) -> _Draft:
    if isinstance(keys, BrokenRow):
        return _Draft(Record(name, fault=keys.fault, raw=keys.cells))
    if not isinstance(keys, Keys):
        return _Draft(Record(name, fault="it is not a JSON object", raw=keys))
    try:
        if lacking := [each.path for each in keys.sought if each.part not in ("id", "answer")]:
            raise ValueError(f"it has nothing at {listed(lacking)}")
        if grid := _grid(keys):
            record, label = _puzzle(name, keys, grid), Label("true" if grid.is_filled else "", STANDARD_OPTIONS)
        else:
            record = _shaped(name, keys)
            label = _label(keys, record.options, layout)
        _require_whole(record, keys, has_letter=len(bare := label.text.strip("().")) == 1 and bare.isalpha())
    except ValueError as error:
        return _Draft(Record(name, fault=str(error), raw=keys.raw))
    return _Draft(replace(record, unread=tuple(dict.fromkeys(str(key) for key, _ in keys.left))), label)


def _label(keys: Keys, options: Mapping[str, str], layout: Layout) -> Label:
    key, value = keys.take_one(spelt.LABEL) or ("", "")
    said = str(value[0] if isinstance(value, list) and len(value) == 1 else value).strip()
    return Label(layout.labels.get(said.casefold(), said), options, is_index=plain(key).endswith(("index", "idx")))


def _labelled(draft: _Draft, meaning: Meaning) -> Record:
    record = draft.record
    if record.fault or meaning.fault:
        return Record(record.id, fault=record.fault or meaning.fault, raw=record.raw)
    return replace(record, options=meaning.options, label=meaning.letter, doubt=meaning.doubt)


def _grid(keys: Keys) -> Grid | None:
    """Takes the answer out of the keys, if it is a table. Raises `ValueError`."""
    if keys.had(spelt.OPTIONS):
        return None
    pair = keys.look_at(spelt.SPELLINGS["answer"])
    if grid := pair and grid_in(pair[1]):
        keys.take_one(spelt.SPELLINGS["answer"])
    return grid or None


def _puzzle(name: str, keys: Keys, grid: Grid) -> Record:
    """The claim is that the solution is the one given, whatever the record asks in its own words."""
    sentences, asked = _sentences(keys, has_formulas=False), _question(keys)
    if not sentences:
        sentences, asked = told_and_asked(asked, is_choice=True)
    elif asked.startswith("If "):
        raise ValueError("its answer is a table, and its question supposes something. Move that to `context`")
    question = grid.claim if grid.is_filled else grid.question
    return Record(name, sentences, question, STANDARD_OPTIONS, raw=keys.raw, grid=grid)


def _question(keys: Keys) -> str:
    asked: Sequence[spelt.Pair | None] = keys.take(spelt.QUESTION)
    if not (asked or "question" in keys.pointed):
        asked = [keys.take_one((*spelt.OTHER_QUESTION, *spelt.EITHER))]
    return " ".join(dict.fromkeys(text for pair in asked for text in texts(pair)))


def _shaped(name: str, keys: Keys) -> Record:
    """All but the label. Raises `ValueError`."""
    formulas = [line for pair in keys.take(spelt.PREMISE_FORMULAS) for line in _lines(pair)]
    claims = texts(keys.take_one(spelt.CLAIM_FORMULA))
    formulas += claims or [""] * bool(formulas)
    program = next(iter(texts(keys.take_one(spelt.PROGRAM))), None)
    question = whole = _question(keys)
    if not (question or formulas or program):
        raise ValueError("it has no `question`, `conclusion` or `conjecture`")
    if not (options := read_options(keys)):
        question, options = split_options(question)
    is_choice = not all(map(verdict_named, options.values()))
    sentences = _sentences(keys, has_formulas=bool(formulas))
    if not (formulas or program) and (
        not sentences or ("context" in keys.pointed and [*sentences] == sentences_of(whole))
    ):
        sentences, question = told_and_asked(question, is_choice=is_choice)
    question = question if is_choice else claim_in(question)
    return Record(name, sentences, question, options or STANDARD_OPTIONS, None, tuple(formulas), program, raw=keys.raw)


def _lines(pair: spelt.Pair) -> list[str]:
    """A field that is a list in most sets is one text of lines in some."""
    key, value = pair
    return texts((key, value.split("\n") if isinstance(value, str) else value))


def _sentences(keys: Keys, *, has_formulas: bool) -> tuple[str, ...]:
    is_named = keys.had(spelt.SPELLINGS["context"]) or "context" in keys.pointed
    told = keys.take(spelt.PROSE if is_named else spelt.EITHER)
    sentences = [sentence for pair in told for text in texts(pair) for sentence in sentences_of(text)]
    # Some sets give the same premises both ways.
    known = set(sentences)
    for pair in keys.take(spelt.LISTED):
        lines = _lines(pair)
        if isinstance(pair[1], str) and not has_formulas:
            lines = [sentence for line in lines for sentence in split_sentences(line)]
        sentences += [line for line in lines if line not in known]
    return tuple(sentences)


def _require_whole(record: Record, keys: Keys, *, has_letter: bool) -> None:
    """Raises `ValueError` if premises or options seem lost. `has_letter` says that the label is a letter."""
    lost = [
        key
        for key, value in keys.left
        for text in _strings(value)
        if " " in text and (not record.has_premises or _is_lost_premise(key, text, record))
    ]
    if lost and "context" not in keys.pointed:
        names = listed(dict.fromkeys(lost))
        raise ValueError(f"premises may stand under {names}. Name their place with `--map context=PATH`")
    if record.options is not STANDARD_OPTIONS or record.program or record.grid:
        return
    # Beside a claim, a letter stands for a verdict. Beside a question, any list may be what it points into.
    is_lettered = has_letter and record.question.endswith("?")
    lost = [
        key
        for key, value in keys.left
        if _LIKE_OPTIONS.search(plain(key)) or (is_lettered and len(list(_strings(value))) > 1)
    ]
    if lost:
        raise ValueError(
            f"options may stand under {listed(lost)}. Name their place with `--map options=PATH`, or remove the key"
        )
    if has_letter and _ASKS_WHICH.search(record.question):
        raise ValueError("it asks for a choice, but has no `options`")


def _is_lost_premise(key: str, text: str, record: Record) -> bool:
    is_prose = text.rstrip().endswith(".") and _LIKE_PREMISES.search(plain(key))
    return bool(is_prose) and not set(split_sentences(text)) <= set(record.sentences)


def _strings(value: Any) -> Iterator[str]:
    pending = [value]
    while pending:
        if isinstance(each := pending.pop(), str):
            yield each
        elif isinstance(each, list | dict):
            pending += each.values() if isinstance(each, dict) else each


_MAX_SAMPLED = 200
_MAX_DEPTH = 6
_MAX_NAMED_PATHS = 30

Columns = dict[str, list[Any]]


def advice_on(values: Sequence[Any], layout: Layout) -> str:
    columns: Columns = defaultdict(list)
    for value in values[:_MAX_SAMPLED]:
        for path, leaf in _leaves(value, (), _MAX_DEPTH):
            columns[path].append(leaf)
    if not columns:
        return ""
    named = [f"`{path}`" for path in list(columns)[:_MAX_NAMED_PATHS]]
    more = f", and {len(columns) - len(named):,} more" if len(columns) > len(named) else ""
    given = [(each.part, each.path) for each in layout.pointers if _has(columns, each.rest)]
    guesses = _guesses(columns, {part for part, _ in given}, {path for _, path in given})
    flags = " ".join(f"--map {shlex.quote(f'{part}={path}')}" for part, path in [*given, *guesses])
    how = f"Try: {flags}" if guesses else f"`--map KEY=PATH` says where each of {', '.join(PARTS)} is."
    return f"The keys found are {', '.join(named)}{more}. {how}"


def _has(columns: Columns, path: str) -> bool:
    return any(f".{path}." in f".{each}." for each in columns)


def _leaves(value: Any, path: tuple[str, ...], depth: int) -> Iterator[tuple[str, Any]]:
    members = members_of(value)
    # Objects under names such as `Q1` and `Q2` are a list in all but form.
    is_list = isinstance(value, list) or (bool(members) and all(name[-1:].isdecimal() for name, _ in members))
    if depth and members and is_list:
        for _, member in members[:_MAX_SAMPLED]:
            yield from _leaves(member, path, depth - 1)
    elif depth and isinstance(value, dict):
        for key, each in value.items():
            yield from _leaves(each, (*path, key), depth - 1)
    elif path and value not in (None, "", []):
        yield ".".join(path), value


def _guesses(columns: Columns, given: Collection[str], used: Collection[str]) -> list[tuple[str, str]]:
    """A path with a usual name, or else one with fitting values. A usual name at the top needs no flag."""
    free = {path: leaves for path, leaves in columns.items() if path not in used}
    found: dict[str, str] = {}

    def choose(part: str, fitness: Callable[[str, list[Any]], float]) -> None:
        best = max(free, key=lambda path: fitness(path, free[path]), default=None)
        if part not in given and part not in found and best and fitness(best, free[best]) > 0:
            found[part] = best
            del free[best]

    for part in PARTS:
        choose(part, partial(_is_spelt_as, part))
    choose("question", lambda _, leaves: fmean(isinstance(each, str) and each.endswith("?") for each in leaves) - 0.5)
    if "question" in (*found, *given) or sum(_words(leaves) > 0 for leaves in free.values()) > 1:
        choose("context", lambda _, leaves: _words(leaves))
    choose("options", lambda _, leaves: all(isinstance(each, list) and len(each) > 1 for each in leaves))
    choose("question", lambda _, leaves: _words(leaves))
    choose("answer", lambda _, leaves: min(_likeness_to_label(each) for each in leaves))
    return [
        (part, found[part])
        for part in PARTS
        if part in found and plain(found[part]) not in SPELLINGS[part] and not (part == "id" and "." in found[part])
    ]


def _is_spelt_as(part: str, path: str, _: list[Any]) -> bool:
    return plain(path.rpartition(".")[2]) in SPELLINGS[part]


def _words(leaves: list[Any]) -> float:
    """How many words a value has, if it is prose or a list of sentences."""

    def count(leaf: Any) -> int:
        texts = [each for each in leaf if str(each).endswith(".")] if isinstance(leaf, list) else [leaf]
        return sum(text.count(" ") for text in texts if isinstance(text, str))

    return fmean(map(count, leaves))


def _likeness_to_label(leaf: Any) -> int:
    text = str(leaf).strip("() ")
    if verdict_named(text):
        return 3
    return 0 if len(text) != 1 else 2 if text.isalpha() else 1
