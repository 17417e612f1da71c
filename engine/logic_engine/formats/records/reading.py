"""Reads benchmark records, in their several shapes, as one kind of problem."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from logic_checker.diagnostics import counted, listed
from logic_engine.formats.records import keys as spelt
from logic_engine.formats.records.answers import BETWEEN_ANSWERS, Grid, answers_in, grid_in, verdicts_listed
from logic_engine.formats.records.keys import (
    PARTS,
    SPELLINGS,
    Keys,
    Layout,
    flattened,
    layout_of,
    members_of,
    plain,
    texts,
)
from logic_engine.formats.records.options import (
    STANDARD_OPTIONS,
    Label,
    Meaning,
    meanings,
    read_options,
    split_options,
    verdict_named,
)
from logic_engine.formats.records.questions import Asking, asking_in, asks_openly, parts_of, sentences_of
from logic_engine.formats.records.sources import BrokenRow, values_in
from logic_engine.runtime.errors import UsageError

_LIKE_PREMISES = re.compile(r"premise|context|passage|fact|rule|clue|constraint|condition|assumption|preference")
_LIKE_OPTIONS = re.compile(r"option|choice|candidate|alternative")
_MAX_NAMED_KEYS = 12
_MAX_NAMED_PATHS = 30
_MAX_SAMPLED = 200
_MAX_DEPTH = 6


@dataclass(frozen=True)
class Record:
    """One problem of a data set, whatever shape it was published in."""

    id: str
    sentences: tuple[str, ...] = ()
    # For a choice, the question; otherwise the claim that is to be judged.
    question: str = ""
    # The text of each option, by its letter. An open question has none.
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
    unread: tuple[str, ...] = field(default=(), compare=False)
    # The answer, if it is a table. `question` then states it.
    grid: Grid | None = None
    # How the label was read, if it could be read otherwise.
    doubt: str = field(default="", compare=False)
    # The question as it was written, with any word on how to answer, if that is more than `question`.
    wording: str = field(default="", compare=False)
    # If the answer is open: each question that is asked, and the label's answer to each, as after `expect`.
    parts: tuple[str, ...] = ()
    answers: tuple[str, ...] = ()
    # Advice on reading the file, if none of its records is whole or has an answer.
    advice: str = field(default="", compare=False)

    @property
    def has_premises(self) -> bool:
        return bool(self.sentences or self.formulas or self.program)

    @property
    def is_choice(self) -> bool:
        return not all(map(verdict_named, self.options.values()))

    @property
    def expected(self) -> str | None:
        """The label, as an answer of the language, or `NOT_TRUE`."""
        if self.answers:
            return BETWEEN_ANSWERS.join(self.answers)
        return self.label if self.is_choice or not self.label else verdict_named(self.options[self.label])


class _Draft(NamedTuple):
    """A record whose label is still as it was written, since a number means an option only in view of the others."""

    record: Record
    label: Label = Label("", STANDARD_OPTIONS)

    @property
    def is_bare(self) -> bool:
        """Whether it has a question in English, and no options, formulas or table."""
        record = self.record
        return record.options is STANDARD_OPTIONS and not (record.formulas or record.program or record.grid)


def read_records(text: str, origin: str, layout: Layout | None = None) -> list[Record]:
    """Reads a JSON array, one object, JSON Lines or a table. `origin` names the file in errors.

    A record that cannot be read whole is returned too, with its `fault`.
    """
    layout = layout or Layout()
    values = values_in(text, origin, layout)
    problems = _problems(values, layout)
    for pointer in layout.pointers if problems else ():
        if all(not isinstance(keys, Keys) or pointer[:2] in (each[:2] for each in keys.sought) for _, keys in problems):
            others = layout._replace(pointers=tuple(each for each in layout.pointers if each is not pointer))
            raise UsageError(f"{origin}: no record has `{pointer.path}`. {_advice(values, others)}".strip())
    records = _records(problems, layout)
    lacks_labels = not any(record.expected for record in records) and any(record.unread for record in records)
    advice = _advice(values, layout) if lacks_labels or all(record.fault for record in records) else ""
    return [replace(record, advice=advice) for record in records] if advice else records


def _problems(values: Sequence[Any], layout: Layout) -> list[tuple[str, Any]]:
    return [problem for value in values for problem in flattened(value, layout.pointers)]


def _records(problems: Sequence[tuple[str, Any]], layout: Layout) -> list[Record]:
    drafts = [_draft(name or f"record{number}", keys, layout) for number, (name, keys) in enumerate(problems, 1)]
    # "Which is it?" may be answered with verdicts. All of a file's labels decide that, lest one give itself away.
    labels = [draft.label.text for draft in drafts if draft.is_bare and asks_openly(draft.record.question)]
    has_open_answers = not any(labels) or not all(map(verdict_named, filter(None, labels)))
    drafts = [_opened(draft, has_open_answers) for draft in drafts]
    return list(map(_labelled, drafts, meanings([draft.label for draft in drafts])))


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
            record, asks_if_it_follows = _shaped(name, keys)
            label = _label(keys, record.options, layout)._replace(asks_if_it_follows=asks_if_it_follows)
        _require_premises(record, keys)
        _require_options(record, keys, label.text.strip("()."))
    except ValueError as error:
        return _Draft(Record(name, fault=str(error), raw=keys.raw))
    if keys.had(("logic",)) and keys.had(("semantics",)):
        keys.take(spelt.EXPORTED)
    return _Draft(
        replace(record, unread=tuple(dict.fromkeys([*(str(key) for key, _ in keys.left), *keys.skipped]))), label
    )


def _label(keys: Keys, options: Mapping[str, str], layout: Layout) -> Label:
    key, value = keys.take_one(spelt.LABEL) or ("", "")
    said = (", ".join(map(str, value)) if isinstance(value, list) else str(value)).strip()
    return Label(layout.labels.get(said.casefold(), said), options, is_index=plain(key).endswith(("index", "idx")))


def _opened(draft: _Draft, has_open_answers: bool) -> _Draft:
    """If the answer is a number, a name, a set or several verdicts, reads the label into the record."""
    record, label = draft.record, draft.label.text
    if not draft.is_bare:
        return draft
    parts = parts_of(record.question, verdicts_listed(label))
    if not (has_open_answers if asks_openly(record.question) else parts[1:] and not verdict_named(label)):
        return draft
    if not (answers := answers_in(label, parts) if label else ()) and label:
        kind = f"an answer to each of its {len(parts)} questions" if parts[1:] else "a number, a name or a set"
        return _Draft(Record(record.id, fault=f"its label `{label}` is not {kind}", raw=record.raw))
    wording = record.wording or (record.question if parts[1:] else "")
    return _Draft(replace(record, options={}, parts=parts, answers=answers or (), wording=wording))


def _labelled(draft: _Draft, meaning: Meaning) -> Record:
    record = draft.record
    if record.fault or meaning.fault:
        return Record(record.id, fault=record.fault or meaning.fault, raw=record.raw)
    if record.parts:
        return record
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
    asking = asking_in(asked, holds_premises=True, is_choice=not sentences)
    if asking.question.startswith("If "):
        raise ValueError("its answer is a table, and its question supposes something. Move that to `context`")
    question, wording = grid.claim if grid.is_filled else grid.question, asking.wording or asking.question
    return Record(name, sentences + asking.told, question, STANDARD_OPTIONS, raw=keys.raw, grid=grid, wording=wording)


def _question(keys: Keys) -> str:
    asked: Sequence[spelt.Pair | None] = keys.take(spelt.QUESTION)
    if not (asked or "question" in keys.pointed):
        asked = [keys.take_one((*spelt.OTHER_QUESTION, *spelt.EITHER))]
    return " ".join(dict.fromkeys(text for pair in asked for text in texts(pair)))


def _shaped(name: str, keys: Keys) -> tuple[Record, bool]:
    """Reads all but the label, and says whether the record asks if its claim follows. Raises `ValueError`."""
    formulas = [line for pair in keys.take(spelt.PREMISE_FORMULAS) for line in _lines(pair)]
    # Beside premises that have none, a formula for the claim alone would leave those untranslated.
    is_usable = formulas or not keys.had(spelt.SPELLINGS["context"])
    claims = texts(keys.take_one(spelt.CLAIM_FORMULA)) if is_usable else []
    formulas += claims or [""] * bool(formulas)
    program, *others = texts(pair := keys.take_one(spelt.PROGRAM)) or [""]
    if pair and set(others) - {program}:
        keys.skipped.append(f"{pair[0]}.1")
    claim = " ".join(texts(keys.look_at(spelt.CLAIM))) if keys.had(("question",)) else ""
    question = whole = _question(keys)
    if not (question or formulas or program):
        raise ValueError("it has no `question`, `conclusion` or `conjecture`")
    if not (options := read_options(keys)):
        question, options = split_options(question)
    is_choice = not all(map(verdict_named, options.values()))
    sentences = _sentences(keys, has_formulas=bool(formulas))
    is_one_text = not (formulas or program) and (
        not sentences or (keys.context_is_question and [*sentences] == sentences_of(whole))
    )
    asking = asking_in(question, holds_premises=is_one_text, is_choice=is_choice)
    # A formula stands for the whole of its sentence, so nothing may move from the question to the premises. Nor may
    # a claim, which would then prove itself.
    if asking.told and (formulas or program or any(each in asking.told for each in sentences_of(claim))):
        asking = Asking((), question)
    told = asking.told if is_one_text else sentences + asking.told
    record = Record(name, told, asking.question, options or STANDARD_OPTIONS, None, tuple(formulas), program or None)
    return replace(record, raw=keys.raw, wording=asking.wording), asking.asks_if_it_follows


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
        # An item such as `{"text": "Bo hums.", "holds": false}` may say more than its text.
        keys.skipped += (f"{pair[0]}.{key}" for _, item in members_of(pair[1]) for key in item if key != "text")
        if isinstance(pair[1], str) and not has_formulas:
            lines = [sentence for line in lines for sentence in sentences_of(line)]
        sentences += [line for line in lines if line not in known]
    return tuple(sentences)


def _require_premises(record: Record, keys: Keys) -> None:
    """Raises `ValueError` if premises seem to stand under a key that was not read."""
    lost = [
        key
        for key, value in keys.left
        for text in _strings(value)
        if " " in text and (not record.has_premises or _is_lost_premise(key, text, record))
    ]
    if lost and "context" not in keys.pointed:
        names = listed(dict.fromkeys(lost))
        raise ValueError(f"premises may stand under {names}. Name their place with `--map context=PATH`")


def _require_options(record: Record, keys: Keys, label: str) -> None:
    """Raises `ValueError` if the label seems to name an option, and the record's options were not found."""
    if record.options is not STANDARD_OPTIONS or record.program or record.grid:
        return
    is_letter, is_open = len(label) == 1 and label.isalpha(), asks_openly(record.question)

    def may_be_options(key: str, value: Any) -> bool:
        # Beside a claim, a letter stands for a verdict. Beside a question, any list may be what a label points into.
        if is_letter and record.question.endswith("?") and len(list(_strings(value))) > 1:
            return True
        is_list = isinstance(value, list) and len(value) > 1 and all(isinstance(each, str) for each in value)
        is_position = is_open and is_list and label in map(str, range(len(value) + 1))
        return bool(_LIKE_OPTIONS.search(plain(key)) or (is_position and "answer" not in keys.pointed))

    if lost := [key for key, value in keys.left if may_be_options(key, value)]:
        raise ValueError(
            f"options may stand under {listed(lost)}. Name their place with `--map options=PATH`, or remove the key"
        )
    # In "A says that B lies", a letter is someone's name.
    if is_letter and is_open and not re.search(rf"\b{label} (?:is|says|and)\b", " ".join(record.sentences)):
        raise ValueError("it asks for a choice, but has no `options`")


