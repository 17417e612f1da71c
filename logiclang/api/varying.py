"""Make variants of a problem set."""

import os
from collections.abc import Collection
from dataclasses import dataclass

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
