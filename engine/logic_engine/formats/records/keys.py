"""Where the parts of a problem stand in a record: under the usual keys, at the user's paths, or in nested records.

The question's path is followed a step at a time, with a problem for each item of a list on its way. The other paths go
along as far as they share its steps, and from there gather all that they lead to.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple, Self

from logic_checker.diagnostics import listed
from logic_engine.runtime.errors import UsageError

PARTS = ("id", "context", "question", "options", "answer")
# As other tools write paths: `$.a`, `a[]`, `a[*]` and `a.*`.
_NO_STEP = re.compile(r"^\$?\.|\[\*?\]|\.\*(?=\.|$)")


class Pointer(NamedTuple):
    """One `--map PART=PATH`. As a record is walked, `rest` is what remains of `path` below the object at hand."""

    part: str
    path: str
    rest: str


class Layout(NamedTuple):
    """What the user says of a file's records: where their parts are, and what their labels mean."""

    pointers: tuple[Pointer, ...] = ()
    # From a label as the records have it, in lower case, to the one that is meant.
    labels: Mapping[str, str] = {}


def layout_of(paths: Iterable[tuple[str, str]] = (), labels: Iterable[tuple[str, str]] = ()) -> Layout:
    """`paths` pairs a part with a dotted path. Raises `UsageError`."""
    pointers = []
    for part, path in dict.fromkeys(paths):
        if part not in PARTS or not path:
            raise UsageError(f"--map {part}={path}: expected KEY=PATH, where KEY is {listed(PARTS, 'or')}.")
        pointers.append(Pointer(part, path, _NO_STEP.sub("", re.sub(r"\[(\d+)\]", r".\1", path))))
    for part in ("id", "answer"):
        if sum(pointer.part == part for pointer in pointers) > 1:
            raise UsageError(f"--map names `{part}` twice, and a problem has only one.")
    return Layout(tuple(pointers), {label.casefold(): meaning for label, meaning in labels})


# Each is in lower case, with nothing but letters and digits. The first that a record has counts most.
ID = ("id", "exampleid", "problemid", "questionid", "idstring", "uid", "qid")
PROSE = ("context", "passage", "theory", "story", "paragraph", "premise", "background", "scenario", "puzzle")
LISTED = (
    "premises", "facts", "triples", "rules", "statements", "assumptions", "axioms",
    "clues", "conditions", "constraints", "preferences",
)  # fmt: skip
CLAIM = ("conclusion", "conjecture", "hypothesis", "claim", "statement")
QUESTION = ("question", *CLAIM)
# These may be a question, but stand beside one with other meanings.
OTHER_QUESTION = ("query", "goal")
# The question of a record that has premises, and the premises of one that has a question.
EITHER = ("text", "input")
OPTIONS = ("options", "choices", "answerchoices", "answeroptions", "candidates", "answers")
LABEL = (
    "answer", "label", "goldlabel", "goldanswer", "gold", "correctanswer", "correctoption", "answerkey", "answerindex",
    "groundtruth", "target", "answeridx", "correctindex",
)  # fmt: skip
PREMISE_FORMULAS, CLAIM_FORMULA = ("premisesfol", "premisefol"), ("conclusionfol",)
PROGRAM = ("rawlogicprograms", "program")
# Other sets keep an explanation under this key, so it is the label only if it is a grid.
SOLUTION = ("solution",)
# Options and label in one: each option's text, with 1 for the right one.
SCORES = ("targetscores",)
# What `logic export` writes besides the problem. None of it adds to the `context` and the `question`.
EXPORTED = (
    "source", "origin", "kind", "semantics", "verified", "doubts", "formulas", "needed", "proof", "steps",
    "difficulty", "logic",
)  # fmt: skip
# By the part of a problem that `--map` can name.
SPELLINGS = {
    "id": ID,
    "context": (*PROSE, *LISTED),
    "question": (*QUESTION, *OTHER_QUESTION),
    "options": OPTIONS,
    "answer": (*LABEL, *SOLUTION),
}
ALL_SPELLINGS = frozenset(chain(*SPELLINGS.values(), EITHER, PREMISE_FORMULAS, CLAIM_FORMULA, PROGRAM))

Pair = tuple[str, Any]


@lru_cache(maxsize=1024)
def plain(key: str) -> str:
    return re.sub(r"[\W_]", "", key.casefold())


class Pointed(str):
    """The key of a value that the user pointed at. It reads as the flag does."""

    pointer: Pointer

    def __new__(cls, pointer: Pointer) -> Self:
        key = super().__new__(cls, f"{pointer.part}={pointer.path}")
        key.pointer = pointer
        return key