def _is_lost_premise(key: str, text: str, record: Record) -> bool:
    is_prose = text.rstrip().endswith(".") and _LIKE_PREMISES.search(plain(key))
    return bool(is_prose) and not set(sentences_of(text)) <= set(record.sentences)


def _strings(value: Any) -> Iterator[str]:
    pending = [value]
    while pending:
        if isinstance(each := pending.pop(), str):
            yield each
        elif isinstance(each, list | dict):
            pending += each.values() if isinstance(each, dict) else each


def _advice(values: Sequence[Any], layout: Layout) -> str:
    """Lists the paths that the records have. It suggests flags only if, with them, each record is read and labelled."""
    sample = values[:_MAX_SAMPLED]
    paths = list(dict.fromkeys(path for value in sample for path in _paths(value, (), _MAX_DEPTH)))
    if not paths:
        return ""
    named = ", ".join(f"`{path}`" for path in paths[:_MAX_NAMED_PATHS])
    more = f", and {len(paths) - _MAX_NAMED_PATHS:,} more" if paths[_MAX_NAMED_PATHS:] else ""
    how = f"`--map KEY=PATH` says where each of {', '.join(PARTS)} is."
    given = [(each.part, each.path) for each in layout.pointers]
    # These are usual keys that lie too deep to be found.
    deep = [
        (part, path)
        for path in paths
        for part in PARTS
        if "." in path and plain(path.rpartition(".")[2]) in SPELLINGS[part] and part not in ("id", *dict(given))
    ]
    if deep and len(dict(deep)) == len(deep):
        tried = layout_of([*given, *deep])._replace(labels=layout.labels)
        if all(record.expected and record.has_premises for record in _records(_problems(values, tried), tried)):
            how = "Try: " + " ".join(f"--map {shlex.quote(f'{part}={path}')}" for part, path in [*given, *deep])
    return f"The keys found are {named}{more}. {how}"


def _paths(value: Any, path: tuple[str, ...], depth: int) -> Iterator[str]:
    members = members_of(value)
    # Objects under names such as `Q1` and `Q2` are a list in all but form.
    is_list = isinstance(value, list) or (bool(members) and all(name[-1:].isdecimal() for name, _ in members))
    if depth and members and is_list:
        for _, member in members[:_MAX_SAMPLED]:
            yield from _paths(member, path, depth - 1)
    elif depth and isinstance(value, dict):
        for key, each in value.items():
            yield from _paths(each, (*path, key), depth - 1)
    elif path and value not in (None, "", []):
        yield ".".join(path)
