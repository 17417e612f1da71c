"""Make variants of a problem set, and publish it as records."""

import os
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from logiclang.api.running import open_session, requests_at, require_count, require_one_of, settings_with


@dataclass(frozen=True)
class Variant:
    """`name` is for its file. `origin` is the id of the authored question, and `changes` has a sentence for each."""

    name: str
    text: str
    origin: str
    answer: str | tuple[str, ...]
    changes: tuple[str, ...]


@dataclass(frozen=True)
class Varied:
    """`refusals` has a line for each question or file that was left out, and for variants that could not be made."""

    variants: tuple[Variant, ...]
    refusals: tuple[str, ...]


def vary(
    path: str | os.PathLike[str],
    *,
    count: int = 10,
    seed: int = 0,
    query: str | None = None,
    changes: Collection[str] | None = None,
    timeout: float = 10.0,
    jobs: int | None = None,
) -> Varied:
    """What `logic vary` makes of a file or a folder. Writes nothing."""
    from logic_engine.operations import varying

    require_count("count", count)
    changes = varying.CHANGES if changes is None else changes
    for change in changes:
        require_one_of("a change", change, varying.CHANGES)
    settings = settings_with(timeout, jobs=jobs)
    root, requests = os.fspath(path), requests_at(path, settings)
    from logic_engine.evidence.results import plain_answer

    with open_session() as session:
        done = varying.vary(
            root, requests, session, settings.jobs, count=count, seed=seed, query=query, changes=changes
        )
    variants = (Variant(e.name, e.text, e.origin, plain_answer(e.answer), e.changes) for e in done.variants)
    return Varied(tuple(variants), tuple(done.refusals))


@dataclass(frozen=True)
class Published:
    """`refusals` has a line for each question or file that was left out."""

    records: tuple[dict[str, Any], ...] = field(hash=False)
    refusals: tuple[str, ...]


def export_records(
    path: str | os.PathLike[str],
    *,
    query: str | None = None,
    unverified: bool = False,
    timeout: float = 10.0,
    jobs: int | None = None,
) -> Published:
    """A record for each question of a file or a folder, as `logic export --to jsonl` writes them."""
    from logic_engine.operations.publishing import nothing_asked, publish

    settings = settings_with(timeout, jobs=jobs)
    root, requests = os.fspath(path), requests_at(path, settings)
    with open_session() as session:
        done = list(publish(root, requests, session, settings.jobs, query=query, unverified=unverified))
    if not any(each.records or each.refusals for each in done):
        raise nothing_asked(root, query)
    records = tuple(record for each in done for record in each.records)
    return Published(records, tuple(line for each in done for line in each.refusals))