class Keys:
    """A record's keys that hold something. Reading takes one out, so that `left` has those that were not read.

    A part that the user pointed at is read from there alone, even if it is still `sought`.
    """

    def __init__(self, pairs: Sequence[Pair], raw: Any = None, sought: Sequence[Pointer] = ()) -> None:
        # The record as it was written.
        self.raw = raw
        self.sought = sought
        self.left = [pair for pair in pairs if pair[1] not in (None, "", [], {})]
        # The paths of what was passed over inside a key that was read.
        self.skipped: list[str] = []
        self._pointers = [*(key.pointer for key, _ in pairs if isinstance(key, Pointed)), *sought]
        self.pointed = {pointer.part for pointer in self._pointers}
        self._passed_over = {name for part in self.pointed for name in SPELLINGS[part]}
        self._names = {self._name(key) for key, _ in self.left}

    def _name(self, key: str) -> str:
        if isinstance(key, Pointed):
            return key.pointer.part
        return "" if (name := plain(key)) in self._passed_over else name

    @property
    def context_is_question(self) -> bool:
        """Whether the user's path for the premises leads to the key that also holds the question."""
        told, asked = ({each.path for each in self._pointers if each.part == part} for part in ("context", "question"))
        if asked:
            return not told.isdisjoint(asked)
        return any(plain(path.rpartition(".")[2]) in (*SPELLINGS["question"], *EITHER) for path in told)

    def add(self, key: str, value: Any) -> None:
        self.left.append((key, value))
        self._names.add(self._name(key))

    def had(self, names: Sequence[str]) -> bool:
        return not self._names.isdisjoint(names)

    def take(self, names: Sequence[str]) -> list[Pair]:
        found = [pair for name in names if name in self._names for pair in self.left if self._name(pair[0]) == name]
        self.left = [pair for pair in self.left if pair not in found]
        return found

    def look_at(self, names: Sequence[str]) -> Pair | None:
        """The first of these keys that is there, with its value. An inner record's key wins over an outer one's."""
        present = filter(self._names.__contains__, names)
        return next((pair for name in present for pair in reversed(self.left) if self._name(pair[0]) == name), None)

    def take_one(self, names: Sequence[str]) -> Pair | None:
        found = self.look_at(names)
        self.left = [pair for pair in self.left if pair is not found]
        return found


def texts(pair: Pair | None) -> list[str]:
    """A text, a list of them, or numbered ones such as `{"rule1": {"text": …}}`. Raises `ValueError`."""
    if not pair:
        return []
    key, value = pair
    if isinstance(value, dict) and (members := members_of(value)):
        value = [member for _, member in members]
    items = value if isinstance(value, list) else [value]
    found = [item.get("text") if isinstance(item, dict) and item is not value else item for item in items]
    if not all(isinstance(text, str) for text in found):
        raise ValueError(f"`{key}` is not text or a list of texts")
    return [stripped for text in found if (stripped := str(text).strip())]


def members_of(value: Any) -> list[tuple[str, dict[str, Any]]]:
    """The objects of a list or, with their keys, of an object; but none unless all are objects."""
    if isinstance(value, list):
        pairs = [("", each) for each in value]
    else:
        pairs = list(value.items()) if isinstance(value, dict) else []
    return pairs if all(isinstance(member, dict) for _, member in pairs) else []


_NESTED = ("questions", "qapairs", "queries", "samples", "examples", "data", "records", "problems", "items")
_OWN = (*QUESTION, *OTHER_QUESTION, *PREMISE_FORMULAS, *CLAIM_FORMULA, *PROGRAM)
_MAX_NESTING = 4

Members = list[tuple[str, dict[str, Any]]]


def flattened(
    value: Any, pointers: Sequence[Pointer] = (), name: str = "", outer: Sequence[Pair] = (), depth: int = 0
) -> Iterator[tuple[str, Any]]:
    """Each problem's id, if it has one, and its `Keys`; or a value that is no object, as it is.

    A story with several questions gives a problem for each, and an object that only wraps records gives those.
    """
    if not isinstance(value, dict):
        yield name, value
        return
    pairs, members, below = _followed(value, pointers)
    keys = Keys(pairs, sought=[*(key.pointer for key, _ in outer if isinstance(key, Pointed)), *below])
    if given := keys.take_one(ID):
        name = str(given[1]) if isinstance(given[0], Pointed) else _joined(name, str(given[1]))
    # A part that is empty was found all the same.
    shared = [pair for pair in pairs if pair is not given]
    if not members and depth < _MAX_NESTING and not keys.had(_OWN):
        members, shared = _inner(keys, shared)
    for number, (key, member) in enumerate(members, 1):
        is_part = len(members) == 1 and any(member is each for each in value.values())
        own = "" if is_part or Keys([*member.items()]).had(ID) else key or (str(number) if name else "")
        yield from flattened(member, below, _joined(name, own), [*outer, *shared], depth + 1)
    if not members:
        yield name, Keys([*outer, *shared], raw=dict(outer) | value, sought=below)


