"""Evaluate a method on a data set."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from logiclang.api.converting import Labels, Paths, engine_layout, records_text
from logiclang.api.models import Endpoint, Model
from logiclang.api.running import open_session, require_count, require_one_of, require_semantics, settings_with


@dataclass(frozen=True)
class Row:
    """What came of one problem. The fields are as the keys of a row in `docs/reference/evaluation.md`."""

    dataset: str
    id: str
    answer: str | None
    label: str | None
    verdict: str | None
    outcome: str
    checked: bool
    failure: str | None
    warnings: tuple[str, ...]
    depth: int | None
    context: str
    question: str
    logic: str
    log: tuple[str, ...]


@dataclass(frozen=True)
class Evaluation:
    """`is_complete` says whether each problem got a fair try. If not, the `remarks` say why."""

    accuracy: float | None
    interval: tuple[float, float] | None
    silently_wrong: int
    is_complete: bool
    remarks: tuple[str, ...]
    rows: tuple[Row, ...] = field(repr=False)
    # The run's entry in the JSON of `logic eval`, and its report as text.
    figures: dict[str, Any] = field(repr=False)
    text: str = field(repr=False)


def evaluate(
    data: str | os.PathLike[str] | Iterable[Mapping[str, Any]],
    *,
    method: str = "default",
    model: Model | None = None,
    model_name: str | None = None,
    semantics: str | None = None,
    map: Paths | None = None,
    labels: Labels | None = None,
    limit: int | None = None,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    keep: str | os.PathLike[str] | None = None,
    token_budget: int | None = None,
    prompts: str | os.PathLike[str] | None = None,
    timeout: float = 10.0,
    jobs: int | None = None,
    **choices: str | int | bool,
) -> Evaluation:
    """`data` is what `logic eval` takes, or records. `choices` are the method's flags, such as `backup="cot"`.

    `model_name` is what the rows call a model that is a function.
    """
    from logic_engine.llm.prompts import Prompts
    from logic_engine.operations import evaluating

    require_one_of("method", method, evaluating.METHOD_NAMES)
    require_semantics(semantics)
    require_count("limit", limit)
    require_count("token_budget", token_budget)
    _require_choices(choices)
    is_function = model is not None and not isinstance(model, Endpoint)
    if is_function and out and not model_name:
        raise ValueError("out needs a model_name for a function, so that one model's run is not resumed by another")
    if is_function and token_budget:
        raise ValueError("token_budget needs an Endpoint, since a function does not count tokens")
    setup, settings = evaluating.setup_for(method, choices), settings_with(timeout, jobs=jobs)
    layout = engine_layout(map, labels)
    if isinstance(data, str | os.PathLike):
        cases = evaluating.load_cases([os.fspath(data)], semantics, limit, seed, layout, Path(keep) if keep else None)
    else:
        cases = evaluating.cases_in(records_text(data), "records", semantics, limit, seed, layout)
    if (need := evaluating.model_need(setup, cases)) == "required" and model is None:
        raise ValueError(f"method {method!r}, as it is set, needs a model")
    if out:
        Path(out).parent.mkdir(parents=True, exist_ok=True)
    with open_session(None if need == "none" else model) as session:
        done = evaluating.evaluate(
            cases,
            setup,
            settings,
            Prompts(prompts),
            session,
            out=Path(out) if out else None,
            keep=Path(keep) if keep else None,
            seed=seed,
            token_budget=token_budget,
            model_name=model_name or getattr(model, "__name__", type(model).__name__),
        )
    scores = evaluating.score(done.rows)
    figures: dict[str, Any] = next(iter(scores.as_json()["runs"]), {})
    return Evaluation(
        figures.get("accuracy"),
        figures.get("interval"),
        figures.get("silently_wrong", 0),
        done.is_complete,
        tuple(done.remarks),
        tuple(_row(vars(row)) for row in done.rows),
        figures,
        scores.as_text(),
    )


def _require_choices(choices: Mapping[str, Any]) -> None:
    from logic_engine.operations.evaluating import BACKUPS, DEFAULT_SETUP
    from logic_engine.translation.options import MAX_ROUNDS, TRANSLATORS

    allowed = {"translator": TRANSLATORS, "backup": BACKUPS, "rounds": range(MAX_ROUNDS + 1)}
    for name, value in choices.items():
        if name not in vars(DEFAULT_SETUP):
            raise TypeError(f"evaluate() got an unexpected keyword argument {name!r}")
        if name in ("samples", "round_limit"):
            require_count(name, value)
        else:
            require_one_of(name, value, allowed.get(name, (True, False)))


def _row(stored: Mapping[str, Any]) -> Row:
    values: list[Any] = [stored[each.name] for each in fields(Row)]
    values = [tuple(value) if isinstance(value, list) else value for value in values]
    return Row(*values)
