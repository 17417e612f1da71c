"""Keeps a reply small enough for a model to read, and says what that left out. Answers and their doubts all stay."""

import json
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from logic_checker.diagnostics import counted
from logic_engine.wording.as_json import Json

# In characters, before the remarks on what was cut.
MAX_READABLE = 12_000
MAX_STRUCTURED = 64_000
# However many answers there are, this much room is left beside them, so that they never crowd out the warnings.
_LEAST_ROOM = 16_000
SEVERITIES = ("error", "warning", "info", "hint")

# What stands in place of each part of the evidence, in the order of cutting. An account points into `conflict` and
# `evidence`, so it goes before them. A plan's steps name each other, so they go together.
_CUTS: Sequence[tuple[str, str, Json]] = (
    ("account", "result", {"account": None}),
    ("evidence", "result", {"evidence": [], "conflict": None, "values": [], "every_value": False, "reasons": []}),
    ("list of steps", "plan", {"steps": []}),
    ("case", "difference", {"case": None}),
)
_HOLDERS = {"result": ("results", "solution"), "plan": ("plans",), "difference": ("differences", "questions")}
# Nothing points into these, and they hold no answer.
_DETAILS = ("diagnostics", "formulas", "repairs", "differences", "text")


class ToolReply(NamedTuple):
    """What a tool returns. The readable text is `answers`, which is never cut, and then `details`."""

    answers: str
    details: str
    data: Json
    # Sentences that say what the tool itself left undone.
    lacks: Sequence[str] = ()


def bounded(reply: ToolReply) -> tuple[str, Json]:
    """The text and the data to send. A client may show only one of them, so each says what was left out."""
    data = _with_own_records(reply.data)
    cuts = []
    if json_size(data) > MAX_STRUCTURED:
        limit = max(MAX_STRUCTURED, _size_of_answers(data) + _LEAST_ROOM)
        cuts = [*_cut_evidence(data, limit), *_cut_details(data, limit)]
    if reply.lacks or cuts:
        data["truncated"] = [*reply.lacks, *cuts]
    details = clipped(reply.details, max(MAX_READABLE - len(reply.answers), MAX_READABLE // 4))
    ending = f"Truncated in the structured result: {' '.join(cuts)}" if cuts else ""
    return "\n\n".join(filter(None, [*reply.lacks, reply.answers, details, ending])), data


def clipped(text: str, limit: int = MAX_READABLE) -> str:
    """`text`, cut at the end of a line, since part of a number or a formula would read as another."""
    if len(text) <= limit:
        return text
    kept = text[:limit].rpartition("\n")[0] or f"{text[:limit]}…"
    return f"{kept}\n\nTruncated: {len(text) - len(kept):,} more characters are left out."


def json_size(data: object) -> int:
    return len(json.dumps(data, ensure_ascii=False, separators=(",", ":")))


def _with_own_records(data: Json) -> Json:
    """A copy that is deep enough for the cuts to leave `data` as it is."""
    copy = dict(data)
    for key in (key for keys in _HOLDERS.values() for key in keys if data.get(key)):
        copy[key] = list(map(dict, data[key])) if isinstance(data[key], list) else dict(data[key])
    return copy


def _records(data: Json, kind: str) -> Iterator[Json]:
    for held in filter(None, map(data.get, _HOLDERS[kind])):
        yield from held if isinstance(held, list) else [held]


def _size_of_answers(data: Json) -> int:
    """The size that is left when all that may be cut is gone."""
    bare = _with_own_records({key: value for key, value in data.items() if key not in _DETAILS})
    for _, kind, blank in _CUTS:
        for record in _records(bare, kind):
            record.update(blank, truncated=True)
    return json_size(bare)


def _cut_evidence(data: Json, limit: int) -> Iterator[str]:
    """Blanks evidence in `data`, the largest first, until it fits. Yields a sentence for each kind of cut."""
    excess = json_size(data) - limit
    for part, kind, blank in _CUTS:
        cut = 0
        for record in sorted(_records(data, kind), key=json_size, reverse=True):
            if excess > 0 and any(map(record.get, blank)):
                before = json_size(record)
                record.update(blank, truncated=True)
                excess, cut = excess - before + json_size(record), cut + 1
        if cut:
            advice = " Call `solve` with a `query` to see one." if part == "evidence" and data["results"][1:] else ""
            yield f"The {part} of {counted(cut, kind)} is left out.{advice}"


def _cut_details(data: Json, limit: int) -> Iterator[str]:
    """Halves the largest list in `data` until it fits. Half a file would mislead, so a text goes whole."""
    whole = dict(data)
    while json_size(data) > limit and (keys := [key for key in _DETAILS if data.get(key)]):
        key = max(keys, key=lambda key: json_size(data[key]))
        if key == "diagnostics":
            data[key] = sorted(data[key], key=lambda each: SEVERITIES.index(each["severity"]))
        data[key] = data[key][: len(data[key]) // 2] if isinstance(data[key], list) else None
    for key, kept in data.items():
        if kept is not whole[key]:
            yield f"`{key}` is left out." if kept is None else f"`{key}` has {len(kept):,} of {len(whole[key]):,}."