def _inner(keys: Keys, pairs: list[Pair]) -> tuple[Members, list[Pair]]:
    """The records that an object holds, under one key or by their ids, and the pairs that they share."""
    for pair in keys.left:
        if plain(pair[0]) in _NESTED and (members := members_of(pair[1])):
            return members, [other for other in pairs if other is not pair]
    members = [] if keys.had((*PROSE, *LISTED)) else members_of(dict(keys.left))
    return members, [] if members else pairs


def _joined(outer: str, inner: str) -> str:
    """Inner ids such as `Q1` or `12` repeat from story to story; one that spells out its story's does not."""
    is_whole = not inner.isdecimal() and inner.startswith(outer)
    return inner if is_whole else "-".join(filter(None, (outer, inner)))


def _followed(value: dict[str, Any], pointers: Sequence[Pointer]) -> tuple[list[Pair], Members, list[Pointer]]:
    """The object's pairs with what was pointed at, the objects that the question is in, and the pointers for those."""
    leading = next((each for part in ("question", "answer") for each in pointers if each.part == part), None)
    through, members = _way_down(value, leading) if leading else (None, [])
    found: list[Pair] = []
    below, left = [], {key: each for key, each in value.items() if key != through}
    for pointer in pointers:
        key, rest = _step(value, pointer.rest)
        if members and key == through and _reaches(members, rest):
            below.append(pointer._replace(rest=rest))
            continue
        try:
            found.append((Pointed(pointer), _gathered(value, pointer.rest)))
            left = _without(left, pointer.rest)
        except LookupError:
            below.append(pointer)
    pairs = [*left.items(), *found]
    asked = next((each for key, each in found if isinstance(key, Pointed) and key.pointer is leading), None)
    if leading and leading.part == "question" and isinstance(asked, list) and asked and not members:
        return *_side_by_side(pairs, len(asked)), below
    return pairs, members, below


def _way_down(value: dict[str, Any], pointer: Pointer) -> tuple[str | None, Members]:
    key, rest = _step(value, pointer.rest)
    if key is None or not rest:
        return None, []
    if isinstance(inner := value[key], dict) and _step(inner, rest)[0] is not None:
        return key, [("", inner)]
    return (key, members) if _reaches(members := members_of(inner), rest) else (None, [])


def _reaches(members: Members, path: str) -> bool:
    return any(_step(member, path)[0] is not None for _, member in members)


def _side_by_side(pairs: list[Pair], count: int) -> tuple[list[Pair], Members]:
    """A list of questions, beside lists that have each one's id, answer or options, and perhaps its own context."""

    def has_one_for_each(key: str, value: Any) -> bool:
        if not (isinstance(value, list) and len(value) == count):
            return False
        name = key.pointer.part if isinstance(key, Pointed) else plain(key)
        if name in (*OPTIONS, "context"):
            return all(isinstance(each, list) for each in value)
        return name in (*ID, *LABEL) or isinstance(key, Pointed)

    columns = [pair for pair in pairs if has_one_for_each(*pair)]
    members = [("", {key: column[index] for key, column in columns}) for index in range(count)]
    return [pair for pair in pairs if pair not in columns], members


def _step(value: dict[str, Any], path: str) -> tuple[str | None, str]:
    """The key that `path` starts with, which may itself have dots, and the rest of the path."""
    if exact := [key for key in value if path == key or path.startswith(f"{key}.")]:
        return (key := max(exact, key=len)), path[len(key) + 1 :]
    first, _, rest = path.partition(".")
    return next((key for key in value if plain(key) == plain(first) != ""), None), rest


def _gathered(value: Any, path: str) -> Any:
    """What `path` leads to; through a list, a list of that. Raises `LookupError`."""
    if not path:
        return value
    first, _, rest = path.partition(".")
    if isinstance(value, list) and first.isdecimal() and len(first) < 10:
        return _gathered(value[int(first)], rest)
    if isinstance(value, dict) and (step := _step(value, path))[0] is not None:
        return _gathered(value[step[0]], step[1])
    if not (members := members_of(value)) and value != []:
        raise LookupError
    found = (_gathered(member, path) for _, member in members)
    return [item for each in found for item in (each if isinstance(each, list) else [each])]


def _without(value: dict[str, Any], path: str) -> dict[str, Any]:
    """The object without what `path` leads to. All beside that stays, to be reported as not read."""
    key, rest = _step(value, path)
    left = {other: each for other, each in value.items() if other != key}
    if key is not None and rest and isinstance(inner := value[key], dict) and _step(inner, rest)[0] is not None:
        left[key] = _without(inner, rest)
    return left
